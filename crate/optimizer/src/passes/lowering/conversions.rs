//! Gets a value from the representation that it has into the one that a use wants.

use super::rewrite::Rewriter;
use crate::Failure;
use crate::ir::{Class, NodeId, Op, Representation, Zeros};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_speculation::number::to_int32;

impl Rewriter<'_, '_> {
    /// Never deoptimizes: the value's type, or the use's truncation, must allow the change.
    pub fn convert(&mut self, value: NodeId, wanted: Representation) -> NodeId {
        use Representation::*;
        let (from, ty) = (self.representation(value), self.ty(value));
        if from != None
            && (wanted == None
                || from == wanted
                || (wanted == Tagged && from == Smi)
                || (wanted.is_word32() && from.is_word32()))
        {
            return value;
        }
        if let Some(constant) = self.constant_as(value, wanted) {
            return constant;
        }
        let suits = |&raw: &NodeId| match self.representation(raw) {
            Word32 => wanted == Word32,
            Float64 => wanted == Float64,
            None | Tagged | Smi | Int32 | Uint32 | Bit | Pointer => !wanted.is_tagged(),
        };
        if let Some(raw) = self.unboxed[value].filter(suits) {
            // The raw form has the type from before the value was refined, which may be too wide to convert by.
            if self.ty(raw).is(ty) || self.representation(raw) == wanted || self.representation(raw) == Int32
            {
                return self.convert(raw, wanted);
            }
        }
        let whole = ty.zeros_identified();
        let (op, input, ty) = match (from, wanted) {
            (Smi, Int32 | Uint32 | Word32) => (Op::ChangeTaggedSignedToInt32, value, ty.intersect(Type::SMI)),
            (Tagged, Int32 | Uint32 | Word32) => (Op::TruncateTaggedToWord32, value, ty),
            (Float64, Int32 | Uint32 | Word32) if whole.is(Type::SIGNED32) => {
                (Op::ChangeFloat64ToInt32, value, ty)
            }
            (Float64, Int32 | Uint32 | Word32) => (Op::TruncateFloat64ToWord32, value, ty),
            (Tagged, Float64) => (Op::ChangeTaggedToFloat64, value, ty),
            (Uint32, Float64) if !ty.is(Type::SIGNED32) => (Op::ChangeUint32ToFloat64, value, ty),
            (_, Float64) => (Op::ChangeInt32ToFloat64, self.convert(value, Int32), ty),
            (Tagged, Bit) => (Op::ChangeTaggedToBit, value, ty),
            (Bit, Tagged) => (Op::ChangeBitToTagged, value, ty),
            (Float64, Tagged) => (Op::ChangeFloat64ToTagged, value, ty),
            (Int32, Tagged) if !ty.is(Type::SMI) => (Op::ChangeInt32ToTagged, value, ty),
            (Uint32, Tagged) if !ty.is(Type::SMI) => (Op::ChangeUint32ToTagged, value, ty),
            (Int32 | Uint32, Tagged) | (Int32 | Uint32 | Tagged | Float64, Smi) => {
                (Op::ChangeInt31ToTaggedSigned, self.convert(value, Int32), ty)
            }
            // The verifier reports this.
            _ => return value,
        };
        self.emit(op, &[input], ty)
    }

    /// A value of the empty type is never computed, so any constant can stand for it.
    fn constant_as(&mut self, value: NodeId, wanted: Representation) -> Option<NodeId> {
        let (ty, graph) = (self.ty(value), &mut self.compilation.graph);
        if !graph[value].op.is_constant() && !ty.is_none() {
            return None;
        }
        if wanted == Representation::Bit {
            let truth = ty.as_boolean() == Some(true);
            return Some(graph.intern(Op::BitConstant(truth), &[], Type::boolean(truth, !truth)));
        }
        let number = ty.as_number().or(ty.is_none().then_some(0.0))?;
        let ty = Type::of_number(number);
        let op = if wanted == Representation::Float64 {
            Op::Float64Constant(number.to_bits())
        } else if wanted == Representation::Uint32 && !ty.is(Type::SIGNED32) && ty.is(Type::UNSIGNED32) {
            Op::Uint32Constant(number as u32)
        } else if wanted.is_word32() {
            return Some(self.word_constant(to_int32(number)));
        } else if ty.is(Type::SMI) {
            Op::SmiConstant(number as i32)
        } else {
            Op::HeapConstant(self.compilation.broker.tag_number(number).unwrap_or_else(|| {
                self.compilation.failure = Some(Failure::OutOfMemory);
                Value::UNDEFINED
            }))
        };
        Some(self.graph().intern(op, &[], ty))
    }

    pub fn word_constant(&mut self, word: i32) -> NodeId {
        self.graph().intern(Op::Int32Constant(word), &[], Type::of_number(word.into()))
    }

    /// Converts to int32, with a guard unless the type says that nothing is lost.
    pub fn checked_int32(&mut self, value: NodeId, zeros: Zeros) -> NodeId {
        use Representation::*;
        let seen = zeros.view(self.ty(value));
        if seen.is(Type::SIGNED32) {
            return self.convert(value, Int32);
        }
        let zeros = if seen.maybe(Kinds::MINUS_ZERO) { zeros } else { Zeros::Identify };
        let op = match self.representation(value) {
            Uint32 => Op::CheckedUint32ToInt32,
            Float64 | None => Op::CheckedFloat64ToInt32(zeros),
            Tagged | Smi | Int32 | Word32 | Bit | Pointer => Op::CheckedTaggedToInt32(zeros),
        };
        let input = self.convert(value, op.input_representation(0));
        let passing = Some(seen.intersect(Type::SIGNED32)).filter(|ty| !ty.is_none());
        self.emit(op, &[input], passing.unwrap_or(Type::SIGNED32))
    }

    pub fn truthiness(&mut self, value: NodeId) -> NodeId {
        use Representation::*;
        let ty = self.ty(value);
        let falsy = match self.representation(value) {
            _ if ty.is(Type::BOOLEAN) => return self.convert(value, Bit),
            Float64 | None => {
                let float = self.convert(value, Float64);
                return self.emit(Op::TruncateFloat64ToBit, &[float], Type::BOOLEAN);
            }
            Tagged if ty.only(Kinds::RECEIVER | Kinds::NULLISH) => {
                self.emit(Op::ObjectIs(Class::Nullish), &[value], Type::BOOLEAN)
            }
            Tagged => return self.emit(Op::TruncateTaggedToBit, &[value], Type::BOOLEAN),
            Smi | Int32 | Uint32 | Word32 | Bit | Pointer => {
                let operands = [self.convert(value, Word32), self.word_constant(0)];
                self.emit(Op::Word32Equal, &operands, Type::BOOLEAN)
            }
        };
        self.emit(Op::BooleanNot, &[falsy], Type::BOOLEAN)
    }
}
