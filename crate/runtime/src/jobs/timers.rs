//! Timers and immediates, on the virtual clock.

use super::tasks::Task;
use crate::{HostData, Parts, Result, Value, Vm};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Schedule {
    Immediate,
    Once { milliseconds: u32 },
    Every { milliseconds: u32 },
}

#[derive(Clone, Copy)]
pub(crate) struct Timer {
    /// Undefined once it is cleared.
    callback: Value,
    /// A fixed array.
    arguments: Value,
    pub schedule: Schedule,
    pub id: u64,
    /// Its key in its queue, while it waits.
    place: Option<(u64, u64)>,
    /// Whether it keeps the program running.
    pub has_ref: bool,
}

impl HostData for Timer {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.value("Callback", self.callback);
        parts.value("Arguments", self.arguments);
        parts.number("Due", self.place.map_or(f64::NAN, |(due, _)| due as f64));
        parts.number("HasRef", f64::from(self.has_ref));
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.callback);
        visit(self.arguments);
    }
}

impl Vm {
    /// Milliseconds since the run began, with all the waiting that it has skipped.
    pub fn now(&mut self) -> f64 {
        self.host.now() + self.queues().clock as f64 / 1000.0
    }

    /// The same since 1970.
    pub fn date_now(&mut self) -> f64 {
        self.host.date_now() + self.queues().clock.div_ceil(1000) as f64
    }

    pub(crate) fn new_timer(
        &mut self,
        prototype: Value,
        schedule: Schedule,
        callback: Value,
        arguments: &[Value],
    ) -> Result<Value> {
        let (arguments, id) = (self.make(|heap| heap.new_fixed_array(arguments))?, self.queues().tickets + 1);
        let timer = Timer { callback, arguments, schedule, id, place: None, has_ref: true };
        let timer = self.new_host_object(prototype, timer)?;
        self.restart_timer(timer).map(|()| timer)
    }

    pub(crate) fn restart_timer(&mut self, timer: Value) -> Result<()> {
        let Some(Timer { schedule, .. }) = self.dequeue(timer).filter(|data| !data.callback.is_undefined())
        else {
            return Ok(());
        };
        let queues = self.queues();
        queues.tickets += 1;
        let due = match schedule {
            Schedule::Immediate => 0,
            Schedule::Once { milliseconds } | Schedule::Every { milliseconds } => {
                queues.clock + u64::from(milliseconds) * 1000
            }
        };
        let place = (due, queues.tickets);
        self.queue_for(schedule).insert(place, timer);
        self.host_data_mut::<Timer>(timer).into_iter().for_each(|data| data.place = Some(place));
        self.charge(Task::SIZE)
    }

    pub(crate) fn clear_timer(&mut self, timer: Value) {
        self.dequeue(timer);
        self.host_data_mut::<Timer>(timer).into_iter().for_each(|data| data.callback = Value::UNDEFINED);
    }

    pub(crate) fn timer_with_id(&mut self, id: f64) -> Option<Value> {
        let waiting: Vec<Value> = self.queues().timers.values().copied().collect();
        waiting
            .into_iter()
            .find(|&timer| self.host_data::<Timer>(timer).is_some_and(|data| data.id as f64 == id))
    }

    pub(super) fn fire(&mut self, timer: Value) -> Result<()> {
        self.root(timer);
        let Some(Timer { callback, arguments, schedule, .. }) = self.dequeue(timer) else { return Ok(()) };
        let result = self.call_with_stored(callback, timer, arguments);
        if let Schedule::Every { .. } = schedule {
            self.restart_timer(timer)?;
        }
        result
    }

    fn dequeue(&mut self, timer: Value) -> Option<Timer> {
        let data = self.host_data_mut::<Timer>(timer)?;
        let (place, data) = (data.place.take(), *data);
        place.and_then(|place| self.queue_for(data.schedule).remove(&place));
        Some(data)
    }

    fn queue_for(&mut self, schedule: Schedule) -> &mut BTreeMap<(u64, u64), Value> {
        let queues = self.queues();
        if schedule == Schedule::Immediate { &mut queues.immediates } else { &mut queues.timers }
    }
}
