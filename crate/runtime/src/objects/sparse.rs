//! Indexed properties in a dictionary: for large gaps, unusual attributes and aliased arguments.

use super::elements::MAX_FAST_LENGTH;
use super::{Direction, attributes_of_elements};
use crate::{Attributes, ElementsKind, HostData, Parts, Property, Result, Site, Value, Vm};
use bailout_heap::layout::{array, object};
use std::collections::BTreeMap;
use std::ops::Range;

/// What the host pays for an element, and for a tree with any at all.
const ELEMENT_BYTES: usize = 40;
const FIRST_NODE_BYTES: usize = 192;

#[derive(Default)]
struct SparseElements {
    elements: BTreeMap<u32, Element>,
    /// Whether any element was ever more than a backing store could describe.
    is_unusual: bool,
    /// Where it was made. Only a profile asks.
    origin: Option<Site>,
}

#[derive(Clone, Copy)]
struct Element {
    /// The value, the accessor pair, or the context of an alias.
    stored: Value,
    attributes: Attributes,
    /// The item of that context which holds the parameter that this argument is.
    alias: Option<u32>,
}

impl HostData for SparseElements {
    fn parts(&self, _parts: &mut dyn Parts) {
        // The checker reads them like any other elements.
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.elements.values().for_each(|element| visit(element.stored));
    }

    fn size(&self) -> usize {
        FIRST_NODE_BYTES + self.elements.len() * ELEMENT_BYTES
    }
}

impl Vm {
    pub(crate) fn sparse_element(&self, object: Value, index: u32) -> Option<Property> {
        let element = self.sparse(object)?.elements.get(&index)?;
        let stored = element.alias.map_or(element.stored, |item| self.heap.item(element.stored, item));
        Some(self.unpack(stored, element.attributes))
    }

    pub(crate) fn origin_of_sparse(&self, object: Value) -> Option<Site> {
        self.sparse(object)?.origin
    }

    pub(crate) fn sparse_indices(&self, object: Value) -> impl Iterator<Item = u32> {
        self.sparse(object).into_iter().flat_map(|sparse| sparse.elements.keys().copied())
    }

    pub(super) fn next_sparse_index(
        &self,
        object: Value,
        range: Range<u32>,
        direction: Direction,
    ) -> Option<u32> {
        direction.first(self.sparse(object)?.elements.range(range)).map(|(index, _)| *index)
    }

    pub(super) fn define_sparse_element(
        &mut self,
        object: Value,
        index: u32,
        property: Property,
    ) -> Result<()> {
        if self.overwrite_locked_element(object, index, property) {
            return Ok(());
        }
        let was_sparse = self.elements_kind(object) == ElementsKind::Sparse;
        self.make_sparse(object)?;
        let (stored, attributes) = self.pack(property)?;
        let mut element = Element { stored, attributes, alias: None };
        let old = self.sparse(object).and_then(|sparse| sparse.elements.get(&index)).copied();
        if let Some(old @ Element { alias: Some(item), .. }) = old
            && !attributes.contains(Attributes::ACCESSOR)
        {
            self.heap.set_item(old.stored, item, stored);
            if attributes.contains(Attributes::WRITABLE) {
                element = Element { attributes, ..old };
            }
        }
        self.insert_sparse(object, index, element)?;
        if self.is_array(object) && index >= self.array_length(object) {
            let length = self.number(f64::from(index) + 1.0)?;
            self.heap.set_field(object, array::LENGTH, length);
        }
        if was_sparse && old.is_none() { self.make_dense_if_worthwhile(object) } else { Ok(()) }
    }

    /// Makes an element that exists another name for an item of a context.
    pub(crate) fn alias_element(
        &mut self,
        object: Value,
        index: u32,
        context: Value,
        item: u32,
    ) -> Result<()> {
        self.make_sparse(object)?;
        self.insert_sparse(
            object,
            index,
            Element { stored: context, attributes: Attributes::ALL, alias: Some(item) },
        )
    }

    pub(super) fn remove_sparse_element(&mut self, object: Value, index: u32) {
        self.sparse_mut(object).map(|sparse| sparse.elements.remove(&index));
    }

