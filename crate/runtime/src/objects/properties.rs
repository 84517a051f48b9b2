//! Reading, assigning, deleting and listing properties, by JavaScript's rules.

use crate::{Abrupt, Attributes, InstanceType, Key, Property, Result, Slot, Value, Vm};
use bailout_heap::layout::{array, shape};
use bailout_heap::{Loan, Root};

/// More links than the heap has room for: only a damaged chain has a cycle.
const MAX_CHAIN: usize = 1 << 20;
/// From this many links on, a search asks whether any prototype at all has the name.
const LONG_CHAIN: usize = 16;
/// An index, and the key that is made of it.
const KEY_BYTES: usize = size_of::<u32>() + size_of::<Key>();

impl Vm {
    pub fn get(&mut self, value: Value, key: Key) -> Result<Value> {
        self.get_with_receiver(value, key, value)
    }

    pub fn get_with_receiver(&mut self, start: Value, key: Key, receiver: Value) -> Result<Value> {
        match self.resolve_get(start, key)? {
            Slot::Data(value) => Ok(self.root(value)),
            Slot::Accessor { getter, .. } => self.call(getter, receiver, &[]),
        }
    }

    /// Assigns as strict code does.
    pub fn set(&mut self, object: Value, key: Key, value: Value) -> Result<()> {
        match self.resolve_set(object, key, value, object, true)? {
            Some(setter) => self.call(setter, object, &[value]).map(|_| ()),
            None => Ok(()),
        }
    }

    pub fn has(&mut self, object: Value, key: Key) -> Result<bool> {
        Ok(self.lookup(object, key)?.is_some())
    }

    /// Of a primitive too. It runs no JavaScript.
    pub fn own_property(&mut self, object: Value, key: Key) -> Result<Option<Property>> {
        let mut property = self.find_own(object, key)?;
        if let Some(stored) = property.filter(|_| self.is_module_namespace(object)) {
            property = Some(self.exported_property(key, stored)?);
        }
        match property.map(|property| property.slot) {
            Some(Slot::Data(value)) => self.roots.push(value),
            Some(Slot::Accessor { getter, setter }) => self.roots.extend([getter, setter]),
            None => {}
        }
        Ok(property)
    }

    /// Gives whether the property is gone. If `strict`, it throws rather than give false.
    pub fn delete(&mut self, object: Value, key: Key, strict: bool) -> Result<bool> {
        let Some(property) = self.find_own(object, key)? else { return Ok(true) };
        if !property.attributes.contains(Attributes::CONFIGURABLE) || self.is_typed_array_key(object, key) {
            let message =
                |vm: &Vm| format!("Cannot delete property '{}' of {}", vm.key_text(key), vm.display(object));
            return self.reject(strict, &message).map(|()| false);
        }
        match key {
            Key::Index(index) => self.remove_element(object, index)?,
            Key::Name(name) => {
                if let Some(entry) = self.find_entry(object, name)? {
                    self.remove_named(object, name, entry)?;
                }
            }
        }
        Ok(true)
    }

    /// Indices in rising order, then strings and then symbols in the order of their making.
    pub fn own_keys(&mut self, object: Value) -> Result<Vec<Key>> {
        let string_length = self.string_in(object).map(|string| self.string_length(string));
        // These two kinds of element take less room than their keys, so they are counted first.
        let compact = string_length.or(self.typed_array(object).map(|array| array.length)).unwrap_or(0);
        self.lend(&mut Loan::default(), (compact as usize).saturating_mul(KEY_BYTES))?;
        let elements = self.element_indices(object);
        self.charge((string_length.unwrap_or(0) as usize + elements.len()).saturating_mul(size_of::<Key>()))?;
        let mut keys: Vec<Key> = (0..string_length.unwrap_or(0)).chain(elements).map(Key::Index).collect();
        keys.extend(self.own_names(object)?);
        Ok(keys)
    }

    /// The same without the indices.
    pub fn own_names(&mut self, object: Value) -> Result<Vec<Key>> {
        self.materialize_function(object)?;
        let mut keys = Vec::new();
        if self.string_in(object).is_some() || self.is_array(object) {
            keys.push(self.names.length);
        }
        let entries = self.heap.shape(self.shape_of(object)).entries();
        let names = entries.iter().map(|(name, _)| *name);
        self.roots.extend(names.clone());
        keys.extend(names.clone().filter(|&name| !self.is_symbol(name)).map(Key::Name));
        keys.extend(names.filter(|&name| self.is_symbol(name) && !self.is_private(name)).map(Key::Name));
        Ok(keys)
    }

    /// For a primitive, that of its wrapper. Null for null and undefined.
    #[inline]
    pub fn prototype_of(&self, value: Value) -> Value {
        match value {
            Value::TRUE | Value::FALSE => self.realm.boolean_prototype,
            _ => self.prototype_in(self.shape_of(value)),
        }
    }

