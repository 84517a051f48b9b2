//! How promises are resolved and chained.

use super::tasks::{Action, Settled, Task};
use crate::{Arguments, Builtin, Result, Value, Vm};

/// A promise and the way to settle it.
#[derive(Clone, Copy)]
pub(crate) struct Capability {
    pub promise: Value,
    /// Both are undefined for a built-in promise that nobody else can settle.
    pub resolve: Value,
    pub reject: Value,
}

impl Capability {
    pub fn own(promise: Value) -> Capability {
        Capability { promise, resolve: Value::UNDEFINED, reject: Value::UNDEFINED }
    }

    pub fn settle(self, vm: &mut Vm, settled: Settled) -> Result<()> {
        match settled {
            _ if self.resolve.is_undefined() => vm.settle_promise(self.promise, settled),
            Ok(value) => vm.call(self.resolve, Value::UNDEFINED, &[value]).map(drop),
            Err(reason) => vm.call(self.reject, Value::UNDEFINED, &[reason]).map(drop),
        }
    }
}

const RESOLVE: Builtin = Builtin::closure("resolve", 1, |vm, call| settle_once(vm, call, Ok(call.get(0))));
const REJECT: Builtin = Builtin::closure("reject", 1, |vm, call| settle_once(vm, call, Err(call.get(0))));

/// The two functions share their captured promise, and the first to be called takes it.
fn settle_once(vm: &mut Vm, call: &Arguments, settled: Settled) -> Result<Value> {
    let [promise] = vm.captured(call);
    vm.set_captured(call, 0, Value::UNDEFINED);
    if !promise.is_undefined() {
        vm.settle_promise(promise, settled)?;
    }
    Ok(Value::UNDEFINED)
}

impl Vm {
    /// Fulfils the promise, or has it follow `value` if that has a `then`.
    pub fn resolve_promise(&mut self, promise: Value, value: Value) -> Result<()> {
        let then = match value {
            _ if value == promise => Err(self.type_error("Chaining cycle detected for promise #<Promise>")),
            _ if self.is_receiver(value) => self.get(value, self.names.then),
            _ => Ok(Value::UNDEFINED),
        };
        match self.attempt(then)? {
            Ok(then) if self.is_callable(then) => {
                self.enqueue(Task::new(Action::Follow, [promise, value, then]), Ok(value))
            }
            Ok(_) => self.conclude(promise, Ok(value)),
            Err(reason) => self.conclude(promise, Err(reason)),
        }
    }

    pub fn reject_promise(&mut self, promise: Value, reason: Value) -> Result<()> {
        self.conclude(promise, Err(reason))
    }

    pub(crate) fn settle_promise(&mut self, promise: Value, settled: Settled) -> Result<()> {
        match settled {
            Ok(value) => self.resolve_promise(promise, value),
            Err(reason) => self.reject_promise(promise, reason),
        }
    }

    /// `promise.then(...)` as it was at the start, whatever the program has changed since.
    pub fn perform_then(&mut self, promise: Value, on_fulfilled: Value, on_rejected: Value) -> Result<Value> {
        let derived = Capability::own(self.new_promise()?);
        self.chain_promise(promise, [on_fulfilled, on_rejected], derived)
    }

    pub(crate) fn chain_promise(
        &mut self,
        promise: Value,
        [on_fulfilled, on_rejected]: [Value; 2],
        derived: Capability,
    ) -> Result<Value> {
        let captured = [on_fulfilled, on_rejected, derived.promise, derived.resolve, derived.reject];
        self.when_settled(promise, Task::new(Action::CallHandler, captured)).map(|()| derived.promise)
    }

    /// What `await` does: runs the task once the value, taken as a promise, has settled.
    #[inline(always)]
    pub(crate) fn after_awaiting(&mut self, value: Value, task: Task) -> Result<()> {
        // Nobody would see the promise that a primitive is wrapped in.
        if !self.is_receiver(value) {
            return self.enqueue(task, Ok(value));
        }
        let promise = self.as_promise_of(self.realm.promise_constructor, value)?;
        self.when_settled(promise, task)
    }

    /// `constructor.resolve(value)`.
    pub(crate) fn as_promise_of(&mut self, constructor: Value, value: Value) -> Result<Value> {
        if self.is_promise(value) && self.get(value, self.names.constructor)? == constructor {
            return Ok(value);
        }
        let capability = self.private_capability(constructor)?;
        capability.settle(self, Ok(value)).map(|()| capability.promise)
    }

    /// For a promise whose two functions the program will never see.
    pub(crate) fn private_capability(&mut self, constructor: Value) -> Result<Capability> {
        if constructor == self.realm.promise_constructor {
            return self.new_promise().map(Capability::own);
        }
        self.new_capability(constructor)
    }

    pub(crate) fn new_capability(&mut self, constructor: Value) -> Result<Capability> {
        const EXECUTOR: Builtin = Builtin::closure("executor", 2, |vm, call| {
            if vm.captured(call) != [Value::UNDEFINED; 2] {
                return Err(
                    vm.type_error("Promise executor has already been invoked with non-undefined arguments")
                );
            }
            (0..2).for_each(|index| vm.set_captured(call, index, call.get(index)));
            Ok(Value::UNDEFINED)
        });
        let executor = self.new_native_closure(EXECUTOR, &[Value::UNDEFINED; 2])?;
        let promise = self.construct(constructor, &[executor], constructor)?;
        let [resolve, reject] = self.captured_by(executor);
        if !self.is_callable(resolve) || !self.is_callable(reject) {
            return Err(self.type_error("Promise resolve or reject function is not callable"));
        }
        Ok(Capability { promise, resolve, reject })
    }

    /// Calls `executor(resolve, reject)`. If it throws, that rejects the promise.
    pub(crate) fn execute(&mut self, promise: Value, executor: Value, this: Value) -> Result<()> {
        let resolve = self.new_native_closure(RESOLVE, &[promise])?;
        let reject = self.new_sibling_closure(REJECT, resolve)?;
        let result = self.call(executor, this, &[resolve, reject]);
        match self.attempt(result)? {
            Ok(_) => Ok(()),
            Err(reason) => self.call(reject, Value::UNDEFINED, &[reason]).map(drop),
        }
    }

    pub(super) fn call_handler(&mut self, captured: &[Value; 5], settled: Settled) -> Result<()> {
        let [on_fulfilled, on_rejected, promise, resolve, reject] = *captured;
        let (handler, argument) =
            settled.map_or_else(|reason| (on_rejected, reason), |value| (on_fulfilled, value));
        let outcome = if self.is_callable(handler) {
            let result = self.call(handler, Value::UNDEFINED, &[argument]);
            self.attempt(result)?
        } else {
            settled
        };
        Capability { promise, resolve, reject }.settle(self, outcome)
    }
}
