//! A test mode, in which the code checks each value against its type as it runs.
//!
//! A type that is too narrow is the worst bug that an optimizer can have: checks are removed on its
//! word, and most runs never notice. No static check helps, since it would ask the same rules.
//!
//! ```text
//! v3: [0, 6] = Int32Mod v2, 7          v3: [0, 6] = Int32Mod v2, 7
//!                                      AssertType[[0, 6]] v3
//! ```
//!
//! An assertion is an exact use, which would change what lowering makes of a value. So nearly all
//! are added after the last pass. Only the values that folding would remove get theirs before it.

use crate::Failure;
use crate::compilation::Compilation;
use crate::ir::{Graph, MachineType, NodeId, Op, Representation};
use crate::types::Type;
use crate::types::rules::Typing;
use cranelift_entity::EntitySet;

/// Asserts the type of every whole value in the finished graph.
pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    add(&mut compilation.graph, |graph, value| {
        let representation = graph[value].representation;
        representation != Representation::None && MachineType::of(representation).is_some()
    });
    Ok(())
}

/// Asserts the types that decide a value, a branch or a check.
pub fn before_folding(compilation: &mut Compilation<'_>) {
    let (graph, settings) = (&compilation.graph, compilation.settings);
    let mut decisive = EntitySet::new();
    for node in graph.scheduled() {
        let (op, inputs, ty) = (&graph[node].op, &graph[node].inputs, graph[node].ty);
        if ty.as_number().is_some() || ty.as_oddball().is_some() {
            decisive.insert(node);
        }
        if op.effects().guards && op.is_needless(Typing { graph, settings }, inputs) {
            decisive.extend(graph[node].subject());
        }
    }
    add(&mut compilation.graph, |_, value| decisive.contains(value));
}

/// An assertion of the value's present type, which the caller must put into a block.
pub fn of(graph: &mut Graph, value: NodeId) -> NodeId {
    // A type's shapes are only those that the object once had.
    graph.add(Op::AssertType(graph[value].ty.with_shapes(None)), &[value], Type::NONE, graph[value].site)
}

fn add(graph: &mut Graph, is_wanted: impl Fn(&Graph, NodeId) -> bool) {
    for block in graph.order.clone() {
        let mut nodes = Vec::new();
        for value in graph[block].values().collect::<Vec<_>>() {
            if graph[value].op != Op::Phi {
                nodes.push(value);
            }
            if is_wanted(graph, value) && !Type::ANY.is(graph[value].ty.with_shapes(None)) {
                nodes.push(of(graph, value));
            }
        }
        graph[block].nodes = nodes;
    }
}
