//! Blocks, branches, merges, loops and exception edges.

use super::{Builder, Built, Dead};
use crate::Work;
use crate::ir::{Block, BlockId, NodeId, Op, Operation, ShapeSet, Terminator, TestOp, Writes};
use crate::types::{Kinds, Type};
use bailout_bytecode::{Instruction, Offset, assigned_in_loop};
use bailout_heap::Value;

/// A value that is passed to a phi is a move, and a live range for the register allocator to merge.
const STEPS_PER_PHI_INPUT: usize = 128;
/// Most passes go through a loop's body once for each loop that it is in.
const STEPS_PER_LOOP_INSTRUCTION: usize = 32;

/// A block that has no terminator yet.
pub struct OpenBlock {
    pub id: BlockId,
    /// Whether it is in the graph's order. A branch's target gets there when the walk does.
    placed: bool,
    /// The shapes that objects are sure to have at its end. They beat feedback, which is shared
    /// by all callers of an inlined function.
    pub shapes: Vec<(NodeId, ShapeSet)>,
}

/// A path on its way to an instruction.
pub struct Edge {
    block: OpenBlock,
    registers: Vec<NodeId>,
}

/// One of several paths that compute the same value.
pub struct Arm {
    block: OpenBlock,
    value: NodeId,
}

pub struct OpenLoop {
    header: BlockId,
    /// The frame index of each of the header's parameters.
    variables: Vec<usize>,
}

impl Builder<'_, '_> {
    /// Builds the innermost frame's function, from its current offset to its end.
    pub(super) fn walk(&mut self) {
        while (self.frame().offset as usize) < self.frame().bytecode.instructions.len() {
            if !self.spend(Work::Passes, 1, 1) {
                self.current = None;
                return;
            }
            self.merge_waiting_paths();
            self.frame_mut().state_before = None;
            let mut next = self.frame().offset + 1;
            match self.instruction() {
                _ if self.current.is_none() => {}
                // OSR entered this loop in the middle. What has been built so far is the rest of
                // one iteration; the loop proper starts now, so it still has one entry.
                Instruction::Jump { target }
                    if target.0 < next && !self.frame().loops.contains_key(&target.0) =>
                {
                    next = target.0;
                }
                instruction => {
                    if let (Ok(value), Some(output)) = (self.build(instruction), instruction.output()) {
                        self.set(output, value);
                    }
                }
            }
            self.frame_mut().offset = next;
        }
    }

    pub(super) fn new_block(&mut self) -> OpenBlock {
        let shapes = self.current.as_ref().map(|block| block.shapes.clone()).unwrap_or_default();
        OpenBlock { id: self.graph().blocks.push(Block::default()), placed: false, shapes }
    }

    pub(super) fn resume(&mut self, mut block: OpenBlock) {
        self.place(&mut block);
        self.current = Some(block);
    }

    fn place(&mut self, block: &mut OpenBlock) {
        if !std::mem::replace(&mut block.placed, true) {
            self.graph().order.push(block.id);
        }
    }

    /// Ends the current block with a test, and gives the paths on which it is true and false.
    fn branch(&mut self, condition: NodeId) -> [Option<OpenBlock>; 2] {
        let node = &self.compilation.graph[condition];
        match node.ty.as_boolean() {
            Some(true) => [self.current.take(), None],
            Some(false) => [None, self.current.take()],
            None if let Operation::Test(TestOp::BooleanNot { value }) = node.operation() => {
                let [if_true, if_false] = self.branch(value);
                [if_false, if_true]
            }
            None => {
                let (if_true, if_false) = (self.new_block(), self.new_block());
                let _ = self.end::<()>(Terminator::Branch {
                    condition,
                    if_true: if_true.id,
                    if_false: if_false.id,
                });
                [Some(if_true), Some(if_false)]
            }
        }
    }

    pub(super) fn truthiness(&mut self, value: NodeId) -> NodeId {
        if self.ty(value).is(Type::BOOLEAN) { value } else { self.emit(Op::ToBoolean, &[value]) }
    }

