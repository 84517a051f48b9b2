//! Indexed access to arrays, typed arrays and strings.

use super::properties::{Case, Expected};
use super::{Builder, Built};
use crate::ir::{
    Class, FieldAccess, MemoryOp, NodeId, NumberOp, Op, Reason, ShapeSet, SlotOp, Transition, Zeros,
};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_heap::layout::{ElementsKind, InstanceType, shape};
use bailout_speculation::feedback::{AccessFeedback, Feedback, KeyFeedback, widest_kind};
use bailout_speculation::{Assumption, Load, Plan};

/// What holds the indexed properties of a shape's objects.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    String,
    Array(ElementsKind),
    /// An object that is no array: its backing store's capacity is the bound.
    Object(ElementsKind),
    Typed(ElementsKind),
}

impl Container {
    pub fn kind(self) -> ElementsKind {
        match self {
            Container::String => ElementsKind::Uint16,
            Container::Array(kind) | Container::Object(kind) | Container::Typed(kind) => kind,
        }
    }
}

impl Builder<'_, '_> {
    pub(super) fn get_keyed(&mut self, object: NodeId, key: NodeId) -> Built {
        if self.is_enumerated_key(object, key) {
            let site = self.site();
            self.compilation.record.enumerated.push(site);
            return self.load_by_stub_cache(object, key);
        }
        let walked = self.feedback_of_walk(object);
        let feedback = match &walked {
            Some(feedback) => Some(feedback.clone()),
            None => self.access_feedback(Reason::UnreachedKeyedAccess)?,
        };
        if let Some(element) = self.constant_element(object, key) {
            return Ok(element);
        }
        let Some(feedback) = feedback else { return self.generic() };
        if let KeyFeedback::Name(name) = feedback.key
            && !feedback.megamorphic
        {
            self.check_name(key, name)?;
            return self.load_property(object, object, name, Some(&feedback));
        }
        if feedback.key != KeyFeedback::Index {
            return self.load_by_stub_cache(object, key);
        }
        let mut expected = self.expected_shapes(object, &feedback);
        if !self.has_guards_in_v8(&expected, &feedback) {
            let cases = self.plan_cases(&expected, |builder, shape| builder.plan_container(shape, true));
            return self.load_without_guards(object, key, merge_arrays(cases, have_same_size));
        }
        let kinds: Vec<_> = expected.shapes.iter().map(|&shape| self.plain_array_kind(shape)).collect();
        let are_alike =
            kinds.iter().all(|kind| kind.zip(kinds[0]).is_some_and(|(a, b)| have_same_size(a, b)));
        if !are_alike && walked.is_none() {
            self.transition_arrays(object, &mut expected, &[]);
        }
        // V8 does not wait to see a hole among tagged elements.
        let may_skip_holes = self.compilation.broker.holds(Assumption::NoElementsOnPrototypes);
        // A hole would fail the guard of what comes next, so one test does for both.
        let needs_smi = self.next_use_has_seen_only_smis();
        let reads_missing = |kind: ElementsKind| {
            feedback.hole
                || feedback.out_of_bounds
                || (may_skip_holes && kind == ElementsKind::HoleyObject)
                || (may_skip_holes && kind == ElementsKind::HoleySmi && !needs_smi)
        };
        let cases = self.plan_cases(&expected, |builder, shape| {
            builder.plan_container(
                shape,
                reads_missing(builder.compilation.broker.shape_facts(shape).elements_kind),
            )
        });
        self.dispatch(object, &expected, merge_arrays(cases, have_same_size), |builder, object, container| {
            let reads_missing = reads_missing(container.kind());
            let index = builder.check_index(key);
            let length = builder.length(object, container);
            let load =
                |builder: &mut Self, index| builder.load_element(object, index, container, reads_missing);
            if !feedback.out_of_bounds {
                let index = builder.guard(Op::CheckBounds, &[index, length]);
                return load(builder, index);
            }
            let missing = |builder: &mut Self| Ok(builder.oddball(Value::UNDEFINED));
            match container {
                Container::String if !may_skip_holes => {
                    builder.if_in_bounds(index, length, load, Self::generic)
                }
                Container::String => {
                    builder.compilation.assume(Assumption::NoElementsOnPrototypes, builder.site());
                    builder.if_in_bounds(index, length, load, missing)
                }
                Container::Typed(_) => builder.if_inside(index, length, load, missing),
                Container::Array(_) | Container::Object(_) => {
                    builder.if_in_bounds(index, length, load, missing)
                }
            }
        })
    }

