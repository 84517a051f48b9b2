//! Starting and resuming generators and async functions. See [`bailout_bytecode::coroutine`].

use super::async_generators::AsyncGenerator;
use super::tasks::{Action, Settled, Task};
use crate::{InstanceType, Result, Value, Vm};
use bailout_bytecode::coroutine::{self, Mode, Resumable};
use bailout_heap::layout::{WORD, context, object};

impl Vm {
    pub(crate) fn start_coroutine(&mut self, coroutine: Value) -> Result<Value> {
        let function = self.heap.field(coroutine, context::PARENT);
        let owner = match self.resumable_kind(function) {
            Some(Resumable::Async) => self.new_promise()?,
            Some(kind) => {
                let prototype = self.prototype_for(function, self.generator_prototype(kind))?;
                if kind == Resumable::Generator {
                    self.new_instance(InstanceType::Generator, prototype, coroutine)?
                } else {
                    self.new_host_object(prototype, AsyncGenerator::new(coroutine))?
                }
            }
            None => return Err(self.corrupt("a coroutine has lost its function")),
        };
        self.set_slot(coroutine, coroutine::OWNER, owner);
        Ok(owner)
    }

    pub(crate) fn await_in(&mut self, coroutine: Value, value: Value) -> Result<Value> {
        let owner = self.heap.field(coroutine, context::slot(coroutine::OWNER));
        if self.is_promise(owner) {
            self.after_awaiting(value, Task::new(Action::Resume, [coroutine]))?;
        } else {
            self.await_in_async_generator(owner, value)?;
        }
        Ok(owner)
    }

    /// The generator takes the running native's place, so generators that drive each other use
    /// none of the host's stack.
    #[inline]
    pub(crate) fn resume_generator(&mut self, coroutine: Value, mode: Mode, sent: Value) -> Result<Value> {
        match (self.resume_point(coroutine), mode) {
            (coroutine::RUNNING, _) => Err(self.type_error("Generator is already running")),
            (coroutine::FINISHED, Mode::Next) => self.new_iterator_result(Value::UNDEFINED, true),
            (coroutine::FINISHED, Mode::Return) => self.new_iterator_result(sent, true),
            (coroutine::FINISHED, Mode::Throw) => Err(self.throw(sent)),
            _ => {
                let function = self.prepare_to_resume(coroutine, mode, sent);
                self.tail_invoke(function, Value::UNDEFINED, coroutine, &[])
            }
        }
    }

    pub(crate) fn new_iterator_result(&mut self, value: Value, done: bool) -> Result<Value> {
        let result = self.new_object_of_shape(self.realm.iterator_result_shape)?;
        self.heap.set_field(result, object::HEADER_SIZE, value);
        self.heap.set_field(result, object::HEADER_SIZE + WORD, Value::boolean(done));
        Ok(result)
    }

    /// Settles the promise of an async iterator's step.
    pub(crate) fn give_iterator_result(&mut self, promise: Value, value: Settled, done: bool) -> Result<()> {
        match value {
            Ok(value) => {
                self.new_iterator_result(value, done).and_then(|result| self.resolve_promise(promise, result))
            }
            Err(reason) => self.reject_promise(promise, reason),
        }
    }

    pub(crate) fn generator_prototype(&self, kind: Resumable) -> Value {
        if kind == Resumable::Generator {
            self.realm.generator_prototype
        } else {
            self.realm.async_generator_prototype
        }
    }

    pub(super) fn resume(&mut self, coroutine: Value, mode: Mode, sent: Value) -> Result<Value> {
        let function = self.prepare_to_resume(coroutine, mode, sent);
        self.invoke(function, Value::UNDEFINED, coroutine, &[])
    }

    #[inline]
    pub(super) fn resume_point(&self, coroutine: Value) -> i32 {
        self.heap.field(coroutine, context::slot(coroutine::POINT)).as_smi().unwrap_or(coroutine::RUNNING)
    }

    /// Gives the function to call.
    #[inline]
    fn prepare_to_resume(&mut self, coroutine: Value, mode: Mode, sent: Value) -> Value {
        self.set_slot(coroutine, coroutine::MODE, Value::smi(mode as i32));
        self.set_slot(coroutine, coroutine::SENT, sent);
        self.heap.field(coroutine, context::PARENT)
    }

    #[inline]
    fn set_slot(&mut self, coroutine: Value, slot: u16, value: Value) {
        self.heap.set_field(coroutine, context::slot(slot), value);
    }
}
