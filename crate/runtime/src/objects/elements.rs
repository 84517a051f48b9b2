//! Indexed properties in a backing store, whose kind widens as values arrive.
//!
//! An array's elements end at its length, and those of any other object at the store's capacity.

use super::attributes_of_elements;
use crate::ledger::{Purpose, price};
use crate::{Attributes, ElementsKind, Property, Result, Slot, Value, Vm};
use bailout_heap::layout::{SHAPE, array, fixed_array, object};
use bailout_heap::{Heap, Root};

/// 128 MB of tagged words.
pub(crate) const MAX_FAST_LENGTH: u32 = 1 << 25;
/// A store this far past the end makes the elements sparse.
const MAX_GAP: u32 = 1024;
/// A store may grow to this capacity however empty it is.
const MAX_UNCHECKED_CAPACITY: u32 = 5000;

impl Vm {
    #[inline]
    pub fn elements_kind(&self, object: Value) -> ElementsKind {
        self.heap.kind_in(self.shape_of(object))
    }

    /// Widens fast elements so that they can also hold those of `kind`.
    #[inline]
    pub fn transition_elements(&mut self, object: Value, kind: ElementsKind) -> Result<()> {
        let old = self.elements_kind(object);
        if !old.is_fast() || !kind.is_fast() || old.join(kind) == old {
            Ok(())
        } else {
            self.widen_elements(object, old, old.join(kind))
        }
    }

    /// Makes room for an element. Gives false, and changes nothing, if the elements should go sparse instead.
    #[inline]
    pub fn grow_elements(&mut self, object: Value, index: u32) -> Result<bool> {
        if index < self.heap.capacity(self.elements(object)) {
            Ok(true)
        } else {
            self.enlarge_elements(object, index)
        }
    }

    #[inline(always)]
    pub(crate) fn elements(&self, object: Value) -> Value {
        self.heap.field(object, object::ELEMENTS)
    }

    /// Where fast elements end.
    #[inline]
    pub(crate) fn elements_end(&self, object: Value) -> u32 {
        if self.is_array(object) {
            self.heap.count(object, array::LENGTH)
        } else {
            self.heap.capacity(self.elements(object))
        }
    }

    /// The most specific kind that can hold the value, which may be the hole.
    #[inline]
    pub(crate) fn kind_for(&self, value: Value) -> ElementsKind {
        match value {
            _ if value.is_smi() => ElementsKind::PackedSmi,
            Value::HOLE => ElementsKind::HoleySmi,
            _ if self.is_number(value) => ElementsKind::PackedDouble,
            _ => ElementsKind::PackedObject,
        }
    }

    /// A fast element within bounds, or the hole.
    #[inline]
    pub(crate) fn read_item(&mut self, store: Value, kind: ElementsKind, index: u32) -> Result<Value> {
        if !kind.holds_doubles() {
            return Ok(self.heap.item(store, index));
        }
        self.heap.double_item(store, index).map_or(Ok(Value::HOLE), |number| self.number(number))
    }

    /// The kind can hold the value.
    #[inline]
    pub(crate) fn write_item(&mut self, store: Value, kind: ElementsKind, index: u32, value: Value) {
        if kind.holds_doubles() {
            self.heap.set_double_item(store, index, self.as_number(value));
        } else {
            self.heap.set_item(store, index, value);
        }
    }

    #[inline]
    pub(crate) fn is_hole(&self, store: Value, kind: ElementsKind, index: u32) -> bool {
        if kind.holds_doubles() {
            self.heap.double_item(store, index).is_none()
        } else {
            self.heap.item(store, index) == Value::HOLE
        }
    }

    pub(crate) fn own_element(&mut self, object: Value, index: u32) -> Result<Option<Property>> {
        let kind = self.elements_kind(object);
        let value = match self.typed_array(object) {
            Some(array) if index < array.length => self.typed_value(array, index)?,
            None if kind == ElementsKind::Sparse => return Ok(self.sparse_element(object, index)),
            None if index < self.elements_end(object) => {
                self.read_item(self.elements(object), kind, index)?
            }
            _ => Value::HOLE,
        };
        Ok((value != Value::HOLE).then_some(Property::data(value, attributes_of_elements(kind))))
    }

    /// Assigns to an element that is writable, or adds one.
    pub(crate) fn write_element(&mut self, object: Value, index: u32, value: Value) -> Result<()> {
        if !self.elements_kind(object).is_fast() || !self.grow_elements(object, index)? {
            let attributes = self.own_element(object, index)?.map_or(Attributes::ALL, |old| old.attributes);
            return self.define_sparse_element(object, index, Property::data(value, attributes));
        }
        let end = self.elements_end(object);
        let gap = if index > end { ElementsKind::HoleySmi } else { ElementsKind::PackedSmi };
        self.transition_elements(object, self.kind_for(value).join(gap))?;
        self.write_item(self.elements(object), self.elements_kind(object), index, value);
        if index >= end {
            self.heap.set_field(object, array::LENGTH, Value::smi(index as i32 + 1));
        }
        Ok(())
    }

