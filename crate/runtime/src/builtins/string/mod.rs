//! `String` and `String.prototype`. Positions count UTF-16 code units.

mod search;
mod unicode;

use super::array::ArrayLike;
use super::iterator::iterate_string;
use super::number_text::{trim_end, trim_start};
use super::support::{
    StringBuilder, alias, check_string_length, element_index, on_numbers, relative_index, relative_range,
    require_receiver, this_primitive, wrap_if_new,
};
use super::symbol::descriptive_string;
use crate::speculation::{Expect, Inline};
use crate::{Arguments, Builtin, Result, Value, Vm};

const RANGE: &[Expect] = &[Expect::String, Expect::Smi, Expect::SmiOrUndefined];
const SEARCH: &[Expect] = &[Expect::String, Expect::String, Expect::Smi];

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("String.fromCharCode", 1, from_char_code)
        .inlined(Inline::FromCharCode)
        .leaf_if(on_numbers),
    Builtin::native("String.fromCodePoint", 1, unicode::from_code_point)
        .expecting(&[Expect::Anything, Expect::CodePoint]),
    Builtin::native("String.raw", 1, raw),
];

const METHODS: &[Builtin] = &[
    Builtin::native("String.prototype.at", 1, at).leaf_if(on_string_and_numbers),
    Builtin::native("String.prototype.charAt", 1, char_at)
        .inlined(Inline::CharAt)
        .leaf_if(on_string_and_numbers),
    Builtin::native("String.prototype.charCodeAt", 1, char_code_at)
        .inlined(Inline::CharCodeAt)
        .leaf_if(on_string_and_numbers),
    Builtin::native("String.prototype.codePointAt", 1, unicode::code_point_at)
        .expecting(&[Expect::String, Expect::Position])
        .leaf_if(on_string_and_numbers),
    Builtin::native("String.prototype.concat", 1, concat).expecting(&[Expect::String, Expect::String]),
    Builtin::native("String.prototype.endsWith", 1, search::ends_with).leaf_if(on_two_strings),
    Builtin::native("String.prototype.includes", 1, search::includes)
        .expecting(SEARCH)
        .leaf_if(on_two_strings),
    Builtin::native("String.prototype.indexOf", 1, search::index_of)
        .expecting(SEARCH)
        .leaf_if(on_two_strings),
    Builtin::native("String.prototype.isWellFormed", 0, unicode::is_well_formed),
    Builtin::native("String.prototype.lastIndexOf", 1, search::last_index_of),
    Builtin::native("String.prototype.localeCompare", 1, unicode::locale_compare),
    Builtin::native("String.prototype.match", 1, |vm, call| search::by_pattern(vm, call, vm.names.match_)),
    Builtin::native("String.prototype.matchAll", 1, |vm, call| {
        search::by_pattern(vm, call, vm.names.match_all)
    }),
    Builtin::native("String.prototype.normalize", 0, unicode::normalize),
    Builtin::native("String.prototype.padEnd", 1, |vm, call| pad(vm, call, false)),
    Builtin::native("String.prototype.padStart", 1, |vm, call| pad(vm, call, true)),
    Builtin::native("String.prototype.repeat", 1, repeat),
    Builtin::native("String.prototype.replace", 2, |vm, call| search::replace(vm, call, 1)),
    Builtin::native("String.prototype.replaceAll", 2, search::replace_all),
    Builtin::native("String.prototype.search", 1, |vm, call| search::by_pattern(vm, call, vm.names.search)),
    Builtin::native("String.prototype.slice", 2, slice).expecting(RANGE).leaf_if(on_string_and_numbers),
    Builtin::native("String.prototype.split", 2, search::split),
    Builtin::native("String.prototype.startsWith", 1, search::starts_with)
        .expecting(SEARCH)
        .leaf_if(on_two_strings),
    Builtin::native("String.prototype.substr", 2, substr).expecting(RANGE).leaf_if(on_string_and_numbers),
    Builtin::native("String.prototype.substring", 2, substring)
        .expecting(RANGE)
        .leaf_if(on_string_and_numbers),
    Builtin::native("String.prototype.toLocaleLowerCase", 0, unicode::to_lower_case),
    Builtin::native("String.prototype.toLocaleUpperCase", 0, unicode::to_upper_case),
    Builtin::native("String.prototype.toLowerCase", 0, unicode::to_lower_case).expecting(&[Expect::String]),
    Builtin::native("String.prototype.toString", 0, |vm, call| this_primitive(vm, call, Vm::is_string)),
    Builtin::native("String.prototype.toUpperCase", 0, unicode::to_upper_case).expecting(&[Expect::String]),
    Builtin::native("String.prototype.toWellFormed", 0, unicode::to_well_formed),
    Builtin::native("String.prototype.trim", 0, |vm, call| trim(vm, call, true, true)),
    Builtin::native("String.prototype.trimEnd", 0, |vm, call| trim(vm, call, false, true)),
    Builtin::native("String.prototype.trimStart", 0, |vm, call| trim(vm, call, true, false)),
    Builtin::native("String.prototype.valueOf", 0, |vm, call| this_primitive(vm, call, Vm::is_string)),
    Builtin::native("String.prototype.@@iterator", 0, |vm, call| {
        let (string, _) = this_string(vm, call)?;
        iterate_string(vm, string)
    }),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.realm.string_prototype;
    let constructor = vm.install_constructor(Builtin::constructor("String", 1, construct), prototype)?;
    vm.install(constructor, FUNCTIONS)?;
    vm.install(prototype, METHODS)?;
    for (old_name, name) in [("trimLeft", "trimStart"), ("trimRight", "trimEnd")] {
        let key = vm.key(old_name)?;
        alias(vm, prototype, key, name)?;
    }
    Ok(())
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let string = match call.values.first() {
        None => vm.intern("")?,
        Some(&value) if call.new_target.is_undefined() => descriptive_string(vm, value)?,
        Some(&value) => vm.to_string(value)?,
    };
    wrap_if_new(vm, call, string, vm.realm.string_prototype)
}

