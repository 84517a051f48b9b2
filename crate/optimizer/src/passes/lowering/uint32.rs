//! Finds the unsigned values that can stay raw.
//!
//! `x >>> 0` is up to 4294967295, which fits a register but is no int32. That is fine as long as
//! every use knows: bit operations do not care, and comparisons of two unsigned values,
//! conversions and frame states have unsigned forms. A use that bets on int32 does not know, so
//! one such use has the shift check its sign bit, or give a float64 if it has been large before.
//!
//! Whether a phi is a safe use depends on its own uses, which may lead back to it. So all phis are
//! assumed safe, and unsafety spreads backward until it stops.
//!
//! ```text
//! u = x >>> 0; u ^ y       u: uint32 = Word32Shr x, 0          safe: it stays raw
//! u = x >>> 0; a[u]        CheckedUint32ToInt32 (Word32Shr x, 0)
//! ```

use super::Analysis;
use super::arithmetic::Operands;
use super::truncation::Truncation;
use crate::ir::{Class, Graph, Hint, NodeId, NumberOp, Op, Terminator};
use crate::types::Type;
use bailout_heap::layout::ElementsKind;
use bailout_speculation::Site;
use cranelift_entity::SecondaryMap;

/// Gives the values that must not stay raw, and a remark for each source of unsigned values.
pub fn analyze(
    graph: &Graph,
    analysis: &Analysis,
    enabled: bool,
) -> (SecondaryMap<NodeId, bool>, Vec<(Site, String)>) {
    let is_unsigned = |node: NodeId| {
        let ty = analysis.truncations[node].view(analysis.static_type(node));
        ty.is(Type::UNSIGNED32) && !ty.is(Type::SIGNED32) && analysis.truncations[node] != Truncation::Unused
    };
    // What a phi or a refinement is made from, as it is unsafe for them if it is unsafe itself.
    let mut feeds: SecondaryMap<NodeId, Vec<NodeId>> = graph.per_node();
    let mut uses: SecondaryMap<NodeId, usize> = graph.per_node();
    let mut unsafe_values = Vec::new();
    for &block in &graph.order {
        for &node in
            graph[block].nodes.iter().filter(|&&node| analysis.truncations[node] != Truncation::Unused)
        {
            if let Op::Refine(_) = graph[node].op {
                feeds[node].extend(graph[node].renamed().filter(|_| is_unsigned(node)));
                continue;
            }
            for &input in graph[node].inputs.iter().filter(|&&input| is_unsigned(input)) {
                uses[graph.original(input)] += 1;
                unsafe_values.extend(Some(input).filter(|_| bets_on_int32(graph, analysis, node)));
            }
        }
        for (index, &input) in
            graph[block].terminator.inputs().iter().enumerate().filter(|entry| is_unsigned(*entry.1))
        {
            uses[graph.original(input)] += 1;
            let Terminator::Goto { target, .. } = graph[block].terminator else { continue };
            let phi = graph[target].parameters[index];
            feeds[phi].push(input);
            let mixes_signs = !is_unsigned(phi) && analysis.static_type(phi).is(Type::SAFE_INTEGER);
            unsafe_values.extend(
                Some(input).filter(|_| mixes_signs && analysis.truncations[phi] > Truncation::Word32),
            );
        }
    }
    let values =
        || graph.order.iter().flat_map(|&block| graph[block].values()).filter(|&node| is_unsigned(node));
    if !enabled {
        unsafe_values.extend(values().filter(|&node| analysis.truncations[node] > Truncation::Word32));
    }
    let mut not_raw: SecondaryMap<NodeId, bool> = graph.per_node();
    while let Some(value) = unsafe_values.pop() {
        if !std::mem::replace(&mut not_raw[value], true) {
            unsafe_values.extend(&feeds[value]);
        }
    }
    let remark = |node: NodeId| {
        let cause = if enabled { "a use expects an int32" } else { "the uint32 analysis is switched off" };
        let op = Some(&graph[node].op).filter(|op| is_source(op))?;
        let text = match (not_raw[node], uses[node]) {
            (false, 0) => "kept as uint32: only frame states hold it, and they record the type".to_owned(),
            (false, 1) => "kept as uint32: its one use is safe".to_owned(),
            (false, count) => format!("kept as uint32: all {count} uses are safe"),
            (true, _) if matches!(op, Op::Number(_, Hint::SignedSmall)) => {
                format!("sign bit checked: {cause}")
            }
            (true, _) => format!("converted to float64: it can be above 2^31, and {cause}"),
        };
        Some((graph[node].site, text))
    };
    let remarks = values().filter_map(remark).collect();
    (not_raw, remarks)
}

fn is_source(op: &Op) -> bool {
    matches!(op, Op::Number(NumberOp::ShiftRightLogical, _) | Op::LoadTypedElement(ElementsKind::Uint32))
}

fn bets_on_int32(graph: &Graph, analysis: &Analysis, user: NodeId) -> bool {
    match analysis.arithmetic(graph, user, |input| analysis.static_type(input)) {
        Some(arithmetic) => arithmetic.cheapest_form().operands == Operands::CheckedInt32,
        None => matches!(graph[user].op, Op::CheckInt32(_) | Op::Check(Class::Smi)),
    }
}
