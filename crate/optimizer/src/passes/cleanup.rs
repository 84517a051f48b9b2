//! Tidies the control flow that another pass has changed: drops unreachable blocks and phis that
//! choose nothing, and joins blocks that always follow each other.
//!
//! ```text
//! b0: Goto b2(x)                b0: Return x
//! b1: Goto b2(y)   unreachable
//! b2(v): Return v
//! ```

use crate::ir::{BlockId, Graph, NodeId, Terminator};
use cranelift_entity::SecondaryMap;

pub fn run(graph: &mut Graph) {
    let mut predecessors: SecondaryMap<BlockId, Vec<BlockId>> = graph.per_block();
    let mut order = std::mem::take(&mut graph.order);
    let entry = order[0];
    order.retain(|&block| {
        let is_reachable = block == entry || !predecessors[block].is_empty();
        for successor in graph[block].terminator.successors().into_iter().filter(|_| is_reachable) {
            predecessors[successor].push(block);
        }
        is_reachable
    });
    graph.order = order;
    remove_trivial_phis(graph, &predecessors);
    join_blocks(graph, &predecessors);
    graph.apply_replacements();
}

fn remove_trivial_phis(graph: &mut Graph, predecessors: &SecondaryMap<BlockId, Vec<BlockId>>) {
    let positions = graph.phi_positions();
    let mut pending: Vec<NodeId> =
        graph.order.iter().rev().flat_map(|&block| graph[block].parameters.iter().rev()).copied().collect();
    let mut removed: SecondaryMap<NodeId, bool> = graph.per_node();
    // The phis that may choose nothing once this value is replaced.
    let mut waiting: SecondaryMap<NodeId, Vec<NodeId>> = graph.per_node();
    while let Some(phi) = pending.pop() {
        let Some((block, index)) = positions[phi].filter(|_| !removed[phi]) else { continue };
        let mut others = graph
            .incoming(&predecessors[block], index)
            .map(|value| graph.resolve(value))
            .filter(|&value| value != phi);
        let Some(first) = others.next() else { continue };
        let second = others.find(|&value| value != first);
        drop(others);
        if let Some(second) = second {
            waiting[first].push(phi);
            waiting[second].push(phi);
        } else {
            graph.replace(phi, first);
            removed[phi] = true;
            pending.append(&mut waiting[phi]);
        }
    }
    graph.retain_parameters(|phi| !removed[phi]);
}

fn join_blocks(graph: &mut Graph, predecessors: &SecondaryMap<BlockId, Vec<BlockId>>) {
    let mut absorbed: SecondaryMap<BlockId, bool> = graph.per_block();
    for block in graph.order.clone() {
        while let Terminator::Goto { target, .. } = graph[block].terminator
            && predecessors[target].len() == 1
        {
            let next = std::mem::take(&mut graph[target]);
            graph[block].nodes.extend(next.nodes);
            graph[block].terminator = next.terminator;
            absorbed[target] = true;
        }
    }
    graph.order.retain(|&block| !absorbed[block]);
}
