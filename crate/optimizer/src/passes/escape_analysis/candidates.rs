//! Finds the allocations that do not escape.

use crate::ir::{BlockId, Graph, NodeId, Op};
use crate::passes::load_elimination::{Place, place_of};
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

/// Which of an allocation's words a load or store touches, if that is known.
pub fn word_of(graph: &Graph, access: NodeId) -> Option<usize> {
    let Place::Offset(offset) = place_of(graph, access)? else { return None };
    let word = (offset / WORD) as usize;
    (word < graph[graph.original(graph[access].inputs[0])].inputs.len()).then_some(word)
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
            let inputs: Vec<NodeId> = graph[node].inputs.iter().map(|&input| graph.original(input)).collect();
            let word =
                inputs.first().filter(|object| is_allocation(object)).and_then(|_| word_of(graph, node));
            match (&graph[node].op, word) {
                (Op::Refine(_) | Op::CheckMaps { .. } | Op::CheckNotHole, _) => {}
                (Op::Check(class), _) if graph[inputs[0]].ty.is(class.ty()) => {}
                (Op::ObjectIs(_), _) => {}
                (Op::ReferenceEqual, _)
                    if inputs[0] == inputs[1] || !graph.may_alias(inputs[0], inputs[1]) => {}
                (Op::Allocate(_), _) => {
                    contained.extend(inputs.iter().enumerate().map(|(word, &inner)| (inner, node, word)))
                }
                (Op::LoadField(_) | Op::LoadElement(_), Some(word)) => {
                    exposed_words.insert((inputs[0], word));
                }
                (Op::StoreField(_) | Op::StoreElement(_), Some(word)) => {
                    contained.push((inputs[inputs.len() - 1], inputs[0], word));
                    if homes[inputs[0]] != Some(block) {
                        exposed_words.insert((inputs[0], word));
                    }
                }
                _ => escaping.extend(inputs),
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
    let mut last_use: SecondaryMap<NodeId, Option<(BlockId, usize)>> = SecondaryMap::new();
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
