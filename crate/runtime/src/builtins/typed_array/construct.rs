//! The ways to make a typed array.

use super::methods::{copy_elements, copy_values};
use super::{checked, class_name};
use crate::builtins::array::ArrayLike;
use crate::builtins::array_buffer::{BAD_OFFSET, buffer_length};
use crate::builtins::support::{get_method, require_new, species_constructor, to_index};
use crate::{Arguments, ElementsKind, Result, Value, Vm};

const BAD_LENGTH: &str = "Invalid typed array length: {}";

pub fn construct(vm: &mut Vm, call: &Arguments, kind: ElementsKind) -> Result<Value> {
    require_new(vm, call)?;
    let source = call.get(0);
    let length = if vm.is_receiver(source) { None } else { Some(to_index(vm, source, BAD_LENGTH)?) };
    let default = vm.get(call.callee, vm.names.prototype)?;
    let prototype = vm.prototype_for(call.new_target, default)?;
    if let Some(length) = length {
        return allocate(vm, prototype, kind, length);
    }
    if let Some(size) = buffer_length(vm, source) {
        let (offset, length) = window(vm, call, kind, size)?;
        return vm.new_typed_array(prototype, kind, source, offset as u32, length as u32);
    }
    if vm.typed_array(source).is_some() {
        return convert(vm, source, prototype, kind);
    }
    let source = array_like(vm, source)?;
    let source = ArrayLike::of(vm, source)?;
    let array = allocate(vm, prototype, kind, source.length)?;
    let target = checked(vm, array)?;
    copy_values(vm, source, target, 0)?;
    Ok(array)
}

/// The byte offset and the length of a view on a buffer of `size` bytes.
fn window(vm: &mut Vm, call: &Arguments, kind: ElementsKind, size: u64) -> Result<(u64, u64)> {
    let unit = u64::from(kind.element_size());
    let misaligned = |vm: &mut Vm, what| {
        Err(vm.range_error(format!("{what} of {} should be a multiple of {unit}", class_name(kind))))
    };
    let offset = to_index(vm, call.get(1), BAD_OFFSET)?;
    if !offset.is_multiple_of(unit) {
        return misaligned(vm, "start offset");
    }
    if !call.get(2).is_undefined() {
        let length = to_index(vm, call.get(2), BAD_LENGTH)?;
        if offset + length * unit > size {
            return Err(vm.range_error(BAD_LENGTH.replace("{}", &length.to_string())));
        }
        return Ok((offset, length));
    }
    if !size.is_multiple_of(unit) {
        return misaligned(vm, "byte length");
    }
    if offset > size {
        return Err(vm.range_error(BAD_OFFSET.replace("{}", &offset.to_string())));
    }
    Ok((offset, (size - offset) / unit))
}

fn allocate(vm: &mut Vm, prototype: Value, kind: ElementsKind, length: u64) -> Result<Value> {
    if length > 1 << 32 {
        return Err(vm.range_error(BAD_LENGTH.replace("{}", &length.to_string())));
    }
    let buffer =
        vm.new_array_buffer(vm.hidden("$arrayBufferPrototype"), length * u64::from(kind.element_size()))?;
    vm.new_typed_array(prototype, kind, buffer, 0, length as u32)
}

fn convert(vm: &mut Vm, source: Value, prototype: Value, kind: ElementsKind) -> Result<Value> {
    let source = checked(vm, source)?;
    let array = allocate(vm, prototype, kind, source.length.into())?;
    let target = checked(vm, array)?;
    copy_elements(vm, source, 0..source.length, target, 0);
    Ok(array)
}

/// A copy of the same kind, whatever subclass the original is of.
pub fn duplicate(vm: &mut Vm, array: Value) -> Result<Value> {
    let kind = checked(vm, array)?.kind;
    let prototype = vm.get(default_constructor(vm, kind), vm.names.prototype)?;
    convert(vm, array, prototype, kind)
}

/// What an iterable yields as an array, or else the value itself as an object.
pub fn array_like(vm: &mut Vm, value: Value) -> Result<Value> {
    let Some(iterate) = get_method(vm, value, vm.names.iterator)? else { return vm.to_object(value) };
    vm.call(vm.hidden("$collect"), Value::UNDEFINED, &[value, iterate])
}

pub fn of(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_constructor(call.this) {
        return Err(vm.type_error(format!("{} is not a constructor", vm.display(call.this))));
    }
    let array = create(vm, call.this, &[Value::smi(call.values.len() as i32)])?;
    (0..).zip(call.values).try_for_each(|(index, &value)| vm.set(array, crate::Key::Index(index), value))?;
    Ok(array)
}

/// Runs a constructor that may be the program's own, and checks what it made.
pub fn create(vm: &mut Vm, constructor: Value, arguments: &[Value]) -> Result<Value> {
    let array = vm.construct(constructor, arguments, constructor)?;
    let length = checked(vm, array)?.length;
    if let &[wanted] = arguments
        && vm.to_number(wanted)? > f64::from(length)
    {
        return Err(vm.type_error("Derived TypedArray constructor created an array which was too small"));
    }
    Ok(array)
}

pub fn species_create(vm: &mut Vm, original: Value, arguments: &[Value]) -> Result<Value> {
    let kind = checked(vm, original)?.kind;
    let constructor = species_constructor(vm, original, default_constructor(vm, kind))?;
    create(vm, constructor, arguments)
}

fn default_constructor(vm: &Vm, kind: ElementsKind) -> Value {
    vm.hidden(&format!("${}", class_name(kind)))
}
