//! The standard library, and the part of Node's that benchmarks use.
//!
//! Each module lists its functions in tables at the top. Those that call back into the program are
//! written in JavaScript, under `js/`, so that the optimizer can inline them.

mod annex_b;
mod array;
mod array_buffer;
mod async_iterator;
mod bigint;
mod calendar;
mod call_site;
mod collection;
mod console;
pub(crate) mod data_view;
mod date;
mod encoding;
mod error;
mod function;
mod generator;
mod global;
pub(crate) mod host;
mod inspect;
pub(crate) mod iterator;
pub(crate) mod json;
mod latin;
pub(crate) mod left_out;
mod math;
pub(crate) mod node;
mod number;
pub(crate) mod number_text;
pub(crate) mod object;
mod process;
mod promise;
mod proxy;
mod reflect;
pub(crate) mod regexp;
pub(crate) mod script;
mod string;
pub(crate) mod support;
mod symbol;
mod timers;
mod typed_array;
mod weak_ref;

pub(crate) use async_iterator::get_async_iterator;

use crate::{Result, Vm};

pub(crate) fn install(vm: &mut Vm) -> Result<()> {
    script::install(vm)?;
    object::install(vm)?;
    function::install(vm)?;
    error::install(vm)?;
    symbol::install(vm)?;
    iterator::install(vm)?;
    array::install(vm)?;
    string::install(vm)?;
    regexp::install(vm)?;
    global::install(vm)?;
    number::install(vm)?;
    bigint::install(vm)?;
    math::install(vm)?;
    collection::install(vm)?;
    array_buffer::install(vm)?;
    data_view::install(vm)?;
    typed_array::install(vm)?;
    json::install(vm)?;
    promise::install(vm)?;
    generator::install(vm)?;
    date::install(vm)?;
    proxy::install(vm)?;
    reflect::install(vm)?;
    annex_b::install(vm)?;
    console::install(vm)?;
    host::install(vm)?;
    process::install(vm)?;
    timers::install(vm)?;
    weak_ref::install(vm)?;
    crate::eval::install(vm)?;
    crate::modules::install(vm)?;
    encoding::install(vm)?;
    node::install(vm)
}
