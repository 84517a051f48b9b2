//! The traps for one property.

use super::{Route, Trap};
use crate::builtins::object::descriptor::{descriptor_object, read_descriptor};
use crate::objects::{Attempt, Denial};
use crate::{Arguments, Attributes, Builtin, Descriptor, Key, Property, Result, Slot, Value, Vm};

impl Vm {
    /// A function that reads the property for its receiver. As a getter, it is called without the host's stack.
    pub(in crate::objects) fn proxy_getter(&mut self, proxy: Value, key: Key) -> Result<Value> {
        let name = self.key_value(key)?;
        self.new_native_closure(Builtin::native("$readThroughProxy", 0, read_through_proxy), &[proxy, name])
    }

    pub(in crate::objects) fn proxy_set(
        &mut self,
        proxy: Value,
        key: Key,
        value: Value,
        receiver: Value,
    ) -> Attempt {
        let name = self.key_value(key)?;
        self.roots.extend([value, receiver]);
        self.operate_on_proxy(proxy, "set", |vm, target| vm.try_set(target, key, value, receiver), |vm, trap| {
            if !trap.agrees(vm, &[name, value, receiver])? {
                return Ok(Some(trap.denial(key)));
            }
            let kind = match vm.unchangeable_slot(trap.target, key)? {
                Some(Slot::Data(fixed)) if !vm.same_value(fixed, value)? => "data property with a different value",
                Some(Slot::Accessor { setter: Value::UNDEFINED, .. }) => "accessor property without a setter",
                Some(_) | None => return Ok(None),
            };
            let what = format!("truish for property {{}} which exists in the proxy target as a non-configurable and non-writable {kind}");
            trap.wrongly_returned(vm, key, &what)
        })
    }

    pub(in crate::objects) fn proxy_has(&mut self, proxy: Value, key: Key) -> Result<bool> {
        let name = self.key_value(key)?;
        self.operate_on_proxy(
            proxy,
            "has",
            |vm, target| vm.has(target, key),
            |vm, trap| {
                if trap.agrees(vm, &[name])? {
                    return Ok(true);
                }
                let complaints = [
                    "falsish for property {} which exists in the proxy target as non-configurable",
                    "falsish for property {} but the proxy target is not extensible",
                ];
                trap.check_absence(vm, key, complaints).map(|()| false)
            },
        )
    }

    pub(in crate::objects) fn proxy_delete(&mut self, proxy: Value, key: Key) -> Attempt {
        let name = self.key_value(key)?;
        self.operate_on_proxy(
            proxy,
            "deleteProperty",
            |vm, target| vm.try_delete(target, key),
            |vm, trap| {
                if !trap.agrees(vm, &[name])? {
                    return Ok(Some(trap.denial(key)));
                }
                let complaints = [
                    "truish for property {} which is non-configurable in the proxy target",
                    "truish for property {} but the proxy target is non-extensible",
                ];
                trap.check_absence(vm, key, complaints).map(|()| None)
            },
        )
    }

    #[inline(never)]
    pub(in crate::objects) fn proxy_own_property(
        &mut self,
        proxy: Value,
        key: Key,
    ) -> Result<Option<Property>> {
        let name = self.key_value(key)?;
        self.operate_on_proxy(
            proxy,
            "getOwnPropertyDescriptor",
            |vm, target| vm.own_property(target, key),
            |vm, trap| match trap.call(vm, &[name])? {
                Value::UNDEFINED => {
                    let complaints = [
                        "undefined for property {} which is non-configurable in the proxy target",
                        "undefined for property {} which exists in the non-extensible proxy target",
                    ];
                    trap.check_absence(vm, key, complaints).map(|()| None)
                }
                description if vm.is_receiver(description) => {
                    trap.check_description(vm, key, description).map(Some)
                }
                _ => trap.wrongly_returned(vm, key, "neither object nor undefined for property {}"),
            },
        )
    }

    pub(in crate::objects) fn proxy_define(
        &mut self,
        proxy: Value,
        key: Key,
        descriptor: Descriptor,
    ) -> Attempt {
        let name = self.key_value(key)?;
        self.roots.extend([descriptor.value, descriptor.getter, descriptor.setter].into_iter().flatten());
        self.operate_on_proxy(proxy, "defineProperty", |vm, target| vm.try_define(target, key, descriptor), |vm, trap| {
            let description = descriptor_object(vm, descriptor)?;
            if !trap.agrees(vm, &[name, description])? {
                return Ok(Some(trap.denial(key)));
            }
            let (current, is_extensible) = (vm.own_property(trap.target, key)?, vm.is_extensible(trap.target)?);
            let complaint = match current {
                None if !is_extensible => "truish for adding property {}  to the non-extensible proxy target",
                Some(current) if !vm.is_compatible(descriptor, current)? => {
                    "truish for adding property {}  that is incompatible with the existing property in the proxy target"
                }
                _ if descriptor.configurable == Some(false) && !current.is_some_and(is_permanent) => {
                    "truish for defining non-configurable property {} which is either non-existent or configurable in the proxy target"
                }
                Some(current) if is_permanent(current) && is_writable(current) && descriptor.writable == Some(false) => {
                    "truish for defining non-configurable property {} which cannot be non-writable, unless there exists a \
                     corresponding non-configurable, non-writable own property of the target object."
                }
                Some(_) | None => return Ok(None),
            };
            trap.wrongly_returned(vm, key, complaint)
        })
    }

