//! Where a value goes that optimized code had to allocate. That is why it could not do without.

use bailout_bytecode::Opcode;
use bailout_optimizer::ir::{CallOp, Graph, MemoryOp, NodeId, Op, Operation, Region, SlotOp, Terminator};
use bailout_runtime::Site;
use rustc_hash::FxHashMap;

/// How many objects inside each other are followed.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct Use {
    pub kind: UseKind,
    pub site: Site,
}

#[derive(Clone, Copy, PartialEq)]
pub enum UseKind {
    /// One that outlives the call: a global, or one that a closure captures.
    Variable,
    Field,
    Element,
    Argument,
    Returned,
    /// It meets other values where paths join, as in a variable that a loop assigns.
    Merged,
    Unknown,
}

#[derive(Clone, Copy)]
enum Step {
    Ends(UseKind, NodeId),
    Inside(NodeId),
    Joins(NodeId),
}

pub struct Uses<'a> {
    graph: &'a Graph,
    /// Each value's first use that keeps it, or else its first phi.
    first: FxHashMap<NodeId, Step>,
}

impl<'a> Uses<'a> {
    pub fn new(graph: &'a Graph) -> Uses<'a> {
        let mut uses = Uses { graph, first: FxHashMap::default() };
        graph.scheduled().for_each(|node| uses.visit(node));
        for &block in &graph.order {
            if let Terminator::Return(value) = graph[block].terminator {
                uses.note(
                    value,
                    Step::Ends(UseKind::Returned, graph[block].nodes.last().copied().unwrap_or(value)),
                );
            }
        }
        for &block in &graph.order {
            if let Terminator::Goto { target, ref arguments } = graph[block].terminator {
                arguments
                    .iter()
                    .zip(&graph[target].parameters)
                    .for_each(|(&value, &phi)| uses.note(value, Step::Joins(phi)));
            }
        }
        uses
    }

    /// The outermost new object that holds this one, and the node at which that gets away.
    pub fn follow(&self, value: NodeId) -> (NodeId, UseKind, NodeId) {
        let mut outermost = value;
        for _ in 0..MAX_DEPTH {
            match self.first.get(&outermost) {
                Some(&Step::Ends(kind, user)) => return (outermost, kind, user),
                Some(&Step::Inside(object)) => outermost = object,
                Some(&Step::Joins(phi)) => return (outermost, UseKind::Merged, phi),
                None => break,
            }
        }
        (outermost, UseKind::Unknown, outermost)
    }

    /// The same for a boxed number, whose next stop is what counts.
    pub fn next_stop(&self, value: NodeId) -> (UseKind, NodeId) {
        match self.first.get(&value) {
            Some(&Step::Ends(kind, user)) => (kind, user),
            Some(&Step::Inside(object)) => (UseKind::Field, object),
            Some(&Step::Joins(_)) => (UseKind::Merged, value),
            None => (UseKind::Unknown, value),
        }
    }

    fn visit(&mut self, node: NodeId) {
        let graph = self.graph;
        let stored_in = |object: NodeId, kind| match graph.original(object) {
            object if matches!(graph[object].op, Op::Allocate(_)) => Step::Inside(object),
            _ => Step::Ends(kind, node),
        };
        match graph[node].operation() {
            Operation::Slot(SlotOp::StoreField { access, object, value }) => {
                let is_variable = matches!(access.region, Region::Global(_) | Region::ContextSlot(_));
                self.note(
                    value,
                    stored_in(object, if is_variable { UseKind::Variable } else { UseKind::Field }),
                );
            }
            Operation::Slot(SlotOp::StoreElement { elements, value, .. }) => {
                self.note(value, stored_in(elements, UseKind::Element));
            }
            Operation::Memory(MemoryOp::Allocate { .. }) => {
                graph[node].inputs.iter().for_each(|&word| self.note(word, Step::Inside(node)));
            }
            Operation::Call(call) => {
                let stored = match call {
                    CallOp::Generic { info, .. } => match info.opcode {
                        Opcode::SetNamed | Opcode::DefineNamed => UseKind::Field,
                        Opcode::SetKeyed | Opcode::DefineKeyed => UseKind::Element,
                        Opcode::SetGlobal => UseKind::Variable,
                        _ => UseKind::Argument,
                    },
                    _ => UseKind::Argument,
                };
                for (index, &input) in graph[node].inputs.iter().rev().enumerate() {
                    self.note(input, Step::Ends(if index == 0 { stored } else { UseKind::Argument }, node));
                }
            }
            _ => {}
        }
    }

    fn note(&mut self, value: NodeId, step: Step) {
        self.first.entry(self.graph.original(value)).or_insert(step);
    }
}
