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
//!
//! ```text
//! v3: Number = NumberAdd a, b            v3: word32 = Int32Add a, b       the `|` takes only 32 bits
//! v4: Signed32 = BitwiseOr v3, 1         v4: int32 = Word32Or v3, 1
//! Return v4                              v5: tagged = ChangeInt32ToTagged v4
//!                                        Return v5
//! ```

mod arithmetic;
mod conversions;
mod frame_states;
mod numbers;
mod remarks;
mod rewrite;
mod truncation;
mod uint32;

use super::{dead_code, typer};
use crate::compilation::Compilation;
use crate::ir::{Class, ControlFlow, Graph, Hint, NodeId, NumberOp, Op};
use crate::types::{Kinds, Type};
use crate::{Failure, Optimization, Pass};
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
    /// The arithmetic whose first operand is an int32 only by a guard.
    guesses_integer: SecondaryMap<NodeId, bool>,
    /// The values above the int32 range that must not stay raw uint32s.
    not_raw: SecondaryMap<NodeId, bool>,
}

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let flow = ControlFlow::new(&compilation.graph);
    let analysis = analyze(compilation, &flow)?;
    rewrite::run(compilation, &flow, &analysis);
    restore_minus_zero(&mut compilation.graph, &analysis);
    dead_code::sweep(&mut compilation.graph);
    frame_states::add_machine_types(compilation);
    Ok(())
}

/// A value's uses may have taken -0 for 0, but its bits can still be those of -0.
fn restore_minus_zero(graph: &mut Graph, analysis: &Analysis) {
    for (node, ty) in analysis.static_types.iter() {
        if ty.is_some_and(|ty| ty.maybe(Kinds::MINUS_ZERO))
            && graph[node].representation.can_hold_minus_zero()
        {
            graph[node].ty = graph[node].ty.or(Kinds::MINUS_ZERO);
        }
    }
    let keeps_bits = [
        Op::ChangeTaggedToFloat64,
        Op::ChangeFloat64ToTagged,
        Op::CheckedTaggedToFloat64,
        Op::CheckedNumberOrOddballToFloat64,
        Op::Float64SilenceNaN,
    ];
    for node in graph.scheduled().collect::<Vec<_>>() {
        if keeps_bits.contains(&graph[node].op)
            && graph[node].subject().is_some_and(|input| graph[input].ty.maybe(Kinds::MINUS_ZERO))
        {
            graph[node].ty = graph[node].ty.or(Kinds::MINUS_ZERO);
        }
    }
}

/// Phases 1 and 2.
fn analyze(compilation: &mut Compilation<'_>, flow: &ControlFlow) -> Result<Analysis, Failure> {
    let settings = compilation.settings;
    let mut analysis = Analysis::default();
    let graph = &compilation.graph;
    for (node, data) in graph.nodes.iter() {
        analysis.static_types[node] = Some(data.ty);
    }
    let speculative: Vec<NodeId> =
        graph.scheduled().filter(|&node| speculative_op(graph, node).is_some()).collect();
    for &node in &speculative {
        analysis.guesses_integer[node] = !graph[graph.original(graph[node].inputs[0])].ty.is(Type::SIGNED32);
    }
    let mut remarks = Vec::new();
    for round in 1.. {
        let graph = &compilation.graph;
        let truncations =
            truncation::propagate(graph, flow, &analysis, settings.enables(Optimization::Truncation));
        if round > 1 && truncations == analysis.truncations {
            break;
        }
        analysis.truncations = truncations;
        (analysis.not_raw, remarks) =
            uint32::analyze(graph, &analysis, settings.enables(Optimization::Uint32));
        typer::retype_within(compilation, flow, &|graph, node, ty| analysis.restrict(graph, node, ty))?;
        for &node in &speculative {
            analysis.guarded[node] |=
                round >= OPTIMISTIC_ROUNDS || analysis.needs_guard(&compilation.graph, node);
        }
    }
    for (node, data) in compilation.graph.nodes.iter() {
        analysis.final_types[node] = Some(data.ty);
    }
    compilation.pass = Pass::Uint32;
    for (site, text) in remarks {
        compilation.remark(site, text);
    }
    compilation.pass = Pass::Lowering;
    Ok(analysis)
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
        if ty.is_none() || !self.is_held_to_int32(graph, node, ty) {
            return ty;
        }
        // If none of its values fits, the guard always fails. What follows must still be compiled, for it to stay.
        Some(ty.intersect(Type::SIGNED32))
            .filter(|passing| !passing.is_none())
            .unwrap_or(Type::of_number(0.0))
    }

    /// Whether the node will deoptimize rather than give a number that is no int32.
    fn is_held_to_int32(&self, graph: &Graph, node: NodeId, ty: Type) -> bool {
        match speculative_op(graph, node) {
            Some(NumberOp::ShiftRightLogical) => self.not_raw[node],
            Some(_) => self.truncations[node] > Truncation::Word32 && ty.is(Type::NUMBER),
            None => false,
        }
    }

    fn needs_guard(&self, graph: &Graph, node: NodeId) -> bool {
        let Some(arithmetic) = self.arithmetic(graph, node, |input| graph[input].ty) else { return false };
        self.truncations[node] != Truncation::Unused && (arithmetic.guards() || self.not_raw[node])
    }

    /// Whether the node checks for an integer, and could fail were it not for the guards before it.
    fn is_open_check(&self, graph: &Graph, node: NodeId) -> bool {
        let Some(ty) = graph[node].subject().and_then(|value| self.static_types[value]) else { return false };
        if let Op::CheckInt32(zeros) = graph[node].op {
            return !zeros.view(ty).is(Type::SIGNED32);
        }
        graph[node].op == Op::Check(Class::Smi) && !ty.is(Type::SMI)
    }
}
