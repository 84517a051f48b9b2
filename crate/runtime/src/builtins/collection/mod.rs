//! `Map`, `Set`, `WeakMap` and `WeakSet`. A set is a map from each key to itself.

mod iterator;
mod table;

pub use iterator::CollectionIterator;

use self::Class::{Map, Set, WeakMap, WeakSet};
use self::iterator::iterate;
use self::table::{Cursor, Identity, Table};
use super::iterator::Yields;
use super::object::read_entry;
use super::script::{COLLECTION, script};
use super::support::{alias, define_tag, get_named, incompatible_receiver, require_new};
use super::symbol::can_be_held_weakly;
use crate::ledger::price;
use crate::{Arguments, Builtin, HostData, InstanceType, Parts, Result, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Class {
    Map,
    Set,
    WeakMap,
    WeakSet,
}

pub struct Collection {
    pub class: Class,
    pub table: Table,
}

const MAP: &[Builtin] = &[
    Builtin::native("Map.prototype.get", 1, |vm, call| get(vm, call, Map))
        .leaf_if(|vm, call| is_of(vm, call, Map)),
    Builtin::native("Map.prototype.set", 2, |vm, call| insert(vm, call, Map))
        .leaf_if(|vm, call| is_of(vm, call, Map)),
    Builtin::native("Map.prototype.has", 1, |vm, call| has(vm, call, Map))
        .leaf_if(|vm, call| is_of(vm, call, Map)),
    Builtin::native("Map.prototype.delete", 1, |vm, call| delete(vm, call, Map))
        .leaf_if(|vm, call| is_of(vm, call, Map)),
    Builtin::native("Map.prototype.clear", 0, |vm, call| clear(vm, call, Map)),
    Builtin::native("Map.prototype.entries", 0, |vm, call| iterate(vm, call, Map, Yields::Entries))
        .leaf_if(|vm, call| is_of(vm, call, Map)),
    script("Map.prototype.forEach", 1, COLLECTION, "mapForEach"),
    Builtin::native("Map.prototype.keys", 0, |vm, call| iterate(vm, call, Map, Yields::Keys))
        .leaf_if(|vm, call| is_of(vm, call, Map)),
    Builtin::getter("Map.prototype.size", |vm, call| size(vm, call, Map))
        .leaf_if(|vm, call| is_of(vm, call, Map)),
    Builtin::native("Map.prototype.values", 0, |vm, call| iterate(vm, call, Map, Yields::Values))
        .leaf_if(|vm, call| is_of(vm, call, Map)),
];

const SET: &[Builtin] = &[
    Builtin::native("Set.prototype.has", 1, |vm, call| has(vm, call, Set))
        .leaf_if(|vm, call| is_of(vm, call, Set)),
    Builtin::native("Set.prototype.add", 1, |vm, call| insert(vm, call, Set))
        .leaf_if(|vm, call| is_of(vm, call, Set)),
    Builtin::native("Set.prototype.delete", 1, |vm, call| delete(vm, call, Set))
        .leaf_if(|vm, call| is_of(vm, call, Set)),
    Builtin::native("Set.prototype.clear", 0, |vm, call| clear(vm, call, Set)),
    Builtin::native("Set.prototype.entries", 0, |vm, call| iterate(vm, call, Set, Yields::Entries))
        .leaf_if(|vm, call| is_of(vm, call, Set)),
    script("Set.prototype.forEach", 1, COLLECTION, "setForEach"),
    Builtin::getter("Set.prototype.size", |vm, call| size(vm, call, Set))
        .leaf_if(|vm, call| is_of(vm, call, Set)),
    Builtin::native("Set.prototype.values", 0, |vm, call| iterate(vm, call, Set, Yields::Values))
        .leaf_if(|vm, call| is_of(vm, call, Set)),
];

const WEAK_MAP: &[Builtin] = &[
    Builtin::native("WeakMap.prototype.delete", 1, |vm, call| delete(vm, call, WeakMap)),
    Builtin::native("WeakMap.prototype.get", 1, |vm, call| get(vm, call, WeakMap))
        .leaf_if(|vm, call| is_of(vm, call, WeakMap)),
    Builtin::native("WeakMap.prototype.set", 2, |vm, call| insert(vm, call, WeakMap)),
    Builtin::native("WeakMap.prototype.has", 1, |vm, call| has(vm, call, WeakMap))
        .leaf_if(|vm, call| is_of(vm, call, WeakMap)),
];

const WEAK_SET: &[Builtin] = &[
    Builtin::native("WeakSet.prototype.delete", 1, |vm, call| delete(vm, call, WeakSet)),
    Builtin::native("WeakSet.prototype.has", 1, |vm, call| has(vm, call, WeakSet))
        .leaf_if(|vm, call| is_of(vm, call, WeakSet)),
    Builtin::native("WeakSet.prototype.add", 1, |vm, call| insert(vm, call, WeakSet)),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let map = install_class(vm, Map, |vm, call| construct(vm, call, Map), MAP)?;
    alias(vm, map, vm.names.iterator, "entries")?;
    let set = install_class(vm, Set, |vm, call| construct(vm, call, Set), SET)?;
    for key in [vm.key("keys")?, vm.names.iterator] {
        alias(vm, set, key, "values")?;
    }
    install_class(vm, WeakMap, |vm, call| construct(vm, call, WeakMap), WEAK_MAP)?;
    install_class(vm, WeakSet, |vm, call| construct(vm, call, WeakSet), WEAK_SET)?;
    iterator::install(vm)
}

fn install_class(vm: &mut Vm, class: Class, construct: crate::Native, methods: &[Builtin]) -> Result<Value> {
    let prototype = vm.new_prototype(vm.realm.object_prototype)?;
    let constructor = vm.install_constructor(Builtin::constructor(class.into(), 0, construct), prototype)?;
    if !class.is_weak() {
        let path = if class == Map { "Map.@@species" } else { "Set.@@species" };
        vm.install(constructor, &[Builtin::species(path)])?;
    }
    vm.install(prototype, methods)?;
    define_tag(vm, prototype, class.into())?;
    Ok(prototype)
}

impl Class {
    #[inline(always)]
    fn instance_type(self) -> InstanceType {
        match self {
            Map => InstanceType::Map,
            Set => InstanceType::Set,
            WeakMap | WeakSet => InstanceType::Host,
        }
    }

    #[inline]
    pub fn has_values(self) -> bool {
        matches!(self, Map | WeakMap)
    }

    #[inline]
    pub fn is_weak(self) -> bool {
        matches!(self, WeakMap | WeakSet)
    }
}

impl HostData for Collection {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.text("Class", self.class.into());
        let mut cursor = Cursor::default();
        let entries = std::iter::from_fn(|| self.table.next(&mut cursor));
        match self.class {
            Map => parts.entries(&mut entries.map(|entry| (entry.key, entry.value))),
            Set => parts.members(&mut entries.map(|entry| entry.key)),
            WeakMap | WeakSet => {}
        }
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        if !self.class.is_weak() {
            self.table.entries().flat_map(|entry| [entry.key, entry.value]).for_each(visit);
        }
    }

    fn trace_weak(&self, visit: &mut dyn FnMut(Value, Value)) {
        if self.class.is_weak() {
            self.table.entries().for_each(|entry| visit(entry.key, entry.value));
        }
    }

    fn weak_value(&self, key: Value) -> Option<Value> {
        self.table.get(Identity::of_word(key)).filter(|_| self.class.is_weak())
    }

    fn forget_dead(&mut self, is_live: &dyn Fn(Value) -> bool) {
        let dead: Vec<Value> =
            self.table.entries().map(|entry| entry.key).filter(|&key| !is_live(key)).collect();
        for key in dead {
            self.table.remove(Identity::of_word(key));
        }
    }

    fn size(&self) -> usize {
        self.table.size()
    }
}

