//! The scripts of a run, and the way from bytecode back to their text.

use std::ops::Range;
use std::rc::Rc;

use bailout_bytecode::{RefusalKind, Script, Span};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{FunctionId, Site, Vm};

use crate::report::{Failure, SourceRange};
use crate::source::Source;

/// Longer expressions are cut when prose or a table quotes them.
const MAX_QUOTED_CHARACTERS: usize = 40;

pub struct Program {
    sources: Rc<[Source]>,
    scripts: Vec<Script>,
    /// The ids of each script's functions, its top level first.
    functions: Vec<Range<u32>>,
}

impl Program {
    /// Compiles every script before any runs, so that a refusal leaves nothing half done.
    pub fn load(vm: &mut Vm, sources: &Rc<[Source]>) -> Result<Program, Failure> {
        let (mut scripts, mut functions) = (Vec::new(), Vec::new());
        for (file, source) in (0..).zip(sources.iter()) {
            let script = bailout_bytecode::compile(source.text(), Default::default()).map_err(|refusal| {
                let prefix = if refusal.kind == RefusalKind::Syntax { "SyntaxError: " } else { "" };
                let range = source.range(file, refusal.span.start..refusal.span.end);
                Failure::new(format!("{prefix}{}", refusal.message), Some(range))
            })?;
            let count = script.functions.len() as u32;
            scripts.push(script.clone());
            let FunctionId(first) = vm.load_script(source.name(), source.text(), script);
            functions.push(first..first + count);
        }
        Ok(Program { sources: Rc::clone(sources), scripts, functions })
    }

    pub fn top_levels(&self) -> impl Iterator<Item = FunctionId> {
        self.functions.iter().map(|ids| FunctionId(ids.start))
    }

    pub fn user_functions(&self) -> impl Iterator<Item = FunctionId> {
        self.functions.iter().cloned().flatten().map(FunctionId)
    }

    /// A user's function's index in the report.
    pub fn report_id(&self, function: FunctionId) -> Option<u32> {
        let file = self.file_of(function)?;
        let earlier: u32 = self.functions[..file].iter().map(|ids| ids.end - ids.start).sum();
        Some(earlier + function.0 - self.functions[file].start)
    }

    /// `None` inside a built-in.
    pub fn range(&self, function: FunctionId, span: Span) -> Option<SourceRange> {
        let file = self.file_of(function)?;
        Some(self.sources[file].range(file as u32, span.start..span.end))
    }

    pub fn site_range(&self, vm: &Vm, site: Site) -> Option<SourceRange> {
        self.range(site.function, vm.bytecode(site.function).shown_span(site.offset)?)
    }

    /// The text on one line, cut if it is long. `None` inside a built-in.
    pub fn quote(&self, function: FunctionId, span: Span) -> Option<String> {
        let text =
            self.sources[self.file_of(function)?].text().get(span.start as usize..span.end as usize)?;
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
        match self.file_of(site.function) {
            Some(file) => self.scripts[file].instruction_text(&function, site.offset),
            None => function.instructions[site.offset as usize].to_string(),
        }
    }

    fn file_of(&self, function: FunctionId) -> Option<usize> {
        self.functions.iter().position(|ids| ids.contains(&function.0))
    }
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
