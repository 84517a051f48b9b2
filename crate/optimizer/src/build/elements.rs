//! Indexed access to arrays, typed arrays and strings.

use super::properties::{Case, Expected};
use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, MemoryOp, NodeId, NumberOp, Op, Reason, SlotOp, Transition, Zeros};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_heap::layout::{ElementsKind, InstanceType};
use bailout_speculation::feedback::{AccessFeedback, KeyFeedback};
use bailout_speculation::{Assumption, Plan};

/// What holds the indexed properties of a shape's objects.
#[derive(Clone, Copy, PartialEq)]
enum Container {
    String,
    Array(ElementsKind),
    /// An object that is no array: its backing store's capacity is the bound.
    Object(ElementsKind),
    Typed(ElementsKind),
}

impl Builder<'_, '_> {
    pub(super) fn get_keyed(&mut self, object: NodeId, key: NodeId) -> Built {
        let Some(feedback) = self.access_feedback(Reason::UnreachedKeyedAccess)? else {
            return self.generic();
        };
        if let Some(name) = self.check_name(key, &feedback) {
            return self.load_property(object, object, name, Some(&feedback));
        }
        if feedback.key != KeyFeedback::Index {
            return self.load_by_stub_cache(object, key);
        }
        let mut expected = self.expected_shapes(object, &feedback);
        // An array of Smis that goes where arrays of float64s go is likely to become one anyway.
        let kinds: Vec<_> =
            expected.shapes.iter().filter_map(|&shape| self.plain_array_kind(shape)).collect();
        if kinds.iter().max().is_some_and(|kind| kind.holds_doubles()) {
            self.transition_arrays(object, &mut expected, ElementsKind::PackedDouble);
        }
        let reads_missing = feedback.hole || feedback.out_of_bounds;
        let cases = self.plan_cases(&expected, |builder, shape| builder.plan_container(shape, reads_missing));
        let cases = merge_arrays(cases, |a, b| a.holds_doubles() == b.holds_doubles());
        self.dispatch(object, &expected, cases, |builder, object, container| {
            let index = builder.check_index(key);
            let length = builder.length(object, container);
            let load =
                |builder: &mut Self, index| builder.load_element(object, index, container, reads_missing);
            if !feedback.out_of_bounds {
                let index = builder.guard(Op::CheckBounds, &[index, length]);
                return load(builder, index);
            }
            builder.if_in_bounds(index, length, load, |builder| match container {
                Container::String => builder.generic(),
                _ => Ok(builder.oddball(Value::UNDEFINED)),
            })
        })
    }

    pub(super) fn set_keyed(&mut self, object: NodeId, key: NodeId, value: NodeId, define: bool) -> Built {
        let Some(feedback) = self.access_feedback(Reason::UnreachedKeyedAccess)? else {
            return self.generic();
        };
        if let Some(name) = self.check_name(key, &feedback) {
            return self.store_property(object, name, value, define, Some(&feedback));
        }
        if feedback.key != KeyFeedback::Index {
            return self.generic();
        }
        let mut expected = self.expected_shapes(object, &feedback);
        if let Some(kind) = feedback.transitioned_to {
            self.transition_arrays(object, &mut expected, kind);
        }
        let cases = self.plan_cases(&expected, |builder, shape| {
            builder.plan_container(shape, true).filter(|plan| match plan.action {
                Container::String => false,
                Container::Typed(_) => !define,
                Container::Array(_) | Container::Object(_) => true,
            })
        });
        let cases = merge_arrays(cases, |a, b| {
            (a.holds_smis(), a.holds_doubles()) == (b.holds_smis(), b.holds_doubles())
        });
        let appends_only = self.unexplained_failures() == 0;
        self.dispatch(object, &expected, cases, |builder, object, container| {
            let index = builder.check_index(key);
            let length = builder.length(object, container);
            let item = builder.check_item(value, container);
            let store = |builder: &mut Self, index| Ok(builder.store_element(object, index, item, container));
            match container {
                _ if !feedback.out_of_bounds => {
                    let index = builder.guard(Op::CheckBounds, &[index, length]);
                    store(builder, index)
                }
                Container::Typed(_) => builder.if_in_bounds(index, length, store, |_| Ok(item)),
                Container::Array(kind) => {
                    let one = builder.number(1);
                    let limit = builder.exact(NumberOp::Add, &[length, one]);
                    let append = |builder: &mut Self, index| {
                        Ok(builder.store_growing(object, index, length, item, kind))
                    };
                    // A packed array has never had a gap, so that is worth a bet.
                    if appends_only && !kind.is_holey() {
                        let index = builder.guard(Op::CheckBounds, &[index, limit]);
                        append(builder, index)
                    } else {
                        builder.if_in_bounds(index, limit, append, Self::generic)
                    }
                }
                Container::Object(_) | Container::String => {
                    builder.if_in_bounds(index, length, store, Self::generic)
                }
            }?;
            Ok(value)
        })
    }

