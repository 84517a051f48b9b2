//! Property descriptors, as objects that a program reads and writes.

use super::{is_enumerable, record};
use crate::builtins::support::path_of;
use crate::{Arguments, Attributes, Descriptor, Key, Property, Result, Slot, Value, Vm};

pub fn define_property(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let object = target_of(vm, call)?;
    let key = vm.to_key(call.get(1))?;
    let descriptor = read_descriptor(vm, call.get(2))?;
    vm.define(object, key, descriptor)?;
    Ok(object)
}

pub fn define_properties(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let object = target_of(vm, call)?;
    define_all(vm, object, call.get(1))?;
    Ok(object)
}

pub fn define_all(vm: &mut Vm, object: Value, descriptions: Value) -> Result<()> {
    let descriptions = vm.to_object(descriptions)?;
    let mut descriptors = Vec::new();
    for key in vm.own_keys(descriptions)? {
        if is_enumerable(vm, descriptions, key)? {
            let description = vm.get(descriptions, key)?;
            descriptors.push((key, read_descriptor(vm, description)?));
        }
    }
    descriptors.into_iter().try_for_each(|(key, descriptor)| vm.define(object, key, descriptor))
}

pub fn get_own_property_descriptor(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let object = vm.to_object(call.get(0))?;
    let key = vm.to_key(call.get(1))?;
    describe(vm, object, key)
}

pub fn get_own_property_descriptors(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let object = vm.to_object(call.get(0))?;
    let descriptions = vm.new_object()?;
    for key in vm.own_keys(object)? {
        let description = describe(vm, object, key)?;
        vm.define_value(descriptions, key, description, Attributes::ALL)?;
    }
    Ok(descriptions)
}

pub fn define_accessor(vm: &mut Vm, call: &Arguments, is_getter: bool) -> Result<Value> {
    let (object, function) = (vm.to_object(call.this)?, call.get(1));
    if !vm.is_callable(function) {
        let path = path_of(vm, call);
        return Err(vm.type_error(format!("{path}: Expecting function")));
    }
    let key = vm.to_key(call.get(0))?;
    let descriptor = Descriptor {
        getter: is_getter.then_some(function),
        setter: (!is_getter).then_some(function),
        enumerable: Some(true),
        configurable: Some(true),
        ..Descriptor::default()
    };
    vm.define(object, key, descriptor)?;
    Ok(Value::UNDEFINED)
}

pub fn find_accessor(vm: &mut Vm, call: &Arguments, is_getter: bool) -> Result<Value> {
    let mut object = vm.to_object(call.this)?;
    let key = vm.to_key(call.get(0))?;
    while object != Value::NULL {
        match vm.own_property(object, key)?.map(|property| property.slot) {
            Some(Slot::Accessor { getter, setter }) => return Ok(if is_getter { getter } else { setter }),
            Some(Slot::Data(_)) => break,
            None => object = vm.prototype_of(object),
        }
    }
    Ok(Value::UNDEFINED)
}

fn target_of(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_receiver(call.get(0)) {
        let path = path_of(vm, call);
        return Err(vm.type_error(format!("{path} called on non-object")));
    }
    Ok(call.get(0))
}

fn describe(vm: &mut Vm, object: Value, key: Key) -> Result<Value> {
    let Some(Property { slot, attributes }) = vm.own_property(object, key)? else {
        return Ok(Value::UNDEFINED);
    };
    let flag = |name, attribute| (name, Value::boolean(attributes.contains(attribute)));
    let [first, second] = match slot {
        Slot::Data(value) => [("value", value), flag("writable", Attributes::WRITABLE)],
        Slot::Accessor { getter, setter } => [("get", getter), ("set", setter)],
    };
    let enumerable = flag("enumerable", Attributes::ENUMERABLE);
    record(vm, &[first, second, enumerable, flag("configurable", Attributes::CONFIGURABLE)])
}

fn read_descriptor(vm: &mut Vm, object: Value) -> Result<Descriptor> {
    if !vm.is_receiver(object) {
        return Err(vm.type_error(format!("Property description must be an object: {}", vm.display(object))));
    }
    let field =
        |vm: &mut Vm, key| if vm.has(object, key)? { vm.get(object, key).map(Some) } else { Ok(None) };
    let flag = |vm: &mut Vm, key| Ok(field(vm, key)?.map(|value| vm.to_boolean(value)));
    let accessor = |vm: &mut Vm, key, role| match field(vm, key)? {
        Some(value) if !value.is_undefined() && !vm.is_callable(value) => {
            Err(vm.type_error(format!("{role} must be a function: {}", vm.display(value))))
        }
        function => Ok(function),
    };
    let names = &vm.names;
    let [enumerable, configurable, value, writable, get, set] =
        [names.enumerable, names.configurable, names.value, names.writable, names.get, names.set];
    let descriptor = Descriptor {
        enumerable: flag(vm, enumerable)?,
        configurable: flag(vm, configurable)?,
        value: field(vm, value)?,
        writable: flag(vm, writable)?,
        getter: accessor(vm, get, "Getter")?,
        setter: accessor(vm, set, "Setter")?,
    };
    let is_data = descriptor.value.is_some() || descriptor.writable.is_some();
    if is_data && descriptor.getter.or(descriptor.setter).is_some() {
        return Err(vm.type_error(
            "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute",
        ));
    }
    Ok(descriptor)
}
