//! Plays the run again, and keeps the steps of both tiers that are near the deopt.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use bailout_emulator::{Cpu, Flow};
use bailout_heap::{Address, Value};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Moment, Observer, Site, Stop, Vm};
use rustc_hash::FxHashMap;

use super::machine_state::{self, CodeGuide, MAX_CELLS, Recorded};
use crate::environment::{Environment, Role, SharedHost, Tape};
use crate::execution::Realm;
use crate::jit::{Deoptimization, Installed, Listener};
use crate::limits::MAX_STEP_REACH;
use crate::options::{Listing, Options};
use crate::program::{Program, Sources};
use crate::report::{self, MachineType, Report, Step, Trace};
use crate::wording::{self, names};

// Each of these three is multiplied by the reach.
const STEPS_BEFORE: usize = 300;
const STEPS_AFTER: usize = 100;
/// The record starts this many function entries or loop turns before the deopt.
const TICKS_BEFORE: u64 = 4;

/// `None` if the report lists no such deopt. `tape` is that of the run that made the report.
pub fn trace(
    report: &Report,
    tape: Tape,
    sources: &Sources,
    options: &Options,
    host: &SharedHost,
) -> Option<Trace> {
    let deopt = options.step?;
    let reach = options.step_reach.clamp(1, MAX_STEP_REACH);
    let first_tick = report.deopts.get(deopt as usize)?.tick.saturating_sub(TICKS_BEFORE * u64::from(reach));
    let replay = Options {
        check: false,
        profile: false,
        listings: vec![Listing::Asm, Listing::LiveRanges],
        ..options.clone()
    };
    let mut realm =
        Realm::new(sources, &replay, Environment::new(host, Role::Trace, tape, options.timeout)).ok()?;
    let tracer = Rc::new(Tracer {
        program: Rc::clone(&realm.program),
        first_tick,
        most_before: STEPS_BEFORE * reach as usize,
        most_after: STEPS_AFTER * reach as usize,
        deopts_to_come: Cell::new(deopt + 1),
        before: RefCell::default(),
        after: RefCell::default(),
        guides: RefCell::default(),
    });
    // To start observing, machine code takes a detour through the runtime that the real run did not take.
    realm.vm.observe_from(first_tick.saturating_sub(1), tracer.clone());
    realm.add_jit(&replay, vec![tracer.clone()]);
    realm.execute();

    let finish = |recorded: &RefCell<VecDeque<Recorded>>| -> Vec<Step> {
        let mut recorded = recorded.take();
        machine_state::spread_labels(recorded.make_contiguous());
        let steps =
            recorded.into_iter().map(|Recorded { step, probes }| machine_state::with_cells(step, probes));
        steps.collect()
    };
    let (before, after) = (finish(&tracer.before), finish(&tracer.after));
    (tracer.deopts_to_come.get() == 0).then_some(Trace {
        deopt,
        cut_before: first_tick > 0 || before.len() == tracer.most_before,
        cut_after: after.len() == tracer.most_after,
        before,
        after,
    })
}

struct Tracer {
    program: Rc<Program>,
    first_tick: u64,
    most_before: usize,
    most_after: usize,
    /// Up to and including the wanted one.
    deopts_to_come: Cell<u32>,
    before: RefCell<VecDeque<Recorded>>,
    after: RefCell<VecDeque<Recorded>>,
    /// By compilation.
    guides: RefCell<FxHashMap<u32, CodeGuide>>,
}

impl Listener for Tracer {
    fn deoptimized(&self, _vm: &Vm, _deoptimization: &Deoptimization) {
        self.deopts_to_come.set(self.deopts_to_come.get().saturating_sub(1));
    }

    fn steps_from(&self) -> Option<u64> {
        Some(self.first_tick)
    }

    fn step(&self, vm: &mut Vm, cpu: &Cpu, installed: &Installed) -> Flow {
        if vm.ticks() < self.first_tick {
            return Flow::Continue;
        }
        let mut guides = self.guides.borrow_mut();
        let guide = guides.entry(installed.id).or_insert_with(|| CodeGuide::new(vm, installed));
        let recorded = guide.record(&self.program, vm, cpu, installed);
        if self.keep(vm, recorded).is_ok() { Flow::Continue } else { Flow::Stop }
    }
}

impl Tracer {
    /// Stops the run once there is enough.
    fn keep(&self, vm: &mut Vm, recorded: Recorded) -> bailout_runtime::Result<()> {
        if self.deopts_to_come.get() > 0 {
            let mut before = self.before.borrow_mut();
            if before.len() == self.most_before {
                before.pop_front();
            }
            before.push_back(recorded);
            return Ok(());
        }
        self.after.borrow_mut().push_back(recorded);
        if self.after.borrow().len() < self.most_after { Ok(()) } else { Err(vm.stop(Stop::Host)) }
    }

    /// The variables in scope, and the temporaries that the instruction reads.
    fn interpreter_cells(&self, vm: &Vm, frame: Address, site: Site) -> Vec<report::Cell> {
        let function = vm.bytecode(site.function);
        let inputs = function.instructions[site.offset as usize].inputs();
        let registers = function.frame_registers().zip(vm.frame_values(frame));
        let cells = registers.take(MAX_CELLS).map(|(register, value): (_, Value)| {
            let named = inputs.contains(&register) || function.local_at(register, site.offset).is_some();
            report::Cell {
                place: register.to_string(),
                bits: format!("{:#010x}", value.0),
                variable: named.then(|| names::row(&self.program, &function, site, register)),
                aliases: Vec::new(),
                r#type: Some(MachineType::Tagged),
                value: Some(wording::value(vm, value)),
            }
        });
        cells.collect()
    }
}

impl Observer for Tracer {
    fn observe(
        &self,
        vm: &mut Vm,
        frame: Address,
        site: Site,
        moment: Moment,
    ) -> bailout_runtime::Result<()> {
        if moment != Moment::Before || vm.ticks() < self.first_tick {
            return Ok(());
        }
        let step = Step {
            tick: vm.ticks(),
            function_id: self.program.report_id(site.function),
            position: site.offset,
            text: self.program.instruction_text(vm, site),
            range: self.program.site_range(vm, site),
            frame: self.interpreter_cells(vm, frame, site),
            ..Step::default()
        };
        self.keep(vm, Recorded { step, probes: Vec::new() })
    }
}
