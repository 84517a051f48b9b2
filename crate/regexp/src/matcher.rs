//! Runs a [`Program`]. The choices that are left lie on a stack of its own, so it never recurses.

use crate::node::Assertion;
use crate::program::{Class, Instruction, Label, Register, Run};
use crate::text::{Direction, Text};
use crate::unicode::case::Cases;
use crate::unicode::{LINE_ENDS, WORD};
use crate::{Flags, Regexp};

/// The start and the end of a group that took no part in the match.
pub const UNSET: u32 = u32::MAX;

const STEPS_BETWEEN_QUESTIONS: isize = 1 << 16;
/// Of those that each attempt unsets.
const REGISTERS_PER_STEP: usize = 64;
/// A larger stack is given back after the search.
const KEPT_ENTRIES: usize = 4096;

/// The caller said not to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interrupted;

/// The memory for matching, which one search hands on to the next.
#[derive(Default)]
pub struct Matcher {
    registers: Vec<u32>,
    /// The registers of the last search that succeeded, and how many of them belong to groups.
    last_match: (Vec<u32>, usize),
    stack: Vec<Entry>,
    steps_left: isize,
    /// All that was ever put into `steps_left`.
    steps_granted: i64,
}

#[derive(Clone, Copy)]
enum Entry {
    /// No choice: on the way back, a register gets its old value.
    Restore {
        register: Register,
        value: u32,
    },
    Fork {
        label: Label,
        position: u32,
    },
    /// Where a lookaround started.
    Look {
        position: u32,
    },
    /// A greedy run can give back characters, until it ends at `shortest`.
    Shorten {
        run: Label,
        position: u32,
        shortest: u32,
    },
    /// A lazy run can take `left` more.
    Lengthen {
        run: Label,
        position: u32,
        left: u32,
    },
}

impl Matcher {
    /// The work of all its searches so far.
    #[inline]
    pub fn steps(&self) -> u64 {
        (self.steps_granted - self.steps_left as i64) as u64
    }

    /// The start and the end of each group, in the last search that succeeded.
    #[inline(always)]
    pub fn last_match(&self) -> &[u32] {
        &self.last_match.0[..self.last_match.1]
    }

    /// Looks for a match from `start` on, or only there if `is_sticky`. Gives the start and the end of each group.
    ///
    /// `may_go_on` is asked every so many steps, with the number of bytes that backtracking holds.
    #[inline(always)]
    pub fn find(
        &mut self,
        regexp: &Regexp,
        units: &[u16],
        start: usize,
        is_sticky: bool,
        may_go_on: &mut dyn FnMut(usize) -> bool,
    ) -> Result<Option<&[u32]>, Interrupted> {
        let count = regexp.program.register_count as usize;
        if self.registers.len() < count {
            self.registers.resize(count, UNSET);
        }
        self.steps_left -= count as isize;
        let text = Text { units, is_unicode: regexp.flags.is_unicode() };
        let found = Search { memory: self, regexp, text, may_go_on }.find(start, is_sticky);
        self.stack.clear();
        if self.stack.capacity() > KEPT_ENTRIES {
            self.stack.shrink_to(KEPT_ENTRIES);
        }
        if !found? {
            return Ok(None);
        }
        std::mem::swap(&mut self.registers, &mut self.last_match.0);
        self.last_match.1 = 2 * regexp.group_count();
        Ok(Some(self.last_match()))
    }
}

struct Search<'a> {
    memory: &'a mut Matcher,
    regexp: &'a Regexp,
    text: Text<'a>,
    may_go_on: &'a mut dyn FnMut(usize) -> bool,
}

