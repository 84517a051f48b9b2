//! Instruction selection: each operator becomes a short x86 sequence over virtual registers.
//!
//! An emitter asks for its operands by what it needs of them (`register`, `any`, `temporary`) and
//! writes its instructions with the answers. It may look through an input and compute that itself,
//! as a branch does with its comparison; the input's own sequence is dropped later if it is unused.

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
mod unobserved;

pub use condition::tested_node;
pub use operands::source_of;

use crate::block_order::BlockOrder;
use crate::machine::{Function, MachineBlock, Sequence, Source};
use crate::x86::{Argument, Condition, Label, Mnemonic::*};
use crate::{Error, Options, RuntimeEntry};
use bailout_optimizer::ir::{
    BlockId, ControlFlow, Graph, MathFunction, NodeId, Op, OpKind, Representation, Terminator, Writes,
};
use cranelift_entity::{EntityRef, SecondaryMap};
use regalloc2::{Block, RegClass, VReg};
use rustc_hash::FxHashMap;
use unobserved::Unobserved;

/// Far more than a function that is worth compiling has, and well inside what regalloc2 can number.
const MOST_VIRTUAL_REGISTERS: usize = 1 << 19;
/// Each guard names every live value to the allocator, so their product is what bounds its time.
const MOST_VALUES_IN_STATES: usize = 1 << 22;

struct Selector<'a> {
    graph: &'a Graph,
    options: &'a Options,
    function: Function,
    /// The sequence being written.
    sequence: Sequence,
    /// The values of its frame state that are in virtual registers, in order.
    state_values: Vec<VReg>,
    /// How many of those all sequences so far have had.
    values_in_states: usize,
    label_count: usize,
    /// Where each float64 constant is in the function's data.
    constants: FxHashMap<u64, u32>,
    /// Frame slots and float64 constants that were loaded lately. No entry outlives a call or
    /// reaches into a loop, since loading again is cheaper than keeping a register for that long.
    loaded: Vec<(Source, VReg)>,
    /// Counts blocks, stores and calls. A test may be repeated later only within its own stretch.
    stretch: u32,
    stretch_of: SecondaryMap<NodeId, u32>,
    unobserved: Unobserved,
}

