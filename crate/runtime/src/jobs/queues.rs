//! What is waiting to run.

use super::tasks::{Action, Settled, Task};
use crate::ledger::price;
use crate::{HostData, Parts, Result, Site, Value, Vm};
use std::collections::{BTreeMap, VecDeque};

#[derive(Clone, Copy)]
pub(super) struct Job {
    task: Task,
    input: Settled,
}

impl Job {
    fn values(&self) -> impl Iterator<Item = Value> + use<> {
        let (Ok(input) | Err(input)) = self.input;
        self.task.captured.into_iter().chain([input])
    }

    #[inline(always)]
    pub fn run(&self, vm: &mut Vm) -> Result<()> {
        let (Ok(input) | Err(input)) = self.input;
        vm.roots.extend_from_slice(&self.task.captured);
        vm.roots.push(input);
        self.task.run(vm, self.input)
    }
}

/// From `process.on`.
#[derive(Clone, Copy)]
pub(crate) struct Listener {
    /// An internalized string or a symbol.
    pub event: Value,
    pub callback: Value,
    pub once: bool,
}

#[derive(Default)]
pub(crate) struct Queues {
    pub(super) next_ticks: VecDeque<Job>,
    pub(super) microtasks: VecDeque<Job>,
    /// Promises that were rejected before they had a handler, and where.
    pub(super) rejections: VecDeque<(Value, Option<Site>)>,
    /// By the time at which each is due, in microseconds, and then by its ticket.
    pub(super) timers: BTreeMap<(u64, u64), Value>,
    pub(super) immediates: BTreeMap<(u64, u64), Value>,
    pub(super) tickets: u64,
    /// How many tasks have ended, each with its microtasks.
    pub(super) tasks_ended: u64,
    /// How many microseconds the virtual clock has skipped.
    pub(super) clock: u64,
    pub(super) is_exiting: bool,
    pub listeners: Vec<Listener>,
}

impl Queues {
    fn values(&self) -> impl Iterator<Item = Value> {
        (self.next_ticks.iter().chain(&self.microtasks).flat_map(Job::values))
            .chain(self.rejections.iter().map(|&(promise, _)| promise))
            .chain(self.timers.values().chain(self.immediates.values()).copied())
            .chain(self.listeners.iter().flat_map(|listener| [listener.event, listener.callback]))
    }
}

impl HostData for Queues {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.number("Clock", self.clock as f64);
        parts.members(&mut self.values());
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.values().for_each(visit);
    }

    fn size(&self) -> usize {
        let jobs = self.next_ticks.len() + self.microtasks.len() + self.rejections.len();
        (jobs + self.timers.len() + self.immediates.len() + self.listeners.len()) * Task::SIZE
    }
}

impl Vm {
    #[inline]
    pub(crate) fn queues(&mut self) -> &mut Queues {
        self.heap.host_data_mut(self.realm.queues).expect("the realm is made with its queues")
    }

    pub fn enqueue_microtask(&mut self, callback: Value, arguments: &[Value]) -> Result<()> {
        let Job { task, input } = self.call_later(callback, arguments)?;
        self.enqueue(task, input)
    }

    /// Node runs these before any microtask.
    pub(crate) fn enqueue_next_tick(&mut self, callback: Value, arguments: &[Value]) -> Result<()> {
        let job = self.call_later(callback, arguments)?;
        self.queues().next_ticks.push_back(job);
        self.charge(Task::SIZE)
    }

    #[inline(always)]
    pub(crate) fn enqueue(&mut self, task: Task, input: Settled) -> Result<()> {
        self.spend(price::JOB);
        self.queues().microtasks.push_back(Job { task, input });
        self.charge(Task::SIZE)
    }

    /// Turns an exception into a value. The end of the run stays an error.
    #[inline]
    pub(crate) fn attempt(&mut self, result: Result<Value>) -> Result<Settled> {
        match result {
            Err(crate::Abrupt::Throw) => Ok(Err(self.take_exception())),
            other => other.map(Ok),
        }
    }

    /// `arguments` is a fixed array.
    pub(super) fn call_with_stored(&mut self, callee: Value, this: Value, arguments: Value) -> Result<()> {
        let values: Vec<Value> =
            (0..self.heap.capacity(arguments)).map(|index| self.heap.item(arguments, index)).collect();
        self.call(callee, this, &values).map(drop)
    }

    fn call_later(&mut self, callback: Value, arguments: &[Value]) -> Result<Job> {
        let arguments = self.make(|heap| heap.new_fixed_array(arguments))?;
        let task = Task::new(Action::CallLater, [callback, arguments]);
        Ok(Job { task, input: Ok(Value::UNDEFINED) })
    }
}