    pub(crate) fn define_element(&mut self, object: Value, index: u32, property: Property) -> Result<()> {
        match property.slot {
            Slot::Data(value)
                if property.attributes == Attributes::ALL && self.elements_kind(object).is_fast() =>
            {
                self.write_element(object, index, value)
            }
            _ => self.define_sparse_element(object, index, property),
        }
    }

    pub(super) fn remove_element(&mut self, object: Value, index: u32) -> Result<()> {
        if self.elements_kind(object) == ElementsKind::Sparse {
            self.remove_sparse_element(object, index);
            return Ok(());
        }
        self.transition_elements(object, ElementsKind::HoleySmi)?;
        self.write_item(self.elements(object), self.elements_kind(object), index, Value::HOLE);
        self.make_sparse_if_emptied(object, index)
    }

    /// In rising order.
    pub(crate) fn element_indices(&self, object: Value) -> Vec<u32> {
        self.first_element_indices(object, usize::MAX)
    }

    pub(crate) fn first_element_indices(&self, object: Value, limit: usize) -> Vec<u32> {
        let (store, kind) = (self.elements(object), self.elements_kind(object));
        match self.typed_array(object) {
            _ if !self.is_receiver(object) => Vec::new(),
            Some(array) => (0..array.length).take(limit).collect(),
            None if kind == ElementsKind::Sparse => self.sparse_indices(object).take(limit).collect(),
            None => {
                let end = self.elements_end(object).min(MAX_FAST_LENGTH);
                (0..end).filter(|&index| !self.is_hole(store, kind, index)).take(limit).collect()
            }
        }
    }

    #[inline]
    pub(crate) fn new_elements(&mut self, kind: ElementsKind, capacity: u32) -> Result<Value> {
        let shape = if kind.holds_doubles() { Value::DOUBLE_ARRAY_SHAPE } else { Value::FIXED_ARRAY_SHAPE };
        if capacity == 0 {
            Ok(Value::EMPTY_FIXED_ARRAY)
        } else {
            self.with_heap(|heap| heap.new_store(shape, capacity))
        }
    }

    /// Moves fast elements to a store of this capacity.
    pub(super) fn resize_elements(&mut self, object: Value, capacity: u32) -> Result<()> {
        let (old, kind) = (self.elements(object), self.elements_kind(object));
        let new = self.new_elements(kind, capacity)?;
        let bytes = self.heap.capacity(old).min(capacity) * kind.element_size();
        self.heap.memory.copy(old.field(fixed_array::ITEMS), new.field(fixed_array::ITEMS), bytes);
        self.heap.set_field(object, object::ELEMENTS, new);
        Ok(())
    }

    pub(super) fn clear_items(&mut self, store: Value, kind: ElementsKind, range: std::ops::Range<u32>) {
        let hole = if kind.holds_doubles() { Value(fixed_array::HOLE_NAN as u32) } else { Value::HOLE };
        let words = (range.len() as u32).saturating_mul(kind.element_size() / 4);
        self.heap.memory.fill(Heap::item_address(store, range.start, kind.element_size()), words, hole);
    }

    /// Changes only the shape.
    pub(super) fn set_elements_kind(&mut self, object: Value, elements_kind: ElementsKind) -> Result<()> {
        let (shapes, old) = (self.realm.array_shapes, self.shape_of(object));
        if shapes.contains(&old) {
            self.heap.leave(old, None);
            self.heap.set_field(object, SHAPE, shapes[elements_kind as usize]);
            self.note_shape_news();
            return Ok(());
        }
        self.reshape(object, Root { elements_kind, ..self.root_of(object) })
    }

    fn enlarge_elements(&mut self, object: Value, index: u32) -> Result<bool> {
        if index >= MAX_FAST_LENGTH || !self.elements_kind(object).is_fast() {
            return Ok(false);
        }
        let is_appended = self.is_array(object) && index <= self.elements_end(object);
        let capacity = if is_appended && index < 4 { 4 } else { (index + 1) + index.div_ceil(2) + 16 };
        let is_far = index - self.heap.capacity(self.elements(object)) >= MAX_GAP;
        if !is_appended
            && (is_far || (capacity > MAX_UNCHECKED_CAPACITY && self.is_wasteful(object, capacity)))
        {
            return Ok(false);
        }
        self.resize_elements(object, capacity.min(MAX_FAST_LENGTH)).map(|()| true)
    }

    fn widen_elements(&mut self, object: Value, from: ElementsKind, to: ElementsKind) -> Result<()> {
        if from.holds_doubles() != to.holds_doubles() {
            self.settle(Purpose::Other, Value::UNDEFINED);
            let old = self.elements(object);
            let new = self.new_elements(to, self.heap.capacity(old))?;
            for index in 0..self.elements_end(object).min(self.heap.capacity(new)) {
                let value = self.scope(|vm| vm.read_item(old, from, index))?;
                self.write_item(new, to, index, value);
            }
            self.heap.set_field(object, object::ELEMENTS, new);
            self.spend(price::WIDENING + u64::from(self.elements_end(object)) * price::ELEMENT);
            self.settle(Purpose::Widening, Value::UNDEFINED);
        }
        self.note_widened_array(object, to);
        self.report_to_allocation_site(object, to);
        self.set_elements_kind(object, to)
    }
}
