//! Puts lowering's choices into words.

use super::arithmetic::{Arithmetic, Operands};
use super::truncation::Truncation;
use crate::ir::{Hint, NumberOp, Op, Zeros};
use crate::types::arithmetic::result_type;
use crate::types::{Kinds, Type};

pub fn on_choice(arithmetic: &Arithmetic, operands: Operands, op: &Op) -> Vec<String> {
    use NumberOp::{Add, Divide, Modulus, Multiply, Negate, Subtract};
    let mut remarks = Vec::new();
    let [left, right] = arithmetic.inputs;
    let operand_ranges = match (left.as_number(), right.as_number()) {
        (_, Some(_)) => format!("{{0}} is in {left}"),
        (Some(_), _) => format!("{{1}} is in {right}"),
        _ if arithmetic.op == Negate => format!("{{0}} is in {left}"),
        _ => format!("{{0}} is in {left} and {{1}} in {right}"),
    };
    let fits = arithmetic.truncation.view(result_type(arithmetic.op, left, right)).is(Type::SIGNED32)
        || (operands == Operands::CheckedInt32 && arithmetic.checked_result().is(Type::SIGNED32));
    match (arithmetic.op, operands) {
        (Add | Subtract | Multiply | Divide | Modulus, Operands::Float64)
            if arithmetic.hint == Hint::Number =>
        {
            remarks.push("done in float64: it has met or made numbers that are no Smis".to_owned());
        }
        (_, Operands::Float64) => return remarks,
        (Add | Subtract | Multiply | Negate, _) => remarks.push(match () {
            () if op.effects().guards
                && arithmetic.checked_result().zeros_identified().is(Type::SIGNED32) =>
            {
                format!("cannot overflow, but is checked for -0: {operand_ranges}")
            }
            () if op.effects().guards => format!("overflow check kept: {operand_ranges}"),
            () if fits => format!("overflow check removed: {operand_ranges}"),
            () => "overflow check removed: every use takes only the low 32 bits".to_owned(),
        }),
        (Divide | Modulus, _) if !op.effects().guards => remarks.push(match arithmetic.truncation {
            Truncation::Word32 => {
                "integer division with no checks: every use takes only the low 32 bits".to_owned()
            }
            Truncation::Unused | Truncation::IdentifyZeros | Truncation::Exact => {
                format!("integer division with no checks: {operand_ranges}")
            }
        }),
        (NumberOp::Equal | NumberOp::LessThan | NumberOp::LessThanOrEqual, Operands::Uint32) => {
            remarks.push("compared as unsigned: both sides are uint32".to_owned());
        }
        (_, Operands::Unchanged) => remarks.push(format!("no rounding needed: the operand is {left}")),
        _ => {}
    }
    if matches!(arithmetic.op, Multiply | Divide | Modulus | Negate) && operands != Operands::Float64 {
        let [left, right] = [left, right].map(|ty| ty.zeros_identified().intersect(Type::SIGNED32));
        let can_be_minus_zero = result_type(arithmetic.op, left, right).maybe(Kinds::MINUS_ZERO);
        remarks.push(match (can_be_minus_zero, arithmetic.truncation.zeros()) {
            (false, _) => format!("-0 check removed: {operand_ranges}"),
            (true, Zeros::Identify) => "-0 check removed: no use can tell -0 from 0".to_owned(),
            (true, Zeros::Distinguish) => "-0 check kept: a use could tell -0 from 0".to_owned(),
        });
    }
    remarks
}
