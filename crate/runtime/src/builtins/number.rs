//! `Number` and `Boolean`.

use super::number_text;
use super::object::enumerable_names;
use super::support::{MAX_SAFE_INTEGER, define_named, get_named, path_of, this_primitive, wrap_if_new};
use crate::speculation::Inline;
use crate::{Arguments, Attributes, Builtin, Result, Value, View, Vm};
use std::ops::RangeInclusive;

const CONSTANTS: [(&str, f64); 8] = [
    ("MAX_VALUE", f64::MAX),
    ("MIN_VALUE", f64::from_bits(1)),
    ("NaN", f64::NAN),
    ("NEGATIVE_INFINITY", f64::NEG_INFINITY),
    ("POSITIVE_INFINITY", f64::INFINITY),
    ("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER as f64),
    ("MIN_SAFE_INTEGER", -(MAX_SAFE_INTEGER as f64)),
    ("EPSILON", f64::EPSILON),
];

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("Number.isFinite", 1, |vm, call| test(vm, call, f64::is_finite))
        .leaf()
        .inlined(Inline::IsFinite),
    Builtin::native("Number.isInteger", 1, |vm, call| test(vm, call, is_integer))
        .leaf()
        .inlined(Inline::IsInteger),
    Builtin::native("Number.isNaN", 1, |vm, call| test(vm, call, f64::is_nan)).leaf().inlined(Inline::IsNaN),
    Builtin::native("Number.isSafeInteger", 1, |vm, call| {
        test(vm, call, |number| is_integer(number) && number.abs() <= MAX_SAFE_INTEGER as f64)
    })
    .leaf()
    .inlined(Inline::IsSafeInteger),
];

const METHODS: &[Builtin] = &[
    Builtin::native("Number.prototype.toExponential", 1, to_exponential),
    Builtin::native("Number.prototype.toFixed", 1, to_fixed),
    Builtin::native("Number.prototype.toLocaleString", 0, to_locale_string),
    Builtin::native("Number.prototype.toPrecision", 1, to_precision),
    Builtin::native("Number.prototype.toString", 1, to_string),
    Builtin::native("Number.prototype.valueOf", 0, |vm, call| this_primitive(vm, call, Vm::is_number)),
];

const BOOLEAN: Builtin = Builtin::constructor("Boolean", 1, |vm, call| {
    wrap_if_new(vm, call, Value::boolean(vm.to_boolean(call.get(0))), vm.realm.boolean_prototype)
});

const BOOLEAN_METHODS: &[Builtin] = &[
    Builtin::native("Boolean.prototype.toString", 0, |vm, call| {
        this_boolean(vm, call).and_then(|truth| vm.to_string(truth))
    }),
    Builtin::native("Boolean.prototype.valueOf", 0, this_boolean),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.realm.number_prototype;
    let constructor = vm.install_constructor(Builtin::constructor("Number", 1, construct), prototype)?;
    vm.install(constructor, FUNCTIONS)?;
    for name in ["parseFloat", "parseInt"] {
        let function = get_named(vm, vm.realm.global, name)?;
        define_named(vm, constructor, name, function, Attributes::HIDDEN)?;
    }
    define_constants(vm, constructor, &CONSTANTS)?;
    vm.install(prototype, METHODS)?;
    vm.install_constructor(BOOLEAN, vm.realm.boolean_prototype)?;
    vm.install(vm.realm.boolean_prototype, BOOLEAN_METHODS)
}

pub fn define_constants(vm: &mut Vm, holder: Value, constants: &[(&str, f64)]) -> Result<()> {
    constants.iter().try_for_each(|&(name, number)| {
        let number = vm.number(number)?;
        define_named(vm, holder, name, number, Attributes::NONE)
    })
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let numeric = vm.to_numeric(call.values.first().copied().unwrap_or(Value::smi(0)))?;
    let number = vm.as_number(numeric).unwrap_or_else(|| vm.bigint_to_number(numeric));
    let number = vm.number(number)?;
    wrap_if_new(vm, call, number, vm.realm.number_prototype)
}

fn test(vm: &Vm, call: &Arguments, holds: fn(f64) -> bool) -> Result<Value> {
    Ok(Value::boolean(vm.as_number(call.get(0)).is_some_and(holds)))
}

fn is_integer(number: f64) -> bool {
    number.is_finite() && f64::trunc(number) == number
}

fn this_boolean(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    this_primitive(vm, call, |vm, value| matches!(vm.view(value), View::Boolean(_)))
}

fn this_number(vm: &mut Vm, call: &Arguments) -> Result<f64> {
    this_primitive(vm, call, Vm::is_number).and_then(|number| vm.to_number(number))
}

