//! From lowered SSA to x86 bytes, deopt tables and safepoint tables.
//!
//! `select` turns each operator into a short sequence of instructions over virtual registers.
//! `allocation` gives those their places, `assembly` puts the sequences in their final order, `x86`
//! encodes them, and `tables` writes down where every value is at each guard and call.

// So that the compiler lists every place that a new operator needs.
#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod allocation;
#[expect(clippy::wildcard_enum_match_arm, reason = "it sees no operators")]
mod assembly;
mod block_order;
mod code;
mod dead_moves;
mod deopt;
#[expect(clippy::wildcard_enum_match_arm, reason = "it matches on decoded x86")]
mod listing;
mod live_ranges;
mod liveness;
mod location;
mod machine;
mod provenance;
#[expect(clippy::wildcard_enum_match_arm, reason = "it sees no operators")]
mod runtime_entry;
mod select;
mod tables;
#[expect(clippy::wildcard_enum_match_arm, reason = "it sees no operators")]
mod x86;

pub use code::{Assertion, Caused, Code, Provenance, Safepoint};
pub use deopt::{DeoptTable, Frame, Point, PointKind, VirtualObject};
pub use listing::Line;
pub use live_ranges::LiveRange;
pub use location::{Entry, Location};
pub use runtime_entry::RuntimeEntry;
pub use x86::mnemonics;

use allocation::Allocation;
use bailout_heap::address_space::Address;
use bailout_optimizer::ir::Graph;
use bailout_optimizer::{Budget, Overrun, Work};
use tables::Tables;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Where the code's data will be put; its instructions follow. A multiple of 16.
    pub address: Address,
    /// Without the receiver.
    pub parameter_count: u16,
    /// For on-stack replacement: how many registers the interpreter frame has that the code takes over.
    pub osr_registers: Option<u16>,
    /// Every guard counts `GUARD_COUNTDOWN` down first, and takes its exit if that reaches 0.
    pub deopt_every: bool,
    /// Keep the comments, labels and sites that [`Code::listing`] shows.
    pub annotate: bool,
    /// Work out [`Code::live_ranges`].
    pub live_ranges: bool,
    /// Run regalloc2's independent checker on the allocation, in builds with debug assertions.
    pub check_allocation: bool,
}

/// Why no code was made. The function stays in the interpreter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    TooLarge,
    Overrun(Overrun),
    /// A bug in the optimizer or the code generator.
    Internal(String),
}

impl From<Overrun> for Error {
    fn from(overrun: Overrun) -> Error {
        Error::Overrun(overrun)
    }
}

/// What allocating registers for one operator takes.
const STEPS_PER_SEQUENCE: usize = 32;

/// Compiles a lowered graph.
pub fn generate(graph: &Graph, options: &Options, budget: &Budget) -> Result<Code, Error> {
    let mut function = select::select(graph, options, budget)?;
    liveness::remove_unused(&mut function);
    liveness::apply(&mut function, budget)?;
    let allocation = Allocation::new(&function, options)?;
    budget.spend(Work::Passes, function.sequences.len(), STEPS_PER_SEQUENCE)?;
    let assembly = assembly::assemble(&function, &allocation);

    let address = options.address + function.data.len() as u32;
    let instructions = assembly.lines.iter().map(|line| &line.instruction);
    let (bytes, offsets) = x86::encode(instructions, |label| assembly.positions[label], address)
        .map_err(|error| Error::Internal(format!("encoding failed: {error}")))?;

    let tables = Tables {
        graph,
        function: &function,
        allocation: &allocation,
        assembly: &assembly,
        offsets: &offsets,
    };
    let (table, safepoints) = tables.build()?;
    let annotations =
        if options.annotate { listing::annotate(graph, &function, &assembly) } else { Vec::new() };
    let live_ranges = match options.live_ranges {
        true => live_ranges::live_ranges(&function, &allocation, &assembly, &offsets),
        false => Vec::new(),
    };
    let exits = function.sequences.iter().flat_map(|sequence| sequence.exits.iter().map(|_| sequence.node));
    Ok(Code {
        point_nodes: exits.flatten().collect(),
        provenance: provenance::trace(&function, &assembly, &offsets),
        first_exit: offsets.get(assembly.first_exit).copied().unwrap_or(bytes.len() as u32),
        stack_size: allocation.frame_end().unsigned_abs() + function.outgoing_size,
        data: function.data,
        data_address: options.address,
        bytes,
        address,
        table,
        safepoints,
        assertions: function.assertions,
        annotations,
        live_ranges,
    })
}
