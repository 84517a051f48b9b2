//! Turns the instructions of one x86 function into one wasm function.
//!
//! ```text
//! again: add eax, [ebp-8]      loop
//!        jo  deopt               result = eax + load(ebp, offset = memory - 8)
//!        dec ecx                 overflow = ((eax ^ result) & (right ^ result)) < 0
//!        jne again               eax = result
//!                                if overflow { eip = deopt; br exit }
//!                                ecx = ecx - 1
//!                                br_if ecx != 0
//!                              exit: cpu.eax = eax; cpu.ecx = ecx; return eip
//! ```
//!
//! A translation is `fn(cpu, depth, eip) -> eip`: it runs for as long as it likes, brings the
//! `Cpu` up to date and says where the guest goes next. `ret` returns the address that it popped.
//! `call` is a wasm call, after which the caller goes on only if it gets its own return address
//! back; any other address it returns in turn. So the wasm stack is no more than a prediction of
//! the guest's. It may be dropped at any time, and guests and hosts may do what they like to
//! return addresses.
//!
//! Whatever is rare is left to the stepper, by returning its address.

mod conditions;
mod control;
mod emit;
mod graph;
mod module;
mod nest;
mod registers;
mod stack;
mod tally;

use std::ops::Range;

use crate::instruction::Instruction;
use graph::Graph;
pub(crate) use module::gateway;
pub(crate) use tally::Tally;

/// What a translation takes as constant. Addresses are in the wasm memory.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Environment {
    pub host_entries: Range<u32>,
    pub memory_base: u32,
    pub memory_mask: u32,
    /// An array of table slots, which predicts the translation that a call goes to.
    pub call_cache: u32,
}

impl Environment {
    /// `target & CALL_CACHE_MASK` is the byte offset of a call's entry in the call cache.
    pub const CALL_CACHE_MASK: u32 = 0x3_fffc;

    /// A stack pointer at least this far from both ends of memory needs no mask for nearby slots.
    #[inline(always)]
    pub fn stack_margin(&self) -> u32 {
        (self.memory_mask / 16 + 1).min(1 << 16).min(self.memory_base)
    }

    /// `pointer - margin` is below this if the pointer keeps the margin.
    #[inline(always)]
    pub fn stack_span(&self) -> u32 {
        self.memory_mask - 2 * self.stack_margin()
    }
}

/// The part of a run's state that translated code reads and writes.
#[repr(C)]
pub(crate) struct State {
    pub cpu: crate::Cpu,
    /// Where in the middle the function that is being called should start, or 0. It resets this.
    pub entry: u32,
    /// Counted down by loops that have no countdown of their own. They leave below zero.
    pub iterations: i32,
}

pub(crate) struct Translation {
    pub module: Vec<u8>,
    /// For each instruction, the [`State::entry`] that starts there, or 0 if there is none.
    pub entries: Vec<u32>,
    /// The instructions that start the paths that were left out for never having run.
    pub left_out: Vec<usize>,
    /// What it counts in, if it does. That must outlive its runs.
    pub tally: Option<Tally>,
}

/// `None` if the function is better left to the stepper: its flags are live where control may pass
/// between the two, or its loops nest absurdly deep.
pub(crate) fn translate(
    instructions: &[Instruction],
    has_run: impl Fn(usize) -> bool,
    counts: bool,
    environment: &Environment,
) -> Option<Translation> {
    let live_tests = conditions::live_after(instructions);
    let may_leave_out = |index| !has_run(index) && conditions::dead_before(instructions, &live_tests, index);
    let mut graph = Graph::build(instructions, &environment.host_entries, may_leave_out);
    let nest = nest::arrange(&mut graph)?;
    conditions::dead_at_boundaries(&graph, &live_tests).then_some(())?;
    let reaches = stack::analyze(&graph);
    let bodies = emit::bodies(&graph, &live_tests, &reaches, environment);
    let traffic = registers::plan(&graph, &bodies);
    let tally = counts.then(|| Tally::plan(&graph));
    let function = control::assemble(&graph, &nest, &bodies, &traffic, tally.as_ref(), environment);

    let mut entries = vec![0; instructions.len()];
    for (index, block) in graph.blocks.iter().enumerate() {
        if block.landing.is_some() && graph.is_reachable(index) {
            entries[block.instructions.start] = control::entry_number(index);
        }
    }
    entries[0] = 0;
    Some(Translation { module: module::wrap(function), entries, left_out: graph.left_out, tally })
}
