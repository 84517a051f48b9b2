//! Sorting. The elements are copied out, sorted where the program cannot reach them, and put back.

use super::ArrayLike;
use super::copy::generate;
use crate::objects::Direction;
use crate::{Arguments, Result, Value, Vm};
use bailout_heap::Loan;

/// What sorting takes from the host for each element, in all its copies.
const ELEMENT_BYTES: usize = 12;

pub fn sort(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let comparator = checked_comparator(vm, call.get(0))?;
    let array = ArrayLike::of_this(vm, call)?;
    let (mut elements, mut range, mut loan) = (Vec::new(), 0..array.length, Loan::default());
    while let Some((_, element)) = array.next(vm, &mut range, Direction::Up)? {
        elements.push(element);
        vm.lend(&mut loan, elements.len() * ELEMENT_BYTES)?;
    }
    let sorted = sort_values(vm, elements, comparator)?;
    if array.is_fast(vm) && sorted.len() as u64 == array.length {
        vm.array_splice(array.object, 0, sorted.len() as u32, &sorted)?;
    } else {
        (0..).zip(&sorted).try_for_each(|(index, &element)| array.put(vm, index, Some(element)))?;
        array.delete_range(vm, sorted.len() as u64..array.length, Direction::Up)?;
    }
    Ok(array.object)
}

pub fn to_sorted(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let comparator = checked_comparator(vm, call.get(0))?;
    let array = ArrayLike::of_this(vm, call)?;
    let copy = generate(vm, array.length, &|vm, index| array.get(vm, index))?;
    let elements = vm.array_elements(copy, 0..array.length as u32)?;
    let sorted = sort_values(vm, elements, comparator)?;
    vm.new_array(&sorted)
}

pub fn checked_comparator(vm: &mut Vm, value: Value) -> Result<Option<Value>> {
    if !value.is_undefined() && !vm.is_callable(value) {
        return Err(vm.type_error("The comparison function must be either a function or undefined"));
    }
    Ok(Some(value).filter(|value| !value.is_undefined()))
}

fn sort_values(vm: &mut Vm, mut values: Vec<Value>, comparator: Option<Value>) -> Result<Vec<Value>> {
    let count = values.len();
    values.retain(|value| !value.is_undefined());
    if values.len() > 1 {
        values = match comparator {
            Some(comparator) => sort_with(vm, &values, comparator)?,
            None => sort_as_strings(vm, &values)?,
        };
    }
    values.resize(count, Value::UNDEFINED);
    Ok(values)
}

/// The loop that calls the comparator is JavaScript, so that its calls use none of the host's stack.
pub fn sort_with(vm: &mut Vm, values: &[Value], comparator: Value) -> Result<Vec<Value>> {
    let items = vm.new_array(values)?;
    let sorted = vm.call(vm.hidden("$mergeSort"), Value::UNDEFINED, &[items, comparator])?;
    vm.array_elements(sorted, 0..values.len() as u32)
}

fn sort_as_strings(vm: &mut Vm, values: &[Value]) -> Result<Vec<Value>> {
    let mut keyed = Vec::with_capacity(values.len());
    for &value in values {
        vm.poll()?;
        let string = vm.to_string(value)?;
        keyed.push((vm.flatten(string)?, value));
    }
    keyed.sort_by(|&(left, _), &(right, _)| vm.units(left).cmp(vm.units(right)));
    Ok(keyed.into_iter().map(|(_, value)| value).collect())
}
