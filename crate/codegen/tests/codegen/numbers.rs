//! Every operator on numbers, at the edges, against Rust's own arithmetic.

use crate::guest::Guest;
use crate::operator::Outcome::{self, Deopt, Float, Tagged, Word};
use crate::operator::Sample;
use bailout_heap::Value;
use bailout_optimizer::ir::{MathFunction, Op, Reason, Zeros};
use bailout_optimizer::types::Type;

const ZEROS: [Zeros; 2] = [Zeros::Distinguish, Zeros::Identify];

fn integers() -> Vec<i32> {
    let sizes = [1, 2, 3, 7, 32, 1000, 65536, 1_000_000_007, Value::SMI_MAX, 1 << 30, i32::MAX];
    sizes.into_iter().flat_map(|size| [size, -size]).chain([0, 31, Value::SMI_MIN - 1, i32::MIN]).collect()
}

pub fn floats() -> Vec<f64> {
    let powers = [30, 31, 32, 51, 52, 53, 63, 83, 85].map(|exponent| 2_f64.powi(exponent));
    let small = [0.0, 5e-324, 0.49999999999999994, 0.5, 1.0, 1.5, 2.5, 254.5, 255.5, 1e10 + 0.75];
    let near_powers = powers.into_iter().flat_map(|power| [power - 1.0, power - 0.5, power, power.next_up()]);
    let sizes = small.into_iter().chain(near_powers).chain([f64::MAX, f64::INFINITY]);
    sizes.flat_map(|size| [size, -size]).chain([f64::NAN, f64::from_bits(0x7ff8_0000_dead_beef)]).collect()
}

/// JavaScript's ToUint32.
pub fn truncated(number: f64) -> Outcome {
    Word(number.trunc().rem_euclid(2_f64.powi(32)) as u32)
}

pub fn exact_int32(number: f64, zeros: Zeros) -> Outcome {
    match number as i32 {
        integer if f64::from(integer) != number => Deopt(Reason::LostPrecisionOrNaN),
        0 if number.is_sign_negative() && zeros == Zeros::Distinguish => Deopt(Reason::MinusZero),
        integer => signed(integer),
    }
}

fn signed(integer: i32) -> Outcome {
    Word(integer as u32)
}

pub fn bit(truth: bool) -> Outcome {
    Word(truth.into())
}

impl Guest {
    fn unary<T: Copy>(&mut self, op: Op, values: &[T], sample: fn(T) -> Sample, rule: impl Fn(T) -> Outcome) {
        let cases: Vec<_> = values.iter().map(|&value| (vec![sample(value)], rule(value))).collect();
        self.try_operator(&op, &cases);
    }

    fn binary<T: Copy>(
        &mut self,
        op: Op,
        values: &[T],
        sample: fn(T) -> Sample,
        rule: impl Fn(T, T) -> Outcome,
    ) {
        let pairs = values.iter().flat_map(|&left| values.iter().map(move |&right| (left, right)));
        let cases: Vec<_> =
            pairs.map(|(left, right)| (vec![sample(left), sample(right)], rule(left, right))).collect();
        self.try_operator(&op, &cases);
    }

    fn signed(&mut self, op: Op, rule: impl Fn(i32, i32) -> Outcome) {
        self.binary(op, &integers(), Sample::int32, rule);
    }

    fn unsigned(&mut self, op: Op, rule: impl Fn(u32, u32) -> Outcome) {
        self.binary(
            op,
            &integers().into_iter().map(i32::cast_unsigned).collect::<Vec<_>>(),
            Sample::uint32,
            rule,
        );
    }

