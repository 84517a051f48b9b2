//! From instructions with physical operands to bytes. iced encodes them, and shortens the jumps.

use super::{Argument, Instruction, Label, Memory, Mnemonic, Register, Width};
use bailout_heap::address_space::{self, Address};
use iced_x86::{BlockEncoder, BlockEncoderOptions, Code, IcedError, InstructionBlock, MemoryOperand};

/// Gives the bytes and the offset of each instruction. `position` says which one a label stands before.
pub fn encode<'a>(
    instructions: impl Iterator<Item = &'a Instruction>,
    position: impl Fn(Label) -> usize,
    address: Address,
) -> Result<(Vec<u8>, Vec<u32>), IcedError> {
    // iced takes a jump to an instruction's provisional address for a jump to that instruction.
    let provisional = |index: usize| u64::from(address_space::HEAP.end) + index as u64;
    let mut converted = Vec::new();
    for instruction in instructions {
        let code = form(instruction.mnemonic, [0, 1, 2].map(|index| kind(instruction.arguments.get(index))))?;
        let mut encodable = match instruction.arguments[..] {
            [Argument::Label(label)] => {
                iced_x86::Instruction::with_branch(code, provisional(position(label)))
            }
            [Argument::Runtime(entry)] => iced_x86::Instruction::with_branch(code, entry.address().into()),
            _ => with_operands(code, &instruction.arguments),
        }?;
        encodable.set_ip(provisional(converted.len()));
        converted.push(encodable);
    }
    let block = InstructionBlock::new(&converted, address.into());
    let result = BlockEncoder::encode(32, block, BlockEncoderOptions::RETURN_NEW_INSTRUCTION_OFFSETS)?;
    Ok((result.code_buffer, result.new_instruction_offsets))
}

/// What decides between the forms of one mnemonic.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Absent,
    General(Width),
    Float,
    Memory(Width),
    /// An immediate that fits a signed byte.
    Short,
    /// Any other immediate, or an address to go to.
    Long,
}

fn kind(argument: Option<&Argument>) -> Kind {
    match argument {
        None => Kind::Absent,
        Some(Argument::Register(Register::Float(_), _)) => Kind::Float,
        Some(&Argument::Register(_, width)) => Kind::General(width),
        Some(&Argument::Memory(_, width)) => Kind::Memory(width),
        Some(other) if other.immediate().is_some_and(|number| i8::try_from(number).is_ok()) => Kind::Short,
        Some(_) => Kind::Long,
    }
}

