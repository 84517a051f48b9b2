//! What kind of object something is, and how it is announced: `Map(2) {`, `[class A extends B]`.

use super::layout::{indent, quote};
use super::{Inspector, Options, inspect};
use crate::builtins::calendar::Civil;
use crate::builtins::collection::{Class, Collection, CollectionIterator};
use crate::builtins::data_view::DataView;
use crate::builtins::date::{self, Date};
use crate::builtins::error::headline;
use crate::builtins::iterator::Yields;
use crate::builtins::object::is_enumerable;
use crate::builtins::regexp::Pattern;
use crate::builtins::typed_array::class_name;
use crate::{ErrorKind, InstanceType, Key, Result, Slot, Value, View, Vm};
use bailout_bytecode::coroutine::Resumable;

pub struct Heading {
    pub kind: Kind,
    pub base: String,
    pub opening: String,
    /// What stands for the object where it lies too deep to be shown.
    pub name: String,
    /// The properties to show after the contents.
    pub keys: Vec<Key>,
}

/// What an object holds besides its properties.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Array,
    TypedArray,
    Collection(Class),
    Iterator,
    Buffer,
    Promise,
}

impl Kind {
    pub fn is_list(self) -> bool {
        matches!(self, Kind::Array | Kind::TypedArray)
    }

    pub fn is_empty(self, vm: &Vm, object: Value) -> bool {
        match self {
            Kind::Plain => true,
            Kind::Iterator
            | Kind::Buffer
            | Kind::Promise
            | Kind::Collection(Class::WeakMap | Class::WeakSet) => false,
            Kind::Array | Kind::TypedArray | Kind::Collection(_) => size_of(vm, object) == Some(0),
        }
    }
}

/// The names that an object goes by.
struct Names {
    /// `None` for an object without a prototype.
    constructor: Option<String>,
    /// Its `Symbol.toStringTag`, or nothing.
    tag: String,
}

impl Names {
    fn title(&self, fallback: &str, size: &str) -> String {
        match &self.constructor {
            Some(constructor) => format!("{constructor}{size}{}", self.tag_unless(constructor)),
            None => format!("[{fallback}{size}: null prototype]{}", self.tag_unless(fallback)),
        }
    }

    fn tag_unless(&self, name: &str) -> String {
        if self.tag.is_empty() || self.tag == name { String::new() } else { format!(" [{}]", self.tag) }
    }

    fn is_just(&self, class: &str) -> bool {
        self.constructor.as_deref() == Some(class) && self.tag.is_empty()
    }
}

impl Inspector<'_> {
    pub(super) fn heading(&mut self, object: Value) -> Result<Heading> {
        let names = Names { constructor: self.constructor(object)?, tag: self.tag(object)? };
        let vm = &mut *self.vm;
        let (kind, class) = classify(vm, object);
        let mut keys = shown_keys(vm, object, kind, self.options)?;
        let base = match vm.instance_type(object) {
            InstanceType::Function => function_base(vm, object, &names)?,
            _ if is_error(vm, object) => {
                indent(&error_base(vm, object, &names, &mut keys)?, self.indentation)
            }
            _ => value_base(vm, object, &names)?,
        };
        let size = size_of(vm, object).map_or(String::new(), |size| format!("({size})"));
        let iterator = vm.host_data::<CollectionIterator>(object);
        let opening = match (kind, iterator) {
            (_, Some(iterator)) if iterator.yields == Yields::Entries => {
                format!("[{} Entries] {{", <&str>::from(iterator.class))
            }
            (_, Some(_)) => format!("[{}] {{", names.tag),
            (Kind::Array, _) if names.is_just("Array") => "[".to_owned(),
            _ if kind.is_list() => format!("{} [", names.title(&class, &size)),
            _ if vm.instance_type(object) == InstanceType::Arguments => "[Arguments] {".to_owned(),
            _ if !base.is_empty() || names.is_just("Object") => "{".to_owned(),
            _ => format!("{} {{", names.title(&class, &size)),
        };
        let title = names.title(&class, "");
        let name = match names.constructor {
            _ if vm.host_data::<Pattern>(object).is_some() => base.clone(),
            Some(_) => format!("[{title}]"),
            None => title,
        };
        Ok(Heading { kind, base, opening, name, keys })
    }

    /// The name of the nearest `constructor` on the prototype chain that the object is an instance of.
    fn constructor(&mut self, object: Value) -> Result<Option<String>> {
        let vm = &mut *self.vm;
        let mut holder = object;
        for _ in 0..=MOST_PROTOTYPES {
            let slot = vm.own_property(holder, vm.names.constructor)?.map(|property| property.slot);
            if let Some(Slot::Data(constructor)) = slot
                && vm.is_callable(constructor)
            {
                let (name, prototype) = (name_of(vm, constructor)?, vm.get(constructor, vm.names.prototype)?);
                if !name.is_empty() && inherits(vm, object, prototype) {
                    return Ok(Some(name));
                }
            }
            let Some(parent) = prototypes(vm, holder).next() else { break };
            holder = vm.root(parent);
        }
        let prototype = vm.prototype_of(object);
        if prototype == Value::NULL {
            return Ok(None);
        }
        let shown = if self.ancestors.len() as f64 > self.options.depth {
            "Complex prototype".to_owned()
        } else {
            vm.nested(|vm| inspect(vm, prototype, Options { depth: -1.0, ..self.options }))?
        };
        Ok(Some(format!("{} <{shown}>", classify(vm, object).1)))
    }

    /// A tag that is listed among the properties is not shown twice.
    fn tag(&mut self, object: Value) -> Result<String> {
        let (key, vm) = (self.vm.names.to_string_tag, &mut *self.vm);
        let tag = vm.get(object, key)?;
        let is_listed = is_shown(vm, object, key, self.options)?;
        if vm.is_string(tag) && !is_listed { vm.to_text(tag) } else { Ok(String::new()) }
    }
}

