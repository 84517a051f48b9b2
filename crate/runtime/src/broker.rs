//! The runtime's answers to a compiler.

use crate::feedback::Feedback;
use crate::scripts::BOUND;
use crate::speculation::{
    ArgumentsTemplate, Assumption, Broker, Callee, FieldRepresentation, FunctionFacts, Global, Load, Plan,
    ShapeFacts, Store,
};
use crate::{Attributes, ElementsKind, FunctionId, InstanceType, Property, Site, Slot, Value, Vm};
use bailout_bytecode::{ConstantIndex, Function, FunctionIndex};
use std::rc::Rc;

impl Broker for Vm {
    fn bytecode(&self, function: FunctionId) -> Rc<Function> {
        self.record(function).bytecode.clone().expect("only functions with bytecode are named to a compiler")
    }

    fn feedback(&self, site: Site) -> Feedback {
        self.feedback_at(site)
    }

    fn constant(&mut self, function: FunctionId, index: ConstantIndex) -> Value {
        // If the heap is full, the run has been stopped.
        self.ensure_constants(function)
            .map_or(Value::UNDEFINED, |()| self.record(function).constants[index.0 as usize])
    }

    fn nested_function(&mut self, parent: FunctionId, index: FunctionIndex) -> FunctionId {
        let function = self.sibling(parent, index);
        // Optimized code does not say when it makes a closure, so it counts as making several.
        (0..2).for_each(|_| self.count_closure(function));
        function
    }

    fn function_facts(&mut self, function: FunctionId) -> FunctionFacts {
        let record = self.record(function);
        let invocations =
            record.calls_before_feedback.map_or(0, |before| self.counters(function).calls - before);
        FunctionFacts {
            shared: record.shared,
            closure_shape: self.closure_shape(function),
            never_optimize: record.never_optimize,
            invocations: invocations.try_into().unwrap_or(u32::MAX),
            is_builtin: !self.is_user_function(function),
            inline: record.builtin.and_then(|builtin| builtin.inline),
            size_in_v8: Some(self.metered_size(function))
                .filter(|&size| size > 0 && self.is_user_function(function)),
        }
    }

    /// A built-in in JavaScript that was never called counts as native: compiling it for the
    /// optimizer's sake would number later functions differently in the checker's run.
    fn callee(&mut self, value: Value) -> Option<Callee> {
        let function = self.function_of(value)?;
        let record = self.record(function);
        Some(match record.builtin {
            _ if function == BOUND => Callee::Bound,
            Some(builtin) if record.bytecode.is_none() => Callee::Native(builtin.facts(function)),
            _ => Callee::Bytecode(function),
        })
    }

    fn read_field(&self, object: Value, offset: u32) -> Value {
        self.heap.field(object, offset)
    }

    fn number(&self, value: Value) -> Option<f64> {
        self.as_number(value)
    }

    fn tag_number(&mut self, number: f64) -> Option<Value> {
        self.heap.new_number(number).ok()
    }

    fn intern(&mut self, text: &str) -> Option<Value> {
        Vm::intern(self, text).ok()
    }

    fn view_bytes_key(&mut self) -> Option<Value> {
        self.private_name(crate::builtins::data_view::BYTES).ok().map(crate::Key::name)
    }

    fn describe(&self, value: Value) -> String {
        Vm::describe(self, value)
    }

    fn global_object(&self) -> Value {
        self.realm.global
    }

    fn shape_facts(&self, shape: Value) -> ShapeFacts {
        ShapeFacts {
            instance_type: self.heap.type_in(shape),
            elements_kind: self.heap.kind_in(shape),
            instance_size: self.heap.instance_size(shape),
            plain_elements: self.has_plain_elements(shape),
            is_literal: self.is_in_tree_of_literals(shape),
        }
    }

    fn updated_shape(&mut self, shape: Value) -> Value {
        let updated = self.heap.updated_shape(shape).unwrap_or(shape);
        self.note_shape_news();
        updated
    }

    fn object_literal_shape(&mut self, capacity: u16) -> Option<Value> {
        self.literal_shape(capacity).ok()
    }

    fn iterator_result_shape(&self) -> Value {
        self.realm.iterator_result_shape
    }

    fn array_shape(&self, kind: ElementsKind) -> Value {
        self.realm.array_shapes[kind.min(ElementsKind::Sparse) as usize]
    }

    fn arguments_template(&self, function: FunctionId) -> ArgumentsTemplate {
        let bytecode = Broker::bytecode(self, function);
        let hides_callee = bytecode.strict || !bytecode.simple_parameters;
        let [iterator, forbidden] = self.realm.arguments_fields;
        let shape = self.realm.arguments_shapes[usize::from(hides_callee)];
        ArgumentsTemplate {
            shape,
            forbidden_callee: hides_callee.then_some(forbidden),
            iterator,
            iterator_key: self.names.iterator.name(),
        }
    }

