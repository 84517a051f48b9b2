//! Removes whatever no effect, terminator or frame state needs, cycles of phis included.

use super::cleanup;
use crate::compilation::Compilation;
use crate::ir::{ControlFlow, Graph, NodeId, Op};
use cranelift_entity::SecondaryMap;

/// The last pass. Nothing is hoisted any more, so the loops' entry states go too.
pub fn run(compilation: &mut Compilation<'_>) {
    let graph = &mut compilation.graph;
    for block in graph.order.clone() {
        let nodes =
            graph[block].nodes.iter().copied().filter(|&node| graph[node].op != Op::LoopEntry).collect();
        graph[block].nodes = nodes;
    }
    sweep(graph);
    cleanup::run(graph);
}

pub fn sweep(graph: &mut Graph) {
    let flow = ControlFlow::new(graph);
    let phis = graph.phi_positions();
    let values = graph.order.iter().flat_map(|&block| graph[block].values());
    let mut pending: Vec<NodeId> =
        values.filter(|&node| graph[node].is_checked || graph[node].op.effects().required).collect();
    pending.extend(graph.order.iter().filter_map(|&block| graph[block].terminator.operand()));
    let mut live: SecondaryMap<NodeId, bool> = SecondaryMap::new();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut live[node], true) {
            pending.extend(graph[node].inputs.iter().copied().chain(graph[node].state));
            if let Some((block, index)) = phis[node] {
                pending.extend(graph.incoming(&flow.predecessors[block], index));
            }
        }
    }
    graph.retain_parameters(|phi| live[phi]);
    for block in graph.order.clone() {
        graph[block].nodes.retain(|&node| live[node]);
    }
}
