//! Phase 3: replaces each operator by machine operators, in place.

use super::Analysis;
use super::arithmetic::Arithmetic;
use super::truncation::Truncation;
use crate::Optimization;
use crate::compilation::Compilation;
use crate::ir::{
    AbstractOp, BlockId, Class, ControlFlow, ConversionOp, FrameOp, Graph, GuardOp, Hint, Node, NodeId, Op,
    Operation, Proof, Representation, Terminator, TestOp, Zeros,
};
use crate::types::{Kinds, Type};
use bailout_heap::layout::ElementsKind;
use bailout_speculation::Site;
use cranelift_entity::SecondaryMap;

pub struct Rewriter<'c, 'a> {
    pub compilation: &'c mut Compilation<'a>,
    pub(super) analysis: &'c Analysis,
    /// Where new nodes go.
    pub block: BlockId,
    /// The site, frame state and `hoisted` flag that new nodes inherit.
    pub origin: (Site, Option<NodeId>, bool),
    /// For a tagged value, the raw form that its check produced or started from.
    pub unboxed: SecondaryMap<NodeId, Option<NodeId>>,
}

pub fn run(compilation: &mut Compilation<'_>, flow: &ControlFlow, analysis: &Analysis) {
    let is_used = |node: NodeId| analysis.truncations[node] != Truncation::Unused;
    compilation.graph.retain_parameters(is_used);
    let order = compilation.graph.order.clone();
    let origin = (Site { function: compilation.graph.function, offset: 0 }, None, false);
    let mut rewriter =
        Rewriter { compilation, analysis, block: order[0], origin, unboxed: SecondaryMap::new() };
    for &block in &order {
        rewriter.block = block;
        for (index, phi) in rewriter.graph()[block].parameters.clone().into_iter().enumerate() {
            rewriter.choose_for_phi(flow, phi, index);
        }
        for node in
            std::mem::take(&mut rewriter.graph()[block].nodes).into_iter().filter(|&node| is_used(node))
        {
            rewriter.lower(node);
        }
    }
    for &block in &order {
        rewriter.block = block;
        rewriter.convert_terminator();
    }
    compilation.graph.apply_replacements();
}

impl Rewriter<'_, '_> {
    pub fn graph(&mut self) -> &mut Graph {
        &mut self.compilation.graph
    }

    pub fn ty(&self, node: NodeId) -> Type {
        self.compilation.graph[node].ty
    }

    pub fn representation(&self, node: NodeId) -> Representation {
        self.compilation.graph[node].representation
    }

    /// Appends a new machine node.
    pub fn emit(&mut self, op: Op, inputs: &[NodeId], ty: Type) -> NodeId {
        let (site, state, hoisted) = self.origin;
        let node = self.graph().add(Op::Phi, &[], ty, site);
        (self.graph()[node].state, self.graph()[node].hoisted) = (state, hoisted);
        self.finish(node, op, inputs);
        node
    }

    /// Gives a node its machine operator and appends it.
    pub fn finish(&mut self, node: NodeId, op: Op, inputs: &[NodeId]) {
        let block = self.block;
        let data = &mut self.graph()[node];
        if !op.effects().needs_state() && op != Op::LoopEntry {
            (data.state, data.hoisted) = (None, false);
        }
        data.representation = op.output_representation();
        if data.representation == Representation::Word32 {
            set_word_representation(data);
        } else if matches!(data.representation, Representation::Int32 | Representation::Smi) {
            data.ty = data.ty.zeros_identified().intersect(Type::SIGNED32);
        }
        (data.op, data.inputs) = (op, inputs.into());
        self.graph()[block].nodes.push(node);
    }

    fn choose_for_phi(&mut self, flow: &ControlFlow, phi: NodeId, index: usize) {
        let (graph, ty) = (&self.compilation.graph, self.ty(phi));
        // Unboxing values that all arrive tagged would only lead to boxing them again.
        let arrives_tagged = flow.loop_headed_by(self.block).is_none()
            && graph.incoming(&flow.predecessors[self.block], index).all(|value| {
                graph[graph.resolve(value)].representation == Representation::Tagged
                    && !graph[value].op.is_constant()
            });
        let representation = match () {
            () if ty.is_none() || arrives_tagged => Representation::Tagged,
            () if ty.is(Type::BOOLEAN) => Representation::Bit,
            () if !ty.is(Type::NUMBER) => Representation::Tagged,
            () if ty.is(Type::SIGNED32) || self.analysis.truncations[phi] == Truncation::Word32 => {
                Representation::Word32
            }
            () if ty.is(Type::UNSIGNED32) && !self.analysis.not_raw[phi] => Representation::Word32,
            () => Representation::Float64,
        };
        self.graph()[phi].representation = representation;
        if representation == Representation::Word32 {
            set_word_representation(&mut self.graph()[phi]);
        }
    }

