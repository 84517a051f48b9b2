//! The ways to make a typed array.

use super::methods::{copy_elements, copy_values};
use super::{checked, class_name, typed};
use crate::builtins::array::ArrayLike;
use crate::builtins::array_buffer::{BAD_OFFSET, attached_length, buffer_length};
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
    if buffer_length(vm, source).is_some() {
        let (offset, length) = window(vm, call, kind)?;
        return vm.new_typed_array(
            prototype,
            kind,
            source,
            offset as u32,
            length.map(|length| length as u32),
        );
    }
    if vm.typed_array(source).is_some() {
        return convert(vm, source, prototype, kind);
    }
    let source = array_like(vm, source)?;
    let source = ArrayLike::of(vm, source)?;
    let array = allocate(vm, prototype, kind, source.length)?;
    copy_values(vm, source, array, 0)?;
    Ok(array)
}

/// The byte offset and the length of a view on the buffer that is the first argument.
fn window(vm: &mut Vm, call: &Arguments, kind: ElementsKind) -> Result<(u64, Option<u64>)> {
    let unit = u64::from(kind.element_size());
    let misaligned = |vm: &mut Vm, what| {
        Err(vm.range_error(format!("{what} of {} should be a multiple of {unit}", class_name(kind))))
    };
    let offset = to_index(vm, call.get(1), BAD_OFFSET)?;
    if !offset.is_multiple_of(unit) {
        return misaligned(vm, "start offset");
    }
    let length = if call.get(2).is_undefined() { None } else { Some(to_index(vm, call.get(2), BAD_LENGTH)?) };
    let size = attached_length(vm, call, call.get(0))?;
    if let Some(length) = length {
        if offset + length * unit > size {
            return Err(vm.range_error(BAD_LENGTH.replace("{}", &length.to_string())));
        }
        return Ok((offset, Some(length)));
    }
    if !size.is_multiple_of(unit) && !vm.is_resizable(call.get(0)) {
        return misaligned(vm, "byte length");
    }
    if offset > size {
        return Err(vm.range_error(BAD_OFFSET.replace("{}", &offset.to_string())));
    }
    Ok((offset, None))
}

fn allocate(vm: &mut Vm, prototype: Value, kind: ElementsKind, length: u64) -> Result<Value> {
    if length > 1 << 32 {
        return Err(vm.range_error(BAD_LENGTH.replace("{}", &length.to_string())));
    }
    let buffer =
        vm.new_array_buffer(vm.hidden("$arrayBufferPrototype"), length * u64::from(kind.element_size()))?;
    vm.new_typed_array(prototype, kind, buffer, 0, None)
}

/// A `Uint8Array`.
pub fn new_bytes(vm: &mut Vm, bytes: &[u8]) -> Result<Value> {
    let prototype = vm.get(default_constructor(vm, ElementsKind::Uint8), vm.names.prototype)?;
    let array = allocate(vm, prototype, ElementsKind::Uint8, bytes.len() as u64)?;
    let buffer = typed(vm, array)?.buffer;
    vm.buffer_bytes_mut(buffer).copy_from_slice(bytes);
    Ok(array)
}

fn convert(vm: &mut Vm, source: Value, prototype: Value, kind: ElementsKind) -> Result<Value> {
    let source = checked(vm, source)?;
    let array = allocate(vm, prototype, kind, source.length.into())?;
    let target = checked(vm, array)?;
    copy_elements(vm, source, 0..source.length, target, 0)?;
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
    let kind = typed(vm, original)?.kind;
    let constructor = species_constructor(vm, original, default_constructor(vm, kind))?;
    let array = create(vm, constructor, arguments)?;
    if checked(vm, array)?.kind.holds_bigints() != kind.holds_bigints() {
        return Err(vm.type_error("Content type mismatch"));
    }
    Ok(array)
}

fn default_constructor(vm: &Vm, kind: ElementsKind) -> Value {
    vm.hidden(&format!("${}", class_name(kind)))
}
