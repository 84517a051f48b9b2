//! The functions of the global object.

use super::number_text::{parse_float, parse_int};
use super::support::check_string_length;
use super::support::on_numbers;
use crate::speculation::Expect;
use crate::{Abrupt, Arguments, Builtin, ErrorKind, Result, Value, Vm};

/// The signs that have a meaning in a URI, and stay as they are when a whole one is converted.
const NUMBER: &[Expect] = &[Expect::Anything, Expect::NumberOrOddball];

const RESERVED: &[u8] = b";/?:@&=+$,#";
const UNRESERVED: &[u8] = b"-_.!~*'()";

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("decodeURI", 1, |vm, call| decode(vm, call, RESERVED)),
    Builtin::native("decodeURIComponent", 1, |vm, call| decode(vm, call, b"")),
    Builtin::native("encodeURI", 1, |vm, call| encode(vm, call, RESERVED)),
    Builtin::native("encodeURIComponent", 1, |vm, call| encode(vm, call, b"")),
    Builtin::native("isFinite", 1, |vm, call| Ok(Value::boolean(vm.to_number(call.get(0))?.is_finite())))
        .expecting(NUMBER)
        .leaf_if(on_numbers),
    Builtin::native("isNaN", 1, |vm, call| Ok(Value::boolean(vm.to_number(call.get(0))?.is_nan())))
        .expecting(NUMBER)
        .leaf_if(on_numbers),
    Builtin::native("parseFloat", 1, |vm, call| {
        let text = flat_string(vm, call.get(0))?;
        vm.number(parse_float(vm.units(text)))
    }),
    Builtin::native("parseInt", 2, |vm, call| {
        let (text, radix) = (flat_string(vm, call.get(0))?, vm.to_int32(call.get(1))?);
        vm.number(parse_int(vm.units(text), radix))
    }),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    vm.install(vm.realm.global, FUNCTIONS)
}

/// It is read in place, since a number may stand at the start of a long text.
fn flat_string(vm: &mut Vm, value: Value) -> Result<Value> {
    let string = vm.to_string(value)?;
    vm.poll_for_pass(vm.string_length(string))?;
    vm.flatten(string)
}

fn encode(vm: &mut Vm, call: &Arguments, kept: &[u8]) -> Result<Value> {
    let text = String::from_utf16(&vm.to_units(call.get(0))?).map_err(|_| malformed(vm))?;
    let mut encoded = String::new();
    for byte in text.bytes() {
        vm.poll()?;
        if byte.is_ascii_alphanumeric() || UNRESERVED.contains(&byte) || kept.contains(&byte) {
            encoded.push(byte.into());
        } else {
            let digit = |half: u8| char::from(b"0123456789ABCDEF"[usize::from(half)]);
            encoded.extend(['%', digit(byte >> 4), digit(byte & 15)]);
            check_string_length(vm, encoded.len() as u64)?;
        }
    }
    vm.new_string(&encoded)
}

fn decode(vm: &mut Vm, call: &Arguments, kept: &[u8]) -> Result<Value> {
    let text = vm.to_units(call.get(0))?;
    let (mut decoded, mut rest) = (Vec::new(), text.as_slice());
    while let Some(&unit) = rest.first() {
        vm.poll()?;
        let mut used = 1;
        if unit != u16::from(b'%') || escaped_byte(rest).is_some_and(|byte| kept.contains(&byte)) {
            decoded.push(unit);
        } else {
            let character = escaped_character(rest).ok_or_else(|| malformed(vm))?;
            decoded.extend(character.encode_utf16());
            used = 3 * character.len();
        }
        rest = &rest[used..];
    }
    vm.new_string_from_units(&decoded)
}

/// The character whose UTF-8 bytes are escaped at the start of the text.
fn escaped_character(text: &[u16]) -> Option<String> {
    let length = escaped_byte(text)?.leading_ones().max(1) as usize;
    let bytes = (0..length).map(|index| escaped_byte(text.get(3 * index..)?)).collect::<Option<_>>()?;
    String::from_utf8(bytes).ok()
}

fn escaped_byte(text: &[u16]) -> Option<u8> {
    let &[0x25, high, low, ..] = text else { return None };
    let digit = |unit: u16| char::from_u32(unit.into())?.to_digit(16);
    Some((digit(high)? * 16 + digit(low)?) as u8)
}

fn malformed(vm: &mut Vm) -> Abrupt {
    vm.throw_error(ErrorKind::Uri, "URI malformed")
}
