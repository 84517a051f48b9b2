//! `ArrayBuffer`.

use super::data_view::DataView;
use super::support::{
    define_tag, get_named, incompatible_receiver, path_of, relative_range, require_new, species_constructor,
    to_index,
};
use crate::objects::BufferState;
use crate::{Abrupt, Arguments, Builtin, InstanceType, Result, Value, Vm};

/// As in V8.
const MOST_RESERVED: u64 = 1 << 35;
pub const BAD_OFFSET: &str = "Start offset {} is outside the bounds of the buffer";

const BUFFER_FUNCTIONS: &[Builtin] = &[
    Builtin::native("ArrayBuffer.isView", 1, |vm, call| {
        Ok(Value::boolean(
            vm.typed_array(call.get(0)).is_some() || vm.host_data::<DataView>(call.get(0)).is_some(),
        ))
    }),
    Builtin::species("ArrayBuffer.@@species"),
];

const BUFFER_METHODS: &[Builtin] = &[
    Builtin::getter("ArrayBuffer.prototype.byteLength", |vm, call| {
        Ok(Value::smi(this_length(vm, call)? as i32))
    }),
    Builtin::native("ArrayBuffer.prototype.slice", 2, slice),
    Builtin::getter("ArrayBuffer.prototype.maxByteLength", |vm, call| {
        let length = this_length(vm, call)?;
        match vm.buffer_state(call.this) {
            BufferState::Resizable { max_length, .. } => vm.number(max_length as f64),
            BufferState::Fixed | BufferState::Detached => vm.number(length as f64),
        }
    }),
    Builtin::getter("ArrayBuffer.prototype.resizable", |vm, call| {
        this_length(vm, call).map(|_| Value::boolean(vm.is_resizable(call.this)))
    }),
    Builtin::native("ArrayBuffer.prototype.resize", 1, resize),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.new_prototype(vm.realm.object_prototype)?;
    let constructor =
        vm.install_constructor(Builtin::constructor("ArrayBuffer", 1, construct_buffer), prototype)?;
    vm.install(constructor, BUFFER_FUNCTIONS)?;
    vm.install(prototype, BUFFER_METHODS)?;
    define_tag(vm, prototype, "ArrayBuffer")?;
    vm.define_hidden("$ArrayBuffer", constructor)?;
    vm.define_hidden("$arrayBufferPrototype", prototype)
}

/// The size of a buffer, or `None` for any other value.
pub fn buffer_length(vm: &Vm, value: Value) -> Option<u64> {
    (vm.instance_type(value) == InstanceType::ArrayBuffer).then(|| vm.buffer_bytes(value).len() as u64)
}

/// `operation` is like `DataView.prototype.getInt8`.
pub fn detached(vm: &mut Vm, operation: &str) -> Abrupt {
    vm.type_error(format!("Cannot perform {operation} on a detached ArrayBuffer"))
}

/// The size of a buffer that must not be detached.
pub fn attached_length(vm: &mut Vm, call: &Arguments, buffer: Value) -> Result<u64> {
    if vm.buffer_state(buffer) == BufferState::Detached {
        let path = path_of(vm, call);
        return Err(detached(vm, path));
    }
    Ok(vm.buffer_bytes(buffer).len() as u64)
}

fn construct_buffer(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    const BAD_MAX: &str = "Invalid array buffer max length";
    require_new(vm, call)?;
    let length = to_index(vm, call.get(0), "Invalid array buffer length")?;
    let max = if vm.is_receiver(call.get(1)) {
        get_named(vm, call.get(1), "maxByteLength")?
    } else {
        Value::UNDEFINED
    };
    let max_length = if max.is_undefined() { None } else { Some(to_index(vm, max, BAD_MAX)?) };
    if max_length.is_some_and(|max_length| max_length < length) {
        return Err(vm.range_error(BAD_MAX));
    }
    let prototype = vm.prototype_for(call.new_target, vm.hidden("$arrayBufferPrototype"))?;
    match max_length {
        None => vm.new_array_buffer(prototype, length),
        Some(max_length @ ..=MOST_RESERVED) => vm.new_resizable_buffer(prototype, length, max_length),
        Some(_) => Err(vm.range_error(BAD_MAX)),
    }
}

fn this_length(vm: &mut Vm, call: &Arguments) -> Result<u64> {
    buffer_length(vm, call.this).ok_or_else(|| incompatible_receiver(vm, call))
}

fn resize(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    const BAD_LENGTH: &str = "ArrayBuffer.prototype.resize: Invalid length parameter";
    let BufferState::Resizable { max_length, .. } = vm.buffer_state(call.this) else {
        return Err(incompatible_receiver(vm, call));
    };
    let length = to_index(vm, call.get(0), BAD_LENGTH)?;
    attached_length(vm, call, call.this)?;
    if length > max_length {
        return Err(vm.range_error(BAD_LENGTH));
    }
    vm.resize_buffer(call.this, length, max_length).map(|()| Value::UNDEFINED)
}

fn slice(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let length = this_length(vm, call).and_then(|_| attached_length(vm, call, call.this))?;
    let range = relative_range(vm, call.get(0), call.get(1), length)?;
    let count = range.end - range.start;
    let species = species_constructor(vm, call.this, vm.hidden("$ArrayBuffer"))?;
    let copy = vm.construct(species, &[Value::smi(count as i32)], species)?;
    if copy == call.this || buffer_length(vm, copy).is_none() || attached_length(vm, call, copy)? < count {
        return Err(vm.type_error("ArrayBuffer subclass did not return a new buffer that is long enough"));
    }
    // The program has run meanwhile, and may have made the buffer shorter.
    let end = attached_length(vm, call, call.this)?.min(range.end) as usize;
    let bytes = vm.buffer_bytes(call.this).get(range.start as usize..end).unwrap_or_default().to_vec();
    vm.buffer_bytes_mut(copy)[..bytes.len()].copy_from_slice(&bytes);
    Ok(copy)
}
