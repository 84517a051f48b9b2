//! `Proxy`. What a proxy does is in [`crate::objects::proxy`].

use super::object::record;
use super::script::script;
use super::support::{define_named, require_new};
use crate::objects::proxy::check_get_result;
use crate::{Arguments, Attributes, Builtin, Result, Value, Vm};

const HELPERS: &[Builtin] = &[
    script("$callGetTrap", 5, include_str!("js/proxy.js"), "$callGetTrap"),
    Builtin::native("$checkGetResult", 3, check_get_result),
];

const REVOKE: Builtin = Builtin::native("$revokeProxy.", 0, |vm, call| {
    let [proxy] = vm.captured(call);
    vm.revoke_proxy(proxy);
    Ok(Value::UNDEFINED)
});

pub fn install(vm: &mut Vm) -> Result<()> {
    let constructor = vm.new_builtin(Builtin::constructor("Proxy", 2, construct))?;
    vm.install(constructor, &[Builtin::native("Proxy.revocable", 2, revocable)])?;
    define_named(vm, vm.realm.global, "Proxy", constructor, Attributes::HIDDEN)?;
    vm.realm.proxy_mark = vm.private_name("$isProxy")?.name();

    vm.install_hidden(HELPERS)
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    require_new(vm, call)?;
    vm.new_proxy(call.get(0), call.get(1))
}

fn revocable(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let proxy = vm.new_proxy(call.get(0), call.get(1))?;
    let revoke = vm.new_native_closure(REVOKE, &[proxy])?;
    record(vm, &[("proxy", proxy), ("revoke", revoke)])
}
