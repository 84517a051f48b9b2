//! Strings: the common case in line, and a helper for the rest.

use super::Selector;
use crate::RuntimeEntry;
use crate::x86::Argument::{self, Immediate, Tagged};
use crate::x86::{Condition, Label, Mnemonic::*, Width};
use bailout_heap::Value;
use bailout_heap::address_space::CHARACTER_STRINGS;
use bailout_heap::layout::{WORD, string};
use bailout_optimizer::ir::NodeId;

const LAST_CACHED_UNIT: i32 = ((CHARACTER_STRINGS.end - CHARACTER_STRINGS.start) / WORD) as i32 - 1;

impl Selector<'_> {
    pub(super) fn flatten(&mut self, input: NodeId) -> Argument {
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

    pub(super) fn char_code_at(&mut self, flat: NodeId, index: NodeId) -> Argument {
        let (flat, index) = (self.register_or_immediate(flat), self.register_or_immediate(index));
        let result = self.result();
        self.emit(Movzx, [result, flat.field(string::UNITS).indexed(index, 2).sized(Width::Half)]);
        result
    }

    pub(super) fn string_of_char_code(&mut self, unit: NodeId) -> Argument {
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
