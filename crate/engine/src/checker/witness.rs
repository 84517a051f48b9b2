//! What the live run keeps of each deopt, for the checker to compare.

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bailout_heap::layout::{WORD, frame};
use bailout_heap::{Address, Value};
use bailout_runtime::snapshot::Snapshot;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Site, Vm};
use rustc_hash::FxHashSet;

use super::depth::Depths;
use crate::jit::{Deoptimization, InFlight, Listener, Rebuilt};
use crate::limits::MAX_CHECKED_VALUES;

/// How many values behind their slots the deopts of one run may look at. Each deopt gets a share of
/// what is left, so the first ones are thorough and a million of them still take linear time.
const FRAME_BUDGET: usize = 2_000_000;
const FRAME_BUDGET_SHARES: usize = 16;
const LEAST_FRAME_BUDGET: usize = 100;
/// Once so many bytes of snapshots are kept, later deopts keep a digest of theirs.
const MAX_KEPT_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Evidence {
    /// In the order of their moments, which is that of the report's deopts.
    pub(super) witnesses: Vec<Witness>,
    /// How many of them the budget cut short.
    pub(super) partial: usize,
    slots: usize,
    spent: usize,
    kept_bytes: usize,
    depths: Depths,
}

pub(super) struct Witness {
    pub moment: Moment,
    /// Outermost first.
    pub frames: Vec<WitnessedFrame>,
    /// How many values behind the slots were to be looked at.
    pub budget: usize,
    /// Its roots are the slots of all frames.
    pub state: State,
    /// For each materialized object, whether the snapshot covers it.
    pub objects_reached: Vec<bool>,
    pub after_overflow: bool,
}

pub(super) enum State {
    Whole(Box<Snapshot>),
    Digest(u64),
}

/// Names one point in the run, in a way that both tiers agree on. Between two ticks no call starts
/// and no loop turns, so each frame passes each instruction at most once.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Moment {
    pub tick: u64,
    pub depth: usize,
    pub site: Site,
    /// An exception has arrived at the instruction. Otherwise the instruction is about to run.
    pub threw: bool,
}

pub(super) struct WitnessedFrame {
    pub site: Site,
    /// For each of [`slots_of`], and then any exception in flight.
    pub optimized_out: Vec<bool>,
    /// The slot that has received the result or the exception in flight.
    in_flight: Option<usize>,
}

impl WitnessedFrame {
    /// Where the checker finds a row of the deopt table. It looks once a result is stored, and so never
    /// sees the value that this replaces.
    pub fn slot_of(&self, index: Option<usize>) -> Option<usize> {
        if index.is_none() { self.in_flight } else { index.filter(|_| index != self.in_flight) }
    }
}

/// An interpreter frame's registers. Where the deoptimizer has made its whole frame, because the call
/// `was_inlined`, the arguments beyond its parameters follow, and then the callee and the argument count.
pub(super) fn slots_of(vm: &Vm, base: Address, was_inlined: bool) -> Vec<Value> {
    let mut slots = vm.frame_values(base);
    if was_inlined {
        let word = |offset: i32| vm.heap.memory.read(base.wrapping_add_signed(offset));
        let parameters = vm.bytecode(vm.frame_site(base).function).parameter_count;
        let extra = i32::from(parameters)..word(frame::ARGUMENT_COUNT).as_smi().unwrap_or_default();
        slots.extend(extra.map(|index| word(frame::FIRST_ARGUMENT + index * WORD as i32)));
        slots.extend([frame::CALLEE, frame::ARGUMENT_COUNT].map(word));
    }
    slots
}

pub(super) fn digest(snapshot: &Snapshot) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(snapshot)
}

impl Listener for RefCell<Evidence> {
    fn deoptimized(&self, vm: &Vm, deoptimization: &Deoptimization) {
        if !self.borrow().is_full() {
            self.borrow_mut().witness(vm, deoptimization);
        }
    }
}

impl Evidence {
    /// Takes down the interpreter frames that have just been rebuilt.
    fn witness(&mut self, vm: &Vm, deoptimization: &Deoptimization) {
        let Rebuilt { addresses, objects, object_words, in_flight, .. } = deoptimization.rebuilt;
        let (mut frames, mut roots) = (Vec::new(), Vec::new());
        for (index, &address) in addresses.iter().enumerate() {
            let (mut site, mut slots) = (vm.frame_site(address), slots_of(vm, address, index > 0));
            let is_innermost = index + 1 == addresses.len();
            let in_flight =
                receive(vm, &mut site, &mut slots, if is_innermost { *in_flight } else { InFlight::Nothing });
            let optimized_out = slots.iter().map(|&value| value == Value::OPTIMIZED_OUT).collect();
            frames.push(WitnessedFrame { site, optimized_out, in_flight });
            roots.extend(slots);
        }
        let calls_in = |caller| deoptimization.sites_in(vm, caller).len();
        let moment = Moment {
            tick: vm.ticks(),
            depth: self.depths.below(vm, addresses[0], calls_in) + frames.len(),
            site: frames[frames.len() - 1].site,
            threw: matches!(in_flight, InFlight::Exception(_)),
        };

        let share = FRAME_BUDGET.saturating_sub(self.spent) / FRAME_BUDGET_SHARES;
        let budget = share.max(LEAST_FRAME_BUDGET) + object_words.iter().map(Vec::len).sum::<usize>();
        let (snapshot, coverage) = vm.snapshot_of(&roots, budget);
        self.slots += roots.len();
        self.spent = self.spent.saturating_add(coverage.values);
        self.partial += usize::from(!coverage.is_complete);
        let covered: FxHashSet<Value> =
            coverage.objects.into_iter().filter(|_| !objects.is_empty()).collect();
        let objects_reached = objects.iter().map(|object| covered.contains(object)).collect();
        let state = if self.kept_bytes < MAX_KEPT_BYTES {
            self.kept_bytes += snapshot.size();
            State::Whole(Box::new(snapshot))
        } else {
            State::Digest(digest(&snapshot))
        };
        let after_overflow = vm.stack_overflowed();
        self.witnesses.push(Witness { moment, frames, budget, state, objects_reached, after_overflow });
    }

    pub(super) fn is_full(&self) -> bool {
        self.slots >= MAX_CHECKED_VALUES
    }

    pub(super) fn frame_count(&self) -> u32 {
        self.witnesses.iter().map(|witness| witness.frames.len() as u32).sum()
    }
}

/// Gives a frame what is in flight, and returns the slot for that.
fn receive(vm: &Vm, site: &mut Site, slots: &mut Vec<Value>, in_flight: InFlight) -> Option<usize> {
    match in_flight {
        InFlight::Nothing => None,
        InFlight::Exception(exception) => {
            slots.push(exception);
            Some(slots.len() - 1)
        }
        // Every instruction ends in the same place, whichever way it got its result.
        InFlight::Result(result) => {
            let function = vm.bytecode(site.function);
            let output = function.instructions[site.offset as usize].output();
            site.offset += 1;
            output.map(|output| function.frame_index(output)).inspect(|&slot| slots[slot] = result)
        }
    }
}