fn form(mnemonic: Mnemonic, [first, second, third]: [Kind; 3]) -> Result<Code, IcedError> {
    use Code::*;
    use Kind::{Absent, Float, General, Long, Memory, Short};
    use Mnemonic as M;
    use Width::{Byte, Half};
    let arithmetic = |[from_memory, from_register, short, long]: [Code; 4]| match second {
        Memory(_) => from_memory,
        Short => short,
        Long => long,
        _ => from_register,
    };
    let shift =
        |[by_constant, by_register]: [Code; 2]| if second == Short { by_constant } else { by_register };
    Ok(match (mnemonic, first, second) {
        (M::Mov, Memory(Byte), General(_)) => Mov_rm8_r8,
        (M::Mov, Memory(Byte), _) => Mov_rm8_imm8,
        (M::Mov, Memory(Half), General(_)) => Mov_rm16_r16,
        (M::Mov, Memory(Half), _) => Mov_rm16_imm16,
        (M::Mov, General(_), Short | Long) => Mov_r32_imm32,
        (M::Mov, ..) => arithmetic([Mov_r32_rm32, Mov_rm32_r32, Mov_rm32_imm32, Mov_rm32_imm32]),
        (M::Movzx, _, General(Byte) | Memory(Byte)) => Movzx_r32_rm8,
        (M::Movzx, ..) => Movzx_r32_rm16,
        (M::Movsx, _, General(Byte) | Memory(Byte)) => Movsx_r32_rm8,
        (M::Movsx, ..) => Movsx_r32_rm16,
        (M::Lea, ..) => Lea_r32_m,
        (M::Push, Short, _) => Pushd_imm8,
        (M::Push, Long, _) => Pushd_imm32,
        (M::Push, Memory(_), _) => Push_rm32,
        (M::Push, ..) => Push_r32,
        (M::Pop, ..) => Pop_r32,

        (M::Add, ..) => arithmetic([Add_r32_rm32, Add_rm32_r32, Add_rm32_imm8, Add_rm32_imm32]),
        (M::Sub, ..) => arithmetic([Sub_r32_rm32, Sub_rm32_r32, Sub_rm32_imm8, Sub_rm32_imm32]),
        (M::And, ..) => arithmetic([And_r32_rm32, And_rm32_r32, And_rm32_imm8, And_rm32_imm32]),
        (M::Or, ..) => arithmetic([Or_r32_rm32, Or_rm32_r32, Or_rm32_imm8, Or_rm32_imm32]),
        (M::Xor, ..) => arithmetic([Xor_r32_rm32, Xor_rm32_r32, Xor_rm32_imm8, Xor_rm32_imm32]),
        (M::Cmp, Memory(Byte), _) => Cmp_rm8_imm8,
        (M::Cmp, ..) => arithmetic([Cmp_r32_rm32, Cmp_rm32_r32, Cmp_rm32_imm8, Cmp_rm32_imm32]),
        (M::Test, _, Short | Long) => Test_rm32_imm32,
        (M::Test, ..) => Test_rm32_r32,
        (M::Not, ..) => Not_rm32,
        (M::Neg, ..) => Neg_rm32,
        (M::Imul, _, Absent) => Imul_rm32,
        (M::Imul, ..) if third == Short => Imul_r32_rm32_imm8,
        (M::Imul, ..) if third == Long => Imul_r32_rm32_imm32,
        (M::Imul, ..) => Imul_r32_rm32,
        (M::Mul, ..) => Mul_rm32,
        (M::Idiv, ..) => Idiv_rm32,
        (M::Div, ..) => Div_rm32,
        (M::Cdq, ..) => Cdq,
        (M::Shl, ..) => shift([Shl_rm32_imm8, Shl_rm32_CL]),
        (M::Shr, ..) => shift([Shr_rm32_imm8, Shr_rm32_CL]),
        (M::Sar, ..) => shift([Sar_rm32_imm8, Sar_rm32_CL]),
        (M::Rol, ..) => shift([Rol_rm32_imm8, Rol_rm32_CL]),
        (M::Bsr, ..) => Bsr_r32_rm32,

        (M::Jmp, ..) => Jmp_rel32_32,
        (M::Call, Long, _) => Call_rel32_32,
        (M::Call, ..) => Call_rm32,
        (M::Leave, ..) => Leaved,
        (M::Ret, ..) => Retnd,
        (M::Ud2, ..) => Ud2,
        // iced numbers its forms in opcode order, with one for each operand size where there are three.
        (M::JumpIf(condition), ..) => Code::try_from(Jo_rel32_32 as usize + 3 * condition as usize)?,
        (M::MoveIf(condition), ..) => Code::try_from(Cmovo_r32_rm32 as usize + 3 * condition as usize)?,
        (M::SetIf(condition), ..) => Code::try_from(Seto_rm8 as usize + condition as usize)?,

        (M::Movsd, Float, _) => Movsd_xmm_xmmm64,
        (M::Movsd, ..) => Movsd_xmmm64_xmm,
        (M::Movss, Float, _) => Movss_xmm_xmmm32,
        (M::Movss, ..) => Movss_xmmm32_xmm,
        (M::Movd, Float, _) => Movd_xmm_rm32,
        (M::Movd, ..) => Movd_rm32_xmm,
        (M::Movaps, ..) => Movaps_xmm_xmmm128,
        (M::Movmskpd, ..) => Movmskpd_r32_xmm,
        (M::Addsd, ..) => Addsd_xmm_xmmm64,
        (M::Subsd, ..) => Subsd_xmm_xmmm64,
        (M::Mulsd, ..) => Mulsd_xmm_xmmm64,
        (M::Divsd, ..) => Divsd_xmm_xmmm64,
        (M::Sqrtsd, ..) => Sqrtsd_xmm_xmmm64,
        (M::Minsd, ..) => Minsd_xmm_xmmm64,
        (M::Maxsd, ..) => Maxsd_xmm_xmmm64,
        (M::Roundsd, ..) => Roundsd_xmm_xmmm64_imm8,
        (M::Ucomisd, ..) => Ucomisd_xmm_xmmm64,
        (M::Andps, ..) => Andps_xmm_xmmm128,
        (M::Orps, ..) => Orps_xmm_xmmm128,
        (M::Xorps, ..) => Xorps_xmm_xmmm128,
        (M::Cvtsi2sd, ..) => Cvtsi2sd_xmm_rm32,
        (M::Cvttsd2si, ..) => Cvttsd2si_r32_xmmm64,
        (M::Cvtsd2si, ..) => Cvtsd2si_r32_xmmm64,
        (M::Cvtsd2ss, ..) => Cvtsd2ss_xmm_xmmm64,
        (M::Cvtss2sd, ..) => Cvtss2sd_xmm_xmmm32,
    })
}

