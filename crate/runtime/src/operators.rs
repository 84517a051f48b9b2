//! JavaScript's operators, on operands of any type.

use crate::{Hint, Key, Result, Value, View, Vm, number};
use bailout_bytecode::Opcode;
use bailout_heap::are_equal;
use std::cmp::Ordering::{self, Equal, Greater, Less};

impl Vm {
    /// Any operator that gathers [`crate::feedback::Seen`]. One with a single operand ignores `right`.
    pub(crate) fn operate(&mut self, operator: Opcode, left: Value, right: Value) -> Result<Value> {
        let ordered = |vm: &mut Vm, wanted: [Ordering; 2]| {
            Ok(Value::boolean(vm.compare(left, right)?.is_some_and(|order| wanted.contains(&order))))
        };
        match operator {
            Opcode::Add => self.add(left, right),
            Opcode::ToString => self.to_string(left),
            Opcode::Equal => self.loose_equals(left, right).map(Value::boolean),
            Opcode::StrictEqual => self.strict_equals(left, right).map(Value::boolean),
            Opcode::LessThan => ordered(self, [Less; 2]),
            Opcode::LessThanOrEqual => ordered(self, [Less, Equal]),
            Opcode::GreaterThan => ordered(self, [Greater; 2]),
            Opcode::GreaterThanOrEqual => ordered(self, [Greater, Equal]),
            Opcode::ToNumber | Opcode::ToNumeric if self.is_number(left) => Ok(left),
            Opcode::ToNumber => self.to_number(left).and_then(|number| self.number(number)),
            Opcode::ToNumeric => self.to_numeric(left).and_then(|numeric| match self.as_number(numeric) {
                Some(number) => self.number(number),
                None => Ok(numeric),
            }),
            Opcode::Negate | Opcode::Increment | Opcode::Decrement | Opcode::BitwiseNot => {
                self.unary(operator, left)
            }
            _ => self.binary(operator, left, right),
        }
    }

    fn unary(&mut self, operator: Opcode, operand: Value) -> Result<Value> {
        let operand = self.to_numeric(operand)?;
        let Some(number) = self.as_number(operand) else {
            return self.bigint_arithmetic(operator, operand, operand);
        };
        self.number(match operator {
            Opcode::Negate => -number,
            Opcode::Increment => number + 1.0,
            Opcode::Decrement => number - 1.0,
            _ => f64::from(!number::to_int32(number)),
        })
    }

    fn binary(&mut self, operator: Opcode, left: Value, right: Value) -> Result<Value> {
        let (left, right) = (self.to_numeric(left)?, self.to_numeric(right)?);
        match (self.as_number(left), self.as_number(right)) {
            (Some(left), Some(right)) => self.number(arithmetic(operator, left, right)),
            _ => self.bigint_arithmetic(operator, left, right),
        }
    }

    pub fn strict_equals(&mut self, left: Value, right: Value) -> Result<bool> {
        if let (Some(left), Some(right)) = (self.as_number(left), self.as_number(right)) {
            return Ok(left == right);
        }
        if self.is_bigint(left) && self.is_bigint(right) {
            return self.bigint_order(left, right).map(Ordering::is_eq);
        }
        if left == right || !self.is_string(left) || !self.is_string(right) {
            return Ok(left == right);
        }
        let both_internalized =
            [left, right].iter().all(|&string| self.shape_of(string) == Value::INTERNALIZED_STRING_SHAPE);
        if both_internalized || self.string_length(left) != self.string_length(right) {
            return Ok(false);
        }
        let (left, right) = (self.flatten(left)?, self.flatten(right)?);
        Ok(are_equal(self.units(left), self.units(right)))
    }

    pub fn same_value(&mut self, left: Value, right: Value) -> Result<bool> {
        match (self.as_number(left), self.as_number(right)) {
            (Some(left), Some(right)) => {
                Ok(left.to_bits() == right.to_bits() || (left.is_nan() && right.is_nan()))
            }
            _ => self.strict_equals(left, right),
        }
    }

    pub fn same_value_zero(&mut self, left: Value, right: Value) -> Result<bool> {
        let is_nan = |value| self.as_number(value).is_some_and(f64::is_nan);
        Ok((is_nan(left) && is_nan(right)) || self.strict_equals(left, right)?)
    }

    pub fn instance_of(&mut self, value: Value, constructor: Value) -> Result<bool> {
        if !self.is_receiver(constructor) {
            return Err(self.type_error("Right-hand side of 'instanceof' is not an object"));
        }
        let test = self.get(constructor, self.names.has_instance)?;
        if !test.is_nullish() {
            return self.call(test, constructor, &[value]).map(|answer| self.to_boolean(answer));
        }
        if !self.is_callable(constructor) {
            return Err(self.type_error("Right-hand side of 'instanceof' is not callable"));
        }
        self.ordinary_has_instance(constructor, value)
    }

