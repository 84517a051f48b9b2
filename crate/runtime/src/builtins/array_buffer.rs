//! `ArrayBuffer` and `DataView`.

use super::support::{
    define_tag, get_named, incompatible_receiver, relative_range, require_new, species_constructor, to_index,
};
use crate::number::to_int32;
use crate::{Arguments, Builtin, ElementsKind, HostData, InstanceType, Parts, Result, Value, Vm};

pub const BAD_OFFSET: &str = "Start offset {} is outside the bounds of the buffer";
const OUT_OF_BOUNDS: &str = "Offset is outside the bounds of the DataView";

#[derive(Clone, Copy)]
pub struct DataView {
    pub buffer: Value,
    pub offset: u32,
    pub length: u32,
}

impl HostData for DataView {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.number("ByteOffset", self.offset.into());
        parts.number("ByteLength", self.length.into());
        parts.value("Buffer", self.buffer);
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.buffer);
    }
}

const BUFFER_FUNCTIONS: &[Builtin] = &[
    Builtin::native("ArrayBuffer.isView", 1, |vm, call| {
        Ok(Value::boolean(
            vm.typed_array(call.get(0)).is_some() || vm.host_data::<DataView>(call.get(0)).is_some(),
        ))
    }),
    Builtin::getter("ArrayBuffer.@@species", |_, call| Ok(call.this)),
];

const BUFFER_METHODS: &[Builtin] = &[
    Builtin::getter("ArrayBuffer.prototype.byteLength", |vm, call| {
        Ok(Value::smi(this_length(vm, call)? as i32))
    }),
    Builtin::native("ArrayBuffer.prototype.slice", 2, slice),
];

macro_rules! view_methods {
    ($($kind:ident)*) => {
        &[
            Builtin::getter("DataView.prototype.buffer", |vm, call| Ok(this_view(vm, call)?.buffer)),
            Builtin::getter("DataView.prototype.byteLength", |vm, call| Ok(Value::smi(this_view(vm, call)?.length as i32))),
            Builtin::getter("DataView.prototype.byteOffset", |vm, call| Ok(Value::smi(this_view(vm, call)?.offset as i32))),
            $(
                Builtin::native(concat!("DataView.prototype.get", stringify!($kind)), 1, |vm, call| {
                    read(vm, call, ElementsKind::$kind)
                }),
                Builtin::native(concat!("DataView.prototype.set", stringify!($kind)), 2, |vm, call| {
                    write(vm, call, ElementsKind::$kind)
                }),
            )*
        ]
    };
}

const VIEW_METHODS: &[Builtin] = view_methods!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float32 Float64);

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.new_prototype(vm.realm.object_prototype)?;
    let constructor =
        vm.install_constructor(Builtin::constructor("ArrayBuffer", 1, construct_buffer), prototype)?;
    vm.install(constructor, BUFFER_FUNCTIONS)?;
    vm.install(prototype, BUFFER_METHODS)?;
    define_tag(vm, prototype, "ArrayBuffer")?;
    vm.define_hidden("$ArrayBuffer", constructor)?;
    vm.define_hidden("$arrayBufferPrototype", prototype)?;

    let prototype = vm.new_prototype(vm.realm.object_prototype)?;
    vm.install_constructor(Builtin::constructor("DataView", 1, construct_view), prototype)?;
    vm.install(prototype, VIEW_METHODS)?;
    define_tag(vm, prototype, "DataView")
}

/// The size of a buffer, or `None` for any other value.
pub fn buffer_length(vm: &Vm, value: Value) -> Option<u64> {
    (vm.instance_type(value) == InstanceType::ArrayBuffer).then(|| vm.buffer_bytes(value).len() as u64)
}

fn construct_buffer(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    require_new(vm, call)?;
    let length = to_index(vm, call.get(0), "Invalid array buffer length")?;
    if vm.is_receiver(call.get(1)) && !get_named(vm, call.get(1), "maxByteLength")?.is_undefined() {
        return Err(vm.unsupported("A resizable ArrayBuffer"));
    }
    let prototype = vm.prototype_for(call.new_target, vm.hidden("$arrayBufferPrototype"))?;
    vm.new_array_buffer(prototype, length)
}

