//! Why a script was not compiled.

use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub kind: RefusalKind,
    /// Names the cause, without the position.
    pub message: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalKind {
    /// The script is not JavaScript.
    Syntax,
    /// The script uses a part of JavaScript that Bailout leaves out.
    Unsupported,
    /// The script is too large or too deeply nested.
    Limit,
}
