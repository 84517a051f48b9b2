//! Finds every value's type.
//!
//! Types start empty and grow until nothing changes. For `for (let i = 0; i < 100; i++)` that would
//! take a hundred rounds, so a loop phi whose range grows jumps to the next machine limit:
//! `[0, 0]`, then `[0, 2^30 - 1]`. Inside the loop `i` has been refined by `i < 100`, so `i + 1` is
//! `[1, 100]` all the same, and a last round without jumps brings the phi back to `[0, 100]`.
//!
//! ```text
//! b1(i: Any)                          b1(i: [0, 100])
//! b2: j: Number = Refine[< 100] i     b2: j: [0, 99] = Refine[< 100] i
//!     k: Number = Add j, 1                k: [1, 100] = Add j, 1
//!     Goto b1(k)                          Goto b1(k)
//! ```

use crate::Settings;
use crate::compilation::Compilation;
use crate::ir::{ControlFlow, FrameOp, Graph, NodeId, Op, Operation};
use crate::types::Type;
use crate::types::rules::Typing;
use cranelift_entity::SecondaryMap;

/// Rounds that shrink what widening overshot. Two are enough for a counter and what follows from it.
const NARROWING_ROUNDS: usize = 2;

pub fn run(compilation: &mut Compilation<'_>) {
    retype(compilation);
    let flow = ControlFlow::new(&compilation.graph);
    for found in flow.loops.iter().rev() {
        for phi in compilation.graph[found.header].parameters.clone() {
            let (ty, site) = (compilation.graph[phi].ty, compilation.graph[phi].site);
            if ty.is(Type::SAFE_INTEGER) {
                compilation.remark(site, format!("loop variable {phi} stays in {ty}"));
            }
        }
    }
}

pub fn retype(compilation: &mut Compilation<'_>) {
    let flow = ControlFlow::new(&compilation.graph);
    infer(&mut compilation.graph, &flow, compilation.settings, |_, _, ty| ty);
}

/// Types the whole graph anew. `restrict` may narrow a node's type by what its own guard will ensure.
pub fn infer(
    graph: &mut Graph,
    flow: &ControlFlow,
    settings: &Settings,
    restrict: impl Fn(&Graph, NodeId, Type) -> Type,
) {
    let phis = graph.phi_positions();
    let values: Vec<NodeId> = graph.order.iter().flat_map(|&block| graph[block].values()).collect();
    let compute = |graph: &Graph, node: NodeId| {
        let ty = match phis[node] {
            Some((block, index)) => graph
                .incoming(&flow.predecessors[block], index)
                .fold(Type::NONE, |ty, value| ty.union(graph[value].ty)),
            None => type_of(graph, node, settings),
        };
        restrict(graph, node, ty)
    };
    for &node in &values {
        graph[node].ty = Type::NONE;
    }
    // After its first round, a phase looks only at phis, and at nodes with an input whose type that same round has changed.
    let mut changed_in: SecondaryMap<NodeId, u32> = SecondaryMap::with_capacity(graph.nodes.len());
    let mut round = 0;
    let mut update_all = |graph: &mut Graph, is_first: bool, update: &dyn Fn(NodeId, Type, Type) -> Type| {
        round += 1;
        let mut has_changed = false;
        for &node in &values {
            let is_stale = |input: &NodeId| changed_in[*input] == round;
            if is_first || phis[node].is_some() || graph[node].inputs.iter().any(is_stale) {
                let (old, new) = (graph[node].ty, update(node, graph[node].ty, compute(graph, node)));
                if new != old {
                    (graph[node].ty, changed_in[node], has_changed) = (new, round, true);
                }
            }
        }
        has_changed && !flow.loops.is_empty()
    };
    let is_loop_phi = |node| phis[node].is_some_and(|(block, _)| flow.loop_headed_by(block).is_some());
    let grow =
        |node, old: Type, new| if is_loop_phi(node) { old.union(new).widened(old) } else { old.union(new) };
    if update_all(graph, true, &grow) {
        while update_all(graph, false, &grow) {}
        for narrowing in 0..NARROWING_ROUNDS {
            update_all(graph, narrowing == 0, &|_, old, new| new.intersect(old));
        }
    }
    for &node in &values {
        if let Operation::Frame(FrameOp::Refine { refinement, value, grounds }) = graph[node].operation() {
            let bound = grounds.first().map(|&bound| graph[bound].ty);
            let refining = Typing { graph, settings }.refining(refinement, graph[value].ty, bound);
            graph[node].op = Op::refine(refinement.proof, refining);
        }
    }
}

/// The type of a node before lowering, from its inputs' types.
pub fn type_of(graph: &Graph, node: NodeId, settings: &Settings) -> Type {
    graph[node].op.result_type(Typing { graph, settings }, &graph[node].inputs)
}
