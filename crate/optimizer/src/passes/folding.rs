//! Acts on what the types say: a value with one possibility is a constant, a branch on a constant
//! is a jump, and a check that cannot fail is no check.
//!
//! ```text
//! v1: [0, 7] = BitwiseAnd x, 7          v1: [0, 7] = BitwiseAnd x, 7
//! v2: true = LessThan v1, 8             (gone)
//! Branch v2, b1, b2                     Goto b1
//! b1: CheckBounds v1, 16                b1: Refine v1
//! ```
//!
//! When an operator does nothing is part of its entry in the operator table.

use super::{assertions, cleanup, dead_code, typer};
use crate::compilation::Compilation;
use crate::ir::{BlockId, FrameOp, Graph, GuardOp, NodeId, Op, Operation, Proof, Terminator};
use crate::types::Type;
use crate::types::rules::Typing;
use crate::{Failure, Optimization};

/// A removed branch sharpens the types behind it, which may decide further branches.
const MAX_ROUNDS: usize = 3;

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    if compilation.settings.check_types {
        assertions::before_folding(compilation);
    }
    for _ in 0..MAX_ROUNDS {
        let mut removed_branch = false;
        for block in compilation.graph.order.clone() {
            fold_phis(&mut compilation.graph, block);
            for node in compilation.graph[block].nodes.clone() {
                compilation.graph.resolve_inputs(node);
                fold(compilation, node);
            }
            removed_branch |= fold_branch(compilation, block);
        }
        compilation.graph.apply_replacements();
        cleanup::run(&mut compilation.graph);
        dead_code::sweep(&mut compilation.graph);
        typer::retype(compilation)?;
        if !removed_branch {
            break;
        }
    }
    Ok(())
}

fn only_value(graph: &mut Graph, ty: Type) -> Option<NodeId> {
    ty.as_number()
        .map(|number| graph.number(number))
        .or_else(|| ty.as_oddball().map(|value| graph.oddball(value)))
}

/// Nothing uses the phis afterwards, so the sweep takes them out.
fn fold_phis(graph: &mut Graph, block: BlockId) {
    for phi in graph[block].parameters.clone() {
        if let Some(constant) = only_value(graph, graph[phi].ty) {
            graph.replace(phi, constant);
        }
    }
}

fn fold(compilation: &mut Compilation<'_>, node: NodeId) {
    let settings = compilation.settings;
    let graph = &mut compilation.graph;
    let (op, ty, site) = (graph[node].op.clone(), graph[node].ty, graph[node].site);
    let Some(input) = graph[node].subject() else { return };
    let input_type = graph[input].ty;
    if let Operation::Guard(GuardOp::CheckBounds { index, length }) = graph[node].operation() {
        if settings.enables(Optimization::Ranges) && is_in_bounds(graph, index, length) {
            // The access behind it is safe only here, so something must keep it from moving.
            graph.turn_into_refine(node, Proof::Fixed, index);
            compilation.remark(
                site,
                format!("bounds check removed: the index is in {input_type} and below the length"),
            );
        }
        return;
    }
    if op.is_needless(Typing { graph, settings }, &graph[node].inputs) {
        graph.replace(node, input);
        if op.effects().guards {
            compilation.remark(site, format!("check removed: the value is already known to be {input_type}"));
        }
        return;
    }
    // A value that has become a constant could not fail its assertion.
    if settings.check_types {
        return;
    }
    let holds_in_place = matches!(op, Op::Refine(refinement) if refinement.proof == Proof::Fixed);
    if let Some(constant) = only_value(graph, ty).filter(|_| !op.effects().required && !holds_in_place) {
        graph.replace(node, constant);
        if !matches!(op, Op::Refine(_)) {
            compilation.remark(site, format!("folded to the constant {ty}"));
        }
    }
}

fn is_in_bounds(graph: &Graph, index: NodeId, length: NodeId) -> bool {
    let ty = graph[index].ty;
    ty.min() >= 0.0
        && (ty.max() < graph[length].ty.min() || is_proved_below(graph, index, graph.original(length)))
}

/// Whether one of the names that the value has had says that it is below this very limit.
fn is_proved_below(graph: &Graph, value: NodeId, limit: NodeId) -> bool {
    let earlier = |&name: &NodeId| graph[name].renamed().map(|input| graph.resolve(input));
    let mut bounds = std::iter::successors(Some(value), earlier).filter_map(|name| strict_bound(graph, name));
    bounds.any(|bound| graph.original(bound) == limit)
}

/// The value that this name of a number is known to be below.
fn strict_bound(graph: &Graph, name: NodeId) -> Option<NodeId> {
    let operation = graph[name].operation();
    if let Operation::Guard(GuardOp::CheckBounds { length, .. }) = operation {
        return Some(length);
    }
    let Operation::Frame(FrameOp::Refine { refinement, grounds, .. }) = operation else { return None };
    let is_below = refinement.proof == Proof::Comparison { below: true, strict: true, held: true };
    grounds.first().copied().filter(|_| is_below)
}

fn fold_branch(compilation: &mut Compilation<'_>, block: BlockId) -> bool {
    let graph = &mut compilation.graph;
    let Terminator::Branch { condition, if_true, if_false } = graph[block].terminator else { return false };
    let Some(truth) = graph[condition].ty.as_boolean() else { return false };
    graph[block].terminator =
        Terminator::Goto { target: if truth { if_true } else { if_false }, arguments: Vec::new() };
    if !graph[condition].op.is_constant() {
        let site = graph[condition].site;
        compilation.remark(site, format!("branch removed: this test is always {truth}"));
    }
    true
}
