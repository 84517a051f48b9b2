//! The opcode table, and the compiler from JavaScript to bytecode.

mod function;
mod intrinsic;
mod opcodes;
mod operand;

pub use function::{Constant, Function, FunctionKind, Handler, Local, Script, Span};
pub use intrinsic::Intrinsic;
pub use opcodes::{Instruction, Opcode};
pub use operand::{ConstantIndex, Destination, FunctionIndex, Offset, Register, Registers, Target, TypeName};
