//! Reading UTF-16 text a character at a time, in either direction.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    /// Inside a lookbehind.
    Backward,
}

impl Direction {
    pub fn reversed(self) -> Direction {
        if self == Direction::Forward { Direction::Backward } else { Direction::Forward }
    }
}

#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub units: &'a [u16],
    /// Whether a surrogate pair is one character.
    pub is_unicode: bool,
}

impl Text<'_> {
    /// The character next to a position, and the position beyond it.
    #[inline(always)]
    pub fn read(self, position: usize, direction: Direction) -> Option<(u32, usize)> {
        let (index, beyond) = match direction {
            Direction::Forward => (position, position + 1),
            Direction::Backward => (position.checked_sub(1)?, position - 1),
        };
        let unit = u32::from(*self.units.get(index)?);
        if !(is_surrogate(unit) && self.splits_pair(beyond)) {
            return Some((unit, beyond));
        }
        let (lead, trail) = (u32::from(self.units[beyond - 1]), u32::from(self.units[beyond]));
        let beyond = if direction == Direction::Forward { beyond + 1 } else { beyond - 1 };
        Some((join_surrogates(lead, trail), beyond))
    }

    /// Whether a position lies between the halves of one character.
    #[inline]
    pub fn splits_pair(self, position: usize) -> bool {
        self.is_unicode
            && matches!(self.units.get(position.wrapping_sub(1)), Some(0xd800..0xdc00))
            && matches!(self.units.get(position), Some(0xdc00..0xe000))
    }
}

/// Where a search goes on after an empty match at `position`.
pub fn next_position(units: &[u16], position: usize, is_unicode: bool) -> usize {
    position + 1 + usize::from(Text { units, is_unicode }.splits_pair(position + 1))
}

#[inline(always)]
pub fn is_surrogate(character: u32) -> bool {
    (0xd800..0xe000).contains(&character)
}

pub fn join_surrogates(lead: u32, trail: u32) -> u32 {
    0x10000 + ((lead - 0xd800) << 10) + (trail - 0xdc00)
}