    /// Removes the elements from `length` on, from the last down to one that is permanent. Gives the length reached.
    pub(super) fn truncate_sparse_elements(&mut self, array: Value, length: u32) -> u32 {
        let Some(sparse) = self.sparse_mut(array) else { return length };
        let mut doomed = sparse.elements.range(length..);
        let permanent = doomed.rfind(|(_, element)| !element.attributes.contains(Attributes::CONFIGURABLE));
        let reached = permanent.map_or(length, |(index, _)| index + 1);
        sparse.elements.split_off(&reached);
        reached
    }

    pub(super) fn restrict_sparse_elements(&mut self, object: Value, lost: Attributes) {
        let Some(sparse) = self.sparse_mut(object) else { return };
        let mut elements = std::mem::take(&mut sparse.elements);
        for element in elements.values_mut() {
            element.attributes -= lost;
            if let Some(item) = element.alias.take_if(|_| lost.contains(Attributes::WRITABLE)) {
                element.stored = self.heap.item(element.stored, item);
            }
        }
        if let Some(sparse) = self.sparse_mut(object) {
            sparse.elements = elements;
        }
    }

    /// Sparse elements that are empty need no dictionary yet.
    pub(super) fn make_sparse(&mut self, object: Value) -> Result<()> {
        let (store, kind) = (self.elements(object), self.elements_kind(object));
        if !kind.is_fast() && !kind.is_locked() {
            return Ok(());
        }
        let indices = self.element_indices(object);
        self.heap.set_field(object, object::ELEMENTS, Value::EMPTY_FIXED_ARRAY);
        self.set_elements_kind(object, ElementsKind::Sparse)?;
        for index in indices {
            let stored = self.read_item(store, kind, index)?;
            self.insert_sparse(
                object,
                index,
                Element { stored, attributes: attributes_of_elements(kind), alias: None },
            )?;
        }
        Ok(())
    }

    fn insert_sparse(&mut self, object: Value, index: u32, element: Element) -> Result<()> {
        if self.sparse(object).is_none() {
            let origin = self.ledger.is_on.then(|| self.current_site()).flatten();
            let sparse = SparseElements { origin, ..SparseElements::default() };
            let dictionary = self.with_heap(|heap| heap.new_host_data(Box::new(sparse)))?;
            self.heap.set_field(object, object::ELEMENTS, dictionary);
        }
        let Some(sparse) = self.sparse_mut(object) else { return Ok(()) };
        sparse.is_unusual |= element.attributes != Attributes::ALL || element.alias.is_some();
        if sparse.elements.insert(index, element).is_none() { self.charge(ELEMENT_BYTES) } else { Ok(()) }
    }

    /// An array that is filled from its end starts out sparse, but should not stay so.
    fn make_dense_if_worthwhile(&mut self, object: Value) -> Result<()> {
        let (root, Some(sparse)) = (self.root_of(object), self.sparse(object)) else { return Ok(()) };
        let last = sparse.elements.last_key_value().map_or(0, |(index, _)| index + 1);
        let end = if self.is_array(object) { self.array_length(object) } else { last };
        let is_ordinary = !sparse.is_unusual && root.extensible && root.length_is_writable;
        if !is_ordinary
            || end > MAX_FAST_LENGTH
            || 2 * dictionary_size(sparse.elements.len() - 1) < end.into()
        {
            return Ok(());
        }
        let elements: Vec<_> =
            sparse.elements.iter().map(|(index, element)| (*index, element.stored)).collect();
        let least = if self.is_array(object) { ElementsKind::HoleySmi } else { ElementsKind::HoleyObject };
        let kind = elements.iter().fold(least, |kind, (_, value)| kind.join(self.kind_for(*value)));
        let store = self.new_elements(kind, end)?;
        for (index, value) in elements {
            self.write_item(store, kind, index, value);
        }
        self.heap.set_field(object, object::ELEMENTS, store);
        self.set_elements_kind(object, kind)
    }

    fn sparse(&self, object: Value) -> Option<&SparseElements> {
        self.heap.host_data(self.elements(object))
    }

    fn sparse_mut(&mut self, object: Value) -> Option<&mut SparseElements> {
        self.heap.host_data_mut(self.elements(object))
    }
}

/// How many words V8's hash table has for this many elements. Its rules compare that with a backing store.
pub(super) fn dictionary_size(elements: usize) -> u64 {
    3 * (elements as u64 + elements as u64 / 2).next_power_of_two().max(4)
}
