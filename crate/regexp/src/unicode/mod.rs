//! What patterns need to know about characters.

pub mod case;
pub mod properties;

use crate::set::CharSet;

pub const DIGITS: &[(char, char)] = &[('0', '9')];
pub const WORD: &[(char, char)] = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
pub const LINE_ENDS: &[(char, char)] = &[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')];

/// JavaScript's white space has the byte-order mark, and lacks Unicode's "next line".
pub fn white_space() -> CharSet {
    let unicode = properties::characters("White_Space", None).unwrap_or_default();
    unicode.union(&CharSet::range(0xfeff, 0xfeff)).without(&CharSet::range(0x85, 0x85))
}
