//! Runs code in wasm: steps it while it is cold, and translates it once it is hot.
#![expect(unsafe_code, reason = "the call into translated code, and its call back")]

mod linker;

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use crate::code::{Function, Position};
use crate::memory::Memory;
use crate::translator::{self, Environment, State, Tally};
use crate::{Cpu, Emulator, Fault, FaultKind, Flow, Gpr, Host, Translate, stepper};
use linker::Linker;

/// Translating costs about as much as stepping this many instructions, plus so many for each of the
/// function's own.
const HOT: u64 = 30_000;
const HOT_PER_INSTRUCTION: u64 = 150;
/// A program that steps fewer in all has ended before it would gain from any translation.
const LEAST_STEPS: u64 = 400_000;
/// A translation is replaced when the paths that it left out have been stepped this many times as
/// long, and each further time it takes as many times longer.
const PATIENCE: u64 = 4;

/// How deep wasm calls nest before the wasm stack is dropped. A run inside a host call gets half.
const DEPTH: i32 = 512;
const LEAST_DEPTH: i32 = 8;
/// A call through the dispatcher takes several frames of the host's stack.
const DEPTH_OF_DISPATCH: i32 = 3;

/// How long a loop without a countdown runs before it returns.
const ITERATIONS: i32 = 100_000;

/// What the dispatcher returns while the wasm stack is being dropped. No call returns there.
const NOWHERE: u32 = 0;

/// What tiering keeps for an emulator.
#[derive(Default)]
pub(crate) struct Tiering {
    linker: Linker,
    /// Where guest memory was when the translations were made, and the dispatcher that they call.
    built_in: Cell<((u32, u32), usize)>,
    /// How many runs are in progress.
    nesting: Cell<u32>,
    /// The heat of all functions that has been looked at.
    steps: Cell<u64>,
}

/// What tiering knows of a function.
#[derive(Default)]
pub(crate) struct Tier {
    /// How many of its instructions have been stepped since it was last looked at.
    heat: Cell<u64>,
    /// The heat at which to look at it next. 0 until it first runs.
    due: Cell<u64>,
    translation: RefCell<Option<Rc<Linked>>>,
    /// Of all its translations, since a replaced one may still be running.
    pub tallies: RefCell<Vec<Tally>>,
}

struct Linked {
    slot: u32,
    entries: Vec<u32>,
    left_out: Vec<usize>,
}

/// One call of [`Emulator::run`]. Translated code has its address, and knows its first field.
#[repr(C)]
struct Run<'a, H> {
    state: State,
    emulator: &'a Emulator,
    host: &'a mut H,
    environment: Environment,
    /// Where guest memory was when the run began.
    memory: Range<*const u8>,
    /// The emulator's epoch when this run last had no wasm frames.
    epoch: u32,
    fuel: u32,
    is_unwinding: bool,
    outcome: Result<Flow, Fault>,
}

fn has_run(function: &Function, index: usize) -> bool {
    function.steps()[index].count.get() > 0
}

/// Runs until the host stops it, or until something has changed that the caller must look at.
#[inline]
pub(crate) fn run<H: Host>(
    emulator: &Emulator,
    cpu: &mut Cpu,
    host: &mut H,
    fuel: &mut u32,
) -> Result<Flow, Fault> {
    let environment = emulator.environment(&Memory::new(host.memory()), dispatch::<H> as *const () as usize);
    let mut run = Run {
        state: State { cpu: cpu.clone(), entry: 0, iterations: ITERATIONS },
        emulator,
        memory: host.memory().as_ptr_range(),
        host,
        environment,
        epoch: emulator.epoch.get(),
        fuel: *fuel,
        is_unwinding: false,
        outcome: Ok(Flow::Continue),
    };
    let nesting = emulator.tiering.nesting.replace(emulator.tiering.nesting.get() + 1);
    while !run.is_unwinding {
        run.advance(DEPTH.checked_shr(nesting).unwrap_or(0).max(LEAST_DEPTH));
    }
    emulator.tiering.nesting.set(nesting);
    (*cpu, *fuel) = (run.state.cpu, run.fuel);
    run.outcome
}

/// Translated code calls this in place of a callee that it has no translation for. It runs the
/// guest until that callee seems to have returned.
extern "C" fn dispatch<H: Host>(run: *mut Run<H>, depth: i32, eip: u32) -> u32 {
    // SAFETY: translations pass on the pointer that `enter` gave them, and use it no further until
    // this returns. A run enters only those that were linked to the dispatcher for its own kind of host.
    let run = unsafe { &mut *run };
    run.state.cpu.eip = eip;
    let frame = run.state.cpu[Gpr::Esp];
    let return_address = run.top_of_stack();
    if run.environment.host_entries.contains(&eip) {
        run.call_host();
    }
    if run.is_unwinding || run.state.cpu.eip != return_address {
        return run.finish_call(return_address, frame, depth - DEPTH_OF_DISPATCH);
    }
    return_address
}

