//! `Array` and `Array.prototype`.
//!
//! The methods work on any object with a length. Most begin with a short cut for a "fast" array:
//! one whose elements lie in a row, with nothing inherited showing through its holes.

mod copy;
mod like;
mod mutate;
mod search;
mod sort;
mod text;

pub use like::ArrayLike;
pub use mutate::{repeat_first, reverse_items};
pub use search::{includes, index_of, last_index_of};
pub use sort::{checked_comparator, sort_with};
pub use text::{join, to_locale_string};

use super::iterator::{Yields, iterate_array};
use super::script::{ARRAY, script};
use super::support::{alias, checked_species, define_named, get_named};
use crate::ledger::price;
use crate::objects::Direction;
use crate::speculation::{Expect, Inline};
use crate::{Arguments, Attributes, Builtin, Native, Result, Value, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("Array.isArray", 1, is_array).leaf_if(|vm, call| !vm.is_proxy(call.get(0))),
    script("Array.from", 1, ARRAY, "from"),
    Builtin::native("Array.of", 0, of),
    Builtin::species("Array.@@species"),
];

const METHODS: &[Builtin] = &[
    Builtin::native("Array.prototype.at", 1, search::at)
        .inlined(Inline::ArrayAt)
        .expecting(&[Expect::Anything, Expect::Smi]),
    Builtin::native("Array.prototype.concat", 1, copy::concat),
    Builtin::native("Array.prototype.copyWithin", 2, mutate::copy_within),
    Builtin::native("Array.prototype.entries", 0, |vm, call| iterate_array(vm, call.this, Yields::Entries)),
    script("Array.prototype.every", 1, ARRAY, "every").inlined(Inline::ArrayLoop),
    Builtin::native("Array.prototype.fill", 1, mutate::fill),
    script("Array.prototype.filter", 1, ARRAY, "filter").inlined(Inline::ArrayLoop),
    script("Array.prototype.find", 1, ARRAY, "find").inlined(Inline::ArrayLoop),
    script("Array.prototype.findIndex", 1, ARRAY, "findIndex").inlined(Inline::ArrayLoop),
    script("Array.prototype.findLast", 1, ARRAY, "findLast"),
    script("Array.prototype.findLastIndex", 1, ARRAY, "findLastIndex"),
    Builtin::native("Array.prototype.flat", 0, copy::flat),
    script("Array.prototype.flatMap", 1, ARRAY, "flatMap"),
    script("Array.prototype.forEach", 1, ARRAY, "forEach").inlined(Inline::ArrayLoop),
    Builtin::native("Array.prototype.includes", 1, |vm, call| {
        includes(ArrayLike::of_this(vm, call)?, vm, call)
    })
    .inlined(Inline::SkipsPrototypes),
    Builtin::native("Array.prototype.indexOf", 1, |vm, call| {
        index_of(ArrayLike::of_this(vm, call)?, vm, call)
    })
    .inlined(Inline::SkipsPrototypes),
    Builtin::native("Array.prototype.join", 1, |vm, call| join(ArrayLike::of_this(vm, call)?, vm, call)),
    Builtin::native("Array.prototype.keys", 0, |vm, call| iterate_array(vm, call.this, Yields::Keys)),
    Builtin::native("Array.prototype.lastIndexOf", 1, |vm, call| {
        last_index_of(ArrayLike::of_this(vm, call)?, vm, call)
    }),
    script("Array.prototype.map", 1, ARRAY, "map").inlined(Inline::ArrayLoop),
    Builtin::native("Array.prototype.pop", 0, mutate::pop).inlined(Inline::ArrayPop),
    Builtin::native("Array.prototype.push", 1, mutate::push)
        .inlined(Inline::ArrayPush)
        .storing_leaf_if(mutate::has_room),
    script("Array.prototype.reduce", 1, ARRAY, "reduce").inlined(Inline::ArrayLoop),
    script("Array.prototype.reduceRight", 1, ARRAY, "reduceRight").inlined(Inline::ArrayLoop),
    Builtin::native("Array.prototype.reverse", 0, mutate::reverse),
    Builtin::native("Array.prototype.shift", 0, mutate::shift).inlined(Inline::SkipsPrototypes),
    Builtin::native("Array.prototype.slice", 2, copy::slice).inlined(Inline::ArraySlice),
    script("Array.prototype.some", 1, ARRAY, "some").inlined(Inline::ArrayLoop),
    Builtin::native("Array.prototype.sort", 1, sort::sort),
    Builtin::native("Array.prototype.splice", 2, mutate::splice),
    Builtin::native("Array.prototype.toLocaleString", 0, |vm, call| {
        to_locale_string(ArrayLike::of_this(vm, call)?, vm, call)
    }),
    Builtin::native("Array.prototype.toReversed", 0, copy::to_reversed),
    Builtin::native("Array.prototype.toSorted", 1, sort::to_sorted),
    Builtin::native("Array.prototype.toSpliced", 2, copy::to_spliced),
    Builtin::native("Array.prototype.toString", 0, text::to_string),
    Builtin::native("Array.prototype.unshift", 1, mutate::unshift),
    Builtin::native("Array.prototype.values", 0, |vm, call| iterate_array(vm, call.this, Yields::Values)),
    Builtin::native("Array.prototype.with", 2, copy::with),
];

