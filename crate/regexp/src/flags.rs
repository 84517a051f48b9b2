//! The letters after a pattern.

use std::fmt::{self, Write};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        const HAS_INDICES = 1;
        const GLOBAL = 1 << 1;
        const IGNORE_CASE = 1 << 2;
        const MULTILINE = 1 << 3;
        const DOT_ALL = 1 << 4;
        const UNICODE = 1 << 5;
        const UNICODE_SETS = 1 << 6;
        const STICKY = 1 << 7;
    }
}

/// In the order of the bits.
const LETTERS: &str = "dgimsuvy";

impl Flags {
    /// `None` for an unknown or repeated letter, and for `u` with `v`.
    pub fn parse(letters: &str) -> Option<Flags> {
        let flags = letters.chars().try_fold(Flags::empty(), |flags, letter| {
            let flag = Flags::from_bits_retain(1 << LETTERS.find(letter)?);
            (!flags.contains(flag)).then_some(flags | flag)
        })?;
        (!flags.contains(Flags::UNICODE | Flags::UNICODE_SETS)).then_some(flags)
    }

    /// Whether a surrogate pair is one character.
    pub fn is_unicode(self) -> bool {
        self.intersects(Flags::UNICODE | Flags::UNICODE_SETS)
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut present = LETTERS.chars().enumerate().filter(|(bit, _)| self.bits() >> bit & 1 != 0);
        present.try_for_each(|(_, letter)| formatter.write_char(letter))
    }
}
