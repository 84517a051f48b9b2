//! What benchmarks expect of Node or of V8's shell: clocks, `process`, `require`, `print` and `gc`.

use super::object::record;
use super::refused::install_refused;
use super::support::{StringBuilder, define_named, install_namespace};
use super::symbol::descriptive_string;
use crate::{Arguments, Attributes, Builtin, Key, Result, Stream, Value, Vm};

const NANOSECONDS_PER_SECOND: f64 = 1e9;

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("print", 1, print),
    Builtin::native("gc", 0, |vm, _| {
        vm.request_collection();
        Ok(Value::UNDEFINED)
    }),
];

const PERFORMANCE: &[Builtin] = &[Builtin::native("performance.now", 0, |vm, _| {
    let now = vm.host.now();
    vm.number(now)
})];

const PROCESS: &[Builtin] = &[Builtin::native("process.uptime", 0, |vm, _| {
    let now = vm.host.now();
    vm.number(now / 1000.0)
})];

const STREAMS: [(&str, Builtin); 2] = [
    ("stdout", Builtin::native("process.stdout.write", 1, |vm, call| write(vm, call, Stream::Output))),
    ("stderr", Builtin::native("process.stderr.write", 1, |vm, call| write(vm, call, Stream::Error))),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let global = vm.realm.global;
    vm.install(global, FUNCTIONS)?;
    define_named(vm, global, "global", global, Attributes::HIDDEN)?;
    let performance = install_namespace(vm, "performance", PERFORMANCE)?;
    install_refused(vm, performance, &["performance.mark", "performance.measure", "performance.timerify"])?;
    let perf_hooks = record(vm, &[("performance", performance)])?;
    install_refused(vm, perf_hooks, &["PerformanceObserver"])?;
    vm.define_hidden("$perfHooks", perf_hooks)?;
    install_process(vm)?;

    // A pasted file often ends with `module.exports = …`, or asks whether it is the main module.
    let (exports, require) = (vm.new_object()?, vm.new_builtin(Builtin::native("require", 1, require))?);
    let module = record(vm, &[("exports", exports)])?;
    define_named(vm, require, "main", module, Attributes::ALL)?;
    [("exports", exports), ("module", module), ("require", require)]
        .into_iter()
        .try_for_each(|(name, value)| define_named(vm, global, name, value, Attributes::HIDDEN))
}

fn install_process(vm: &mut Vm) -> Result<()> {
    let process = install_namespace(vm, "process", PROCESS)?;
    install_refused(
        vm,
        process,
        &["process.cpuUsage", "process.exit", "process.memoryUsage", "process.nextTick", "process.on"],
    )?;
    for (name, write) in STREAMS {
        let stream = vm.new_namespace()?;
        vm.install(stream, &[write])?;
        define_named(vm, process, name, stream, Attributes::ALL)?;
    }
    let hrtime = vm.new_builtin(Builtin::native("process.hrtime", 1, hrtime))?;
    install_refused(vm, hrtime, &["process.hrtime.bigint"])?;
    let arguments = [vm.intern("bailout")?, vm.intern("run")?];
    [("hrtime", hrtime), ("argv", vm.new_array(&arguments)?), ("env", vm.new_object()?)]
        .into_iter()
        .try_for_each(|(name, value)| define_named(vm, process, name, value, Attributes::ALL))
}

fn print(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let mut line = StringBuilder::default();
    for (position, &value) in call.values.iter().enumerate() {
        line.push_text(if position > 0 { " " } else { "" });
        let string = descriptive_string(vm, value)?;
        line.push_string(vm, string)?;
    }
    vm.host.write(Stream::Output, &(String::from_utf16_lossy(&line.units) + "\n"));
    Ok(Value::UNDEFINED)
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
    let mut nanoseconds = libm::round(vm.host.now() * 1e6);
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

fn require(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    match vm.to_text(call.get(0))?.as_str() {
        "perf_hooks" | "node:perf_hooks" => Ok(vm.hidden("$perfHooks")),
        name => Err(vm.unsupported(&format!("require({name:?})"))),
    }
}
