//! Making arrays, changing their length, and bulk operations on fast ones.

use super::elements::MAX_FAST_LENGTH;
use super::{Attempt, Denial};
use crate::ledger::price;
use crate::{ElementsKind, InstanceType, Key, Result, Site, Stop, Value, Vm};
use bailout_heap::Heap;
use bailout_heap::layout::{SHAPE, WORD, array, object, shape};
use std::ops::Range;

/// From this length on, `shift` moves the start of the store rather than all its elements.
const SHORTEST_TRIMMED: u32 = 64;

impl Vm {
    /// The hole stands for a missing element.
    #[inline]
    pub fn new_array(&mut self, values: &[Value]) -> Result<Value> {
        self.new_filled_array(self.kind_for_all(values), values)
    }

    /// What `Array(length)` makes.
    pub fn new_array_of_length(&mut self, site: Option<Site>, length: u32) -> Result<Value> {
        if length > MAX_FAST_LENGTH {
            let array = self.new_array(&[])?;
            return self.set_array_length(array, length).map(|()| array);
        }
        let least = if length == 0 { ElementsKind::PackedSmi } else { ElementsKind::HoleySmi };
        let Some(site) = site else { return self.new_array_of_kind(least, length) };
        self.new_array_at(site, least, |vm, kind| vm.new_array_of_kind(kind, length))
    }

    #[inline]
    pub fn array_length(&self, array: Value) -> u32 {
        let length = self.heap.field(array, array::LENGTH);
        length.as_smi().map_or_else(|| self.as_number(length).unwrap_or(0.0) as u32, i32::cast_unsigned)
    }

    /// Whether it is an array whose elements can be read and written in its store, with a hole meaning undefined.
    #[inline]
    pub fn is_fast_array(&self, value: Value) -> bool {
        let shape = self.shape_of(value);
        self.heap.type_in(shape) == InstanceType::Array
            && self.heap.kind_in(shape).is_fast()
            && self.heap.field(shape, shape::PROTOTYPE) == self.realm.array_prototype
            && self.assumptions.no_elements_on_prototypes
    }

    /// The hole if the fast array has no such element.
    #[inline]
    pub fn array_element(&mut self, fast: Value, index: u32) -> Result<Value> {
        if index >= self.heap.count(fast, array::LENGTH) {
            return Ok(Value::HOLE);
        }
        self.read_item(self.elements(fast), self.elements_kind(fast), index)
    }

    pub fn array_elements(&mut self, fast: Value, range: Range<u32>) -> Result<Vec<Value>> {
        range.take(MAX_FAST_LENGTH as usize).map(|index| self.array_element(fast, index)).collect()
    }

    /// Appends a value, or a hole, to a fast array or to one that the program has not seen yet.
    #[inline]
    pub fn array_push(&mut self, array: Value, value: Value) -> Result<()> {
        let (kind, store, length) =
            (self.elements_kind(array), self.elements(array), self.array_length(array));
        if kind.is_fast() && length < self.heap.capacity(store) && kind.join(self.kind_for(value)) == kind {
            self.write_item(store, kind, length, value);
            self.heap.set_field(array, array::LENGTH, Value::smi(length as i32 + 1));
            return Ok(());
        }
        self.push_with_change(array, length, value)
    }

    #[inline(never)]
    fn push_with_change(&mut self, array: Value, length: u32, value: Value) -> Result<()> {
        match length {
            u32::MAX => Err(self.range_error(INVALID_LENGTH)),
            length if value == Value::HOLE => self.set_array_length(array, length + 1),
            length => self.write_element(array, length, value),
        }
    }

