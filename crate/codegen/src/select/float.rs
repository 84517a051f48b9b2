//! Float64 arithmetic.

use super::Selector;
use crate::RuntimeEntry;
use crate::machine::Source;
use crate::x86::Mnemonic::{self, *};
use crate::x86::{Argument, Condition, XMM0, XMM1};
use bailout_optimizer::ir::{FloatOp, MathFunction, NodeId};
use bailout_optimizer::types::Kinds;

const SIGN_BIT: u64 = 1 << 63;
const FRACTION_BITS: u64 = (1 << 52) - 1;
const TWO_TO_53: f64 = (1_u64 << 53) as f64;

// The modes of `roundsd`, each with the bit that keeps it from raising an exception.
const DOWN: Argument = Argument::Immediate(9);
const UP: Argument = Argument::Immediate(10);
pub const TOWARD_ZERO: Argument = Argument::Immediate(11);

impl Selector<'_> {
    pub(super) fn float_operation(&mut self, operation: FloatOp) -> Argument {
        use FloatOp::*;
        match operation {
            Float64Add { left, right } => self.commutative(Addsd, left, right),
            Float64Mul { left, right } => self.commutative(Mulsd, left, right),
            Float64Sub { left, right } => self.binary(Subsd, left, right),
            Float64Div { left, right } => self.binary(Divsd, left, right),
            Float64Neg { value } => self.mask_float(Xorps, value, SIGN_BIT),
            Float64Abs { value } => self.mask_float(Andps, value, !SIGN_BIT),
            Float64Sqrt { value } => self.float_unary(Sqrtsd, value),
            Float64RoundDown { value } => self.round(value, DOWN),
            Float64RoundUp { value } => self.round(value, UP),
            Float64RoundTruncate { value } => self.round(value, TOWARD_ZERO),
            Float64Round { value } => self.round_ties_up(value),
            Float64Fround { value } => self.round_to_float32(value),
            Float64Min { left, right } => self.float_extreme(Minsd, Orps, left, right),
            Float64Max { left, right } => self.float_extreme(Maxsd, Andps, left, right),
            Float64SilenceNaN { value } => self.silence_nan(value),
            Float64Call { function, operands } => match (function, &operands[..]) {
                (MathFunction::Mod, &[dividend, divisor]) => self.float_remainder(dividend, divisor),
                _ => self.call_math(RuntimeEntry::Math(function), &operands),
            },
            Float64Random {} => self.call_math(RuntimeEntry::Random, &[]),
        }
    }

    pub(super) fn float_unary(&mut self, mnemonic: Mnemonic, input: NodeId) -> Argument {
        let (value, result) = (self.register_or_memory(input), self.float_result());
        self.emit(mnemonic, [result, value]);
        result
    }

    fn mask_float(&mut self, mnemonic: Mnemonic, input: NodeId, mask: u64) -> Argument {
        let (result, mask) = (self.overwritable(input), self.float(f64::from_bits(mask)));
        self.emit(mnemonic, [result, mask]);
        result
    }

    fn round(&mut self, input: NodeId, mode: Argument) -> Argument {
        let (value, result) = (self.any(input), self.float_result());
        self.emit(Roundsd, [result, value, mode]);
        result
    }

    /// Adding 0.5 and rounding down would be wrong just below 0.5 and near 2^52, and would lose -0.
    fn round_ties_up(&mut self, input: NodeId) -> Argument {
        let (value, result, threshold) = (self.any(input), self.float_temporary(), self.float_temporary());
        let (half, one, done) = (self.float(0.5), self.float(1.0), self.label());
        self.emit(Roundsd, [result, value, UP]);
        self.emit(Movsd, [threshold, result]);
        self.emit(Subsd, [threshold, half]);
        self.emit(Ucomisd, [threshold, value]);
        self.jump_if(Condition::BelowOrEqual, done);
        self.emit(Subsd, [result, one]);
        self.bind(done);
        result
    }

    fn round_to_float32(&mut self, input: NodeId) -> Argument {
        let result = self.float_unary(Cvtsd2ss, input);
        self.emit(Cvtss2sd, [result, result]);
        result
    }

    /// `minsd` and `maxsd` are right unless the inputs compare equal or unordered. Then `tie`
    /// combines the signs of two zeros, or an addition passes the NaN on.
    fn float_extreme(&mut self, mnemonic: Mnemonic, tie: Mnemonic, left: NodeId, right: NodeId) -> Argument {
        let (result, other, done) = (self.overwritable(left), self.register(right), self.label());
        self.emit(Ucomisd, [result, other]);
        self.divert_if(Condition::Equal, done, |this| {
            this.divert_if(Condition::Unordered, done, |this| this.emit(Addsd, [result, other]));
            this.emit(tie, [result, other]);
        });
        self.emit(mnemonic, [result, other]);
        self.bind(done);
        result
    }

    fn silence_nan(&mut self, input: NodeId) -> Argument {
        let (result, quiet) = (self.overwritable(input), self.float(f64::NAN));
        self.emit(Ucomisd, [result, result]);
        self.detour_if(Condition::Unordered, |this| this.emit(Movsd, [result, quiet]));
        result
    }

    /// x86 has no instruction for it. With a positive dividend below 2^53 and a whole divisor, the
    /// quotient cannot round up to a whole number and the product is exact, so the plain formula
    /// is right. By a power of two it is right for a dividend of any size.
    fn float_remainder(&mut self, left: NodeId, right: NodeId) -> Argument {
        let (dividend, divisor) = (self.any(left), self.any(right));
        let (result, multiple, done) = (self.fixed_temporary(XMM0), self.fixed_temporary(XMM1), self.label());
        let library = self.out_of_line(done, |this| {
            this.emit(Movsd, [result, dividend]);
            this.emit(Movsd, [multiple, divisor]);
            this.emit(Call, [Argument::Runtime(RuntimeEntry::Math(MathFunction::Mod))]);
        });
        let constant =
            if let Source::Float(bits) = self.source(right) { Some(f64::from_bits(bits)) } else { None };
        let whole_constant = constant.filter(|constant| *constant == constant.trunc());
        if whole_constant.is_none() && self.may_be(right, Kinds::FRACTION) {
            self.emit(Roundsd, [multiple, divisor, TOWARD_ZERO]);
            self.emit(Ucomisd, [multiple, divisor]);
            self.jump_if(Condition::NotEqual, library);
        }
        self.emit(Movsd, [result, dividend]);
        let ty = self.graph[left].ty;
        if ty.min() < 0.0 || ty.maybe(Kinds::MINUS_ZERO) {
            let zero = self.float(0.0);
            self.emit(Ucomisd, [result, zero]);
            self.jump_if(Condition::BelowOrEqual, library);
        }
        let by_power_of_two = whole_constant.is_some_and(|constant| constant.to_bits() & FRACTION_BITS == 0);
        if ty.max() >= TWO_TO_53 && !by_power_of_two {
            let limit = self.float(TWO_TO_53);
            self.emit(Ucomisd, [result, limit]);
            self.jump_if(Condition::AboveOrEqual, library);
        }
        self.emit(Movsd, [multiple, result]);
        self.emit(Divsd, [multiple, divisor]);
        self.emit(Roundsd, [multiple, multiple, TOWARD_ZERO]);
        self.emit(Mulsd, [multiple, divisor]);
        self.emit(Subsd, [result, multiple]);
        if !constant.is_some_and(f64::is_finite) {
            self.emit(Ucomisd, [result, result]);
            self.note("an infinite divisor gives NaN here");
            self.jump_if(Condition::Unordered, library);
        }
        self.bind(done);
        result
    }

    fn call_math(&mut self, entry: RuntimeEntry, inputs: &[NodeId]) -> Argument {
        for (&input, register) in inputs.iter().zip([XMM0, XMM1]) {
            self.fixed(input, register);
        }
        self.emit(Call, [Argument::Runtime(entry)]);
        self.fixed_result(XMM0)
    }
}
