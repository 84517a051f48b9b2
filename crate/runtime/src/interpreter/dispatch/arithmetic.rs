//! The fast paths of operators.

use super::cursor::Cursor;
use crate::feedback::Seen;
use crate::{Value, operators};
use bailout_bytecode::Opcode;

impl Cursor<'_> {
    #[inline(always)]
    pub(super) fn arithmetic(&mut self, operator: Opcode) -> Option<()> {
        self.combine(operator, self.first(), self.second())
    }

    #[inline(always)]
    pub(super) fn combine(&mut self, operator: Opcode, left: Value, right: Value) -> Option<()> {
        let are_smis = Value(left.0 | right.0).is_smi();
        if are_smis && let Some(result) = smi_arithmetic(operator, left, right) {
            return self.finish(result);
        }
        let (Some(first), Some(second)) = (self.number(left), self.number(right)) else {
            return self.any_operator();
        };
        let number = operators::arithmetic(operator, first, second);
        let result = if !are_smis && operators::boxes_result(operator, [(left, first), (right, second)]) {
            self.new_heap_number(number)?
        } else {
            self.tag(number)?
        };
        if !are_smis {
            self.record(Seen::HEAP_NUMBER);
        } else if !result.is_smi() {
            self.record(Seen::WIDE_RESULT);
        }
        self.finish(result)
    }

    #[inline(always)]
    pub(super) fn compare(
        &mut self,
        of_smis: impl Fn(&i32, &i32) -> bool,
        of_numbers: impl Fn(&f64, &f64) -> bool,
    ) -> Option<()> {
        let (left, right) = (self.first(), self.second());
        if Value(left.0 | right.0).is_smi() {
            return self.finish_test(of_smis(&left.0.cast_signed(), &right.0.cast_signed()));
        }
        let (Some(left), Some(right)) = (self.number(left), self.number(right)) else {
            return self.any_operator();
        };
        self.record(Seen::HEAP_NUMBER);
        self.finish_test(of_numbers(&left, &right))
    }

    /// Where identity decides, `==` and `===` are the same.
    #[inline(always)]
    pub(super) fn equality(&mut self) -> Option<()> {
        let (left, right) = (self.first(), self.second());
        if Value(left.0 | right.0).is_smi() {
            self.record(Seen::SMI);
            return self.finish_test(left == right);
        }
        let seen = self.vm.classify(left) | self.vm.classify(right);
        let is_strict = self.operation().opcode == Opcode::StrictEqual;
        let is_decided = seen == Seen::RECEIVER
            || seen == Seen::INTERNALIZED_STRING
            || (is_strict && !seen.intersects(Seen::HEAP_NUMBER | Seen::OTHER_STRING | Seen::BIGINTS));
        if !is_decided {
            return self.any_operator();
        }
        self.record(seen);
        self.finish_test(left == right)
    }

    #[inline(always)]
    pub(super) fn any_operator(&mut self) -> Option<()> {
        self.publish_frame();
        let (position, left, right) = (self.position(), self.first(), self.second());
        let result = self.with_vm(|vm| vm.try_operator(position, left, right))?;
        self.finish(result)
    }

    #[inline(always)]
    fn record(&mut self, seen: Seen) {
        self.operation_mut().see_operands(seen);
    }
}

/// The result, if it is a Smi and is easily had. Some operators can work on the tagged words.
#[inline(always)]
fn smi_arithmetic(operator: Opcode, left: Value, right: Value) -> Option<Value> {
    let (tagged_left, tagged_right) = (left.0.cast_signed(), right.0.cast_signed());
    let (left, right) = (tagged_left >> 1, tagged_right >> 1);
    let tagged = match operator {
        Opcode::Add => tagged_left.checked_add(tagged_right)?,
        Opcode::Subtract => tagged_left.checked_sub(tagged_right)?,
        Opcode::Multiply => {
            let product = i32::try_from(i64::from(tagged_left) * i64::from(right)).ok()?;
            (product != 0 || left | right >= 0).then_some(product)?
        }
        Opcode::Modulus if left >= 0 && right > 0 => {
            (tagged_left.cast_unsigned() % tagged_right.cast_unsigned()).cast_signed()
        }
        Opcode::BitwiseAnd => tagged_left & tagged_right,
        Opcode::BitwiseOr => tagged_left | tagged_right,
        Opcode::BitwiseXor => tagged_left ^ tagged_right,
        Opcode::ShiftLeft => return Value::try_smi(left << (right & 31)),
        Opcode::ShiftRight => (left >> (right & 31)) << 1,
        Opcode::ShiftRightLogical => {
            return Value::try_smi((left.cast_unsigned() >> (right & 31)).try_into().ok()?);
        }
        _ => return None,
    };
    Some(Value(tagged.cast_unsigned()))
}
