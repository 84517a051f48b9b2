//! The state that the passes of one compilation share.

use crate::inlining::Inlining;
use crate::ir::{Graph, NodeId, Op};
use crate::types::Type;
use crate::{
    Budget, Failure, History, Optimization, Optimized, Pass, Record, Remark, Request, Settings, Work, print,
    verifier,
};
use bailout_bytecode::Offset;
use bailout_heap::Value;
use bailout_speculation::{Assumption, Broker, Site};
use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;

/// What one pass spends on a node.
const STEPS_PER_NODE: usize = 4;

pub struct Compilation<'a> {
    pub graph: Graph,
    pub broker: &'a mut dyn Broker,
    pub settings: &'a Settings,
    pub history: &'a History,
    pub budget: &'a Budget,
    pub osr: Option<Offset>,
    pub closure: Option<Value>,
    pub record: Record,
    pub inlining: Inlining,
    /// The pass that remarks are filed under.
    pub pass: Pass,
    /// Set by a step of a pass that has no way to give up at once.
    pub failure: Option<Failure>,
    assumed: FxHashSet<Assumption>,
}

impl<'a> Compilation<'a> {
    pub fn new(broker: &'a mut dyn Broker, request: Request<'a>) -> Self {
        Compilation {
            graph: Graph::new(request.function),
            broker,
            settings: request.settings,
            history: request.history,
            budget: request.budget,
            osr: request.osr,
            closure: request.closure,
            record: Record::default(),
            inlining: Inlining::default(),
            pass: Pass::Build,
            failure: None,
            assumed: FxHashSet::default(),
        }
    }

    /// Runs a pass, unless it is switched off, then verifies and lists what it left.
    pub fn run(
        &mut self,
        pass: Pass,
        body: fn(&mut Compilation<'_>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        if pass.switch().is_some_and(|switch| !self.settings.enables(switch)) {
            return Ok(());
        }
        self.pass = pass;
        body(self)?;
        self.budget.spend(Work::Passes, self.graph.nodes.len(), STEPS_PER_NODE)?;
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        if self.settings.verify_each_pass || pass == Pass::DeadCode {
            verifier::verify(&self.graph, pass).map_err(|problem| Failure::Unverified { pass, problem })?;
        }
        if self.settings.listings {
            let mut listing = print::listing(&self.graph, self.broker);
            if self.settings.continuations {
                listing.continuations = print::continuations(&self.graph, self.broker);
            }
            self.record.listings.push((pass, listing));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Optimized {
        for node in self.graph.nodes.values() {
            node.op.for_each_parameter(&mut |parameter| {
                self.record.heap_constants.extend(parameter.heap_objects())
            });
        }
        self.record.heap_constants.sort_unstable();
        self.record.heap_constants.dedup();
        self.record.embedded = self.embedded_objects();
        Optimized { graph: self.graph, record: self.record }
    }

    fn embedded_objects(&self) -> Vec<Value> {
        let graph = &self.graph;
        let passed = graph.order.iter().flat_map(|&block| graph[block].terminator.inputs()).copied();
        let mut pending: Vec<NodeId> = graph.scheduled().chain(passed).collect();
        let (mut seen, mut objects) = (EntitySet::new(), Vec::new());
        while let Some(node) = pending.pop() {
            if !seen.contains(node) {
                seen.insert(node);
                graph[node].op.for_each_parameter(&mut |parameter| objects.extend(parameter.heap_objects()));
                pending.extend(graph[node].inputs.iter().chain(&graph[node].state));
            }
        }
        objects.sort_unstable();
        objects.dedup();
        objects
    }

    pub fn enables(&self, optimization: Optimization) -> bool {
        self.settings.enables(optimization)
    }

    /// In the text, `{0}` and `{1}` stand for the source of the instruction's inputs.
    pub fn remark(&mut self, site: Site, text: impl Into<String>) {
        let remark = Remark { pass: self.pass, site, text: text.into() };
        if self.record.remarks.last() != Some(&remark) {
            self.record.remarks.push(remark);
        }
    }

    pub fn assume(&mut self, assumption: Assumption, site: Site) {
        if self.assumed.insert(assumption) {
            self.record.assumptions.push((assumption, site));
        }
    }

    pub fn constant(&mut self, value: Value) -> NodeId {
        let ty = Type::of_value(self.broker, value);
        match ty.as_number() {
            Some(number) => self.graph.number(number),
            None => self.graph.intern(Op::HeapConstant(value), &[], ty),
        }
    }
}

impl Pass {
    /// The optimization without which the pass does not run at all.
    fn switch(self) -> Option<Optimization> {
        match self {
            Pass::LoadElimination => Some(Optimization::LoadElimination),
            Pass::EscapeAnalysis => Some(Optimization::EscapeAnalysis),
            Pass::Refinement => Some(Optimization::Refinement),
            Pass::Uint32 => Some(Optimization::Uint32),
            Pass::Licm => Some(Optimization::Licm),
            Pass::Gvn => Some(Optimization::Gvn),
            Pass::StoreElimination => Some(Optimization::StoreElimination),
            Pass::Build | Pass::Typer | Pass::LoopVariables | Pass::Folding => None,
            Pass::Lowering | Pass::DeadCode | Pass::Assertions => None,
        }
    }
}