impl<H: Host> Run<'_, H> {
    /// Apart from the dispatcher, since most calls of the host have returned before this.
    #[inline(never)]
    fn finish_call(&mut self, return_address: u32, frame: u32, depth: i32) -> u32 {
        while !self.is_unwinding && self.state.cpu.eip != return_address && self.state.cpu[Gpr::Esp] <= frame
        {
            self.advance(depth);
        }
        if self.is_unwinding { NOWHERE } else { self.state.cpu.eip }
    }

    #[inline(always)]
    fn top_of_stack(&mut self) -> u32 {
        let address = (self.state.cpu[Gpr::Esp] & self.environment.memory_mask) as usize;
        self.host.memory()[address..].first_chunk().map_or(NOWHERE, |word| u32::from_le_bytes(*word))
    }

    #[inline(always)]
    fn advance(&mut self, depth: i32) {
        let eip = self.state.cpu.eip;
        match self.emulator.tiering.linker.predicted(eip) {
            Some(slot) if depth > 0 && self.keeps_margin(Gpr::Esp) => {
                self.enter(slot, 0, depth);
                if !self.is_unwinding
                    && (self.state.cpu.eip == eip || self.state.iterations < 0 || self.fuel == 0)
                {
                    return self.advance_slowly(depth);
                }
                self.fuel = self.fuel.saturating_sub(1);
            }
            _ => self.advance_slowly(depth),
        }
    }

    #[inline(never)]
    fn advance_slowly(&mut self, depth: i32) {
        if self.environment.host_entries.contains(&self.state.cpu.eip) {
            self.call_host();
        } else if let Err(fault) = self.execute(depth) {
            self.outcome = Err(fault);
            self.is_unwinding = true;
        }
    }

    #[inline(always)]
    fn call_host(&mut self) {
        let flow = self.host.call(&mut self.state.cpu);
        let has_memory_moved = self.host.memory().as_ptr_range() != self.memory;
        self.fuel = self.emulator.runaway_limit.get();
        // The wasm frames below may be of code that is gone.
        if flow == Flow::Stop || self.epoch != self.emulator.epoch.get() || has_memory_moved {
            self.outcome = Ok(flow);
            self.is_unwinding = true;
        }
    }

    #[inline(never)]
    fn execute(&mut self, depth: i32) -> Result<(), Fault> {
        let eip = self.state.cpu.eip;
        let position = self.emulator.find(eip)?;
        let tier = &position.function.tier;
        if tier.heat.get() >= tier.due.get() {
            self.consider(&position.function);
        }
        let translation = tier.translation.borrow().clone();
        if let Some(Linked { slot, entries, .. }) = translation.as_deref()
            && self.can_enter(position.index, entries)
        {
            if depth <= 0 {
                self.is_unwinding = true;
                return self.spend(DEPTH as u32);
            }
            if position.index == 0 {
                self.emulator.tiering.linker.predict(eip, *slot);
            }
            self.enter(*slot, entries[position.index], depth);
            if self.is_unwinding {
                return Ok(());
            }
            if self.state.iterations < 0 {
                self.state.iterations = ITERATIONS;
                return self.spend(ITERATIONS as u32);
            }
            // The same address may mean that its instruction is one for the stepper.
            if self.state.cpu.eip != eip {
                return self.spend(1);
            }
        }
        self.step(&position, translation.as_deref())
    }

    /// Steps until there is a translation to enter, or it is time to make one.
    #[inline(never)]
    fn step(&mut self, from: &Position, translation: Option<&Linked>) -> Result<(), Fault> {
        let tier = &from.function.tier;
        let entries = translation.map_or(&[][..], |linked| &linked.entries);
        let patience = tier.due.get().saturating_sub(tier.heat.get());
        let pauses = |index: usize, taken: u64| {
            taken >= patience || entries.get(index).is_some_and(|&entry| entry != 0 || index == 0)
        };
        let memory = &mut Memory::new(self.host.memory());
        let taken = stepper::run(from, &mut self.state.cpu, memory, &mut self.fuel, pauses)?;
        tier.heat.update(|heat| heat + taken);
        Ok(())
    }

    fn can_enter(&self, index: usize, entries: &[u32]) -> bool {
        self.keeps_margin(Gpr::Esp) && (index == 0 || entries[index] != 0 && self.keeps_margin(Gpr::Ebp))
    }

    #[inline(always)]
    fn keeps_margin(&self, register: Gpr) -> bool {
        self.state.cpu[register].wrapping_sub(self.environment.stack_margin()) < self.environment.stack_span()
    }

    #[inline(always)]
    fn enter(&mut self, slot: u32, entry: u32, depth: i32) {
        type Gateway<R> = extern "C" fn(*mut R, i32, u32, u32) -> u32;
        self.state.entry = entry;
        let eip = self.state.cpu.eip;
        // SAFETY: a function pointer is an index in the function table, where the linker put a
        // function of this type. Translations touch only `state`, the call cache, their tallies and guest memory,
        // which has not moved since they were made, and nothing else refers to those meanwhile.
        let gateway =
            unsafe { std::mem::transmute::<usize, Gateway<Self>>(self.emulator.tiering.linker.gateway()) };
        let next = gateway(self, depth, eip, slot);
        if !self.is_unwinding {
            self.state.cpu.eip = next;
        }
    }

    /// Translates a function that has become hot, or whose translation lacks a path that has.
    #[cold]
    #[inline(never)]
    fn consider(&self, function: &Function) {
        let (tier, length) = (&function.tier, function.steps().len());
        if tier.due.get() == 0 {
            tier.due.set(match self.emulator.translate.get() {
                Translate::Never => u64::MAX,
                Translate::WhenHot => HOT + HOT_PER_INSTRUCTION * length as u64,
                Translate::Always => 1,
            });
            if self.emulator.translate.get() != Translate::Always {
                return;
            }
        }
        let steps = &self.emulator.tiering.steps;
        steps.set(steps.get() + tier.heat.replace(0));
        if steps.get() < LEAST_STEPS && self.emulator.translate.get() == Translate::WhenHot {
            return;
        }
        let old = tier.translation.borrow().clone();
        if old.as_ref().is_some_and(|old| !old.left_out.iter().any(|&index| has_run(function, index))) {
            return;
        }
        let new = self.translate(function);
        tier.due.set(if new.is_some() { tier.due.get().saturating_mul(PATIENCE) } else { u64::MAX });
        if let Some(new) = new {
            self.emulator.unlink(function.start);
            self.emulator.statistics.borrow_mut().translated += u32::from(old.is_none());
            tier.translation.replace(Some(Rc::new(new)));
        }
    }

    fn translate(&self, function: &Function) -> Option<Linked> {
        let instructions: Vec<_> = function.steps().iter().map(|step| step.instruction).collect();
        let mut statistics = self.emulator.statistics.borrow_mut();
        let linker = &self.emulator.tiering.linker;
        let environment = Environment { call_cache: linker.call_cache(), ..self.environment.clone() };
        let counts = self.emulator.is_counting.get();
        let Some(translation) =
            translator::translate(&instructions, |index| has_run(function, index), counts, &environment)
        else {
            statistics.declined += 1;
            return None;
        };
        let Ok(slot) = linker.link(&translation.module, self.emulator.tiering.built_in.get().1) else {
            statistics.failed += 1;
            return None;
        };
        function.tier.tallies.borrow_mut().extend(translation.tally);
        Some(Linked { slot, entries: translation.entries, left_out: translation.left_out })
    }

    fn spend(&mut self, jumps: u32) -> Result<(), Fault> {
        let fault = Fault { kind: FaultKind::Runaway, address: self.state.cpu.eip };
        self.fuel = self.fuel.checked_sub(jumps).ok_or(fault)?;
        Ok(())
    }
}

impl Emulator {
    #[inline]
    fn environment(&self, memory: &Memory, dispatcher: usize) -> Environment {
        let (memory_base, memory_mask) = memory.extent();
        if self.tiering.built_in.replace((memory.extent(), dispatcher)) != (memory.extent(), dispatcher) {
            self.drop_translations();
        }
        Environment { host_entries: self.host_entries.clone(), memory_base, memory_mask, call_cache: 0 }
    }

    #[cold]
    fn drop_translations(&self) {
        let starts = self.code.borrow().starts();
        for start in starts {
            self.code.borrow_mut().refresh(start);
        }
        self.tiering.linker.reset();
        self.advance_epoch();
    }

    pub(crate) fn unlink(&self, start: u32) {
        if let Some(function) = self.code.borrow().get(start)
            && let Some(linked) = &*function.tier.translation.borrow()
        {
            self.tiering.linker.unlink(start, linked.slot);
        }
    }
}
