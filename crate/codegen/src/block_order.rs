//! Orders the blocks so that each loop is in one piece and what seldom runs is out of the way.

use bailout_optimizer::ir::{BlockId, ControlFlow, Graph, Op, Terminator};
use cranelift_entity::{EntitySet, SecondaryMap};

pub struct BlockOrder {
    /// Only a loop's back edge goes to an earlier block.
    pub blocks: Vec<BlockId>,
    /// The blocks that are bound to deoptimize or throw, slow paths, and exception handlers.
    pub cold: EntitySet<BlockId>,
}

impl BlockOrder {
    pub fn new(graph: &Graph, flow: &ControlFlow) -> BlockOrder {
        let mut cold = doomed_blocks(graph);
        let (doomed, mut blocks): (Vec<_>, Vec<_>) =
            with_contiguous_loops(graph, flow).into_iter().partition(|&block| cold.contains(block));
        blocks.extend(doomed);
        for &block in &graph.order[1..] {
            let catches = graph[block].nodes.iter().any(|&node| graph[node].op == Op::TakeException);
            let mut forward =
                flow.predecessors[block].iter().filter(|&&from| !flow.is_back_edge(from, block));
            // A loop is worth its registers wherever it stands.
            if catches
                || is_slow_path(graph, flow, block)
                || (flow.loop_headed_by(block).is_none() && forward.all(|&from| cold.contains(from)))
            {
                cold.insert(block);
            }
        }
        BlockOrder { blocks, cold }
    }
}

/// Whether the block leaves to the runtime an instruction that the other way of its branch does in line.
fn is_slow_path(graph: &Graph, flow: &ControlFlow, block: BlockId) -> bool {
    let [from] = flow.predecessors[block][..] else { return false };
    let Terminator::Branch { condition, if_true, if_false } = graph[from].terminator else { return false };
    let calls_runtime = |block: BlockId| {
        let mut nodes = graph[block].nodes.iter().map(|&node| &graph[node]);
        nodes.any(|node| matches!(node.op, Op::Generic(_)) && node.site == graph[condition].site)
    };
    calls_runtime(block) && !calls_runtime(if block == if_true { if_false } else { if_true })
}

fn doomed_blocks(graph: &Graph) -> EntitySet<BlockId> {
    let mut doomed = EntitySet::new();
    for &block in graph.order[1..].iter().rev() {
        let terminator = &graph[block].terminator;
        let returns = matches!(terminator, Terminator::Return(_));
        if !returns && terminator.successors().iter().all(|&next| doomed.contains(next)) {
            doomed.insert(block);
        }
    }
    doomed
}

/// A block that leaves a loop, such as one with a `return`, moves behind that loop.
fn with_contiguous_loops(graph: &Graph, flow: &ControlFlow) -> Vec<BlockId> {
    // A loop's members are its own blocks and the headers of the loops directly inside it.
    let mut members: SecondaryMap<BlockId, Vec<BlockId>> = SecondaryMap::new();
    let mut pending = Vec::new();
    for &block in graph.order.iter().rev() {
        match flow.loop_headed_by(block).map_or(flow.loop_of[block], |headed| headed.parent) {
            Some(around) => members[flow.loops[around].header].push(block),
            None => pending.push(block),
        }
    }
    let mut order = Vec::with_capacity(graph.order.len());
    while let Some(block) = pending.pop() {
        order.push(block);
        pending.extend(&members[block]);
    }
    order
}
