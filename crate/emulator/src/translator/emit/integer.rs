//! Integer instructions. Where flags are live, an instruction leaves its operands and its result in
//! locals, each extended with zeros, for the tests to be computed from.

use wasm_encoder::BlockType;

use super::Emitter;
use crate::Gpr;
use crate::instruction::{Operation, Place, Test};
use crate::translator::conditions::Tests;
use crate::translator::module::local::{FIRST_TEST, LEFT, RESULT, RIGHT, WIDE};

impl Emitter<'_> {
    pub(super) fn arithmetic(&mut self) {
        use Operation as O;
        let (operation, target) = (self.instruction.form.operation, self.target());
        let writes = !matches!(operation, O::Compare | O::Test);
        if writes && self.live == Tests::NONE {
            return self.write(target, |this| this.combine(false));
        }
        self.combine(true);
        self.cut(target.place.bits());
        self.sink().local_set(RESULT);
        self.set_tests();
        if writes {
            self.write_local(target, RESULT);
        }
    }

    fn combine(&mut self, keeps_operands: bool) {
        use Operation as O;
        let operation = self.instruction.form.operation;
        let cancels =
            self.has_same_operands() && matches!(operation, O::Xor | O::Subtract | O::SubtractWithBorrow);
        if cancels || operation == O::Negate {
            self.constant(0)
        } else {
            self.read(self.target())
        }
        if keeps_operands {
            self.sink().local_tee(LEFT);
        }
        match operation {
            _ if cancels => self.constant(0),
            O::Increment | O::Decrement => self.constant(1),
            O::Negate => self.read(self.target()),
            _ => self.read(self.source()),
        }
        let mut sink = self.sink();
        if keeps_operands {
            sink.local_tee(RIGHT);
        }
        let carry = FIRST_TEST + Test::Below as u32;
        match operation {
            O::Add | O::Increment => sink.i32_add(),
            O::AddWithCarry => sink.i32_add().local_get(carry).i32_add(),
            O::SubtractWithBorrow => sink.i32_sub().local_get(carry).i32_sub(),
            O::And | O::Test => sink.i32_and(),
            O::Or => sink.i32_or(),
            O::Xor => sink.i32_xor(),
            _ => sink.i32_sub(),
        };
    }

    pub(super) fn multiply(&mut self) {
        let operation = self.instruction.form.operation;
        let is_wide = matches!(operation, Operation::MultiplyWideSigned | Operation::MultiplyWideUnsigned);
        let needs_product = is_wide || self.live != Tests::NONE;
        let widen = |this: &mut Self| match operation {
            _ if !needs_product => {}
            Operation::MultiplyWideUnsigned => _ = this.sink().i64_extend_i32_u(),
            _ => _ = this.sink().i64_extend_i32_s(),
        };
        self.read(self.source());
        widen(self);
        match operation {
            Operation::Multiply => self.read(self.target()),
            Operation::MultiplyByImmediate => self.constant(self.instruction.immediate),
            _ => self.get(Gpr::Eax),
        }
        widen(self);
        if needs_product {
            self.sink().i64_mul().local_tee(WIDE).i32_wrap_i64().local_tee(RESULT);
        } else {
            self.sink().i32_mul();
        }
        self.set(if is_wide { Gpr::Eax } else { self.instruction.target });
        if is_wide {
            self.sink().local_get(WIDE).i64_const(32).i64_shr_u().i32_wrap_i64();
            self.set(Gpr::Edx);
        }
        self.set_tests();
    }

    /// The guard leaves faults, and dividends wider than 32 bits, to the stepper.
    pub(super) fn divide(&mut self) {
        let is_signed = self.instruction.form.operation == Operation::DivideSigned;
        self.read(self.source());
        self.sink().local_tee(RIGHT).i32_eqz();
        self.get(Gpr::Eax);
        self.sink().local_set(LEFT);
        self.get(Gpr::Edx);
        let mut sink = self.sink();
        if is_signed {
            sink.local_get(LEFT).i32_const(31).i32_shr_s().i32_xor();
            sink.local_get(LEFT)
                .i32_const(i32::MIN)
                .i32_eq()
                .local_get(RIGHT)
                .i32_const(-1)
                .i32_eq()
                .i32_and()
                .i32_or();
        }
        sink.i32_or();
        // A division is the first instruction of its block.
        self.body.guard = std::mem::take(&mut self.body.code);

        let mut sink = self.sink();
        sink.local_get(LEFT).local_get(RIGHT);
        if is_signed { sink.i32_div_s() } else { sink.i32_div_u() }.local_tee(RESULT);
        self.set(Gpr::Eax);
        self.sink().local_get(LEFT).local_get(RESULT).local_get(RIGHT).i32_mul().i32_sub();
        self.set(Gpr::Edx);
    }

    pub(super) fn shift(&mut self) {
        let (form, target) = (self.instruction.form, self.target());
        let (bits, is_constant) = (target.place.bits(), form.source == Place::Immediate);
        if is_constant && self.instruction.immediate & 31 == 0 {
            return;
        }
        self.read(target);
        match form.operation {
            Operation::ShiftRightSigned => self.extend_sign(bits),
            // A word full of copies of a narrow value rotates as that value does.
            Operation::RotateLeft | Operation::RotateRight if bits < 32 => {
                self.sink().i32_const((u32::MAX / ((1 << bits) - 1)) as i32).i32_mul();
            }
            _ => {}
        }
        self.sink().local_tee(LEFT);
        // wasm masks the count as x86 does.
        if is_constant {
            self.constant(self.instruction.immediate & 31)
        } else {
            self.get(Gpr::Ecx)
        }
        let mut sink = self.sink();
        sink.local_tee(RIGHT);
        match form.operation {
            Operation::ShiftLeft => sink.i32_shl(),
            Operation::ShiftRight => sink.i32_shr_u(),
            Operation::ShiftRightSigned => sink.i32_shr_s(),
            Operation::RotateLeft => sink.i32_rotl(),
            _ => sink.i32_rotr(),
        };
        self.cut(bits);
        self.sink().local_set(RESULT);
        self.write_local(target, RESULT);

        if is_constant || self.live == Tests::NONE {
            return self.set_tests();
        }
        self.sink().local_get(RIGHT).i32_const(31).i32_and().if_(BlockType::Empty);
        self.set_tests();
        self.sink().end();
    }

    pub(super) fn count_bits(&mut self) {
        self.read(self.source());
        self.sink().local_tee(RIGHT).i32_clz();
        if self.instruction.form.operation == Operation::BitScanReverse {
            // Its flags describe the operand, and 0 leaves the target as it is.
            self.sink().i32_const(31).i32_xor();
            self.read(self.target());
            self.sink().local_get(RIGHT).local_tee(RESULT).select();
        } else {
            self.sink().local_tee(RESULT);
        }
        self.set(self.instruction.target);
        self.set_tests();
    }
}
