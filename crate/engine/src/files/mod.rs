//! The files that a program imports. The engine knows no file system: it asks a [`FileTree`].

mod bundle;
mod format;
mod library;
mod manifest;
mod pack;
mod paths;
mod tree;

pub use bailout_runtime::Unresolved;
pub use format::Format;
pub(crate) use library::Library;
pub use pack::Packed;
pub(crate) use pack::gather;
pub use tree::{EXTENSIONS, FileTree, Loader, TYPESCRIPT_EXTENSIONS};
