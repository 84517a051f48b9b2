//! The operations of the `Number` operator: what each computes, and the type of its result.
//!
//! An operand declared `i32` is taken modulo 2^32 first. In a type rule, an operand's name stands for its type.

use crate::types::arithmetic::*;
use crate::types::{Kinds, Type};
use bailout_speculation::number::{modulus, to_int32};
use strum::{Display, VariantArray};

macro_rules! number_operators {
    ($(#[doc = $doc:literal] $name:ident($($operand:ident),+: $Operand:ty) = $value:expr, type: $type:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
        #[strum(prefix = "Number")]
        pub enum NumberOp {
            $(#[doc = $doc] $name,)+
        }

        impl NumberOp {
            pub fn description(self) -> &'static str {
                match self {
                    $(Self::$name => $doc.trim_start(),)+
                }
            }

            pub fn arity(self) -> usize {
                match self {
                    $(Self::$name => [$(stringify!($operand)),+].len(),)+
                }
            }

            /// Whether it reads only the low 32 bits of its operands.
            pub fn truncates_inputs(self) -> bool {
                match self {
                    $(Self::$name => <$Operand>::IS_TRUNCATED,)+
                }
            }

            /// The exact result, as a type with one value. A unary operation ignores `right`.
            pub fn evaluate(self, left: f64, right: f64) -> Type {
                match self {
                    $(Self::$name => {
                        let [$($operand,)+ ..] = [left, right].map(<$Operand>::of);
                        Type::from($value)
                    })+
                }
            }

            /// Each operand has at least one value, and only numbers.
            #[allow(unused_variables, reason = "a rule need not look at the operands")]
            pub(crate) fn type_rule(self, left: Type, right: Type) -> Type {
                match self {
                    $(Self::$name => {
                        let [$($operand,)+ ..] = [left, right];
                        $type
                    })+
                }
            }
        }
    };
}

number_operators! {
    /// Adds two numbers.
    Add(a, b: f64) = a + b, type: add(a, b);
    /// Subtracts two numbers.
    Subtract(a, b: f64) = a - b, type: add(a, negate(b));
    /// Multiplies two numbers.
    Multiply(a, b: f64) = a * b, type: multiply(a, b);
    /// Divides two numbers.
    Divide(a, b: f64) = a / b, type: divide(a, b);
    /// The remainder, with the sign of the dividend.
    Modulus(a, b: f64) = modulus(a, b), type: remainder(a, b);
    /// Changes a number's sign.
    Negate(a: f64) = -a, type: negate(a);
    /// Bitwise and of two numbers taken as int32.
    BitwiseAnd(a, b: i32) = a & b, type: and(as_int32(a), as_int32(b));
    /// Bitwise or of two numbers taken as int32.
    BitwiseOr(a, b: i32) = a | b, type: or(as_int32(a), as_int32(b));
    /// Bitwise exclusive or of two numbers taken as int32.
    BitwiseXor(a, b: i32) = a ^ b, type: or(as_int32(a), as_int32(b));
    /// JavaScript's <<, which takes its count modulo 32.
    ShiftLeft(a, count: i32) = a.wrapping_shl(count as u32), type: shift_left(a, count);
    /// JavaScript's >>, which takes its count modulo 32.
    ShiftRight(a, count: i32) = a.wrapping_shr(count as u32), type: shift_right(a, count, Type::SIGNED32);
    /// JavaScript's >>>, whose result is a uint32.
    ShiftRightLogical(a, count: i32) = (a as u32).wrapping_shr(count as u32),
        type: shift_right(a, count, Type::UNSIGNED32);
    /// Whether two numbers are equal.
    Equal(a, b: f64) = a == b, type: Type::boolean(ordinary(a).overlaps(ordinary(b)), true);
    /// Compares two numbers with <.
    LessThan(a, b: f64) = a < b,
        type: Type::boolean(a.min() < b.max(), a.union(b).maybe(Kinds::NAN) || a.max() >= b.min());
    /// Compares two numbers with <=.
    LessThanOrEqual(a, b: f64) = a <= b,
        type: Type::boolean(a.min() <= b.max(), a.union(b).maybe(Kinds::NAN) || a.max() > b.min());
    /// Math.abs.
    Abs(a: f64) = a.abs(), type: absolute(a);
    /// Math.floor.
    Floor(a: f64) = a.floor(), type: round(a, false);
    /// Math.ceil.
    Ceil(a: f64) = a.ceil(), type: round(a, true);
    /// Math.round.
    Round(a: f64) = if a.ceil() - 0.5 > a { a.ceil() - 1.0 } else { a.ceil() }, type: round(a, true);
    /// Math.trunc.
    Trunc(a: f64) = a.trunc(), type: round(a, true);
    /// Math.sqrt.
    Sqrt(a: f64) = a.sqrt(), type: square_root(a);
    /// Math.fround.
    Fround(a: f64) = f64::from(a as f32), type: Type::NUMBER.without(Kinds::NAN).or(a.kinds() & Kinds::NAN);
    /// Math.min of two numbers.
    Min(a, b: f64) = if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::min_by(a, b, f64::total_cmp) },
        type: extreme(a, b, f64::min);
    /// Math.max of two numbers.
    Max(a, b: f64) = if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::max_by(a, b, f64::total_cmp) },
        type: extreme(a, b, f64::max);
    /// Math.imul.
    Imul(a, b: i32) = a.wrapping_mul(b), type: wrapping_product(a, b);
    /// Math.clz32.
    Clz32(a: i32) = a.leading_zeros(), type: Type::integers(0.0, 32.0);
}

trait Operand {
    const IS_TRUNCATED: bool;

    fn of(number: f64) -> Self;
}

impl Operand for f64 {
    const IS_TRUNCATED: bool = false;

    fn of(number: f64) -> f64 {
        number
    }
}

impl Operand for i32 {
    const IS_TRUNCATED: bool = true;

    fn of(number: f64) -> i32 {
        to_int32(number)
    }
}
