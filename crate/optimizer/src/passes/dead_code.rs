//! Removes whatever no effect, terminator or frame state needs.
//!
//! Counting uses would miss a loop variable that only feeds itself. So this starts from what must
//! stay, marks all that it depends on, and drops the rest:
//!
//! ```text
//! b1(i, sum)                        b1(i)
//!   next = Int32Add sum, i            (gone)
//!   Goto b1(i + 1, next)              Goto b1(i + 1)
//! ```

use super::cleanup;
use crate::Failure;
use crate::compilation::Compilation;
use crate::ir::{Graph, NodeId, OpKind};
use cranelift_entity::SecondaryMap;

/// The last pass, which also drops the nodes that only earlier passes need.
pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let graph = &mut compilation.graph;
    // Nothing is hoisted any more, so what only a loop's entry state holds is dead.
    remove_all(graph, OpKind::LoopEntry);
    sweep(graph);
    remove_all(graph, OpKind::KeepGuards);
    cleanup::run(graph);
    Ok(())
}

fn remove_all(graph: &mut Graph, kind: OpKind) {
    for &block in &graph.order {
        graph.blocks[block].nodes.retain(|&node| OpKind::from(&graph.nodes[node].op) != kind);
    }
}

pub fn sweep(graph: &mut Graph) {
    let (predecessors, phis) = (graph.predecessors(), graph.phi_positions());
    let values = graph.order.iter().flat_map(|&block| graph[block].values());
    let mut pending: Vec<NodeId> = values.filter(|&node| graph[node].op.effects().required).collect();
    pending.extend(graph.order.iter().filter_map(|&block| graph[block].terminator.operand()));
    let mut live: SecondaryMap<NodeId, bool> = graph.per_node();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut live[node], true) {
            graph[node].inputs.iter().filter(|&&input| !live[input]).for_each(|&input| pending.push(input));
            pending.extend(graph[node].state);
            if let Some((block, index)) = phis[node] {
                pending.extend(graph.incoming(&predecessors[block], index));
            }
        }
    }
    graph.retain_parameters(|phi| live[phi]);
    for block in graph.order.clone() {
        graph[block].nodes.retain(|&node| live[node]);
    }
}
