//! Element accesses that have no guard.
//!
//! Where V8 cannot build an access in place, as for a mapped `arguments` or for strings and arrays at one
//! site, it calls its inline cache, which never deoptimizes. A call of Bailout's runtime costs far
//! more than that. So the usual cases are still built in place, behind tests that lead to the runtime.

use super::elements::Container;
use super::properties::Case;
use super::{Builder, Built};
use crate::ir::{Class, NodeId, NumberOp, Op, ShapeSet};
use crate::types::Type;
use bailout_heap::Value;
use bailout_heap::layout::ElementsKind;

impl Builder<'_, '_> {
    /// The cases must allow for holes.
    pub(super) fn load_without_guards(
        &mut self,
        object: NodeId,
        key: NodeId,
        cases: Vec<Case<Container>>,
    ) -> Built {
        let load = |builder: &mut Self, object, container| {
            let length = builder.length(object, container);
            let inside = |builder: &mut Self, index| builder.load_element(object, index, container, true);
            builder.if_below(key, length, inside, Self::generic)
        };
        self.dispatch_or(object, cases, load, Self::generic)
    }

    pub(super) fn store_without_guards(
        &mut self,
        object: NodeId,
        key: NodeId,
        value: NodeId,
        cases: Vec<Case<Container>>,
    ) -> Built {
        let store = |builder: &mut Self, object, container: Container| {
            let (length, kind) = (builder.length(object, container), container.kind());
            let can_grow = matches!(container, Container::Array(_));
            let room = builder.number(u8::from(can_grow));
            let limit = builder.exact(NumberOp::Add, &[length, room]);
            let inside = |builder: &mut Self, index| {
                let write = |builder: &mut Self, item| {
                    if can_grow {
                        builder.store_growing(object, index, length, item, kind);
                    } else {
                        builder.store_element(object, index, item, container);
                    }
                    Ok(value)
                };
                builder.if_fits(value, kind, write, Self::generic)
            };
            builder.if_below(key, limit, inside, Self::generic)
        };
        self.dispatch_or(object, cases, store, Self::generic)
    }

    /// Tests for each case in turn, and has no guard after the last.
    pub(super) fn dispatch_or(
        &mut self,
        object: NodeId,
        cases: Vec<Case<Container>>,
        mut body: impl FnMut(&mut Self, NodeId, Container) -> Built,
        otherwise: impl FnOnce(&mut Self) -> Built,
    ) -> Built {
        let mut arms = Vec::new();
        let rest = cases.into_iter().try_for_each(|case| {
            let (test, ty) = match ShapeSet::collect(case.shapes) {
                Some(_) if case.action == Container::String => (Op::ObjectIs(Class::String), Type::STRING),
                Some(shapes) => (Op::CompareMaps(shapes), Type::RECEIVER.with_shapes(Some(shapes))),
                None => return Ok(()),
            };
            let matches = self.emit(test, &[object]);
            self.case(&mut arms, matches, |builder| {
                let checked = builder.pin(object, ty);
                body(builder, checked, case.action)
            })
        });
        let value = rest.and_then(|()| otherwise(self));
        self.finish_arm(&mut arms, value);
        self.join(arms)
    }

    /// Tests whether the key is a Smi from 0 to below the limit.
    pub(super) fn if_below(
        &mut self,
        key: NodeId,
        limit: NodeId,
        inside: impl FnOnce(&mut Self, NodeId) -> Built,
        outside: impl FnOnce(&mut Self) -> Built,
    ) -> Built {
        let no = |builder: &mut Self| Ok(builder.oddball(Value::FALSE));
        let is_smi = self.is(key, Class::Smi);
        let compare = |builder: &mut Self| {
            let (index, zero) = (builder.pin(key, Type::SMI), builder.number(0));
            let is_negative = builder.exact(NumberOp::LessThan, &[index, zero]);
            builder.choose(is_negative, no, |builder| Ok(builder.exact(NumberOp::LessThan, &[index, limit])))
        };
        let is_inside = self.choose(is_smi, compare, no)?;
        self.choose_by_index(is_inside, key, inside, outside)
    }

    /// Tests whether elements of this kind can hold the value as it is.
    pub(super) fn if_fits(
        &mut self,
        value: NodeId,
        kind: ElementsKind,
        fitting: impl FnOnce(&mut Self, NodeId) -> Built,
        otherwise: impl FnOnce(&mut Self) -> Built,
    ) -> Built {
        let class = match kind {
            ElementsKind::PackedObject | ElementsKind::HoleyObject => return fitting(self, value),
            _ if kind.holds_smis() => Class::Smi,
            _ => Class::Number,
        };
        let fits = self.is(value, class);
        let fitting = |builder: &mut Self| {
            let mut item = builder.pin(value, class.ty());
            if kind == ElementsKind::Uint8Clamped {
                item = builder.emit(Op::Float64ToUint8Clamped, &[item]);
            }
            fitting(builder, item)
        };
        self.choose(fits, fitting, otherwise)
    }
}
