//! Reading, assigning, deleting and listing properties, by JavaScript's rules.

use super::prototypes::MAX_CHAIN;
use super::{Attempt, Denial};
use crate::ledger::{Purpose, price};
use crate::{Abrupt, Attributes, Descriptor, InstanceType, Key, Property, Result, Slot, Value, Vm};
use bailout_heap::layout::array;
use bailout_heap::{Edge, Loan};

/// From this many links on, a search asks whether any prototype at all has the name.
const LONG_CHAIN: usize = 16;
/// An index, and the key that is made of it.
const KEY_BYTES: usize = size_of::<u32>() + size_of::<Key>();

/// Where the search for a property ends.
enum Found {
    Property {
        holder: Value,
        property: Property,
    },
    /// Its handler decides the rest.
    Proxy(Value),
    Nothing,
}

enum Assignment {
    Ended(Option<Denial>),
    /// It is for this setter to do.
    Setter(Value),
}

impl Vm {
    #[inline]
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
        match self.lookup(object, key)? {
            Found::Property { .. } => Ok(true),
            Found::Proxy(proxy) => self.proxy_has(proxy, key),
            Found::Nothing => Ok(false),
        }
    }

    /// Of a primitive too. It runs no JavaScript but the trap of a proxy.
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
        let denial = self.try_delete(object, key)?;
        self.enforce(denial, strict).map(|()| denial.is_none())
    }

    pub(crate) fn try_delete(&mut self, object: Value, key: Key) -> Attempt {
        if self.is_trapped(object, key) {
            return self.proxy_delete(object, key);
        }
        let Some(property) = self.find_own(object, key)? else { return Ok(None) };
        if !property.attributes.contains(Attributes::CONFIGURABLE) || self.is_typed_array_key(object, key) {
            return Ok(Some(Denial::CannotDelete { object, key }));
        }
        match key {
            Key::Index(index) => self.remove_element(object, index)?,
            Key::Name(name) => {
                if let Some(entry) = self.find_entry(object, name)? {
                    self.remove_named(object, name, entry)?;
                }
            }
        }
        Ok(None)
    }

    /// Indices in rising order, then strings and then symbols in the order of their making.
    pub fn own_keys(&mut self, object: Value) -> Result<Vec<Key>> {
        if self.is_proxy(object) {
            return self.proxy_own_keys(object);
        }
        let string_length = self.string_in(object).map(|string| self.string_length(string));
        // These two kinds of element take less room than their keys, so they are counted first.
        let compact = string_length.or(self.typed_array(object).map(|array| array.length)).unwrap_or(0);
        self.lend(&mut Loan::default(), (compact as usize).saturating_mul(KEY_BYTES))?;
        let elements = self.element_indices(object);
        self.charge((string_length.unwrap_or(0) as usize + elements.len()).saturating_mul(size_of::<Key>()))?;
        let mut keys: Vec<Key> = (0..string_length.unwrap_or(0)).chain(elements).map(Key::Index).collect();
        keys.extend(self.own_names(object)?);
        if self.heap.is_dictionary(object) {
            self.bill_for(Purpose::Dictionary, keys.len() as u64 * price::DICTIONARY_ENTRY);
        }
        Ok(keys)
    }

    /// The same without the indices.
    pub fn own_names(&mut self, object: Value) -> Result<Vec<Key>> {
        if self.is_proxy(object) {
            return Ok(self
                .own_keys(object)?
                .into_iter()
                .filter(|key| matches!(key, Key::Name(_)))
                .collect());
        }
        self.materialize_function(object)?;
        let mut keys = Vec::new();
        if self.string_in(object).is_some() || self.is_array(object) {
            keys.push(self.names.length);
        }
        let entries = self.heap.properties(object).entries();
        let names = entries.iter().map(|(name, _)| *name);
        self.roots.extend(names.clone());
        keys.extend(names.clone().filter(|&name| !self.is_symbol(name)).map(Key::Name));
        keys.extend(names.filter(|&name| self.is_symbol(name) && !self.is_private(name)).map(Key::Name));
        Ok(keys)
    }

    pub fn length_of(&mut self, object: Value) -> Result<u64> {
        if self.is_array(object) {
            return Ok(self.array_length(object).into());
        }
        let length = self.get(object, self.names.length)?;
        self.to_length(length)
    }

    /// The value of a property, or the accessor whose getter must be called for it.
    #[inline(always)]
    pub(crate) fn resolve_get(&mut self, start: Value, key: Key) -> Result<Slot> {
        self.get_plainly(start, key)
            .map_or_else(|| self.search_to_get(start, key), |value| Ok(Slot::Data(value)))
    }

    fn search_to_get(&mut self, start: Value, key: Key) -> Result<Slot> {
        if start.is_nullish() {
            return Err(self.nullish_access(start, &self.key_text(key), false));
        }
        match self.lookup(start, key)? {
            Found::Property { property: Property { slot, .. }, .. } => match slot {
                Slot::Accessor { getter: Value::UNDEFINED, .. } => Ok(Slot::Data(Value::UNDEFINED)),
                Slot::Accessor { getter, .. } if self.shows_calls(start, getter) => {
                    self.inspect_calls(start, key).map(Slot::Data)
                }
                slot => Ok(slot),
            },
            Found::Proxy(proxy) => {
                Ok(Slot::Accessor { getter: self.proxy_getter(proxy, key)?, setter: Value::UNDEFINED })
            }
            Found::Nothing if matches!(key, Key::Name(name) if self.is_private_name(name)) => {
                // The mark that a class with private methods gives its objects has the class's name.
                Err(self.type_error(match self.key_text(key) {
                    name if name.starts_with('#') => format!(
                        "Cannot read private member {name} from an object whose class did not declare it"
                    ),
                    class => format!("Receiver must be an instance of class {class}"),
                }))
            }
            Found::Nothing => Ok(Slot::Data(Value::UNDEFINED)),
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
        match self.start_assignment(start, key, value, receiver)? {
            Assignment::Ended(denial) => self.enforce(denial, strict).map(|()| None),
            Assignment::Setter(setter) => Ok(Some(setter)),
        }
    }

    pub(crate) fn try_set(&mut self, start: Value, key: Key, value: Value, receiver: Value) -> Attempt {
        match self.start_assignment(start, key, value, receiver)? {
            Assignment::Ended(denial) => Ok(denial),
            Assignment::Setter(setter) => self.call(setter, receiver, &[value]).map(|_| None),
        }
    }

    fn start_assignment(
        &mut self,
        start: Value,
        key: Key,
        value: Value,
        receiver: Value,
    ) -> Result<Assignment> {
        if start.is_nullish() {
            return Err(self.nullish_access(start, &self.key_text(key), true));
        }
        if start == receiver && self.is_typed_array_key(start, key) {
            return self.set_typed_property(start, key, value).map(|()| Assignment::Ended(None));
        }
        let (holder, property) = match self.lookup(start, key)? {
            Found::Property { holder, property } => (holder, property),
            Found::Proxy(proxy) => return self.proxy_set(proxy, key, value, receiver).map(Assignment::Ended),
            Found::Nothing if matches!(key, Key::Name(name) if self.is_private_name(name)) => {
                return Err(self.type_error(format!(
                    "Cannot write private member {} to an object whose class did not declare it",
                    self.key_text(key)
                )));
            }
            Found::Nothing => {
                if let (Key::Name(name), true) = (key, start == receiver)
                    && self.add_plainly(receiver, Edge::data(name, Attributes::ALL), value)?
                {
                    return Ok(Assignment::Ended(None));
                }
                return self.set_on_receiver(receiver, key, value, start != receiver).map(Assignment::Ended);
            }
        };
        let read_only = Some(Denial::ReadOnly { object: receiver, key });
        Ok(Assignment::Ended(match property.slot {
            Slot::Accessor { setter: Value::UNDEFINED, .. } => {
                Some(Denial::OnlyGetter { object: receiver, key })
            }
            Slot::Accessor { setter, .. } if self.shows_calls(start, setter) => read_only,
            Slot::Accessor { setter, .. } => return Ok(Assignment::Setter(setter)),
            Slot::Data(_) if !property.attributes.contains(Attributes::WRITABLE) => read_only,
            Slot::Data(_) if holder == receiver => self.overwrite(receiver, key, value)?,
            Slot::Data(_) => self.set_on_receiver(receiver, key, value, start != receiver)?,
        }))
    }

    pub(crate) fn nullish_access(&mut self, object: Value, key: &str, is_store: bool) -> Abrupt {
        let (verb, doing) = if is_store { ("set", "setting") } else { ("read", "reading") };
        self.type_error(format!("Cannot {verb} properties of {} ({doing} '{key}')", self.display(object)))
    }

    /// The first object from `start` on that has the property.
    fn lookup(&mut self, start: Value, key: Key) -> Result<Found> {
        if let Key::Name(name) = key
            && let Some(found) = self.find_plainly(start, name)
        {
            let Some((holder, entry)) = found else { return Ok(Found::Nothing) };
            return Ok(Found::Property { holder, property: self.copy_entry(holder, entry)? });
        }
        let mut holder = start;
        for depth in 0..MAX_CHAIN {
            if self.is_trapped(holder, key) {
                return Ok(Found::Proxy(holder));
            }
            if let Some(property) = self.find_own(holder, key)? {
                return Ok(Found::Property { holder, property });
            }
            let is_own_only = matches!(key, Key::Name(name) if self.is_private(name))
                || self.is_typed_array_key(holder, key);
            holder = self.prototype_of(holder);
            if is_own_only || holder == Value::NULL || (depth == LONG_CHAIN && !self.may_be_inherited(key)) {
                break;
            }
        }
        Ok(Found::Nothing)
    }

    #[inline(always)]
    pub(crate) fn find_own(&mut self, object: Value, key: Key) -> Result<Option<Property>> {
        match key {
            Key::Name(name) if self.instance_type(object) == InstanceType::Object => {
                self.find_named(object, name)
            }
            _ => self.find_own_of_any(object, key),
        }
    }

    #[inline(always)]
    fn find_named(&mut self, object: Value, name: Value) -> Result<Option<Property>> {
        match self.find_entry(object, name)? {
            Some(entry) => self.copy_entry(object, entry).map(Some),
            None => Ok(None),
        }
    }

    fn find_own_of_any(&mut self, object: Value, key: Key) -> Result<Option<Property>> {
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
            _ if self.is_trapped(object, key) => self.proxy_own_property(object, key),
            Key::Name(name) if name == self.realm.proxy_mark => {
                Ok(self.is_proxy(object).then_some(Property::data(Value::TRUE, Attributes::NONE)))
            }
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
            Key::Name(name) => self.find_named(object, name),
        }
    }

    /// A string, or the one in a wrapper.
    #[inline]
    pub(super) fn string_in(&self, value: Value) -> Option<Value> {
        Some(self.wrapped_value(value).unwrap_or(value)).filter(|&primitive| self.is_string(primitive))
    }

    /// Assigns to an own data property that is writable.
    fn overwrite(&mut self, object: Value, key: Key, value: Value) -> Attempt {
        match key {
            Key::Index(index) => self.write_element(object, index, value)?,
            _ if key == self.names.length && self.is_array(object) => {
                let length = self.valid_array_length(value)?;
                return self.assign_array_length(object, length);
            }
            Key::Name(name) => {
                if let Some(entry) = self.find_entry(object, name)? {
                    self.write_entry(object, name, entry, value)?;
                }
            }
        }
        Ok(None)
    }

    fn set_on_receiver(&mut self, receiver: Value, key: Key, value: Value, may_have_it: bool) -> Attempt {
        if !self.is_receiver(receiver) {
            return Ok(Some(Denial::OnPrimitive { value: receiver, key }));
        }
        let is_exotic = self.is_trapped(receiver, key) || self.is_typed_array_key(receiver, key);
        match if may_have_it { self.own_property(receiver, key)? } else { None } {
            Some(own) if !own.attributes.contains(Attributes::WRITABLE) => {
                Ok(Some(Denial::ReadOnly { object: receiver, key }))
            }
            Some(_) if is_exotic => {
                self.try_define(receiver, key, Descriptor { value: Some(value), ..Descriptor::default() })
            }
            Some(_) => self.overwrite(receiver, key, value),
            None if is_exotic => self.try_define(receiver, key, Descriptor::data(value, Attributes::ALL)),
            None if self.can_add(receiver, key) => {
                self.add_property(receiver, key, Property::data(value, Attributes::ALL)).map(|()| None)
            }
            None if self.root_of(receiver).extensible => {
                Ok(Some(Denial::ReadOnly { object: receiver, key: self.names.length }))
            }
            None => Ok(Some(Denial::CannotAdd(key))),
        }
    }
}
