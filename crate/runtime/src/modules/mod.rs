//! Programs of several files: ES modules, CommonJS, JSON and Node's own modules.
//!
//! Finding and linking are done here, and run none of the program. Running the modules in order is
//! done in `builtins/js/module.js`, so that a long chain of them takes none of the host's stack.
//!
//! A module's top-level variables are cells under private names, and an import is the exporter's
//! name. So both tiers treat them as they do a script's globals.

mod builtin;
mod common_js;
mod entries;
mod files;
mod link;
mod namespace;
mod natives;
mod records;

pub use builtin::is_node_module;
pub use files::{Content, File, Files, Place, Unresolved};
pub(crate) use natives::install;
pub(crate) use records::Modules;
