//! Simplified lowering: from numbers as JavaScript defines them to what the machine has.
//!
//! `a + b` is a float64 addition by the specification. It can be a 32-bit `add` if types prove
//! that the sum fits, if no use looks past its low 32 bits, or if a guard deoptimizes on overflow.
//! Which of these applies depends on both the inputs and the uses, so there are three phases:
//!
//! 1. **Propagate** truncations backward: how much of each value does anybody need?
//! 2. **Retype** forward, now counting on the guards: a checked addition yields an int32.
//! 3. **Lower** each operator, choose each phi's representation, and insert conversions.
//!
//! A frame state needs its values exactly, but only if its guard is really emitted, which phase 2
//! decides. So the first two phases start from no guards and repeat until the set of them is stable.

mod arithmetic;
mod conversions;
mod frame_states;
mod remarks;
mod rewrite;
mod truncation;
mod uint32;

use super::{dead_code, typer};
use crate::compilation::Compilation;
use crate::ir::{ControlFlow, Graph, Hint, NodeId, NumberOp, Op};
use crate::types::{Kinds, Type};
use crate::{Optimization, Pass};
use cranelift_entity::SecondaryMap;
use truncation::Truncation;

/// After this many rounds every speculative operation is taken to need its frame state.
const OPTIMISTIC_ROUNDS: usize = 4;

/// What the first two phases found.
#[derive(Default)]
struct Analysis {
    /// The types before any guard of an operation was counted on.
    static_types: SecondaryMap<NodeId, Option<Type>>,
    /// The types after retyping.
    final_types: SecondaryMap<NodeId, Option<Type>>,
    truncations: SecondaryMap<NodeId, Truncation>,
    /// The arithmetic whose frame state counts as used.
    guarded: SecondaryMap<NodeId, bool>,
    /// The values above the int32 range that must not stay raw uint32s.
    not_raw: SecondaryMap<NodeId, bool>,
}

pub fn run(compilation: &mut Compilation<'_>) {
    let flow = ControlFlow::new(&compilation.graph);
    let analysis = analyze(compilation, &flow);
    rewrite::run(compilation, &flow, &analysis);
    let graph = &mut compilation.graph;
    for (node, ty) in analysis.static_types.iter() {
        // Its uses took -0 for 0, but the bits may still be those of -0.
        if ty.is_some_and(|ty| ty.maybe(Kinds::MINUS_ZERO))
            && graph[node].representation.can_hold_minus_zero()
        {
            graph[node].ty = graph[node].ty.or(Kinds::MINUS_ZERO);
        }
    }
    dead_code::sweep(graph);
    frame_states::add_machine_types(compilation);
}

fn analyze(compilation: &mut Compilation<'_>, flow: &ControlFlow) -> Analysis {
    let settings = compilation.settings;
    let mut analysis = Analysis::default();
    let graph = &mut compilation.graph;
    for (node, data) in graph.nodes.iter() {
        analysis.static_types[node] = Some(data.ty);
    }
    let speculative: Vec<NodeId> =
        graph.scheduled().filter(|&node| speculative_op(graph, node).is_some()).collect();
    let mut remarks = Vec::new();
    for round in 1.. {
        let truncations =
            truncation::propagate(graph, flow, &analysis, settings.enables(Optimization::Truncation));
        if round > 1 && truncations == analysis.truncations {
            break;
        }
        analysis.truncations = truncations;
        (analysis.not_raw, remarks) =
            uint32::analyze(graph, &analysis, settings.enables(Optimization::Uint32));
        typer::infer(graph, flow, settings.enables(Optimization::Ranges), |graph, node, ty| {
            analysis.restrict(graph, node, ty)
        });
        for &node in &speculative {
            analysis.guarded[node] |= round >= OPTIMISTIC_ROUNDS || analysis.needs_guard(graph, node);
        }
    }
    for (node, data) in graph.nodes.iter() {
        analysis.final_types[node] = Some(data.ty);
    }
    compilation.pass = Pass::Uint32;
    for (site, text) in remarks {
        compilation.remark(site, text);
    }
    compilation.pass = Pass::Lowering;
    analysis
}

fn speculative_op(graph: &Graph, node: NodeId) -> Option<NumberOp> {
    if let Op::Number(op, Hint::SignedSmall) = graph[node].op { Some(op) } else { None }
}

impl Analysis {
    fn static_type(&self, node: NodeId) -> Type {
        self.static_types[node].expect("every node had a type before lowering")
    }

    fn final_type(&self, node: NodeId) -> Type {
        self.final_types[node].expect("every node had a type before lowering")
    }

    /// Narrows a type by what the node's guard will ensure and by what its uses cannot tell apart.
    fn restrict(&self, graph: &Graph, node: NodeId, ty: Type) -> Type {
        let truncation = self.truncations[node];
        let ty = truncation.view(ty).intersect(truncation.view(self.static_type(node)));
        let is_checked = match speculative_op(graph, node) {
            Some(NumberOp::ShiftRightLogical) => self.not_raw[node],
            Some(_) => truncation > Truncation::Word32 && ty.is(Type::NUMBER),
            None => false,
        };
        match ty.intersect(Type::SIGNED32) {
            _ if !is_checked || ty.is_none() => ty,
            // The guard always fails. What follows must still be compiled, for it to stay.
            never if never.is_none() => Type::of_number(0.0),
            checked => checked,
        }
    }

    fn needs_guard(&self, graph: &Graph, node: NodeId) -> bool {
        let Some(operation) = self.operation(graph, node, |input| graph[input].ty) else { return false };
        self.truncations[node] != Truncation::Unused && (operation.guards() || self.not_raw[node])
    }
}
