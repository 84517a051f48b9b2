//! What `for await` iterates: an async iterator, or a wrapper that makes an ordinary one look like one.

use super::support::get_method;
use crate::jobs::{Action, Task};
use crate::{Arguments, Builtin, HostData, Parts, Result, Value, Vm};
use bailout_bytecode::coroutine::Mode;

const PROTOTYPE: &str = "$asyncFromSyncPrototype";

const METHODS: &[Builtin] = &[
    Builtin::native("AsyncFromSyncIterator.prototype.next", 1, |vm, call| forward(vm, call, Mode::Next)),
    Builtin::native("AsyncFromSyncIterator.prototype.return", 1, |vm, call| forward(vm, call, Mode::Return)),
    Builtin::native("AsyncFromSyncIterator.prototype.throw", 1, |vm, call| forward(vm, call, Mode::Throw)),
];

#[derive(Clone, Copy)]
struct Wrapped {
    iterator: Value,
    next: Value,
}

impl HostData for Wrapped {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.value("Iterator", self.iterator);
        parts.value("NextMethod", self.next);
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.iterator);
        visit(self.next);
    }
}

pub fn install(vm: &mut Vm, parent: Value) -> Result<()> {
    let prototype = vm.new_prototype(parent)?;
    vm.install(prototype, METHODS)?;
    vm.define_hidden(PROTOTYPE, prototype)
}

/// `text` is the iterable as the source has it.
pub fn get_async_iterator(vm: &mut Vm, iterable: Value, text: Value) -> Result<Value> {
    let async_method = get_method(vm, iterable, vm.names.async_iterator)?;
    let method = match async_method {
        Some(method) => method,
        None => vm.get(iterable, vm.names.iterator)?,
    };
    if !vm.is_callable(method) {
        return Err(vm.type_error(format!("{} is not async iterable", vm.display(text))));
    }
    let iterator = vm.call(method, iterable, &[])?;
    if !vm.is_receiver(iterator) {
        let symbol = if async_method.is_some() { "asyncIterator" } else { "iterator" };
        return Err(vm.type_error(format!("Result of the Symbol.{symbol} method is not an object")));
    }
    if async_method.is_some() {
        return Ok(iterator);
    }
    let next = vm.get(iterator, vm.names.next)?;
    vm.new_host_object(vm.hidden(PROTOTYPE), Wrapped { iterator, next })
}

fn forward(vm: &mut Vm, call: &Arguments, mode: Mode) -> Result<Value> {
    let promise = vm.new_promise()?;
    let started = step(vm, call, mode, promise).map(|()| promise);
    if let Err(reason) = vm.attempt(started)? {
        vm.reject_promise(promise, reason)?;
    }
    Ok(promise)
}

fn step(vm: &mut Vm, call: &Arguments, mode: Mode, promise: Value) -> Result<()> {
    let Some(&Wrapped { iterator, next }) = vm.host_data(call.this) else {
        return Err(super::support::incompatible_receiver(vm, call));
    };
    let method = match mode {
        Mode::Next => Some(next),
        Mode::Return => get_method(vm, iterator, vm.names.return_)?,
        Mode::Throw => vm.key("throw").and_then(|key| get_method(vm, iterator, key))?,
    };
    let result = match (method, mode) {
        (Some(method), _) => vm.call(method, iterator, call.values)?,
        (None, Mode::Return) => return vm.give_iterator_result(promise, Ok(call.get(0)), true),
        (None, _) => return vm.reject_promise(promise, call.get(0)),
    };
    vm.check_iterator_result(result)?;
    let done = vm.get(result, vm.names.done).map(|done| Value::boolean(vm.to_boolean(done)))?;
    let value = vm.get(result, vm.names.value)?;
    vm.after_awaiting(value, Task::new(Action::GiveResult, [promise, done]))
}
