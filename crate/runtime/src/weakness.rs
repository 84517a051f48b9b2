//! Letting go of the shapes and closures that only feedback and optimized code still name.
//!
//! An ordinary collection keeps them, as V8's frequent minor ones do. A *full* one first finds out what
//! the program itself can reach, and has the caches and the tier forget the rest.

use crate::{Value, Vm};
use bailout_heap::{Marking, Mode};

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

    /// `marking` has what the program reaches, and the collection goes on with it.
    pub(crate) fn drop_weak_holds(&mut self, marking: &mut Marking) {
        // A shape whose prototype is gone will never have an object again.
        let may_come_back = |shape: Value| marking.has_reached(self.prototype_in(shape));
        let mut roots: Vec<Value> = self
            .heap
            .all_shapes()
            .filter(|&shape| self.is_permanent(shape) && may_come_back(shape))
            .collect();
        let tier = self.tier.clone();
        if let Some(tier) = &tier {
            tier.visit_strong_roots(self, &may_come_back, &mut |value| roots.push(value));
        }
        marking.add(&self.heap, roots);
        let is_live = |value| marking.has_reached(value);
        if let Some(tier) = &tier {
            tier.forget_dead(self, &is_live);
        }
        self.forget_dead_feedback(&is_live);
    }

    /// V8 keeps the first object of each literal, and the shapes that a constructor's or a built-in's objects start with.
    fn is_permanent(&self, shape: Value) -> bool {
        let data = self.heap.shape(shape);
        let is_internal = |key: Value| self.is_private(key) && !self.is_private_name(key);
        data.mode == Mode::Shared
            && (data.is_of_literal || data.edge().is_none_or(|edge| is_internal(edge.key)))
    }
}
