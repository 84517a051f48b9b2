//! Global value numbering: an operation that a dominating one has already done is not done again.
//! That goes for guards too, since the first would have deoptimized.
//!
//! ```text
//! v1 = Check[Smi] a                 v1 = Check[Smi] a
//! v2 = Int32Mul x, y                v2 = Int32Mul x, y
//! v3 = Check[Smi] a                 (gone)
//! v4 = Int32Mul x, y                (gone)
//! Int32Add v2, v4                   Int32Add v2, v2
//! ```
//!
//! Equal inputs are not enough for what reads memory that can change: that is load elimination's job.

use crate::Failure;
use crate::compilation::Compilation;
use crate::ir::{BlockId, ControlFlow, NodeId, Op, Region, Representation};
use crate::types::Kinds;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

type Key = (Op, SmallVec<[NodeId; 2]>, Representation);

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let flow = ControlFlow::new(&compilation.graph);
    // In dominator order, a twin that does not dominate this block dominates no later one either.
    let mut latest: FxHashMap<Key, (NodeId, BlockId)> = FxHashMap::default();
    for block in flow.dominator_order(&compilation.graph) {
        for node in compilation.graph[block].nodes.clone() {
            let graph = &mut compilation.graph;
            graph.resolve_inputs(node);
            let (op, representation, site) =
                (graph[node].op.clone(), graph[node].representation, graph[node].site);
            let effects = op.effects();
            let reads_changing_memory =
                effects.reads.is_some_and(|region| !matches!(region, Region::Immutable(_)));
            // Repeating a comparison next to its branch is cheaper than keeping the bit in a register.
            if effects.pinned
                || reads_changing_memory
                || representation == Representation::Bit
                || matches!(op, Op::Refine(_))
            {
                continue;
            }
            let key =
                (op, graph[node].inputs.iter().map(|&input| graph.original(input)).collect(), representation);
            match latest.get(&key).filter(|twin| flow.dominates(twin.1, block)) {
                Some(&(twin, _)) => {
                    // The twin's own uses may have taken -0 for 0, but this one's do not.
                    graph[twin].ty = graph[twin].ty.or(graph[node].ty.kinds() & Kinds::MINUS_ZERO);
                    graph.replace_keeping_type(node, twin);
                    if effects.guards {
                        compilation.remark(site, "check removed: the same one has been passed already");
                    }
                }
                None => drop(latest.insert(key, (node, block))),
            }
        }
    }
    compilation.graph.apply_replacements();
    Ok(())
}
