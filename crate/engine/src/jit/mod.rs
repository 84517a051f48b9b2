//! The optimizing tier, as the runtime sees it: when to compile, how to run the result, and how to
//! get out of it again.

mod code_space;
mod deoptimizer;
mod lifecycle;
mod machine;
mod natives;
mod policy;

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::rc::Rc;

use bailout_bytecode::Intrinsic;
use bailout_codegen::{Location, Safepoint};
use bailout_emulator::Emulator;
use bailout_heap::address_space::{HOST_ENTRIES, cell};
use bailout_heap::{Address, Value};
use bailout_optimizer::ir::Reason;
use bailout_optimizer::{History, Settings};
use bailout_runtime::speculation::Assumption;
use bailout_runtime::{Frame, FrameKind, FunctionId, Site, Thresholds, Tier, Transfer, Vm};
use rustc_hash::FxHashMap;

pub use code_space::Installed;
pub use deoptimizer::{Bits, Reading, Rebuilt};
pub use lifecycle::Cause;
pub use policy::{Policy, Standing};

use self::code_space::CodeSpace;
use crate::checker::Evidence;
use crate::environment::Environment;
use crate::journal::Journal;
use crate::options::{Bug, Listing};
use crate::program::Program;
use crate::tracer::Tracer;
use crate::{Options, Report};

/// The runtime and machine code call each other to any depth, so all state is in cells that are
/// borrowed only briefly.
pub struct Jit {
    options: Options,
    settings: Settings,
    policy: Policy,
    environment: Environment,
    emulator: Emulator,
    code_space: RefCell<CodeSpace>,
    standings: RefCell<FxHashMap<FunctionId, Standing>>,
    history: RefCell<History>,
    /// For each guard that has failed, how many compilations there were by then.
    learned: RefCell<FxHashMap<(Site, Reason), u32>>,
    /// The general registers during a tick, the one safepoint that keeps values in them.
    registers_at_tick: Cell<[u32; 8]>,
    /// The guards of `Options::force` that have yet to fail: where each starts, and its exit.
    forced_guards: RefCell<FxHashMap<Address, Address>>,
    /// Set between one of those and the deoptimizer.
    forcing: Cell<bool>,
    machine_code_ran: Cell<bool>,
    evidence: RefCell<Evidence>,
    journal: RefCell<Journal>,
    tracer: OnceCell<Rc<Tracer>>,
}

impl Jit {
    pub fn new(vm: &mut Vm, options: &Options, program: &Rc<Program>, environment: Environment) -> Jit {
        vm.heap.memory.write_u32(cell::GUARD_COUNTDOWN, options.deopt_every);
        let listings = [Listing::Ir, Listing::Lowered, Listing::Cps].iter().any(|&part| options.wants(part));
        let settings = Settings {
            disabled: options.disable.clone(),
            bugs: options.bugs.clone(),
            listings,
            continuations: options.wants(Listing::Cps),
            verify_each_pass: listings || cfg!(debug_assertions),
        };
        let emulator = Emulator::new(HOST_ENTRIES);
        emulator.set_translate(options.translate.into());
        Jit {
            options: options.clone(),
            settings,
            policy: Policy::of(options),
            environment,
            emulator,
            code_space: RefCell::default(),
            standings: RefCell::default(),
            history: RefCell::default(),
            learned: RefCell::default(),
            registers_at_tick: Cell::default(),
            forced_guards: RefCell::default(),
            forcing: Cell::new(false),
            machine_code_ran: Cell::new(false),
            evidence: RefCell::default(),
            journal: RefCell::new(Journal::new(options, program)),
            tracer: OnceCell::new(),
        }
    }

    pub fn attach(&self, tracer: Rc<Tracer>) {
        self.tracer.get_or_init(|| tracer);
    }

    /// What the run has to tell, and what the checker needs.
    pub fn finish(&self, vm: &mut Vm) -> (Report, Evidence) {
        let report = self.journal.borrow_mut().finish(
            vm,
            &self.policy,
            &self.standings.borrow(),
            &self.history.borrow(),
            self.emulator.statistics(),
        );
        let mut evidence = self.evidence.take();
        evidence.machine_code_ran = self.machine_code_ran.get();
        (report, evidence)
    }