impl Search<'_> {
    #[inline(always)]
    fn find(&mut self, start: usize, is_sticky: bool) -> Result<bool, Interrupted> {
        let (program, text) = (&self.regexp.program, self.text);
        let mut start = start - usize::from(text.splits_pair(start));
        let last =
            if is_sticky || program.is_anchored { start.min(text.units.len()) } else { text.units.len() };
        loop {
            let ahead = text.units.get(start..text.units.len().min(last + 1));
            let found = ahead.and_then(|ahead| program.first.first_admitted(ahead));
            let found = found.map(|passed| start + passed).filter(|&found| found <= last);
            self.spend(found.unwrap_or(last).saturating_sub(start));
            self.step()?;
            let Some(found) = found else { return Ok(false) };
            start = found + 1;
            if text.splits_pair(found) {
                continue;
            }
            self.memory.registers[2..program.register_count as usize].fill(UNSET);
            self.spend(program.register_count as usize / REGISTERS_PER_STEP);
            if let Some(end) = self.match_at(found)? {
                self.memory.registers[..2].copy_from_slice(&[found as u32, end as u32]);
                return Ok(true);
            }
        }
    }

    /// Gives where the match ends.
    #[inline(never)]
    fn match_at(&mut self, mut position: usize) -> Result<Option<usize>, Interrupted> {
        let (instructions, units) = (&self.regexp.program.instructions[..], self.text.units);
        let mut next: Label = 0;
        loop {
            self.step()?;
            let here = next;
            next += 1;
            let reached = match &instructions[here as usize] {
                Instruction::Literal(literal) => self.literal(literal, position),
                Instruction::One(class) => self.one(class, position),
                Instruction::Run(run) => self.run(here, run, position),
                Instruction::Assert(assertion) => self.holds(*assertion, position).then_some(position),
                Instruction::BackReference { start, direction } => {
                    self.back_reference(*start, *direction, position)
                }
                Instruction::Fork { other, first_here, first_there } => {
                    match (first_here.admits(units, position), first_there.admits(units, position)) {
                        (true, true) => self.push(Entry::Fork { label: *other, position: position as u32 }),
                        (true, false) => {}
                        (false, true) => next = *other,
                        (false, false) => {
                            let Some(choice) = self.backtrack() else { return Ok(None) };
                            (next, position) = choice;
                        }
                    }
                    continue;
                }
                Instruction::Jump(label) => {
                    next = *label;
                    continue;
                }
                Instruction::SavePosition(register) => {
                    self.set(*register, position as u32);
                    continue;
                }
                Instruction::Unset(registers) => {
                    self.spend(registers.len());
                    registers.clone().for_each(|register| self.set(register, UNSET));
                    continue;
                }
                Instruction::ResetCounter(counter) => {
                    self.set(*counter, 0);
                    continue;
                }
                Instruction::CheckCounter { counter, count, body, exit } => {
                    match self.get(*counter) {
                        done if done < count.min => next = *body,
                        done if done == count.max => next = *exit,
                        _ => {}
                    }
                    continue;
                }
                Instruction::EndIteration { counter, start, min } => {
                    let done = self.get(*counter);
                    self.set(*counter, done + 1);
                    (done < *min || self.get(*start) != position as u32).then_some(position)
                }
                Instruction::EnterLook { depth, otherwise } => {
                    // Nothing backtracks into a lookaround, so this register need not be restored.
                    self.memory.registers[*depth as usize] = self.memory.stack.len() as u32;
                    let position = position as u32;
                    self.push(
                        otherwise.map_or(Entry::Look { position }, |label| Entry::Fork { label, position }),
                    );
                    continue;
                }
                Instruction::AcceptLook { depth } => self.drop_choices(self.get(*depth) as usize),
                Instruction::RejectLook { depth } => {
                    self.drop_choices(self.get(*depth) as usize);
                    None
                }
                Instruction::Match => return Ok(Some(position)),
            };
            let Some(choice) = reached.map(|position| (next, position)).or_else(|| self.backtrack()) else {
                return Ok(None);
            };
            (next, position) = choice;
        }
    }

    /// Takes the latest choice that is left.
    #[inline(always)]
    fn backtrack(&mut self) -> Option<(Label, usize)> {
        loop {
            let (run, reached) = match self.memory.stack.pop()? {
                Entry::Restore { register, value } => {
                    self.memory.registers[register as usize] = value;
                    continue;
                }
                Entry::Look { .. } => continue,
                Entry::Fork { label, position } => return Some((label, position as usize)),
                Entry::Shorten { run, position, shortest } => {
                    (run, self.shorten(run, position as usize, shortest))
                }
                Entry::Lengthen { run, position, left } => (run, self.lengthen(run, position as usize, left)),
            };
            if let Some(position) = reached {
                return Some((run + 1, position));
            }
        }
    }

    /// Drops a lookaround's choices, but not how to undo its captures. Gives where it started.
    fn drop_choices(&mut self, depth: usize) -> Option<usize> {
        self.spend(self.memory.stack.len() - depth);
        let stack = &mut self.memory.stack;
        let (Entry::Look { position } | Entry::Fork { position, .. }) = stack[depth] else { return None };
        stack.extract_if(depth.., |entry| !matches!(entry, Entry::Restore { .. })).for_each(drop);
        Some(position as usize)
    }

    #[inline(always)]
    fn literal(&mut self, literal: &[u16], position: usize) -> Option<usize> {
        let end = position + literal.len();
        self.spend(literal.len());
        self.text
            .units
            .get(position..end)?
            .iter()
            .zip(literal)
            .all(|(unit, wanted)| unit == wanted)
            .then_some(end)
    }

    #[inline(always)]
    fn one(&self, class: &Class, position: usize) -> Option<usize> {
        let (character, beyond) = self.text.read(position, class.direction)?;
        class.contains(character).then_some(beyond)
    }

    /// Takes up to `most` characters. Gives how many it took, and where they end.
    #[inline(always)]
    fn many(&mut self, Run { class, sieve, .. }: &Run, mut position: usize, most: u32) -> (u32, usize) {
        let mut taken = 0;
        if class.direction == Direction::Forward {
            let ahead = &self.text.units[position..];
            taken = sieve.ascii_prefix(&ahead[..ahead.len().min(most as usize)]) as u32;
            position += taken as usize;
            if ahead.get(taken as usize).is_none_or(|&unit| unit < 128) {
                self.spend(taken as usize);
                return (taken, position);
            }
        }
        while taken < most
            && let Some(beyond) = self.one(class, position)
        {
            (taken, position) = (taken + 1, beyond);
        }
        self.spend(taken as usize);
        (taken, position)
    }

    #[inline(always)]
    fn run(&mut self, label: Label, run: &Run, position: usize) -> Option<usize> {
        let Run { count, after, is_possessive, .. } = run;
        if *is_possessive {
            let (taken, longest) = self.many(run, position, count.max);
            return (taken >= count.min).then_some(longest);
        }
        let (taken, shortest) = self.many(run, position, count.min);
        let left = count.max - count.min;
        if taken < count.min {
            return None;
        }
        if !count.is_greedy {
            self.push(Entry::Lengthen { run: label, position: shortest as u32, left });
            return after.admits(self.text.units, shortest).then_some(shortest);
        }
        let (_, longest) = self.many(run, shortest, left);
        if longest != shortest {
            self.push(Entry::Shorten { run: label, position: longest as u32, shortest: shortest as u32 });
        }
        Some(longest)
    }

    fn shorten(&mut self, label: Label, mut position: usize, shortest: u32) -> Option<usize> {
        let Instruction::Run(run) = &self.regexp.program.instructions[label as usize] else { return None };
        loop {
            (_, position) = self.text.read(position, run.class.direction.reversed())?;
            if position == shortest as usize {
                return Some(position);
            }
            if run.after.admits(self.text.units, position) {
                self.push(Entry::Shorten { run: label, position: position as u32, shortest });
                return Some(position);
            }
        }
    }

    fn lengthen(&mut self, label: Label, mut position: usize, left: u32) -> Option<usize> {
        let Instruction::Run(run) = &self.regexp.program.instructions[label as usize] else { return None };
        for left in (0..left).rev() {
            self.spend(1);
            position = self.one(&run.class, position)?;
            if run.after.admits(self.text.units, position) {
                self.push(Entry::Lengthen { run: label, position: position as u32, left });
                return Some(position);
            }
        }
        None
    }

    fn holds(&self, assertion: Assertion, position: usize) -> bool {
        let units = self.text.units;
        let (before, after) = (units.get(position.wrapping_sub(1)), units.get(position));
        let is_word = |unit: &u16| {
            is_in(WORD, *unit) || (*unit >= 128 && is_in(WORD, self.canonical((*unit).into()) as u16))
        };
        match assertion {
            Assertion::TextStart => before.is_none(),
            Assertion::TextEnd => after.is_none(),
            Assertion::LineStart => before.is_none_or(|&unit| is_in(LINE_ENDS, unit)),
            Assertion::LineEnd => after.is_none_or(|&unit| is_in(LINE_ENDS, unit)),
            Assertion::WordBoundary => before.is_some_and(is_word) != after.is_some_and(is_word),
            Assertion::NoWordBoundary => before.is_some_and(is_word) == after.is_some_and(is_word),
        }
    }

    /// A group that is unset or still open matches the empty string.
    fn back_reference(
        &mut self,
        start: Register,
        direction: Direction,
        mut position: usize,
    ) -> Option<usize> {
        let (start, end) = (self.get(start), self.get(start + 1));
        if start == UNSET || end == UNSET {
            return Some(position);
        }
        let captured = Text { units: &self.text.units[start as usize..end as usize], ..self.text };
        let mut inside = if direction == Direction::Forward { 0 } else { captured.units.len() };
        while let Some((wanted, further)) = captured.read(inside, direction) {
            self.spend(1);
            let (found, beyond) = self.text.read(position, direction)?;
            if found != wanted && self.canonical(found) != self.canonical(wanted) {
                return None;
            }
            (inside, position) = (further, beyond);
        }
        Some(position)
    }

    fn canonical(&self, character: u32) -> u32 {
        let ignores_case = self.regexp.flags.contains(Flags::IGNORE_CASE);
        if ignores_case { Cases::new(self.text.is_unicode).canonical(character) } else { character }
    }

    #[inline(always)]
    fn get(&self, register: Register) -> u32 {
        self.memory.registers[register as usize]
    }

    #[inline(always)]
    fn set(&mut self, register: Register, value: u32) {
        let old = std::mem::replace(&mut self.memory.registers[register as usize], value);
        // With no choice left, a failure ends this attempt, and the next starts afresh.
        if old != value && !self.memory.stack.is_empty() {
            self.push(Entry::Restore { register, value: old });
        }
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) {
        self.memory.stack.push(entry);
    }

    #[inline(always)]
    fn spend(&mut self, steps: usize) {
        self.memory.steps_left -= steps as isize;
    }

    #[inline(always)]
    fn step(&mut self) -> Result<(), Interrupted> {
        self.spend(1);
        if self.memory.steps_left < 0 { self.ask() } else { Ok(()) }
    }

    #[cold]
    fn ask(&mut self) -> Result<(), Interrupted> {
        self.memory.steps_granted += (STEPS_BETWEEN_QUESTIONS - self.memory.steps_left) as i64;
        self.memory.steps_left = STEPS_BETWEEN_QUESTIONS;
        let bytes = self.memory.stack.capacity() * size_of::<Entry>();
        if (self.may_go_on)(bytes) { Ok(()) } else { Err(Interrupted) }
    }
}

#[inline]
fn is_in(ranges: &[(char, char)], unit: u16) -> bool {
    ranges.iter().any(|&(first, last)| (u32::from(first)..=u32::from(last)).contains(&unit.into()))
}
