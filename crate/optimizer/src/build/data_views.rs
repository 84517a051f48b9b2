//! The `get…` and `set…` methods of `DataView`.
//!
//! They have V8's guards: on the view's shape, on the offset and on the value. An integer is then put
//! together from single bytes, or taken apart into them. A float is left to the built-in.

use super::calls::Invocation;
use super::{Builder, Built};
use crate::ir::{MemoryOp, NodeId, NumberOp, Op};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_heap::layout::ElementsKind;
use bailout_speculation::Load;
use bailout_speculation::feedback::{AccessFeedback, KeyFeedback};

/// The bytes of one value, all inside their view.
struct Bytes {
    array: NodeId,
    data: NodeId,
    indices: Vec<NodeId>,
}

impl Builder<'_, '_> {
    pub(super) fn get_from_view(
        &mut self,
        callee: NodeId,
        call: &Invocation,
        kind: ElementsKind,
    ) -> Option<Built> {
        Some(self.bytes_in_view(call, kind)?.and_then(|Bytes { array, data, indices }| {
            if kind.is_float() {
                return self.call_native(callee, call);
            }
            self.in_byte_order(call.arguments.get(1), &indices, |builder, indices| {
                let mut bits = builder.number(0);
                for (position, &index) in (0..).zip(indices) {
                    let load = MemoryOp::LoadTypedElement { kind: ElementsKind::Uint8, data, index, array };
                    let byte = builder.emit_named(load);
                    let byte = builder.shift(NumberOp::ShiftLeft, byte, 8 * position);
                    bits = builder.exact(NumberOp::BitwiseOr, &[bits, byte]);
                }
                let spare_bits = 32 - 8 * kind.element_size();
                match kind {
                    ElementsKind::Int8 | ElementsKind::Int16 => {
                        let at_top = builder.shift(NumberOp::ShiftLeft, bits, spare_bits);
                        builder.shift(NumberOp::ShiftRight, at_top, spare_bits)
                    }
                    ElementsKind::Uint32 => builder.shift(NumberOp::ShiftRightLogical, bits, 0),
                    _ => bits,
                }
            })
        }))
    }

    pub(super) fn set_in_view(
        &mut self,
        callee: NodeId,
        call: &Invocation,
        kind: ElementsKind,
    ) -> Option<Built> {
        let value = *call.arguments.get(1)?;
        Some(self.bytes_in_view(call, kind)?.and_then(|Bytes { array, data, indices }| {
            let number = self.speculate(Op::SpeculateNumberOrOddball, value);
            if kind.is_float() {
                return self.call_native(callee, call);
            }
            self.in_byte_order(call.arguments.get(2), &indices, |builder, indices| {
                for (position, &index) in (0..).zip(indices) {
                    let value = builder.shift(NumberOp::ShiftRight, number, 8 * position);
                    let kind = ElementsKind::Uint8;
                    builder.emit_named(MemoryOp::StoreTypedElement { kind, data, index, array, value });
                }
                builder.oddball(Value::UNDEFINED)
            })
        }))
    }

    /// `None`, with nothing built, unless the receiver has only been a view.
    fn bytes_in_view(&mut self, call: &Invocation, kind: ElementsKind) -> Option<Built<Bytes>> {
        let (view, offset) = (call.receiver, *call.arguments.first()?);
        let shapes = *self.last_checked.get(&self.original(view))?;
        let broker = &mut *self.compilation.broker;
        let key = broker.view_bytes_key()?;
        let is_view = |shape| {
            broker.plan_load(shape, key).is_some_and(|plan| matches!(plan.action, Load::Field { .. }))
        };
        if kind.holds_bigints() || !shapes.iter().all(is_view) {
            return None;
        }
        let feedback = AccessFeedback::new(KeyFeedback::Name(key), shapes.as_slice());
        Some(self.load_property(view, view, key, Some(&feedback)).map(|array| {
            let array = self.pin(array, Type::of(Kinds::OBJECT));
            let length = self.typed_length(array);
            let first = self.check_below(offset, length);
            let mut indices = vec![first];
            for step in 1..kind.element_size() {
                let step = self.number(step);
                let index = self.exact(NumberOp::Add, &[first, step]);
                indices.push(self.pin(index, Type::SIGNED32));
            }
            if let [_, .., last] = indices[..] {
                self.guard(Op::CheckBounds, &[last, length]);
            }
            Bytes { array, data: self.typed_data(array), indices }
        }))
    }

    /// `access` gets the indices from the lowest byte to the highest.
    fn in_byte_order(
        &mut self,
        little_endian: Option<&NodeId>,
        indices: &[NodeId],
        access: impl Fn(&mut Self, &[NodeId]) -> NodeId,
    ) -> Built {
        let is_little = match little_endian.filter(|_| indices.len() > 1) {
            Some(&flag) => self.truthiness(flag),
            None => self.oddball(Value::FALSE),
        };
        let reversed: Vec<NodeId> = indices.iter().rev().copied().collect();
        self.choose(
            is_little,
            |builder| Ok(access(builder, indices)),
            |builder| Ok(access(builder, &reversed)),
        )
    }

    fn shift(&mut self, op: NumberOp, value: NodeId, count: u32) -> NodeId {
        let count = self.number(count);
        self.exact(op, &[value, count])
    }
}
