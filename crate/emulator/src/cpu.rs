//! The registers.

use std::ops::{Index, IndexMut};

/// The state of one thread of guest code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cpu {
    /// In encoding order; `cpu[Gpr::Eax]` is `cpu.gpr[0]`.
    pub gpr: [u32; 8],
    /// The low halves. No supported instruction moves bits down from a high half.
    pub xmm: [u64; 8],
    pub eip: u32,
    pub flags: Flags,
}

/// A general-purpose register, numbered as instructions encode it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gpr {
    Eax,
    Ecx,
    Edx,
    Ebx,
    Esp,
    Ebp,
    Esi,
    Edi,
}

impl Gpr {
    pub const ALL: [Gpr; 8] =
        [Gpr::Eax, Gpr::Ecx, Gpr::Edx, Gpr::Ebx, Gpr::Esp, Gpr::Ebp, Gpr::Esi, Gpr::Edi];
}

impl Index<Gpr> for Cpu {
    type Output = u32;

    #[inline]
    fn index(&self, register: Gpr) -> &u32 {
        &self.gpr[register as usize]
    }
}

impl IndexMut<Gpr> for Cpu {
    #[inline]
    fn index_mut(&mut self, register: Gpr) -> &mut u32 {
        &mut self.gpr[register as usize]
    }
}

bitflags::bitflags! {
    /// The status flags that a condition can read, packed more densely than in `eflags`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u32 {
        const CARRY = 1;
        const PARITY = 2;
        const ZERO = 4;
        const SIGN = 8;
        const OVERFLOW = 16;
    }
}

impl Flags {
    #[inline(always)]
    pub(crate) fn when(self, condition: bool) -> Flags {
        Flags::from_bits_retain(self.bits() * u32::from(condition))
    }
}
