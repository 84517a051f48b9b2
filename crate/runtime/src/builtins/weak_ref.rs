//! `WeakRef` and `FinalizationRegistry`.
//!
//! When the collector runs, and what caches and machine code keep alive, depends on the tier. So it
//! keeps every target, and a search of its own lets them go: at `gc()`, and when many references
//! have been made. That search starts only from what the program can see.

use super::support::{define_tag, get_named, incompatible_receiver, require_new};
use super::symbol::can_be_held_weakly;
use crate::{Abrupt, Arguments, Builtin, HostData, Parts, Result, Value, Vm};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// How many references are made between two searches, unless more than that are alive.
const FEWEST_BETWEEN_SEARCHES: usize = 200;
const REGISTRATION_BYTES: usize = 48;

struct WeakRef {
    /// Undefined once it is gone.
    target: Value,
}

struct Registry {
    callback: Value,
    /// By the token that unregisters them, or undefined.
    registrations: IndexMap<Value, Vec<Registration>, FxBuildHasher>,
}

#[derive(Clone, Copy)]
struct Registration {
    target: Value,
    held: Value,
}

/// Every weak reference and registry, in the order of their making.
#[derive(Default)]
struct Holders {
    all: Vec<Value>,
    /// Whether there ever was one. Whether there still is depends on the collector.
    is_in_use: bool,
    made_since_search: usize,
    alive_at_search: usize,
    searched_in: u64,
    /// The targets that a task has seen stay until it ends.
    kept: FxHashSet<Value>,
    kept_by: u64,
}

const WEAK_REF: &[Builtin] = &[Builtin::native("WeakRef.prototype.deref", 0, deref)];
const REGISTRY: &[Builtin] = &[
    Builtin::native("FinalizationRegistry.prototype.register", 2, register),
    Builtin::native("FinalizationRegistry.prototype.unregister", 1, unregister),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    for (constructor, methods) in [
        (Builtin::constructor("WeakRef", 1, construct_reference), WEAK_REF),
        (Builtin::constructor("FinalizationRegistry", 1, construct_registry), REGISTRY),
    ] {
        let prototype = vm.new_prototype(vm.realm.object_prototype)?;
        vm.install_constructor(constructor, prototype)?;
        vm.install(prototype, methods)?;
        define_tag(vm, prototype, constructor.path)?;
    }
    let (holders, schedule) = (
        vm.new_host_object(Value::NULL, Holders::default())?,
        get_named(vm, vm.realm.global, "setImmediate")?,
    );
    vm.define_hidden("$weakHolders", holders)?;
    vm.define_hidden("$scheduleCleanup", schedule)
}

/// Clears the references to what the program can no longer reach, and schedules the registries' callbacks.
pub fn release_targets(vm: &mut Vm) -> Result<()> {
    let (all, task) = (holders(vm).all.clone(), vm.task_number());
    if !holders(vm).is_in_use {
        return Ok(());
    }
    let mut roots = vm.values_in_use()?;
    vm.trace_program(&mut |root| roots.push(root));
    let is_reached = vm.heap.reached_from(roots);

    let (mut alive, mut cleanups) = (0, Vec::new());
    for &holder in &all {
        if let Some(reference) = vm.host_data_mut::<WeakRef>(holder) {
            reference.target = if is_reached(reference.target) { reference.target } else { Value::UNDEFINED };
            alive += usize::from(is_reached(holder) && !reference.target.is_undefined());
        } else if let Some(registry) = vm.host_data_mut::<Registry>(holder).filter(|_| is_reached(holder)) {
            registry.release(&is_reached, &mut cleanups);
            alive += registry.each().count();
        }
    }
    let holders = holders(vm);
    (holders.made_since_search, holders.alive_at_search, holders.searched_in) = (0, alive, task);
    vm.roots.extend(cleanups.as_flattened());
    vm.poll_now()?;
    cleanups
        .iter()
        .try_for_each(|cleanup| vm.call(vm.hidden("$scheduleCleanup"), Value::UNDEFINED, cleanup).map(drop))
}

fn construct_reference(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    require_new(vm, call)?;
    if !can_be_held_weakly(vm, call.get(0))? {
        return Err(vm.type_error("WeakRef: invalid target"));
    }
    let reference = new_holder(vm, call, WeakRef { target: call.get(0) })?;
    holders(vm).kept.insert(call.get(0));
    count_reference(vm).map(|()| reference)
}

fn deref(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let Some(&WeakRef { target }) = vm.host_data(call.this) else {
        return Err(incompatible_receiver(vm, call));
    };
    holders(vm).kept.insert(target);
    Ok(target)
}

fn construct_registry(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    require_new(vm, call)?;
    if !vm.is_callable(call.get(0)) {
        return Err(vm.type_error("FinalizationRegistry: cleanup must be callable"));
    }
    new_holder(vm, call, Registry { callback: call.get(0), registrations: IndexMap::default() })
}

