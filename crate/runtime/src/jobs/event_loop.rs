//! The order in which waiting work runs, which is Node's.
//!
//! After each task come the `process.nextTick` callbacks and the microtasks, and then a rejection
//! that still has no handler counts as uncaught. A turn of the loop runs the timers that are due,
//! then the immediates.

use super::queues::{Listener, Queues};
use super::timers::Timer;
use crate::{Attributes, ErrorKind, Result, Stop, Value, Vm};
use std::collections::BTreeMap;

/// Node's loop starts late enough for `setTimeout(f, 0)` to come before an immediate.
const START_MICROSECONDS: u64 = 1000;
/// Lets a timer come due while immediates keep the loop busy.
const TURN_MICROSECONDS: u64 = 10;

impl Vm {
    /// Runs a script or a callback, and then the jobs that it has queued.
    pub fn run_task(&mut self, task: impl FnOnce(&mut Vm) -> Result<()>) -> Result<()> {
        self.guarded(task)?;
        loop {
            while let Some(job) = self.queues().next_ticks.pop_front() {
                self.guarded(|vm| job.run(vm))?;
            }
            while let Some(job) = self.queues().microtasks.pop_front() {
                self.guarded(|vm| job.run(vm))?;
            }
            if self.queues().next_ticks.is_empty() {
                if self.queues().rejections.is_empty() {
                    self.queues().tasks_ended += 1;
                    return Ok(());
                }
                self.report_rejections()?;
            }
        }
    }

    pub(crate) fn task_number(&mut self) -> u64 {
        self.queues().tasks_ended
    }

    /// Runs until nothing is left that keeps the program alive.
    pub fn run_event_loop(&mut self) -> Result<()> {
        self.run_task(|_| Ok(()))?;
        self.pass_time(START_MICROSECONDS);
        loop {
            while self.is_alive() {
                self.turn()?;
            }
            self.run_task(|vm| vm.announce("beforeExit"))?;
            if !self.is_alive() {
                break;
            }
        }
        match self.final_exit_code()? {
            0 => Ok(()),
            code => Err(self.stop(Stop::Exit(code))),
        }
    }

    /// `process.exitCode`, once the listeners have had their say.
    pub(crate) fn final_exit_code(&mut self) -> Result<u8> {
        if !std::mem::replace(&mut self.queues().is_exiting, true) {
            self.announce("exit")?;
        }
        self.exit_code()
    }

    /// Calls the listeners of an event of `process`, and gives whether there were any.
    pub(crate) fn emit_key(&mut self, event: Value, arguments: &[Value]) -> Result<bool> {
        let listeners = &mut self.queues().listeners;
        let hearing: Vec<Listener> =
            listeners.iter().filter(|listener| listener.event == event).copied().collect();
        listeners.retain(|listener| listener.event != event || !listener.once);
        self.roots.extend(hearing.iter().map(|listener| listener.callback));
        for listener in &hearing {
            self.call(listener.callback, self.realm.process, arguments)?;
        }
        Ok(!hearing.is_empty())
    }

    fn emit(&mut self, event: &str, arguments: &[Value]) -> Result<bool> {
        let event = self.intern(event)?;
        self.emit_key(event, arguments)
    }

    fn announce(&mut self, event: &str) -> Result<()> {
        let code = Value::smi(self.exit_code()?.into());
        self.emit(event, &[code]).map(drop)
    }

    fn turn(&mut self) -> Result<()> {
        if self.queues().immediates.is_empty() {
            let queues = self.queues();
            queues.clock = queues.timers.keys().next().map_or(0, |&(due, _)| due).max(queues.clock);
        }
        let now = self.queues().clock;
        while let Some((_, &timer)) =
            self.queues().timers.first_key_value().filter(|((due, _), _)| *due <= now)
        {
            self.run_task(|vm| vm.fire(timer))?;
        }
        let last = self.queues().tickets;
        while let Some((_, &timer)) =
            self.queues().immediates.first_key_value().filter(|((_, ticket), _)| *ticket <= last)
        {
            self.run_task(|vm| vm.fire(timer))?;
        }
        if !self.queues().immediates.is_empty() {
            self.pass_time(TURN_MICROSECONDS);
        }
        Ok(())
    }

    /// Only a timer has any use for that, and a program that measures itself should not see it.
    fn pass_time(&mut self, microseconds: u64) {
        let queues = self.queues();
        if !queues.timers.is_empty() {
            queues.clock += microseconds;
        }
    }

    fn is_alive(&self) -> bool {
        let has_ref = |queue: &BTreeMap<_, Value>| {
            queue.values().any(|&timer| self.host_data::<Timer>(timer).is_some_and(|timer| timer.has_ref))
        };
        let queues = self.heap.host_data::<Queues>(self.realm.queues);
        queues.is_some_and(|queues| has_ref(&queues.immediates) || has_ref(&queues.timers))
    }

    fn exit_code(&mut self) -> Result<u8> {
        let key = self.key("exitCode")?;
        let code = self.get(self.realm.process, key)?;
        self.to_int32(code).map(|code| code as u8)
    }

    /// An exception ends the run, unless the program listens for those.
    fn guarded(&mut self, task: impl FnOnce(&mut Vm) -> Result<()>) -> Result<()> {
        self.poll()?;
        self.scope(|vm| {
            let result = task(vm).map(|()| Value::UNDEFINED);
            let Err(exception) = vm.attempt(result)? else { return Ok(()) };
            let origin = vm.intern("uncaughtException")?;
            if vm.emit_key(origin, &[exception, origin])? { Ok(()) } else { Err(vm.rethrow(exception)) }
        })
    }

    fn report_rejections(&mut self) -> Result<()> {
        for _ in 0..self.queues().rejections.len() {
            let Some((promise, site)) = self.queues().rejections.pop_front() else { break };
            let is_handled = self.is_handled(promise);
            let (false, Some(Err(reason))) = (is_handled, self.promise_state(promise)) else { continue };
            self.guarded(|vm| {
                vm.root(promise);
                if vm.emit("unhandledRejection", &[reason, promise])? {
                    return Ok(());
                }
                let error = vm.error_for_rejection(reason)?;
                vm.throw_site = site;
                Err(vm.rethrow(error))
            })?;
        }
        Ok(())
    }

    /// Node throws a reason that looks like an error, and wraps any other.
    fn error_for_rejection(&mut self, reason: Value) -> Result<Value> {
        if self.is_receiver(reason) && self.own_property(reason, self.names.stack)?.is_some() {
            return Ok(reason);
        }
        let shown = self.display(reason);
        let message = self.new_string(&format!(
            "This error originated either by throwing inside of an async function without a catch block, or by \
             rejecting a promise which was not handled with .catch(). The promise rejected with the reason \"{shown}\"."
        ))?;
        let error = self.new_error(self.realm.error_prototype(ErrorKind::Error), Some(message))?;
        for (name, text) in [("name", "UnhandledPromiseRejection"), ("code", "ERR_UNHANDLED_REJECTION")] {
            let (key, text) = (self.key(name)?, self.intern(text)?);
            self.define_value(error, key, text, Attributes::ALL)?;
        }
        Ok(error)
    }
}
