//! `Function.prototype`.

use crate::speculation::Inline;
use crate::{Arguments, Attributes, Builtin, Descriptor, Result, Value, Vm};

const METHODS: &[Builtin] = &[
    Builtin::native("Function.prototype.apply", 2, apply).inlined(Inline::FunctionApply),
    Builtin::native("Function.prototype.bind", 1, bind).inlined(Inline::FunctionBind),
    Builtin::native("Function.prototype.call", 1, |vm, call| {
        vm.tail_call(call.this, call.get(0), call.rest(1))
    })
    .inlined(Inline::FunctionCall),
    Builtin::native("Function.prototype.toString", 0, to_string),
];

const HAS_INSTANCE: Builtin = Builtin::native("Function.prototype.@@hasInstance", 1, |vm, call| {
    vm.ordinary_has_instance(call.this, call.get(0)).map(Value::boolean)
});

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.realm.function_prototype;
    let thrower = Some(vm.realm.throw_type_error);
    for name in ["arguments", "caller"] {
        let key = vm.key(name)?;
        let accessor = Descriptor {
            getter: thrower,
            setter: thrower,
            configurable: Some(true),
            ..Descriptor::default()
        };
        vm.define(prototype, key, accessor)?;
    }
    let constructor = Builtin::constructor("Function", 1, |vm, call| vm.construct_function(call, "function"));
    vm.install_constructor(constructor, prototype)?;
    vm.install(prototype, METHODS)?;
    let has_instance = vm.new_builtin(HAS_INSTANCE)?;
    vm.define_value(prototype, vm.names.has_instance, has_instance, Attributes::NONE)
}

fn apply(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_callable(call.this) {
        let shown = vm.display(call.this);
        return Err(
            vm.type_error(format!("Function.prototype.apply was called on {shown}, which is not a function"))
        );
    }
    let arguments = if call.get(1).is_nullish() { Vec::new() } else { vm.list_from_array_like(call.get(1))? };
    vm.tail_call(call.this, call.get(0), &arguments)
}

fn bind(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_callable(call.this) {
        return Err(vm.type_error("Bind must be called on a function"));
    }
    vm.new_bound_function(call.this, call.get(0), call.rest(1))
}

fn to_string(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_callable(call.this) {
        return Err(vm.type_error("Function.prototype.toString requires that 'this' be a Function"));
    }
    let text = vm.function_source(call.this).map(str::to_owned).unwrap_or_else(|| {
        let name = vm.function_name(call.this);
        let name = if name.starts_with("bound ") { "" } else { &name };
        format!("function {name}() {{ [native code] }}")
    });
    vm.new_string(&text)
}
