//! The same graph in continuation-passing style.
//!
//! A block with parameters is a local function that never returns, and a `Goto` is a tail call.
//! Declaring each block inside its immediate dominator makes dominance plain lexical scope.

use super::Printer;
use crate::Line;
use crate::ir::{BlockId, ControlFlow, Graph, Terminator};
use bailout_speculation::Broker;
use cranelift_entity::SecondaryMap;

/// Deeper nesting is not indented any further.
const MAX_INDENT: usize = 24;

enum Step {
    Declare(BlockId),
    Body(BlockId),
    End(BlockId),
}

pub fn continuations(graph: &Graph, broker: &dyn Broker) -> Vec<Line> {
    let flow = ControlFlow::new(graph);
    let printer = Printer { graph, broker, printed: SecondaryMap::new() };
    let plain = |text: String| Line { text, operator: None, site: None };
    let mut lines = vec![plain(format!("fun {}(return) =", broker.bytecode(graph.function).label))];
    let mut pending = vec![(Step::Body(graph.order[0]), 1)];
    while let Some((step, depth)) = pending.pop() {
        let start = lines.len();
        match step {
            Step::Declare(block) => {
                let keyword = if flow.loop_headed_by(block).is_some() { "let cont rec" } else { "let cont" };
                lines.push(plain(format!("{keyword} {block}({}) =", printer.parameters(block))));
                pending.push((Step::Body(block), depth + 1));
            }
            Step::Body(block) => {
                for &node in &graph[block].nodes {
                    let text = match graph[node].ty.is_none() {
                        true => format!("let prim _ = {} in", printer.operation(node)),
                        false => {
                            format!("let prim {} = {} in", printer.declaration(node), printer.operation(node))
                        }
                    };
                    lines.push(Line { text, ..printer.line(node) });
                }
                // Later blocks come first, since earlier ones call them.
                pending.push((Step::End(block), depth));
                pending.extend(flow.children[block].iter().map(|&child| (Step::Declare(child), depth)));
            }
            Step::End(block) => {
                let inputs = printer.values(graph[block].terminator.inputs());
                lines.push(plain(match graph[block].terminator {
                    Terminator::Goto { target, .. } => format!("{target}({inputs})"),
                    Terminator::Branch { if_true, if_false, .. } => {
                        format!("if {inputs} then {if_true}() else {if_false}()")
                    }
                    Terminator::Return(_) => format!("return({inputs})"),
                    Terminator::Unreachable => "unreachable".to_owned(),
                }));
            }
        }
        for line in &mut lines[start..] {
            line.text.insert_str(0, &"  ".repeat(depth.min(MAX_INDENT)));
        }
    }
    lines
}
