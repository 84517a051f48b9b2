//! Arithmetic on BigInts, and comparing them with other values.

use super::MOST_BITS;
use crate::{Abrupt, Result, Value, View, Vm};
use bailout_bytecode::Opcode;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};
use std::cmp::Ordering;
use strum::VariantArray;

/// Why an operator has no result.
#[derive(Clone, Copy)]
enum Fault {
    DivisionByZero,
    NegativeExponent,
    TooBig,
    UnsignedShift,
}

impl Vm {
    /// An arithmetic operator on two numerics, of which at least one is a BigInt. One with a single
    /// operand gets it twice.
    pub(crate) fn bigint_arithmetic(&mut self, operator: Opcode, left: Value, right: Value) -> Result<Value> {
        if !self.is_bigint(left) || !self.is_bigint(right) {
            return Err(self.mixed_bigint());
        }
        self.try_bigint_arithmetic(operator, left, right)?.map_err(|fault| match fault {
            Fault::DivisionByZero => self.range_error("Division by zero"),
            Fault::NegativeExponent => self.range_error("Exponent must be non-negative"),
            Fault::TooBig => self.bigint_too_big(),
            Fault::UnsignedShift => self.type_error("BigInts have no unsigned right shift, use >> instead"),
        })
    }

    pub(crate) fn mixed_bigint(&mut self) -> Abrupt {
        self.type_error("Cannot mix BigInt and other types, use explicit conversions")
    }

    /// For optimized code, which has checked both operands. Gives Smi 0 where the operator would throw.
    pub fn bigint_arithmetic_for_machine(&mut self, opcode: u32, left: Value, right: Value) -> Result<Value> {
        let Some(&operator) = Opcode::VARIANTS.get(opcode as usize) else {
            return Err(self.corrupt("machine code named an operator that does not exist"));
        };
        Ok(self.scope(|vm| vm.try_bigint_arithmetic(operator, left, right))?.unwrap_or(Value::smi(0)))
    }

    /// How a BigInt compares with any primitive. `None` for NaN, and for a string that is no integer.
    pub fn compare_bigint(&mut self, left: Value, right: Value) -> Result<Option<Ordering>> {
        match self.view(right) {
            View::BigInt => self.bigint_order(left, right).map(Some),
            View::String => Ok(self.parse_bigint(right)?.map(|right| self.bigint(left).as_ref().cmp(&right))),
            _ => {
                let number = self.to_number(right)?;
                Ok(match BigInt::from_f64(number.floor()) {
                    Some(floor) => number
                        .floor()
                        .partial_cmp(&number)
                        .map(|by_fraction| self.bigint(left).as_ref().cmp(&floor).then(by_fraction)),
                    None => 0.0.partial_cmp(&number),
                })
            }
        }
    }

    pub fn bigint_order(&mut self, left: Value, right: Value) -> Result<Ordering> {
        if let (Some(left), Some(right)) = (self.as_bigint64(left), self.as_bigint64(right)) {
            return Ok(left.cmp(&right));
        }
        self.poll_for_pass(self.bigint(left).bits() as u32 / 32)?;
        Ok(self.bigint(left).cmp(&self.bigint(right)))
    }

    fn try_bigint_arithmetic(
        &mut self,
        operator: Opcode,
        left: Value,
        right: Value,
    ) -> Result<std::result::Result<Value, Fault>> {
        if let (Some(left), Some(right)) = (self.as_bigint64(left), self.as_bigint64(right))
            && let Some(result) = in_64_bits(operator, left, right)
        {
            return self.new_bigint64(result).map(Ok);
        }
        self.poll_for_product(left, right)?;
        let result = in_full(operator, &self.bigint(left), &self.bigint(right));
        match result {
            Ok(result) if result.bits() > MOST_BITS => Ok(Err(Fault::TooBig)),
            Ok(result) => {
                // A power is slow although its operands are short.
                self.poll_for_pass(result.bits() as u32)?;
                self.new_bigint(result).map(Ok)
            }
            Err(fault) => Ok(Err(fault)),
        }
    }
}

/// `None` if the result does not fit or does not exist.
#[inline]
fn in_64_bits(operator: Opcode, left: i64, right: i64) -> Option<i64> {
    let count = u32::try_from(right).ok();
    match operator {
        Opcode::Add => left.checked_add(right),
        Opcode::Subtract => left.checked_sub(right),
        Opcode::Multiply => left.checked_mul(right),
        Opcode::Divide => left.checked_div(right),
        Opcode::Modulus => left.checked_rem(right),
        Opcode::Exponentiate => left.checked_pow(count?),
        Opcode::BitwiseAnd => Some(left & right),
        Opcode::BitwiseOr => Some(left | right),
        Opcode::BitwiseXor => Some(left ^ right),
        Opcode::ShiftLeft => left.checked_shl(count?).filter(|shifted| shifted >> right == left),
        Opcode::ShiftRight => left.checked_shr(count?),
        Opcode::Negate => left.checked_neg(),
        Opcode::BitwiseNot => Some(!left),
        Opcode::Increment => left.checked_add(1),
        Opcode::Decrement => left.checked_sub(1),
        _ => None,
    }
}

/// Declines what is sure to be too big. The caller checks the result.
fn in_full(operator: Opcode, left: &BigInt, right: &BigInt) -> std::result::Result<BigInt, Fault> {
    Ok(match operator {
        Opcode::Add => left + right,
        Opcode::Subtract => left - right,
        Opcode::Multiply if left.bits() + right.bits() > MOST_BITS + 1 => return Err(Fault::TooBig),
        Opcode::Multiply => left * right,
        Opcode::Divide | Opcode::Modulus if right.is_zero() => return Err(Fault::DivisionByZero),
        Opcode::Divide => left / right,
        Opcode::Modulus => left % right,
        Opcode::Exponentiate => power(left, right)?,
        Opcode::BitwiseAnd => left & right,
        Opcode::BitwiseOr => left | right,
        Opcode::BitwiseXor => left ^ right,
        Opcode::ShiftLeft | Opcode::ShiftRight => {
            let count = right.magnitude().to_u64().unwrap_or(u64::MAX).min(MOST_BITS + 1);
            if (operator == Opcode::ShiftLeft) == right.is_negative() { left >> count } else { left << count }
        }
        Opcode::ShiftRightLogical => return Err(Fault::UnsignedShift),
        Opcode::Negate => -left,
        Opcode::BitwiseNot => !left,
        Opcode::Increment => left + 1,
        Opcode::Decrement => left - 1,
        _ => unreachable!("{operator} is no arithmetic"),
    })
}

fn power(base: &BigInt, exponent: &BigInt) -> std::result::Result<BigInt, Fault> {
    if exponent.is_negative() {
        return Err(Fault::NegativeExponent);
    }
    match exponent.to_u32() {
        Some(exponent) if base.bits().saturating_sub(1) * u64::from(exponent) <= MOST_BITS => {
            Ok(base.pow(exponent))
        }
        // Of 0, 1 and -1, only whether the exponent is odd matters.
        None if base.bits() <= 1 => Ok(base.pow(2 + u32::from(exponent.bit(0)))),
        _ => Err(Fault::TooBig),
    }
}
