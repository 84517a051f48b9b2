//! The public face: code registration, the run loop and the debugger's controls.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::Range;

use crate::code::{CodeMap, Position};
use crate::memory::Memory;
use crate::{Cpu, Exit, Fault, FaultKind, Flow, Host, Statistics, Translate, stepper};

const DEFAULT_RUNAWAY_LIMIT: u32 = 200_000_000;

/// Holds the code that guests run. Every method takes `&self`, so a host that keeps the emulator
/// in an `Rc` can call any of them from inside [`Host::call`], `run` included.
pub struct Emulator {
    pub(crate) host_entries: Range<u32>,
    pub(crate) code: RefCell<CodeMap>,
    pub(crate) runaway_limit: Cell<u32>,
    pub(crate) translate: Cell<Translate>,
    pub(crate) is_counting: Cell<bool>,
    pub(crate) statistics: RefCell<Statistics>,
    /// Changes with anything that a run in progress has to notice after a host call.
    pub(crate) epoch: Cell<u32>,
    #[cfg(target_arch = "wasm32")]
    pub(crate) tiering: crate::tiering::Tiering,
    breakpoints: RefCell<BTreeSet<u32>>,
    single_stepping: Cell<bool>,
}

impl Emulator {
    /// Every address in `host_entries` is a host entry point.
    pub fn new(host_entries: Range<u32>) -> Self {
        Emulator {
            host_entries,
            code: RefCell::new(CodeMap::new()),
            runaway_limit: Cell::new(DEFAULT_RUNAWAY_LIMIT),
            translate: Cell::default(),
            is_counting: Cell::new(false),
            statistics: RefCell::default(),
            epoch: Cell::new(0),
            #[cfg(target_arch = "wasm32")]
            tiering: Default::default(),
            breakpoints: RefCell::default(),
            single_stepping: Cell::new(false),
        }
    }

    /// Makes `bytes` the code at `start`, releasing whatever they overlap. They are one function
    /// with its entry first, and any data comes after the last instruction. The emulator executes
    /// its own copy, so no store can change code.
    pub fn register(&self, start: u32, bytes: &[u8]) {
        let end = start.saturating_add(bytes.len() as u32);
        loop {
            let Some(old) = self.code.borrow().overlapping(start, end) else { break };
            self.release(old);
        }
        self.code.borrow_mut().insert(start, bytes);
    }

    /// Forgets the code that was registered at `start`, if any.
    pub fn release(&self, start: u32) {
        #[cfg(target_arch = "wasm32")]
        self.unlink(start);
        self.code.borrow_mut().remove(start);
        self.advance_epoch();
    }

    /// Runs from `cpu.eip`, which may be any instruction or host entry point, until the host says
    /// stop. All state is in the `cpu` and in memory, so a later call can go on from there.
    pub fn run(&self, cpu: &mut Cpu, host: &mut impl Host) -> Result<Exit, Fault> {
        let mut fuel = self.runaway_limit.get();
        loop {
            if self.host_entries.contains(&cpu.eip) {
                if host.call(cpu) == Flow::Stop {
                    return Ok(Exit::Stopped);
                }
                fuel = self.runaway_limit.get();
            } else if self.is_debugging() {
                if self.breaks_at(cpu.eip) && host.breakpoint(cpu) == Flow::Stop {
                    return Ok(Exit::Breakpoint);
                }
                if self.step_with_fuel(cpu, host, &mut fuel)? == Flow::Stop {
                    return Ok(Exit::Stopped);
                }
            } else if self.run_freely(cpu, host, &mut fuel)? == Flow::Stop {
                return Ok(Exit::Stopped);
            }
        }
    }

    /// Executes one instruction, or one host call, whatever breakpoints there are.
    pub fn step(&self, cpu: &mut Cpu, host: &mut impl Host) -> Result<Flow, Fault> {
        self.step_with_fuel(cpu, host, &mut self.runaway_limit.get())
    }

    /// Has [`Host::breakpoint`] called before the instruction at `address`, or no longer.
    pub fn set_breakpoint(&self, address: u32, enabled: bool) {
        let mut breakpoints = self.breakpoints.borrow_mut();
        if enabled {
            breakpoints.insert(address);
        } else {
            breakpoints.remove(&address);
        }
        self.advance_epoch();
    }

    /// Has [`Host::breakpoint`] called before every instruction, or no longer.
    pub fn set_single_stepping(&self, enabled: bool) {
        self.single_stepping.set(enabled);
        self.advance_epoch();
    }

    /// Code that takes about this many jumps without calling the host is a [`FaultKind::Runaway`].
    pub fn set_runaway_limit(&self, jumps: u32) {
        self.runaway_limit.set(jumps);
    }

    /// Applies to the functions that have not been translated yet.
    pub fn set_translate(&self, translate: Translate) {
        self.translate.set(translate);
    }

    /// Has translations count their instructions, as the stepper always does. It comes before any code runs.
    pub fn start_counting(&self) {
        self.is_counting.set(true);
    }

    /// How often each instruction of the code that was registered at `start` has run. Empty if none has.
    pub fn counts(&self, start: u32) -> Vec<u64> {
        self.code.borrow().get(start).map(|function| function.counts()).unwrap_or_default()
    }

    pub fn statistics(&self) -> Statistics {
        *self.statistics.borrow()
    }

    #[cfg(target_arch = "wasm32")]
    #[inline]
    fn run_freely(&self, cpu: &mut Cpu, host: &mut impl Host, fuel: &mut u32) -> Result<Flow, Fault> {
        crate::tiering::run(self, cpu, host, fuel)
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn run_freely(&self, cpu: &mut Cpu, host: &mut impl Host, fuel: &mut u32) -> Result<Flow, Fault> {
        let mut memory = Memory::new(host.memory());
        while !self.host_entries.contains(&cpu.eip) {
            stepper::run(&self.find(cpu.eip)?, cpu, &mut memory, fuel, |_, _| false)?;
        }
        Ok(Flow::Continue)
    }

    pub(crate) fn advance_epoch(&self) {
        self.epoch.set(self.epoch.get().wrapping_add(1));
    }

    fn step_with_fuel(&self, cpu: &mut Cpu, host: &mut impl Host, fuel: &mut u32) -> Result<Flow, Fault> {
        if self.host_entries.contains(&cpu.eip) {
            return Ok(host.call(cpu));
        }
        stepper::step(&self.find(cpu.eip)?, cpu, &mut Memory::new(host.memory()), fuel)?;
        Ok(Flow::Continue)
    }

    #[inline]
    pub(crate) fn find(&self, address: u32) -> Result<Position, Fault> {
        self.code.borrow_mut().find(address).ok_or(Fault { kind: FaultKind::OutsideCode, address })
    }

    #[inline]
    fn is_debugging(&self) -> bool {
        self.single_stepping.get() || !self.breakpoints.borrow().is_empty()
    }

    fn breaks_at(&self, address: u32) -> bool {
        self.single_stepping.get() || self.breakpoints.borrow().contains(&address)
    }
}
