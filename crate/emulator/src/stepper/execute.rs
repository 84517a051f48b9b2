//! What each instruction does to registers and memory.

use super::{Step, float, integer};
use crate::instruction::{Address, Form, Instruction, Operation, Place};
use crate::memory::Memory;
use crate::{Cpu, FaultKind, Flags, Gpr};

pub(super) struct Machine<'a> {
    pub cpu: &'a mut Cpu,
    pub memory: Memory<'a>,
}

/// Where control goes after an instruction.
pub(super) enum Next {
    Following,
    Address(u32),
    Fault(FaultKind),
}

/// An operand whose address, if it has one, is already computed.
#[derive(Clone, Copy)]
struct Operand {
    place: Place,
    register: usize,
    /// The address or the immediate.
    value: u32,
}

impl Machine<'_> {
    #[inline(never)]
    pub fn execute_any(mut self, step: &Step) -> Next {
        self.execute(step.instruction.form, step)
    }

    #[inline(always)]
    pub fn execute(&mut self, form: Form, step: &Step) -> Next {
        use Operation::*;
        let instruction = &step.instruction;
        let target = self.operand(form.target, instruction.target, instruction);
        let source = self.operand(form.source, instruction.source, instruction);
        // Reading has no effects, so both operands are read whether or not they are needed.
        let (wide_left, wide_right) = (self.read(target), self.read(source));
        let (left, right) = (wide_left as u32, wide_right as u32);
        let (bits, flags) = (form.target.bits(), self.cpu.flags);
        let carry = flags.contains(Flags::CARRY);

        match form.operation {
            Move => self.write(target, wide_right),
            MoveSignExtended => self.write(target, integer::signed(right, form.source.bits()) as u64),
            MoveSingle => self.write(target, float::with_lane(wide_left, 0, right)),
            MoveIf => self.write(target, if step.condition_holds(flags) { wide_right } else { wide_left }),
            SetIf => self.write(target, step.condition_holds(flags).into()),
            LoadAddress => self.write(target, source.value.into()),
            Exchange => {
                self.write(target, wide_right);
                self.write(source, wide_left);
            }
            Push => self.push(right),
            Pop => {
                let value = self.pop();
                // An address that uses `esp` sees it after the pop.
                self.write(self.operand(form.target, instruction.target, instruction), value.into());
            }
            Leave => {
                self.cpu[Gpr::Esp] = self.cpu[Gpr::Ebp];
                self.cpu[Gpr::Ebp] = self.pop();
            }

            Add => self.commit(target, integer::add(left, right, false, bits)),
            AddWithCarry => self.commit(target, integer::add(left, right, carry, bits)),
            Subtract => self.commit(target, integer::subtract(left, right, false, bits)),
            SubtractWithBorrow => self.commit(target, integer::subtract(left, right, carry, bits)),
            Compare => self.cpu.flags = integer::subtract(left, right, false, bits).1,
            And => self.commit(target, integer::logical(left & right, bits)),
            Or => self.commit(target, integer::logical(left | right, bits)),
            Xor => self.commit(target, integer::logical(left ^ right, bits)),
            Test => self.cpu.flags = integer::logical(left & right, bits).1,
            Increment => self.commit(target, integer::with_carry(integer::add(left, 1, false, bits), carry)),
            Decrement => {
                self.commit(target, integer::with_carry(integer::subtract(left, 1, false, bits), carry))
            }
            Negate => self.commit(target, integer::subtract(0, left, false, bits)),
            Not => self.write(target, !wide_left),
            Multiply => self.commit(target, integer::multiply(left, right)),
            MultiplyByImmediate => self.commit(target, integer::multiply(right, instruction.immediate)),
            MultiplyWideSigned | MultiplyWideUnsigned => {
                let is_signed = form.operation == MultiplyWideSigned;
                let (product, flags) = integer::multiply_wide(self.cpu[Gpr::Eax], right, is_signed);
                (self.cpu[Gpr::Eax], self.cpu[Gpr::Edx]) = (product as u32, (product >> 32) as u32);
                self.cpu.flags = flags;
            }
            DivideSigned | DivideUnsigned => {
                let dividend = u64::from(self.cpu[Gpr::Edx]) << 32 | u64::from(self.cpu[Gpr::Eax]);
                let Some(results) = integer::divide(dividend, right, form.operation == DivideSigned) else {
                    return Next::Fault(FaultKind::DivideError);
                };
                (self.cpu[Gpr::Eax], self.cpu[Gpr::Edx]) = results;
            }
            SpreadSign => self.cpu[Gpr::Edx] = (self.cpu[Gpr::Eax] as i32 >> 31) as u32,
            // A count of 0 changes nothing, not even the flags.
            ShiftLeft | ShiftRight | ShiftRightSigned | RotateLeft | RotateRight if right & 31 == 0 => {}
            ShiftLeft => self.commit(target, integer::shift_left(left, right & 31, bits)),
            ShiftRight => self.commit(target, integer::shift_right(left, right & 31, bits)),
            ShiftRightSigned => self.commit(target, integer::shift_right_signed(left, right & 31, bits)),
            RotateLeft => self.commit(target, integer::rotate_left(left, right & 31, bits, flags)),
            RotateRight => self.commit(target, integer::rotate_right(left, right & 31, bits, flags)),
            BitScanReverse => {
                self.commit(target, (right.checked_ilog2().unwrap_or(left), integer::logical(right, 32).1))
            }
            CountLeadingZeros => {
                self.commit(
                    target,
                    integer::with_carry(integer::logical(right.leading_zeros(), 32), right == 0),
                );
            }

            Jump => return Next::Address(right),
            JumpIf if step.condition_holds(flags) => return Next::Address(right),
            JumpIf | Nop => {}
            Call => {
                self.push(instruction.next_address());
                return Next::Address(right);
            }
            Return => {
                let address = self.pop();
                self.cpu[Gpr::Esp] = self.cpu[Gpr::Esp].wrapping_add(right);
                return Next::Address(address);
            }
            Fault(kind) => return Next::Fault(kind),

            FloatAdd => self.write(target, float::arithmetic(wide_left, wide_right, |a, b| a + b)),
            FloatSubtract => self.write(target, float::arithmetic(wide_left, wide_right, |a, b| a - b)),
            FloatMultiply => self.write(target, float::arithmetic(wide_left, wide_right, |a, b| a * b)),
            FloatDivide => self.write(target, float::arithmetic(wide_left, wide_right, |a, b| a / b)),
            FloatSquareRoot => self.write(target, float::arithmetic(wide_right, wide_right, |a, _| a.sqrt())),
            FloatMinimum => self.write(target, float::choose(wide_left, wide_right, |a, b| a < b)),
            FloatMaximum => self.write(target, float::choose(wide_left, wide_right, |a, b| a > b)),
            FloatRound => self.write(target, float::round(wide_right, instruction.immediate)),
            FloatCompare => self.cpu.flags = float::compare(wide_left, wide_right),
            IntegerToFloat => self.write(target, f64::from(right as i32).to_bits()),
            FloatToIntegerTruncated => self.write(target, float::truncate(f64::from_bits(wide_right)).into()),
            FloatToIntegerNearest => {
                self.write(target, float::truncate(f64::from_bits(wide_right).round_ties_even()).into());
            }
            FloatToSingle => self.write(target, float::with_lane(wide_left, 0, float::narrow(wide_right))),
            SingleToFloat => self.write(target, float::widen(right)),
            FloatSign => self.write(target, wide_right >> 63),
            PackedAnd => self.write(target, wide_left & wide_right),
            PackedOr => self.write(target, wide_left | wide_right),
            PackedXor => self.write(target, wide_left ^ wide_right),
            PackedEqual => self.write(target, float::equal_lanes(wide_left, wide_right)),
            PackedShiftLeft => self.write(target, if wide_right < 64 { wide_left << wide_right } else { 0 }),
            PackedShiftRight => self.write(target, if wide_right < 64 { wide_left >> wide_right } else { 0 }),
            ExtractLane => self.write(target, wide_right >> (instruction.immediate % 2 * 32)),
            InsertLane => self.write(target, float::with_lane(wide_left, instruction.immediate % 2, right)),
        }
        Next::Following
    }

    #[inline(always)]
    fn operand(&self, place: Place, register: Gpr, instruction: &Instruction) -> Operand {
        let value = if place.is_memory() { self.address(instruction.memory) } else { instruction.immediate };
        Operand { place, register: register as usize, value }
    }

    #[inline(always)]
    fn address(&self, address: Address) -> u32 {
        let value = |register: Option<Gpr>| register.map_or(0, |register| self.cpu[register]);
        value(address.base)
            .wrapping_add(value(address.index) << address.scale_log2)
            .wrapping_add(address.displacement)
    }

    /// The operand, extended with zeros.
    #[inline(always)]
    fn read(&self, Operand { place, register, value }: Operand) -> u64 {
        match place {
            Place::Absent => 0,
            Place::Immediate => value.into(),
            Place::Gpr8 => (self.cpu.gpr[register] & 0xff).into(),
            Place::Gpr8High => (self.cpu.gpr[register] >> 8 & 0xff).into(),
            Place::Gpr16 => (self.cpu.gpr[register] & 0xffff).into(),
            Place::Gpr32 => self.cpu.gpr[register].into(),
            Place::Xmm => self.cpu.xmm[register],
            Place::Memory8 => u8::from_le_bytes(self.memory.read(value)).into(),
            Place::Memory16 => u16::from_le_bytes(self.memory.read(value)).into(),
            Place::Memory32 => u32::from_le_bytes(self.memory.read(value)).into(),
            Place::Memory64 => u64::from_le_bytes(self.memory.read(value)),
        }
    }

    /// Writes as many of the low bits as the operand has.
    #[inline(always)]
    fn write(&mut self, Operand { place, register, value: address }: Operand, value: u64) {
        let gpr = &mut self.cpu.gpr[register];
        match place {
            Place::Absent | Place::Immediate => {}
            Place::Gpr8 => *gpr = *gpr & !0xff | value as u32 & 0xff,
            Place::Gpr8High => *gpr = *gpr & !0xff00 | (value as u32 & 0xff) << 8,
            Place::Gpr16 => *gpr = *gpr & !0xffff | value as u32 & 0xffff,
            Place::Gpr32 => *gpr = value as u32,
            Place::Xmm => self.cpu.xmm[register] = value,
            Place::Memory8 => self.memory.write(address, (value as u8).to_le_bytes()),
            Place::Memory16 => self.memory.write(address, (value as u16).to_le_bytes()),
            Place::Memory32 => self.memory.write(address, (value as u32).to_le_bytes()),
            Place::Memory64 => self.memory.write(address, value.to_le_bytes()),
        }
    }

    #[inline(always)]
    fn commit(&mut self, target: Operand, (result, flags): (u32, Flags)) {
        self.write(target, result.into());
        self.cpu.flags = flags;
    }

    #[inline(always)]
    fn push(&mut self, value: u32) {
        let top = self.cpu[Gpr::Esp].wrapping_sub(4);
        self.cpu[Gpr::Esp] = top;
        self.memory.write(top, value.to_le_bytes());
    }

    #[inline(always)]
    fn pop(&mut self) -> u32 {
        let top = self.cpu[Gpr::Esp];
        self.cpu[Gpr::Esp] = top.wrapping_add(4);
        u32::from_le_bytes(self.memory.read(top))
    }
}
