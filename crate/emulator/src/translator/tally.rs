//! Counts how often each block of a translation runs, with as few counters as it can.
//!
//! Most blocks end in a guard, and a counter in each would halve a loop's speed. But a block that is reached
//! only by falling through a branch ran as often as the block before, less the times that the branch was taken:
//!
//! ```text
//! again: add eax, ebx     counted
//!        jo  deopt        counted on the way out, which is rare
//!        dec ecx          the first count, less the second
//! ```

use std::cell::Cell;
use std::ops::Range;

use super::graph::{BlockIndex, Edge, End, Graph};

pub(crate) struct Tally {
    /// Two for each block: its runs, and how often its branch left. Translated code has their addresses.
    counters: Box<[Cell<u64>]>,
    /// By block.
    rules: Vec<(Rule, Range<usize>)>,
    /// Each block comes after those that its rule names.
    order: Vec<BlockIndex>,
}

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Counted,
    Same(BlockIndex),
    UnlessLeft(BlockIndex),
    /// As often as the first block, less the second.
    Unless(BlockIndex, BlockIndex),
}

impl Tally {
    pub(super) fn plan(graph: &Graph) -> Tally {
        let rule = |block: BlockIndex| {
            let Some(before) = only_way_in(graph, block) else { return Rule::Counted };
            match graph.blocks[before].end {
                End::Goto(_) => Rule::Same(before),
                End::Branch { taken: Edge::Leave(_), .. } => Rule::UnlessLeft(before),
                End::Branch { taken: Edge::Block(other), .. }
                    if other != block && only_way_in(graph, other).is_some() =>
                {
                    Rule::Unless(before, other)
                }
                _ => Rule::Counted,
            }
        };
        Tally {
            counters: vec![Cell::new(0); 2 * graph.blocks.len()].into(),
            rules: (0..graph.blocks.len())
                .map(|block| (rule(block), graph.blocks[block].instructions.clone()))
                .collect(),
            order: graph.order.clone(),
        }
    }

    /// The address to count at when the block's instructions start, if any.
    pub(super) fn at_start(&self, block: BlockIndex) -> Option<u32> {
        let (rule, instructions) = &self.rules[block];
        (*rule == Rule::Counted && !instructions.is_empty()).then(|| self.address(2 * block))
    }

    /// The address to count at when the block's branch leaves.
    pub(super) fn at_exit(&self, block: BlockIndex) -> u32 {
        self.address(2 * block + 1)
    }

    /// Adds to the count of each instruction.
    pub fn add_to(&self, counts: &mut [u64]) {
        let mut runs: Vec<u64> = self.counters.iter().step_by(2).map(Cell::get).collect();
        for &block in &self.order {
            let (rule, instructions) = &self.rules[block];
            runs[block] = match *rule {
                Rule::Counted => runs[block],
                Rule::Same(before) => runs[before],
                Rule::UnlessLeft(before) => runs[before] - self.counters[2 * before + 1].get(),
                Rule::Unless(before, other) => runs[before] - runs[other],
            };
            counts[instructions.clone()].iter_mut().for_each(|count| *count += runs[block]);
        }
    }

    fn address(&self, counter: usize) -> u32 {
        self.counters[counter].as_ptr().expose_provenance() as u32
    }
}

/// The block with instructions that alone leads to this one, if this one then always runs.
fn only_way_in(graph: &Graph, block: BlockIndex) -> Option<BlockIndex> {
    let [before] = graph.blocks[block].predecessors[..] else { return None };
    let are_plain = [before, block].iter().all(|&block| graph.blocks[block].landing.is_none());
    (are_plain && !graph.may_leave_at_start(block)).then_some(before)
}
