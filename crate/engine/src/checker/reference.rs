//! Watches the interpreter's run, and compares its frames at the moment of each deopt.

use std::cell::{Cell, LazyCell, RefCell};
use std::rc::{Rc, Weak};

use bailout_bytecode::{Function, Liveness};
use bailout_heap::Address;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Frame, FrameKind, FunctionId, Moment, Observer, Site, Vm};
use rustc_hash::FxHashMap;

use super::depth::Depths;
use super::fingerprint::Fingerprinter;
use super::witness::{Evidence, Witness};
use crate::wording;

#[derive(Clone)]
pub enum Finding {
    NotReached,
    Compared(Vec<Difference>),
}

#[derive(Clone)]
pub struct Difference {
    pub frame: usize,
    pub slot: usize,
    pub place: String,
    /// What the interpreter has there.
    pub expected: String,
}

pub struct Inspector {
    evidence: Rc<Evidence>,
    /// One for each witness.
    findings: RefCell<Vec<Finding>>,
    /// The first witness that has not been compared.
    next: Cell<usize>,
    liveness: RefCell<FxHashMap<FunctionId, Liveness>>,
    depths: RefCell<Depths>,
    this: Weak<Inspector>,
}

impl Inspector {
    pub fn attach(vm: &mut Vm, evidence: &Rc<Evidence>) -> Rc<Inspector> {
        let inspector = Rc::new_cyclic(|this| Inspector {
            evidence: Rc::clone(evidence),
            findings: RefCell::new(vec![Finding::NotReached; evidence.witnesses.len()]),
            next: Cell::new(0),
            liveness: RefCell::default(),
            depths: RefCell::default(),
            this: this.clone(),
        });
        inspector.await_next(vm);
        inspector
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.findings.take()
    }

    fn await_next(&self, vm: &mut Vm) {
        match (self.evidence.witnesses.get(self.next.get()), self.this.upgrade()) {
            (Some(witness), Some(this)) => vm.observe_at(witness.moment.tick, this),
            _ => vm.stop_observing(),
        }
    }

    fn compare(&self, vm: &Vm, witness: &Witness, innermost: Address, moment: &Moment) -> Finding {
        let callers = std::iter::successors(Some(innermost), |&frame| Some(vm.caller_of(frame).base));
        let mut frames: Vec<Address> = callers.take(witness.frames.len()).collect();
        frames.reverse();
        if frames
            .iter()
            .zip(&witness.frames)
            .rev()
            .skip(1)
            .any(|(&frame, seen)| vm.frame_site(frame) != seen.site)
        {
            return Finding::NotReached;
        }

        let mut fingerprinter = Fingerprinter::new(vm, witness.reach);
        let mut differences = Vec::new();
        for (index, (&frame, seen)) in frames.iter().zip(&witness.frames).enumerate() {
            let function = vm.bytecode(seen.site.function);
            let mut values = vm.frame_values(frame);
            if let (Moment::Threw(exception), true) = (moment, frame == innermost) {
                values.push(*exception);
            }
            let waiting = frame != innermost || witness.moment.threw;
            for (slot, (&value, &fingerprint)) in values.iter().zip(&seen.slots).enumerate() {
                let agrees = match fingerprint {
                    Some(fingerprint) => fingerprint == fingerprinter.take(value),
                    None => !self.is_live(&function, seen.site, slot, waiting),
                };
                if !agrees {
                    let register = function.frame_registers().nth(slot);
                    let name = register
                        .map_or("the exception".to_owned(), |register| format!("register {register}"));
                    let place = format!("{name} in the frame of `{}`", function.label);
                    differences.push(Difference {
                        frame: index,
                        slot,
                        place,
                        expected: wording::value(vm, value),
                    });
                }
            }
        }
        Finding::Compared(differences)
    }

    /// Whether the interpreter may still read the slot, which then must not be optimized out.
    fn is_live(&self, function: &Function, site: Site, slot: usize, waiting: bool) -> bool {
        let mut cache = self.liveness.borrow_mut();
        let liveness = cache.entry(site.function).or_insert_with(|| Liveness::analyze(function));
        if !waiting {
            return liveness.live_in(site.offset).contains(slot);
        }
        let instruction = function.instructions[site.offset as usize];
        let overwritten = instruction.output().is_some_and(|output| function.frame_index(output) == slot);
        (instruction.falls_through() && !overwritten && liveness.live_in(site.offset + 1).contains(slot))
            || function
                .handler_at(site.offset)
                .is_some_and(|handler| liveness.live_in(handler).contains(slot))
    }
}

impl Observer for Inspector {
    fn observe(
        &self,
        vm: &mut Vm,
        frame: Address,
        site: Site,
        moment: Moment,
    ) -> bailout_runtime::Result<()> {
        let threw = match moment {
            Moment::Before => false,
            Moment::Threw(_) => true,
            Moment::Returned(_) => return Ok(()),
        };
        let first = self.next.get();
        let calls_in = |frame: Frame| usize::from(frame.kind == FrameKind::Interpreter);
        let depth = LazyCell::new(|| self.depths.borrow_mut().below(vm, frame, calls_in) + 1);
        // Two deopts can share a moment, as when a loop is left and entered again at its header.
        for (index, witness) in self.evidence.witnesses.iter().enumerate().skip(first) {
            let wanted = witness.moment;
            if (wanted.tick, wanted.site, wanted.threw) != (vm.ticks(), site, threw) || wanted.depth != *depth
            {
                break;
            }
            self.findings.borrow_mut()[index] = self.compare(vm, witness, frame, &moment);
            self.next.set(index + 1);
        }
        if self.next.get() != first {
            self.await_next(vm);
        }
        Ok(())
    }
}
