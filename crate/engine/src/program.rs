//! The scripts of a run, and the way from bytecode back to their text.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use bailout_bytecode::Span;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{FunctionId, LoadedSource, LoadedSources, Origin, Place, Site, Vm};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::files::Library;
use crate::report::{FileReport, Report, SourceRange};
use crate::source::{MAX_FILES, Source};

/// Longer expressions are cut when prose or a table quotes them.
const MAX_QUOTED_CHARACTERS: usize = 40;

/// What a run shares with its replays, which load the same functions in the same order.
#[derive(Clone)]
pub struct Sources {
    pub library: Rc<Library>,
    /// In the order of the report's `functions`: the user's as they are loaded, and built-ins as they come up.
    listed: Rc<RefCell<IndexSet<FunctionId, FxBuildHasher>>>,
}

impl Sources {
    pub fn new(library: &Rc<Library>) -> Sources {
        Sources { library: Rc::clone(library), listed: Rc::default() }
    }
}

/// It grows while it runs, by `require`, `import()` and `eval`.
pub struct Program {
    sources: Sources,
    loaded: LoadedSources,
    /// How many of those have had their functions listed, and how many of them were generated.
    seen: Cell<(usize, usize)>,
}

impl Program {
    pub fn new(vm: &mut Vm, sources: &Sources) -> Program {
        vm.set_files(sources.library.clone());
        Program { sources: sources.clone(), loaded: vm.sources(), seen: Cell::default() }
    }

    /// A function's index in the report, which has it from now on.
    pub fn list(&self, function: FunctionId) -> u32 {
        self.list_new_functions();
        self.sources.listed.borrow_mut().insert_full(function).0 as u32
    }

    pub fn listed_functions(&self) -> Vec<FunctionId> {
        self.list_new_functions();
        self.sources.listed.borrow().iter().copied().collect()
    }

    /// A user's function's index in the report.
    pub fn report_id(&self, function: FunctionId) -> Option<u32> {
        self.file_of(function)?;
        self.sources.listed.borrow().get_index_of(&function).map(|index| index as u32)
    }

    pub fn name_files(&self, report: &mut Report) {
        let (loaded, mut generated) = (self.loaded.borrow(), 0..MAX_FILES);
        let files = loaded.iter().map(|source| {
            let is_shown = source.origin == Origin::Generated && generated.next().is_some();
            FileReport { name: source.text.name.clone(), source: is_shown.then(|| source.text.text.clone()) }
        });
        report.files = (loaded.len() > 1).then(|| files.collect());
        report.sources = loaded.iter().map(|source| Arc::clone(&source.text)).collect();
    }

    pub fn is_generated(&self, function: FunctionId) -> bool {
        self.file_of(function).is_some_and(|(_, source)| source.origin == Origin::Generated)
    }

    pub fn file_name(&self, file: u32) -> String {
        self.loaded.borrow()[file as usize].text.name.clone()
    }

    /// `None` inside a built-in.
    pub fn range(&self, function: FunctionId, span: Span) -> Option<SourceRange> {
        self.place_range(Place { source: self.file_of(function)?.0, span })
    }

    pub fn place_range(&self, Place { source, span }: Place) -> Option<SourceRange> {
        let text = Arc::clone(&self.loaded.borrow().get(source as usize)?.text);
        Some(Source(text).range(source, span.start..span.end))
    }

    pub fn site_range(&self, vm: &Vm, site: Site) -> Option<SourceRange> {
        self.range(site.function, vm.bytecode(site.function).shown_span(site.offset)?)
    }

    /// For what has no expression of its own, such as a function's first steps, the start of that function.
    pub fn nearest_range(&self, vm: &Vm, site: Site) -> Option<SourceRange> {
        let function = vm.bytecode(site.function);
        let span = function.shown_span(site.offset).filter(|span| span.start < span.end);
        self.range(site.function, span.unwrap_or(Span { end: function.span.start + 1, ..function.span }))
    }

    /// Its file and line.
    pub fn line_of(&self, vm: &Vm, site: Site) -> Option<(u32, u32)> {
        self.nearest_range(vm, site).and_then(|range| Some((range.file?, range.line)))
    }

    /// The text on one line, cut if it is long. `None` inside a built-in.
    pub fn quote(&self, function: FunctionId, span: Span) -> Option<String> {
        let (_, source) = self.file_of(function)?;
        let text = source.text.text.get(span.start as usize..span.end as usize)?;
        let words: Vec<&str> = text.split_whitespace().take(MAX_QUOTED_CHARACTERS).collect();
        // The lines of a chain of properties join without a space.
        let is_link = |word: &str| {
            word.trim_start_matches('?')
                .strip_prefix('.')
                .is_some_and(|name| name.starts_with(char::is_alphabetic))
        };
        let line: String =
            words.iter().flat_map(|&word| [if is_link(word) { "" } else { " " }, word]).collect();
        (!words.is_empty()).then(|| shorten(line.trim_start(), MAX_QUOTED_CHARACTERS))
    }

    pub fn quote_site(&self, vm: &Vm, site: Site) -> Option<String> {
        self.quote(site.function, *vm.bytecode(site.function).spans.get(site.offset as usize)?)
    }

    /// As the bytecode listing shows it.
    pub fn instruction_text(&self, vm: &Vm, site: Site) -> String {
        let function = vm.bytecode(site.function);
        match self.file_of(site.function).and_then(|(_, source)| source.script.clone()) {
            Some(script) => script.instruction_text(&function, site.offset),
            None => function.instructions[site.offset as usize].to_string(),
        }
    }

    /// A program may call `eval` very often, so later pieces are listed only if something happens to them.
    fn list_new_functions(&self) {
        let (loaded, (seen, mut generated)) = (self.loaded.borrow(), self.seen.get());
        for source in &loaded[seen..] {
            generated += usize::from(source.origin == Origin::Generated);
            if source.origin == Origin::File || generated <= MAX_FILES {
                self.sources.listed.borrow_mut().extend(functions_of(source).map(FunctionId));
            }
        }
        self.seen.set((loaded.len(), generated));
    }

    fn file_of(&self, function: FunctionId) -> Option<(u32, Ref<'_, LoadedSource>)> {
        let loaded = self.loaded.borrow();
        let file = loaded.partition_point(|source| source.first_function <= function).checked_sub(1)?;
        functions_of(&loaded[file])
            .contains(&function.0)
            .then(|| (file as u32, Ref::map(loaded, |all| &all[file])))
    }
}

fn functions_of(source: &LoadedSource) -> std::ops::Range<u32> {
    let (FunctionId(first), script) = (source.first_function, source.script.as_ref());
    first..first + script.map_or(0, |script| script.functions.len() as u32)
}

pub fn function_name(vm: &Vm, function: FunctionId) -> String {
    vm.bytecode(function).label.clone()
}

pub fn shorten(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
