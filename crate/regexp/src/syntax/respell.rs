//! Writes a pattern so that oxc reads it as Node 20 does.
//!
//! oxc takes UTF-8, which has no lone surrogates. It recurses without a limit, accepts syntax that
//! is newer than Node 20, compares group names without decoding them, and misreads `[\cA]`, `\01`,
//! `\400` and very large numbers. So `(?<y>[\cA])\k<y>` reaches it as `([\x01])(?:\1)`.

use super::Groups;
use super::names::read_name;
use crate::text::{Direction, Text, is_surrogate};
use crate::{Flags, SyntaxError};

/// Of groups and classes together.
const DEEPEST_NESTING: u32 = 250;
/// The same as V8's.
const MOST_GROUPS: u32 = 32_767;

type Outcome = Result<(), SyntaxError>;

pub fn respell(source: &[u16], flags: Flags) -> Result<(String, Groups), SyntaxError> {
    // What `\2` and `\k` mean depends on the groups, even on later ones.
    let (_, groups) = Speller::run(source, flags, None)?;
    Speller::run(source, flags, Some(&groups))
}

struct Speller<'a> {
    rest: &'a [u16],
    flags: Flags,
    text: String,
    groups: Groups,
    /// `None` in the first pass.
    all_groups: Option<&'a Groups>,
    open_groups: u32,
    open_classes: u32,
}

impl<'a> Speller<'a> {
    fn run(
        rest: &'a [u16],
        flags: Flags,
        all_groups: Option<&'a Groups>,
    ) -> Result<(String, Groups), SyntaxError> {
        let (text, groups) = Default::default();
        let mut speller = Speller { rest, flags, text, groups, all_groups, open_groups: 0, open_classes: 0 };
        while let Some(character) = speller.take() {
            speller.spell(character)?;
            if speller.open_groups + speller.open_classes > DEEPEST_NESTING {
                return Err(SyntaxError::TOO_LARGE);
            }
        }
        match speller {
            Speller { open_classes: 1.., .. } => Err(SyntaxError("Unterminated character class")),
            Speller { open_groups: 1.., .. } => Err(SyntaxError("Unterminated group")),
            Speller { text, groups, .. } => Ok((text, groups)),
        }
    }

    fn spell(&mut self, character: u32) -> Outcome {
        let Some(character) = char::from_u32(character) else {
            self.write_escaped(character);
            return Ok(());
        };
        let in_class = self.open_classes > 0;
        match character {
            '\\' => return self.escape(),
            '[' if !in_class || self.flags.contains(Flags::UNICODE_SETS) => self.open_classes += 1,
            ']' if in_class => self.open_classes -= 1,
            _ if in_class => {}
            '(' => return self.group(),
            ')' => self.open_groups = self.open_groups.checked_sub(1).ok_or(SyntaxError("Unmatched ')'"))?,
            '{' => return self.braces(),
            '}' | ']' if self.flags.is_unicode() => return Err(SyntaxError("Lone quantifier brackets")),
            _ => {}
        }
        self.text.push(character);
        Ok(())
    }

    fn group(&mut self) -> Outcome {
        self.open_groups += 1;
        self.text.push('(');
        if let Some(kind) = ["?:", "?=", "?!", "?<=", "?<!"].into_iter().find(|kind| self.eat(kind)) {
            self.text.push_str(kind);
            return Ok(());
        }
        self.groups.count += 1;
        if self.groups.count > MOST_GROUPS {
            return Err(SyntaxError("Too many captures"));
        }
        if self.eat("?<") {
            let name = self.name()?;
            if self.groups.names.insert(name, self.groups.count).is_some() {
                return Err(SyntaxError("Duplicate capture group name"));
            }
            // Without the name between them, `(` and `?` would start another kind of group.
            return if self.eat("?") { Err(SyntaxError("Nothing to repeat")) } else { Ok(()) };
        }
        if self.eat("?") { Err(SyntaxError("Invalid group")) } else { Ok(()) }
    }

    fn braces(&mut self) -> Outcome {
        let start = self.rest;
        match self.quantifier() {
            Some(quantifier) => self.text.push_str(&quantifier),
            None if self.flags.is_unicode() => {
                let is_alone = self.text.is_empty() || self.text.ends_with(['(', '|']);
                return Err(SyntaxError(if is_alone {
                    "Lone quantifier brackets"
                } else {
                    "Incomplete quantifier"
                }));
            }
            None => {
                self.rest = start;
                self.text.push_str("\\{");
            }
        }
        Ok(())
    }

    fn quantifier(&mut self) -> Option<String> {
        let min = self.number(10, usize::MAX)?;
        let max = if self.eat(",") { self.number(10, usize::MAX) } else { Some(min) };
        self.eat("}").then(|| format!("{{{min},{}}}", max.unwrap_or(u32::MAX)))
    }

