//! `DataView`.

use super::array_buffer::{BAD_OFFSET, attached_length, buffer_length, detached};
use super::support::{define_tag, incompatible_receiver, path_of, require_new, to_index};
use crate::number::to_int32;
use crate::objects::Element;
use crate::objects::Window;
use crate::speculation::Inline;
use crate::{Arguments, Attributes, Builtin, ElementsKind, HostData, Parts, Result, Value, Vm};
use std::ops::Range;

/// Optimized code reaches a view's bytes through a `Uint8Array` under this private name.
pub const BYTES: &str = "$bytes";
const OUT_OF_BOUNDS: &str = "Offset is outside the bounds of the DataView";
const BAD_LENGTH: &str = "Invalid DataView length {}";

#[derive(Clone, Copy)]
pub struct DataView {
    pub buffer: Value,
    window: Window,
}

impl DataView {
    /// Its bytes in the buffer, or `None` if that no longer has them.
    pub fn range(self, vm: &Vm) -> Option<Range<usize>> {
        let (start, length) = (self.window.offset as usize, vm.window_length(self.buffer, self.window, 1)?);
        Some(start..start + length as usize)
    }
}

impl HostData for DataView {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.value("Buffer", self.buffer);
        parts.number("ByteOffset", self.window.offset.into());
        parts.number("ByteLength", self.window.length.map_or(f64::INFINITY, f64::from));
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.buffer);
    }
}

macro_rules! methods {
    ($($kind:ident)*) => {
        &[
            Builtin::getter("DataView.prototype.buffer", |vm, call| Ok(this_view(vm, call)?.buffer)),
            Builtin::getter("DataView.prototype.byteLength", |vm, call| Ok(Value::smi(this_range(vm, call)?.len() as i32))),
            Builtin::getter("DataView.prototype.byteOffset", |vm, call| Ok(Value::smi(this_range(vm, call)?.start as i32))),
            $(
                Builtin::native(concat!("DataView.prototype.get", stringify!($kind)), 1, |vm, call| {
                    read(vm, call, ElementsKind::$kind)
                })
                .inlined(Inline::ViewGet(ElementsKind::$kind)),
                Builtin::native(concat!("DataView.prototype.set", stringify!($kind)), 2, |vm, call| {
                    write(vm, call, ElementsKind::$kind)
                })
                .inlined(Inline::ViewSet(ElementsKind::$kind)),
            )*
        ]
    };
}

const METHODS: &[Builtin] = methods!(Int8 Uint8 Int16 Uint16 Int32 Uint32 Float32 Float64 BigInt64 BigUint64);

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.new_prototype(vm.realm.object_prototype)?;
    vm.install_constructor(Builtin::constructor("DataView", 1, construct), prototype)?;
    vm.install(prototype, METHODS)?;
    define_tag(vm, prototype, "DataView")
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    require_new(vm, call)?;
    let buffer = call.get(0);
    if buffer_length(vm, buffer).is_none() {
        return Err(vm.type_error("First argument to DataView constructor must be an ArrayBuffer"));
    }
    // Each step may run the program, which may change the buffer.
    let check = |vm: &mut Vm, offset: u64, length: u64| match attached_length(vm, call, buffer)? {
        size if offset > size => Err(vm.range_error(BAD_OFFSET.replace("{}", &offset.to_string()))),
        size if offset + length > size => Err(vm.range_error(BAD_LENGTH.replace("{}", &length.to_string()))),
        _ => Ok(()),
    };
    let offset = to_index(vm, call.get(1), BAD_OFFSET)?;
    check(vm, offset, 0)?;
    let length = if call.get(2).is_undefined() { None } else { Some(to_index(vm, call.get(2), BAD_LENGTH)?) };
    check(vm, offset, length.unwrap_or(0))?;
    let default = vm.get(call.callee, vm.names.prototype)?;
    let prototype = vm.prototype_for(call.new_target, default)?;
    check(vm, offset, length.unwrap_or(0))?;
    let window = Window { offset: offset as u32, length: length.map(|length| length as u32) };
    let view = vm.new_host_object(prototype, DataView { buffer, window })?;
    let bytes = vm.new_typed_array(Value::NULL, ElementsKind::Uint8, buffer, window.offset, window.length)?;
    let key = vm.private_name(BYTES)?;
    vm.define_value(view, key, bytes, Attributes::NONE).map(|()| view)
}

fn this_view(vm: &mut Vm, call: &Arguments) -> Result<DataView> {
    vm.host_data(call.this).copied().ok_or_else(|| incompatible_receiver(vm, call))
}

fn this_range(vm: &mut Vm, call: &Arguments) -> Result<Range<usize>> {
    let path = path_of(vm, call);
    this_view(vm, call)?.range(vm).ok_or_else(|| detached(vm, path))
}

fn bytes_at<'a>(vm: &'a mut Vm, call: &Arguments, index: u64, kind: ElementsKind) -> Result<&'a mut [u8]> {
    let (buffer, range, size) = (this_view(vm, call)?.buffer, this_range(vm, call)?, kind.element_size());
    if index + u64::from(size) > range.len() as u64 {
        return Err(vm.range_error(OUT_OF_BOUNDS));
    }
    Ok(&mut vm.buffer_bytes_mut(buffer)[range.start + index as usize..][..size as usize])
}

fn index_argument(vm: &mut Vm, call: &Arguments) -> Result<u64> {
    this_view(vm, call).and_then(|_| to_index(vm, call.get(0), OUT_OF_BOUNDS))
}

fn read(vm: &mut Vm, call: &Arguments, kind: ElementsKind) -> Result<Value> {
    let index = index_argument(vm, call)?;
    let little_endian = vm.to_boolean(call.get(1));
    let bytes = bytes_at(vm, call, index, kind)?.iter();
    let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    let bits = if little_endian { bytes.rfold(0, append) } else { bytes.fold(0, append) };
    let number = match kind {
        ElementsKind::BigInt64 => return vm.new_bigint64(bits.cast_signed()),
        ElementsKind::BigUint64 => return vm.new_bigint(bits.into()),
        ElementsKind::Int8 => (bits as i8).into(),
        ElementsKind::Int16 => (bits as i16).into(),
        ElementsKind::Int32 => (bits as i32).into(),
        ElementsKind::Float32 => f32::from_bits(bits as u32).into(),
        ElementsKind::Float64 => f64::from_bits(bits),
        _ => bits as f64,
    };
    vm.number(number)
}

fn write(vm: &mut Vm, call: &Arguments, kind: ElementsKind) -> Result<Value> {
    let index = index_argument(vm, call)?;
    let (element, little_endian) = (vm.to_element(kind, call.get(1))?, vm.to_boolean(call.get(2)));
    // The bits of a computed NaN depend on the host.
    let bits = match (element, kind) {
        (Element::Bits(bits), _) => bits,
        (Element::Number(number), ElementsKind::Float32) => {
            if number.is_nan() { f32::NAN } else { number as f32 }.to_bits().into()
        }
        (Element::Number(number), ElementsKind::Float64) => {
            if number.is_nan() { f64::NAN } else { number }.to_bits()
        }
        (Element::Number(number), _) => to_int32(number) as u64,
    };
    let bytes = bytes_at(vm, call, index, kind)?;
    bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
    if !little_endian {
        bytes.reverse();
    }
    Ok(Value::UNDEFINED)
}