    fn float_pairs(&mut self, op: Op, rule: impl Fn(f64, f64) -> Outcome) {
        let values =
            [0.0, -0.0, 1.0, -1.5, 0.1, 5e-324, f64::MAX, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        self.binary(op, &values, Sample::float, rule);
    }

    fn float(&mut self, op: Op, rule: impl Fn(f64) -> Outcome) {
        self.unary(op, &floats(), Sample::float, rule);
    }
}

#[test]
fn wrapping_arithmetic() {
    let mut guest = Guest::new();
    guest.signed(Op::Word32And, |a, b| signed(a & b));
    guest.signed(Op::Word32Or, |a, b| signed(a | b));
    guest.signed(Op::Word32Xor, |a, b| signed(a ^ b));
    guest.signed(Op::Word32Shl, |a, b| signed(a.wrapping_shl(b as u32)));
    guest.signed(Op::Word32Sar, |a, b| signed(a.wrapping_shr(b as u32)));
    guest.unsigned(Op::Word32Shr, |a, b| Word(a.wrapping_shr(b)));
    guest.signed(Op::Int32Add, |a, b| signed(a.wrapping_add(b)));
    guest.signed(Op::Int32Sub, |a, b| signed(a.wrapping_sub(b)));
    guest.signed(Op::Int32Mul, |a, b| signed(a.wrapping_mul(b)));
    guest.signed(Op::Int32Min, |a, b| signed(a.min(b)));
    guest.signed(Op::Int32Max, |a, b| signed(a.max(b)));
    guest.unary(Op::Int32Abs, &integers(), Sample::int32, |a| signed(a.wrapping_abs()));
    guest.unary(Op::Word32Clz, &integers(), Sample::int32, |a| Word(a.leading_zeros()));
}

#[test]
fn division() {
    let mut guest = Guest::new();
    guest.signed(Op::Int32Div, |a, b| signed(if b == 0 { 0 } else { a.wrapping_div(b) }));
    guest.signed(Op::Int32Mod, |a, b| signed(a.checked_rem(b).unwrap_or(0)));
    guest.unsigned(Op::Uint32Div, |a, b| Word(a.checked_div(b).unwrap_or(0)));
    guest.unsigned(Op::Uint32Mod, |a, b| Word(a.checked_rem(b).unwrap_or(0)));
}

#[test]
fn checked_arithmetic() {
    let mut guest = Guest::new();
    let fitting = |result: Option<i32>| result.map_or(Deopt(Reason::Overflow), signed);
    guest.signed(Op::CheckedInt32Add, |a, b| fitting(a.checked_add(b)));
    guest.signed(Op::CheckedInt32Sub, |a, b| fitting(a.checked_sub(b)));
    for zeros in ZEROS {
        guest.signed(Op::CheckedInt32Mul(zeros), |a, b| match a.checked_mul(b) {
            None => Deopt(Reason::Overflow),
            Some(_) => exact_int32(f64::from(a) * f64::from(b), zeros),
        });
        guest.signed(Op::CheckedInt32Div(zeros), |a, b| match a.checked_rem(b) {
            None if b == 0 => Deopt(Reason::DivisionByZero),
            None => Deopt(Reason::Overflow),
            Some(0) => exact_int32(f64::from(a) / f64::from(b), zeros),
            Some(_) => Deopt(Reason::LostPrecision),
        });
        guest.signed(Op::CheckedInt32Mod(zeros), |a, b| match b {
            0 => Deopt(Reason::DivisionByZero),
            _ => exact_int32(f64::from(a) % f64::from(b), zeros),
        });
    }
    guest.signed(Op::CheckBounds, |index, length| {
        if (index as u32) < length as u32 { signed(index) } else { Deopt(Reason::OutOfBounds) }
    });
}

#[test]
fn comparisons() {
    let mut guest = Guest::new();
    guest.signed(Op::Word32Equal, |a, b| bit(a == b));
    guest.signed(Op::Int32LessThan, |a, b| bit(a < b));
    guest.signed(Op::Int32LessThanOrEqual, |a, b| bit(a <= b));
    guest.unsigned(Op::Uint32LessThan, |a, b| bit(a < b));
    guest.unsigned(Op::Uint32LessThanOrEqual, |a, b| bit(a <= b));
    guest.float_pairs(Op::Float64Equal, |a, b| bit(a == b));
    guest.float_pairs(Op::Float64LessThan, |a, b| bit(a < b));
    guest.float_pairs(Op::Float64LessThanOrEqual, |a, b| bit(a <= b));
    guest.float(Op::TruncateFloat64ToBit, |a| bit(a != 0.0 && !a.is_nan()));
    guest.unary(Op::BooleanNot, &[0, 1], Sample::int32, |a| bit(a == 0));
}

#[test]
fn float_arithmetic() {
    let mut guest = Guest::new();
    guest.float_pairs(Op::Float64Add, |a, b| Float(a + b));
    guest.float_pairs(Op::Float64Sub, |a, b| Float(a - b));
    guest.float_pairs(Op::Float64Mul, |a, b| Float(a * b));
    guest.float_pairs(Op::Float64Div, |a, b| Float(a / b));
    let unless_nan = |a: f64, b: f64, result| Float(if a.is_nan() || b.is_nan() { f64::NAN } else { result });
    guest.float_pairs(Op::Float64Min, |a, b| unless_nan(a, b, std::cmp::min_by(a, b, f64::total_cmp)));
    guest.float_pairs(Op::Float64Max, |a, b| unless_nan(a, b, std::cmp::max_by(a, b, f64::total_cmp)));
    guest.float_pairs(Op::Float64Call(MathFunction::Atan2), |a, b| Float(a.atan2(b)));
    guest.float(Op::Float64Call(MathFunction::Sin), |a| Float(a.sin()));
    guest.float(Op::Float64Neg, |a| Float(-a));
    guest.float(Op::Float64Abs, |a| Float(a.abs()));
    guest.float(Op::Float64Sqrt, |a| Float(a.sqrt()));
    guest.float(Op::Float64RoundDown, |a| Float(a.floor()));
    guest.float(Op::Float64RoundUp, |a| Float(a.ceil()));
    guest.float(Op::Float64RoundTruncate, |a| Float(a.trunc()));
    guest.float(Op::Float64Round, |a| Float(if a.fract() == -0.5 { a.ceil() } else { a.round() }));
    guest.float(Op::Float64Fround, |a| Float(f64::from(a as f32)));
    guest.float(Op::Float64SilenceNaN, Float);
}

#[test]
fn float_remainders() {
    let large = [2_f64.powi(32), 2_f64.powi(53), 1e9 + 7.0, 1e300, f64::INFINITY, f64::NAN];
    let divisors = [0.0, -0.0, 0.1, 0.5, 1.0, 3.0, -7.0].into_iter().chain(large);
    let cases = divisors.flat_map(|divisor: f64| {
        // Just below a multiple, the quotient is closest to rounding up.
        let near_multiples = [1.0, 5.0, 9_007_199.0, 3_002_399_751_580_330.0]
            .map(|factor| (factor * divisor).abs().next_down());
        let dividends = floats().into_iter().chain(near_multiples);
        dividends.map(move |dividend| {
            (vec![Sample::float(dividend), Sample::float(divisor)], Float(dividend % divisor))
        })
    });
    Guest::new().try_operator(&Op::Float64Call(MathFunction::Mod), &cases.collect::<Vec<_>>());
}

#[test]
fn conversions_from_integers() {
    let mut guest = Guest::new();
    let all = integers();
    let unsigned: Vec<u32> = all.iter().map(|&integer| integer as u32).collect();
    let smis: Vec<i32> = all.iter().copied().filter(|&integer| Value::try_smi(integer).is_some()).collect();
    guest.unary(Op::ChangeInt31ToTaggedSigned, &smis, Sample::int32, |a| Tagged(a.into()));
    guest.unary(Op::ChangeTaggedSignedToInt32, &smis, |a| Sample::tagged(Value::smi(a), Type::SMI), signed);
    guest.unary(Op::ChangeInt32ToTagged, &all, Sample::int32, |a| Tagged(a.into()));
    guest.unary(Op::ChangeUint32ToTagged, &unsigned, Sample::uint32, |a| Tagged(a.into()));
    guest.unary(Op::ChangeInt32ToFloat64, &all, Sample::int32, |a| Float(a.into()));
    guest.unary(Op::ChangeUint32ToFloat64, &unsigned, Sample::uint32, |a| Float(a.into()));
    guest.unary(Op::Int32ToUint8Clamped, &[&all[..], &[254, 255, 256]].concat(), Sample::int32, |a| {
        signed(a.clamp(0, 255))
    });
    guest.unary(Op::ChangeBitToInt32, &[0, 1], Sample::int32, signed);
    guest.unary(Op::ChangeBitToTagged, &[0, 1], Sample::int32, |a| Word(Value::boolean(a == 1).0));
    guest.unary(Op::CheckedInt32ToTaggedSigned, &all, Sample::int32, |a| {
        Value::try_smi(a).map_or(Deopt(Reason::LostPrecision), |smi| Word(smi.0))
    });
    guest.unary(Op::CheckedUint32ToInt32, &unsigned, Sample::uint32, |a| {
        i32::try_from(a).map_or(Deopt(Reason::LostPrecision), signed)
    });
}

#[test]
fn conversions_from_floats() {
    let mut guest = Guest::new();
    guest.float(Op::ChangeFloat64ToTagged, Tagged);
    guest.float(Op::TruncateFloat64ToWord32, truncated);
    guest.float(Op::Float64ToUint8Clamped, |a| Word((a.round_ties_even() as u8).into()));
    guest.unary(Op::ChangeFloat64ToInt32, &integers(), |a| Sample::float(a.into()), signed);
    for zeros in ZEROS {
        guest.float(Op::CheckedFloat64ToInt32(zeros), |a| exact_int32(a, zeros));
    }
    guest.float(Op::CheckedFloat64ToUint32, |a| match a as u32 {
        integer if f64::from(integer) != a => Deopt(Reason::LostPrecisionOrNaN),
        0 if a.is_sign_negative() => Deopt(Reason::MinusZero),
        integer => Word(integer),
    });
}
