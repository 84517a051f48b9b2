//! The opcode table, and the compiler from JavaScript to bytecode.

pub mod coroutine;
mod function;
mod generator;
mod intrinsic;
mod lines;
mod listing;
mod liveness;
mod opcodes;
mod operand;
mod quotation;
mod refusal;
mod syntax;

pub use function::{
    Constant, Function, FunctionKind, GlobalDeclaration, GlobalKind, Handler, Local, Script, Span,
};
pub use intrinsic::Intrinsic;
pub use lines::Lines;
pub use liveness::{Liveness, assigned_in_loop};
pub use opcodes::{Instruction, Opcode};
pub use operand::{ConstantIndex, Destination, FunctionIndex, Offset, Register, Registers, Target, TypeName};
pub use quotation::quote_expression;
pub use refusal::{Refusal, RefusalKind};
pub use syntax::first_token_deeper_than;

pub const MAX_SOURCE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The script implements built-ins, and may call every [`Intrinsic`] as `%Name(…)`.
    pub builtin: bool,
}

/// Compiles a script. Spans are byte offsets into `source`.
pub fn compile(source: &str, options: Options) -> Result<Script, Refusal> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(Refusal::limit("The script is larger than the limit of 1 MB", Span::default()));
    }
    let allocator = oxc_allocator::Allocator::default();
    let (program, pivots) = syntax::parse(&allocator, source)?;
    let scopes = syntax::resolve(program, options)?;
    generator::generate(program, &scopes, &pivots)
}
