//! Lays the sequences out as one list of real instructions: the body, the blocks that seldom run,
//! the out-of-line paths, and last the deopt exits.

use crate::allocation::Allocation;
use crate::machine::Function;
use crate::x86::{Argument, ESP, Instruction, Label, Memory, Mnemonic, Register, Step, Width};
use crate::{Location, RuntimeEntry};
use cranelift_entity::SecondaryMap;
use regalloc2::{Block, Edit, InstOrEdit};

pub struct Assembly {
    pub lines: Vec<Placed>,
    /// The index of the first exit in `lines`.
    pub first_exit: usize,
    /// The index of the line that each label stands before.
    pub positions: SecondaryMap<Label, usize>,
    pub forwarding: Forwarding,
}

pub struct Placed {
    pub instruction: Instruction,
    pub part: Part,
}

/// Where an instruction comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The steps of the sequence with this index.
    Body(usize),
    /// Its out-of-line paths or its exits.
    Aside(usize),
    /// The allocator's edit with this index.
    Move(usize),
}

impl Placed {
    pub fn sequence(&self) -> Option<usize> {
        if let Part::Body(sequence) | Part::Aside(sequence) = self.part { Some(sequence) } else { None }
    }
}

type Run = Vec<(Step, Part)>;

pub fn assemble(function: &Function, allocation: &Allocation) -> Assembly {
    let blocks = |cold| function.blocks.iter().enumerate().filter(move |(_, block)| block.cold == cold);
    let mut forwarding = Forwarding::default();
    let (mut steps, mut out_of_line) = (Run::new(), Run::new());
    for (index, block) in blocks(false).chain(blocks(true)) {
        let mut body = vec![(Step::Label(block.label), Part::Body(block.sequences.start))];
        let mut edit =
            allocation.output.edits.partition_point(|(at, _)| at.inst().index() < block.sequences.start);
        for item in allocation.output.block_insts_and_edits(function, Block::new(index)) {
            match item {
                InstOrEdit::Edit(&Edit::Move { from, to }) => {
                    let copy = copy(allocation.location(to), allocation.location(from));
                    body.push((Step::Instruction(copy), Part::Move(edit)));
                    edit += 1;
                }
                InstOrEdit::Inst(inst) => {
                    let sequence = &function.sequences[inst.index()];
                    let resolver =
                        Resolver { allocation, operands: allocation.operands(inst.index()).collect() };
                    let place = |step, part| Some((resolver.step(step)?, part));
                    body.extend(
                        sequence.steps.iter().filter_map(|step| place(step, Part::Body(inst.index()))),
                    );
                    out_of_line.extend(
                        sequence.out_of_line.iter().filter_map(|step| place(step, Part::Aside(inst.index()))),
                    );
                }
            }
        }
        if index == 0 || !forwarding.bypasses(&body) {
            steps.append(&mut body);
        }
    }
    steps.append(&mut out_of_line);

    let mut assembly =
        Assembly { lines: Vec::new(), first_exit: 0, positions: SecondaryMap::new(), forwarding };
    assembly.add_without_needless_jumps(steps);
    assembly.first_exit = assembly.lines.len();
    for (index, sequence) in function.sequences.iter().enumerate() {
        for exit in &sequence.exits {
            assembly.positions[exit.label] = assembly.lines.len();
            let instruction = Instruction::new(Mnemonic::Call, [Argument::Runtime(RuntimeEntry::Deoptimize)]);
            assembly.lines.push(Placed { instruction, part: Part::Aside(index) });
        }
    }
    for label in assembly.forwarding.targets.keys() {
        assembly.positions[label] = assembly.positions[assembly.forwarding.resolve(label)];
    }
    assembly
}

impl Assembly {
    /// The deopt point whose exit this instruction jumps to.
    pub fn point_jumped_to(&self, instruction: &Instruction) -> Option<usize> {
        self.positions[instruction.jump_target()?].checked_sub(self.first_exit)
    }

    /// Selection ends every test with `jcc A; jmp B`, not knowing what will come next.
    fn add_without_needless_jumps(&mut self, steps: Run) {
        // The labels since the last instruction.
        let mut here: Vec<Label> = Vec::new();
        // The lines before this one have a label after them, whose position must not change.
        let mut settled = 0;
        for (step, part) in steps {
            match step {
                Step::Label(label) => here.push(label),
                Step::Instruction(mut instruction) => {
                    if let Some(target) = instruction.jump_target() {
                        instruction.arguments[0] = Argument::Label(self.forwarding.resolve(target));
                    }
                    if !here.is_empty() {
                        self.bind(&here, settled);
                        here.clear();
                        settled = self.lines.len();
                    } else if self.lines.last().is_some_and(|line| line.instruction.mnemonic == Mnemonic::Jmp)
                    {
                        continue;
                    }
                    self.lines.push(Placed { instruction, part });
                }
            }
        }
        self.bind(&here, settled);
    }

    fn bind(&mut self, labels: &[Label], settled: usize) {
        let comes_here =
            |line: &Placed| line.instruction.jump_target().is_some_and(|target| labels.contains(&target));
        while self.lines.len() > settled && self.lines.last().is_some_and(comes_here) {
            self.lines.pop();
        }
        if let [.., branch, jump] = &mut self.lines[settled..]
            && let Mnemonic::JumpIf(condition) = branch.instruction.mnemonic
            && jump.instruction.mnemonic == Mnemonic::Jmp
            && comes_here(branch)
        {
            branch.instruction.mnemonic = Mnemonic::JumpIf(condition.negated());
            branch.instruction.arguments = jump.instruction.arguments.clone();
            self.lines.pop();
        }
        for &label in labels {
            self.positions[label] = self.lines.len();
        }
    }
}

