//! When to optimize. Only counters decide, so every run of a program tiers up at the same moments.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use bailout_bytecode::Offset;
use bailout_optimizer::Overrun;
use bailout_runtime::{Counters, Thresholds};

use super::code_space::Installed;
use crate::options::{Optimization, Options, Tier};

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
    pub(super) since: Counters,
    /// Its loops have been hot once already.
    pub(super) looped: bool,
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
    pub fn code(&self) -> Vec<Rc<Installed>> {
        self.entry.iter().chain(self.loops.values()).cloned().collect()
    }
}
