//! Which registers still matter at each instruction.
//!
//! A frame state records only live registers, so this decides what optimized code must keep and
//! what a deopt table shows as optimized out. All sets are indexed by [`Function::frame_index`].

use crate::{Function, Instruction, Offset};
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub struct Liveness {
    /// Each different set once: most instructions share theirs with many others.
    sets: IndexSet<FixedBitSet, FxBuildHasher>,
    /// For each instruction, an index into `sets`.
    live_in: Vec<usize>,
}

impl Liveness {
    /// Only back edges lead to earlier instructions, so a backward sweep is exact once it has
    /// changed no loop header.
    pub fn analyze(function: &Function) -> Liveness {
        let mut sets = IndexSet::default();
        sets.insert(FixedBitSet::with_capacity(function.frame_size()));
        let mut liveness = Liveness { sets, live_in: vec![0; function.instructions.len()] };
        let handlers = innermost_handlers(function);
        while liveness.sweep(function, &handlers) {}
        liveness
    }

    /// The registers that may be read, before they are written, from this instruction on. That
    /// includes whatever the handler that covers the instruction needs.
    pub fn live_in(&self, offset: Offset) -> &FixedBitSet {
        &self.sets[self.live_in[offset as usize]]
    }

    /// The registers that matter while the instruction waits for a call, which may return or throw.
    pub fn live_during(&self, function: &Function, offset: Offset) -> FixedBitSet {
        let instruction = &function.instructions[offset as usize];
        let mut live = FixedBitSet::with_capacity(function.frame_size());
        if instruction.falls_through() && offset as usize + 1 < function.instructions.len() {
            live.union_with(self.live_in(offset + 1));
        }
        if let Some(output) = instruction.output() {
            live.remove(function.frame_index(output));
        }
        if let Some(handler) = function.handler_at(offset) {
            live.union_with(self.live_in(handler));
        }
        live
    }

    /// Returns whether a loop header changed.
    fn sweep(&mut self, function: &Function, handlers: &[Option<Offset>]) -> bool {
        let mut header_changed = false;
        let mut live = FixedBitSet::with_capacity(function.frame_size());
        for (offset, instruction) in function.instructions.iter().enumerate().rev() {
            if !instruction.falls_through() {
                live.clear();
            }
            if let Some(target) = instruction.jump_target() {
                live.union_with(self.live_in(target));
            }
            if let Some(output) = instruction.output() {
                live.remove(function.frame_index(output));
            }
            live.extend(instruction.inputs().into_iter().map(|input| function.frame_index(input)));
            if let Instruction::CreateArguments { .. } = instruction {
                live.insert_range(1..1 + usize::from(function.parameter_count));
            }
            if let Some(handler) = handlers[offset] {
                live.union_with(self.live_in(handler));
            }
            if live != self.sets[self.live_in[offset]] {
                let known = self.sets.get_index_of(&live);
                self.live_in[offset] = known.unwrap_or_else(|| self.sets.insert_full(live.clone()).0);
                header_changed |= matches!(instruction, Instruction::LoopHeader { .. });
            }
        }
        header_changed
    }
}

/// The registers that some instruction of the loop writes, which are those that need a phi.
pub fn assigned_in_loop(function: &Function, header: Offset) -> FixedBitSet {
    let mut assigned = FixedBitSet::with_capacity(function.frame_size());
    if let Instruction::LoopHeader { end } = function.instructions[header as usize] {
        let body = &function.instructions[header as usize..=end as usize];
        assigned
            .extend(body.iter().filter_map(Instruction::output).map(|output| function.frame_index(output)));
    }
    assigned
}

fn innermost_handlers(function: &Function) -> Vec<Option<Offset>> {
    let mut targets = vec![None; function.instructions.len()];
    for handler in function.handlers.iter().rev() {
        targets[handler.covers.start as usize..handler.covers.end as usize].fill(Some(handler.target));
    }
    targets
}
