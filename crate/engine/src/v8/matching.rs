//! Pairs V8's deopts with Bailout's. Within a line the engines point at different things, V8 at an
//! operator and Bailout at its expression, so two deopts agree if they have the same line and class.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::record::{V8Deopt, V8Place, V8Run};
use super::scripts::{GENERATED, fits, identify, own_name};
use crate::report::{
    ComparedLine, Comparison, DeoptClass, DeoptKind, LazyReason, Report, Side, Sighting, SourceRange,
};
use crate::source::Source;

/// A file, a line and a column.
type Position = (u32, u32, u32);
type Lines = BTreeMap<(u32, u32, DeoptClass), ComparedLine>;

/// `main` is the index of the main file among the report's sources.
pub fn compare(report: &Report, run: &V8Run, main: usize) -> Comparison {
    let mut comparison = Comparison { version: run.version.clone(), ..Comparison::default() };
    let sources = Source::all_of(report);
    let files = match identify(run, &sources, main) {
        Ok(files) => files,
        Err(misfit) => return Comparison { misfit: Some(misfit), ..comparison },
    };
    let mut lines = own_lines(report);
    let finder = Finder { report, sources: &sources, files };
    for deopt in &run.deopts {
        match finder.position(deopt, &lines) {
            Some(position) => {
                add(&mut line_at(&mut lines, position, deopt.class).v8, position, &deopt.reason, deopt.times);
            }
            None => comparison.elsewhere = comparison.elsewhere.saturating_add(deopt.times),
        }
    }
    for mut line in lines.into_values() {
        line.side = match (line.v8.is_empty(), line.bailout.is_empty()) {
            (true, _) => Side::OnlyBailout,
            (_, true) => Side::OnlyV8,
            _ => Side::Both,
        };
        comparison.lines.push(line);
    }
    comparison
}

fn own_lines(report: &Report) -> Lines {
    let mut lines = Lines::new();
    for (index, deopt) in (0..).zip(&report.deopts).filter(|(_, deopt)| !deopt.forced) {
        let Some(position) = start_of(deopt.range) else { continue };
        let class = match deopt.kind {
            DeoptKind::Eager => DeoptClass::of_eager(&deopt.reason),
            DeoptKind::Lazy => DeoptClass::Lazy,
        };
        let line = line_at(&mut lines, position, class);
        line.deopts.push(index);
        add(&mut line.bailout, position, &deopt.reason, 1);
    }
    for compilation in report.compilations.iter().filter(|compilation| compilation.invalidation.is_some()) {
        let function = report.functions.get(compilation.function_id as usize);
        let Some(position) = function.and_then(|function| start_of(function.range)) else { continue };
        let line = line_at(&mut lines, position, DeoptClass::Invalidation);
        add(&mut line.bailout, position, &LazyReason::Invalidated.to_string(), 1);
    }
    lines
}

struct Finder<'a> {
    report: &'a Report,
    sources: &'a [Source],
    files: FxHashMap<&'a str, u32>,
}

impl Finder<'_> {
    /// The innermost place that is in the program. `own` helps to choose where V8 says too little.
    fn position(&self, deopt: &V8Deopt, own: &Lines) -> Option<Position> {
        if deopt.places.is_empty() {
            return self.by_function(deopt, own);
        }
        deopt.places.iter().find_map(|place| {
            let file = match place.script.as_str() {
                GENERATED => self.generated_file(deopt, place, own)?,
                script => *self.files.get(script)?,
            };
            Some((file, place.line, place.column))
        })
    }

    fn generated_file(&self, deopt: &V8Deopt, place: &V8Place, own: &Lines) -> Option<u32> {
        let files = (0..).zip(self.report.files.iter().flatten());
        let generated = files.filter(|(_, file)| file.source.is_some()).map(|(index, _)| index);
        let fitting: Vec<u32> =
            generated.filter(|&file| fits(deopt, place, &self.sources[file as usize])).collect();
        let agreeing = fitting.iter().find(|&&file| own.contains_key(&(file, place.line, deopt.class)));
        agreeing.or(fitting.first()).copied()
    }

    fn by_function(&self, deopt: &V8Deopt, own: &Lines) -> Option<Position> {
        let name = own_name(deopt.function.as_deref()?);
        let is_inside = |line: &&ComparedLine| {
            let is_named = |&index: &u32| own_name(&self.report.deopts[index as usize].function) == name;
            line.class == deopt.class && line.deopts.iter().any(is_named)
        };
        if let Some(line) = own.values().find(is_inside) {
            return Some((line.file, line.line, line.bailout.first()?.column));
        }
        let named = self.report.functions.iter().filter(|function| own_name(&function.name) == name);
        let starts: Vec<Position> = named.filter_map(|function| start_of(function.range)).collect();
        let agreeing = starts.iter().find(|&&(file, line, _)| own.contains_key(&(file, line, deopt.class)));
        agreeing.or(starts.first().filter(|_| starts.len() == 1)).copied()
    }
}

fn start_of(range: SourceRange) -> Option<Position> {
    Some((range.file?, range.line, range.column))
}

fn line_at(lines: &mut Lines, (file, line, _): Position, class: DeoptClass) -> &mut ComparedLine {
    lines.entry((file, line, class)).or_insert_with(|| ComparedLine {
        file,
        line,
        class,
        side: Side::Both,
        v8: Vec::new(),
        bailout: Vec::new(),
        deopts: Vec::new(),
    })
}

fn add(sightings: &mut Vec<Sighting>, (.., column): Position, reason: &str, times: u32) {
    match sightings.iter_mut().find(|seen| seen.column == column && seen.reason == reason) {
        Some(seen) => seen.times = seen.times.saturating_add(times),
        None => sightings.push(Sighting { column, reason: reason.to_owned(), times }),
    }
}
