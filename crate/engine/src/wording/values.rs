//! Values as `console.log` shows them, but short, and without running any JavaScript.

use bailout_heap::Value;
use bailout_heap::layout::InstanceType;
use bailout_runtime::{Peeked, View, Vm};

use super::names;
use super::prose::count;
use crate::program::shorten;

const MAX_DEPTH: u32 = 2;
const MAX_ITEMS: usize = 6;
const MAX_CHARACTERS: usize = 40;
/// A longer string is not even read.
const MAX_STRING_LENGTH: u32 = 1 << 16;

pub fn value(vm: &Vm, value: Value) -> String {
    nested(vm, value, MAX_DEPTH)
}

/// Without looking into the objects that it holds.
pub fn brief(vm: &Vm, value: Value) -> String {
    nested(vm, value, 1)
}

/// A context whose variables are known.
pub fn context(vm: &Vm, context: Value, variables: &[String]) -> String {
    let slots = (0..vm.heap.capacity(context).saturating_sub(1)).take(MAX_ITEMS + 1).map(|slot| {
        match slot as usize {
            MAX_ITEMS => "…".to_owned(),
            _ => format!("{}: {}", names::slot(variables, slot), brief(vm, vm.heap.item(context, slot + 1))),
        }
    });
    format!("{{ {} }}", slots.collect::<Vec<_>>().join(", "))
}

pub fn number(number: f64) -> String {
    if number == 0.0 && number.is_sign_negative() {
        return "-0".to_owned();
    }
    ryu_js::Buffer::new().format(number).to_owned()
}

/// What follows "Uncaught".
pub fn exception(vm: &Vm, exception: Value) -> String {
    match vm.instance_type(exception) {
        InstanceType::Error => vm.display(exception),
        _ if vm.is_string(exception) => vm.text(exception),
        _ => value(vm, exception),
    }
}

fn nested(vm: &Vm, value: Value, depth: u32) -> String {
    match vm.view(value) {
        View::Number(value) => number(value),
        View::String if vm.string_length(value) > MAX_STRING_LENGTH => {
            format!("a string of {} characters", vm.string_length(value))
        }
        View::String => format!("'{}'", shorten(&vm.text(value), MAX_CHARACTERS).replace('\n', "\\n")),
        View::BigInt => vm.describe(value),
        View::Object => object(vm, value, depth),
        _ if value == Value::HOLE => "(uninitialized)".to_owned(),
        _ if value == Value::OPTIMIZED_OUT => "(optimized out)".to_owned(),
        View::Internal => match vm.instance_type(value) {
            InstanceType::Context if depth > 0 => format!("context [ {} ]", items(vm, value, 1).join(", ")),
            InstanceType::Context => "[context]".to_owned(),
            _ => vm.describe(value),
        },
        _ => vm.display(value),
    }
}

fn object(vm: &Vm, object: Value, depth: u32) -> String {
    let class = vm.constructor_name(object).unwrap_or_else(|| "Object".to_owned());
    let (plain_class, open, close) = match vm.instance_type(object) {
        InstanceType::Function => {
            return match vm.function_name(object) {
                name if name.is_empty() => "[Function (anonymous)]".to_owned(),
                name => format!("[Function: {name}]"),
            };
        }
        InstanceType::Error => return format!("[{}]", shorten(&vm.display(object), 2 * MAX_CHARACTERS)),
        _ if object == vm.realm.global => return "globalThis".to_owned(),
        _ if let Some(literal) = vm.regexp_literal(object) => return literal,
        _ if depth == 0 => return format!("[{class}]"),
        InstanceType::Array | InstanceType::TypedArray => ("Array", '[', ']'),
        InstanceType::Object | InstanceType::Arguments | InstanceType::Proxy => ("Object", '{', '}'),
        // What the others hold is not among their properties, and `Set {}` would call a set empty.
        _ => return format!("{class} {{…}}"),
    };
    let prefix = if class == plain_class { String::new() } else { format!("{class} ") };
    match items(vm, object, depth).join(", ") {
        items if items.is_empty() => format!("{prefix}{open}{close}"),
        items => format!("{prefix}{open} {items} {close}"),
    }
}

fn items(vm: &Vm, object: Value, depth: u32) -> Vec<String> {
    let instance_type = vm.instance_type(object);
    let is_list = matches!(instance_type, InstanceType::Array | InstanceType::TypedArray);
    let (mut items, mut next_index) = (Vec::new(), 0);
    for (position, (key, property)) in vm.peek_properties(object, MAX_ITEMS + 1).into_iter().enumerate() {
        if position == MAX_ITEMS {
            items.push("…".to_owned());
            return items;
        }
        let index = key.parse::<u32>().ok().filter(|_| is_list || instance_type == InstanceType::Context);
        let end = index.or((instance_type == InstanceType::Array).then(|| vm.array_length(object)));
        items.extend(end.and_then(|end| gap(&mut next_index, end)));
        let shown = match property {
            _ if is_list && key == "length" => continue,
            _ if instance_type == InstanceType::Arguments && key == "callee" => break,
            Peeked::Value(value) => nested(vm, value, depth - 1),
            Peeked::Number(value) => number(value),
            Peeked::BigInt(integer) => format!("{integer}n"),
            Peeked::Accessor => "[Getter/Setter]".to_owned(),
        };
        next_index = index.map_or(next_index, |index| index.saturating_add(1));
        items.push(if index.is_some() { shown } else { format!("{key}: {shown}") });
    }
    if instance_type == InstanceType::Array {
        items.extend(gap(&mut next_index, vm.array_length(object)));
    }
    items
}

/// The holes from `next_index` up to `end`, which it moves past.
fn gap(next_index: &mut u32, end: u32) -> Option<String> {
    let holes = end.checked_sub(*next_index).filter(|&holes| holes > 0)?;
    *next_index = end;
    Some(format!("<{}>", count(holes.into(), "empty item")))
}
