//! The books of a profile: how often each bytecode ran, and what the runtime did for each place in the program.
//!
//! Work is [spent](Vm::spend) wherever it is done, which only adds to a sum. Each slow path and built-in
//! starts by dropping that sum, and ends by *settling* it: it goes on the bill of the place that called.
//! Nothing here keeps an object alive, or changes what the run does.

mod clues;
pub mod price;

pub use clues::{Census, Clues, SeenShape, site_of};

use crate::{Address, FrameKind, FunctionId, Site, Value, Vm};
use bailout_heap::layout::frame;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Ledger {
    pub(crate) is_on: bool,
    /// By operation.
    pub(crate) counts: Vec<u64>,
    unsettled: u64,
    /// By operation, and by the return address of the call.
    of_bytecode: FxHashMap<(u32, Purpose), Bill>,
    of_machine: FxHashMap<(Address, Purpose), Bill>,
    pub clues: Clues,
}

/// What a bill is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Purpose {
    Builtin,
    ManyShapes,
    Dictionary,
    SparseElements,
    OutOfBounds,
    Hole,
    /// Of a frozen, sealed or non-extensible array.
    LockedElements,
    Proxy,
    Widening,
    GeneratedCode,
    Exception,
    Other,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Bill {
    pub times: u64,
    pub runtime: u64,
    pub allocation: u64,
    /// How often it allocated, and gave an object for its result.
    pub new_objects: u64,
    /// Where the last dictionary that it met became one.
    pub origin: Option<Site>,
}

#[derive(Clone, Copy)]
pub(crate) enum Payer {
    Operation(usize),
    Machine(Address),
}

impl Vm {
    /// Comes before the program runs.
    pub fn open_ledger(&mut self) {
        self.ledger.is_on = true;
        self.ledger.counts.resize(self.operations.len(), 0);
    }

    pub fn clues(&self) -> &Clues {
        &self.ledger.clues
    }

    /// How often the interpreter has run each instruction of a function. A jump that it does in one step
    /// with the instruction before has no count of its own.
    pub fn interpreted_counts(&self, function: FunctionId) -> &[u64] {
        let record = self.record(function);
        let (Some(first), Some(bytecode)) = (record.first_operation, &record.bytecode) else { return &[] };
        self.ledger
            .counts
            .get(first as usize..first as usize + bytecode.instructions.len())
            .unwrap_or_default()
    }

    /// In the order of their numbers.
    pub fn interpreted_functions(&self) -> impl Iterator<Item = FunctionId> {
        (0..self.functions.len() as u32)
            .map(FunctionId)
            .filter(|&id| self.record(id).first_operation.is_some())
    }

    /// In no fixed order.
    pub fn bills_of_bytecode(&self) -> impl Iterator<Item = (Site, Purpose, Bill)> {
        let bills = self.ledger.of_bytecode.iter();
        bills.map(|(&(position, purpose), &bill)| (self.caches.site(position as usize), purpose, bill))
    }

    /// By return address, in no fixed order.
    pub fn bills_of_machine(&self) -> impl Iterator<Item = (Address, Purpose, Bill)> {
        self.ledger.of_machine.iter().map(|(&(address, purpose), &bill)| (address, purpose, bill))
    }

    /// Other code may come to lie at these addresses.
    pub fn drop_bills_of_machine(&mut self, code: std::ops::RangeInclusive<Address>) {
        self.ledger.of_machine.retain(|(address, _), _| !code.contains(address));
    }

    #[inline]
    pub fn spend(&mut self, instructions: u64) {
        self.ledger.unsettled = self.ledger.unsettled.wrapping_add(instructions);
    }

    /// Starts a piece of work for the program. What was spent before it was Bailout's own business.
    #[inline]
    pub fn start_bill(&mut self) {
        self.ledger.unsettled = 0;
        self.heap.take_allocated();
    }

    /// Ends it, for the top frame.
    #[inline]
    pub fn settle(&mut self, purpose: Purpose, result: Value) {
        if self.ledger.is_on {
            self.settle_for(None, purpose, result);
        }
    }

    #[inline(never)]
    pub(crate) fn settle_for(&mut self, payer: Option<Payer>, purpose: Purpose, result: Value) {
        let (runtime, (objects, bytes)) =
            (std::mem::take(&mut self.ledger.unsettled), self.heap.take_allocated());
        if runtime == 0 && objects == 0 {
            return;
        }
        let is_new_object = objects > 0 && self.is_receiver(result);
        if let Some(payer) = payer.or_else(|| self.payer()) {
            let bill = self.bill(payer, purpose, runtime);
            bill.allocation += price::of_allocation(objects, bytes);
            bill.new_objects += u64::from(is_new_object);
        }
    }

    /// Bills the top frame at once, apart from the work that this is a part of.
    pub(crate) fn bill_for(&mut self, purpose: Purpose, instructions: u64) {
        if self.ledger.is_on
            && let Some(payer) = self.payer()
        {
            self.bill(payer, purpose, instructions);
        }
    }

    pub(crate) fn bill(&mut self, payer: Payer, purpose: Purpose, instructions: u64) -> &mut Bill {
        let (bills, key) = match payer {
            Payer::Operation(position) => (&mut self.ledger.of_bytecode, position as u32),
            Payer::Machine(address) => (&mut self.ledger.of_machine, address),
        };
        let bill = bills.entry((key, purpose)).or_default();
        bill.times += 1;
        bill.runtime += instructions;
        bill
    }

    /// A job of the event loop has none.
    fn payer(&self) -> Option<Payer> {
        self.walk().find_map(|frame| match frame.kind {
            FrameKind::Interpreter => {
                let position = self.heap.memory.read_u32(frame.base.wrapping_add_signed(frame::POSITION));
                Some(Payer::Operation(position as usize))
            }
            FrameKind::Machine { pc_slot } => Some(Payer::Machine(self.heap.memory.read_u32(pc_slot))),
            FrameKind::Native | FrameKind::Entry => None,
        })
    }
}
