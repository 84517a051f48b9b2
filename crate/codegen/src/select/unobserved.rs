//! Writes that nothing can see before the next one: those to the tick count, and those to a field.
//!
//! An inlined constructor fills an object with undefined, then stores each field and a new shape
//! after it. Until a guard, a call or a load, only the last store to each word matters.

use super::Selector;
use crate::machine::{Sequence, Source};
use bailout_optimizer::ir::{NodeId, Op, Writes};

/// Bounds the search, so that a long literal takes linear time.
const MOST_STORES: usize = 32;

#[derive(Default)]
pub struct Unobserved {
    /// Ticks that are not in the budget yet, and the first node that counted any.
    ticks: Option<(NodeId, i32)>,
    stores: Vec<Store>,
}

struct Store {
    object: Source,
    offset: u32,
    sequence: usize,
}

impl Selector<'_> {
    /// Settles whatever the operator could observe.
    pub(super) fn prepare_for(&mut self, op: &Op) {
        let effects = op.effects();
        let may_leave = effects.guards || op.is_call() || *op == Op::Tick;
        if let Op::LoadField(access) = op {
            self.unobserved.stores.retain(|store| store.offset != access.offset);
        } else if matches!(op, Op::StoreField(_) | Op::StoreElement(_) | Op::StoreTypedElement(_)) {
        } else if may_leave || !matches!(effects.writes, Writes::Nothing) {
            self.settle();
        } else if effects.reads.is_some() {
            self.unobserved.stores.clear();
        }
    }

    pub(super) fn settle(&mut self) {
        self.unobserved.stores.clear();
        if let Some((node, count)) = self.unobserved.ticks.take().filter(|&(_, count)| count != 0) {
            self.beforehand(|this| {
                this.sequence.node = Some(node);
                this.count_ticks(count);
            });
        }
    }

    pub(super) fn defer_ticks(&mut self, node: NodeId, count: i32) {
        self.unobserved.ticks.get_or_insert((node, 0)).1 += count;
    }

    /// Notes that the sequence being written, which needs none before it any more, stores to this word.
    pub(super) fn supersede_store(&mut self, object: NodeId, offset: u32) {
        let (object, sequence) = (self.source(object), self.function.sequences.len());
        let stores = &mut self.unobserved.stores;
        if let Some(earlier) =
            stores.iter_mut().find(|store| (store.object, store.offset) == (object, offset))
        {
            self.function.sequences[earlier.sequence] = Sequence::default();
            earlier.sequence = sequence;
        } else if stores.len() < MOST_STORES {
            stores.push(Store { object, offset, sequence });
        }
    }
}
