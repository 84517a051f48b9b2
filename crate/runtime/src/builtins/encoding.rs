//! Between text and bytes: `TextEncoder`, `TextDecoder`, `atob` and `btoa`.

use super::array_buffer::buffer_length;
use super::data_view::DataView;
use super::node::dom_exception;
use super::object::record;
use super::support::{
    define_tag, get_named, incompatible_receiver, invalid_argument, require_new, throw_with_code,
};
use super::typed_array::new_bytes;
use crate::{Arguments, Builtin, ElementsKind, ErrorKind, HostData, Parts, Result, Value, Vm};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

const FUNCTIONS: &[Builtin] = &[Builtin::native("atob", 1, atob), Builtin::native("btoa", 1, btoa)];

const ENCODER: &[Builtin] = &[
    Builtin::getter("TextEncoder.prototype.encoding", |vm, _| vm.intern("utf-8")),
    Builtin::native("TextEncoder.prototype.encode", 0, |vm, call| {
        let text = if call.get(0).is_undefined() { String::new() } else { vm.to_text(call.get(0))? };
        new_bytes(vm, text.as_bytes())
    }),
    Builtin::native("TextEncoder.prototype.encodeInto", 2, encode_into),
];

const DECODER: &[Builtin] = &[
    Builtin::getter("TextDecoder.prototype.encoding", |vm, call| {
        let encoding = this_decoder(vm, call)?.encoding;
        vm.intern(encoding.into())
    }),
    Builtin::getter("TextDecoder.prototype.fatal", |vm, call| {
        Ok(Value::boolean(this_decoder(vm, call)?.is_fatal))
    }),
    Builtin::getter("TextDecoder.prototype.ignoreBOM", |vm, call| {
        Ok(Value::boolean(this_decoder(vm, call)?.keeps_mark))
    }),
    Builtin::native("TextDecoder.prototype.decode", 0, decode),
];

/// As forgiving as `atob` is.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

#[derive(Clone, Copy, strum::EnumString, strum::IntoStaticStr)]
#[strum(ascii_case_insensitive)]
enum Encoding {
    #[strum(to_string = "utf-8", serialize = "utf8", serialize = "unicode-1-1-utf-8")]
    Utf8,
    #[strum(to_string = "utf-16le", serialize = "utf-16")]
    Utf16,
    #[strum(to_string = "windows-1252", serialize = "latin1", serialize = "iso-8859-1", serialize = "ascii")]
    Latin1,
}

struct Decoder {
    encoding: Encoding,
    is_fatal: bool,
    keeps_mark: bool,
    /// Whether a stream is past the place of a byte-order mark.
    has_begun: bool,
    /// The start of a character that the stream's next piece will finish.
    held_back: Vec<u8>,
}

impl HostData for Decoder {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.text("Encoding", self.encoding.into());
        let flags = [self.is_fatal, self.keeps_mark, self.has_begun].map(Value::boolean);
        parts.members(
            &mut flags.into_iter().chain(self.held_back.iter().map(|&byte| Value::smi(byte.into()))),
        );
    }
}

impl Encoding {
    /// How many bytes at the end are only the start of a character.
    fn unfinished(self, bytes: &[u8]) -> usize {
        match self {
            Encoding::Utf8 => {
                let tail = bytes.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
                if str::from_utf8(tail).is_err_and(|error| error.error_len().is_none()) {
                    tail.len()
                } else {
                    0
                }
            }
            Encoding::Utf16 => {
                let is_lead =
                    bytes.as_chunks::<2>().0.last().is_some_and(|unit| (0xd8..0xdc).contains(&unit[1]));
                bytes.len() % 2 + if is_lead { 2 } else { 0 }
            }
            Encoding::Latin1 => 0,
        }
    }

    /// `Err` has U+FFFD in the place of each mistake.
    fn decode(self, bytes: &[u8]) -> std::result::Result<String, String> {
        match self {
            Encoding::Utf8 => {
                String::from_utf8(bytes.to_vec()).map_err(|_| String::from_utf8_lossy(bytes).into_owned())
            }
            Encoding::Utf16 => {
                let (pairs, odd) = bytes.as_chunks::<2>();
                let mut units: Vec<u16> = pairs.iter().copied().map(u16::from_le_bytes).collect();
                units.extend(odd.iter().map(|_| 0xd800));
                String::from_utf16(&units).map_err(|_| String::from_utf16_lossy(&units))
            }
            Encoding::Latin1 => Ok(bytes.iter().copied().map(char::from).collect()),
        }
    }
}

pub fn install(vm: &mut Vm) -> Result<()> {
    vm.install(vm.realm.global, FUNCTIONS)?;
    let encoder = Builtin::constructor("TextEncoder", 0, |vm, call| {
        new_prototype(vm, call).and_then(|prototype| vm.new_object_with_prototype(prototype))
    });
    for (class, methods) in
        [(encoder, ENCODER), (Builtin::constructor("TextDecoder", 0, construct_decoder), DECODER)]
    {
        let prototype = vm.new_prototype(vm.realm.object_prototype)?;
        vm.install_constructor(class, prototype)?;
        vm.install(prototype, methods)?;
        define_tag(vm, prototype, class.path)?;
    }
    Ok(())
}

