//! Nodes, blocks and the graph that owns them.

use super::{Op, Proof, Representation};
use crate::types::Type;
use bailout_heap::Value;
use bailout_speculation::{FunctionId, Site};
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::ops::{Index, IndexMut};

const USUAL_NODES: usize = 400;

/// An operation, and the value that it produces.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);
entity_impl!(NodeId, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(u32);
entity_impl!(BlockId, "b");

pub type Inputs = SmallVec<[NodeId; 4]>;

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub inputs: Inputs,
    /// Every value that the node can produce is in this type.
    pub ty: Type,
    /// How the machine holds the value. Lowering chooses it.
    pub representation: Representation,
    /// A guard's frame state is from before its instruction, and a call's from after it.
    pub state: Option<NodeId>,
    /// The instruction that the node came from.
    pub site: Site,
    /// The guard was moved in front of a loop, so its state is that of the loop's entry.
    pub hoisted: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The block's phis: each `Goto` to it passes a value for every one.
    pub parameters: Vec<NodeId>,
    pub nodes: Vec<NodeId>,
    pub terminator: Terminator,
}

impl Block {
    /// Its parameters, then its nodes.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = NodeId> {
        self.parameters.iter().chain(&self.nodes).copied()
    }
}

#[derive(Clone, Debug, Default)]
pub enum Terminator {
    Goto {
        target: BlockId,
        arguments: Vec<NodeId>,
    },
    /// Each target has no parameters and no other predecessor, so no edge is critical.
    Branch {
        condition: NodeId,
        if_true: BlockId,
        if_false: BlockId,
    },
    Return(NodeId),
    /// The block's last node deoptimizes or throws.
    #[default]
    Unreachable,
}

impl Terminator {
    pub fn inputs(&self) -> &[NodeId] {
        match self {
            Self::Goto { arguments, .. } => arguments,
            Self::Branch { condition: value, .. } | Self::Return(value) => std::slice::from_ref(value),
            Self::Unreachable => &[],
        }
    }

    /// The input that the terminator uses itself, rather than passing it to a phi.
    pub fn operand(&self) -> Option<NodeId> {
        match *self {
            Self::Branch { condition: value, .. } | Self::Return(value) => Some(value),
            Self::Goto { .. } | Self::Unreachable => None,
        }
    }

    pub fn inputs_mut(&mut self) -> &mut [NodeId] {
        match self {
            Self::Goto { arguments, .. } => arguments,
            Self::Branch { condition: value, .. } | Self::Return(value) => std::slice::from_mut(value),
            Self::Unreachable => &mut [],
        }
    }

    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match *self {
            Self::Goto { target, .. } => SmallVec::from_slice(&[target]),
            Self::Branch { if_true, if_false, .. } => SmallVec::from_slice(&[if_true, if_false]),
            Self::Return(_) | Self::Unreachable => SmallVec::new(),
        }
    }
}

/// Constants and frame states float: they are in no block, and equal ones are one node.
#[derive(Clone, Debug)]
pub struct Graph {
    pub function: FunctionId,
    pub nodes: PrimaryMap<NodeId, Node>,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// The live blocks, entry first. Only a loop's back edge goes to an earlier block.
    pub order: Vec<BlockId>,
    floating: FxHashMap<(Op, Inputs), NodeId>,
    optimized_out: Option<NodeId>,
    /// The `StateValues` trees in which everything is optimized out, by their length.
    pub(super) absent_trees: FxHashMap<usize, NodeId>,
    replacements: SecondaryMap<NodeId, Option<NodeId>>,
    has_replacements_to_apply: bool,
}

impl Graph {
    pub fn new(function: FunctionId) -> Graph {
        Graph {
            function,
            nodes: PrimaryMap::with_capacity(USUAL_NODES),
            blocks: PrimaryMap::new(),
            order: Vec::new(),
            floating: FxHashMap::with_capacity_and_hasher(USUAL_NODES / 2, FxBuildHasher),
            optimized_out: None,
            absent_trees: FxHashMap::default(),
            replacements: SecondaryMap::new(),
            has_replacements_to_apply: false,
        }
    }

