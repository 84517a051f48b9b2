//! Objects, arrays, closures and contexts, allocated inline.

use super::{Builder, Built};
use crate::ir::{Allocation, Class, NodeId, Op, Reason, ShapeSet};
use crate::types::Kinds;
use bailout_bytecode::{FunctionIndex, FunctionKind};
use bailout_heap::Value;
use bailout_heap::layout::{ElementsKind, WORD, object};
use bailout_speculation::feedback::{CallTarget, Feedback};
use bailout_speculation::{Assumption, Callee};

/// The runtime makes whatever has more items than this.
const MAX_INLINE_ITEMS: usize = 48;

impl Builder<'_, '_> {
    pub(super) fn create_object(&mut self, capacity: u16) -> Built {
        match self.compilation.broker.object_literal_shape(capacity) {
            Some(shape) => Ok(self.allocate_object(shape)),
            None => self.harmless_generic(),
        }
    }

    pub(super) fn create_this(&mut self, callee: NodeId, new_target: NodeId) -> Built {
        let target = self.call_target(Reason::UnreachedConstruct)?;
        let expected = match (self.heap_constant(callee), target) {
            (Some(constructor), _) | (None, CallTarget::Closure(constructor)) => constructor,
            _ => return self.generic(),
        };
        let is_constant = self.heap_constant(callee).is_some();
        let constructs_itself = self.original(callee) == self.original(new_target);
        let known_target = if constructs_itself { Some(expected) } else { self.heap_constant(new_target) };
        let broker = &mut *self.compilation.broker;
        if is_constant
            && matches!(broker.callee(expected), Some(Callee::Native(builtin)) if builtin.is_constructor)
        {
            return Ok(self.oddball(Value::HOLE));
        }
        let is_derived = matches!(broker.callee(expected),
            Some(Callee::Bytecode(function)) if broker.bytecode(function).kind == FunctionKind::DerivedConstructor);
        let plan =
            known_target.filter(|_| !is_derived).and_then(|target| broker.plan_construct(expected, target));
        if !is_derived && plan.is_none() {
            return self.generic();
        }
        self.check_value(callee, expected, Reason::WrongCallTarget);
        Ok(match plan {
            Some(plan) => {
                let shape = self.adopt(plan);
                self.allocate_object(shape)
            }
            None => self.oddball(Value::HOLE),
        })
    }

    pub(super) fn create_iterator_result(&mut self, value: NodeId, done: bool) -> NodeId {
        let shape = self.compilation.broker.iterator_result_shape();
        let mut fields = self.blank_fields(shape);
        fields[..2].copy_from_slice(&[value, self.oddball(Value::boolean(done))]);
        let no_elements = self.constant(Value::EMPTY_FIXED_ARRAY);
        self.allocate_receiver(Allocation::Object, shape, no_elements, &fields)
    }

    fn blank_fields(&mut self, shape: Value) -> Vec<NodeId> {
        let size = self.compilation.broker.shape_facts(shape).instance_size;
        vec![self.oddball(Value::UNDEFINED); ((size - object::HEADER_SIZE) / WORD) as usize]
    }

    fn allocate_object(&mut self, shape: Value) -> NodeId {
        let fields = self.blank_fields(shape);
        let no_elements = self.constant(Value::EMPTY_FIXED_ARRAY);
        self.allocate_receiver(Allocation::Object, shape, no_elements, &fields)
    }

    fn allocate_receiver(
        &mut self,
        allocation: Allocation,
        shape: Value,
        elements: NodeId,
        rest: &[NodeId],
    ) -> NodeId {
        let header = [self.constant(shape), self.constant(Value::EMPTY_FIXED_ARRAY), elements];
        let object = self.emit(Op::Allocate(allocation), &[&header, rest].concat());
        self.learn_shapes(object, ShapeSet::one(shape));
        object
    }

    fn allocate_items(&mut self, allocation: Allocation, shape: Value, items: &[NodeId]) -> NodeId {
        if items.is_empty() {
            return self.constant(Value::EMPTY_FIXED_ARRAY);
        }
        let header = [self.constant(shape), self.number(items.len() as u32)];
        self.emit(Op::Allocate(allocation), &[&header, items].concat())
    }

