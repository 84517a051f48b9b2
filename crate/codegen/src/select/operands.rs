//! How a sequence asks for its inputs, results and temporaries, and what is known of a value.

use super::Selector;
use crate::allocation::physical;
use crate::machine::{Function, Source};
use crate::x86::{Argument, Mnemonic, Register, Width};
use bailout_heap::Value;
use bailout_optimizer::ir::{ConstantOp, Graph, NodeId, Operation, Representation};
use bailout_optimizer::types::{Kinds, Type};
use bailout_optimizer::{Overrun, Work};
use regalloc2::{Operand, OperandConstraint, OperandKind, OperandPos, RegClass, VReg};
use std::ops::RangeInclusive;

/// `andps` and its kin read 16 aligned bytes.
const CONSTANT_SIZE: usize = 16;
/// Only `eax`, `ecx`, `edx` and `ebx` have a low byte that instructions can name.
const BYTE_REGISTER: OperandConstraint = OperandConstraint::Limit(4);
/// How many loaded values are remembered for further uses.
const MOST_LOADED: usize = 4;
/// Each guard has a row for every register of its frames, and names every live value to the allocator.
const STEPS_PER_ROW: usize = 2;
const STEPS_PER_STATE_VALUE: usize = 16;

/// `None` for a node that has no value, or none yet.
pub fn source_of(graph: &Graph, function: &Function, node: NodeId) -> Option<Source> {
    use ConstantOp::*;
    if !graph[node].op.is_constant() {
        return function.sources[node];
    }
    let Operation::Constant(constant) = graph[node].operation() else { return None };
    Some(match constant {
        HeapConstant { object } => Source::Word(Argument::Tagged(object)),
        SmiConstant { integer } => Source::Word(Argument::Tagged(Value::smi(integer))),
        Int32Constant { integer } => Source::Word(Argument::Immediate(integer)),
        Uint32Constant { integer } => Source::Word(Argument::Immediate(integer as i32)),
        BitConstant { bit } => Source::Word(Argument::Immediate(bit.into())),
        Float64Constant { bits } | NumberConstant { bits } => Source::Float(bits),
    })
}

