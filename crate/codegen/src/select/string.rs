//! Strings: the common case in line, and a helper for the rest.

use super::Selector;
use crate::RuntimeEntry;
use crate::x86::Argument::{self, Immediate, Tagged};
use crate::x86::{Condition, Label, Mnemonic::*, Width};
use bailout_heap::Value;
use bailout_heap::address_space::CHARACTER_STRINGS;
use bailout_heap::layout::{SHAPE, WORD, string};
use bailout_optimizer::ir::{NodeId, StringOp};

const LAST_CACHED_UNIT: i32 = ((CHARACTER_STRINGS.end - CHARACTER_STRINGS.start) / WORD) as i32 - 1;

impl Selector<'_> {
    pub(super) fn string_operation(&mut self, operation: StringOp) -> Argument {
        use StringOp::*;
        match operation {
            StringFlatten { string } => self.flatten(string),
            StringCharCodeAt { flat, index } => self.char_code_at(flat, index),
            StringFromCharCode { unit } => self.string_of_char_code(unit),
            StringConcat { length, left, right } => self.concatenate(length, left, right),
            NumberToString { number } => self.number_to_string(number),
        }
    }

    fn flatten(&mut self, input: NodeId) -> Argument {
        let (result, done) = (self.overwritable(input), self.label());
        self.compare_shape(result, Value::ROPE_SHAPE);
        self.divert_if(Condition::Equal, done, |this| {
            this.emit(Cmp, [result.field(string::RIGHT), Tagged(Value::smi(0))]);
            this.note("a flattened rope has no right half");
            this.divert_if(Condition::NotEqual, done, |this| {
                this.call_helper(RuntimeEntry::StringFlatten, &[result], Some(result));
            });
            this.emit(Mov, [result, result.field(string::LEFT)]);
        });
        self.bind(done);
        result
    }

    fn char_code_at(&mut self, flat: NodeId, index: NodeId) -> Argument {
        let (flat, index) = (self.register_or_immediate(flat), self.register_or_immediate(index));
        let (result, done) = (self.temporary(), self.label());
        let unit = |holder: Argument| holder.field(string::UNITS).indexed(index, 2).sized(Width::Half);
        self.compare_shape(flat, Value::SLICED_STRING_SHAPE);
        self.divert_if(Condition::Equal, done, |this| {
            this.emit(Mov, [result, flat.field(string::PARENT)]);
            this.emit(Add, [result, flat.field(string::START)]);
            this.note("a Smi is twice its number, so the start of the slice is in bytes already");
            this.emit(Movzx, [result, unit(result)]);
        });
        self.emit(Movzx, [result, unit(flat)]);
        self.bind(done);
        result
    }

    fn string_of_char_code(&mut self, unit: NodeId) -> Argument {
        let (result, done) = (self.overwritable(unit), self.label());
        self.emit(Cmp, [result, Immediate(LAST_CACHED_UNIT)]);
        self.divert_if(Condition::Above, done, |this| {
            this.emit(Movzx, [result, result.sized(Width::Half)]);
            this.call_helper(RuntimeEntry::StringFromCharCode, &[result], Some(result));
        });
        self.emit(Mov, [result, Argument::absolute(CHARACTER_STRINGS.start).indexed(result, WORD as u8)]);
        self.bind(done);
        result
    }

    fn concatenate(&mut self, length: NodeId, left: NodeId, right: NodeId) -> Argument {
        let halves = [left, right].map(|half| self.register_or_immediate(half));
        let (length, rope, done) = (self.register(length), self.temporary(), self.label());
        let no_rope = self.out_of_line(done, |this| {
            this.call_helper(RuntimeEntry::StringConcat, &halves, Some(rope));
        });
        self.emit(Cmp, [length, Tagged(Value::smi(string::SHORTEST_ROPE as i32))]);
        self.jump_if(Condition::Below, no_rope);
        for half in halves {
            self.emit(Cmp, [half.field(string::LENGTH), Tagged(Value::smi(0))]);
            self.jump_if(Condition::Equal, no_rope);
        }
        self.allocate(rope, string::ROPE_SIZE);
        self.emit(Mov, [rope.field(SHAPE), Tagged(Value::ROPE_SHAPE)]);
        self.emit(Mov, [rope.field(string::LENGTH), length]);
        self.emit(Mov, [rope.field(string::LEFT), halves[0]]);
        self.emit(Mov, [rope.field(string::RIGHT), halves[1]]);
        self.bind(done);
        rope
    }

    fn number_to_string(&mut self, number: NodeId) -> Argument {
        let (number, result) = (self.any(number), self.result());
        self.call_helper(RuntimeEntry::NumberToString, &[number], Some(result));
        result
    }

    pub(super) fn test_strings_equal(&mut self, left: NodeId, right: NodeId, yes: Label, no: Label) {
        let (left, right) = self.in_commuted_order(left, right);
        let (left, right, scratch) =
            (self.register(left), self.register_or_immediate(right), self.temporary());
        self.emit(Cmp, [left, right]);
        self.jump_if(Condition::Equal, yes);
        let by_characters = self.out_of_line(no, |this| {
            this.emit(Mov, [scratch, left.field(string::LENGTH)]);
            this.emit(Cmp, [scratch, right.field(string::LENGTH)]);
            this.jump_if(Condition::NotEqual, no);
            this.call_helper(RuntimeEntry::StringEqual, &[left, right], Some(scratch));
            this.emit(Test, [scratch, scratch]);
            this.jump_if(Condition::NOT_ZERO, yes);
        });
        self.compare_shape(left, Value::INTERNALIZED_STRING_SHAPE);
        self.jump_if(Condition::NotEqual, by_characters);
        self.compare_shape(right, Value::INTERNALIZED_STRING_SHAPE);
        self.note("no two internalized strings are equal");
        self.decide(Condition::NotEqual, by_characters, no);
    }
}
