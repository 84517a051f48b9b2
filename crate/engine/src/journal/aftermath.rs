//! Ends each deopt's explanation with what came of it: what the next compilation does instead, and
//! whether it mattered. Neither is known when the deopt fires.

use bailout_optimizer::ir::{Graph, OpKind};
use bailout_runtime::{Site, Vm};

use super::state::{FailedGuard, Journal};
use crate::jit::Installed;
use crate::program::function_name;
use crate::report::{Compilation, DeoptKind};
use crate::wording::{self, remedy};

/// How many operators an explanation names.
const MAX_NAMED_OPERATORS: usize = 4;
const ONCE: &str = " It happened once, which costs little.";

impl FailedGuard {
    fn remedy(&self, vm: &Vm) -> String {
        remedy(vm, self.site, self.reason, self.feedback.as_ref())
    }
}

impl Journal {
    /// Tells, for each guard that failed in the function's last code, what the new code has instead.
    pub(super) fn explain_successor(&mut self, vm: &Vm, installed: &Installed, graph: &Graph) {
        let waiting = self
            .failed_guards
            .iter_mut()
            .filter(|failed| failed.function == installed.function && !failed.has_successor);
        for failed in waiting {
            let operators = operators_at(graph, failed.site);
            if operators.is_empty() {
                continue;
            }
            failed.has_successor = true;
            self.report.deopts[failed.deopt].explanation += &format!(
                " Compilation {} was then built to {}: it has {} here.",
                installed.id,
                failed.remedy(vm),
                wording::list(&operators)
            );
        }
    }

    pub(super) fn conclude_explanations(&mut self, vm: &Vm) {
        for failed in &self.failed_guards {
            let explanation = &mut self.report.deopts[failed.deopt].explanation;
            if !failed.has_successor {
                *explanation += &format!(" A next compilation would {}.", failed.remedy(vm));
            }
            let in_function = || self.failed_guards.iter().filter(|other| other.function == failed.function);
            let here =
                in_function().filter(|other| (other.site, other.reason) == (failed.site, failed.reason));
            *explanation += &match (here.count(), in_function().count()) {
                (_, 1) => ONCE.to_owned(),
                (1, total) => format!(
                    " This guard failed once, but {total} failed in `{}` in all, and each threw a compilation away.",
                    function_name(vm, failed.function)
                ),
                (times, _) => {
                    format!(" This guard failed {times} times, and threw a compilation away each time.")
                }
            };
        }

        let compilations = &self.report.compilations;
        for deopt in self.report.deopts.iter_mut().filter(|deopt| deopt.kind == DeoptKind::Lazy) {
            let own = &compilations[deopt.compilation as usize];
            let invalidated =
                |other: &&Compilation| other.function_id == own.function_id && other.invalidation.is_some();
            deopt.explanation += &match compilations.iter().filter(invalidated).count() {
                0 | 1 => ONCE.to_owned(),
                times => format!(" In all, {times} compilations of `{}` were invalidated.", own.function),
            };
        }
    }
}

fn operators_at(graph: &Graph, site: Site) -> Vec<String> {
    let mut operators: Vec<String> = Vec::new();
    for node in graph.scheduled().filter(|&node| graph[node].site == site) {
        let kind = OpKind::from(&graph[node].op);
        let name = format!("`{kind}`");
        let is_plumbing =
            matches!(kind, OpKind::Refine | OpKind::Parameter | OpKind::Tick | OpKind::CountTicks)
                || name.starts_with("`Change");
        if !is_plumbing && !operators.contains(&name) {
            operators.push(name);
        }
    }
    if operators.len() > MAX_NAMED_OPERATORS {
        operators.truncate(MAX_NAMED_OPERATORS);
        operators.push("more".to_owned());
    }
    operators
}
