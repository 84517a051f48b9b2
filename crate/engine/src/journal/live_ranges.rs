//! The `live-ranges` listing: the register allocator's result, with the names that the program has for its values.

use bailout_optimizer::ir::{Family, Graph, NodeId, Op, Terminator};
use bailout_runtime::Vm;
use bailout_runtime::speculation::Broker;
use rustc_hash::FxHashMap;

use super::rows;
use super::state::Journal;
use crate::jit::Installed;
use crate::report::LiveRange;

impl Journal {
    pub(super) fn add_live_ranges(&mut self, vm: &Vm, installed: &Installed, graph: &Graph) {
        let ranges = &installed.code.live_ranges;
        if ranges.is_empty() || !self.has_room_for(ranges.len()) {
            return;
        }
        self.spend(ranges.len());
        let mut names = self.names_in_tables(vm, installed, graph);
        name_block_arguments(graph, &mut names);
        let function = vm.bytecode(installed.function);
        let name_of = |node: NodeId| match graph[node].op {
            Op::Parameter(register) => function.local_at(register, 0).map(|local| local.name.clone()),
            _ => None,
        };
        let ranges = ranges.iter().map(|range| {
            // A variable is still that variable when it has been unboxed.
            let converted = |&node: &NodeId| {
                graph[node].subject().filter(|_| graph[node].op.family() == Family::Conversion)
            };
            let mut forms = std::iter::successors(range.value, |node| {
                converted(node).map(|input| original(graph, input))
            });
            let computed = range.value.filter(|&node| !graph[node].op.is_constant());
            LiveRange {
                place: range.location.to_string(),
                first: range.first,
                last: range.last,
                written: range.written,
                released: range.released,
                value: range.value.map(|node| node.to_string()),
                operator: range.value.map(|node| graph[node].op.name().to_owned()),
                name: computed
                    .and_then(|_| forms.find_map(|node| name_of(node).or_else(|| names.get(&node).cloned()))),
                range: computed.and_then(|node| installed.user_range(&self.program, vm, graph[node].site)),
            }
        });
        self.report.compilations[installed.id as usize].live_ranges = ranges.collect();
    }

    /// A variable's name goes before an expression's text, and a caller's before that of a function inlined into it.
    fn names_in_tables(&self, vm: &Vm, installed: &Installed, graph: &Graph) -> FxHashMap<NodeId, String> {
        let mut best = FxHashMap::<NodeId, ((bool, usize), String)>::default();
        for (point, &node) in installed.code.table.points().zip(&installed.code.point_nodes) {
            let Some(state) = graph[node].state else { continue };
            for (depth, frame) in graph.flatten_state(state).frames.iter().enumerate() {
                for row in rows::of_frame(&self.program, vm, &point, depth) {
                    let Some(index) = row.index else { continue };
                    let (value, rank) =
                        (original(graph, frame.values[index].node), (!row.is_variable, depth));
                    if best.get(&value).is_none_or(|(known, _)| rank < *known) {
                        best.insert(value, (rank, row.name));
                    }
                }
            }
        }
        best.into_iter().map(|(node, (_, name))| (node, name)).collect()
    }
}

/// No table has the `i + 1` at the end of a loop, but it is the `i` of the next turn.
fn name_block_arguments(graph: &Graph, names: &mut FxHashMap<NodeId, String>) {
    let mut passed = FxHashMap::<NodeId, Vec<NodeId>>::default();
    for &block in &graph.order {
        if let Terminator::Goto { target, ref arguments } = graph[block].terminator {
            for (&parameter, &argument) in graph[target].parameters.iter().zip(arguments) {
                passed.entry(parameter).or_default().push(original(graph, argument));
            }
        }
    }
    let mut pending: Vec<NodeId> = names.keys().copied().collect();
    pending.sort_unstable();
    while let Some(parameter) = pending.pop() {
        for argument in passed.remove(&parameter).unwrap_or_default() {
            if !names.contains_key(&argument) {
                names.insert(argument, names[&parameter].clone());
                pending.push(argument);
            }
        }
    }
}

/// A guard passes its input on under a new name, in the same register.
fn original(graph: &Graph, node: NodeId) -> NodeId {
    std::iter::successors(Some(node), |&node| graph[node].renamed()).last().unwrap_or(node)
}
