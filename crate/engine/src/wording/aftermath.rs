//! What came of a deopt: what the next compilation does instead, and how often it happened.

use bailout_runtime::{Site, Vm};

use crate::facts::remedy::current_shapes;
use crate::report::{Remedy, Tally};

/// To follow "would" or "was built to".
pub fn remedy(vm: &Vm, site: Site, remedy: Remedy) -> String {
    let phrase = match remedy {
        Remedy::IncludeCode => "include this code, now that it has feedback",
        Remedy::NoGuards => "make no bets, because too many have failed in this function",
        Remedy::NotBeforeLoop => "do without this check in front of the loop",
        Remedy::Float64 => "compute with doubles (float64), which can hold any number",
        Remedy::AnyResult => "allow for a result of any size",
        Remedy::AnyNumber => "take any number",
        Remedy::AnyBigInt => "take BigInts of any size",
        Remedy::Oddballs => "take booleans, null and undefined too",
        Remedy::MoreKinds => "take the new kind of value too",
        Remedy::AnyValue => "take any value, and test its kind each time",
        Remedy::WiderStore => "allow for storing such a value",
        Remedy::MoreShapes => {
            return format!("allow for the {} shapes that it has now seen", current_shapes(vm, site));
        }
        Remedy::NewShape => "expect the new shape",
        Remedy::Megamorphic => "stop guessing shapes, and look the property up each time",
        Remedy::AnyKey => "take any key, and look it up each time",
        Remedy::OutOfBounds => "be ready for an index past the end",
        Remedy::Holes => "read a hole as undefined",
        Remedy::AnyClosure => "take any closure of this function",
        Remedy::RealCall => "make a real call, to whichever function arrives",
        Remedy::CallBuiltin => "call the built-in here, instead of copying its loop",
        Remedy::SlowPath => "take a slower, general way in such a case",
        Remedy::Caution => "take this failure into account",
    };
    phrase.to_owned()
}

pub const KEPT_CODE: &str =
    " The machine code is kept, because it was made for a loop and this guard comes after that loop.";

/// `function` is the one that was compiled. With `kept_code`, not all its failed guards cost it code.
pub fn frequency(tally: Tally, function: &str, was_forced_too: bool, kept_code: bool) -> String {
    let Tally { same_guard, failed_guards, lazy, discarded } = tally;
    let mut sentences = Vec::new();
    let loss = if kept_code { "" } else { ", and each time the function's machine code was thrown away" };
    if same_guard > 1 {
        sentences.push(format!("This guard failed {same_guard} times{loss}."));
    } else if same_guard == 1 && failed_guards > 1 {
        sentences.push(format!(
            "This guard failed once. In all, {failed_guards} guards failed in `{function}`{loss}."
        ));
    } else if discarded > 1 {
        sentences.push(format!("In all, {discarded} compilations of `{function}` were thrown away."));
    }
    match (same_guard, lazy) {
        (_, 0) | (0, 1) => {}
        (0, _) => sentences
            .push(format!("{lazy} calls were waiting in this code, and each deoptimized in its turn.")),
        (_, 1) => sentences
            .push("Another call was waiting in the same code, and deoptimized after this one.".to_owned()),
        (_, _) => sentences.push(format!(
            "{lazy} other calls were waiting in the same code, and deoptimized after this one."
        )),
    }
    match (sentences.is_empty(), was_forced_too) {
        (true, true) => "Not counting forced failures, it happened once.".to_owned(),
        (true, false) => "It happened once.".to_owned(),
        (false, _) => sentences.join(" "),
    }
}
