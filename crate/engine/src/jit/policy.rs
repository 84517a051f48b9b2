//! When to optimize. Only counters decide, so every run of a program tiers up at the same moments.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use bailout_bytecode::{FunctionKind, Offset};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Counters, FunctionId, Site, Thresholds, Vm};

use super::{Installed, Jit};
use crate::Options;
use crate::options::{Optimization, Tier};

/// From this many invalidations on, each further one doubles a function's warm-up. Failed guards
/// need no such brake, because `History` lets none fail for ever.
const FREE_INVALIDATIONS: u32 = 8;
const MAX_DOUBLINGS: u32 = 16;

/// A compilation takes about as long as interpreting 10,000 calls. A small program should not have to
/// wait that long to show one, so this many bytecode instructions are compiled after a short warm-up.
const COMPILED_FREELY: usize = 1000;
/// From then on, each further so many double every warm-up, up to a limit.
const COMPILED_PER_DOUBLING: usize = 150;
const MAX_DOUBLINGS_FOR_THRIFT: usize = 5;

pub struct Policy {
    pub optimizes: bool,
    pub enters_loops: bool,
    /// A function is hot after this many calls, or this many iterations of its loops. One that then
    /// loops as long again without being called anew is entered in mid-loop.
    warm_up: Thresholds,
    /// The same after a deopt, when most of the feedback is there already.
    recovery: Thresholds,
    /// How many bytecode instructions have been compiled, if that is to slow the warm-ups.
    compiled: Option<Cell<usize>>,
}

impl Policy {
    pub fn of(options: &Options) -> Policy {
        let (warm_up, recovery) = match options.tier {
            Tier::Auto => {
                (Thresholds { calls: 300, iterations: 500 }, Thresholds { calls: 100, iterations: 200 })
            }
            Tier::Eager => (Thresholds { calls: 2, iterations: 1 }, Thresholds { calls: 2, iterations: 1 }),
            Tier::Interpreter => (Thresholds::NEVER, Thresholds::NEVER),
        };
        let optimizes = options.tier != Tier::Interpreter;
        Policy {
            optimizes,
            enters_loops: optimizes && options.is_enabled(Optimization::Osr),
            warm_up,
            recovery,
            compiled: (options.tier == Tier::Auto).then(Cell::default),
        }
    }

    /// What it takes now for a function in this standing to be hot.
    pub fn thresholds(&self, standing: &Standing) -> Thresholds {
        let is_recovering = standing.failed_guards + standing.invalidations > 0;
        let Thresholds { calls, iterations } = if is_recovering { self.recovery } else { self.warm_up };
        let compiled = self.compiled.as_ref().map_or(0, Cell::get);
        let thrift = compiled
            .saturating_sub(COMPILED_FREELY)
            .div_ceil(COMPILED_PER_DOUBLING)
            .min(MAX_DOUBLINGS_FOR_THRIFT);
        let doublings =
            standing.invalidations.saturating_sub(FREE_INVALIDATIONS).min(MAX_DOUBLINGS) + thrift as u32;
        Thresholds { calls: calls << doublings, iterations: iterations << doublings }
    }

    pub(super) fn count_compiled(&self, instructions: usize) {
        if let Some(compiled) = &self.compiled {
            compiled.set(compiled.get().saturating_add(instructions));
        }
    }
}

/// Where one function stands.
#[derive(Default)]
pub struct Standing {
    /// The code that its calls go to.
    pub entry: Option<Rc<Installed>>,
    /// The code for entering each loop.
    pub loops: BTreeMap<Offset, Rc<Installed>>,
    /// It will be compiled at its next call.
    pub marked: bool,
    /// `%OptimizeOsr` has asked for its next loop.
    pub osr_requested: bool,
    /// Its counters when the present warm-up began.
    since: Counters,
    /// Its loops have been hot once already.
    looped: bool,
    pub failed_guards: u32,
    pub invalidations: u32,
    /// Why it cannot be compiled.
    pub obstacle: Option<String>,
}

impl Standing {
    pub fn code(&self) -> Vec<Rc<Installed>> {
        self.entry.iter().chain(self.loops.values()).cloned().collect()
    }
}

impl Jit {
    pub(super) fn optimize_if_due(&self, vm: &mut Vm, function: FunctionId) {
        let left = self.left_of_warm_up(vm, function).calls;
        if !std::mem::take(&mut self.standing(function).marked) && left > 0 {
            return vm.set_call_threshold(function, left);
        }
        if self.standing(function).entry.is_none()
            && let Some(installed) = self.compile(vm, function, None)
        {
            vm.set_entry(function, installed.code.address);
            self.standing(function).entry = Some(installed);
        }
    }

    /// Has the function compiled at its next call.
    pub(super) fn mark(&self, vm: &mut Vm, function: FunctionId) {
        if self.may_optimize(vm, function) && self.standing(function).entry.is_none() {
            self.standing(function).marked = true;
            vm.set_call_threshold(function, 0);
        }
    }

    /// The code to continue a loop in, if it is time for that.
    pub(super) fn code_for_loop(&self, vm: &mut Vm, site: Site) -> Option<Rc<Installed>> {
        let function = site.function;
        if !self.may_optimize(vm, function) {
            return None;
        }
        let cached = self.standing(function).loops.get(&site.offset).cloned();
        let requested = std::mem::take(&mut self.standing(function).osr_requested);
        let installed = cached.or_else(|| {
            let due = requested || self.is_stuck_in_loop(vm, function);
            let installed = (due && self.policy.enters_loops)
                .then(|| self.compile(vm, function, Some(site.offset)))??;
            self.standing(function).loops.insert(site.offset, Rc::clone(&installed));
            Some(installed)
        });

        // All of a function's loops share one counter, so cached code must be looked for at each turn.
        let has_code = !self.standing(function).loops.is_empty();
        let left = if has_code { 0 } else { self.left_of_warm_up(vm, function).iterations };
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
        let (standing, now) = (self.standing(function), vm.counters(function));
        let (wanted, since) = (self.policy.thresholds(&standing), standing.since);
        let left = |wanted: u32, done: u64| u64::from(wanted).saturating_sub(done) as u32;
        Thresholds {
            calls: left(wanted.calls, now.calls - since.calls),
            iterations: left(wanted.iterations, now.iterations - since.iterations),
        }
    }

    /// Gives the interpreter time to widen the feedback before the function is compiled again.
    pub(super) fn back_off(&self, vm: &mut Vm, function: FunctionId) {
        let mut standing = self.standing(function);
        let Thresholds { calls, iterations } = self.policy.thresholds(&standing);
        standing.since = vm.counters(function);
        (standing.marked, standing.looped) = (false, false);
        vm.set_loop_threshold(function, iterations);
        if standing.entry.is_none() {
            vm.set_call_threshold(function, calls);
        }
    }

    /// After a forced deopt, which keeps the code. If that resumes at a loop's header, entering the
    /// loop's code again at once could fail the same guard for ever.
    pub(super) fn interpret_one_iteration(&self, vm: &mut Vm, function: FunctionId) {
        if !self.standing(function).loops.is_empty() {
            vm.set_loop_threshold(function, 1);
        }
    }

    pub(super) fn may_optimize(&self, vm: &mut Vm, function: FunctionId) -> bool {
        self.policy.optimizes
            && self.standing(function).obstacle.is_none()
            && !vm.function_facts(function).never_optimize
    }
}