    #[inline]
    pub(crate) fn prototype_in(&self, shape: Value) -> Value {
        match self.heap.type_in(shape) {
            receiver if receiver.is_receiver() => self.heap.field(shape, shape::PROTOTYPE),
            string if string.is_string() => self.realm.string_prototype,
            InstanceType::HeapNumber => self.realm.number_prototype,
            InstanceType::Symbol => self.realm.symbol_prototype,
            InstanceType::BigInt => self.realm.bigint_prototype,
            _ => Value::NULL,
        }
    }

    pub fn set_prototype(&mut self, object: Value, prototype: Value) -> Result<()> {
        if self.prototype_of(object) == prototype {
            return Ok(());
        }
        if object == self.realm.object_prototype {
            return Err(self.type_error(
                "Immutable prototype object 'Object.prototype' cannot have their prototype set",
            ));
        }
        if !self.is_extensible(object) {
            return Err(self.type_error(format!("{} is not extensible", self.display(object))));
        }
        let may_be_prototype = self.is_watched(object) || object == self.realm.global;
        if prototype == object || (may_be_prototype && self.chain(prototype).any(|link| link == object)) {
            return Err(self.type_error("Cyclic __proto__ value"));
        }
        self.start_watching(prototype)?;
        if self.is_watched(object) {
            self.prototype_changes(object);
        }
        self.reshape(object, Root { prototype, ..self.root_of(object) })
    }

    pub fn length_of(&mut self, object: Value) -> Result<u64> {
        if self.is_array(object) {
            return Ok(self.array_length(object).into());
        }
        let length = self.get(object, self.names.length)?;
        self.to_length(length)
    }

    /// The value, then its prototypes.
    #[inline]
    pub(crate) fn chain(&self, start: Value) -> impl Iterator<Item = Value> {
        let links = std::iter::successors(Some(start), |&link| Some(self.prototype_of(link)));
        links.take_while(|&link| link != Value::NULL).take(MAX_CHAIN)
    }

    #[inline]
    pub(crate) fn inherits_from(&self, value: Value, prototype: Value) -> bool {
        self.is_receiver(value) && self.chain(value).skip(1).any(|link| link == prototype)
    }

    /// The value of a property, or the accessor whose getter must be called for it.
    pub(crate) fn resolve_get(&mut self, start: Value, key: Key) -> Result<Slot> {
        if start.is_nullish() {
            return Err(self.nullish_access(start, &self.key_text(key), false));
        }
        match self.lookup(start, key)?.map(|(_, property)| property.slot) {
            Some(Slot::Accessor { getter: Value::UNDEFINED, .. }) => Ok(Slot::Data(Value::UNDEFINED)),
            Some(slot) => Ok(slot),
            None if matches!(key, Key::Name(name) if self.is_private_name(name)) => {
                // The mark that a class with private methods gives its objects has the class's name.
                Err(self.type_error(match self.key_text(key) {
                    name if name.starts_with('#') => format!(
                        "Cannot read private member {name} from an object whose class did not declare it"
                    ),
                    class => format!("Receiver must be an instance of class {class}"),
                }))
            }
            None => Ok(Slot::Data(Value::UNDEFINED)),
        }
    }

    /// Assigns, unless that is for a setter to do: then it gives the setter.
    pub(crate) fn resolve_set(
        &mut self,
        start: Value,
        key: Key,
        value: Value,
        receiver: Value,
        strict: bool,
    ) -> Result<Option<Value>> {
        if start.is_nullish() {
            return Err(self.nullish_access(start, &self.key_text(key), true));
        }
        if start == receiver && self.is_typed_array_key(start, key) {
            return self.set_typed_property(start, key, value).map(|()| None);
        }
        let found = self.lookup(start, key)?;
        match found {
            Some((_, Property { slot: Slot::Accessor { setter: Value::UNDEFINED, .. }, .. })) => {
                self.reject(strict, &|vm| {
                    format!(
                        "Cannot set property {} of {} which has only a getter",
                        vm.key_text(key),
                        vm.display(receiver)
                    )
                })?;
            }
            Some((_, Property { slot: Slot::Accessor { setter, .. }, .. })) => return Ok(Some(setter)),
            Some((_, property)) if !property.attributes.contains(Attributes::WRITABLE) => {
                self.reject_read_only(receiver, key, strict)?;
            }
            Some((holder, _)) if holder == receiver => self.overwrite(receiver, key, value, strict)?,
            None if matches!(key, Key::Name(name) if self.is_private_name(name)) => {
                return Err(self.type_error(format!(
                    "Cannot write private member {} to an object whose class did not declare it",
                    self.key_text(key)
                )));
            }
            _ => self.set_on_receiver(receiver, key, value, start != receiver, strict)?,
        }
        Ok(None)
    }