    /// Builds `condition ? if_true : if_false` inside one instruction.
    pub(super) fn choose(
        &mut self,
        condition: NodeId,
        if_true: impl FnOnce(&mut Self) -> Built,
        if_false: impl FnOnce(&mut Self) -> Built,
    ) -> Built {
        let mut arms = Vec::new();
        if self.case(&mut arms, condition, if_true).is_ok() {
            let value = if_false(self);
            self.finish_arm(&mut arms, value);
        }
        self.join(arms)
    }

    /// Builds one arm of a chain of tests, and goes on where the condition is false.
    pub(super) fn case(
        &mut self,
        arms: &mut Vec<Arm>,
        condition: NodeId,
        body: impl FnOnce(&mut Self) -> Built,
    ) -> Built<()> {
        let [if_true, if_false] = self.branch(condition);
        if let Some(block) = if_true {
            self.resume(block);
            let value = body(self);
            self.finish_arm(arms, value);
        }
        self.resume(if_false.ok_or(Dead)?);
        Ok(())
    }

    pub(super) fn finish_arm(&mut self, arms: &mut Vec<Arm>, value: Built) {
        if let (Ok(value), Some(block)) = (value, self.current.take()) {
            arms.push(Arm { block, value });
        }
    }

    pub(super) fn join(&mut self, arms: Vec<Arm>) -> Built {
        let (blocks, values): (Vec<_>, Vec<_>) =
            arms.into_iter().map(|arm| (arm.block, vec![arm.value])).unzip();
        Ok(self.merge(blocks, &values, 0..1).ok_or(Dead)?[0])
    }

    /// Goes on in a block that all `blocks` lead to. Each brings a row of values; the result has a
    /// phi in each of the `columns` where the rows differ.
    fn merge(
        &mut self,
        mut blocks: Vec<OpenBlock>,
        rows: &[Vec<NodeId>],
        columns: impl Iterator<Item = usize>,
    ) -> Option<Vec<NodeId>> {
        let mut merged = rows.first()?.clone();
        if blocks.len() == 1 {
            self.resume(blocks.pop()?);
            return Some(merged);
        }
        let mut target = self.new_block();
        target.shapes = blocks[0].shapes.clone();
        target.shapes.retain(|known| {
            known.1.as_slice().len() == 1 && blocks.iter().all(|block| block.shapes.contains(known))
        });
        let differing: Vec<usize> =
            columns.filter(|&column| rows.iter().any(|row| row[column] != merged[column])).collect();
        if !self.spend(Work::Merges, rows.len(), differing.len() * STEPS_PER_PHI_INPUT) {
            return None;
        }
        for &column in &differing {
            let ty = rows.iter().fold(Type::NONE, |ty, row| ty.union(self.ty(row[column])));
            merged[column] = self.add_parameter(target.id, ty);
            if let Some(constants) = rows.iter().map(|row| self.heap_constant(row[column])).collect() {
                self.choices.insert(merged[column], constants);
            }
        }
        for (block, row) in blocks.iter_mut().zip(rows) {
            self.place(block);
            let arguments = differing.iter().map(|&column| row[column]).collect();
            self.graph()[block.id].terminator = Terminator::Goto { target: target.id, arguments };
        }
        self.resume(target);
        Some(merged)
    }

    fn add_parameter(&mut self, block: BlockId, ty: Type) -> NodeId {
        let site = self.site();
        let phi = self.graph().add(Op::Phi, &[], ty, site);
        self.graph()[block].parameters.push(phi);
        phi
    }

    fn merge_waiting_paths(&mut self) {
        let offset = self.frame().offset;
        let Some(mut edges) = self.frame_mut().waiting.remove(&offset) else { return };
        if let Some(block) = self.current.take() {
            edges.push(Edge { block, registers: self.frame().registers.clone() });
        }
        let (blocks, rows): (Vec<_>, Vec<_>) =
            edges.into_iter().map(|edge| (edge.block, edge.registers)).unzip();
        let liveness = self.frame().liveness.clone();
        if let Some(registers) = self.merge(blocks, &rows, liveness.live_in(offset).ones()) {
            self.frame_mut().registers = registers;
        }
    }