/// Sends the jumps to a block that is nothing but a jump straight on. Most split edges end up so.
#[derive(Default)]
pub struct Forwarding {
    targets: SecondaryMap<Label, Option<Label>>,
}

impl Forwarding {
    pub fn bypassed(&self, label: Label) -> bool {
        self.targets[label].is_some()
    }

    fn bypasses(&mut self, block: &Run) -> bool {
        let mut labels = Vec::new();
        let mut target = None;
        for (step, _) in block {
            match step {
                Step::Label(label) if target.is_none() => labels.push(*label),
                Step::Instruction(jump) if jump.mnemonic == Mnemonic::Jmp && target.is_none() => {
                    target = jump.jump_target().map(|target| self.resolve(target));
                }
                // The trap after an unconditional deopt.
                Step::Instruction(_) if target.is_some() => {}
                _ => return false,
            }
        }
        if target.is_none_or(|target| labels.contains(&target)) {
            return false;
        }
        for label in labels {
            self.targets[label] = target;
        }
        true
    }

    fn resolve(&self, mut label: Label) -> Label {
        while let Some(next) = self.targets[label] {
            label = next;
        }
        label
    }
}

/// Puts the allocator's choices into the instructions of one sequence.
struct Resolver<'a> {
    allocation: &'a Allocation,
    operands: Vec<Location>,
}

impl Resolver<'_> {
    fn step(&self, step: &Step) -> Option<Step> {
        let Step::Instruction(instruction) = step else { return Some(step.clone()) };
        let arguments = instruction.arguments.iter().map(|&argument| self.argument(argument)).collect();
        simplified(Instruction { arguments, ..*instruction }).map(Step::Instruction)
    }

    fn argument(&self, unresolved: Argument) -> Argument {
        match unresolved {
            Argument::Register(Register::Operand(index), width) => {
                argument(self.operands[index as usize]).sized(width)
            }
            Argument::Memory(memory, width) => {
                let base = memory.base.map(|base| self.register(base));
                let index = memory.index.map(|(index, scale)| (self.register(index), scale));
                Argument::Memory(Memory { base, index, ..memory }, width)
            }
            Argument::SpillSize => Argument::Immediate(self.allocation.spill_size()),
            Argument::FrameEnd => Argument::frame_slot(self.allocation.frame_end()),
            resolved => resolved,
        }
    }

    fn register(&self, register: Register) -> Register {
        match self.argument(register.into()) {
            Argument::Register(register, _) => register,
            _ => unreachable!("the operand of an address asks for a register"),
        }
    }
}

fn argument(location: Location) -> Argument {
    match location {
        Location::Register(number) => Register::General(number).into(),
        Location::FloatRegister(number) => Register::Float(number).into(),
        Location::Stack(offset) => Argument::frame_slot(offset),
        _ => unreachable!("the allocator does not put values in {location}"),
    }
}

fn copy(to: Location, from: Location) -> Instruction {
    let mnemonic = match (to, from) {
        (Location::FloatRegister(_), Location::FloatRegister(_)) => Mnemonic::Movaps,
        (Location::FloatRegister(_), _) | (_, Location::FloatRegister(_)) => Mnemonic::Movsd,
        _ => Mnemonic::Mov,
    };
    let note = match (to, from) {
        (Location::Stack(_), _) => "spill",
        (_, Location::Stack(_)) => "reload",
        _ => "",
    };
    Instruction { note, ..Instruction::new(mnemonic, [argument(to), argument(from)]) }
}

/// The better form that knowing the registers allows, if any is needed at all. A `mov` of 0 and a
/// `lea` may come to change the flags, so no sequence has one between a test and its jump.
fn simplified(instruction: Instruction) -> Option<Instruction> {
    use Argument::{Immediate, Register as Physical};
    use Mnemonic::*;
    let stack_pointer = Argument::from(ESP);
    let (mnemonic, arguments) = match (instruction.mnemonic, &instruction.arguments[..]) {
        (Mov | Movsd, [to, from]) if to == from => return None,
        (Sub, &[to, Immediate(0)]) if to == stack_pointer => return None,
        (Mov, &[to @ Physical(..), from]) if from.immediate() == Some(0) => (Xor, [to, to]),
        (Cmp, &[left @ Physical(..), right]) if right.immediate() == Some(0) => (Test, [left, left]),
        (Movsd, &[to @ Physical(..), from @ Physical(..)]) => (Movaps, [to, from]),
        (Lea, &[to @ Physical(register, _), Argument::Memory(sum, _)]) if sum.base == Some(register) => {
            match (sum.index, sum.displacement) {
                (None, negative @ -0x7fff_ffff..0) => (Sub, [to, Immediate(-negative)]),
                (None, constant) => (Add, [to, Immediate(constant)]),
                (Some((index, 1)), 0) => (Add, [to, Physical(index, Width::Word)]),
                _ => return Some(instruction),
            }
        }
        _ => return Some(instruction),
    };
    Some(Instruction { note: instruction.note, ..Instruction::new(mnemonic, arguments) })
}
