//! Running a regular expression, and making its result.
//!
//! The specification lets a program see and change every step: `exec`, each flag, `lastIndex`. While
//! a regular expression is *untouched* nobody could tell, and the methods go straight to the matcher.

use super::pattern::{LAST_INDEX, Pattern};
use super::regexp_and_string;
use crate::ledger::price;
use crate::{Attributes, ElementsKind, Result, Stop, Value, Vm};
use bailout_heap::Loan;
use bailout_heap::layout::{array, object};
use bailout_regexp::{Flags, Interrupted, UNSET, next_position};
use smallvec::SmallVec;
use std::ops::Range;

/// The start and the end of each group of a match.
pub type Spans = SmallVec<[u32; 20]>;

pub fn install(vm: &mut Vm) -> Result<()> {
    let empty = vm.intern("")?;
    (vm.realm.last_match_subject, vm.realm.last_match_input) = (empty, empty);
    let result = vm.new_filled_array(ElementsKind::PackedObject, &[])?;
    for key in [vm.names.index, vm.names.input, vm.names.groups] {
        vm.define_value(result, key, Value::UNDEFINED, Attributes::ALL)?;
    }
    vm.realm.regexp_result_shape = vm.shape_of(result);
    Ok(())
}

/// Untouched means that it has its first shape, a Smi as `lastIndex`, and the built-in methods.
#[inline]
pub fn flags_if_untouched(vm: &Vm, value: Value) -> Option<Flags> {
    let is_untouched = !vm.assumptions.regexp_is_patched && small_last_index(vm, value).is_some();
    is_untouched.then(|| pattern(vm, value).flags())
}

pub fn test(vm: &mut Vm, call: &crate::Arguments) -> Result<Value> {
    let (regexp, string) = regexp_and_string(vm, call)?;
    Ok(Value::boolean(match flags_if_untouched(vm, regexp) {
        Some(_) => next_match(vm, regexp, string)?,
        None => exec(vm, regexp, string)? != Value::NULL,
    }))
}

/// Calls the object's own `exec`. Gives an object or null.
pub fn exec(vm: &mut Vm, regexp: Value, string: Value) -> Result<Value> {
    if flags_if_untouched(vm, regexp).is_some() {
        return builtin_exec(vm, regexp, string);
    }
    let method = vm.get(regexp, vm.names.exec)?;
    if vm.is_callable(method) {
        let result = vm.call(method, regexp, &[string])?;
        if result != Value::NULL && !vm.is_receiver(result) {
            return Err(vm.type_error("RegExp exec method returned something other than an Object or null"));
        }
        return Ok(result);
    }
    if vm.host_data::<Pattern>(regexp).is_none() {
        let shown = vm.display(regexp);
        return Err(
            vm.type_error(format!("Method RegExp.prototype.exec called on incompatible receiver {shown}"))
        );
    }
    builtin_exec(vm, regexp, string)
}

pub fn builtin_exec(vm: &mut Vm, regexp: Value, string: Value) -> Result<Value> {
    let string = vm.flatten(string)?;
    if !next_match(vm, regexp, string)? {
        return Ok(Value::NULL);
    }
    let spans = Spans::from_slice(vm.matcher.last_match());
    let (captures, pattern) = (captures(vm, string, &spans)?, pattern(vm, regexp));
    let (flags, has_names) = (pattern.flags(), !pattern.names.is_empty());
    let groups = if has_names { named_groups(vm, handle(vm, regexp), &captures)? } else { Value::UNDEFINED };
    let result = new_result(vm, &captures, [Value::smi(spans[0] as i32), string, groups])?;
    if flags.contains(Flags::HAS_INDICES) {
        let (key, indices) = (vm.key("indices")?, indices(vm, regexp, &spans)?);
        vm.define_value(result, key, indices, Attributes::ALL)?;
    }
    Ok(result)
}

/// `properties` are its `index`, `input` and `groups`.
#[inline(always)]
fn new_result(vm: &mut Vm, captures: &[Value], properties: [Value; 3]) -> Result<Value> {
    let shape = vm.realm.regexp_result_shape;
    vm.make(|heap| {
        let (result, elements) = (heap.new_object(shape)?, heap.new_fixed_array(captures)?);
        let fields = heap.new_store(Value::FIXED_ARRAY_SHAPE, heap.shape(shape).property_capacity())?;
        (0..).zip(properties).for_each(|(slot, value)| heap.set_item(fields, slot, value));
        heap.set_field(result, object::PROPERTIES, fields);
        heap.set_field(result, object::ELEMENTS, elements);
        heap.set_field(result, array::LENGTH, Value::smi(captures.len() as i32));
        Ok(result)
    })
}

/// Searches a flat string as `exec` does: from `lastIndex`, which it updates, if the flags say so.
#[inline]
pub fn next_match(vm: &mut Vm, regexp: Value, string: Value) -> Result<bool> {
    let last_index = last_index(vm, regexp)?;
    let flags = pattern(vm, regexp).flags();
    if !flags.intersects(Flags::GLOBAL | Flags::STICKY) {
        return find(vm, regexp, string, 0, false);
    }
    let start = u32::try_from(last_index).unwrap_or(u32::MAX).min(vm.string_length(string) + 1);
    let is_found = find(vm, regexp, string, start as usize, flags.contains(Flags::STICKY))?;
    set_last_index(vm, regexp, if is_found { vm.matcher.last_match()[1].into() } else { 0 })?;
    Ok(is_found)
}

