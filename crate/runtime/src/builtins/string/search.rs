//! The methods that look for one string in another.

use super::{clamped_index, flat_string, this_string};
use crate::builtins::support::{StringBuilder, found_at, get_method, get_named, path_of, require_receiver};
use crate::{Arguments, Key, Result, Value, Vm};

pub fn index_of(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let wanted = flat_string(vm, call.get(0))?;
    let start = clamped_index(vm, call.get(1), length, 0)?;
    let position = find(vm, string, wanted, start)?;
    found_at(vm, position.map(u64::from))
}

pub fn last_index_of(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let wanted = flat_string(vm, call.get(0))?;
    // `min` ignores NaN, which here means the end.
    let last = vm.to_number(call.get(1))?.min(length.into()) as u32;
    for position in (0..=last).rev() {
        vm.poll_for_pass(vm.string_length(wanted))?;
        if stands_at(vm, string, wanted, position) {
            return found_at(vm, Some(position.into()));
        }
    }
    found_at(vm, None)
}

pub fn includes(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let wanted = plain_search_string(vm, call)?;
    let start = clamped_index(vm, call.get(1), length, 0)?;
    Ok(Value::boolean(find(vm, string, wanted, start)?.is_some()))
}

pub fn starts_with(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let wanted = plain_search_string(vm, call)?;
    let start = clamped_index(vm, call.get(1), length, 0)?;
    Ok(Value::boolean(stands_at(vm, string, wanted, start)))
}

pub fn ends_with(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (string, length) = this_string(vm, call)?;
    let wanted = plain_search_string(vm, call)?;
    let end = clamped_index(vm, call.get(1), length, length)?;
    Ok(Value::boolean(vm.units(string)[..end as usize].ends_with(vm.units(wanted))))
}

pub fn split(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if let Some(method) = pattern_method(vm, call, vm.names.split)? {
        return vm.tail_call(method, call.get(0), &[call.this, call.get(1)]);
    }
    let (string, length) = this_string(vm, call)?;
    let limit = if call.get(1).is_undefined() { u32::MAX } else { vm.to_uint32(call.get(1))? };
    let separator = flat_string(vm, call.get(0))?;
    let separator_length = vm.string_length(separator);
    let pieces = vm.new_array(&[])?;
    let mut start = 0;
    for _ in 0..limit {
        vm.poll()?;
        let end = match separator_length {
            _ if call.get(0).is_undefined() => None,
            0 if start == length => break,
            0 => Some(start + 1),
            _ => find(vm, string, separator, start)?,
        };
        let piece = vm.substring(string, start, end.unwrap_or(length))?;
        vm.array_push(pieces, piece)?;
        let Some(end) = end else { break };
        start = end + separator_length;
    }
    Ok(pieces)
}

pub fn replace_all(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    require_receiver(vm, call)?;
    if claims_to_be_regexp(vm, call.get(0))? {
        let flags = get_named(vm, call.get(0), "flags")?;
        if flags.is_nullish() || !vm.to_text(flags)?.contains('g') {
            return Err(vm.type_error("replaceAll must be called with a global RegExp"));
        }
    }
    replace(vm, call, usize::MAX)
}