/// Also gives the name to use when the object has no prototype.
fn classify(vm: &Vm, object: Value) -> (Kind, String) {
    if let Some(array) = vm.typed_array(object) {
        return (Kind::TypedArray, class_name(array.kind));
    }
    let (kind, class) = match (vm.instance_type(object), vm.host_data::<Collection>(object)) {
        (_, Some(collection)) => (Kind::Collection(collection.class), collection.class.into()),
        (InstanceType::Array, _) => (Kind::Array, "Array"),
        (InstanceType::ArrayBuffer, _) => (Kind::Buffer, "ArrayBuffer"),
        (InstanceType::Function, _) => (Kind::Plain, "Function"),
        _ if vm.host_data::<CollectionIterator>(object).is_some() => (Kind::Iterator, "Object"),
        _ if vm.is_promise(object) => (Kind::Promise, "Promise"),
        _ if vm.is_module_namespace(object) => (Kind::Plain, "Module"),
        _ => (Kind::Plain, "Object"),
    };
    (kind, class.to_owned())
}

fn size_of(vm: &Vm, object: Value) -> Option<usize> {
    if let Some(collection) = vm.host_data::<Collection>(object) {
        return (!collection.class.is_weak()).then(|| collection.table.count());
    }
    let length = vm.typed_array(object).map(|array| array.length);
    length.or_else(|| vm.is_array(object).then(|| vm.array_length(object))).map(|length| length as usize)
}

fn shown_keys(vm: &mut Vm, object: Value, kind: Kind, options: Options) -> Result<Vec<Key>> {
    let inherited: &[&str] = match kind {
        Kind::Buffer => &["byteLength"],
        _ if vm.host_data::<DataView>(object).is_some() => &["byteLength", "byteOffset", "buffer"],
        _ => &[],
    };
    let mut keys = inherited.iter().map(|name| vm.key(name)).collect::<Result<Vec<_>>>()?;
    let hides_indices = kind.is_list() || vm.wrapped_value(object).is_some_and(|value| vm.is_string(value));
    for key in if hides_indices { vm.own_names(object)? } else { vm.own_keys(object)? } {
        if is_shown(vm, object, key, options)? {
            keys.push(key);
        }
    }
    Ok(keys)
}

fn is_shown(vm: &mut Vm, object: Value, key: Key, options: Options) -> Result<bool> {
    if options.shows_hidden {
        Ok(vm.own_property(object, key)?.is_some())
    } else {
        is_enumerable(vm, object, key)
    }
}

/// A proxy stands for its target, so that no trap runs. Through one the chain can be a circle.
/// Proxies can make a chain that has no end.
const MOST_PROTOTYPES: usize = 100_000;

fn prototypes(vm: &Vm, object: Value) -> impl Iterator<Item = Value> {
    let parent = |&object: &Value| {
        Some(vm.behind_proxies(vm.prototype_of(object))).filter(|&parent| parent != Value::NULL)
    };
    std::iter::successors(parent(&object), parent).take(MOST_PROTOTYPES)
}