/// Inputs.
impl Selector<'_> {
    /// A register, a stack slot, an immediate or a float64 in the function's data.
    pub(super) fn any(&mut self, node: NodeId) -> Argument {
        match self.nearest_source(node) {
            Source::Virtual(value) => self.operand(Operand::any_use(value)),
            source @ (Source::Frame(_) | Source::Word(_) | Source::Float(_)) => self.without_register(source),
        }
    }

    pub(super) fn register(&mut self, node: NodeId) -> Argument {
        let value = self.load(node);
        self.operand(Operand::reg_use(value))
    }

    pub(super) fn register_or_memory(&mut self, node: NodeId) -> Argument {
        if self.immediate(node).is_some() { self.register(node) } else { self.any(node) }
    }

    pub(super) fn register_or_immediate(&mut self, node: NodeId) -> Argument {
        if self.immediate(node).is_some() { self.any(node) } else { self.register(node) }
    }

    pub(super) fn byte_register(&mut self, node: NodeId) -> Argument {
        let value = self.load(node);
        self.operand(Operand::new(value, BYTE_REGISTER, OperandKind::Use, OperandPos::Early))
    }

    pub(super) fn fixed(&mut self, node: NodeId, register: Register) -> Argument {
        let value = self.load(node);
        self.operand(Operand::reg_fixed_use(value, physical(register)))
    }

    /// A register that starts with the node's value and may be overwritten, as most x86 arithmetic needs.
    pub(super) fn overwritable(&mut self, node: NodeId) -> Argument {
        match self.nearest_source(node) {
            Source::Virtual(value) if self.state_values.binary_search(&value).is_err() => {
                let result = self.new_virtual(value.class());
                let result = self.operand(Operand::reg_reuse_def(result, self.sequence.operands.len() + 1));
                self.operand(Operand::reg_use(value));
                result
            }
            Source::Virtual(_) | Source::Frame(_) | Source::Word(_) | Source::Float(_) => self.copy(node),
        }
    }

    /// A temporary that starts with the node's value.
    pub(super) fn copy(&mut self, node: NodeId) -> Argument {
        let class = class_of(self.source(node));
        let (copy, source) =
            (self.new_operand(class, OperandConstraint::Reg, OperandPos::Early), self.any(node));
        self.emit(move_for(class), [copy, source]);
        copy
    }

    pub(super) fn block_argument(&mut self, node: NodeId) -> VReg {
        match self.source(node) {
            Source::Virtual(value) => value,
            Source::Word(_) => self.materialize(node, OperandConstraint::Any),
            Source::Frame(_) | Source::Float(_) => self.materialize(node, OperandConstraint::Reg),
        }
    }

    /// A float64 in the function's data.
    pub(super) fn float(&mut self, number: f64) -> Argument {
        self.without_register(Source::Float(number.to_bits()))
    }

    fn load(&mut self, node: NodeId) -> VReg {
        let source = self.nearest_source(node);
        if let Source::Virtual(value) = source {
            return value;
        }
        let value = self.materialize(node, OperandConstraint::Reg);
        if !matches!(source, Source::Word(_)) {
            self.loaded.insert(0, (source, value));
            self.loaded.truncate(MOST_LOADED);
        }
        value
    }

    fn materialize(&mut self, node: NodeId, constraint: OperandConstraint) -> VReg {
        let source = self.source(node);
        let value = self.beforehand(|this| {
            let class = class_of(source);
            let result = this.new_operand(class, constraint, OperandPos::Late);
            if source == Source::Float(0) {
                this.emit(Mnemonic::Xorps, [result, result]);
            } else {
                let from = this.without_register(source);
                this.emit(move_for(class), [result, from]);
            }
            this.sequence.removable = true;
            this.virtual_of(result)
        });
        self.note_value(value, node);
        value
    }

    fn note_value(&mut self, value: VReg, mut node: NodeId) {
        if self.options.live_ranges {
            while let Some(input) = self.graph[node].renamed() {
                node = input;
            }
            self.function.values.push((value, node));
        }
    }

    fn without_register(&mut self, source: Source) -> Argument {
        match source {
            Source::Word(immediate) => immediate,
            Source::Frame(offset) => Argument::frame_slot(offset),
            Source::Float(bits) => {
                let data = &mut self.function.data;
                let offset = *self.constants.entry(bits).or_insert_with(|| {
                    data.extend(u128::from(bits).to_le_bytes());
                    (data.len() - CONSTANT_SIZE) as u32
                });
                Argument::absolute(self.options.address + offset)
            }
            Source::Virtual(value) => unreachable!("{value} needs an operand"),
        }
    }

    fn nearest_source(&self, node: NodeId) -> Source {
        let source = self.source(node);
        self.loaded.iter().find(|entry| entry.0 == source).map_or(source, |entry| Source::Virtual(entry.1))
    }

    pub(super) fn source(&self, node: NodeId) -> Source {
        source_of(self.graph, &self.function, node).expect("a verified graph defines a value before its uses")
    }

    pub(super) fn values_in_state(&self, state: NodeId) -> Result<Vec<VReg>, Overrun> {
        let state = self.graph.flatten_state(state);
        let in_frames = state.frames.iter().flat_map(|frame| frame.values.iter().chain([&frame.callee]));
        let entries = in_frames.chain(state.objects.iter().flat_map(|object| &object.words));
        let mut values = Vec::new();
        self.budget.spend(Work::Frames, entries.clone().count(), STEPS_PER_ROW)?;
        for entry in entries {
            if let Some(Source::Virtual(value)) = self.function.sources[entry.node] {
                values.push(value);
            }
        }
        values.sort_unstable();
        values.dedup();
        self.budget.spend(Work::Frames, values.len(), STEPS_PER_STATE_VALUE)?;
        Ok(values)
    }
}

