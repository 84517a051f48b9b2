//! From [`Node`]s to a [`Program`].
//!
//! Each node is told what can come after it. With that, most forks are decided by the next character
//! and leave no choice behind: `"(?:[^"\\]|\\.)*"` reads a string of any length in no memory.

use crate::node::{Count, Kind, Node};
use crate::program::{Class, Instruction, Label, Program, Register, Run};
use crate::set::{CharSet, Next, Sieve};
use crate::text::Direction;
use std::ops::Range;

pub fn emit(pattern: &Node, group_count: u32) -> Program {
    let mut emitter = Emitter {
        instructions: Vec::new(),
        register_count: 2 * (group_count + 1),
        direction: Direction::Forward,
    };
    emitter.node(pattern, Next::ANYTHING);
    emitter.push(Instruction::Match);
    Program {
        instructions: emitter.instructions,
        register_count: emitter.register_count,
        first: Sieve::of(pattern.followed_by(Next::ANYTHING)),
        is_anchored: pattern.is_anchored(),
    }
}

struct Emitter {
    instructions: Vec<Instruction>,
    register_count: u32,
    direction: Direction,
}

impl Emitter {
    fn node(&mut self, node: &Node, after: Next) {
        match &node.kind {
            Kind::Character(set) => self.push(Instruction::One(self.class(set))),
            Kind::Sequence(parts) => self.sequence(parts, after),
            Kind::Choice(options) => self.choice(options, after),
            Kind::Group { number, body } => self.group(*number, body, after),
            Kind::Repeat { count, groups, body } => match &body.kind {
                Kind::Character(set) => self.run(set, *count, after),
                _ => self.repeat(body, *count, groups, after),
            },
            Kind::Look { direction, is_negative, body } => self.look(body, *direction, *is_negative),
            Kind::Assertion(assertion) => self.push(Instruction::Assert(*assertion)),
            Kind::BackReference(group) => {
                self.push(Instruction::BackReference { start: 2 * group, direction: self.direction })
            }
        }
    }

    fn sequence(&mut self, parts: &[Node], mut after: Next) {
        if self.direction == Direction::Backward {
            return parts.iter().rev().for_each(|part| self.node(part, Next::ANYTHING));
        }
        let mut afters = Vec::new();
        for part in parts.iter().rev() {
            afters.push(after);
            after = part.followed_by(after);
        }
        let mut literal = Vec::new();
        for (part, after) in parts.iter().zip(afters.into_iter().rev()) {
            if let Some(character) = only_character(part) {
                literal.extend_from_slice(character.encode_utf16(&mut [0; 2]));
            } else {
                self.literal(std::mem::take(&mut literal));
                self.node(part, after);
            }
        }
        self.literal(literal);
    }

    fn literal(&mut self, units: Vec<u16>) {
        if !units.is_empty() {
            self.push(Instruction::Literal(units.into()));
        }
    }

    fn choice(&mut self, options: &[Node], after: Next) {
        let Some((last, others)) = options.split_last() else { return };
        let mut later = vec![self.first(last, after)];
        for option in others.iter().rev() {
            later.push(later[later.len() - 1].or(self.first(option, after)));
        }
        let mut exits = Vec::new();
        for (option, &first_there) in others.iter().zip(later.iter().rev().skip(1)) {
            let fork = self.reserve();
            self.node(option, after);
            exits.push(self.reserve());
            let first_here = self.first(option, after);
            self.fill(fork, Instruction::Fork { other: self.here(), first_here, first_there });
        }
        self.node(last, after);
        exits.into_iter().for_each(|exit| self.fill(exit, Instruction::Jump(self.here())));
    }

    fn group(&mut self, number: u32, body: &Node, after: Next) {
        let is_backward = u32::from(self.direction == Direction::Backward);
        self.push(Instruction::SavePosition(2 * number + is_backward));
        self.node(body, after);
        self.push(Instruction::SavePosition(2 * number + 1 - is_backward));
    }

