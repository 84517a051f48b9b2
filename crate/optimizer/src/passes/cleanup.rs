//! Tidies the control flow that another pass has changed: drops unreachable blocks and phis that
//! choose nothing, and joins blocks that always follow each other.
//!
//! ```text
//! b0: Goto b2(x)                b0: Return x
//! b1: Goto b2(y)   unreachable
//! b2(v): Return v
//! ```

use crate::ir::{BlockId, Graph, Terminator};
use cranelift_entity::SecondaryMap;

pub fn run(graph: &mut Graph) {
    let mut predecessors: SecondaryMap<BlockId, Vec<BlockId>> = SecondaryMap::new();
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
    let mut removed: SecondaryMap<_, bool> = SecondaryMap::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in graph.order.clone() {
            for (index, phi) in graph[block].parameters.clone().into_iter().enumerate() {
                let mut others = graph
                    .incoming(&predecessors[block], index)
                    .map(|value| graph.resolve(value))
                    .filter(|&value| value != phi);
                let only = others.next().filter(|&first| others.all(|value| value == first));
                drop(others);
                if let Some(value) = only.filter(|_| !removed[phi]) {
                    graph.replace(phi, value);
                    (removed[phi], changed) = (true, true);
                }
            }
        }
    }
    graph.retain_parameters(|phi| !removed[phi]);
}

fn join_blocks(graph: &mut Graph, predecessors: &SecondaryMap<BlockId, Vec<BlockId>>) {
    let mut absorbed: SecondaryMap<BlockId, bool> = SecondaryMap::new();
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
