//! The stepper: executes decoded instructions one by one. It is the reference for the translator,
//! and a real CPU is the reference for it.

mod execute;
mod float;
mod integer;
mod shortcut;

use std::cell::Cell;

use crate::code::Position;
use crate::instruction::{Instruction, Operation};
use crate::memory::Memory;
use crate::{Cpu, Fault, FaultKind, Flags};
use execute::{Machine, Next};
#[cfg(target_arch = "wasm32")]
pub(crate) use float::{DEFAULT_NAN, INDEFINITE_INTEGER, QUIET};
use shortcut::Shortcut;

/// Runs until control leaves the function, or moves in it by anything but a relative jump, or
/// until `pauses` says so at a jump, given its target's index and the steps so far. Gives all its steps.
#[inline]
pub(crate) fn run(
    from: &Position,
    cpu: &mut Cpu,
    memory: &mut Memory,
    fuel: &mut u32,
    pauses: impl Fn(usize, u64) -> bool,
) -> Result<u64, Fault> {
    let steps = from.function.steps();
    let (mut index, mut taken) = (from.index, 0);
    let mut machine = Machine { cpu, memory: memory.reborrow() };
    loop {
        let step = &steps[index];
        step.count.update(|count| count + 1);
        taken += 1;
        match machine.execute_by_shortcut(step) {
            Next::Following => index += 1,
            Next::Address(_) if step.jump_index != LEAVES && *fuel > 0 => {
                *fuel -= 1;
                index = step.jump_index as usize;
                if pauses(index, taken) {
                    machine.cpu.eip = steps[index].instruction.address;
                    return Ok(taken);
                }
            }
            next => return finish(next, &step.instruction, machine.cpu, fuel).map(|()| taken),
        }
    }
}

/// Executes one instruction.
pub(crate) fn step(at: &Position, cpu: &mut Cpu, memory: &mut Memory, fuel: &mut u32) -> Result<(), Fault> {
    let step = &at.function.steps()[at.index];
    step.count.update(|count| count + 1);
    let next = Machine { cpu, memory: memory.reborrow() }.execute_any(step);
    finish(next, &step.instruction, cpu, fuel)
}

#[inline]
fn finish(next: Next, instruction: &Instruction, cpu: &mut Cpu, fuel: &mut u32) -> Result<(), Fault> {
    match next {
        Next::Following => cpu.eip = instruction.next_address(),
        Next::Address(address) => {
            cpu.eip = address;
            *fuel = fuel.checked_sub(1).ok_or(Fault { kind: FaultKind::Runaway, address })?;
        }
        Next::Fault(kind) => {
            cpu.eip = instruction.address;
            // The end of a range only faults if no other code follows it.
            if kind != FaultKind::OutsideCode {
                return Err(Fault { kind, address: cpu.eip });
            }
        }
    }
    Ok(())
}

/// An instruction, with what can be worked out before it runs.
pub(crate) struct Step {
    pub instruction: Instruction,
    /// How often it has been stepped.
    pub count: Cell<u64>,
    shortcut: Shortcut,
    /// Bit `n` says whether the condition holds when the flags are `n`.
    truth_table: u32,
    /// Where a relative jump goes in the same function, or [`LEAVES`].
    jump_index: u32,
}

const LEAVES: u32 = u32::MAX;

impl Step {
    pub fn prepare(instructions: &[Instruction]) -> Vec<Step> {
        let prepare = |instruction: &Instruction| {
            let form = instruction.form;
            let is_conditional =
                matches!(form.operation, Operation::JumpIf | Operation::SetIf | Operation::MoveIf);
            let holds = |flags| u32::from(instruction.condition.holds(Flags::from_bits_retain(flags)));
            Step {
                instruction: *instruction,
                count: Cell::new(0),
                shortcut: Shortcut::of(form),
                truth_table: if is_conditional {
                    (0..32).map(|flags| holds(flags) << flags).sum()
                } else {
                    0
                },
                jump_index: instruction
                    .relative_jump_index(instructions)
                    .map_or(LEAVES, |index| index as u32),
            }
        };
        instructions.iter().map(prepare).collect()
    }

    #[inline(always)]
    fn condition_holds(&self, flags: Flags) -> bool {
        self.truth_table.wrapping_shr(flags.bits()) & 1 != 0
    }
}
