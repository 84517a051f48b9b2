//! What a text is compiled as, and what the runtime must know about a module to link it.

use crate::syntax::{ScopeId, ScopeKind, Scopes};
use crate::{FunctionIndex, Span};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default)]
pub enum Goal<'c> {
    #[default]
    Script,
    Module,
    CommonJs,
    /// The argument of `eval`. A direct call sees the variables around it.
    Eval(Option<EvalSite<'c>>),
    /// What `Function` has made of its arguments: one function in parentheses, whose body opens here.
    Function {
        body_start: u32,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    JavaScript,
    TypeScript,
}

/// A direct call of `eval`: its script's scopes, and the number that the bytecode gives for its own.
#[derive(Clone, Copy, Debug)]
pub struct EvalSite<'c> {
    pub scopes: &'c KeptScopes,
    pub scope: u32,
}

/// The scopes of a script that has a direct `eval`, kept to compile its argument in.
#[derive(Clone)]
pub struct KeptScopes(pub(crate) Rc<Scopes>);

impl KeptScopes {
    /// Roughly, and the same on every host.
    pub fn bytes(&self) -> usize {
        self.0.count() * 200
    }

    /// How many direct calls of `eval` the script stands in. Each has copied the scopes of the one before.
    pub fn depth(&self) -> usize {
        self.0.chain(self.0.root).filter(|&scope| self.0[scope].kind == ScopeKind::Eval).count()
    }
}

impl<'c> EvalSite<'c> {
    /// The number comes from guest memory, so it may be wrong.
    pub(crate) fn open(self) -> Option<(&'c Scopes, ScopeId)> {
        Some((&self.scopes.0, self.scopes.0.numbered(self.scope)?))
    }
}

impl fmt::Debug for KeptScopes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("KeptScopes")
    }
}

#[derive(Clone, Debug, Default)]
pub enum ScriptKind {
    #[default]
    Script,
    Eval,
    Module(Module),
    CommonJs(Vec<CellDeclaration>),
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub cells: Vec<CellDeclaration>,
    pub imports: Vec<Import>,
    pub exports: IndexMap<String, Exported, FxBuildHasher>,
    /// The requests of `export * from`.
    pub star_exports: Vec<usize>,
    /// The top-level functions by variable. In a cycle they can be called before the module has run.
    pub functions: Vec<(String, FunctionIndex)>,
    /// The tagged templates by variable, which those functions may need.
    pub templates: Vec<(String, Vec<TemplateText>)>,
    /// Whether the top level has an `await`.
    pub awaits: bool,
}

#[derive(Clone, Debug)]
pub struct TemplateText {
    pub cooked: Option<Vec<u16>>,
    pub raw: Vec<u16>,
}

/// A top-level variable of a module that functions or other modules use. It lives in a cell, as a global does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellDeclaration {
    pub name: String,
    pub first_value: FirstValue,
    pub writes: Writes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstValue {
    /// Until `InitializeGlobal`.
    Hole,
    Undefined,
    /// One of [`provided`].
    Provided,
}

/// How often the text assigns to a variable. The initializer of a let or a const does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writes {
    Never,
    Once,
    Often,
}

/// A module that the text asks for by a string literal.
#[derive(Clone, Debug)]
pub struct Request {
    pub specifier: String,
    pub kind: RequestKind,
    pub span: Span,
    /// Whether it stands in a `try` that has a `catch`.
    pub may_fail: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RequestKind {
    /// An `import` or `export` declaration.
    Declaration,
    ImportCall,
    Require,
}

#[derive(Clone, Debug)]
pub struct Import {
    pub variable: String,
    pub from: Imported,
}

/// Something of another module.
#[derive(Clone, Debug)]
pub struct Imported {
    /// An index into the script's requests.
    pub request: usize,
    /// `None` for the namespace object.
    pub name: Option<String>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Exported {
    Variable(String),
    From(Imported),
}

/// The variables that the runtime gives their values.
pub mod provided {
    pub const IMPORT_META: &str = "import.meta";
    /// In the order in which `arguments` has them.
    pub const COMMON_JS: [&str; 5] = ["exports", "require", "module", "__filename", "__dirname"];
}
