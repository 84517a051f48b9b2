//! Fills the deopt table and the safepoint table, once every value has a place and every instruction a `pc`.

use crate::allocation::Allocation;
use crate::assembly::Assembly;
use crate::deopt::TableWriter;
use crate::machine::{Function, Sequence, Source};
use crate::select::{source_of, tested_node};
use crate::x86::Label;
use crate::{DeoptTable, Entry, Error, Frame, Location, Point, PointKind, Safepoint, VirtualObject};
use bailout_heap::Value;
use bailout_optimizer::ir::{
    Family, FlatState, Graph, GuardOp, MachineType, Node, NodeId, Op, Operation, StateEntry,
};
use bailout_speculation::Site;
use regalloc2::{Operand, OperandKind, OperandPos, VReg};
use rustc_hash::FxHashMap;

pub struct Tables<'a> {
    pub graph: &'a Graph,
    pub function: &'a Function,
    pub allocation: &'a Allocation,
    pub assembly: &'a Assembly,
    /// The `pc` of each line of the assembly.
    pub offsets: &'a [u32],
}

/// Where a sequence's inputs are, for those that it leaves as they were.
type Intact = FxHashMap<VReg, Location>;

impl Tables<'_> {
    pub fn build(&self) -> Result<(DeoptTable, Vec<Safepoint>), Error> {
        let guard_jumps = self.guard_jumps();
        let (mut table, mut safepoints, mut point_count) = (TableWriter::default(), Vec::new(), 0);
        for (index, sequence) in self.function.sequences.iter().enumerate() {
            let Some(node) = sequence.node.map(|node| &self.graph[node]) else { continue };
            let state = node.state.filter(|_| !sequence.exits.is_empty());
            let state = state.map(|state| self.graph.flatten_state(state));
            if let Some(return_address) = sequence.return_address {
                let point = state.is_some().then_some(point_count);
                safepoints.push(self.safepoint(index, node, state.as_ref(), return_address, point));
            }
            let (Some(state), Some(start)) = (state, sequence.start) else { continue };
            let mut point = self.point(node, &state, &self.intact(index), self.pc(start))?;
            for exit in &sequence.exits {
                point.kind = exit.kind;
                point.pc =
                    sequence.return_address.map_or(guard_jumps[point_count as usize], |to| self.pc(to));
                table.add(&point);
                point_count += 1;
            }
        }
        safepoints.sort_unstable_by_key(|safepoint| safepoint.pc);
        Ok((table.finish(), safepoints))
    }

    fn pc(&self, label: Label) -> u32 {
        self.offsets[self.assembly.positions[label]]
    }

    /// The `pc` of the last jump to each exit: any before it only rule out a Smi or a NaN on the way.
    fn guard_jumps(&self) -> Vec<u32> {
        let mut jumps = self.offsets[self.assembly.first_exit..].to_vec();
        for (line, &pc) in self.assembly.lines.iter().zip(self.offsets) {
            if let Some(point) = self.assembly.point_jumped_to(&line.instruction) {
                jumps[point] = pc;
            }
        }
        jumps
    }

    fn operands(&self, sequence: usize) -> impl Iterator<Item = (Operand, Location)> {
        self.function.sequences[sequence].operands.iter().copied().zip(self.allocation.operands(sequence))
    }

    fn intact(&self, index: usize) -> Intact {
        let Sequence { clobbers_everything, .. } = self.function.sequences[index];
        let is_result = |(operand, _): &(Operand, Location)| operand.kind() == OperandKind::Def;
        let written: Vec<Location> = self.operands(index).filter(is_result).map(|(_, place)| place).collect();
        let survives = |place: &Location| {
            !written.contains(place) && (matches!(place, Location::Stack(_)) || !clobbers_everything)
        };
        let inputs = self.operands(index).filter(|operand| !is_result(operand) && survives(&operand.1));
        inputs.map(|(operand, place)| (operand.vreg(), place)).collect()
    }

    fn point(&self, node: &Node, state: &FlatState, intact: &Intact, start: u32) -> Result<Point, Error> {
        let entry = |&StateEntry { node, machine_type }: &StateEntry| match self.location(node, intact) {
            Some(Location::OptimizedOut) => Ok(Entry::OPTIMIZED_OUT),
            Some(location) => Ok(Entry { location, machine_type }),
            None => Err(Error::Internal(format!("{node} is overwritten before a deopt that needs it"))),
        };
        let entries = |list: &[StateEntry]| list.iter().map(entry).collect::<Result<Vec<Entry>, Error>>();
        let frames = state.frames.iter().map(|frame| {
            Ok(Frame { info: frame.info, callee: entry(&frame.callee)?, values: entries(&frame.values)? })
        });
        let objects = state.objects.iter().map(|object| {
            Ok(VirtualObject { id: object.id, allocation: object.allocation, words: entries(&object.words)? })
        });
        Ok(Point {
            kind: PointKind::Lazy,
            pc: start,
            start,
            site: node.site,
            hoisted: node.hoisted,
            frames: frames.collect::<Result<_, Error>>()?,
            objects: objects.collect::<Result<_, Error>>()?,
            operands: self.guard_operands(node, intact),
            expected: expected(node),
        })
    }

    fn location(&self, node: NodeId, intact: &Intact) -> Option<Location> {
        if self.graph[node].op == Op::OptimizedOut {
            return Some(Location::OptimizedOut);
        }
        if let Op::ObjectReference(id) = self.graph[node].op {
            return Some(Location::Object(id));
        }
        Some(match source_of(self.graph, self.function, node)? {
            Source::Virtual(value) => *intact.get(&value)?,
            Source::Frame(offset) => Location::Stack(offset),
            Source::Word(constant) => Location::Constant(constant.immediate()? as u32),
            Source::Float(bits) => Location::Number(bits),
        })
    }

    fn guard_operands(&self, node: &Node, intact: &Intact) -> Vec<Entry> {
        let inputs = if node.op.is_call() {
            &[]
        } else if let Operation::Guard(GuardOp::DeoptimizeIf { condition, .. }) = node.operation()
            && let test = &self.graph[tested_node(self.graph, condition).0]
            && test.op.family() == Family::Test
        {
            &test.inputs[..]
        } else {
            &node.inputs[..]
        };
        let entry = |&input: &NodeId| {
            let machine_type =
                MachineType::of(self.graph[input].representation).unwrap_or(MachineType::Int32);
            Some(Entry { location: self.location(input, intact)?, machine_type })
        };
        inputs.iter().map(|input| entry(input).unwrap_or(Entry::OPTIMIZED_OUT)).collect()
    }

    fn safepoint(
        &self,
        index: usize,
        node: &Node,
        state: Option<&FlatState>,
        return_address: Label,
        point: Option<u32>,
    ) -> Safepoint {
        let callers = state.iter().flat_map(|state| state.frames.iter().rev().skip(1));
        let callers = callers.map(|frame| Site { function: frame.info.function, offset: frame.info.offset });
        let live = self.operands(index).filter(|(operand, _)| {
            (operand.kind(), operand.pos()) == (OperandKind::Use, OperandPos::Late)
                && self.function.holds_tagged[operand.vreg().vreg()]
        });
        Safepoint {
            pc: self.pc(return_address),
            sites: std::iter::once(node.site).chain(callers).collect(),
            point,
            catches: node.op.effects().catches,
            tagged: live.map(|(_, location)| location).collect(),
        }
    }
}

fn expected(node: &Node) -> Vec<Value> {
    let (Op::CheckMaps(values, _) | Op::CheckValue(values, _)) = node.op else { return Vec::new() };
    values.as_slice().to_vec()
}
