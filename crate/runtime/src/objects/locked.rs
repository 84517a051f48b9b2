//! The elements of frozen, sealed and non-extensible objects. They stay in their backing store, as in
//! V8, until one of them comes to differ from the others in its attributes.

use crate::{Attributes, ElementsKind, Property, Result, Slot, Value, Vm};

impl Vm {
    /// Takes the `lost` attributes from every element. Gives the kind that the object's shape must get for that.
    pub(super) fn lock_elements(&mut self, object: Value, lost: Attributes) -> Result<ElementsKind> {
        let wanted = match () {
            () if lost.contains(Attributes::WRITABLE) => ElementsKind::Frozen,
            () if lost.contains(Attributes::CONFIGURABLE) => ElementsKind::Sealed,
            () => ElementsKind::NonExtensible,
        };
        let kind = self.elements_kind(object);
        if kind.is_fast() || kind.is_locked() {
            self.transition_elements(object, ElementsKind::PackedObject)?;
            return Ok(kind.max(wanted));
        }
        self.restrict_sparse_elements(object, lost);
        Ok(kind)
    }

    /// Gives false, and changes nothing, unless the element is a locked one that keeps its attributes.
    pub(super) fn overwrite_locked_element(&mut self, object: Value, index: u32, new: Property) -> bool {
        let (store, kind) = (self.elements(object), self.elements_kind(object));
        let Slot::Data(value) = new.slot else { return false };
        let fits = kind.is_locked()
            && new.attributes == attributes_of_elements(kind)
            && index < self.elements_end(object)
            && !self.is_hole(store, kind, index);
        if fits {
            self.heap.set_item(store, index, value);
        }
        fits
    }
}

/// Of every element in a backing store of this kind.
pub(crate) fn attributes_of_elements(kind: ElementsKind) -> Attributes {
    match kind {
        ElementsKind::Frozen => Attributes::ENUMERABLE,
        ElementsKind::Sealed => Attributes::ALL - Attributes::CONFIGURABLE,
        _ => Attributes::ALL,
    }
}
