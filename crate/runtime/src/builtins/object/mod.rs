//! `Object` and `Object.prototype`.

pub mod descriptor;

use super::date::Date;
use super::iterator::Yields;
use super::support::{define_named, invoke, require_receiver};
use crate::speculation::Inline;
use crate::{
    Arguments, Attributes, Builtin, Descriptor, InstanceType, Key, Property, Result, Slot, Value, View, Vm,
};
use smallvec::SmallVec;

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("Object.assign", 2, assign),
    Builtin::native("Object.create", 2, create),
    Builtin::native("Object.defineProperties", 2, descriptor::define_properties),
    Builtin::native("Object.defineProperty", 3, descriptor::define_property),
    Builtin::native("Object.entries", 1, |vm, call| list_enumerable(vm, call.get(0), Yields::Entries)),
    Builtin::native("Object.freeze", 1, |vm, call| restrict(vm, call.get(0), Vm::freeze)),
    Builtin::native("Object.fromEntries", 1, from_entries),
    Builtin::native("Object.getOwnPropertyDescriptor", 2, descriptor::get_own_property_descriptor),
    Builtin::native("Object.getOwnPropertyDescriptors", 1, descriptor::get_own_property_descriptors),
    Builtin::native("Object.getOwnPropertyNames", 1, |vm, call| list_own(vm, call.get(0), false)),
    Builtin::native("Object.getOwnPropertySymbols", 1, |vm, call| list_own(vm, call.get(0), true)),
    Builtin::native("Object.getPrototypeOf", 1, |vm, call| prototype_of(vm, call.get(0)))
        .inlined(Inline::PrototypeOfArgument),
    Builtin::native("Object.hasOwn", 2, has_own),
    Builtin::native("Object.is", 2, |vm, call| vm.same_value(call.get(0), call.get(1)).map(Value::boolean)),
    Builtin::native("Object.isExtensible", 1, |vm, call| {
        Ok(Value::boolean(vm.is_receiver(call.get(0)) && vm.is_extensible(call.get(0))?))
    }),
    Builtin::native("Object.isFrozen", 1, |vm, call| forbids(vm, call.get(0), Attributes::HIDDEN)),
    Builtin::native("Object.isSealed", 1, |vm, call| forbids(vm, call.get(0), Attributes::CONFIGURABLE)),
    Builtin::native("Object.keys", 1, |vm, call| list_enumerable(vm, call.get(0), Yields::Keys)),
    Builtin::native("Object.preventExtensions", 1, |vm, call| {
        restrict(vm, call.get(0), Vm::prevent_extensions)
    }),
    Builtin::native("Object.seal", 1, |vm, call| restrict(vm, call.get(0), Vm::seal)),
    Builtin::native("Object.setPrototypeOf", 2, set_prototype_of),
    Builtin::native("Object.values", 1, |vm, call| list_enumerable(vm, call.get(0), Yields::Values)),
];

const METHODS: &[Builtin] = &[
    Builtin::native("Object.prototype.__defineGetter__", 2, |vm, call| {
        descriptor::define_accessor(vm, call, true)
    }),
    Builtin::native("Object.prototype.__defineSetter__", 2, |vm, call| {
        descriptor::define_accessor(vm, call, false)
    }),
    Builtin::native("Object.prototype.hasOwnProperty", 1, |vm, call| {
        Ok(Value::boolean(own_property_of_this(vm, call)?.is_some()))
    }),
    Builtin::native("Object.prototype.__lookupGetter__", 1, |vm, call| {
        descriptor::find_accessor(vm, call, true)
    }),
    Builtin::native("Object.prototype.__lookupSetter__", 1, |vm, call| {
        descriptor::find_accessor(vm, call, false)
    }),
    Builtin::native("Object.prototype.isPrototypeOf", 1, is_prototype_of),
    Builtin::native("Object.prototype.propertyIsEnumerable", 1, |vm, call| {
        Ok(Value::boolean(own_property_of_this(vm, call)?.is_some_and(is_listed)))
    }),
    Builtin::native("Object.prototype.toString", 0, to_string),
    Builtin::native("Object.prototype.valueOf", 0, |vm, call| vm.to_object(call.this)),
    Builtin::native("Object.prototype.toLocaleString", 0, |vm, call| {
        let receiver = require_receiver(vm, call)?;
        invoke(vm, receiver, "toString", &[])
    }),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.realm.object_prototype;
    let constructor = vm.install_constructor(Builtin::constructor("Object", 1, construct), prototype)?;
    vm.install(constructor, FUNCTIONS)?;
    vm.install(prototype, METHODS)?;
    let getter = Builtin::native("Object.prototype.get __proto__", 0, |vm, call| prototype_of(vm, call.this))
        .inlined(Inline::PrototypeOfReceiver);
    let accessor = Descriptor {
        getter: Some(vm.new_builtin(getter)?),
        setter: Some(vm.new_builtin(Builtin::native("Object.prototype.set __proto__", 1, set_proto))?),
        configurable: Some(true),
        ..Descriptor::default()
    };
    vm.define(prototype, vm.names.proto, accessor)
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !call.new_target.is_undefined() && call.new_target != call.callee {
        let prototype = vm.prototype_for(call.new_target, vm.realm.object_prototype)?;
        return vm.new_object_with_prototype(prototype);
    }
    if call.get(0).is_nullish() { vm.new_object() } else { vm.to_object(call.get(0)) }
}

