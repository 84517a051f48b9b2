//! Checks a loop's numbers once, on entry, so that they stay unboxed inside it.
//!
//! In `function f(x) { while (…) x *= 0.5 }` the phi for `x` merges a parameter, which may be
//! anything, with a float64. It would have to be tagged, at one heap number for each iteration.
//! The loop bets that `x` is a number anyway, so the same bet is made in front of it, and then
//! the phi only ever holds numbers.
//!
//! After that every value that will be known as a number is, so each `SpeculateSmi` is settled:
//! dropped where its input is a number, and made a real Smi check elsewhere.
//!
//! ```text
//! b0: Goto b1(x)                        b0: n = SpeculateNumber x  hoisted
//!                                           Goto b1(n)
//! b1(v: Any)                            b1(v: Number)
//!     Goto b1(SpeculateNumber v * 0.5)      Goto b1(v * 0.5)
//! ```

use super::typer;
use crate::compilation::Compilation;
use crate::ir::{AbstractOp, BlockId, Class, ControlFlow, Graph, Loop, NodeId, Op, Operation, Reason, Zeros};
use crate::types::{Kinds, Type};
use crate::{Failure, Overrun, Work};
use rustc_hash::{FxHashMap, FxHashSet};

const STEPS_PER_VALUE: usize = 2;

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let flow = ControlFlow::new(&compilation.graph);
    let inputs = phi_inputs(&compilation.graph, &flow);
    let (mut checked, node_count) = (FxHashSet::default(), compilation.graph.nodes.len());
    for found in flow.loops.iter().rev() {
        let own_phis: FxHashSet<NodeId> =
            compilation.graph[found.header].parameters.iter().copied().collect();
        let bets = bets_on_phis(&compilation.graph, found, &own_phis, &inputs);
        compilation.budget.spend(Work::Types, bets.len(), STEPS_PER_VALUE)?;
        for (index, phi) in compilation.graph[found.header].parameters.clone().into_iter().enumerate() {
            let graph = &compilation.graph;
            let [entering, coming_round] = inputs[&phi][..] else {
                unreachable!("a loop has one entry and one back edge")
            };
            let is_number =
                leaves(compilation, entering, &inputs, |phi| checked.contains(&phi))?.is(Type::NUMBER);
            let repeating = leaves(compilation, coming_round, &inputs, |phi| {
                own_phis.contains(&phi) || checked.contains(&phi)
            })?;
            let is_worthwhile =
                !is_number && graph[entering].ty.maybe(Kinds::NUMBER) && repeating.is(Type::NUMBER);
            let bet = bets.get(&phi).filter(|_| is_worthwhile);
            if is_number || bet.is_some_and(|&bet| check_on_entry(compilation, found, index, bet, repeating))
            {
                checked.insert(phi);
            }
        }
    }
    if compilation.graph.nodes.len() > node_count {
        typer::retype(compilation)?;
    }
    if settle_bets(compilation) {
        typer::retype(compilation)?;
    }
    Ok(())
}

type PhiInputs = FxHashMap<NodeId, Vec<NodeId>>;

fn phi_inputs(graph: &Graph, flow: &ControlFlow) -> PhiInputs {
    let of_block = |&block: &BlockId| {
        let phis = graph[block].parameters.iter().enumerate();
        phis.map(move |(index, &phi)| (phi, graph.incoming(&flow.predecessors[block], index).collect()))
    };
    graph.order.iter().flat_map(of_block).collect()
}

/// The type of what flows into a value through phis, leaving out the phis that are `assumed` numbers.
fn leaves(
    compilation: &Compilation<'_>,
    value: NodeId,
    inputs: &PhiInputs,
    assumed: impl Fn(NodeId) -> bool,
) -> Result<Type, Overrun> {
    let graph = &compilation.graph;
    let (mut ty, mut pending, mut visited) = (Type::NONE, vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        compilation.budget.spend(Work::Types, 1, STEPS_PER_VALUE)?;
        let original = graph.original(value);
        match inputs.get(&original).filter(|_| !graph[value].ty.is(Type::NUMBER)) {
            Some(_) if assumed(original) || !visited.insert(original) => {}
            Some(more) => pending.extend(more),
            None => ty = ty.union(graph[value].ty),
        }
    }
    Ok(ty)
}

