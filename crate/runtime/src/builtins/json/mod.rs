//! `JSON`.

mod parse;
mod stringify;

pub use parse::parse;
pub use stringify::stringify;

use super::support::install_namespace;
use crate::{Attributes, Builtin, Key, Result, Value, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("JSON.parse", 2, |vm, call| parse(vm, call.get(0), call.get(1))),
    Builtin::native("JSON.stringify", 3, |vm, call| stringify(vm, call.get(0), call.get(1), call.get(2))),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    install_namespace(vm, "JSON", FUNCTIONS).map(drop)
}

/// A reviver or a replacer sees the whole value as the property "" of an object.
fn outermost_holder(vm: &mut Vm, value: Value) -> Result<(Value, Key)> {
    let (holder, key) = (vm.new_object()?, vm.key("")?);
    vm.define_value(holder, key, value, Attributes::ALL)?;
    Ok((holder, key))
}

/// A proxy of an array can claim any length.
fn array_length(vm: &mut Vm, array: Value) -> Result<u32> {
    vm.length_of(array)?.try_into().map_err(|_| vm.range_error("Invalid string length"))
}
