//! Property descriptors, as objects that a program reads and writes.

use super::{is_enumerable, record};
use crate::builtins::support::path_of;
use crate::{Arguments, Attributes, Descriptor, Key, Result, Slot, Value, Vm};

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
        if !description.is_undefined() {
            vm.define_value(descriptions, key, description, Attributes::ALL)?;
        }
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
    let (object, key) = (vm.to_object(call.this)?, vm.to_key(call.get(0))?);
    Ok(
        match vm
            .search_chain(object, |vm, holder| vm.own_property(holder, key))?
            .map(|property| property.slot)
        {
            Some(Slot::Accessor { getter, .. }) if is_getter => getter,
            Some(Slot::Accessor { setter, .. }) => setter,
            Some(Slot::Data(_)) | None => Value::UNDEFINED,
        },
    )
}

pub fn target_of(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_receiver(call.get(0)) {
        let path = path_of(vm, call);
        return Err(vm.type_error(format!("{path} called on non-object")));
    }
    Ok(call.get(0))
}

pub fn describe(vm: &mut Vm, object: Value, key: Key) -> Result<Value> {
    vm.own_property(object, key)?.map_or(Ok(Value::UNDEFINED), |mut property| {
        if matches!(key, Key::Name(name) if vm.is_private(name)) {
            property.attributes -= Attributes::ENUMERABLE;
        }
        descriptor_object(vm, property.into())
    })
}

pub fn descriptor_object(vm: &mut Vm, descriptor: Descriptor) -> Result<Value> {
    let fields = [
        ("value", descriptor.value),
        ("writable", descriptor.writable.map(Value::boolean)),
        ("get", descriptor.getter),
        ("set", descriptor.setter),
        ("enumerable", descriptor.enumerable.map(Value::boolean)),
        ("configurable", descriptor.configurable.map(Value::boolean)),
    ];
    record(vm, &fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect::<Vec<_>>())
}

pub fn read_descriptor(vm: &mut Vm, object: Value) -> Result<Descriptor> {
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
