//! Code that was thrown away: deopts, deopt loops and invalidations.
//!
//! A deopt itself is cheap. What it costs is the next compilation, the time in the interpreter until then, and
//! above all the more general code that runs from then on. That is measured: each instruction's cost for one run
//! in the later code, less the same in the code that was lost.

use std::collections::BTreeMap;

use bailout_optimizer::ir::Reason;
use bailout_runtime::ledger::price;
use bailout_runtime::{FunctionId, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Cause, Draft, Evidence, Words};
use crate::profile::{Entry, Loss, LossKind, Role};
use crate::report::{FindingKind, Report, WarmUp};
use crate::wording::{figure, rough};

/// A function that loses its code this often is in a loop of it.
const LOSSES_OF_A_LOOP: usize = 5;
/// A single loss that leaves the code as fast as it was is worth a word only from here on.
const LEAST_PRICE_ALONE: u64 = 2_000_000;
/// With fewer runs than this, the lost code says too little of what an instruction cost in it.
const LEAST_RUNS: u64 = 16;
/// Of the runtime's work for an instruction that is compared.
const MOST_FOR_ONE_RUN: u64 = 5_000;

/// With what each of the books' losses took by itself.
pub struct Losses<'a> {
    evidence: &'a Evidence<'a>,
    prices: Vec<u64>,
}

