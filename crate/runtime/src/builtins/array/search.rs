//! The methods that look for an element. Typed arrays share them.

use super::ArrayLike;
use crate::builtins::support::{element_index, found_at, relative_index};
use crate::ledger::price;
use crate::objects::Direction;
use crate::{Arguments, Result, Value, Vm};
use bailout_heap::layout::{WORD, fixed_array, object};
use std::ops::Range;

pub fn at(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = ArrayLike::of_this(vm, call)?;
    element_index(vm.to_integer(call.get(0))?, array.length)
        .map_or(Ok(Value::UNDEFINED), |index| array.get(vm, index))
}

pub fn includes(array: ArrayLike, vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (wanted, mut range) = (call.get(0), searched_range(array, vm, call)?);
    // It differs from indexOf only for undefined and NaN, and in asking a proxy for elements that it does not have.
    let has_proxy = vm.assumptions.has_proxies && vm.chain(array.object).any(|holder| vm.is_proxy(holder));
    if !has_proxy && !wanted.is_undefined() && !vm.as_number(wanted).is_some_and(f64::is_nan) {
        return Ok(Value::boolean(find_first(array, vm, wanted, range)?.is_some()));
    }
    // A hole counts as undefined, so that search ends at the first one.
    while let Some(index) =
        if wanted.is_undefined() { range.next() } else { array.next_index(vm, &mut range, Direction::Up)? }
    {
        let element = array.get(vm, index)?;
        if vm.same_value_zero(element, wanted)? {
            return Ok(Value::TRUE);
        }
    }
    Ok(Value::FALSE)
}

pub fn index_of(array: ArrayLike, vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let range = searched_range(array, vm, call)?;
    let index = find_first(array, vm, call.get(0), range)?;
    found_at(vm, index)
}

pub fn last_index_of(array: ArrayLike, vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let last = if array.length > 0 && call.values.len() > 1 { vm.to_integer(call.get(1))? } else { -1.0 };
    let end = if last < 0.0 { array.length as f64 + last + 1.0 } else { last + 1.0 };
    let index = find_equal(array, vm, call.get(0), 0..array.length.min(end as u64), Direction::Down)?;
    found_at(vm, index)
}

fn searched_range(array: ArrayLike, vm: &mut Vm, call: &Arguments) -> Result<Range<u64>> {
    Ok(if array.length == 0 { 0..0 } else { relative_index(vm, call.get(1), array.length, 0)?..array.length })
}

fn find_first(array: ArrayLike, vm: &mut Vm, wanted: Value, range: Range<u64>) -> Result<Option<u64>> {
    if array.is_fast(vm) {
        return Ok(scan(vm, array.object, wanted, range.start as u32..range.end as u32)?.map(u64::from));
    }
    if let Some(typed) = vm
        .typed_array(array.object)
        .filter(|typed| u64::from(typed.length) == array.length && !typed.kind.holds_bigints())
    {
        let wanted = vm.as_number(wanted);
        return Ok(range.into_iter().find(|&index| Some(vm.typed_element(typed, index as u32)) == wanted));
    }
    find_equal(array, vm, wanted, range, Direction::Up)
}

fn find_equal(
    array: ArrayLike,
    vm: &mut Vm,
    wanted: Value,
    mut range: Range<u64>,
    direction: Direction,
) -> Result<Option<u64>> {
    while let Some((index, element)) = array.next(vm, &mut range, direction)? {
        if vm.strict_equals(element, wanted)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Reads the backing store of a fast array directly. A hole equals nothing in either form.
fn scan(vm: &mut Vm, array: Value, wanted: Value, range: Range<u32>) -> Result<Option<u32>> {
    let found = first_equal_item(vm, array, wanted, range.clone())?;
    vm.spend(u64::from(found.unwrap_or(range.end).saturating_sub(range.start)) * price::SEARCHED_ELEMENT);
    Ok(found)
}

fn first_equal_item(vm: &mut Vm, array: Value, wanted: Value, mut range: Range<u32>) -> Result<Option<u32>> {
    let items = vm.heap.memory.read(array.field(object::ELEMENTS)).field(fixed_array::ITEMS);
    let item = |vm: &Vm, index: u32| vm.heap.memory.read(items + index * WORD);
    let (kind, number) = (vm.elements_kind(array), vm.as_number(wanted));
    if kind.holds_doubles() {
        return Ok(range.find(|index| Some(vm.heap.memory.read_f64(items + index * 2 * WORD)) == number));
    }
    if number.is_some() && !(kind.holds_smis() && wanted.is_smi()) {
        return Ok(range.find(|&index| vm.as_number(item(vm, index)) == number));
    }
    if !vm.is_string(wanted) {
        return Ok(range.find(|&index| item(vm, index) == wanted));
    }
    for index in range {
        vm.poll_for_at_most(1)?;
        let other = item(vm, index);
        let are_unique = [other, wanted].map(|one| vm.shape_of(one)) == [Value::INTERNALIZED_STRING_SHAPE; 2];
        if other == wanted || (!are_unique && vm.strict_equals(other, wanted)?) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
