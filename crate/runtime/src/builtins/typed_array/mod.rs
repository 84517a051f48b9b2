//! The typed arrays: their constructors, and the prototype that they share.

mod construct;
mod methods;

pub use construct::new_bytes;

use self::construct::{construct, create, species_create};
use super::array::{self, ArrayLike};
use super::array_buffer::detached;
use super::iterator::{Yields, iterate_array};
use super::script::{TYPED_ARRAY, script};
use super::support::{alias, define_named, get_named};
use crate::speculation::Inline;
use crate::{Arguments, Attributes, Builtin, ElementsKind, Result, TypedArray, Value, Vm};

macro_rules! classes {
    ($($kind:ident)*) => {
        [$((
            ElementsKind::$kind,
            Builtin::constructor(concat!(stringify!($kind), "Array"), 3, |vm, call| construct(vm, call, ElementsKind::$kind)),
        )),*]
    };
}

const CLASSES: [(ElementsKind, Builtin); 11] =
    classes!(Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float32 Float64 BigInt64 BigUint64);

const BASE: Builtin = Builtin::constructor("TypedArray", 0, |vm, _| {
    Err(vm.type_error("Abstract class TypedArray not directly constructable"))
});

const FUNCTIONS: &[Builtin] = &[
    script("TypedArray.from", 1, TYPED_ARRAY, "from"),
    Builtin::native("TypedArray.of", 0, construct::of),
    Builtin::species("TypedArray.@@species"),
];

const METHODS: &[Builtin] = &[
    Builtin::getter("TypedArray.prototype.buffer", |vm, call| Ok(typed(vm, call.this)?.buffer)),
    Builtin::getter("TypedArray.prototype.byteLength", |vm, call| {
        typed(vm, call.this).map(|array| Value::smi((array.length * array.kind.element_size()) as i32))
    }),
    Builtin::getter("TypedArray.prototype.byteOffset", |vm, call| {
        let offset = typed(vm, call.this)?.byte_offset;
        Ok(Value::smi(if vm.has_lost_its_bytes(call.this) { 0 } else { offset as i32 }))
    }),
    Builtin::getter("TypedArray.prototype.length", |vm, call| {
        Ok(Value::smi(typed(vm, call.this)?.length as i32))
    })
    .inlined(Inline::TypedArrayLength),
    Builtin::getter("TypedArray.prototype.@@toStringTag", |vm, call| {
        vm.typed_array(call.this).map_or(Ok(Value::UNDEFINED), |array| vm.intern(&class_name(array.kind)))
    }),
    Builtin::native("TypedArray.prototype.at", 1, methods::at),
    Builtin::native("TypedArray.prototype.copyWithin", 2, methods::copy_within),
    Builtin::native("TypedArray.prototype.entries", 0, |vm, call| iterate(vm, call, Yields::Entries)),
    script("TypedArray.prototype.every", 1, TYPED_ARRAY, "every"),
    Builtin::native("TypedArray.prototype.fill", 1, methods::fill),
    script("TypedArray.prototype.filter", 1, TYPED_ARRAY, "filter"),
    script("TypedArray.prototype.find", 1, TYPED_ARRAY, "find"),
    script("TypedArray.prototype.findIndex", 1, TYPED_ARRAY, "findIndex"),
    script("TypedArray.prototype.findLast", 1, TYPED_ARRAY, "findLast"),
    script("TypedArray.prototype.findLastIndex", 1, TYPED_ARRAY, "findLastIndex"),
    script("TypedArray.prototype.forEach", 1, TYPED_ARRAY, "forEach"),
    Builtin::native("TypedArray.prototype.includes", 1, |vm, call| shared(vm, call, array::includes)),
    Builtin::native("TypedArray.prototype.indexOf", 1, |vm, call| shared(vm, call, array::index_of)),
    Builtin::native("TypedArray.prototype.join", 1, |vm, call| shared(vm, call, array::join)),
    Builtin::native("TypedArray.prototype.keys", 0, |vm, call| iterate(vm, call, Yields::Keys)),
    Builtin::native("TypedArray.prototype.lastIndexOf", 1, |vm, call| shared(vm, call, array::last_index_of)),
    script("TypedArray.prototype.map", 1, TYPED_ARRAY, "map"),
    script("TypedArray.prototype.reduce", 1, TYPED_ARRAY, "reduce"),
    script("TypedArray.prototype.reduceRight", 1, TYPED_ARRAY, "reduceRight"),
    Builtin::native("TypedArray.prototype.reverse", 0, |vm, call| methods::reverse(vm, call.this)),
    Builtin::native("TypedArray.prototype.set", 1, methods::set),
    Builtin::native("TypedArray.prototype.slice", 2, methods::slice),
    script("TypedArray.prototype.some", 1, TYPED_ARRAY, "some"),
    Builtin::native("TypedArray.prototype.sort", 1, |vm, call| methods::sort(vm, call.this, call.get(0))),
    Builtin::native("TypedArray.prototype.subarray", 2, methods::subarray),
    Builtin::native("TypedArray.prototype.toLocaleString", 0, |vm, call| {
        shared(vm, call, array::to_locale_string)
    }),
    Builtin::native("TypedArray.prototype.toReversed", 0, |vm, call| {
        construct::duplicate(vm, call.this).and_then(|copy| methods::reverse(vm, copy))
    }),
    Builtin::native("TypedArray.prototype.toSorted", 1, |vm, call| {
        construct::duplicate(vm, call.this).and_then(|copy| methods::sort(vm, copy, call.get(0)))
    }),
    Builtin::native("TypedArray.prototype.values", 0, |vm, call| iterate(vm, call, Yields::Values)),
    Builtin::native("TypedArray.prototype.with", 2, methods::with),
];