/// The spans of all matches of an untouched, global regular expression, one match after the other.
pub fn all_matches(vm: &mut Vm, regexp: Value, string: Value) -> Result<Vec<u32>> {
    let flags = pattern(vm, regexp).flags();
    let (mut all, mut start) = (Vec::new(), 0);
    set_last_index(vm, regexp, 0)?;
    while find(vm, regexp, string, start, flags.contains(Flags::STICKY))? {
        let spans = vm.matcher.last_match();
        all.extend_from_slice(spans);
        start = spans[1] as usize;
        if spans[0] == spans[1] {
            start = next_position(vm.units(string), start, flags.is_unicode());
        }
        vm.charge(size_of_val(spans))?;
    }
    Ok(all)
}

/// Runs the matcher where the string lies, within the limits of time and memory. It then has the match.
pub fn find(vm: &mut Vm, regexp: Value, string: Value, start: usize, is_sticky: bool) -> Result<bool> {
    let (handle, mut lacks_memory, steps_before) = (handle(vm, regexp), false, vm.matcher.steps());
    let Vm { heap, host, matcher, .. } = vm;
    let mut loan = Loan::default();
    let may_go_on = &mut |bytes| {
        lacks_memory = heap.lend(&mut loan, bytes).is_err();
        !lacks_memory && !host.should_stop()
    };
    let pattern: &Pattern = heap.host_data(handle).expect("the caller has checked for a pattern");
    let is_found = match matcher.find(&pattern.regexp, heap.units(string), start, is_sticky, may_go_on) {
        Ok(spans) => spans.is_some(),
        Err(Interrupted) => return Err(vm.stop(if lacks_memory { Stop::Memory } else { Stop::Host })),
    };
    vm.spend((vm.matcher.steps() - steps_before) * price::REGEXP_STEP);
    if is_found {
        (vm.realm.last_match_subject, vm.realm.last_match_input) = (string, string);
    }
    Ok(is_found)
}

#[inline(always)]
pub fn last_index(vm: &mut Vm, regexp: Value) -> Result<u64> {
    match small_last_index(vm, regexp) {
        Some(index) => Ok(index.max(0) as u64),
        None => vm.get(regexp, vm.names.last_index).and_then(|index| vm.to_length(index)),
    }
}

#[inline]
pub fn set_last_index(vm: &mut Vm, regexp: Value, index: u64) -> Result<()> {
    let index = vm.number(index as f64)?;
    if vm.shape_of(regexp) != vm.realm.regexp_shape {
        return vm.set(regexp, vm.names.last_index, index);
    }
    vm.heap.set_field(regexp, LAST_INDEX, index);
    Ok(())
}

#[inline]
fn small_last_index(vm: &Vm, value: Value) -> Option<i32> {
    (vm.shape_of(value) == vm.realm.regexp_shape).then(|| vm.heap.field(value, LAST_INDEX))?.as_smi()
}

/// Each group's text, or undefined.
pub fn captures(vm: &mut Vm, string: Value, spans: &[u32]) -> Result<SmallVec<[Value; 10]>> {
    let mut captures = SmallVec::new();
    for group in groups(spans) {
        captures
            .push(group.map_or(Ok(Value::UNDEFINED), |group| vm.substring(string, group.start, group.end))?);
    }
    Ok(captures)
}

pub fn groups(spans: &[u32]) -> impl Iterator<Item = Option<Range<u32>>> {
    spans.as_chunks().0.iter().map(|&[start, end]| (start != UNSET).then_some(start..end))
}

/// An object that has the values of the named groups, or undefined if the pattern has none.
pub fn named_groups(vm: &mut Vm, handle: Value, values: &[Value]) -> Result<Value> {
    let pattern = vm.heap.host_data::<Pattern>(handle).filter(|pattern| !pattern.names.is_empty());
    let Some(names) = pattern.map(|pattern| pattern.names.clone()) else { return Ok(Value::UNDEFINED) };
    let groups = vm.new_object_with_prototype(Value::NULL)?;
    for (name, group) in names {
        vm.define_value(groups, name, values[group], Attributes::ALL)?;
    }
    Ok(groups)
}

fn indices(vm: &mut Vm, regexp: Value, spans: &[u32]) -> Result<Value> {
    let pair = |group: Option<Range<u32>>| {
        let ends = group.map(|group| [group.start, group.end].map(|end| Value::smi(end as i32)));
        ends.map_or(Ok(Value::UNDEFINED), |ends| vm.new_array(&ends))
    };
    let pairs = groups(spans).map(pair).collect::<Result<Vec<_>>>()?;
    let (indices, groups) = (vm.new_array(&pairs)?, named_groups(vm, handle(vm, regexp), &pairs)?);
    vm.define_value(indices, vm.names.groups, groups, Attributes::ALL).map(|()| indices)
}

/// Of the [`Pattern`] that a regular expression has now.
#[inline]
pub fn handle(vm: &Vm, regexp: Value) -> Value {
    vm.heap.field(regexp, object::INTERNAL)
}

#[inline(always)]
pub fn pattern(vm: &Vm, regexp: Value) -> &Pattern {
    vm.host_data(regexp).expect("the caller has checked for a pattern")
}
