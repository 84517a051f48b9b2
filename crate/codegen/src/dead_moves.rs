//! Removes the allocator's moves into registers that nothing reads.
//!
//! regalloc2 gives a value one place for a whole stretch of the block order, and moves it there on
//! every edge into that stretch, also on paths that reload or overwrite it before any use.

use crate::machine::Function;
use regalloc2::{Allocation, Block, Edit, Function as _, InstOrEdit, OperandKind, Output, PRegSet};

pub fn remove_dead_moves(function: &Function, output: &mut Output) {
    let mut live_in = vec![PRegSet::empty(); function.blocks.len()];
    let mut needed = vec![false; output.edits.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (index, block) in function.blocks.iter().enumerate().rev() {
            let mut live =
                block.successors.iter().fold(PRegSet::empty(), |live, next| live | live_in[next.index()]);
            let mut edit = output.edits.partition_point(|(at, _)| at.inst().index() < block.sequences.end);
            let items: Vec<_> = output.block_insts_and_edits(function, Block::new(index)).collect();
            for item in items.into_iter().rev() {
                match item {
                    InstOrEdit::Edit(&Edit::Move { from, to }) => {
                        edit -= 1;
                        needed[edit] = to.as_reg().is_none_or(|register| live.contains(register));
                        if needed[edit] {
                            live = live & registers([to]).invert() | registers([from]);
                        }
                    }
                    InstOrEdit::Inst(sequence) => {
                        let operands =
                            function.inst_operands(sequence).iter().zip(output.inst_allocs(sequence));
                        let of_kind = |kind| {
                            registers(
                                operands.clone().filter(|pair| pair.0.kind() == kind).map(|pair| *pair.1),
                            )
                        };
                        live = live & of_kind(OperandKind::Def).invert() | of_kind(OperandKind::Use);
                    }
                }
            }
            changed |= std::mem::replace(&mut live_in[index], live) != live;
        }
    }
    let mut needed = needed.into_iter();
    output.edits.retain(|_| needed.next() == Some(true));
}

fn registers(places: impl IntoIterator<Item = Allocation>) -> PRegSet {
    places.into_iter().filter_map(Allocation::as_reg).collect()
}
