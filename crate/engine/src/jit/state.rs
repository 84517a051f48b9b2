//! What the parts of the optimizing tier share.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use bailout_codegen::Safepoint;
use bailout_emulator::Emulator;
use bailout_heap::Address;
use bailout_heap::address_space::{HOST_ENTRIES, cell};
use bailout_optimizer::ir::Reason;
use bailout_optimizer::{History, Settings};
use bailout_runtime::{Frame, FunctionId, Site, Vm};
use rustc_hash::FxHashMap;

use super::code_space::{CodeSpace, Installed};
use super::events::{Listener, Summary};
use super::policy::{Policy, Standing};
use super::positions::GuardSearch;
use crate::environment::Environment;
use crate::options::{Listing, Options, Tier};
use crate::program::Program;

/// More than machine code runs without calling the host, which alone can switch to single steps.
const TICKS_OF_NOTICE: u64 = 100_000;

/// The runtime and machine code call each other to any depth, so all state is in cells that are
/// borrowed only briefly.
pub struct Jit {
    pub(super) options: Options,
    pub(super) settings: Settings,
    pub(super) policy: Policy,
    pub(super) environment: Environment,
    pub(super) emulator: Emulator,
    pub(super) code_space: RefCell<CodeSpace>,
    pub(super) standings: RefCell<FxHashMap<FunctionId, Standing>>,
    pub(super) history: RefCell<History>,
    /// For each guard that has failed, how many compilations there were by then.
    pub(super) learned: RefCell<FxHashMap<(Site, Reason), u32>>,
    /// The general registers during a tick, the one safepoint that keeps values in them.
    pub(super) registers_at_tick: Cell<[u32; 8]>,
    pub(super) guard_searches: Vec<GuardSearch>,
    /// The guards of `Options::force` that have yet to fail: where each starts, and its exit.
    pub(super) forced_guards: RefCell<FxHashMap<Address, Address>>,
    /// Set between one of those and the deoptimizer.
    pub(super) forcing: Cell<bool>,
    pub(super) machine_code_ran: Cell<bool>,
    pub(super) compilations: Cell<u32>,
    builtin_compilations: Cell<u32>,
    /// The first tick whose instructions a listener wants to see one by one.
    steps_from: Option<u64>,
    listeners: Vec<Rc<dyn Listener>>,
}

impl Jit {
    pub fn new(
        vm: &mut Vm,
        program: &Rc<Program>,
        options: &Options,
        environment: Environment,
        listeners: Vec<Rc<dyn Listener>>,
    ) -> Jit {
        vm.heap.memory.write_u32(cell::GUARD_COUNTDOWN, options.deopt_every);
        let listings = [Listing::Ir, Listing::Lowered, Listing::Cps].iter().any(|&part| options.wants(part));
        let settings = Settings {
            disabled: options.disable.clone(),
            bugs: options.bugs.clone(),
            listings,
            continuations: options.wants(Listing::Cps),
            check_types: options.check_types,
            hoist_only_sure_guards: options.tier == Tier::V8,
            verify_each_pass: listings || cfg!(debug_assertions),
        };
        let policy = Policy::of(options);
        if policy.follows_v8() {
            vm.start_metering();
        }
        let emulator = Emulator::new(HOST_ENTRIES);
        emulator.set_translate(options.translate.into());
        if options.profile {
            emulator.start_counting();
            vm.open_ledger();
        }
        Jit {
            options: options.clone(),
            settings,
            policy,
            environment,
            emulator,
            code_space: RefCell::default(),
            standings: RefCell::default(),
            history: RefCell::default(),
            learned: RefCell::default(),
            registers_at_tick: Cell::default(),
            guard_searches: options.force.iter().map(|guard| GuardSearch::new(guard, program)).collect(),
            forced_guards: RefCell::default(),
            forcing: Cell::new(false),
            machine_code_ran: Cell::new(false),
            compilations: Cell::new(0),
            builtin_compilations: Cell::new(0),
            steps_from: listeners.iter().filter_map(|listener| listener.steps_from()).min(),
            listeners,
        }
    }

    pub fn summarize<T>(&self, read: impl FnOnce(&Summary) -> T) -> T {
        read(&Summary {
            policy: &self.policy,
            standings: &self.standings.borrow(),
            history: &self.history.borrow(),
            emulator: &self.emulator,
        })
    }

    pub fn has_run_machine_code(&self) -> bool {
        self.machine_code_ran.get()
    }

    pub(super) fn tell(&self, mut event: impl FnMut(&dyn Listener)) {
        self.listeners.iter().for_each(|listener| event(listener.as_ref()));
    }

    pub(super) fn tell_about(&self, installed: &Installed, mut event: impl FnMut(&dyn Listener)) {
        self.tell(|listener| {
            if !installed.is_builtin || listener.hears_of_builtins() {
                event(listener);
            }
        });
    }

    /// The code of built-ins is numbered down from the top, so that it leaves no gaps in the report.
    pub(super) fn next_id(&self, is_builtin: bool) -> u32 {
        let count = if is_builtin { &self.builtin_compilations } else { &self.compilations };
        let number = count.replace(count.get() + 1);
        if is_builtin { u32::MAX - number } else { number }
    }

    #[inline(always)]
    pub(super) fn single_step_if_wanted(&self, vm: &Vm) {
        if self.steps_from.is_some_and(|tick| vm.ticks() + TICKS_OF_NOTICE >= tick) {
            self.emulator.set_single_stepping(true);
        }
    }

    pub(super) fn standing(&self, function: FunctionId) -> RefMut<'_, Standing> {
        RefMut::map(self.standings.borrow_mut(), |standings| standings.entry(function).or_default())
    }

    pub(super) fn activation(&self, vm: &Vm, frame: Frame) -> Option<(Rc<Installed>, Address)> {
        self.code_space.borrow().activation(vm, frame)
    }

    pub(super) fn at_safepoint<T>(
        &self,
        vm: &Vm,
        frame: Frame,
        read: impl FnOnce(&Safepoint) -> T,
    ) -> Option<T> {
        let (installed, pc) = self.activation(vm, frame)?;
        installed.code.safepoint(pc).map(read)
    }
}
