//! Operators that have only met BigInts.
//!
//! As in V8, there are two bets. Where operands and results all fitted in 64 bits, the code bets that
//! they will again, and works on their two words. Otherwise it bets only on BigInts, which still
//! rules out `valueOf` and exceptions. V8 bets on nothing for `**`, `~`, `++` and `--`.

use super::{Builder, Built};
use crate::ir::{Class, NodeId, NumberOp, Op};
use bailout_bytecode::Opcode;
use bailout_speculation::feedback::Seen;

impl Builder<'_, '_> {
    /// The current instruction, on anything that is not just numbers.
    pub(super) fn arithmetic_beyond_numbers(&mut self, seen: Seen) -> Built {
        use Opcode::{Add, BitwiseAnd, BitwiseOr, BitwiseXor, Divide, Modulus, Multiply, Subtract};
        let operator = self.instruction().opcode();
        let has_short_form = matches!(
            operator,
            Add | Subtract | Multiply | Divide | Modulus | BitwiseAnd | BitwiseOr | BitwiseXor
        );
        let is_speculative =
            has_short_form || matches!(operator, Opcode::ShiftLeft | Opcode::ShiftRight | Opcode::Negate);
        if !is_speculative || !Seen::BIGINTS.contains(seen) {
            return self.on_any_values(seen);
        }
        let is_short = has_short_form && seen == Seen::BIGINT64;
        let operands = self.bigints(is_short);
        Ok(self.guard(
            if is_short { Op::CheckedBigInt64(operator) } else { Op::CheckedBigInt(operator) },
            &operands,
        ))
    }

    /// `op` is `==`, `<` or `<=`.
    pub(super) fn compare_bigints(&mut self, op: NumberOp, swapped: bool, seen: Seen) -> NodeId {
        let [mut left, mut right] = self.bigints(seen == Seen::BIGINT64);
        if swapped {
            (left, right) = (right, left);
        }
        if op == NumberOp::LessThanOrEqual {
            let is_greater = self.emit(Op::BigIntLessThan, &[right, left]);
            return self.emit(Op::BooleanNot, &[is_greater]);
        }
        self.emit(if op == NumberOp::Equal { Op::BigIntEqual } else { Op::BigIntLessThan }, &[left, right])
    }

    /// The instruction's checked operands. One with a single operand has it twice.
    fn bigints(&mut self, are_short: bool) -> [NodeId; 2] {
        let mut operands = self.inputs();
        for class in [Class::BigInt].into_iter().chain(are_short.then_some(Class::BigInt64)) {
            operands = operands.into_iter().map(|operand| self.check(operand, class)).collect();
        }
        [operands[0], operands[operands.len() - 1]]
    }
}