    /// Has `block` wait for the walk of one of the frames to reach `target`.
    fn send(&mut self, block: OpenBlock, frame: usize, target: Offset) {
        self.spend(Work::Lifetimes, self.frames[frame].registers.len(), 1);
        let frame = &mut self.frames[frame];
        frame.waiting.entry(target).or_default().push(Edge { block, registers: frame.registers.clone() });
    }

    pub(super) fn jump(&mut self, target: Offset) -> Built {
        if target > self.frame().offset {
            let block = self.current.take().ok_or(Dead)?;
            self.send(block, self.frames.len() - 1, target);
            return Err(Dead);
        }
        let frame = self.frame_mut();
        let open = frame.loops.remove(&target).expect("the walk peels loops that are not open");
        let arguments = open.variables.iter().map(|&index| frame.registers[index]).collect();
        self.end(Terminator::Goto { target: open.header, arguments })
    }

    pub(super) fn jump_if(&mut self, value: NodeId, wanted: bool, target: Offset) -> Built {
        let condition = self.truthiness(value);
        let [if_true, if_false] = self.branch(condition);
        let (taken, fallen) = if wanted { (if_true, if_false) } else { (if_false, if_true) };
        if let Some(block) = taken {
            self.send(block, self.frames.len() - 1, target);
        }
        self.resume(fallen.ok_or(Dead)?);
        Ok(condition)
    }

    pub(super) fn open_loop(&mut self) -> NodeId {
        // A resumed function comes by here before it has its variables back, so nothing may move in front.
        if !self.frame().bytecode.is_resumed_in_loop(self.frame().offset) {
            self.guard(Op::LoopEntry, &[]);
        }
        let frame = self.frame();
        let offset = frame.offset;
        let assigned = assigned_in_loop(&frame.bytecode, offset);
        let variables: Vec<usize> = assigned.intersection(frame.liveness.live_in(offset)).collect();
        let arguments = variables.iter().map(|&index| frame.registers[index]).collect();
        if let Instruction::LoopHeader { end } = self.instruction() {
            self.spend(Work::Loops, (end - offset) as usize, STEPS_PER_LOOP_INSTRUCTION);
        }
        self.spend(Work::Merges, variables.len(), 2 * STEPS_PER_PHI_INPUT);
        self.forget_unstable_shapes();
        let header = self.new_block();
        let _ = self.end::<()>(Terminator::Goto { target: header.id, arguments });
        for &index in &variables {
            self.frame_mut().registers[index] = self.add_parameter(header.id, Type::ANY);
        }
        self.frame_mut().loops.insert(offset, OpenLoop { header: header.id, variables });
        self.resume(header);
        self.emit(Op::Tick, &[])
    }

    pub(super) fn return_value(&mut self, value: NodeId) -> Built {
        let Some(mut call) = self.frame_mut().inlined.take() else {
            return self.end(Terminator::Return(value));
        };
        self.finish_arm(&mut call.returns, Ok(value));
        self.frame_mut().inlined = Some(call);
        Err(Dead)
    }

    /// Appends a call, and the path to the handler that takes over if it throws.
    pub(super) fn call_out(&mut self, op: Op, inputs: &[NodeId]) -> Built {
        if matches!(op.effects().writes, Writes::Everything) {
            self.forget_unstable_shapes();
        }
        let state = self.state_after();
        let call = self.emit(op, inputs);
        self.graph()[call].state = Some(state);
        let Some(catcher) = self.catching_frame() else { return Ok(call) };
        let marker = self.oddball(Value::EXCEPTION);
        let threw = self.emit(Op::ReferenceEqual, &[call, marker]);
        let [thrown, returned] = self.branch(threw);
        let frame = &self.frames[catcher];
        if let (Some(block), Some(handler)) = (thrown, frame.bytecode.handler_at(frame.offset)) {
            self.send(block, catcher, handler);
        }
        self.resume(returned.ok_or(Dead)?);
        Ok(self.pin(call, Type::ANY.without(Kinds::INTERNAL)))
    }
}
