//! What broke a guard's bet.

use bailout_heap::Value;
use bailout_heap::layout::{InstanceType, function};
use bailout_optimizer::ir::Reason;

use super::guards::{Guard, kinds_phrase};
use super::prose::{capitalized, code, count, list};
use super::{shapes, values};
use crate::facts::bets::{Role, Test};
use crate::facts::readings::Readings;
use crate::facts::shapes::Difference;
use crate::report::{Arithmetic, Limit, ValueKind};

pub struct FailedBet<'a> {
    pub guard: &'a Guard<'a>,
    pub readings: &'a Readings,
    pub difference: Option<&'a Difference>,
}

impl FailedBet<'_> {
    /// What happened, in one short sentence.
    pub fn summary(&self) -> String {
        let subject = self.guard.subject();
        let sentence = match &self.guard.bet.test {
            Test::OneOf { .. } if self.readings.shape.is_some() => {
                format!("{subject} had an unexpected shape")
            }
            Test::OneOf { kinds, .. } if kinds[..] == [ValueKind::HeapObject] => {
                format!("{subject} was a small integer")
            }
            Test::OneOf { kinds, shapes } if shapes.is_empty() => {
                format!("{subject} was not {}", kinds_phrase(kinds))
            }
            Test::OneOf { .. } => format!("{subject} was not an object"),
            Test::Same(_) if self.guard.bet.role == Role::Key => "the key was another one".to_owned(),
            Test::Same(_) | Test::ClosureOf(_) => format!("{subject} was not the expected function"),
            Test::IntegerResult(_) => match self.guard.reason {
                Reason::MinusZero => "the result was -0",
                Reason::DivisionByZero => "the divisor was 0",
                Reason::LostPrecision => "the division left a remainder",
                _ => "the result did not fit in a 32-bit integer",
            }
            .to_owned(),
            Test::BigIntResult => match self.guard.reason {
                Reason::DivisionByZero => "the divisor was 0n",
                Reason::BigIntTooBig => "the result was too large for a BigInt",
                _ => "the result did not fit in 64 bits",
            }
            .to_owned(),
            Test::Below(Limit::LongestString) => "the string would have been too long".to_owned(),
            Test::Below(Limit::CodePoint) => format!("{subject} was no code point"),
            Test::Below(Limit::UsualLength) => "the new array's length was not a small one".to_owned(),
            Test::Below(_) => "the index was out of bounds".to_owned(),
            Test::HasElement => "an element was missing".to_owned(),
            Test::KeysInShape => "`for…in` met something other than a plain object".to_owned(),
            Test::UnchangedValue => {
                "a global variable that had never changed was given a new value".to_owned()
            }
            Test::UnchangedShape => "the object changed its shape during `for…in`".to_owned(),
            Test::ArgumentCount => "the list of arguments had changed its length".to_owned(),
            Test::Unreached => "this code had never run before".to_owned(),
            Test::Other => "a guard failed".to_owned(),
        };
        capitalized(&sentence) + "."
    }

    /// The bet, and the values that broke it.
    pub fn explanation(&self) -> String {
        let fact = match &self.guard.bet.test {
            Test::Unreached => Some("the program got there".to_owned()),
            Test::OneOf { kinds, shapes } if shapes.is_empty() => self.wrong_kind(kinds),
            Test::OneOf { .. } => self.wrong_shape(),
            &Test::Same(expected) => self.wrong_value(expected),
            Test::ClosureOf(_) => self.was(0).map(|was| format!("{was}, which was made from other code")),
            &Test::IntegerResult(operator) => self.wrong_result(operator),
            Test::BigIntResult => Some(list(&self.named_operands())).filter(|inputs| !inputs.is_empty()),
            &Test::Below(limit) => self.out_of_bounds(limit),
            Test::HasElement => self.hole(),
            Test::KeysInShape => self.shown(0).map(|object| format!("it was {object}")),
            Test::UnchangedValue => self.was(0),
            Test::UnchangedShape => self.shown(0).map(|object| format!("it had become {object}")),
            Test::ArgumentCount => self.shown(0).map(|length| format!("it was {length}")),
            Test::Other => None,
        };
        format!("{} This time {}.", self.guard.assumption(), fact.as_deref().unwrap_or("that did not hold"))
    }

    fn wrong_kind(&self, kinds: &[ValueKind]) -> Option<String> {
        let (vm, value) = (self.guard.vm, self.readings.value(0)?);
        let aside = match (kinds, vm.as_number(value)) {
            ([ValueKind::Smi], Some(number)) => {
                no_integer(number, Value::SMI_MIN.into(), Value::SMI_MAX.into(), "Smi")
            }
            ([ValueKind::Int32], Some(number)) => {
                no_integer(number, i32::MIN.into(), i32::MAX.into(), "such integer")
            }
            ([ValueKind::Uint32], Some(number)) => no_integer(number, 0.0, u32::MAX.into(), "such integer"),
            ([ValueKind::BigInt64], _) if vm.is_bigint(value) => ", which does not fit".to_owned(),
            ([ValueKind::InternalizedString], _) if vm.is_string(value) => {
                ", a string that was put together while the program ran".to_owned()
            }
            _ => String::new(),
        };
        Some(self.was(0)? + &aside)
    }

    fn wrong_shape(&self) -> Option<String> {
        let vm = self.guard.vm;
        let Some(difference) = self.difference else {
            return Some(self.was(0)? + ", which is not an object");
        };
        let shape = shapes::name(vm, difference.actual);
        let object = match self.was(0) {
            Some(was) => format!("{was}, which has {shape}"),
            None => format!("it had {shape}"),
        };
        let is_one_of_several =
            matches!(&self.guard.bet.test, Test::OneOf { shapes, .. } if shapes.len() > 1);
        let how = shapes::difference(vm, difference, is_one_of_several);
        Some(how.into_iter().fold(object, |object, how| format!("{object}. {how}")))
    }

    fn wrong_value(&self, expected: Value) -> Option<String> {
        let (vm, value) = (self.guard.vm, self.readings.value(0)?);
        let is_function = |value: Value| vm.instance_type(value) == InstanceType::Function;
        let code_of = |closure: Value| vm.heap.field(closure, function::SHARED);
        let aside = match () {
            () if is_function(value) && is_function(expected) && code_of(value) == code_of(expected) => {
                ": the same code, but another closure of it"
            }
            () if is_function(value) && values::value(vm, value) == values::value(vm, expected) => {
                ", but another one"
            }
            () if vm.is_string(value) && vm.is_string(expected) && vm.text(value) == vm.text(expected) => {
                ": the same characters, but in a string that was put together while the program ran"
            }
            () => "",
        };
        Some(self.was(0)? + aside)
    }

    fn named_operands(&self) -> Vec<String> {
        let mut inputs: Vec<String> =
            (0..2).filter(|&index| self.is_named(index)).filter_map(|index| self.was(index)).collect();
        inputs.dedup();
        inputs
    }

    fn wrong_result(&self, operator: Arithmetic) -> Option<String> {
        let inputs = self.named_operands();
        let result = self.readings.result(self.guard.vm, operator).map(values::number);
        match (inputs.is_empty(), result) {
            (false, Some(result)) => Some(format!("{}, which gives {result}", list(&inputs))),
            (false, None) => Some(list(&inputs)),
            (true, result) => Some(format!("the result was {}", result?)),
        }
    }

    fn out_of_bounds(&self, limit: Limit) -> Option<String> {
        let index = self.shown(0)?;
        let size = self.readings.number(self.guard.vm, 1).map(|size| size as u64);
        let container = self.guard.container();
        Some(match (limit, size) {
            (Limit::LongestString, _) => format!("it would have had {index} characters"),
            (Limit::CodePoint | Limit::UsualLength, _) => format!("it was {index}"),
            (Limit::Length, Some(length)) => format!("the index was {index} and the length {length}"),
            (Limit::PastTheEnd, Some(limit)) => format!("the index was {index} and the length {}", limit - 1),
            (Limit::Capacity, Some(room)) if self.guard.is_store() => {
                format!("the index was {index}, and {container} had room for {}", count(room, "element"))
            }
            (Limit::Capacity, _) => format!("the index was {index}, and {container} had no such element"),
            _ => format!("the index was {index}"),
        })
    }

    fn hole(&self) -> Option<String> {
        let Some(index) = self.shown(1) else {
            return Some("it was missing, which V8 calls a hole".to_owned());
        };
        Some(format!("{}, which has nothing at index {index}. V8 calls that a hole", self.was(0)?))
    }

    /// "`a` was 1".
    fn was(&self, index: usize) -> Option<String> {
        let name = self.guard.name(index).and_then(|name| name.phrase()).filter(|_| self.is_named(index));
        Some(format!("{} was {}", name.as_deref().unwrap_or("it"), self.shown(index)?))
    }

    /// A literal is its own name, and "`2` was 2" would say nothing.
    fn is_named(&self, index: usize) -> bool {
        let shown = self.readings.value(index).map(|value| values::value(self.guard.vm, value));
        self.guard.name(index).is_some_and(|name| Some(name.to_string()) != shown)
    }

    fn shown(&self, index: usize) -> Option<String> {
        let (vm, value) = (self.guard.vm, self.readings.value(index)?);
        let text = values::value(vm, value);
        Some(if vm.is_number(value) || vm.is_bigint(value) { text } else { code(&text) })
    }
}

/// Why a number is not one of the integers from `min` to `max`.
fn no_integer(number: f64, min: f64, max: f64, noun: &str) -> String {
    match () {
        () if number.fract() != 0.0 => ", which is not a whole number".to_owned(),
        () if number > max => format!(", and the largest {noun} is {max}"),
        () if number < min => format!(", and the smallest {noun} is {min}"),
        () if number == 0.0 && number.is_sign_negative() => ", which no integer can hold".to_owned(),
        () => ", which would fit, but was stored the way fractions are: in a heap number".to_owned(),
    }
}
