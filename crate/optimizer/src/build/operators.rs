//! Arithmetic, bit operations and conversions.

use super::{Builder, Built};
use crate::ir::{Class, Hint, MathFunction, NodeId, NumberOp, Op, Reason};
use crate::types::{Kinds, Type};
use bailout_bytecode::Opcode;
use bailout_speculation::feedback::{Feedback, Seen};

pub const SEEN_NUMBERS: Seen = Seen::SMI.union(Seen::HEAP_NUMBER).union(Seen::WIDE_RESULT);
pub const SEEN_STRINGS: Seen = Seen::INTERNALIZED_STRING.union(Seen::OTHER_STRING);

impl Builder<'_, '_> {
    pub(super) fn binary(&mut self, op: NumberOp) -> Built {
        let seen = self.seen(Reason::UnreachedBinaryOperation)?;
        if op == NumberOp::Add
            && seen.intersects(SEEN_STRINGS)
            && (SEEN_STRINGS | SEEN_NUMBERS).contains(seen)
        {
            return self.add_strings(seen);
        }
        self.arithmetic(op, seen, None)
    }

    /// `operand` makes a binary operation of it, as `x + 1` for an increment.
    pub(super) fn unary(&mut self, op: NumberOp, operand: Option<i32>) -> Built {
        let seen = self.seen(Reason::UnreachedUnaryOperation)?;
        self.arithmetic(op, seen, operand)
    }

    fn arithmetic(&mut self, op: NumberOp, seen: Seen, operand: Option<i32>) -> Built {
        let mut accepted = seen;
        // In V8 one wide result makes an operator take any number, except for a division that is cut to 32 bits.
        if seen.contains(Seen::WIDE_RESULT) && !(op == NumberOp::Divide && self.is_result_truncated()) {
            accepted |= Seen::HEAP_NUMBER;
        }
        // Float64 arithmetic takes booleans, null and undefined too: that costs only on the slow path.
        if accepted.contains(Seen::HEAP_NUMBER) && !op.truncates_inputs() {
            accepted |= Seen::ODDBALL;
        }
        let Some(mut numbers) = self.numbers(accepted, op.truncates_inputs()) else {
            return self.arithmetic_beyond_numbers(seen);
        };
        numbers.extend(operand.map(|operand| self.number(operand)));
        Ok(self.number_operation(op, seen, &numbers))
    }

    fn is_result_truncated(&self) -> bool {
        use Opcode::{
            BitwiseAnd, BitwiseNot, BitwiseOr, BitwiseXor, ShiftLeft, ShiftRight, ShiftRightLogical,
        };
        matches!(
            self.next_use().map(|user| user.opcode()),
            Some(
                BitwiseAnd | BitwiseNot | BitwiseOr | BitwiseXor | ShiftLeft | ShiftRight | ShiftRightLogical
            )
        )
    }

    pub(super) fn number_operation(&mut self, op: NumberOp, seen: Seen, numbers: &[NodeId]) -> NodeId {
        if seen == Seen::SMI {
            self.guard(Op::Number(op, Hint::SignedSmall), numbers)
        } else {
            self.exact(op, numbers)
        }
    }

    /// An operation on numbers that never deoptimizes.
    pub(super) fn exact(&mut self, op: NumberOp, numbers: &[NodeId]) -> NodeId {
        self.emit(Op::Number(op, Hint::Number), numbers)
    }

    pub(super) fn exponentiate(&mut self) -> Built {
        let seen = self.seen(Reason::UnreachedBinaryOperation)?;
        // It always computes in float64, so it bets on no more than that.
        match self.numbers(seen | SEEN_NUMBERS | Seen::ODDBALL, false) {
            Some(numbers) => Ok(self.power(numbers[0], numbers[1])),
            None => self.on_any_values(seen),
        }
    }

    pub(super) fn power(&mut self, base: NodeId, exponent: NodeId) -> NodeId {
        if self.ty(exponent).as_number() == Some(2.0) {
            return self.exact(NumberOp::Multiply, &[base, base]);
        }
        self.emit(Op::Float64Call(MathFunction::Pow), &[base, exponent])
    }

    pub(super) fn convert_to_number(&mut self) -> Built {
        let seen = self.seen(Reason::UnreachedUnaryOperation)?;
        self.numbers(seen, false).map_or_else(|| self.on_any_values(seen), |numbers| Ok(numbers[0]))
    }

    /// The kinds of operand to bet on: all of them where betting is not allowed.
    pub(super) fn seen(&mut self, unreached: Reason) -> Built<Seen> {
        Ok(match self.feedback_or_deoptimize(unreached)? {
            Feedback::Operands(seen) if !seen.is_empty() && self.may_speculate(0) => seen,
            // A built-in only computes with indices.
            _ if self.is_in_array_loop() => Seen::SMI,
            _ => Seen::all(),
        })
    }

    /// The instruction's inputs as numbers, if types or feedback say that they convert without side effects.
    pub(super) fn numbers(&mut self, seen: Seen, for_bit_operation: bool) -> Option<Vec<NodeId>> {
        let inputs = self.inputs();
        let speculation = if (Seen::SMI | Seen::WIDE_RESULT).contains(seen) {
            Op::SpeculateSmi
        } else if SEEN_NUMBERS.contains(seen) {
            Op::SpeculateNumber(for_bit_operation)
        } else if (SEEN_NUMBERS | Seen::ODDBALL).contains(seen) {
            Op::SpeculateNumberOrOddball
        } else {
            return inputs.iter().all(|&input| self.ty(input).is(Type::NUMBER)).then_some(inputs);
        };
        let mut numbers: Vec<NodeId> = Vec::new();
        for &input in &inputs {
            let checked_already = numbers.first().filter(|_| input == inputs[0]).copied();
            numbers.push(checked_already.unwrap_or_else(|| self.speculate(speculation.clone(), input)));
        }
        Some(numbers)
    }

    pub(super) fn speculate(&mut self, speculation: Op, value: NodeId) -> NodeId {
        if self.ty(value).is(Type::NUMBER) { value } else { self.guard(speculation, &[value]) }
    }

    pub(super) fn speculate_number(&mut self, value: NodeId) -> NodeId {
        self.speculate(Op::SpeculateNumber(false), value)
    }

    pub(super) fn check(&mut self, value: NodeId, class: Class) -> NodeId {
        let is_constant = self.ty(value).as_number().is_some();
        if self.ty(value).is(class.ty()) && (class.is_decided_by_type() || is_constant) {
            return value;
        }
        self.guard(Op::Check(class), &[value])
    }

    /// Has the runtime apply the operator. Only an object's `valueOf` can make that change anything.
    pub(super) fn on_any_values(&mut self, seen: Seen) -> Built {
        let mut inputs = self.inputs();
        if SEEN_STRINGS.contains(seen) {
            inputs = inputs.into_iter().map(|input| self.check(input, Class::String)).collect();
        }
        let harmless = inputs.iter().all(|&input| !self.ty(input).maybe(Kinds::RECEIVER));
        self.generic_on(&inputs, harmless)
    }
}
