//! Where files come from: the `files` option, or the CLI's disk.

use bailout_runtime::Unresolved;

use crate::source::Source;

/// Tried in this order on a specifier that has none.
pub const EXTENSIONS: [&str; 5] = [".js", ".json", ".ts", ".mjs", ".cjs"];
/// TypeScript imports a file by the name that it would have as JavaScript.
pub const TYPESCRIPT_EXTENSIONS: [(&str, &str); 3] = [(".js", ".ts"), (".mjs", ".mts"), (".cjs", ".cts")];

/// Paths are absolute, with `/` between their parts.
pub trait FileTree {
    /// The path of a source that the run starts with.
    fn path_of(&self, name: &str) -> String;

    /// The file that Node would load for this specifier in the file at `from`.
    fn find(&self, specifier: &str, from: &str, loader: Loader) -> Result<String, Unresolved>;

    /// An error is a whole message.
    fn read(&self, path: &str) -> Result<Source, String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loader {
    Import,
    Require,
}

impl Loader {
    /// The conditions of a package's `exports` that hold, besides `default`.
    pub fn conditions(self) -> [&'static str; 3] {
        [if self == Loader::Import { "import" } else { "require" }, "node", "module-sync"]
    }
}
