//! Equality, order and type tests.

use super::operators::{SEEN_NUMBERS, SEEN_STRINGS};
use super::{Builder, Built};
use crate::ir::{Class, Hint, NodeId, NumberOp, Op, Reason};
use crate::types::{Kinds, Type};
use bailout_bytecode::TypeName;
use bailout_heap::Value;
use bailout_speculation::feedback::{CallTarget, Seen};

const TYPE_NAMES: [TypeName; 8] = {
    use TypeName::*;
    [Undefined, Boolean, Number, String, Symbol, Object, Function, BigInt]
};

impl Builder<'_, '_> {
    pub(super) fn is(&mut self, value: NodeId, class: Class) -> NodeId {
        self.emit(Op::ObjectIs(class), &[value])
    }

    pub(super) fn is_oddball(&mut self, value: NodeId, oddball: Value) -> NodeId {
        let oddball = self.oddball(oddball);
        self.emit(Op::ReferenceEqual, &[value, oddball])
    }

    pub(super) fn test_type_of(&mut self, value: NodeId, name: TypeName) -> NodeId {
        match class_named(name) {
            Some(class) => self.is(value, class),
            None => self.is_oddball(value, Value::UNDEFINED),
        }
    }

    pub(super) fn type_name(&mut self, value: NodeId) -> Built {
        let ty = self.ty(value);
        let fits =
            |name: &&TypeName| ty.is(class_named(**name).map_or(Type::of(Kinds::UNDEFINED), Class::ty));
        match TYPE_NAMES.iter().find(fits).and_then(|name| self.compilation.broker.intern(&name.to_string()))
        {
            Some(name) => Ok(self.constant(name)),
            None => self.harmless_generic(),
        }
    }

    /// `a > b` is built as `b < a`, once both are numbers.
    pub(super) fn order(&mut self, op: NumberOp, swapped: bool) -> Built {
        let seen = self.seen(Reason::UnreachedCompareOperation)?;
        if Seen::BIGINTS.contains(seen) {
            return Ok(self.compare_bigints(op, swapped, seen));
        }
        let Some(mut numbers) = self.numbers(seen, false) else {
            return if SEEN_STRINGS.contains(seen) {
                self.order_strings(op, swapped)
            } else {
                self.on_any_values(seen)
            };
        };
        if swapped {
            numbers.reverse();
        }
        Ok(self.number_operation(op, seen, &numbers))
    }

    pub(super) fn equal(&mut self, left: NodeId, right: NodeId, strict: bool) -> Built {
        let by_identity = |ty: Type| !ty.maybe(Kinds::NUMBER | Kinds::STRING | Kinds::BIGINT);
        if strict && (by_identity(self.ty(left)) || by_identity(self.ty(right))) {
            return Ok(self.emit(Op::ReferenceEqual, &[left, right]));
        }
        let seen = self.seen(Reason::UnreachedCompareOperation)?;
        if SEEN_NUMBERS.contains(seen)
            && let Some(numbers) = self.numbers(seen, false)
        {
            return Ok(self.number_operation(NumberOp::Equal, seen, &numbers));
        }
        if !strict && (self.ty(left).only(Kinds::NULLISH) || self.ty(right).only(Kinds::NULLISH)) {
            return self.loose_equal_on_any_values(left, right);
        }
        let (class, op) = match seen {
            Seen::INTERNALIZED_STRING => (Class::InternalizedString, Op::ReferenceEqual),
            Seen::RECEIVER => (Class::Receiver, Op::ReferenceEqual),
            Seen::SYMBOL => (Class::Symbol, Op::ReferenceEqual),
            _ if SEEN_STRINGS.contains(seen) => (Class::String, Op::StringEqual),
            _ if Seen::BIGINTS.contains(seen) => {
                return Ok(self.compare_bigints(NumberOp::Equal, false, seen));
            }
            _ if (Seen::RECEIVER | Seen::NULLISH).contains(seen) => {
                return self.equal_objects_or_nullish(left, right, strict);
            }
            _ if strict => return self.strict_equal_on_any_values(left, right),
            _ if (SEEN_NUMBERS | Seen::BOOLEAN).contains(seen) => {
                let numbers = [self.number_or_boolean(left)?, self.number_or_boolean(right)?];
                return Ok(self.exact(NumberOp::Equal, &numbers));
            }
            _ => return self.loose_equal_on_any_values(left, right),
        };
        // Under ===, one object or symbol is enough to make it a matter of identity.
        let one_decides = strict && matches!(class, Class::Receiver | Class::Symbol);
        let operands = [self.check(left, class), if one_decides { right } else { self.check(right, class) }];
        Ok(self.emit(op, &operands))
    }