fn construct(vm: &mut Vm, call: &Arguments, class: Class) -> Result<Value> {
    require_new(vm, call)?;
    let default = vm.get(call.callee, vm.names.prototype)?;
    let prototype = vm.prototype_for(call.new_target, default)?;
    let empty = Collection { class, table: Table::default() };
    let collection = vm.new_host_object_of_type(class.instance_type(), prototype, empty)?;
    if call.get(0).is_nullish() {
        return Ok(collection);
    }
    let name = if class.has_values() { "set" } else { "add" };
    let adder = get_named(vm, collection, name)?;
    if !vm.is_callable(adder) {
        let (adder, collection) = (vm.display(adder), vm.display(collection));
        return Err(vm.type_error(format!(
            "'{adder}' returned for property '{name}' of object '{collection}' is not a function"
        )));
    }
    vm.iterate(call.get(0), &mut |vm, item| {
        let values: &[Value] = if class.has_values() { &read_entry(vm, item)? } else { &[item] };
        vm.call(adder, collection, values).map(drop)
    })?;
    Ok(collection)
}

#[inline(always)]
fn is_of(vm: &Vm, call: &Arguments, class: Class) -> bool {
    match class {
        Map | Set => vm.instance_type(call.this) == class.instance_type(),
        _ => vm.host_data::<Collection>(call.this).is_some_and(|collection| collection.class == class),
    }
}

