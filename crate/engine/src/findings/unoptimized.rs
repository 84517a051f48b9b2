//! Code that stays in the interpreter.

use bailout_runtime::ledger::Purpose;
use bailout_runtime::{FunctionId, Site};

use super::draft::{Draft, Evidence, Words, how_often};
use crate::jit::Summary;
use crate::profile::{Account, Entry, Item};
use crate::report::{FindingKind, Report};
use crate::wording::rough;

/// From this many on, a place that generates code does so over and over.
const PIECES_OF_A_HABIT: u64 = 20;
/// Optimized code takes about a tenth of the interpreter's instructions.
const GAIN_OF_OPTIMIZING: u64 = 10;

/// Only where something stands in the way. A function that merely never got hot has cost little.
pub fn never_optimized(evidence: &Evidence, report: &Report, summary: &Summary) -> Vec<Draft> {
    let functions =
        evidence.vm.interpreted_functions().filter(|&function| evidence.vm.is_user_function(function));
    let draft = |function: FunctionId| {
        let standing = summary.standings.get(&function);
        let advice = match () {
            () if !summary.policy.optimizes => "Switch the optimizer on.",
            () if evidence.vm.is_never_optimized(function) => "Take out `%NeverOptimizeFunction`.",
            () if standing.is_some_and(|standing| standing.obstacle.is_some()) => {
                "Move its hot loop into a small function of its own."
            }
            () if !summary.policy.enters_loops
                && !evidence.books.cost_of_warming_up.contains_key(&function) =>
            {
                "Switch on-stack replacement on again, or move the loop's body into a function."
            }
            () => return None,
        };
        let paid = Some(evidence.accounts.interpreted(function)).filter(|&paid| evidence.counts(paid))?;
        let accounts = evidence.accounts.of_function(function);
        let (&site, _) = accounts
            .max_by_key(|(_, account)| account.cost(|entry| matches!(entry.item, Item::Interpreted)))?;
        let message = format!(
            "It took about {} instructions in the interpreter, and optimized code usually takes a tenth as many. {}",
            rough(paid),
            evidence.why(report, function)?
        );
        let title = format!("{} was never optimized", evidence.function(function));
        let words = Words::new(title, "never optimized", message, advice);
        Some(Draft::new(FindingKind::NeverOptimized, site, paid - paid / GAIN_OF_OPTIMIZING, words))
    };
    functions.filter_map(draft).collect()
}

/// Each piece that `eval` or `Function` makes starts cold, so one that runs briefly is only ever interpreted.
pub fn generated_code(evidence: &Evidence) -> Vec<Draft> {
    let pieces = |account: &Account| account.times_for(Purpose::GeneratedCode);
    let all_pieces: u64 = evidence.accounts.by_site.values().map(pieces).sum();
    let functions =
        evidence.vm.interpreted_functions().filter(|&function| evidence.program.is_generated(function));
    let interpreting: u64 = functions.map(|function| evidence.accounts.interpreted(function)).sum();
    let makers = evidence.accounts.by_site.iter().filter(|(_, account)| pieces(account) >= PIECES_OF_A_HABIT);
    let draft = |(&site, account): (&Site, &Account)| {
        let cost = account.cost(Entry::is_own_work) + interpreting / all_pieces * pieces(account);
        let message = format!(
            "Each piece of code that is made from text must be compiled, and then starts in the interpreter, with nothing learned from the last. {}",
            how_often(pieces(account), cost, 0)
        );
        let title = format!("{} makes new code each time", evidence.place(site));
        let words = Words::new(
            title,
            "new code",
            message,
            "Make the function once, and pass it what changes as arguments.",
        );
        Draft::new(FindingKind::NeverOptimized, site, cost, words)
    };
    makers.map(draft).collect()
}