    fn escape(&mut self) -> Outcome {
        let (start, is_unicode) = (self.rest, self.flags.is_unicode());
        let character = self.take().ok_or(SyntaxError("\\ at end of pattern"))?;
        match char::from_u32(character) {
            Some('0'..='9') => {
                self.rest = start;
                return self.digits();
            }
            Some('c') => return self.control(),
            Some('k') if is_unicode || self.all_groups.is_some_and(|groups| !groups.names.is_empty()) => {
                return self.named_reference();
            }
            Some(letter @ ('p' | 'P' | 'u')) if is_unicode && self.eat("{") => {
                self.text.extend(['\\', letter, '{']);
                self.copy_through('}');
            }
            Some(other) => self.text.extend(['\\', other]),
            None if is_unicode => return Err(SyntaxError("Invalid escape")),
            None => self.write_escaped(character),
        }
        Ok(())
    }

    /// A back reference, or else one of Annex B's octal escapes.
    fn digits(&mut self) -> Outcome {
        let (start, in_class) = (self.rest, self.open_classes > 0);
        let starts_with_zero = start.first() == Some(&u16::from(b'0'));
        let number = self.number(10, usize::MAX).unwrap_or_default();
        if !in_class && !starts_with_zero && self.all_groups.is_none_or(|groups| number <= groups.count) {
            self.write_reference(number);
            return Ok(());
        }
        if self.flags.is_unicode() && !(starts_with_zero && start.len() - self.rest.len() == 1) {
            return Err(SyntaxError(match (in_class, starts_with_zero) {
                (true, _) => "Invalid class escape",
                (false, true) => "Invalid decimal escape",
                (false, false) => "Invalid escape",
            }));
        }
        self.rest = start;
        let most_digits = if start[0] < u16::from(b'4') { 3 } else { 2 };
        let character = self.number(8, most_digits).or_else(|| self.take());
        self.write_escaped(character.unwrap_or_default());
        Ok(())
    }

    fn control(&mut self) -> Outcome {
        let takes_more = self.open_classes > 0 && !self.flags.is_unicode();
        let is_control =
            |&byte: &u8| byte.is_ascii_alphabetic() || takes_more && matches!(byte, b'0'..=b'9' | b'_');
        match self.peek().filter(is_control) {
            Some(byte) => {
                self.take();
                self.write_escaped(u32::from(byte % 32));
            }
            None if self.flags.is_unicode() => return Err(SyntaxError("Invalid Unicode escape")),
            None => self.text.push_str("\\\\c"),
        }
        Ok(())
    }

    fn named_reference(&mut self) -> Outcome {
        if self.open_classes > 0 {
            return Err(SyntaxError("Invalid escape"));
        }
        if !self.eat("<") {
            return Err(SyntaxError("Invalid named reference"));
        }
        let name = self.name()?;
        if let Some(groups) = self.all_groups {
            self.write_reference(
                *groups.names.get(&name).ok_or(SyntaxError("Invalid named capture referenced"))?,
            );
        }
        Ok(())
    }

    fn name(&mut self) -> Result<String, SyntaxError> {
        let (name, rest) = read_name(self.rest)?;
        self.rest = rest;
        Ok(name)
    }

    fn write_reference(&mut self, group: u32) {
        self.text.push_str(&format!("(?:\\{group})"));
    }

    /// The braces keep two lone surrogates from being read as a pair.
    fn write_escaped(&mut self, unit: u32) {
        let is_braced = self.flags.is_unicode() && is_surrogate(unit);
        self.text.push_str(&if is_braced { format!("\\u{{{unit:x}}}") } else { format!("\\u{unit:04x}") });
    }

    /// Stops early at what no property's name has, and leaves the complaint to oxc.
    fn copy_through(&mut self, end: char) {
        let is_inside = |&next: &char| next.is_ascii_alphanumeric() || ['_', '=', end].contains(&next);
        while !self.text.ends_with(end)
            && let Some(next) = self.peek().map(char::from).filter(is_inside)
        {
            self.take();
            self.text.push(next);
        }
    }

    /// A number that is too large becomes the largest.
    fn number(&mut self, radix: u32, most_digits: usize) -> Option<u32> {
        let mut number = None::<u32>;
        for _ in 0..most_digits {
            let Some(digit) = self.peek().and_then(|byte| char::from(byte).to_digit(radix)) else { break };
            self.take();
            number = Some(number.unwrap_or(0).saturating_mul(radix).saturating_add(digit));
        }
        number
    }

    fn eat(&mut self, ascii: &str) -> bool {
        let stands = self.rest.iter().copied().take(ascii.len()).eq(ascii.bytes().map(u16::from));
        if stands {
            self.rest = &self.rest[ascii.len()..];
        }
        stands
    }

    fn peek(&self) -> Option<u8> {
        u8::try_from(*self.rest.first()?).ok()
    }

    fn take(&mut self) -> Option<u32> {
        let text = Text { units: self.rest, is_unicode: self.flags.is_unicode() };
        let (character, length) = text.read(0, Direction::Forward)?;
        self.rest = &self.rest[length..];
        Some(character)
    }
}
