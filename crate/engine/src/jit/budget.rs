//! Getting hot as in Node 20 (V8 11.3), where each function pays for the bytes of bytecode that it runs.
//!
//! | When its budget is spent | V8 | The next budget |
//! | --- | --- | --- |
//! | The first time | Starts to gather feedback | 66 KB |
//! | Then | Counts a *profiler tick* | 66 KB |
//! | At the last tick that its size asks for | Marks it, to be compiled at its next call | 500 times its size |
//! | While it is marked, or has code | Lets loops of one more level of nesting be entered (OSR) | The same |
//!
//! The ticks start again when an inline cache changes, and when the function is compiled. A deopt
//! changes nothing: what is left of the last budget is the first wait after it.

use bailout_bytecode::Instruction;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{FunctionId, Site, Vm};

use super::policy::{BYTES_PER_TICK, RUNS_BEFORE_FEEDBACK, RUNS_TO_SETTLE, ticks_until_hot};
use super::state::Jit;

/// The last level stands for all deeper ones.
const MAX_OSR_URGENCY: u32 = 6;

impl Jit {
    pub(super) fn open_budget(&self, vm: &mut Vm, function: FunctionId) {
        // What has run before there were budgets keeps its feedback. So does a built-in, which V8
        // does not have to warm up.
        let has_feedback = vm.counters(function).calls > 0
            || !vm.is_user_function(function)
            || self.standing(function).is_prepared;
        if has_feedback {
            return vm.set_budget(function, BYTES_PER_TICK);
        }
        vm.postpone_feedback(function);
        vm.set_budget(function, runs(vm, function, RUNS_BEFORE_FEEDBACK));
    }

    /// For a native that needs the function to gather feedback from now on.
    pub(super) fn prepare(&self, vm: &mut Vm, function: FunctionId) {
        self.standing(function).is_prepared = true;
        if !vm.gathers_feedback(function) {
            vm.start_feedback(function);
            vm.set_budget(function, BYTES_PER_TICK);
        }
    }

    pub(super) fn renew_budget(&self, vm: &mut Vm, function: FunctionId) {
        if !vm.gathers_feedback(function) {
            return self.prepare(vm, function);
        }
        let mut standing = self.standing(function);
        standing.profiler_ticks += 1;
        let is_hot = standing.profiler_ticks >= ticks_until_hot(vm.metered_size(function));
        let is_stuck = standing.marked || standing.entry.is_some();
        if is_stuck {
            standing.osr_urgency = MAX_OSR_URGENCY.min(standing.osr_urgency + 1);
            vm.set_loop_threshold(function, 0);
        }
        drop(standing);
        if is_hot && !is_stuck {
            self.mark(vm, function);
        }
        let is_waiting = is_stuck || self.standing(function).marked;
        vm.set_budget(function, if is_waiting { runs(vm, function, RUNS_TO_SETTLE) } else { BYTES_PER_TICK });
    }

    /// Feedback that is still changing is not worth compiling for.
    pub(super) fn wait_for_stable_feedback(&self, vm: &mut Vm, function: FunctionId) {
        if !vm.gathers_feedback(function) {
            return;
        }
        self.standing(function).profiler_ticks = 0;
        if ticks_until_hot(vm.metered_size(function)) == 1 {
            vm.set_budget(function, vm.budget(function).max(runs(vm, function, RUNS_TO_SETTLE)));
        }
    }

    /// Whether to compile the loop with this header now.
    pub(super) fn is_urgent(&self, vm: &mut Vm, Site { function, offset }: Site) -> bool {
        let mut standing = self.standing(function);
        if standing.osr_urgency == 0 {
            return false;
        }
        let bytecode = vm.bytecode(function);
        let is_around =
            |header: &&Instruction| matches!(header, Instruction::LoopHeader { end } if *end > offset);
        let depth = bytecode.instructions[..offset as usize].iter().filter(is_around).count() as u32;
        if standing.osr_urgency <= depth.min(MAX_OSR_URGENCY - 1) {
            return false;
        }
        standing.osr_urgency = 0;
        // The start of a function that was called only once ran before there was feedback.
        standing.marked &= vm.function_facts(function).invocations > 1;
        true
    }
}

/// What it costs to run all of the function so many times.
fn runs(vm: &Vm, function: FunctionId, times: u32) -> i32 {
    vm.metered_size(function).saturating_mul(times).try_into().unwrap_or(i32::MAX)
}
