//! The instructions of the matcher.

use crate::node::{Assertion, Count};
use crate::set::{CharSet, Next, Sieve};
use crate::text::Direction;
use std::ops::Range;

/// The index of an instruction.
pub type Label = u32;

/// Registers `2n` and `2n + 1` hold the start and the end of group `n`. Loops and lookarounds use the rest.
pub type Register = u32;

pub struct Program {
    pub instructions: Vec<Instruction>,
    pub register_count: u32,
    /// What a match can start with.
    pub first: Sieve,
    pub is_anchored: bool,
}

/// An instruction that fails goes back to the latest choice that is left.
#[repr(u8)]
pub enum Instruction {
    /// Takes these code units, going forward.
    Literal(Box<[u16]>),
    /// Takes one character of the class.
    One(Class),
    /// A repeated class, such as `\d+`. All the lengths that it could have share one choice.
    Run(Box<Run>),
    Assert(Assertion),
    /// Takes what a group has captured.
    BackReference {
        start: Register,
        direction: Direction,
    },
    /// Goes on, and leaves the choice of `other`. A way that the next character rules out is not tried.
    Fork {
        other: Label,
        first_here: Next,
        first_there: Next,
    },
    Jump(Label),
    SavePosition(Register),
    Unset(Range<Register>),
    /// Starts a counted loop.
    ResetCounter(Register),
    /// Stands before a loop's fork, and skips that where the count leaves no choice.
    CheckCounter {
        counter: Register,
        count: Count,
        body: Label,
        exit: Label,
    },
    /// Counts an iteration. Fails if it was optional and took nothing, since that would never end.
    EndIteration {
        counter: Register,
        start: Register,
        min: u32,
    },
    /// Notes the position, and how many choices there are. If the body fails, matching goes on at `otherwise`.
    EnterLook {
        depth: Register,
        otherwise: Option<Label>,
    },
    /// A lookaround has matched: drops the choices that it left, and returns to where it started.
    AcceptLook {
        depth: Register,
    },
    /// A negative lookaround has matched: undoes it, and fails.
    RejectLook {
        depth: Register,
    },
    Match,
}

pub struct Class {
    pub ascii: Next,
    pub all: CharSet,
    pub direction: Direction,
}

pub struct Run {
    pub class: Class,
    pub sieve: Sieve,
    pub count: Count,
    /// What the rest of the pattern can start with.
    pub after: Next,
    /// Whether only the longest length can lead on, as in `\d+,`.
    pub is_possessive: bool,
}

impl Class {
    #[inline(always)]
    pub fn contains(&self, character: u32) -> bool {
        self.ascii.admits_character(character) && (character < 128 || self.all.contains(character))
    }
}

impl Program {
    pub fn size(&self) -> usize {
        let contents = self.instructions.iter().map(|instruction| match instruction {
            Instruction::Literal(units) => units.len() * 2,
            Instruction::One(class) => size_of_val(class.all.ranges()),
            Instruction::Run(run) => size_of_val(run.class.all.ranges()) + 224,
            _ => 0,
        });
        contents.map(|bytes| bytes + 56).sum()
    }
}
