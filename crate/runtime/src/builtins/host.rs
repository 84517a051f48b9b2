//! What benchmarks expect of Node or of V8's shell: `performance`, `print` and `gc`.

use super::object::record;
use super::refused::install_refused;
use super::support::{StringBuilder, define_named, install_namespace};
use super::symbol::descriptive_string;
use crate::{Arguments, Attributes, Builtin, Result, Stream, Value, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("print", 1, print),
    Builtin::native("gc", 0, |vm, _| {
        vm.request_collection();
        Ok(Value::UNDEFINED)
    }),
];

const PERFORMANCE: &[Builtin] = &[Builtin::native("performance.now", 0, |vm, _| {
    let now = vm.now();
    vm.number(now)
})];

pub fn install(vm: &mut Vm) -> Result<()> {
    let global = vm.realm.global;
    vm.install(global, FUNCTIONS)?;
    define_named(vm, global, "global", global, Attributes::HIDDEN)?;
    let performance = install_namespace(vm, "performance", PERFORMANCE)?;
    install_refused(vm, performance, &["performance.mark", "performance.measure", "performance.timerify"])?;
    let perf_hooks = record(vm, &[("performance", performance)])?;
    install_refused(vm, perf_hooks, &["PerformanceObserver"])?;
    vm.define_hidden("$perfHooks", perf_hooks)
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