    /// Appends all of a fast array at once, if it has no holes and the result keeps its kind. Gives whether it did.
    pub(crate) fn append_packed(&mut self, array: Value, source: Value) -> Result<bool> {
        let (kind, count, length) =
            (self.elements_kind(source), self.array_length(source), self.array_length(array));
        if kind.is_holey()
            || kind.holds_doubles()
            || count == 0
            || length.saturating_add(count) > MAX_FAST_LENGTH
        {
            return Ok(false);
        }
        // An array of objects may hold only numbers, which must not widen the result.
        let first = self.heap.item(self.elements(source), 0);
        let joined = self.elements_kind(array).is_fast().then(|| self.elements_kind(array).join(kind));
        if self.kind_for(first) != kind || joined.is_none_or(ElementsKind::holds_doubles) {
            return Ok(false);
        }
        self.spend(u64::from(count) * price::STEP);
        self.poll_for_at_most(count)?;
        self.transition_elements(array, kind)?;
        self.reserve_elements(array, length + count)?;
        let [from, to] = [(source, 0), (array, length)]
            .map(|(list, at)| Heap::item_address(self.elements(list), at, WORD));
        self.heap.memory.copy(from, to, count * WORD);
        self.heap.set_field(array, array::LENGTH, Value::smi((length + count) as i32));
        Ok(true)
    }

    pub fn array_pop(&mut self, fast: Value) -> Result<Value> {
        let Some(last) = self.heap.count(fast, array::LENGTH).checked_sub(1) else {
            return Ok(Value::UNDEFINED);
        };
        let value = self.array_element(fast, last)?;
        self.write_item(self.elements(fast), self.elements_kind(fast), last, Value::HOLE);
        self.heap.set_field(fast, array::LENGTH, Value::smi(last as i32));
        Ok(if value == Value::HOLE { Value::UNDEFINED } else { self.root(value) })
    }

    pub fn array_slice(&mut self, fast: Value, range: Range<u32>) -> Result<Value> {
        let (kind, count) =
            (self.elements_kind(fast), range.end.min(self.array_length(fast)).saturating_sub(range.start));
        let slice = self.new_array_of_kind(kind, count)?;
        self.move_items(kind, (self.elements(fast), range.start), (self.elements(slice), 0), count);
        Ok(slice)
    }

    /// Replaces `delete_count` elements of a fast array with `items`.
    pub fn array_splice(
        &mut self,
        fast: Value,
        start: u32,
        delete_count: u32,
        items: &[Value],
    ) -> Result<()> {
        let old_length = self.array_length(fast);
        let start = start.min(old_length);
        let tail = start + delete_count.min(old_length - start);
        let new_tail = start.saturating_add(items.len() as u32);
        let new_length = new_tail.saturating_add(old_length - tail);
        if new_length > MAX_FAST_LENGTH {
            return Err(self.stop(Stop::Memory));
        }
        if new_tail == 0 && new_length >= SHORTEST_TRIMMED {
            let trimmed =
                self.heap.trim_store(self.elements(fast), tail, self.elements_kind(fast).element_size());
            self.heap.set_field(fast, object::ELEMENTS, trimmed);
            self.heap.set_field(fast, array::LENGTH, Value::smi(new_length as i32));
            return Ok(());
        }
        self.transition_elements(fast, self.kind_for_all(items))?;
        self.reserve_elements(fast, new_length)?;
        let (store, kind) = (self.elements(fast), self.elements_kind(fast));
        if tail != new_tail {
            self.move_items(kind, (store, tail), (store, new_tail), old_length - tail);
        }
        for (index, &item) in (start..).zip(items) {
            self.write_item(store, kind, index, item);
        }
        self.clear_items(store, kind, new_length..old_length);
        self.heap.set_field(fast, array::LENGTH, Value::smi(new_length as i32));
        Ok(())
    }

    /// Assigns to `length` as strict code does.
    pub fn set_array_length(&mut self, array: Value, length: u32) -> Result<()> {
        self.assign_array_length(array, length).and_then(|denial| self.enforce(denial, true))
    }

