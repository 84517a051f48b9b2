//! `console`, as in Node 20.

mod format;
mod table;

use self::format::format;
use super::inspect::layout::indent;
use super::inspect::{Options, inspect};
use super::number_text::{number_to_string, to_fixed};
use super::support::{check_string_length, get_named, install_namespace};
use crate::{Arguments, Builtin, Result, Stream, Value, Vm};
use rustc_hash::FxHashMap;

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("console.log", 0, log),
    Builtin::native("console.info", 0, log),
    Builtin::native("console.debug", 0, log),
    Builtin::native("console.warn", 0, error),
    Builtin::native("console.error", 0, error),
    Builtin::native("console.dir", 0, dir),
    Builtin::native("console.trace", 0, trace),
    Builtin::native("console.assert", 0, assert),
    Builtin::native("console.time", 0, time),
    Builtin::native("console.timeLog", 0, |vm, call| log_time(vm, call, false)),
    Builtin::native("console.timeEnd", 0, |vm, call| log_time(vm, call, true)),
    Builtin::native("console.count", 0, count),
    Builtin::native("console.countReset", 0, reset_count),
    Builtin::native("console.group", 0, group),
    Builtin::native("console.groupCollapsed", 0, group),
    Builtin::native("console.groupEnd", 0, end_group),
    Builtin::native("console.table", 0, table::table),
    // As in Node when the output is no terminal.
    Builtin::native("console.clear", 0, |_, _| Ok(Value::UNDEFINED)),
];

#[derive(Default)]
struct Console {
    indentation: usize,
    timers: FxHashMap<String, f64>,
    counts: FxHashMap<String, f64>,
}

pub fn install(vm: &mut Vm) -> Result<()> {
    install_namespace(vm, "console", FUNCTIONS).map(drop)
}

fn write_line(vm: &mut Vm, stream: Stream, text: &str) -> Result<Value> {
    let indentation = vm.state::<Console>().indentation;
    let margin = (indentation * (1 + text.matches('\n').count())) as u64;
    check_string_length(vm, margin)?;
    vm.poll_for_pass(text.len() as u32)?;
    vm.host.write(stream, &format!("{}{}\n", " ".repeat(indentation), indent(text, indentation)));
    Ok(Value::UNDEFINED)
}

fn log(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    format(vm, call.values).and_then(|text| write_line(vm, Stream::Output, &text))
}

fn error(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    format(vm, call.values).and_then(|text| write_line(vm, Stream::Error, &text))
}

fn dir(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let mut options = Options::DEFAULT;
    if vm.is_receiver(call.get(1)) {
        let mut limit = |name, default| match get_named(vm, call.get(1), name)? {
            Value::UNDEFINED => Ok(default),
            Value::NULL => Ok(f64::INFINITY),
            value => vm.to_number(value),
        };
        options.depth = limit("depth", options.depth)?;
        options.most_items = limit("maxArrayLength", options.most_items as f64)? as usize;
        options.line_width = limit("breakLength", options.line_width as f64)? as usize;
        options.shows_hidden = get_named(vm, call.get(1), "showHidden")? == Value::TRUE;
    }
    inspect(vm, call.get(0), options).and_then(|text| write_line(vm, Stream::Output, &text))
}

fn trace(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let message = format(vm, call.values).and_then(|text| vm.new_string(&text))?;
    let name = vm.intern("Trace")?;
    let trace = super::object::record(vm, &[("name", name), ("message", message)])?;
    vm.capture_stack(trace)?;
    let stack = vm.get(trace, vm.names.stack)?;
    write_line(vm, Stream::Error, &vm.text(stack))
}

fn assert(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if vm.to_boolean(call.get(0)) {
        return Ok(Value::UNDEFINED);
    }
    let message =
        if call.values.len() > 1 { format!(": {}", vm.to_text(call.get(1))?) } else { String::new() };
    let values = [&[vm.new_string(&format!("Assertion failed{message}"))?], call.rest(2)].concat();
    error(vm, &Arguments { values: &values, ..*call })
}

fn label(vm: &mut Vm, call: &Arguments) -> Result<String> {
    if call.get(0).is_undefined() { Ok("default".to_owned()) } else { vm.to_text(call.get(0)) }
}

fn time(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let label = label(vm, call)?;
    if vm.state::<Console>().timers.contains_key(&label) {
        return write_line(
            vm,
            Stream::Error,
            &format!("Warning: Label '{label}' already exists for console.time()"),
        );
    }
    let now = vm.host.now();
    vm.state::<Console>().timers.insert(label, now);
    Ok(Value::UNDEFINED)
}

fn log_time(vm: &mut Vm, call: &Arguments, ends: bool) -> Result<Value> {
    let label = label(vm, call)?;
    let timers = &mut vm.state::<Console>().timers;
    let Some(start) = (if ends { timers.remove(&label) } else { timers.get(&label).copied() }) else {
        let method = if ends { "timeEnd" } else { "timeLog" };
        return write_line(
            vm,
            Stream::Error,
            &format!("Warning: No such label '{label}' for console.{method}()"),
        );
    };
    let line = format!("{label}: {}", duration_text(vm.host.now() - start));
    let mut values = vec![vm.intern("%s")?, vm.new_string(&line)?];
    values.extend(call.rest(1).iter().filter(|_| !ends));
    log(vm, &Arguments { values: &values, ..*call })
}

fn duration_text(milliseconds: f64) -> String {
    let (minutes, seconds) =
        ((milliseconds / 60_000.0) as u64, to_fixed(milliseconds % 60_000.0 / 1000.0, 3));
    match minutes {
        60.. => format!("{}:{:02}:{seconds:0>6} (h:mm:ss.mmm)", minutes / 60, minutes % 60),
        1.. => format!("{minutes}:{seconds:0>6} (m:ss.mmm)"),
        0 if milliseconds >= 1000.0 => format!("{seconds}s"),
        0 => format!("{}ms", to_fixed(milliseconds, 3).trim_end_matches('0').trim_end_matches('.')),
    }
}

fn count(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let label = label(vm, call)?;
    let count = vm.state::<Console>().counts.get(&label).map_or(1.0, |count| count + 1.0);
    let line = format!("{label}: {}", number_to_string(count));
    vm.state::<Console>().counts.insert(label, count);
    write_line(vm, Stream::Output, &line)
}

fn reset_count(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let label = label(vm, call)?;
    match vm.state::<Console>().counts.remove(&label) {
        Some(_) => Ok(Value::UNDEFINED),
        None => write_line(vm, Stream::Error, &format!("Warning: Count for '{label}' does not exist")),
    }
}

fn group(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !call.values.is_empty() {
        log(vm, call)?;
    }
    vm.state::<Console>().indentation += 2;
    Ok(Value::UNDEFINED)
}

fn end_group(vm: &mut Vm, _: &Arguments) -> Result<Value> {
    let console = vm.state::<Console>();
    console.indentation = console.indentation.saturating_sub(2);
    Ok(Value::UNDEFINED)
}
