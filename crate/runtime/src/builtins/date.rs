//! `Date`. Local time is UTC, so each `getX` does what its `getUTCX` does.

use super::calendar::{self, Civil, Fields};
use super::number::Locale;
use super::support::{alias, incompatible_receiver, invoke, path_of};
use crate::{Arguments, Attributes, Builtin, Hint, HostData, Parts, Result, Value, Vm};
use std::ops::Range;

pub struct Date {
    pub time: f64,
}

impl HostData for Date {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.number("DateValue", self.time);
    }
}

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("Date.now", 0, |vm, _| {
        let time = now(vm);
        vm.number(time)
    }),
    Builtin::native("Date.parse", 1, |vm, call| {
        let text = vm.to_text(call.get(0))?;
        vm.number(calendar::parse(&text))
    }),
    Builtin::native("Date.UTC", 7, |vm, call| time_from_arguments(vm, call).and_then(|time| vm.number(time))),
];

/// A setter takes its own field, and optionally the smaller ones of the date or of the clock.
macro_rules! field_methods {
    ($($name:literal: $fields:expr),*) => {
        &[$(
            Builtin::native(concat!("Date.prototype.get", $name), 0, |vm, call| get(vm, call, |civil| civil.fields()[$fields.start])),
            Builtin::native(concat!("Date.prototype.getUTC", $name), 0, |vm, call| get(vm, call, |civil| civil.fields()[$fields.start])),
            Builtin::native(concat!("Date.prototype.set", $name), $fields.end - $fields.start, |vm, call| set(vm, call, $fields)),
            Builtin::native(concat!("Date.prototype.setUTC", $name), $fields.end - $fields.start, |vm, call| set(vm, call, $fields)),
        )*]
    };
}

const FIELD_METHODS: &[Builtin] = field_methods!(
    "FullYear": 0..3, "Month": 1..3, "Date": 2..3, "Hours": 3..7, "Minutes": 4..7, "Seconds": 5..7, "Milliseconds": 6..7
);

const METHODS: &[Builtin] = &[
    Builtin::native("Date.prototype.getDay", 0, |vm, call| get(vm, call, |civil| civil.weekday as f64)),
    Builtin::native("Date.prototype.getTime", 0, value_of),
    Builtin::native("Date.prototype.getTimezoneOffset", 0, |vm, call| get(vm, call, |_| 0.0)),
    Builtin::native("Date.prototype.getUTCDay", 0, |vm, call| get(vm, call, |civil| civil.weekday as f64)),
    Builtin::native("Date.prototype.getYear", 0, |vm, call| {
        get(vm, call, |civil| civil.fields()[0] - 1900.0)
    }),
    Builtin::native("Date.prototype.setTime", 1, |vm, call| {
        this_time(vm, call)?;
        let time = vm.to_number(call.get(0))?;
        store(vm, call.this, calendar::clip(time))
    }),
    Builtin::native("Date.prototype.setYear", 1, set_year),
    Builtin::native("Date.prototype.toDateString", 0, |vm, call| format(vm, call, Civil::date_text)),
    Builtin::native("Date.prototype.toISOString", 0, |vm, call| {
        if this_time(vm, call)?.is_nan() {
            return Err(vm.range_error("Invalid time value"));
        }
        format(vm, call, Civil::iso_text)
    }),
    Builtin::native("Date.prototype.toJSON", 1, to_json),
    Builtin::native("Date.prototype.toLocaleDateString", 0, |vm, call| {
        localize(vm, call, Civil::english_date_text)
    }),
    Builtin::native("Date.prototype.toLocaleString", 0, |vm, call| localize(vm, call, Civil::english_text)),
    Builtin::native("Date.prototype.toLocaleTimeString", 0, |vm, call| {
        localize(vm, call, Civil::english_time_text)
    }),
    Builtin::native("Date.prototype.toString", 0, |vm, call| format(vm, call, Civil::text)),
    Builtin::native("Date.prototype.toTimeString", 0, |vm, call| format(vm, call, Civil::time_text)),
    Builtin::native("Date.prototype.toUTCString", 0, |vm, call| format(vm, call, Civil::utc_text)),
    Builtin::native("Date.prototype.valueOf", 0, value_of),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.new_prototype(vm.realm.object_prototype)?;
    let constructor = vm.install_constructor(Builtin::constructor("Date", 7, construct), prototype)?;
    vm.install(constructor, FUNCTIONS)?;
    vm.install(prototype, METHODS)?;
    vm.install(prototype, FIELD_METHODS)?;
    let old_name = vm.key("toGMTString")?;
    alias(vm, prototype, old_name, "toUTCString")?;
    let to_primitive = vm.new_builtin(Builtin::native("Date.prototype.@@toPrimitive", 1, to_primitive))?;
    vm.define_value(prototype, vm.names.to_primitive, to_primitive, Attributes::CONFIGURABLE)
}

