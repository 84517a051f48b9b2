//! Runs code in wasm: steps it while it is cold, and translates it once it is hot.
#![expect(unsafe_code, reason = "the call into translated code, and its call back")]

mod linker;

use std::cell::{Cell, OnceCell};

use crate::code::{Function, Position};
use crate::memory::Memory;
use crate::translator::{self, Environment, State};
use crate::{Cpu, Emulator, Fault, FaultKind, Flow, Gpr, Host, Translate, stepper};
use linker::Linker;

/// Translating costs about as much as stepping this many instructions, plus so many for each of the
/// function's own.
const HOT: u64 = 20_000;
const HOT_PER_INSTRUCTION: u64 = 100;

/// How deep wasm calls nest before the wasm stack is dropped. A run inside a host call gets half.
const DEPTH: i32 = 512;
const LEAST_DEPTH: i32 = 4;

/// How long a loop without a countdown runs before it returns.
const ITERATIONS: i32 = 100_000;

/// What the dispatcher returns while the wasm stack is being dropped. No call returns there.
const NOWHERE: u32 = 0;

/// What tiering keeps for an emulator.
#[derive(Default)]
pub(crate) struct Tiering {
    linker: Linker,
    /// Where guest memory was when the translations were made.
    memory_extent: Cell<(u32, u32)>,
    /// How many runs are in progress.
    nesting: Cell<u32>,
}

/// What tiering knows of a function.
#[derive(Default)]
pub(crate) struct Tier {
    /// How many of its instructions have been stepped.
    heat: Cell<u64>,
    /// Set when the function has become hot; to `None` if it cannot be translated.
    translation: OnceCell<Option<Linked>>,
}

struct Linked {
    slot: u32,
    entries: Vec<u32>,
}

/// One call of [`Emulator::run`]. Translated code has its address, and knows its first field.
#[repr(C)]
struct Run<'a> {
    state: State,
    emulator: &'a Emulator,
    host: &'a mut dyn WatchedHost,
    environment: Environment,
    /// The emulator's epoch when this run last had no wasm frames.
    epoch: u32,
    fuel: u32,
    is_unwinding: bool,
    outcome: Result<Flow, Fault>,
}

/// A host call and the check that follows it, in one dynamic call, as those are slow in wasm.
trait WatchedHost: Host {
    /// Also says whether the host has moved its memory.
    fn call_and_watch(&mut self, cpu: &mut Cpu, environment: &Environment) -> (Flow, bool);
}

impl<H: Host> WatchedHost for H {
    fn call_and_watch(&mut self, cpu: &mut Cpu, environment: &Environment) -> (Flow, bool) {
        let flow = self.call(cpu);
        (flow, Memory::new(self.memory()).extent() != (environment.memory_base, environment.memory_mask))
    }
}

