//! The builder's picture of an interpreter frame, and the frame states taken from it.

use super::Builder;
use super::control::{Arm, Edge, OpenLoop};
use crate::Work;
use crate::ir::{FrameInfo, NodeId, Resume, ShapeSet, StateInputs};
use bailout_bytecode::{Function, Instruction, Liveness, Offset, Register, Registers};
use bailout_heap::Value;
use bailout_speculation::feedback::{Feedback, Seen};
use bailout_speculation::{FunctionId, Site};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const STEPS_PER_LIVE_VALUE: usize = 4;
const LOOKAHEAD: usize = 8;

pub struct Frame {
    pub function: FunctionId,
    pub bytecode: Rc<Function>,
    pub liveness: Rc<Liveness>,
    pub offset: Offset,
    /// In `Function::frame_registers` order.
    pub registers: Vec<NodeId>,
    pub callee: NodeId,
    pub new_target: NodeId,
    pub inlined: Option<InlinedCall>,
    pub is_builtin: bool,
    /// In a built-in that is inlined to loop over an array: that array, and its shapes at the call site.
    pub looped_array: Option<(NodeId, ShapeSet)>,
    /// The paths that wait for the walk to reach an instruction.
    pub waiting: FxHashMap<Offset, Vec<Edge>>,
    pub loops: FxHashMap<Offset, OpenLoop>,
    /// The state before the current instruction, once a guard has asked for it.
    pub state_before: Option<NodeId>,
}

pub struct InlinedCall {
    pub arguments: Vec<NodeId>,
    pub caller_state: NodeId,
    pub returns: Vec<Arm>,
}

impl Builder<'_, '_> {
    pub(super) fn new_frame(&mut self, function: FunctionId, callee: NodeId, new_target: NodeId) -> Frame {
        let bytecode = self.compilation.broker.bytecode(function);
        let liveness =
            self.liveness.entry(function).or_insert_with(|| Rc::new(Liveness::analyze(&bytecode))).clone();
        Frame {
            function,
            liveness,
            offset: 0,
            registers: vec![self.oddball(Value::UNDEFINED); bytecode.frame_size()],
            bytecode,
            callee,
            new_target,
            inlined: None,
            is_builtin: self.compilation.broker.function_facts(function).is_builtin,
            looped_array: None,
            waiting: FxHashMap::default(),
            loops: FxHashMap::default(),
            state_before: None,
        }
    }

    pub(super) fn frame(&self) -> &Frame {
        self.frames.last().expect("the outermost frame stays")
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the outermost frame stays")
    }

    pub(super) fn instruction(&self) -> Instruction {
        self.frame().bytecode.instructions[self.frame().offset as usize]
    }

    /// The next instruction that reads the current one's result, if no jump lies between them.
    pub(super) fn next_use(&self) -> Option<Instruction> {
        let result = self.instruction().output()?;
        self.next_instructions().find(|next| next.inputs().contains(&result))
    }

    pub(super) fn next_use_has_seen_only_smis(&mut self) -> bool {
        let (Site { function, offset }, result) = (self.site(), self.instruction().output());
        let uses_it = |next: Instruction| result.is_some_and(|result| next.inputs().contains(&result));
        let distance = self.next_instructions().position(uses_it);
        distance.is_some_and(|distance| {
            let user = Site { function, offset: offset + 1 + distance as u32 };
            self.compilation.broker.feedback(user) == Feedback::Operands(Seen::SMI)
        })
    }

    /// A few of those that follow the current one, up to the first jump.
    pub(super) fn next_instructions(&self) -> impl Iterator<Item = Instruction> {
        let following =
            self.frame().bytecode.instructions[self.frame().offset as usize + 1..].iter().copied();
        following.take(LOOKAHEAD).take_while(|next| next.jump_target().is_none())
    }

    pub(super) fn get(&self, register: Register) -> NodeId {
        self.frame().registers[self.frame().bytecode.frame_index(register)]
    }

    pub(super) fn get_all(&self, registers: Registers) -> Vec<NodeId> {
        registers.iter().map(|register| self.get(register)).collect()
    }

    pub(super) fn inputs(&self) -> Vec<NodeId> {
        self.instruction().inputs().into_iter().map(|register| self.get(register)).collect()
    }

    pub(super) fn set(&mut self, register: Register, value: NodeId) {
        let frame = self.frame_mut();
        frame.registers[frame.bytecode.frame_index(register)] = value;
    }

    /// The index of the innermost frame that has a handler for its current instruction.
    pub(super) fn catching_frame(&self) -> Option<usize> {
        self.frames.iter().rposition(|frame| frame.bytecode.handler_at(frame.offset).is_some())
    }

    pub(super) fn state_before(&mut self) -> NodeId {
        let frame = self.frame();
        if let Some(state) = frame.state_before {
            return state;
        }
        let liveness = frame.liveness.clone();
        let state = self.state(Resume::Before, liveness.live_in(frame.offset));
        *self.frame_mut().state_before.insert(state)
    }

    /// The state while the current instruction waits for a call, which may return or throw.
    pub(super) fn state_after(&mut self) -> NodeId {
        let (frame, instruction) = (self.frame(), self.instruction());
        let mut live = FixedBitSet::with_capacity(frame.registers.len());
        if instruction.falls_through() && frame.offset as usize + 1 < frame.bytecode.instructions.len() {
            live.union_with(frame.liveness.live_in(frame.offset + 1));
        }
        if let Some(output) = instruction.output() {
            live.remove(frame.bytecode.frame_index(output));
        }
        if let Some(handler) = frame.bytecode.handler_at(frame.offset) {
            live.union_with(frame.liveness.live_in(handler));
        }
        self.state(Resume::After, &live)
    }

    fn state(&mut self, resume: Resume, live: &FixedBitSet) -> NodeId {
        self.spend(Work::Frames, live.count_ones(..), STEPS_PER_LIVE_VALUE);
        let graph = &mut self.compilation.graph;
        let frame = self.frames.last_mut().expect("the outermost frame stays");
        let mut leaves: Vec<(usize, NodeId)> = Vec::new();
        leaves.extend(frame.inlined.is_some().then_some((0, frame.callee)));
        leaves.extend(live.ones().map(|index| (1 + index, frame.registers[index])));
        let mut length = 1 + frame.registers.len();
        for &extra in
            frame.inlined.iter().flat_map(|call| &call.arguments).skip(frame.bytecode.parameter_count.into())
        {
            leaves.push((length, extra));
            length += 1;
        }
        let values = graph.sparse_state_tree(0..length, &leaves);
        let argument_count = frame.inlined.as_ref().map(|call| call.arguments.len() as u16);
        let info = FrameInfo { function: frame.function, offset: frame.offset, resume, argument_count };
        let parent = frame.inlined.as_ref().map(|call| call.caller_state);
        graph.frame_state(info, StateInputs { values, parent, objects: None })
    }
}