fn with_operands(code: Code, arguments: &[Argument]) -> Result<iced_x86::Instruction, IcedError> {
    use Argument::{Memory, Register};
    use iced_x86::Instruction as Iced;
    let immediate = |argument: Argument| argument.immediate().expect("x86 has one memory operand at most");
    match *arguments {
        [] => Ok(Iced::with(code)),
        [Register(only, width)] => Iced::with1(code, register(only, width)),
        [Memory(only, _)] => Iced::with1(code, memory(only)),
        [only] => Iced::with1(code, immediate(only)),
        [Register(to, width), Register(from, from_width)] => {
            Iced::with2(code, register(to, width), register(from, from_width))
        }
        [Register(to, width), Memory(from, _)] => Iced::with2(code, register(to, width), memory(from)),
        [Register(to, width), from] => Iced::with2(code, register(to, width), immediate(from)),
        [Memory(to, _), Register(from, width)] => Iced::with2(code, memory(to), register(from, width)),
        [Memory(to, _), from] => Iced::with2(code, memory(to), immediate(from)),
        [Register(to, width), Register(from, _), last] => {
            Iced::with3(code, register(to, width), register(from, width), immediate(last))
        }
        [Register(to, width), Memory(from, _), last] => {
            Iced::with3(code, register(to, width), memory(from), immediate(last))
        }
        _ => unreachable!("no instruction has such operands"),
    }
}

fn register(register: Register, width: Width) -> iced_x86::Register {
    use iced_x86::Register::{AL, AX, EAX, XMM0};
    let (first, number) = match (register, width) {
        (Register::General(number), Width::Byte) => (AL, number),
        (Register::General(number), Width::Half) => (AX, number),
        (Register::General(number), Width::Word) => (EAX, number),
        (Register::Float(number), _) => (XMM0, number),
        (Register::Operand(_), _) => unreachable!("operands are resolved before encoding"),
    };
    first + u32::from(number)
}

fn memory(memory: Memory) -> MemoryOperand {
    let optional = |part: Option<Register>| part.map(|part| register(part, Width::Word)).unwrap_or_default();
    // A size of 1 asks for the shortest that fits.
    let displacement_size = if memory.base.is_some() { u32::from(memory.displacement != 0) } else { 4 };
    MemoryOperand::with_base_index_scale_displ_size(
        optional(memory.base),
        optional(memory.index.map(|(index, _)| index)),
        memory.index.map_or(1, |(_, scale)| scale.into()),
        memory.displacement.into(),
        displacement_size,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::x86::Condition;
    use strum::IntoEnumIterator;

    /// The emulator's own tests compare each form that it supports with a real CPU.
    #[test]
    fn every_form_that_can_be_chosen_is_one_that_the_emulator_supports() {
        let sized =
            [Width::Byte, Width::Half, Width::Word].map(|width| [Kind::General(width), Kind::Memory(width)]);
        let kinds = [sized.as_flattened(), &[Kind::Absent, Kind::Float, Kind::Short, Kind::Long]].concat();
        let conditional = Condition::iter()
            .flat_map(|when| [Mnemonic::JumpIf(when), Mnemonic::SetIf(when), Mnemonic::MoveIf(when)]);
        for mnemonic in Mnemonic::iter().chain(conditional) {
            for combination in 0..kinds.len().pow(3) {
                let operands =
                    [0, 1, 2].map(|place| kinds[combination / kinds.len().pow(place) % kinds.len()]);
                let code = form(mnemonic, operands).unwrap();
                assert!(bailout_emulator::is_supported(code), "{code:?}");
            }
        }
    }
}
