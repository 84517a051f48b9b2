//! Each function's entry in the report: where it stands, and why.

use bailout_bytecode::{Function, FunctionKind};
use bailout_optimizer::{History, MAX_FAILED_GUARDS, Overrun};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{FunctionId, Site, Thresholds, Vm};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use strum::EnumMessage;

use super::state::Journal;
use crate::jit::{Obstacle, Policy, Standing};
use crate::options::{Listing, Tier};
use crate::program::function_name;
use crate::report::{BytecodeLine, FunctionReport, TierStatus};
use crate::wording::{self, count, feedback};

const MAX_NAMED_CALLERS: usize = 3;

impl Journal {
    pub(super) fn list_functions(
        &mut self,
        vm: &Vm,
        policy: &Policy,
        standings: &FxHashMap<FunctionId, Standing>,
        history: &History,
    ) {
        let untouched = Standing::default();
        for (id, function) in (0..).zip(self.program.listed_functions()) {
            let bytecode = vm.bytecode(function);
            let standing = standings.get(&function).unwrap_or(&untouched);
            let (status, mut why) = self.account(vm, function, standing, policy);
            let inlined_into = self.inlined_into.get(&function).cloned().unwrap_or_default();
            if !inlined_into.is_empty() {
                why = format!("{} {why}", self.inlining(&inlined_into));
            }
            let stopped_speculating = vm.is_user_function(function) && !history.speculates(function);
            if stopped_speculating {
                why += &format!(
                    " After {MAX_FAILED_GUARDS} failed guards it is compiled without bets. That code is slower, but has no guards to fail."
                );
            }
            let listed = self.options.wants(Listing::Bytecode) && self.has_room();
            let lines = if listed { self.bytecode_lines(vm, function, &bytecode) } else { Vec::new() };
            let lines = self.fit(lines);
            self.report.functions.push(FunctionReport {
                id,
                name: bytecode.label.clone(),
                range: self.program.range(function, bytecode.span).unwrap_or_default(),
                top_level: bytecode.kind == FunctionKind::TopLevel,
                status,
                inlined_into,
                why,
                stopped_speculating,
                bytecode: lines,
            });
        }
    }

    fn account(
        &self,
        vm: &Vm,
        function: FunctionId,
        standing: &Standing,
        policy: &Policy,
    ) -> (TierStatus, String) {
        if !vm.is_user_function(function) {
            return (
                TierStatus::Interpreted,
                "It is a built-in: how it runs on its own is not shown.".to_owned(),
            );
        }
        let losses: Vec<String> =
            [(standing.failed_guards, "failed guard"), (standing.invalidations, "invalidation")]
                .into_iter()
                .filter(|&(times, _)| times > 0)
                .map(|(times, what)| count(times.into(), what))
                .collect();
        let losses = (!losses.is_empty()).then(|| wording::list(&losses));
        if !standing.code().is_empty() {
            let how = if standing.entry.is_some() || standing.first_closure.is_some() {
                ""
            } else {
                " in the middle of a loop (on-stack replacement)"
            };
            let again =
                losses.map(|losses| format!(" Earlier code was lost to {losses}.")).unwrap_or_default();
            return (TierStatus::Optimized, format!("It got optimized code of its own{how}.{again}"));
        }
        let obstacle = standing.obstacle.as_ref().map(|obstacle| why_not_compiled(vm, function, obstacle));
        if let Some(losses) = losses {
            let since = obstacle.as_deref().unwrap_or("It did not get hot again.");
            return (TierStatus::Deoptimized, format!("It lost its optimized code to {losses}. {since}"));
        }

        let counters = vm.counters(function);
        let is_inlined = self.inlined_into.contains_key(&function);
        if counters.calls == 0 && !is_inlined {
            return (TierStatus::NeverCalled, "It was never called.".to_owned());
        }
        let Thresholds { calls, iterations } = policy.thresholds(standing);
        let is_top_level = vm.bytecode(function).kind == FunctionKind::TopLevel;
        let why = match obstacle {
            Some(obstacle) => obstacle,
            None if !policy.optimizes => "The optimizer is switched off.".to_owned(),
            None if vm.is_never_optimized(function) => {
                "`%NeverOptimizeFunction` keeps it in the interpreter.".to_owned()
            }
            None if standing.marked && is_top_level && policy.enters_loops => {
                "It had got hot, but its loop ended before it was entered in the middle.".to_owned()
            }
            None if standing.marked && !is_top_level => {
                "It was due to be optimized at its next call, which never came.".to_owned()
            }
            None if policy.follows_v8() && (policy.enters_loops || !is_top_level) => {
                self.distance_from_hot(vm, function, standing)
            }
            None if !is_top_level
                && (counters.calls >= calls.into() || counters.iterations >= iterations.into()) =>
            {
                "It had only just got hot when it ran for the last time.".to_owned()
            }
            None if !is_top_level => format!(
                "{} never got hot: that takes {calls} calls or {}, and the interpreter saw {} and {}.",
                if is_inlined { "On its own it" } else { "It" },
                count(iterations.into(), "loop iteration"),
                count(counters.calls, "call"),
                count(counters.iterations, "iteration"),
            ),
            None if !policy.enters_loops => {
                "It runs once, and on-stack replacement is switched off.".to_owned()
            }
            None => format!(
                "It runs once, so only a hot loop could get it optimized: that takes {} iterations, and the interpreter saw {}.",
                2 * iterations + 1,
                counters.iterations,
            ),
        };
        (TierStatus::Interpreted, why)
    }