pub fn select(graph: &Graph, options: &Options) -> Result<Function, Error> {
    let flow = ControlFlow::new(graph);
    let order = BlockOrder::new(graph, &flow);
    let mut numbers = SecondaryMap::with_default(Block::invalid());
    for (number, &block) in order.blocks.iter().enumerate() {
        numbers[block] = Block::new(number);
    }
    let mut selector = Selector {
        graph,
        options,
        function: Function::default(),
        sequence: Sequence::default(),
        state_values: Vec::new(),
        values_in_states: 0,
        label_count: graph.blocks.len(),
        constants: FxHashMap::default(),
        loaded: Vec::new(),
        stretch: 0,
        stretch_of: SecondaryMap::new(),
        unobserved: Unobserved::default(),
    };
    selector.enter_frame();
    for &id in &order.blocks {
        let previous = selector.function.blocks.last();
        let first = previous.map_or(0, |previous| previous.sequences.end);
        if previous.is_none_or(|previous| flow.predecessors[id] != [previous.id]) {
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
            if self.function.holds_tagged.len() > MOST_VIRTUAL_REGISTERS
                || self.values_in_states > MOST_VALUES_IN_STATES
            {
                return Err(Error::TooLarge);
            }
        }
        self.settle();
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
        if !matches!(effects.writes, Writes::Nothing) || node.op.is_call() {
            self.stretch += 1;
        }
        self.prepare_for(&node.op);
        self.stretch_of[id] = self.stretch;
        self.sequence.node = Some(id);
        self.state_values = match node.state {
            Some(state) => self.values_in_state(state),
            None if effects.guards || node.op.is_call() => {
                return Err(Error::Internal(format!("{id} has no frame state")));
            }
            None => Vec::new(),
        };
        self.values_in_states += self.state_values.len();

        if let Some(result) = self.operator(id)? {
            self.define(id, self.virtual_of(result));
        }
        if node.op.passes_input_through() {
            self.alias(id);
        }
        self.sequence.removable = !effects.required && self.sequence.exits.is_empty();
        self.finish_sequence();
        Ok(())
    }

    /// Writes the node's sequence, and gives the operand that holds its result, if that is a new one.
    fn operator(&mut self, id: NodeId) -> Result<Option<Argument>, Error> {
        use Op::*;
        let node = &self.graph[id];
        let inputs = &node.inputs[..];
        Ok(Some(match node.op {
            Word32And | Word32Or | Word32Xor => self.bitwise(&node.op, inputs[0], inputs[1]),
            Word32Shl => self.shift(Shl, inputs[0], inputs[1]),
            Word32Sar => self.shift(Sar, inputs[0], inputs[1]),
            Word32Shr => self.shift(Shr, inputs[0], inputs[1]),
            Word32Clz => self.count_leading_zeros(inputs[0]),
            Int32Add => self.add(inputs[0], inputs[1]),
            Int32Sub => self.subtract(inputs[0], inputs[1]),
            Int32Mul => self.multiply(inputs[0], inputs[1]),
            Int32Min => self.replace_if(Condition::Greater, inputs[0], inputs[1]),
            Int32Max => self.replace_if(Condition::Less, inputs[0], inputs[1]),
            Int32Abs => self.absolute(inputs[0]),
            CheckedInt32Add => self.checked_add_or_subtract(Add, inputs[0], inputs[1]),
            CheckedInt32Sub => self.checked_add_or_subtract(Sub, inputs[0], inputs[1]),
            CheckedInt32Mul(zeros) => self.checked_multiply(inputs[0], inputs[1], zeros),
            Int32Div | Uint32Div | Int32Mod | Uint32Mod => self.divide(&node.op, inputs[0], inputs[1]),
            CheckedInt32Div(zeros) => self.checked_quotient(inputs[0], inputs[1], zeros),
            CheckedInt32Mod(zeros) => self.checked_remainder(inputs[0], inputs[1], zeros),

            Float64Add => self.commutative(Addsd, inputs[0], inputs[1]),
            Float64Mul => self.commutative(Mulsd, inputs[0], inputs[1]),
            Float64Sub => self.binary(Subsd, inputs[0], inputs[1]),
            Float64Div => self.binary(Divsd, inputs[0], inputs[1]),
            Float64Neg => self.mask_float(Xorps, inputs[0], float::SIGN_BIT),
            Float64Abs => self.mask_float(Andps, inputs[0], !float::SIGN_BIT),
            Float64Sqrt => self.float_unary(Sqrtsd, inputs[0]),
            Float64RoundDown => self.round(inputs[0], float::DOWN),
            Float64RoundUp => self.round(inputs[0], float::UP),
            Float64RoundTruncate => self.round(inputs[0], float::TOWARD_ZERO),
            Float64Round => self.round_ties_up(inputs[0]),
            Float64Fround => self.round_to_float32(inputs[0]),
            Float64Min => self.float_extreme(Minsd, Orps, inputs[0], inputs[1]),
            Float64Max => self.float_extreme(Maxsd, Andps, inputs[0], inputs[1]),
            Float64SilenceNaN => self.silence_nan(inputs[0]),
            Float64Call(MathFunction::Mod) => self.float_remainder(inputs[0], inputs[1]),
            Float64Call(function) => self.call_math(RuntimeEntry::Math(function), inputs),
            Float64Random => self.call_math(RuntimeEntry::Random, inputs),

            Word32Equal
            | Int32LessThan
            | Int32LessThanOrEqual
            | Uint32LessThan
            | Uint32LessThanOrEqual
            | Float64Equal
            | Float64LessThan
            | Float64LessThanOrEqual
            | ReferenceEqual
            | BooleanNot
            | ObjectIs(_)
            | CompareMaps(_)
            | HasInPrototypeChain
            | ChangeTaggedToBit
            | TruncateFloat64ToBit
            | TruncateTaggedToBit
            | ElementIsHole
            | StringEqual => self.bit(id),

            ChangeTaggedSignedToInt32 => self.untag_smi(inputs[0]),
            ChangeInt31ToTaggedSigned => self.tag_smi(inputs[0]),
            ChangeInt32ToTagged => self.tag_int32(inputs[0]),
            ChangeUint32ToTagged => self.tag_uint32(inputs[0]),
            ChangeFloat64ToTagged => self.tag_float64(inputs[0]),
            ChangeBitToTagged => self.tag_bit(inputs[0]),
            ChangeInt32ToFloat64 => self.float_unary(Cvtsi2sd, inputs[0]),
            ChangeUint32ToFloat64 => self.uint32_to_float64(inputs[0]),
            ChangeFloat64ToInt32 => self.float64_to_int32(inputs[0]),
            TruncateFloat64ToWord32 => self.truncate_float64(inputs[0]),
            Float64ToUint8Clamped => self.clamp_to_uint8(inputs[0]),
            ChangeTaggedToFloat64 | CheckedTaggedToFloat64 | CheckedNumberOrOddballToFloat64 => {
                self.tagged_to_float64(&node.op, inputs[0])
            }
            TruncateTaggedToWord32 | CheckedTruncateTaggedToWord32 => {
                self.truncate_tagged(&node.op, inputs[0])
            }
            CheckedInt32ToTaggedSigned => self.checked_tag_smi(inputs[0]),
            CheckedFloat64ToInt32(zeros) => self.checked_float64_to_int32(inputs[0], zeros),
            CheckedFloat64ToUint32 => self.checked_float64_to_uint32(inputs[0]),
            CheckedTaggedToInt32(zeros) => self.checked_tagged_to_int32(inputs[0], zeros),

            OsrValue(register) if register.0 >= 0 => self.load_interpreter_register(register),
            NewTarget => self.new_target(),
            LoadField(access) => self.load_field(inputs[0], access.offset),
            LoadByStubCache => self.load_by_stub_cache(inputs[0], inputs[1]),
            LoadElement(kind) | LoadTypedElement(kind) => self.load_element(kind, inputs),
            MaybeGrowFastElements => self.maybe_grow_elements(inputs[0], inputs[1], inputs[2]),
            StringFlatten => self.flatten(inputs[0]),
            StringCharCodeAt => self.char_code_at(inputs[0], inputs[1]),
            StringFromCharCode => self.string_of_char_code(inputs[0]),
            StringConcat => self.concatenate(inputs[0], inputs[1], inputs[2]),
            NumberToString => self.number_to_string(inputs[0]),
            Op::Call(call) => self.call(call, inputs),
            Generic(generic) => self.call_generic(generic.opcode, node.site, inputs),
            TakeException => self.take_exception(),
            _ => return self.other_operator(id).map(|()| None),
        }))
    }

    /// The operators that give no value, or that say themselves where theirs is.
    fn other_operator(&mut self, id: NodeId) -> Result<(), Error> {
        use Op::*;
        let node = &self.graph[id];
        let inputs = &node.inputs[..];
        match node.op {
            Parameter(register) | OsrValue(register) => self.leave_in_frame(id, frame::slot_of(register)),
            Callee => self.leave_in_frame(id, bailout_heap::layout::frame::CALLEE),
            Refine(_) => {}
            ChangeBitToInt32 => self.alias(id),
            Tick => self.tick(),
            CountTicks(count) => self.defer_ticks(id, count),

            Check(class) => self.check_class(inputs[0], class),
            CheckMaps { shapes, migrate } => self.check_shapes(inputs[0], shapes, migrate),
            CheckValue(values, reason) => self.check_value(inputs[0], values, reason),
            CheckNotHole => self.check_not_hole(inputs[0]),
            CheckBounds => self.check_bounds(inputs[0], inputs[1]),
            CheckedUint32ToInt32 => self.check_top_bit_clear(id),
            DeoptimizeIf(reason) => self.deoptimize_if_true(inputs[0], reason),
            Deoptimize(reason) => self.deoptimize(reason),

            Allocate(_) => self.allocate_object(id),
            StoreField(access) => self.store_field(inputs[0], access.offset, inputs[1]),
            StoreElement(kind) | StoreTypedElement(kind) => self.store_element(kind, inputs),
            TransitionElementsKind { from, to } => self.transition_elements(inputs[0], from, to),
            GrowProperties(capacity) => self.grow_properties(inputs[0], capacity),
            ref other => {
                return Err(Error::Internal(format!("{id} {} has no machine code", OpKind::from(other))));
            }
        }
        Ok(())
    }
}