    /// Makes a node that the caller must put into a block.
    pub fn add(&mut self, op: Op, inputs: &[NodeId], ty: Type, site: Site) -> NodeId {
        let inputs = Inputs::from_slice(inputs);
        let representation = Representation::None;
        self.nodes.push(Node { op, inputs, ty, representation, state: None, site, hoisted: false })
    }

    /// Finds or makes a floating node.
    pub fn intern(&mut self, op: Op, inputs: &[NodeId], ty: Type) -> NodeId {
        let key = (op, Inputs::from_slice(inputs));
        // A replacement may have rewritten the node since it was filed under this key.
        if let Some(&node) = self.floating.get(&key)
            && (&self[node].op, &self[node].inputs) == (&key.0, &key.1)
        {
            return node;
        }
        let node = self.add(key.0.clone(), inputs, ty, Site { function: self.function, offset: 0 });
        self[node].representation = key.0.output_representation();
        self.floating.insert(key, node);
        node
    }

    pub fn number(&mut self, number: f64) -> NodeId {
        let bits = if number.is_nan() { f64::NAN } else { number }.to_bits();
        self.intern(Op::NumberConstant(bits), &[], Type::of_number(number))
    }

    /// The constant for undefined, null, a boolean or the hole.
    pub fn oddball(&mut self, value: Value) -> NodeId {
        self.intern(Op::HeapConstant(value), &[], Type::of_oddball(value))
    }

    pub fn optimized_out(&mut self) -> NodeId {
        let node = self.optimized_out.unwrap_or_else(|| self.intern(Op::OptimizedOut, &[], Type::NONE));
        *self.optimized_out.insert(node)
    }

    /// Every node that is in a block, in order, without the blocks' parameters.
    pub fn scheduled(&self) -> impl Iterator<Item = NodeId> {
        self.order.iter().flat_map(|&block| self[block].nodes.iter().copied())
    }

    /// The value that a node merely renames, through any refinements and checks.
    pub fn original(&self, node: NodeId) -> NodeId {
        let mut node = self.resolve(node);
        while let Some(input) = self[node].renamed() {
            node = self.resolve(input);
        }
        node
    }

    pub fn heap_constant(&self, node: NodeId) -> Option<Value> {
        if let Op::HeapConstant(value) = self[self.original(node)].op { Some(value) } else { None }
    }

    /// Whether two original values can be the same object.
    pub fn may_alias(&self, a: NodeId, b: NodeId) -> bool {
        let is_fresh = |node: NodeId| matches!(self[node].op, Op::Allocate(_));
        let is_older =
            |node: NodeId| matches!(self[node].op, Op::HeapConstant(_) | Op::Parameter(_) | Op::Callee);
        let are_constants = self[a].op.is_constant() && self[b].op.is_constant();
        let is_apart = |a, b| is_fresh(a) && (is_fresh(b) || is_older(b));
        a == b || !(are_constants || is_apart(a, b) || is_apart(b, a))
    }

    /// Notes that every use of `old` is to use `new`. [`Self::apply_replacements`] carries that out.
    pub fn replace(&mut self, old: NodeId, new: NodeId) {
        let new = self.resolve(new);
        if old != new {
            if self.replacements.get(old).is_none() {
                self.replacements.resize(self.nodes.len());
            }
            self.replacements[old] = Some(new);
            self.has_replacements_to_apply = true;
        }
    }

    /// Replaces a node by an equal value. If that has a wider type, the node stays, as a refinement
    /// of it, because its users may depend on what its type said.
    pub fn replace_keeping_type(&mut self, old: NodeId, new: NodeId) {
        let new = self.resolve(new);
        if self[new].ty.is(self[old].ty.with_shapes(None)) || Type::VALUE.is(self[old].ty) {
            return self.replace(old, new);
        }
        self.turn_into_refine(old, Proof::Fixed, new);
    }

    pub fn resolve(&self, node: NodeId) -> NodeId {
        resolve(&self.replacements, node)
    }

