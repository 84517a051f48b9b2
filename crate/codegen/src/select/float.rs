//! Float64 arithmetic beyond the four that are one instruction.

use super::Selector;
use crate::RuntimeEntry;
use crate::x86::Mnemonic::{self, *};
use crate::x86::{Argument, Condition, XMM0, XMM1};
use bailout_optimizer::ir::{MathFunction, NodeId};

pub const SIGN_BIT: u64 = 1 << 63;

// The modes of `roundsd`, each with the bit that keeps it from raising an exception.
pub const DOWN: Argument = Argument::Immediate(9);
pub const UP: Argument = Argument::Immediate(10);
pub const TOWARD_ZERO: Argument = Argument::Immediate(11);

impl Selector<'_> {
    pub(super) fn float_unary(&mut self, mnemonic: Mnemonic, input: NodeId) -> Argument {
        let (value, result) = (self.register_or_memory(input), self.float_result());
        self.emit(mnemonic, [result, value]);
        result
    }

    pub(super) fn mask_float(&mut self, mnemonic: Mnemonic, input: NodeId, mask: u64) -> Argument {
        let (result, mask) = (self.overwritable(input), self.float(f64::from_bits(mask)));
        self.emit(mnemonic, [result, mask]);
        result
    }

    pub(super) fn round(&mut self, input: NodeId, mode: Argument) -> Argument {
        let (value, result) = (self.any(input), self.float_result());
        self.emit(Roundsd, [result, value, mode]);
        result
    }

    /// Adding 0.5 and rounding down would be wrong just below 0.5 and near 2^52, and would lose -0.
    pub(super) fn round_ties_up(&mut self, input: NodeId) -> Argument {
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

    pub(super) fn round_to_float32(&mut self, input: NodeId) -> Argument {
        let result = self.float_unary(Cvtsd2ss, input);
        self.emit(Cvtss2sd, [result, result]);
        result
    }

    /// `minsd` and `maxsd` are right unless the inputs compare equal or unordered. Then `tie`
    /// combines the signs of two zeros, or an addition passes the NaN on.
    pub(super) fn float_extreme(
        &mut self,
        mnemonic: Mnemonic,
        tie: Mnemonic,
        left: NodeId,
        right: NodeId,
    ) -> Argument {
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

    pub(super) fn silence_nan(&mut self, input: NodeId) -> Argument {
        let (result, quiet) = (self.overwritable(input), self.float(f64::NAN));
        self.emit(Ucomisd, [result, result]);
        self.detour_if(Condition::Unordered, |this| this.emit(Movsd, [result, quiet]));
        result
    }

    pub(super) fn call_math(&mut self, function: MathFunction, inputs: &[NodeId]) -> Argument {
        for (&input, register) in inputs.iter().zip([XMM0, XMM1]) {
            self.fixed(input, register);
        }
        self.emit(Call, [Argument::Runtime(RuntimeEntry::Math(function))]);
        self.fixed_result(XMM0)
    }
}
