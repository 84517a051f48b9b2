//! Typed arrays and their elements.

use super::buffers::Window;
use super::{Attempt, Denial};
use crate::builtins::number_text::{number_to_string, string_to_number};
use crate::{Address, Descriptor, ElementsKind, InstanceType, Key, Result, Value, Vm, number};
use bailout_heap::Root;
use bailout_heap::layout::typed_array;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypedArray {
    pub kind: ElementsKind,
    pub length: u32,
    pub buffer: Value,
    pub byte_offset: u32,
    pub data: Address,
}

/// A value after the conversion that a typed array asks for.
#[derive(Clone, Copy)]
pub enum Element {
    Number(f64),
    /// The low 64 bits of a BigInt.
    Bits(u64),
}

impl Vm {
    /// The caller has checked that the elements lie within the buffer. Without a length, the array
    /// reaches to the end of the buffer, however that is resized.
    pub fn new_typed_array(
        &mut self,
        prototype: Value,
        kind: ElementsKind,
        buffer: Value,
        byte_offset: u32,
        length: Option<u32>,
    ) -> Result<Value> {
        let shape = self
            .root_shape(Root { elements_kind: kind, ..Root::new(InstanceType::TypedArray, prototype, 0) })?;
        let array = self.new_object_of_shape(shape)?;
        self.heap.set_field(array, typed_array::BUFFER, buffer);
        self.add_view(buffer, array, Window { offset: byte_offset, length });
        Ok(array)
    }

    #[inline]
    pub fn typed_array(&self, value: Value) -> Option<TypedArray> {
        (self.instance_type(value) == InstanceType::TypedArray).then(|| {
            let buffer = self.heap.field(value, typed_array::BUFFER);
            let data = self.heap.memory.read_u32(value.field(typed_array::DATA));
            let (kind, length) = (self.elements_kind(value), self.heap.count(value, typed_array::LENGTH));
            TypedArray {
                kind,
                length,
                buffer,
                byte_offset: data.wrapping_sub(self.buffer_start(buffer)),
                data,
            }
        })
    }

    pub fn typed_value(&mut self, array: TypedArray, index: u32) -> Result<Value> {
        if array.kind.holds_bigints() {
            return self.new_bigint(self.bigint_element(array, index).into());
        }
        self.number(self.typed_element(array, index))
    }

    pub fn to_element(&mut self, kind: ElementsKind, value: Value) -> Result<Element> {
        if kind.holds_bigints() {
            return self.to_bigint(value).map(|integer| Element::Bits(self.bigint_bits(integer)));
        }
        self.to_number(value).map(Element::Number)
    }

    pub fn store_typed(&mut self, array: TypedArray, index: u32, element: Element) {
        match element {
            Element::Number(number) => self.set_typed_element(array, index, number),
            Element::Bits(bits) => {
                self.heap.memory.write_u64(array.data.wrapping_add(index.wrapping_mul(8)), bits)
            }
        }
    }

    /// Of an array of BigInts.
    pub fn bigint_element(&self, array: TypedArray, index: u32) -> i128 {
        let bits = self.heap.memory.read_u64(array.data.wrapping_add(index.wrapping_mul(8)));
        if array.kind == ElementsKind::BigInt64 { bits.cast_signed().into() } else { bits.into() }
    }

    /// Of an array of numbers.
    #[inline]
    pub fn typed_element(&self, array: TypedArray, index: u32) -> f64 {
        self.read_typed(array.kind, array.data, index)
    }

    #[inline]
    pub fn set_typed_element(&mut self, array: TypedArray, index: u32, number: f64) {
        self.write_typed(array.kind, array.data, index, number);
    }

    #[inline(always)]
    pub(crate) fn read_typed(&self, kind: ElementsKind, data: Address, index: u32) -> f64 {
        let (memory, at) = (&self.heap.memory, |size: u32| data.wrapping_add(index.wrapping_mul(size)));
        match kind {
            ElementsKind::Int8 => memory.read_u8(at(1)).cast_signed().into(),
            ElementsKind::Int16 => memory.read_u16(at(2)).cast_signed().into(),
            ElementsKind::Uint16 => memory.read_u16(at(2)).into(),
            ElementsKind::Int32 => memory.read_u32(at(4)).cast_signed().into(),
            ElementsKind::Uint32 => memory.read_u32(at(4)).into(),
            ElementsKind::Float32 => f32::from_bits(memory.read_u32(at(4))).into(),
            ElementsKind::Float64 => memory.read_f64(at(8)),
            _ => memory.read_u8(at(1)).into(),
        }
    }

    #[inline(always)]
    pub(crate) fn write_typed(&mut self, kind: ElementsKind, data: Address, index: u32, number: f64) {
        let (memory, at) = (&mut self.heap.memory, |size: u32| data.wrapping_add(index.wrapping_mul(size)));
        match kind {
            ElementsKind::Uint8Clamped => memory.write_u8(at(1), number.round_ties_even() as u8),
            ElementsKind::Int16 | ElementsKind::Uint16 => {
                memory.write_u16(at(2), number::to_int32(number) as u16)
            }
            ElementsKind::Int32 | ElementsKind::Uint32 => {
                memory.write_u32(at(4), number::to_int32(number) as u32)
            }
            ElementsKind::Float32 => memory.write_u32(at(4), (number as f32).to_bits()),
            ElementsKind::Float64 => memory.write_f64(at(8), number),
            _ => memory.write_u8(at(1), number::to_int32(number) as u8),
        }
    }

    /// A typed array keeps to itself every key that spells a number, whether it has that element or not.
    #[inline]
    pub(crate) fn is_typed_array_key(&self, object: Value, key: Key) -> bool {
        self.instance_type(object) == InstanceType::TypedArray && self.spells_number(key)
    }

    pub(crate) fn spells_number(&self, key: Key) -> bool {
        let Key::Name(name) = key else { return true };
        let may_start_number =
            |&unit: &u16| u8::try_from(unit).is_ok_and(|byte| b"-0123456789IN".contains(&byte));
        if self.is_symbol(name) || !self.units(name).first().is_some_and(may_start_number) {
            return false;
        }
        let text = self.text(name);
        text == "-0" || number_to_string(string_to_number(self.units(name))) == text
    }

    pub(crate) fn set_typed_property(&mut self, object: Value, key: Key, value: Value) -> Result<()> {
        let element = self.to_element(self.elements_kind(object), value)?;
        if let (Some(array), Key::Index(index)) = (self.typed_array(object), key)
            && index < array.length
        {
            self.store_typed(array, index, element);
        }
        Ok(())
    }

    pub(super) fn define_typed_property(
        &mut self,
        object: Value,
        key: Key,
        descriptor: Descriptor,
    ) -> Attempt {
        if self.find_own(object, key)?.is_none() {
            return Ok(Some(Denial::Because("Invalid typed array index")));
        }
        let flags = [descriptor.writable, descriptor.enumerable, descriptor.configurable];
        if flags.contains(&Some(false)) || descriptor.getter.is_some() || descriptor.setter.is_some() {
            return Ok(Some(Denial::CannotRedefine(key)));
        }
        descriptor.value.map_or(Ok(()), |value| self.set_typed_property(object, key, value)).map(|()| None)
    }
}
