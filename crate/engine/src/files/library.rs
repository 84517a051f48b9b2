//! Reads and compiles each file once, for the run and for its replays, and keeps to the limits.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use bailout_bytecode::{Goal, Language, Refusal, RefusalKind, RequestKind, Script, ScriptKind, compile_as};
use bailout_runtime::{Content, File, Files, Unresolved};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bundle::Bundle;
use super::manifest::Manifest;
use super::paths::{extension, folders_around};
use super::tree::{FileTree, Loader};
use crate::options::Options;
use crate::source::{MAX_FILES, MAX_PROGRAM_BYTES, Source};

/// A program can spell the same path in any number of ways.
const MAX_KEPT_ANSWERS: usize = 100_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    pub specifier: String,
    pub from: String,
    pub loader: Loader,
}

pub struct Library {
    pub(super) tree: Box<dyn FileTree>,
    /// The files that the run starts with. The last is the main file.
    pub entries: Vec<File>,
    /// Whether a file that does not say what it is counts as an ES module.
    assumes_modules: bool,
    pub(super) answers: RefCell<IndexMap<Question, String, FxBuildHasher>>,
    pub(super) opened: RefCell<IndexMap<String, File, FxBuildHasher>>,
    bytes: Cell<usize>,
    /// By folder: whether its `package.json`, if it has one, says `"type": "module"`.
    module_folders: RefCell<FxHashMap<String, Option<bool>>>,
}

impl Library {
    /// `tree` is the host's, which the option `files` replaces.
    pub fn new(
        sources: &[Source],
        options: &Options,
        tree: Option<Box<dyn FileTree>>,
    ) -> Result<Library, String> {
        let mut sources = sources.to_vec();
        if let (Some(name), Some(main)) = (&options.main, sources.last_mut()) {
            *main = Source::new(name, main.text());
        }
        let entry_bytes = sources.iter().map(|source| source.text().len()).sum();
        let other_bytes: usize = options.files.values().map(String::len).sum();
        check_size(sources.len() + options.files.len(), entry_bytes + other_bytes)?;
        let tree = tree.filter(|_| options.files.is_empty());
        let mut library = Library {
            tree: tree.unwrap_or_else(|| Box::new(Bundle::new(&options.files, &sources))),
            entries: Vec::new(),
            assumes_modules: options.module,
            answers: RefCell::default(),
            opened: RefCell::default(),
            bytes: Cell::new(entry_bytes),
            module_folders: RefCell::default(),
        };
        for (index, source) in sources.iter().enumerate() {
            let path = library.tree.path_of(source.name());
            let compiled = library.compile_entry(source, &path, index + 1 == sources.len());
            let file = File { path: path.clone(), source: Arc::clone(&source.0), content: content(compiled) };
            library.opened.get_mut().insert(path, file.clone());
            library.entries.push(file);
        }
        Ok(library)
    }

    /// Unless its name says otherwise it is a script, as long as it can be one.
    fn compile_entry(&self, source: &Source, path: &str, is_main: bool) -> Result<Script, Refusal> {
        let (goal, language) = by_extension(source.name());
        let compile = |language| match goal {
            Some(goal) => compile_as(source.text(), goal, language),
            None if !is_main => compile_as(source.text(), Goal::Script, language),
            None if self.assumes_modules => compile_as(source.text(), Goal::Module, language),
            None => match compile_or_module(source, Goal::Script, language) {
                // Its variables would be globals, and hide the built-ins of that name from what it requires.
                Ok(script) if self.requires_a_file(&script, path) => {
                    compile_as(source.text(), Goal::CommonJs, language)
                }
                compiled => compiled,
            },
        };
        let refusal = match compile(language) {
            Err(refusal) if refusal.kind == RefusalKind::Syntax && language == Language::JavaScript => {
                refusal
            }
            compiled => return compiled,
        };
        // TypeScript allows some names to be declared twice, which does not make this text TypeScript.
        if refusal.is_early_error {
            return Err(refusal);
        }
        // Pasted text has no name to say that it is TypeScript.
        match compile(Language::TypeScript) {
            Err(Refusal { kind: RefusalKind::Syntax | RefusalKind::ModuleSyntax, .. }) => Err(refusal),
            typed if extension(source.name()).is_empty() && is_main => typed,
            _ => Err(Refusal {
                message: format!("{} (TypeScript needs a name that ends in .ts)", refusal.message),
                ..refusal
            }),
        }
    }

