//! Decides which registers move between the `Cpu` and their locals.
//!
//! Before control leaves, or calls, the registers that may have changed are stored. Where it comes
//! in, those that may be read before they are written are loaded; being stored counts as being read.
//! An out-of-line path stores what only it has changed, so that the main path need not carry that.

use super::emit::Body;
use super::graph::{Edge, End, Graph};

/// Bit `n` is general-purpose register `n`, and bit `8 + n` is `xmm`*n*.
pub(super) type RegisterSet = u16;

#[derive(Clone, Copy, Default)]
pub(super) struct Traffic {
    pub changed_before: RegisterSet,
    pub changed_after: RegisterSet,
    pub live_before: RegisterSet,
    /// Changed here, but taken as unchanged by a successor.
    pub stored_after: RegisterSet,
}

pub(super) fn plan(graph: &Graph, bodies: &[Body]) -> Vec<Traffic> {
    let mut traffic = vec![Traffic::default(); graph.blocks.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in graph.order.iter().filter(|&&block| graph.blocks[block].landing.is_none()) {
            let predecessors =
                graph.blocks[block].predecessors.iter().filter(|&&from| !graph.rejoins(from, block));
            let before = predecessors.fold(0, |all, &predecessor| all | traffic[predecessor].changed_after);
            let after = before | bodies[block].written;
            changed |= traffic[block].changed_after != after;
            (traffic[block].changed_before, traffic[block].changed_after) = (before, after);
        }
    }

    for &block in &graph.order {
        for successor in graph.successors(block).filter(|&to| graph.rejoins(block, to)) {
            traffic[block].stored_after |= traffic[block].changed_after & !traffic[successor].changed_before;
        }
    }

    changed = true;
    while std::mem::take(&mut changed) {
        for &block in graph.order.iter().rev() {
            let Traffic { changed_before, changed_after, live_before, stored_after } = traffic[block];
            let live_after = match graph.blocks[block].end {
                End::Call { .. } | End::TailCall(_) | End::Return => changed_after,
                End::Goto(_) | End::Branch { .. } => {
                    graph.edges(block).fold(stored_after, |all, edge| match edge {
                        Edge::Block(successor) => all | traffic[successor].live_before,
                        Edge::Leave(_) => all | changed_after,
                    })
                }
            };
            let body = &bodies[block];
            let stored_at_start = if graph.may_leave_at_start(block) { changed_before } else { 0 };
            traffic[block].live_before = live_after & !body.written | body.read | stored_at_start;
            changed |= traffic[block].live_before != live_before;
        }
    }
    traffic
}
