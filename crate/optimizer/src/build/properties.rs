//! Named properties: check the shape, then touch the field that it implies.

use super::calls::Invocation;
use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, MapCheck, NodeId, Op, Reason, ShapeSet};
use crate::types::Type;
use bailout_bytecode::ConstantIndex;
use bailout_heap::Value;
use bailout_heap::layout::InstanceType;
use bailout_speculation::feedback::{AccessFeedback, Feedback};
use bailout_speculation::{Assumption, Load, Plan, Store};

/// How many objects' shapes a path remembers.
const MAX_KNOWN_SHAPES: usize = 16;
/// A field widens at most this often under a store that checks its value.
const FIELD_WIDENINGS: usize = 2;

/// The receivers that one piece of code serves, and what it does for them.
pub struct Case<T> {
    pub shapes: Vec<Value>,
    pub action: T,
}

/// What an access expects to meet.
pub struct Expected {
    pub shapes: Vec<Value>,
    /// Objects with a deprecated shape may still be about.
    pub migrate: bool,
}

impl Builder<'_, '_> {
    pub(super) fn get_named(&mut self, object: NodeId, receiver: NodeId, name: ConstantIndex) -> Built {
        let key = self.pooled(name);
        let feedback = self.access_feedback(Reason::UnreachedNamedAccess)?;
        self.load_property(object, receiver, key, feedback.as_ref())
    }

    pub(super) fn set_named(
        &mut self,
        object: NodeId,
        name: ConstantIndex,
        value: NodeId,
        define: bool,
    ) -> Built {
        let key = self.pooled(name);
        let feedback = match self.feedback_or_deoptimize(Reason::UnreachedNamedAccess)? {
            Feedback::Access(access) if self.may_speculate(1 + FIELD_WIDENINGS) => Some(access),
            _ => None,
        };
        self.store_property(object, key, value, define, feedback.as_ref())
    }

    /// `None` where there is nothing to bet on, or betting is not allowed. A widened field or a
    /// deprecated shape fails a guard without showing in the feedback, so those are tolerated.
    pub(super) fn access_feedback(&mut self, unreached: Reason) -> Built<Option<AccessFeedback>> {
        if let Some(feedback) = self.feedback_of_call_site() {
            return Ok(Some(feedback));
        }
        Ok(match self.feedback_or_deoptimize(unreached)? {
            Feedback::Access(access) if self.may_speculate(1) => Some(access),
            _ => None,
        })
    }

    pub(super) fn load_property(
        &mut self,
        object: NodeId,
        receiver: NodeId,
        key: Value,
        feedback: Option<&AccessFeedback>,
    ) -> Built {
        let constant = self.heap_constant(object).filter(|_| self.ty(object).is(Type::RECEIVER));
        if let Some(plan) =
            constant.and_then(|object| self.compilation.broker.plan_constant_property(object, key))
        {
            let value = self.adopt(plan);
            return Ok(self.constant(value));
        }
        let Some(feedback) = feedback else { return self.generic() };
        let mut expected = self.expected_shapes_for_name(object, feedback);
        if expected.shapes.is_empty() && feedback.megamorphic && receiver == object {
            let key = self.constant(key);
            return self.load_by_stub_cache(object, key);
        }
        let cases = self.plan_cases(&expected, |builder, shape| {
            let instance_type = builder.compilation.broker.shape_facts(shape).instance_type;
            let mut plan = builder.compilation.broker.plan_load(shape, key)?;
            if let Load::Field { holder: None, field } = &mut plan.action {
                let value = builder.constant_field(object, shape, *field);
                // Shapes that differ only in that can share their code.
                field.ty.is_constant = false;
                plan.action = value.map_or(plan.action, Load::Constant);
            }
            let length = (plan.action == Load::Length).then_some(instance_type);
            Some(Plan { action: (plan.action, length), assumptions: plan.assumptions })
        });
        // A field of doubles may have started as a Smi field, whose shape is deprecated now.
        expected.migrate |= cases
            .iter()
            .any(|case| matches!(case.action.0, Load::Field { field, .. } if field.ty.is_boxed()));
        self.dispatch(object, &expected, cases, |builder, checked, (load, length)| match load {
            Load::Constant(value) => Ok(builder.constant(value)),
            Load::Field { holder, field } => {
                let holder = holder.map_or(checked, |holder| builder.constant(holder));
                Ok(builder.load_field(holder, field, key))
            }
            Load::Getter(getter) => {
                builder.call_accessor(getter, if receiver == object { checked } else { receiver }, None)
            }
            Load::Length => Ok(match length {
                Some(InstanceType::Array) => {
                    builder.emit(Op::LoadField(FieldAccess::ARRAY_LENGTH), &[checked])
                }
                Some(InstanceType::TypedArray) => builder.typed_length(checked),
                _ => builder.load_immutable(checked, FieldAccess::STRING_LENGTH),
            }),
        })
    }

