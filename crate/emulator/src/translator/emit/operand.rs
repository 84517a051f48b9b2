//! Reading and writing registers and guest memory.

use wasm_encoder::MemArg;

use super::Emitter;
use crate::Gpr;
use crate::instruction::{Address, Place};
use crate::translator::module::{at, local};

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub place: Place,
    pub register: Gpr,
}

impl Emitter<'_> {
    pub(super) fn target(&self) -> Operand {
        Operand { place: self.instruction.form.target, register: self.instruction.target }
    }

    pub(super) fn source(&self) -> Operand {
        Operand { place: self.instruction.form.source, register: self.instruction.source }
    }

    /// Pushes the operand, or its low 32 bits, as an `i32` extended with zeros.
    pub(super) fn read(&mut self, operand: Operand) {
        match operand.place {
            Place::Absent => self.constant(0),
            Place::Immediate => self.constant(self.instruction.immediate),
            Place::Gpr32 => self.get(operand.register),
            Place::Gpr8 | Place::Gpr8High | Place::Gpr16 => {
                self.get(operand.register);
                if operand.place == Place::Gpr8High {
                    self.sink().i32_const(8).i32_shr_u();
                }
                self.cut(operand.place.bits());
            }
            Place::Xmm => {
                self.get_xmm(operand.register);
                self.sink().i64_reinterpret_f64().i32_wrap_i64();
            }
            Place::Memory8 | Place::Memory16 | Place::Memory32 | Place::Memory64 => {
                let offset = self.memory_operand();
                match operand.place.bits() {
                    8 => self.sink().i32_load8_u(offset),
                    16 => self.sink().i32_load16_u(offset),
                    _ => self.sink().i32_load(offset),
                };
            }
        }
    }

    pub(super) fn read_signed(&mut self, operand: Operand) {
        self.read(operand);
        self.extend_sign(operand.place.bits());
    }

    pub(super) fn read_operands(&mut self) {
        self.read(self.target());
        self.sink().local_set(local::LEFT);
        self.read(self.source());
        self.sink().local_set(local::RIGHT);
    }

    /// Pushes an XMM register or 64 bits of memory as an `f64`.
    pub(super) fn read_float(&mut self, operand: Operand) {
        if operand.place == Place::Xmm {
            self.get_xmm(operand.register);
        } else {
            let offset = self.memory_operand();
            self.sink().f64_load(offset);
        }
    }

    /// Writes the low bits of the `i32` that `value` pushes.
    pub(super) fn write(&mut self, operand: Operand, value: impl FnOnce(&mut Self)) {
        let bits = operand.place.bits();
        if operand.place.is_memory() {
            let offset = self.memory_operand();
            value(self);
            match bits {
                8 => self.sink().i32_store8(offset),
                16 => self.sink().i32_store16(offset),
                _ => self.sink().i32_store(offset),
            };
            return;
        }
        value(self);
        if bits < 32 {
            let shift = if operand.place == Place::Gpr8High { 8 } else { 0 };
            self.cut(bits);
            self.sink().i32_const(shift).i32_shl();
            self.get(operand.register);
            self.sink().i32_const(!(((1 << bits) - 1) << shift)).i32_and().i32_or();
        }
        self.set(operand.register);
    }

    pub(super) fn write_local(&mut self, operand: Operand, local: u32) {
        self.write(operand, |this| _ = this.sink().local_get(local));
    }

    pub(super) fn push(&mut self, value: impl FnOnce(&mut Self)) {
        let offset = self.locate(stack_slot(-4));
        value(self);
        self.sink().i32_store(offset);
        self.move_stack(4_u32.wrapping_neg());
    }

    pub(super) fn pop(&mut self, into: u32, bytes: u32) {
        let offset = self.locate(stack_slot(0));
        self.sink().i32_load(offset).local_set(into);
        self.move_stack(bytes);
    }

    fn move_stack(&mut self, bytes: u32) {
        self.get(Gpr::Esp);
        self.sink().i32_const(bytes as i32).i32_add();
        self.set(Gpr::Esp);
    }

    /// Pushes the index for a load or store of the memory operand, and returns its offset.
    pub(super) fn memory_operand(&mut self) -> MemArg {
        let address = self.instruction.memory;
        if self.has_address {
            self.sink().local_get(local::ADDRESS);
            return at(self.environment.memory_base);
        }
        let offset = self.locate(address);
        if self.instruction.form.target.is_memory() && self.needs_mask(address) {
            self.sink().local_tee(local::ADDRESS);
            self.has_address = true;
        }
        offset
    }

    /// Every access to guest memory gets its address here. This is what keeps a guest inside.
    fn locate(&mut self, address: Address) -> MemArg {
        let (base, mask) = (self.environment.memory_base, self.environment.memory_mask);
        if self.needs_mask(address) {
            self.sum(address);
            self.sink().i32_const(mask as i32).i32_and();
            at(base)
        } else if let Some(register) = address.base {
            self.get(register);
            at(base.wrapping_add(address.displacement))
        } else {
            self.constant(0);
            at(base + (address.displacement & mask))
        }
    }

    fn needs_mask(&self, address: Address) -> bool {
        let is_near_stack =
            |base| self.reach.is_within(self.environment.stack_margin(), base, address.displacement);
        address.index.is_some() || !address.base.is_none_or(is_near_stack)
    }

    pub(super) fn effective_address(&mut self) {
        self.sum(self.instruction.memory);
    }

    fn sum(&mut self, address: Address) {
        match address.base {
            Some(base) => self.get(base),
            None => self.constant(0),
        }
        if let Some(index) = address.index {
            self.get(index);
            self.sink().i32_const(address.scale_log2.into()).i32_shl().i32_add();
        }
        if address.displacement != 0 {
            self.sink().i32_const(address.displacement as i32).i32_add();
        }
    }

    pub(super) fn cut(&mut self, bits: u32) {
        if bits < 32 {
            self.sink().i32_const((1 << bits) - 1).i32_and();
        }
    }

    pub(super) fn extend_sign(&mut self, bits: u32) {
        match bits {
            8 => _ = self.sink().i32_extend8_s(),
            16 => _ = self.sink().i32_extend16_s(),
            _ => {}
        }
    }

    pub(super) fn get(&mut self, register: Gpr) {
        self.get_register(register as u32);
    }

    pub(super) fn set(&mut self, register: Gpr) {
        self.set_register(register as u32);
    }

    pub(super) fn get_xmm(&mut self, number: Gpr) {
        self.get_register(8 + number as u32);
    }

    pub(super) fn set_xmm(&mut self, number: Gpr) {
        self.set_register(8 + number as u32);
    }

    fn get_register(&mut self, register: u32) {
        self.body.read |= 1 << register & !self.body.written;
        self.sink().local_get(local::FIRST_REGISTER + register);
    }

    fn set_register(&mut self, register: u32) {
        self.body.written |= 1 << register;
        self.sink().local_set(local::FIRST_REGISTER + register);
    }
}

fn stack_slot(displacement: i32) -> Address {
    Address { base: Some(Gpr::Esp), displacement: displacement as u32, ..Address::default() }
}
