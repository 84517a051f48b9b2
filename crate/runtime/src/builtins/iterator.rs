//! What the built-in iterators share, and those of arrays and strings.

use super::script::{ITERATOR, script};
use super::support::define_tag;
use crate::speculation::Inline;
use crate::{Abrupt, Attributes, Builtin, HostData, Key, Parts, Result, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Yields {
    Keys,
    Values,
    Entries,
}

const ARRAY_NEXT: Builtin =
    script("ArrayIterator.prototype.next", 0, ITERATOR, "arrayIteratorNext").inlined(Inline::IteratorNext);
const STRING_NEXT: Builtin = script("StringIterator.prototype.next", 0, ITERATOR, "stringIteratorNext")
    .inlined(Inline::IteratorNext)
    .stepping(step_string_iterator);

pub fn install(vm: &mut Vm) -> Result<()> {
    let itself = Builtin::native("Iterator.prototype.@@iterator", 0, |_, call| Ok(call.this)).leaf();
    vm.install(vm.realm.iterator_prototype, &[itself])?;
    vm.install(vm.realm.array_iterator_prototype, &[ARRAY_NEXT])?;
    define_tag(vm, vm.realm.array_iterator_prototype, "Array Iterator")?;
    for (position, name) in ["$array", "$index", "$yieldsKeys", "$yieldsValues"].into_iter().enumerate() {
        vm.realm.array_iterator_fields[position] = vm.private_name(name)?.name();
    }

    vm.realm.string_iterator_prototype = new_prototype(vm, "String Iterator", STRING_NEXT)?;
    vm.install_hidden(&[
        Builtin::native("$stepStringIterator", 1, |vm, call| {
            Ok(step_string_iterator(vm, call.get(0))?.unwrap_or(Value::UNDEFINED))
        })
        .leaf_if(|vm, call| vm.host_data::<StringIterator>(call.get(0)).is_some()),
        Builtin::native("$throwNoArrayIterator", 1, |vm, call| {
            Err(incompatible_iterator(vm, "Array", call.get(0)))
        }),
    ])
}

pub fn new_prototype(vm: &mut Vm, tag: &str, next: Builtin) -> Result<Value> {
    let prototype = vm.new_prototype(vm.realm.iterator_prototype)?;
    vm.install(prototype, &[next])?;
    define_tag(vm, prototype, tag).map(|()| prototype)
}

pub fn iterate_array(vm: &mut Vm, array: Value, yields: Yields) -> Result<Value> {
    resume_array(vm, array, yields, Value::smi(0))
}

/// An iterator that goes on at `index`.
pub fn resume_array(vm: &mut Vm, array: Value, yields: Yields, index: Value) -> Result<Value> {
    let [keys, values] = [Yields::Values, Yields::Keys].map(|only| Value::boolean(yields != only));
    let state = [vm.to_object(array)?, index, keys, values];
    let iterator = vm.new_object_with_prototype(vm.realm.array_iterator_prototype)?;
    for (name, value) in vm.realm.array_iterator_fields.into_iter().zip(state) {
        vm.define_value(iterator, Key::Name(name), value, Attributes::WRITABLE)?;
    }
    Ok(iterator)
}

#[derive(Clone, Copy)]
struct StringIterator {
    flat: Value,
    position: u32,
}

impl HostData for StringIterator {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.value("IteratedString", self.flat);
        parts.number("NextIndex", self.position.into());
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.flat);
    }
}

pub fn iterate_string(vm: &mut Vm, flat: Value) -> Result<Value> {
    vm.new_host_object(vm.realm.string_iterator_prototype, StringIterator { flat, position: 0 })
}

fn step_string_iterator(vm: &mut Vm, object: Value) -> Result<Option<Value>> {
    let Some(&StringIterator { flat, position }) = vm.host_data(object) else {
        return Err(incompatible_iterator(vm, "String", object));
    };
    let end = match vm.units(flat)[position as usize..] {
        [] => return Ok(None),
        [0xd800..0xdc00, 0xdc00..0xe000, ..] => position + 2,
        _ => position + 1,
    };
    if let Some(iterator) = vm.host_data_mut::<StringIterator>(object) {
        iterator.position = end;
    }
    vm.substring(flat, position, end).map(Some)
}

pub fn incompatible_iterator(vm: &mut Vm, class: &str, receiver: Value) -> Abrupt {
    let shown = vm.display(receiver);
    vm.type_error(format!("Method {class} Iterator.prototype.next called on incompatible receiver {shown}"))
}
