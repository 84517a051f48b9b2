//! The traps for an object as a whole: its keys, its prototype and whether it can grow.

use super::Trap;
use crate::objects::{Attempt, Denial};
use crate::{Attributes, Key, Result, Value, Vm};
use bailout_heap::Loan;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// What a key costs the host while the list is checked.
const KEY_BYTES: usize = 32;

impl Vm {
    pub(in crate::objects) fn proxy_get_prototype(&mut self, proxy: Value) -> Result<Value> {
        self.operate_on_proxy(proxy, "getPrototypeOf", Vm::get_prototype, |vm, trap| {
            let prototype = trap.call(vm, &[])?;
            if prototype != Value::NULL && !vm.is_receiver(prototype) {
                return trap.violation(vm, "trap returned neither object nor null");
            }
            if !vm.could_have_prototype(trap.target, prototype)? {
                return trap.violation(
                    vm,
                    "proxy target is non-extensible but the trap did not return its actual prototype",
                );
            }
            Ok(prototype)
        })
    }

    pub(in crate::objects) fn proxy_set_prototype(&mut self, proxy: Value, prototype: Value) -> Attempt {
        self.operate_on_proxy(
            proxy,
            "setPrototypeOf",
            |vm, target| vm.try_set_prototype(target, prototype),
            |vm, trap| {
                if !trap.agrees(vm, &[prototype])? {
                    return Ok(Some(Denial::ByTrap { trap: trap.name, key: Some(vm.key("undefined")?) }));
                }
                if !vm.could_have_prototype(trap.target, prototype)? {
                    return trap.violation(
                        vm,
                        "trap returned truish for setting a new prototype on the non-extensible proxy target",
                    );
                }
                Ok(None)
            },
        )
    }

    pub(in crate::objects) fn proxy_is_extensible(&mut self, proxy: Value) -> Result<bool> {
        self.operate_on_proxy(proxy, "isExtensible", Vm::is_extensible, |vm, trap| {
            let (answer, truth) = (trap.agrees(vm, &[])?, vm.is_extensible(trap.target)?);
            if answer != truth {
                return trap.violation(
                    vm,
                    &format!(
                        "trap result does not reflect extensibility of proxy target (which is '{truth}')"
                    ),
                );
            }
            Ok(answer)
        })
    }

    pub(in crate::objects) fn proxy_prevent_extensions(&mut self, proxy: Value) -> Attempt {
        self.operate_on_proxy(proxy, "preventExtensions", Vm::try_prevent_extensions, |vm, trap| {
            if !trap.agrees(vm, &[])? {
                return Ok(Some(Denial::ByTrap { trap: trap.name, key: None }));
            }
            if vm.is_extensible(trap.target)? {
                return trap.violation(vm, "trap returned truish but the proxy target is extensible");
            }
            Ok(None)
        })
    }

    pub(in crate::objects) fn proxy_own_keys(&mut self, proxy: Value) -> Result<Vec<Key>> {
        self.operate_on_proxy(proxy, "ownKeys", Vm::own_keys, |vm, trap| {
            let keys = vm.keys_from_trap(trap)?;
            let is_extensible = vm.is_extensible(trap.target)?;
            let (own, mut missing) = (vm.own_keys(trap.target)?, None);
            for &key in &own {
                let is_permanent = vm
                    .own_property(trap.target, key)?
                    .is_some_and(|property| !property.attributes.contains(Attributes::CONFIGURABLE));
                missing =
                    missing.or(((is_permanent || !is_extensible) && !keys.contains(&key)).then_some(key));
            }
            if let Some(key) = missing {
                return trap.violation(vm, &format!("trap result did not include '{}'", vm.key_text(key)));
            }
            if !is_extensible && keys.len() != own.len() {
                return trap.violation(vm, "trap returned extra keys but proxy target is non-extensible");
            }
            Ok(keys.into_iter().collect())
        })
    }

    fn keys_from_trap(&mut self, trap: Trap) -> Result<IndexSet<Key, FxBuildHasher>> {
        let list = trap.call(self, &[])?;
        if !self.is_receiver(list) {
            return Err(self.type_error("CreateListFromArrayLike called on non-object"));
        }
        let (length, mut keys, mut loan) = (self.length_of(list)?, IndexSet::default(), Loan::default());
        for index in 0..length {
            self.poll()?;
            let name = self.index_key(index).and_then(|index| self.get(list, index))?;
            if !self.is_string(name) && !self.is_symbol(name) {
                return Err(self.type_error(format!("{} is not a valid property name", self.display(name))));
            }
            keys.insert(self.to_key(name)?);
            self.lend(&mut loan, keys.len() * KEY_BYTES)?;
        }
        if keys.len() as u64 == length {
            Ok(keys)
        } else {
            trap.violation(self, "trap returned duplicate entries")
        }
    }

    fn could_have_prototype(&mut self, target: Value, prototype: Value) -> Result<bool> {
        Ok(self.is_extensible(target)? || self.get_prototype(target)? == prototype)
    }
}
