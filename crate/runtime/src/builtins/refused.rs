//! What Bailout lacks. The names exist, so that `x instanceof URL` and a program's own
//! `class Promise` work, but a call ends the run with a message that names the feature.

use super::support::{install_namespace, path_of};
use crate::{Arguments, Builtin, Result, Value, Vm};

const FUNCTIONS: &[&str] = &["escape", "unescape"];

/// Each with the functions that programs reach through it.
const CLASSES: &[(&str, &[&str])] =
    &[("Proxy", &["Proxy.revocable"]), ("WeakRef", &[]), ("FinalizationRegistry", &[])];

const NAMESPACES: &[(&str, &[&str])] = &[(
    "Reflect",
    &[
        "Reflect.apply",
        "Reflect.construct",
        "Reflect.defineProperty",
        "Reflect.deleteProperty",
        "Reflect.get",
        "Reflect.getOwnPropertyDescriptor",
        "Reflect.getPrototypeOf",
        "Reflect.has",
        "Reflect.isExtensible",
        "Reflect.ownKeys",
        "Reflect.preventExtensions",
        "Reflect.set",
        "Reflect.setPrototypeOf",
    ],
)];

pub fn install(vm: &mut Vm) -> Result<()> {
    install_refused(vm, vm.realm.global, FUNCTIONS)?;
    for &(name, functions) in CLASSES {
        let prototype = vm.new_prototype(vm.realm.object_prototype)?;
        let class = vm.install_constructor(Builtin::constructor(name, 1, refuse), prototype)?;
        install_refused(vm, class, functions)?;
    }
    for &(name, functions) in NAMESPACES {
        let namespace = install_namespace(vm, name, &[])?;
        install_refused(vm, namespace, functions)?;
    }
    Ok(())
}

pub fn install_refused(vm: &mut Vm, holder: Value, paths: &[&'static str]) -> Result<()> {
    paths.iter().try_for_each(|path| vm.install(holder, &[Builtin::constructor(path, 1, refuse)]))
}

fn refuse(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let path = path_of(vm, call);
    Err(vm.unsupported(path))
}
