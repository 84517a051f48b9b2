//! Defining properties, and making objects less changeable.

use crate::{Abrupt, Attributes, Descriptor, ElementsKind, Key, Property, Result, Slot, Value, Vm};
use bailout_heap::{Mode, Root};

impl Vm {
    pub fn define_value(
        &mut self,
        object: Value,
        key: Key,
        value: Value,
        attributes: Attributes,
    ) -> Result<()> {
        self.define(object, key, Descriptor::data(value, attributes))
    }

    /// What `Object.defineProperty` does.
    pub fn define(&mut self, object: Value, key: Key, mut descriptor: Descriptor) -> Result<()> {
        if self.is_typed_array_key(object, key) {
            return self.define_typed_property(object, key, descriptor);
        }
        if self.is_module_namespace(object)
            && let Some(current) = self.own_property(object, key)?
        {
            return if self.keeps_export(current, descriptor)? {
                Ok(())
            } else {
                Err(self.cannot_redefine(key))
            };
        }
        let is_array_length = key == self.names.length && self.is_array(object);
        if is_array_length && let Some(value) = descriptor.value {
            let length = self.valid_array_length(value)?;
            descriptor.value = Some(self.number(length.into())?);
        }
        let Some(current) = self.find_own(object, key)? else {
            if !self.can_add(object, key) {
                let key = self.key_text(key);
                return Err(
                    self.type_error(format!("Cannot define property {key}, object is not extensible"))
                );
            }
            return self.add_property(
                object,
                key,
                apply(descriptor, Property::data(Value::UNDEFINED, Attributes::NONE)),
            );
        };
        if matches!(key, Key::Name(name) if self.is_private_name(name)) {
            return Err(
                self.type_error(format!("Cannot initialize {} twice on the same object", self.key_text(key)))
            );
        }
        let wanted = apply(descriptor, current);
        if self.is_same_property(current, wanted)? {
            return Ok(());
        }
        // All that a permanent property allows, if it is writable, is a new value and the end of that.
        let is_allowed = current.attributes.contains(Attributes::CONFIGURABLE)
            || (matches!(wanted.slot, Slot::Data(_))
                && wanted.attributes | Attributes::WRITABLE == current.attributes);
        match (key, wanted.slot) {
            _ if !is_allowed => Err(self.cannot_redefine(key)),
            (_, Slot::Data(length)) if is_array_length => {
                self.define_array_length(object, length, wanted.attributes)
            }
            (Key::Index(index), _) => self.define_element(object, index, wanted),
            (Key::Name(name), _) => match self.find_entry(object, name)? {
                Some(entry) => self.redefine_named(object, name, entry, wanted),
                None => Ok(()),
            },
        }
    }

    pub fn is_extensible(&self, object: Value) -> bool {
        self.root_of(object).extensible
    }

    pub fn prevent_extensions(&mut self, object: Value) -> Result<()> {
        self.restrict(object, Attributes::NONE)
    }

    pub fn seal(&mut self, object: Value) -> Result<()> {
        self.restrict(object, Attributes::CONFIGURABLE)
    }

    pub fn freeze(&mut self, object: Value) -> Result<()> {
        if self.typed_array(object).is_some_and(|array| array.length > 0 || self.is_resizable(array.buffer)) {
            self.prevent_extensions(object)?;
            return Err(self.type_error("Cannot freeze array buffer views with elements"));
        }
        if self.is_module_namespace(object)
            && let [export, _, ..] = self.own_keys(object)?[..]
        {
            return Err(self.cannot_redefine(export));
        }
        self.restrict(object, Attributes::CONFIGURABLE | Attributes::WRITABLE)
    }

    pub(super) fn can_add(&self, object: Value, key: Key) -> bool {
        let root = self.root_of(object);
        match key {
            _ if !self.is_receiver(object) => false,
            Key::Name(name) => root.extensible || self.is_private(name),
            Key::Index(index) => {
                root.extensible && (root.length_is_writable || index < self.array_length(object))
            }
        }
    }

    pub(super) fn add_property(&mut self, object: Value, key: Key, property: Property) -> Result<()> {
        match key {
            Key::Name(name) => self.add_named(object, name, property),
            Key::Index(index) => {
                self.element_is_added(object);
                self.define_element(object, index, property)
            }
        }
    }

    pub(super) fn cannot_redefine(&mut self, key: Key) -> Abrupt {
        self.type_error(format!("Cannot redefine property: {}", self.key_text(key)))
    }

    fn is_same_property(&mut self, left: Property, right: Property) -> Result<bool> {
        match (left.slot, right.slot) {
            (Slot::Data(first), Slot::Data(second)) if left.attributes == right.attributes => {
                self.same_value(first, second)
            }
            _ => Ok(left == right),
        }
    }

    fn define_array_length(&mut self, array: Value, length: Value, attributes: Attributes) -> Result<()> {
        let length = self.to_uint32(length)?;
        let outcome = self.assign_array_length(array, length, true);
        if !attributes.contains(Attributes::WRITABLE) {
            self.make_sparse(array)?;
            self.reshape(array, Root { length_is_writable: false, ..self.root_of(array) })?;
        }
        outcome
    }

    /// Prevents extensions, and takes the `lost` attributes from every property.
    fn restrict(&mut self, object: Value, lost: Attributes) -> Result<()> {
        self.materialize_function(object)?;
        if self.elements_kind(object) <= ElementsKind::Sparse {
            self.make_sparse(object)?;
            self.restrict_sparse_elements(object, lost);
        }
        let mut root = Root { extensible: false, ..self.root_of(object) };
        root.length_is_writable &= !(self.is_array(object) && lost.contains(Attributes::WRITABLE));
        let shape = self.heap.shape(self.shape_of(object));
        let mut entries = shape.entries();
        entries.retain(|(name, entry)| !self.is_private(*name) && entry.attributes.intersects(lost));
        if shape.mode == Mode::Shared {
            let loses = |key: Value| entries.iter().any(|(name, _)| *name == key);
            return self.replay(object, root, &|key, attributes| {
                if loses(key) { attributes - lost } else { attributes }
            });
        }
        for (name, entry) in entries {
            let property = self.read_entry(object, entry);
            self.redefine_named(
                object,
                name,
                entry,
                Property { attributes: property.attributes - lost, ..property },
            )?;
        }
        self.reshape(object, root)
    }
}

/// The property with all that the descriptor mentions replaced.
fn apply(descriptor: Descriptor, property: Property) -> Property {
    let mut attributes = property.attributes;
    for (flag, wanted) in [
        (Attributes::WRITABLE, descriptor.writable),
        (Attributes::ENUMERABLE, descriptor.enumerable),
        (Attributes::CONFIGURABLE, descriptor.configurable),
    ] {
        attributes.set(flag, wanted.unwrap_or(attributes.contains(flag)));
    }
    let (value, getter, setter) = match property.slot {
        Slot::Data(value) => (value, Value::UNDEFINED, Value::UNDEFINED),
        Slot::Accessor { getter, setter } => (Value::UNDEFINED, getter, setter),
    };
    let slot = if descriptor.getter.is_some() || descriptor.setter.is_some() {
        attributes -= Attributes::WRITABLE;
        Slot::Accessor {
            getter: descriptor.getter.unwrap_or(getter),
            setter: descriptor.setter.unwrap_or(setter),
        }
    } else if descriptor.value.is_some() || descriptor.writable.is_some() {
        Slot::Data(descriptor.value.unwrap_or(value))
    } else {
        property.slot
    };
    Property { slot, attributes }
}
