//! When to optimize. Only counters decide, so every run of a program tiers up at the same moments.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use bailout_bytecode::Offset;
use bailout_optimizer::Overrun;
use bailout_runtime::{Counters, FunctionId, Thresholds, Vm};

use super::code_space::Installed;
use crate::options::{Optimization, Options, Tier};

/// From this many invalidations on, each further one doubles a function's warm-up. Failed guards
/// need no such brake, because `History` lets none fail for ever.
const FREE_INVALIDATIONS: u32 = 8;
const MAX_DOUBLINGS: u32 = 16;

/// A compilation takes about as long as interpreting 10,000 calls. A small program should not have to
/// wait that long to show one, so this many bytecode instructions are compiled after a short warm-up.
/// From then on V8's budget decides.
const ALLOWANCE: usize = 1000;

// Node 20's values. `budget.rs` says how they are used.
pub(super) const RUNS_BEFORE_FEEDBACK: u32 = 8;
pub(super) const BYTES_PER_TICK: i32 = 66 << 10;
pub(super) const RUNS_TO_SETTLE: u32 = 500;
const MAX_SMALL_FUNCTION_BYTES: u32 = 80;
const LEAST_TICKS: u32 = 3;
const BYTES_FOR_ANOTHER_TICK: u32 = 150;

/// For a function of this many bytes.
pub(super) fn ticks_until_hot(size: u32) -> u32 {
    if size <= MAX_SMALL_FUNCTION_BYTES { 1 } else { LEAST_TICKS + size / BYTES_FOR_ANOTHER_TICK }
}

pub struct Policy {
    pub optimizes: bool,
    pub enters_loops: bool,
    /// A function is hot after this many calls, or this many iterations of its loops. One that then
    /// loops as long again without being called anew is entered in mid-loop.
    warm_up: Thresholds,
    /// The same after a deopt, when most of the feedback is there already.
    recovery: Thresholds,
    /// How many more bytecode instructions may be compiled by those two. At `None`, V8's budget decides.
    allowance: Cell<Option<usize>>,
}

impl Policy {
    pub fn of(options: &Options) -> Policy {
        let (warm_up, recovery) = match options.tier {
            Tier::Auto => {
                (Thresholds { calls: 300, iterations: 500 }, Thresholds { calls: 100, iterations: 200 })
            }
            Tier::Eager => (Thresholds { calls: 2, iterations: 1 }, Thresholds { calls: 2, iterations: 1 }),
            Tier::Interpreter | Tier::V8 => (Thresholds::NEVER, Thresholds::NEVER),
        };
        let optimizes = options.tier != Tier::Interpreter;
        Policy {
            optimizes,
            enters_loops: optimizes && options.is_enabled(Optimization::Osr),
            warm_up,
            recovery,
            allowance: Cell::new(match options.tier {
                Tier::Auto => Some(ALLOWANCE),
                Tier::V8 => None,
                Tier::Eager | Tier::Interpreter => Some(usize::MAX),
            }),
        }
    }

    /// What it takes now for a function in this standing to be hot.
    pub fn thresholds(&self, standing: &Standing) -> Thresholds {
        if self.follows_v8() {
            return Thresholds::NEVER;
        }
        let is_recovering = standing.failed_guards + standing.invalidations > 0;
        let Thresholds { calls, iterations } = if is_recovering { self.recovery } else { self.warm_up };
        let doublings = standing.invalidations.saturating_sub(FREE_INVALIDATIONS).min(MAX_DOUBLINGS);
        Thresholds { calls: calls << doublings, iterations: iterations << doublings }
    }

    pub fn follows_v8(&self) -> bool {
        self.allowance.get().is_none()
    }

    /// Gives whether this has used it up.
    pub(super) fn spend_allowance(&self, instructions: usize) -> bool {
        let Some(left) = self.allowance.get() else { return false };
        self.allowance.set(left.checked_sub(instructions));
        self.follows_v8()
    }
}

/// Where one function stands.
#[derive(Default)]
pub struct Standing {
    /// The code that its calls go to.
    pub entry: Option<Rc<Installed>>,
    /// The code that was made for its first closure, once there are others.
    pub first_closure: Option<Rc<Installed>>,
    /// The code for entering each loop.
    pub loops: BTreeMap<Offset, Rc<Installed>>,
    /// It will be compiled at its next call.
    pub marked: bool,
    /// `%OptimizeOsr` has asked for its next loop.
    pub osr_requested: bool,
    /// Its counters when the present warm-up began.
    pub(super) since: Counters,
    /// Its loops have been hot once already.
    pub(super) looped: bool,
    /// It gathers feedback, or will from its first call on.
    pub(super) is_prepared: bool,
    /// How many budgets it has spent since its feedback last changed.
    pub(super) profiler_ticks: u32,
    /// A loop is compiled if fewer than this many lie around it.
    pub(super) osr_urgency: u32,
    pub failed_guards: u32,
    pub invalidations: u32,
    pub obstacle: Option<Obstacle>,
}

/// Why a function stays in the interpreter.
pub enum Obstacle {
    TooLarge,
    NoRoom,
    Overrun(Overrun),
    /// A fault of Bailout's own.
    Internal(String),
}

impl Standing {
    pub(super) fn watches_loops(&self) -> bool {
        !self.loops.is_empty() || self.osr_urgency > 0
    }

    /// By V8's budget: how many bytes of bytecode make the function hot, and how many of them it has yet to run.
    pub fn bytes_until_hot(&self, vm: &Vm, function: FunctionId) -> (u64, u64) {
        let (size, tick) = (vm.metered_size(function), BYTES_PER_TICK as u64);
        let (ticks, budget) = (ticks_until_hot(size), vm.budget(function).max(0) as u64);
        let whole = u64::from(size) * u64::from(RUNS_BEFORE_FEEDBACK) + u64::from(ticks) * tick;
        let later_ticks =
            ticks.saturating_sub(self.profiler_ticks + u32::from(vm.gathers_feedback(function)));
        (whole, whole.min(budget + u64::from(later_ticks) * tick))
    }

    pub fn code(&self) -> Vec<Rc<Installed>> {
        self.entry.iter().chain(&self.first_closure).chain(self.loops.values()).cloned().collect()
    }
}
