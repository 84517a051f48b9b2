//! The methods that make a new array from the elements of others.

use super::like::{ArrayLike, check_growth};
use super::mutate::spliced_range;
use super::species_of;
use crate::builtins::support::{element_index, relative_range};
use crate::objects::Direction;
use crate::{Arguments, Result, Value, Vm};
use std::ops::Range;

pub fn slice(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = ArrayLike::of_this(vm, call)?;
    let range = relative_range(vm, call.get(0), call.get(1), array.length)?;
    let species = species_of(vm, array.object)?;
    copy_range(array, vm, range, species)
}

pub fn copy_range(array: ArrayLike, vm: &mut Vm, range: Range<u64>, species: Option<Value>) -> Result<Value> {
    if species.is_none() && array.is_fast(vm) {
        return vm.array_slice(array.object, range.start as u32..range.end as u32);
    }
    let result = ArrayLike::construct(vm, species, range.end - range.start)?;
    array.copy_to(vm, range, result, 0)?;
    result.set_length(vm, result.length)?;
    Ok(result.object)
}

pub fn concat(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let first = vm.to_object(call.this)?;
    let species = species_of(vm, first)?;
    let mut result = ArrayLike::construct(vm, species, 0)?;
    for &item in [first].iter().chain(call.values) {
        if !is_spreadable(vm, item)? {
            check_growth(vm, result.length + 1)?;
            result.define(vm, result.length, item)?;
            result.length += 1;
            continue;
        }
        let source = ArrayLike::of(vm, item)?;
        let length = check_growth(vm, result.length + source.length)?;
        if species.is_some() || !source.is_fast(vm) || !result.is_fast(vm) {
            source.copy_to(vm, 0..source.length, result, result.length)?;
        } else if result.length == 0 {
            result.object = vm.array_slice(item, 0..source.length as u32)?;
        } else if !vm.append_packed(result.object, item)? {
            let elements = vm.array_elements(item, 0..source.length as u32)?;
            vm.array_splice(result.object, result.length as u32, 0, &elements)?;
        }
        result.length = length;
    }
    if !result.is_fast(vm) {
        result.set_length(vm, result.length)?;
    }
    Ok(result.object)
}

fn is_spreadable(vm: &mut Vm, value: Value) -> Result<bool> {
    if !vm.is_receiver(value) {
        return Ok(false);
    }
    let flag = vm.get(value, vm.names.is_concat_spreadable)?;
    Ok(if flag.is_undefined() { vm.counts_as_array(value)? } else { vm.to_boolean(flag) })
}

pub fn flat(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = ArrayLike::of_this(vm, call)?;
    let depth = if call.get(0).is_undefined() { 1.0 } else { vm.to_integer(call.get(0))? };
    let species = species_of(vm, array.object)?;
    let mut result = ArrayLike::construct(vm, species, 0)?;
    flatten_into(&mut result, vm, array, depth)?;
    Ok(result.object)
}

fn flatten_into(result: &mut ArrayLike, vm: &mut Vm, source: ArrayLike, depth: f64) -> Result<()> {
    let mut range = 0..source.length;
    while let Some((_, element)) = source.next(vm, &mut range, Direction::Up)? {
        if depth > 0.0 && vm.counts_as_array(element)? {
            let inner = ArrayLike::of(vm, element)?;
            vm.nested(|vm| flatten_into(result, vm, inner, depth - 1.0))?;
        } else {
            result.define(vm, result.length, element)?;
            result.length += 1;
        }
    }
    Ok(())
}

pub fn to_reversed(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = ArrayLike::of_this(vm, call)?;
    generate(vm, array.length, &|vm, index| array.get(vm, array.length - 1 - index))
}

pub fn to_spliced(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = ArrayLike::of_this(vm, call)?;
    let (removed, items) = (spliced_range(array, vm, call)?, call.rest(2));
    let items_end = removed.start + items.len() as u64;
    generate(vm, items_end + array.length - removed.end, &|vm, index| match index {
        _ if index < removed.start => array.get(vm, index),
        _ if index < items_end => Ok(items[(index - removed.start) as usize]),
        _ => array.get(vm, index - items_end + removed.end),
    })
}

pub fn with(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let array = ArrayLike::of_this(vm, call)?;
    let Some(replaced) = element_index(vm.to_integer(call.get(0))?, array.length) else {
        return Err(vm.range_error(format!("Invalid index : {}", vm.display(call.get(0)))));
    };
    generate(vm, array.length, &|vm, index| {
        if index == replaced { Ok(call.get(1)) } else { array.get(vm, index) }
    })
}

/// A plain array without holes.
pub fn generate(vm: &mut Vm, length: u64, element: &dyn Fn(&mut Vm, u64) -> Result<Value>) -> Result<Value> {
    let result = ArrayLike::construct(vm, None, length)?.object;
    for index in 0..length {
        let element = element(vm, index)?;
        vm.array_push(result, element)?;
    }
    Ok(result)
}
