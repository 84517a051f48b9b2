//! The table of supported instruction forms.

use iced_x86::Code::{self, *};

use crate::FaultKind;
use crate::instruction::{Condition, Operation, Test};

/// Whether the emulator executes this form. A few operands of supported forms still fault: a
/// prefix for a segment, a lock or 16-bit addresses, and whatever moves the high half of an XMM
/// register (`movaps` with memory, lanes 2 and 3).
///
/// The tests compare every such form with a real CPU, and fail if they have no case for one.
pub fn is_supported(code: Code) -> bool {
    operation_of(code).is_some()
}

pub(crate) fn operation_of(code: Code) -> Option<Operation> {
    Some(match code {
        Mov_rm8_r8 | Mov_rm16_r16 | Mov_rm32_r32 | Mov_r8_rm8 | Mov_r16_rm16 | Mov_r32_rm32
        | Mov_AL_moffs8 | Mov_AX_moffs16 | Mov_EAX_moffs32 | Mov_moffs8_AL | Mov_moffs16_AX
        | Mov_moffs32_EAX | Mov_r8_imm8 | Mov_r16_imm16 | Mov_r32_imm32 | Mov_rm8_imm8 | Mov_rm16_imm16
        | Mov_rm32_imm32 | Movzx_r16_rm8 | Movzx_r32_rm8 | Movzx_r32_rm16 | Movsd_xmm_xmmm64
        | Movsd_xmmm64_xmm | Movd_xmm_rm32 | Movd_rm32_xmm | Movq_xmm_xmmm64 | Movq_xmmm64_xmm
        | Movaps_xmm_xmmm128 | Movaps_xmmm128_xmm | Movapd_xmm_xmmm128 | Movapd_xmmm128_xmm => {
            Operation::Move
        }
        Movsx_r16_rm8 | Movsx_r32_rm8 | Movsx_r32_rm16 => Operation::MoveSignExtended,
        Movss_xmm_xmmm32 | Movss_xmmm32_xmm => Operation::MoveSingle,
        Lea_r32_m => Operation::LoadAddress,
        Xchg_rm8_r8 | Xchg_rm16_r16 | Xchg_rm32_r32 | Xchg_r16_AX | Xchg_r32_EAX => Operation::Exchange,
        Push_r32 | Push_rm32 | Pushd_imm8 | Pushd_imm32 => Operation::Push,
        Pop_r32 | Pop_rm32 => Operation::Pop,
        Leaved => Operation::Leave,
        Add_rm8_r8 | Add_rm16_r16 | Add_rm32_r32 | Add_r8_rm8 | Add_r16_rm16 | Add_r32_rm32 | Add_AL_imm8
        | Add_AX_imm16 | Add_EAX_imm32 | Add_rm8_imm8 | Add_rm16_imm16 | Add_rm32_imm32 | Add_rm16_imm8
        | Add_rm32_imm8 => Operation::Add,
        Adc_rm8_r8 | Adc_rm16_r16 | Adc_rm32_r32 | Adc_r8_rm8 | Adc_r16_rm16 | Adc_r32_rm32 | Adc_AL_imm8
        | Adc_AX_imm16 | Adc_EAX_imm32 | Adc_rm8_imm8 | Adc_rm16_imm16 | Adc_rm32_imm32 | Adc_rm16_imm8
        | Adc_rm32_imm8 => Operation::AddWithCarry,
        Sub_rm8_r8 | Sub_rm16_r16 | Sub_rm32_r32 | Sub_r8_rm8 | Sub_r16_rm16 | Sub_r32_rm32 | Sub_AL_imm8
        | Sub_AX_imm16 | Sub_EAX_imm32 | Sub_rm8_imm8 | Sub_rm16_imm16 | Sub_rm32_imm32 | Sub_rm16_imm8
        | Sub_rm32_imm8 => Operation::Subtract,
        Sbb_rm8_r8 | Sbb_rm16_r16 | Sbb_rm32_r32 | Sbb_r8_rm8 | Sbb_r16_rm16 | Sbb_r32_rm32 | Sbb_AL_imm8
        | Sbb_AX_imm16 | Sbb_EAX_imm32 | Sbb_rm8_imm8 | Sbb_rm16_imm16 | Sbb_rm32_imm32 | Sbb_rm16_imm8
        | Sbb_rm32_imm8 => Operation::SubtractWithBorrow,
        Cmp_rm8_r8 | Cmp_rm16_r16 | Cmp_rm32_r32 | Cmp_r8_rm8 | Cmp_r16_rm16 | Cmp_r32_rm32 | Cmp_AL_imm8
        | Cmp_AX_imm16 | Cmp_EAX_imm32 | Cmp_rm8_imm8 | Cmp_rm16_imm16 | Cmp_rm32_imm32 | Cmp_rm16_imm8
        | Cmp_rm32_imm8 => Operation::Compare,
        And_rm8_r8 | And_rm16_r16 | And_rm32_r32 | And_r8_rm8 | And_r16_rm16 | And_r32_rm32 | And_AL_imm8
        | And_AX_imm16 | And_EAX_imm32 | And_rm8_imm8 | And_rm16_imm16 | And_rm32_imm32 | And_rm16_imm8
        | And_rm32_imm8 => Operation::And,
        Or_rm8_r8 | Or_rm16_r16 | Or_rm32_r32 | Or_r8_rm8 | Or_r16_rm16 | Or_r32_rm32 | Or_AL_imm8
        | Or_AX_imm16 | Or_EAX_imm32 | Or_rm8_imm8 | Or_rm16_imm16 | Or_rm32_imm32 | Or_rm16_imm8
        | Or_rm32_imm8 => Operation::Or,
        Xor_rm8_r8 | Xor_rm16_r16 | Xor_rm32_r32 | Xor_r8_rm8 | Xor_r16_rm16 | Xor_r32_rm32 | Xor_AL_imm8
        | Xor_AX_imm16 | Xor_EAX_imm32 | Xor_rm8_imm8 | Xor_rm16_imm16 | Xor_rm32_imm32 | Xor_rm16_imm8
        | Xor_rm32_imm8 => Operation::Xor,
        Test_rm8_r8 | Test_rm16_r16 | Test_rm32_r32 | Test_AL_imm8 | Test_AX_imm16 | Test_EAX_imm32
        | Test_rm8_imm8 | Test_rm16_imm16 | Test_rm32_imm32 => Operation::Test,
        Inc_rm8 | Inc_rm16 | Inc_rm32 | Inc_r16 | Inc_r32 => Operation::Increment,
        Dec_rm8 | Dec_rm16 | Dec_rm32 | Dec_r16 | Dec_r32 => Operation::Decrement,
        Neg_rm8 | Neg_rm16 | Neg_rm32 => Operation::Negate,
        Not_rm8 | Not_rm16 | Not_rm32 => Operation::Not,
        Imul_r32_rm32 => Operation::Multiply,
        Imul_r32_rm32_imm8 | Imul_r32_rm32_imm32 => Operation::MultiplyByImmediate,
        Imul_rm32 => Operation::MultiplyWideSigned,
        Mul_rm32 => Operation::MultiplyWideUnsigned,
        Idiv_rm32 => Operation::DivideSigned,
        Div_rm32 => Operation::DivideUnsigned,
        Cdq => Operation::SpreadSign,
        Shl_rm8_1 | Shl_rm8_imm8 | Shl_rm8_CL | Shl_rm16_1 | Shl_rm16_imm8 | Shl_rm16_CL | Shl_rm32_1
        | Shl_rm32_imm8 | Shl_rm32_CL => Operation::ShiftLeft,
        Shr_rm8_1 | Shr_rm8_imm8 | Shr_rm8_CL | Shr_rm16_1 | Shr_rm16_imm8 | Shr_rm16_CL | Shr_rm32_1
        | Shr_rm32_imm8 | Shr_rm32_CL => Operation::ShiftRight,
        Sar_rm8_1 | Sar_rm8_imm8 | Sar_rm8_CL | Sar_rm16_1 | Sar_rm16_imm8 | Sar_rm16_CL | Sar_rm32_1
        | Sar_rm32_imm8 | Sar_rm32_CL => Operation::ShiftRightSigned,
        Rol_rm8_1 | Rol_rm8_imm8 | Rol_rm8_CL | Rol_rm16_1 | Rol_rm16_imm8 | Rol_rm16_CL | Rol_rm32_1
        | Rol_rm32_imm8 | Rol_rm32_CL => Operation::RotateLeft,
        Ror_rm8_1 | Ror_rm8_imm8 | Ror_rm8_CL | Ror_rm16_1 | Ror_rm16_imm8 | Ror_rm16_CL | Ror_rm32_1
        | Ror_rm32_imm8 | Ror_rm32_CL => Operation::RotateRight,
        Bsr_r32_rm32 => Operation::BitScanReverse,
        Lzcnt_r32_rm32 => Operation::CountLeadingZeros,
        Jmp_rel8_32 | Jmp_rel32_32 | Jmp_rm32 => Operation::Jump,
        Call_rel32_32 | Call_rm32 => Operation::Call,
        Retnd | Retnd_imm16 => Operation::Return,
        Nopw | Nopd | Nop_rm16 | Nop_rm32 => Operation::Nop,
        Int3 | Ud2 => Operation::Fault(FaultKind::Trap),
        Addsd_xmm_xmmm64 => Operation::FloatAdd,
        Subsd_xmm_xmmm64 => Operation::FloatSubtract,
        Mulsd_xmm_xmmm64 => Operation::FloatMultiply,
        Divsd_xmm_xmmm64 => Operation::FloatDivide,
        Sqrtsd_xmm_xmmm64 => Operation::FloatSquareRoot,
        Minsd_xmm_xmmm64 => Operation::FloatMinimum,
        Maxsd_xmm_xmmm64 => Operation::FloatMaximum,
        Ucomisd_xmm_xmmm64 => Operation::FloatCompare,
        Cvtsd2ss_xmm_xmmm64 => Operation::FloatToSingle,
        Roundsd_xmm_xmmm64_imm8 => Operation::FloatRound,
        Cvtss2sd_xmm_xmmm32 => Operation::SingleToFloat,
        Cvtsi2sd_xmm_rm32 => Operation::IntegerToFloat,
        Cvttsd2si_r32_xmmm64 => Operation::FloatToIntegerTruncated,
        Cvtsd2si_r32_xmmm64 => Operation::FloatToIntegerNearest,
        Movmskpd_r32_xmm => Operation::FloatSign,
        Andps_xmm_xmmm128 | Andpd_xmm_xmmm128 | Pand_xmm_xmmm128 => Operation::PackedAnd,
        Orps_xmm_xmmm128 | Orpd_xmm_xmmm128 | Por_xmm_xmmm128 => Operation::PackedOr,
        Xorps_xmm_xmmm128 | Xorpd_xmm_xmmm128 | Pxor_xmm_xmmm128 => Operation::PackedXor,
        Pcmpeqd_xmm_xmmm128 => Operation::PackedEqual,
        Psllq_xmm_imm8 | Psllq_xmm_xmmm128 => Operation::PackedShiftLeft,
        Psrlq_xmm_imm8 | Psrlq_xmm_xmmm128 => Operation::PackedShiftRight,
        Pextrd_rm32_xmm_imm8 => Operation::ExtractLane,
        Pinsrd_xmm_rm32_imm8 => Operation::InsertLane,
        _ => return conditional_form(code).map(|(operation, _)| operation),
    })
}