    fn convert_terminator(&mut self) {
        let block = self.block;
        let mut terminator = std::mem::take(&mut self.graph()[block].terminator);
        let graph = &self.compilation.graph;
        let wanted: Vec<Representation> = match terminator {
            Terminator::Goto { target, .. } => {
                graph[target].parameters.iter().map(|&phi| graph[phi].representation).collect()
            }
            Terminator::Branch { .. } => vec![Representation::Bit],
            Terminator::Return(_) | Terminator::Unreachable => vec![Representation::Tagged],
        };
        for (input, wanted) in terminator.inputs_mut().iter_mut().zip(wanted) {
            let value = self.graph().resolve(*input);
            self.origin = (self.graph()[value].site, None, false);
            *input = self.convert(value, wanted);
        }
        while let Terminator::Branch { condition, if_true, if_false } = terminator
            && let Operation::Test(TestOp::BooleanNot { value }) = self.graph()[condition].operation()
        {
            terminator = Terminator::Branch { condition: value, if_true: if_false, if_false: if_true };
        }
        self.graph()[block].terminator = terminator;
    }

    fn lower(&mut self, node: NodeId) {
        // Lowering the inputs may have replaced them, so their types are taken from the analysis.
        let arithmetic =
            self.analysis.arithmetic(&self.compilation.graph, node, |input| self.analysis.final_type(input));
        let is_open_check = self.analysis.is_open_check(&self.compilation.graph, node);
        self.graph().resolve_inputs(node);
        let data = self.graph()[node].clone();
        self.origin = (data.site, data.state, data.hoisted);
        let operation = data.operation();
        if let Operation::Abstract(operation) = operation {
            self.lower_abstract(node, operation, arithmetic);
        } else if let Operation::Frame(FrameOp::Refine { refinement, value, .. }) = operation {
            self.rename(node, refinement.proof, value, self.unboxed[value]);
        } else if let Operation::Guard(GuardOp::Check { class: Class::Smi, value }) = operation {
            self.lower_smi_check(node, value);
        } else if let Operation::Conversion(ConversionOp::Float64ToUint8Clamped { value }) = operation
            && matches!(self.representation(value), Representation::Int32 | Representation::Smi)
        {
            self.lower_as(node, Op::Int32ToUint8Clamped);
        } else {
            let widens = data.op == Op::LoadTypedElement(ElementsKind::Uint32)
                && !self.compilation.enables(Optimization::Uint32);
            self.lower_as(node, data.op);
            if widens {
                self.widen_unsigned(node, Hint::Number);
            }
        }
        if is_open_check {
            self.keep_guards_behind(node);
        }
    }

    /// A Smi check of `a * b` comes to nothing if the product has a guard of its own. That guard
    /// then does the check's work, and must stay even if nothing uses the product.
    fn keep_guards_behind(&mut self, check: NodeId) {
        let value = self.graph().resolve(check);
        let op = &self.compilation.graph[value].op;
        if !op.effects().required && !op.is_constant() {
            self.emit(Op::KeepGuards, &[value], Type::NONE);
        }
    }

    fn lower_abstract(&mut self, node: NodeId, operation: AbstractOp, arithmetic: Option<Arithmetic>) {
        use AbstractOp::*;
        match operation {
            Number { operands, .. } => {
                self.lower_arithmetic(node, &arithmetic.expect("a `Number` is arithmetic"), &operands)
            }
            SpeculateSmi { value } => self.lower_smi_check(node, value),
            SpeculateNumber { value, .. } | SpeculateNumberOrOddball { value }
                if self.ty(value).is(Type::NUMBER) =>
            {
                self.graph().replace(node, value)
            }
            SpeculateNumber { for_bit_operation, value } => {
                self.lower_number_check(node, value, for_bit_operation)
            }
            SpeculateNumberOrOddball { value } if self.representation(value) == Representation::Bit => {
                self.finish(node, Op::ChangeBitToInt32, &[value]);
            }
            SpeculateNumberOrOddball { .. } => self.lower_as(node, Op::CheckedNumberOrOddballToFloat64),
            CheckInt32 { zeros, value } => {
                let checked = self.checked_int32(value, zeros);
                self.graph().replace(node, checked);
            }
            CheckUint32 { value } => {
                if !self.ty(value).is(Type::NUMBER) {
                    let value = self.emit(Op::CheckedTaggedToFloat64, &[value], Type::NUMBER);
                    self.graph()[node].set_operation(CheckUint32 { value });
                }
                self.lower_as(node, Op::CheckedFloat64ToUint32);
            }
            ToBoolean { value } => {
                let bit = self.truthiness(value);
                self.graph().replace(node, bit);
            }
        }
    }