fn this_length(vm: &mut Vm, call: &Arguments) -> Result<u64> {
    buffer_length(vm, call.this).ok_or_else(|| incompatible_receiver(vm, call))
}

fn slice(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let length = this_length(vm, call)?;
    let range = relative_range(vm, call.get(0), call.get(1), length)?;
    let count = range.end - range.start;
    let species = species_constructor(vm, call.this, vm.hidden("$ArrayBuffer"))?;
    let copy = vm.construct(species, &[Value::smi(count as i32)], species)?;
    if copy == call.this || buffer_length(vm, copy).is_none_or(|length| length < count) {
        return Err(vm.type_error("ArrayBuffer subclass did not return a new buffer that is long enough"));
    }
    let bytes = vm.buffer_bytes(call.this)[range.start as usize..range.end as usize].to_vec();
    vm.buffer_bytes_mut(copy)[..bytes.len()].copy_from_slice(&bytes);
    Ok(copy)
}

fn construct_view(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    const BAD_LENGTH: &str = "Invalid DataView length {}";
    require_new(vm, call)?;
    let buffer = call.get(0);
    let Some(size) = buffer_length(vm, buffer) else {
        return Err(vm.type_error("First argument to DataView constructor must be an ArrayBuffer"));
    };
    let index_up_to = |vm: &mut Vm, value, most, complaint: &str| match to_index(vm, value, complaint)? {
        index if index > most => Err(vm.range_error(complaint.replace("{}", &index.to_string()))),
        index => Ok(index),
    };
    let offset = index_up_to(vm, call.get(1), size, BAD_OFFSET)?;
    let rest = size - offset;
    let length =
        if call.get(2).is_undefined() { rest } else { index_up_to(vm, call.get(2), rest, BAD_LENGTH)? };
    let default = vm.get(call.callee, vm.names.prototype)?;
    let prototype = vm.prototype_for(call.new_target, default)?;
    vm.new_host_object(prototype, DataView { buffer, offset: offset as u32, length: length as u32 })
}

fn this_view(vm: &mut Vm, call: &Arguments) -> Result<DataView> {
    vm.host_data(call.this).copied().ok_or_else(|| incompatible_receiver(vm, call))
}

fn bytes_at(vm: &mut Vm, view: DataView, index: u64, kind: ElementsKind) -> Result<&mut [u8]> {
    let size = kind.element_size();
    if index + u64::from(size) > u64::from(view.length) {
        return Err(vm.range_error(OUT_OF_BOUNDS));
    }
    Ok(&mut vm.buffer_bytes_mut(view.buffer)[(view.offset + index as u32) as usize..][..size as usize])
}

fn read(vm: &mut Vm, call: &Arguments, kind: ElementsKind) -> Result<Value> {
    let (view, index) = (this_view(vm, call)?, to_index(vm, call.get(0), OUT_OF_BOUNDS)?);
    let little_endian = vm.to_boolean(call.get(1));
    let bytes = bytes_at(vm, view, index, kind)?.iter();
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    let bits = if little_endian { bytes.rfold(0, append) } else { bytes.fold(0, append) };
    vm.number(match kind {
        ElementsKind::Int8 => (bits as i8).into(),
        ElementsKind::Int16 => (bits as i16).into(),
        ElementsKind::Int32 => (bits as i32).into(),
        ElementsKind::Float32 => f32::from_bits(bits as u32).into(),
        ElementsKind::Float64 => f64::from_bits(bits),
        _ => bits as f64,
    })
}

fn write(vm: &mut Vm, call: &Arguments, kind: ElementsKind) -> Result<Value> {
    let (view, index) = (this_view(vm, call)?, to_index(vm, call.get(0), OUT_OF_BOUNDS)?);
    let (number, little_endian) = (vm.to_number(call.get(1))?, vm.to_boolean(call.get(2)));
    // The bits of a computed NaN depend on the host.
    let bits = match kind {
        ElementsKind::Float32 => if number.is_nan() { f32::NAN } else { number as f32 }.to_bits().into(),
        ElementsKind::Float64 => if number.is_nan() { f64::NAN } else { number }.to_bits(),
        _ => to_int32(number) as u64,
    };
    let bytes = bytes_at(vm, view, index, kind)?;
    bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
    if !little_endian {
        bytes.reverse();
    }
    Ok(Value::UNDEFINED)
}
