//! Phase 1: how much of each value its uses need, propagated from uses to inputs.

use super::Analysis;
use super::arithmetic::Arithmetic;
use crate::ir::{ControlFlow, FrameOp, Graph, Node, NodeId, Op, Operation, Representation, Zeros};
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
    let mut truncations: SecondaryMap<NodeId, Truncation> = graph.per_node();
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
        let arithmetic = Arithmetic::of(graph, analysis, node, own, |input| analysis.static_type(input));
        if arithmetic.is_none() || analysis.guarded[node] {
            pending.extend(graph[node].state.map(|state| (state, Truncation::Exact)));
        }
        let inputs = graph[node].inputs.iter().copied().enumerate();
        if let Some(arithmetic) = arithmetic {
            pending
                .extend(inputs.map(|(index, operand)| (operand, needed_by_arithmetic(&arithmetic, index))));
        } else if let Operation::Frame(FrameOp::Refine { value, grounds, .. }) = graph[node].operation() {
            pending.push((value, passed_on));
            // Retyping reads the bound's range, which its being truncated does not change.
            pending.extend(grounds.into_iter().map(|bound| (bound, Truncation::Word32)));
        } else {
            pending.extend(inputs.map(|(index, input)| (input, needed_by(&graph[node], index))));
        }
    }
    truncations
}

fn needed_by_arithmetic(arithmetic: &Arithmetic, index: usize) -> Truncation {
    if arithmetic.truncates_inputs() {
        Truncation::Word32
    } else {
        arithmetic.input_zeros(index).truncation()
    }
}

fn needed_by(user: &Node, index: usize) -> Truncation {
    if user.op == Op::ToBoolean {
        Truncation::IdentifyZeros
    } else if let Op::CheckInt32(zeros) = user.op {
        zeros.truncation()
    } else if user.op.input_representation(index) == Representation::Word32 {
        Truncation::Word32
    } else {
        Truncation::Exact
    }
}
