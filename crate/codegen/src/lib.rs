//! From lowered SSA to x86 bytes, deopt tables and safepoint tables.

mod code;
mod deopt;
mod listing;
mod location;
mod runtime_entry;

pub use code::{Code, Safepoint};
pub use deopt::{DeoptTable, Frame, Point, PointKind, VirtualObject};
pub use listing::Line;
pub use location::{Entry, Location};
pub use runtime_entry::RuntimeEntry;

use bailout_heap::address_space::Address;
use bailout_optimizer::ir::Graph;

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
    /// Run regalloc2's independent checker on the allocation.
    pub check_allocation: bool,
}

/// Why no code was made. The function stays in the interpreter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    TooLarge,
    /// A bug in the optimizer or the code generator.
    Internal(String),
}

/// Compiles a lowered graph.
pub fn generate(_graph: &Graph, _options: &Options) -> Result<Code, Error> {
    Err(Error::Internal("no instruction selector yet".to_owned()))
}
