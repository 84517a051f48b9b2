//! Ends each deopt's explanation with what came of it: what the next compilation does instead, and
//! whether it mattered. Neither is known when the deopt fires.

use bailout_optimizer::History;
use bailout_optimizer::ir::{Graph, OpKind};
use bailout_runtime::{Site, Vm};

use super::state::Journal;
use crate::jit::Installed;
use crate::wording::{self, aftermath};

/// How many operators an explanation names.
const MAX_NAMED_OPERATORS: usize = 4;

impl Journal {
    /// Tells, for each guard that failed in the function's last code, what the new code has instead.
    pub(super) fn explain_successor(
        &mut self,
        vm: &Vm,
        installed: &Installed,
        graph: &Graph,
        history: &History,
    ) {
        for failed in self.failed_guards.iter().filter(|failed| failed.function == installed.function) {
            let (deopt, site) = (&mut self.report.deopts[failed.deopt], failed.lesson.site);
            let operators = if deopt.successor.is_none() { operators_at(graph, site) } else { Vec::new() };
            if operators.is_empty() {
                continue;
            }
            let remedy = failed.lesson.remedy(vm, history.speculates(site.function));
            (deopt.remedy, deopt.successor) = (Some(remedy), Some(installed.id));
            deopt.explanation += &format!(
                " The function was compiled again, as compilation {}, to {}. Its IR has {} here.",
                installed.id,
                aftermath::remedy(vm, site, remedy),
                wording::list(&operators)
            );
        }
    }

    pub(super) fn conclude_explanations(&mut self, vm: &Vm, history: &History) {
        let counts = &self.counts;
        for failed in &self.failed_guards {
            let (deopt, site) = (&mut self.report.deopts[failed.deopt], failed.lesson.site);
            deopt.tally.same_guard = counts.by_guard[&(site, failed.reason)];
            if deopt.successor.is_none() {
                let remedy = failed.lesson.remedy(vm, history.speculates(site.function));
                deopt.remedy = Some(remedy);
                deopt.explanation += &format!(
                    " If the function were compiled again, it would {}.",
                    aftermath::remedy(vm, site, remedy)
                );
            }
        }
        for deopt in self.report.deopts.iter_mut().filter(|deopt| !deopt.forced) {
            let (own, tally) = (&self.report.compilations[deopt.compilation as usize], &mut deopt.tally);
            tally.failed_guards = counts.failed_guards.get(&own.function_id).copied().unwrap_or(0);
            tally.discarded = counts.discarded.get(&own.function_id).copied().unwrap_or(0);
            tally.lazy = counts.lazy.get(&own.id).copied().unwrap_or(0);
            let was_forced_too = own.points[deopt.point as usize].fired > 1;
            let kept_code = counts.kept_code.contains(&own.function_id);
            if deopt.keeps_code {
                deopt.explanation += aftermath::KEPT_CODE;
            }
            deopt.explanation +=
                &format!(" {}", aftermath::frequency(*tally, &own.function, was_forced_too, kept_code));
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
