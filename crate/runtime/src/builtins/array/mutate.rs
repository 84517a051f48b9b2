//! The methods that change an array in place.

use super::like::{ArrayLike, check_growth, first_of_either};
use super::species_of;
use crate::builtins::support::{or_undefined, relative_index, relative_range};
use crate::ledger::price;
use crate::objects::Direction;
use crate::{Arguments, Result, Value, Vm};
use bailout_heap::layout::{WORD, fixed_array, object};
use std::ops::Range;

/// Whether a push changes nothing but one element and the length.
pub fn has_room(vm: &Vm, call: &Arguments) -> bool {
    let (array, &[value]) = (call.this, call.values) else { return false };
    let kind = vm.elements_kind(array);
    // These shapes leave out `Array.prototype`, whose elements are watched.
    kind.is_fast()
        && vm.shape_of(array) == vm.realm.array_shapes[kind as usize]
        && vm.assumptions.no_elements_on_prototypes
        && kind.join(vm.kind_for(value)) == kind
        && vm.array_length(array) < vm.heap.capacity(vm.elements(array))
}

pub fn push(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if vm.is_fast_array(call.this) {
        call.values.iter().try_for_each(|&value| vm.array_push(call.this, value))?;
        return vm.number(vm.array_length(call.this).into());
    }
    let array = ArrayLike::of_this(vm, call)?;
    replace(array, vm, array.length..array.length, call.values)
}

pub fn pop(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if vm.is_fast_array(call.this) {
        return vm.array_pop(call.this).map(or_undefined);
    }
    let array = ArrayLike::of_this(vm, call)?;
    take(array, vm, array.length.saturating_sub(1))
}

pub fn shift(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    take(ArrayLike::of_this(vm, call)?, vm, 0)
}

pub fn unshift(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    replace(ArrayLike::of_this(vm, call)?, vm, 0..0, call.values)
}

pub fn splice(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = ArrayLike::of_this(vm, call)?;
    let removed = spliced_range(array, vm, call)?;
    let species = species_of(vm, array.object)?;
    let result = super::copy::copy_range(array, vm, removed.clone(), species)?;
    replace(array, vm, removed, call.rest(2))?;
    Ok(result)
}

/// What the first two arguments of `splice` select.
pub fn spliced_range(array: ArrayLike, vm: &mut Vm, call: &Arguments) -> Result<Range<u64>> {
    let start = relative_index(vm, call.get(0), array.length, 0)?;
    let count = match call.values {
        [] => 0,
        [_] => array.length - start,
        [_, count, ..] => (vm.to_integer(*count)? as u64).min(array.length - start),
    };
    check_growth(vm, array.length - count + call.rest(2).len() as u64)?;
    Ok(start..start + count)
}

fn take(array: ArrayLike, vm: &mut Vm, index: u64) -> Result<Value> {
    let element = if array.length == 0 { Value::UNDEFINED } else { array.get(vm, index)? };
    replace(array, vm, index..array.length.min(index + 1), &[])?;
    Ok(element)
}

/// Puts `items` in place of a range of elements, and gives the new length.
fn replace(array: ArrayLike, vm: &mut Vm, range: Range<u64>, items: &[Value]) -> Result<Value> {
    let tail = array.length - range.end;
    let items_end = range.start + items.len() as u64;
    let length = check_growth(vm, items_end + tail)?;
    if array.is_fast(vm) {
        vm.array_splice(array.object, range.start as u32, (range.end - range.start) as u32, items)?;
        return vm.number(length as f64);
    }
    if items_end != range.end {
        array.shift_elements(vm, range.end, items_end, tail, items_end > range.end)?;
    }
    array.delete_range(vm, length.min(array.length)..array.length, Direction::Down)?;
    (range.start..).zip(items).try_for_each(|(index, &item)| array.put(vm, index, Some(item)))?;
    array.set_length(vm, length)
}

pub fn fill(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = ArrayLike::of_this(vm, call)?;
    let mut range = relative_range(vm, call.get(1), call.get(2), array.length)?;
    if !array.is_fast(vm) {
        range.try_for_each(|index| array.put(vm, index, Some(call.get(0))))?;
    } else if !range.is_empty() {
        // The first store settles the elements kind, and the rest are copies of its bytes.
        array.put(vm, range.start, Some(call.get(0)))?;
        vm.spend((range.end - range.start) * price::ELEMENT);
        let (bytes, size) = element_bytes(vm, array.object, range);
        repeat_first(bytes, size);
    }
    Ok(array.object)
}

pub fn reverse(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = ArrayLike::of_this(vm, call)?;
    if array.is_fast(vm) {
        let (bytes, size) = element_bytes(vm, array.object, 0..array.length);
        reverse_items(bytes, size);
        return Ok(array.object);
    }
    let from_start = |vm: &mut Vm, lows: Range<u64>| vm.next_index(array.object, lows, Direction::Up);
    let from_end = |vm: &mut Vm, lows: Range<u64>| {
        let highs = array.length - lows.end..array.length - lows.start;
        Ok(vm.next_index(array.object, highs, Direction::Down)?.map(|high| array.length - 1 - high))
    };
    let mut lows = 0..array.length / 2;
    while let Some(low) = first_of_either(vm, lows.clone(), Direction::Up, [&from_start, &from_end])? {
        lows.start = low + 1;
        let high = array.length - 1 - low;
        let (first, second) = (array.find(vm, low)?, array.find(vm, high)?);
        if first.is_some() || second.is_some() {
            array.put(vm, low, second)?;
            array.put(vm, high, first)?;
        }
    }
    Ok(array.object)
}

pub fn copy_within(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = ArrayLike::of_this(vm, call)?;
    let to = relative_index(vm, call.get(0), array.length, 0)?;
    let from = relative_range(vm, call.get(1), call.get(2), array.length)?;
    let count = (from.end - from.start).min(array.length - to);
    array.shift_elements(vm, from.start, to, count, from.start < to && to < from.start + count)?;
    Ok(array.object)
}

/// Part of the backing store of a fast array, and the size of an element.
fn element_bytes(vm: &mut Vm, array: Value, range: Range<u64>) -> (&mut [u8], usize) {
    let size = if vm.elements_kind(array).holds_doubles() { 2 * WORD } else { WORD };
    let store = vm.heap.memory.read(array.field(object::ELEMENTS));
    let start = store.field(fixed_array::ITEMS + range.start as u32 * size);
    (vm.heap.memory.bytes_mut(start, (range.end - range.start) as u32 * size), size as usize)
}

pub fn repeat_first(bytes: &mut [u8], item_size: usize) {
    let mut filled = item_size;
    while filled < bytes.len() {
        bytes.copy_within(..filled.min(bytes.len() - filled), filled);
        filled *= 2;
    }
}

pub fn reverse_items(bytes: &mut [u8], item_size: usize) {
    match item_size {
        1 => bytes.reverse(),
        2 => bytes.as_chunks_mut::<2>().0.reverse(),
        4 => bytes.as_chunks_mut::<4>().0.reverse(),
        _ => bytes.as_chunks_mut::<8>().0.reverse(),
    }
}
