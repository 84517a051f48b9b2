//! `Promise`.

mod combinators;

use self::combinators::{Combinator, combine};
use super::support::{define_tag, incompatible_receiver, invoke, path_of, species_constructor};
use crate::speculation::Inline;
use crate::{Arguments, Builtin, Result, Value, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("Promise.all", 1, |vm, call| combine(vm, call, Combinator::All)),
    Builtin::native("Promise.allSettled", 1, |vm, call| combine(vm, call, Combinator::AllSettled)),
    Builtin::native("Promise.any", 1, |vm, call| combine(vm, call, Combinator::Any)),
    Builtin::native("Promise.resolve", 1, |vm, call| {
        this_object(vm, call).and_then(|constructor| vm.as_promise_of(constructor, call.get(0)))
    })
    .inlined(Inline::PromiseResolve),
    Builtin::native("Promise.race", 1, |vm, call| combine(vm, call, Combinator::Race)),
    Builtin::native("Promise.reject", 1, |vm, call| {
        let capability = this_object(vm, call).and_then(|constructor| vm.private_capability(constructor))?;
        capability.settle(vm, Err(call.get(0))).map(|()| capability.promise)
    }),
    Builtin::species("Promise.@@species"),
];

const METHODS: &[Builtin] = &[
    Builtin::native("Promise.prototype.then", 2, then),
    Builtin::native("Promise.prototype.catch", 1, |vm, call| {
        invoke(vm, call.this, "then", &[Value::UNDEFINED, call.get(0)])
    }),
    Builtin::native("Promise.prototype.finally", 1, finally),
];

const HELPERS: &[Builtin] = &[
    Builtin::native("$newPromise", 0, |vm, _| vm.new_promise()),
    Builtin::native("$then", 3, |vm, call| vm.perform_then(call.get(0), call.get(1), call.get(2))),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.new_prototype(vm.realm.object_prototype)?;
    let constructor = vm.install_constructor(Builtin::constructor("Promise", 1, construct), prototype)?;
    (vm.realm.promise_constructor, vm.realm.promise_prototype) = (constructor, prototype);
    vm.install(constructor, FUNCTIONS)?;
    vm.install(prototype, METHODS)?;
    vm.install_hidden(HELPERS)?;
    define_tag(vm, prototype, "Promise")
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let executor = call.get(0);
    if call.new_target.is_undefined() {
        return Err(vm.type_error("Promise constructor cannot be invoked without 'new'"));
    }
    if !vm.is_callable(executor) {
        return Err(vm.type_error(format!("Promise resolver {} is not a function", vm.display(executor))));
    }
    let prototype = vm.prototype_for(call.new_target, vm.realm.promise_prototype)?;
    let promise = vm.new_promise_with_prototype(prototype)?;
    vm.execute(promise, executor, Value::UNDEFINED).map(|()| promise)
}

fn this_object(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if vm.is_receiver(call.this) {
        return Ok(call.this);
    }
    let path = path_of(vm, call);
    Err(vm.type_error(format!("{path} called on non-object")))
}

fn then(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_promise(call.this) {
        return Err(incompatible_receiver(vm, call));
    }
    let constructor = species_constructor(vm, call.this, vm.realm.promise_constructor)?;
    let derived = vm.private_capability(constructor)?;
    vm.chain_promise(call.this, [call.get(0), call.get(1)], derived)
}

fn finally(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    const GIVE: Builtin = Builtin::closure("finally: give", 0, |vm, call| Ok(vm.captured::<1>(call)[0]));
    const THROW: Builtin = Builtin::closure("finally: throw", 0, |vm, call| {
        let [reason] = vm.captured(call);
        Err(vm.throw(reason))
    });
    const FULFILLED: Builtin = Builtin::closure("finally: fulfilled", 1, |vm, call| clean_up(vm, call, GIVE));
    const REJECTED: Builtin = Builtin::closure("finally: rejected", 1, |vm, call| clean_up(vm, call, THROW));

    let (promise, callback) = (this_object(vm, call)?, call.get(0));
    let constructor = species_constructor(vm, promise, vm.realm.promise_constructor)?;
    let mut handlers = [callback; 2];
    if vm.is_callable(callback) {
        handlers[0] = vm.new_native_closure(FULFILLED, &[callback, constructor])?;
        handlers[1] = vm.new_sibling_closure(REJECTED, handlers[0])?;
    }
    invoke(vm, promise, "then", &handlers)
}

/// Waits for the callback of a `finally`, and then lets the value or the reason go on.
fn clean_up(vm: &mut Vm, call: &Arguments, go_on: Builtin) -> Result<Value> {
    let [callback, constructor] = vm.captured(call);
    let result = vm.call(callback, Value::UNDEFINED, &[])?;
    let (promise, go_on) =
        (vm.as_promise_of(constructor, result)?, vm.new_native_closure(go_on, &[call.get(0)])?);
    invoke(vm, promise, "then", &[go_on])
}
