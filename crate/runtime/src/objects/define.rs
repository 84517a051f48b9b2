//! Defining properties, and making objects less changeable.

use super::{Attempt, Denial};
use crate::{Abrupt, Attributes, Descriptor, Key, Property, Result, Slot, Value, Vm};
use bailout_heap::{Edge, Mode, Root};

impl Vm {
    pub fn define_value(
        &mut self,
        object: Value,
        key: Key,
        value: Value,
        attributes: Attributes,
    ) -> Result<()> {
        if let Key::Name(name) = key
            && self.add_plainly(object, Edge::data(name, attributes), value)?
        {
            return Ok(());
        }
        self.define(object, key, Descriptor::data(value, attributes))
    }

    /// What `Object.defineProperty` does.
    pub fn define(&mut self, object: Value, key: Key, descriptor: Descriptor) -> Result<()> {
        self.try_define(object, key, descriptor).and_then(|denial| self.enforce(denial, true))
    }

    pub(crate) fn try_define(&mut self, object: Value, key: Key, mut descriptor: Descriptor) -> Attempt {
        if self.is_trapped(object, key) {
            return self.proxy_define(object, key, descriptor);
        }
        if self.is_typed_array_key(object, key) {
            return self.define_typed_property(object, key, descriptor);
        }
        if self.is_module_namespace(object)
            && let Some(current) = self.own_property(object, key)?
        {
            return Ok((!self.keeps_export(current, descriptor)?).then_some(Denial::CannotRedefine(key)));
        }
        let is_array_length = key == self.names.length && self.is_array(object);
        if is_array_length && let Some(value) = descriptor.value {
            let length = self.valid_array_length(value)?;
            descriptor.value = Some(self.number(length.into())?);
        }
        let Some(current) = self.find_own(object, key)? else {
            if !self.can_add(object, key) {
                return Ok(Some(Denial::CannotDefine(key)));
            }
            return self.add_property(object, key, descriptor.complete()).map(|()| None);
        };
        if matches!(key, Key::Name(name) if self.is_private_name(name)) {
            return Err(
                self.type_error(format!("Cannot initialize {} twice on the same object", self.key_text(key)))
            );
        }
        let wanted = apply(descriptor, current);
        if self.is_same_property(current, wanted)? {
            return Ok(None);
        }
        match (key, wanted.slot) {
            _ if !allows_change(current, wanted) => return Ok(Some(Denial::CannotRedefine(key))),
            (_, Slot::Data(length)) if is_array_length => {
                return self.define_array_length(object, length, wanted.attributes);
            }
            (Key::Index(index), _) => self.define_element(object, index, wanted)?,
            (Key::Name(name), _) => {
                if let Some(entry) = self.find_entry(object, name)? {
                    self.redefine_named(object, name, entry, wanted)?;
                }
            }
        }
        Ok(None)
    }

    /// Whether a property could be defined that way.
    pub(super) fn is_compatible(&mut self, descriptor: Descriptor, current: Property) -> Result<bool> {
        let wanted = apply(descriptor, current);
        Ok(allows_change(current, wanted) || self.is_same_property(current, wanted)?)
    }

    pub fn is_extensible(&mut self, object: Value) -> Result<bool> {
        if self.is_proxy(object) {
            self.proxy_is_extensible(object)
        } else {
            Ok(self.root_of(object).extensible)
        }
    }

    pub fn prevent_extensions(&mut self, object: Value) -> Result<()> {
        self.try_prevent_extensions(object).and_then(|denial| self.enforce(denial, true))
    }

    pub(crate) fn try_prevent_extensions(&mut self, object: Value) -> Attempt {
        if self.is_proxy(object) {
            self.proxy_prevent_extensions(object)
        } else {
            self.restrict(object, Attributes::NONE).map(|()| None)
        }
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

    fn define_array_length(&mut self, array: Value, length: Value, attributes: Attributes) -> Attempt {
        let length = self.to_uint32(length)?;
        let outcome = self.assign_array_length(array, length);
        if !attributes.contains(Attributes::WRITABLE) {
            self.make_sparse(array)?;
            self.reshape(array, Root { length_is_writable: false, ..self.root_of(array) })?;
        }
        outcome
    }

    /// Prevents extensions, and takes the `lost` attributes from every property.
    fn restrict(&mut self, object: Value, lost: Attributes) -> Result<()> {
        if self.is_proxy(object) {
            return self.restrict_by_traps(object, lost);
        }
        self.materialize_function(object)?;
        let elements_kind = self.lock_elements(object, lost)?;
        let mut root = Root { extensible: false, elements_kind, ..self.root_of(object) };
        root.length_is_writable &= !(self.is_array(object) && lost.contains(Attributes::WRITABLE));
        let shape = self.heap.properties(object);
        let mut entries = shape.entries();
        entries.retain(|(name, entry)| !self.is_private(*name) && entry.attributes.intersects(lost));
        if shape.mode == Mode::Shared {
            let loses = |key: Value| entries.iter().any(|(name, _)| *name == key);
            return self.replay(object, root, &|edge| {
                if loses(edge.key) { Edge { attributes: edge.attributes - lost, ..edge } } else { edge }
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

    fn restrict_by_traps(&mut self, proxy: Value, lost: Attributes) -> Result<()> {
        self.prevent_extensions(proxy)?;
        for key in self.own_keys(proxy)? {
            let mut descriptor = Descriptor { configurable: Some(false), ..Descriptor::default() };
            if lost.contains(Attributes::WRITABLE) {
                let Some(property) = self.own_property(proxy, key)? else { continue };
                descriptor.writable = matches!(property.slot, Slot::Data(_)).then_some(false);
            }
            self.define(proxy, key, descriptor)?;
        }
        Ok(())
    }
}

impl Descriptor {
    /// With the defaults for what it does not mention.
    pub(super) fn complete(self) -> Property {
        apply(self, Property::data(Value::UNDEFINED, Attributes::NONE))
    }
}

/// All that a permanent property allows, if it is writable, is a new value and the end of that.
fn allows_change(current: Property, wanted: Property) -> bool {
    current.attributes.contains(Attributes::CONFIGURABLE)
        || (matches!(wanted.slot, Slot::Data(_))
            && wanted.attributes | Attributes::WRITABLE == current.attributes)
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
