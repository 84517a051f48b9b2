//! The instructions that the code generator uses. A doc line is what the page shows for one.

use strum::{Display, EnumIter, EnumMessage, IntoEnumIterator};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumMessage)]
#[strum(serialize_all = "lowercase")]
pub enum Mnemonic {
    /// Copies the second operand to the first.
    Mov,
    /// Copies a byte or 16 bits into a register, filling the rest with zeros.
    Movzx,
    /// Copies a byte or 16 bits into a register, filling the rest with their sign.
    Movsx,
    /// Computes an address without reading memory, which makes it a cheap way to add.
    Lea,
    /// Moves esp down by a word and stores the operand there.
    Push,
    /// Loads the word at esp and moves esp up.
    Pop,
    /// Adds the second operand to the first.
    Add,
    /// Subtracts the second operand from the first.
    Sub,
    /// Sets the flags as subtracting the second operand from the first would.
    Cmp,
    /// Sets the flags by the bitwise and of the operands. With 1, it tells a Smi from a pointer.
    Test,
    /// Bitwise and.
    And,
    /// Bitwise or.
    Or,
    /// Bitwise exclusive or. A register with itself gives 0.
    Xor,
    /// Flips every bit.
    Not,
    /// Changes an integer's sign.
    Neg,
    /// Multiplies signed integers. With one operand, multiplies eax by it, into edx and eax.
    Imul,
    /// Multiplies eax by the operand, unsigned. The high half goes to edx and the low half to eax.
    Mul,
    /// Divides edx and eax by the operand, signed. The quotient goes to eax and the remainder to edx.
    Idiv,
    /// Divides edx and eax by the operand, unsigned. The quotient goes to eax and the remainder to edx.
    Div,
    /// Fills edx with the sign of eax, ready for a signed division.
    Cdq,
    /// Shifts left. Only the low five bits of the count matter.
    Shl,
    /// Shifts right, filling with zeros. Only the low five bits of the count matter.
    Shr,
    /// Shifts right, copying the sign bit. By 1, it untags a Smi.
    Sar,
    /// Rotates left: the bits that leave at the top come back at the bottom.
    Rol,
    /// Finds the highest bit that is set, and sets the zero flag if there is none.
    Bsr,
    /// Jumps.
    Jmp,
    /// Pushes the address of the next instruction and jumps.
    Call,
    /// Removes the frame: esp goes back to ebp, and the caller's ebp is popped.
    Leave,
    /// Pops a return address and jumps there.
    Ret,
    /// Traps. It stands where control cannot arrive.
    Ud2,
    /// Loads or stores a float64.
    Movsd,
    /// Loads or stores a float32.
    Movss,
    /// Copies one XMM register to another.
    Movaps,
    /// Copies 32 bits between a general register and an XMM register, unchanged.
    Movd,
    /// Copies the sign bit of a float64 to a general register.
    Movmskpd,
    /// Adds float64s.
    Addsd,
    /// Subtracts float64s.
    Subsd,
    /// Multiplies float64s.
    Mulsd,
    /// Divides float64s.
    Divsd,
    /// The square root of a float64.
    Sqrtsd,
    /// The smaller float64; the second if they are equal or one is NaN.
    Minsd,
    /// The larger float64; the second if they are equal or one is NaN.
    Maxsd,
    /// Rounds a float64 to a whole number: down with 9, up with 10, toward zero with 11.
    Roundsd,
    /// Compares float64s, setting the flags as for unsigned integers, and the parity flag for NaN.
    Ucomisd,
    /// Bitwise and of XMM registers.
    Andps,
    /// Bitwise or of XMM registers.
    Orps,
    /// Bitwise exclusive or of XMM registers. A register with itself gives 0.
    Xorps,
    /// Converts a signed integer to float64.
    Cvtsi2sd,
    /// Converts a float64 to a signed integer, toward zero. What does not fit gives -2147483648.
    Cvttsd2si,
    /// Converts a float64 to the nearest signed integer, and a tie to the even one.
    Cvtsd2si,
    /// Rounds a float64 to float32.
    Cvtsd2ss,
    /// Converts a float32 to float64.
    Cvtss2sd,
    /// Jumps
    #[strum(serialize = "j")]
    JumpIf(Condition),
    /// Sets a byte to 1, and otherwise to 0,
    #[strum(serialize = "set")]
    SetIf(Condition),
    /// Copies the second operand to the first
    #[strum(serialize = "cmov")]
    MoveIf(Condition),
}

/// In the order of their encodings, where each is next to its opposite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumIter, EnumMessage)]
pub enum Condition {
    /// if the signed result did not fit in 32 bits.
    #[default]
    #[strum(serialize = "o")]
    Overflow,
    /// if the signed result fitted in 32 bits.
    #[strum(serialize = "no")]
    NoOverflow,
    /// if below, as unsigned integers or as floats.
    #[strum(serialize = "b")]
    Below,
    /// if above or equal, as unsigned integers or as floats.
    #[strum(serialize = "ae")]
    AboveOrEqual,
    /// if the operands were equal, or the result was zero.
    #[strum(serialize = "e")]
    Equal,
    /// if the operands were not equal, or the result was not zero.
    #[strum(serialize = "ne")]
    NotEqual,
    /// if below or equal, as unsigned integers or as floats.
    #[strum(serialize = "be")]
    BelowOrEqual,
    /// if above, as unsigned integers or as floats.
    #[strum(serialize = "a")]
    Above,
    /// if the result was negative.
    #[strum(serialize = "s")]
    Negative,
    /// if the result was not negative.
    #[strum(serialize = "ns")]
    NotNegative,
    /// if a comparison of floats met NaN.
    #[strum(serialize = "p")]
    Unordered,
    /// if a comparison of floats met no NaN.
    #[strum(serialize = "np")]
    Ordered,
    /// if less, as signed integers.
    #[strum(serialize = "l")]
    Less,
    /// if greater or equal, as signed integers.
    #[strum(serialize = "ge")]
    GreaterOrEqual,
    /// if less or equal, as signed integers.
    #[strum(serialize = "le")]
    LessOrEqual,
    /// if greater, as signed integers.
    #[strum(serialize = "g")]
    Greater,
}

impl Condition {
    pub const ZERO: Condition = Condition::Equal;
    pub const NOT_ZERO: Condition = Condition::NotEqual;

    pub fn negated(self) -> Condition {
        Condition::iter().nth(self as usize ^ 1).expect("conditions come in pairs")
    }

    /// The condition that holds when the operands change places.
    pub fn swapped(self) -> Condition {
        use Condition::*;
        match self {
            Below => Above,
            Above => Below,
            BelowOrEqual => AboveOrEqual,
            AboveOrEqual => BelowOrEqual,
            Less => Greater,
            Greater => Less,
            LessOrEqual => GreaterOrEqual,
            GreaterOrEqual => LessOrEqual,
            symmetric => symmetric,
        }
    }
}

/// Every mnemonic that a listing can have, with what it does.
pub fn mnemonics() -> Vec<(String, String)> {
    let mut terms = Vec::new();
    for mnemonic in Mnemonic::iter() {
        let text = mnemonic.get_documentation().unwrap_or_default();
        if matches!(mnemonic, Mnemonic::JumpIf(_) | Mnemonic::SetIf(_) | Mnemonic::MoveIf(_)) {
            terms.extend(Condition::iter().map(|condition| {
                let when = condition.get_documentation().unwrap_or_default();
                (format!("{mnemonic}{condition}"), format!("{text} {when}"))
            }));
        } else {
            terms.push((mnemonic.to_string(), text.to_owned()));
        }
    }
    terms
}
