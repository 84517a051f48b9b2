//! Counting: ticks, which name the moments of a run, and the calls and iterations that make code hot.
//!
//! Both tiers take one from `TICK_BUDGET` at each function entry and loop header. When it runs out
//! the runtime gets a turn, and uses it to collect, to ask the host about stopping and to observe.

use crate::ledger::price;
use crate::{
    Abrupt, Address, Counters, FunctionId, Moment, Observer, Result, Site, Stop, Thresholds, Value, Vm,
};
use bailout_heap::address_space::cell;
use bailout_heap::layout::shared_function;
use std::ops::RangeInclusive;
use std::rc::Rc;

const TICKS_BETWEEN_POLLS: u64 = 20_000;
const SAMPLES_PER_DOUBLING: u64 = 64;
/// In ticks. Both are primes, so that the samples do not keep step with a loop.
const SHORTEST_SAMPLE: u64 = 13;
const LONGEST_SAMPLE: u64 = 19_997;
const STEPS_BETWEEN_POLLS: u32 = 4096;
const ELEMENTS_IN_A_STEP: u32 = 256;

#[derive(Default)]
pub(crate) struct Ticks {
    /// All that was ever put into the budget.
    granted: u64,
    next_poll: u64,
    /// Only with a ledger.
    next_sample: u64,
    native_steps: u32,
    observer: Option<(RangeInclusive<u64>, Rc<dyn Observer>)>,
    pub(super) is_observing: bool,
}

/// One of the two countdowns in a shared function.
#[derive(Clone, Copy)]
enum Countdown {
    Calls,
    Iterations,
}

impl Vm {
    pub fn ticks(&self) -> u64 {
        let budget = self.heap.memory.read_u32(cell::TICK_BUDGET).cast_signed();
        self.ticks
            .granted
            .wrapping_sub(self.heap.withheld_ticks())
            .wrapping_sub(i64::from(budget).cast_unsigned())
    }

    pub fn interpreted_ticks(&self) -> u64 {
        let counters = (0..self.functions.len() as u32).map(|function| self.counters(FunctionId(function)));
        counters.fold(0, |sum, counters| sum.wrapping_add(counters.calls).wrapping_add(counters.iterations))
    }

    /// Called when the budget has gone below zero.
    pub fn tick_interrupt(&mut self) -> Result<()> {
        let now = self.ticks();
        if now >= self.ticks.next_poll {
            self.ticks.next_poll = now.saturating_add(TICKS_BETWEEN_POLLS);
            self.ask_host()?;
        }
        if self.stop_reason().is_some() {
            return Err(Abrupt::Stop);
        }
        self.collect_if_wanted(Value::UNDEFINED)?;
        let next_sample = self.sample_if_due(now);
        let observed =
            self.ticks.observer.as_ref().map(|(ticks, _)| ticks).filter(|ticks| now <= *ticks.end());
        let is_observing = observed.is_some_and(|ticks| ticks.contains(&now));
        // The next tick at which that changes.
        let wanted =
            observed.map(|ticks| if is_observing { ticks.end().saturating_add(1) } else { *ticks.start() });
        self.ticks.is_observing = is_observing;
        let budget = wanted
            .unwrap_or(u64::MAX)
            .min(self.ticks.next_poll)
            .min(next_sample)
            .saturating_sub(now)
            .saturating_sub(1);
        let budget = budget.min(TICKS_BETWEEN_POLLS);
        self.heap.memory.write_u32(cell::TICK_BUDGET, budget as u32);
        self.ticks.granted = now.wrapping_add(budget).wrapping_add(self.heap.withheld_ticks());
        Ok(())
    }

    /// Lets the host stop a long loop in a native. It is cheap enough for every iteration.
    #[inline]
    pub fn poll(&mut self) -> Result<()> {
        self.spend(price::STEP);
        self.count_native_steps(1)
    }

    /// The same for a quick pass over this many elements, which a loop in the program may repeat.
    #[inline]
    pub fn poll_for_pass(&mut self, elements: u32) -> Result<()> {
        self.spend(u64::from(elements) * price::ELEMENT);
        self.poll_for_at_most(elements)
    }

    /// The same where the pass may be far shorter, or is priced in another way.
    #[inline]
    pub(crate) fn poll_for_at_most(&mut self, elements: u32) -> Result<()> {
        self.count_native_steps(1 + elements / ELEMENTS_IN_A_STEP)
    }

    /// Asks the host at once, after work that may have taken long.
    pub(crate) fn poll_now(&mut self) -> Result<()> {
        self.count_native_steps(STEPS_BETWEEN_POLLS)
    }

    /// Gives the tick of the next sample. They are dense at first, where a short run has all its story.
    fn sample_if_due(&mut self, now: u64) -> u64 {
        let Some(tier) = self.tier.clone().filter(|_| self.ledger.is_on) else { return u64::MAX };
        if now >= self.ticks.next_sample {
            self.ticks.next_sample =
                now + (now / SAMPLES_PER_DOUBLING).clamp(SHORTEST_SAMPLE, LONGEST_SAMPLE);
            tier.sample(self);
        }
        self.ticks.next_sample
    }

    #[inline]
    fn count_native_steps(&mut self, steps: u32) -> Result<()> {
        self.ticks.native_steps += steps;
        if self.ticks.native_steps < STEPS_BETWEEN_POLLS {
            return Ok(());
        }
        self.ticks.native_steps = 0;
        self.check_room_for_roots()?;
        self.ask_host()
    }

