//! The invariants of the IR, checked independently of the pass that has just run.
//!
//! Always:
//! - A node has the inputs that its operator declares.
//! - Constants and frame states are in no block. Every other value is defined once, and its
//!   definition dominates its uses, in frame states too.
//! - A `Goto` passes one value for each parameter. A branch's targets have no other predecessor.
//! - Only a loop's one back edge leads to an earlier block.
//! - Every guard and call has a frame state. A guard's resumes before its instruction, and a call's after it.
//! - A `Refine`'s type is inside its refining type.
//! - A word that an `Allocate` leaves out is stored in the same block, before any guard, call or tick.
//!
//! From the typer until lowering:
//! - A phi's type contains those of the values that it is passed.
//! - An operation on numbers has only numbers for inputs.
//!
//! From lowering on:
//! - No abstract operator is left, and every input has the representation that its user wants.
//! - A value's type fits its representation, and a `Refine` keeps its input's representation.
//! - Frame states are typed, and hold only whole values.
//!
//! Whether a type is *true* only running code can tell: see `passes/assertions.rs`.

use crate::Pass;
use crate::ir::{
    BlockId, ControlFlow, Family, Graph, MachineType, NodeId, Op, OpKind, Place, Representation, Resume,
    Terminator,
};
use crate::types::Type;
use bailout_heap::layout::WORD;
use cranelift_entity::SecondaryMap;

type Verdict = Result<(), String>;
/// A block, and how many of its nodes come before.
type Position = (BlockId, usize);

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

struct Verifier<'g> {
    graph: &'g Graph,
    flow: ControlFlow,
    positions: SecondaryMap<NodeId, Option<Position>>,
    /// The last place from which each part of a frame state was found in order.
    verified_at: SecondaryMap<NodeId, Option<Position>>,
    is_typed: bool,
    is_lowered: bool,
}

pub fn verify(graph: &Graph, after: Pass) -> Verdict {
    let mut verifier = Verifier {
        graph,
        flow: ControlFlow::new(graph),
        positions: graph.per_node(),
        verified_at: graph.per_node(),
        is_typed: matches!(after, Pass::Typer | Pass::LoopVariables | Pass::Folding),
        is_lowered: matches!(
            after,
            Pass::Lowering
                | Pass::Licm
                | Pass::Gvn
                | Pass::StoreElimination
                | Pass::DeadCode
                | Pass::Assertions
        ),
    };
    for &block in &graph.order {
        for (index, node) in graph[block].values().enumerate() {
            require!(verifier.positions[node].replace((block, index)).is_none(), "{node} is defined twice");
        }
    }
    for &block in &graph.order {
        for (index, node) in graph[block].values().enumerate() {
            verifier
                .node(node, (block, index))
                .map_err(|problem| format!("{node} = {:?}: {problem}", graph[node].op))?;
        }
        verifier.blank_words(block)?;
        verifier.terminator(block).map_err(|problem| format!("the end of {block}: {problem}"))?;
    }
    Ok(())
}

