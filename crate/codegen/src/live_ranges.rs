//! Which value each register and spill slot holds at each instruction, for the listing and the stepper.
//!
//! regalloc2 tells only where operands are, and which moves it added. Walking backwards gives the
//! rest: a place holds a value from a use of it there, up to the definition or move that put it there.

use crate::Location;
use crate::allocation::Allocation;
use crate::assembly::{Assembly, Part};
use crate::machine::Function;
use crate::x86::{Argument, Instruction, Mnemonic, Register};
use bailout_optimizer::ir::NodeId;
use regalloc2::{Block, Edit, Function as _, Inst, InstOrEdit, OperandKind, VReg};
use rustc_hash::FxHashMap;

/// Instructions times places. A larger function gets no ranges.
const MOST_CELLS: usize = 2 << 20;
/// Of either class.
const REGISTERS: usize = 8;

/// A stretch of instructions, in the order of the listing, for which one place holds one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiveRange {
    pub location: Location,
    /// `None` for what one operator needs only while it works.
    pub value: Option<NodeId>,
    /// The `pc`s of the first instruction and the last.
    pub first: u32,
    pub last: u32,
    /// The first instruction puts the value there. Otherwise it is there already, as after a jump.
    pub written: bool,
    /// The last instruction is the last to need it there.
    pub released: bool,
}

impl LiveRange {
    /// Whether the value is in its place when the instruction at `pc` is about to run.
    pub fn holds_before(&self, pc: u32) -> bool {
        (self.first + u32::from(self.written)..=self.last).contains(&pc)
    }
}

/// What is still needed in each general register, each XMM register and each spill slot.
type State = Vec<Option<VReg>>;

/// The states before and after a sequence or a move.
type Around = [State; 2];

pub fn live_ranges(
    function: &Function,
    allocation: &Allocation,
    assembly: &Assembly,
    offsets: &[u32],
) -> Vec<LiveRange> {
    let places = 2 * REGISTERS + allocation.output.num_spillslots;
    if (assembly.lines.len() + function.sequences.len()).saturating_mul(places) > MOST_CELLS {
        return Vec::new();
    }
    let flow = Flow::new(function, allocation, places);
    let nodes: FxHashMap<VReg, NodeId> = function.values.iter().copied().collect();
    let mut ranges = Vec::<LiveRange>::new();
    // For each place: its value, and the index of that value's range.
    let mut open: Vec<Option<(VReg, usize)>> = vec![None; places];
    let mut state = vec![None; places];
    let mut advance = |state: &State, pc: u32, is_after: bool| {
        for (place, (&value, open)) in state.iter().zip(&mut open).enumerate() {
            if open.map(|(held, _)| held) != value {
                *open = value.map(|value| {
                    ranges.push(LiveRange {
                        location: allocation.location(allocation_at(place)),
                        value: nodes.get(&value).copied(),
                        first: pc,
                        last: pc,
                        written: is_after,
                        released: false,
                    });
                    (value, ranges.len() - 1)
                });
            }
            if let Some((_, index)) = *open {
                (ranges[index].last, ranges[index].released) = (pc, !is_after);
            }
        }
    };

    let lines = &assembly.lines[..assembly.first_exit];
    let mut pcs = offsets.iter().copied();
    for run in lines.chunk_by(|line, next| line.part == next.part) {
        let ([before, after], results) = match run[0].part {
            Part::Move(edit) => (flow.moves[edit].clone(), Vec::new()),
            Part::Body(sequence) => (flow.sequences[sequence].clone(), flow.results(sequence)),
            // A rare path keeps all that its sequence was given.
            Part::Aside(sequence) => ([0, 0].map(|side| flow.sequences[sequence][side].clone()), Vec::new()),
        };
        state.clone_from(&before);
        for (index, (line, pc)) in run.iter().zip(&mut pcs).enumerate() {
            advance(&state, pc, false);
            if index + 1 == run.len() {
                state.clone_from(&after);
            } else {
                flow.execute(&line.instruction, line.part, &results, &after, &mut state);
            }
            advance(&state, pc, true);
        }
    }
    ranges
}

struct Flow<'a> {
    function: &'a Function,
    allocation: &'a Allocation,
    sequences: Vec<Around>,
    /// By the index of the allocator's edit.
    moves: Vec<Around>,
}

