//! JavaScript's regular expressions, on UTF-16 text.
//!
//! ```text
//! pattern ─oxc→ syntax tree ─lower→ nodes over sets of characters ─emit→ program ─→ Matcher
//! ```
//!
//! oxc parses, and ICU knows Unicode. The matcher is Bailout's own, because a run must be able to
//! stop it and to count its memory, and `regress` allows neither.

mod emit;
mod flags;
mod lower;
mod matcher;
mod node;
mod program;
mod set;
mod syntax;
mod text;
mod unicode;

pub use flags::Flags;
pub use matcher::{Interrupted, Matcher, UNSET};
pub use text::next_position;

use program::Program;

/// Why a pattern is invalid, in V8's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError(pub &'static str);

impl SyntaxError {
    const TOO_LARGE: SyntaxError = SyntaxError("Regular expression too large");

    pub fn message(self, source: &[u16], flags: Flags) -> String {
        format!("Invalid regular expression: /{}/{flags}: {}", String::from_utf16_lossy(source), self.0)
    }
}

/// Finds the errors of a pattern without compiling it.
pub fn check(source: &[u16], flags: Flags) -> Result<(), SyntaxError> {
    syntax::parse(source, flags, |_, _| Ok(()))
}

/// A compiled pattern.
pub struct Regexp {
    flags: Flags,
    groups: syntax::Groups,
    program: Program,
}

impl Regexp {
    pub fn new(source: &[u16], flags: Flags) -> Result<Regexp, SyntaxError> {
        syntax::parse(source, flags, |pattern, groups| {
            let program = emit::emit(&lower::lower(pattern, flags)?, groups.count);
            Ok(Regexp { flags, groups, program })
        })
    }

    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The whole match counts as group 0.
    pub fn group_count(&self) -> usize {
        self.groups.count as usize + 1
    }

    /// Each with the number of its group, in the order of the pattern.
    pub fn group_names(&self) -> impl Iterator<Item = (&str, usize)> {
        self.groups.names.iter().map(|(name, &group)| (name.as_str(), group as usize))
    }

    /// Roughly how many bytes it holds. The figure is the same on every host.
    pub fn size(&self) -> usize {
        self.program.size() + self.group_names().map(|(name, _)| name.len() + 32).sum::<usize>()
    }
}
