//! Finds the allocations that do not escape.

use crate::ir::{Graph, NodeId, Op};
use crate::passes::load_elimination::{Place, place_of};
use bailout_heap::layout::WORD;
use rustc_hash::FxHashSet;

/// Every frame state lists the removed objects that it reaches, so there must not be too many.
const MAX_OBJECTS: usize = 128;

/// Which of an allocation's words a load or store touches, if that is known.
pub fn word_of(graph: &Graph, access: NodeId) -> Option<usize> {
    let Place::Offset(offset) = place_of(graph, access)? else { return None };
    let word = (offset / WORD) as usize;
    (word < graph[graph.original(graph[access].inputs[0])].inputs.len()).then_some(word)
}

pub fn find(graph: &Graph) -> Vec<NodeId> {
    let is_allocation = |node: &NodeId| matches!(graph[*node].op, Op::Allocate(_));
    let mut allocations: Vec<NodeId> = graph.scheduled().filter(is_allocation).collect();
    if allocations.is_empty() {
        return allocations;
    }
    let mut escaping: FxHashSet<NodeId> = allocations.iter().skip(MAX_OBJECTS).copied().collect();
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
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(inner, outer, word) in &contained {
            if escaping.contains(&outer) || exposed_words.contains(&(outer, word)) {
                changed |= escaping.insert(inner);
            }
        }
    }
    allocations.retain(|allocation| !escaping.contains(allocation));
    allocations
}
