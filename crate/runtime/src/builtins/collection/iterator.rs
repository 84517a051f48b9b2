//! The iterators of maps and sets.

use super::table::{Cursor, Entry};
use super::{Class, Collection, with_table};
use crate::builtins::iterator::{Yields, incompatible_iterator, new_prototype};
use crate::builtins::script::{ITERATOR, script};
use crate::speculation::Inline;
use crate::{Arguments, Builtin, HostData, InstanceType, Parts, Result, Value, Vm};

const MAP_NEXT: Builtin = script("MapIterator.prototype.next", 0, ITERATOR, "mapIteratorNext")
    .inlined(Inline::IteratorNext)
    .stepping(|vm, iterator| step(vm, iterator, Class::Map));
const SET_NEXT: Builtin = script("SetIterator.prototype.next", 0, ITERATOR, "setIteratorNext")
    .inlined(Inline::IteratorNext)
    .stepping(|vm, iterator| step(vm, iterator, Class::Set));

/// A step gives its second argument when there is no more to yield.
const HELPERS: &[Builtin] = &[
    Builtin::native("$iterateMap", 1, |vm, call| start_for_each(vm, call, Class::Map)),
    Builtin::native("$iterateSet", 1, |vm, call| start_for_each(vm, call, Class::Set)),
    Builtin::native("$stepMapIterator", 2, |vm, call| {
        Ok(step(vm, call.get(0), Class::Map)?.unwrap_or(call.get(1)))
    })
    .leaf_if(|vm, call| vm.instance_type(call.get(0)) == InstanceType::MapIterator),
    Builtin::native("$stepSetIterator", 2, |vm, call| {
        Ok(step(vm, call.get(0), Class::Set)?.unwrap_or(call.get(1)))
    })
    .leaf_if(|vm, call| vm.instance_type(call.get(0)) == InstanceType::SetIterator),
    Builtin::native("$currentValue", 1, |vm, call| {
        Ok(vm
            .host_data::<CollectionIterator>(call.get(0))
            .map_or(Value::UNDEFINED, |iterator| iterator.value))
    })
    .leaf(),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    vm.realm.map_iterator_prototype = new_prototype(vm, "Map Iterator", MAP_NEXT)?;
    vm.realm.set_iterator_prototype = new_prototype(vm, "Set Iterator", SET_NEXT)?;
    let end = vm.new_object()?;
    vm.define_hidden("$end", end)?;
    vm.install_hidden(HELPERS)
}

#[derive(Clone, Copy)]
pub struct CollectionIterator {
    pub class: Class,
    pub yields: Yields,
    /// Undefined once the iterator has reached the end.
    collection: Value,
    cursor: Cursor,
    /// The value of the entry that was yielded last.
    value: Value,
}

impl HostData for CollectionIterator {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.text("Class", self.class.into());
        parts.number("Yields", (self.yields as u8).into());
        parts.number("EntriesPassed", self.cursor.entries_passed() as f64);
        parts.value("Collection", self.collection);
        parts.value("LastValue", self.value);
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.collection);
        visit(self.value);
    }
}

impl CollectionIterator {
    /// What it has yet to yield.
    pub fn remaining(mut self, vm: &Vm) -> impl Iterator<Item = Entry> {
        let collection = vm.host_data::<Collection>(self.collection);
        std::iter::from_fn(move || collection?.table.next(&mut self.cursor))
    }
}

pub fn iterate(vm: &mut Vm, call: &Arguments, class: Class, yields: Yields) -> Result<Value> {
    with_table(vm, call, class, |_| ())?;
    let (instance_type, prototype) = match class {
        Class::Map => (InstanceType::MapIterator, vm.realm.map_iterator_prototype),
        _ => (InstanceType::SetIterator, vm.realm.set_iterator_prototype),
    };
    let iterator = CollectionIterator {
        class,
        yields,
        collection: call.this,
        cursor: Cursor::default(),
        value: Value::UNDEFINED,
    };
    vm.new_host_object_of_type(instance_type, prototype, iterator)
}

fn start_for_each(vm: &mut Vm, call: &Arguments, class: Class) -> Result<Value> {
    let this = call.get(0);
    if vm.host_data::<Collection>(this).is_none_or(|collection| collection.class != class) {
        let (class, shown) = (<&str>::from(class), vm.display(this));
        return Err(vm.type_error(format!(
            "Method {class}.prototype.forEach called on incompatible receiver {shown}"
        )));
    }
    iterate(vm, &Arguments { this, ..*call }, class, Yields::Keys)
}

#[inline(always)]
fn step(vm: &mut Vm, object: Value, class: Class) -> Result<Option<Value>> {
    let iterator = vm.host_data::<CollectionIterator>(object).filter(|iterator| iterator.class == class);
    let Some(&CollectionIterator { yields, collection, mut cursor, .. }) = iterator else {
        return Err(incompatible_iterator(vm, class.into(), object));
    };
    let entry =
        vm.host_data::<Collection>(collection).and_then(|collection| collection.table.next(&mut cursor));
    let pair = entry.map(|Entry { key, value, .. }| [key, value]);
    if let Some(iterator) = vm.host_data_mut::<CollectionIterator>(object) {
        match pair {
            Some([_, value]) => (iterator.cursor, iterator.value) = (cursor, value),
            None => iterator.collection = Value::UNDEFINED,
        }
    }
    let Some([key, value]) = pair else { return Ok(None) };
    Ok(Some(match yields {
        Yields::Keys => key,
        Yields::Values => value,
        Yields::Entries => vm.new_array(&[key, value])?,
    }))
}