pub(crate) fn conditional_form(code: Code) -> Option<(Operation, Condition)> {
    let (test, negated) = match code {
        Jo_rel8_32 | Jo_rel32_32 | Seto_rm8 | Cmovo_r32_rm32 => (Test::Overflow, false),
        Jno_rel8_32 | Jno_rel32_32 | Setno_rm8 | Cmovno_r32_rm32 => (Test::Overflow, true),
        Jb_rel8_32 | Jb_rel32_32 | Setb_rm8 | Cmovb_r32_rm32 => (Test::Below, false),
        Jae_rel8_32 | Jae_rel32_32 | Setae_rm8 | Cmovae_r32_rm32 => (Test::Below, true),
        Je_rel8_32 | Je_rel32_32 | Sete_rm8 | Cmove_r32_rm32 => (Test::Equal, false),
        Jne_rel8_32 | Jne_rel32_32 | Setne_rm8 | Cmovne_r32_rm32 => (Test::Equal, true),
        Jbe_rel8_32 | Jbe_rel32_32 | Setbe_rm8 | Cmovbe_r32_rm32 => (Test::BelowOrEqual, false),
        Ja_rel8_32 | Ja_rel32_32 | Seta_rm8 | Cmova_r32_rm32 => (Test::BelowOrEqual, true),
        Js_rel8_32 | Js_rel32_32 | Sets_rm8 | Cmovs_r32_rm32 => (Test::Sign, false),
        Jns_rel8_32 | Jns_rel32_32 | Setns_rm8 | Cmovns_r32_rm32 => (Test::Sign, true),
        Jp_rel8_32 | Jp_rel32_32 | Setp_rm8 | Cmovp_r32_rm32 => (Test::Parity, false),
        Jnp_rel8_32 | Jnp_rel32_32 | Setnp_rm8 | Cmovnp_r32_rm32 => (Test::Parity, true),
        Jl_rel8_32 | Jl_rel32_32 | Setl_rm8 | Cmovl_r32_rm32 => (Test::Less, false),
        Jge_rel8_32 | Jge_rel32_32 | Setge_rm8 | Cmovge_r32_rm32 => (Test::Less, true),
        Jle_rel8_32 | Jle_rel32_32 | Setle_rm8 | Cmovle_r32_rm32 => (Test::LessOrEqual, false),
        Jg_rel8_32 | Jg_rel32_32 | Setg_rm8 | Cmovg_r32_rm32 => (Test::LessOrEqual, true),
        _ => return None,
    };
    // iced numbers its codes in opcode order, so each family is a range.
    let operation = if (Seto_rm8..=Setg_rm8).contains(&code) {
        Operation::SetIf
    } else if (Cmovo_r32_rm32..=Cmovg_r32_rm32).contains(&code) {
        Operation::MoveIf
    } else {
        Operation::JumpIf
    };
    Some((operation, Condition { test, negated }))
}
