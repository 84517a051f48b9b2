//! From bytes to [`Instruction`]s, through iced.

use iced_x86::{Decoder, DecoderOptions, OpKind, Register};

use crate::forms::{conditional_form, operation_of};
use crate::instruction::{Address, Condition, Form, Instruction, Operation, Place, Test};
use crate::{FaultKind, Gpr};

/// Decodes a whole range. What cannot be executed becomes an instruction that faults, and so does
/// the end of the range: no instruction falls through to nothing.
pub(crate) fn decode(start: u32, bytes: &[u8]) -> Vec<Instruction> {
    let decoder = Decoder::with_ip(32, bytes, start.into(), DecoderOptions::NONE);
    let mut instructions: Vec<_> = decoder
        .into_iter()
        .map(|decoded| {
            convert(&decoded).unwrap_or_else(|| {
                let kind = if decoded.is_invalid() { FaultKind::Undecodable } else { FaultKind::Unsupported };
                without_operands(Operation::Fault(kind), decoded.ip32(), decoded.len())
            })
        })
        .collect();
    let end = start.wrapping_add(bytes.len() as u32);
    instructions.push(without_operands(Operation::Fault(FaultKind::OutsideCode), end, 0));
    instructions
}

fn without_operands(operation: Operation, address: u32, length: usize) -> Instruction {
    Instruction {
        form: Form { operation, target: Place::Absent, source: Place::Absent },
        target: Gpr::Eax,
        source: Gpr::Eax,
        memory: Address::default(),
        immediate: 0,
        condition: Condition { test: Test::Equal, negated: false },
        address,
        length: length as u8,
    }
}

fn convert(decoded: &iced_x86::Instruction) -> Option<Instruction> {
    let operation = operation_of(decoded.code())?;
    let mut instruction = without_operands(operation, decoded.ip32(), decoded.len());
    if operation == Operation::Nop {
        return Some(instruction);
    }
    if decoded.has_segment_prefix() || decoded.has_lock_prefix() {
        return None;
    }
    if let Some((_, condition)) = conditional_form(decoded.code()) {
        instruction.condition = condition;
    }

    let mut operands = [(Place::Absent, Gpr::Eax); 3];
    for index in 0..decoded.op_count() {
        operands[index as usize] = operand(decoded, index, &mut instruction)?;
    }
    if only_reads_its_operand(operation) {
        operands.swap(0, 1);
    }
    (instruction.form.target, instruction.target) = operands[0];
    (instruction.form.source, instruction.source) = operands[1];
    let target_bits = instruction.form.target.bits();
    if target_bits < 32 {
        instruction.immediate &= (1 << target_bits) - 1;
    }

    let has_memory = decoded.op_kinds().any(|kind| kind == OpKind::Memory);
    match operation {
        Operation::Move if has_memory && decoded.memory_size() >= iced_x86::MemorySize::Packed128_UInt8 => {
            return None;
        }
        Operation::ExtractLane | Operation::InsertLane if instruction.immediate & 2 != 0 => return None,
        Operation::MoveSingle if has_memory => instruction.form.operation = Operation::Move,
        _ => {}
    }
    Some(instruction)
}

fn only_reads_its_operand(operation: Operation) -> bool {
    use Operation::*;
    matches!(
        operation,
        Push | MultiplyWideSigned
            | MultiplyWideUnsigned
            | DivideSigned
            | DivideUnsigned
            | Jump
            | JumpIf
            | Call
            | Return
    )
}

/// An instruction has at most one address and one immediate, so those go into `instruction`.
fn operand(
    decoded: &iced_x86::Instruction,
    index: u32,
    instruction: &mut Instruction,
) -> Option<(Place, Gpr)> {
    let place = match decoded.op_kind(index) {
        OpKind::Register => return register(decoded.op_register(index)),
        OpKind::Memory => {
            instruction.memory = address(decoded)?;
            memory_place(decoded.memory_size())
        }
        OpKind::NearBranch32 => {
            instruction.immediate = decoded.near_branch32();
            Place::Immediate
        }
        _ => {
            instruction.immediate = decoded.try_immediate(index).ok()? as u32;
            Place::Immediate
        }
    };
    Some((place, Gpr::Eax))
}

fn register(register: Register) -> Option<(Place, Gpr)> {
    let families = [
        (Register::EAX, 8, Place::Gpr32),
        (Register::XMM0, 8, Place::Xmm),
        (Register::AL, 4, Place::Gpr8),
        (Register::AH, 4, Place::Gpr8High),
        (Register::AX, 8, Place::Gpr16),
    ];
    families.into_iter().find_map(|(first, count, place)| {
        let number = (register as usize).checked_sub(first as usize).filter(|&number| number < count)?;
        Some((place, Gpr::ALL[number]))
    })
}

fn address(decoded: &iced_x86::Instruction) -> Option<Address> {
    let optional_gpr = |name| match register(name) {
        None => Some(None),
        Some((Place::Gpr32, gpr)) => Some(Some(gpr)),
        Some(_) => None,
    };
    Some(Address {
        base: optional_gpr(decoded.memory_base())?,
        index: optional_gpr(decoded.memory_index())?,
        scale_log2: decoded.memory_index_scale().ilog2() as u8,
        displacement: decoded.memory_displacement32(),
    })
}

/// Of a 128-bit operand only the low half is read.
fn memory_place(size: iced_x86::MemorySize) -> Place {
    use iced_x86::MemorySize::*;
    match size {
        UInt8 | Int8 => Place::Memory8,
        UInt16 | Int16 => Place::Memory16,
        UInt32 | Int32 | Float32 | DwordOffset | Unknown => Place::Memory32,
        _ => Place::Memory64,
    }
}
