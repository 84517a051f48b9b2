//! The methods of typed arrays that work on the bytes.
//!
//! Converting an argument runs the program, which may resize or detach the buffer. So each method
//! looks at its array again before it touches an element.

use super::construct::{duplicate, species_create};
use super::{checked, typed};
use crate::builtins::array::{ArrayLike, checked_comparator, repeat_first, reverse_items, sort_with};
use crate::builtins::support::{element_index, relative_index, relative_range};
use crate::objects::Element;
use crate::{Address, Arguments, ElementsKind, Key, Result, TypedArray, Value, Vm};
use std::ops::Range;

pub fn at(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = checked(vm, call.this)?;
    let index = element_index(vm.to_integer(call.get(0))?, array.length.into());
    index.map_or(Ok(Value::UNDEFINED), |index| vm.get(call.this, Key::Index(index as u32)))
}

pub fn copy_within(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = checked(vm, call.this)?;
    let to = relative_index(vm, call.get(0), array.length.into(), 0)? as u32;
    let from = range_in(vm, array, call.get(1), call.get(2))?;
    let count = (from.len() as u32).min(array.length - to);
    if count > 0 {
        let array = checked(vm, call.this)?;
        let count = count.min(array.length.saturating_sub(from.start.max(to)));
        copy_elements(vm, array, from.start..from.start + count, array, to)?;
    }
    Ok(call.this)
}

pub fn fill(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = checked(vm, call.this)?;
    let element = vm.to_element(array.kind, call.get(0))?;
    let range = range_in(vm, array, call.get(1), call.get(2))?;
    let array = checked(vm, call.this)?;
    let range = range.start..range.end.min(array.length);
    if !range.is_empty() {
        vm.store_typed(array, range.start, element);
        repeat_first(bytes_of(vm, array, range), array.kind.element_size() as usize);
    }
    Ok(call.this)
}

pub fn reverse(vm: &mut Vm, value: Value) -> Result<Value> {
    let array = checked(vm, value)?;
    vm.poll_for_pass(array.length)?;
    reverse_items(bytes_of(vm, array, 0..array.length), array.kind.element_size() as usize);
    Ok(value)
}

pub fn set(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let offset = typed(vm, call.this).and_then(|_| vm.to_integer(call.get(1)))?;
    if offset < 0.0 {
        return Err(vm.range_error("offset is out of bounds"));
    }
    let target = checked(vm, call.this)?;
    let check_room = |vm: &mut Vm, count: u64| {
        let fits = offset + count as f64 <= f64::from(target.length);
        if fits { vm.poll_for_pass(count as u32) } else { Err(vm.range_error("offset is out of bounds")) }
    };
    if vm.typed_array(call.get(0)).is_some() {
        let mut source = checked(vm, call.get(0))?;
        check_room(vm, source.length.into())?;
        if source.buffer == target.buffer && source.kind != target.kind {
            let copy = duplicate(vm, call.get(0))?;
            source = checked(vm, copy)?;
        }
        copy_elements(vm, source, 0..source.length, target, offset as u32)?;
    } else {
        let source = ArrayLike::of(vm, call.get(0))?;
        check_room(vm, source.length)?;
        copy_values(vm, source, call.this, offset as u32)?;
    }
    Ok(Value::UNDEFINED)
}

pub fn slice(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let source = checked(vm, call.this)?;
    let range = range_in(vm, source, call.get(0), call.get(1))?;
    let result = species_create(vm, call.this, &[Value::smi(range.len() as i32)])?;
    if range.is_empty() {
        return Ok(result);
    }
    let (source, target) = (checked(vm, call.this)?, checked(vm, result)?);
    let range = range.start..range.end.min(source.length).max(range.start);
    if target.buffer == source.buffer {
        convert_elements(vm, source, range, target, 0);
    } else {
        copy_elements(vm, source, range, target, 0)?;
    }
    Ok(result)
}

pub fn subarray(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = typed(vm, call.this)?;
    let range = range_in(vm, array, call.get(0), call.get(1))?;
    let offset = array.byte_offset + range.start * array.kind.element_size();
    let arguments = [array.buffer, Value::smi(offset as i32), Value::smi(range.len() as i32)];
    let follows_the_end = call.get(1).is_undefined()
        && vm.is_resizable(array.buffer)
        && vm.window_of(call.this).is_some_and(|window| window.length.is_none());
    species_create(vm, call.this, if follows_the_end { &arguments[..2] } else { &arguments })
}

