//! Joins the arguments of `console.log` into a line, filling in `%s`, `%d` and their kin.

use crate::builtins::inspect::{Options, inspect, number_text};
use crate::builtins::json::stringify;
use crate::builtins::number_text::{parse_float, parse_int};
use crate::builtins::support::check_string_length;
use crate::{Abrupt, Result, Value, Vm};
use bailout_heap::Loan;

pub fn format(vm: &mut Vm, values: &[Value]) -> Result<String> {
    let mut words = Vec::new();
    let mut rest = values;
    if let [template, others @ ..] = values
        && !others.is_empty()
        && vm.is_string(*template)
    {
        rest = others;
        let template = vm.to_text(*template)?;
        words.push(fill_in(vm, &template, &mut rest)?);
    }
    let (mut size, mut loan) = (0, Loan::default());
    for &value in rest {
        let word =
            if vm.is_string(value) { vm.to_text(value)? } else { inspect(vm, value, Options::DEFAULT)? };
        size += word.chars().count() as u64;
        check_string_length(vm, size)?;
        vm.lend(&mut loan, size as usize)?;
        words.push(word);
    }
    Ok(words.join(" "))
}

/// Takes from `values` what the template asks for.
fn fill_in(vm: &mut Vm, mut template: &str, values: &mut &[Value]) -> Result<String> {
    let (mut text, mut loan) = (String::new(), Loan::default());
    while let Some((before, after)) = template.split_once('%') {
        text += before;
        template = after;
        match (after.bytes().next(), *values) {
            (Some(b'%'), _) => text += "%",
            (Some(specifier), [value, rest @ ..]) if b"sdifjoOc".contains(&specifier) => {
                text += &convert(vm, specifier, *value)?;
                check_string_length(vm, text.len() as u64)?;
                vm.lend(&mut loan, text.len())?;
                *values = rest;
            }
            _ => {
                text += "%";
                continue;
            }
        }
        template = &after[1..];
    }
    Ok(text + template)
}

fn convert(vm: &mut Vm, specifier: u8, value: Value) -> Result<String> {
    match specifier {
        b'd' | b'i' | b'f' if vm.is_symbol(value) => Ok("NaN".to_owned()),
        b'd' | b'i' if vm.is_bigint(value) => inspect(vm, value, Options::DEFAULT),
        b'd' => vm.to_number(value).map(number_text),
        b'i' => Ok(number_text(parse_int(&vm.to_units(value)?, 0))),
        b'f' => Ok(number_text(parse_float(&vm.to_units(value)?))),
        b'j' => json(vm, value),
        b'o' => inspect(
            vm,
            value,
            Options { depth: 4.0, shows_hidden: true, shows_proxies: true, ..Options::DEFAULT },
        ),
        b'O' => inspect(vm, value, Options::DEFAULT),
        b's' if vm.is_string(value) || vm.is_callable(value) || has_own_conversion(vm, value)? => {
            vm.to_text(value)
        }
        b's' => inspect(vm, value, Options { depth: 0.0, ..Options::DEFAULT }),
        // `%c` takes a style, which only a browser's console applies.
        _ => Ok(String::new()),
    }
}

fn json(vm: &mut Vm, value: Value) -> Result<String> {
    match stringify(vm, value, Value::UNDEFINED, Value::UNDEFINED) {
        Err(Abrupt::Throw) => {
            let error = vm.take_exception();
            let error = vm.root(error);
            let is_circular = vm.to_text(error)?.starts_with("TypeError: Converting circular structure");
            if is_circular { Ok("[Circular]".to_owned()) } else { Err(vm.throw(error)) }
        }
        outcome => vm.to_text(outcome?),
    }
}

/// Whether the program has said how this value becomes a string.
fn has_own_conversion(vm: &mut Vm, value: Value) -> Result<bool> {
    let value = vm.behind_proxies(value);
    if !vm.is_receiver(value) {
        return Ok(false);
    }
    for key in [vm.names.to_primitive, vm.names.to_string] {
        let method = vm.get(value, key)?;
        if vm.function_source(method).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
