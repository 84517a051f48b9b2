//! Arrays that are read out of bounds, have gaps, are frozen or are converted.

use bailout_bytecode::Opcode;
use bailout_runtime::ledger::{Purpose, price};
use bailout_runtime::{InstanceType, Value};

use super::access::{Access, FAST_ELEMENT};
use super::draft::{Cause, Draft, Words, how_often};
use crate::report::FindingKind;
use crate::wording::{figure, rough};

pub fn out_of_bounds(access: &Access) -> Draft {
    let as_names =
        access.account.cost(|entry| entry.purpose() == Some(Purpose::OutOfBounds)) / price::INDEX_AS_NAME;
    let why = match as_names {
            0 => "Once a read has gone past the end, its code must allow for that every time, and what follows must allow for `undefined`.".to_owned(),
            times => format!(
                "A negative or fractional index is looked up as a property name, which is very slow, and this met one {} times.",
                figure(times)
            ),
        };
    let message = format!(
        "{why} It ran {} times, at about {} instructions each instead of {FAST_ELEMENT}.",
        figure(access.runs),
        rough(access.paid / access.runs.max(1))
    );
    let title = format!("{} goes out of bounds", access.evidence.place(access.site));
    let advice = match as_names {
        0 => "Test the index first, or end the loop one step earlier.",
        _ => "Test the index first, or start the loop one step later. Round an index that may be a fraction.",
    };
    access.draft(FindingKind::OutOfBounds, FAST_ELEMENT, Words::new(title, "out of bounds", message, advice))
}

pub fn locked_elements(access: &Access) -> Draft {
    let message = format!(
        "A frozen or sealed array has its own kind of elements, which optimized code leaves to a general routine. {}",
        how_often(access.runs, access.paid, FAST_ELEMENT)
    );
    let title = format!("{} meets a frozen or sealed array", access.evidence.place(access.site));
    let words = Words::new(title, "frozen array", message, "Give the hot code a plain copy, made once.");
    access.draft(FindingKind::ElementsKind, FAST_ELEMENT, words)
}

pub fn holes(access: &Access) -> Draft {
    let message = format!(
        "Where an array has a gap, its prototypes may have that element. Usually the engine knows that they have none, but here it must look. {}",
        how_often(access.runs, access.paid, FAST_ELEMENT)
    );
    let title = format!("{} reads gaps in an array", access.evidence.place(access.site));
    let advice = "Fill the gaps, as with `fill(undefined)`, and put no elements on a prototype.";
    access.draft(FindingKind::ElementsKind, FAST_ELEMENT, Words::new(title, "holey array", message, advice))
}

pub fn reads_past_end(access: &Access) -> bool {
    let heap = &access.evidence.vm.heap;
    let has_length = |&shape: &Value| match heap.type_in(shape) {
        InstanceType::Array => heap.kind_in(shape).is_fast(),
        other => other == InstanceType::TypedArray || other.is_string(),
    };
    access.evidence.opcode(access.site) == Opcode::GetKeyed
        && access
            .feedback
            .is_some_and(|feedback| feedback.out_of_bounds && feedback.shapes.iter().any(has_length))
}

pub fn conversions(&Access { evidence, site, account, .. }: &Access, widening: u64) -> Draft {
    let widenings = account.times_for(Purpose::Widening);
    let message = format!(
        "An array stores small integers, fractions and other values each in its own way. When a new kind of value arrives, all its elements are copied. {}",
        how_often(widenings, widening, 0)
    );
    let title = format!("{} converts arrays", evidence.place(site));
    let advice = "Start each array with the kind of value that it will hold, such as `0.5` or `NaN` for fractions, or use a typed array.";
    Draft::new(
        FindingKind::ElementsKind,
        site,
        widening,
        Words::new(title, "converts arrays", message, advice),
    )
}

pub fn hole_checks(access: &Access, holes: u64) -> Draft {
    let Access { evidence, site, .. } = *access;
    let message = format!(
        "An array that was made with gaps, as by `new Array(n)`, stays holey even when it is full, so each read tests for a gap. {}",
        how_often(access.runs, holes, 0)
    );
    let title = format!("{} reads a holey array", evidence.place(site));
    let advice =
        "Build the array with `push` or `Array.from`, or use a typed array. Expect only a small gain.";
    let draft =
        Draft::new(FindingKind::ElementsKind, site, holes, Words::new(title, "holey array", message, advice));
    let origin = evidence.vm.clues().array_origins.get(&site).copied();
    Draft { cause: Cause::In(site.function), ..draft.caused_at(origin, "the array is made here") }
}