    pub(super) fn store_property(
        &mut self,
        object: NodeId,
        key: Value,
        value: NodeId,
        define: bool,
        feedback: Option<&AccessFeedback>,
    ) -> Built {
        let Some(feedback) = feedback else { return self.generic() };
        let mut expected = self.expected_shapes_for_name(object, feedback);
        let cases = self.plan_cases(&expected, |builder, shape| {
            let mut plan = builder.compilation.broker.plan_store(shape, key, define)?;
            // V8 copies the constants of a literal from its first object, and relies on nothing for that.
            let is_literal = define && builder.compilation.broker.shape_facts(shape).is_literal;
            if is_literal
                && builder.compilation.graph[value].op.is_constant()
                && matches!(plan.action, Store::Transition { .. })
            {
                plan.assumptions.clear();
            }
            Some(plan)
        });
        expected.migrate |=
            cases.iter().any(|case| matches!(case.action, Store::Field(field) if field.ty.is_boxed()));
        self.dispatch(object, &expected, cases, |builder, object, store| {
            let (field, shape, grow_to) = match store {
                Store::Setter(setter) => return builder.call_accessor(setter, object, Some(value)),
                Store::Field(field) => (field, None, None),
                Store::Transition { field, shape, grow_to } => (field, Some(shape), grow_to),
            };
            let checked = builder.check_stored(value, field);
            if let Some(capacity) = grow_to {
                builder.emit(Op::GrowProperties(capacity), &[object]);
            }
            builder.store_field(object, field, key, checked, shape.is_some());
            if let Some(shape) = shape {
                let new_shape = builder.constant(shape);
                builder.emit(Op::StoreField(FieldAccess::SHAPE), &[object, new_shape]);
                builder.forget_shapes_of_aliases(object);
                builder.learn_shapes(object, ShapeSet::one(shape));
            }
            Ok(value)
        })
    }

    pub(super) fn load_by_stub_cache(&mut self, object: NodeId, key: NodeId) -> Built {
        let found = self.emit(Op::LoadByStubCache, &[object, key]);
        let is_missing = self.is_oddball(found, Value::HOLE);
        self.choose(is_missing, Self::generic, |builder| Ok(builder.pin(found, Type::VALUE)))
    }

    fn call_accessor(&mut self, accessor: Value, receiver: NodeId, value: Option<NodeId>) -> Built {
        let new_target = self.oddball(Value::UNDEFINED);
        let result = self.call_constant(
            accessor,
            Invocation { new_target, receiver, arguments: value.into_iter().collect() },
        )?;
        Ok(value.unwrap_or(result))
    }

    /// As in V8, what an earlier check allowed counts for more than what this access has seen.
    fn expected_shapes_for_name(&mut self, object: NodeId, feedback: &AccessFeedback) -> Expected {
        match self.known_shapes(object).filter(|_| self.stable_shape(object).is_none()) {
            Some(shapes) => Expected { shapes: shapes.iter().collect(), migrate: false },
            None => self.expected_shapes(object, feedback),
        }
    }

    fn known_shapes(&self, object: NodeId) -> Option<ShapeSet> {
        let object = self.original(object);
        self.current.as_ref()?.shapes.iter().find(|known| known.0 == object).map(|known| known.1)
    }

    /// Where unknown code may have run, an object is still expected to have a shape that none has left.
    pub(super) fn forget_unstable_shapes(&mut self) {
        let Some(block) = &mut self.current else { return };
        let broker = &self.compilation.broker;
        block
            .shapes
            .retain(|known| known.1.iter().all(|shape| broker.holds(Assumption::StableShape { shape })));
    }

    pub(super) fn expected_shapes(&mut self, object: NodeId, feedback: &AccessFeedback) -> Expected {
        if let Some(shape) = self.stable_shape(object) {
            return Expected { shapes: vec![shape], migrate: false };
        }
        let known = self.known_shapes(object);
        if let Some(shapes) = known.filter(|shapes| shapes.as_slice().len() == 1 || feedback.megamorphic) {
            return Expected { shapes: shapes.iter().collect(), migrate: false };
        }
        if self.ty(object).is(Type::STRING) {
            return Expected { shapes: vec![Value::FLAT_STRING_SHAPE], migrate: false };
        }
        if feedback.megamorphic {
            self.remark(
                "megamorphic: too many shapes have come by to check for, so it is looked up each time",
            );
        }
        let mut expected = Expected { shapes: Vec::new(), migrate: self.unexplained_failures() > 0 };
        for &seen in &feedback.shapes {
            let shape = self.compilation.broker.updated_shape(seen);
            expected.migrate |= shape != seen;
            if !expected.shapes.contains(&shape) {
                expected.shapes.push(shape);
            }
        }
        expected
    }

