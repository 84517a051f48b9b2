//! The fast paths of making objects and of reading and writing them.

use super::calls::List;
use super::cursor::Cursor;
use crate::interpreter::operation::Code;
use crate::speculation::FieldRepresentation;
use crate::{Address, Slot, Transfer, Value};
use bailout_bytecode::Opcode;
use bailout_heap::Heap;
use bailout_heap::layout::{
    ALIGNMENT, SHAPE, WORD, array, context, fixed_array, function, heap_number, object, typed_array,
};

impl Cursor<'_> {
    #[inline(always)]
    pub(super) fn create_object(&mut self, shape: Value, size: u32) -> Option<()> {
        let object = self.new_receiver(shape, size, Value::EMPTY_FIXED_ARRAY)?;
        for word in object::HEADER_SIZE / WORD..size / WORD {
            self.write(object.field(word * WORD), Value::UNDEFINED);
        }
        self.finish(object)
    }

    #[inline(always)]
    pub(super) fn create_iterator_result(&mut self) -> Option<()> {
        let size = (object::HEADER_SIZE + 2 * WORD).next_multiple_of(ALIGNMENT);
        let result =
            self.new_receiver(self.vm.realm.iterator_result_shape, size, Value::EMPTY_FIXED_ARRAY)?;
        for (index, value) in (0..).zip([self.first(), self.operation().expected, Value::UNDEFINED]) {
            self.write(result.field(object::HEADER_SIZE + index * WORD), value);
        }
        self.finish(result)
    }

    #[inline(always)]
    pub(super) fn create_closure(&mut self) -> Option<()> {
        let closure =
            self.new_receiver(self.operation().expected, function::SIZE, Value::EMPTY_FIXED_ARRAY)?;
        self.write(closure.field(function::CONTEXT), self.first());
        self.write(closure.field(function::SHARED), self.operation().data);
        self.write(closure.field(function::PROTOTYPE), Value::HOLE);
        self.finish(closure)
    }

    #[inline(always)]
    pub(super) fn create_context(&mut self) -> Option<()> {
        let slots = self.operation().extra;
        let context = self.new_store(Value::CONTEXT_SHAPE, slots + 1, WORD)?;
        self.write(context.field(context::PARENT), self.first());
        for slot in 0..slots {
            self.write(context.field(context::SLOTS + slot * WORD), Value::HOLE);
        }
        self.finish(context)
    }

    /// Giving up halfway leaves only garbage behind.
    #[inline(always)]
    pub(super) fn create_array(&mut self) -> Option<()> {
        let (values, kind) = (self.list(), self.operation().kind);
        let store = match values.count {
            0 => Value::EMPTY_FIXED_ARRAY,
            count if kind.holds_doubles() => self.new_store(Value::DOUBLE_ARRAY_SHAPE, count, 8)?,
            count => self.new_store(Value::FIXED_ARRAY_SHAPE, count, WORD)?,
        };
        for index in 0..values.count {
            let value = self.list_item(values, index);
            if kind.holds_doubles() {
                let number = self.number(value)?;
                self.with_vm(|vm| vm.heap.set_double_item(store, index, Some(number)));
            } else if value.is_smi() || !kind.holds_smis() {
                self.write(Heap::item_address(store, index, WORD), value);
            } else {
                return None;
            }
        }
        let array = self.new_receiver(self.operation().expected, array::SIZE, store)?;
        self.write(array.field(object::PROPERTIES), self.operation().data);
        self.write(array.field(array::LENGTH), Value::smi(values.count as i32));
        self.finish(array)
    }

    #[inline(always)]
    pub(super) fn expected_object(&self) -> Option<Value> {
        self.has_shape(self.first(), self.operation().expected).then_some(self.first())
    }

    #[inline(always)]
    pub(super) fn get_out_of_object_field(&mut self) -> Option<()> {
        let properties = self.field(self.expected_object()?, object::PROPERTIES);
        self.finish(self.field(properties, self.operation().data))
    }

    #[inline(always)]
    pub(super) fn get_constant(&mut self) -> Option<()> {
        let shape =
            if self.first().is_smi() { Value::HEAP_NUMBER_SHAPE } else { self.field(self.first(), SHAPE) };
        if shape == self.operation().expected { self.finish(Value(self.operation().data)) } else { None }
    }

    #[inline(always)]
    pub(super) fn get_double_field(&mut self) -> Option<()> {
        let boxed = self.field(self.expected_object()?, self.operation().data);
        let copy = self.new_heap_number(self.load(boxed.field(heap_number::VALUE)))?;
        self.finish(copy)
    }

    /// Gives the object.
    #[inline(always)]
    pub(super) fn set_field(&mut self, is_new: bool) -> Option<Value> {
        const SMI: u8 = FieldRepresentation::Smi as u8;
        const DOUBLE: u8 = FieldRepresentation::Double as u8;
        const HEAP_OBJECT: u8 = FieldRepresentation::HeapObject as u8;
        let (object, value, class) = (self.expected_object()?, self.second(), self.operation().data);
        let address = object.field(self.operation().list as u32);
        match self.operation().seen {
            SMI if !value.is_smi() => return None,
            HEAP_OBJECT if value.is_smi() || (class != 0 && !self.has_shape(value, Value(class))) => {
                return None;
            }
            DOUBLE if is_new => {
                let boxed = self.new_heap_number(self.number(value)?)?;
                self.write(address, boxed);
            }
            DOUBLE => self.write(self.read(address).field(heap_number::VALUE), self.number(value)?),
            _ => self.write(address, value),
        }
        self.advance(1).and(Some(object))
    }

    #[inline(always)]
    pub(super) fn add_field(&mut self) -> Option<()> {
        let next_shape = self.operation().extra;
        let object = self.set_field(true)?;
        self.write(object.field(SHAPE), next_shape);
        Some(())
    }

    #[inline(always)]
    pub(super) fn get_named(&mut self, exit: &mut Option<Transfer>) -> Option<()> {
        let (cache, object) = (self.operation().data, self.first());
        let name = self.vm.name_at(cache)?;
        match self.with_vm(|vm| vm.try_load_named(cache, object, name)) {
            Some(Slot::Data(value)) => self.finish(value),
            // A named load has no second input, except that `super` gives its receiver there.
            Some(Slot::Accessor { getter, .. }) => {
                self.enter(getter, self.second(), Value::UNDEFINED, List { start: 0, count: 0 }, exit)
            }
            None if self.operation().opcode == Opcode::GetNamed => self.load_by_cache(name),
            None => None,
        }
    }

    #[inline(always)]
    pub(super) fn set_named(&mut self, exit: &mut Option<Transfer>) -> Option<()> {
        let (cache, object) = (self.operation().data, self.first());
        let (name, value) = (self.vm.name_at(cache)?, self.second());
        match self.with_vm(|vm| vm.try_store_named(cache, object, name, value))? {
            None => self.advance(1),
            Some(setter) => self.enter(
                setter,
                object,
                Value::UNDEFINED,
                List { start: self.operation().second, count: 1 },
                exit,
            ),
        }
    }

    /// An element access that its fast path did not cover goes by its cache. Now and then it goes the
    /// slow way instead, to be quickened for the arrays that it meets by now.
    #[inline(always)]
    pub(super) fn count_detour(&mut self) -> Option<()> {
        let operation = self.operation_mut();
        operation.seen = operation.seen.wrapping_add(1);
        if operation.seen == 0 {
            operation.code = Code::Slow;
            return None;
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn get_keyed(&mut self) -> Option<()> {
        self.load_by_cache(self.second())
    }

    #[inline(always)]
    pub(super) fn set_keyed(&mut self) -> Option<()> {
        self.publish_frame();
        let (cache, object, key, value) = (self.operation().data, self.first(), self.second(), self.third());
        let setter = self.with_vm(|vm| vm.try_store(cache, object, key, value))?;
        if setter.is_none() { self.advance(1) } else { None }
    }

    #[inline(always)]
    pub(super) fn get_tagged_element(&mut self) -> Option<()> {
        self.finish_unless_hole(self.read(self.element_address(WORD)?))
    }

    #[inline(always)]
    pub(super) fn get_double_element(&mut self) -> Option<()> {
        // The hole is a NaN.
        let number = Some(self.load::<f64>(self.element_address(8)?)).filter(|number| !number.is_nan())?;
        let value = self.new_heap_number(number)?;
        self.finish(value)
    }

    #[inline(always)]
    pub(super) fn get_typed_element(&mut self) -> Option<()> {
        let (array, index) = self.array_and_index()?;
        let kind = self.operation().kind;
        let number = self.vm.read_typed(kind, self.load(array.field(typed_array::DATA)), index);
        let value = if kind.is_float() { self.new_heap_number(number)? } else { self.tag(number)? };
        self.finish(value)
    }

    #[inline(always)]
    pub(super) fn set_tagged_element(&mut self) -> Option<()> {
        self.write(self.element_address(WORD)?, self.third());
        self.advance(1)
    }

    #[inline(always)]
    pub(super) fn set_double_element(&mut self) -> Option<()> {
        self.write(self.element_address(8)?, self.number(self.third()).filter(|number| !number.is_nan())?);
        self.advance(1)
    }

    #[inline(always)]
    pub(super) fn set_typed_element(&mut self) -> Option<()> {
        let (array, index) = self.array_and_index()?;
        let (kind, data) = (self.operation().kind, self.load(array.field(typed_array::DATA)));
        let number = self.number(self.third())?;
        self.with_vm(|vm| vm.write_typed(kind, data, index, number));
        self.advance(1)
    }

    #[inline(always)]
    fn load_by_cache(&mut self, key: Value) -> Option<()> {
        self.publish_frame();
        let (cache, object) = (self.operation().data, self.first());
        match self.with_vm(|vm| vm.try_load(cache, object, key))? {
            Slot::Data(value) => self.finish(value),
            Slot::Accessor { .. } => None,
        }
    }

    /// An array or typed array of an expected shape, and an index within its length.
    #[inline(always)]
    fn array_and_index(&self) -> Option<(Value, u32)> {
        let (array, index, operation) = (self.first(), self.second(), self.operation());
        let is_expected =
            self.has_shape(array, operation.expected) || self.has_shape(array, Value(operation.extra));
        (is_expected && index.is_smi() && index.0 < self.field(array, array::LENGTH).0)
            .then_some((array, index.0 >> 1))
    }

    #[inline(always)]
    fn element_address(&self, item_size: u32) -> Option<Address> {
        let (array, index) = self.array_and_index()?;
        Some(Heap::item_address(self.field(array, object::ELEMENTS), index, item_size))
    }

    #[inline(always)]
    fn new_receiver(&mut self, shape: Value, size: u32, elements: Value) -> Option<Value> {
        let object = self.allocate(shape, size)?;
        self.write(object.field(object::PROPERTIES), Value::EMPTY_FIXED_ARRAY);
        self.write(object.field(object::ELEMENTS), elements);
        Some(object)
    }

    #[inline(always)]
    fn new_store(&mut self, shape: Value, capacity: u32, item_size: u32) -> Option<Value> {
        let store =
            self.allocate(shape, (fixed_array::ITEMS + capacity * item_size).next_multiple_of(ALIGNMENT))?;
        self.write(store.field(fixed_array::CAPACITY), Value::smi(capacity as i32));
        Some(store)
    }
}
