//! The graph as text: as blocks, and in continuation-passing style.

mod continuations;
mod glossary;

pub use continuations::continuations;
pub use glossary::glossary;

use crate::ir::{BlockId, Graph, NodeId, Op, Operation, Parameter, Representation, StateOp, Terminator};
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
        let has_value =
            !node.ty.is_none() || node.representation != Representation::None || node.renamed().is_some();
        let text = match () {
            () if node.op.is_state() => format!("{id} = {}", self.operation(id)),
            () if has_value => format!("{} = {}", self.declaration(id), self.operation(id)),
            () => self.operation(id),
        };
        Line { text, operator: Some(node.op.name()), site: Some(node.site) }
    }

    /// `v3: int32 [0, 99]`
    fn declaration(&self, id: NodeId) -> String {
        let node = &self.graph[id];
        let shapes = node
            .ty
            .shapes()
            .and_then(|shapes| shapes.text(self.broker))
            .map(|shapes| format!(" of {shapes}"))
            .unwrap_or_default();
        if node.representation == Representation::None {
            format!("{id}: {}{shapes}", node.ty)
        } else if node.representation == Representation::Word32 {
            format!("{id}: word32")
        } else {
            format!("{id}: {} {}{shapes}", node.representation, node.ty)
        }
    }

    fn parameters(&self, block: BlockId) -> String {
        self.graph[block].parameters.iter().map(|&phi| self.declaration(phi)).collect::<Vec<_>>().join(", ")
    }

    /// `CheckedInt32Add v1, 5  state v7`
    fn operation(&self, id: NodeId) -> String {
        let node = &self.graph[id];
        let mut text = node.op.name();
        let mut details = None;
        node.op.for_each_parameter(&mut |parameter| {
            details = details.take().or_else(|| parameter.text(self.broker))
        });
        if let Some(details) = details {
            text += &format!("[{details}]");
        }
        let inputs = self.inputs(id);
        if !inputs.is_empty() {
            text += &format!(" {inputs}");
        }
        if let Some(state) = node.state {
            text += &format!("  {}state {state}", if node.hoisted { "hoisted, " } else { "" });
        }
        text
    }

    fn inputs(&self, id: NodeId) -> String {
        let node = &self.graph[id];
        if let Operation::State(StateOp::TypedStateValues { types, values }) = node.operation() {
            let typed = |(value, ty): (NodeId, _)| match self.graph[value].op.is_floating() {
                true => self.value(value),
                false => format!("{value} as {ty}"),
            };
            return values.into_iter().zip(types).map(typed).collect::<Vec<_>>().join(", ");
        }
        let is_frame = matches!(node.op, Op::FrameState(_));
        self.values(node.inputs.iter().filter(|&&input| !is_frame || self.has_own_line(input)))
    }

    fn values<'n>(&self, nodes: impl IntoIterator<Item = &'n NodeId>) -> String {
        nodes.into_iter().map(|&node| self.value(node)).collect::<Vec<_>>().join(", ")
    }

    /// A constant is written out, and anything else by its name.
    fn value(&self, id: NodeId) -> String {
        let node = &self.graph[id];
        if let Op::HeapConstant(value) = node.op {
            self.broker.describe(value)
        } else if let Op::SmiConstant(value) = node.op {
            format!("Smi({value})")
        } else if let Op::ObjectReference(object) = node.op {
            format!("object#{object}")
        } else if node.op == Op::OptimizedOut {
            "_".to_owned()
        } else if node.op.is_constant() {
            node.ty.to_string()
        } else {
            id.to_string()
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