fn register(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (target, held, token) = (call.get(0), call.get(1), call.get(2));
    this_registry(vm, call)?;
    if !can_be_held_weakly(vm, target)? {
        return Err(vm.type_error("FinalizationRegistry.prototype.register: invalid target"));
    }
    if target == held {
        return Err(
            vm.type_error("FinalizationRegistry.prototype.register: target and holdings must not be same")
        );
    }
    if !token.is_undefined() && !can_be_held_weakly(vm, token)? {
        return Err(invalid_token(vm, token));
    }
    this_registry(vm, call)?.registrations.entry(token).or_default().push(Registration { target, held });
    vm.charge(REGISTRATION_BYTES)?;
    count_reference(vm).map(|()| Value::UNDEFINED)
}

fn unregister(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    this_registry(vm, call)?;
    if !can_be_held_weakly(vm, call.get(0))? {
        return Err(invalid_token(vm, call.get(0)));
    }
    Ok(Value::boolean(this_registry(vm, call)?.registrations.swap_remove(&call.get(0)).is_some()))
}

fn new_holder(vm: &mut Vm, call: &Arguments, data: impl HostData) -> Result<Value> {
    let default = vm.get(call.callee, vm.names.prototype)?;
    let holder = vm
        .prototype_for(call.new_target, default)
        .and_then(|prototype| vm.new_host_object(prototype, data))?;
    holders(vm).all.push(holder);
    holders(vm).is_in_use = true;
    Ok(holder)
}

/// A second search in one task would find little, since the task keeps its own targets.
fn count_reference(vm: &mut Vm) -> Result<()> {
    let (task, holders) = (vm.task_number(), holders(vm));
    holders.made_since_search += 1;
    let is_due = holders.made_since_search >= holders.alive_at_search.max(FEWEST_BETWEEN_SEARCHES);
    if is_due && holders.searched_in != task { release_targets(vm) } else { Ok(()) }
}

fn holders(vm: &mut Vm) -> &mut Holders {
    let task = vm.task_number();
    let holders: &mut Holders =
        vm.host_data_mut(vm.hidden("$weakHolders")).expect("the realm is made with its holders");
    if std::mem::replace(&mut holders.kept_by, task) != task {
        holders.kept = FxHashSet::default();
    }
    holders
}

fn this_registry<'a>(vm: &'a mut Vm, call: &Arguments) -> Result<&'a mut Registry> {
    if vm.host_data::<Registry>(call.this).is_none() {
        return Err(incompatible_receiver(vm, call));
    }
    Ok(vm.host_data_mut(call.this).expect("it is a registry"))
}

fn invalid_token(vm: &mut Vm, token: Value) -> Abrupt {
    vm.type_error(format!("Invalid unregisterToken ('{}')", vm.display(token)))
}

impl Registry {
    fn each(&self) -> impl Iterator<Item = &Registration> {
        self.registrations.values().flatten()
    }

    /// Adds the callback and its argument for each target that is gone.
    fn release(&mut self, is_reached: &dyn Fn(Value) -> bool, cleanups: &mut Vec<[Value; 2]>) {
        for (token, registrations) in std::mem::take(&mut self.registrations) {
            for registration in registrations {
                if is_reached(registration.target) {
                    let token = if is_reached(token) { token } else { Value::UNDEFINED };
                    self.registrations.entry(token).or_default().push(registration);
                } else {
                    cleanups.push([self.callback, registration.held]);
                }
            }
        }
    }
}

impl HostData for WeakRef {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.value("WeakRefTarget", self.target);
    }

    fn trace_targets(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.target);
    }
}

impl HostData for Registry {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.value("CleanupCallback", self.callback);
        parts.entries(&mut self.each().map(|registration| (registration.target, registration.held)));
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.each().map(|registration| registration.held).chain([self.callback]).for_each(visit);
    }

    fn trace_targets(&self, visit: &mut dyn FnMut(Value)) {
        self.each()
            .map(|registration| registration.target)
            .chain(self.registrations.keys().copied())
            .for_each(visit);
    }

    fn size(&self) -> usize {
        self.each().count() * REGISTRATION_BYTES
    }
}

impl HostData for Holders {
    fn parts(&self, _: &mut dyn Parts) {}

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.kept.iter().copied().for_each(visit);
    }

    fn trace_weak(&self, visit: &mut dyn FnMut(Value, Value)) {
        self.all.iter().for_each(|&holder| visit(holder, Value::UNDEFINED));
    }

    fn forget_dead(&mut self, is_live: &dyn Fn(Value) -> bool) {
        self.all.retain(|&holder| is_live(holder));
    }

    fn size(&self) -> usize {
        (self.all.len() + 2 * self.kept.len()) * size_of::<Value>()
    }
}