    fn number_or_boolean(&mut self, value: NodeId) -> Built {
        let is_boolean = self.is(value, Class::Boolean);
        let convert = |builder: &mut Self| {
            let truth = builder.pin(value, Type::BOOLEAN);
            builder.choose(truth, |builder| Ok(builder.number(1)), |builder| Ok(builder.number(0)))
        };
        self.choose(is_boolean, convert, |builder| Ok(builder.speculate_number(value)))
    }

    fn equal_objects_or_nullish(&mut self, left: NodeId, right: NodeId, strict: bool) -> Built {
        let same = |builder: &mut Self| Ok(builder.emit(Op::ReferenceEqual, &[left, right]));
        for &operand in &[left, right][..if strict { 1 } else { 2 }] {
            let is_nullish = self.is(operand, Class::Nullish);
            self.choose(
                is_nullish,
                |_| Ok(operand),
                |builder| {
                    builder.check(operand, Class::Receiver);
                    Ok(operand)
                },
            )?;
        }
        if strict {
            return same(self);
        }
        let is_nullish = self.is(left, Class::Nullish);
        self.choose(is_nullish, |builder| Ok(builder.is(right, Class::Nullish)), same)
    }

    /// Only numbers, strings and BigInts can be equal without being the same word.
    fn strict_equal_on_any_values(&mut self, left: NodeId, right: NodeId) -> Built {
        // Asking first about the side whose type is known lets most of the tests fold away.
        let (first, second) = if self.ty(right).is(self.ty(left)) { (right, left) } else { (left, right) };
        let mut arms = Vec::new();
        let by_contents = [
            (Class::Number, Op::Number(NumberOp::Equal, Hint::Number)),
            (Class::String, Op::StringEqual),
            (Class::BigInt, Op::BigIntEqual),
        ];
        let rest = by_contents.into_iter().try_for_each(|(class, op)| {
            let first_is = self.is(first, class);
            self.case(&mut arms, first_is, |builder| {
                let second_is = builder.is(second, class);
                let compare = |builder: &mut Self| {
                    let operands = [builder.pin(first, class.ty()), builder.pin(second, class.ty())];
                    Ok(builder.emit(op, &operands))
                };
                builder.choose(second_is, compare, |builder| Ok(builder.oddball(Value::FALSE)))
            })
        });
        let same = rest.map(|()| self.emit(Op::ReferenceEqual, &[left, right]));
        self.finish_arm(&mut arms, same);
        self.join(arms)
    }

    /// Objects, null and undefined compare without a call; the rest may convert.
    fn loose_equal_on_any_values(&mut self, left: NodeId, right: NodeId) -> Built {
        let mut arms = Vec::new();
        let rest = [(left, right), (right, left)].into_iter().try_for_each(|(one, other)| {
            let is_nullish = self.is(one, Class::Nullish);
            self.case(&mut arms, is_nullish, |builder| Ok(builder.is(other, Class::Nullish)))
        });
        let rest = rest.and_then(|()| {
            let left_is_object = self.is(left, Class::Receiver);
            let right_is_object = |builder: &mut Self| Ok(builder.is(right, Class::Receiver));
            let both =
                self.choose(left_is_object, right_is_object, |builder| Ok(builder.oddball(Value::FALSE)))?;
            let same = |builder: &mut Self| Ok(builder.emit(Op::ReferenceEqual, &[left, right]));
            self.choose(both, same, |builder| builder.on_any_values(Seen::all()))
        });
        self.finish_arm(&mut arms, rest);
        self.join(arms)
    }

    pub(super) fn instance_of(&mut self, value: NodeId, constructor: NodeId) -> Built {
        let target = self.call_target(Reason::UnreachedCompareOperation)?;
        let expected = self.heap_constant(constructor).or(match target {
            CallTarget::Closure(closure) => Some(closure),
            CallTarget::Function(_) | CallTarget::Applied(_) | CallTarget::Any => None,
        });
        let plan = expected.and_then(|expected| self.compilation.broker.plan_instance_of(expected));
        let (Some(expected), Some(plan)) = (expected, plan) else { return self.generic() };
        self.check_value(constructor, expected, Reason::WrongValue);
        let prototype = self.adopt(plan);
        let prototype = self.constant(prototype);
        Ok(self.emit(Op::HasInPrototypeChain, &[value, prototype]))
    }
}

fn class_named(name: TypeName) -> Option<Class> {
    Some(match name {
        TypeName::Undefined => return None,
        TypeName::Boolean => Class::Boolean,
        TypeName::Number => Class::Number,
        TypeName::String => Class::String,
        TypeName::Symbol => Class::Symbol,
        TypeName::BigInt => Class::BigInt,
        TypeName::Object => Class::TypeOfObject,
        TypeName::Function => Class::Callable,
    })
}
