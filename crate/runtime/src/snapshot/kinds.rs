//! Where a snapshot starts, and what there is to know about each kind of object.
//!
//! [`Reader::object`] has no wildcard arm and [`crate::HostData::parts`] has no default, so a new kind of object
//! does not compile until it says what is inside it.

use super::format::{Item, Role, Snapshot, Stored, Window};
use super::walk::{BYTES_IN_A_VALUE, Name, Node, Walk};
use crate::objects::MAX_FAST_LENGTH;
use crate::objects::attributes_of_elements;
use crate::{Attributes, ElementsKind, FunctionId, InstanceType, Property, Slot, Value, Vm};
use bailout_heap::Parts;
use bailout_heap::layout::{cell, function, object};
use rustc_hash::FxHashMap;

/// How far a snapshot got within its budget.
pub struct Coverage {
    pub values: usize,
    pub is_complete: bool,
    /// The objects and backing stores of which nothing was left out.
    pub objects: Vec<Value>,
}

impl Vm {
    /// All that the program can still reach, and the exception that ended it, if one did.
    pub fn snapshot_of_everything(&self, uncaught: Option<Value>) -> Snapshot {
        let mut reader = Reader::new(self, None);
        let mut roots: Vec<(String, Value)> = Vec::new();
        roots.extend(uncaught.map(|exception| ("(the uncaught exception)".to_owned(), exception)));
        let variables =
            self.lexical_globals().map(|(name, value)| (self.is_symbol(name), self.display(name), value));
        let (hidden, declared): (Vec<_>, Vec<_>) =
            variables.partition(|(is_symbol, name, _)| *is_symbol && name.starts_with('$'));
        roots.extend(declared.into_iter().map(|(_, name, value)| (name, value)));
        roots.push(("globalThis".to_owned(), self.realm.global));
        roots.extend(hidden.into_iter().map(|(_, name, value)| (name, value)));
        roots.push(("RegExp.input".to_owned(), self.realm.last_match_input));
        roots.push(("(the text of the last match)".to_owned(), self.realm.last_match_subject));
        roots.push(("(the waiting jobs)".to_owned(), self.realm.queues));
        roots.extend(reader.built_ins.iter().map(|&object| ("(a built-in object)".to_owned(), object)));
        for (name, value) in roots {
            let name = reader.walk.writer.text(name.encode_utf16());
            reader.walk.fact(Role::Root, name, value);
        }
        let name = reader.walk.fixed("(the state of Math.random)");
        let state = reader.walk.units(&format!("{:#x}", self.random_state));
        reader.walk.write(Role::Root, Attributes::NONE, name, state);
        reader.finish().0
    }

    /// The values themselves, and about `budget` more behind them, nearest first. The global object
    /// and the built-ins count only by their identity, since everything leads there.
    pub fn snapshot_of(&self, values: &[Value], budget: usize) -> (Snapshot, Coverage) {
        let mut reader = Reader::new(self, Some(budget + values.len()));
        for (index, &value) in (0..).zip(values) {
            reader.walk.fact(Role::Root, Stored::Item(Item::Index(index)), value);
        }
        reader.finish()
    }
}

struct Reader<'a> {
    vm: &'a Vm,
    walk: Walk<'a>,
    /// The objects that the runtime itself knows.
    built_ins: Vec<Value>,
    /// By buffer.
    views: FxHashMap<Value, Views>,
}

/// The typed arrays on one buffer that have come up so far.
struct Views {
    first: (u32, Window),
    has_floats: bool,
}

impl<'a> Reader<'a> {
    fn new(vm: &'a Vm, budget: Option<usize>) -> Self {
        let mut built_ins = Vec::new();
        vm.realm.trace(&mut |value| built_ins.extend(vm.is_receiver(value).then_some(value)));
        Reader { vm, walk: Walk::new(vm, budget), built_ins, views: FxHashMap::default() }
    }

    fn finish(mut self) -> (Snapshot, Coverage) {
        let mut objects = Vec::new();
        while let Some(node) = self.walk.open_next() {
            let cuts = self.walk.cuts;
            match node {
                Node::Object(object) => {
                    self.object(object);
                    self.walk.entries_in_weak_maps(object);
                    if self.walk.has_budget && self.walk.cuts == cuts {
                        objects.push(object);
                        let stores = [object::ELEMENTS, object::PROPERTIES]
                            .map(|store| self.vm.heap.field(object, store));
                        objects.extend(stores.into_iter().filter(|_| self.vm.is_receiver(object)));
                    }
                }
                Node::FuturePrototype(function) => self.future_prototype(function),
            }
        }
        let coverage = Coverage { values: self.walk.spent, is_complete: self.walk.cuts == 0, objects };
        (self.walk.writer.snapshot, coverage)
    }