    fn requires_a_file(&self, script: &Script, path: &str) -> bool {
        let mut required = script.requests.iter().filter(|request| request.kind == RequestKind::Require);
        matches!(script.kind, ScriptKind::Script)
            && required.any(|request| {
                !bailout_runtime::is_node_module(&request.specifier)
                    && self.find(&request.specifier, path, request.kind).is_ok()
            })
    }

    fn compile_import(&self, source: &Source, path: &str) -> Result<Script, Refusal> {
        match by_extension(path) {
            (Some(goal), language) => compile_as(source.text(), goal, language),
            (None, language) if self.is_in_module_package(path) => {
                compile_as(source.text(), Goal::Module, language)
            }
            (None, language) => compile_or_module(source, Goal::CommonJs, language),
        }
    }

    fn is_in_module_package(&self, path: &str) -> bool {
        if self.assumes_modules && !path.contains("/node_modules/") {
            return true;
        }
        let mut folders = folders_around(path).take_while(|folder| !folder.ends_with("/node_modules"));
        let mut known = self.module_folders.borrow_mut();
        let says_module = |folder: &str| {
            let source = self.tree.read(&format!("{folder}/package.json")).ok()?;
            Some(Manifest::parse(&source).is_ok_and(|manifest| manifest.r#type == "module"))
        };
        folders.find_map(|folder| *known.entry(folder.to_owned()).or_insert_with(|| says_module(folder)))
            == Some(true)
    }
}

impl Files for Library {
    fn find(&self, specifier: &str, from: &str, kind: RequestKind) -> Result<String, Unresolved> {
        let loader = if kind == RequestKind::Require { Loader::Require } else { Loader::Import };
        let question = Question { specifier: specifier.to_owned(), from: from.to_owned(), loader };
        let mut answers = self.answers.borrow_mut();
        if let Some(path) = answers.get(&question) {
            return Ok(path.clone());
        }
        let path = self.tree.find(specifier, from, loader)?;
        if answers.len() < MAX_KEPT_ANSWERS {
            answers.insert(question, path.clone());
        }
        Ok(path)
    }

    fn open(&self, path: &str) -> Result<File, String> {
        if let Some(file) = self.opened.borrow().get(path) {
            return Ok(file.clone());
        }
        if matches!(extension(path), "node" | "wasm") {
            return Err(format!("Native addons and WebAssembly are not supported: {path}"));
        }
        let source = self.tree.read(path)?;
        check_size(self.opened.borrow().len() + 1, self.bytes.get() + source.text().len())?;
        self.bytes.update(|bytes| bytes + source.text().len());
        let content = if extension(path) == "json" {
            Content::Json
        } else {
            content(self.compile_import(&source, path))
        };
        let file = File { path: path.to_owned(), source: Arc::clone(&source.0), content };
        self.opened.borrow_mut().insert(path.to_owned(), file.clone());
        Ok(file)
    }
}

/// What the name of a file says about it.
pub fn by_extension(name: &str) -> (Option<Goal<'static>>, Language) {
    let goal = match extension(name) {
        "mjs" | "mts" => Some(Goal::Module),
        "cjs" | "cts" => Some(Goal::CommonJs),
        _ => None,
    };
    (
        goal,
        if matches!(extension(name), "ts" | "mts" | "cts") {
            Language::TypeScript
        } else {
            Language::JavaScript
        },
    )
}

/// As Node does, takes a file for an ES module if only that can have its syntax.
fn compile_or_module(source: &Source, goal: Goal, language: Language) -> Result<Script, Refusal> {
    match compile_as(source.text(), goal, language) {
        Err(refusal) if refusal.kind == RefusalKind::ModuleSyntax => {
            compile_as(source.text(), Goal::Module, language)
        }
        // `await [1]` and `await (x), y` can be misread, and fail somewhere else.
        Err(refusal) if refusal.kind == RefusalKind::Syntax && source.text().contains("await") => {
            compile_as(source.text(), Goal::Module, language).ok().filter(awaits).ok_or(refusal)
        }
        compiled => compiled,
    }
}

fn awaits(script: &Script) -> bool {
    matches!(&script.kind, ScriptKind::Module(module) if module.awaits)
}

fn content(compiled: Result<Script, Refusal>) -> Content {
    compiled.map_or_else(Content::Refused, |script| Content::Code(Rc::new(script)))
}

fn check_size(files: usize, bytes: usize) -> Result<(), String> {
    if files > MAX_FILES {
        Err("The program has more than the limit of 2,000 files".to_owned())
    } else if bytes > MAX_PROGRAM_BYTES {
        Err("The program is larger than the limit of 16 MB of source".to_owned())
    } else {
        Ok(())
    }
}