    pub(super) fn create_array(&mut self, values: &[NodeId]) -> Built {
        let Feedback::ArrayLiteral(kind) = self.feedback() else { return self.harmless_generic() };
        let is_hole = |builder: &Self, value: NodeId| builder.ty(value).only(Kinds::HOLE);
        let has_holes = values.iter().any(|&value| is_hole(self, value));
        let needs_checks = (kind.holds_smis() || kind.holds_doubles()) && !values.is_empty();
        let unsuited =
            values.len() > MAX_INLINE_ITEMS || (has_holes && (kind.holds_doubles() || !kind.is_holey()));
        if unsuited || (needs_checks && !self.may_speculate(0)) {
            return self.harmless_generic();
        }
        self.rely_on_site();
        let checked =
            |&value: &NodeId| if is_hole(self, value) { value } else { self.check_element(value, kind) };
        let items: Vec<NodeId> = values.iter().map(checked).collect();
        Ok(self.allocate_array(kind, &items))
    }

    /// The code would be right with any kind, so V8 gives it up only to stop making arrays of Smis that do not stay so.
    pub(super) fn rely_on_site(&mut self) {
        let assumption = Assumption::ElementsKind { site: self.site() };
        if self.compilation.broker.holds(assumption) {
            self.compilation.assume(assumption, self.site());
        }
    }

    pub(super) fn allocate_array(&mut self, kind: ElementsKind, items: &[NodeId]) -> NodeId {
        let elements = if kind.holds_doubles() {
            self.allocate_items(Allocation::DoubleElements, Value::DOUBLE_ARRAY_SHAPE, items)
        } else {
            self.allocate_items(Allocation::Elements, Value::FIXED_ARRAY_SHAPE, items)
        };
        let (shape, length) = (self.compilation.broker.array_shape(kind), self.number(items.len() as u32));
        self.allocate_receiver(Allocation::Array, shape, elements, &[length])
    }

    /// Undefined for a plain array, without a look at its `constructor`.
    pub(super) fn array_species(&mut self, array: NodeId) -> Option<NodeId> {
        let shapes = *self.last_checked.get(&self.original(array))?;
        let are_plain = shapes.iter().all(|shape| self.plain_array_kind(shape).is_some());
        if !are_plain || !self.compilation.broker.holds(Assumption::ArraySpecies) {
            return None;
        }
        self.compilation.assume(Assumption::ArraySpecies, self.site());
        self.check_shapes(array, shapes.as_slice(), false);
        Some(self.oddball(Value::UNDEFINED))
    }

    /// Makes sure that an array of this kind can hold the value.
    pub(super) fn check_element(&mut self, value: NodeId, kind: ElementsKind) -> NodeId {
        match kind {
            _ if kind.holds_smis() => self.check(value, Class::Smi),
            _ if kind.holds_doubles() => self.speculate_number(value),
            _ => value,
        }
    }

    pub(super) fn create_rest(&mut self, start: u16) -> Built {
        let Some(call) = &self.frame().inlined else { return self.harmless_generic() };
        let rest: Vec<NodeId> = call.arguments.iter().skip(start.into()).copied().collect();
        Ok(self.allocate_array(ElementsKind::PackedObject, &rest))
    }

    /// Only an inlined call's arguments are known. The runtime reads the others off the stack.
    pub(super) fn create_arguments(&mut self) -> Built {
        let Some(call) = &self.frame().inlined else { return self.harmless_generic() };
        let (values, template) =
            (call.arguments.clone(), self.compilation.broker.arguments_template(self.site().function));
        let elements = self.allocate_items(Allocation::Elements, Value::FIXED_ARRAY_SHAPE, &values);
        let callee =
            template.forbidden_callee.map_or(self.frame().callee, |accessors| self.constant(accessors));
        let mut fields = self.blank_fields(template.shape);
        fields[..3].copy_from_slice(&[
            self.number(values.len() as u32),
            callee,
            self.constant(template.iterator),
        ]);
        let arguments = self.allocate_receiver(Allocation::Object, template.shape, elements, &fields);
        self.arguments_objects.insert(arguments, (template.shape, values.len()));
        Ok(arguments)
    }

    pub(super) fn create_context(&mut self, parent: NodeId, slots: u16) -> Built {
        if usize::from(slots) > MAX_INLINE_ITEMS {
            return self.harmless_generic();
        }
        let mut items = vec![self.oddball(Value::HOLE); 1 + usize::from(slots)];
        items[0] = parent;
        Ok(self.allocate_items(Allocation::Context, Value::CONTEXT_SHAPE, &items))
    }

    pub(super) fn create_closure(&mut self, context: NodeId, index: FunctionIndex) -> NodeId {
        let function = self.compilation.broker.nested_function(self.site().function, index);
        let facts = self.compilation.broker.function_facts(function);
        let no_elements = self.constant(Value::EMPTY_FIXED_ARRAY);
        let rest = [context, self.constant(facts.shared), self.oddball(Value::HOLE)];
        let closure = self.allocate_receiver(Allocation::Closure, facts.closure_shape, no_elements, &rest);
        self.closures.insert(closure, function);
        closure
    }
}
