//! Compares what two runs printed, and how they ended.

use super::difference::Difference;
use super::places::excerpt;
use crate::environment::{Capture, LINES_IN_A_DIGEST};
use crate::execution::{Completion, Ending, Execution};

pub fn first_difference(reference: &Execution, live: &Execution) -> Option<Difference> {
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
                .then(|| Difference::new("how the program ends", expected, actual))
        })
}

pub fn met_limit(run: &Execution) -> bool {
    matches!(run.completion.ending, Ending::Stopped | Ending::OutOfMemory)
}

/// Whether a limit ended the run with no sign that it had left the other's path. Going on past the
/// tick at which the other one ended is such a sign.
fn is_cut_short(run: &Execution, other: &Execution) -> bool {
    met_limit(run) && (met_limit(other) || run.ticks <= other.ticks)
}

fn compare_output(
    name: &str,
    expected: &Capture,
    actual: &Capture,
    cut_short: (bool, bool),
) -> Option<Difference> {
    if (cut_short.0 && actual.text.starts_with(&expected.text))
        || (cut_short.1 && expected.text.starts_with(&actual.text))
    {
        return None;
    }
    if expected.text == actual.text {
        let (block, ..) = first_unequal(expected.digests_of_rest(), actual.digests_of_rest())?;
        let first = expected.text.matches('\n').count() + 1 + block * LINES_IN_A_DIGEST;
        let what =
            format!("lines {first} to {} of {name}, which are past its limit", first + LINES_IN_A_DIGEST - 1);
        return Some(Difference::new(what, "one text", "another"));
    }
    let (index, expected, actual) =
        first_unequal(expected.text.split_inclusive('\n'), actual.text.split_inclusive('\n'))?;
    let characters = |line: Option<&'_ str>| line.unwrap_or_default().chars().collect::<Vec<_>>();
    let (column, ..) = first_unequal(characters(expected), characters(actual))?;
    let quote = |line: Option<&str>| {
        line.map_or("(nothing)".to_owned(), |line| excerpt(line.trim_end_matches('\n').chars(), column))
    };
    Some(Difference::new(format!("line {} of {name}", index + 1), quote(expected), quote(actual)))
}

fn first_unequal<T: PartialEq>(
    left: impl IntoIterator<Item = T>,
    right: impl IntoIterator<Item = T>,
) -> Option<(usize, Option<T>, Option<T>)> {
    let (mut left, mut right) = (left.into_iter(), right.into_iter());
    let pairs = (0..).map(|index| (index, left.next(), right.next()));
    pairs
        .take_while(|(_, left, right)| left.is_some() || right.is_some())
        .find(|(_, left, right)| left != right)
}

fn ending(Completion { ending, failure }: &Completion) -> String {
    match (ending, failure.range) {
        (Ending::Finished, _) => "it runs to its end".to_owned(),
        (Ending::Stopped, _) => "it keeps running".to_owned(),
        (_, Some(range)) => format!("{} (at {}:{})", failure.message, range.line, range.column),
        (_, None) => failure.message.clone(),
    }
}