fn assign(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let target = vm.to_object(call.get(0))?;
    for &source in call.rest(1).iter().filter(|source| !source.is_nullish()) {
        let source = vm.to_object(source)?;
        let (shape, fields) = (vm.shape_of(source), vm.plain_fields(source));
        let keys = match &fields {
            Some(fields) => fields.entries().iter().map(|&(name, _)| Key::Name(name)).collect(),
            None => vm.own_keys(source)?,
        };
        for key in keys {
            // A setter may change the source.
            let is_as_listed = fields.is_some() && vm.shape_of(source) == shape;
            if is_as_listed {
                vm.poll()?;
            }
            if is_as_listed || is_enumerable(vm, source, key)? {
                let value = vm.get(source, key)?;
                if let Key::Name(name) = key {
                    vm.expect_computed_name(target, name)?;
                }
                vm.set(target, key, value)?;
            }
        }
    }
    Ok(target)
}

fn create(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let prototype = checked_prototype(vm, call.get(0))?;
    let object = vm.new_object_with_prototype(prototype)?;
    if !call.get(1).is_undefined() {
        descriptor::define_all(vm, object, call.get(1))?;
    }
    Ok(object)
}

fn from_entries(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if call.get(0).is_nullish() {
        return Err(vm.type_error("undefined is not iterable"));
    }
    let object = vm.new_object()?;
    vm.iterate(call.get(0), &mut |vm, entry| {
        let [key, value] = read_entry(vm, entry)?;
        let key = vm.to_key(key)?;
        vm.define_value(object, key, value, Attributes::ALL)
    })?;
    Ok(object)
}

pub fn read_entry(vm: &mut Vm, entry: Value) -> Result<[Value; 2]> {
    if !vm.is_receiver(entry) {
        return Err(vm.type_error(format!("Iterator value {} is not an entry object", vm.display(entry))));
    }
    Ok([vm.get(entry, Key::Index(0))?, vm.get(entry, Key::Index(1))?])
}

fn list_enumerable(vm: &mut Vm, value: Value, yields: Yields) -> Result<Value> {
    let object = vm.to_object(value)?;
    let mut items = SmallVec::<[Value; 16]>::new();
    if let Some(fields) = vm.plain_fields(object) {
        for &field in fields.entries() {
            vm.poll()?;
            items.push(item(vm, Key::Name(field.0), yields, |vm| fields.get(vm, object, field))?);
        }
        return vm.new_array(&items);
    }
    // A getter may delete or hide a later property, so each is looked at only in its turn.
    for key in vm.own_keys(object)? {
        if !is_symbol_key(vm, key) && is_enumerable(vm, object, key)? {
            items.push(item(vm, key, yields, |vm| vm.get(object, key))?);
        }
    }
    vm.new_array(&items)
}

#[inline]
fn item(
    vm: &mut Vm,
    key: Key,
    yields: Yields,
    value: impl FnOnce(&mut Vm) -> Result<Value>,
) -> Result<Value> {
    match yields {
        Yields::Keys => vm.key_value(key),
        Yields::Values => value(vm),
        Yields::Entries => {
            let pair = [vm.key_value(key)?, value(vm)?];
            vm.new_array(&pair)
        }
    }
}

fn list_own(vm: &mut Vm, value: Value, symbols: bool) -> Result<Value> {
    let object = vm.to_object(value)?;
    let mut keys = vm.own_keys(object)?;
    keys.retain(|&key| is_symbol_key(vm, key) == symbols);
    let names = keys.into_iter().map(|key| vm.key_value(key)).collect::<Result<Vec<_>>>()?;
    vm.new_array(&names)
}

/// What `Object.keys` lists.
pub fn enumerable_names(vm: &mut Vm, object: Value) -> Result<Vec<Key>> {
    let mut names = Vec::new();
    for key in vm.own_keys(object)? {
        if !is_symbol_key(vm, key) && is_enumerable(vm, object, key)? {
            names.push(key);
        }
    }
    Ok(names)
}

