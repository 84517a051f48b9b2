//! The methods that make a string of the elements. Typed arrays share them.

use super::ArrayLike;
use crate::builtins::object;
use crate::builtins::support::{StringBuilder, check_string_length, invoke};
use crate::objects::Direction;
use crate::{Arguments, Result, Value, Vm};

/// The arrays that are being joined. One that contains itself counts as empty the second time.
#[derive(Default)]
struct Joining(Vec<Value>);

pub fn to_string(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let object = vm.to_object(call.this)?;
    let join = vm.get(object, vm.names.join)?;
    if vm.is_callable(join) { vm.tail_call(join, object, &[]) } else { object::to_string(vm, call) }
}

pub fn join(array: ArrayLike, vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let separator = if call.get(0).is_undefined() { vm.intern(",")? } else { vm.to_string(call.get(0))? };
    let mut text = StringBuilder::default();
    join_into(&mut text, vm, array, separator, &|text, vm, element| text.push_value(vm, element))?;
    text.finish(vm)
}

pub fn to_locale_string(array: ArrayLike, vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let mut text = StringBuilder::default();
    let separator = vm.intern(",")?;
    join_into(&mut text, vm, array, separator, &|text, vm, element| {
        let localized = invoke(vm, element, "toLocaleString", &[call.get(0), call.get(1)])?;
        text.push_value(vm, localized)
    })?;
    text.finish(vm)
}

type Append<'a> = &'a dyn Fn(&mut StringBuilder, &mut Vm, Value) -> Result<()>;

fn join_into(
    text: &mut StringBuilder,
    vm: &mut Vm,
    array: ArrayLike,
    separator: Value,
    append: Append,
) -> Result<()> {
    if array.length > u64::from(u32::MAX) {
        return Err(vm.type_error("Invalid array length"));
    }
    check_string_length(vm, array.length.saturating_sub(1) * u64::from(vm.string_length(separator)))?;
    if vm.state::<Joining>().0.contains(&array.object) {
        return Ok(());
    }
    vm.state::<Joining>().0.push(array.object);
    let outcome = join_elements(text, vm, array, separator, append);
    vm.state::<Joining>().0.pop();
    outcome
}

fn join_elements(
    text: &mut StringBuilder,
    vm: &mut Vm,
    array: ArrayLike,
    separator: Value,
    append: Append,
) -> Result<()> {
    let separator = vm.flatten(separator)?;
    let mut index = 0;
    while index < array.length {
        let element = vm.scope(|vm| match array.get(vm, index)? {
            element if element.is_nullish() => Ok(element),
            element => append(text, vm, element).map(|()| element),
        })?;
        let next = match element {
            Value::UNDEFINED => {
                vm.next_index(array.object, index + 1..array.length, Direction::Up)?.unwrap_or(array.length)
            }
            _ => index + 1,
        };
        let count = if vm.string_length(separator) == 0 { 0 } else { next.min(array.length - 1) - index };
        text.make_room(vm, count * u64::from(vm.string_length(separator)))?;
        match (count, vm.units(separator)) {
            (1, &[unit]) => text.units.push(unit),
            (_, units) => (0..count).for_each(|_| text.units.extend_from_slice(units)),
        }
        index = next;
    }
    Ok(())
}
