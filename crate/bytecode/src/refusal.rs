//! Why a script was not compiled.

use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub kind: RefusalKind,
    /// Names the cause, without the position.
    pub message: String,
    pub span: Span,
}

impl Refusal {
    /// `features` is a plural, such as "Generators".
    pub(crate) fn unsupported(features: &str, span: impl Into<Span>) -> Refusal {
        let message = format!("{features} are not supported");
        Refusal { kind: RefusalKind::Unsupported, message, span: span.into() }
    }

    pub(crate) fn syntax(message: impl Into<String>, span: impl Into<Span>) -> Refusal {
        Refusal { kind: RefusalKind::Syntax, message: message.into(), span: span.into() }
    }

    pub(crate) fn limit(message: impl Into<String>, span: impl Into<Span>) -> Refusal {
        Refusal { kind: RefusalKind::Limit, message: message.into(), span: span.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalKind {
    /// The script is not JavaScript.
    Syntax,
    /// The script has `import`, `export` or a top-level `await`, and may be right as a module.
    ModuleSyntax,
    /// The script uses a part of JavaScript that Bailout leaves out.
    Unsupported,
    /// The script is too large or too deeply nested.
    Limit,
}