    pub(super) fn test_plain_array(&mut self, value: NodeId) -> Built {
        if !self.ty(value).maybe(Kinds::OBJECT) {
            return Ok(self.oddball(Value::FALSE));
        }
        let Some(feedback) = self.access_feedback(Reason::UnreachedKeyedAccess)? else {
            return self.harmless_generic();
        };
        let shapes = self.expected_shapes(value, &feedback).shapes;
        let all_plain =
            !shapes.is_empty() && shapes.iter().all(|&shape| self.plain_array_kind(shape).is_some());
        if !all_plain || !self.compilation.broker.holds(Assumption::ArrayIteration) {
            return self.harmless_generic();
        }
        self.compilation.assume(Assumption::ArrayIteration, self.site());
        self.check_shapes(value, &shapes, false);
        Ok(self.oddball(Value::TRUE))
    }

    /// The elements kind of an ordinary array that has no named properties.
    pub(super) fn plain_array_kind(&self, shape: Value) -> Option<ElementsKind> {
        let facts = self.compilation.broker.shape_facts(shape);
        let is_fast = facts.instance_type == InstanceType::Array && facts.plain_elements;
        (is_fast && self.compilation.broker.array_shape(facts.elements_kind) == shape)
            .then_some(facts.elements_kind)
    }

    fn check_name(&mut self, key: NodeId, feedback: &AccessFeedback) -> Option<Value> {
        let KeyFeedback::Name(name) = feedback.key else { return None };
        // A string that was put together at run time has the name's characters but not its address.
        if self.compilation.history.has_failed(self.site(), Reason::WrongName) {
            return None;
        }
        self.check_value(key, name, Reason::WrongName);
        Some(name)
    }

    pub(super) fn check_index(&mut self, key: NodeId) -> NodeId {
        if self.ty(key).is(Type::SIGNED32) {
            return key;
        }
        self.guard(Op::CheckInt32(Zeros::Identify), &[key])
    }

    /// With `meets_missing`, the access may reach an element that is not there, and so the prototypes.
    fn plan_container(&mut self, shape: Value, meets_missing: bool) -> Option<Plan<Container>> {
        let facts = self.compilation.broker.shape_facts(shape);
        let container = match facts.instance_type {
            InstanceType::FlatString => Container::String,
            InstanceType::TypedArray if facts.elements_kind.holds_bigints() => return None,
            InstanceType::TypedArray => Container::Typed(facts.elements_kind),
            _ if !facts.plain_elements || facts.elements_kind == ElementsKind::Sparse => return None,
            InstanceType::Array => Container::Array(facts.elements_kind),
            _ => Container::Object(facts.elements_kind),
        };
        let mut assumptions = Vec::new();
        if meets_missing && matches!(container, Container::Array(_) | Container::Object(_)) {
            assumptions.push(Assumption::NoElementsOnPrototypes);
        }
        let holds = assumptions.iter().all(|&assumption| self.compilation.broker.holds(assumption));
        holds.then_some(Plan { action: container, assumptions })
    }

