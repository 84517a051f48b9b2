//! `RegExp.$1` and its kin, which tell of the last match that succeeded.

use super::exec::groups;
use crate::{Arguments, Builtin, Descriptor, Result, Value, Vm};

const INPUT: &[Builtin] = &[
    Builtin::getter("RegExp.input", |vm, _| Ok(vm.realm.last_match_input)),
    Builtin::getter("RegExp.$_", |vm, _| Ok(vm.realm.last_match_input)),
];

const PARTS: &[Builtin] = &[
    Builtin::getter("RegExp.lastMatch", |vm, _| group(vm, 0)),
    Builtin::getter("RegExp.$&", |vm, _| group(vm, 0)),
    Builtin::getter("RegExp.lastParen", last_group),
    Builtin::getter("RegExp.$+", last_group),
    Builtin::getter("RegExp.leftContext", before),
    Builtin::getter("RegExp.$`", before),
    Builtin::getter("RegExp.rightContext", after),
    Builtin::getter("RegExp.$'", after),
    Builtin::getter("RegExp.$1", |vm, _| group(vm, 1)),
    Builtin::getter("RegExp.$2", |vm, _| group(vm, 2)),
    Builtin::getter("RegExp.$3", |vm, _| group(vm, 3)),
    Builtin::getter("RegExp.$4", |vm, _| group(vm, 4)),
    Builtin::getter("RegExp.$5", |vm, _| group(vm, 5)),
    Builtin::getter("RegExp.$6", |vm, _| group(vm, 6)),
    Builtin::getter("RegExp.$7", |vm, _| group(vm, 7)),
    Builtin::getter("RegExp.$8", |vm, _| group(vm, 8)),
    Builtin::getter("RegExp.$9", |vm, _| group(vm, 9)),
];

const SET_INPUT: Builtin = Builtin::native("RegExp.set input", 1, |vm, call| {
    vm.realm.last_match_input = vm.to_string(call.get(0))?;
    Ok(Value::UNDEFINED)
});

/// V8 ignores an assignment, even in strict code.
const IGNORE: Builtin = Builtin::native("", 1, |_, _| Ok(Value::UNDEFINED));

pub fn install(vm: &mut Vm, constructor: Value) -> Result<()> {
    for (getters, setter) in [(INPUT, SET_INPUT), (PARTS, IGNORE)] {
        vm.install(constructor, getters)?;
        let setter = Some(vm.new_builtin(setter)?);
        for getter in getters {
            let key = vm.key(getter.path.trim_start_matches("RegExp."))?;
            vm.define(constructor, key, Descriptor { setter, ..Descriptor::default() })?;
        }
    }
    Ok(())
}

fn group(vm: &mut Vm, number: usize) -> Result<Value> {
    let range = span(vm, number);
    vm.substring(vm.realm.last_match_subject, range.start, range.end)
}

fn last_group(vm: &mut Vm, _: &Arguments) -> Result<Value> {
    let count = vm.matcher.last_match().len() / 2;
    group(vm, count.saturating_sub(1).max(1))
}

fn before(vm: &mut Vm, _: &Arguments) -> Result<Value> {
    let end = span(vm, 0).start;
    vm.substring(vm.realm.last_match_subject, 0, end)
}

fn after(vm: &mut Vm, _: &Arguments) -> Result<Value> {
    let start = span(vm, 0).end;
    vm.substring(vm.realm.last_match_subject, start, u32::MAX)
}

/// Empty for a group that took no part or does not exist.
fn span(vm: &mut Vm, number: usize) -> std::ops::Range<u32> {
    groups(vm.matcher.last_match()).nth(number).flatten().unwrap_or_default()
}
