//! Rewrites each `StateValues` into `TypedStateValues`.
//!
//! No value is converted for a frame state's sake. It stays as it is, and the state notes how to
//! read it; the deoptimizer boxes it in the rare case that it is needed.

use crate::Bug;
use crate::compilation::Compilation;
use crate::ir::{Graph, MachineType, NodeId, Op};
use crate::types::Type;
use cranelift_entity::SecondaryMap;

pub fn add_machine_types(compilation: &mut Compilation<'_>) {
    let forgets_types = compilation.settings.has(Bug::UntypedFrames);
    let graph = &mut compilation.graph;
    let mut typed = SecondaryMap::new();
    for node in graph.scheduled().collect::<Vec<_>>() {
        graph[node].state =
            graph[node].state.map(|state| with_types(graph, state, &mut typed, forgets_types));
    }
}

fn with_types(
    graph: &mut Graph,
    part: NodeId,
    typed: &mut SecondaryMap<NodeId, Option<NodeId>>,
    forgets_types: bool,
) -> NodeId {
    if !graph[part].op.is_state() {
        return part;
    }
    if let Some(done) = typed[part] {
        return done;
    }
    let inputs: Vec<NodeId> = graph[part]
        .inputs
        .clone()
        .into_iter()
        .map(|input| with_types(graph, input, typed, forgets_types))
        .collect();
    // A value that has no machine type is the verifier's to report.
    let machine_type = |&input: &NodeId| match MachineType::of(graph[input].representation) {
        Some(MachineType::Uint32 | MachineType::Bit) if forgets_types => MachineType::Int32,
        found => found.unwrap_or(MachineType::Int32),
    };
    let op = if graph[part].op == Op::StateValues {
        Op::TypedStateValues(inputs.iter().map(machine_type).collect())
    } else {
        graph[part].op.clone()
    };
    let done = graph.intern(op, &inputs, Type::NONE);
    *typed[part].insert(done)
}