    /// Converts arrays up front to the kind that this store has made of them before.
    fn transition_arrays(&mut self, object: NodeId, expected: &mut Expected, wanted: ElementsKind) {
        for from in std::mem::take(&mut expected.shapes) {
            let kind = self.plain_array_kind(from).filter(|_| wanted < ElementsKind::Sparse);
            let to =
                kind.map_or(from, |kind| self.compilation.broker.array_shape(more_general(kind, wanted)));
            if to != from {
                self.emit(Op::TransitionElementsKind(Transition { from, to }), &[object]);
                self.forget_shapes_of_aliases(object);
            }
            if !expected.shapes.contains(&to) {
                expected.shapes.push(to);
            }
        }
    }

    fn length(&mut self, object: NodeId, container: Container) -> NodeId {
        match container {
            Container::String => self.load_immutable(object, FieldAccess::STRING_LENGTH),
            Container::Typed(_) => self.typed_length(object),
            Container::Array(_) => self.emit(Op::LoadField(FieldAccess::ARRAY_LENGTH), &[object]),
            Container::Object(_) => {
                let elements = self.emit(Op::LoadField(FieldAccess::ELEMENTS), &[object]);
                self.emit(Op::LoadField(FieldAccess::CAPACITY), &[elements])
            }
        }
    }

    /// A negative index names an ordinary property, so it still deoptimizes.
    pub(super) fn if_in_bounds(
        &mut self,
        index: NodeId,
        length: NodeId,
        inside: impl FnOnce(&mut Self, NodeId) -> Built,
        outside: impl FnOnce(&mut Self) -> Built,
    ) -> Built {
        let limit = self.number(Value::SMI_MAX);
        let index = self.guard(Op::CheckBounds, &[index, limit]);
        let is_inside = self.exact(NumberOp::LessThan, &[index, length]);
        let inside = |builder: &mut Self| {
            let index = builder.pin(index, Type::UNSIGNED_SMI);
            inside(builder, index)
        };
        self.choose(is_inside, inside, outside)
    }

    pub(super) fn char_code_at(&mut self, string: NodeId, index: NodeId) -> NodeId {
        let flat = self.emit(Op::StringFlatten, &[string]);
        self.emit(Op::StringCharCodeAt, &[flat, index])
    }

    fn load_element(
        &mut self,
        object: NodeId,
        index: NodeId,
        container: Container,
        allow_holes: bool,
    ) -> Built {
        match container {
            Container::String => {
                let code = self.char_code_at(object, index);
                Ok(self.emit(Op::StringFromCharCode, &[code]))
            }
            Container::Typed(kind) => {
                let data = self.typed_data(object);
                Ok(self.emit_named(MemoryOp::LoadTypedElement { kind, data, index, array: object }))
            }
            Container::Array(kind) | Container::Object(kind) => {
                let elements = self.emit(Op::LoadField(FieldAccess::ELEMENTS), &[object]);
                self.load_item(elements, index, kind, allow_holes)
            }
        }
    }

    pub(super) fn load_item(
        &mut self,
        elements: NodeId,
        index: NodeId,
        kind: ElementsKind,
        allow_holes: bool,
    ) -> Built {
        let item = self.emit(Op::LoadElement(kind), &[elements, index]);
        let is_hole = match kind {
            ElementsKind::HoleyDouble => self.emit(Op::ElementIsHole, &[elements, index]),
            _ if !kind.is_holey() => return Ok(item),
            _ if allow_holes => self.is_oddball(item, Value::HOLE),
            ElementsKind::HoleySmi => return Ok(self.check(item, Class::Smi)),
            _ => return Ok(self.guard(Op::CheckNotHole, &[item])),
        };
        if !allow_holes {
            self.guard(Op::DeoptimizeIf(Reason::Hole), &[is_hole]);
            return Ok(item);
        }
        self.choose(
            is_hole,
            |builder| Ok(builder.oddball(Value::UNDEFINED)),
            |builder| Ok(builder.pin(item, Type::VALUE)),
        )
    }

