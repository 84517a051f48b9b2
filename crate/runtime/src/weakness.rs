//! Letting go of the shapes and closures that only feedback and optimized code still name.
//!
//! An ordinary collection keeps them, as V8's frequent minor ones do. A *full* one first finds out what
//! the program itself can reach, and has the caches and the tier forget the rest.

use crate::{Value, Vm};

/// A full collection is due when this much is live, and twice as much as after the last.
const SMALLEST_FULL_HEAP: u32 = 32 << 20;

#[derive(Default)]
struct FullCollections {
    is_requested: bool,
    live_at_last: u32,
}

impl Vm {
    pub(crate) fn request_full_collection(&mut self) {
        self.state::<FullCollections>().is_requested = true;
        self.request_collection();
    }

    /// Whether the collection that is about to start is a full one.
    pub(crate) fn start_full_collection_if_due(&mut self) -> bool {
        let live = self.heap_statistics().live_bytes;
        let full: &mut FullCollections = self.state();
        let is_due = full.is_requested || live >= SMALLEST_FULL_HEAP.max(full.live_at_last.saturating_mul(2));
        if is_due {
            *full = FullCollections { is_requested: false, live_at_last: live };
        }
        is_due
    }

    /// `roots` are those of the program.
    pub(crate) fn drop_weak_holds(&mut self, mut roots: Vec<Value>) {
        // V8 keeps the first object of every literal, to copy it.
        roots.extend(self.heap.all_shapes().filter(|&shape| self.heap.shape(shape).is_of_literal));
        let tier = self.tier.clone();
        if let Some(tier) = &tier {
            tier.visit_strong_roots(self, &mut |value| roots.push(value));
        }
        let is_live = self.heap.reached_from(roots);
        if let Some(tier) = &tier {
            tier.forget_dead(self, &is_live);
        }
        self.forget_dead_feedback(&is_live);
    }
}
