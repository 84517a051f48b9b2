//! Finds the allocations that do not escape.

use crate::ir::{BlockId, Graph, NodeId, Op, Operation, Place, TestOp};
use bailout_heap::layout::WORD;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

/// Every frame state lists the removed objects that it reaches, so there must not be too many.
const MAX_LASTING_OBJECTS: usize = 128;

/// An object is brief if its last use is in its own block and at most this many nodes away.
/// Few of those can exist at once, so they need no limit.
const BRIEF_LIFE: usize = 128;

pub struct Candidate {
    pub allocation: NodeId,
    pub is_brief: bool,
}

/// A load or store of a known word of an allocation.
#[derive(Clone, Copy)]
pub struct WordAccess {
    pub allocation: NodeId,
    pub word: usize,
    pub stored: Option<NodeId>,
}

pub fn word_access(graph: &Graph, node: NodeId) -> Option<WordAccess> {
    let access = graph.slot_access(node)?;
    let (Place::Offset(offset), Op::Allocate(_)) = (access.place, &graph[access.object].op) else {
        return None;
    };
    let word = (offset / WORD) as usize;
    (word < graph[access.object].inputs.len()).then_some(WordAccess {
        allocation: access.object,
        word,
        stored: access.stored,
    })
}

/// Whether the node only renames an allocation, or asks something about it that is known already.
fn only_inspects(graph: &Graph, node: NodeId) -> bool {
    if let Operation::Test(TestOp::ReferenceEqual { left, right }) = graph[node].operation() {
        let (left, right) = (graph.original(left), graph.original(right));
        return left == right || !graph.may_alias(left, right);
    }
    if let Op::Check(class) = graph[node].op {
        return graph[graph.original(node)].ty.is(class.ty());
    }
    if let Op::ObjectIs(class) = graph[node].op {
        return !class.is_kind_of_object();
    }
    matches!(graph[node].op, Op::Refine(_) | Op::CheckMaps(..) | Op::CheckNotHole)
}

pub fn find(graph: &Graph) -> Vec<Candidate> {
    let is_allocation = |node: &NodeId| matches!(graph[*node].op, Op::Allocate(_));
    let allocations: Vec<NodeId> = graph.scheduled().filter(is_allocation).collect();
    if allocations.is_empty() {
        return Vec::new();
    }
    let mut escaping: FxHashSet<NodeId> = FxHashSet::default();
    // An object stays hidden inside another as long as that one does, and the word that holds it
    // is neither read nor in need of a phi.
    let mut contained: Vec<(NodeId, NodeId, usize)> = Vec::new();
    let mut exposed_words: FxHashSet<(NodeId, usize)> = FxHashSet::default();
    let homes = graph.homes();
    for &block in &graph.order {
        escaping.extend(graph[block].terminator.inputs().iter().map(|&value| graph.original(value)));
        for &node in &graph[block].nodes {
            let inputs = graph[node].inputs.iter().map(|&input| graph.original(input));
            if let Some(WordAccess { allocation, word, stored }) = word_access(graph, node) {
                contained.extend(stored.map(|value| (graph.original(value), allocation, word)));
                if stored.is_none() || homes[allocation] != Some(block) {
                    exposed_words.insert((allocation, word));
                }
            } else if is_allocation(&node) {
                contained.extend(inputs.enumerate().map(|(word, inner)| (inner, node, word)));
            } else if !only_inspects(graph, node) {
                escaping.extend(inputs);
            }
        }
    }
    contained.retain(|(inner, ..)| is_allocation(inner));
    let mut brief = briefly_used(graph);
    for (inner, ..) in &contained {
        brief.remove(inner);
    }
    let lasting = allocations.iter().filter(|allocation| !brief.contains(allocation));
    escaping.extend(lasting.skip(MAX_LASTING_OBJECTS));
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(inner, outer, word) in &contained {
            if escaping.contains(&outer) || exposed_words.contains(&(outer, word)) {
                changed |= escaping.insert(inner);
            }
        }
    }
    allocations
        .into_iter()
        .filter(|allocation| !escaping.contains(allocation))
        .map(|allocation| Candidate { allocation, is_brief: brief.contains(&allocation) })
        .collect()
}

/// The allocations whose uses, frame states included, all follow within `BRIEF_LIFE` nodes of their block.
fn briefly_used(graph: &Graph) -> FxHashSet<NodeId> {
    let mut brief = FxHashSet::default();
    // Going backwards, the first use met is the last one.
    let mut last_use: SecondaryMap<NodeId, Option<(BlockId, usize)>> = graph.per_node();
    let mut used = Vec::new();
    for &block in graph.order.iter().rev() {
        for (position, &node) in graph[block].nodes.iter().enumerate().rev() {
            let is_near = |(user, at): (BlockId, usize)| user == block && at - position <= BRIEF_LIFE;
            if matches!(graph[node].op, Op::Allocate(_)) && last_use[node].is_none_or(is_near) {
                brief.insert(node);
            }
            used.extend(graph[node].inputs.iter().chain(&graph[node].state));
            while let Some(value) = used.pop().map(|value| graph.original(value)) {
                if last_use[value].is_none() {
                    last_use[value] = Some((block, position));
                    if graph[value].op.is_state() {
                        used.extend(&graph[value].inputs);
                    }
                }
            }
        }
    }
    brief
}
