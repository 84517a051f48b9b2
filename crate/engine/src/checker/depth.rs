//! How many calls deep a frame is.

use bailout_heap::Address;
use bailout_runtime::{Frame, Vm};

/// Counting takes a walk of the whole stack, and a deep recursion asks at every level as it returns.
/// No frame is added until the next tick, so one walk serves until then.
#[derive(Default)]
pub struct Depths {
    tick: Option<u64>,
    /// Each frame's address and the calls below it, outermost first.
    callers: Vec<(Address, usize)>,
    /// How many frames all walks have passed.
    pub walked: usize,
}

impl Depths {
    /// `calls_in` tells how many frames of the interpreter a frame stands for.
    pub fn below(&mut self, vm: &Vm, base: Address, calls_in: impl Fn(Frame) -> usize) -> usize {
        if self.tick.replace(vm.ticks()) != Some(vm.ticks()) {
            let mut total = 0;
            self.callers.clear();
            for frame in vm.frames().into_iter().rev() {
                self.callers.push((frame.base, total));
                total += if frame.base == base { 0 } else { calls_in(frame) };
            }
            self.walked += self.callers.len();
        }
        let index = self.callers.partition_point(|&(outer, _)| outer > base);
        self.callers.get(index).map_or(0, |&(_, depth)| depth)
    }

    /// Entering a loop's code takes a tick back, so the count alone does not always show the change.
    pub fn forget(&mut self) {
        self.tick = None;
    }
}