fn new_prototype(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    require_new(vm, call)?;
    vm.prototype_for(call.new_target, vm.realm.object_prototype)
}

fn encode_into(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let text = vm.to_text(call.get(0))?;
    let Some(target) = vm.typed_array(call.get(1)).filter(|array| array.kind == ElementsKind::Uint8) else {
        return Err(invalid_argument(vm, "dest", "an instance of Uint8Array", call.get(1)));
    };
    let fitting = &text[..text.floor_char_boundary(target.length as usize)];
    vm.heap.memory.bytes_mut(target.data, fitting.len() as u32).copy_from_slice(fitting.as_bytes());
    let [read, written] =
        [fitting.encode_utf16().count(), fitting.len()].map(|count| Value::smi(count as i32));
    record(vm, &[("read", read), ("written", written)])
}

fn construct_decoder(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let prototype = new_prototype(vm, call)?;
    let label = if call.get(0).is_undefined() { "utf-8".to_owned() } else { vm.to_text(call.get(0))? };
    let Ok(encoding) = label.trim().parse() else {
        let message = format!("The \"{label}\" encoding is not supported");
        return Err(throw_with_code(vm, ErrorKind::Range, "ERR_ENCODING_NOT_SUPPORTED", &message));
    };
    let (is_fatal, keeps_mark) = (option(vm, call.get(1), "fatal")?, option(vm, call.get(1), "ignoreBOM")?);
    vm.new_host_object(
        prototype,
        Decoder { encoding, is_fatal, keeps_mark, has_begun: false, held_back: Vec::new() },
    )
}

fn option(vm: &mut Vm, options: Value, name: &str) -> Result<bool> {
    Ok(vm.is_receiver(options) && get_named(vm, options, name).map(|value| vm.to_boolean(value))?)
}

fn this_decoder<'a>(vm: &'a mut Vm, call: &Arguments) -> Result<&'a mut Decoder> {
    if vm.host_data::<Decoder>(call.this).is_none() {
        return Err(incompatible_receiver(vm, call));
    }
    Ok(vm.host_data_mut(call.this).expect("it is a decoder"))
}

fn decode(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let is_stream = option(vm, call.get(1), "stream")?;
    let Some(input) = bytes_of(vm, call.get(0)).map(<[u8]>::to_vec) else {
        return Err(invalid_argument(
            vm,
            "input",
            "an instance of ArrayBuffer or ArrayBufferView",
            call.get(0),
        ));
    };
    vm.poll_for_pass(input.len() as u32)?;
    let decoder = this_decoder(vm, call)?;
    let (encoding, mut bytes) = (decoder.encoding, [std::mem::take(&mut decoder.held_back), input].concat());
    if is_stream {
        decoder.held_back = bytes.split_off(bytes.len() - encoding.unfinished(&bytes));
    }
    let drops_mark = !decoder.keeps_mark && !decoder.has_begun;
    decoder.has_begun = is_stream && (decoder.has_begun || !bytes.is_empty());
    match encoding.decode(&bytes) {
        Err(_) if decoder.is_fatal => {
            let message = format!("The encoded data was not valid for encoding {}", <&str>::from(encoding));
            Err(throw_with_code(vm, ErrorKind::Type, "ERR_ENCODING_INVALID_ENCODED_DATA", &message))
        }
        Ok(text) | Err(text) => {
            vm.new_string(text.strip_prefix('\u{feff}').filter(|_| drops_mark).unwrap_or(&text))
        }
    }
}

fn bytes_of(vm: &Vm, value: Value) -> Option<&[u8]> {
    if let Some(array) = vm.typed_array(value) {
        return Some(vm.heap.memory.bytes(array.data, array.length * array.kind.element_size()));
    }
    match vm.host_data::<DataView>(value) {
        Some(view) => Some(&vm.buffer_bytes(view.buffer)[view.range(vm).unwrap_or_default()]),
        None if value.is_undefined() => Some(&[]),
        None => buffer_length(vm, value).map(|_| vm.buffer_bytes(value)),
    }
}

fn btoa(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let bytes: Option<Vec<u8>> =
        vm.to_units(call.get(0))?.into_iter().map(|unit| unit.try_into().ok()).collect();
    match bytes {
        Some(bytes) => vm.new_string(&BASE64.encode(bytes)),
        None => Err(dom_exception(vm, "InvalidCharacterError", 5, "Invalid character")),
    }
}

fn atob(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let text: String = vm.to_text(call.get(0))?.split_ascii_whitespace().collect();
    let message = match BASE64.decode(&text) {
        Ok(bytes) if text.len().is_multiple_of(4) || !text.ends_with('=') => {
            return vm.new_string_from_units(&bytes.into_iter().map(u16::from).collect::<Vec<_>>());
        }
        Err(base64::DecodeError::InvalidLength(_)) => "The string to be decoded is not correctly encoded.",
        _ => "Invalid character",
    };
    Err(dom_exception(vm, "InvalidCharacterError", 5, message))
}
