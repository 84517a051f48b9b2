//! Hot calls that were not inlined.

use bailout_optimizer::Objection;
use bailout_runtime::feedback::{CallTarget, Feedback};
use bailout_runtime::ledger::Purpose;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{FunctionId, Site};

use super::draft::{Draft, Evidence, Words, how_often};
use crate::profile::{Account, Callee, Entry, Item, Role};
use crate::report::FindingKind;

/// What a callee spends on its frame, its stack check and its return, which count on its own lines.
const FRAME: u64 = 16;
const INLINING: &str =
    "A call is cheapest when the optimizer copies the function into its caller, which is called inlining.";

pub fn find(evidence: &Evidence, site: Site, account: &Account) -> Option<Draft> {
    let is_avoidable = |entry: &Entry| match entry.role() {
        Some(Role::Call(Callee::Unknown)) => true,
        Some(Role::Call(Callee::Refused(_, objection))) => advice(objection).is_some(),
        _ => false,
    };
    let Some(Role::Call(callee)) = account.dearest(is_avoidable)?.role() else { return None };
    let calls = account.times(is_avoidable);
    let builtin = match callee {
        Callee::Refused(function, _) if !evidence.vm.is_user_function(function) => {
            // A loop that is built for one kind of array and one callback takes about half as long.
            account.cost(|entry| matches!(entry.item, Item::BuiltinShare)) / 2
        }
        _ => 0,
    };
    let cost = account.cost(is_avoidable) + calls * FRAME + builtin;
    if !evidence.counts(cost) {
        return None;
    }
    let often = how_often(calls, cost, 0);
    match callee {
        Callee::Refused(function, objection) => {
            Some(refused(evidence, site, cost, (function, objection), &often))
        }
        _ if 2 * account.times_for(Purpose::Builtin) > calls => None,
        _ => many_targets(evidence, site, cost, &often),
    }
}

fn refused(
    evidence: &Evidence,
    site: Site,
    cost: u64,
    (function, why): (FunctionId, Objection),
    often: &str,
) -> Draft {
    let name = evidence.function(function);
    let message = format!(
        "{INLINING} Here it did not: {why}. So each call builds a frame and leaves it again. {often}"
    );
    let title = format!("{name} is not inlined");
    let draft = Draft::new(
        FindingKind::CallNotInlined,
        site,
        cost,
        Words::new(title, "not inlined", message, advice(why).unwrap_or_default()),
    );
    let start = evidence.vm.is_user_function(function).then_some(Site { function, offset: 0 });
    draft.caused_at(start, "the function that is called")
}

fn many_targets(evidence: &Evidence, site: Site, cost: u64, often: &str) -> Option<Draft> {
    let Feedback::Call(feedback) = evidence.vm.feedback(site) else { return None };
    let place = evidence.place(site);
    let (title, why, advice) = match (feedback.target, evidence.vm.clues().targets.get(&site)) {
        (CallTarget::Any, targets) => {
            let names =
                targets.filter(|targets| targets.iter().all(|&target| evidence.vm.is_user_function(target)));
            let names = names
                .map(|targets| targets.map(|target| evidence.function(target)))
                .filter(|[first, second]| first != second);
            let such_as =
                names.map(|[first, second]| format!(", such as {first} and {second}")).unwrap_or_default();
            (
                format!("{place} calls more than one function"),
                format!(
                    "It can do that only where it knows the function, and this call has met several{such_as}."
                ),
                "Give each hot function its own copy of the calling code, or choose among them with `if` or `switch` and call each by name.",
            )
        }
        (CallTarget::Function(_), _) => (
            format!("{place} calls a new function each time"),
            "It can do that only where it knows the function, and this one is made again and again."
                .to_owned(),
            "Declare the function or the class once, outside the code that runs often.",
        ),
        (CallTarget::Closure(_) | CallTarget::Applied(_), _) => return None,
    };
    let words = Words::new(title, "many targets", format!("{INLINING} {why} {often}"), advice);
    Some(Draft::new(FindingKind::CallNotInlined, site, cost, words))
}

/// `None` where the program can do nothing about it.
fn advice(objection: Objection) -> Option<&'static str> {
    use Objection::*;
    Some(match objection {
        SwitchedOff => "Switch inlining on again.",
        NeverOptimized => "Take out `%NeverOptimizeFunction`.",
        TooDeep => "Call the inner function more directly, through fewer layers.",
        NoRoom | NoRoomByFrequency => {
            "Move the hot loop into a small function of its own, so that there is room to inline its calls."
        }
        FailedGuard | UnlikeArrays => {
            "Give this call arrays that hold one kind of value and have no gaps, or write a `for` loop."
        }
        Recursive => "If the work can be done in a loop, write one.",
        TooLong | TooLongWithCallees => {
            "Move its rare cases into a function of their own, so that the usual case is short."
        }
        NeverRan | InBuiltin | AlwaysCalled | Rare => return None,
    })
}