    /// Groups the shapes that need the same action, and leaves out those that need the runtime.
    pub(super) fn plan_cases<T: PartialEq>(
        &mut self,
        expected: &Expected,
        mut plan: impl FnMut(&mut Self, Value) -> Option<Plan<T>>,
    ) -> Vec<Case<T>> {
        let mut cases: Vec<Case<T>> = Vec::new();
        for &shape in &expected.shapes {
            let is_receiver =
                self.compilation.broker.shape_facts(shape).instance_type >= InstanceType::FIRST_RECEIVER;
            let Some(plan) = plan(self, shape).filter(|_| is_receiver || primitive_class(shape).is_some())
            else {
                continue;
            };
            let action = self.adopt(plan);
            let alike =
                |case: &&mut Case<T>| case.action == action && primitive_class(case.shapes[0]).is_none();
            match cases.iter_mut().find(alike).filter(|_| is_receiver) {
                Some(case) => case.shapes.push(shape),
                None => cases.push(Case { shapes: vec![shape], action }),
            }
        }
        cases
    }

    /// Tests for each case in turn. The last is a guard, unless the runtime has cases of its own.
    pub(super) fn dispatch<T>(
        &mut self,
        object: NodeId,
        expected: &Expected,
        mut cases: Vec<Case<T>>,
        mut body: impl FnMut(&mut Self, NodeId, T) -> Built,
    ) -> Built {
        let covered: usize = cases.iter().map(|case| case.shapes.len()).sum();
        let all_receivers = expected.shapes.iter().all(|&shape| primitive_class(shape).is_none());
        if covered == expected.shapes.len() && all_receivers && expected.migrate && cases.len() > 1 {
            self.check_shapes(object, &expected.shapes, true);
        }
        let last = cases.pop_if(|_| covered == expected.shapes.len());
        let mut arms = Vec::new();
        let rest = cases.into_iter().try_for_each(|case| {
            let shapes = shape_set(&case.shapes);
            let (test, ty) = match primitive_class(case.shapes[0]) {
                Some(class) => (Op::ObjectIs(class), class.ty()),
                None => (Op::CompareMaps(shapes), Type::RECEIVER.with_shapes(Some(shapes))),
            };
            let matches = self.emit(test, &[object]);
            self.case(&mut arms, matches, |builder| {
                let checked = builder.pin(object, ty);
                body(builder, checked, case.action)
            })
        });
        let value = rest.and_then(|()| {
            let Some(case) = last else { return self.generic() };
            let checked = match primitive_class(case.shapes[0]) {
                Some(class) => self.check(object, class),
                None => self.check_shapes(object, &case.shapes, expected.migrate),
            };
            body(self, checked, case.action)
        });
        self.finish_arm(&mut arms, value);
        if all_receivers && covered > 0 {
            self.last_checked.insert(self.original(object), shape_set(&expected.shapes));
        }
        self.join(arms)
    }

    pub(super) fn check_shapes(&mut self, object: NodeId, shapes: &[Value], migrate: bool) -> NodeId {
        self.check_maps(object, shapes, if migrate { MapCheck::Migrating } else { MapCheck::Object })
    }

    pub(super) fn check_maps(&mut self, object: NodeId, shapes: &[Value], purpose: MapCheck) -> NodeId {
        if let Some(shape) = self.stable_shape(object).filter(|shape| shapes.contains(shape)) {
            self.compilation.assume(Assumption::StableShape { shape }, self.site());
            self.remark("no shape check: the shape is known, and no object has ever left it");
            return object;
        }
        let shapes = shape_set(shapes);
        let checked = self.guard(Op::CheckMaps(shapes, purpose), &[object]);
        self.learn_shapes(object, shapes);
        checked
    }

    pub(super) fn learn_shapes(&mut self, object: NodeId, shapes: ShapeSet) {
        let object = self.original(object);
        let Some(block) = &mut self.current else { return };
        block.shapes.retain(|known| known.0 != object);
        if block.shapes.len() == MAX_KNOWN_SHAPES {
            block.shapes.remove(0);
        }
        block.shapes.push((object, shapes));
    }

    pub(super) fn forget_shapes_of_aliases(&mut self, object: NodeId) {
        let (graph, object) = (&self.compilation.graph, self.original(object));
        if let Some(block) = &mut self.current {
            block.shapes.retain(|known| !graph.may_alias(known.0, object));
        }
    }
}

fn shape_set(shapes: &[Value]) -> ShapeSet {
    ShapeSet::collect(shapes.iter().copied()).expect("feedback holds no more shapes than a set does")
}

/// Numbers and strings come in several forms, so they are tested for by class.
fn primitive_class(shape: Value) -> Option<Class> {
    match shape {
        Value::HEAP_NUMBER_SHAPE => Some(Class::Number),
        Value::FLAT_STRING_SHAPE => Some(Class::String),
        _ => None,
    }
}
