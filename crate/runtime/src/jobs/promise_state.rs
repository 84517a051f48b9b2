//! A promise's state, which lies in the promise itself, and the reactions that wait for it.
//!
//! A reaction is a fixed array: the reaction before it or undefined, its task's action, and what that has captured.

use super::tasks::{Action, Settled, Task};
use crate::{InstanceType, Parts, Result, Value, Vm};
use bailout_heap::layout::promise::{RESULT, STATE};

const FULFILLED: u32 = 1;
const REJECTED: u32 = 2;
const HANDLED: u32 = 4;

const LINK: u32 = 0;
const ACTION: u32 = 1;
const CAPTURED: u32 = 2;

impl Vm {
    #[inline]
    pub fn new_promise(&mut self) -> Result<Value> {
        self.new_promise_with_prototype(self.realm.promise_prototype)
    }

    pub(crate) fn new_promise_with_prototype(&mut self, prototype: Value) -> Result<Value> {
        let promise = self.new_instance(InstanceType::Promise, prototype, Value::UNDEFINED)?;
        self.heap.set_field(promise, STATE, Value::smi(0));
        Ok(promise)
    }

    #[inline(always)]
    pub fn is_promise(&self, value: Value) -> bool {
        self.instance_type(value) == InstanceType::Promise
    }

    /// `None` while it is pending.
    #[inline(always)]
    pub fn promise_state(&self, promise: Value) -> Option<Settled> {
        let (state, result) = (self.heap.count(promise, STATE), self.heap.field(promise, RESULT));
        match state & (FULFILLED | REJECTED) {
            0 => None,
            FULFILLED => Some(Ok(result)),
            _ => Some(Err(result)),
        }
    }

    #[inline(always)]
    pub(super) fn is_handled(&self, promise: Value) -> bool {
        self.heap.count(promise, STATE) & HANDLED != 0
    }

    /// What the checker compares.
    pub(crate) fn promise_parts(&self, promise: Value, parts: &mut dyn Parts) {
        match self.promise_state(promise) {
            Some(Ok(value)) => parts.value("PromiseValue", value),
            Some(Err(reason)) => parts.value("PromiseReason", reason),
            None => {
                let newest = self.heap.field(promise, RESULT);
                let reactions =
                    std::iter::successors(Some(newest), |&later| Some(self.heap.item(later, LINK)));
                let waiting = reactions.take_while(|&reaction| self.is_reaction(reaction));
                parts.members(&mut waiting.flat_map(|reaction| self.task_in(reaction).captured));
            }
        }
        parts.number("PromiseIsHandled", f64::from(self.is_handled(promise)));
    }

    #[inline(always)]
    pub(super) fn when_settled(&mut self, promise: Value, task: Task) -> Result<()> {
        self.add_to_state(promise, HANDLED)?;
        if let Some(settled) = self.promise_state(promise) {
            return self.enqueue(task, settled);
        }
        let (before, [a, b, c, d, e]) = (self.heap.field(promise, RESULT), task.captured);
        let words = [before, Value::smi(task.action as i32), a, b, c, d, e];
        let reaction = self.with_heap(|heap| heap.new_fixed_array(&words))?;
        self.heap.set_field(promise, RESULT, reaction);
        Ok(())
    }

    pub(super) fn conclude(&mut self, promise: Value, settled: Settled) -> Result<()> {
        self.add_to_state(promise, if settled.is_ok() { FULFILLED } else { REJECTED })?;
        let (mut newer, Ok(result) | Err(result)) = (self.heap.field(promise, RESULT), settled);
        self.heap.set_field(promise, RESULT, result);
        if settled.is_err() && !self.is_handled(promise) {
            self.note_rejection(promise, result);
        }
        // The oldest reaction runs first, so the list is turned round.
        let mut reaction = Value::UNDEFINED;
        while self.is_reaction(newer) {
            let older = self.heap.item(newer, LINK);
            self.heap.set_item(newer, LINK, reaction);
            (reaction, newer) = (newer, older);
        }
        while self.is_reaction(reaction) {
            self.enqueue(self.task_in(reaction), settled)?;
            reaction = self.heap.item(reaction, LINK);
        }
        Ok(())
    }

    #[cold]
    fn note_rejection(&mut self, promise: Value, reason: Value) {
        let made_at = self.error_stack(reason).and_then(|sites| sites.first().copied());
        let site = made_at.or_else(|| self.current_site());
        self.queues().rejections.push_back((promise, site));
    }

    #[inline(always)]
    fn add_to_state(&mut self, promise: Value, flag: u32) -> Result<()> {
        if !self.is_promise(promise) {
            return Err(self.corrupt("an async function has lost its promise"));
        }
        self.heap.set_field(promise, STATE, Value::smi((self.heap.count(promise, STATE) | flag) as i32));
        Ok(())
    }

    #[inline(always)]
    fn is_reaction(&self, value: Value) -> bool {
        self.shape_of(value) == Value::FIXED_ARRAY_SHAPE
    }

    #[inline(always)]
    fn task_in(&self, reaction: Value) -> Task {
        let item = |index| self.heap.item(reaction, index);
        // Wrong machine code may have overwritten it.
        let action = Action::from_repr(item(ACTION).0 as usize >> 1).unwrap_or(Action::CallLater);
        let captured =
            [item(CAPTURED), item(CAPTURED + 1), item(CAPTURED + 2), item(CAPTURED + 3), item(CAPTURED + 4)];
        Task { action, captured }
    }
}
