//! From a pattern's text to oxc's syntax tree, or to the error that V8 gives.

mod names;
mod respell;

use crate::{Flags, SyntaxError};
use indexmap::IndexMap;
use oxc_allocator::Allocator;
use oxc_regular_expression::ast::Pattern;
use oxc_regular_expression::{LiteralParser, Options};
use rustc_hash::FxBuildHasher;

/// In code units. Compiling cannot be interrupted, so it must be brief.
const LONGEST_PATTERN: usize = 1 << 20;

/// A part of each of oxc's messages, with V8's for the same mistake. The first that fits counts.
const MESSAGES: &[(&str, &str)] = &[
    ("Lone quantifier", "Nothing to repeat"),
    ("Invalid braced quantifier", "Nothing to repeat"),
    ("Numbers out of order", "numbers out of order in {} quantifier"),
    ("range out of order", "Range out of order in character class"),
    ("range with invalid atom", "Invalid character class"),
    ("class with strings", "Negated character class may contain strings"),
    ("class operands", "Negated character class may contain strings"),
    ("roperty", "Invalid property name"),
    ("unicode escape", "Invalid Unicode escape"),
    ("hex digits", "Invalid Unicode escape"),
    ("Unexpected character", "Invalid set operation in character class"),
    ("class atom", "Invalid escape"),
    ("class", "Invalid character in character class"),
];

/// The capturing groups of a pattern, which are numbered from 1.
#[derive(Default)]
pub struct Groups {
    pub count: u32,
    pub names: IndexMap<String, u32, FxBuildHasher>,
}

/// The tree has no names in it: its groups and back references go by their numbers.
pub fn parse<T>(
    source: &[u16],
    flags: Flags,
    use_tree: impl FnOnce(&Pattern, Groups) -> Result<T, SyntaxError>,
) -> Result<T, SyntaxError> {
    if source.len() > LONGEST_PATTERN {
        return Err(SyntaxError::TOO_LARGE);
    }
    let (text, groups) = respell::respell(source, flags)?;
    let (allocator, letters) = (Allocator::new(), flags.to_string());
    let parsed = LiteralParser::new(&allocator, &text, Some(&letters), Options::default()).parse();
    let pattern = parsed.map_err(|error| {
        let known = MESSAGES.iter().find(|(part, _)| error.message.contains(part));
        SyntaxError(known.map_or("Invalid escape", |(_, message)| message))
    })?;
    use_tree(&pattern, groups)
}
