//! Exceptions that are thrown often.

use bailout_bytecode::Opcode;
use bailout_runtime::Site;
use bailout_runtime::ledger::Purpose;

use super::draft::{Cause, Draft, Evidence, Words, how_often};
use crate::profile::Account;
use crate::report::FindingKind;

/// A few exceptions are what exceptions are for.
const LEAST_EXCEPTIONS: u64 = 20;

pub fn find(evidence: &Evidence, site: Site, account: &Account) -> Option<Draft> {
    let cost = account.cost(|entry| entry.purpose() == Some(Purpose::Exception));
    let times = account.times_for(Purpose::Exception).min(account.runs());
    if times < LEAST_EXCEPTIONS || !evidence.counts(cost) {
        return None;
    }
    let (verb, what) = match evidence.opcode(site) {
        Opcode::Construct => (
            "makes errors",
            "An `Error` records the calls that led to it, and throwing it leaves optimized code for the runtime.",
        ),
        _ => (
            "throws often",
            "A `try` block costs nothing until something is thrown. Then the runtime must search the stack for it.",
        ),
    };
    let message = format!("{what} {}", how_often(times, cost, 0));
    let title = format!("{} {verb}", evidence.place(site));
    let advice = "For a case that comes this often, test for it first or return a value that says so, and keep exceptions for the rare.";
    let draft =
        Draft::new(FindingKind::Exception, site, cost, Words::new(title, "exceptions", message, advice));
    Some(Draft { cause: Cause::In(site.function), ..draft })
}
