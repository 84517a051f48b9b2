//! What the optimizer does differently once a guard has failed.

use bailout_bytecode::Opcode;
use bailout_optimizer::ir::Reason;
use bailout_runtime::feedback::{AccessFeedback, CallTarget, Feedback, Seen};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Site, Vm};

use super::feedback::elements;
use crate::program::function_name;

const NUMBERS: Seen = Seen::SMI.union(Seen::HEAP_NUMBER).union(Seen::WIDE_RESULT);

/// A phrase to follow "would", from how the site's feedback has changed since it was `then`.
pub fn remedy(vm: &Vm, site: Site, reason: Reason, then: Option<&Feedback>) -> String {
    if reason.is_missing_feedback() {
        return "include this code, now that it has feedback".to_owned();
    }
    let now = vm.feedback(site);
    let remedy = match (then, &now) {
        (Some(then), now) if then == now => None,
        (_, &Feedback::Operands(seen)) => {
            let opcode = vm.bytecode(site.function).instructions[site.offset as usize].opcode();
            Some(for_operands(seen, opcode).to_owned())
        }
        (Some(Feedback::Access(then)), Feedback::Access(now)) => for_access(then, now),
        (_, Feedback::Call(call)) => match call.target {
            CallTarget::Closure(_) => None,
            CallTarget::Function(function) => {
                Some(format!("take any closure of `{}`", function_name(vm, function)))
            }
            CallTarget::Any => Some("make a real call, to whichever function arrives".to_owned()),
        },
        _ => None,
    };
    remedy.unwrap_or_else(|| "do without this guess".to_owned())
}

fn for_operands(seen: Seen, opcode: Opcode) -> &'static str {
    use Opcode::{Add, Decrement, Divide, Increment, Modulus, Multiply, Negate, Subtract};
    let is_arithmetic =
        matches!(opcode, Add | Subtract | Multiply | Divide | Modulus | Negate | Increment | Decrement);
    if !(NUMBERS | Seen::ODDBALL).contains(seen) {
        "take any value, and test its kind each time"
    } else if seen.contains(Seen::ODDBALL) {
        "take booleans, null and undefined too"
    } else if is_arithmetic {
        "compute in float64"
    } else if seen.contains(Seen::HEAP_NUMBER) {
        "take any number"
    } else {
        "allow for any result"
    }
}

fn for_access(then: &AccessFeedback, now: &AccessFeedback) -> Option<String> {
    Some(if now.megamorphic {
        "stop guessing shapes, and look the property up each time".to_owned()
    } else if now.key != then.key {
        "take any key, the slow and general way".to_owned()
    } else if let Some(kind) = now.transitioned_to.filter(|_| now.transitioned_to != then.transitioned_to) {
        format!("allow for a change to {}", elements(kind))
    } else if now.shapes.len() > then.shapes.len() {
        format!("allow for the {} shapes that it has now seen", now.shapes.len())
    } else if now.shapes != then.shapes {
        "expect the new shape".to_owned()
    } else if now.out_of_bounds != then.out_of_bounds {
        "handle an index out of bounds itself".to_owned()
    } else if now.hole != then.hole {
        "read a hole as undefined".to_owned()
    } else {
        return None;
    })
}