    fn run(&mut self, set: &CharSet, count: Count, after: Next) {
        let class = self.class(set);
        let is_possessive = count.min == count.max || !class.ascii.overlaps(after);
        self.push(Instruction::Run(Box::new(Run {
            sieve: Sieve::of(class.ascii),
            class,
            count,
            after,
            is_possessive,
        })));
    }

    /// ```text
    ///         ResetCounter        or, for a plain `+`, Jump body
    /// top:    CheckCounter
    ///         Fork exit           or, if lazy, Fork body and Jump exit
    /// body:   Unset the groups
    ///         SavePosition
    ///         …
    ///         EndIteration
    ///         Jump top
    /// exit:
    /// ```
    ///
    /// `*`, `+` and `?` need no counter if their body always takes something.
    fn repeat(&mut self, node: &Node, count: Count, groups: &Range<u32>, after: Next) {
        let is_plain =
            !node.may_be_empty && matches!((count.min, count.max), (0 | 1, Count::UNLIMITED) | (0, 1));
        let registers = (!is_plain).then(|| (self.register(), self.register()));
        let entry = (!is_plain || count.min == 1).then(|| self.reserve());
        let top = self.here();
        let check = registers.map(|_| self.reserve());
        let fork = self.reserve();
        let lazy_exit = (!count.is_greedy).then(|| self.reserve());

        let (body, first) = (self.here(), self.first(node, after));
        if !groups.is_empty() && count.max > 1 {
            self.push(Instruction::Unset(2 * groups.start..2 * groups.end));
        }
        if let Some((_, start)) = registers {
            self.push(Instruction::SavePosition(start));
        }
        self.node(node, if count.max > 1 { first.or(after) } else { after });
        if let Some((counter, start)) = registers {
            self.push(Instruction::EndIteration { counter, start, min: count.min });
        }
        if !is_plain || count.max > 1 {
            self.push(Instruction::Jump(top));
        }

        let exit = self.here();
        if let Some(entry) = entry {
            let reset = registers.map(|(counter, _)| Instruction::ResetCounter(counter));
            self.fill(entry, reset.unwrap_or(Instruction::Jump(body)));
        }
        if let Some((check, (counter, _))) = check.zip(registers) {
            self.fill(check, Instruction::CheckCounter { counter, count, body, exit });
        }
        if let Some(lazy_exit) = lazy_exit {
            self.fill(fork, Instruction::Fork { other: body, first_here: after, first_there: first });
            self.fill(lazy_exit, Instruction::Jump(exit));
        } else {
            self.fill(fork, Instruction::Fork { other: exit, first_here: first, first_there: after });
        }
    }

    fn look(&mut self, body: &Node, direction: Direction, is_negative: bool) {
        let (depth, enter) = (self.register(), self.reserve());
        let outer = std::mem::replace(&mut self.direction, direction);
        self.node(body, Next::ANYTHING);
        self.direction = outer;
        self.push(if is_negative {
            Instruction::RejectLook { depth }
        } else {
            Instruction::AcceptLook { depth }
        });
        self.fill(enter, Instruction::EnterLook { depth, otherwise: is_negative.then_some(self.here()) });
    }

    /// Going backward, the next character tells nothing.
    fn first(&self, node: &Node, after: Next) -> Next {
        if self.direction == Direction::Forward { node.followed_by(after) } else { Next::ANYTHING }
    }

    fn class(&self, set: &CharSet) -> Class {
        Class { ascii: Next::of(set), all: set.clone(), direction: self.direction }
    }

    fn register(&mut self) -> Register {
        self.register_count += 1;
        self.register_count - 1
    }

    fn here(&self) -> Label {
        self.instructions.len() as Label
    }

    fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
    }

    /// Room for an instruction whose target is not known yet.
    fn reserve(&mut self) -> Label {
        self.push(Instruction::Match);
        self.here() - 1
    }

    fn fill(&mut self, reserved: Label, instruction: Instruction) {
        self.instructions[reserved as usize] = instruction;
    }
}

/// A lone surrogate is left out, since it must not match half a pair.
fn only_character(node: &Node) -> Option<char> {
    let Kind::Character(set) = &node.kind else { return None };
    char::from_u32(set.only_character()?)
}
