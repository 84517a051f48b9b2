//! Frame states: what optimized code remembers so that the interpreter can take over.
//!
//! A function with 50 variables and 200 guards would list 10,000 values if each guard had a list
//! of its own, though few variables change from one guard to the next. So a frame's values are the
//! leaves of a tree of `StateValues`, and equal subtrees are one node. Lowering turns each into
//! `TypedStateValues`, because a raw word does not say whether it is -1, 4294967295 or a pointer.

use super::{Allocation, Graph, Named, NodeId, Op, Operation, Representation, StateOp};
use crate::types::Type;
use bailout_bytecode::Offset;
use bailout_speculation::FunctionId;
use smallvec::SmallVec;
use std::ops::Range;

/// The most inputs that a `StateValues` node has.
const FAN_OUT: usize = 8;

/// How the deoptimizer must read a value's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum MachineType {
    Tagged,
    Int32,
    Uint32,
    Float64,
    Bit,
}

/// One for each input of a `TypedStateValues`.
pub type MachineTypes = SmallVec<[MachineType; FAN_OUT]>;

impl MachineType {
    /// `None` if the representation does not hold a whole JavaScript value.
    pub fn of(representation: Representation) -> Option<MachineType> {
        match representation {
            Representation::None | Representation::Tagged | Representation::Smi => Some(Self::Tagged),
            Representation::Int32 => Some(Self::Int32),
            Representation::Uint32 => Some(Self::Uint32),
            Representation::Float64 => Some(Self::Float64),
            Representation::Bit => Some(Self::Bit),
            Representation::Word32 | Representation::Pointer => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameInfo {
    pub function: FunctionId,
    pub offset: Offset,
    pub resume: Resume,
    /// How many arguments an inlined call passed. The outermost frame has its count on the stack.
    pub argument_count: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resume {
    /// The interpreter runs the instruction.
    Before,
    /// The instruction is waiting for a result: the interpreter stores that and goes on.
    After,
}

/// The inputs of a `FrameState` node.
#[derive(Clone, Copy, Debug)]
pub struct StateInputs {
    /// A tree of the callee, the registers in `Function::frame_registers` order, and any arguments
    /// of an inlined call beyond its parameters. The outermost frame leaves its callee out.
    pub values: NodeId,
    /// The state of the caller, if this frame is inlined.
    pub parent: Option<NodeId>,
    /// A tree of the `VirtualObject`s that this state and its parents refer to.
    pub objects: Option<NodeId>,
}

/// A frame state with its trees flattened, outermost frame first.
#[derive(Clone, Debug)]
pub struct FlatState {
    pub frames: Vec<FlatFrame>,
    pub objects: Vec<FlatObject>,
}

#[derive(Clone, Debug)]
pub struct FlatFrame {
    pub info: FrameInfo,
    /// `OptimizedOut` in the outermost frame, whose callee is on the stack.
    pub callee: StateEntry,
    /// The registers, then any extra arguments.
    pub values: Vec<StateEntry>,
}

#[derive(Clone, Debug)]
pub struct FlatObject {
    /// What an `ObjectReference` calls it.
    pub id: u32,
    pub allocation: Allocation,
    /// As the inputs of an `Allocate`, but each of any machine type.
    pub words: Vec<StateEntry>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StateEntry {
    /// A value, a constant (a `NumberConstant` too), `OptimizedOut` or an `ObjectReference`.
    pub node: NodeId,
    pub machine_type: MachineType,
}

impl Graph {
    pub fn state_tree(&mut self, leaves: &[NodeId]) -> NodeId {
        self.sparse_state_tree(0..leaves.len(), &leaves.iter().copied().enumerate().collect::<Vec<_>>())
    }

    /// A tree for these positions, which are optimized out but for the `leaves`. It takes time for
    /// those alone, since most registers of a long function are dead at any one guard.
    pub fn sparse_state_tree(&mut self, positions: Range<usize>, mut leaves: &[(usize, NodeId)]) -> NodeId {
        let is_absent = leaves.is_empty();
        if let Some(&tree) = self.absent_trees.get(&positions.len()).filter(|_| is_absent) {
            return tree;
        }
        let part_length = FAN_OUT.pow(positions.len().saturating_sub(1).max(1).ilog(FAN_OUT));
        let mut parts = SmallVec::<[NodeId; FAN_OUT]>::new();
        for start in positions.clone().step_by(part_length) {
            let end = positions.end.min(start + part_length);
            let inside;
            (inside, leaves) = leaves.split_at(leaves.partition_point(|leaf| leaf.0 < end));
            parts.push(match (part_length, inside) {
                (1, []) => self.optimized_out(),
                (1, &[(_, value)]) => value,
                _ => self.sparse_state_tree(start..end, inside),
            });
        }
        let tree = self.intern(Op::StateValues, &parts, Type::NONE);
        if is_absent {
            self.absent_trees.insert(positions.len(), tree);
        }
        tree
    }

    pub fn frame_state(&mut self, info: FrameInfo, inputs: StateInputs) -> NodeId {
        let absent = self.optimized_out();
        let (parent, objects) = (inputs.parent.unwrap_or(absent), inputs.objects.unwrap_or(absent));
        let (op, inputs) = StateOp::FrameState { info, values: inputs.values, parent, objects }.into_parts();
        self.intern(op, &inputs, Type::NONE)
    }

    pub fn state_parts(&self, state: NodeId) -> (FrameInfo, StateInputs) {
        let Operation::State(StateOp::FrameState { info, values, parent, objects }) = self[state].operation()
        else {
            unreachable!("{state} is no frame state")
        };
        let optional = |node: NodeId| (self[node].op != Op::OptimizedOut).then_some(node);
        (info, StateInputs { values, parent: optional(parent), objects: optional(objects) })
    }

    /// The leaves of a tree of either kind. A leaf of untyped `StateValues` is tagged.
    pub fn state_entries(&self, tree: NodeId) -> impl Iterator<Item = StateEntry> {
        let mut path = vec![(tree, 0)];
        std::iter::from_fn(move || {
            loop {
                let (parent, index) = path.pop()?;
                let Some(&node) = self[parent].inputs.get(index) else { continue };
                path.push((parent, index + 1));
                if matches!(self[node].op, Op::StateValues | Op::TypedStateValues(_)) {
                    path.push((node, 0));
                } else if let Op::TypedStateValues(types) = &self[parent].op {
                    return Some(StateEntry { node, machine_type: types[index] });
                } else {
                    return Some(StateEntry { node, machine_type: MachineType::Tagged });
                }
            }
        })
    }

    pub fn flatten_state(&self, state: NodeId) -> FlatState {
        let states = std::iter::successors(Some(state), |&state| self.state_parts(state).1.parent);
        let mut frames: Vec<FlatFrame> = states
            .map(|state| {
                let (info, inputs) = self.state_parts(state);
                let mut values: Vec<StateEntry> = self.state_entries(inputs.values).collect();
                FlatFrame { info, callee: values.remove(0), values }
            })
            .collect();
        frames.reverse();
        let objects = self.state_parts(state).1.objects.into_iter().flat_map(|tree| self.state_entries(tree));
        let objects = objects.filter_map(|entry| {
            let Operation::State(StateOp::VirtualObject { info, words }) = self[entry.node].operation()
            else {
                return None;
            };
            Some(FlatObject {
                id: info.id,
                allocation: info.allocation,
                words: self.state_entries(words).collect(),
            })
        });
        FlatState { frames, objects: objects.collect() }
    }
}