    fn object(&mut self, object: Value) {
        let (vm, heap) = (self.vm, &self.vm.heap);
        if self.walk.has_budget
            && let Some(index) = self.built_ins.iter().position(|&built_in| built_in == object)
        {
            self.heading("a built-in object", true);
            return self.walk.number("BuiltIn", index as f64);
        }
        let internal = heap.field(object, object::INTERNAL);
        match vm.instance_type(object) {
            InstanceType::Object => self.receiver("an object", object, |_| {}),
            InstanceType::Arguments => self.receiver("an arguments object", object, |_| {}),
            InstanceType::Array => self.receiver("an array", object, |reader| reader.array_length(object)),
            InstanceType::Function => self.function(object),
            InstanceType::Wrapper => {
                self.receiver("a wrapper", object, |reader| reader.walk.value("PrimitiveValue", internal));
            }
            InstanceType::Error => self.receiver("an error", object, |reader| reader.host_data(internal)),
            InstanceType::Generator => {
                self.receiver("an object with parts", object, |reader| {
                    reader.walk.value("GeneratorState", internal)
                });
            }
            InstanceType::Promise => self.receiver("an object with parts", object, |reader| {
                vm.promise_parts(object, &mut reader.walk)
            }),
            InstanceType::Host
            | InstanceType::Map
            | InstanceType::Set
            | InstanceType::MapIterator
            | InstanceType::SetIterator => {
                self.receiver("an object with parts", object, |reader| reader.host_data(internal))
            }
            InstanceType::Proxy => {
                self.receiver("a proxy", object, |reader| reader.walk.value("ProxyParts", internal))
            }
            InstanceType::ArrayBuffer => self.receiver("a buffer", object, |reader| reader.bytes(object)),
            InstanceType::TypedArray => {
                self.receiver("a typed array", object, |reader| reader.window(object))
            }
            InstanceType::Symbol => {
                let shown = self.walk.writer.text(vm.display(object).encode_utf16());
                self.walk.fact(Role::Heading, shown, Value::FALSE);
                self.walk.value("Description", vm.symbol_description(object));
            }
            InstanceType::Context => {
                self.heading("a scope", false);
                let slots = (1..heap.capacity(object)).map(|item| heap.item(object, item));
                self.items(slots);
                self.walk.value("Outer", heap.item(object, 0));
            }
            InstanceType::FixedArray => {
                self.heading("a list", false);
                self.items((0..heap.capacity(object)).map(|item| heap.item(object, item)));
            }
            InstanceType::Cell => {
                self.heading("a variable", false);
                self.walk.value("Value", heap.field(object, cell::VALUE));
            }
            InstanceType::HostData => {
                self.heading("the parts of an object", false);
                self.host_data(object);
            }
            // The first are items, which never get a number. Only wrong code lets a program hold the others.
            InstanceType::InternalizedString
            | InstanceType::FlatString
            | InstanceType::SlicedString
            | InstanceType::Rope
            | InstanceType::HeapNumber
            | InstanceType::BigInt
            | InstanceType::Oddball
            | InstanceType::DoubleArray
            | InstanceType::Bytes
            | InstanceType::SharedFunction
            | InstanceType::Shape => self.heading("no JavaScript value", false),
        }
    }

    fn heading(&mut self, kind: &'static str, is_extensible: bool) {
        let kind = self.walk.fixed(kind);
        self.walk.fact(Role::Heading, kind, Value::boolean(is_extensible));
    }

    fn receiver(&mut self, kind: &'static str, object: Value, inside: impl FnOnce(&mut Self)) {
        let root = self.vm.root_of(object);
        self.heading(kind, root.extensible);
        inside(self);
        self.elements(object);
        self.named_properties(object);
        self.walk.fact(Role::Prototype, Stored::Item(Item::NOTHING), root.prototype);
    }

    fn items(&mut self, items: impl Iterator<Item = Value>) {
        self.walk.list(items, |walk, index, item| {
            walk.fact(Role::Property, Stored::Item(Item::Index(index)), item)
        });
    }

    fn property(&mut self, key: Stored, Property { slot, attributes }: Property) {
        let values: &[_] = match slot {
            Slot::Data(value) => &[(Role::Property, value)],
            Slot::Accessor { getter, setter } => &[(Role::Getter, getter), (Role::Setter, setter)],
        };
        for &(role, value) in values {
            let value = self.walk.item(value);
            self.walk.write(role, attributes, key, value);
        }
    }

