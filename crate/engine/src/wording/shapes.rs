//! Shapes, and their differences, in words.

use bailout_heap::layout::{ElementsKind, InstanceType};
use bailout_heap::{Attributes, Mode, Value};
use bailout_runtime::Vm;

use super::feedback::elements;
use super::prose::{code, list};
use crate::facts::shapes::{Difference, only_in};
use crate::report::DifferenceKind;

const MAX_NAMED_PROPERTIES: usize = 8;

/// "shape #12 `Point {x, y}`". Feedback has shapes for primitives too, which stand for their kind.
pub fn name(vm: &Vm, shape: Value) -> String {
    let facts = vm.shape_report(shape);
    let properties = cut(facts.fields.into_iter().map(|(name, _)| name).collect(), "…").join(", ");
    let class = if facts.class == "Object" { String::new() } else { format!("{} ", facts.class) };
    let description = match facts.instance_type {
        string if string.is_string() => return "strings".to_owned(),
        InstanceType::HeapNumber => return "numbers".to_owned(),
        InstanceType::Array if properties.is_empty() => {
            let noun = if facts.class == "Array" { "an array".to_owned() } else { code(&facts.class) };
            format!("({noun} that stores {})", contents(facts.elements_kind))
        }
        InstanceType::Proxy => "(a proxy)".to_owned(),
        _ if facts.dictionary => format!("({class}dictionary)"),
        InstanceType::TypedArray => format!("({})", code(&facts.class)),
        InstanceType::Arguments => "(an `arguments` object)".to_owned(),
        InstanceType::Function => "(a function)".to_owned(),
        _ => code(&format!("{class}{{{properties}}}")),
    };
    format!("shape #{} {description}", facts.id)
}

/// One or two sentences, without the last full stop.
pub fn difference(vm: &Vm, difference: &Difference, is_one_of_several: bool) -> Option<String> {
    let Difference { expected, actual, kind, properties } = difference;
    let (old, new) = (vm.heap.shape(*expected), vm.heap.shape(*actual));
    let other =
        if is_one_of_several { format!("shape #{}", old.id) } else { "the expected shape".to_owned() };
    let names = keys(vm, properties);
    let (field, it) = if properties.len() == 1 { ("field", "it") } else { ("fields", "they") };
    let is_accessor = |shape: Value, key: Value| {
        vm.heap.shape(shape).find(key).is_some_and(|entry| entry.attributes.contains(Attributes::ACCESSOR))
    };
    Some(match kind {
        DifferenceKind::KindOfObject => "That is another kind of object altogether".to_owned(),
        DifferenceKind::Prototype => {
            format!("Its prototype is not that of {other}, and the prototype is part of a shape")
        }
        DifferenceKind::Dictionary if old.mode == Mode::Dictionary => {
            format!("It has a shape that lists its properties, while {other} is for objects that keep theirs in a hash table")
        }
        DifferenceKind::Dictionary => {
            "It keeps its properties in a hash table, as an object does after a `delete`, with very many of them, or with a getter made just for it".to_owned()
        }
        DifferenceKind::Extensibility if new.root.extensible => {
            format!("It can take new properties, while {other} is for frozen, sealed or non-extensible objects")
        }
        DifferenceKind::Extensibility => {
            "It is frozen, sealed or non-extensible, and that is part of a shape".to_owned()
        }
        DifferenceKind::Elements => format!(
            "The kind of elements is part of a shape: this one stores {}, and {other} {}",
            contents(new.root.elements_kind),
            contents(old.root.elements_kind)
        ),
        DifferenceKind::ExtraProperties => format!("It has {names}, which {other} lacks"),
        DifferenceKind::MissingProperties => format!("It lacks {names}, which {other} has"),
        DifferenceKind::OtherProperties => {
            format!("It has {names} where {other} has {}", keys(vm, &only_in(vm, *expected, *actual)))
        }
        DifferenceKind::Order => {
            format!("It has the same properties as {other}, but they were added in another order")
        }
        DifferenceKind::Attributes
            if properties.iter().all(|&key| is_accessor(*expected, key) != is_accessor(*actual, key)) =>
        {
            format!("It differs from {other} in whether it has a getter or setter for {names}")
        }
        DifferenceKind::Attributes => format!("It differs from {other} in the property attributes of {names}"),
        DifferenceKind::OwnShape => {
            "An object that serves as a prototype gets a shape all to itself, as some functions do".to_owned()
        }
        DifferenceKind::Size => format!(
            "It has the same properties as {other}, but was created in another way, with room for {} of them instead of {}",
            new.root.room,
            old.root.room
        ),
        DifferenceKind::WidenedFields => format!(
            "The {field} {names} had held only small integers. When {it} got another kind of number, {other} was replaced by a new one"
        ),
        DifferenceKind::OutdatedFields => format!(
            "That is an old shape, from when the {field} {names} held only small integers, and {other} has replaced it"
        ),
        DifferenceKind::Remade => format!(
            "It has the same properties as {other}. The older of the two was replaced when a field got another kind of value, and the newer was made after that"
        ),
        DifferenceKind::ChangedInLoop => {
            "The code accepts that shape by converting the array in front of the loop, but this array got it later".to_owned()
        }
        DifferenceKind::Other => return None,
    })
}

/// To follow "stores".
fn contents(kind: ElementsKind) -> String {
    let items = match kind {
        ElementsKind::Sparse => return "its elements in a hash table".to_owned(),
        _ if kind.is_locked() || !kind.is_fast() => return elements(kind),
        _ if kind.holds_smis() => "small integers",
        _ if kind.holds_doubles() => "doubles",
        _ => "values of any kind",
    };
    format!("{items}{}", if kind.is_holey() { " with room for holes" } else { "" })
}

fn keys(vm: &Vm, keys: &[Value]) -> String {
    list(&cut(keys.iter().map(|&key| code(&vm.display(key))).collect(), "more"))
}

fn cut(mut names: Vec<String>, rest: &str) -> Vec<String> {
    if names.len() > MAX_NAMED_PROPERTIES {
        names.truncate(MAX_NAMED_PROPERTIES);
        names.push(rest.to_owned());
    }
    names
}
