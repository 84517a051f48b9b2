//! What the live run keeps of each deopt, for the checker to compare.

use std::cell::RefCell;

use bailout_heap::Value;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Site, Vm};

use super::depth::Depths;
use super::fingerprint::{Fingerprint, Fingerprinter};
use crate::jit::{Deoptimization, InFlight, Listener, Rebuilt};
use crate::limits::{MAX_CHECKED_VALUES, MAX_LISTED_DEOPTS};

/// How many objects behind each value are looked into, besides the materialized ones.
const THOROUGH_REACH: usize = 24;
/// The same for deopts that the report no longer lists, which come by the thousand.
const QUICK_REACH: usize = 2;

#[derive(Default)]
pub struct Evidence {
    pub machine_code_ran: bool,
    /// In the order of their moments.
    pub(super) witnesses: Vec<Witness>,
    values: usize,
    depths: Depths,
}

pub(super) struct Witness {
    pub moment: Moment,
    /// Outermost first.
    pub frames: Vec<WitnessedFrame>,
    pub reach: usize,
    /// For each materialized object, whether the fingerprints cover it.
    pub objects_reached: Vec<bool>,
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
    /// The registers, then any exception in flight. `None` is optimized out.
    pub slots: Vec<Option<Fingerprint>>,
    /// The slot that has received the result or the exception in flight.
    in_flight: Option<usize>,
}

impl WitnessedFrame {
    /// Where the checker finds a row of the deopt table. It looks once a result is stored, and so never
    /// sees the value that this replaces.
    pub fn slot_of(&self, index: Option<usize>) -> Option<usize> {
        match index {
            None => self.in_flight,
            Some(slot) => (index != self.in_flight && slot < self.slots.len()).then_some(slot),
        }
    }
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
        let &Rebuilt { addresses: ref frames, objects: ref materialized, in_flight, .. } =
            deoptimization.rebuilt;
        let calls_in = |caller| deoptimization.sites_in(vm, caller).len();
        let depth = self.depths.below(vm, frames[0], calls_in) + frames.len();
        let mut contents: Vec<(Site, Vec<Value>)> =
            frames.iter().map(|&frame| (vm.frame_site(frame), vm.frame_values(frame))).collect();
        let Some((site, values)) = contents.last_mut() else { return };
        let received = match in_flight {
            InFlight::Nothing => None,
            InFlight::Exception(exception) => {
                values.push(exception);
                Some(values.len() - 1)
            }
            // Every instruction ends in the same place, whichever way it got its result.
            InFlight::Result(result) => {
                let function = vm.bytecode(site.function);
                let output = function.instructions[site.offset as usize].output();
                site.offset += 1;
                output.map(|output| function.frame_index(output)).inspect(|&slot| values[slot] = result)
            }
        };
        let threw = matches!(in_flight, InFlight::Exception(_));
        let moment = Moment { tick: vm.ticks(), depth, site: *site, threw };

        let thorough = self.witnesses.len() < MAX_LISTED_DEOPTS;
        let reach = materialized.len() + if thorough { THOROUGH_REACH } else { QUICK_REACH };
        let mut fingerprinter = Fingerprinter::new(vm, reach);
        let mut frames = Vec::new();
        for (site, values) in contents {
            self.values += values.len();
            let slots = values
                .into_iter()
                .map(|value| (value != Value::OPTIMIZED_OUT).then(|| fingerprinter.take(value)));
            frames.push(WitnessedFrame { site, slots: slots.collect(), in_flight: None });
        }
        frames[deoptimization.point.frames.len() - 1].in_flight = received;
        let objects_reached = materialized.iter().map(|&object| fingerprinter.has_covered(object)).collect();
        self.witnesses.push(Witness { moment, frames, reach, objects_reached });
    }

    pub fn is_full(&self) -> bool {
        self.values >= MAX_CHECKED_VALUES
    }

    pub(super) fn frame_count(&self) -> u32 {
        self.witnesses.iter().map(|witness| witness.frames.len() as u32).sum()
    }
}