    pub fn ordinary_has_instance(&mut self, constructor: Value, value: Value) -> Result<bool> {
        if let Some(target) = self.bound_target(constructor) {
            return self.nested(|vm| vm.instance_of(value, target));
        }
        if !self.is_callable(constructor) || !self.is_receiver(value) {
            return Ok(false);
        }
        let prototype = self.get(constructor, self.names.prototype)?;
        if !self.is_receiver(prototype) {
            let shown = self.display(prototype);
            return Err(
                self.type_error(format!("Function has non-object prototype '{shown}' in instanceof check"))
            );
        }
        self.is_instance(value, prototype)
    }

    /// The `in` operator.
    pub(crate) fn has_keyed(&mut self, key: Value, object: Value) -> Result<bool> {
        if !self.is_receiver(object) {
            let (key, object) = (self.display(key), self.display(object));
            return Err(
                self.type_error(format!("Cannot use 'in' operator to search for '{key}' in {object}"))
            );
        }
        let key: Key = self.to_key(key)?;
        self.has(object, key)
    }

    fn add(&mut self, left: Value, right: Value) -> Result<Value> {
        let (left, right) =
            (self.to_primitive(left, Hint::Default)?, self.to_primitive(right, Hint::Default)?);
        if self.is_string(left) || self.is_string(right) {
            let (left, right) = (self.to_string(left)?, self.to_string(right)?);
            return self.concat(left, right);
        }
        self.binary(Opcode::Add, left, right)
    }

    fn compare(&mut self, left: Value, right: Value) -> Result<Option<Ordering>> {
        let (left, right) = (self.to_primitive(left, Hint::Number)?, self.to_primitive(right, Hint::Number)?);
        if self.is_string(left) && self.is_string(right) {
            let (left, right) = (self.flatten(left)?, self.flatten(right)?);
            return Ok(Some(self.units(left).cmp(self.units(right))));
        }
        match (self.is_bigint(left), self.is_bigint(right)) {
            (true, _) => self.compare_bigint(left, right),
            (false, true) => Ok(self.compare_bigint(right, left)?.map(Ordering::reverse)),
            (false, false) => Ok(self.to_number(left)?.partial_cmp(&self.to_number(right)?)),
        }
    }

    fn loose_equals(&mut self, mut left: Value, mut right: Value) -> Result<bool> {
        if left.is_nullish() || right.is_nullish() {
            return Ok(left.is_nullish() && right.is_nullish());
        }
        if self.is_receiver(left) != self.is_receiver(right) {
            (left, right) =
                (self.to_primitive(left, Hint::Default)?, self.to_primitive(right, Hint::Default)?);
        }
        match (self.view(left), self.view(right)) {
            (View::String, View::String) => self.strict_equals(left, right),
            (
                View::Number(_) | View::Boolean(_) | View::String,
                View::Number(_) | View::Boolean(_) | View::String,
            ) => Ok(self.to_number(left)? == self.to_number(right)?),
            (View::BigInt, other) | (other, View::BigInt)
                if !matches!(other, View::Symbol | View::Null | View::Undefined) =>
            {
                Ok(self.compare(left, right)? == Some(Ordering::Equal))
            }
            _ => Ok(left == right),
        }
    }
}

/// A binary operator on numbers.
#[inline(always)]
pub(crate) fn arithmetic(operator: Opcode, left: f64, right: f64) -> f64 {
    let bits =
        |combine: fn(i32, i32) -> i32| f64::from(combine(number::to_int32(left), number::to_int32(right)));
    match operator {
        Opcode::Add => left + right,
        Opcode::Subtract => left - right,
        Opcode::Multiply => left * right,
        Opcode::Divide => left / right,
        Opcode::Modulus => number::modulus(left, right),
        Opcode::Exponentiate => number::power(left, right),
        Opcode::BitwiseAnd => bits(|left, right| left & right),
        Opcode::BitwiseOr => bits(|left, right| left | right),
        Opcode::BitwiseXor => bits(|left, right| left ^ right),
        Opcode::ShiftLeft => bits(|left, count| left << (count & 31)),
        Opcode::ShiftRight => bits(|left, count| left >> (count & 31)),
        Opcode::ShiftRightLogical => {
            f64::from(number::to_int32(left).cast_unsigned() >> (number::to_int32(right) & 31))
        }
        _ => unreachable!("{operator} is no arithmetic"),
    }
}

/// V8 does not ask whether a float64 result is whole, so `1.5 + 1.5` is a heap number and counts as one
/// in feedback. An operand that is boxed only for being wider than 31 bits is a Smi in Node.
#[inline(always)]
pub(crate) fn boxes_result(operator: Opcode, operands: [(Value, f64); 2]) -> bool {
    use Opcode::{Add, Decrement, Divide, Exponentiate, Increment, Modulus, Multiply, Negate, Subtract};
    let is_float = |(value, number): (Value, f64)| {
        !value.is_smi() && (Value::exact_smi(number).is_some() || f64::from(number as i32) != number)
    };
    match operator {
        Exponentiate => true,
        Add | Subtract | Multiply | Divide | Modulus | Negate | Increment | Decrement => {
            operands.into_iter().any(is_float)
        }
        _ => false,
    }
}
