//! `Reflect`: the operations on objects that a proxy can trap, each as a function.

use super::object::checked_prototype;
use super::object::descriptor::{describe, read_descriptor, target_of};
use super::support::{install_namespace, not_callable};
use crate::objects::Attempt;
use crate::speculation::Inline;
use crate::{Arguments, Builtin, Key, Result, Slot, Value, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("Reflect.defineProperty", 3, |vm, call| {
        let (target, key) = target_and_key(vm, call)?;
        let descriptor = read_descriptor(vm, call.get(2))?;
        succeeded(vm.try_define(target, key, descriptor))
    }),
    Builtin::native("Reflect.deleteProperty", 2, |vm, call| {
        target_and_key(vm, call).and_then(|(target, key)| succeeded(vm.try_delete(target, key)))
    }),
    Builtin::native("Reflect.apply", 3, apply).inlined(Inline::ReflectApply),
    Builtin::native("Reflect.construct", 2, construct),
    Builtin::native("Reflect.get", 2, get),
    Builtin::native("Reflect.getOwnPropertyDescriptor", 2, |vm, call| {
        target_and_key(vm, call).and_then(|(target, key)| describe(vm, target, key))
    }),
    Builtin::native("Reflect.getPrototypeOf", 1, |vm, call| {
        target_of(vm, call).and_then(|target| vm.get_prototype(target))
    })
    .inlined(Inline::PrototypeOfArgument),
    Builtin::native("Reflect.has", 2, |vm, call| {
        target_and_key(vm, call).and_then(|(target, key)| vm.has(target, key)).map(Value::boolean)
    }),
    Builtin::native("Reflect.isExtensible", 1, |vm, call| {
        target_of(vm, call).and_then(|target| vm.is_extensible(target)).map(Value::boolean)
    }),
    Builtin::native("Reflect.ownKeys", 1, |vm, call| {
        let keys = target_of(vm, call).and_then(|target| vm.own_keys(target))?;
        let names = keys.into_iter().map(|key| vm.key_value(key)).collect::<Result<Vec<_>>>()?;
        vm.new_array(&names)
    }),
    Builtin::native("Reflect.preventExtensions", 1, |vm, call| {
        target_of(vm, call).and_then(|target| succeeded(vm.try_prevent_extensions(target)))
    }),
    Builtin::native("Reflect.set", 3, |vm, call| {
        let (target, key) = target_and_key(vm, call)?;
        succeeded(vm.try_set(target, key, call.get(2), call.values.get(3).copied().unwrap_or(target)))
    }),
    Builtin::native("Reflect.setPrototypeOf", 2, |vm, call| {
        let (target, prototype) = (target_of(vm, call)?, checked_prototype(vm, call.get(1))?);
        succeeded(vm.try_set_prototype(target, prototype))
    }),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    install_namespace(vm, "Reflect", FUNCTIONS).map(drop)
}

fn apply(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_callable(call.get(0)) {
        return Err(not_callable(vm, call.get(0)));
    }
    let arguments = vm.list_from_array_like(call.get(2))?;
    vm.tail_call(call.get(0), call.get(1), &arguments)
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (target, new_target) = (call.get(0), call.values.get(2).copied().unwrap_or(call.get(0)));
    if let Some(other) = [target, new_target].into_iter().find(|&value| !vm.is_constructor(value)) {
        return Err(vm.type_error(format!("{} is not a constructor", vm.display(other))));
    }
    let arguments = vm.list_from_array_like(call.get(1))?;
    vm.construct(target, &arguments, new_target)
}

fn get(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (target, key) = target_and_key(vm, call)?;
    match vm.resolve_get(target, key)? {
        Slot::Data(value) => Ok(value),
        Slot::Accessor { getter, .. } => {
            vm.tail_call(getter, call.values.get(2).copied().unwrap_or(target), &[])
        }
    }
}

fn target_and_key(vm: &mut Vm, call: &Arguments) -> Result<(Value, Key)> {
    Ok((target_of(vm, call)?, vm.to_key(call.get(1))?))
}

fn succeeded(attempt: Attempt) -> Result<Value> {
    attempt.map(|denial| Value::boolean(denial.is_none()))
}
