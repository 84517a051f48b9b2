//! Puts the chosen machine operator in the place of an operation on numbers.

use super::arithmetic::{Arithmetic, Choice, Operands};
use super::remarks;
use super::rewrite::Rewriter;
use crate::ir::{Hint, NodeId, NumberOp, Op, Representation, Zeros};
use crate::types::Type;
use crate::{Bug, Optimization};

impl Rewriter<'_, '_> {
    pub fn lower_arithmetic(&mut self, node: NodeId, arithmetic: &Arithmetic, inputs: &[NodeId]) {
        let Choice { operands, op } = arithmetic.cheapest_form();
        for text in remarks::on_choice(arithmetic, operands, &op) {
            self.compilation.remark(self.origin.0, text);
        }
        let op = self.with_bugs(op);
        let mut lowered = Vec::new();
        for (index, &input) in inputs.iter().enumerate() {
            lowered.push(match operands {
                Operands::Unchanged => return self.graph().replace(node, input),
                Operands::Word32 => self.convert(input, Representation::Word32),
                Operands::Int32 => self.convert(input, Representation::Int32),
                Operands::Uint32 => self.convert(input, Representation::Uint32),
                Operands::Float64 => self.convert(input, Representation::Float64),
                Operands::CheckedInt32 => self.checked_int32(input, arithmetic.input_zeros(index)),
            });
        }
        if arithmetic.op == NumberOp::Negate && operands != Operands::Float64 {
            lowered.push(self.word_constant(-1));
        }
        if let [left, right] = &mut lowered[..] {
            // This is the propagated type. The conversion that has replaced the input may know less.
            let right_type = arithmetic.input(1);
            if matches!(op, Op::Word32Shl | Op::Word32Sar | Op::Word32Shr) {
                *right = self.shift_count(*right, right_type);
            }
            if right_type.as_number() == Some(0.0) && self.is_unchanged_by_zero(node, &op, *left) {
                return self.graph().replace(node, *left);
            }
        }
        if op == Op::Word32Shr && self.analysis.not_raw[node] {
            self.finish_wide_shift(node, &lowered, arithmetic.hint);
        } else {
            self.finish(node, op, &lowered);
        }
    }

    /// As in `x | 0`, where `x` is an int32 already.
    fn is_unchanged_by_zero(&self, node: NodeId, op: &Op, value: NodeId) -> bool {
        matches!(op, Op::Word32Or | Op::Word32Xor | Op::Word32Shl | Op::Word32Sar)
            && self.representation(value) == Representation::Int32
            && self.ty(value).is(self.ty(node))
    }

    /// The shift itself can give any uint32. Only what its users get has the type that counts on a guard.
    fn finish_wide_shift(&mut self, node: NodeId, inputs: &[NodeId], hint: Hint) {
        self.graph()[node].ty = self.analysis.static_type(node);
        self.finish(node, Op::Word32Shr, inputs);
        self.widen_unsigned(node, hint);
        self.graph()[node].ty = self.analysis.final_type(node);
    }

    /// Has the users of a uint32 take a checked int32 or a float64 instead.
    pub fn widen_unsigned(&mut self, node: NodeId, hint: Hint) {
        let graph = &mut self.compilation.graph;
        let raw = graph.nodes.push(graph[node].clone());
        graph[self.block].nodes.pop();
        graph[self.block].nodes.push(raw);
        graph[node].state = self.origin.1;
        let checks = hint == Hint::SignedSmall;
        self.finish(node, if checks { Op::CheckedUint32ToInt32 } else { Op::ChangeUint32ToFloat64 }, &[raw]);
    }

    /// JavaScript takes a shift count modulo 32, and a machine shift is defined only from 0 to 31.
    fn shift_count(&mut self, count: NodeId, ty: Type) -> NodeId {
        let site = self.origin.0;
        if let Op::Int32Constant(constant) = self.graph()[count].op {
            return self.word_constant(constant & 31);
        }
        let uses_types = self.compilation.enables(Optimization::ShiftTypes);
        if uses_types && ty.is(Type::SHIFT_COUNT) {
            self.compilation.remark(site, format!("shift mask removed: {{1}} is in {ty}"));
            return count;
        }
        let cause = if uses_types {
            format!("{{1}} is {ty}")
        } else {
            "the count's type is not consulted".to_owned()
        };
        self.compilation.remark(site, format!("shift mask kept: {cause}"));
        let mask = self.word_constant(31);
        self.emit(Op::Word32And, &[count, mask], Type::SHIFT_COUNT)
    }

    fn with_bugs(&self, op: Op) -> Op {
        let (exact, careless) = (Zeros::Distinguish, Zeros::Identify);
        let sabotage = [
            (Bug::NoOverflowCheck, Op::CheckedInt32Add, Op::Int32Add),
            (Bug::NoOverflowCheck, Op::CheckedInt32Sub, Op::Int32Sub),
            (Bug::NoOverflowCheck, Op::CheckedInt32Mul(exact), Op::Int32Mul),
            (Bug::NoOverflowCheck, Op::CheckedInt32Mul(careless), Op::Int32Mul),
            (Bug::NoMinusZeroCheck, Op::CheckedInt32Mul(exact), Op::CheckedInt32Mul(careless)),
            (Bug::NoMinusZeroCheck, Op::CheckedInt32Div(exact), Op::CheckedInt32Div(careless)),
            (Bug::NoMinusZeroCheck, Op::CheckedInt32Mod(exact), Op::CheckedInt32Mod(careless)),
        ];
        let applies = |(bug, right, _): &(Bug, Op, Op)| *right == op && self.compilation.settings.has(*bug);
        sabotage.into_iter().find(applies).map_or(op, |(.., wrong)| wrong)
    }
}