    pub(super) fn set_keyed(&mut self, object: NodeId, key: NodeId, value: NodeId, define: bool) -> Built {
        if self.is_in_array_loop() {
            return self.add_to_result(object, key, value);
        }
        let Some(feedback) = self.access_feedback(Reason::UnreachedKeyedAccess)? else {
            return self.generic();
        };
        if let KeyFeedback::Name(name) = feedback.key
            && !feedback.megamorphic
        {
            self.check_name(key, name)?;
            return self.store_property(object, name, value, define, Some(&feedback));
        }
        if feedback.key != KeyFeedback::Index {
            return self.generic();
        }
        let mut expected = self.expected_shapes(object, &feedback);
        self.transition_arrays(object, &mut expected, &feedback.shapes);
        let may_grow = feedback.out_of_bounds || !self.has_guards_in_v8(&expected, &feedback);
        let holds_bigints =
            |&shape: &Value| self.compilation.broker.shape_facts(shape).elements_kind.holds_bigints();
        let stores_bigint = !expected.shapes.is_empty() && expected.shapes.iter().all(holds_bigints);
        if stores_bigint && !feedback.megamorphic && self.may_speculate(0) {
            // The runtime does the store, behind V8's guards.
            self.check_shapes(object, &expected.shapes, false);
            self.check(value, Class::BigInt);
        }
        let cases = self.plan_cases(&expected, |builder, shape| {
            let fills_holes =
                may_grow || builder.compilation.broker.shape_facts(shape).elements_kind.is_holey();
            builder.plan_container(shape, fills_holes).filter(|plan| match plan.action {
                Container::String => false,
                Container::Typed(_) => !define,
                Container::Array(_) | Container::Object(_) => true,
            })
        });
        let cases = merge_arrays(cases, take_same_values);
        // Only an array grows in V8's optimized code, and no store to `arguments` is built in place.
        let is_other_object = |case: &Case<Container>| {
            let facts = self.compilation.broker.shape_facts(case.shapes[0]);
            matches!(case.action, Container::Object(_))
                && (feedback.out_of_bounds || facts.instance_type == InstanceType::Arguments)
        };
        if cases.iter().any(is_other_object) || !self.has_guards_in_v8(&expected, &feedback) {
            return self.store_without_guards(object, key, value, cases);
        }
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
                Container::Typed(_) => builder.if_inside(index, length, store, |_| Ok(item)),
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

    /// An element that can never change, of an object or a string that is known.
    fn constant_element(&mut self, object: NodeId, key: NodeId) -> Option<NodeId> {
        let index = self.ty(key).as_number().and_then(Value::exact_smi)?.as_smi()?.try_into().ok()?;
        let object = self.heap_constant(object)?;
        let element = self.compilation.broker.constant_element(object, index)?;
        self.remark("this element can never change, so its value is built in");
        Some(self.constant(element))
    }

    /// `key in object` has the guards of a load. They settle the answer for a name that is found.
    pub(super) fn has_property(&mut self, object: NodeId, key: NodeId) -> Built {
        let feedback = self.access_feedback(Reason::UnreachedKeyedAccess)?;
        let Some((KeyFeedback::Name(name), feedback)) =
            feedback.filter(|feedback| !feedback.megamorphic).map(|feedback| (feedback.key, feedback))
        else {
            return self.generic();
        };
        let expected = self.expected_shapes(object, &feedback);
        let cases = self.plan_cases(&expected, |builder, shape| {
            let broker = &mut *builder.compilation.broker;
            let is_object = broker.shape_facts(shape).instance_type.is_receiver();
            let Plan { action, assumptions } = broker.plan_load(shape, name).filter(|_| is_object)?;
            Some(Plan { action: action != Load::Constant(Value::UNDEFINED), assumptions })
        });
        self.check_name(key, name)?;
        self.dispatch(object, &expected, cases, |builder, _, is_found| {
            if is_found { Ok(builder.oddball(Value::TRUE)) } else { builder.harmless_generic() }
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
            let is_array = self.is(value, Class::Array);
            return self.choose(
                is_array,
                Self::harmless_generic,
                |builder| Ok(builder.oddball(Value::FALSE)),
            );
        }
        self.compilation.assume(Assumption::ArrayIteration, self.site());
        // V8 loads the iterator as it does any other method.
        let object = self.compilation.broker.read_field(shapes[0], shape::PROTOTYPE);
        self.compilation.assume(Assumption::Unchanged { object }, self.site());
        self.check_shapes(value, &shapes, false);
        let walk = (self.original(value), self.instruction().inputs()[0]);
        self.walked_arrays.extend(ShapeSet::collect(shapes).map(|shapes| (walk, shapes)));
        Ok(self.oddball(Value::TRUE))
    }

    /// The elements kind of an ordinary array that has no named properties.
    pub(super) fn plain_array_kind(&self, shape: Value) -> Option<ElementsKind> {
        let facts = self.compilation.broker.shape_facts(shape);
        let is_fast = facts.instance_type == InstanceType::Array && facts.plain_elements;
        (is_fast && self.compilation.broker.array_shape(facts.elements_kind) == shape)
            .then_some(facts.elements_kind)
    }

    /// for-of and array patterns have one cache in V8: the one that chose to walk the array by index.
    fn feedback_of_walk(&mut self, array: NodeId) -> Option<AccessFeedback> {
        let shapes = *self.walked_arrays.get(&(self.original(array), self.instruction().inputs()[0]))?;
        let hole = matches!(self.feedback(), Feedback::Access(own) if own.hole);
        let feedback = AccessFeedback { hole, ..AccessFeedback::new(KeyFeedback::Index, shapes.as_slice()) };
        (!self.compilation.history.has_lost_a_bet(self.site())).then_some(feedback)
    }

    /// V8 builds an access in place only if it can for every shape, and never for strings among others.
    fn has_guards_in_v8(&mut self, expected: &Expected, feedback: &AccessFeedback) -> bool {
        // A sloppy function's `arguments` stands for its parameters, if it has any.
        let template = self.compilation.broker.arguments_template(self.site().function);
        let is_mapping = template.forbidden_callee.is_none() && self.frame().bytecode.parameter_count > 0;
        let is_suitable = |&shape: &Value| match self.plan_container(shape, false).map(|plan| plan.action) {
            Some(Container::String) => expected.shapes.len() == 1,
            Some(_) => !(is_mapping && shape == template.shape),
            None => false,
        };
        !feedback.megamorphic && expected.shapes.iter().all(is_suitable)
    }

    /// A string that was put together at run time has the name's characters, but not its address.
    fn check_name(&mut self, key: NodeId, name: Value) -> Built<()> {
        if self.heap_constant(key) == Some(name) {
            return Ok(());
        }
        let expected = self.constant(name);
        let mut internalized = key;
        if self.ty(expected).is(Type::STRING) {
            let by_characters = |builder: &mut Self| {
                let string = builder.pin(key, Type::STRING);
                let is_equal = builder.emit(Op::StringEqual, &[string, expected]);
                builder.choose(is_equal, |_| Ok(expected), |_| Ok(key))
            };
            let is_string = self.is(key, Class::String);
            internalized = self.choose(is_string, by_characters, |_| Ok(key))?;
        }
        self.check_value(internalized, name, Reason::WrongName);
        Ok(())
    }

    /// Deoptimizes unless the key is an integer from 0 to below the limit.
    pub(super) fn check_below(&mut self, key: NodeId, limit: NodeId) -> NodeId {
        let index = self.check_index(key);
        self.guard(Op::CheckBounds, &[index, limit])
    }

    pub(super) fn check_index(&mut self, key: NodeId) -> NodeId {
        if self.ty(key).is(Type::SIGNED32) {
            return key;
        }
        self.guard(Op::CheckInt32(Zeros::Identify), &[key])
    }

    /// With `meets_missing`, the access may reach an element that is not there, and so the prototypes.
    fn plan_container(&self, shape: Value, meets_missing: bool) -> Option<Plan<Container>> {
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

    /// Converts arrays up front to the most general kind that the site has seen.
    /// An array whose shape is known follows the others that a store has `seen`, once it has been among them.
    fn transition_arrays(&mut self, object: NodeId, expected: &mut Expected, seen: &[Value]) {
        let others = if expected.shapes.iter().all(|shape| seen.contains(shape)) { seen } else { &[] };
        let kinds: Vec<_> =
            expected.shapes.iter().chain(others).filter_map(|&shape| self.plain_array_kind(shape)).collect();
        for from in std::mem::take(&mut expected.shapes) {
            let widest = self.plain_array_kind(from).map(|kind| widest_kind(kind, kinds.iter().copied()));
            let to = widest.map_or(from, |kind| self.compilation.broker.array_shape(kind));
            if to != from {
                self.emit(Op::TransitionElementsKind(Transition { from, to }), &[object]);
                self.forget_shapes_of_aliases(object);
            }
            if !expected.shapes.contains(&to) {
                expected.shapes.push(to);
            }
        }
    }

    pub(super) fn length(&mut self, object: NodeId, container: Container) -> NodeId {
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
        self.choose_by_index(is_inside, index, inside, outside)
    }

    /// Takes a negative index for one that is out of bounds, as a typed array does.
    pub(super) fn if_inside(
        &mut self,
        index: NodeId,
        length: NodeId,
        inside: impl FnOnce(&mut Self, NodeId) -> Built,
        outside: impl FnOnce(&mut Self) -> Built,
    ) -> Built {
        let zero = self.number(0);
        let unsigned = self.exact(NumberOp::ShiftRightLogical, &[index, zero]);
        let is_inside = self.exact(NumberOp::LessThan, &[unsigned, length]);
        self.choose_by_index(is_inside, index, inside, outside)
    }

    pub(super) fn choose_by_index(
        &mut self,
        is_inside: NodeId,
        index: NodeId,
        inside: impl FnOnce(&mut Self, NodeId) -> Built,
        outside: impl FnOnce(&mut Self) -> Built,
    ) -> Built {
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

    pub(super) fn load_element(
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
                let number = self.speculate(Op::SpeculateNumberOrOddball, value);
                if kind == ElementsKind::Uint8Clamped {
                    self.emit(Op::Float64ToUint8Clamped, &[number])
                } else {
                    number
                }
            }
        }
    }

    pub(super) fn store_element(
        &mut self,
        object: NodeId,
        index: NodeId,
        item: NodeId,
        container: Container,
    ) -> NodeId {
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
pub fn merge_arrays(
    cases: Vec<Case<Container>>,
    alike: fn(ElementsKind, ElementsKind) -> bool,
) -> Vec<Case<Container>> {
    let mut merged: Vec<Case<Container>> = Vec::new();
    for case in cases {
        let shared = merged.iter_mut().find_map(|earlier| match (earlier.action, case.action) {
            (Container::Array(a), Container::Array(b)) if alike(a, b) => Some((earlier, a.join(b))),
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

fn have_same_size(a: ElementsKind, b: ElementsKind) -> bool {
    a.holds_doubles() == b.holds_doubles()
}

pub fn take_same_values(a: ElementsKind, b: ElementsKind) -> bool {
    have_same_size(a, b) && a.holds_smis() == b.holds_smis()
}
