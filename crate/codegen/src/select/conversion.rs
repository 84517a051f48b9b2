//! Changes of representation, checked and unchecked.

use super::Selector;
use super::float::TOWARD_ZERO;
use crate::x86::Argument::{self, Immediate, Tagged};
use crate::x86::{Condition, Label, Mnemonic::*};
use bailout_heap::Value;
use bailout_heap::layout::{self, heap_number};
use bailout_optimizer::ir::{ConversionOp, NodeId, Reason, Zeros};
use bailout_optimizer::types::{Kinds, Type};

const TWO_TO_32: f64 = (1_u64 << 32) as f64;
const TWO_TO_51: f64 = (1_u64 << 51) as f64;
/// From here to 2^53 the float64s are the integers, so their low bits count in ones.
const TWO_TO_52: f64 = (1_u64 << 52) as f64;

impl Selector<'_> {
    /// Gives no operand if the bits stay as they are.
    pub(super) fn conversion(&mut self, id: NodeId, operation: ConversionOp) -> Option<Argument> {
        use ConversionOp::*;
        Some(match operation {
            ChangeTaggedSignedToInt32 { value } => self.untag_smi(value),
            ChangeInt31ToTaggedSigned { value } => self.tag_smi(value),
            ChangeInt32ToTagged { value } => self.tag_int32(value),
            ChangeUint32ToTagged { value } => self.tag_uint32(value),
            ChangeFloat64ToTagged { value } => self.tag_float64(value),
            ChangeBitToTagged { value } => self.tag_bit(value),
            ChangeInt32ToFloat64 { value } => self.float_unary(Cvtsi2sd, value),
            ChangeUint32ToFloat64 { value } => self.uint32_to_float64(value),
            ChangeFloat64ToInt32 { value } => self.float64_to_int32(value),
            ChangeTaggedToFloat64 { value } => self.tagged_to_float64(value, |_, _, _| {}),
            TruncateFloat64ToWord32 { value } => self.truncate_float64(value),
            TruncateTaggedToWord32 { value } => self.truncate_tagged(value, |_, _, _| {}),
            Float64ToUint8Clamped { value } => self.clamp_to_uint8(value),
            Int32ToUint8Clamped { value } => self.clamp_integer_to_uint8(value),
            CheckedInt32ToTaggedSigned { value } => self.checked_tag_smi(value),
            CheckedFloat64ToInt32 { zeros, value } => self.checked_float64_to_int32(value, zeros),
            CheckedFloat64ToUint32 { value } => self.checked_float64_to_uint32(value),
            CheckedTaggedToInt32 { zeros, value } => self.checked_tagged_to_int32(value, zeros),
            CheckedTaggedToFloat64 { value } => self.tagged_to_float64(value, Self::check_heap_number),
            CheckedNumberOrOddballToFloat64 { value } => {
                self.tagged_to_float64(value, Self::check_number_or_oddball)
            }
            CheckedTruncateTaggedToWord32 { value } => self.truncate_tagged(value, Self::check_heap_number),
            ChangeBitToInt32 { value } => {
                self.alias(id, value);
                return None;
            }
            CheckedUint32ToInt32 { value } => {
                let word = self.register_or_memory(value);
                self.emit(Cmp, [word, Immediate(0)]);
                self.deoptimize_if(Condition::Negative, Reason::LostPrecision);
                self.alias(id, value);
                return None;
            }
        })
    }
}