impl Verifier<'_> {
    fn comes_before(&self, first: Position, second: Position) -> bool {
        if first.0 == second.0 { first.1 < second.1 } else { self.flow.dominates(first.0, second.0) }
    }

    fn is_available(&self, value: NodeId, at: Position) -> bool {
        self.graph[value].op.is_constant()
            || self.positions[value].is_some_and(|defined| self.comes_before(defined, at))
    }

    fn input(&self, value: NodeId, wanted: Representation, at: Position) -> Verdict {
        let node = &self.graph[value];
        require!(self.is_available(value, at), "{value} = {:?} is not defined here", node.op);
        let fits =
            node.representation != Representation::None && node.representation.serves_as(wanted, node.ty);
        require!(
            !self.is_lowered || fits,
            "{value} is {} ({}), and {wanted} is wanted",
            node.representation,
            node.ty
        );
        Ok(())
    }

    fn node(&mut self, id: NodeId, at: Position) -> Verdict {
        let (graph, node) = (self.graph, &self.graph[id]);
        require!(!node.op.is_floating(), "it should be in no block");
        let names = OpKind::from(&node.op).input_names();
        require!(node.op.applied_to(&node.inputs).is_some(), "its inputs should be {names:?}");
        let is_blank =
            |input: NodeId| matches!(node.op, Op::Allocate(_)) && graph[input].op == Op::OptimizedOut;
        for (index, &input) in node.inputs.iter().enumerate().filter(|entry| !is_blank(*entry.1)) {
            self.input(input, node.op.input_representation(index), at)
                .map_err(|problem| format!("as its {}, {problem}", names[index.min(names.len() - 1)]))?;
        }
        require!(node.state.is_some() || !node.op.effects().needs_state(), "it has no frame state");
        if let Some(state) = node.state {
            require!(
                (graph.state_parts(state).0.resume == Resume::After) == node.op.is_call(),
                "it resumes on the wrong side"
            );
            self.state(state, at)?;
        }
        if let (Op::Refine(refinement), Some(value)) = (&node.op, node.renamed()) {
            // Lowering may take -0 for 0 where no use can tell.
            let (own, refining) =
                (node.ty.with_shapes(None).zeros_identified(), refinement.refining.with_shapes(None));
            let refining = if self.is_lowered { refining.union(Type::of_number(0.0)) } else { refining };
            require!(own.is(refining.zeros_identified()), "its type {own} is outside the refining type");
            require!(
                node.representation == graph[value].representation || !self.is_lowered,
                "it changes the representation"
            );
        }
        if self.is_typed && matches!(node.op, Op::Number(..)) {
            require!(
                node.inputs.iter().all(|&input| graph[input].ty.is(Type::NUMBER)),
                "an input may be no number"
            );
        }
        if self.is_lowered {
            require!(node.op.family() != Family::Abstract, "it was not lowered");
            require!(
                node.ty.is(node.representation.capacity()),
                "{} cannot hold {}",
                node.representation,
                node.ty
            );
        }
        Ok(())
    }

    fn blank_words(&self, block: BlockId) -> Verdict {
        let graph = self.graph;
        let mut blanks: Vec<(NodeId, Place)> = Vec::new();
        for &id in &graph[block].nodes {
            if let Op::Allocate(_) = graph[id].op {
                let words = (0..).zip(&graph[id].inputs).filter(|word| graph[*word.1].op == Op::OptimizedOut);
                blanks.extend(words.map(|(word, _)| (id, Place::Offset(word * WORD))));
            } else if let Some(&(object, _)) = blanks.first() {
                let effects = graph[id].op.effects();
                require!(!effects.guards && !effects.pauses, "{id} can see {object} before it is filled in");
                if let Some(store) = graph.slot_access(id).filter(|access| access.stored.is_some()) {
                    blanks.retain(|&blank| blank != (store.object, store.place));
                }
            }
        }
        require!(blanks.is_empty(), "{} is never filled in", blanks[0].0);
        Ok(())
    }

    fn state(&mut self, part: NodeId, at: Position) -> Verdict {
        if self.verified_at[part].is_some_and(|earlier| self.comes_before(earlier, at)) {
            return Ok(());
        }
        let graph = self.graph;
        require!(!self.is_lowered || graph[part].op != Op::StateValues, "{part} has no machine types");
        for &input in &graph[part].inputs {
            if graph[input].op.is_state() {
                self.state(input, at)?;
            } else {
                require!(self.is_available(input, at), "its state holds {input}, which is not defined here");
                require!(
                    MachineType::of(graph[input].representation).is_some(),
                    "its state holds only part of {input}"
                );
            }
        }
        self.verified_at[part] = Some(at);
        Ok(())
    }

    fn terminator(&self, block: BlockId) -> Verdict {
        let (graph, end) = (self.graph, (block, usize::MAX));
        match graph[block].terminator {
            Terminator::Goto { target, ref arguments } => {
                require!(
                    arguments.len() == graph[target].parameters.len(),
                    "it passes {} values to {target}",
                    arguments.len()
                );
                let is_loop = self.flow.dominates(target, block) && self.flow.predecessors[target].len() == 2;
                require!(
                    is_loop || !self.flow.is_back_edge(block, target),
                    "it goes back to {target}, which heads no loop"
                );
                for (&value, &phi) in arguments.iter().zip(&graph[target].parameters) {
                    self.input(value, graph[phi].representation, end)?;
                    let (given, held) = (graph[value].ty.with_shapes(None), graph[phi].ty.with_shapes(None));
                    require!(!self.is_typed || given.is(held), "{phi} is {held}, and gets {given}");
                }
            }
            Terminator::Branch { condition, if_true, if_false } => {
                self.input(condition, Representation::Bit, end)?;
                for target in [if_true, if_false] {
                    require!(
                        self.flow.predecessors[target].len() == 1 && graph[target].parameters.is_empty(),
                        "{target} is a merge"
                    );
                }
            }
            Terminator::Return(value) => self.input(value, Representation::Tagged, end)?,
            Terminator::Unreachable => {}
        }
        Ok(())
    }
}
