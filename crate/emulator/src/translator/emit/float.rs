//! SSE instructions. wasm does not say which NaN an operation yields, so a NaN result is replaced
//! with the one that x86 yields.

use wasm_encoder::{BlockType, Ieee64, ValType};

use super::Emitter;
use super::operand::Operand;
use crate::instruction::{Operation, Place};
use crate::stepper::{DEFAULT_NAN, INDEFINITE_INTEGER, QUIET};
use crate::translator::module::local::{FLOAT_LEFT, FLOAT_RESULT, FLOAT_RIGHT, RIGHT, WIDE};

impl Emitter<'_> {
    pub(super) fn move_float(&mut self) {
        let (target, source) = (self.target(), self.source());
        match (target.place, source.place) {
            (Place::Xmm, Place::Xmm | Place::Memory64) => self.read_float(source),
            (Place::Xmm, _) => {
                self.read(source);
                self.sink().i64_extend_i32_u().f64_reinterpret_i64();
            }
            (Place::Memory64, _) => {
                let offset = self.memory_operand();
                self.read_float(source);
                self.sink().f64_store(offset);
                return;
            }
            _ => return self.write(target, |this| this.read(source)),
        }
        self.set_xmm(target.register);
    }

    pub(super) fn read_float_operands(&mut self) {
        self.read_float(self.target());
        self.sink().local_set(FLOAT_LEFT);
        self.read_float(self.source());
        self.sink().local_set(FLOAT_RIGHT);
    }

    pub(super) fn float_arithmetic(&mut self) {
        let (operation, mode) = (self.instruction.form.operation, self.instruction.immediate & 7);
        let is_unary = matches!(operation, Operation::FloatSquareRoot | Operation::FloatRound);
        if !is_unary {
            self.read_float(self.target());
            self.sink().local_tee(FLOAT_LEFT);
        }
        self.read_float(self.source());
        let mut sink = self.sink();
        sink.local_tee(FLOAT_RIGHT);
        match (operation, mode) {
            (Operation::FloatAdd, _) => sink.f64_add(),
            (Operation::FloatSubtract, _) => sink.f64_sub(),
            (Operation::FloatMultiply, _) => sink.f64_mul(),
            (Operation::FloatDivide, _) => sink.f64_div(),
            (Operation::FloatSquareRoot, _) => sink.f64_sqrt(),
            (_, 1) => sink.f64_floor(),
            (_, 2) => sink.f64_ceil(),
            (_, 3) => sink.f64_trunc(),
            _ => sink.f64_nearest(),
        };
        sink.local_tee(FLOAT_RESULT).local_get(FLOAT_RESULT).f64_ne();
        self.body.unlikely.push(self.body.code.len() as u32);
        let mut sink = self.sink();
        sink.if_(BlockType::Empty);
        // The first operand that is a NaN, made quiet, or else the default one.
        let operands: &[u32] = if is_unary { &[FLOAT_RIGHT] } else { &[FLOAT_LEFT, FLOAT_RIGHT] };
        for &operand in operands {
            sink.local_get(operand).i64_reinterpret_f64();
        }
        sink.i64_const(DEFAULT_NAN as i64);
        for &operand in operands.iter().rev() {
            sink.local_get(operand).local_get(operand).f64_ne().select();
        }
        sink.i64_const(QUIET as i64)
            .i64_or()
            .f64_reinterpret_i64()
            .local_set(FLOAT_RESULT)
            .end()
            .local_get(FLOAT_RESULT);
        self.set_xmm(self.instruction.target);
    }

    pub(super) fn float_choice(&mut self) {
        let is_minimum = self.instruction.form.operation == Operation::FloatMinimum;
        self.read_float_operands();
        let mut sink = self.sink();
        sink.local_get(FLOAT_LEFT).local_get(FLOAT_RIGHT).local_get(FLOAT_LEFT).local_get(FLOAT_RIGHT);
        if is_minimum { sink.f64_lt() } else { sink.f64_gt() }.select();
        self.set_xmm(self.instruction.target);
    }

    pub(super) fn float_to_integer(&mut self) {
        self.read_float(self.source());
        if self.instruction.form.operation == Operation::FloatToIntegerNearest {
            self.sink().f64_nearest();
        }
        let mut sink = self.sink();
        sink.local_tee(FLOAT_RIGHT).f64_abs().f64_const(f64::from(INDEFINITE_INTEGER).into()).f64_lt();
        // Engines check the range of the 64-bit conversion more cheaply than that of the 32-bit one.
        sink.if_(BlockType::Result(ValType::I32)).local_get(FLOAT_RIGHT).i64_trunc_f64_s().i32_wrap_i64();
        sink.else_().i32_const(INDEFINITE_INTEGER as i32).end();
    }

    /// Pushes the bits of the source as a single. A NaN keeps its sign and the top of its payload.
    pub(super) fn narrow(&mut self) {
        self.read_float(self.source());
        let mut sink = self.sink();
        sink.local_tee(FLOAT_RIGHT).local_get(FLOAT_RIGHT).f64_eq().if_(BlockType::Result(ValType::I32));
        sink.local_get(FLOAT_RIGHT).f32_demote_f64().i32_reinterpret_f32().else_();
        sink.local_get(FLOAT_RIGHT)
            .i64_reinterpret_f64()
            .local_tee(WIDE)
            .i64_const(29)
            .i64_shr_u()
            .i32_wrap_i64();
        sink.i32_const(0x3f_ffff).i32_and().i32_const(0x7fc0_0000).i32_or();
        sink.local_get(WIDE).i64_const(0).i64_lt_s().i32_const(31).i32_shl().i32_or().end();
    }

    pub(super) fn widen(&mut self) {
        self.read(self.source());
        let mut sink = self.sink();
        sink.local_tee(RIGHT)
            .f32_reinterpret_i32()
            .f64_promote_f32()
            .local_tee(FLOAT_RESULT)
            .local_get(FLOAT_RESULT);
        sink.f64_eq().if_(BlockType::Result(ValType::F64)).local_get(FLOAT_RESULT).else_();
        // Extending the sign and shifting puts it and the payload in place, with ones in between.
        sink.local_get(RIGHT).i64_extend_i32_s().i64_const(29).i64_shl().i64_const(0x7ff8 << 48).i64_or();
        sink.f64_reinterpret_i64().end();
        self.set_xmm(self.instruction.target);
    }

    pub(super) fn read_bits_from(&mut self, bit: u32) {
        self.read_wide(self.source());
        self.sink().i64_const(bit.into()).i64_shr_u().i32_wrap_i64();
    }

    pub(super) fn replace_lane(&mut self, lane: u32, value: impl FnOnce(&mut Self)) {
        value(self);
        self.sink().i64_extend_i32_u().i64_const((lane * 32).into()).i64_shl();
        self.read_wide(self.target());
        self.sink().i64_const(!(0xffff_ffff << (lane * 32))).i64_and().i64_or().f64_reinterpret_i64();
        self.set_xmm(self.instruction.target);
    }

    pub(super) fn packed(&mut self) {
        let (operation, target, source) = (self.instruction.form.operation, self.target(), self.source());
        if self.has_same_operands() && matches!(operation, Operation::PackedXor | Operation::PackedEqual) {
            self.sink().f64_const(Ieee64::new(if operation == Operation::PackedXor { 0 } else { u64::MAX }));
            return self.set_xmm(target.register);
        }
        self.read_wide(target);
        self.read_wide(source);
        let mut sink = self.sink();
        match operation {
            Operation::PackedAnd => sink.i64_and(),
            Operation::PackedOr => sink.i64_or(),
            Operation::PackedXor => sink.i64_xor(),
            Operation::PackedEqual => {
                sink.i64_xor().local_set(WIDE);
                for lane in [0xffff_ffff, -1 << 32] {
                    sink.i64_const(lane)
                        .i64_const(0)
                        .local_get(WIDE)
                        .i64_const(lane)
                        .i64_and()
                        .i64_eqz()
                        .select();
                }
                sink.i64_or()
            }
            _ => {
                sink.local_tee(WIDE);
                if operation == Operation::PackedShiftLeft {
                    sink.i64_shl()
                } else {
                    sink.i64_shr_u()
                };
                sink.i64_const(0).local_get(WIDE).i64_const(64).i64_lt_u().select()
            }
        }
        .f64_reinterpret_i64();
        self.set_xmm(target.register);
    }

    fn read_wide(&mut self, operand: Operand) {
        if operand.place == Place::Immediate {
            let count = self.instruction.immediate;
            self.sink().i64_const(count.into());
        } else {
            self.read_float(operand);
            self.sink().i64_reinterpret_f64();
        }
    }
}
