//! `Error.prepareStackTrace`, through which libraries read the stack, and the call sites that it is given.

use super::support::{get_named, incompatible_receiver};
use crate::stack_trace::{StackFrame, Top};
use crate::{Arguments, Attributes, Builtin, HostData, Parts, Position, Result, Value, Vm};

impl HostData for StackFrame {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.number("CallOffset", self.site.offset.into());
        parts.number("IsConstruction", self.is_construction.into());
    }
}

/// Set while the program's function runs, since that may make an error itself.
#[derive(Default)]
struct IsPreparing(bool);

const METHODS: &[Builtin] = &[
    Builtin::native("CallSite.prototype.getColumnNumber", 0, |vm, call| {
        place(vm, call, |position| position.column)
    }),
    Builtin::native("CallSite.prototype.getEvalOrigin", 0, |_, _| Ok(Value::UNDEFINED)),
    Builtin::native("CallSite.prototype.getFileName", 0, file_name),
    Builtin::native("CallSite.prototype.getFunction", 0, |_, _| Ok(Value::UNDEFINED)),
    Builtin::native("CallSite.prototype.getFunctionName", 0, |vm, call| name(vm, call, |_, name| Some(name))),
    Builtin::native("CallSite.prototype.getLineNumber", 0, |vm, call| {
        place(vm, call, |position| position.line)
    }),
    Builtin::native("CallSite.prototype.getMethodName", 0, |vm, call| {
        name(vm, call, |holder, name| holder.and(Some(name)))
    }),
    Builtin::native("CallSite.prototype.getScriptNameOrSourceURL", 0, file_name),
    Builtin::native("CallSite.prototype.getThis", 0, |_, _| Ok(Value::UNDEFINED)),
    Builtin::native("CallSite.prototype.getTypeName", 0, |vm, call| name(vm, call, |holder, _| holder)),
    Builtin::native("CallSite.prototype.isAsync", 0, |_, _| Ok(Value::FALSE)),
    Builtin::native("CallSite.prototype.isConstructor", 0, |vm, call| {
        Ok(Value::boolean(this_frame(vm, call)?.is_construction))
    }),
    Builtin::native("CallSite.prototype.isEval", 0, |_, _| Ok(Value::FALSE)),
    Builtin::native("CallSite.prototype.isNative", 0, |_, _| Ok(Value::FALSE)),
    Builtin::native("CallSite.prototype.isToplevel", 0, |vm, call| {
        let frame = this_frame(vm, call)?;
        Ok(Value::boolean(!frame.is_construction && vm.names_in_stack(frame.site.function).0.is_none()))
    }),
    Builtin::native("CallSite.prototype.toString", 0, |vm, call| {
        let text = this_frame(vm, call).map(|frame| vm.frame_text(frame))?;
        vm.new_string(&text)
    }),
];

/// Replaces the `stack` of an object with what the program's `Error.prepareStackTrace` makes, if there is one.
pub fn prepare_stack(vm: &mut Vm, error: Value, top: Top) -> Result<()> {
    let prepare = get_named(vm, vm.hidden("$Error"), "prepareStackTrace")?;
    if !vm.is_callable(prepare) || vm.state::<IsPreparing>().0 {
        return Ok(());
    }
    let (prototype, sites) = (prototype(vm)?, vm.new_array(&[])?);
    for frame in vm.stack_frames(top).unwrap_or_default() {
        let site = vm.new_host_object(prototype, frame)?;
        vm.array_push(sites, site)?;
    }
    vm.state::<IsPreparing>().0 = true;
    let stack = vm.call(prepare, vm.hidden("$Error"), &[error, sites]);
    vm.state::<IsPreparing>().0 = false;
    vm.define_value(error, vm.names.stack, stack?, Attributes::HIDDEN)
}

/// Few programs need it, so it is made on first use.
fn prototype(vm: &mut Vm) -> Result<Value> {
    const NAME: &str = "$callSitePrototype";
    if vm.hidden(NAME).is_undefined() {
        let prototype = vm.new_prototype(vm.realm.object_prototype)?;
        vm.install(prototype, METHODS)?;
        vm.define_hidden(NAME, prototype)?;
    }
    Ok(vm.hidden(NAME))
}

fn this_frame(vm: &mut Vm, call: &Arguments) -> Result<StackFrame> {
    vm.host_data(call.this).copied().ok_or_else(|| incompatible_receiver(vm, call))
}

fn place(vm: &mut Vm, call: &Arguments, part: fn(Position) -> u32) -> Result<Value> {
    let site = this_frame(vm, call)?.site;
    if vm.is_user_function(site.function) {
        vm.number(part(vm.position(site)).into())
    } else {
        Ok(Value::NULL)
    }
}

fn file_name(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let function = this_frame(vm, call)?.site.function;
    let name = vm.is_user_function(function).then(|| vm.script_name(function).to_owned());
    name.map_or(Ok(Value::NULL), |name| vm.new_string(&name))
}

fn name(vm: &mut Vm, call: &Arguments, pick: fn(Option<String>, String) -> Option<String>) -> Result<Value> {
    let (holder, name) = this_frame(vm, call).map(|frame| vm.names_in_stack(frame.site.function))?;
    pick(holder, name).filter(|name| !name.is_empty()).map_or(Ok(Value::NULL), |name| vm.new_string(&name))
}
