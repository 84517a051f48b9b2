//! The parts of Node's library that are written in JavaScript, under `js/node`, and what they ask of the runtime.

mod kinds;

use super::console::format;
use super::inspect::{Options, inspect};
use super::object::record;
use super::support::{define_named, get_named, invalid_argument};
use crate::{Abrupt, Arguments, Attributes, Builtin, ErrorKind, Result, Value, Vm};

/// Each is a function that makes a module's exports.
const MODULES: &[Builtin] = &[
    Builtin::library("assert", 0, include_str!("../js/node/assert.js")),
    Builtin::library("events", 0, include_str!("../js/node/events.js")),
    Builtin::library("perf_hooks", 0, include_str!("../js/node/perf_hooks.js")),
    Builtin::library("timers/promises", 0, include_str!("../js/node/timer_promises.js")),
    Builtin::library("util", 0, include_str!("../js/node/util.js")),
    Builtin::native("assert/strict", 0, |vm, _| part_of(vm, "assert", "strict")),
    Builtin::native("util/types", 0, |vm, _| part_of(vm, "util", "types")),
    Builtin::native("timers", 0, |vm, _| {
        let names =
            ["setTimeout", "setInterval", "setImmediate", "clearTimeout", "clearInterval", "clearImmediate"];
        let functions = names.iter().map(|&name| Ok((name, get_named(vm, vm.realm.global, name)?)));
        functions.collect::<Result<Vec<_>>>().and_then(|functions| record(vm, &functions))
    }),
];

const GLOBALS: &[Builtin] =
    &[Builtin::library("structuredClone", 1, include_str!("../js/node/structured_clone.js"))];

const HELPERS: &[Builtin] = &[
    Builtin::library("$isDeepEqual", 3, include_str!("../js/node/deep_equal.js")),
    Builtin::native("$kindOf", 1, |vm, call| vm.intern(kinds::kind_of(vm, call.get(0)))),
    Builtin::native("$nodeModule", 1, |vm, call| exports_of(vm, &vm.text(call.get(0)))),
    Builtin::native("$textOfCall", 0, text_of_call),
    Builtin::native("$throwInvalidArgument", 3, |vm, call| {
        Err(invalid_argument(vm, &vm.text(call.get(0)), &vm.text(call.get(1)), call.get(2)))
    }),
    Builtin::native("$throwDataCloneError", 1, |vm, call| {
        Err(dom_exception(vm, "DataCloneError", 25, &vm.text(call.get(0))))
    }),
];

/// Programs get to see these two, so they have their own names.
const FORMAT: Builtin = Builtin::native("util.format", 0, |vm, call| {
    format(vm, call.values).and_then(|text| vm.new_string(&text))
});
const INSPECT: Builtin = Builtin::native("util.inspect", 2, |vm, call| {
    let options = match call.get(1) {
        options if vm.is_receiver(options) => Options::from_object(vm, options)?,
        shows_hidden => {
            let options = record(vm, &[("showHidden", shows_hidden), ("depth", call.get(2))])?;
            Options::from_object(vm, options)?
        }
    };
    inspect(vm, call.get(0), options).and_then(|text| vm.new_string(&text))
});

pub fn install(vm: &mut Vm) -> Result<()> {
    vm.install(vm.realm.global, GLOBALS)?;
    vm.install_hidden(HELPERS)?;
    [("$format", FORMAT), ("$inspect", INSPECT)].into_iter().try_for_each(|(name, builtin)| {
        let function = vm.new_builtin(builtin)?;
        vm.define_hidden(name, function)
    })
}

pub fn module_named(name: &str) -> Option<&'static str> {
    MODULES.iter().map(|module| module.path).find(|&path| path == name)
}

/// They are made when first asked for.
pub fn exports_of(vm: &mut Vm, name: &str) -> Result<Value> {
    let key = format!("$exports of {name}");
    if vm.hidden(&key).is_undefined()
        && let Some(&module) = MODULES.iter().find(|module| module.path == name)
    {
        let make = vm.new_builtin(module)?;
        let exports = vm.call(make, Value::UNDEFINED, &[])?;
        vm.define_hidden(&key, exports)?;
    }
    Ok(vm.hidden(&key))
}

/// Has `node:perf_hooks` answer a method of `performance`.
pub fn forward_to_perf_hooks(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (exports, key) = (exports_of(vm, "perf_hooks")?, vm.private_name("$methods")?);
    let methods = vm.get(exports, key)?;
    let method = get_named(vm, methods, &vm.function_name(call.callee))?;
    vm.tail_call(method, call.this, call.values)
}

/// An `Error` that has the name and the code of a `DOMException`.
pub fn dom_exception(vm: &mut Vm, name: &str, code: i32, message: &str) -> Abrupt {
    let mut make = || {
        let prototype = vm.new_prototype(vm.realm.error_prototype(ErrorKind::Error))?;
        let (name, message) = (vm.intern(name)?, vm.new_string(message)?);
        define_named(vm, prototype, "name", name, Attributes::HIDDEN)?;
        define_named(vm, prototype, "code", Value::smi(code), Attributes::HIDDEN)?;
        vm.new_error(prototype, Some(message))
    };
    make().map_or_else(|abrupt| abrupt, |error| vm.throw(error))
}

fn part_of(vm: &mut Vm, module: &str, name: &str) -> Result<Value> {
    exports_of(vm, module).and_then(|exports| get_named(vm, exports, name))
}

/// The program's call that is under way, as the source has it.
fn text_of_call(vm: &mut Vm, _: &Arguments) -> Result<Value> {
    let text = vm.current_site().and_then(|site| {
        let span = *vm.record(site.function).bytecode.as_ref()?.spans.get(site.offset as usize)?;
        vm.source_text(site.function, span).map(str::to_owned)
    });
    vm.new_string(&text.unwrap_or_default())
}