    pub fn resolve_inputs(&mut self, node: NodeId) {
        for input in &mut self.nodes[node].inputs {
            *input = resolve(&self.replacements, *input);
        }
    }

    /// Rewrites all uses of replaced nodes, and takes those nodes out of their blocks.
    pub fn apply_replacements(&mut self) {
        if !std::mem::take(&mut self.has_replacements_to_apply) {
            return;
        }
        for node in self.nodes.values_mut() {
            for input in node.inputs.iter_mut().chain(&mut node.state) {
                *input = resolve(&self.replacements, *input);
            }
        }
        for block in self.order.clone() {
            let mut contents = std::mem::take(&mut self[block]);
            contents.nodes.retain(|&node| self.replacements[node].is_none());
            for input in contents.terminator.inputs_mut() {
                *input = self.resolve(*input);
            }
            self[block] = contents;
        }
    }

    /// Drops the parameters that `keep` rejects, and the arguments for them.
    pub fn retain_parameters(&mut self, keep: impl Fn(NodeId) -> bool) {
        for block in self.order.clone() {
            let mut terminator = std::mem::take(&mut self[block].terminator);
            if let Terminator::Goto { target, arguments } = &mut terminator {
                let mut parameters = self[*target].parameters.iter();
                arguments.retain(|_| parameters.next().is_some_and(|&parameter| keep(parameter)));
            }
            self[block].terminator = terminator;
        }
        for block in self.order.clone() {
            self[block].parameters.retain(|&parameter| keep(parameter));
        }
    }

    /// A table with room for every node. One that grew entry by entry would cost more than most passes do.
    pub fn per_node<T: Clone + Default>(&self) -> SecondaryMap<NodeId, T> {
        table_of(self.nodes.len())
    }

    pub fn per_block<T: Clone + Default>(&self) -> SecondaryMap<BlockId, T> {
        table_of(self.blocks.len())
    }

    /// The block that each parameter and scheduled node is in.
    pub fn homes(&self) -> SecondaryMap<NodeId, Option<BlockId>> {
        let mut homes = self.per_node();
        for &block in &self.order {
            for node in self[block].values() {
                homes[node] = Some(block);
            }
        }
        homes
    }

    /// For each phi, its block and its index among the parameters.
    pub fn phi_positions(&self) -> SecondaryMap<NodeId, Option<(BlockId, usize)>> {
        let mut positions = self.per_node();
        for &block in &self.order {
            for (index, &phi) in self[block].parameters.iter().enumerate() {
                positions[phi] = Some((block, index));
            }
        }
        positions
    }

    /// Turns a node into a new name for `value`. It keeps its own type and its place in the block.
    pub fn turn_into_refine(&mut self, node: NodeId, proof: Proof, value: NodeId) {
        let (refining, representation) = (self[node].ty.with_shapes(None), self[value].representation);
        let node = &mut self[node];
        (node.op, node.inputs) = (Op::refine(proof, refining), Inputs::from_slice(&[value]));
        (node.representation, node.state, node.hoisted) = (representation, None, false);
    }

    /// The values that the predecessors pass for one parameter of a block.
    pub fn incoming<'a>(&'a self, from: &'a [BlockId], index: usize) -> impl Iterator<Item = NodeId> + 'a {
        from.iter().map(move |&predecessor| self[predecessor].terminator.inputs()[index])
    }
}

fn table_of<K: EntityRef, T: Clone + Default>(length: usize) -> SecondaryMap<K, T> {
    let mut table = SecondaryMap::new();
    table.resize(length);
    table
}

#[inline]
fn resolve(replacements: &SecondaryMap<NodeId, Option<NodeId>>, mut node: NodeId) -> NodeId {
    while let Some(next) = replacements[node] {
        node = next;
    }
    node
}

impl Index<NodeId> for Graph {
    type Output = Node;

    #[inline(always)]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl IndexMut<NodeId> for Graph {
    #[inline(always)]
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node]
    }
}

impl Index<BlockId> for Graph {
    type Output = Block;

    #[inline(always)]
    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block]
    }
}

impl IndexMut<BlockId> for Graph {
    #[inline(always)]
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block]
    }
}
