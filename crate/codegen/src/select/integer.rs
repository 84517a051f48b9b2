//! Integer arithmetic. Division has a file of its own.

use super::Selector;
use super::division::Part;
use crate::machine::Source;
use crate::x86::Argument::{self, Immediate};
use crate::x86::Mnemonic::{self, *};
use crate::x86::{Condition, ECX, Width};
use bailout_optimizer::ir::{IntegerOp, NodeId, Operation, Reason, Zeros};

const SHIFT_MASK: i32 = 31;

impl Selector<'_> {
    pub(super) fn integer_operation(&mut self, operation: IntegerOp) -> Argument {
        use IntegerOp::*;
        match operation {
            Word32And { left, right } => self.commutative(And, left, right),
            Word32Or { left, right } => self.combine_bits(Or, left, right),
            Word32Xor { left, right } => self.combine_bits(Xor, left, right),
            Word32Shl { value, count } => self.shift(Shl, value, count),
            Word32Sar { value, count } => self.shift(Sar, value, count),
            Word32Shr { value, count } => self.shift(Shr, value, count),
            Word32Clz { value } => self.count_leading_zeros(value),
            Int32Add { left, right } => self.add(left, right),
            Int32Sub { left, right } => self.subtract(left, right),
            Int32Mul { left, right } => self.multiply(left, right),
            Int32Div { left, right } => self.divide(Part::Quotient, true, left, right),
            Int32Mod { left, right } => self.divide(Part::Remainder, true, left, right),
            Uint32Div { left, right } => self.divide(Part::Quotient, false, left, right),
            Uint32Mod { left, right } => self.divide(Part::Remainder, false, left, right),
            Int32Min { left, right } => self.replace_if(Condition::Greater, left, right),
            Int32Max { left, right } => self.replace_if(Condition::Less, left, right),
            Int32Abs { value } => self.absolute(value),
            CheckedInt32Add { left, right } => self.checked_add_or_subtract(Add, left, right),
            CheckedInt32Sub { left, right } => self.checked_add_or_subtract(Sub, left, right),
            CheckedInt32Mul { zeros, left, right } => self.checked_multiply(left, right, zeros),
            CheckedInt32Div { zeros, left, right } => self.checked_quotient(left, right, zeros),
            CheckedInt32Mod { zeros, left, right } => self.checked_remainder(left, right, zeros),
        }
    }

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

    /// An `or` or a `xor`, either of which can join the halves of a rotation.
    fn combine_bits(&mut self, mnemonic: Mnemonic, left: NodeId, right: NodeId) -> Argument {
        let (left, right) = self.in_commuted_order(left, right);
        match self.rotation(left, right).or_else(|| self.rotation(right, left)) {
            Some((value, count)) => self.shift(Rol, value, count),
            None if mnemonic == Xor && self.immediate(right) == Some(-1) => self.unary(Not, left),
            None => self.commutative(mnemonic, left, right),
        }
    }

    /// The value and the count, if these are `value << count` and `value >>> (32 - count)`.
    fn rotation(&self, high: NodeId, low: NodeId) -> Option<(NodeId, NodeId)> {
        let IntegerOp::Word32Shl { value, count } = self.integer_behind(high)? else { return None };
        let IntegerOp::Word32Shr { value: same, count: rest } = self.integer_behind(low)? else {
            return None;
        };
        let counts = (self.immediate(count)? & SHIFT_MASK) + (self.immediate(rest)? & SHIFT_MASK);
        (counts == 32 && self.source(value) == self.source(same)).then_some((value, count))
    }

    /// The value and the constant, if this is `value & constant`.
    pub(super) fn masking(&self, node: NodeId) -> Option<(NodeId, NodeId)> {
        let IntegerOp::Word32And { left, right } = self.integer_behind(node)? else { return None };
        self.immediate(right).map(|_| (left, right))
    }

    fn integer_behind(&self, node: NodeId) -> Option<IntegerOp> {
        let Operation::Integer(operation) = self.graph[self.graph.original(node)].operation() else {
            return None;
        };
        Some(operation)
    }

    fn shift(&mut self, mnemonic: Mnemonic, value: NodeId, count: NodeId) -> Argument {
        // The hardware masks the count itself.
        let masking = self.masking(count).filter(|&(_, mask)| self.immediate(mask) == Some(SHIFT_MASK));
        let count = masking.map_or(count, |(unmasked, _)| unmasked);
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

    fn count_leading_zeros(&mut self, input: NodeId) -> Argument {
        let (value, result) = (self.register_or_memory(input), self.result());
        self.emit(Bsr, [result, value]);
        if self.range(input).contains(&0) {
            self.detour_if(Condition::ZERO, |this| this.emit(Mov, [result, Immediate(32 ^ 31)]));
        }
        self.emit(Xor, [result, Immediate(31)]);
        self.note("31 minus the index of the highest bit");
        result
    }

    fn add(&mut self, left: NodeId, right: NodeId) -> Argument {
        let (left, right) = self.in_commuted_order(left, right);
        match self.immediate(right) {
            Some(constant) => self.add_constant(left, constant),
            None => self.commutative(Add, left, right),
        }
    }

    fn subtract(&mut self, left: NodeId, right: NodeId) -> Argument {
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

    fn multiply(&mut self, left: NodeId, right: NodeId) -> Argument {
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
    fn replace_if(&mut self, condition: Condition, left: NodeId, right: NodeId) -> Argument {
        let (result, other) = (self.overwritable(left), self.register_or_memory(right));
        self.emit(Cmp, [result, other]);
        self.emit(MoveIf(condition), [result, other]);
        result
    }

    fn absolute(&mut self, input: NodeId) -> Argument {
        let (value, result) = (self.register_or_memory(input), self.temporary());
        self.emit(Mov, [result, value]);
        self.emit(Neg, [result]);
        self.emit(MoveIf(Condition::Negative), [result, value]);
        result
    }

    fn checked_add_or_subtract(&mut self, mnemonic: Mnemonic, left: NodeId, right: NodeId) -> Argument {
        let (left, right) = if mnemonic == Add { self.in_commuted_order(left, right) } else { (left, right) };
        let result = self.binary(mnemonic, left, right);
        self.deoptimize_if(Condition::Overflow, Reason::Overflow);
        result
    }

    fn checked_multiply(&mut self, left: NodeId, right: NodeId, zeros: Zeros) -> Argument {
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
