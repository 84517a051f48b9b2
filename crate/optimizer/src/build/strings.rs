//! Operators on strings: `+`, `<` and its kin, and the conversion that a template does.

use super::operators::SEEN_STRINGS;
use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, NodeId, NumberOp, Op, StringOp};
use crate::types::Type;
use bailout_heap::Value;
use bailout_speculation::MAX_STRING_LENGTH;
use bailout_speculation::feedback::Seen;

impl Builder<'_, '_> {
    /// A `+` that has seen strings. As in V8, it bets on them only if it has seen nothing else.
    pub(super) fn add_strings(&mut self, seen: Seen) -> Built {
        let inputs = self.inputs();
        let (left, right) = (inputs[0], inputs[1]);
        if SEEN_STRINGS.contains(seen) {
            let (left, right) = (self.check(left, Class::String), self.check(right, Class::String));
            return Ok(self.concatenate(left, right));
        }
        let starts_with_string = self.is(left, Class::String);
        let append = |builder: &mut Self| {
            let left = builder.pin(left, Type::STRING);
            builder.with_text(right, |builder, right| Ok(builder.concatenate(left, right)))
        };
        let prepend = |builder: &mut Self| {
            let right = builder.pin(right, Type::STRING);
            builder.with_text(left, |builder, left| Ok(builder.concatenate(left, right)))
        };
        self.choose(starts_with_string, append, |builder| {
            let ends_with_string = builder.is(right, Class::String);
            builder.choose(ends_with_string, prepend, |builder| builder.on_any_values(Seen::all()))
        })
    }

    /// V8 keeps no feedback for this, so it has no guard.
    pub(super) fn convert_to_string(&mut self, value: NodeId) -> Built {
        self.with_text(value, |_, text| Ok(text))
    }

    /// Lexers compare single characters, as in `c >= "0"`. Longer strings are left to the runtime.
    pub(super) fn order_strings(&mut self, op: NumberOp, swapped: bool) -> Built {
        let inputs = self.inputs();
        let strings = [inputs[0], inputs[1]].map(|input| self.check(input, Class::String));
        let (zero, one) = (self.number(0), self.number(1));
        let [first, second] = strings.map(|string| {
            let length = self.load_immutable(string, FieldAccess::STRING_LENGTH);
            self.exact(NumberOp::Equal, &[length, one])
        });
        let are_characters =
            self.choose(first, |_| Ok(second), |builder| Ok(builder.oddball(Value::FALSE)))?;
        let compare_codes = |builder: &mut Self| {
            let [left, right] = strings.map(|string| {
                let character = builder.pin(string, Type::STRING);
                builder.char_code_at(character, zero)
            });
            Ok(builder.exact(op, &if swapped { [right, left] } else { [left, right] }))
        };
        self.choose(are_characters, compare_codes, |builder| builder.generic_on(&strings, true))
    }

    /// Goes on with a string, or with a number written out. Any other value leaves the instruction to the runtime.
    fn with_text(&mut self, value: NodeId, then: impl Fn(&mut Self, NodeId) -> Built) -> Built {
        let is_string = self.is(value, Class::String);
        let of_string = |builder: &mut Self| {
            let string = builder.pin(value, Type::STRING);
            then(builder, string)
        };
        let of_number = |builder: &mut Self| {
            let number = builder.pin(value, Type::NUMBER);
            let text = builder.emit(Op::NumberToString, &[number]);
            then(builder, text)
        };
        self.choose(is_string, of_string, |builder| {
            let is_number = builder.is(value, Class::Number);
            builder.choose(is_number, of_number, |builder| builder.on_any_values(Seen::all()))
        })
    }

    /// As in V8, a result that would be too long deoptimizes, and the interpreter throws.
    fn concatenate(&mut self, left: NodeId, right: NodeId) -> NodeId {
        let lengths = [left, right].map(|string| self.load_immutable(string, FieldAccess::STRING_LENGTH));
        let (length, limit) = (self.exact(NumberOp::Add, &lengths), self.number(MAX_STRING_LENGTH + 1));
        let length = self.guard(Op::CheckBounds, &[length, limit]);
        self.emit_named(StringOp::StringConcat { length, left, right })
    }
}
