//! Compiles a function or a loop once its counters say that it is hot.

use std::rc::Rc;

use bailout_bytecode::FunctionKind;
use bailout_heap::Value;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{FunctionId, Site, Thresholds, Vm};

use super::code_space::Installed;
use super::lifecycle::Start;
use super::state::Jit;

impl Jit {
    pub(super) fn optimize_if_due(&self, vm: &mut Vm, function: FunctionId, closure: Value) {
        let left = self.left_of_warm_up(vm, function).calls;
        if !std::mem::take(&mut self.standing(function).marked) && left > 0 {
            return vm.set_call_threshold(function, left);
        }
        let start = if vm.has_one_closure(function) { Start::CallOf(closure) } else { Start::Call };
        if self.standing(function).entry.is_none()
            && let Some(installed) = self.compile(vm, function, start)
        {
            vm.set_entry(function, installed.code.address);
            let sizes =
                installed.inlined.iter().filter_map(|&(callee, _)| vm.function_facts(callee).size_in_v8);
            self.history.borrow_mut().record_inlined_size(function, sizes.sum());
            let mut standing = self.standing(function);
            (standing.entry, standing.profiler_ticks) = (Some(installed), 0);
            drop(standing);
            // The code may have inlined what makes more closures.
            if matches!(start, Start::CallOf(_)) && !vm.has_one_closure(function) {
                self.leave_code_to_its_closure(vm, function);
            }
        }
    }

    /// The code to continue a loop in, if it is time for that.
    pub(super) fn code_for_loop(&self, vm: &mut Vm, site: Site) -> Option<Rc<Installed>> {
        let function = site.function;
        if !self.may_optimize(vm, function) {
            return None;
        }
        // V8 looks for code at the end of a turn, so a loop's first is always interpreted.
        if self.policy.follows_v8() && !vm.take_back_edge() {
            vm.set_loop_threshold(function, 0);
            return None;
        }
        let cached = self.standing(function).loops.get(&site.offset).cloned();
        let requested = std::mem::take(&mut self.standing(function).osr_requested);
        let installed = cached.or_else(|| {
            let due = requested
                || if self.policy.follows_v8() {
                    self.is_urgent(vm, site)
                } else {
                    self.is_stuck_in_loop(vm, function)
                };
            let installed = (due && self.policy.enters_loops)
                .then(|| self.compile(vm, function, Start::Loop(site.offset)))??;
            self.standing(function).loops.insert(site.offset, Rc::clone(&installed));
            Some(installed)
        });

        // All of a function's loops share one counter, so cached code must be looked for at each turn.
        let is_watched = self.standing(function).watches_loops();
        let left = if is_watched { 0 } else { self.left_of_warm_up(vm, function).iterations };
        vm.set_loop_threshold(function, left.saturating_sub(1));
        installed
    }

    /// When its loops first get hot, a function is only marked: if its calls are short, the next one
    /// gets ordinary code, which is better than code made for one loop.
    fn is_stuck_in_loop(&self, vm: &mut Vm, function: FunctionId) -> bool {
        if self.left_of_warm_up(vm, function).iterations > 0 {
            return false;
        }
        let mut standing = self.standing(function);
        standing.since.iterations = vm.counters(function).iterations;
        let stuck = std::mem::replace(&mut standing.looped, true);
        drop(standing);
        if vm.bytecode(function).kind != FunctionKind::TopLevel {
            self.mark(vm, function);
        }
        stuck
    }

    fn left_of_warm_up(&self, vm: &Vm, function: FunctionId) -> Thresholds {
        if self.policy.follows_v8() {
            return Thresholds::NEVER;
        }
        let (standing, now) = (self.standing(function), vm.counters(function));
        let (wanted, since) = (self.policy.thresholds(&standing), standing.since);
        let left = |wanted: u32, done: u64| u64::from(wanted).saturating_sub(done) as u32;
        Thresholds {
            calls: left(wanted.calls, now.calls - since.calls),
            iterations: left(wanted.iterations, now.iterations - since.iterations),
        }
    }

    /// After a forced deopt, which keeps the code. If that resumes at a loop's header, entering the
    /// loop's code again at once could fail the same guard for ever.
    pub(super) fn interpret_one_iteration(&self, vm: &mut Vm, function: FunctionId) {
        if !self.standing(function).loops.is_empty() {
            vm.set_loop_threshold(function, 1);
        }
    }
}