pub fn sort(vm: &mut Vm, value: Value, comparator: Value) -> Result<Value> {
    let (comparator, array) = (checked_comparator(vm, comparator)?, checked(vm, value)?);
    vm.charge(array.length as usize * size_of::<f64>())?;
    if array.kind.holds_bigints() {
        return sort_bigints(vm, value, comparator).map(|()| value);
    }
    let elements = (0..array.length).map(|index| vm.typed_element(array, index));
    let mut numbers: Vec<f64> =
        elements.map(|number| if number.is_nan() { f64::NAN } else { number }).collect();
    if let Some(comparator) = comparator {
        let values = numbers.iter().map(|&number| vm.number(number)).collect::<Result<Vec<_>>>()?;
        numbers =
            sort_with(vm, &values, comparator)?.into_iter().filter_map(|value| vm.as_number(value)).collect();
    } else {
        numbers.sort_unstable_by(f64::total_cmp);
    }
    let array = typed(vm, value)?;
    (0..array.length).zip(numbers).for_each(|(index, number)| vm.set_typed_element(array, index, number));
    Ok(value)
}

fn sort_bigints(vm: &mut Vm, value: Value, comparator: Option<Value>) -> Result<()> {
    let array = typed(vm, value)?;
    let sorted: Vec<u64> = if let Some(comparator) = comparator {
        let values =
            (0..array.length).map(|index| vm.typed_value(array, index)).collect::<Result<Vec<_>>>()?;
        sort_with(vm, &values, comparator)?.into_iter().map(|value| vm.bigint_bits(value)).collect()
    } else {
        // With its sign bit flipped, a signed integer sorts as an unsigned one.
        let flip = if array.kind == ElementsKind::BigInt64 { 1 << 63 } else { 0 };
        let mut keys: Vec<u64> =
            (0..array.length).map(|index| vm.bigint_element(array, index) as u64 ^ flip).collect();
        keys.sort_unstable();
        keys.into_iter().map(|key| key ^ flip).collect()
    };
    let array = typed(vm, value)?;
    (0..array.length).zip(sorted).for_each(|(index, bits)| vm.store_typed(array, index, Element::Bits(bits)));
    Ok(())
}

pub fn with(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let TypedArray { length, kind, .. } = checked(vm, call.this)?;
    let (index, element) = (vm.to_integer(call.get(0))?, vm.to_element(kind, call.get(1))?);
    let index = if index < 0.0 { index + f64::from(length) } else { index };
    if !(0.0..f64::from(typed(vm, call.this)?.length)).contains(&index) {
        return Err(vm.range_error("Invalid typed array index"));
    }
    let copy = duplicate(vm, call.this)?;
    let target = checked(vm, copy)?;
    vm.store_typed(target, index as u32, element);
    Ok(copy)
}

pub fn copy_values(vm: &mut Vm, source: ArrayLike, target: Value, start: u32) -> Result<()> {
    (0..source.length).try_for_each(|index| {
        vm.scope(|vm| {
            source
                .get(vm, index)
                .and_then(|value| vm.set_typed_property(target, Key::Index(start + index as u32), value))
        })
    })
}

pub fn copy_elements(
    vm: &mut Vm,
    source: TypedArray,
    range: Range<u32>,
    target: TypedArray,
    start: u32,
) -> Result<()> {
    if source.kind.holds_bigints() != target.kind.holds_bigints() {
        return Err(vm.mixed_bigint());
    }
    if source.kind != target.kind {
        convert_elements(vm, source, range, target, start);
        return Ok(());
    }
    let size = range.len() as u32 * source.kind.element_size();
    vm.heap.memory.copy(address_of(source, range.start), address_of(target, start), size);
    Ok(())
}

fn convert_elements(vm: &mut Vm, source: TypedArray, range: Range<u32>, target: TypedArray, start: u32) {
    for (to, from) in (start..).zip(range) {
        let element = match source.kind.holds_bigints() {
            true => Element::Bits(vm.bigint_element(source, from) as u64),
            false => Element::Number(vm.typed_element(source, from)),
        };
        vm.store_typed(target, to, element);
    }
}

fn range_in(vm: &mut Vm, array: TypedArray, start: Value, end: Value) -> Result<Range<u32>> {
    let range = relative_range(vm, start, end, array.length.into())?;
    vm.poll_for_pass((range.end - range.start) as u32)?;
    Ok(range.start as u32..range.end as u32)
}

fn address_of(array: TypedArray, index: u32) -> Address {
    array.data + index * array.kind.element_size()
}

fn bytes_of(vm: &mut Vm, array: TypedArray, range: Range<u32>) -> &mut [u8] {
    vm.heap.memory.bytes_mut(address_of(array, range.start), range.len() as u32 * array.kind.element_size())
}
