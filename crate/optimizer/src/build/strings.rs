//! Making strings: `+`, and the conversion that a template does.

use super::operators::{SEEN_NUMBERS, SEEN_STRINGS};
use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, NodeId, NumberOp, Op, Reason, StringOp};
use crate::types::Type;
use bailout_speculation::MAX_STRING_LENGTH;
use bailout_speculation::feedback::Seen;

impl Builder<'_, '_> {
    /// A `+` that has seen strings, and perhaps numbers. Feedback does not say on which side.
    pub(super) fn add_strings(&mut self, seen: Seen) -> Built {
        let inputs = self.inputs();
        let (left, right) = (inputs[0], inputs[1]);
        if SEEN_STRINGS.contains(seen) || self.ty(left).is(Type::STRING) || self.ty(right).is(Type::STRING) {
            let (left, right) = (self.as_string(left, seen)?, self.as_string(right, seen)?);
            return Ok(self.concatenate(left, right));
        }
        let starts_with_string = self.is(left, Class::String);
        let append = |builder: &mut Self| {
            let (left, right) = (builder.pin(left, Type::STRING), builder.as_string(right, seen)?);
            Ok(builder.concatenate(left, right))
        };
        self.choose(starts_with_string, append, |builder| builder.on_any_values(seen))
    }

    pub(super) fn convert_to_string(&mut self, value: NodeId) -> Built {
        if self.ty(value).is(Type::STRING) {
            return Ok(value);
        }
        let seen = self.seen(Reason::UnreachedUnaryOperation)?;
        if (SEEN_STRINGS | SEEN_NUMBERS).contains(seen) {
            self.as_string(value, seen)
        } else {
            self.on_any_values(seen)
        }
    }

    /// Bets that the value is of a kind that has been seen: a string, or a number.
    fn as_string(&mut self, value: NodeId, seen: Seen) -> Built {
        let of_number = |builder: &mut Self| {
            let number = builder.speculate_number(value);
            Ok(builder.emit(Op::NumberToString, &[number]))
        };
        if SEEN_STRINGS.contains(seen) {
            return Ok(self.check(value, Class::String));
        }
        if SEEN_NUMBERS.contains(seen) {
            return of_number(self);
        }
        let is_string = self.is(value, Class::String);
        self.choose(is_string, |builder| Ok(builder.pin(value, Type::STRING)), of_number)
    }

    /// As in V8, a result that would be too long deoptimizes, and the interpreter throws.
    fn concatenate(&mut self, left: NodeId, right: NodeId) -> NodeId {
        let lengths = [left, right].map(|string| self.load_immutable(string, FieldAccess::STRING_LENGTH));
        let (length, limit) = (self.exact(NumberOp::Add, &lengths), self.number(MAX_STRING_LENGTH + 1));
        let length = self.guard(Op::CheckBounds, &[length, limit]);
        self.emit_named(StringOp::StringConcat { length, left, right })
    }
}
