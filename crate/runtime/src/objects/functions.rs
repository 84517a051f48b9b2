//! Function objects, and the objects that they construct.
//!
//! A closure is born with no properties, so that making one is a few stores. Its `length`, `name`
//! and `prototype` are made when somebody first needs one of them.

use super::creation::SPARE_FIELDS;
use crate::natives::Role;
use crate::scripts::BOUND;
use crate::{Arguments, Attributes, FunctionId, InstanceType, Key, Property, Result, Value, Vm};
use bailout_bytecode::coroutine::Resumable;
use bailout_bytecode::{Function, FunctionKind};
use bailout_heap::Root;
use bailout_heap::layout::{SHAPE, function};

/// A bound function's context is a fixed array of its target, its receiver and its arguments.
const BOUND_TARGET: u32 = 0;

impl Vm {
    pub fn is_constructor(&self, value: Value) -> bool {
        let targets = std::iter::successors(Some(value), |&bound| self.bound_target(bound));
        let target = targets.take(1 << 20).last().unwrap_or(value);
        if self.is_proxy(target) {
            return self.proxy_is_constructor(target);
        }
        let Some(function) = self.function_of(target) else { return false };
        match self.record(function).builtin {
            Some(builtin) => builtin.role == Role::Constructor,
            None => self.program_function(function).is_some_and(|bytecode| {
                matches!(
                    bytecode.kind,
                    FunctionKind::Ordinary | FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor
                )
            }),
        }
    }

    pub fn is_class(&self, value: Value) -> bool {
        matches!(self.kind_of(value), Some(FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor))
    }

    /// `None` for a built-in or bound function.
    pub fn function_source(&self, value: Value) -> Option<&str> {
        let function = self.function_of(value)?;
        self.source_text(function, self.program_function(function)?.span)
    }

    /// Read without any side effect.
    pub fn function_name(&self, value: Value) -> String {
        match self.peek_own(value, self.names.name.name()) {
            Some(name) if self.is_string(name) => self.text(name),
            _ => self.function_of(value).map(|function| self.declared_name(function)).unwrap_or_default(),
        }
    }

    /// What `bind` makes.
    pub fn new_bound_function(&mut self, target: Value, this: Value, arguments: &[Value]) -> Result<Value> {
        let parts = self.make(|heap| heap.new_fixed_array(&[&[target, this], arguments].concat()))?;
        let bound = self.new_closure(BOUND, parts)?;
        let root = Root { prototype: self.get_prototype(target)?, lazy: false, ..self.root_of(bound) };
        let shape = self.root_shape(root)?;
        self.heap.set_field(bound, SHAPE, shape);
        let mut length = 0.0;
        if self.find_own(target, self.names.length)?.is_some() {
            let of_target = self.get(target, self.names.length)?;
            if self.is_number(of_target) {
                length = (self.to_integer(of_target)? - arguments.len() as f64).max(0.0);
            }
        }
        let (length, prefix, name) =
            (self.number(length)?, self.intern("bound ")?, self.get(target, self.names.name)?);
        let name = if self.is_string(name) { self.concat(prefix, name)? } else { prefix };
        self.define_value(bound, self.names.length, length, Attributes::CONFIGURABLE)?;
        self.define_value(bound, self.names.name, name, Attributes::CONFIGURABLE)?;
        Ok(bound)
    }

    pub(crate) fn bound_target(&self, value: Value) -> Option<Value> {
        (self.function_of(value)? == BOUND)
            .then(|| self.heap.item(self.heap.field(value, function::CONTEXT), BOUND_TARGET))
    }

    pub(crate) fn new_closure(&mut self, function: FunctionId, context: Value) -> Result<Value> {
        self.count_closure(function);
        let closure = self.new_object_of_shape(self.closure_shape(function))?;
        let shared = self.record(function).shared;
        self.heap.set_field(closure, function::CONTEXT, context);
        self.heap.set_field(closure, function::SHARED, shared);
        self.heap.set_field(closure, function::PROTOTYPE, Value::HOLE);
        Ok(closure)
    }

    /// The shape that the function's closures are born with.
    pub(crate) fn closure_shape(&self, function: FunctionId) -> Value {
        let kind = self.program_function(function).and_then(|bytecode| bytecode.resumable);
        kind.map_or(self.realm.closure_shape, |kind| self.realm.resumable_shapes[kind as usize])
    }

    pub(crate) fn resumable_kind(&self, value: Value) -> Option<Resumable> {
        self.program_function(self.function_of(value)?)?.resumable
    }

    pub(crate) fn lazy_function_shape(&mut self, prototype: Value) -> Result<Value> {
        self.root_shape(Root { lazy: true, ..Root::new(InstanceType::Function, prototype, 1) })
    }

    pub(crate) fn is_lazy_name(&self, name: Value) -> bool {
        [self.names.length, self.names.name, self.names.prototype].contains(&Key::Name(name))
    }

    /// Gives a function that is still lazy its properties, and a shape of its own.
    #[inline]
    pub(crate) fn materialize_function(&mut self, object: Value) -> Result<()> {
        match self.function_of(object) {
            Some(function) if self.root_of(object).lazy => self.add_function_properties(object, function),
            _ => Ok(()),
        }
    }