const HELPERS: &[Builtin] = &[
    Builtin::native("$listOf", 1, |vm, call| {
        let list = vm.new_array(&[])?;
        vm.iterate(call.get(0), &mut |vm, item| vm.array_push(list, item)).map(|()| list)
    }),
    Builtin::native("$arraySpecies", 1, |vm, call| {
        Ok(species_of(vm, call.get(0))?.unwrap_or(Value::UNDEFINED))
    })
    .inlined(Inline::ArraySpecies),
    Builtin::native("$arrayWithRoom", 1, array_with_room),
    Builtin::native("$arrayToMapInto", 1, array_with_room).inlined(Inline::MapResult),
    Builtin::native("$emptyArrayLike", 1, |vm, call| {
        if vm.is_fast_array(call.get(0)) { vm.array_slice(call.get(0), 0..0) } else { vm.new_array(&[]) }
    }),
    Builtin::native("$copyArray", 1, |vm, call| vm.array_slice(call.get(0), 0..vm.array_length(call.get(0)))),
    Builtin::native("$isArray", 1, is_array),
    hole_search("$lastHole", |vm, call| end_of_holes(vm, call, Direction::Up)),
    hole_search("$firstHole", |vm, call| end_of_holes(vm, call, Direction::Down)),
    Builtin::native("$isForeignConstructor", 1, |vm, call| Ok(Value::boolean(is_foreign(vm, call.get(0))))),
];

const fn hole_search(path: &'static str, body: Native) -> Builtin {
    Builtin::native(path, 3, body)
        .inlined(Inline::EndOfHoles)
        .leaf_if(|vm, call| vm.is_fast_array(call.get(0)))
}

const UNSCOPABLES: &str = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap \
    includes keys toReversed toSorted toSpliced values";

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.realm.array_prototype;
    let constructor = Builtin::constructor("Array", 1, construct).inlined(Inline::ArrayConstructor);
    let constructor = vm.install_constructor(constructor, prototype)?;
    vm.realm.array_constructor = constructor;
    vm.install(constructor, FUNCTIONS)?;
    vm.install(prototype, METHODS)?;
    alias(vm, prototype, vm.names.iterator, "values")?;
    let unscopables = vm.new_object_with_prototype(Value::NULL)?;
    for name in UNSCOPABLES.split(' ') {
        define_named(vm, unscopables, name, Value::TRUE, Attributes::ALL)?;
    }
    vm.define_value(prototype, vm.names.unscopables, unscopables, Attributes::CONFIGURABLE)?;

    vm.install_hidden(HELPERS)?;
    let values = get_named(vm, prototype, "values")?;
    vm.define_hidden("$arrayValues", values)?;
    vm.define_hidden("$Array", constructor)
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let is_plain = call.new_target.is_undefined() || call.new_target == call.callee;
    let default = vm.realm.array_prototype;
    let prototype = if is_plain { default } else { vm.prototype_for(call.new_target, default)? };
    if let &[length] = call.values {
        vm.record_array_length(length);
    }
    let site = vm.innermost_site().filter(|_| call.new_target == call.callee);
    let array = match (call.values, vm.as_number(call.get(0)), site) {
        ([_], Some(length), _) => {
            let length = checked_length(vm, length)?;
            vm.new_array_of_length(site, length)?
        }
        (values, _, Some(site)) => vm.new_array_literal(site, values)?,
        (values, _, None) => vm.new_array(values)?,
    };
    if prototype != default {
        vm.set_prototype(array, prototype)?;
    }
    Ok(array)
}

fn is_array(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    vm.counts_as_array(call.get(0)).map(Value::boolean)
}

fn of(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !is_foreign(vm, call.this) {
        return vm.new_array(call.values);
    }
    let length = call.values.len() as u64;
    let result = ArrayLike::construct(vm, Some(call.this), length)?;
    (0..).zip(call.values).try_for_each(|(index, &value)| result.define(vm, index, value))?;
    result.set_length(vm, length)?;
    Ok(result.object)
}

/// Whether this is a constructor other than `Array`.
fn is_foreign(vm: &Vm, value: Value) -> bool {
    vm.is_constructor(value) && value != vm.realm.array_constructor
}

/// The constructor of what `map` or `slice` makes of this object, unless that is a plain array.
fn species_of(vm: &mut Vm, object: Value) -> Result<Option<Value>> {
    vm.spend(price::SPECIES);
    let has_own_constructor = !vm.realm.array_shapes.contains(&vm.shape_of(object));
    if (vm.assumptions.array_species && !has_own_constructor) || !vm.counts_as_array(object)? {
        return Ok(None);
    }
    let mut species = vm.get(object, vm.names.constructor)?;
    if vm.is_receiver(species) {
        species = vm.get(species, vm.names.species)?;
        if species == Value::NULL {
            return Ok(None);
        }
    }
    if species.is_undefined() || species == vm.realm.array_constructor {
        return Ok(None);
    }
    checked_species(vm, species).map(Some)
}

/// Given an object, the index of a hole and (going up) the length: the index at which that run of holes ends.
fn end_of_holes(vm: &mut Vm, call: &Arguments, direction: Direction) -> Result<Value> {
    let (hole, length) = (vm.to_length(call.get(1))?, vm.to_length(call.get(2))?);
    let rest = direction.after(0..length.max(hole + 1), hole);
    let end = match (direction, vm.next_index(call.get(0), rest.clone(), direction)?) {
        (Direction::Up, next) => next.unwrap_or(rest.end) - 1,
        (Direction::Down, next) => next.map_or(0, |next| next + 1),
    };
    vm.number(end as f64)
}

/// An empty array that is expected to grow to the given length.
fn array_with_room(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let length = vm.to_number(call.get(0))?;
    let length = checked_length(vm, length)?;
    let array = vm.new_array(&[])?;
    // A long one may turn out to be all holes.
    vm.reserve_elements(array, length.min(1 << 16))?;
    Ok(array)
}

fn checked_length(vm: &mut Vm, length: f64) -> Result<u32> {
    if f64::from(length as u32) == length {
        Ok(length as u32)
    } else {
        Err(vm.range_error("Invalid array length"))
    }
}