    fn distance_from_hot(&self, vm: &Vm, function: FunctionId, standing: &Standing) -> String {
        let ((whole, left), counters) = (standing.bytes_until_hot(vm, function), vm.counters(function));
        let since = match self.options.tier {
            Tier::Auto => " Bailout follows V8's rule once a run has compiled a lot of code.",
            Tier::V8 | Tier::Eager | Tier::Interpreter => "",
        };
        format!(
            "{} never got hot: after {} and {} it was {}% of the way. V8 waits until a function of this size \
             (an estimated {} bytes of bytecode) has run {} KB of bytecode, and waits longer if it meets new shapes.{since}",
            if self.inlined_into.contains_key(&function) { "On its own it" } else { "It" },
            count(counters.calls, "call"),
            count(counters.iterations, "loop iteration"),
            ((whole - left) * 100 / whole).min(99),
            vm.metered_size(function),
            whole >> 10,
        )
    }

    fn inlining(&self, compilations: &[u32]) -> String {
        let callers = compilations.iter().map(|&id| &self.report.compilations[id as usize].function);
        let callers: IndexSet<&String, FxBuildHasher> = callers.collect();
        let mut names: Vec<String> =
            callers.iter().take(MAX_NAMED_CALLERS).map(|name| format!("`{name}`")).collect();
        names.extend((callers.len() > MAX_NAMED_CALLERS).then(|| "others".to_owned()));
        format!("It was inlined: copied into the x86 of {}.", wording::list(&names))
    }

    fn bytecode_lines(&self, vm: &Vm, function: FunctionId, bytecode: &Function) -> Vec<BytecodeLine> {
        let lines = (0..bytecode.instructions.len() as u32).map(|offset| {
            let site = Site { function, offset };
            BytecodeLine {
                offset,
                text: self.program.instruction_text(vm, site),
                feedback: feedback::cache_state(vm, &vm.feedback(site)),
                range: self.program.site_range(vm, site),
            }
        });
        lines.collect()
    }
}

pub(super) fn why_not_compiled(vm: &Vm, function: FunctionId, obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::TooLarge => "It is too large for the optimizer.".to_owned(),
        Obstacle::Overrun(Overrun::Spent(work)) => {
            format!("Optimizing it would take too long. {}", work.get_documentation().unwrap_or_default())
        }
        Obstacle::Overrun(Overrun::Stopped) => "The run ended while it was being optimized.".to_owned(),
        Obstacle::NoRoom => "There was no memory left to compile it.".to_owned(),
        Obstacle::Internal(problem) => {
            let name = function_name(vm, function);
            format!("Internal error: a bug in Bailout kept `{name}` from being compiled: {problem}")
        }
    }
}
