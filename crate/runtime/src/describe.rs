//! Putting values and shapes into words, without any effect on them.

use crate::builtins::number_text::number_to_string;
use crate::builtins::regexp::Pattern;
use crate::speculation::Field;
use crate::{ElementsKind, InstanceType, Key, Site, Slot, Value, View, Vm};
use bailout_heap::layout::cell;
use bailout_heap::{Mode, Shape};
use std::fmt::Write;

/// How much of a long string or a large shape a listing shows.
const SHOWN_UNITS: usize = 40;
const SHOWN_BITS: u64 = 132;
const SHOWN_FIELDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Peeked {
    Value(Value),
    /// An element that is stored without a box.
    Number(f64),
    BigInt(i128),
    Accessor,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ShapeReport {
    pub shape: Value,
    /// Counts up as shapes are made.
    pub id: u32,
    pub parent: Option<u32>,
    /// The name of its objects' constructor.
    pub class: String,
    pub instance_type: InstanceType,
    pub elements_kind: ElementsKind,
    pub dictionary: bool,
    pub deprecated: bool,
    pub made_at: Option<Site>,
    pub fields: Vec<(String, Field)>,
}

impl Vm {
    /// A few words for listings: `"text"`, `function add`, `shape#12 {x, y}`.
    pub fn describe(&self, value: Value) -> String {
        match self.instance_type(value) {
            _ if self.is_proxy(value) => "Proxy".to_owned(),
            string if string.is_string() => {
                let shown = String::from_utf16_lossy(&self.heap.read_units(value, SHOWN_UNITS));
                format!(
                    "{shown:?}{}",
                    if self.string_length(value) as usize > SHOWN_UNITS { "…" } else { "" }
                )
            }
            InstanceType::HeapNumber
                if self.as_number(value).map(f64::to_bits) == Some((-0.0f64).to_bits()) =>
            {
                "-0".to_owned()
            }
            InstanceType::Function => format!("function {}", self.function_name(value)).trim_end().to_owned(),
            InstanceType::BigInt => match self.bigint(value) {
                long if long.bits() > SHOWN_BITS => format!("a BigInt of {} bits", long.bits()),
                short => format!("{short}n"),
            },
            InstanceType::Shape => self.describe_shape(value),
            InstanceType::Cell => {
                format!("cell of {}", self.key_text(Key::Name(self.heap.field(value, cell::NAME))))
            }
            InstanceType::SharedFunction => match self.declared_name(self.id_in(value)).as_str() {
                "" => "code of an anonymous function".to_owned(),
                name => format!("code of {name}"),
            },
            InstanceType::Array => format!("Array({})", self.array_length(value)),
            _ if let Some(literal) = self.regexp_literal(value) => literal,
            _ if value == self.realm.global => "the global object".to_owned(),
            receiver if receiver.is_receiver() => match self.well_known_name(value) {
                Some(name) => name,
                None => {
                    format!("{} {}", self.class_name(value), self.field_list(self.heap.properties(value)))
                }
            },
            _ => self.display(value),
        }
    }

    /// As V8's messages show a value: `text`, `1`, `Symbol(x)`, `#<Point>`.
    pub fn display(&self, value: Value) -> String {
        let value = self.behind_proxies(value);
        match (self.view(value), self.instance_type(value)) {
            (View::Undefined, _) => "undefined".to_owned(),
            (View::Null, _) => "null".to_owned(),
            (View::Boolean(truth), _) => truth.to_string(),
            (View::Number(number), _) => number_to_string(number),
            (View::BigInt, _) => self.bigint(value).to_string(),
            (View::String, _) => String::from_utf16_lossy(&self.heap.read_units(value, 1 << 16)),
            (View::Symbol, _) => {
                let description = Some(self.symbol_description(value)).filter(|&text| self.is_string(text));
                let description = description.map(|text| self.display(text)).unwrap_or_default();
                if self.is_private(value) { description } else { format!("Symbol({description})") }
            }
            (View::Object, InstanceType::Function) => match self.function_source(value) {
                Some(source) => source.to_owned(),
                None => format!("function {}() {{ [native code] }}", self.function_name(value)),
            },
            (View::Object, InstanceType::Error) => self.error_headline(value, None),
            (View::Object, InstanceType::Array) => "[object Array]".to_owned(),
            (View::Object, _) if self.host_data::<Pattern>(value).is_some() => "[object RegExp]".to_owned(),
            (View::Object, _) => self
                .constructor_name(value)
                .map_or_else(|| "[object Object]".to_owned(), |name| format!("#<{name}>")),
            (View::Internal, instance_type) => match (value, instance_type) {
                (Value::HOLE, _) => "the hole",
                (Value::OPTIMIZED_OUT, _) => "optimized out",
                (Value::EXCEPTION, _) => "exception",
                (Value::EMPTY_FIXED_ARRAY, _) => "empty store",
                (_, InstanceType::Context) => "context",
                (_, InstanceType::FixedArray | InstanceType::DoubleArray | InstanceType::Bytes) => {
                    "backing store"
                }
                _ => "no value",
            }
            .to_owned(),
        }
    }

    /// A regular expression as it would be written, cut short.
    pub fn regexp_literal(&self, value: Value) -> Option<String> {
        let text = self.host_data::<Pattern>(value)?.text(self);
        Some(match text.char_indices().nth(SHOWN_UNITS) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        })
    }

    pub fn constructor_name(&self, object: Value) -> Option<String> {
        let constructor =
            self.peek(object, self.names.constructor).filter(|&constructor| self.is_callable(constructor))?;
        Some(self.function_name(constructor)).filter(|name| !name.is_empty())
    }

    /// Own elements and then named properties, or the items of a context or a fixed array. A function's
    /// `length`, `name` and `prototype` are left out, since whether they exist yet depends on the tier.
    pub fn peek_properties(&self, object: Value, limit: usize) -> Vec<(String, Peeked)> {
        if matches!(self.instance_type(object), InstanceType::Context | InstanceType::FixedArray) {
            let items = (0..self.heap.capacity(object)).take(limit);
            return items
                .map(|index| (index.to_string(), Peeked::Value(self.heap.item(object, index))))
                .collect();
        }
        let peek =
            |slot: Slot| if let Slot::Data(value) = slot { Peeked::Value(value) } else { Peeked::Accessor };
        let (store, kind) = (self.elements(object), self.elements_kind(object));
        let elements = self.first_element_indices(object, limit).into_iter().filter_map(|index| {
            let element = match self.typed_array(object) {
                Some(array) if kind.holds_bigints() => Peeked::BigInt(self.bigint_element(array, index)),
                Some(array) => Peeked::Number(self.typed_element(array, index)),
                None if kind.holds_doubles() => Peeked::Number(self.heap.double_item(store, index)?),
                None if kind.is_fast() || kind.is_locked() => Peeked::Value(self.heap.item(store, index)),
                None => peek(self.sparse_element(object, index)?.slot),
            };
            Some((index.to_string(), element))
        });
        let entries = self.heap.properties(object).entries().into_iter();
        let named = entries.filter(|(name, _)| !(self.is_callable(object) && self.is_lazy_name(*name)));
        let named = named
            .map(|(name, entry)| (self.key_text(Key::Name(name)), peek(self.read_entry(object, entry).slot)));
        elements.chain(named).take(limit).collect()
    }

    pub fn shape_report(&self, shape: Value) -> ShapeReport {
        let (data, instance_type) = (self.heap.shape(shape), self.heap.type_in(shape));
        let field = |(name, entry)| (self.key_text(Key::Name(name)), self.heap.field_of(shape, entry));
        ShapeReport {
            shape,
            id: data.id,
            parent: data.parent.map(|parent| self.heap.shape(parent).id),
            class: if data.root.is_proxy {
                "Proxy".to_owned()
            } else {
                self.class_name(self.prototype_in(shape))
            },
            instance_type,
            elements_kind: self.heap.kind_in(shape),
            dictionary: instance_type.is_receiver() && data.mode == Mode::Dictionary,
            deprecated: data.deprecated,
            made_at: data.origin.map(crate::ledger::site_of),
            fields: data.entries().into_iter().map(field).collect(),
        }
    }

    /// The live shapes that the program has made, and those that they came from, oldest first.
    pub fn shape_reports(&self) -> Vec<ShapeReport> {
        let made = self
            .heap
            .all_shapes()
            .filter(|&shape| self.heap.shape(shape).id >= self.realm.first_shape_of_program);
        let mut shapes: Vec<Value> = made.collect();
        let is_builtin = |shape: &Value| self.heap.shape(*shape).id < self.realm.first_shape_of_program;
        let builtin_parent = |shape: &Value| self.heap.shape(*shape).parent.filter(is_builtin);
        let ancestors: Vec<Value> = shapes
            .iter()
            .flat_map(|shape| std::iter::successors(builtin_parent(shape), builtin_parent))
            .collect();
        shapes.extend(ancestors);
        shapes.sort_unstable_by_key(|&shape| self.heap.shape(shape).id);
        shapes.dedup();
        shapes.into_iter().map(|shape| self.shape_report(shape)).collect()
    }

    pub(crate) fn key_text(&self, key: Key) -> String {
        match key {
            Key::Index(index) => index.to_string(),
            Key::Name(name) => self.display(name),
        }
    }

    /// As "… is not a function" shows a value that the source has no name for.
    pub(crate) fn show_operand(&self, value: Value) -> String {
        if self.is_string(value) { format!("\"{}\"", self.display(value)) } else { self.display(value) }
    }

    pub(crate) fn show_with_type(&self, value: Value) -> String {
        match self.view(value) {
            View::Undefined | View::Object | View::Symbol | View::BigInt => self.type_of(value).to_string(),
            _ => format!("{} {}", self.type_of(value), self.show_operand(value)),
        }
    }

    /// For the words that say which change ended an assumption.
    pub(crate) fn name_object(&self, object: Value) -> String {
        match self.well_known_name(object) {
            Some(name) => format!("`{name}`"),
            None if self.is_callable(object) && !self.function_name(object).is_empty() => {
                format!("`{}`", self.function_name(object))
            }
            None => format!("the object {}", self.field_list(self.heap.properties(object))),
        }
    }

    /// What `%DebugPrint` prints.
    pub(crate) fn debug_text(&self, value: Value) -> String {
        if let Some(integer) = value.as_smi() {
            return format!("DebugPrint: Smi: {integer:#x} ({integer})\n");
        }
        let mut text = format!(
            "DebugPrint: {:#010x}: [{:?}] {}\n",
            value.0,
            self.instance_type(value),
            self.describe(value)
        );
        if self.is_receiver(value) {
            let shape = self.shape_report(self.shape_of(value));
            let mode = if shape.dictionary { "DictionaryProperties" } else { "FastProperties" };
            let mut line = |line: String| writeln!(text, " - {line}").expect("a string takes any text");
            line(format!("map: {} [{mode}]", self.describe(shape.shape)));
            line(format!("prototype: {}", self.describe(self.prototype_of(value))));
            line(format!("elements: {:?}", shape.elements_kind));
            for (name, peeked) in self.peek_properties(value, 100) {
                let place = shape.fields.iter().find(|(known, _)| *known == name).map(|(_, field)| {
                    let holder = if field.in_object { "in-object" } else { "properties" };
                    format!(" ({:?}, {holder} +{})", field.ty.representation, field.offset)
                });
                let shown = match peeked {
                    Peeked::Value(value) => self.describe(value),
                    Peeked::Number(number) => number_to_string(number),
                    Peeked::BigInt(integer) => format!("{integer}n"),
                    Peeked::Accessor => "accessor".to_owned(),
                };
                line(format!("{name}: {shown}{}", place.unwrap_or_default()));
            }
        }
        text
    }

    fn describe_shape(&self, shape: Value) -> String {
        let (data, instance_type) = (self.heap.shape(shape), self.heap.type_in(shape));
        let contents = match data.mode {
            _ if !instance_type.is_receiver() => return format!("shape of {instance_type:?}"),
            _ if data.root.is_proxy => "of a proxy".to_owned(),
            Mode::Watched { object }
                if self.is_callable(object) || self.well_known_name(object).is_some() =>
            {
                format!("of {}", self.describe(object))
            }
            Mode::Dictionary => "dictionary".to_owned(),
            _ if matches!(instance_type, InstanceType::Array | InstanceType::TypedArray) => {
                format!("[{:?}]", data.root.elements_kind)
            }
            _ if data.root.lazy => "of a closure".to_owned(),
            _ => self.field_list(data),
        };
        format!("shape#{} {contents}", data.id)
    }

    fn field_list(&self, shape: &Shape) -> String {
        let entries = shape.entries();
        let names = entries.iter().take(SHOWN_FIELDS).map(|(name, _)| self.key_text(Key::Name(*name)));
        let names: Vec<String> =
            names.chain((entries.len() > SHOWN_FIELDS).then(|| "…".to_owned())).collect();
        format!("{{{}}}", names.join(", "))
    }

    fn class_name(&self, object: Value) -> String {
        self.constructor_name(object).unwrap_or_else(|| "Object".to_owned())
    }

    /// `Point.prototype` or `Math`.
    fn well_known_name(&self, object: Value) -> Option<String> {
        let constructor = self.peek_own(object, self.names.constructor.name());
        match constructor
            .filter(|&constructor| self.peek_own(constructor, self.names.prototype.name()) == Some(object))
        {
            Some(constructor) => Some(format!("{}.prototype", self.function_name(constructor))),
            None => self.peek_own(object, self.names.to_string_tag.name()).map(|tag| self.display(tag)),
        }
    }
}