fn inherits(vm: &Vm, object: Value, prototype: Value) -> bool {
    prototypes(vm, object).any(|ancestor| ancestor == prototype)
}

fn is_error(vm: &Vm, object: Value) -> bool {
    vm.instance_type(object) == InstanceType::Error
        || inherits(vm, object, vm.realm.error_prototype(ErrorKind::Error))
}

fn name_of(vm: &mut Vm, object: Value) -> Result<String> {
    let name = vm.get(object, vm.names.name)?;
    if vm.is_string(name) { vm.to_text(name) } else { Ok(String::new()) }
}

fn function_base(vm: &mut Vm, function: Value, names: &Names) -> Result<String> {
    let name = name_of(vm, function)?;
    let tag = names.tag_unless(names.constructor.as_deref().unwrap_or_default());
    if vm.is_class(function) {
        let parent = match vm.prototype_of(function) {
            Value::NULL => "[null prototype]".to_owned(),
            parent => name_of(vm, parent)?,
        };
        let name = if name.is_empty() { "(anonymous)" } else { &name };
        return Ok(format!(
            "[class {name}{tag}{}{parent}]",
            if parent.is_empty() { "" } else { " extends " }
        ));
    }
    let name = if name.is_empty() { " (anonymous)".to_owned() } else { format!(": {name}") };
    let class = vm.resumable_kind(function).map_or("Function", Resumable::class_name);
    Ok(match names.constructor.as_deref() {
        None => format!("[{class} (null prototype){name}]{tag}"),
        Some(constructor) if constructor == class => format!("[{class}{name}]{tag}"),
        Some(constructor) => format!("[{class}{name}] {constructor}{tag}"),
    })
}

/// For a date, a regular expression or a wrapped primitive. Other objects have none.
fn value_base(vm: &mut Vm, object: Value, names: &Names) -> Result<String> {
    if let Some(text) = vm.host_data::<Pattern>(object).map(|pattern| pattern.text(vm)) {
        return Ok(if names.is_just("RegExp") {
            text
        } else {
            format!("{} {text}", names.title("RegExp", ""))
        });
    }
    if let Some(date) = vm.host_data::<Date>(object) {
        let text = date::text(date.time, Civil::iso_text);
        return Ok(if names.is_just("Date") { text } else { format!("{} {text}", names.title("Date", "")) });
    }
    let Some(primitive) = vm.wrapped_value(object) else { return Ok(String::new()) };
    let (class, text) = match vm.view(primitive) {
        View::String => ("String", quote(&vm.to_units(primitive)?)),
        View::Number(number) => ("Number", super::number_text(number)),
        View::BigInt => ("BigInt", vm.to_text(primitive)? + "n"),
        View::Boolean(truth) => ("Boolean", truth.to_string()),
        _ => ("Symbol", vm.display(primitive)),
    };
    let constructor = names.constructor.as_deref().unwrap_or("null prototype");
    let subclass = if constructor == class { String::new() } else { format!(" ({constructor})") };
    Ok(format!("[{class}{subclass}: {text}]{}", names.tag_unless(constructor)))
}

/// The stack. Properties that it already tells are left out, and `cause` and `errors` are added.
fn error_base(vm: &mut Vm, error: Value, names: &Names, keys: &mut Vec<Key>) -> Result<String> {
    let stack = vm.get(error, vm.names.stack)?;
    let stack = if vm.to_boolean(stack) { stack } else { headline(vm, error)? };
    let mut stack = vm.to_text(stack)?;
    for key in [vm.names.name, vm.names.message, vm.names.stack] {
        let value = vm.get(error, key)?;
        if vm.is_string(value) && stack.contains(&vm.to_text(value)?) {
            keys.retain(|&shown| shown != key);
        }
    }
    for key in [vm.names.cause, vm.key("errors")?] {
        if !keys.contains(&key) && vm.own_property(error, key)?.is_some() {
            keys.push(key);
        }
    }

    // A subclass that has not set its own `name` is still shown by its class.
    let name = name_of(vm, error)?;
    let rest = stack.strip_prefix(&name).filter(|rest| rest.is_empty() || rest.starts_with([':', '\n']));
    if let Some(rest) = rest.filter(|_| name.ends_with("Error")) {
        let title = names.title("Error", "");
        stack =
            if title.contains(&name) { format!("{title}{rest}") } else { format!("{title} [{name}]{rest}") };
    }
    Ok(if stack.contains("\n    at") { stack } else { format!("[{stack}]") })
}
