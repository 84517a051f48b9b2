//! Integer arithmetic, but for division.

use super::Selector;
use crate::machine::Source;
use crate::x86::Argument::{self, Immediate};
use crate::x86::Mnemonic::{self, *};
use crate::x86::{Condition, ECX, Width};
use bailout_optimizer::ir::{NodeId, Op, Reason, Zeros};

const SHIFT_MASK: i32 = 31;

impl Selector<'_> {
    pub(super) fn binary(&mut self, mnemonic: Mnemonic, left: NodeId, right: NodeId) -> Argument {
        let (result, right) = (self.overwritable(left), self.any(right));
        self.emit(mnemonic, [result, right]);
        result
    }

    pub(super) fn commutative(&mut self, mnemonic: Mnemonic, left: NodeId, right: NodeId) -> Argument {
        let (left, right) = self.in_commuted_order(left, right);
        let result = self.binary(mnemonic, left, right);
        // Both are in virtual registers, and no copy was needed.
        self.sequence.commutative = self.sequence.operands.len() == 3 && self.sequence.steps.len() == 1;
        result
    }

    fn unary(&mut self, mnemonic: Mnemonic, input: NodeId) -> Argument {
        let result = self.overwritable(input);
        self.emit(mnemonic, [result]);
        result
    }

    /// Puts on the left the input that is cheapest to overwrite, and an immediate on the right.
    pub(super) fn in_commuted_order(&self, left: NodeId, right: NodeId) -> (NodeId, NodeId) {
        let cost = |node| match self.source(node) {
            Source::Virtual(value) => u8::from(self.state_values.binary_search(&value).is_ok()),
            Source::Frame(_) | Source::Float(_) => 2,
            Source::Word(_) => 3,
        };
        if cost(right) < cost(left) { (right, left) } else { (left, right) }
    }

    pub(super) fn bitwise(&mut self, op: &Op, left: NodeId, right: NodeId) -> Argument {
        let (left, right) = self.in_commuted_order(left, right);
        match (op, self.rotation(left, right).or_else(|| self.rotation(right, left))) {
            (Op::Word32And, _) => self.commutative(And, left, right),
            (_, Some((value, count))) => self.shift(Rol, value, count),
            (Op::Word32Or, _) => self.commutative(Or, left, right),
            _ if self.immediate(right) == Some(-1) => self.unary(Not, left),
            _ => self.commutative(Xor, left, right),
        }
    }

    /// The value and the count, if these are `value << count` and `value >>> (32 - count)`.
    fn rotation(&self, high: NodeId, low: NodeId) -> Option<(NodeId, NodeId)> {
        let (high, low) = (self.made_by(Op::Word32Shl, high)?, self.made_by(Op::Word32Shr, low)?);
        let counts = (self.immediate(high[1])? & SHIFT_MASK) + (self.immediate(low[1])? & SHIFT_MASK);
        (counts == 32 && self.source(high[0]) == self.source(low[0])).then_some((high[0], high[1]))
    }

    pub(super) fn shift(&mut self, mnemonic: Mnemonic, value: NodeId, count: NodeId) -> Argument {
        // The hardware masks the count itself.
        let count = match self.made_by(Op::Word32And, count) {
            Some(&[unmasked, mask]) if self.immediate(mask) == Some(SHIFT_MASK) => unmasked,
            _ => count,
        };
        let result = self.overwritable(value);
        match self.immediate(count).map(|count| count & SHIFT_MASK) {
            Some(0) => {}
            Some(count) => self.emit(mnemonic, [result, Immediate(count)]),
            None => {
                let count = self.fixed(count, ECX);
                self.emit(mnemonic, [result, count.sized(Width::Byte)]);
            }
        }
        result
    }

    pub(super) fn count_leading_zeros(&mut self, input: NodeId) -> Argument {
        let (value, result) = (self.register_or_memory(input), self.result());
        self.emit(Bsr, [result, value]);
        if self.range(input).contains(&0) {
            self.detour_if(Condition::ZERO, |this| this.emit(Mov, [result, Immediate(32 ^ 31)]));
        }
        self.emit(Xor, [result, Immediate(31)]);
        self.note("31 minus the index of the highest bit");
        result
    }

    pub(super) fn add(&mut self, left: NodeId, right: NodeId) -> Argument {
        let (left, right) = self.in_commuted_order(left, right);
        match self.immediate(right) {
            Some(constant) => self.add_constant(left, constant),
            None => self.commutative(Add, left, right),
        }
    }

    pub(super) fn subtract(&mut self, left: NodeId, right: NodeId) -> Argument {
        match (self.immediate(left), self.immediate(right)) {
            (_, Some(constant)) => self.add_constant(left, constant.wrapping_neg()),
            (Some(0), _) => self.unary(Neg, right),
            _ => self.binary(Sub, left, right),
        }
    }

    /// `lea` leaves its input alone, and becomes `add` if the result gets the same register.
    fn add_constant(&mut self, input: NodeId, constant: i32) -> Argument {
        let (value, result) = (self.register(input), self.result());
        self.emit(Lea, [result, value.at(constant)]);
        result
    }

    pub(super) fn multiply(&mut self, left: NodeId, right: NodeId) -> Argument {
        let (left, right) = self.in_commuted_order(left, right);
        match self.immediate(right) {
            Some(-1) => self.unary(Neg, left),
            Some(factor) if factor.count_ones() == 1 => {
                let result = self.overwritable(left);
                self.emit(Shl, [result, Immediate(factor.trailing_zeros() as i32)]);
                result
            }
            Some(factor) => {
                let (value, result) = (self.register_or_memory(left), self.result());
                self.emit(Imul, [result, value, Immediate(factor)]);
                result
            }
            None => self.commutative(Imul, left, right),
        }
    }

    /// Gives `left`, or `right` if comparing them meets the condition.
    pub(super) fn replace_if(&mut self, condition: Condition, left: NodeId, right: NodeId) -> Argument {
        let (result, other) = (self.overwritable(left), self.register_or_memory(right));
        self.emit(Cmp, [result, other]);
        self.emit(MoveIf(condition), [result, other]);
        result
    }

    pub(super) fn absolute(&mut self, input: NodeId) -> Argument {
        let (value, result) = (self.register_or_memory(input), self.temporary());
        self.emit(Mov, [result, value]);
        self.emit(Neg, [result]);
        self.emit(MoveIf(Condition::Negative), [result, value]);
        result
    }

    pub(super) fn checked_add_or_subtract(
        &mut self,
        mnemonic: Mnemonic,
        left: NodeId,
        right: NodeId,
    ) -> Argument {
        let (left, right) = if mnemonic == Add { self.in_commuted_order(left, right) } else { (left, right) };
        let result = self.binary(mnemonic, left, right);
        self.deoptimize_if(Condition::Overflow, Reason::Overflow);
        result
    }

    pub(super) fn checked_multiply(&mut self, left: NodeId, right: NodeId, zeros: Zeros) -> Argument {
        let (left, right) = self.in_commuted_order(left, right);
        let (first, second, result) = (self.register_or_memory(left), self.any(right), self.temporary());
        if second.immediate().is_some() {
            self.emit(Imul, [result, first, second]);
        } else {
            self.emit(Mov, [result, first]);
            self.emit(Imul, [result, second]);
        }
        let ends = |node| <[i32; 2]>::from(self.range(node).into_inner());
        if ends(left).iter().any(|end| ends(right).iter().any(|&other| end.checked_mul(other).is_none())) {
            self.deoptimize_if(Condition::Overflow, Reason::Overflow);
        }

        let zero_by_negative = |zero, other| self.range(zero).contains(&0) && self.may_be_negative(other);
        if zeros == Zeros::Identify || !(zero_by_negative(left, right) || zero_by_negative(right, left)) {
            return result;
        }
        self.emit(Test, [result, result]);
        if second.immediate().is_some_and(|factor| factor < 0) {
            self.deoptimize_if(Condition::ZERO, Reason::MinusZero);
            return result;
        }
        self.detour_if(Condition::ZERO, |this| {
            this.emit(Mov, [result, first]);
            this.emit(Or, [result, second]);
            this.note("the product is -0 if a factor is negative");
            this.deoptimize_if(Condition::Negative, Reason::MinusZero);
            this.emit(Xor, [result, result]);
        });
        result
    }
}
