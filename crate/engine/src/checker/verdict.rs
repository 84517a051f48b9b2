//! Makes the second run, and names the first difference.

use std::rc::Rc;

use super::reference::{Difference, Finding, Inspector};
use super::witness::Evidence;
use crate::environment::{Capture, Environment, Role, SharedHost};
use crate::execution::{Completion, Ending, Execution, Realm};
use crate::options::{Options, Tier};
use crate::program::shorten;
use crate::report::{Report, RowReference, ValueCheck, Verdict};
use crate::source::Source;

/// A run that met its time limit is checked for this share of it, in case a bug made it endless.
const SHARE_OF_TIME_FOR_A_CUT_RUN: f64 = 0.1;
const MAX_QUOTED_OUTPUT: usize = 200;

/// Sets the report's verdict, and the `check` of each rebuilt value.
pub fn check(
    report: &mut Report,
    mut live: Execution,
    evidence: Evidence,
    sources: &Rc<[Source]>,
    options: &Options,
    host: &SharedHost,
) {
    let unchecked = |why: &str| Verdict::Unchecked { why: why.to_owned() };
    if !evidence.machine_code_ran {
        report.verdict = unchecked("no machine code ran, so there is nothing to compare");
        return;
    }
    let Some(tape) = std::mem::take(&mut live.transcript.tape).rewound() else {
        report.verdict = unchecked("the program read the clock too often for its run to be replayed");
        return;
    };
    report.verdict = unchecked("the check has not finished");
    host.borrow_mut().before_check(report);

    let share = if live.completion.ending == Ending::Stopped { SHARE_OF_TIME_FOR_A_CUT_RUN } else { 1.0 };
    let role = Role::Reference { live_polls: live.transcript.polls.max(1) };
    let environment = Environment::new(host, role, tape, options.timeout * share);
    let interpreter_only = Options { tier: Tier::Interpreter, ..Options::default() };
    let Ok(mut realm) = Realm::new(sources, &interpreter_only, environment) else { return };
    realm.add_jit(&interpreter_only, Vec::new());
    let evidence = Rc::new(evidence);
    let inspector = Inspector::attach(&mut realm.vm, &evidence);
    let reference = realm.execute();
    let findings = inspector.findings();

    let mismatch = mark_rows(report, &evidence, &findings)
        .or_else(|| compare_runs(&reference, &live))
        .or_else(|| unmet_moment(&evidence, &findings, &reference));
    report.verdict = match mismatch {
        // The tiers' frames differ in size, so they rightly overflow at different depths.
        Some(_) if live.overflowed_stack || reference.overflowed_stack => {
            forget_mismatches(report);
            unchecked("the stack overflowed, which happens at a different depth in each tier")
        }
        Some(mismatch) => mismatch,
        None => match shortfall(&live, &reference, &evidence) {
            Some(why) => unchecked(why),
            None => Verdict::Passed { frames: evidence.frame_count() },
        },
    };
}

/// Returns the first difference.
fn mark_rows(report: &mut Report, evidence: &Evidence, findings: &[Finding]) -> Option<Verdict> {
    let mut first = None;
    for (index, (witness, finding)) in evidence.witnesses.iter().zip(findings).enumerate() {
        let Finding::Compared(differences) = finding else { continue };
        if let Some(deopt) = report.deopts.get_mut(index) {
            for (frame, rebuilt) in deopt.frames.iter_mut().enumerate() {
                for (row, value) in rebuilt.values.iter_mut().enumerate() {
                    let Some(slot) = witness.frames[frame].slot_of(value.index) else { continue };
                    let difference =
                        differences.iter().find(|found| (found.frame, found.slot) == (frame, slot));
                    value.check =
                        if difference.is_some() { ValueCheck::Mismatch } else { ValueCheck::Passed };
                    value.expected = difference.map(|difference| difference.expected.clone());
                    if let Some(expected) = &value.expected {
                        first.get_or_insert_with(|| Verdict::Mismatch {
                            what: format!("`{}` in the frame of `{}`", value.name, rebuilt.function),
                            expected: expected.clone(),
                            actual: value.value.clone(),
                            row: Some(RowReference {
                                deopt: index as u32,
                                frame: frame as u32,
                                row: row as u32,
                            }),
                        });
                    }
                }
            }
            let reached =
                deopt.objects.iter_mut().zip(&witness.objects_reached).filter(|(_, reached)| **reached);
            for field in reached.flat_map(|(object, _)| &mut object.fields).filter(|_| differences.is_empty())
            {
                field.check = ValueCheck::Passed;
            }
        }
        if let Some(Difference { place, expected, .. }) = differences.first() {
            first.get_or_insert_with(|| mismatch(place.clone(), expected, "another value"));
        }
    }
    first
}