/// To tagged values.
impl Selector<'_> {
    fn tag_smi(&mut self, input: NodeId) -> Argument {
        let (value, result) = (self.register(input), self.result());
        self.emit(Lea, [result, value.at(0).indexed(value, 1)]);
        result
    }

    fn checked_tag_smi(&mut self, input: NodeId) -> Argument {
        let result = self.copy(input);
        self.emit(Add, [result, result]);
        self.deoptimize_if(Condition::Overflow, Reason::LostPrecision);
        result
    }

    fn tag_int32(&mut self, input: NodeId) -> Argument {
        let (value, result, number) =
            (self.register_or_memory(input), self.temporary(), self.float_temporary());
        self.emit(Mov, [result, value]);
        self.emit(Add, [result, result]);
        self.detour_if(Condition::Overflow, |this| {
            this.emit(Cvtsi2sd, [number, value]);
            this.box_number(result, number);
        });
        result
    }

    fn tag_uint32(&mut self, input: NodeId) -> Argument {
        let (result, number, done) = (self.overwritable(input), self.float_temporary(), self.label());
        self.emit(Cmp, [result, Immediate(Value::SMI_MAX)]);
        self.note("the largest Smi");
        self.divert_if(Condition::Above, done, |this| {
            this.convert_unsigned(number, result);
            this.box_number(result, number);
        });
        self.emit(Add, [result, result]);
        self.bind(done);
        result
    }

    fn tag_float64(&mut self, input: NodeId) -> Argument {
        let (number, result, done) = (self.register(input), self.temporary(), self.label());
        if self.graph[input].ty.overlaps(Type::SMI) {
            let no_smi = self.label();
            // NaN passes for -2^31 here, which then overflows.
            self.convert_and_compare(result, number);
            self.jump_if(Condition::NotEqual, no_smi);
            if self.may_be(input, Kinds::MINUS_ZERO) {
                self.jump_if_minus_zero(result, number, no_smi);
            }
            self.emit(Add, [result, result]);
            self.jump_if(Condition::NoOverflow, done);
            self.bind(no_smi);
        }
        self.box_number(result, number);
        self.bind(done);
        result
    }

    fn tag_bit(&mut self, input: NodeId) -> Argument {
        let result = self.overwritable(input);
        self.emit(Shl, [result, Immediate((Value::TRUE.0 - Value::FALSE.0).ilog2() as i32)]);
        self.emit(Add, [result, Tagged(Value::FALSE)]);
        self.note("true is the next object");
        result
    }

    fn box_number(&mut self, result: Argument, number: Argument) {
        self.allocate(result, heap_number::SIZE);
        self.emit(Mov, [result.field(layout::SHAPE), Tagged(Value::HEAP_NUMBER_SHAPE)]);
        self.emit(Movsd, [result.field(heap_number::VALUE), number]);
    }
}

/// From tagged values.
impl Selector<'_> {
    fn untag_smi(&mut self, input: NodeId) -> Argument {
        let result = self.overwritable(input);
        self.emit(Sar, [result, Immediate(1)]);
        result
    }

    /// `check` gets the input, and its register once it is known to be no Smi.
    fn tagged_to_float64(&mut self, input: NodeId, check: fn(&mut Self, NodeId, Argument)) -> Argument {
        let (value, result, integer) = (self.register(input), self.float_temporary(), self.temporary());
        let done = self.label();
        self.test_smi(value);
        self.divert_if(Condition::ZERO, done, |this| {
            this.emit(Mov, [integer, value]);
            this.emit(Sar, [integer, Immediate(1)]);
            this.emit(Cvtsi2sd, [result, integer]);
        });
        check(self, input, value);
        self.emit(Movsd, [result, value.field(heap_number::VALUE)]);
        self.bind(done);
        result
    }

    fn truncate_tagged(&mut self, input: NodeId, check: fn(&mut Self, NodeId, Argument)) -> Argument {
        self.untag_integer(input, |this, result, value| {
            check(this, input, value);
            this.truncate(result, value.field(heap_number::VALUE));
        })
    }

    fn checked_tagged_to_int32(&mut self, input: NodeId, zeros: Zeros) -> Argument {
        self.untag_integer(input, |this, result, value| {
            let number = this.float_temporary();
            this.check_heap_number(input, value);
            this.emit(Movsd, [number, value.field(heap_number::VALUE)]);
            this.convert_exactly(result, number, input, zeros);
        })
    }

    /// Untags a Smi in line. `otherwise` gets the result's register and the heap object.
    fn untag_integer(
        &mut self,
        input: NodeId,
        otherwise: impl FnOnce(&mut Self, Argument, Argument),
    ) -> Argument {
        let (value, result, done) = (self.register(input), self.temporary(), self.label());
        self.test_smi(value);
        self.divert_if(Condition::NOT_ZERO, done, |this| otherwise(this, result, value));
        self.emit(Mov, [result, value]);
        self.emit(Sar, [result, Immediate(1)]);
        self.bind(done);
        result
    }

    fn check_number_or_oddball(&mut self, _: NodeId, object: Argument) {
        self.compare_shape(object, Value::HEAP_NUMBER_SHAPE);
        self.detour_if(Condition::NotEqual, |this| {
            this.emit(Cmp, [object, Tagged(Value::TRUE)]);
            this.note("the oddballs have the lowest addresses, and keep a number as heap numbers do");
            this.deoptimize_if(Condition::Above, Reason::NotANumberOrOddball);
        });
    }

    fn check_heap_number(&mut self, input: NodeId, object: Argument) {
        if self.may_be(input, !Kinds::NUMBER) {
            self.compare_shape(object, Value::HEAP_NUMBER_SHAPE);
            self.deoptimize_if(Condition::NotEqual, Reason::NotAHeapNumber);
        }
    }
}

