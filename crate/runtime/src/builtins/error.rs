//! `Error` and its subclasses.

use super::call_site::prepare_stack;
use super::support::{define_named, incompatible_receiver};
use crate::stack_trace::Top;
use crate::{Arguments, Attributes, Builtin, ErrorKind, Key, Result, Value, Vm};

const SUBCLASSES: [(ErrorKind, Builtin); 6] = [
    (ErrorKind::Eval, Builtin::constructor("EvalError", 1, construct)),
    (ErrorKind::Range, Builtin::constructor("RangeError", 1, construct)),
    (ErrorKind::Reference, Builtin::constructor("ReferenceError", 1, construct)),
    (ErrorKind::Syntax, Builtin::constructor("SyntaxError", 1, construct)),
    (ErrorKind::Type, Builtin::constructor("TypeError", 1, construct)),
    (ErrorKind::Uri, Builtin::constructor("URIError", 1, construct)),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.realm.error_prototype(ErrorKind::Error);
    let error = install_class(vm, Builtin::constructor("Error", 1, construct), prototype)?;
    vm.install(prototype, &[Builtin::native("Error.prototype.toString", 0, to_string)])?;
    vm.install(error, &[Builtin::native("Error.captureStackTrace", 2, capture_stack_trace)])?;
    define_named(vm, error, "stackTraceLimit", Value::smi(10), Attributes::ALL)?;
    vm.define_hidden("$Error", error)?;

    let aggregate =
        (vm.new_prototype(prototype)?, Builtin::constructor("AggregateError", 2, construct_aggregate));
    vm.define_hidden("$aggregateErrorPrototype", aggregate.0)?;
    let subclasses = SUBCLASSES.map(|(kind, constructor)| (vm.realm.error_prototype(kind), constructor));
    for (prototype, constructor) in subclasses.into_iter().chain([aggregate]) {
        let subclass = install_class(vm, constructor, prototype)?;
        vm.set_prototype(subclass, error)?;
    }
    Ok(())
}

fn install_class(vm: &mut Vm, constructor: Builtin, prototype: Value) -> Result<Value> {
    let constructor = vm.install_constructor(constructor, prototype)?;
    let (name, message) = (vm.get(constructor, vm.names.name)?, vm.intern("")?);
    vm.define_value(prototype, vm.names.name, name, Attributes::HIDDEN)?;
    vm.define_value(prototype, vm.names.message, message, Attributes::HIDDEN)?;
    Ok(constructor)
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    make_error(vm, call, call.get(0), call.get(1))
}

fn construct_aggregate(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let error = make_error(vm, call, call.get(1), call.get(2))?;
    let errors = vm.new_array(&[])?;
    vm.iterate(call.get(0), &mut |vm, item| vm.array_push(errors, item))?;
    define_named(vm, error, "errors", errors, Attributes::HIDDEN)?;
    Ok(error)
}

fn make_error(vm: &mut Vm, call: &Arguments, message: Value, options: Value) -> Result<Value> {
    let default = vm.get(call.callee, vm.names.prototype)?;
    let prototype = vm.prototype_for(call.new_target, default)?;
    let message = if message.is_undefined() { None } else { Some(vm.to_string(message)?) };
    let error = vm.new_error(prototype, message)?;
    if vm.is_receiver(options) && vm.has(options, vm.names.cause)? {
        let cause = vm.get(options, vm.names.cause)?;
        vm.define_value(error, vm.names.cause, cause, Attributes::HIDDEN)?;
    }
    prepare_stack(vm, error, Top::OutsideConstructors { prototype })?;
    Ok(error)
}

fn capture_stack_trace(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_receiver(call.get(0)) {
        return Err(vm.type_error(format!("Invalid argument {}", vm.display(call.get(0)))));
    }
    let top = vm.function_of(call.get(1)).map_or(Top::Caller, Top::CallerOf);
    vm.capture_stack(call.get(0), top)?;
    prepare_stack(vm, call.get(0), top)?;
    Ok(Value::UNDEFINED)
}

fn to_string(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_receiver(call.this) {
        return Err(incompatible_receiver(vm, call));
    }
    headline(vm, call.this)
}

/// `TypeError: message`.
pub fn headline(vm: &mut Vm, error: Value) -> Result<Value> {
    let name = string_property(vm, error, vm.names.name, "Error")?;
    let message = string_property(vm, error, vm.names.message, "")?;
    let has_both = vm.string_length(name) > 0 && vm.string_length(message) > 0;
    let separator = vm.intern(if has_both { ": " } else { "" })?;
    let start = vm.concat(name, separator)?;
    vm.concat(start, message)
}

fn string_property(vm: &mut Vm, object: Value, key: Key, default: &str) -> Result<Value> {
    let value = vm.get(object, key)?;
    if value.is_undefined() { vm.intern(default) } else { vm.to_string(value) }
}
