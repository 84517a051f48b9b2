//! Async generators. Each `next`, `throw` and `return` gives a promise at once, and waits its turn.

use super::tasks::{Action, Settled, Task, resumption};
use crate::{HostData, Parts, Result, Value, Vm};
use bailout_bytecode::coroutine::{self, Mode};
use std::collections::VecDeque;

pub(crate) struct AsyncGenerator {
    coroutine: Value,
    /// The first is being served.
    requests: VecDeque<Request>,
    /// Tells an `await` from a `yield` when the function returns.
    has_awaited: bool,
    /// It runs or awaits, and will come to new requests by itself.
    is_busy: bool,
}

#[derive(Clone, Copy)]
struct Request {
    mode: Mode,
    sent: Value,
    promise: Value,
}

impl AsyncGenerator {
    pub fn new(coroutine: Value) -> AsyncGenerator {
        AsyncGenerator { coroutine, requests: VecDeque::new(), has_awaited: false, is_busy: false }
    }
}

impl HostData for AsyncGenerator {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.value("GeneratorState", self.coroutine);
        let values = |request: &Request| [Value::smi(request.mode as i32), request.sent, request.promise];
        parts.members(&mut self.requests.iter().flat_map(values));
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.coroutine);
        self.requests.iter().flat_map(|request| [request.sent, request.promise]).for_each(visit);
    }

    fn size(&self) -> usize {
        self.requests.len() * Task::SIZE
    }
}

/// Whether the generator can go on to its next request now.
#[derive(PartialEq)]
enum Progress {
    Served,
    Awaiting,
}

impl Vm {
    pub(crate) fn request(&mut self, generator: Value, mode: Mode, sent: Value) -> Result<Value> {
        let promise = self.new_promise()?;
        self.charge(Task::SIZE)?;
        let data = self.async_generator(generator)?;
        data.requests.push_back(Request { mode, sent, promise });
        if !std::mem::replace(&mut data.is_busy, true) {
            self.serve_requests(generator)?;
        }
        Ok(promise)
    }

    pub(super) fn await_in_async_generator(&mut self, generator: Value, value: Value) -> Result<()> {
        self.after_awaiting(value, Task::new(Action::ResumeGenerator, [generator]))?;
        self.async_generator(generator)?.has_awaited = true;
        Ok(())
    }

    pub(super) fn go_on(&mut self, generator: Value, settled: Settled, if_fulfilled: Mode) -> Result<()> {
        let (mode, sent) = resumption(settled, if_fulfilled);
        match self.advance(generator, mode, sent)? {
            Progress::Served => self.serve_requests(generator),
            Progress::Awaiting => Ok(()),
        }
    }

    fn serve_requests(&mut self, generator: Value) -> Result<()> {
        while let Some(&request) = self.async_generator(generator)?.requests.front() {
            self.poll()?;
            if self.scope(|vm| vm.serve(generator, request))? == Progress::Awaiting {
                return Ok(());
            }
        }
        self.async_generator(generator)?.is_busy = false;
        Ok(())
    }

    /// The value of a `return` is awaited first.
    fn serve(&mut self, generator: Value, Request { mode, sent, .. }: Request) -> Result<Progress> {
        if mode != Mode::Return {
            return self.advance(generator, mode, sent);
        }
        let task = Task::new(Action::ReturnFromGenerator, [generator]);
        let awaiting = self.after_awaiting(sent, task).map(|()| Value::UNDEFINED);
        match self.attempt(awaiting)? {
            Ok(_) => Ok(Progress::Awaiting),
            Err(reason) => self.advance(generator, Mode::Throw, reason),
        }
    }

    fn advance(&mut self, generator: Value, mode: Mode, sent: Value) -> Result<Progress> {
        let coroutine = self.async_generator(generator)?.coroutine;
        let outcome = match (self.resume_point(coroutine), mode) {
            (coroutine::FINISHED, Mode::Next) => Ok(Value::UNDEFINED),
            (coroutine::FINISHED, Mode::Return) => Ok(sent),
            (coroutine::FINISHED, Mode::Throw) => Err(sent),
            _ => {
                let result = self.resume(coroutine, mode, sent);
                self.attempt(result)?
            }
        };
        if std::mem::take(&mut self.async_generator(generator)?.has_awaited) {
            return Ok(Progress::Awaiting);
        }
        let is_done = self.resume_point(coroutine) == coroutine::FINISHED;
        let settled = match outcome {
            Ok(value) => Ok(self.new_iterator_result(value, is_done)?),
            Err(reason) => Err(reason),
        };
        if let Some(Request { promise, .. }) = self.async_generator(generator)?.requests.pop_front() {
            self.root(promise);
            self.settle_promise(promise, settled)?;
        }
        Ok(Progress::Served)
    }

    fn async_generator(&mut self, generator: Value) -> Result<&mut AsyncGenerator> {
        if self.host_data::<AsyncGenerator>(generator).is_none() {
            return Err(self.corrupt("a coroutine has lost its generator"));
        }
        Ok(self.host_data_mut(generator).expect("it is an async generator"))
    }
}
