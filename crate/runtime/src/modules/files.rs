//! What the runtime asks of whoever has the program's files.

use bailout_bytecode::{Refusal, RequestKind, Script, SourceText, Span};
use std::rc::Rc;
use std::sync::Arc;

pub trait Files {
    /// The path of the file that a specifier means in the file at `from`.
    fn find(&self, specifier: &str, from: &str, kind: RequestKind) -> Result<String, Unresolved>;

    /// Reads and compiles a file that was found. An error ends the run.
    fn open(&self, path: &str) -> Result<File, String>;
}

#[derive(Clone)]
pub struct File {
    /// Absolute. Two files are the same module if they have the same path.
    pub path: String,
    pub source: Arc<SourceText>,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    Code(Rc<Script>),
    Json,
    Refused(Refusal),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unresolved {
    NotFound,
    /// The package is there, and its `exports` leave this path out.
    NotExported,
    /// A `package.json` is wrong, as this says.
    BadPackage(String),
}

/// A part of a source, which need not have any bytecode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Counts the run's sources in the order of loading.
    pub source: u32,
    pub span: Span,
}
