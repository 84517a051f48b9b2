//! Gives a tested value a new name, whose type says what the test proved.
//!
//! A type belongs to a value, and holds everywhere. `n` is not below 32 everywhere, only after
//! `if (n < 32)`. So from there on `n` is called something else, and that name has the better type:
//!
//! ```text
//! Branch (n < 32) b1, b2          b1: n' = Refine[< 32] n
//! b1: ShiftLeft x, n                  ShiftLeft x, n'
//! ```
//!
//! Frame states keep the old name, since a deopt needs the value and not what is known about it.

use super::dead_code;
use crate::compilation::Compilation;
use crate::ir::{BlockId, ControlFlow, Graph, Inputs, NodeId, NumberOp, Op, Proof, Terminator};
use crate::types::Type;
use crate::types::rules::Typing;
use crate::{Failure, Settings};
use cranelift_entity::SecondaryMap;

/// Passes look through all of a value's names to find it, so a long chain would take quadratic time.
const MOST_NAMES: usize = 48;

struct Renamer<'g> {
    graph: &'g mut Graph,
    settings: &'g Settings,
    flow: ControlFlow,
    homes: SecondaryMap<NodeId, Option<BlockId>>,
    /// The best name of each original value, in the block being visited.
    names: SecondaryMap<NodeId, Option<NodeId>>,
    /// Guards that prove nothing new. What depends on one must still name it.
    keeps_its_name: SecondaryMap<NodeId, bool>,
    /// The names to restore on leaving the blocks that gave new ones.
    shadowed: Vec<(BlockId, NodeId, Option<NodeId>)>,
}

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let graph = &mut compilation.graph;
    let (flow, homes) = (ControlFlow::new(graph), graph.homes());
    let order = flow.dominator_order(graph);
    let (names, keeps_its_name, shadowed) = Default::default();
    let mut renamer =
        Renamer { graph, settings: compilation.settings, flow, homes, names, keeps_its_name, shadowed };
    for block in order {
        renamer.visit(block);
    }
    dead_code::sweep(&mut compilation.graph);
    for node in compilation.graph.scheduled().collect::<Vec<_>>() {
        let site = compilation.graph[node].site;
        if matches!(compilation.graph[node].op, Op::Refine(refinement) if !matches!(refinement.proof, Proof::Fixed | Proof::Guard))
        {
            compilation.remark(site, "what this test proves is kept for the code behind it");
        }
    }
    Ok(())
}

impl Renamer<'_> {
    fn visit(&mut self, block: BlockId) {
        while let Some((_, original, name)) =
            self.shadowed.pop_if(|entry| !self.flow.dominates(entry.0, block))
        {
            self.names[original] = name;
        }
        let nodes = std::mem::take(&mut self.graph[block].nodes);
        if let [predecessor] = self.flow.predecessors[block][..]
            && let Terminator::Branch { condition, if_true, .. } = self.graph[predecessor].terminator
        {
            self.refine_by_branch(block, condition, if_true == block);
        }
        for node in nodes {
            for index in 0..self.graph[node].inputs.len() {
                self.graph[node].inputs[index] = self.name(self.graph[node].inputs[index]);
            }
            self.graph[block].nodes.push(node);
            let Some(value) = self.graph[node].renamed() else { continue };
            if self.has_enough_names(node) {
                self.keeps_its_name[node] = true;
            } else if matches!(self.graph[node].op, Op::Refine(_)) {
                self.rename(block, node);
            } else if self.graph[value].ty.is(self.graph[node].ty) {
                // A chain of names that say the same would only grow with every use of the value.
                self.keeps_its_name[node] = true;
            } else {
                self.refine(block, node, Proof::Guard, self.graph[node].ty, node, None);
            }
        }
        let mut terminator = std::mem::take(&mut self.graph[block].terminator);
        for input in terminator.inputs_mut() {
            *input = self.name(*input);
        }
        self.graph[block].terminator = terminator;
    }

    fn name(&self, value: NodeId) -> NodeId {
        self.names[self.graph.original(value)].filter(|_| !self.keeps_its_name[value]).unwrap_or(value)
    }

    fn has_enough_names(&self, name: NodeId) -> bool {
        std::iter::successors(Some(name), |&name| self.graph[name].renamed()).nth(MOST_NAMES).is_some()
    }

    fn rename(&mut self, block: BlockId, name: NodeId) {
        let original = self.graph.original(name);
        if !self.graph[original].op.is_constant() {
            self.shadowed.push((block, original, self.names[original].replace(name)));
        }
    }

    fn refine(
        &mut self,
        block: BlockId,
        test: NodeId,
        proof: Proof,
        refining: Type,
        value: NodeId,
        bound: Option<NodeId>,
    ) {
        if self.has_enough_names(value) {
            return;
        }
        let (ty, site) = (refining.intersect(self.graph[value].ty), self.graph[test].site);
        let inputs: Inputs = std::iter::once(value).chain(bound).collect();
        let node = self.graph.add(Op::refine(proof, refining), &inputs, ty, site);
        self.graph[block].nodes.push(node);
        self.rename(block, node);
    }

    fn refine_by_branch(&mut self, block: BlockId, condition: NodeId, held: bool) {
        let test = self.graph.original(condition);
        self.refine(block, test, Proof::Branch, held.into(), self.name(condition), None);
        let operands: Inputs = self.graph[test].inputs.iter().map(|&input| self.name(input)).collect();
        if let (Op::Number(op, _), &[left, right]) = (&self.graph[test].op, &operands[..]) {
            return self.refine_by_comparison(block, test, *op, [left, right], held);
        }
        let proved =
            self.graph[test].op.proves(Typing { graph: self.graph, settings: self.settings }, &operands);
        if let (Some(ty), Some(&value)) =
            (if held { proved.if_true } else { proved.if_false }, operands.first())
        {
            self.refine(block, test, Proof::Branch, ty, value, None);
        }
    }

    /// Each side bounds the other, by whatever range the typer finds for it.
    fn refine_by_comparison(
        &mut self,
        block: BlockId,
        test: NodeId,
        op: NumberOp,
        [left, right]: [NodeId; 2],
        held: bool,
    ) {
        for (value, bound, below) in [(left, right, held), (right, left, !held)] {
            let proof = if op == NumberOp::LessThan {
                Proof::Comparison { below, strict: held, held }
            } else if op == NumberOp::LessThanOrEqual {
                Proof::Comparison { below, strict: !held, held }
            } else if op == NumberOp::Equal && held {
                Proof::Equality
            } else {
                return;
            };
            // A new name in every iteration would keep a loop's limit from looking invariant.
            if self.varies(value, block) || !self.varies(bound, block) {
                self.refine(block, test, proof, Type::NUMBER, value, Some(bound));
            }
        }
    }

    /// Whether the value is computed inside the loop that the block is in.
    fn varies(&self, value: NodeId, block: BlockId) -> bool {
        let home = self.homes[self.graph.original(value)];
        home.zip(self.flow.loop_of[block]).is_some_and(|(home, index)| self.flow.is_in_loop(home, index))
    }
}