    /// A budget limits the indices, and not their count, since holes take time too.
    fn elements(&mut self, object: Value) {
        let (vm, heap) = (self.vm, &self.vm.heap);
        let (store, kind) = (vm.elements(object), vm.elements_kind(object));
        let end = if self.walk.has_budget { self.walk.room() as u32 } else { u32::MAX };
        let spent = self.walk.spent;
        let key = |index| Stored::Item(Item::Index(index));
        let is_long_array = vm.is_array(object) && vm.array_length(object) > end;
        let has_more = if kind.is_typed() {
            false
        } else if kind == ElementsKind::Sparse {
            let mut indices = vm.sparse_indices(object).peekable();
            while let Some(index) = indices.next_if(|&index| index < end) {
                vm.sparse_element(object, index)
                    .into_iter()
                    .for_each(|element| self.property(key(index), element));
            }
            indices.peek().is_some()
        } else {
            let stored = vm.elements_end(object).min(heap.capacity(store)).min(MAX_FAST_LENGTH);
            let is_present = |&index: &u32| !vm.is_hole(store, kind, index);
            for index in (0..stored.min(end)).filter(is_present) {
                let value = match kind.holds_doubles() {
                    true => Stored::Item(Item::number(heap.double_item(store, index).unwrap_or_default())),
                    false => self.walk.item(heap.item(store, index)),
                };
                self.walk.write(Role::Property, attributes_of_elements(kind), key(index), value);
            }
            !is_long_array && (end..stored).any(|index| is_present(&index))
        };
        if self.walk.has_budget {
            let passed = if vm.is_array(object) {
                vm.array_length(object).min(end)
            } else {
                end * u32::from(has_more)
            };
            self.walk.spend((passed as usize).saturating_sub(self.walk.spent - spent));
        }
        if is_long_array || has_more {
            self.walk.cut();
        }
    }

    fn named_properties(&mut self, object: Value) {
        let shape = self.vm.heap.properties(object);
        if let Some(code) = self.vm.function_of(object).filter(|_| shape.root.lazy) {
            return self.future_properties(object, code);
        }
        // Putting them in order takes as long as there are any, so a budget takes all or none.
        if shape.property_count() as usize > self.walk.room() {
            self.walk.number("PropertyCount", shape.property_count().into());
            return self.walk.cut();
        }
        for (name, entry) in shape.entries() {
            let key = self.walk.key(name);
            self.property(key, self.vm.read_entry(object, entry));
        }
    }

    fn array_length(&mut self, array: Value) {
        let writable = self.vm.root_of(array).length_is_writable;
        let key = self.walk.key(self.vm.names.length.name());
        let length = Stored::Item(Item::number(self.vm.array_length(array).into()));
        self.walk.write(
            Role::Property,
            if writable { Attributes::WRITABLE } else { Attributes::NONE },
            key,
            length,
        );
    }

    fn function(&mut self, closure: Value) {
        let (vm, context) = (self.vm, self.vm.heap.field(closure, function::CONTEXT));
        let Some(code) = vm.function_of(closure) else { return };
        let name =
            self.walk.name(Name::Code(code), |walk| walk.writer.text(code_name(vm, code).encode_utf16()));
        let is_built_in = vm.record(code).builtin.is_some() && context.is_undefined();
        if is_built_in && (self.walk.has_budget || self.is_as_installed(closure, code)) {
            self.heading("a built-in function", true);
            return self.walk.part("Code", name);
        }
        self.receiver("a function", closure, |reader| {
            reader.walk.part("Code", name);
            reader.walk.value(if vm.bound_target(closure).is_some() { "Bound" } else { "Scope" }, context);
        });
    }

    /// Nearly all built-in functions are, and spelling them out would be most of a small program's snapshot.
    fn is_as_installed(&self, method: Value, code: FunctionId) -> bool {
        let (vm, root) = (self.vm, self.vm.root_of(method));
        let is_bare = root.extensible
            && root.prototype == vm.realm.function_prototype
            && vm.first_element_indices(method, 1).is_empty();
        if !is_bare || root.lazy {
            return is_bare;
        }
        let [(first, length), (second, name)] = vm.heap.properties(method).entries()[..] else {
            return false;
        };
        let (Slot::Data(length_value), Slot::Data(text)) =
            (vm.read_entry(method, length).slot, vm.read_entry(method, name).slot)
        else {
            return false;
        };
        [first, second] == [vm.names.length.name(), vm.names.name.name()]
            && [length.attributes, name.attributes] == [Attributes::CONFIGURABLE; 2]
            && vm.as_number(length_value) == Some(vm.declared_length(code).into())
            && vm.is_string(text)
            && vm.text(text) == vm.declared_name(code)
    }