    /// While the count of ticks is `tick`, the observer sees every instruction that is interpreted.
    pub fn observe_at(&mut self, tick: u64, observer: Rc<dyn Observer>) {
        self.observe_during(tick..=tick, observer);
    }

    /// The same from that tick on.
    pub fn observe_from(&mut self, tick: u64, observer: Rc<dyn Observer>) {
        self.observe_during(tick..=u64::MAX, observer);
    }

    pub fn stop_observing(&mut self) {
        (self.ticks.observer, self.ticks.is_observing) = (None, false);
    }

    /// Where calls of the function go: to machine code, or to `CALL_INTERPRETER`.
    pub fn set_entry(&mut self, function: FunctionId, entry: Address) {
        self.heap.memory.write_u32(self.record(function).shared.field(shared_function::ENTRY), entry);
    }

    pub fn set_call_threshold(&mut self, function: FunctionId, calls: u32) {
        self.restart(function, Countdown::Calls, calls);
    }

    pub fn set_loop_threshold(&mut self, function: FunctionId, iterations: u32) {
        self.restart(function, Countdown::Iterations, iterations);
    }

    pub fn counters(&self, function: FunctionId) -> Counters {
        let at_zero = self.record(function).counters_at_zero;
        Counters {
            calls: at_zero.calls.saturating_sub(self.left(function, Countdown::Calls).into()),
            iterations: at_zero.iterations.saturating_sub(self.left(function, Countdown::Iterations).into()),
        }
    }

    #[inline]
    pub(super) fn observe(&mut self, frame: Address, site: Site, moment: Moment) -> Result<()> {
        if !self.ticks.is_observing {
            return Ok(());
        }
        self.ticks
            .observer
            .clone()
            .map_or(Ok(()), |(_, observer)| observer.observe(self, frame, site, moment))
    }

    /// Starts the countdowns that the tier has not started by itself.
    pub(super) fn start_counting(&mut self, function: FunctionId) {
        let thresholds =
            self.tier.as_ref().map_or(Thresholds::NEVER, |tier| tier.initial_thresholds(self, function));
        for (countdown, from) in
            [(Countdown::Calls, thresholds.calls), (Countdown::Iterations, thresholds.iterations)]
        {
            if !self.record(function).counting[countdown as usize] {
                self.restart(function, countdown, from);
            }
        }
    }

    pub(super) fn check_hotness(&mut self, function: FunctionId, closure: Value) {
        if self.left(function, Countdown::Calls) == 0 {
            self.set_call_threshold(function, u32::MAX);
            if let Some(tier) = self.tier.clone() {
                tier.function_is_hot(self, function, closure);
            }
        }
    }

    pub(super) fn count_call(&mut self, function: FunctionId) -> Result<()> {
        self.count(function, Countdown::Calls)
    }

    /// A loop header. Gives the address of machine code that wants to take over.
    pub(super) fn start_iteration(&mut self, frame: Address, site: Site) -> Result<Option<Address>> {
        let is_hot = self.left(site.function, Countdown::Iterations) == 0;
        self.count(site.function, Countdown::Iterations)?;
        if !is_hot {
            return Ok(None);
        }
        self.set_loop_threshold(site.function, u32::MAX);
        Ok(self.tier.clone().and_then(|tier| tier.loop_is_hot(self, site, frame)))
    }

    fn observe_during(&mut self, ticks: RangeInclusive<u64>, observer: Rc<dyn Observer>) {
        self.ticks.is_observing = ticks.contains(&self.ticks());
        self.ticks.observer = Some((ticks, observer));
        self.heap.end_tick_budget();
    }

    fn count(&mut self, function: FunctionId, countdown: Countdown) -> Result<()> {
        match self.left(function, countdown).checked_sub(1) {
            Some(left) => self.heap.memory.write_u32(self.countdown_address(function, countdown), left),
            None => *self.total_at_zero(function, countdown) += 1,
        }
        let budget = self.heap.memory.read_u32(cell::TICK_BUDGET).cast_signed().wrapping_sub(1);
        self.heap.memory.write_u32(cell::TICK_BUDGET, budget.cast_unsigned());
        if budget < 0 { self.tick_interrupt() } else { Ok(()) }
    }

    fn restart(&mut self, function: FunctionId, countdown: Countdown, from: u32) {
        let left = self.left(function, countdown);
        let total = self.total_at_zero(function, countdown);
        *total = total.saturating_sub(left.into()) + u64::from(from);
        self.record_mut(function).counting[countdown as usize] = true;
        self.heap.memory.write_u32(self.countdown_address(function, countdown), from);
    }

    fn total_at_zero(&mut self, function: FunctionId, countdown: Countdown) -> &mut u64 {
        let counters = &mut self.record_mut(function).counters_at_zero;
        match countdown {
            Countdown::Calls => &mut counters.calls,
            Countdown::Iterations => &mut counters.iterations,
        }
    }

    fn left(&self, function: FunctionId, countdown: Countdown) -> u32 {
        self.heap.memory.read_u32(self.countdown_address(function, countdown))
    }

    fn countdown_address(&self, function: FunctionId, countdown: Countdown) -> Address {
        self.record(function).shared.field(match countdown {
            Countdown::Calls => shared_function::CALLS_LEFT,
            Countdown::Iterations => shared_function::ITERATIONS_LEFT,
        })
    }

    fn ask_host(&mut self) -> Result<()> {
        if self.host.should_stop() { Err(self.stop(Stop::Host)) } else { Ok(()) }
    }
}