    /// Sets `prototype` of a constructor and `constructor` of that prototype.
    pub(crate) fn link_prototype(
        &mut self,
        constructor: Value,
        prototype: Value,
        attributes: Attributes,
    ) -> Result<()> {
        self.materialize_function(constructor)?;
        self.add_prototype_property(constructor, prototype, attributes)?;
        self.define_value(prototype, self.names.constructor, constructor, Attributes::HIDDEN)
    }

    /// Whether `new` must make the receiver before it calls this constructor.
    pub(crate) fn needs_receiver(&self, constructor: Value) -> bool {
        matches!(self.kind_of(constructor), Some(FunctionKind::Ordinary | FunctionKind::BaseConstructor))
    }

    /// The receiver for a constructor, or the hole if it makes its own.
    pub(crate) fn create_this(&mut self, callee: Value, new_target: Value) -> Result<Value> {
        if !self.needs_receiver(callee) {
            return Ok(Value::HOLE);
        }
        let prototype = self.prototype_for(new_target, self.realm.object_prototype)?;
        let shape = self.initial_shape(new_target, prototype)?;
        self.new_object_of_shape(shape)
    }

    /// With room for what the constructor and those of its base classes seem to assign.
    pub(crate) fn initial_shape(&mut self, new_target: Value, prototype: Value) -> Result<Value> {
        let expected = self.expected_properties(new_target);
        let fields = if expected == 0 { SPARE_FIELDS } else { expected };
        self.root_shape(Root::new(InstanceType::Object, prototype, fields))
    }

    pub(super) fn expected_properties(&self, constructor: Value) -> u16 {
        let constructors =
            self.chain(constructor).filter_map(|link| self.program_function(self.function_of(link)?));
        constructors.fold(0, |sum, bytecode| sum.saturating_add(bytecode.expected_properties))
    }

    pub(crate) fn declared_name(&self, function: FunctionId) -> String {
        match self.record(function).builtin {
            Some(builtin) => builtin.name(),
            None => self.frame_name(function).to_owned(),
        }
    }

    pub(crate) fn declared_length(&self, function: FunctionId) -> u16 {
        let builtin_length = self.record(function).builtin.map(|builtin| builtin.length);
        builtin_length.or(self.program_function(function).map(|bytecode| bytecode.length)).unwrap_or(0)
    }

    /// If the closure gets a `prototype`: what that inherits from, and whether it has a `constructor`.
    pub(crate) fn plan_of_prototype(&self, closure: Value) -> Option<(Value, bool)> {
        match self.resumable_kind(closure) {
            _ if self.kind_of(closure) == Some(FunctionKind::Ordinary) => {
                Some((self.realm.object_prototype, true))
            }
            Some(Resumable::Async) | None => None,
            Some(kind) => Some((self.generator_prototype(kind), false)),
        }
    }

    /// The bytecode of any function but an installed built-in.
    fn program_function(&self, function: FunctionId) -> Option<&Function> {
        let record = self.record(function);
        record.bytecode.as_deref().filter(|_| record.builtin.is_none())
    }

    fn add_prototype_property(
        &mut self,
        function: Value,
        prototype: Value,
        attributes: Attributes,
    ) -> Result<()> {
        self.heap.reuse_slot(function, 0);
        self.add_named(function, self.names.prototype.name(), Property::data(prototype, attributes))
    }

    pub(crate) fn kind_of(&self, value: Value) -> Option<FunctionKind> {
        Some(self.program_function(self.function_of(value)?)?.kind)
    }

    /// A snapshot foretells these, in `future_properties`.
    fn add_function_properties(&mut self, object: Value, function: FunctionId) -> Result<()> {
        self.watch_with_root(object, Root { lazy: false, ..self.root_of(object) })?;
        // The one field in the object is kept for `prototype`.
        self.heap.reserve_slot(object);
        let length = self.declared_length(function);
        let name = self.intern(&self.declared_name(function))?;
        for (key, value) in [(self.names.length, Value::smi(length.into())), (self.names.name, name)] {
            self.add_named(object, key.name(), Property::data(value, Attributes::CONFIGURABLE))?;
        }
        let Some((parent, has_constructor)) = self.plan_of_prototype(object) else { return Ok(()) };
        let prototype = self.new_prototype(parent)?;
        if has_constructor {
            self.link_prototype(object, prototype, Attributes::WRITABLE)
        } else {
            self.add_prototype_property(object, prototype, Attributes::WRITABLE)
        }
    }
}

pub(crate) fn call_bound_function(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let parts = vm.heap.field(call.callee, function::CONTEXT);
    let bound = (0..vm.heap.capacity(parts).min(1 << 20)).map(|index| vm.heap.item(parts, index));
    let all: smallvec::SmallVec<[Value; 8]> = bound.chain(call.values.iter().copied()).collect();
    let &[target, this, ref arguments @ ..] = all.as_slice() else {
        return Err(vm.corrupt("a bound function has no target"));
    };
    match call.new_target {
        Value::UNDEFINED => vm.tail_call(target, this, arguments),
        new_target => {
            vm.construct(target, arguments, if new_target == call.callee { target } else { new_target })
        }
    }
}