    fn check_item(&mut self, value: NodeId, container: Container) -> NodeId {
        match container {
            Container::Array(kind) | Container::Object(kind) => self.check_element(value, kind),
            Container::String => value,
            Container::Typed(kind) => {
                let is_number = self.ty(value).maybe(Kinds::NUMBER) && self.unexplained_failures() == 0;
                let for_bit_operation = !matches!(
                    kind,
                    ElementsKind::Float32 | ElementsKind::Float64 | ElementsKind::Uint8Clamped
                );
                let speculation = if is_number {
                    Op::SpeculateNumber(for_bit_operation)
                } else {
                    Op::SpeculateNumberOrOddball
                };
                let number = self.speculate(speculation, value);
                if kind == ElementsKind::Uint8Clamped {
                    self.emit(Op::Float64ToUint8Clamped, &[number])
                } else {
                    number
                }
            }
        }
    }

    fn store_element(&mut self, object: NodeId, index: NodeId, item: NodeId, container: Container) -> NodeId {
        match container {
            Container::Typed(kind) => {
                let data = self.typed_data(object);
                self.emit_named(MemoryOp::StoreTypedElement {
                    kind,
                    data,
                    index,
                    array: object,
                    value: item,
                });
            }
            Container::Array(kind) | Container::Object(kind) => {
                let elements = self.emit(Op::LoadField(FieldAccess::ELEMENTS), &[object]);
                self.emit_named(SlotOp::StoreElement { kind, elements, index, value: item });
            }
            Container::String => unreachable!("stores to strings are left to the runtime"),
        }
        item
    }

    /// Stores at an index that is at most the array's length, and gives the new length.
    pub(super) fn store_growing(
        &mut self,
        array: NodeId,
        index: NodeId,
        length: NodeId,
        item: NodeId,
        kind: ElementsKind,
    ) -> NodeId {
        let elements = self.emit(Op::LoadField(FieldAccess::ELEMENTS), &[array]);
        let elements = self.emit_named(MemoryOp::MaybeGrowFastElements { object: array, elements, index });
        self.emit_named(SlotOp::StoreElement { kind, elements, index, value: item });
        let one = self.number(1);
        let mut new_length = self.exact(NumberOp::Add, &[index, one]);
        if index != length {
            new_length = self.exact(NumberOp::Max, &[length, new_length]);
        }
        let new_length = self.pin(new_length, Type::LENGTH);
        self.emit(Op::StoreField(FieldAccess::ARRAY_LENGTH), &[array, new_length]);
        new_length
    }
}

/// Lets one piece of code, written for the more general kind, serve arrays that are `alike`.
fn merge_arrays(
    cases: Vec<Case<Container>>,
    alike: fn(ElementsKind, ElementsKind) -> bool,
) -> Vec<Case<Container>> {
    let mut merged: Vec<Case<Container>> = Vec::new();
    for case in cases {
        let shared = merged.iter_mut().find_map(|earlier| match (earlier.action, case.action) {
            (Container::Array(a), Container::Array(b)) if alike(a, b) => Some((earlier, more_general(a, b))),
            _ => None,
        });
        match shared {
            Some((earlier, kind)) => {
                earlier.action = Container::Array(kind);
                earlier.shapes.extend(case.shapes);
            }
            None => merged.push(case),
        }
    }
    merged
}

/// The least general kind that can hold whatever either can.
fn more_general(a: ElementsKind, b: ElementsKind) -> ElementsKind {
    use ElementsKind::*;
    let (packed, holey) = match a.max(b) {
        PackedSmi | HoleySmi => (PackedSmi, HoleySmi),
        PackedDouble | HoleyDouble => (PackedDouble, HoleyDouble),
        _ => (PackedObject, HoleyObject),
    };
    if a.is_holey() || b.is_holey() { holey } else { packed }
}
