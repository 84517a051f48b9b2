//! The graph as text: as blocks, and in continuation-passing style.

mod continuations;
mod operators;

pub use continuations::continuations;
pub use operators::glossary;

use crate::ir::{BlockId, Graph, NodeId, Op, Representation, Terminator};
use crate::{Line, ListedBlock, Listing};
use bailout_speculation::Broker;
use cranelift_entity::SecondaryMap;

struct Printer<'a> {
    graph: &'a Graph,
    broker: &'a dyn Broker,
    /// The parts of frame states that have had their line. A shared part gets only one.
    printed: SecondaryMap<NodeId, bool>,
}

pub fn listing(graph: &Graph, broker: &dyn Broker) -> Listing {
    let mut printer = Printer { graph, broker, printed: SecondaryMap::new() };
    let list = |&block: &BlockId| {
        let mut lines = Vec::new();
        for &node in &graph[block].nodes {
            printer.add_state(&mut lines, graph[node].state);
            lines.push(printer.line(node));
        }
        lines.push(printer.terminator(&graph[block].terminator));
        ListedBlock {
            id: block.as_u32(),
            heading: format!("{block}({})", printer.parameters(block)),
            lines,
            successors: graph[block].terminator.successors().iter().map(|block| block.as_u32()).collect(),
        }
    };
    Listing { blocks: graph.order.iter().map(list).collect(), continuations: Vec::new() }
}

impl Printer<'_> {
    fn add_state(&mut self, lines: &mut Vec<Line>, part: Option<NodeId>) {
        let Some(part) = part.filter(|&part| self.has_own_line(part) && !self.printed[part]) else { return };
        self.printed[part] = true;
        for &input in &self.graph[part].inputs {
            self.add_state(lines, Some(input));
        }
        lines.push(Line { site: None, ..self.line(part) });
    }

    fn has_own_line(&self, part: NodeId) -> bool {
        let op = &self.graph[part].op;
        op.is_state() && !matches!(op, Op::OptimizedOut | Op::ObjectReference(_))
    }

    fn line(&self, id: NodeId) -> Line {
        let node = &self.graph[id];
        let has_value = !node.ty.is_none()
            || node.representation != Representation::None
            || node.op.passes_input_through();
        let text = match () {
            () if node.op.is_state() => format!("{id} = {}", self.operation(id)),
            () if has_value => format!("{} = {}", self.declaration(id), self.operation(id)),
            () => self.operation(id),
        };
        Line { text, operator: Some(operators::name(&node.op)), site: Some(node.site) }
    }

    /// `v3: int32 [0, 99]`
    fn declaration(&self, id: NodeId) -> String {
        let node = &self.graph[id];
        let shapes = node
            .ty
            .shapes()
            .map(|shapes| format!(" of {}", self.heap_values(shapes.as_slice())))
            .unwrap_or_default();
        match node.representation {
            Representation::None => format!("{id}: {}{shapes}", node.ty),
            Representation::Word32 => format!("{id}: word32"),
            representation => format!("{id}: {representation} {}{shapes}", node.ty),
        }
    }

    fn parameters(&self, block: BlockId) -> String {
        self.graph[block].parameters.iter().map(|&phi| self.declaration(phi)).collect::<Vec<_>>().join(", ")
    }

    /// `CheckedInt32Add v1, 5  state v7`
    fn operation(&self, id: NodeId) -> String {
        let node = &self.graph[id];
        let mut text = operators::name(&node.op);
        if let Some(details) = self.details(&node.op) {
            text += &format!("[{details}]");
        }
        let inputs = match &node.op {
            Op::FrameState(_) => self.values(node.inputs.iter().filter(|&&input| self.has_own_line(input))),
            Op::TypedStateValues(types) => {
                let typed = |(&input, ty): (&NodeId, _)| match self.graph[input].op.is_floating() {
                    true => self.value(input),
                    false => format!("{input} as {ty}"),
                };
                node.inputs.iter().zip(types).map(typed).collect::<Vec<_>>().join(", ")
            }
            _ => self.values(&node.inputs),
        };
        if !inputs.is_empty() {
            text += &format!(" {inputs}");
        }
        if let Some(state) = node.state {
            text += &format!("  {}state {state}", if node.hoisted { "hoisted, " } else { "" });
        }
        text
    }

    fn values<'n>(&self, nodes: impl IntoIterator<Item = &'n NodeId>) -> String {
        nodes.into_iter().map(|&node| self.value(node)).collect::<Vec<_>>().join(", ")
    }

    /// A constant is written out, and anything else by its name.
    fn value(&self, id: NodeId) -> String {
        match self.graph[id].op {
            Op::HeapConstant(value) => self.heap_values(&[value]),
            Op::SmiConstant(value) => format!("Smi({value})"),
            Op::OptimizedOut => "_".to_owned(),
            Op::ObjectReference(object) => format!("object#{object}"),
            ref op if op.is_constant() => self.graph[id].ty.to_string(),
            _ => id.to_string(),
        }
    }

    fn terminator(&self, terminator: &Terminator) -> Line {
        let inputs = self.values(terminator.inputs());
        let (operator, operands) = match terminator {
            Terminator::Goto { target, .. } => ("Goto", format!(" {target}({inputs})")),
            Terminator::Branch { if_true, if_false, .. } => {
                ("Branch", format!(" {inputs}, {if_true}, {if_false}"))
            }
            Terminator::Return(_) => ("Return", format!(" {inputs}")),
            Terminator::Unreachable => ("Unreachable", String::new()),
        };
        Line { text: format!("{operator}{operands}"), operator: Some(operator.to_owned()), site: None }
    }
}
