//! Loop-invariant code motion: what gives the same result in every iteration is done once, in front.
//!
//! A guard that moves cannot keep its frame state, which describes the middle of an iteration that
//! has not begun. It takes the state of the loop's entry, and if it fails the interpreter runs the
//! whole loop. It may also fail for a loop that would not have run at all; then it stays inside
//! the next time.
//!
//! ```text
//! b0: LoopEntry  state s0               b0: CheckMaps a  hoisted, state s0
//!                                           n = LoadField a.length
//! b1: CheckMaps a  state s1             b1: Branch (i < n) …
//!     n = LoadField a.length
//!     Branch (i < n) …
//! ```

use crate::Failure;
use crate::compilation::Compilation;
use crate::ir::{BlockId, ControlFlow, Graph, Loop, MemoryOp, NodeId, Op, Operation, Representation};
use cranelift_entity::SecondaryMap;

type Homes = SecondaryMap<NodeId, Option<BlockId>>;

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let flow = ControlFlow::new(&compilation.graph);
    let mut homes = compilation.graph.homes();
    for (index, found) in flow.loops.iter().enumerate() {
        if found.entry_state(&compilation.graph).is_none() {
            continue;
        }
        hoist_transitions(&mut compilation.graph, &flow, (index, found), &mut homes);
        hoist(compilation, &flow, (index, found), &mut homes);
    }
    Ok(())
}

/// An array changes its kind for good, so once is enough. Left inside, that would keep every check of a
/// shape in the loop. The checks that follow it there see to it that nothing relies on its having happened.
fn hoist_transitions(
    graph: &mut Graph,
    flow: &ControlFlow,
    (index, found): (usize, &Loop),
    homes: &mut Homes,
) {
    for &block in &found.blocks {
        for node in std::mem::take(&mut graph[block].nodes) {
            let mut home = block;
            if let Operation::Memory(MemoryOp::TransitionElementsKind { transition, array }) =
                graph[node].operation()
                && let array = graph.original(array)
                && graph[array].representation.is_tagged()
                && homes[array].is_none_or(|home| !flow.is_in_loop(home, index))
            {
                graph[node].set_operation(MemoryOp::TransitionElementsKind { transition, array });
                home = found.preheader;
            }
            graph[home].nodes.push(node);
            homes[node] = Some(home);
        }
    }
}

fn hoist(
    compilation: &mut Compilation<'_>,
    flow: &ControlFlow,
    (index, found): (usize, &Loop),
    homes: &mut Homes,
) {
    let (writes, entry_state) = (found.writes(&compilation.graph), found.entry_state(&compilation.graph));
    let back_edge = flow.predecessors[found.header][1];
    let mut left_guard_behind = false;
    // Only what every iteration does is worth moving, and safe to bet on.
    for &block in found.blocks.iter().filter(|&&block| flow.dominates(block, back_edge)) {
        for node in std::mem::take(&mut compilation.graph[block].nodes) {
            let graph = &mut compilation.graph;
            let (effects, site) = (graph[node].op.effects(), graph[node].site);
            let is_outside = |input: &NodeId| homes[*input].is_none_or(|home| !flow.is_in_loop(home, index));
            let has_invariant_inputs = graph[node].inputs.iter().all(is_outside);
            let may_guard = compilation.history.may_hoist(site, &[])
                && (block == found.header || !compilation.settings.hoist_only_sure_guards);
            // An element's kind is proved by a check of its array, which is not among the load's inputs.
            let outruns_its_check = left_guard_behind && matches!(graph[node].op, Op::LoadElement(_));
            let moves = has_invariant_inputs
                && !effects.pinned
                && !outruns_its_check
                && graph[node].representation != Representation::Bit
                && effects.reads.is_none_or(|region| !writes.changes(region))
                && (!effects.guards || may_guard);
            let home = if moves { found.preheader } else { block };
            graph[home].nodes.push(node);
            homes[node] = Some(home);
            left_guard_behind |= !moves && effects.guards && has_invariant_inputs;
            if moves && effects.guards {
                (graph[node].state, graph[node].hoisted) = (entry_state, true);
                compilation
                    .remark(site, "check moved in front of the loop: nothing in the loop changes its answer");
            } else if moves && !matches!(graph[node].op, Op::Refine(_)) {
                compilation.remark(site, "moved in front of the loop: it is the same in every iteration");
            }
        }
    }
}
