//! Which names any prototype has ever had.
//!
//! Adding a property must first search the whole chain of prototypes for a setter. A program that
//! nests scopes with `Object.create` would pay that for each new name, in time that grows with the depth.

use crate::{InstanceType, Key, Value, Vm};
use bailout_heap::Heap;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(crate) struct InheritedNames {
    /// Weak.
    names: FxHashSet<Value>,
    /// Some prototype has properties that come and go unnoticed.
    is_incomplete: bool,
}

impl InheritedNames {
    pub fn sweep(&mut self, heap: &Heap) {
        self.names.retain(|name| heap.survived(*name));
    }

    pub(super) fn add(&mut self, name: Value) {
        self.names.insert(name);
    }
}

impl Vm {
    pub(super) fn may_be_inherited(&self, key: Key) -> bool {
        let Key::Name(name) = key else { return true };
        self.inherited.is_incomplete || self.inherited.names.contains(&name)
    }

    /// Comes when an object starts to serve as a prototype.
    pub(super) fn note_inherited_names(&mut self, prototype: Value) {
        let is_unlisted =
            self.instance_type(prototype) == InstanceType::TypedArray || self.is_proxy(prototype);
        self.inherited.is_incomplete |= is_unlisted || prototype == self.realm.global;
        if !self.inherited.is_incomplete {
            let entries = self.heap.properties(prototype).entries();
            self.inherited.names.extend(entries.into_iter().map(|(name, _)| name));
        }
    }
}
