//! Collation and normalization of Latin text. Unicode's full tables would outweigh the optimizer,
//! so for any other character the answer is `None`.

use std::cmp::Ordering;

/// What is not a letter, in the order of Unicode's root collation.
const SIGNS: &str = "\t\n\x0b\x0c\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/// Combining marks in collation order, each with the letters that have it and those letters without.
const ACCENTS: [(char, &str, &str); 13] = [
    ('\u{301}', "ÁÉÍÓÚÝáéíóúýĆćĹĺŃńŔŕŚśŹź", "AEIOUYaeiouyCcLlNnRrSsZz"),
    ('\u{300}', "ÀÈÌÒÙàèìòù", "AEIOUaeiou"),
    ('\u{306}', "ĂăĔĕĞğĬĭŎŏŬŭ", "AaEeGgIiOoUu"),
    ('\u{302}', "ÂÊÎÔÛâêîôûĈĉĜĝĤĥĴĵŜŝŴŵŶŷ", "AEIOUaeiouCcGgHhJjSsWwYy"),
    ('\u{30c}', "ČčĎďĚěĽľŇňŘřŠšŤťŽž", "CcDdEeLlNnRrSsTtZz"),
    ('\u{30a}', "ÅåŮů", "AaUu"),
    ('\u{308}', "ÄËÏÖÜäëïöüÿŸ", "AEIOUaeiouyY"),
    ('\u{30b}', "ŐőŰű", "OoUu"),
    ('\u{303}', "ÃÑÕãñõĨĩŨũ", "ANOanoIiUu"),
    ('\u{307}', "ĊċĖėĠġİŻż", "CcEeGgIZz"),
    ('\u{327}', "ÇçĢģĶķĻļŅņŖŗŞşŢţ", "CcGgKkLlNnRrSsTt"),
    ('\u{328}', "ĄąĘęĮįŲų", "AaEeIiUu"),
    ('\u{304}', "ĀāĒēĪīŌōŪū", "AaEeIiOoUu"),
];

pub struct Collation {
    /// Whether a run of digits counts as one number.
    pub numeric: bool,
    pub heeds_accents: bool,
    pub heeds_case: bool,
}

impl Collation {
    /// Letters decide first, then accents, then case.
    pub fn compare(&self, left: &[u16], right: &[u16]) -> Option<Ordering> {
        if left == right {
            return Some(Ordering::Equal);
        }
        if !self.numeric && is_printable_ascii(left) && is_printable_ascii(right) {
            let is_upper = |&unit: &u16| self.heeds_case && (unit as u8).is_ascii_uppercase();
            let by_letters =
                left.iter().map(|&unit| rank(unit as u8)).cmp(right.iter().map(|&unit| rank(unit as u8)));
            return Some(by_letters.then_with(|| left.iter().map(is_upper).cmp(right.iter().map(is_upper))));
        }
        Some(self.sort_key(left)?.cmp(&self.sort_key(right)?))
    }

    fn sort_key(&self, text: &[u16]) -> Option<[Vec<u32>; 3]> {
        const DIGITS: u32 = b'0' as u32;
        let letters = letters(text)?;
        let [mut bases, mut accents, mut cases] = [const { Vec::new() }; 3];
        let is_digit = |letter: &Letter| letter.base.is_ascii_digit();
        for run in letters.chunk_by(|left, right| self.numeric && is_digit(left) && is_digit(right)) {
            let Letter { base, accent } = run[0];
            if self.numeric && base.is_ascii_digit() {
                let digits =
                    run.iter().map(|letter| u32::from(letter.base)).skip_while(|&digit| digit == DIGITS);
                bases.extend([DIGITS, digits.clone().count() as u32].into_iter().chain(digits));
            } else if let Some(rank) = rank(base as u8) {
                bases.push(rank);
            } else {
                continue;
            }
            accents.push(accent.filter(|_| self.heeds_accents).map_or(0, |accent| accent as u32 + 1));
            cases.push(u32::from(self.heeds_case && base.is_ascii_uppercase()));
        }
        Some([bases, accents, cases])
    }
}

/// Most names are, and those need no sort key.
fn is_printable_ascii(text: &[u16]) -> bool {
    text.iter().all(|unit| (0x20..0x7f).contains(unit))
}

/// Of an ASCII character. The order ignores most control characters.
fn rank(base: u8) -> Option<u32> {
    if base.is_ascii_alphanumeric() {
        return Some(base.to_ascii_lowercase().into());
    }
    SIGNS.bytes().position(|sign| sign == base).map(|rank| rank as u32)
}

pub fn normalize(text: &[u16], composed: bool) -> Option<String> {
    let mut normal = String::new();
    for Letter { base, accent } in letters(text)? {
        let Some(accent) = accent else {
            normal.push(base);
            continue;
        };
        let (mark, accented, plain) = ACCENTS[accent];
        if composed {
            normal.push(accented.chars().nth(plain.find(base)?)?);
        } else {
            normal.extend([base, mark]);
        }
    }
    Some(normal)
}

#[derive(Clone, Copy)]
struct Letter {
    base: char,
    /// An index into [`ACCENTS`].
    accent: Option<usize>,
}

fn letters(text: &[u16]) -> Option<Vec<Letter>> {
    let mut letters: Vec<Letter> = Vec::new();
    for &unit in text {
        let character = char::from_u32(unit.into())?;
        if character.is_ascii() {
            letters.push(Letter { base: character, accent: None });
        } else if let Some(accent) = ACCENTS.iter().position(|&(mark, ..)| mark == character) {
            letters.last_mut().filter(|letter| letter.accent.is_none())?.accent = Some(accent);
        } else {
            letters.push(ACCENTS.iter().enumerate().find_map(|(accent, (_, accented, plain))| {
                let (_, base) =
                    accented.chars().zip(plain.chars()).find(|&(letter, _)| letter == character)?;
                Some(Letter { base, accent: Some(accent) })
            })?);
        }
    }
    Some(letters)
}