    fn plan_construct(&mut self, callee: Value, new_target: Value) -> Option<Plan<Value>> {
        if !self.needs_receiver(callee) {
            return None;
        }
        let plan = self.plan_prototype_property(new_target)?;
        Some(Plan { action: self.initial_shape(new_target, plan.action).ok()?, ..plan })
    }

    fn plan_instance_of(&mut self, constructor: Value) -> Option<Plan<Value>> {
        let mut plan =
            self.plan_instance_prototype(constructor).filter(|_| self.holds(Assumption::NoProxies))?;
        plan.assumptions.push(Assumption::NoProxies);
        Some(plan)
    }

    fn global(&mut self, name: Value) -> Option<Global> {
        self.find_global(name)
    }

    fn plan_load(&mut self, shape: Value, key: Value) -> Option<Plan<Load>> {
        self.make_load_plan(shape, key)
    }

    fn plan_store(&mut self, shape: Value, key: Value, define: bool) -> Option<Plan<Store>> {
        let plan = self.make_store_plan(shape, key, define)?;
        // No new object gets a deprecated shape, so a guard for such a class could only fail.
        let outdated = plan.assumptions.iter().find_map(|&assumption| match assumption {
            Assumption::FieldClass { owner } => {
                self.heap.shape(self.heap.shape(owner).field_type.class?).deprecated.then_some(owner)
            }
            _ => None,
        });
        let Some(owner) = outdated else { return Some(plan) };
        self.forget_class(owner).ok()?;
        self.make_store_plan(shape, key, define)
    }

    fn plan_constant_property(&mut self, object: Value, key: Value) -> Option<Plan<Value>> {
        if self.is_lazy_name(key) {
            self.materialize_function(object).ok()?;
        }
        if !self.is_watched(object) {
            return None;
        }
        let Plan { action: Load::Constant(action), mut assumptions } =
            self.make_load_plan(self.shape_of(object), key)?
        else {
            return None;
        };
        // No check of the object's shape stands in front of this plan.
        if self.peek_own(object, key).is_none() {
            assumptions.push(Assumption::PrototypeOf { object });
        }
        Some(Plan { action, assumptions })
    }

    fn constant_element(&mut self, object: Value, index: u32) -> Option<Value> {
        if self.is_string(object) {
            let unit = *self.units(self.heap.as_flat(object)?).get(index as usize)?;
            return self.heap.new_string(&[unit]).ok();
        }
        if !matches!(self.instance_type(object), InstanceType::Array | InstanceType::Object) {
            return None;
        }
        let Property { slot: Slot::Data(value), attributes } =
            self.scope(|vm| vm.own_element(object, index)).ok()??
        else {
            return None;
        };
        (!attributes.intersects(Attributes::WRITABLE | Attributes::CONFIGURABLE)).then_some(value)
    }

    fn holds(&self, assumption: Assumption) -> bool {
        match assumption {
            Assumption::NoElementsOnPrototypes => self.assumptions.no_elements_on_prototypes,
            Assumption::FixedBuffers => self.assumptions.fixed_buffers,
            Assumption::ArrayIteration => self.assumptions.array_iteration,
            Assumption::NoProxies => !self.assumptions.has_proxies,
            Assumption::NotDeprecated { shape } => !self.heap.shape(shape).deprecated,
            Assumption::FieldRepresentation { owner } => {
                self.heap.shape(owner).field_type.representation != FieldRepresentation::Tagged
            }
            Assumption::FieldClass { owner } => self.heap.shape(owner).field_type.class.is_some(),
            Assumption::ConstantField { owner } => self.heap.shape(owner).field_type.is_constant,
            Assumption::StableShape { shape } => self.heap.shape(shape).is_stable(),
            Assumption::ArraySpecies => self.assumptions.array_species,
            Assumption::Global { .. }
            | Assumption::Property { .. }
            | Assumption::Unchanged { .. }
            | Assumption::PrototypeOf { .. } => true,
            Assumption::ElementsKind { site } => {
                self.allocation_sites.kind(site).is_some_and(ElementsKind::holds_smis)
            }
        }
    }
}

impl Vm {
    /// The prototype that `instanceof` looks for, whatever may lie on the way to it.
    pub(crate) fn plan_instance_prototype(&mut self, constructor: Value) -> Option<Plan<Value>> {
        let mut plan =
            self.plan_prototype_property(constructor).filter(|_| self.bound_target(constructor).is_none())?;
        let test = self.plan_constant_property(constructor, self.names.has_instance.name())?;
        plan.assumptions.extend(test.assumptions);
        let ordinary = self.peek_own(self.realm.function_prototype, self.names.has_instance.name());
        (test.action.is_undefined() || Some(test.action) == ordinary).then_some(plan)
    }

    fn plan_prototype_property(&mut self, constructor: Value) -> Option<Plan<Value>> {
        if !self.is_callable(constructor) {
            return None;
        }
        self.plan_constant_property(constructor, self.names.prototype.name())
            .filter(|plan| self.is_receiver(plan.action))
    }
}