/// Replaces the first `limit` occurrences.
pub fn replace(vm: &mut Vm, call: &Arguments, limit: usize) -> Result<Value> {
    if let Some(method) = pattern_method(vm, call, vm.names.replace)? {
        return vm.tail_call(method, call.get(0), &[call.this, call.get(1)]);
    }
    let (string, length) = this_string(vm, call)?;
    let wanted = flat_string(vm, call.get(0))?;
    let template = if vm.is_callable(call.get(1)) { None } else { Some(vm.to_units(call.get(1))?) };
    // Taking a word off the start of a long text must not copy the rest.
    if limit == 1 && template.as_ref().is_some_and(Vec::is_empty) && stands_at(vm, string, wanted, 0) {
        return vm.substring(string, vm.string_length(wanted), length);
    }
    let mut text = StringBuilder::default();
    let (mut copied, mut next) = (0, 0);
    for _ in 0..limit {
        let Some(start) = find(vm, string, wanted, next)? else { break };
        let end = start + vm.string_length(wanted);
        text.push_part(vm, string, copied as usize..start as usize)?;
        match &template {
            Some(template) => expand(&mut text, vm, template, string, start as usize..end as usize)?,
            None => vm.scope(|vm| {
                let replacement =
                    vm.call(call.get(1), Value::UNDEFINED, &[wanted, Value::smi(start as i32), string])?;
                text.push_value(vm, replacement)
            })?,
        }
        (copied, next) = (end, end.max(start + 1));
    }
    text.push_part(vm, string, copied as usize..length as usize)?;
    text.finish(vm)
}

/// Appends a replacement, in which `$&` is the match, and `` $` `` and `$'` are the text around it.
fn expand(
    text: &mut StringBuilder,
    vm: &mut Vm,
    mut template: &[u16],
    string: Value,
    found: std::ops::Range<usize>,
) -> Result<()> {
    while let [unit, rest @ ..] = template {
        template = rest;
        let code =
            rest.first().filter(|_| *unit == u16::from(b'$')).and_then(|&code| u8::try_from(code).ok());
        match code {
            Some(b'$') => text.units.push(*unit),
            Some(b'&') => text.push_part(vm, string, found.clone())?,
            Some(b'`') => text.push_part(vm, string, 0..found.start)?,
            Some(b'\'') => text.push_part(vm, string, found.end..vm.string_length(string) as usize)?,
            _ => {
                text.units.push(*unit);
                continue;
            }
        }
        template = &rest[1..];
    }
    Ok(())
}

/// `match`, `matchAll` and `search` make a regular expression of any argument that lacks their symbol.
pub fn by_pattern(vm: &mut Vm, call: &Arguments, symbol: Key) -> Result<Value> {
    if let Some(method) = pattern_method(vm, call, symbol)? {
        return vm.tail_call(method, call.get(0), &[call.this]);
    }
    let path = path_of(vm, call);
    Err(vm.unsupported(&format!("RegExp, which {path} needs,")))
}

fn pattern_method(vm: &mut Vm, call: &Arguments, symbol: Key) -> Result<Option<Value>> {
    require_receiver(vm, call)?;
    if vm.is_receiver(call.get(0)) { get_method(vm, call.get(0), symbol) } else { Ok(None) }
}

fn claims_to_be_regexp(vm: &mut Vm, value: Value) -> Result<bool> {
    if !vm.is_receiver(value) {
        return Ok(false);
    }
    vm.get(value, vm.names.match_).map(|matcher| vm.to_boolean(matcher))
}

fn plain_search_string(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if claims_to_be_regexp(vm, call.get(0))? {
        let path = path_of(vm, call);
        return Err(vm.type_error(format!("First argument to {path} must not be a regular expression")));
    }
    let wanted = flat_string(vm, call.get(0))?;
    vm.poll_for_pass(vm.string_length(wanted))?;
    Ok(wanted)
}

fn find(vm: &mut Vm, string: Value, wanted: Value, mut position: u32) -> Result<Option<u32>> {
    loop {
        let Some(rest) = vm.units(string).get(position as usize..) else { return Ok(None) };
        let Some(first) = vm.units(wanted).first() else { return Ok(Some(position)) };
        let skipped = rest.iter().position(|unit| unit == first).unwrap_or(rest.len()) as u32;
        vm.poll_for_pass(skipped + vm.string_length(wanted))?;
        position += skipped;
        if stands_at(vm, string, wanted, position) {
            return Ok(Some(position));
        }
        position += 1;
    }
}

fn stands_at(vm: &Vm, string: Value, wanted: Value, position: u32) -> bool {
    vm.units(string)[position as usize..].starts_with(vm.units(wanted))
}
