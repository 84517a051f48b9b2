//! Sends each path straight to where a branch on its phi would take it.
//!
//! An inlined `return a || b` under an `if` merges two booleans only to test the result again. That
//! keeps a bit in a register, and hides from refinement which test has passed.
//!
//! ```text
//! b1: Goto b3(true)             b1: Goto yes
//! b2: Goto b3(b)                b2: Branch b, yes, no
//! b3(v): Branch v, yes, no
//! ```

use crate::ir::{Block, BlockId, ControlFlow, Graph, NodeId, Terminator};
use cranelift_entity::SecondaryMap;

pub fn run(graph: &mut Graph) {
    let mut uses: SecondaryMap<NodeId, u32> = graph.per_node();
    let terminators = graph.order.iter().flat_map(|&block| graph[block].terminator.inputs());
    for &input in graph.nodes.values().flat_map(|node| &node.inputs).chain(terminators) {
        uses[input] += 1;
    }
    let flow = ControlFlow::new(graph);
    for block in std::mem::take(&mut graph.order) {
        let Block { parameters, nodes, terminator } = &graph[block];
        if let Terminator::Branch { condition, if_true, if_false } = *terminator
            && nodes.is_empty()
            && parameters[..] == [condition]
            && uses[condition] == 1
        {
            for &predecessor in &flow.predecessors[block] {
                redirect(graph, predecessor, [if_true, if_false]);
            }
        } else {
            graph.order.push(block);
        }
    }
}

fn redirect(graph: &mut Graph, from: BlockId, [if_true, if_false]: [BlockId; 2]) {
    let condition = graph[from].terminator.inputs()[0];
    let goto = |target| Terminator::Goto { target, arguments: Vec::new() };
    graph[from].terminator = match graph[condition].ty.as_boolean() {
        Some(truth) => goto(if truth { if_true } else { if_false }),
        None => {
            // The targets are merges now, so each edge to them needs a block of its own.
            let edges = [if_true, if_false]
                .map(|target| graph.blocks.push(Block { terminator: goto(target), ..Block::default() }));
            graph.order.extend(edges);
            Terminator::Branch { condition, if_true: edges[0], if_false: edges[1] }
        }
    };
}