    /// The optimizer may make a function's properties before the program asks for them, so a function that
    /// has none yet must read as if it had. These follow `add_function_properties`.
    fn future_properties(&mut self, closure: Value, code: FunctionId) {
        let (vm, walk) = (self.vm, &mut self.walk);
        let [length, name, prototype] =
            [vm.names.length, vm.names.name, vm.names.prototype].map(|key| key.name());
        let (key, value) = (walk.key(length), Item::number(vm.declared_length(code).into()));
        walk.write(Role::Property, Attributes::CONFIGURABLE, key, Stored::Item(value));
        let (key, value) = (walk.key(name), walk.units(&vm.declared_name(code)));
        walk.write(Role::Property, Attributes::CONFIGURABLE, key, value);
        if vm.plan_of_prototype(closure).is_some() {
            let (key, value) = (walk.key(prototype), walk.node(Node::FuturePrototype(closure)));
            walk.write(Role::Property, Attributes::WRITABLE, key, value);
        }
    }

    fn future_prototype(&mut self, closure: Value) {
        let Some((parent, has_constructor)) = self.vm.plan_of_prototype(closure) else { return };
        self.heading("an object", true);
        if has_constructor {
            let key = self.walk.key(self.vm.names.constructor.name());
            self.property(key, Property::data(closure, Attributes::HIDDEN));
        }
        self.walk.fact(Role::Prototype, Stored::Item(Item::NOTHING), parent);
    }

    fn host_data(&mut self, handle: Value) {
        if let Some(data) = self.vm.heap.any_host_data(handle) {
            data.parts(&mut self.walk);
            self.walk.weak_entries(data);
        }
    }

    /// Many typed arrays may show one buffer, so the elements are that buffer's.
    fn window(&mut self, object: Value) {
        let Some(array) = self.vm.typed_array(object) else { return };
        let window = Window { kind: array.kind, byte_offset: array.byte_offset, length: array.length };
        let first = (self.walk.current, window);
        let views = self.views.entry(array.buffer).or_insert(Views { first, has_floats: false });
        views.has_floats |= matches!(array.kind, ElementsKind::Float32 | ElementsKind::Float64);
        self.walk.text("ElementType", &format!("{:?}", array.kind));
        self.walk.number("ArrayLength", array.length.into());
        self.walk.number("ByteOffset", array.byte_offset.into());
        self.walk.value("Buffer", array.buffer);
    }

    fn bytes(&mut self, buffer: Value) {
        let (walk, all) = (&mut self.walk, self.vm.buffer_bytes(buffer));
        walk.number("ByteLength", all.len() as f64);
        let bytes = &all[..all.len().min(walk.room().saturating_mul(BYTES_IN_A_VALUE))];
        let views = self.views.get(&buffer);
        let whole = Window { kind: ElementsKind::Uint8, byte_offset: 0, length: 0 };
        let (view, window) =
            views.map_or((Item::NOTHING, whole), |views| (Item::Object(views.first.0), views.first.1));
        walk.spend(bytes.len() / BYTES_IN_A_VALUE);
        walk.write(
            Role::Bytes,
            Attributes::NONE,
            Stored::Item(view),
            Stored::Item(Item::Bytes(bytes, window)),
        );
        if views.is_none_or(|views| views.has_floats) {
            clear_signs_of_nans(walk.writer.last_bytes(bytes.len()));
        }
        if bytes.len() < all.len() {
            walk.cut();
        }
    }
}

/// The language leaves the sign of a computed NaN open, and the two tiers compute some differently.
fn clear_signs_of_nans(bytes: &mut [u8]) {
    for float in bytes.as_chunks_mut().0.iter_mut().filter(|float| **float == (-f64::NAN).to_le_bytes()) {
        *float = f64::NAN.to_le_bytes();
    }
    for float in bytes.as_chunks_mut().0.iter_mut().filter(|float| **float == (-f32::NAN).to_le_bytes()) {
        *float = f32::NAN.to_le_bytes();
    }
}

/// A function's id will not do: built-ins get some of theirs when either tier first needs them.
fn code_name(vm: &Vm, code: FunctionId) -> String {
    let record = vm.record(code);
    match (&record.builtin, &record.bytecode) {
        (Some(builtin), _) => builtin.path.to_owned(),
        (None, Some(bytecode)) => {
            format!("{} at byte {} of {}", bytecode.label, bytecode.span.start, vm.script_name(code))
        }
        (None, None) => String::new(),
    }
}
