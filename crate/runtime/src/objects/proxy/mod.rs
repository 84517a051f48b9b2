//! Proxies: objects that pass each operation on to a trap of their handler, and then check that its
//! answer is one that the target could have given.
//!
//! No plan is ever made for a proxy's shape, or for one that inherits from a proxy. So both tiers
//! leave such an access to the runtime, and to the optimizer it is a call that may do anything.

mod object;
mod properties;

pub(crate) use properties::check_get_result;

use crate::speculation::Assumption;
use crate::{Abrupt, Arguments, Builtin, ElementsKind, InstanceType, Key, Result, Value, Vm};
use bailout_heap::Root;
use bailout_heap::layout::{SHAPE, function, object::INTERNAL};

/// The items of a proxy's parts. The first two are null once it is revoked.
const TARGET: u32 = 0;
const HANDLER: u32 = 1;
const IS_CONSTRUCTOR: u32 = 2;
const _: () = assert!(function::CONTEXT == INTERNAL, "both kinds of proxy have their parts in one place");

/// V8's stack holds about this many proxies around each other.
const MOST_LAYERS: usize = 10_000;

/// The code of every proxy that can be called.
const CALL: Builtin = Builtin::native("$callProxy.", 0, call_proxy);

/// What an operation on a proxy comes to.
enum Route {
    Trap(Trap),
    /// No handler has the trap, and this target is no proxy.
    Forward(Value),
}

#[derive(Clone, Copy)]
struct Trap {
    name: &'static str,
    function: Value,
    handler: Value,
    target: Value,
}

impl Vm {
    #[inline]
    pub fn is_proxy(&self, value: Value) -> bool {
        self.assumptions.has_proxies && self.heap.shape(self.shape_of(value)).root.is_proxy
    }

    /// The target and the handler, which are null if it is revoked.
    pub fn proxy_parts(&self, value: Value) -> Option<[Value; 2]> {
        self.is_proxy(value)
            .then(|| [TARGET, HANDLER].map(|item| self.heap.item(self.heap.field(value, INTERNAL), item)))
    }

    /// What lies inside any number of proxies, or null if one of them is revoked.
    pub fn behind_proxies(&self, value: Value) -> Value {
        let layers =
            std::iter::successors(Some(value), |&layer| self.proxy_parts(layer).map(|[target, _]| target));
        layers.take(1 << 24).last().unwrap_or(value)
    }

    /// What `Array.isArray` says.
    #[inline]
    pub fn counts_as_array(&mut self, value: Value) -> Result<bool> {
        let mut layer = value;
        for _ in 0..MOST_LAYERS {
            match self.proxy_parts(layer) {
                None => return Ok(self.is_array(layer)),
                Some([Value::NULL, _]) => return Err(self.revoked("IsArray")),
                Some([target, _]) => layer = target,
            }
        }
        Err(self.stack_overflow())
    }

    pub(crate) fn new_proxy(&mut self, target: Value, handler: Value) -> Result<Value> {
        if !self.is_receiver(target) || !self.is_receiver(handler) {
            return Err(self.type_error("Cannot create proxy with a non-object as target or handler"));
        }
        self.end_assumption(Assumption::NoProxies, &|_| "the program made its first `Proxy`".to_owned());
        let parts = [target, handler, Value::boolean(self.is_constructor(target))];

        let (proxy, root) = if self.is_callable(target) {
            (self.new_native_closure(CALL, &parts)?, Root::new(InstanceType::Function, Value::NULL, 1))
        } else {
            let parts = self.make(|heap| heap.new_fixed_array(&parts))?;
            (
                self.new_instance(InstanceType::Proxy, Value::NULL, parts)?,
                Root::new(InstanceType::Proxy, Value::NULL, 0),
            )
        };
        let shape = self.root_shape(Root { is_proxy: true, elements_kind: ElementsKind::Sparse, ..root })?;
        self.heap.set_field(proxy, SHAPE, shape);
        Ok(proxy)
    }