/// The receiver as a flat string, and its length.
#[inline]
fn this_string(vm: &mut Vm, call: &Arguments) -> Result<(Value, u32)> {
    let receiver = require_receiver(vm, call)?;
    let string = flat_string(vm, receiver)?;
    Ok((string, vm.string_length(string)))
}

#[inline]
fn flat_string(vm: &mut Vm, value: Value) -> Result<Value> {
    let string = if vm.is_string(value) { value } else { vm.to_string(value)? };
    vm.flatten(string)
}

/// A position in `0..=length`, as `substring` takes it.
#[inline]
fn clamped_index(vm: &mut Vm, value: Value, length: u32, default: u32) -> Result<u32> {
    Ok(if value.is_undefined() { default } else { length.min(vm.to_integer(value)? as u32) })
}

/// The receiver, and the position in it that the first argument names, if there is one.
fn this_and_position(vm: &mut Vm, call: &Arguments) -> Result<(Value, Option<u32>)> {
    let (string, length) = this_string(vm, call)?;
    let position = vm.to_integer(call.get(0))?;
    Ok((string, (0.0..f64::from(length)).contains(&position).then_some(position as u32)))
}

fn on_string_and_numbers(vm: &Vm, call: &Arguments) -> bool {
    vm.is_string(call.this) && on_numbers(vm, call)
}

fn on_two_strings(vm: &Vm, call: &Arguments) -> bool {
    vm.is_string(call.this)
        && vm.is_string(call.get(0))
        && call.rest(1).iter().all(|&value| vm.is_number(value))
}

fn from_char_code(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let units: Result<Vec<u16>> = call.values.iter().map(|&code| Ok(vm.to_uint32(code)? as u16)).collect();
    vm.new_string_from_units(&units?)
}

fn raw(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let template = vm.to_object(call.get(0))?;
    let pieces = vm.get(template, vm.names.raw)?;
    let pieces = ArrayLike::of(vm, pieces)?;
    let (mut text, mut substitutions) = (StringBuilder::default(), call.rest(1).iter());
    for index in 0..pieces.length {
        if index > 0
            && let Some(&substitution) = substitutions.next()
        {
            text.push_value(vm, substitution)?;
        }
        let piece = pieces.get(vm, index)?;
        text.push_value(vm, piece)?;
    }
    text.finish(vm)
}

fn at(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let index = element_index(vm.to_integer(call.get(0))?, length.into());
    index.map_or(Ok(Value::UNDEFINED), |index| vm.substring(string, index as u32, index as u32 + 1))
}

fn char_at(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    match this_and_position(vm, call)? {
        (string, Some(position)) => vm.substring(string, position, position + 1),
        (_, None) => vm.intern(""),
    }
}

fn char_code_at(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    match this_and_position(vm, call)? {
        (string, Some(position)) => Ok(Value::smi(vm.units(string)[position as usize].into())),
        (_, None) => vm.number(f64::NAN),
    }
}

fn concat(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let receiver = require_receiver(vm, call)?;
    call.values.iter().try_fold(vm.to_string(receiver)?, |left, &value| {
        let right = vm.to_string(value)?;
        vm.concat(left, right)
    })
}

fn pad(vm: &mut Vm, call: &Arguments, at_start: bool) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let missing = vm.to_length(call.get(0))?.saturating_sub(length.into());
    if missing == 0 {
        return Ok(string);
    }
    let filler = if call.get(1).is_undefined() { vec![b' '.into()] } else { vm.to_units(call.get(1))? };
    if filler.is_empty() {
        return Ok(string);
    }
    check_string_length(vm, missing)?;
    let padding: Vec<u16> = filler.into_iter().cycle().take(missing as usize).collect();
    let padding = vm.new_string_from_units(&padding)?;
    if at_start { vm.concat(padding, string) } else { vm.concat(string, padding) }
}

fn repeat(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let count = vm.to_integer(call.get(0))?;
    if !(0.0..f64::INFINITY).contains(&count) {
        return Err(vm.range_error(format!("Invalid count value: {}", vm.display(call.get(0)))));
    }
    check_string_length(vm, (count * f64::from(length)) as u64)?;
    let units = vm.units(string).repeat(if length == 0 { 0 } else { count as usize });
    vm.new_string_from_units(&units)
}

fn slice(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let range = relative_range(vm, call.get(0), call.get(1), length.into())?;
    vm.substring(string, range.start as u32, range.end as u32)
}

fn substr(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let start = relative_index(vm, call.get(0), length.into(), 0)? as u32;
    let count = clamped_index(vm, call.get(1), length - start, length - start)?;
    vm.substring(string, start, start + count)
}

fn substring(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let start = clamped_index(vm, call.get(0), length, 0)?;
    let end = clamped_index(vm, call.get(1), length, length)?;
    vm.substring(string, start.min(end), start.max(end))
}

fn trim(vm: &mut Vm, call: &Arguments, at_start: bool, at_end: bool) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    vm.poll_for_pass(length)?;
    let kept = if at_end { trim_end(vm.units(string)) } else { vm.units(string) };
    let start = if at_start { kept.len() - trim_start(kept).len() } else { 0 };
    vm.substring(string, start as u32, kept.len() as u32)
}