const HELPERS: &[Builtin] = &[
    Builtin::native("$typedArrayLength", 1, |vm, call| {
        Ok(Value::smi(checked(vm, call.get(0))?.length as i32))
    }),
    Builtin::native("$typedArrayCreate", 2, |vm, call| create(vm, call.get(0), call.rest(1))),
    Builtin::native("$typedArraySpeciesCreate", 2, |vm, call| species_create(vm, call.get(0), call.rest(1))),
    Builtin::native("$arrayLike", 1, |vm, call| construct::array_like(vm, call.get(0))),
    script("$collect", 2, TYPED_ARRAY, "$collect"),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    vm.realm.typed_length = vm.private_name("$length")?.name();
    let base = vm.new_builtin(BASE)?;
    let base_prototype = vm.new_prototype(vm.realm.object_prototype)?;
    vm.define_value(base, vm.names.prototype, base_prototype, Attributes::NONE)?;
    vm.define_value(base_prototype, vm.names.constructor, base, Attributes::HIDDEN)?;
    vm.install(base, FUNCTIONS)?;
    vm.install(base_prototype, METHODS)?;
    alias(vm, base_prototype, vm.names.iterator, "values")?;
    let to_string = get_named(vm, vm.realm.array_prototype, "toString")?;
    vm.define_value(base_prototype, vm.names.to_string, to_string, Attributes::HIDDEN)?;

    for (kind, constructor) in CLASSES {
        let prototype = vm.new_prototype(base_prototype)?;
        let constructor = vm.install_constructor(constructor, prototype)?;
        vm.set_prototype(constructor, base)?;
        for holder in [constructor, prototype] {
            define_named(
                vm,
                holder,
                "BYTES_PER_ELEMENT",
                Value::smi(kind.element_size() as i32),
                Attributes::NONE,
            )?;
        }
        vm.define_hidden(&format!("${}", class_name(kind)), constructor)?;
    }
    vm.install_hidden(HELPERS)
}

pub fn class_name(kind: ElementsKind) -> String {
    format!("{kind:?}Array")
}

fn typed(vm: &mut Vm, value: Value) -> Result<TypedArray> {
    vm.typed_array(value).ok_or_else(|| vm.type_error("this is not a typed array."))
}

/// A typed array whose buffer still covers it. What this gives is good until the program next runs.
fn checked(vm: &mut Vm, value: Value) -> Result<TypedArray> {
    if vm.has_lost_its_bytes(value) {
        return Err(detached(vm, "an operation of a typed array"));
    }
    typed(vm, value)
}

fn iterate(vm: &mut Vm, call: &Arguments, yields: Yields) -> Result<Value> {
    checked(vm, call.this)?;
    iterate_array(vm, call.this, yields)
}

/// Runs a method of `Array.prototype` with the typed array's true length.
fn shared(
    vm: &mut Vm,
    call: &Arguments,
    method: fn(ArrayLike, &mut Vm, &Arguments) -> Result<Value>,
) -> Result<Value> {
    let length = checked(vm, call.this)?.length;
    vm.poll_for_pass(length)?;
    method(ArrayLike { object: call.this, length: length.into() }, vm, call)
}
