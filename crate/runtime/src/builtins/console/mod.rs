//! `console`, as in Node 20.

mod format;
mod labels;
mod table;

pub use self::format::format;
use self::labels::{Label, Purpose};
use super::inspect::layout::indent;
use super::inspect::{Options, inspect};
use super::number_text::{number_to_string, to_fixed};
use super::support::{check_string_length, install_namespace};
use crate::stack_trace::Top;
use crate::{Arguments, Builtin, Result, Stream, Value, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("console.log", 0, log),
    Builtin::native("console.info", 0, log),
    Builtin::native("console.debug", 0, log),
    Builtin::native("console.warn", 0, error),
    Builtin::native("console.error", 0, error),
    Builtin::native("console.dir", 0, dir),
    Builtin::native("console.dirxml", 0, log),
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
    // As in Node when no debugger is attached.
    Builtin::native("console.profile", 0, |_, _| Ok(Value::UNDEFINED)),
    Builtin::native("console.profileEnd", 0, |_, _| Ok(Value::UNDEFINED)),
    Builtin::native("console.timeStamp", 0, |_, _| Ok(Value::UNDEFINED)),
];

#[derive(Default)]
struct Console {
    indentation: usize,
}

pub fn install(vm: &mut Vm) -> Result<()> {
    labels::install(vm)?;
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
    let options = Options::from_object(vm, call.get(1))?;
    inspect(vm, call.get(0), options).and_then(|text| write_line(vm, Stream::Output, &text))
}

fn trace(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let message = format(vm, call.values).and_then(|text| vm.new_string(&text))?;
    let name = vm.intern("Trace")?;
    let trace = super::object::record(vm, &[("name", name), ("message", message)])?;
    vm.capture_stack(trace, Top::Caller)?;
    let stack = vm.get(trace, vm.names.stack)?;
    vm.to_text(stack).and_then(|stack| write_line(vm, Stream::Error, &stack))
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

fn time(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let label = Label::find(vm, Purpose::Timer, call.get(0))?;
    if label.number.is_some() {
        let warning = format!("Warning: Label '{}' already exists for console.time()", label.text(vm));
        return write_line(vm, Stream::Error, &warning);
    }
    let now = vm.now();
    label.set(vm, Some(now)).map(|()| Value::UNDEFINED)
}

fn log_time(vm: &mut Vm, call: &Arguments, ends: bool) -> Result<Value> {
    let label = Label::find(vm, Purpose::Timer, call.get(0))?;
    let Some(start) = label.number else {
        let method = if ends { "timeEnd" } else { "timeLog" };
        let warning = format!("Warning: No such label '{}' for console.{method}()", label.text(vm));
        return write_line(vm, Stream::Error, &warning);
    };
    if ends {
        label.set(vm, None)?;
    }
    let line = format!("{}: {}", label.text(vm), duration_text(vm.now() - start));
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
    let label = Label::find(vm, Purpose::Count, call.get(0))?;
    let count = label.number.unwrap_or(0.0) + 1.0;
    label.set(vm, Some(count))?;
    write_line(vm, Stream::Output, &format!("{}: {}", label.text(vm), number_to_string(count)))
}

fn reset_count(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let label = Label::find(vm, Purpose::Count, call.get(0))?;
    if label.number.is_none() {
        return write_line(
            vm,
            Stream::Error,
            &format!("Warning: Count for '{}' does not exist", label.text(vm)),
        );
    }
    label.set(vm, None).map(|()| Value::UNDEFINED)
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
