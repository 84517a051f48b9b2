//! Follows one JavaScript value through the lowered graph, where it has a node for each form that it takes.

use bailout_bytecode::{Function, Register};
use bailout_optimizer::ir::{Family, FieldAccess, Graph, Node, NodeId, Op, Representation};
use bailout_optimizer::types::Type;

/// The node itself, then each earlier form of the same value.
pub fn forms(graph: &Graph, node: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(node), |&node| earlier_form(graph, &graph[node]))
}

/// The node that computed the value.
pub fn source(graph: &Graph, node: NodeId) -> NodeId {
    forms(graph, node).last().unwrap_or(node)
}

pub fn are_same(graph: &Graph, a: NodeId, b: NodeId) -> bool {
    let (a, b) = (source(graph, a), source(graph, b));
    let constant = |node: NodeId| graph[node].ty.as_number().filter(|_| graph[node].op.is_constant());
    a == b || constant(a).is_some_and(|number| constant(b).map(f64::to_bits) == Some(number.to_bits()))
}

/// The object that a node reads this word of.
pub fn holder(graph: &Graph, node: NodeId, word: FieldAccess) -> Option<NodeId> {
    let load = &graph[source(graph, node)];
    load.subject().filter(|_| load.op == Op::LoadField(word))
}

/// The registers that have this value in a frame state's innermost frame.
pub fn registers_with(graph: &Graph, state: NodeId, function: &Function, value: NodeId) -> Vec<Register> {
    let after_callee = graph.state_entries(graph.state_parts(state).1.values).skip(1);
    let registers = function.frame_registers().zip(after_callee);
    let registers = registers.filter(|(_, entry)| graph[entry.node].op != Op::OptimizedOut);
    registers.filter(|(_, entry)| are_same(graph, entry.node, value)).map(|(register, _)| register).collect()
}

fn earlier_form(graph: &Graph, node: &Node) -> Option<NodeId> {
    let converted = node.subject().filter(|_| node.op.family() == Family::Conversion);
    let is_exact = |&input: &NodeId| {
        let ty = graph[input].ty.zeros_identified();
        let cuts_bits = node.op.output_representation() == Representation::Word32;
        let changes_kind = matches!(node.op, Op::ChangeBitToInt32 | Op::CheckedNumberOrOddballToFloat64);
        let fits = ty.is(Type::SIGNED32) || ty.is(Type::UNSIGNED32);
        (fits || !cuts_bits) && !changes_kind && node.op != Op::Float64ToUint8Clamped
    };
    node.renamed().or(converted.filter(is_exact))
}
