//! The wasm for the straight-line code of each block.

mod float;
mod integer;
mod operand;
mod tests_of_flags;

use wasm_encoder::InstructionSink;

use super::Environment;
use super::conditions::Tests;
use super::graph::Graph;
use super::module::local;
use super::registers::RegisterSet;
use super::stack::Reach;
use crate::Gpr;
use crate::instruction::{Instruction, Operation, Place};

#[derive(Default)]
pub(super) struct Body {
    /// If not empty, says whether the stepper must execute the first instruction.
    pub guard: Vec<u8>,
    /// If the block ends in a call, return or computed jump, this leaves its target in a local.
    pub code: Vec<u8>,
    /// The offsets in `code` of branches that are seldom taken.
    pub unlikely: Vec<u32>,
    /// The registers that are read before they are written.
    pub read: RegisterSet,
    pub written: RegisterSet,
}

pub(super) fn bodies(
    graph: &Graph,
    live_tests: &[Tests],
    reaches: &[Reach],
    environment: &Environment,
) -> Vec<Body> {
    let mut bodies: Vec<_> = graph.blocks.iter().map(|_| Body::default()).collect();
    for &block in &graph.order {
        let mut reach = reaches[block];
        for index in graph.blocks[block].instructions.clone() {
            let instruction = &graph.instructions[index];
            let (body, live) = (&mut bodies[block], live_tests[index]);
            Emitter { body, environment, instruction, reach, live, has_address: false }.emit();
            reach.advance(instruction);
        }
    }
    bodies
}

/// Emits one instruction.
struct Emitter<'a> {
    body: &'a mut Body,
    environment: &'a Environment,
    instruction: &'a Instruction,
    reach: Reach,
    /// The tests that may be made of the flags that this instruction leaves.
    live: Tests,
    /// Whether the address local holds the address of the memory operand.
    has_address: bool,
}

impl Emitter<'_> {
    fn emit(&mut self) {
        use Operation::*;
        let Instruction { form, immediate, .. } = *self.instruction;
        let (target, source) = (self.target(), self.source());
        match form.operation {
            Move if form.target == Place::Xmm || form.source == Place::Xmm => self.move_float(),
            Move => self.write(target, |this| this.read(source)),
            MoveSignExtended => self.write(target, |this| this.read_signed(source)),
            MoveIf => self.write(target, |this| {
                this.read(source);
                this.read(target);
                this.condition();
                this.sink().select();
            }),
            SetIf => self.write(target, Self::condition),
            LoadAddress => self.write(target, Self::effective_address),
            Exchange => {
                self.read_operands();
                self.write_local(target, local::RIGHT);
                self.write_local(source, local::LEFT);
            }
            Push => self.push(|this| this.read(source)),
            Pop => {
                self.pop(local::RESULT, 4);
                // An address that uses `esp` sees it after the pop.
                self.reach.advance(self.instruction);
                self.write_local(target, local::RESULT);
            }
            Leave => {
                self.get(Gpr::Ebp);
                self.set(Gpr::Esp);
                self.reach.copy(Gpr::Ebp, Gpr::Esp);
                self.pop(local::RESULT, 4);
                self.sink().local_get(local::RESULT);
                self.set(Gpr::Ebp);
            }

            Add | AddWithCarry | Subtract | SubtractWithBorrow | Compare | And | Or | Xor | Test
            | Increment | Decrement | Negate => self.arithmetic(),
            Not => self.write(target, |this| {
                this.read(target);
                this.sink().i32_const(-1).i32_xor();
            }),
            Multiply | MultiplyByImmediate | MultiplyWideSigned | MultiplyWideUnsigned => self.multiply(),
            DivideSigned | DivideUnsigned => self.divide(),
            SpreadSign => {
                self.get(Gpr::Eax);
                self.sink().i32_const(31).i32_shr_s();
                self.set(Gpr::Edx);
            }
            ShiftLeft | ShiftRight | ShiftRightSigned | RotateLeft | RotateRight => self.shift(),
            BitScanReverse | CountLeadingZeros => self.count_bits(),

            Jump | Call => {
                self.read(source);
                self.sink().local_set(local::EIP);
                if form.operation == Call {
                    let return_address = self.instruction.next_address();
                    self.push(|this| this.constant(return_address));
                }
            }
            Return => self.pop(local::EIP, 4 + immediate),
            JumpIf | Nop | Fault(_) => {}

            FloatAdd | FloatSubtract | FloatMultiply | FloatDivide | FloatSquareRoot | FloatRound => {
                self.float_arithmetic();
            }
            FloatMinimum | FloatMaximum => self.float_choice(),
            FloatCompare => {
                self.read_float_operands();
                self.set_tests();
            }
            IntegerToFloat => {
                self.read(source);
                self.sink().f64_convert_i32_s();
                self.set_xmm(target.register);
            }
            FloatToIntegerTruncated | FloatToIntegerNearest => self.write(target, Self::float_to_integer),
            FloatToSingle => self.replace_lane(0, Self::narrow),
            SingleToFloat => self.widen(),
            FloatSign => self.write(target, |this| this.read_bits_from(63)),
            ExtractLane => self.write(target, |this| this.read_bits_from(immediate % 2 * 32)),
            MoveSingle => self.replace_lane(0, |this| this.read(source)),
            InsertLane => self.replace_lane(immediate % 2, |this| this.read(source)),
            PackedAnd | PackedOr | PackedXor | PackedEqual | PackedShiftLeft | PackedShiftRight => {
                self.packed()
            }
        }
    }

    fn condition(&mut self) {
        let condition = self.instruction.condition;
        self.sink().local_get(local::FIRST_TEST + condition.test as u32);
        if condition.negated {
            self.sink().i32_eqz();
        }
    }

    /// `xor eax, eax` and its like do not depend on the register.
    fn has_same_operands(&self) -> bool {
        let Instruction { form, target, source, .. } = *self.instruction;
        form.target == form.source && target == source
    }

    fn constant(&mut self, value: u32) {
        self.sink().i32_const(value as i32);
    }

    fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.body.code)
    }
}
