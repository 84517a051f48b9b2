//! Integer division and remainder.
//!
//! `idiv` is slow, and traps on a divisor of 0 and on the minimum divided by -1. So a constant
//! divisor becomes shifts or a multiplication by its reciprocal (Granlund and Montgomery, "Division
//! by Invariant Integers using Multiplication"), and any other is tested first unless its type helps.

use super::Selector;
use crate::x86::Argument::{self, Immediate};
use crate::x86::{Condition, EAX, EDX, Mnemonic::*};
use bailout_optimizer::ir::{NodeId, Reason, Zeros};

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Quotient,
    Remainder,
}

/// What is known of a dividend's top bit.
#[derive(Clone, Copy, PartialEq)]
enum TopBit {
    Clear,
    Sign,
    Magnitude,
}

impl Selector<'_> {
    pub(super) fn divide(&mut self, part: Part, signed: bool, left: NodeId, right: NodeId) -> Argument {
        let dividend = self.register_or_memory(left);
        if let Some(result) = self.divide_by_constant(part, signed, dividend, left, right) {
            return result;
        }
        let divisor = self.register_or_memory(right);
        let range = self.range(right);
        let may_trap = range.contains(&0) || (signed && self.may_overflow(left, right));
        self.divide_by_variable(part, signed, dividend, divisor, may_trap)
    }

    pub(super) fn checked_quotient(&mut self, left: NodeId, right: NodeId, zeros: Zeros) -> Argument {
        let dividend = self.register_or_memory(left);
        let may_give_minus_zero =
            zeros == Zeros::Distinguish && self.range(left).contains(&0) && self.may_be_negative(right);
        if let Some(divisor) = self.immediate(right).filter(|&divisor| divisor > 1) {
            return self.exact_quotient_by_constant(dividend, self.top_bit(left, true), divisor);
        }
        let divisor = self.nonzero_divisor(right);
        if may_give_minus_zero {
            self.emit(Cmp, [dividend, Immediate(0)]);
            self.detour_if(Condition::Equal, |this| {
                this.emit(Cmp, [divisor, Immediate(0)]);
                this.deoptimize_if(Condition::Less, Reason::MinusZero);
            });
        }
        if self.may_overflow(left, right) {
            self.emit(Cmp, [divisor, Immediate(-1)]);
            self.detour_if(Condition::Equal, |this| {
                this.emit(Cmp, [dividend, Immediate(i32::MIN)]);
                this.deoptimize_if(Condition::Equal, Reason::Overflow);
            });
        }
        let quotient = self.divide_by_variable(Part::Quotient, true, dividend, divisor, false);
        self.emit(Test, [EDX.into(), EDX.into()]);
        self.note("the remainder");
        self.deoptimize_if(Condition::NOT_ZERO, Reason::LostPrecision);
        quotient
    }

    pub(super) fn checked_remainder(&mut self, left: NodeId, right: NodeId, zeros: Zeros) -> Argument {
        let dividend = self.register_or_memory(left);
        let remainder =
            self.divide_by_constant(Part::Remainder, true, dividend, left, right).unwrap_or_else(|| {
                let divisor = self.nonzero_divisor(right);
                self.divide_by_variable(
                    Part::Remainder,
                    true,
                    dividend,
                    divisor,
                    self.may_overflow(left, right),
                )
            });
        if zeros == Zeros::Distinguish && self.may_be_negative(left) {
            self.emit(Cmp, [dividend, Immediate(0)]);
            self.detour_if(Condition::Less, |this| {
                this.emit(Test, [remainder, remainder]);
                this.note("a remainder has the sign of its dividend");
                this.deoptimize_if(Condition::ZERO, Reason::MinusZero);
            });
        }
        remainder
    }

    fn nonzero_divisor(&mut self, right: NodeId) -> Argument {
        let divisor = self.register_or_memory(right);
        if self.range(right).contains(&0) {
            self.emit(Cmp, [divisor, Immediate(0)]);
            self.deoptimize_if(Condition::Equal, Reason::DivisionByZero);
        }
        divisor
    }

    fn may_overflow(&self, left: NodeId, right: NodeId) -> bool {
        self.range(left).contains(&i32::MIN) && self.range(right).contains(&-1)
    }

    fn top_bit(&self, dividend: NodeId, signed: bool) -> TopBit {
        match (self.may_be_negative(dividend), signed) {
            (false, _) => TopBit::Clear,
            (true, true) => TopBit::Sign,
            (true, false) => TopBit::Magnitude,
        }
    }

    fn divide_by_variable(
        &mut self,
        part: Part,
        signed: bool,
        dividend: Argument,
        divisor: Argument,
        may_trap: bool,
    ) -> Argument {
        let (quotient, remainder) = (self.fixed_temporary(EAX), self.fixed_temporary(EDX));
        let done = self.label();
        self.emit(Mov, [quotient, dividend]);
        if may_trap {
            if signed {
                self.emit(Mov, [remainder, divisor]);
                self.emit(Add, [remainder, Immediate(1)]);
                self.emit(Cmp, [remainder, Immediate(1)]);
                self.note("a divisor of 0 or -1 could trap");
            } else {
                self.emit(Cmp, [divisor, Immediate(0)]);
            }
            // Multiplying by 0 or -1 gives the quotient that the operators define.
            self.divert_if(if signed { Condition::BelowOrEqual } else { Condition::Equal }, done, |this| {
                match part {
                    Part::Quotient => this.emit(Imul, [quotient, divisor]),
                    Part::Remainder => this.emit(Xor, [remainder, remainder]),
                }
            });
        }
        if signed {
            self.emit(Cdq, []);
            self.emit(Idiv, [divisor]);
        } else {
            self.emit(Xor, [remainder, remainder]);
            self.emit(Div, [divisor]);
        }
        self.bind(done);
        if part == Part::Quotient { quotient } else { remainder }
    }

    /// Writes nothing unless the divisor is a constant of magnitude 2 or more.
    fn divide_by_constant(
        &mut self,
        part: Part,
        signed: bool,
        dividend: Argument,
        left: NodeId,
        right: NodeId,
    ) -> Option<Argument> {
        let divisor = self.immediate(right)?;
        let magnitude = if signed { divisor.unsigned_abs() } else { divisor as u32 };
        if !(2..1 << 31).contains(&magnitude) {
            return None;
        }
        let top_bit = self.top_bit(left, signed);
        let result = if magnitude.is_power_of_two() {
            self.divide_by_power_of_two(part, dividend, top_bit, magnitude)
        } else {
            let (quotient, scratch) = self.multiply_by_reciprocal(dividend, top_bit, magnitude);
            if part == Part::Quotient {
                quotient
            } else {
                self.emit(Imul, [quotient, quotient, Immediate(magnitude as i32)]);
                self.emit(Mov, [scratch, dividend]);
                self.emit(Sub, [scratch, quotient]);
                scratch
            }
        };
        if part == Part::Quotient && divisor < 0 {
            self.emit(Neg, [result]);
        }
        Some(result)
    }

    fn divide_by_power_of_two(
        &mut self,
        part: Part,
        dividend: Argument,
        top_bit: TopBit,
        divisor: u32,
    ) -> Argument {
        let (bits, mask) = (divisor.ilog2() as i32, Immediate(divisor as i32 - 1));
        let result = self.temporary();
        self.emit(Mov, [result, dividend]);
        match (part, top_bit) {
            (Part::Quotient, TopBit::Sign) => {
                self.emit(Sar, [result, Immediate(31)]);
                self.emit(And, [result, mask]);
                self.emit(Add, [result, dividend]);
                self.note("so that a negative quotient rounds toward zero");
                self.emit(Sar, [result, Immediate(bits)]);
            }
            (Part::Remainder, TopBit::Sign) => {
                let done = self.label();
                self.emit(Test, [result, result]);
                self.divert_if(Condition::Negative, done, |this| {
                    this.emit(Neg, [result]);
                    this.emit(And, [result, mask]);
                    this.emit(Neg, [result]);
                });
                self.emit(And, [result, mask]);
                self.bind(done);
            }
            (Part::Quotient, _) => self.emit(Shr, [result, Immediate(bits)]),
            (Part::Remainder, _) => self.emit(And, [result, mask]),
        }
        result
    }

    /// Gives the register with the quotient, and one that is free. The divisor is no power of two.
    fn multiply_by_reciprocal(
        &mut self,
        dividend: Argument,
        top_bit: TopBit,
        divisor: u32,
    ) -> (Argument, Argument) {
        let (low, high) = (self.fixed_temporary(EAX), self.fixed_temporary(EDX));
        let bits = divisor.ilog2();
        // A dividend of all 32 bits needs a 33-bit reciprocal, whose top bit is added in afterwards.
        let precision = 32 + bits + u32::from(top_bit == TopBit::Magnitude);
        self.emit(Mov, [low, Immediate(((1_u64 << precision) / u64::from(divisor) + 1) as i32)]);
        self.note("the divisor's reciprocal, scaled");
        self.emit(if top_bit == TopBit::Sign { Imul } else { Mul }, [dividend]);
        match top_bit {
            TopBit::Clear => self.emit(Shr, [high, Immediate(bits as i32)]),
            TopBit::Sign => {
                self.emit(Mov, [low, dividend]);
                self.emit(Add, [high, low]);
                self.emit(Sar, [high, Immediate(bits as i32)]);
                self.emit(Sar, [low, Immediate(31)]);
                self.emit(Sub, [high, low]);
                self.note("so that a negative quotient rounds toward zero");
            }
            TopBit::Magnitude => {
                self.emit(Mov, [low, dividend]);
                self.emit(Sub, [low, high]);
                self.emit(Shr, [low, Immediate(1)]);
                self.emit(Add, [high, low]);
                self.emit(Shr, [high, Immediate(bits as i32)]);
            }
        }
        (high, low)
    }

    fn exact_quotient_by_constant(&mut self, dividend: Argument, top_bit: TopBit, divisor: i32) -> Argument {
        if divisor.count_ones() == 1 {
            let quotient = self.temporary();
            self.emit(Test, [dividend, Immediate(divisor - 1)]);
            self.deoptimize_if(Condition::NOT_ZERO, Reason::LostPrecision);
            self.emit(Mov, [quotient, dividend]);
            self.emit(Sar, [quotient, Immediate(divisor.ilog2() as i32)]);
            return quotient;
        }
        let (quotient, scratch) = self.multiply_by_reciprocal(dividend, top_bit, divisor as u32);
        self.emit(Imul, [scratch, quotient, Immediate(divisor)]);
        self.emit(Cmp, [scratch, dividend]);
        self.deoptimize_if(Condition::NotEqual, Reason::LostPrecision);
        quotient
    }
}
