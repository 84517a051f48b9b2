//! Computes the live tests from the operands and the result that an instruction left in locals.

use super::Emitter;
use crate::instruction::{Operation, Place, Test};
use crate::translator::conditions::kept_by;
use crate::translator::module::local::{FIRST_TEST, FLOAT_LEFT, FLOAT_RIGHT, LEFT, RESULT, RIGHT, WIDE};

impl Emitter<'_> {
    pub(super) fn set_tests(&mut self) {
        // All are computed before any is set, because some are computed from the old carry.
        let tests: Vec<_> = self.live.iter().collect();
        tests.iter().for_each(|&test| self.test(test));
        for &test in tests.iter().rev() {
            self.sink().local_set(FIRST_TEST + test as u32);
        }
    }

    /// Pushes 0 or 1.
    fn test(&mut self, test: Test) {
        let (operation, bits) = (self.instruction.form.operation, self.bits());
        let subtracts = matches!(operation, Operation::Compare | Operation::Subtract | Operation::Negate);
        match test {
            _ if operation == Operation::FloatCompare => self.float_test(test),
            _ if kept_by(operation).contains(test) => _ = self.sink().local_get(FIRST_TEST + test as u32),
            Test::Equal if operation == Operation::Compare => {
                _ = self.sink().local_get(LEFT).local_get(RIGHT).i32_eq()
            }
            Test::Below if subtracts => _ = self.sink().local_get(LEFT).local_get(RIGHT).i32_lt_u(),
            Test::BelowOrEqual if subtracts => _ = self.sink().local_get(LEFT).local_get(RIGHT).i32_le_u(),
            Test::Less | Test::LessOrEqual if subtracts || operation == Operation::Decrement => {
                self.signed(LEFT);
                self.signed(RIGHT);
                let mut sink = self.sink();
                if test == Test::Less {
                    sink.i32_lt_s()
                } else {
                    sink.i32_le_s()
                };
            }
            Test::Less | Test::LessOrEqual if self.is_logical() => {
                self.signed(RESULT);
                self.sink().i32_const((test == Test::LessOrEqual).into()).i32_lt_s();
            }

            Test::Overflow => self.overflow(),
            Test::Below => self.carry(),
            Test::Equal => _ = self.sink().local_get(RESULT).i32_eqz(),
            Test::Sign => {
                self.sink().local_get(RESULT);
                self.top_bit(bits);
            }
            Test::Parity => {
                self.sink()
                    .local_get(RESULT)
                    .i32_const(0xff)
                    .i32_and()
                    .i32_popcnt()
                    .i32_const(1)
                    .i32_and()
                    .i32_eqz();
            }
            Test::BelowOrEqual | Test::LessOrEqual => {
                self.test(if test == Test::BelowOrEqual { Test::Below } else { Test::Less });
                self.test(Test::Equal);
                self.sink().i32_or();
            }
            Test::Less => {
                self.test(Test::Sign);
                self.test(Test::Overflow);
                self.sink().i32_xor();
            }
        }
    }

    fn carry(&mut self) {
        use Operation::*;
        let (operation, bits) = (self.instruction.form.operation, self.bits());
        let old_carry = FIRST_TEST + crate::instruction::Test::Below as u32;
        let mut sink = self.sink();
        match operation {
            Add => _ = sink.local_get(RESULT).local_get(LEFT).i32_lt_u(),
            AddWithCarry | SubtractWithBorrow => {
                let (smaller, larger) =
                    if operation == AddWithCarry { (RESULT, LEFT) } else { (LEFT, RIGHT) };
                sink.local_get(smaller)
                    .local_get(larger)
                    .i32_le_u()
                    .local_get(smaller)
                    .local_get(larger)
                    .i32_lt_u();
                sink.local_get(old_carry).select();
            }
            Multiply | MultiplyByImmediate | MultiplyWideSigned | MultiplyWideUnsigned => self.overflow(),
            ShiftLeft => {
                sink.local_get(LEFT).local_get(RIGHT).i32_const(1).i32_sub().i32_shl();
                self.top_bit(bits);
            }
            ShiftRight | ShiftRightSigned => {
                sink.local_get(LEFT)
                    .local_get(RIGHT)
                    .i32_const(1)
                    .i32_sub()
                    .i32_shr_u()
                    .i32_const(1)
                    .i32_and();
            }
            RotateLeft => _ = sink.local_get(RESULT).i32_const(1).i32_and(),
            RotateRight => {
                sink.local_get(RESULT);
                self.top_bit(bits);
            }
            CountLeadingZeros => _ = sink.local_get(RIGHT).i32_eqz(),
            _ => _ = sink.i32_const(0),
        }
    }

    fn overflow(&mut self) {
        use Operation::*;
        let (form, bits) = (self.instruction.form, self.bits());
        let is_positive_constant = bits == 32
            && (matches!(form.operation, Increment | Decrement)
                || form.source == Place::Immediate && self.instruction.immediate as i32 >= 0);
        let mut sink = self.sink();
        match form.operation {
            Add | Increment if is_positive_constant => _ = sink.local_get(RESULT).local_get(LEFT).i32_lt_s(),
            Subtract | Decrement if is_positive_constant => {
                _ = sink.local_get(RESULT).local_get(LEFT).i32_gt_s()
            }
            Multiply | MultiplyByImmediate | MultiplyWideSigned => {
                _ = sink.local_get(WIDE).local_get(RESULT).i64_extend_i32_s().i64_ne()
            }
            MultiplyWideUnsigned => _ = sink.local_get(WIDE).i64_const(u32::MAX.into()).i64_gt_u(),
            _ => {
                self.word_with_overflow_on_top();
                self.top_bit(bits);
            }
        }
    }

    fn word_with_overflow_on_top(&mut self) {
        use Operation::*;
        let (operation, bits) = (self.instruction.form.operation, self.bits());
        let mut sink = self.sink();
        match operation {
            Add | AddWithCarry | Increment => sink
                .local_get(LEFT)
                .local_get(RESULT)
                .i32_xor()
                .local_get(RIGHT)
                .local_get(RESULT)
                .i32_xor()
                .i32_and(),
            Subtract | SubtractWithBorrow | Compare | Decrement | Negate => sink
                .local_get(LEFT)
                .local_get(RIGHT)
                .i32_xor()
                .local_get(LEFT)
                .local_get(RESULT)
                .i32_xor()
                .i32_and(),
            ShiftLeft => sink
                .local_get(LEFT)
                .local_get(RIGHT)
                .i32_const(1)
                .i32_sub()
                .i32_shl()
                .local_get(RESULT)
                .i32_xor(),
            ShiftRight => sink.local_get(LEFT),
            RotateLeft => {
                sink.local_get(RESULT).i32_const(bits as i32 - 1).i32_shl().local_get(RESULT).i32_xor()
            }
            RotateRight => sink.local_get(RESULT).i32_const(1).i32_shl().local_get(RESULT).i32_xor(),
            _ => sink.i32_const(0),
        };
    }

    /// An unordered comparison sets carry, zero and parity. Each test is one wasm comparison, which
    /// the engine can fuse with a branch.
    fn float_test(&mut self, test: Test) {
        let mut sink = self.sink();
        match test {
            Test::Below => sink.local_get(FLOAT_LEFT).local_get(FLOAT_RIGHT).f64_ge().i32_eqz(),
            Test::BelowOrEqual => sink.local_get(FLOAT_LEFT).local_get(FLOAT_RIGHT).f64_gt().i32_eqz(),
            // The difference of equal operands is 0, or NaN if they are infinite.
            Test::Equal | Test::LessOrEqual => sink
                .local_get(FLOAT_LEFT)
                .local_get(FLOAT_RIGHT)
                .f64_sub()
                .f64_abs()
                .f64_const(0.0.into())
                .f64_gt()
                .i32_eqz(),
            Test::Parity => {
                sink.local_get(FLOAT_LEFT).f64_abs().local_get(FLOAT_RIGHT).f64_abs().f64_add();
                sink.f64_const(0.0.into()).f64_ge().i32_eqz()
            }
            Test::Overflow | Test::Sign | Test::Less => sink.i32_const(0),
        };
    }

    fn is_logical(&self) -> bool {
        matches!(
            self.instruction.form.operation,
            Operation::And | Operation::Or | Operation::Xor | Operation::Test
        )
    }

    fn bits(&self) -> u32 {
        self.instruction.form.target.bits()
    }

    fn signed(&mut self, local: u32) {
        self.sink().local_get(local);
        self.extend_sign(self.bits());
    }

    fn top_bit(&mut self, bits: u32) {
        self.extend_sign(bits);
        self.sink().i32_const(0).i32_lt_s();
    }
}
