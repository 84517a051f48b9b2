//! The methods that see characters rather than code units.

use super::{flat_string, this_and_position, this_string};
use crate::builtins::latin::{self, Collation};
use crate::builtins::number::Locale;
use crate::builtins::support::StringBuilder;
use crate::{Arguments, Result, Value, Vm};

pub fn from_code_point(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let mut units = Vec::new();
    for &value in call.values {
        let code = vm.to_number(value)?;
        if f64::from(code as u32) != code || code > f64::from(char::MAX as u32) {
            return Err(vm.range_error(format!("Invalid code point {}", vm.display(value))));
        }
        match char::from_u32(code as u32) {
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            None => units.push(code as u16),
        }
    }
    vm.new_string_from_units(&units)
}

pub fn code_point_at(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, Some(position)) = this_and_position(vm, call)? else { return Ok(Value::UNDEFINED) };
    let units = &vm.units(string)[position as usize..];
    let character = char::decode_utf16(units.iter().copied()).next().and_then(|decoded| decoded.ok());
    Ok(Value::smi(character.map_or(units[0].into(), |character| character as i32)))
}

pub fn is_well_formed(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, _) = this_string(vm, call)?;
    Ok(Value::boolean(char::decode_utf16(vm.to_units(string)?).all(|decoded| decoded.is_ok())))
}

pub fn to_well_formed(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, _) = this_string(vm, call)?;
    vm.new_string(&vm.text(string))
}

pub fn to_lower_case(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    change_case(vm, call, u8::to_ascii_lowercase, str::to_lowercase)
}

pub fn to_upper_case(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    change_case(vm, call, u8::to_ascii_uppercase, str::to_uppercase)
}

/// Half a surrogate pair stays as it is, and the text between such halves is converted.
fn change_case(
    vm: &mut Vm,
    call: &Arguments,
    convert_ascii: impl Fn(&u8) -> u8,
    convert: fn(&str) -> String,
) -> Result<Value> {
    let (string, _) = this_string(vm, call)?;
    if vm.units(string).iter().all(|&unit| unit < 0x80) {
        let units: Vec<u16> =
            vm.units(string).iter().map(|&unit| convert_ascii(&(unit as u8)).into()).collect();
        return vm.new_string_from_units(&units);
    }
    charge_for_letters(vm, vm.string_length(string))?;
    let (mut text, mut run) = (StringBuilder::default(), String::new());
    for decoded in char::decode_utf16(vm.units(string).iter().copied()) {
        match decoded {
            Ok(character) => run.push(character),
            Err(half) => {
                text.push_text(&convert(&std::mem::take(&mut run)));
                text.units.push(half.unpaired_surrogate());
            }
        }
    }
    text.push_text(&convert(&run));
    text.finish(vm)
}

pub fn locale_compare(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (left, _) = this_string(vm, call)?;
    let right = flat_string(vm, call.get(0))?;
    let locale = Locale::read(vm, call, 1, &["numeric", "sensitivity"])?;
    let (numeric, sensitivity) = (locale.option(vm, "numeric")?, locale.option(vm, "sensitivity")?);
    let sensitivity = sensitivity.map(|value| vm.to_text(value)).transpose()?;
    let collation = Collation {
        numeric: numeric.is_some_and(|value| vm.to_boolean(value)),
        heeds_accents: !matches!(sensitivity.as_deref(), Some("base" | "case")),
        heeds_case: !matches!(sensitivity.as_deref(), Some("base" | "accent")),
    };
    charge_for_letters(vm, vm.string_length(left) + vm.string_length(right))?;
    match collation.compare(vm.units(left), vm.units(right)) {
        Some(order) => Ok(Value::smi(order as i32)),
        None => Err(vm.unsupported("String.prototype.localeCompare beyond ASCII and accented Latin letters")),
    }
}

pub fn normalize(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, _) = this_string(vm, call)?;
    let form = if call.get(0).is_undefined() { "NFC".to_owned() } else { vm.to_text(call.get(0))? };
    if !matches!(form.as_str(), "NFC" | "NFD" | "NFKC" | "NFKD") {
        return Err(vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD."));
    }
    charge_for_letters(vm, vm.string_length(string))?;
    match latin::normalize(vm.units(string), form.ends_with('C')) {
        Some(text) => vm.new_string(&text),
        None => Err(vm.unsupported("String.prototype.normalize beyond ASCII and accented Latin letters")),
    }
}

/// Work on letters takes many times a string's size from the host.
fn charge_for_letters(vm: &mut Vm, count: u32) -> Result<()> {
    vm.charge(count.saturating_mul(32) as usize)
}
