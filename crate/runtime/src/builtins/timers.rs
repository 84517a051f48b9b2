//! `setTimeout` and its kin, with the objects that Node gives for them.

use super::support::{incompatible_receiver, invalid_argument};
use crate::jobs::{Schedule, Timer};
use crate::{Arguments, Builtin, Result, Value, Vm};

const TIMEOUT_PROTOTYPE: &str = "$timeoutPrototype";
const IMMEDIATE_PROTOTYPE: &str = "$immediatePrototype";

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("setTimeout", 5, |vm, call| {
        set_timer(vm, call, |milliseconds| Schedule::Once { milliseconds })
    }),
    Builtin::native("setInterval", 5, |vm, call| {
        set_timer(vm, call, |milliseconds| Schedule::Every { milliseconds })
    }),
    Builtin::native("setImmediate", 4, |vm, call| {
        let callback = callback(vm, call)?;
        vm.new_timer(vm.hidden(IMMEDIATE_PROTOTYPE), Schedule::Immediate, callback, call.rest(1))
    }),
    Builtin::native("clearTimeout", 1, clear),
    Builtin::native("clearInterval", 1, clear),
    Builtin::native("clearImmediate", 1, clear),
    Builtin::native("queueMicrotask", 1, |vm, call| {
        let callback = callback(vm, call)?;
        vm.enqueue_microtask(callback, &[]).map(|()| Value::UNDEFINED)
    }),
];

const OF_BOTH: &[Builtin] = &[
    Builtin::native("Timeout.prototype.ref", 0, |vm, call| set_ref(vm, call, true)),
    Builtin::native("Timeout.prototype.unref", 0, |vm, call| set_ref(vm, call, false)),
    Builtin::native("Timeout.prototype.hasRef", 0, |vm, call| {
        Ok(Value::boolean(this_timer(vm, call)?.has_ref))
    }),
];

const OF_TIMEOUT: &[Builtin] = &[
    Builtin::native("Timeout.prototype.refresh", 0, |vm, call| {
        vm.restart_timer(call.this).map(|()| call.this)
    }),
    Builtin::native("Timeout.prototype.close", 0, |vm, call| {
        vm.clear_timer(call.this);
        Ok(call.this)
    }),
    Builtin::native("Timeout.prototype.@@toPrimitive", 0, |vm, call| {
        this_timer(vm, call).and_then(|timer| vm.number(timer.id as f64))
    }),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    vm.install(vm.realm.global, FUNCTIONS)?;
    for (class, hidden_name, methods) in
        [("Timeout", TIMEOUT_PROTOTYPE, OF_TIMEOUT), ("Immediate", IMMEDIATE_PROTOTYPE, &[])]
    {
        let prototype = vm.new_prototype(vm.realm.object_prototype)?;
        let constructor =
            vm.new_builtin(Builtin::native(class, 0, |vm, _| Err(vm.type_error("Illegal constructor"))))?;
        vm.link_prototype(constructor, prototype, crate::Attributes::NONE)?;
        vm.install(prototype, OF_BOTH)?;
        vm.install(prototype, methods)?;
        vm.define_hidden(hidden_name, prototype)?;
    }
    Ok(())
}

pub fn callback(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    match call.get(0) {
        callback if vm.is_callable(callback) => Ok(callback),
        other => Err(invalid_argument(vm, "callback", "of type function", other)),
    }
}

/// As in Node, a delay that is no number from 1 to 2^31 - 1 counts as 1.
fn set_timer(vm: &mut Vm, call: &Arguments, schedule: fn(u32) -> Schedule) -> Result<Value> {
    let (callback, delay) = (callback(vm, call)?, vm.to_number(call.get(1))?);
    let milliseconds = if (1.0..=f64::from(i32::MAX)).contains(&delay) { delay as u32 } else { 1 };
    vm.new_timer(vm.hidden(TIMEOUT_PROTOTYPE), schedule(milliseconds), callback, call.rest(2))
}

fn clear(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let timer = match call.get(0) {
        id if vm.is_number(id) || vm.is_string(id) => vm.to_number(id).map(|id| vm.timer_with_id(id))?,
        timer => Some(timer),
    };
    timer.into_iter().for_each(|timer| vm.clear_timer(timer));
    Ok(Value::UNDEFINED)
}

fn this_timer(vm: &mut Vm, call: &Arguments) -> Result<Timer> {
    vm.host_data(call.this).copied().ok_or_else(|| incompatible_receiver(vm, call))
}

fn set_ref(vm: &mut Vm, call: &Arguments, has_ref: bool) -> Result<Value> {
    vm.host_data_mut::<Timer>(call.this).into_iter().for_each(|timer| timer.has_ref = has_ref);
    Ok(call.this)
}
