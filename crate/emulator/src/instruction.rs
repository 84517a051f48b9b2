//! Decoded instructions, as the stepper and the translator both read them.

use crate::{FaultKind, Flags, Gpr};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub form: Form,
    /// Register numbers, for operands that are registers.
    pub target: Gpr,
    pub source: Gpr,
    pub memory: Address,
    /// Cut to the width of the target. For a relative branch, the address that it goes to.
    pub immediate: u32,
    pub condition: Condition,
    pub address: u32,
    pub length: u8,
}

impl Instruction {
    #[inline(always)]
    pub fn next_address(&self) -> u32 {
        self.address.wrapping_add(self.length.into())
    }

    /// The instruction of the same function that a relative jump goes to.
    pub fn relative_jump_index(&self, function: &[Instruction]) -> Option<usize> {
        let is_jump = matches!(self.form.operation, Operation::Jump | Operation::JumpIf);
        if !is_jump || self.form.source != Place::Immediate {
            return None;
        }
        function.binary_search_by_key(&self.immediate, |other| other.address).ok()
    }
}

/// What an instruction does, and with which kinds of operand. A lone operand that is only read,
/// such as that of `push`, counts as the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub operation: Operation,
    pub target: Place,
    pub source: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    /// Also `movzx`, `movd`, and every other move that fills its target with zeros.
    Move,
    MoveSignExtended,
    /// `movss` between registers, which keeps the other lane.
    MoveSingle,
    MoveIf,
    SetIf,
    LoadAddress,
    Exchange,
    Push,
    Pop,
    Leave,

    Add,
    AddWithCarry,
    Subtract,
    SubtractWithBorrow,
    Compare,
    And,
    Or,
    Xor,
    Test,
    Increment,
    Decrement,
    Negate,
    Not,
    Multiply,
    MultiplyByImmediate,
    MultiplyWideSigned,
    MultiplyWideUnsigned,
    DivideSigned,
    DivideUnsigned,
    /// `cdq`.
    SpreadSign,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    RotateLeft,
    RotateRight,
    BitScanReverse,
    CountLeadingZeros,

    Jump,
    JumpIf,
    Call,
    Return,
    Nop,
    Fault(FaultKind),

    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
    FloatSquareRoot,
    FloatMinimum,
    FloatMaximum,
    FloatRound,
    FloatCompare,
    IntegerToFloat,
    FloatToIntegerTruncated,
    FloatToIntegerNearest,
    FloatToSingle,
    SingleToFloat,
    /// `movmskpd`. Bit 1 would be the sign of the high half, and reads as 0.
    FloatSign,
    PackedAnd,
    PackedOr,
    PackedXor,
    PackedEqual,
    PackedShiftLeft,
    PackedShiftRight,
    ExtractLane,
    InsertLane,
}

/// The kind and width of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Absent,
    Immediate,
    Gpr8,
    /// `ah`, `ch`, `dh` or `bh`.
    Gpr8High,
    Gpr16,
    Gpr32,
    Xmm,
    Memory8,
    Memory16,
    Memory32,
    Memory64,
}

impl Place {
    #[inline(always)]
    pub fn is_memory(self) -> bool {
        matches!(self, Place::Memory8 | Place::Memory16 | Place::Memory32 | Place::Memory64)
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self {
            Place::Gpr8 | Place::Gpr8High | Place::Memory8 => 8,
            Place::Gpr16 | Place::Memory16 => 16,
            Place::Absent | Place::Immediate | Place::Gpr32 | Place::Memory32 => 32,
            Place::Xmm | Place::Memory64 => 64,
        }
    }
}

/// `base + index * scale + displacement`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Address {
    pub base: Option<Gpr>,
    pub index: Option<Gpr>,
    pub scale_log2: u8,
    pub displacement: u32,
}

/// The condition of a `jcc`, `setcc` or `cmovcc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Condition {
    pub test: Test,
    pub negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Overflow,
    Below,
    Equal,
    BelowOrEqual,
    Sign,
    Parity,
    Less,
    LessOrEqual,
}

impl Condition {
    pub fn holds(self, flags: Flags) -> bool {
        let less = flags.contains(Flags::SIGN) != flags.contains(Flags::OVERFLOW);
        let passes = match self.test {
            Test::Overflow => flags.contains(Flags::OVERFLOW),
            Test::Below => flags.contains(Flags::CARRY),
            Test::Equal => flags.contains(Flags::ZERO),
            Test::BelowOrEqual => flags.intersects(Flags::CARRY | Flags::ZERO),
            Test::Sign => flags.contains(Flags::SIGN),
            Test::Parity => flags.contains(Flags::PARITY),
            Test::Less => less,
            Test::LessOrEqual => less || flags.contains(Flags::ZERO),
        };
        passes != self.negated
    }
}
