//! Keeps the cost of a compilation in proportion to its function, and lets the host interrupt it.
//!
//! Some work is quadratic by nature: with 2,000 variables that live across 2,000 calls, the tables
//! alone have four million rows. So whatever can outgrow the bytecode is counted in *steps*, where
//! possible before it is done. Nothing is timed, so every machine gives up on the same functions.

use std::cell::Cell;
use strum::{EnumCount, EnumMessage, VariantArray};

/// A step is about the work of copying one entry of a table.
const STEPS_FOR_ANY_FUNCTION: u64 = 1 << 24;
const STEPS_PER_INSTRUCTION: u64 = 3_000;
const STEPS_BETWEEN_POLLS: u64 = 1 << 16;

/// What steps are spent on. A doc line tells the user why a function that spent most on it is not compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, EnumMessage, VariantArray)]
pub enum Work {
    /// It is too long.
    Passes,
    /// It has very many variables, and each check and each call must record all of them.
    Frames,
    /// Very many of its variables change on very many of its paths.
    Merges,
    /// Very many of its variables depend on each other in a loop.
    Types,
    /// Its loops are nested very deeply.
    Loops,
    /// Very many of its variables are in use across very many branches.
    Lifetimes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    /// With the work that took most of it.
    Spent(Work),
    /// The host has ended the run.
    Stopped,
}

pub struct Budget {
    limit: u64,
    spent: [Cell<u64>; Work::COUNT],
    next_poll: Cell<u64>,
    overrun: Cell<Option<Overrun>>,
    should_stop: Box<dyn Fn() -> bool>,
}

impl Budget {
    /// For a function of this many bytecode instructions.
    pub fn new(instructions: usize, should_stop: impl Fn() -> bool + 'static) -> Budget {
        Budget {
            limit: STEPS_FOR_ANY_FUNCTION + STEPS_PER_INSTRUCTION * instructions as u64,
            spent: Default::default(),
            next_poll: Cell::new(STEPS_BETWEEN_POLLS),
            overrun: Cell::new(None),
            should_stop: Box::new(should_stop),
        }
    }

    /// Takes `steps` for each of `count` things. Once that has failed, it always does.
    pub fn spend(&self, work: Work, count: usize, steps: usize) -> Result<(), Overrun> {
        self.check()?;
        self.spent[work as usize].update(|spent| spent + count as u64 * steps as u64);
        let spent = self.spent();
        if spent > self.limit {
            let most = Work::VARIANTS.iter().max_by_key(|&&work| self.spent[work as usize].get());
            self.overrun.set(most.copied().map(Overrun::Spent));
        } else if spent >= self.next_poll.get() {
            self.next_poll.set(spent + STEPS_BETWEEN_POLLS);
            self.overrun.set((self.should_stop)().then_some(Overrun::Stopped));
        }
        self.check()
    }

    pub fn check(&self) -> Result<(), Overrun> {
        self.overrun.get().map_or(Ok(()), Err)
    }

    pub fn spent(&self) -> u64 {
        self.spent.iter().map(Cell::get).sum()
    }
}