pub fn is_symbol_key(vm: &Vm, key: Key) -> bool {
    matches!(key, Key::Name(name) if vm.is_symbol(name))
}

pub fn is_enumerable(vm: &mut Vm, object: Value, key: Key) -> Result<bool> {
    vm.poll()?;
    Ok(vm.own_property(object, key)?.is_some_and(is_listed))
}

fn is_listed(property: Property) -> bool {
    property.attributes.contains(Attributes::ENUMERABLE)
}

fn has_own(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let object = vm.to_object(call.get(0))?;
    let key = vm.to_key(call.get(1))?;
    Ok(Value::boolean(vm.own_property(object, key)?.is_some()))
}

fn own_property_of_this(vm: &mut Vm, call: &Arguments) -> Result<Option<Property>> {
    let key = vm.to_key(call.get(0))?;
    let object = vm.to_object(call.this)?;
    vm.own_property(object, key)
}

fn restrict(vm: &mut Vm, value: Value, restriction: fn(&mut Vm, Value) -> Result<()>) -> Result<Value> {
    if vm.is_receiver(value) {
        restriction(vm, value)?;
    }
    Ok(value)
}

/// Whether no property can be added, and none has one of these attributes.
fn forbids(vm: &mut Vm, value: Value, attributes: Attributes) -> Result<Value> {
    if !vm.is_receiver(value) || vm.is_extensible(value)? {
        return Ok(Value::boolean(!vm.is_receiver(value)));
    }
    for key in vm.own_keys(value)? {
        let Some(property) = vm.own_property(value, key)? else { continue };
        let relevant = match property.slot {
            Slot::Data(_) => attributes,
            Slot::Accessor { .. } => Attributes::CONFIGURABLE,
        };
        if property.attributes.intersects(relevant) {
            return Ok(Value::FALSE);
        }
    }
    Ok(Value::TRUE)
}

fn prototype_of(vm: &mut Vm, value: Value) -> Result<Value> {
    let object = vm.to_object(value)?;
    vm.get_prototype(object)
}

fn set_prototype_of(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let object = call.get(0);
    if object.is_nullish() {
        return Err(vm.type_error("Object.setPrototypeOf called on null or undefined"));
    }
    let prototype = checked_prototype(vm, call.get(1))?;
    if vm.is_receiver(object) {
        vm.set_prototype(object, prototype)?;
    }
    Ok(object)
}

fn set_proto(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (object, prototype) = (require_receiver(vm, call)?, call.get(0));
    if vm.is_receiver(object) && (prototype == Value::NULL || vm.is_receiver(prototype)) {
        vm.set_prototype(object, prototype)?;
    }
    Ok(Value::UNDEFINED)
}

pub fn checked_prototype(vm: &mut Vm, value: Value) -> Result<Value> {
    if value == Value::NULL || vm.is_receiver(value) {
        return Ok(value);
    }
    Err(vm.type_error(format!("Object prototype may only be an Object or null: {}", vm.display(value))))
}

fn is_prototype_of(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_receiver(call.get(0)) {
        return Ok(Value::FALSE);
    }
    let prototype = vm.to_object(call.this)?;
    vm.is_instance(call.get(0), prototype).map(Value::boolean)
}

pub fn to_string(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if call.this.is_nullish() {
        return vm.intern(if call.this == Value::NULL { "[object Null]" } else { "[object Undefined]" });
    }
    let object = vm.to_object(call.this)?;
    let (is_array, tag) = (vm.counts_as_array(object)?, vm.get(object, vm.names.to_string_tag)?);
    if vm.is_string(tag) {
        let (opening, closing) = (vm.intern("[object ")?, vm.intern("]")?);
        let opened = vm.concat(opening, tag)?;
        return vm.concat(opened, closing);
    }
    let class = match (vm.instance_type(object), vm.wrapped_value(object).map(|value| vm.view(value))) {
        _ if is_array => "Array",
        (InstanceType::Arguments, _) => "Arguments",
        (InstanceType::Function, _) => "Function",
        (InstanceType::Error, _) => "Error",
        (_, Some(View::Boolean(_))) => "Boolean",
        (_, Some(View::Number(_))) => "Number",
        (_, Some(View::String)) => "String",
        _ if vm.host_data::<Date>(object).is_some() => "Date",
        _ if vm.host_data::<super::regexp::Pattern>(object).is_some() => "RegExp",
        _ => "Object",
    };
    vm.intern(&format!("[object {class}]"))
}

/// An ordinary object with these properties.
pub fn record(vm: &mut Vm, properties: &[(&str, Value)]) -> Result<Value> {
    let object = vm.new_object()?;
    for &(name, value) in properties {
        define_named(vm, object, name, value, Attributes::ALL)?;
    }
    Ok(object)
}