impl<'a> Flow<'a> {
    fn new(function: &'a Function, allocation: &'a Allocation, places: usize) -> Flow<'a> {
        let mut flow = Flow {
            function,
            allocation,
            sequences: vec![Around::default(); function.sequences.len()],
            moves: vec![Around::default(); allocation.output.edits.len()],
        };
        let mut live_in = vec![vec![None; places]; function.blocks.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, block) in function.blocks.iter().enumerate().rev() {
                let mut state = vec![None; places];
                for successor in block.successors.iter().map(|successor| successor.index()) {
                    let parameters = &function.blocks[successor].parameters;
                    let passed = |value| parameters.iter().position(|&parameter| parameter == value);
                    for (held, needed) in state.iter_mut().zip(&live_in[successor]) {
                        *held = held
                            .or(needed.map(|value| passed(value).map_or(value, |at| block.arguments[at])));
                    }
                }
                flow.walk_back(index, &mut state);
                for (known, found) in live_in[index].iter_mut().zip(state) {
                    changed |= known.is_none() && found.is_some();
                    *known = known.or(found);
                }
            }
        }
        flow
    }

    /// Turns the state at the end of a block into that at its start.
    fn walk_back(&mut self, block: usize, state: &mut State) {
        let output = &self.allocation.output;
        let end = self.function.blocks[block].sequences.end;
        let mut edit = output.edits.partition_point(|(at, _)| at.inst().index() < end);
        let items: Vec<_> = output.block_insts_and_edits(self.function, Block::new(block)).collect();
        for item in items.into_iter().rev() {
            let after = state.clone();
            match item {
                InstOrEdit::Edit(&Edit::Move { from, to }) => {
                    edit -= 1;
                    let moved = state[place_of(to)].take();
                    state[place_of(from)] = state[place_of(from)].or(moved);
                    self.moves[edit] = [state.clone(), after];
                }
                InstOrEdit::Inst(sequence) => {
                    for (place, _) in self.results(sequence.index()) {
                        state[place] = None;
                    }
                    for (place, value) in self.operands(sequence.index(), OperandKind::Use) {
                        state[place] = Some(value);
                    }
                    self.sequences[sequence.index()] = [state.clone(), after];
                }
            }
        }
    }

    /// An instruction in the middle of a sequence may write a result, and a call may take the registers.
    fn execute(
        &self,
        instruction: &Instruction,
        part: Part,
        results: &[(usize, VReg)],
        after: &State,
        state: &mut State,
    ) {
        if let Part::Body(sequence) = part
            && instruction.mnemonic == Mnemonic::Call
            && self.function.sequences[sequence].clobbers_everything
        {
            state[..2 * REGISTERS].copy_from_slice(&after[..2 * REGISTERS]);
        }
        if let Some(&(place, value)) = results.iter().find(|result| Some(result.0) == written_by(instruction))
        {
            state[place] = Some(value);
        }
    }

    fn results(&self, sequence: usize) -> Vec<(usize, VReg)> {
        self.operands(sequence, OperandKind::Def).collect()
    }

    fn operands(&self, sequence: usize, kind: OperandKind) -> impl Iterator<Item = (usize, VReg)> {
        let sequence = Inst::new(sequence);
        let operands = self.function.inst_operands(sequence).iter();
        let placed = operands.zip(self.allocation.output.inst_allocs(sequence));
        placed
            .filter(move |(operand, _)| operand.kind() == kind)
            .map(|(operand, &place)| (place_of(place), operand.vreg()))
    }
}

fn place_of(allocation: regalloc2::Allocation) -> usize {
    match allocation.as_reg() {
        Some(register) => register.class() as usize * REGISTERS + register.hw_enc(),
        None => 2 * REGISTERS + allocation.index(),
    }
}

fn allocation_at(place: usize) -> regalloc2::Allocation {
    let register = |register| regalloc2::Allocation::reg(crate::allocation::physical(register));
    match place / REGISTERS {
        0 => register(Register::General(place as u8)),
        1 => register(Register::Float((place - REGISTERS) as u8)),
        _ => regalloc2::Allocation::stack(regalloc2::SpillSlot::new(place - 2 * REGISTERS)),
    }
}

/// The place of the register that an instruction names as its destination.
fn written_by(instruction: &Instruction) -> Option<usize> {
    use Mnemonic::{Call, Cmp, Div, Idiv, Jmp, Mul, Push, Test, Ucomisd};
    match (instruction.mnemonic, instruction.arguments.first()?) {
        (Call | Cmp | Div | Idiv | Jmp | Mul | Push | Test | Ucomisd, _) => None,
        (_, &Argument::Register(Register::General(number), _)) => Some(number.into()),
        (_, &Argument::Register(Register::Float(number), _)) => Some(REGISTERS + usize::from(number)),
        _ => None,
    }
}
