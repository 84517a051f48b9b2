//! Finds every value's type.
//!
//! Types start empty and grow until nothing changes. For `for (let i = 0; i < 100; i++)` that would
//! take a hundred rounds, so a loop phi whose range grows jumps to the next machine limit:
//! `[0, 0]`, then `[0, 2^30 - 1]`. Inside the loop `i` has been refined by `i < 100`, so `i + 1` is
//! `[1, 100]` all the same, and a last round without jumps brings the phi back to `[0, 100]`.
//!
//! ```text
//! b1(i: Any)                          b1(i: [0, 100])
//! b2: j: Number = Refine[< 100] i     b2: j: [0, 99] = Refine[< 100] i
//!     k: Number = Add j, 1                k: [1, 100] = Add j, 1
//!     Goto b1(k)                          Goto b1(k)
//! ```
//!
//! After the first round, only a value with a changed input is looked at again. A type may need a
//! round for each variable that it passes through, but each of those rounds is then short.

use crate::compilation::Compilation;
use crate::ir::{BlockId, ControlFlow, FrameOp, Graph, NodeId, Op, Operation};
use crate::types::Type;
use crate::types::rules::Typing;
use crate::{Budget, Failure, Overrun, Settings, Work};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use std::collections::BTreeSet;

/// Rounds that shrink what widening overshot. Two are enough for a counter and what follows from it.
const NARROWING_ROUNDS: usize = 2;

const STEPS_PER_INPUT: usize = 4;

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let flow = ControlFlow::new(&compilation.graph);
    retype_within(compilation, &flow, &|_, _, ty| ty)?;
    for found in flow.loops.iter().rev() {
        for phi in compilation.graph[found.header].parameters.clone() {
            let (ty, site) = (compilation.graph[phi].ty, compilation.graph[phi].site);
            if ty.is(Type::SAFE_INTEGER) {
                compilation.remark(site, format!("loop variable {phi} stays in {ty}"));
            }
        }
    }
    Ok(())
}

pub fn retype(compilation: &mut Compilation<'_>) -> Result<(), Overrun> {
    let flow = ControlFlow::new(&compilation.graph);
    retype_within(compilation, &flow, &|_, _, ty| ty)
}

/// Narrows a node's type by what its own guard will ensure.
type Restriction<'a> = &'a dyn Fn(&Graph, NodeId, Type) -> Type;

/// Types the whole graph anew.
pub fn retype_within(
    compilation: &mut Compilation<'_>,
    flow: &ControlFlow,
    restrict: Restriction<'_>,
) -> Result<(), Overrun> {
    let mut typer = Typer::new(compilation, flow, restrict);
    let mut stale = typer.visit_all(Direction::Grow)?;
    while !stale.is_empty() {
        stale = typer.visit(stale, Direction::Grow)?;
    }
    if !flow.loops.is_empty() {
        stale = typer.visit_all(Direction::Shrink)?;
        for _ in 1..NARROWING_ROUNDS {
            stale = typer.visit(stale, Direction::Shrink)?;
        }
    }
    typer.record_what_tests_prove();
    Ok(())
}

#[derive(Clone, Copy)]
enum Direction {
    Grow,
    Shrink,
}

/// Indices into `Typer::values`.
type Stale = BTreeSet<usize>;

struct Typer<'a> {
    graph: &'a mut Graph,
    flow: &'a ControlFlow,
    settings: &'a Settings,
    budget: &'a Budget,
    restrict: Restriction<'a>,
    /// In block order, so only a loop's phis come before an input of theirs.
    values: Vec<NodeId>,
    phis: SecondaryMap<NodeId, Option<(BlockId, usize)>>,
    /// The indices of each value's users.
    users: SecondaryMap<NodeId, SmallVec<[usize; 2]>>,
}

impl<'a> Typer<'a> {
    /// Every type starts empty.
    fn new(compilation: &'a mut Compilation<'_>, flow: &'a ControlFlow, restrict: Restriction<'a>) -> Self {
        let graph = &mut compilation.graph;
        let values: Vec<NodeId> = graph.order.iter().flat_map(|&block| graph[block].values()).collect();
        let phis = graph.phi_positions();
        let mut users: SecondaryMap<NodeId, SmallVec<_>> = graph.per_node();
        for (index, &value) in values.iter().enumerate() {
            graph[value].ty = Type::NONE;
            let passed = phis[value]
                .into_iter()
                .flat_map(|(block, index)| graph.incoming(&flow.predecessors[block], index));
            for input in passed.chain(graph[value].inputs.iter().copied()) {
                users[input].push(index);
            }
        }
        Typer {
            graph,
            flow,
            settings: compilation.settings,
            budget: compilation.budget,
            restrict,
            values,
            phis,
            users,
        }
    }

    /// One round over everything. Gives the phis whose inputs have changed after their turn.
    fn visit_all(&mut self, direction: Direction) -> Result<Stale, Overrun> {
        let mut next = Stale::new();
        for index in 0..self.values.len() {
            next.extend(self.update(index, direction)?.iter().filter(|&&user| user <= index));
        }
        Ok(next)
    }

    /// The same, for these values and those that they change.
    fn visit(&mut self, mut stale: Stale, direction: Direction) -> Result<Stale, Overrun> {
        let mut next = Stale::new();
        while let Some(index) = stale.pop_first() {
            for &user in self.update(index, direction)? {
                if user <= index {
                    next.insert(user)
                } else {
                    stale.insert(user)
                };
            }
        }
        Ok(next)
    }

    /// Gives the value's users, if its type has changed.
    fn update(&mut self, index: usize, direction: Direction) -> Result<&[usize], Overrun> {
        let value = self.values[index];
        let (old, computed) =
            (self.graph[value].ty, (self.restrict)(self.graph, value, self.compute(value)?));
        let is_loop_phi =
            self.phis[value].is_some_and(|(block, _)| self.flow.loop_headed_by(block).is_some());
        let new = match direction {
            Direction::Grow if is_loop_phi => old.union(computed).widened(old),
            Direction::Grow => old.union(computed),
            Direction::Shrink => computed.intersect(old),
        };
        self.graph[value].ty = new;
        Ok(if new == old { &[] } else { &self.users[value] })
    }

    fn compute(&self, value: NodeId) -> Result<Type, Overrun> {
        let graph = &*self.graph;
        let Some((block, index)) = self.phis[value] else {
            self.budget.spend(Work::Types, graph[value].inputs.len(), STEPS_PER_INPUT)?;
            return Ok(type_of(graph, value, self.settings));
        };
        let predecessors = &self.flow.predecessors[block];
        self.budget.spend(Work::Types, predecessors.len(), STEPS_PER_INPUT)?;
        Ok(graph.incoming(predecessors, index).fold(Type::NONE, |ty, input| ty.union(graph[input].ty)))
    }

    /// Gives each `Refine` the refining type that follows from the final types.
    fn record_what_tests_prove(self) {
        let Typer { graph, settings, values, .. } = self;
        for value in values {
            if let Operation::Frame(FrameOp::Refine { refinement, value: tested, grounds }) =
                graph[value].operation()
            {
                let bound = grounds.first().map(|&bound| graph[bound].ty);
                let refining = Typing { graph, settings }.refining(refinement, graph[tested].ty, bound);
                graph[value].op = Op::refine(refinement.proof, refining);
            }
        }
    }
}

/// The type of a node before lowering, from its inputs' types.
pub fn type_of(graph: &Graph, node: NodeId, settings: &Settings) -> Type {
    graph[node].op.result_type(Typing { graph, settings }, &graph[node].inputs)
}
