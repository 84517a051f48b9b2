//! Node's `process`, as far as it makes sense without an operating system.

use super::object::record;
use super::support::{define_named, install_namespace, invalid_argument};
use super::timers::callback;
use crate::jobs::{Listener, Task};
use crate::{Arguments, Attributes, Builtin, Key, Result, Stop, Stream, Value, Vm};

const NANOSECONDS_PER_SECOND: f64 = 1e9;

/// The Node whose language and library Bailout follows, on the machine that it emulates.
const FACTS: [(&str, &str); 4] =
    [("version", "v20.20.2"), ("platform", "linux"), ("arch", "ia32"), ("title", "bailout")];
const VERSIONS: [(&str, &str); 3] =
    [("node", "20.20.2"), ("v8", "11.3.244.8"), ("bailout", env!("CARGO_PKG_VERSION"))];

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("process.cpuUsage", 1, |vm, _| Err(vm.unsupported("process.cpuUsage"))),
    Builtin::native("process.cwd", 0, |vm, _| vm.intern("/")),
    Builtin::native("process.exit", 1, exit),
    Builtin::native("process.memoryUsage", 0, memory_usage),
    Builtin::native("process.nextTick", 1, |vm, call| {
        let callback = callback(vm, call)?;
        vm.enqueue_next_tick(callback, call.rest(1)).map(|()| Value::UNDEFINED)
    }),
    Builtin::native("process.uptime", 0, |vm, _| {
        let now = vm.now();
        vm.number(now / 1000.0)
    }),
    Builtin::native("process.on", 2, |vm, call| listen(vm, call, false)),
    Builtin::native("process.addListener", 2, |vm, call| listen(vm, call, false)),
    Builtin::native("process.once", 2, |vm, call| listen(vm, call, true)),
    Builtin::native("process.off", 2, stop_listening),
    Builtin::native("process.removeListener", 2, stop_listening),
    Builtin::native("process.emit", 1, |vm, call| {
        let event = event(vm, call)?;
        vm.emit_key(event, call.rest(1)).map(Value::boolean)
    }),
    Builtin::native("process.emitWarning", 1, |vm, call| {
        let text = vm.to_text(call.get(0))?;
        vm.host.write(Stream::Error, &format!("Warning: {text}\n"));
        Ok(Value::UNDEFINED)
    }),
];

const STREAMS: [(&str, Builtin); 2] = [
    ("stdout", Builtin::native("process.stdout.write", 1, |vm, call| write(vm, call, Stream::Output))),
    ("stderr", Builtin::native("process.stderr.write", 1, |vm, call| write(vm, call, Stream::Error))),
];

const HRTIME_BIGINT: Builtin = Builtin::native("process.hrtime.bigint", 0, |vm, _| {
    let nanoseconds = libm::round(vm.now() * 1e6);
    vm.new_bigint64(nanoseconds as i64)
});

pub fn install(vm: &mut Vm) -> Result<()> {
    let process = install_namespace(vm, "process", FUNCTIONS)?;
    vm.realm.process = process;
    for (name, write) in STREAMS {
        let stream = vm.new_namespace()?;
        vm.install(stream, &[write])?;
        define_named(vm, process, name, stream, Attributes::ALL)?;
    }
    let hrtime = vm.new_builtin(Builtin::native("process.hrtime", 1, hrtime))?;
    vm.install(hrtime, &[HRTIME_BIGINT])?;
    let (arguments, versions) = ([vm.intern("bailout")?, vm.intern("run")?], vm.new_object()?);
    define_texts(vm, process, &FACTS)?;
    define_texts(vm, versions, &VERSIONS)?;
    [
        ("hrtime", hrtime),
        ("argv", vm.new_array(&arguments)?),
        ("execArgv", vm.new_array(&[])?),
        ("env", vm.new_object()?),
        ("versions", versions),
        ("pid", Value::smi(1)),
        ("exitCode", Value::UNDEFINED),
    ]
    .into_iter()
    .try_for_each(|(name, value)| define_named(vm, process, name, value, Attributes::ALL))
}

fn define_texts(vm: &mut Vm, holder: Value, texts: &[(&str, &str)]) -> Result<()> {
    texts.iter().try_for_each(|(name, text)| {
        let text = vm.intern(text)?;
        define_named(vm, holder, name, text, Attributes::ALL)
    })
}

fn exit(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !call.get(0).is_nullish() {
        define_named(vm, vm.realm.process, "exitCode", call.get(0), Attributes::ALL)?;
    }
    let code = vm.final_exit_code()?;
    Err(vm.stop(Stop::Exit(code)))
}

/// The figures depend on the tier, so the host sees them first.
fn memory_usage(vm: &mut Vm, _: &Arguments) -> Result<Value> {
    let used = vm.host.reveal_number(vm.heap.bytes_in_use().into());
    let (used, none) = (vm.number(used)?, Value::smi(0));
    record(
        vm,
        &[("rss", used), ("heapTotal", used), ("heapUsed", used), ("external", none), ("arrayBuffers", none)],
    )
}

fn event(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    match call.get(0) {
        symbol if vm.is_symbol(symbol) => Ok(symbol),
        name => vm.to_string(name).and_then(|name| vm.internalize(name)),
    }
}

fn listen(vm: &mut Vm, call: &Arguments, once: bool) -> Result<Value> {
    let (event, callback) = (event(vm, call)?, call.get(1));
    if !vm.is_callable(callback) {
        return Err(invalid_argument(vm, "listener", "of type function", callback));
    }
    vm.queues().listeners.push(Listener { event, callback, once });
    vm.charge(Task::SIZE).map(|()| call.this)
}

fn stop_listening(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let wanted = (event(vm, call)?, call.get(1));
    let listeners = &mut vm.queues().listeners;
    if let Some(index) = listeners.iter().rposition(|listener| (listener.event, listener.callback) == wanted)
    {
        listeners.remove(index);
    }
    Ok(call.this)
}

fn write(vm: &mut Vm, call: &Arguments, stream: Stream) -> Result<Value> {
    if !vm.is_string(call.get(0)) {
        return Err(vm.type_error("The \"chunk\" argument must be of type string"));
    }
    let text = vm.to_text(call.get(0))?;
    vm.poll_for_pass(text.len() as u32)?;
    vm.host.write(stream, &text);
    Ok(Value::TRUE)
}

/// `[seconds, nanoseconds]`, since the earlier result if one is given.
fn hrtime(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let mut nanoseconds = libm::round(vm.now() * 1e6);
    if !call.get(0).is_undefined() {
        if !vm.is_array(call.get(0)) {
            return Err(vm.type_error("The \"time\" argument must be an instance of Array"));
        }
        for (index, unit) in [(0, NANOSECONDS_PER_SECOND), (1, 1.0)] {
            let earlier = vm.get(call.get(0), Key::Index(index))?;
            nanoseconds -= vm.to_number(earlier)? * unit;
        }
    }
    let seconds = f64::floor(nanoseconds / NANOSECONDS_PER_SECOND);
    let parts = [vm.number(seconds)?, vm.number(nanoseconds - seconds * NANOSECONDS_PER_SECOND)?];
    vm.new_array(&parts)
}
