//! `Promise.all`, `allSettled`, `any` and `race`.

use crate::builtins::object::record;
use crate::builtins::support::{define_named, get_named, invoke};
use crate::jobs::Capability;
use crate::{Arguments, Attributes, Builtin, HostData, Parts, Result, Value, Vm};

#[derive(Clone, Copy, PartialEq)]
pub enum Combinator {
    All,
    AllSettled,
    Any,
    Race,
}

/// What the handlers of all elements share.
struct Tally {
    combinator: Combinator,
    capability: Capability,
    /// The hole for an element that has not settled.
    results: Vec<Value>,
    /// One more than the unsettled elements, until the iteration has ended.
    remaining: usize,
}

impl Tally {
    const RESULT_SIZE: usize = 4;

    fn values(&self) -> impl Iterator<Item = Value> {
        let Capability { promise, resolve, reject } = self.capability;
        [promise, resolve, reject].into_iter().chain(self.results.iter().copied())
    }
}

impl HostData for Tally {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.number("RemainingElements", self.remaining as f64);
        parts.members(&mut self.values());
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.values().for_each(visit);
    }

    fn size(&self) -> usize {
        self.results.len() * Tally::RESULT_SIZE
    }
}

const KEEP: Builtin = Builtin::closure("element: keep", 1, |vm, call| store(vm, call, call.get(0)));
const FULFILLED: Builtin =
    Builtin::closure("element: fulfilled", 1, |vm, call| store_status(vm, call, "fulfilled", "value"));
const REJECTED: Builtin =
    Builtin::closure("element: rejected", 1, |vm, call| store_status(vm, call, "rejected", "reason"));

pub fn combine(vm: &mut Vm, call: &Arguments, combinator: Combinator) -> Result<Value> {
    let constructor = super::this_object(vm, call)?;
    let capability = vm.new_capability(constructor)?;
    let tally =
        vm.new_host_object(Value::NULL, Tally { combinator, capability, results: Vec::new(), remaining: 1 })?;
    let started = watch_all(vm, constructor, call.get(0), tally).map(|()| Value::UNDEFINED);
    if let Err(reason) = vm.attempt(started)? {
        capability.settle(vm, Err(reason))?;
    }
    Ok(capability.promise)
}

fn watch_all(vm: &mut Vm, constructor: Value, iterable: Value, tally: Value) -> Result<()> {
    let resolve = get_named(vm, constructor, "resolve")?;
    if !vm.is_callable(resolve) {
        return Err(vm.type_error("Promise resolve or reject function is not callable"));
    }
    vm.iterate(iterable, &mut |vm, element| {
        vm.scope(|vm| {
            let promise = vm.call(resolve, constructor, &[element])?;
            let handlers = add_element(vm, tally)?;
            invoke(vm, promise, "then", &handlers).map(drop)
        })
    })?;
    count_down(vm, tally).map(drop)
}

/// Gives the element's two handlers.
fn add_element(vm: &mut Vm, tally: Value) -> Result<[Value; 2]> {
    let data = tally_of(vm, tally);
    let (captured, combinator) = ([tally, Value::smi(data.results.len() as i32)], data.combinator);
    let Capability { resolve, reject, .. } = data.capability;
    data.results.push(Value::HOLE);
    data.remaining += 1;
    vm.charge(Tally::RESULT_SIZE)?;
    Ok(match combinator {
        Combinator::All => [vm.new_native_closure(KEEP, &captured)?, reject],
        Combinator::AllSettled => {
            [vm.new_native_closure(FULFILLED, &captured)?, vm.new_native_closure(REJECTED, &captured)?]
        }
        Combinator::Any => [resolve, vm.new_native_closure(KEEP, &captured)?],
        Combinator::Race => [resolve, reject],
    })
}

fn store_status(vm: &mut Vm, call: &Arguments, status: &str, key: &str) -> Result<Value> {
    let status = vm.intern(status)?;
    let result = record(vm, &[("status", status), (key, call.get(0))])?;
    store(vm, call, result)
}

/// Only the first call for an element counts.
fn store(vm: &mut Vm, call: &Arguments, result: Value) -> Result<Value> {
    let [tally, index] = vm.captured(call);
    let place = &mut tally_of(vm, tally).results[index.as_smi().unwrap_or_default() as usize];
    if *place != Value::HOLE {
        return Ok(Value::UNDEFINED);
    }
    *place = result;
    count_down(vm, tally)
}

fn count_down(vm: &mut Vm, tally: Value) -> Result<Value> {
    let data = tally_of(vm, tally);
    data.remaining -= 1;
    if data.remaining > 0 || data.combinator == Combinator::Race {
        return Ok(Value::UNDEFINED);
    }
    let (results, combinator, capability) = (data.results.clone(), data.combinator, data.capability);
    let results = vm.new_array(&results)?;
    if combinator != Combinator::Any {
        return vm.call(capability.resolve, Value::UNDEFINED, &[results]);
    }
    let message = vm.intern("All promises were rejected")?;
    let error = vm.new_error(vm.hidden("$aggregateErrorPrototype"), Some(message))?;
    define_named(vm, error, "errors", results, Attributes::HIDDEN)?;
    vm.call(capability.reject, Value::UNDEFINED, &[error])
}

fn tally_of(vm: &mut Vm, tally: Value) -> &mut Tally {
    vm.host_data_mut(tally).expect("only these natives handle a tally")
}
