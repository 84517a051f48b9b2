//! What the files that a run starts with are taken for.

use bailout_bytecode::ScriptKind;
use bailout_runtime::{Content, File};
use serde::Serialize;

use super::library::Library;
use super::tree::FileTree;
use crate::options::Options;
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Script,
    CommonJs,
    Module,
}

impl Format {
    /// One for each source, or `None` if a run would refuse them.
    pub fn of_entries(sources: &[Source], options: &Options, tree: Box<dyn FileTree>) -> Option<Vec<Format>> {
        Library::new(sources, options, Some(tree)).ok()?.entries.iter().map(Format::of).collect()
    }

    fn of(file: &File) -> Option<Format> {
        let Content::Code(script) = &file.content else { return None };
        Some(match script.kind {
            ScriptKind::Script | ScriptKind::Eval => Format::Script,
            ScriptKind::CommonJs(_) => Format::CommonJs,
            ScriptKind::Module(_) => Format::Module,
        })
    }
}