    pub(crate) fn nullish_access(&mut self, object: Value, key: &str, is_store: bool) -> Abrupt {
        let (verb, doing) = if is_store { ("set", "setting") } else { ("read", "reading") };
        self.type_error(format!("Cannot {verb} properties of {} ({doing} '{key}')", self.display(object)))
    }

    /// The first object from `start` on that has the property.
    pub(crate) fn lookup(&mut self, start: Value, key: Key) -> Result<Option<(Value, Property)>> {
        let mut holder = start;
        for depth in 0..MAX_CHAIN {
            if let Some(property) = self.find_own(holder, key)? {
                return Ok(Some((holder, property)));
            }
            let is_own_only = matches!(key, Key::Name(name) if self.is_private(name))
                || self.is_typed_array_key(holder, key);
            holder = self.prototype_of(holder);
            if is_own_only || holder == Value::NULL || (depth == LONG_CHAIN && !self.may_be_inherited(key)) {
                break;
            }
        }
        Ok(None)
    }

    #[inline]
    pub(crate) fn find_own(&mut self, object: Value, key: Key) -> Result<Option<Property>> {
        if let Some(string) = self.string_in(object) {
            let length = self.string_length(string);
            match key {
                Key::Index(index) if index < length => {
                    return Ok(Some(Property::data(
                        self.substring(string, index, index + 1)?,
                        Attributes::ENUMERABLE,
                    )));
                }
                _ if key == self.names.length => {
                    return Ok(Some(Property::data(Value::smi(length as i32), Attributes::NONE)));
                }
                _ => {}
            }
        }
        match key {
            _ if !self.is_receiver(object) => Ok(None),
            Key::Index(index) => self.own_element(object, index),
            _ if key == self.names.length && self.is_array(object) => {
                let attributes = if self.root_of(object).length_is_writable {
                    Attributes::WRITABLE
                } else {
                    Attributes::NONE
                };
                Ok(Some(Property::data(self.heap.field(object, array::LENGTH), attributes)))
            }
            Key::Name(name) if name == self.realm.typed_length => {
                let length = self.typed_array(object).map(|array| Value::smi(array.length as i32));
                Ok(length.map(|length| Property::data(length, Attributes::NONE)))
            }
            Key::Name(name) => Ok(self.find_entry(object, name)?.map(|entry| self.read_entry(object, entry))),
        }
    }

    /// A string, or the one in a wrapper.
    #[inline]
    pub(super) fn string_in(&self, value: Value) -> Option<Value> {
        Some(self.wrapped_value(value).unwrap_or(value)).filter(|&primitive| self.is_string(primitive))
    }

    /// Throws in strict code, and does nothing in sloppy code.
    pub(super) fn reject(&mut self, strict: bool, message: &dyn Fn(&Vm) -> String) -> Result<()> {
        if strict { Err(self.type_error(message(self))) } else { Ok(()) }
    }

    pub(super) fn reject_read_only(&mut self, object: Value, key: Key, strict: bool) -> Result<()> {
        self.reject(strict, &|vm| {
            let (key, type_name, shown) = (vm.key_text(key), vm.type_of(object), vm.display(object));
            format!("Cannot assign to read only property '{key}' of {type_name} '{shown}'")
        })
    }

    /// Assigns to an own data property that is writable.
    fn overwrite(&mut self, object: Value, key: Key, value: Value, strict: bool) -> Result<()> {
        match key {
            Key::Index(index) => self.write_element(object, index, value),
            _ if key == self.names.length && self.is_array(object) => {
                let length = self.valid_array_length(value)?;
                self.assign_array_length(object, length, strict)
            }
            Key::Name(name) => match self.find_entry(object, name)? {
                Some(entry) => self.write_entry(object, name, entry, value),
                None => Ok(()),
            },
        }
    }

    fn set_on_receiver(
        &mut self,
        receiver: Value,
        key: Key,
        value: Value,
        may_have_it: bool,
        strict: bool,
    ) -> Result<()> {
        if !self.is_receiver(receiver) {
            return self.reject(strict, &|vm| {
                let (key, type_name, shown) = (vm.key_text(key), vm.type_of(receiver), vm.display(receiver));
                format!("Cannot create property '{key}' on {type_name} '{shown}'")
            });
        }
        match if may_have_it { self.find_own(receiver, key)? } else { None } {
            Some(own) if own.attributes.contains(Attributes::WRITABLE) => {
                self.overwrite(receiver, key, value, strict)
            }
            Some(_) => self.reject_read_only(receiver, key, strict),
            None if self.can_add(receiver, key) => {
                self.add_property(receiver, key, Property::data(value, Attributes::ALL))
            }
            None if self.is_extensible(receiver) => {
                self.reject_read_only(receiver, self.names.length, strict)
            }
            None => self.reject(strict, &|vm| {
                format!("Cannot add property {}, object is not extensible", vm.key_text(key))
            }),
        }
    }
}