    pub(super) fn assign_array_length(&mut self, array: Value, length: u32) -> Attempt {
        let old_length = self.array_length(array);
        if !self.root_of(array).length_is_writable {
            return Ok(Some(Denial::ReadOnly { object: array, key: self.names.length }));
        }
        if length > MAX_FAST_LENGTH || (self.elements_kind(array).is_locked() && length != old_length) {
            self.make_sparse(array)?;
        }
        let (store, kind) = (self.elements(array), self.elements_kind(array));
        let mut reached = length;
        if !kind.is_fast() {
            reached = self.truncate_sparse_elements(array, length);
        } else if length > old_length {
            self.transition_elements(array, ElementsKind::HoleySmi)?;
            self.reserve_elements(array, length)?;
        } else if length < self.heap.capacity(store) / 4 && self.heap.capacity(store) > 256 {
            self.resize_elements(array, length)?;
        } else {
            self.clear_items(store, kind, length..old_length);
        }
        let tagged = self.number(reached.into())?;
        self.heap.set_field(array, array::LENGTH, tagged);
        Ok((reached != length).then(|| Denial::CannotDelete { object: array, key: Key::Index(reached - 1) }))
    }

    pub(super) fn valid_array_length(&mut self, value: Value) -> Result<u32> {
        let length = self.to_uint32(value)?;
        if f64::from(length) == self.to_number(value)? {
            Ok(length)
        } else {
            Err(self.range_error(INVALID_LENGTH))
        }
    }

    /// Full of holes, which the caller must fill unless the kind is holey.
    #[inline]
    pub(crate) fn new_array_of_kind(&mut self, kind: ElementsKind, length: u32) -> Result<Value> {
        let store = self.new_elements(kind, length)?;
        let array = self.make(|heap| heap.allocate(array::SIZE))?;
        self.heap.set_field(
            array,
            SHAPE,
            self.realm.array_shapes[(kind as usize).min(ElementsKind::Sparse as usize)],
        );
        self.heap.set_field(array, object::PROPERTIES, Value::EMPTY_FIXED_ARRAY);
        self.heap.set_field(array, object::ELEMENTS, store);
        self.heap.set_field(array, array::LENGTH, Value::smi(length as i32));
        Ok(array)
    }

    pub(crate) fn new_filled_array(&mut self, kind: ElementsKind, values: &[Value]) -> Result<Value> {
        if values.len() > MAX_FAST_LENGTH as usize {
            return Err(self.stop(Stop::Memory));
        }
        let array = self.new_array_of_kind(kind, values.len() as u32)?;
        let store = self.elements(array);
        for (index, &value) in (0..).zip(values) {
            self.write_item(store, kind, index, value);
        }
        Ok(array)
    }

    #[inline]
    pub(super) fn kind_for_all(&self, values: &[Value]) -> ElementsKind {
        // The bits of the kinds: holey, then doubles, then objects.
        let bits = values.iter().fold(0, |bits, &value| bits | self.kind_for(value) as u8);
        let widest = if bits & ElementsKind::PackedObject as u8 == 0 {
            bits
        } else {
            bits & !(ElementsKind::PackedDouble as u8)
        };
        ElementsKind::from_repr(widest).unwrap_or(ElementsKind::HoleyObject)
    }

    #[inline]
    pub(crate) fn reserve_elements(&mut self, array: Value, length: u32) -> Result<()> {
        let capacity = self.heap.capacity(self.elements(array));
        if length <= capacity {
            Ok(())
        } else {
            self.resize_elements(array, length.max(capacity + capacity / 2).min(MAX_FAST_LENGTH))
        }
    }

    fn move_items(&mut self, kind: ElementsKind, from: (Value, u32), to: (Value, u32), count: u32) {
        let address = |(store, index)| Heap::item_address(store, index, kind.element_size());
        self.spend(u64::from(count) * price::ELEMENT);
        self.heap.memory.copy(address(from), address(to), count.saturating_mul(kind.element_size()));
    }
}

const INVALID_LENGTH: &str = "Invalid array length";
