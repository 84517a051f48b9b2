//! Why a script was not compiled.

use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub kind: RefusalKind,
    /// Names the cause, without the position.
    pub message: String,
    pub span: Span,
    /// The grammar allows the text, and it breaks a further rule, as a name that is declared twice does.
    pub is_early_error: bool,
}

impl Refusal {
    /// `features` is a plural, such as "Generators".
    pub(crate) fn unsupported(features: &str, span: impl Into<Span>) -> Refusal {
        let message = format!("{features} are not supported");
        Refusal { kind: RefusalKind::Unsupported, message, span: span.into(), is_early_error: false }
    }

    pub(crate) fn syntax(message: impl Into<String>, span: impl Into<Span>) -> Refusal {
        Refusal {
            kind: RefusalKind::Syntax,
            message: message.into(),
            span: span.into(),
            is_early_error: false,
        }
    }

    pub(crate) fn limit(message: impl Into<String>, span: impl Into<Span>) -> Refusal {
        Refusal {
            kind: RefusalKind::Limit,
            message: message.into(),
            span: span.into(),
            is_early_error: false,
        }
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