pub fn text(time: f64, style: fn(Civil) -> String) -> String {
    Civil::of(time).map_or_else(|| "Invalid Date".to_owned(), style)
}

fn now(vm: &mut Vm) -> f64 {
    calendar::clip(vm.date_now())
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if call.new_target.is_undefined() {
        let time = now(vm);
        return vm.new_string(&text(time, Civil::text));
    }
    let time = match *call.values {
        [] => now(vm),
        [value] => time_from_value(vm, value)?,
        _ => time_from_arguments(vm, call)?,
    };
    let default = vm.get(call.callee, vm.names.prototype)?;
    let prototype = vm.prototype_for(call.new_target, default)?;
    vm.new_host_object(prototype, Date { time })
}

fn time_from_value(vm: &mut Vm, value: Value) -> Result<f64> {
    if let Some(date) = vm.host_data::<Date>(value) {
        return Ok(date.time);
    }
    let primitive = vm.to_primitive(value, Hint::Default)?;
    Ok(if vm.is_string(primitive) {
        calendar::parse(&vm.to_text(primitive)?)
    } else {
        calendar::clip(vm.to_number(primitive)?)
    })
}

fn time_from_arguments(vm: &mut Vm, call: &Arguments) -> Result<f64> {
    let mut fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    read_fields(vm, call, &mut fields)?;
    fields[0] = full_year(fields[0]);
    Ok(calendar::compose(fields))
}

/// Two digits are a year of the twentieth century.
fn full_year(year: f64) -> f64 {
    let year = year.trunc();
    if (0.0..=99.0).contains(&year) { year + 1900.0 } else { year }
}

fn set_year(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let mut fields =
        Civil::of(this_time(vm, call)?).or(Civil::of(0.0)).map_or(Fields::default(), Civil::fields);
    fields[0] = full_year(vm.to_number(call.get(0))?);
    store(vm, call.this, calendar::compose(fields))
}

/// The first field is required; the others stay unless they have an argument.
fn read_fields(vm: &mut Vm, call: &Arguments, fields: &mut [f64]) -> Result<()> {
    for (position, field) in fields.iter_mut().enumerate().take(call.values.len().max(1)) {
        *field = vm.to_number(call.get(position))?;
    }
    Ok(())
}

fn this_time(vm: &mut Vm, call: &Arguments) -> Result<f64> {
    let time = vm.host_data::<Date>(call.this).map(|date| date.time);
    time.ok_or_else(|| match path_of(vm, call).starts_with("Date.prototype.get") {
        true => vm.type_error("this is not a Date object."),
        false => incompatible_receiver(vm, call),
    })
}

fn value_of(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    this_time(vm, call).and_then(|time| vm.number(time))
}

fn get(vm: &mut Vm, call: &Arguments, field: fn(Civil) -> f64) -> Result<Value> {
    let civil = Civil::of(this_time(vm, call)?);
    vm.number(civil.map_or(f64::NAN, field))
}

fn set(vm: &mut Vm, call: &Arguments, changed: Range<usize>) -> Result<Value> {
    // Only setting the year revives an invalid date.
    let civil = Civil::of(this_time(vm, call)?).or(Civil::of(0.0).filter(|_| changed.start == 0));
    let mut fields = civil.map_or(Fields::default(), Civil::fields);
    read_fields(vm, call, &mut fields[changed])?;
    if civil.is_some() { store(vm, call.this, calendar::compose(fields)) } else { vm.number(f64::NAN) }
}

fn store(vm: &mut Vm, date: Value, time: f64) -> Result<Value> {
    if let Some(date) = vm.host_data_mut::<Date>(date) {
        date.time = time;
    }
    vm.number(time)
}

fn format(vm: &mut Vm, call: &Arguments, style: fn(Civil) -> String) -> Result<Value> {
    this_time(vm, call).and_then(|time| vm.new_string(&text(time, style)))
}

fn localize(vm: &mut Vm, call: &Arguments, style: fn(Civil) -> String) -> Result<Value> {
    Locale::read(vm, call, 0, &[])?;
    format(vm, call, style)
}

fn to_json(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let object = vm.to_object(call.this)?;
    let time = vm.to_primitive(object, Hint::Number)?;
    if vm.as_number(time).is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    invoke(vm, object, "toISOString", &[])
}

fn to_primitive(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !vm.is_receiver(call.this) {
        return Err(incompatible_receiver(vm, call));
    }
    let hint = vm.is_string(call.get(0)).then(|| vm.to_text(call.get(0))).transpose()?;
    match hint.as_deref() {
        Some("string" | "default") => vm.ordinary_to_primitive(call.this, Hint::String),
        Some("number") => vm.ordinary_to_primitive(call.this, Hint::Number),
        _ => Err(vm.type_error(format!("Invalid hint: {}", vm.display(call.get(0))))),
    }
}
