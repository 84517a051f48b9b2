//! What the live run keeps of each deopt, for the checker to compare.

use bailout_heap::{Address, Value};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Site, Vm};

use super::depth::Depths;
use super::fingerprint::{Fingerprint, Fingerprinter};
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
    pub depths: Depths,
}

pub(super) struct Witness {
    pub moment: Moment,
    /// Outermost first.
    pub frames: Vec<WitnessedFrame>,
    pub reach: usize,
    /// For each materialized object, whether the fingerprints cover it.
    pub objects_reached: Vec<bool>,
    pub listed: Option<RowSlots>,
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
}

/// What the innermost frame of a lazy deopt is about to receive.
#[derive(Clone, Copy, PartialEq)]
pub enum InFlight {
    Nothing,
    Result(Value),
    Exception(Value),
}

/// Ties a deopt of the report to its witness.
pub struct RowSlots {
    pub deopt: usize,
    /// For each row of each frame, the slot that it shows, if that is compared.
    pub slots: Vec<Vec<Option<usize>>>,
}

impl Evidence {
    /// Takes down the interpreter frames at `frames`, outermost first, which have just been rebuilt.
    pub fn witness(
        &mut self,
        vm: &Vm,
        frames: &[Address],
        depth: usize,
        in_flight: InFlight,
        materialized: &[Value],
        listed: Option<RowSlots>,
    ) {
        let mut contents: Vec<(Site, Vec<Value>)> =
            frames.iter().map(|&frame| (vm.frame_site(frame), vm.frame_values(frame))).collect();
        let Some((site, values)) = contents.last_mut() else { return };
        match in_flight {
            InFlight::Nothing => {}
            InFlight::Exception(exception) => values.push(exception),
            // Every instruction ends in the same place, whichever way it got its result.
            InFlight::Result(result) => {
                let function = vm.bytecode(site.function);
                if let Some(output) = function.instructions[site.offset as usize].output() {
                    values[function.frame_index(output)] = result;
                }
                site.offset += 1;
            }
        }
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
            frames.push(WitnessedFrame { site, slots: slots.collect() });
        }
        let objects_reached = materialized.iter().map(|&object| fingerprinter.has_covered(object)).collect();
        self.witnesses.push(Witness { moment, frames, reach, objects_reached, listed });
    }

    pub fn is_full(&self) -> bool {
        self.values >= MAX_CHECKED_VALUES
    }

    pub(super) fn frame_count(&self) -> u32 {
        self.witnesses.iter().map(|witness| witness.frames.len() as u32).sum()
    }
}
