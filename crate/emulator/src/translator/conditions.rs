//! Which tests of the flags are still to come after each instruction.
//!
//! Translated code has no flags. It has a local for each of the eight tests that a condition can
//! make, and an instruction computes those that are live, straight from its operands. So
//! `cmp eax, ebx; jle` is `eax <= ebx`, not `zero | (sign != overflow)`.

use super::graph::{Edge, Graph};
use crate::instruction::{Instruction, Operation, Place, Test};

const ALL_TESTS: [Test; 8] = [
    Test::Overflow,
    Test::Below,
    Test::Equal,
    Test::BelowOrEqual,
    Test::Sign,
    Test::Parity,
    Test::Less,
    Test::LessOrEqual,
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Tests(u8);

impl Tests {
    pub const NONE: Tests = Tests(0);

    pub fn of(tests: &[Test]) -> Tests {
        Tests(tests.iter().fold(0, |bits, &test| bits | 1 << test as u8))
    }

    pub fn contains(self, test: Test) -> bool {
        self.0 & 1 << test as u8 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Test> {
        ALL_TESTS.into_iter().filter(move |&test| self.contains(test))
    }

    /// The tests of single flags from which these can be computed.
    pub fn ingredients(self) -> Tests {
        self.iter().fold(Tests::NONE, |all, test| {
            all | match test {
                Test::BelowOrEqual => Tests::of(&[Test::Below, Test::Equal]),
                Test::Less => Tests::of(&[Test::Sign, Test::Overflow]),
                Test::LessOrEqual => Tests::of(&[Test::Sign, Test::Overflow, Test::Equal]),
                _ => Tests::of(&[test]),
            }
        })
    }

    pub fn intersection(self, other: Tests) -> Tests {
        Tests(self.0 & other.0)
    }
}

impl std::ops::BitOr for Tests {
    type Output = Tests;

    fn bitor(self, other: Tests) -> Tests {
        Tests(self.0 | other.0)
    }
}

/// The live tests after each instruction, including those that only the stepper will execute.
pub(super) fn live_after(instructions: &[Instruction]) -> Vec<Tests> {
    let targets: Vec<_> = instructions.iter().map(|jump| jump.relative_jump_index(instructions)).collect();
    let mut live = vec![Tests::NONE; instructions.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (index, instruction) in instructions.iter().enumerate().rev() {
            let ends = matches!(
                instruction.form.operation,
                Operation::Jump | Operation::Return | Operation::Fault(_)
            );
            let successors = [targets[index], (!ends).then_some(index + 1)].into_iter().flatten();
            let tests =
                successors.fold(Tests::NONE, |all, next| all | live_before(&instructions[next], live[next]));
            changed |= std::mem::replace(&mut live[index], tests) != tests;
        }
    }
    live
}

/// Whether no test is live wherever control comes in or leaves.
pub(super) fn dead_at_boundaries(graph: &Graph, live_after: &[Tests]) -> bool {
    let is_dead = |index| dead_before(graph.instructions, live_after, index);
    let is_dead_on = |edge| match edge {
        Edge::Block(_) => true,
        Edge::Leave(address) => graph
            .instructions
            .binary_search_by_key(&address, |instruction| instruction.address)
            .map_or(true, is_dead),
    };
    graph.order.iter().all(|&block| {
        let start = graph.blocks[block].instructions.start;
        let is_boundary = graph.blocks[block].landing.is_some() || graph.may_leave_at_start(block);
        (!is_boundary || is_dead(start)) && graph.edges(block).all(is_dead_on)
    })
}

pub(super) fn dead_before(instructions: &[Instruction], live_after: &[Tests], index: usize) -> bool {
    live_before(&instructions[index], live_after[index]) == Tests::NONE
}

fn live_before(instruction: &Instruction, after: Tests) -> Tests {
    use Operation::*;
    let operation = instruction.form.operation;
    let is_shift = matches!(operation, ShiftLeft | ShiftRight | ShiftRightSigned | RotateLeft | RotateRight);
    let count_may_be_zero = instruction.form.source != Place::Immediate || instruction.immediate & 31 == 0;
    let passed_on = if is_shift && count_may_be_zero { after } else { Tests::NONE };
    match operation {
        JumpIf | SetIf | MoveIf => after | Tests::of(&[instruction.condition.test]),
        AddWithCarry | SubtractWithBorrow => Tests::of(&[self::Test::Below]),
        Increment | Decrement | RotateLeft | RotateRight => {
            passed_on | after.ingredients().intersection(kept_by(operation))
        }
        Add | Subtract | Compare | And | Or | Xor | Test | Negate | Multiply | MultiplyByImmediate
        | MultiplyWideSigned | MultiplyWideUnsigned | ShiftLeft | ShiftRight | ShiftRightSigned
        | BitScanReverse | CountLeadingZeros | FloatCompare => passed_on,
        _ => after,
    }
}

/// The flags that an operation leaves alone although it writes the others.
pub(super) fn kept_by(operation: Operation) -> Tests {
    match operation {
        Operation::Increment | Operation::Decrement => Tests::of(&[Test::Below]),
        Operation::RotateLeft | Operation::RotateRight => Tests::of(&[Test::Equal, Test::Sign, Test::Parity]),
        _ => Tests::NONE,
    }
}