    fn single_step_if_traced(&self, vm: &Vm) {
        if self.tracer.get().is_some_and(|tracer| tracer.is_near(vm)) {
            self.emulator.set_single_stepping(true);
        }
    }

    fn standing(&self, function: FunctionId) -> RefMut<'_, Standing> {
        RefMut::map(self.standings.borrow_mut(), |standings| standings.entry(function).or_default())
    }

    /// The code that a machine frame runs, and where it will go on.
    fn activation(&self, vm: &Vm, frame: Frame) -> Option<(Rc<Installed>, Address)> {
        let FrameKind::Machine { pc_slot } = frame.kind else { return None };
        let pc = vm.heap.memory.read_u32(pc_slot);
        Some((self.code_space.borrow().containing(pc)?, pc))
    }

    fn at_safepoint<T>(&self, vm: &Vm, frame: Frame, read: impl FnOnce(&Safepoint) -> T) -> Option<T> {
        let (installed, pc) = self.activation(vm, frame)?;
        installed.code.safepoint(pc).map(read)
    }
}

impl Tier for Jit {
    fn run(&self, vm: &mut Vm, transfer: Transfer) -> Transfer {
        self.machine_code_ran.set(true);
        machine::run(self, vm, transfer)
    }

    fn initial_thresholds(&self, _vm: &Vm, _function: FunctionId) -> Thresholds {
        self.policy.thresholds(&Standing::default())
    }

    fn function_is_hot(&self, vm: &mut Vm, function: FunctionId, _closure: Value) {
        self.optimize_if_due(vm, function);
    }

    fn loop_is_hot(&self, vm: &mut Vm, site: Site, frame: Address) -> Option<Address> {
        let installed = self.code_for_loop(vm, site)?;
        let lowest = frame.saturating_sub(installed.code.stack_size);
        (lowest >= vm.heap.memory.read_u32(cell::STACK_LIMIT)).then_some(installed.code.address)
    }

    fn catches(&self, vm: &mut Vm, frame: Frame) -> bool {
        self.at_safepoint(vm, frame, |safepoint| safepoint.catches).unwrap_or(false)
    }

    fn visit_frame(&self, vm: &Vm, frame: Frame, visit: &mut dyn FnMut(Value)) {
        self.at_safepoint(vm, frame, |safepoint| {
            for location in &safepoint.tagged {
                match *location {
                    Location::Stack(offset) => {
                        visit(vm.heap.memory.read(frame.base.wrapping_add_signed(offset)))
                    }
                    Location::Register(number) => {
                        visit(Value(self.registers_at_tick.get()[usize::from(number)]))
                    }
                    _ => {}
                }
            }
        });
    }

    fn visit_roots(&self, visit: &mut dyn FnMut(Value)) {
        self.code_space.borrow().all().flat_map(|installed| &installed.roots).for_each(|&root| visit(root));
    }

    fn sites(&self, vm: &Vm, frame: Frame) -> Vec<Site> {
        let Some((installed, pc)) = self.activation(vm, frame) else { return Vec::new() };
        let start = Site { function: installed.function, offset: 0 };
        installed.code.safepoint(pc).map_or_else(|| vec![start], |safepoint| safepoint.sites.clone())
    }

    fn assumption_ended(&self, vm: &mut Vm, assumption: Assumption, change: &str) {
        if self.options.has_bug(Bug::NoLazyDeopt) {
            return;
        }
        let dependents = self.code_space.borrow().relying_on(assumption);
        for installed in dependents {
            self.discard(vm, &installed, Cause::AssumptionEnded(assumption, change));
        }
    }

    fn tiering_native(&self, vm: &mut Vm, intrinsic: Intrinsic, function: Option<FunctionId>) -> Value {
        self.native(vm, intrinsic, function)
    }
}
