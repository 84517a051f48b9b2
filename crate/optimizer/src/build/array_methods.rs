//! `push`, `pop`, `at` and `new Array(length)`.

use super::calls::Invocation;
use super::elements::{Container, merge_arrays, take_same_values};
use super::properties::{Case, Expected};
use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, NodeId, NumberOp, Op, ShapeSet};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_heap::layout::{ElementsKind, InstanceType};
use bailout_speculation::feedback::{Feedback, USUAL_LENGTH_LIMIT};
use bailout_speculation::{Assumption, Plan};

impl Builder<'_, '_> {
    /// Once a guard has failed here, whatever it would have caught goes to the real function.
    pub(super) fn push(&mut self, callee: NodeId, call: &Invocation) -> Option<Built> {
        let shapes = self.shapes_of_array(call.receiver).filter(|_| !call.arguments.is_empty())?;
        let cases = self.array_cases(shapes);
        let append = |builder: &mut Self, array, items: &[NodeId], kind| {
            let length = builder.emit(Op::LoadField(FieldAccess::ARRAY_LENGTH), &[array]);
            Ok(items
                .iter()
                .fold(length, |length, &item| builder.store_growing(array, length, length, item, kind)))
        };
        if self.may_bet_on_builtin() {
            let expected = Expected { shapes: shapes.iter().collect(), migrate: false };
            return Some(self.dispatch(call.receiver, &expected, cases, |builder, array, container| {
                let kind = container.kind();
                let items: Vec<_> =
                    call.arguments.iter().map(|&value| builder.check_element(value, kind)).collect();
                append(builder, array, &items, kind)
            }));
        }
        let [value] = call.arguments[..] else { return None };
        let real_call = |builder: &mut Self| builder.call_native(callee, call);
        let if_fitting = |builder: &mut Self, array, container: Container| {
            let kind = container.kind();
            builder.if_fits(value, kind, |builder, item| append(builder, array, &[item], kind), real_call)
        };
        Some(self.dispatch_or(call.receiver, cases, if_fitting, real_call))
    }

    pub(super) fn pop(&mut self, call: &Invocation) -> Option<Built> {
        let shapes = self.shapes_of_array(call.receiver).filter(|_| call.arguments.is_empty())?;
        if self.kinds_of(shapes).any(ElementsKind::holds_doubles) {
            return None;
        }
        let (expected, cases) =
            (Expected { shapes: shapes.iter().collect(), migrate: false }, self.array_cases(shapes));
        Some(self.dispatch(call.receiver, &expected, cases, |builder, array, container| {
            let length = builder.emit(Op::LoadField(FieldAccess::ARRAY_LENGTH), &[array]);
            let (zero, one) = (builder.number(0), builder.number(1));
            let has_items = builder.exact(NumberOp::LessThan, &[zero, length]);
            let take_last = |builder: &mut Self| {
                let last = builder.exact(NumberOp::Subtract, &[length, one]);
                let last = builder.pin(last, Type::LENGTH);
                let elements = builder.emit(Op::LoadField(FieldAccess::ELEMENTS), &[array]);
                let item = builder.load_item(elements, last, container.kind(), true)?;
                let hole = builder.oddball(Value::HOLE);
                builder.emit(Op::StoreElement(ElementsKind::HoleyObject), &[elements, last, hole]);
                builder.emit(Op::StoreField(FieldAccess::ARRAY_LENGTH), &[array, last]);
                Ok(item)
            };
            builder.choose(has_items, take_last, |builder| Ok(builder.oddball(Value::UNDEFINED)))
        }))
    }

    /// As in V8, a hole among doubles deoptimizes.
    pub(super) fn item_at(&mut self, call: &Invocation) -> Option<Built> {
        let (shapes, position) = (self.shapes_of_array(call.receiver)?, *call.arguments.first()?);
        let (expected, cases) =
            (Expected { shapes: shapes.iter().collect(), migrate: false }, self.array_cases(shapes));
        let position = self.check(position, Class::Smi);
        Some(self.dispatch(call.receiver, &expected, cases, |builder, array, container| {
            let (length, zero) = (builder.length(array, container), builder.number(0));
            let is_from_end = builder.exact(NumberOp::LessThan, &[position, zero]);
            let from_end = |builder: &mut Self| Ok(builder.exact(NumberOp::Add, &[length, position]));
            let index = builder.choose(is_from_end, from_end, |_| Ok(position))?;
            let allow_holes = !container.kind().holds_doubles();
            let load = |builder: &mut Self, index| builder.load_element(array, index, container, allow_holes);
            builder.if_inside(index, length, load, |builder| Ok(builder.oddball(Value::UNDEFINED)))
        }))
    }

    /// V8 allocates such an array in place, unless the site has asked for a long one or passed something else.
    pub(super) fn expect_usual_length(&mut self, call: &Invocation) {
        let is_usual = matches!(self.feedback(), Feedback::Call(call) if !call.met_unusual_length);
        if let [length] = call.arguments[..]
            && is_usual
            && self.ty(length).maybe(Kinds::INTEGER)
            && self.may_bet_on_builtin()
        {
            let limit = self.number(USUAL_LENGTH_LIMIT);
            self.check_below(length, limit);
        }
    }

    /// Builds nothing, so that a call follows.
    pub(super) fn rely_on_protectors(&mut self, array: NodeId, others: &[Assumption]) -> Option<Built> {
        self.shapes_of_array(array)?;
        if others.iter().all(|&other| self.compilation.broker.holds(other)) {
            let assumptions = [&[Assumption::NoElementsOnPrototypes], others].concat();
            self.adopt(Plan { action: (), assumptions });
        }
        None
    }

    /// The shapes that a value had when its method was loaded, if all are those of ordinary arrays.
    pub(super) fn shapes_of_array(&self, array: NodeId) -> Option<ShapeSet> {
        let broker = &*self.compilation.broker;
        let is_ordinary = |shape| {
            let facts = broker.shape_facts(shape);
            facts.instance_type == InstanceType::Array && facts.plain_elements
        };
        let shapes = *self.last_checked.get(&self.original(array))?;
        (shapes.iter().all(is_ordinary) && broker.holds(Assumption::NoElementsOnPrototypes)).then_some(shapes)
    }

    pub(super) fn kinds_of(&self, shapes: ShapeSet) -> impl Iterator<Item = ElementsKind> {
        shapes.iter().map(|shape| self.compilation.broker.shape_facts(shape).elements_kind)
    }

    fn array_cases(&mut self, shapes: ShapeSet) -> Vec<Case<Container>> {
        self.compilation.assume(Assumption::NoElementsOnPrototypes, self.site());
        let cases = shapes.iter().zip(self.kinds_of(shapes));
        let cases = cases.map(|(shape, kind)| Case { shapes: vec![shape], action: Container::Array(kind) });
        merge_arrays(cases.collect(), take_same_values)
    }
}
