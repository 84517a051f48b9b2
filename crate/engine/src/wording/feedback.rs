//! Feedback in words.

use bailout_heap::Value;
use bailout_heap::layout::{ElementsKind, InstanceType};
use bailout_runtime::Vm;
use bailout_runtime::feedback::{AccessFeedback, CallTarget, Feedback, KeyFeedback, Seen};

use super::prose::{count, list};
use crate::program::function_name;

/// What a site has met, to follow "has seen". `None` if that says nothing.
fn seen(vm: &Vm, feedback: &Feedback) -> Option<String> {
    match feedback {
        Feedback::None | Feedback::Reached => None,
        Feedback::Operands(seen) => Some(operands(*seen, "heap numbers")),
        Feedback::Access(access) => Some(accesses(vm, access)),
        Feedback::ArrayLiteral(kind) => Some(format!("arrays of {}", elements(*kind))),
        Feedback::Enumeration { by_shape: true } => {
            Some("only objects whose shapes list all their keys".to_owned())
        }
        Feedback::Enumeration { by_shape: false } => Some("keys that no shape lists".to_owned()),
        Feedback::Call(call) => Some(match call.target {
            CallTarget::Closure(target) => format!("only {}", expected(vm, target)),
            CallTarget::Applied(target) => format!("only `apply` of {}", expected(vm, target)),
            CallTarget::Function(function) => {
                format!("several closures of `{}`", function_name(vm, function))
            }
            CallTarget::Any => "several different functions".to_owned(),
        }),
    }
}

/// For the bytecode listing: the state of the inline cache, and what it holds.
pub fn cache_state(vm: &Vm, feedback: &Feedback) -> Option<String> {
    let seen = seen(vm, feedback)?;
    Some(match feedback {
        Feedback::Access(access) if access.megamorphic => format!("megamorphic: {seen}"),
        Feedback::Access(access) if access.shapes.len() > 1 => format!("polymorphic: {seen}"),
        Feedback::Access(_) => format!("monomorphic: {seen}"),
        Feedback::Call(call) => format!("{seen}, {}", count(call.count.into(), "time")),
        _ => seen,
    })
}

/// A shape, function or key that feedback holds and a guard compares with.
pub fn expected(vm: &Vm, value: Value) -> String {
    match vm.instance_type(value) {
        InstanceType::Shape => match vm.heap.type_in(value) {
            string if string.is_string() => "the shape of a string".to_owned(),
            InstanceType::HeapNumber => "the shape of a number".to_owned(),
            InstanceType::Oddball => "the shape of a boolean, null or undefined".to_owned(),
            _ => vm.describe(value),
        },
        InstanceType::Function => match vm.function_name(value) {
            name if name.is_empty() => "one anonymous function".to_owned(),
            name => format!("the function `{name}`"),
        },
        _ => vm.describe(value),
    }
}

pub fn elements(kind: ElementsKind) -> String {
    match kind {
        ElementsKind::PackedSmi => "packed Smi elements".to_owned(),
        ElementsKind::HoleySmi => "holey Smi elements".to_owned(),
        ElementsKind::PackedDouble => "packed double elements".to_owned(),
        ElementsKind::HoleyDouble => "holey double elements".to_owned(),
        ElementsKind::PackedObject => "packed object elements".to_owned(),
        ElementsKind::HoleyObject => "holey object elements".to_owned(),
        ElementsKind::Sparse => "sparse elements".to_owned(),
        ElementsKind::NonExtensible => "non-extensible elements".to_owned(),
        ElementsKind::Sealed => "sealed elements".to_owned(),
        ElementsKind::Frozen => "frozen elements".to_owned(),
        typed => format!("{typed:?} elements"),
    }
}

/// For a sentence, which does not say how numbers are stored.
pub fn operands_in_short(seen: Seen) -> String {
    let implied = if seen.contains(Seen::HEAP_NUMBER) { Seen::SMI } else { Seen::empty() };
    operands(seen - implied - Seen::WIDE_RESULT, "numbers")
}

fn operands(seen: Seen, heap_numbers: &str) -> String {
    let kinds = [
        (Seen::SMI, "small integers"),
        (Seen::HEAP_NUMBER, heap_numbers),
        (Seen::BOOLEAN, "booleans"),
        (Seen::NULLISH, "null or undefined"),
        (Seen::INTERNALIZED_STRING | Seen::OTHER_STRING, "strings"),
        (Seen::SYMBOL, "symbols"),
        (
            Seen::BIGINTS,
            if seen.contains(Seen::LARGE_BIGINT) { "BigInts" } else { "BigInts that fit in 64 bits" },
        ),
        (Seen::RECEIVER, "objects"),
    ];
    let met: Vec<&str> =
        kinds.iter().filter(|(kind, _)| seen.intersects(*kind)).map(|&(_, name)| name).collect();
    match met[..] {
        [] => "nothing".to_owned(),
        [only] if seen.contains(Seen::WIDE_RESULT) => format!("{only}, but also a result that is no Smi"),
        [only] if seen.contains(Seen::EXCEPTION) => format!("{only}, but also an exception"),
        [only] => format!("only {only}"),
        _ => list(&met),
    }
}

fn accesses(vm: &Vm, access: &AccessFeedback) -> String {
    let mut parts: Vec<String> = access.shapes.iter().map(|&shape| expected(vm, shape)).collect();
    if access.megamorphic {
        parts.push("too many shapes to remember".to_owned());
    }
    if access.key == KeyFeedback::Any {
        parts.push("several keys".to_owned());
    }
    parts.extend(access.out_of_bounds.then(|| "an index out of bounds".to_owned()));
    parts.extend(access.hole.then(|| "a hole".to_owned()));
    if let [only] = &parts[..]
        && !access.megamorphic
    {
        format!("only {only}")
    } else {
        list(&parts)
    }
}