    /// The check unboxes the number. The node stays tagged, and users that want it raw get the check's result.
    fn lower_number_check(&mut self, node: NodeId, value: NodeId, for_bit_operation: bool) {
        let op =
            if for_bit_operation { Op::CheckedTruncateTaggedToWord32 } else { Op::CheckedTaggedToFloat64 };
        let tagged = self.convert(value, Representation::Tagged);
        let raw = self.emit(op, &[tagged], self.ty(node));
        self.rename(node, Proof::Guard, tagged, Some(raw));
        self.graph()[node].inputs.push(raw);
    }

    fn lower_smi_check(&mut self, node: NodeId, value: NodeId) {
        let held = self.representation(value);
        if held == Representation::Smi {
            return self.graph().replace(node, value);
        }
        if held == Representation::Tagged || !self.ty(value).is(Type::NUMBER) {
            return self.lower_as(node, Op::Check(Class::Smi));
        }
        let integer = self.checked_int32(value, Zeros::Distinguish);
        let fits = self.ty(integer).is(Type::SMI);
        self.finish(
            node,
            if fits { Op::ChangeInt31ToTaggedSigned } else { Op::CheckedInt32ToTaggedSigned },
            &[integer],
        );
        self.unboxed[node] = Some(integer);
    }

    /// Makes a node a free new name for a lowered value.
    fn rename(&mut self, node: NodeId, proof: Proof, value: NodeId, unboxed: Option<NodeId>) {
        let is_unlowered = matches!(self.graph()[value].op, Op::NumberConstant(_));
        let value =
            if is_unlowered { self.convert(value, natural_representation(self.ty(value))) } else { value };
        let (block, refining) = (self.block, self.graph()[node].op.clone());
        let graph = self.graph();
        graph.turn_into_refine(node, proof, value);
        if let Op::Refine(_) = refining {
            graph[node].op = refining;
        }
        if graph[node].representation == Representation::Word32 {
            graph[node].ty = Type::SIGNED32;
            graph[node].op = Op::refine(proof, Type::ANY);
        }
        graph[block].nodes.push(node);
        self.unboxed[node] = unboxed;
    }

    /// Converts a node's inputs to what a machine operator wants, and gives it that operator.
    fn lower_as(&mut self, node: NodeId, op: Op) {
        let mut inputs = self.graph()[node].inputs.clone();
        for (index, input) in inputs.iter_mut().enumerate() {
            let wanted = op.input_representation(index);
            *input = self.convert(*input, wanted);
            if wanted == Representation::Float64 && matches!(op, Op::StoreElement(_) | Op::Allocate(_)) {
                *input = self.silenced(*input);
            }
        }
        self.finish(node, op, &inputs);
    }

    /// The hole is a signalling NaN, and arithmetic only ever yields quiet ones.
    fn silenced(&mut self, float: NodeId) -> NodeId {
        let graph = &self.compilation.graph;
        use Op::{Float64Add, Float64Constant, Float64Div, Float64Mul, Float64Sub};
        let is_quiet = matches!(
            graph[graph.original(float)].op,
            Float64Add | Float64Sub | Float64Mul | Float64Div | Float64Constant(_)
        );
        if is_quiet || !self.ty(float).maybe(Kinds::NAN) {
            float
        } else {
            self.emit(Op::Float64SilenceNaN, &[float], self.ty(float))
        }
    }
}

/// A word that is not known to be exact is typed as the int32 that its bits spell.
fn set_word_representation(node: &mut Node) {
    node.ty = node.ty.zeros_identified();
    node.representation = Representation::of_word(node.ty);
    if node.representation == Representation::Word32 {
        node.ty = Type::SIGNED32;
    }
}

fn natural_representation(ty: Type) -> Representation {
    if ty.is(Type::SIGNED32) { Representation::Int32 } else { Representation::Float64 }
}
