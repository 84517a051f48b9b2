//! The methods that look for one string in another.

use super::{clamped_index, flat_string, this_string};
use crate::builtins::regexp::{Found, Replacer, is_regexp, is_untouched_and_global, new_regexp};
use crate::builtins::support::{found_at, get_method, not_callable, path_of, require_receiver};
use crate::{Arguments, Key, Result, Value, Vm};
use bailout_heap::are_equal;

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
    let start = end.checked_sub(vm.string_length(wanted));
    Ok(Value::boolean(start.is_some_and(|start| stands_at(vm, string, wanted, start))))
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
    require_global(vm, call)?;
    replace(vm, call, usize::MAX)
}

/// Replaces the first `limit` occurrences.
pub fn replace(vm: &mut Vm, call: &Arguments, limit: usize) -> Result<Value> {
    if let Some(method) = pattern_method(vm, call, vm.names.replace)? {
        return vm.tail_call(method, call.get(0), &[call.this, call.get(1)]);
    }
    let (string, _) = this_string(vm, call)?;
    let wanted = flat_string(vm, call.get(0))?;
    let mut replacer = Replacer::new(vm, string, call.get(1))?;
    let mut next = 0;
    for _ in 0..limit {
        let Some(start) = find(vm, string, wanted, next)? else { break };
        let end = start + vm.string_length(wanted);
        vm.scope(|vm| {
            replacer.replace(vm, Found { start, end, captures: &[wanted], groups: Value::UNDEFINED })
        })?;
        next = end.max(start + 1);
    }
    replacer.finish(vm)
}

/// `match`, `matchAll` and `search` make a regular expression of any argument that lacks their symbol.
pub fn by_pattern(vm: &mut Vm, call: &Arguments, symbol: Key) -> Result<Value> {
    let finds_all = symbol == vm.names.match_all;
    if finds_all {
        require_global(vm, call)?;
    }
    if let Some(method) = pattern_method(vm, call, symbol)? {
        return vm.tail_call(method, call.get(0), &[call.this]);
    }
    let (string, _) = this_string(vm, call)?;
    let flags = vm.intern(if finds_all { "g" } else { "" })?;
    let regexp = new_regexp(vm, call.get(0), flags)?;
    match vm.get(regexp, symbol)? {
        method if vm.is_callable(method) => vm.tail_call(method, regexp, &[string]),
        method => Err(not_callable(vm, method)),
    }
}

fn pattern_method(vm: &mut Vm, call: &Arguments, symbol: Key) -> Result<Option<Value>> {
    require_receiver(vm, call)?;
    if vm.is_receiver(call.get(0)) { get_method(vm, call.get(0), symbol) } else { Ok(None) }
}

fn require_global(vm: &mut Vm, call: &Arguments) -> Result<()> {
    require_receiver(vm, call)?;
    if !is_untouched_and_global(vm, call.get(0)) && is_regexp(vm, call.get(0))? {
        let flags = vm.get(call.get(0), vm.names.flags)?;
        if flags.is_nullish() || !vm.to_text(flags)?.contains('g') {
            let path = path_of(vm, call);
            return Err(vm.type_error(format!("{path} called with a non-global RegExp argument")));
        }
    }
    Ok(())
}

fn plain_search_string(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if is_regexp(vm, call.get(0))? {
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

#[inline]
fn stands_at(vm: &Vm, string: Value, wanted: Value, position: u32) -> bool {
    let (rest, wanted) = (&vm.units(string)[position as usize..], vm.units(wanted));
    rest.get(..wanted.len()).is_some_and(|start| are_equal(start, wanted))
}