/// Results and temporaries.
impl Selector<'_> {
    /// A register that is written only after every input has been read, so it may be an input's.
    pub(super) fn result(&mut self) -> Argument {
        self.new_operand(RegClass::Int, OperandConstraint::Reg, OperandPos::Late)
    }

    pub(super) fn float_result(&mut self) -> Argument {
        self.new_operand(RegClass::Float, OperandConstraint::Reg, OperandPos::Late)
    }

    pub(super) fn byte_result(&mut self) -> Argument {
        self.new_operand(RegClass::Int, BYTE_REGISTER, OperandPos::Late)
    }

    pub(super) fn fixed_result(&mut self, register: Register) -> Argument {
        let register = physical(register);
        self.new_operand(register.class(), OperandConstraint::FixedReg(register), OperandPos::Late)
    }

    /// A register that is no input's, so it may be written at any time. It can serve as the result.
    pub(super) fn temporary(&mut self) -> Argument {
        self.new_operand(RegClass::Int, OperandConstraint::Reg, OperandPos::Early)
    }

    pub(super) fn float_temporary(&mut self) -> Argument {
        self.new_operand(RegClass::Float, OperandConstraint::Reg, OperandPos::Early)
    }

    pub(super) fn fixed_temporary(&mut self, register: Register) -> Argument {
        let register = physical(register);
        self.new_operand(register.class(), OperandConstraint::FixedReg(register), OperandPos::Early)
    }

    pub(super) fn define(&mut self, node: NodeId, value: VReg) {
        self.function.sources[node] = Some(Source::Virtual(value));
        self.note_value(value, node);
        self.function.holds_tagged[value.vreg()] = self.graph[node].representation == Representation::Tagged;
    }

    /// The node's bits are those of `value`.
    pub(super) fn alias(&mut self, node: NodeId, value: NodeId) {
        self.function.sources[node] = Some(self.source(value));
    }

    pub(super) fn leave_in_frame(&mut self, node: NodeId, offset: i32) {
        self.function.sources[node] = Some(Source::Frame(offset));
    }

    pub(super) fn new_virtual(&mut self, class: RegClass) -> VReg {
        self.function.holds_tagged.push(false);
        VReg::new(self.function.holds_tagged.len() - 1, class)
    }

    pub(super) fn virtual_of(&self, operand: Argument) -> VReg {
        let Argument::Register(Register::Operand(index), _) = operand else {
            unreachable!("a result is an operand of its sequence")
        };
        self.sequence.operands[index as usize].vreg()
    }

    fn new_operand(
        &mut self,
        class: RegClass,
        constraint: OperandConstraint,
        written: OperandPos,
    ) -> Argument {
        let value = self.new_virtual(class);
        self.operand(Operand::new(value, constraint, OperandKind::Def, written))
    }

    fn operand(&mut self, operand: Operand) -> Argument {
        self.sequence.operands.push(operand);
        Argument::Register(Register::Operand(self.sequence.operands.len() as u32 - 1), Width::Word)
    }
}

/// What constants and types tell.
impl Selector<'_> {
    pub(super) fn immediate(&self, node: NodeId) -> Option<i32> {
        if let Source::Word(constant) = self.source(node) { constant.immediate() } else { None }
    }

    /// What the word can be, read as signed.
    pub(super) fn range(&self, node: NodeId) -> RangeInclusive<i32> {
        let ty = self.graph[node].ty.zeros_identified();
        match self.immediate(node) {
            Some(constant) => constant..=constant,
            None if ty.is(Type::SIGNED32) && !ty.is_none() => ty.min() as i32..=ty.max() as i32,
            None => i32::MIN..=i32::MAX,
        }
    }

    pub(super) fn may_be_negative(&self, node: NodeId) -> bool {
        *self.range(node).start() < 0
    }

    pub(super) fn may_be(&self, node: NodeId, kinds: Kinds) -> bool {
        self.graph[node].ty.maybe(kinds)
    }

    pub(super) fn may_be_smi(&self, node: NodeId) -> bool {
        if let Source::Word(Argument::Tagged(constant)) = self.source(node) {
            return constant.is_smi();
        }
        self.may_be(node, Kinds::NUMBER | Kinds::INTERNAL)
    }
}

fn class_of(source: Source) -> RegClass {
    match source {
        Source::Virtual(value) => value.class(),
        Source::Float(_) => RegClass::Float,
        Source::Frame(_) | Source::Word(_) => RegClass::Int,
    }
}

fn move_for(class: RegClass) -> Mnemonic {
    if class == RegClass::Float { Mnemonic::Movsd } else { Mnemonic::Mov }
}
