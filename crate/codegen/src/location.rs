//! Where a value is at one moment of optimized code.

use bailout_optimizer::ir::MachineType;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// A general register, by the number that instructions encode it with: 0 is `eax`.
    Register(u8),
    /// The low half of an XMM register.
    FloatRegister(u8),
    /// A word or a float64 at this offset from `ebp`.
    Stack(i32),
    /// A constant word, to be read by its machine type like any other.
    Constant(u32),
    /// A constant number, as the bits of a float64, whatever its machine type.
    Number(u64),
    /// The point's virtual object with this id.
    Object(u32),
    /// Never read again, so not kept.
    OptimizedOut,
}

/// One row of a deopt table: where the bits are, and how to read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub location: Location,
    pub machine_type: MachineType,
}

impl Entry {
    pub const OPTIMIZED_OUT: Entry =
        Entry { location: Location::OptimizedOut, machine_type: MachineType::Tagged };
}

const REGISTER_NAMES: [&str; 8] = ["eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"];

/// Registers and stack slots read as they do in the listing.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Location::Register(number) => f.write_str(REGISTER_NAMES[usize::from(number)]),
            Location::FloatRegister(number) => write!(f, "xmm{number}"),
            Location::Stack(offset) => write!(f, "[ebp{offset:+}]"),
            Location::Constant(word) => write!(f, "constant {word:#x}"),
            Location::Number(bits) => write!(f, "constant float64 {bits:#x}"),
            Location::Object(id) => write!(f, "object #{id}"),
            Location::OptimizedOut => f.write_str("optimized out"),
        }
    }
}
