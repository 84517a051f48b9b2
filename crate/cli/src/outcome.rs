//! What standard error shows after every run: the deopts that fired, the code that was invalidated, the cost,
//! the error if any, and the verdict.

use annotate_snippets::{AnnotationKind, Group, Level};
use bailout_engine::report::{Deopt, Failure, ShapeReport, Status, Verdict};
use bailout_engine::{Report, Source};

use crate::costs;
use crate::snippets::{annotate, draw, position};
use crate::table::deopt_table;

/// The report has the rest.
const MAX_INVALIDATIONS: usize = 50;

pub fn render(report: &Report, sources: &[Source]) -> String {
    let mut text = String::new();
    for deopt in &report.deopts {
        text += &fired(report, deopt, sources);
    }
    text += &idle_invalidations(report, sources);
    for function in report.functions.iter().filter(|function| function.stopped_speculating) {
        text += &format!("note: {} stopped speculating: {}\n", function.name, function.why);
    }
    text += &costs::render(report, sources);
    for notice in &report.notices {
        text += &format!("note: {notice}\n");
    }
    if let Some(error) = &report.error {
        text += &failure(error, sources);
    }
    if report.status != Status::Refused {
        text += &verdict(&report.verdict);
    }
    text
}

/// The error or the mismatch alone, if there is one.
pub fn trouble(report: &Report) -> String {
    let error = report.error.as_ref().map(|error| failure(error, &Source::all_of(report)));
    let mismatch = matches!(report.verdict, Verdict::Mismatch { .. }).then(|| verdict(&report.verdict));
    error.into_iter().chain(mismatch).collect()
}

fn fired(report: &Report, deopt: &Deopt, sources: &[Source]) -> String {
    let compilation = &report.compilations[deopt.compilation as usize];
    let title = format!(
        "{} in {} ({}{}, point #{} of compilation {})",
        deopt.reason,
        deopt.function,
        deopt.kind,
        if deopt.forced { ", forced" } else { "" },
        deopt.point,
        deopt.compilation
    );
    let mut group = Group::with_title(Level::WARNING.with_name("deopt").primary_title(title));
    group = annotate(group, sources, Some(deopt.range), AnnotationKind::Primary, &deopt.reason);
    if let Some(invalidation) = &deopt.invalidation {
        group = annotate(group, sources, invalidation.range, AnnotationKind::Context, &invalidation.text);
    }
    group = group.element(Level::NOTE.with_name("what").message(&deopt.summary));
    group = group.element(Level::NOTE.with_name("why").message(&deopt.explanation));
    let expected = deopt.expected_shapes.iter().map(|id| ("expected shape", id));
    for (role, &id) in expected.chain(deopt.actual_shape.iter().map(|id| ("actual shape", id))) {
        if let Some(shape) = report.shapes.iter().find(|shape| shape.id == id) {
            group = group.element(Level::NOTE.with_name(role).message(describe_shape(shape, sources)));
        }
    }
    if let Some(advice) = &deopt.advice {
        group = group.element(Level::HELP.message(advice));
    }
    let table = deopt_table(&compilation.points[deopt.point as usize], Some(deopt));
    let change = deopt.invalidation.as_ref().and_then(|invalidation| invalidation.range);
    format!("{}\n{table}\n", draw(group, sources, &[Some(deopt.range), change]))
}

/// Code that lost an assumption while no call was waiting in it has no deopt to show for that.
fn idle_invalidations(report: &Report, sources: &[Source]) -> String {
    let has_lazy_deopt =
        |id| report.deopts.iter().any(|deopt| deopt.compilation == id && deopt.invalidation.is_some());
    let idle = report.compilations.iter().filter(|compilation| !has_lazy_deopt(compilation.id));
    let mut ended = idle.filter_map(|compilation| {
        let change = compilation.invalidation.as_ref()?;
        Some((compilation, change, change.assumption.as_ref()?))
    });
    let mut text = String::new();
    for (compilation, change, assumed) in ended.by_ref().take(MAX_INVALIDATIONS) {
        let title =
            format!("{} for {} (compilation {})", change.reason, compilation.function, compilation.id);
        let group = Group::with_title(Level::WARNING.with_name("invalidated").primary_title(title));
        let group = annotate(group, sources, change.range, AnnotationKind::Primary, &change.text);
        let why = format!(
            "The compiler assumed, without a guard, that {assumed}. Then {}, so the code was thrown away.",
            change.text
        );
        text += &draw(group.element(Level::NOTE.with_name("why").message(why)), sources, &[change.range]);
        text += "\n\n";
    }
    match ended.count() {
        0 => text,
        more => text + &format!("note: {more} more compilations were invalidated; `--report` lists them\n"),
    }
}

fn describe_shape(shape: &ShapeReport, sources: &[Source]) -> String {
    let mut text = format!("#{} {} {{{}}}", shape.id, shape.name, shape.properties.join(", "));
    text.extend(shape.elements.iter().map(|elements| format!(", {elements}")));
    text.extend(shape.dictionary.then_some(", dictionary mode"));
    text.extend(shape.deprecated.then_some(", deprecated"));
    text.extend(shape.made_at.map(|range| format!(", first made at {}", position(range, sources))));
    text
}

fn failure(failure: &Failure, sources: &[Source]) -> String {
    let group = Group::with_title(Level::ERROR.primary_title(&failure.message));
    let group = annotate(group, sources, failure.range, AnnotationKind::Primary, "");
    let mut text = draw(group, sources, &[failure.range]) + "\n";
    for entry in &failure.stack {
        text += &format!("    at {} ({})\n", entry.function, position(entry.range, sources));
    }
    text
}

fn verdict(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Passed { frames, partial } => {
            let plural = if *frames == 1 { "" } else { "s" };
            let partial = partial.as_ref().map(|what| format!("  in part: {what}\n")).unwrap_or_default();
            format!(
                "check passed: the output, the final state and {frames} rebuilt frame{plural} match the interpreter\n{partial}"
            )
        }
        Verdict::Mismatch { what, expected, actual, .. } => {
            format!("check FAILED: mismatch in {what}\n  interpreter: {expected}\n  optimized:   {actual}\n")
        }
        Verdict::Unchecked { why } => format!("unchecked: {why}\n"),
        Verdict::Off => "unchecked: the checker is off\n".to_owned(),
    }
}
