//! Register allocation, by regalloc2, and the frame that its spill slots make.

use crate::dead_moves::remove_dead_moves;
use crate::machine::Function;
use crate::x86::{EAX, EBX, ECX, EDI, EDX, ESI, Register};
use crate::{Error, Location, Options};
use bailout_heap::layout::{WORD, frame};
use regalloc2::checker::Checker;
use regalloc2::{
    Algorithm, Block, Inst, InstRange, MachineEnv, Operand, Output, PReg, PRegSet, RegClass, RegallocOptions,
    VReg,
};

pub struct Allocation {
    pub output: Output,
    /// The offset from `ebp` below which the spill slots start.
    spill_base: i32,
}

impl Allocation {
    pub fn new(function: &Function, options: &Options) -> Result<Allocation, Error> {
        let mut machine = MachineEnv {
            preferred_regs_by_class: [PRegSet::empty(); 3],
            non_preferred_regs_by_class: [PRegSet::empty(); 3],
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        };
        for register in allocatable().map(physical) {
            machine.preferred_regs_by_class[register.class() as usize].add(register);
        }
        let settings = RegallocOptions {
            verbose_log: false,
            validate_ssa: cfg!(debug_assertions),
            algorithm: Algorithm::Ion,
        };
        let mut output = regalloc2::run(function, &machine, &settings)
            .map_err(|error| Error::Internal(format!("register allocation failed: {error}")))?;
        remove_dead_moves(function, &mut output);
        if cfg!(debug_assertions) && options.check_allocation {
            let mut checker = Checker::new(function, &machine);
            checker.prepare(&output);
            checker.run().map_err(|errors| Error::Internal(format!("wrong allocation: {errors:?}")))?;
        }
        let spill_base = match options.osr_registers {
            Some(count) => frame::FIRST_REGISTER + (1 - i32::from(count)) * WORD as i32,
            None => frame::ARGUMENT_COUNT,
        };
        Ok(Allocation { output, spill_base })
    }

    /// Where the operands of a sequence are.
    pub fn operands(&self, sequence: usize) -> impl Iterator<Item = Location> {
        self.output.inst_allocs(Inst::new(sequence)).iter().map(|&place| self.location(place))
    }

    pub fn location(&self, place: regalloc2::Allocation) -> Location {
        match place.as_reg() {
            Some(register) if register.class() == RegClass::Int => {
                Location::Register(register.hw_enc() as u8)
            }
            Some(register) => Location::FloatRegister(register.hw_enc() as u8),
            None => Location::Stack(self.spill_base - (place.index() as i32 + 1) * WORD as i32),
        }
    }

    pub fn spill_size(&self) -> i32 {
        self.output.num_spillslots as i32 * WORD as i32
    }

    /// The offset from `ebp` of the frame's lowest word.
    pub fn frame_end(&self) -> i32 {
        self.spill_base - self.spill_size()
    }
}

fn allocatable() -> impl Iterator<Item = Register> {
    [EAX, ECX, EDX, EBX, ESI, EDI].into_iter().chain((0..8).map(Register::Float))
}

pub fn physical(register: Register) -> PReg {
    match register {
        Register::General(number) => PReg::new(number.into(), RegClass::Int),
        Register::Float(number) => PReg::new(number.into(), RegClass::Float),
        Register::Operand(_) => unreachable!("an operand is no physical register"),
    }
}

impl Function {
    fn block_ended_by(&self, sequence: Inst) -> Option<Block> {
        let found = self.blocks.binary_search_by_key(&(sequence.index() + 1), |block| block.sequences.end);
        found.ok().map(Block::new)
    }
}

impl regalloc2::Function for Function {
    fn num_insts(&self) -> usize {
        self.sequences.len()
    }

    fn num_blocks(&self) -> usize {
        self.blocks.len()
    }

    fn num_vregs(&self) -> usize {
        self.holds_tagged.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        let sequences = &self.blocks[block.index()].sequences;
        InstRange::new(Inst::new(sequences.start), Inst::new(sequences.end))
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].successors
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.blocks[block.index()].predecessors
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.blocks[block.index()].parameters
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.blocks[block.index()].cold
    }

    fn is_ret(&self, sequence: Inst) -> bool {
        self.block_ended_by(sequence).is_some_and(|block| self.block_succs(block).is_empty())
    }

    fn is_branch(&self, sequence: Inst) -> bool {
        self.block_ended_by(sequence).is_some_and(|block| !self.block_succs(block).is_empty())
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.blocks[block.index()].arguments
    }

    fn inst_operands(&self, sequence: Inst) -> &[Operand] {
        &self.sequences[sequence.index()].operands
    }

    fn inst_clobbers(&self, sequence: Inst) -> PRegSet {
        if !self.sequences[sequence.index()].clobbers_everything {
            return PRegSet::empty();
        }
        // The call's result takes eax.
        allocatable().filter(|&register| register != EAX).map(physical).collect()
    }

    fn spillslot_size(&self, class: RegClass) -> usize {
        if class == RegClass::Float { 2 } else { 1 }
    }

    /// Slots count downwards, so the last word of a float64 has its lowest address.
    fn multi_spillslot_named_by_last_slot(&self) -> bool {
        true
    }
}
