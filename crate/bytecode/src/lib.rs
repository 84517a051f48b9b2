//! The opcode table, and the compiler from JavaScript to bytecode.

pub mod coroutine;
mod function;
mod generator;
mod goal;
mod ignition;
mod intrinsic;
mod lines;
mod listing;
mod liveness;
mod opcodes;
mod operand;
mod quotation;
mod refusal;
mod sharing;
mod source_text;
mod syntax;

pub use function::{
    Constant, Function, FunctionKind, GlobalDeclaration, GlobalKind, Handler, Local, Script, Span,
};
pub use goal::*;
pub use intrinsic::Intrinsic;
pub use lines::Lines;
pub use liveness::{Liveness, assigned_in_loop};
pub use opcodes::{Instruction, Opcode};
pub use operand::{ConstantIndex, Destination, FunctionIndex, Offset, Register, Registers, Target, TypeName};
pub use quotation::quote_expression;
pub use refusal::{Refusal, RefusalKind};
pub use source_text::SourceText;
pub use syntax::first_token_deeper_than;

/// Of all the files of a program together.
pub const MAX_PROGRAM_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The script implements built-ins, and may call every [`Intrinsic`] as `%Name(…)`.
    pub builtin: bool,
}

/// Compiles a script. Spans are byte offsets into `source`.
pub fn compile(source: &str, options: Options) -> Result<Script, Refusal> {
    compile_text(source, Goal::Script, Language::JavaScript, options)
}

/// The same for a module, TypeScript, or code that the program has made.
pub fn compile_as(source: &str, goal: Goal, language: Language) -> Result<Script, Refusal> {
    compile_text(source, goal, language, Options::default())
}

fn compile_text(source: &str, goal: Goal, language: Language, options: Options) -> Result<Script, Refusal> {
    if source.len() > MAX_PROGRAM_BYTES {
        return Err(Refusal::limit("The script is larger than the limit of 16 MB", Span::default()));
    }
    let allocator = oxc_allocator::Allocator::default();
    let (program, pivots) = syntax::parse(&allocator, source, goal, language)?;
    let resolved = syntax::resolve(program, goal, language, options)?;
    generator::generate(program, resolved, &pivots, options)
}
