//! Watches the interpreter's run, and compares its frames at the moment of each deopt.

use std::cell::{Cell, LazyCell, RefCell};
use std::rc::{Rc, Weak};

use bailout_heap::{Address, Value};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Frame, FrameKind, Moment, Observer, Site, Vm};

use super::depth::Depths;
use super::difference::{Comparison, Difference};
use super::poison::{Poison, Poisoned};
use super::witness::{Evidence, State, Witness, digest, slots_of};
use crate::limits::MAX_LISTED_DEOPTS;
use crate::program::{Program, function_name};
use crate::wording::{self, names};

/// What is wrong with one slot of a rebuilt frame, or with something behind it.
pub struct Fault {
    /// The frame and the slot, if they are known.
    pub slot: Option<(usize, usize)>,
    pub difference: Difference,
    /// What the interpreter has in the slot.
    pub expected: String,
    /// The tiers' frames differ in size, so after an overflow they may rightly differ.
    pub after_overflow: bool,
}

pub struct Inspector {
    program: Rc<Program>,
    evidence: Rc<Evidence>,
    /// For each witness whose moment has come.
    faults: RefCell<Vec<Vec<Fault>>>,
    has_found_any: Cell<bool>,
    poison: RefCell<Poison>,
    depths: RefCell<Depths>,
    this: Weak<Inspector>,
}

impl Inspector {
    pub fn attach(vm: &mut Vm, program: &Rc<Program>, evidence: &Rc<Evidence>) -> Rc<Inspector> {
        let inspector = Rc::new_cyclic(|this| Inspector {
            program: Rc::clone(program),
            evidence: Rc::clone(evidence),
            faults: RefCell::default(),
            has_found_any: Cell::new(false),
            poison: RefCell::default(),
            depths: RefCell::default(),
            this: this.clone(),
        });
        inspector.await_next(vm);
        inspector
    }

    /// By witness. Those that the run never got to have no entry.
    pub fn faults(&self) -> Vec<Vec<Fault>> {
        self.faults.take()
    }

    fn next_witness(&self) -> Option<&Witness> {
        self.evidence.witnesses.get(self.faults.borrow().len())
    }

    fn await_next(&self, vm: &mut Vm) {
        match (self.next_witness(), self.this.upgrade()) {
            (_, Some(this)) if self.poison.borrow().is_watching() => vm.observe_from(0, this),
            (Some(witness), Some(this)) => vm.observe_at(witness.moment.tick, this),
            _ => vm.stop_observing(),
        }
    }

    /// The frames that the witness saw, outermost first, if the calls between them are the same.
    fn frames(vm: &Vm, witness: &Witness, innermost: Address) -> Option<Vec<Address>> {
        let callers = std::iter::successors(Some(innermost), |&frame| Some(vm.caller_of(frame).base));
        let mut frames: Vec<Address> = callers.take(witness.frames.len()).collect();
        frames.reverse();
        let mut waiting = frames.iter().zip(&witness.frames).rev().skip(1);
        waiting.all(|(&frame, seen)| vm.frame_site(frame) == seen.site).then_some(frames)
    }

    fn compare(&self, vm: &Vm, witness: &Witness, frames: &[Address], moment: Moment) -> Vec<Fault> {
        let number = self.faults.borrow().len();
        let (mut roots, mut slots) = (Vec::new(), Vec::new());
        for (frame, (&address, seen)) in frames.iter().zip(&witness.frames).enumerate() {
            let is_innermost = frame + 1 == frames.len();
            let mut values = slots_of(vm, address, frame > 0);
            if let (Moment::Threw(exception), true) = (moment, is_innermost) {
                values.push(exception);
            }
            if values.len() != seen.optimized_out.len() {
                let what = format!(
                    "the number of values in the frame of `{}`",
                    function_name(vm, seen.site.function)
                );
                return vec![self.fault(
                    vm,
                    witness,
                    None,
                    Difference::new(what, values.len(), seen.optimized_out.len()),
                )];
            }
            for (slot, (value, &is_out)) in values.into_iter().zip(&seen.optimized_out).enumerate() {
                if is_out {
                    let waiting = !is_innermost || witness.moment.threw;
                    self.poison.borrow_mut().add(
                        vm,
                        address,
                        seen.site,
                        waiting,
                        Poisoned { witness: number, frame, slot },
                    );
                }
                roots.push(if is_out { Value::OPTIMIZED_OUT } else { value });
                slots.push((frame, slot));
            }
        }
        // Only the report's rows have any use for a second difference.
        if number >= MAX_LISTED_DEOPTS && self.has_found_any.get() {
            return Vec::new();
        }

        let expected = vm.snapshot_of(&roots, witness.budget).0;
        let differences = match &witness.state {
            State::Whole(actual) if **actual == expected => return Vec::new(),
            State::Digest(actual) if *actual == digest(&expected) => return Vec::new(),
            State::Whole(actual) => {
                let names: Vec<String> =
                    slots.iter().map(|&slot| self.slot_name(vm, witness, slot)).collect();
                Comparison::new(&expected, actual, &names).differences_by_root()
            }
            State::Digest(_) => Vec::new(),
        };
        if differences.is_empty() {
            let what = format!("what the frames of deopt {} hold", number + 1);
            return vec![self.fault(vm, witness, None, Difference::new(what, "some values", "other values"))];
        }
        let faults = differences
            .into_iter()
            .map(|(root, difference)| self.fault(vm, witness, Some((slots[root], roots[root])), difference));
        faults.collect()
    }