    fn unchangeable_slot(&mut self, target: Value, key: Key) -> Result<Option<Slot>> {
        let property = self.own_property(target, key)?;
        Ok(property
            .filter(|&property| is_permanent(property) && !is_writable(property))
            .map(|property| property.slot))
    }
}

impl Trap {
    fn denial(self, key: Key) -> Denial {
        Denial::ByTrap { trap: self.name, key: Some(key) }
    }

    /// The key takes the place of `{}`.
    fn wrongly_returned<T>(self, vm: &mut Vm, key: Key, what: &str) -> Result<T> {
        self.violation(
            vm,
            &format!("trap returned {}", what.replace("{}", &format!("'{}'", vm.key_text(key)))),
        )
    }

    /// A trap may hide a property only if the target could lose it, and get it again.
    fn check_absence(self, vm: &mut Vm, key: Key, [if_permanent, if_closed]: [&str; 2]) -> Result<()> {
        match vm.own_property(self.target, key)? {
            Some(property) if is_permanent(property) => self.wrongly_returned(vm, key, if_permanent),
            Some(_) if !vm.is_extensible(self.target)? => self.wrongly_returned(vm, key, if_closed),
            Some(_) | None => Ok(()),
        }
    }

    fn check_description(self, vm: &mut Vm, key: Key, description: Value) -> Result<Property> {
        let (current, is_extensible) = (vm.own_property(self.target, key)?, vm.is_extensible(self.target)?);
        let reported = read_descriptor(vm, description)?.complete();
        let complaint = match current {
            _ if !current
                .map_or(Ok(is_extensible), |current| vm.is_compatible(reported.into(), current))? =>
            {
                "trap returned descriptor for property {} that is incompatible with the existing property in the proxy target"
            }
            _ if is_permanent(reported) && !current.is_some_and(is_permanent) => {
                "trap reported non-configurability for property {} which is either non-existent or configurable in the proxy target"
            }
            Some(current) if is_permanent(reported) && !is_writable(reported) && is_writable(current) => {
                "trap reported non-configurable and writable for property {} which is non-configurable, non-writable in the proxy target"
            }
            Some(_) | None => return Ok(reported),
        };
        self.violation(vm, &complaint.replace("{}", &format!("'{}'", vm.key_text(key))))
    }
}

/// The code of a [`Vm::proxy_getter`].
fn read_through_proxy(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let [proxy, name] = vm.captured(call);
    match vm.route(proxy, "get")? {
        Route::Trap(Trap { function, handler, target, .. }) => vm.tail_call(
            vm.hidden("$callGetTrap"),
            Value::UNDEFINED,
            &[function, handler, target, name, call.this],
        ),
        Route::Forward(target) => match vm.to_key(name).and_then(|key| vm.resolve_get(target, key))? {
            Slot::Data(value) => Ok(value),
            Slot::Accessor { getter, .. } => vm.tail_call(getter, call.this, &[]),
        },
    }
}

/// Given the target, the key and what the `get` trap has returned.
pub(crate) fn check_get_result(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (key, result) = (vm.to_key(call.get(1))?, call.get(2));
    let complaint = match vm.unchangeable_slot(call.get(0), key)? {
        Some(Slot::Data(fixed)) if !vm.same_value(fixed, result)? => format!(
            "read-only and non-configurable data property on the proxy target but the proxy did not return its actual value (expected '{}' but got",
            vm.display(fixed)
        ),
        Some(Slot::Accessor { getter: Value::UNDEFINED, .. }) if !result.is_undefined() => {
            "non-configurable accessor property on the proxy target and does not have a getter function, but the trap did not return 'undefined' (got".to_owned()
        }
        Some(_) | None => return Ok(result),
    };
    Err(vm.type_error(format!(
        "'get' on proxy: property '{}' is a {complaint} '{}')",
        vm.key_text(key),
        vm.display(result)
    )))
}

fn is_permanent(property: Property) -> bool {
    !property.attributes.contains(Attributes::CONFIGURABLE)
}

fn is_writable(property: Property) -> bool {
    property.attributes.contains(Attributes::WRITABLE)
}