/// Applies `action` to the receiver's table, if the receiver is of this class.
#[inline(always)]
fn with_table<T>(
    vm: &mut Vm,
    call: &Arguments,
    class: Class,
    action: impl FnOnce(&mut Table) -> T,
) -> Result<T> {
    match vm.host_data_mut::<Collection>(call.this) {
        Some(collection) if collection.class == class => Ok(action(&mut collection.table)),
        _ => Err(incompatible_receiver(vm, call)),
    }
}

/// The key in the form in which it is stored, and its identity.
#[inline(always)]
fn identify(vm: &mut Vm, key: Value) -> Result<(Value, Identity)> {
    vm.spend(price::HASH_LOOKUP);
    let is_its_own =
        key.is_smi() || vm.shape_of(key) == Value::INTERNALIZED_STRING_SHAPE || vm.is_receiver(key);
    if is_its_own { Ok((key, Identity::of_word(key))) } else { identify_by_contents(vm, key) }
}

fn identify_by_contents(vm: &mut Vm, key: Value) -> Result<(Value, Identity)> {
    let canonical = match vm.as_number(key) {
        Some(number) => match Value::try_smi(number as i32).filter(|_| f64::from(number as i32) == number) {
            Some(smi) => smi,
            None => return Ok((key, Identity::of_number(number))),
        },
        None if vm.is_string(key) => vm.internalize(key)?,
        None if vm.is_bigint(key) => return Ok((key, Identity::of_bigint(vm.bigint_key(key)?))),
        None => key,
    };
    Ok((canonical, Identity::of_word(canonical)))
}

#[inline]
fn get(vm: &mut Vm, call: &Arguments, class: Class) -> Result<Value> {
    let (_, identity) = identify(vm, call.get(0))?;
    with_table(vm, call, class, |table| table.get(identity).unwrap_or(Value::UNDEFINED))
}

#[inline]
fn has(vm: &mut Vm, call: &Arguments, class: Class) -> Result<Value> {
    let (_, identity) = identify(vm, call.get(0))?;
    with_table(vm, call, class, |table| Value::boolean(table.get(identity).is_some()))
}

#[inline]
fn insert(vm: &mut Vm, call: &Arguments, class: Class) -> Result<Value> {
    let (key, identity) = identify(vm, call.get(0))?;
    if class.is_weak() && !can_be_held_weakly(vm, key)? {
        let place = if class.has_values() { "as weak map key" } else { "in weak set" };
        return Err(vm.type_error(format!("Invalid value used {place}")));
    }
    let value = if class.has_values() { call.get(1) } else { key };
    if with_table(vm, call, class, |table| table.insert(identity, key, value))? {
        vm.charge(Table::ENTRY_SIZE)?;
    }
    Ok(call.this)
}

#[inline]
fn delete(vm: &mut Vm, call: &Arguments, class: Class) -> Result<Value> {
    let (_, identity) = identify(vm, call.get(0))?;
    with_table(vm, call, class, |table| Value::boolean(table.remove(identity)))
}

fn clear(vm: &mut Vm, call: &Arguments, class: Class) -> Result<Value> {
    with_table(vm, call, class, Table::clear).map(|()| Value::UNDEFINED)
}

fn size(vm: &mut Vm, call: &Arguments, class: Class) -> Result<Value> {
    with_table(vm, call, class, |table| Value::smi(table.count() as i32))
}