    fn poison_was_read(
        &self,
        vm: &Vm,
        address: Address,
        site: Site,
        Poisoned { witness, frame, slot }: Poisoned,
    ) {
        let (seen, value) = (&self.evidence.witnesses[witness], vm.frame_values(address)[slot]);
        let reader = match self.program.site_range(vm, site) {
            Some(range) => format!("line {}", range.line),
            None => "a built-in".to_owned(),
        };
        let what = format!("`{}`", self.slot_name(vm, seen, (frame, slot)));
        let expected = format!("{}, which {reader} then reads", wording::value(vm, value));
        let fault = self.fault(
            vm,
            seen,
            Some(((frame, slot), value)),
            Difference::new(what, expected, "(optimized out)"),
        );
        self.faults.borrow_mut()[witness].push(fault);
    }

    fn fault(
        &self,
        vm: &Vm,
        witness: &Witness,
        slot: Option<((usize, usize), Value)>,
        mut difference: Difference,
    ) -> Fault {
        self.has_found_any.set(true);
        if let Some(((frame, _), _)) = slot {
            difference.what +=
                &format!(" in the frame of `{}`", function_name(vm, witness.frames[frame].site.function));
        }
        Fault {
            slot: slot.map(|(slot, _)| slot),
            difference,
            expected: slot.map(|(_, value)| wording::value(vm, value)).unwrap_or_default(),
            after_overflow: witness.after_overflow || vm.stack_overflowed(),
        }
    }

    fn slot_name(&self, vm: &Vm, witness: &Witness, (frame, slot): (usize, usize)) -> String {
        let seen = &witness.frames[frame];
        let function = vm.bytecode(seen.site.function);
        let has_exception = witness.moment.threw && frame + 1 == witness.frames.len();
        let from_end = seen.optimized_out.len() - slot - usize::from(has_exception);
        match (function.frame_registers().nth(slot), from_end) {
            (Some(register), _) => names::row(&self.program, &function, seen.site, register),
            (None, 0) => "(the exception)".to_owned(),
            (None, 1) => "arguments.length".to_owned(),
            (None, 2) => "(the function)".to_owned(),
            (None, _) => {
                format!("arguments[{}]", slot - function.frame_size() + usize::from(function.parameter_count))
            }
        }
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
        let state = || (self.faults.borrow().len(), self.poison.borrow().is_watching());
        let before = state();
        let calls_in = |frame: Frame| usize::from(frame.kind == FrameKind::Interpreter);
        let depth = LazyCell::new(|| self.depths.borrow_mut().below(vm, frame, calls_in) + 1);
        // Two deopts can share a moment, as when a loop is left and entered again at its header.
        while !matches!(moment, Moment::Returned(_))
            && let Some(witness @ Witness { moment: wanted, .. }) = self.next_witness()
            && (wanted.tick, wanted.site, wanted.threw) == (vm.ticks(), site, moment != Moment::Before)
            && wanted.depth == *depth
            && let Some(frames) = Self::frames(vm, witness, frame)
        {
            let faults = self.compare(vm, witness, &frames, moment);
            self.faults.borrow_mut().push(faults);
        }
        let read = self.poison.borrow_mut().observe(frame, site, moment);
        read.into_iter().for_each(|poisoned| self.poison_was_read(vm, frame, site, poisoned));
        if state() != before {
            self.await_next(vm);
        }
        Ok(())
    }
}