/// Between integers and float64s.
impl Selector<'_> {
    fn uint32_to_float64(&mut self, input: NodeId) -> Argument {
        let (value, result) = (self.register_or_memory(input), self.float_result());
        self.convert_unsigned(result, value);
        result
    }

    fn float64_to_int32(&mut self, input: NodeId) -> Argument {
        let (number, result) = (self.any(input), self.result());
        self.emit(Cvttsd2si, [result, number]);
        result
    }

    fn truncate_float64(&mut self, input: NodeId) -> Argument {
        let ty = self.graph[input].ty.zeros_identified();
        if ty.is(Type::bounded(Kinds::RANGED, i32::MIN.into(), i32::MAX.into())) {
            return self.float64_to_int32(input);
        }
        let result = self.temporary();
        if ty.is(Type::integers(-TWO_TO_51, TWO_TO_51)) {
            let scratch = self.copy(input);
            self.take_low_word(result, scratch);
        } else {
            let number = self.any(input);
            self.truncate(result, number);
        }
        result
    }

    fn clamp_to_uint8(&mut self, input: NodeId) -> Argument {
        let (clamped, least, most, result) =
            (self.copy(input), self.float(0.0), self.float(255.0), self.result());
        self.emit(Maxsd, [clamped, least]);
        self.emit(Minsd, [clamped, most]);
        self.emit(Cvtsd2si, [result, clamped]);
        result
    }

    fn clamp_integer_to_uint8(&mut self, input: NodeId) -> Argument {
        let (result, most) = (self.overwritable(input), Immediate(u8::MAX.into()));
        self.emit(Cmp, [result, most]);
        self.note("unsigned, so a negative number is too large");
        self.detour_if(Condition::Above, |this| {
            this.emit(Sar, [result, Immediate(31)]);
            this.emit(Not, [result]);
            this.note("no bits if it was negative, else all");
            this.emit(And, [result, most]);
        });
        result
    }

    fn checked_float64_to_int32(&mut self, input: NodeId, zeros: Zeros) -> Argument {
        let (number, result) = (self.register(input), self.temporary());
        self.convert_exactly(result, number, input, zeros);
        result
    }

    fn checked_float64_to_uint32(&mut self, input: NodeId) -> Argument {
        let (number, result, scratch) = (self.register(input), self.temporary(), self.float_temporary());
        self.emit(Movsd, [scratch, number]);
        self.take_low_word(result, scratch);
        self.convert_unsigned(scratch, result);
        self.emit(Ucomisd, [scratch, number]);
        self.check_unchanged(result, number, input, Zeros::Distinguish);
        result
    }

    fn convert_exactly(&mut self, result: Argument, number: Argument, input: NodeId, zeros: Zeros) {
        self.convert_and_compare(result, number);
        self.check_unchanged(result, number, input, zeros);
    }

    /// Converts to an integer, and compares that with the number.
    fn convert_and_compare(&mut self, integer: Argument, number: Argument) {
        let back = self.float_temporary();
        self.emit(Cvttsd2si, [integer, number]);
        self.emit(Cvtsi2sd, [back, integer]);
        self.emit(Ucomisd, [back, number]);
    }

    /// Follows a comparison of the integer with the number that it was made from.
    fn check_unchanged(&mut self, integer: Argument, number: Argument, input: NodeId, zeros: Zeros) {
        if self.may_be(input, Kinds::NAN) {
            self.deoptimize_if(Condition::Unordered, Reason::LostPrecisionOrNaN);
        }
        self.deoptimize_if(Condition::NotEqual, Reason::LostPrecisionOrNaN);
        if zeros == Zeros::Distinguish && self.may_be(input, Kinds::MINUS_ZERO) {
            let exit = self.exit(Reason::MinusZero);
            self.jump_if_minus_zero(integer, number, exit);
        }
    }

    /// The integer is equal to the number. It keeps its value unless the jump is taken.
    fn jump_if_minus_zero(&mut self, integer: Argument, number: Argument, target: Label) {
        self.emit(Test, [integer, integer]);
        self.detour_if(Condition::ZERO, |this| {
            this.emit(Movmskpd, [integer, number]);
            this.emit(And, [integer, Immediate(1)]);
            this.note("the sign bit");
            this.jump_if(Condition::NOT_ZERO, target);
        });
    }

    /// There is no unsigned `cvtsi2sd`, so this makes the float64 2^52 + `word` from its bits.
    fn convert_unsigned(&mut self, number: Argument, word: Argument) {
        let bias = self.float(TWO_TO_52);
        self.emit(Movd, [number, word]);
        self.emit(Orps, [number, bias]);
        self.note("the bits of 2^52 plus the unsigned word");
        self.emit(Subsd, [number, bias]);
    }

    /// Takes any float64 modulo 2^32.
    fn truncate(&mut self, result: Argument, number: Argument) {
        let rest = self.float_temporary();
        self.emit(Cvttsd2si, [result, number]);
        self.emit(Cmp, [result, Immediate(1)]);
        self.note("only -2^31 overflows, which stands for whatever did not fit");
        self.detour_if(Condition::Overflow, |this| {
            let (scale_down, scale_back) = (this.float(1.0 / TWO_TO_32), this.float(-TWO_TO_32));
            this.emit(Movsd, [rest, number]);
            this.emit(Mulsd, [rest, scale_down]);
            this.emit(Roundsd, [rest, rest, TOWARD_ZERO]);
            this.emit(Mulsd, [rest, scale_back]);
            this.emit(Addsd, [rest, number]);
            this.note("the number without its multiples of 2^32, or NaN if it is not finite");
            this.emit(Roundsd, [rest, rest, TOWARD_ZERO]);
            this.take_low_word(result, rest);
            this.emit(Ucomisd, [rest, rest]);
            this.detour_if(Condition::Unordered, |this| this.emit(Xor, [result, result]));
        });
    }

    /// Takes a whole number up to 2^51 in size modulo 2^32, and overwrites it.
    fn take_low_word(&mut self, result: Argument, number: Argument) {
        let bias = self.float(TWO_TO_52 + TWO_TO_51);
        self.emit(Addsd, [number, bias]);
        self.emit(Movd, [result, number]);
        self.note("the sum's low bits are the integer's");
    }
}
