//! BigInts. Those that fit in 64 bits are added, combined and compared in line, a word at a time.

use super::Selector;
use crate::RuntimeEntry;
use crate::x86::Argument::{self, Immediate, Tagged};
use crate::x86::Mnemonic::{self, *};
use crate::x86::{Condition, Label};
use bailout_bytecode::Opcode;
use bailout_heap::Value;
use bailout_heap::layout::{SHAPE, WORD, bigint};
use bailout_optimizer::ir::{BigIntOp, NodeId, Reason};
use bailout_optimizer::types::Kinds;

const LOW: u32 = bigint::VALUE;
const HIGH: u32 = bigint::VALUE + WORD;

impl Selector<'_> {
    pub(super) fn bigint_operation(&mut self, operation: BigIntOp) -> Argument {
        match operation {
            BigIntOp::CheckedBigInt { operator, left, right } => self.bigint_by_helper(operator, left, right),
            BigIntOp::CheckedBigInt64 { operator, left, right } => {
                let in_line = [
                    (Opcode::Add, Add),
                    (Opcode::Subtract, Sub),
                    (Opcode::BitwiseAnd, And),
                    (Opcode::BitwiseOr, Or),
                    (Opcode::BitwiseXor, Xor),
                ];
                if let Some((_, mnemonic)) = in_line.into_iter().find(|(opcode, _)| *opcode == operator) {
                    return self.word_by_word(mnemonic, left, right);
                }
                let result = self.bigint_by_helper(operator, left, right);
                self.compare_shape(result, Value::BIGINT64_SHAPE);
                self.deoptimize_if(Condition::NotEqual, Reason::Overflow);
                result
            }
        }
    }

    fn bigint_by_helper(&mut self, operator: Opcode, left: NodeId, right: NodeId) -> Argument {
        let is_short = self.are_bigint64(left, right);
        let (left, right, result) =
            (self.register_or_immediate(left), self.register_or_immediate(right), self.temporary());
        self.call_helper(
            RuntimeEntry::BigIntArithmetic,
            &[left, right, Immediate(operator as i32)],
            Some(result),
        );
        let divides = matches!(operator, Opcode::Divide | Opcode::Modulus);
        if !(is_short && operator == Opcode::Multiply) {
            self.emit(Test, [result, result]);
            self.note("0 where the operator would throw");
            self.deoptimize_if(
                Condition::ZERO,
                if divides { Reason::DivisionByZero } else { Reason::BigIntTooBig },
            );
        }
        result
    }

    fn word_by_word(&mut self, mnemonic: Mnemonic, left: NodeId, right: NodeId) -> Argument {
        let (left, right) = (self.register_or_immediate(left), self.register_or_immediate(right));
        let (result, word, done) = (self.temporary(), self.temporary(), self.label());
        self.allocate(result, bigint::SIZE);
        self.emit(Mov, [result.field(SHAPE), Tagged(Value::BIGINT64_SHAPE)]);
        self.emit(Mov, [result.field(bigint::KEY), Tagged(Value::smi(0))]);
        self.emit(Mov, [word, left.field(LOW)]);
        self.emit(mnemonic, [word, right.field(LOW)]);
        self.emit(Mov, [result.field(LOW), word]);
        let can_carry = matches!(mnemonic, Add | Sub);
        if can_carry {
            self.divert_if(Condition::Below, done, |this| {
                this.emit(Mov, [word, right.field(HIGH)]);
                this.emit(Not, [word]);
                this.note("with a carry: a + b + 1 is a - ~b, and a - b - 1 is a + ~b");
                this.emit(Mov, [result.field(HIGH), word]);
                this.emit(Mov, [word, left.field(HIGH)]);
                this.emit(if mnemonic == Add { Sub } else { Add }, [word, result.field(HIGH)]);
                this.deoptimize_if(Condition::Overflow, Reason::Overflow);
            });
        }
        self.emit(Mov, [word, left.field(HIGH)]);
        self.emit(mnemonic, [word, right.field(HIGH)]);
        if can_carry {
            self.deoptimize_if(Condition::Overflow, Reason::Overflow);
        }
        self.bind(done);
        self.emit(Mov, [result.field(HIGH), word]);
        result
    }

    /// The condition is `Equal` or `Less`.
    pub(super) fn test_bigints(
        &mut self,
        condition: Condition,
        [left, right]: [NodeId; 2],
        yes: Label,
        no: Label,
    ) {
        let is_short = self.are_bigint64(left, right);
        let (left, right, word) =
            (self.register_or_immediate(left), self.register_or_immediate(right), self.temporary());
        if !is_short {
            self.call_helper(RuntimeEntry::BigIntCompare, &[left, right], Some(word));
            self.emit(Cmp, [word, Immediate(0)]);
            return self.decide(condition, yes, no);
        }
        self.emit(Mov, [word, left.field(HIGH)]);
        self.emit(Cmp, [word, right.field(HIGH)]);
        if condition == Condition::Less {
            self.jump_if(Condition::Less, yes);
        }
        self.jump_if(Condition::NotEqual, no);
        self.emit(Mov, [word, left.field(LOW)]);
        self.emit(Cmp, [word, right.field(LOW)]);
        self.decide(if condition == Condition::Less { Condition::Below } else { condition }, yes, no);
    }

    /// Jumps if the value, whose shape is in `scratch`, is a BigInt. Only 0n is falsy.
    pub(super) fn test_truthy_bigint(&mut self, value: Argument, scratch: Argument, yes: Label, no: Label) {
        let is_other = self.label();
        self.emit(Cmp, [scratch, Tagged(Value::BIGINT_SHAPE)]);
        self.jump_if(Condition::Equal, yes);
        self.emit(Cmp, [scratch, Tagged(Value::BIGINT64_SHAPE)]);
        self.jump_if(Condition::NotEqual, is_other);
        self.emit(Mov, [scratch, value.field(LOW)]);
        self.emit(Or, [scratch, value.field(HIGH)]);
        self.decide(Condition::NOT_ZERO, yes, no);
        self.bind(is_other);
    }

    fn are_bigint64(&self, left: NodeId, right: NodeId) -> bool {
        !self.may_be(left, Kinds::LARGE_BIGINT) && !self.may_be(right, Kinds::LARGE_BIGINT)
    }
}
