//! The opcode table, and the compiler from JavaScript to bytecode.

mod function;
mod intrinsic;
mod liveness;
mod opcodes;
mod operand;
mod refusal;

pub use function::{
    Constant, Function, FunctionKind, GlobalDeclaration, GlobalKind, Handler, Local, Script, Span,
};
pub use intrinsic::Intrinsic;
pub use liveness::{Liveness, assigned_in_loop};
pub use opcodes::{Instruction, Opcode};
pub use operand::{ConstantIndex, Destination, FunctionIndex, Offset, Register, Registers, Target, TypeName};
pub use refusal::{Refusal, RefusalKind};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The script implements built-ins, and may call every [`Intrinsic`] as `%Name(…)`.
    pub builtin: bool,
}

/// Compiles a script. Spans are byte offsets into `source`, a byte-order mark included.
pub fn compile(_source: &str, _options: Options) -> Result<Script, Refusal> {
    let message = "Compiling is not supported yet".to_owned();
    Err(Refusal { kind: RefusalKind::Unsupported, message, span: Span::default() })
}
