//! A pattern after its flags have been applied, with what each part can start with.

use crate::set::{CharSet, Next};
use crate::text::Direction;
use std::ops::Range;

pub struct Node {
    pub kind: Kind,
    /// What the text must go on with for it to match, unless it is transparent.
    first: Next,
    /// Whether it can match whatever comes next, by taking nothing.
    is_transparent: bool,
    pub may_be_empty: bool,
}

pub enum Kind {
    Character(CharSet),
    Sequence(Vec<Node>),
    /// Not empty.
    Choice(Vec<Node>),
    Group {
        number: u32,
        body: Box<Node>,
    },
    /// `groups` are those in the body, which each iteration forgets.
    Repeat {
        count: Count,
        groups: Range<u32>,
        body: Box<Node>,
    },
    Look {
        direction: Direction,
        is_negative: bool,
        body: Box<Node>,
    },
    Assertion(Assertion),
    BackReference(u32),
}

#[derive(Clone, Copy)]
pub struct Count {
    pub min: u32,
    pub max: u32,
    pub is_greedy: bool,
}

impl Count {
    pub const UNLIMITED: u32 = u32::MAX;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assertion {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    WordBoundary,
    NoWordBoundary,
}

impl Node {
    pub fn new(kind: Kind) -> Node {
        let nothing = Next::default();
        let (first, is_transparent, may_be_empty) = match &kind {
            Kind::Character(set) => (Next::of(set), false, false),
            Kind::Sequence(parts) => (
                parts.iter().rfold(nothing, |after, part| part.followed_by(after)),
                parts.iter().all(|part| part.is_transparent),
                parts.iter().all(|part| part.may_be_empty),
            ),
            Kind::Choice(options) => (
                options.iter().fold(nothing, |others, option| others.or(option.first)),
                options.iter().any(|option| option.is_transparent),
                options.iter().any(|option| option.may_be_empty),
            ),
            Kind::Group { body, .. } => (body.first, body.is_transparent, body.may_be_empty),
            Kind::Repeat { count, body, .. } => {
                (body.first, body.is_transparent || count.min == 0, body.may_be_empty || count.min == 0)
            }
            Kind::Look { direction: Direction::Forward, is_negative: false, body } => {
                (body.first, body.is_transparent, true)
            }
            Kind::Assertion(Assertion::TextEnd) => (nothing.or_end(), false, true),
            Kind::Look { .. } | Kind::Assertion(_) => (nothing, true, true),
            Kind::BackReference(_) => (Next::ANYTHING, true, true),
        };
        Node { kind, first, is_transparent, may_be_empty }
    }

    /// What the text must go on with for this to match, and then something that starts with `after`.
    pub fn followed_by(&self, after: Next) -> Next {
        if self.is_transparent { self.first.or(after) } else { self.first }
    }

    /// Whether it can only match at the start of the text.
    pub fn is_anchored(&self) -> bool {
        match &self.kind {
            Kind::Assertion(assertion) => *assertion == Assertion::TextStart,
            Kind::Sequence(parts) => parts.first().is_some_and(Node::is_anchored),
            Kind::Choice(options) => options.iter().all(Node::is_anchored),
            Kind::Group { body, .. } => body.is_anchored(),
            Kind::Character(_) | Kind::Repeat { .. } | Kind::Look { .. } | Kind::BackReference(_) => false,
        }
    }
}
