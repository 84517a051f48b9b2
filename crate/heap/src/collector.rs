//! A precise mark-sweep collector that never moves an object.
//!
//! Marking sets one bit for every 8 bytes of every live object, so the runs of clear bits are the
//! free spans, and sweeping never looks at a dead object.

use crate::address_space::CHARACTER_STRINGS;
use crate::layout::WORD;
use crate::{Allocation, Heap, Marking, Value};

/// Odd, and far from any object, so that a use after free shows at once.
const POISON: Value = Value(0x0fdb_dbdb);
/// What a place in the host's table of internalized strings costs.
const INTERNALIZED_BYTES: u64 = 8;

impl Heap {
    /// Frees all that `roots` do not reach. Fails if the heap is still as good as full.
    pub fn collect(&mut self, roots: Vec<Value>) -> Allocation<()> {
        self.finish_collection(self.start_marking(), roots)
    }

    /// The same, keeping also what has been marked so far. No object may have changed since.
    pub fn finish_collection(&mut self, mut marking: Marking, mut roots: Vec<Value>) -> Allocation<()> {
        roots.extend(CHARACTER_STRINGS.step_by(WORD as usize).map(|slot| self.memory.read(slot)));
        let marked_bytes;
        marking.add(self, roots);
        (self.marks, marked_bytes) = marking.finish(self);
        self.statistics.collections += 1;
        let marks = &self.marks;
        self.internalized.retain(|string| marks.is_live(*string));
        let live_bytes = marked_bytes + self.internalized.len() as u64 * INTERNALIZED_BYTES;
        self.statistics.live_bytes = u32::try_from(live_bytes).unwrap_or(u32::MAX);
        self.host_data.sweep(|owner| marks.is_live(owner), |_, _| {});
        self.sweep_shapes();
        let (gaps, frontier) = self.marks.gaps();
        if self.space.stress {
            for gap in gaps.iter().chain([&(frontier..self.space.frontier.max(frontier))]) {
                self.memory.fill(gap.start, (gap.end - gap.start) / WORD, POISON);
            }
        }
        self.restart_allocation(gaps, frontier)
    }

    /// Tells what `roots` reach without going through a weak reference. It frees nothing.
    pub fn reached_from(&self, roots: Vec<Value>) -> impl Fn(Value) -> bool + use<> {
        let mut marking = self.start_marking();
        marking.add(self, roots);
        move |value| marking.has_reached(value)
    }

    /// Whether a value outlived the collection that has just ended.
    pub fn survived(&self, value: Value) -> bool {
        self.marks.is_live(value)
    }
}