    pub(crate) fn revoke_proxy(&mut self, proxy: Value) {
        for item in [TARGET, HANDLER] {
            self.heap.set_item(self.heap.field(proxy, INTERNAL), item, Value::NULL);
        }
    }

    /// A private name belongs to the proxy itself.
    #[inline]
    pub(super) fn is_trapped(&self, object: Value, key: Key) -> bool {
        self.is_proxy(object) && !matches!(key, Key::Name(name) if self.is_private(name))
    }

    pub(super) fn proxy_is_constructor(&self, proxy: Value) -> bool {
        self.heap.item(self.heap.field(proxy, INTERNAL), IS_CONSTRUCTOR) == Value::TRUE
    }

    fn route(&mut self, mut proxy: Value, name: &'static str) -> Result<Route> {
        let key = self.key(name)?;
        for _ in 0..MOST_LAYERS {
            let Some(parts) = self.proxy_parts(proxy) else { return Ok(Route::Forward(proxy)) };
            // The trap may revoke the proxy, and the checks still need its target.
            let [target, handler] = parts.map(|part| self.root(part));
            if target == Value::NULL {
                return Err(self.revoked(name));
            }
            self.poll()?;
            match self.get(handler, key)? {
                Value::UNDEFINED | Value::NULL => proxy = target,
                function if self.is_callable(function) => {
                    return Ok(Route::Trap(Trap { name, function, handler, target }));
                }
                other => {
                    let (other, handler) = (self.display(other), self.display(handler));
                    return Err(self.type_error(format!(
                        "'{other}' returned for property '{name}' of object '{handler}' is not a function"
                    )));
                }
            }
        }
        Err(self.stack_overflow())
    }

    /// Either way may lead to another proxy, so this is one level of a recursion.
    fn operate_on_proxy<T>(
        &mut self,
        proxy: Value,
        name: &'static str,
        forward: impl FnOnce(&mut Vm, Value) -> Result<T>,
        trapped: impl FnOnce(&mut Vm, Trap) -> Result<T>,
    ) -> Result<T> {
        self.nested(|vm| match vm.route(proxy, name)? {
            Route::Forward(target) => forward(vm, target),
            Route::Trap(trap) => trapped(vm, trap),
        })
    }

    fn revoked(&mut self, operation: &str) -> Abrupt {
        self.type_error(format!("Cannot perform '{operation}' on a proxy that has been revoked"))
    }
}

impl Trap {
    /// The target comes before these arguments.
    fn call(self, vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
        vm.call(self.function, self.handler, &[&[self.target], arguments].concat())
    }

    fn agrees(self, vm: &mut Vm, arguments: &[Value]) -> Result<bool> {
        self.call(vm, arguments).map(|answer| vm.to_boolean(answer))
    }

    fn violation<T>(self, vm: &mut Vm, what: &str) -> Result<T> {
        Err(vm.type_error(format!("'{}' on proxy: {what}", self.name)))
    }
}

fn call_proxy(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if call.new_target.is_undefined() {
        return match vm.route(call.callee, "apply")? {
            Route::Forward(target) => vm.tail_call(target, call.this, call.values),
            Route::Trap(trap) => {
                let arguments = vm.new_array(call.values)?;
                vm.tail_call(trap.function, trap.handler, &[trap.target, call.this, arguments])
            }
        };
    }
    let forward = |vm: &mut Vm, target| vm.construct(target, call.values, call.new_target);
    let new_target = vm.root(call.new_target);
    vm.operate_on_proxy(call.callee, "construct", forward, |vm, trap| {
        let arguments = vm.new_array(call.values)?;
        match trap.call(vm, &[arguments, new_target])? {
            made if vm.is_receiver(made) => Ok(made),
            other => trap.violation(vm, &format!("trap returned non-object ('{}')", vm.display(other))),
        }
    })
}