/// Runs until the host stops it, or until something has changed that the caller must look at.
pub(crate) fn run(
    emulator: &Emulator,
    cpu: &mut Cpu,
    host: &mut impl Host,
    fuel: &mut u32,
) -> Result<Flow, Fault> {
    let environment = emulator.environment(&Memory::new(host.memory()));
    let mut run = Run {
        state: State { cpu: cpu.clone(), entry: 0, iterations: ITERATIONS },
        emulator,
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
extern "C" fn dispatch(run: *mut Run, depth: i32, eip: u32) -> u32 {
    // SAFETY: translations pass on the pointer that `enter` gave them, and use it no further until
    // this returns.
    let run = unsafe { &mut *run };
    run.state.cpu.eip = eip;
    let frame = run.state.cpu[Gpr::Esp];
    if run.environment.host_entries.contains(&eip) {
        run.call_host();
    }
    if !run.is_unwinding && run.state.cpu[Gpr::Esp] <= frame {
        run.finish_call(depth - 1, frame);
    }
    if run.is_unwinding { NOWHERE } else { run.state.cpu.eip }
}

impl Run<'_> {
    #[inline(never)]
    fn finish_call(&mut self, depth: i32, frame: u32) {
        let return_address =
            u32::from_le_bytes(Memory::new(self.host.memory()).read(self.state.cpu[Gpr::Esp]));
        loop {
            self.advance(depth);
            if self.is_unwinding || self.state.cpu.eip == return_address || self.state.cpu[Gpr::Esp] > frame {
                return;
            }
        }
    }

    #[inline]
    fn advance(&mut self, depth: i32) {
        if self.environment.host_entries.contains(&self.state.cpu.eip) {
            self.call_host();
        } else if let Err(fault) = self.execute(depth) {
            self.outcome = Err(fault);
            self.is_unwinding = true;
        }
    }

    #[inline]
    fn call_host(&mut self) {
        let (flow, has_memory_moved) = self.host.call_and_watch(&mut self.state.cpu, &self.environment);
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
        let translation = self.translation(&position.function);
        if let Some(Linked { slot, entries }) = translation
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
        self.step(&position, translation)
    }

    /// Steps until there is a translation to enter, or it is time to make one.
    fn step(&mut self, from: &Position, translation: Option<&Linked>) -> Result<(), Fault> {
        let tier = &from.function.tier;
        let entries = translation.map_or(&[][..], |linked| &linked.entries);
        let hot = if tier.translation.get().is_some() { u64::MAX } else { self.threshold(&from.function) };
        let mut heat = tier.heat.get();
        let pauses = |index: usize| {
            heat += 1;
            heat >= hot || entries.get(index).is_some_and(|&entry| entry != 0 || index == 0)
        };
        let memory = &mut Memory::new(self.host.memory());
        let result = stepper::run(from, &mut self.state.cpu, memory, &mut self.fuel, pauses);
        tier.heat.set(heat + 1);
        result
    }

    fn can_enter(&self, index: usize, entries: &[u32]) -> bool {
        let keeps_margin = |register| {
            self.state.cpu[register].wrapping_sub(self.environment.stack_margin())
                < self.environment.stack_span()
        };
        keeps_margin(Gpr::Esp) && (index == 0 || entries[index] != 0 && keeps_margin(Gpr::Ebp))
    }

    fn enter(&mut self, slot: u32, entry: u32, depth: i32) {
        type Gateway = extern "C" fn(*mut Run, i32, u32, u32) -> u32;
        self.state.entry = entry;
        let eip = self.state.cpu.eip;
        // SAFETY: a function pointer is an index in the function table, where the linker put a
        // function of this type. Translations touch only `state`, the call cache and guest memory,
        // which has not moved since they were made, and nothing else refers to those meanwhile.
        let gateway =
            unsafe { std::mem::transmute::<usize, Gateway>(self.emulator.tiering.linker.gateway()) };
        let next = gateway(self, depth, eip, slot);
        if !self.is_unwinding {
            self.state.cpu.eip = next;
        }
    }

    fn translation<'f>(&self, function: &'f Function) -> Option<&'f Linked> {
        let tier = &function.tier;
        if tier.translation.get().is_none() && tier.heat.get() < self.threshold(function) {
            return None;
        }
        tier.translation.get_or_init(|| self.translate(function)).as_ref()
    }

    fn threshold(&self, function: &Function) -> u64 {
        match self.emulator.translate.get() {
            Translate::Never => u64::MAX,
            Translate::WhenHot => HOT + HOT_PER_INSTRUCTION * function.steps().len() as u64,
            Translate::Always => 0,
        }
    }

    #[cold]
    fn translate(&self, function: &Function) -> Option<Linked> {
        let instructions: Vec<_> = function.steps().iter().map(|step| step.instruction).collect();
        let mut statistics = self.emulator.statistics.borrow_mut();
        let linker = &self.emulator.tiering.linker;
        let environment = Environment { call_cache: linker.call_cache(), ..self.environment.clone() };
        let Some(translation) = translator::translate(&instructions, &environment) else {
            statistics.declined += 1;
            return None;
        };
        let Ok(slot) = linker.link(&translation.module, dispatch as *const () as usize) else {
            statistics.failed += 1;
            return None;
        };
        statistics.translated += 1;
        Some(Linked { slot, entries: translation.entries })
    }

    fn spend(&mut self, jumps: u32) -> Result<(), Fault> {
        let fault = Fault { kind: FaultKind::Runaway, address: self.state.cpu.eip };
        self.fuel = self.fuel.checked_sub(jumps).ok_or(fault)?;
        Ok(())
    }
}

impl Emulator {
    /// Translations have the place of guest memory built in, so they go if it moves.
    fn environment(&self, memory: &Memory) -> Environment {
        let (memory_base, memory_mask) = memory.extent();
        if self.tiering.memory_extent.replace(memory.extent()) != memory.extent() {
            let starts = self.code.borrow().starts();
            for start in starts {
                self.unlink(start);
                self.code.borrow_mut().refresh(start);
            }
            self.advance_epoch();
        }
        Environment { host_entries: self.host_entries.clone(), memory_base, memory_mask, call_cache: 0 }
    }

    pub(crate) fn unlink(&self, start: u32) {
        if let Some(function) = self.code.borrow().get(start)
            && let Some(Some(linked)) = function.tier.translation.get()
        {
            self.tiering.linker.unlink(linked.slot);
        }
    }
}