/// The first argument as an integer, unless it is undefined.
fn optional_integer(vm: &mut Vm, call: &Arguments) -> Result<Option<f64>> {
    if call.get(0).is_undefined() { Ok(None) } else { vm.to_integer(call.get(0)).map(Some) }
}

fn in_range(vm: &mut Vm, count: f64, range: RangeInclusive<usize>, what: &str) -> Result<usize> {
    if count < 0.0 || !range.contains(&(count as usize)) {
        return Err(vm.range_error(format!("{what} must be between {} and {}", range.start(), range.end())));
    }
    Ok(count as usize)
}

fn to_string(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let number = this_number(vm, call)?;
    match radix(vm, call)? {
        10 => vm.to_string(vm.wrapped_value(call.this).unwrap_or(call.this)),
        radix => vm.new_string(&number_text::to_radix(number, radix)),
    }
}

/// The argument of `toString`.
pub fn radix(vm: &mut Vm, call: &Arguments) -> Result<u32> {
    let radix = optional_integer(vm, call)?.unwrap_or(10.0);
    Ok(in_range(vm, radix, 2..=36, "toString() radix argument")? as u32)
}

fn to_fixed(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let number = this_number(vm, call)?;
    let digits = vm.to_integer(call.get(0))?;
    let digits = in_range(vm, digits, 0..=100, "toFixed() digits argument")?;
    vm.new_string(&number_text::to_fixed(number, digits))
}

fn to_exponential(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (number, digits) = (this_number(vm, call)?, optional_integer(vm, call)?);
    if !number.is_finite() {
        return vm.new_string(&number_text::number_to_string(number));
    }
    let digits =
        digits.map(|digits| in_range(vm, digits, 0..=100, "toExponential() argument")).transpose()?;
    vm.new_string(&number_text::to_exponential(number, digits))
}

fn to_precision(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (number, precision) = (this_number(vm, call)?, optional_integer(vm, call)?);
    let Some(precision) = precision.filter(|_| number.is_finite()) else {
        return vm.new_string(&number_text::number_to_string(number));
    };
    let precision = in_range(vm, precision, 1..=100, "toPrecision() argument")?;
    vm.new_string(&number_text::to_precision(number, precision))
}

fn to_locale_string(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    const OPTIONS: [&str; 3] = ["minimumFractionDigits", "maximumFractionDigits", "useGrouping"];
    let number = this_number(vm, call)?;
    let locale = Locale::read(vm, call, 0, &OPTIONS)?;
    let mut digits = |name, least| {
        let Some(count) = locale.option(vm, name)? else { return Ok(None) };
        let count = vm.to_integer(count)?;
        in_range(vm, count, least..=20, name).map(Some)
    };
    let least = digits(OPTIONS[0], 0)?.unwrap_or(0);
    let most = digits(OPTIONS[1], least)?.unwrap_or(least.max(3));
    let grouped = locale.is_grouped(vm)?;
    vm.new_string(&number_text::to_english(number, least..=most, grouped))
}

/// The `locales` and `options` arguments of a method. The only locale is en-US.
pub struct Locale {
    options: Value,
}

impl Locale {
    /// Refuses other locales and unknown options, which would silently give another result.
    pub fn read(vm: &mut Vm, call: &Arguments, position: usize, known: &[&str]) -> Result<Locale> {
        let (locale, options) = (call.get(position), call.get(position + 1));
        let mut unknown = Vec::new();
        if !locale.is_undefined() {
            let locale = vm.to_text(locale)?;
            if !["", "en", "en-us"].contains(&locale.to_ascii_lowercase().as_str()) {
                unknown.push(format!("the locale {locale}"));
            }
        }
        if vm.is_receiver(options) {
            for key in enumerable_names(vm, options)? {
                let name = vm.key_value(key).map(|name| vm.text(name))?;
                unknown.extend((!known.contains(&name.as_str())).then(|| format!("the option {name}")));
            }
        }
        let Some(unknown) = unknown.first() else { return Ok(Locale { options }) };
        let path = path_of(vm, call);
        Err(vm.unsupported(&format!("{path} with {unknown}")))
    }

    pub fn is_grouped(&self, vm: &mut Vm) -> Result<bool> {
        Ok(self.option(vm, "useGrouping")?.is_none_or(|flag| vm.to_boolean(flag)))
    }

    pub fn option(&self, vm: &mut Vm, name: &str) -> Result<Option<Value>> {
        if !vm.is_receiver(self.options) {
            return Ok(None);
        }
        Ok(Some(get_named(vm, self.options, name)?).filter(|value| !value.is_undefined()))
    }
}