/// For each phi, the first guard in the loop that bets on its being a number.
fn bets_on_phis(
    graph: &Graph,
    found: &Loop,
    own_phis: &FxHashSet<NodeId>,
    inputs: &PhiInputs,
) -> FxHashMap<NodeId, NodeId> {
    let mut bets = FxHashMap::default();
    for &bet in found.blocks.iter().flat_map(|&block| &graph[block].nodes) {
        let is_bet = matches!(
            graph[bet].op,
            Op::SpeculateSmi | Op::SpeculateNumber(_) | Op::SpeculateNumberOrOddball | Op::CheckInt32(_)
        );
        let mut pending = Vec::from_iter(graph[bet].subject().filter(|_| is_bet));
        while let Some(value) = pending.pop() {
            let phi = graph.original(value);
            if inputs.contains_key(&phi) && !bets.contains_key(&phi) {
                bets.insert(phi, bet);
                pending.extend(inputs[&phi].iter().filter(|_| !own_phis.contains(&phi)));
            }
        }
    }
    bets
}

/// Makes the narrowest check that has not failed here before, if there is one.
fn check_on_entry(
    compilation: &mut Compilation<'_>,
    found: &Loop,
    index: usize,
    bet: NodeId,
    repeating: Type,
) -> bool {
    let (graph, history) = (&mut compilation.graph, compilation.history);
    let site = graph[bet].site;
    let narrow_failures =
        [Reason::NotASmi, Reason::LostPrecision, Reason::LostPrecisionOrNaN, Reason::MinusZero];
    let Some(state) = found.entry_state(graph).filter(|_| history.may_hoist(site, &narrow_failures)) else {
        return false;
    };
    // A value that OSR brings has been round the loop already, so it is like those that come round.
    let (narrow, has_been_round) = (history.may_hoist(site, &[]), compilation.osr.is_some());
    let comes_round_as = |ty: Type| has_been_round && repeating.is(ty);
    let op = if narrow && graph[bet].op == Op::SpeculateSmi {
        Op::Check(Class::Smi)
    } else if narrow && (matches!(graph[bet].op, Op::CheckInt32(_)) || comes_round_as(Type::SIGNED32)) {
        Op::CheckInt32(Zeros::Distinguish)
    } else if narrow && comes_round_as(Type::UNSIGNED32) {
        Op::CheckUint32
    } else {
        Op::SpeculateNumber(false)
    };
    let entering = graph[found.preheader].terminator.inputs()[index];
    let check = graph.add(op, &[entering], Type::NUMBER, site);
    (graph[check].state, graph[check].hoisted) = (Some(state), true);
    graph[found.preheader].nodes.push(check);
    graph[found.preheader].terminator.inputs_mut()[index] = check;
    compilation.remark(site, "checked once in front of the loop, so the variable stays unboxed inside it");
    true
}

/// Gives whether there were any.
fn settle_bets(compilation: &mut Compilation<'_>) -> bool {
    let mut has_bets = false;
    for node in compilation.graph.scheduled().collect::<Vec<_>>() {
        let graph = &mut compilation.graph;
        let Operation::Abstract(AbstractOp::SpeculateSmi { value: input }) = graph[node].operation() else {
            continue;
        };
        let site = graph[node].site;
        has_bets = true;
        if graph[input].ty.is(Type::NUMBER) {
            graph.replace(node, input);
            compilation.remark(site, "Smi check removed: the operand is known to be a number");
        } else {
            graph[node].op = Op::Check(Class::Smi);
        }
    }
    compilation.graph.apply_replacements();
    has_bets
}