fn forget_mismatches(report: &mut Report) {
    let values =
        report.deopts.iter_mut().flat_map(|deopt| &mut deopt.frames).flat_map(|frame| &mut frame.values);
    for value in values.filter(|value| value.check == ValueCheck::Mismatch) {
        (value.check, value.expected) = (ValueCheck::Unchecked, None);
    }
}

fn compare_runs(reference: &Execution, live: &Execution) -> Option<Verdict> {
    let cut_short = (is_cut_short(reference, live), is_cut_short(live, reference));
    let (expected, actual) = (&reference.transcript, &live.transcript);
    compare_output("the output", &expected.output, &actual.output, cut_short)
        .or_else(|| {
            compare_output("the error output", &expected.error_output, &actual.error_output, cut_short)
        })
        .or_else(|| {
            let (expected, actual) = (ending(&reference.completion), ending(&live.completion));
            let crashed = live.completion.ending == Ending::Crashed;
            (crashed || (cut_short == (false, false) && expected != actual))
                .then(|| mismatch("how the program ends".to_owned(), &expected, &actual))
        })
}

/// Whether a limit ended the run with no sign that it had left the other's path. Going on past the
/// tick at which the other one ended is such a sign.
fn is_cut_short(run: &Execution, other: &Execution) -> bool {
    met_limit(run) && (met_limit(other) || run.ticks <= other.ticks)
}

fn met_limit(run: &Execution) -> bool {
    matches!(run.completion.ending, Ending::Stopped | Ending::OutOfMemory)
}

fn compare_output(
    name: &str,
    expected: &Capture,
    actual: &Capture,
    cut_short: (bool, bool),
) -> Option<Verdict> {
    if (cut_short.0 && actual.text.starts_with(&expected.text))
        || (cut_short.1 && expected.text.starts_with(&actual.text))
    {
        return None;
    }
    if expected.text == actual.text {
        return (expected.digest_of_rest() != actual.digest_of_rest())
            .then(|| mismatch(format!("{name}, after the point where it is cut"), "one text", "another"));
    }
    let (mut expected, mut actual) = (expected.text.split_inclusive('\n'), actual.text.split_inclusive('\n'));
    let (number, expected, actual) = (1..)
        .map(|number| (number, expected.next(), actual.next()))
        .find(|(_, left, right)| left != right)?;
    let quote = |line: Option<&str>| {
        line.map_or("(nothing)".to_owned(), |line| shorten(line.trim_end_matches('\n'), MAX_QUOTED_OUTPUT))
    };
    Some(mismatch(format!("line {number} of {name}"), &quote(expected), &quote(actual)))
}

fn ending(Completion { ending, failure }: &Completion) -> String {
    match (ending, failure.range) {
        (Ending::Finished, _) => "it runs to its end".to_owned(),
        (Ending::Stopped, _) => "it keeps running".to_owned(),
        (_, Some(range)) => format!("{} (at {}:{})", failure.message, range.line, range.column),
        (_, None) => failure.message.clone(),
    }
}

fn unmet_moment(evidence: &Evidence, findings: &[Finding], reference: &Execution) -> Option<Verdict> {
    let index = findings.iter().position(|finding| matches!(finding, Finding::NotReached))?;
    let moment = evidence.witnesses[index].moment;
    (!met_limit(reference) || reference.ticks > moment.tick).then(|| {
        let place = format!(
            "bytecode offset {} at tick {}, {} calls deep",
            moment.site.offset, moment.tick, moment.depth
        );
        mismatch(format!("the place of deopt {}", index + 1), "never gets there", &place)
    })
}

/// Why a comparison that found no difference is still no pass.
fn shortfall(live: &Execution, reference: &Execution, evidence: &Evidence) -> Option<&'static str> {
    if met_limit(live) {
        Some("the run was cut short by a limit")
    } else if reference.completion.ending == Ending::OutOfMemory {
        Some("the interpreter alone met the memory limit")
    } else if met_limit(reference) {
        Some("the interpreter alone did not finish within the time limit")
    } else if evidence.is_full() {
        Some("there were too many rebuilt frames to keep; the first ones and the output match")
    } else {
        None
    }
}

fn mismatch(what: String, expected: &str, actual: &str) -> Verdict {
    Verdict::Mismatch { what, expected: expected.to_owned(), actual: actual.to_owned(), row: None }
}
