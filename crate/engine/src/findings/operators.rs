//! Instructions that optimized code leaves to a general routine: an operator that has met several kinds of
//! value, `%` on doubles, and a name that `with` or `eval` hides.

use bailout_bytecode::{Instruction, Intrinsic};
use bailout_runtime::Site;
use bailout_runtime::feedback::{Feedback, Seen};
use bailout_runtime::speculation::Broker;

use super::draft::{Cause, Draft, Evidence, Words, how_often};
use crate::profile::{Account, Entry, Role};
use crate::report::FindingKind;
use crate::wording::list;

/// An operation on two numbers, with its guards.
const FAST_OPERATOR: u64 = 4;

const KINDS: [(Seen, &str); 7] = [
    (Seen::SMI.union(Seen::HEAP_NUMBER), "numbers"),
    (Seen::INTERNALIZED_STRING.union(Seen::OTHER_STRING), "strings"),
    (Seen::BOOLEAN, "booleans"),
    (Seen::NULLISH, "`null` or `undefined`"),
    (Seen::RECEIVER, "objects"),
    (Seen::BIGINTS, "BigInts"),
    (Seen::SYMBOL, "symbols"),
];

pub fn find(evidence: &Evidence, site: Site, account: &Account) -> Option<Draft> {
    let paid = account.cost(Entry::is_own_work);
    if !evidence.counts(paid) {
        return None;
    }
    let runs = account.runs();
    if let Instruction::CallIntrinsic { intrinsic: Intrinsic::HasBinding, .. } = evidence.instruction(site) {
        let message = format!(
            "Inside `with`, and in a function that calls `eval`, only the running program can tell which variable a name means. {}",
            how_often(runs, paid, 0)
        );
        let title = format!("{} is looked up by its name", evidence.place(site));
        let words = Words::new(
            title,
            "looked up by name",
            message,
            "Do without `with` or `eval` in hot code: read the values into variables first.",
        );
        return Some(Draft {
            cause: Cause::In(site.function),
            ..Draft::new(FindingKind::Megamorphic, site, paid, words)
        });
    }
    if 2 * account.times(|entry| entry.role() == Some(Role::FloatRemainder)) > runs {
        let message = format!(
            "It has met a fraction or a number that is too large for an integer. For those, `%` calls the maths library. {}",
            how_often(runs, paid, FAST_OPERATOR)
        );
        let title = format!("{} takes the remainder of doubles", evidence.place(site));
        let advice =
            "If whole numbers are meant, keep them below 2³¹, with smaller factors, `Math.imul` or `| 0`.";
        let cost = paid.saturating_sub(runs * FAST_OPERATOR);
        return Some(Draft::new(
            FindingKind::Polymorphic,
            site,
            cost,
            Words::new(title, "slow remainder", message, advice),
        ));
    }
    let Feedback::Operands(seen) = evidence.vm.feedback(site) else { return None };
    let kinds: Vec<&str> = KINDS.iter().filter(|kind| seen.intersects(kind.0)).map(|kind| kind.1).collect();
    if kinds.len() < 2 || 2 * account.times(|entry| entry.role() == Some(Role::Generic)) < runs {
        return None;
    }
    let message = format!(
        "Optimized code is fast for one kind of value. This operator has met {}, so it calls a routine that takes any. {}",
        list(&kinds),
        how_often(runs, paid, FAST_OPERATOR)
    );
    let title = format!("{} meets several kinds of value", evidence.place(site));
    let advice = "Convert the values before they get here, for example with `Number(…)`, so that it always sees one kind.";
    let cost = paid.saturating_sub(runs * FAST_OPERATOR);
    Some(Draft::new(FindingKind::Polymorphic, site, cost, Words::new(title, "mixed kinds", message, advice)))
}
