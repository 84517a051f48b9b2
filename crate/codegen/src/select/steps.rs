//! Writing the current sequence: instructions, labels and rare paths.

use super::Selector;
use crate::liveness::anywhere_throughout;
use crate::machine::Sequence;
use crate::x86::{Argument, Condition, Instruction, Label, Mnemonic, Step};
use cranelift_entity::EntityRef;

impl Selector<'_> {
    pub(super) fn emit<const N: usize>(&mut self, mnemonic: Mnemonic, arguments: [Argument; N]) {
        self.sequence.steps.push(Step::Instruction(Instruction::new(mnemonic, arguments)));
    }

    /// Comments the last instruction, for the listing.
    pub(super) fn note(&mut self, note: &'static str) {
        if let Some(Step::Instruction(instruction)) = self.sequence.steps.last_mut() {
            instruction.note = note;
        }
    }

    pub(super) fn label(&mut self) -> Label {
        self.label_count += 1;
        Label::new(self.label_count - 1)
    }

    pub(super) fn bind(&mut self, label: Label) {
        self.sequence.steps.push(Step::Label(label));
    }

    /// A new label for the next instruction.
    pub(super) fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    pub(super) fn jump(&mut self, target: Label) {
        self.emit(Mnemonic::Jmp, [Argument::Label(target)]);
    }

    pub(super) fn jump_if(&mut self, condition: Condition, target: Label) {
        self.emit(Mnemonic::JumpIf(condition), [Argument::Label(target)]);
    }

    /// Writes a path that goes after the function's body and ends with a jump to `resume`, and gives its start.
    pub(super) fn out_of_line(&mut self, resume: Label, path: impl FnOnce(&mut Self)) -> Label {
        let start = self.label();
        self.dead_end(|this| {
            this.bind(start);
            path(this);
            this.jump(resume);
        });
        start
    }

    /// Writes steps that go after the function's body, and that control must not run off the end of.
    pub(super) fn dead_end(&mut self, path: impl FnOnce(&mut Self)) {
        let in_line = std::mem::take(&mut self.sequence.steps);
        path(self);
        let steps = std::mem::replace(&mut self.sequence.steps, in_line);
        self.sequence.out_of_line.extend(steps);
    }

    /// If the condition holds, takes an out-of-line path instead of everything up to `resume`.
    pub(super) fn divert_if(&mut self, condition: Condition, resume: Label, path: impl FnOnce(&mut Self)) {
        let start = self.out_of_line(resume, path);
        self.jump_if(condition, start);
    }

    /// If the condition holds, takes an out-of-line path and comes back.
    pub(super) fn detour_if(&mut self, condition: Condition, path: impl FnOnce(&mut Self)) {
        let resume = self.label();
        self.divert_if(condition, resume, path);
        self.bind(resume);
    }

    /// Ends the sequence. What is written next belongs to another one, of no node.
    pub(super) fn finish_sequence(&mut self) {
        if !self.sequence.exits.is_empty() {
            self.count_down_guard();
            let start = self.label();
            self.sequence.start = Some(start);
            self.sequence.steps.insert(0, Step::Label(start));
            // Late uses, so that the allocator lets no result take their place before the jump.
            self.sequence.operands.extend(self.state_values.drain(..).map(anywhere_throughout));
        }
        let sequence = std::mem::take(&mut self.sequence);
        if !sequence.steps.is_empty() || !sequence.operands.is_empty() {
            self.function.sequences.push(sequence);
        }
    }

    /// Writes a sequence of its own, which runs before the one being written.
    pub(super) fn beforehand<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = Sequence { node: self.sequence.node, ..Sequence::default() };
        let current = std::mem::replace(&mut self.sequence, earlier);
        let result = write(self);
        self.finish_sequence();
        self.sequence = current;
        result
    }
}