impl<'a> Losses<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Losses<'a> {
        let books = evidence.books;
        let mut by_function: FxHashMap<FunctionId, (Vec<u32>, u64)> = FxHashMap::default();
        (0..)
            .zip(&books.compilations)
            .for_each(|(id, &(function, _))| by_function.entry(function).or_default().0.push(id));
        for loss in &books.losses {
            by_function.entry(books.compilations[loss.compilation as usize].0).or_default().1 += 1;
        }
        let interpreting: FxHashMap<FunctionId, u64> = (by_function.iter())
            .map(|(&function, &(_, losses))| {
                let since = evidence
                    .accounts
                    .interpreted(function)
                    .saturating_sub(books.cost_of_warming_up[&function]);
                (function, since / losses.max(1))
            })
            .collect();
        let price = |loss: &Loss| {
            let function = books.compilations[loss.compilation as usize].0;
            let own = &by_function[&function].0;
            let next = own.get(own.partition_point(|&id| id < loss.later));
            loss.deopts * price::DEOPT
                + next.map_or(0, |&id| books.compilations[id as usize].1)
                + interpreting[&function]
        };
        Losses { evidence, prices: books.losses.iter().map(price).collect() }
    }

    pub fn warm_up(&self) -> WarmUp {
        let prices = self.all().filter(|(loss, _)| is_warm_up(loss)).map(|(_, price)| price);
        // A loop's code may outlast such a deopt, so there can be more of those than losses.
        let deopts = self.evidence.books.warm_up_deopts;
        WarmUp {
            deopts,
            cost: u64::from(deopts) * price::DEOPT + prices.map(|price| price - price::DEOPT).sum::<u64>(),
        }
    }

    /// A loss on the line of one of the `drafts` is how that began, and joins it. Any other gets a draft of its own.
    pub fn explain(&self, report: &Report, drafts: &mut Vec<Draft>) {
        let evidence = self.evidence;
        let mut by_compiled: BTreeMap<FunctionId, Vec<(&Loss, u64)>> = BTreeMap::new();
        for (loss, price) in self.all().filter(|(loss, _)| !is_warm_up(loss)) {
            by_compiled
                .entry(evidence.books.compilations[loss.compilation as usize].0)
                .or_default()
                .push((loss, price));
        }
        let mut explained: FxHashSet<Site> = drafts.iter().map(|draft| draft.site).collect();
        let others = drafts.len();
        for (function, losses) in by_compiled {
            if losses.len() >= LOSSES_OF_A_LOOP {
                drafts.push(self.deopt_loop(report, function, &losses));
                continue;
            }
            for (loss, price) in losses {
                let slowdown = self.slowdown(loss, &mut explained);
                let is_cause = |draft: &&mut Draft| {
                    draft.kind != FindingKind::Allocation && evidence.are_on_one_line(draft.site, loss.site)
                };
                match drafts[..others].iter_mut().filter(is_cause).max_by_key(|draft| draft.cost) {
                    Some(draft) if draft.cost >= slowdown.max(price) => {
                        draft.cost += slowdown + price;
                        draft.deopt = draft.deopt.or(loss.deopt);
                    }
                    _ if slowdown > price || price >= LEAST_PRICE_ALONE => {
                        drafts.push(self.single(report, loss, price, slowdown))
                    }
                    _ => {}
                }
            }
        }
    }

    fn all(&self) -> impl Iterator<Item = (&'a Loss, u64)> {
        self.evidence.books.losses.iter().zip(self.prices.iter().copied())
    }

    /// How much more the instructions of the loss's function cost from then on. Each is blamed on one loss only.
    fn slowdown(&self, loss: &Loss, explained: &mut FxHashSet<Site>) -> u64 {
        let accounts = || self.evidence.accounts.of_function(loss.site.function);
        let mut on_its_line = accounts().filter(|(site, _)| self.evidence.are_on_one_line(**site, loss.site));
        let has_run_long = on_its_line.any(|(_, account)| {
            account.compiled().any(|(id, runs, _)| id == loss.compilation && runs >= LEAST_RUNS)
        });
        let mut change = 0;
        let is_comparable = |site: Site, entry: &Entry| match entry.role() {
            // The instructions of a built-in's loop run many times for one run of its call.
            Some(Role::InBuiltin) => false,
            // What is inlined changes from one compilation to the next, deopt or no deopt.
            Some(Role::Call(_)) => site == loss.site,
            // So much work, as a spread's, goes by the data and not by the code.
            _ => entry.purpose().is_none() || entry.cost() <= entry.times * MOST_FOR_ONE_RUN,
        };
        for (&site, account) in accounts()
            .filter(|(site, account)| account.entries.iter().all(|entry| is_comparable(**site, entry)))
        {
            // The lost code may have had nothing to do there. Further on, it may never have got that far.
            let was_free = site.offset <= loss.site.offset && self.evidence.are_on_one_line(site, loss.site);
            let before = match account.compiled().find(|&(id, ..)| id == loss.compilation) {
                Some(before) => (before.1 >= LEAST_RUNS).then_some(before),
                None => (was_free && has_run_long).then_some((0, 1, 0)),
            };
            let Some((_, old_runs, old_cost)) = before.filter(|_| !explained.contains(&site)) else {
                continue;
            };
            let later = account.compiled().filter(|&(id, ..)| id >= loss.later);
            let (runs, cost) = later.fold((0, 0), |sum, (_, runs, cost)| (sum.0 + runs, sum.1 + cost));
            let as_before = i128::from(old_cost) * i128::from(runs) / i128::from(old_runs);
            // Where code has two copies of an instruction, as around a loop's entry, only one's runs are known.
            let may_be_copies =
                i128::from(cost) <= 2 * as_before && !self.evidence.are_on_one_line(site, loss.site);
            if i128::from(cost) != as_before && !may_be_copies {
                explained.insert(site);
                change += i128::from(cost) - as_before;
            }
        }
        change.max(0) as u64
    }

    fn single(&self, report: &Report, loss: &Loss, price: u64, slowdown: u64) -> Draft {
        let (evidence, place) = (self.evidence, self.evidence.place(loss.site));
        let name = evidence.function(loss.site.function);
        let deopt = loss.deopt.and_then(|index| report.deopts.get(index as usize));
        let after = match slowdown > price {
            true => format!(
                "That took about {} instructions. The code that replaced it is more general, and took {} more than the old would have.",
                rough(price),
                rough(slowdown)
            ),
            false => format!(
                "Running in the interpreter and optimizing again took about {} instructions.",
                rough(price)
            ),
        };
        let summary = deopt.map(|deopt| format!("{} ", deopt.summary)).unwrap_or_default();
        let advice = deopt.and_then(|deopt| deopt.advice.clone());
        let cost = price + slowdown;
        let draft = match loss.kind {
            LossKind::Guard(reason) => {
                let message = format!("{summary}So the optimized code was thrown away. {after}");
                let (kind, title, label) = match reason {
                    Reason::OutOfBounds => {
                        (FindingKind::OutOfBounds, format!("{place} goes out of bounds"), "out of bounds")
                    }
                    Reason::Hole => {
                        (FindingKind::ElementsKind, format!("{place} meets a gap in an array"), "holey array")
                    }
                    _ if slowdown > price => {
                        (FindingKind::Deopt, format!("{place} made {name} slower"), "deopt")
                    }
                    _ => {
                        (FindingKind::Deopt, format!("{place} sent {name} back to the interpreter"), "deopt")
                    }
                };
                let advice = advice.unwrap_or_else(|| advice_for(reason).to_owned());
                Draft::new(kind, loss.site, cost, Words::new(title, label, message, advice))
            }
            LossKind::Invalidation { changed_at, of_field_type } => {
                let message = format!("{} {after}", change(report, loss));
                let title = format!("A change made {name} lose its optimized code");
                let advice = match of_field_type {
                    true => "Keep one kind of value in that property, from its first one on.",
                    false => "Make that change before the code gets hot, or pass the value as an argument.",
                };
                let draft = Draft::new(
                    FindingKind::Invalidation,
                    loss.site,
                    cost,
                    Words::new(title, "invalidated", message, advice),
                );
                draft.caused_at(changed_at, "the change is made here")
            }
        };
        Draft { deopt: loss.deopt, ..draft }
    }

    fn deopt_loop(&self, report: &Report, function: FunctionId, losses: &[(&Loss, u64)]) -> Draft {
        let mut counts: BTreeMap<Site, usize> = BTreeMap::new();
        losses.iter().for_each(|(loss, _)| *counts.entry(loss.site).or_default() += 1);
        let (usual, _) =
            losses.iter().rev().max_by_key(|(loss, _)| counts[&loss.site]).expect("a loop has losses");
        let cost = losses.iter().map(|(_, price)| price).sum();
        let (why, advice, origin) = match usual.kind {
            LossKind::Guard(reason) => {
                let deopt = usual.deopt.and_then(|index| report.deopts.get(index as usize));
                let why = deopt
                    .map_or_else(|| format!("A guard failed ({reason})."), |deopt| deopt.summary.clone());
                (
                    why,
                    "Let the function meet all its kinds of value early, or split it so that each part sees only one.",
                    None,
                )
            }
            LossKind::Invalidation { changed_at, .. } => (
                change(report, usual),
                "Make that change once, before the code gets hot, and leave it so.",
                changed_at,
            ),
        };
        let message = format!(
            "Each time, it runs in the interpreter until it is hot again, and is optimized anew. That took about {} instructions. This is the commonest cause. {why}",
            rough(cost)
        );
        let title = format!(
            "{} lost its optimized code {} times",
            self.evidence.function(function),
            figure(losses.len() as u64)
        );
        let draft = Draft::new(
            FindingKind::DeoptLoop,
            usual.site,
            cost,
            Words::new(title, "deopt loop", message, advice),
        );
        Draft { deopt: usual.deopt, cause: Cause::In(function), ..draft }
            .caused_at(origin, "the change is made here")
    }
}

fn is_warm_up(loss: &Loss) -> bool {
    matches!(loss.kind, LossKind::Guard(reason) if reason.is_missing_feedback())
}

fn change(report: &Report, loss: &Loss) -> String {
    let Some(invalidation) = &report.compilations[loss.compilation as usize].invalidation else {
        return String::new();
    };
    let assumed = invalidation.assumption.as_deref().unwrap_or("nothing would change");
    format!("The optimized code assumed that {assumed}. Then {}.", invalidation.text)
}

fn advice_for(reason: Reason) -> &'static str {
    match reason {
        Reason::OutOfBounds => "Test the index first, or end the loop one step earlier.",
        Reason::Overflow | Reason::LostPrecision | Reason::MinusZero => {
            "If whole numbers are meant, keep the result one, with `| 0`, `Math.imul` or `Math.trunc`."
        }
        Reason::WrongMap | Reason::WrongInstanceType => {
            "If the objects that come here stand for the same thing, make them in one way. If not, give each kind its own copy of this code."
        }
        Reason::WrongCallTarget | Reason::WrongFeedbackCell => {
            "Let this call always go to the same function."
        }
        _ => "Deal with such a value before it gets here, so that this code always sees one kind.",
    }
}
