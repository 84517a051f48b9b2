//! What benchmarks expect of Node or of V8's shell: `performance`, `print` and `gc`.

use super::node::forward_to_perf_hooks;
use super::support::{StringBuilder, define_named, install_namespace};
use super::symbol::descriptive_string;
use crate::{Arguments, Attributes, Builtin, Result, Stream, Value, Vm};

const FUNCTIONS: &[Builtin] =
    &[Builtin::native("print", 1, print), Builtin::native("gc", 0, |vm, _| collect_garbage(vm))];

const PERFORMANCE: &[Builtin] = &[
    Builtin::native("performance.now", 0, |vm, _| {
        let now = vm.now();
        vm.number(now)
    }),
    Builtin::native("performance.clearMarks", 0, forward_to_perf_hooks),
    Builtin::native("performance.clearMeasures", 0, forward_to_perf_hooks),
    Builtin::native("performance.getEntries", 0, forward_to_perf_hooks),
    Builtin::native("performance.getEntriesByName", 1, forward_to_perf_hooks),
    Builtin::native("performance.getEntriesByType", 1, forward_to_perf_hooks),
    Builtin::native("performance.mark", 1, forward_to_perf_hooks),
    Builtin::native("performance.measure", 1, forward_to_perf_hooks),
    Builtin::native("performance.timerify", 1, forward_to_perf_hooks),
    Builtin::getter("performance.timeOrigin", |vm, _| {
        let origin = (vm.date_now() - vm.now()).round();
        let origin = vm.state::<TimeOrigin>().0.get_or_insert(origin).to_owned();
        vm.number(origin)
    }),
];

#[derive(Default)]
struct TimeOrigin(Option<f64>);

pub fn install(vm: &mut Vm) -> Result<()> {
    let global = vm.realm.global;
    vm.install(global, FUNCTIONS)?;
    define_named(vm, global, "global", global, Attributes::HIDDEN)?;
    install_namespace(vm, "performance", PERFORMANCE).map(drop)
}

pub fn collect_garbage(vm: &mut Vm) -> Result<Value> {
    super::weak_ref::release_targets(vm)?;
    vm.request_full_collection();
    Ok(Value::UNDEFINED)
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
