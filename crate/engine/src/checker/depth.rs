//! How many calls deep a frame is.

use bailout_heap::Address;
use bailout_runtime::{Frame, Vm};

/// Entering a loop's code takes a tick back for a moment, and a frame may not have ticked yet.
const UNCOUNTED_TICKS: u64 = 2;

/// A deep recursion asks at every level as it returns, and walking the whole stack each time would
/// take quadratic time. Each call takes a tick, so after n ticks all but the top n frames are old,
/// and the last answer still holds for those.
#[derive(Default)]
pub struct Depths {
    tick: u64,
    /// The frame that was last asked about and its callers, outermost first, each with the calls below it.
    known: Vec<(Address, usize)>,
}

impl Depths {
    /// `calls_in` tells how many frames of the interpreter a frame stands for.
    pub fn below(&mut self, vm: &Vm, base: Address, calls_in: impl Fn(Frame) -> usize) -> usize {
        let elapsed = vm.ticks().saturating_sub(std::mem::replace(&mut self.tick, vm.ticks()));
        let (mut walked, mut passed, mut total, mut kept) = (Vec::new(), 0, 0, 0);
        for frame in vm.walk().skip_while(|frame| frame.base != base) {
            let calls = if frame.base == base { 0 } else { calls_in(frame) };
            walked.push((frame.base, calls));
            passed += u64::from(calls > 0);
            if passed > elapsed + UNCOUNTED_TICKS
                && let Ok(index) = self.known.binary_search_by(|(outer, _)| frame.base.cmp(outer))
            {
                (total, kept) = (self.known[index].1, index);
                break;
            }
        }
        self.known.truncate(kept);
        for (frame, calls) in walked.into_iter().rev() {
            self.known.push((frame, total));
            total += calls;
        }
        total
    }
}
