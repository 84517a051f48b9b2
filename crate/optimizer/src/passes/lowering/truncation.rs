//! Phase 1: how much of each value its uses need, propagated from uses to inputs.

use super::Analysis;
use crate::ir::{Abstract, ControlFlow, Graph, NodeId, Op, Representation, Zeros};
use crate::types::Type;
use cranelift_entity::SecondaryMap;

/// Each needs all that the ones before it do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truncation {
    #[default]
    Unused,
    /// Only the number modulo 2^32.
    Word32,
    /// The number, but not the sign of a zero.
    IdentifyZeros,
    Exact,
}

impl Truncation {
    pub fn zeros(self) -> Zeros {
        if self == Truncation::Exact { Zeros::Distinguish } else { Zeros::Identify }
    }

    /// A type as uses with this truncation see it.
    pub fn view(self, ty: Type) -> Type {
        self.zeros().view(ty)
    }
}

impl Zeros {
    pub(super) fn view(self, ty: Type) -> Type {
        if self == Zeros::Identify { ty.zeros_identified() } else { ty }
    }

    fn truncation(self) -> Truncation {
        if self == Zeros::Identify { Truncation::IdentifyZeros } else { Truncation::Exact }
    }
}

pub fn propagate(
    graph: &Graph,
    flow: &ControlFlow,
    analysis: &Analysis,
    enabled: bool,
) -> SecondaryMap<NodeId, Truncation> {
    let phis = graph.phi_positions();
    let required = graph.scheduled().filter(|&node| graph[node].op.effects().required);
    let operands = graph.order.iter().filter_map(|&block| graph[block].terminator.operand());
    // A required node runs whether or not its value is used, so it counts as used a little.
    let mut pending: Vec<_> = required.map(|node| (node, Truncation::Word32)).collect();
    pending.extend(operands.map(|node| (node, Truncation::Exact)));
    let mut truncations: SecondaryMap<NodeId, Truncation> = SecondaryMap::new();
    while let Some((node, needed)) = pending.pop() {
        let own = if enabled { needed } else { Truncation::Exact };
        if own <= truncations[node] {
            continue;
        }
        truncations[node] = own;
        let is_number = analysis.static_type(node).is(Type::NUMBER);
        let passed_on = if is_number { own } else { Truncation::Exact };
        if let Some((block, index)) = phis[node] {
            pending.extend(graph.incoming(&flow.predecessors[block], index).map(|value| (value, passed_on)));
        }
        let operation =
            super::arithmetic::Operation::of(graph, node, own, |input| analysis.static_type(input));
        if operation.is_none() || analysis.guarded[node] {
            pending.extend(graph[node].state.map(|state| (state, Truncation::Exact)));
        }
        for (index, &input) in graph[node].inputs.iter().enumerate() {
            let needed = match (&graph[node].op, &operation) {
                (_, Some(operation)) if operation.truncates_inputs() => Truncation::Word32,
                (_, Some(operation)) => operation.input_zeros(index).truncation(),
                (Op::Refine(_), _) if index == 0 => passed_on,
                // Retyping reads the bound's range, which its being truncated does not change.
                (Op::Refine(_), _) => Truncation::Word32,
                (Op::Abstract(Abstract::ToBoolean), _) => Truncation::IdentifyZeros,
                (Op::Abstract(Abstract::CheckInt32(zeros)), _) => zeros.truncation(),
                (op, _) if op.input_representation(index) == Representation::Word32 => Truncation::Word32,
                _ => Truncation::Exact,
            };
            pending.push((input, needed));
        }
    }
    truncations
}
