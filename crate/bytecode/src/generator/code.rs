//! A function's instructions as they are being written: labels, constants and handlers.
//!
//! Whatever cannot be reached is dropped as it is emitted, so no later pass has to think about it.

use crate::{Constant, ConstantIndex, Function, Handler, Instruction, Offset, Opcode, Span, Target};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::ops::Range;

/// A place to jump to. Until [`Code::finish`], a jump's target holds a label instead of an offset.
#[derive(Clone, Copy, PartialEq)]
pub struct Label(u32);

impl From<Label> for Target {
    fn from(label: Label) -> Target {
        Target(label.0)
    }
}

#[derive(Default)]
pub struct Code {
    instructions: Vec<Instruction>,
    spans: Vec<Span>,
    callees: Vec<(Offset, Span)>,
    constants: IndexSet<ConstantKey, FxBuildHasher>,
    handlers: Vec<Handler>,
    labels: Vec<LabelState>,
    unreachable: bool,
}

#[derive(Default)]
struct LabelState {
    offset: Offset,
    used: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum ConstantKey {
    Number(u64),
    String(Vec<u16>),
    BigInt(String),
    Cell(String),
}

impl Code {
    pub fn offset(&self) -> Offset {
        self.instructions.len() as Offset
    }

    pub fn is_reachable(&self) -> bool {
        !self.unreachable
    }

    pub fn emit(&mut self, mut instruction: Instruction, span: Span) {
        if self.unreachable {
            return;
        }
        if let Some(target) = instruction.target_mut() {
            self.labels[target.0 as usize].used = true;
        }
        self.unreachable = !instruction.falls_through();
        self.instructions.push(instruction);
        self.spans.push(span);
    }

    /// Says what the next instruction calls.
    pub fn note_callee(&mut self, callee: Span) {
        if !self.unreachable {
            self.callees.push((self.offset(), callee));
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        let offset = self.offset();
        let state = &mut self.labels[label.0 as usize];
        state.offset = offset;
        self.unreachable &= !state.used;
    }

    /// Emits a loop's only back edge.
    pub fn close_loop(&mut self, header: Label, span: Span) {
        if !self.unreachable {
            let start = self.labels[header.0 as usize].offset;
            self.instructions[start as usize] = Instruction::LoopHeader { end: self.offset() };
            self.emit(Instruction::Jump { target: header.into() }, span);
        }
    }

    /// Makes the next instruction, which nothing falls through to, the handler of a range. It stays
    /// unreachable if the range does nothing but jump.
    pub fn start_handler(&mut self, covers: Range<Offset>) {
        let covered = &self.instructions[covers.start as usize..covers.end as usize];
        if covered
            .iter()
            .any(|instruction| !matches!(instruction.opcode(), Opcode::Jump | Opcode::LoopHeader))
        {
            self.handlers.push(Handler { covers, target: self.offset() });
            self.unreachable = false;
        }
    }

    pub fn string(&mut self, units: Vec<u16>) -> ConstantIndex {
        ConstantIndex(self.constants.insert_full(ConstantKey::String(units)).0 as u32)
    }

    pub fn cell(&mut self, variable: &str) -> ConstantIndex {
        ConstantIndex(self.constants.insert_full(ConstantKey::Cell(variable.to_owned())).0 as u32)
    }

    pub fn bigint(&mut self, digits: &str) -> ConstantIndex {
        ConstantIndex(self.constants.insert_full(ConstantKey::BigInt(digits.to_owned())).0 as u32)
    }

    pub fn number(&mut self, value: f64) -> ConstantIndex {
        ConstantIndex(self.constants.insert_full(ConstantKey::Number(value.to_bits())).0 as u32)
    }

    /// Moves the code into a function, whose locals still count in unfinished offsets.
    pub fn finish(mut self, function: &mut Function) {
        let mut is_target = vec![false; self.instructions.len() + 1];
        for target in self.instructions.iter_mut().filter_map(Instruction::target_mut) {
            target.0 = self.labels[target.0 as usize].offset;
            is_target[target.0 as usize] = true;
        }
        let needed = self.find_needed(&is_target);
        let mut moved: Vec<Offset> = vec![0];
        for (offset, &needed) in needed.iter().enumerate() {
            moved.push(moved[offset] + Offset::from(needed));
        }
        let moved = |offset: Offset| moved[offset as usize];

        for ((mut instruction, span), needed) in self.instructions.into_iter().zip(self.spans).zip(needed) {
            if let Instruction::LoopHeader { end } = &mut instruction {
                *end = moved(*end);
            } else if let Some(target) = instruction.target_mut() {
                target.0 = moved(target.0);
            }
            if needed {
                function.instructions.push(instruction);
                function.spans.push(span);
            }
        }
        (function.callees, function.handlers) = (self.callees, self.handlers);
        function.renumber(moved);
        let mut locals = std::mem::take(&mut function.locals);
        locals.sort_by_cached_key(|local| function.frame_index(local.register));
        function.locals = locals;
        function.constants.extend(self.constants.into_iter().map(|constant| match constant {
            ConstantKey::Number(bits) => Constant::Number(f64::from_bits(bits)),
            ConstantKey::String(units) => Constant::String(units),
            ConstantKey::BigInt(digits) => Constant::BigInt(digits),
            ConstantKey::Cell(variable) => Constant::Cell(variable),
        }));
    }

    /// Finds the instructions to keep. The others are jumps to the next instruction, the headers
    /// of loops that never repeat, and the jump in `if (done) break`, which the test takes over.
    fn find_needed(&mut self, is_target: &[bool]) -> Vec<bool> {
        let mut needed = vec![true; self.instructions.len()];
        for offset in 0..self.instructions.len() {
            let next = offset as Offset + 1;
            match self.instructions[offset] {
                Instruction::LoopHeader { end: 0 } => needed[offset] = false,
                Instruction::Jump { target } if target.0 == next => needed[offset] = false,
                Instruction::Jump { target } if target.0 > next && offset > 0 && !is_target[offset] => {
                    let test = &mut self.instructions[offset - 1];
                    *test = match *test {
                        Instruction::JumpIfTrue { condition, target: over } if over.0 == next => {
                            Instruction::JumpIfFalse { condition, target }
                        }
                        Instruction::JumpIfFalse { condition, target: over } if over.0 == next => {
                            Instruction::JumpIfTrue { condition, target }
                        }
                        _ => continue,
                    };
                    needed[offset] = false;
                }
                _ => {}
            }
        }
        needed
    }
}
