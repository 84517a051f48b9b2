//! Instruction selection: each operator becomes a short x86 sequence over virtual registers.
//!
//! An emitter asks for its operands by what it needs of them (`register`, `any`, `temporary`) and
//! writes its instructions with the answers. It may look through an input and compute that itself,
//! as a branch does with its comparison; the input's own sequence is dropped later if it is unused.
//!
//! Each family of operators has a file here, which starts with an arm for each of its members.

mod bigint;
mod call;
mod condition;
mod conversion;
mod division;
mod float;
mod frame;
mod guard;
mod integer;
mod memory;
mod operands;
mod steps;
mod string;

pub use condition::tested_node;
pub use operands::source_of;

use crate::block_order::BlockOrder;
use crate::machine::{Function, MachineBlock, Sequence, Source};
use crate::x86::{Argument, Label, Mnemonic::Ud2};
use crate::{Error, Options};
use bailout_optimizer::Budget;
use bailout_optimizer::ir::{
    BlockId, ControlFlow, FrameOp, Graph, NodeId, Operation, Representation, Terminator, Writes,
};
use cranelift_entity::{EntityRef, SecondaryMap};
use regalloc2::{Block, RegClass, VReg};
use rustc_hash::FxHashMap;

/// Far more than a function that is worth compiling has, and well inside what regalloc2 can number.
const MOST_VIRTUAL_REGISTERS: usize = 1 << 19;

struct Selector<'a> {
    graph: &'a Graph,
    options: &'a Options,
    budget: &'a Budget,
    function: Function,
    /// The sequence being written.
    sequence: Sequence,
    /// The values of its frame state that are in virtual registers, in order.
    state_values: Vec<VReg>,
    label_count: usize,
    /// Where each float64 constant is in the function's data.
    constants: FxHashMap<u64, u32>,
    /// Frame slots and float64 constants that were loaded lately. No entry outlives a call or
    /// reaches into a loop, since loading again is cheaper than keeping a register for that long.
    loaded: Vec<(Source, VReg)>,
    /// Counts blocks, stores and calls. A test may be repeated later only within its own stretch.
    stretch: u32,
    stretch_of: SecondaryMap<NodeId, u32>,
}

pub fn select(graph: &Graph, options: &Options, budget: &Budget) -> Result<Function, Error> {
    let flow = ControlFlow::new(graph);
    let order = BlockOrder::new(graph, &flow);
    let mut numbers = SecondaryMap::with_default(Block::invalid());
    for (number, &block) in order.blocks.iter().enumerate() {
        numbers[block] = Block::new(number);
    }
    let mut selector = Selector {
        graph,
        options,
        budget,
        function: Function::default(),
        sequence: Sequence::default(),
        state_values: Vec::new(),
        label_count: graph.blocks.len(),
        constants: FxHashMap::default(),
        loaded: Vec::new(),
        stretch: 0,
        stretch_of: SecondaryMap::new(),
    };
    selector.enter_frame();
    for &id in &order.blocks {
        let previous = selector.function.blocks.last();
        let first = previous.map_or(0, |previous| previous.sequences.end);
        if previous.is_none_or(|previous| flow.predecessors[id][..] != [previous.id]) {
            selector.loaded.clear();
        }
        let (parameters, arguments) = selector.block(id)?;
        selector.function.blocks.push(MachineBlock {
            id,
            label: block_label(id),
            parameters,
            sequences: first..selector.function.sequences.len(),
            arguments,
            predecessors: flow.predecessors[id].iter().map(|&block| numbers[block]).collect(),
            successors: graph[id].terminator.successors().iter().map(|&block| numbers[block]).collect(),
            cold: order.cold.contains(id),
        });
    }
    Ok(selector.function)
}

fn block_label(block: BlockId) -> Label {
    Label::new(block.index())
}

impl Selector<'_> {
    /// Gives the block's parameters, and its arguments for its successor's.
    fn block(&mut self, id: BlockId) -> Result<(Vec<VReg>, Vec<VReg>), Error> {
        let block = &self.graph[id];
        self.stretch += 1;
        let mut parameters = Vec::new();
        for &parameter in &block.parameters {
            let is_float = self.graph[parameter].representation == Representation::Float64;
            let value = self.new_virtual(if is_float { RegClass::Float } else { RegClass::Int });
            self.define(parameter, value);
            parameters.push(value);
        }
        for &node in &block.nodes {
            self.node(node)?;
            if self.function.holds_tagged.len() > MOST_VIRTUAL_REGISTERS {
                return Err(Error::TooLarge);
            }
        }
        let mut passed = Vec::new();
        match block.terminator {
            Terminator::Goto { target, ref arguments } => {
                passed.extend(arguments.iter().map(|&argument| self.block_argument(argument)));
                self.jump(block_label(target));
            }
            Terminator::Branch { condition, if_true, if_false } => {
                self.sequence.node =
                    Some(tested_node(self.graph, condition).0).filter(|&node| self.can_repeat(node));
                self.branch(condition, block_label(if_true), block_label(if_false));
            }
            Terminator::Return(value) => self.leave_frame(value),
            Terminator::Unreachable => self.emit(Ud2, []),
        }
        self.finish_sequence();
        Ok((parameters, passed))
    }

    fn node(&mut self, id: NodeId) -> Result<(), Error> {
        let node = &self.graph[id];
        let effects = node.op.effects();
        if !matches!(effects.writes, Writes::Nothing) || effects.calls {
            self.stretch += 1;
        }
        self.stretch_of[id] = self.stretch;
        self.sequence.node = Some(id);
        self.state_values = match node.state {
            Some(state) => self.values_in_state(state)?,
            None if effects.needs_state() => {
                return Err(Error::Internal(format!("{id} has no frame state")));
            }
            None => Vec::new(),
        };

        if let Some(result) = self.operator(id)? {
            self.define(id, self.virtual_of(result));
        }
        if let Some(value) = node.renamed() {
            self.alias(id, value);
        }
        self.sequence.removable = !effects.required && self.sequence.exits.is_empty();
        self.finish_sequence();
        Ok(())
    }

    /// Writes the node's sequence, and gives the operand that holds its result, if that is a new one.
    fn operator(&mut self, id: NodeId) -> Result<Option<Argument>, Error> {
        let node = &self.graph[id];
        Ok(match node.operation() {
            Operation::Abstract(_)
            | Operation::Constant(_)
            | Operation::State(_)
            | Operation::Frame(FrameOp::Phi {} | FrameOp::LoopEntry {} | FrameOp::KeepGuards { .. }) => {
                return Err(Error::Internal(format!("{id} {} has no machine code", node.op.name())));
            }
            Operation::Frame(operation) => self.frame_operation(id, operation),
            Operation::Integer(operation) => Some(self.integer_operation(operation)),
            Operation::Float(operation) => Some(self.float_operation(operation)),
            Operation::Test(_) => Some(self.bit(id)),
            Operation::Conversion(operation) => self.conversion(id, operation),
            Operation::Guard(operation) => {
                self.guard(operation);
                None
            }
            Operation::Slot(operation) => self.slot_operation(operation),
            Operation::Memory(operation) => self.memory_operation(id, operation),
            Operation::BigInt(operation) => Some(self.bigint_operation(operation)),
            Operation::String(operation) => Some(self.string_operation(operation)),
            Operation::Call(operation) => Some(self.call_operation(node.site, operation)),
        })
    }
}
