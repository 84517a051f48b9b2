//! What is decided between selection and register allocation, by which values are still needed.

use crate::machine::{Function, Sequence};
use bailout_optimizer::{Budget, Overrun, Work};
use indexmap::IndexSet;
use regalloc2::{Operand, OperandConstraint, OperandPos, VReg};
use rustc_hash::FxBuildHasher;

type ValueSet = IndexSet<VReg, FxBuildHasher>;

/// What a value costs here and in the allocator for each edge that it lives across.
const STEPS_PER_LIVE_EDGE: usize = 8;

/// An operator folds an input into itself by computing that again, as a branch does its
/// comparison. If all users did, the input's own sequence is left over.
pub fn remove_unused(function: &mut Function) {
    let mut used = vec![false; function.holds_tagged.len()];
    for argument in function.blocks.iter().flat_map(|block| &block.arguments) {
        used[argument.vreg()] = true;
    }
    for sequence in function.sequences.iter_mut().rev() {
        if sequence.removable && !sequence.definitions().any(|result| used[result.vreg()]) {
            *sequence = Sequence::default();
        }
        for input in sequence.uses() {
            used[input.vreg()] = true;
        }
    }
}

/// Makes each safepoint use the tagged values that live across it, since regalloc2 tells only where
/// operands are. On the way, lets commutative operators overwrite the input that is needed least.
pub fn apply(function: &mut Function, budget: &Budget) -> Result<(), Overrun> {
    let live_out = live_out(function, budget)?;
    let Function { blocks, sequences, holds_tagged, .. } = function;
    let parameters: ValueSet = blocks.iter().flat_map(|block| &block.parameters).copied().collect();
    for (block, live_out) in blocks.iter().zip(live_out) {
        let mut live: ValueSet = live_out.into_iter().chain(block.arguments.iter().copied()).collect();
        for sequence in sequences[block.sequences.clone()].iter_mut().rev() {
            for result in sequence.definitions() {
                live.swap_remove(&result);
            }
            if sequence.return_address.is_some() {
                budget.spend(Work::Frames, live.len(), 2)?;
                let late = sequence.operands.iter().filter(|operand| operand.pos() == OperandPos::Late);
                let listed: ValueSet = late.map(|operand| operand.vreg()).collect();
                let missing = live.difference(&listed).filter(|value| holds_tagged[value.vreg()]);
                sequence.operands.extend(missing.map(|&value| anywhere_throughout(value)));
            }
            if sequence.commutative {
                // Overwriting a live value costs a copy. A loop variable is best updated in place.
                let cost = |value: VReg| (live.contains(&value), !parameters.contains(&value));
                let (left, right) = (sequence.operands[1].vreg(), sequence.operands[2].vreg());
                if cost(right) < cost(left) {
                    sequence.operands[1] = Operand::reg_use(right);
                    sequence.operands[2] = Operand::any_use(left);
                }
            }
            live.extend(sequence.uses());
        }
    }
    Ok(())
}

/// A use that asks for no register, and whose place no result or temporary may take.
pub fn anywhere_throughout(value: VReg) -> Operand {
    Operand::new(value, OperandConstraint::Any, regalloc2::OperandKind::Use, OperandPos::Late)
}

/// Walks up from each use to its definition, so the time is that of writing the answer down.
fn live_out(function: &Function, budget: &Budget) -> Result<Vec<Vec<VReg>>, Overrun> {
    let mut defined_in = vec![usize::MAX; function.holds_tagged.len()];
    // For each value, the blocks that it is known to be live into.
    let mut live_in = vec![Vec::new(); defined_in.len()];
    for (index, block) in function.blocks.iter().enumerate() {
        let sequences = &function.sequences[block.sequences.clone()];
        for value in sequences.iter().flat_map(Sequence::definitions).chain(block.parameters.iter().copied())
        {
            defined_in[value.vreg()] = index;
        }
        for value in sequences.iter().flat_map(Sequence::uses).chain(block.arguments.iter().copied()) {
            if defined_in[value.vreg()] != index && live_in[value.vreg()].last() != Some(&(value, index)) {
                live_in[value.vreg()].push((value, index));
            }
        }
    }

    let mut live_out = vec![Vec::new(); function.blocks.len()];
    for mut pending in live_in {
        while let Some((value, block)) = pending.pop() {
            budget.spend(Work::Lifetimes, function.blocks[block].predecessors.len(), STEPS_PER_LIVE_EDGE)?;
            for predecessor in function.blocks[block].predecessors.iter().map(|block| block.index()) {
                // One value is finished before the next begins, so it can only be the last in a list.
                if live_out[predecessor].last() != Some(&value) {
                    live_out[predecessor].push(value);
                    if defined_in[value.vreg()] != predecessor {
                        pending.push((value, predecessor));
                    }
                }
            }
        }
    }
    Ok(live_out)
}
