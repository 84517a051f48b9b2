//! How an object's named properties are stored. JavaScript's rules have been checked by now.

use crate::{Attributes, Key, Property, Result, Slot, Value, Vm};
use bailout_heap::layout::SHAPE;
use bailout_heap::{Entry, Mode, Root};

/// An object with more properties, or a shape with more transitions, looks like a hash table.
const MAX_FAST_PROPERTIES: u32 = 128;
const MAX_TRANSITIONS: usize = 512;
/// The same for the fields outside an object, when their names are computed.
const MAX_COMPUTED_PROPERTIES: u32 = 12;

impl Vm {
    /// Where the object keeps a property, after its shape has been brought up to date.
    #[inline]
    pub(crate) fn find_entry(&mut self, object: Value, name: Value) -> Result<Option<Entry>> {
        let shape = self.heap.shape(self.shape_of(object));
        if shape.deprecated {
            self.migrate(object)?;
        } else if shape.root.lazy && self.is_lazy_name(name) {
            self.materialize_function(object)?;
        } else {
            return Ok(shape.find(name));
        }
        Ok(self.heap.shape(self.shape_of(object)).find(name))
    }

    #[inline]
    pub(crate) fn read_entry(&self, object: Value, entry: Entry) -> Property {
        let stored = self.heap.memory.read(self.heap.slot_address(object, entry.slot));
        self.unpack(
            if object == self.realm.global { self.see_through_cell(stored) } else { stored },
            entry.attributes,
        )
    }

    /// An own data property, read without any side effect.
    pub(crate) fn peek_own(&self, object: Value, name: Value) -> Option<Value> {
        match self.read_entry(object, self.heap.shape(self.shape_of(object)).find(name)?).slot {
            Slot::Data(value) => Some(value),
            Slot::Accessor { .. } => None,
        }
    }

    /// The same, own or inherited.
    pub(crate) fn peek(&self, object: Value, key: Key) -> Option<Value> {
        self.chain(object).find_map(|holder| self.peek_own(holder, key.name()))
    }

    /// Gives a data property a new value.
    pub(crate) fn write_entry(
        &mut self,
        object: Value,
        name: Value,
        entry: Entry,
        value: Value,
    ) -> Result<()> {
        let address = self.heap.slot_address(object, entry.slot);
        let old = self.heap.memory.read(address);
        if object == self.realm.global {
            self.write_cell(old, value);
            return Ok(());
        }
        if let Some(owner) = entry.owner {
            let representation = self.heap.representation_of(value);
            if representation > self.heap.shape(owner).representation {
                self.with_heap(|heap| heap.generalize(owner, representation))?;
                self.note_shape_news();
                self.migrate(object)?;
            }
        } else if !entry.reassigned && old != value && self.is_watched(object) {
            self.property_changes(object, name, "reassigned");
            // Replacing a constructor's prototype is how classes used to be written, so it stays a constant.
            let stays_constant = name == self.names.prototype.name() && self.is_callable(object);
            self.heap.change_own_entry(object, name, |entry| entry.reassigned = !stays_constant);
        }
        self.heap.memory.write(address, value);
        Ok(())
    }

    pub(crate) fn add_named(&mut self, object: Value, name: Value, property: Property) -> Result<()> {
        self.materialize_function(object)?;
        let (stored, attributes) = self.pack(property)?;
        let shape = self.shape_of(object);
        let data = self.heap.shape(shape);
        if data.mode == Mode::Shared {
            let is_crowded = data.property_count() >= MAX_FAST_PROPERTIES
                || (data.transition_count() >= MAX_TRANSITIONS
                    && self.heap.find_transition(shape, name, attributes).is_none());
            if attributes.contains(Attributes::ACCESSOR) {
                // Only a shape of its own can tell which getter an object has.
                self.start_watching(object)?;
            } else if is_crowded {
                self.change_mode(object, Mode::Dictionary)?;
            } else {
                return self.follow_transition(object, name, attributes, stored);
            }
        }
        if self.is_watched(object) {
            self.property_changes(object, name, "added");
            self.inherited.add(name);
        }
        let stored = self.wrap_if_global(object, name, stored, attributes)?;
        self.with_heap(|heap| heap.add_own_entry(object, name, attributes, stored))
    }

    /// Comes before a store whose names vary, and turns an object that collects many into a dictionary.
    pub(crate) fn expect_computed_name(&mut self, object: Value, name: Value) -> Result<()> {
        let shape = self.heap.shape(self.shape_of(object));
        let is_full = shape.property_count() >= shape.root.in_object_fields() + MAX_COMPUTED_PROPERTIES;
        if shape.mode == Mode::Shared && is_full && shape.find(name).is_none() {
            self.change_mode(object, Mode::Dictionary)?;
        }
        Ok(())
    }

    /// Replaces a property that the object has.
    pub(crate) fn redefine_named(
        &mut self,
        object: Value,
        name: Value,
        entry: Entry,
        property: Property,
    ) -> Result<()> {
        let (stored, attributes) = self.pack(property)?;
        let is_accessor = (attributes | entry.attributes).contains(Attributes::ACCESSOR);
        if attributes == entry.attributes && !is_accessor {
            return self.write_entry(object, name, entry, stored);
        }
        if entry.owner.is_some() && !is_accessor {
            self.write_entry(object, name, entry, stored)?;
            return self.replay(object, self.root_of(object), &|key, old| {
                if key == name { attributes } else { old }
            });
        }
        if entry.owner.is_some() {
            self.start_watching(object)?;
        }
        self.retire_entry(object, name, entry, "redefined");
        let stored = self.wrap_if_global(object, name, stored, attributes)?;
        self.heap.change_own_entry(object, name, |entry| entry.attributes = attributes);
        self.heap.memory.write(self.heap.slot_address(object, entry.slot), stored);
        Ok(())
    }

    pub(crate) fn remove_named(&mut self, object: Value, name: Value, entry: Entry) -> Result<()> {
        if entry.owner.is_some() {
            self.change_mode(object, Mode::Dictionary)?;
        }
        self.retire_entry(object, name, entry, "deleted");
        self.heap.remove_own_entry(object, name);
        Ok(())
    }

    /// Moves an object from a deprecated shape to the one that replaced it. Gives whether it had to.
    pub fn migrate(&mut self, object: Value) -> Result<bool> {
        let shape = self.shape_of(object);
        if !self.heap.shape(shape).deprecated {
            return Ok(false);
        }
        self.reshape(object, self.root_of(object)).map(|()| true)
    }

    pub fn grow_properties(&mut self, object: Value, capacity: u32) -> Result<()> {
        self.with_heap(|heap| heap.grow_properties(object, capacity))
    }

    #[inline]
    pub(crate) fn root_of(&self, object: Value) -> Root {
        self.heap.shape(self.shape_of(object)).root
    }

    /// Changes what the object's shape says apart from its properties.
    pub(crate) fn reshape(&mut self, object: Value, root: Root) -> Result<()> {
        match self.heap.shape(self.shape_of(object)).mode {
            Mode::Shared => self.replay(object, root, &|_, attributes| attributes),
            mode => self.own_shape(object, root, mode),
        }
    }

    /// Changes the root and the attributes of an object whose shape is shared.
    pub(super) fn replay(
        &mut self,
        object: Value,
        root: Root,
        change: &dyn Fn(Value, Attributes) -> Attributes,
    ) -> Result<()> {
        let old = self.shape_of(object);
        let new = self.with_heap(|heap| heap.replay(old, root, change))?;
        self.heap.set_field(object, SHAPE, new);
        self.note_shape_news();
        Ok(())
    }

    #[inline]
    pub(crate) fn is_watched(&self, object: Value) -> bool {
        matches!(self.heap.shape(self.shape_of(object)).mode, Mode::Watched { .. })
    }

    /// Gives an object a shape of its own, so that no cached store can change it unnoticed.
    pub(crate) fn start_watching(&mut self, object: Value) -> Result<()> {
        if !self.is_receiver(object) || self.is_watched(object) {
            return Ok(());
        }
        self.note_inherited_names(object);
        // The global object's cells are watched instead.
        if object == self.realm.global {
            return Ok(());
        }
        if self.root_of(object).lazy {
            self.materialize_function(object)
        } else {
            self.change_mode(object, Mode::Watched { object })
        }
    }

    pub(crate) fn change_mode(&mut self, object: Value, mode: Mode) -> Result<()> {
        self.own_shape(object, self.root_of(object), mode)
    }

    pub(super) fn own_shape(&mut self, object: Value, root: Root, mode: Mode) -> Result<()> {
        self.with_heap(|heap| heap.own_shape(object, root, mode))?;
        self.note_shape_news();
        Ok(())
    }

    /// What to store for a property, and the attributes that tell how to read that.
    pub(super) fn pack(&mut self, property: Property) -> Result<(Value, Attributes)> {
        match property.slot {
            Slot::Data(value) => Ok((value, property.attributes)),
            Slot::Accessor { getter, setter } => {
                let pair = self.make(|heap| heap.new_fixed_array(&[getter, setter]))?;
                Ok((pair, (property.attributes - Attributes::WRITABLE) | Attributes::ACCESSOR))
            }
        }
    }

    #[inline]
    pub(super) fn unpack(&self, stored: Value, attributes: Attributes) -> Property {
        if !attributes.contains(Attributes::ACCESSOR) {
            return Property::data(stored, attributes);
        }
        let slot = Slot::Accessor { getter: self.heap.item(stored, 0), setter: self.heap.item(stored, 1) };
        Property { slot, attributes: attributes - Attributes::ACCESSOR }
    }

    fn follow_transition(
        &mut self,
        object: Value,
        name: Value,
        attributes: Attributes,
        value: Value,
    ) -> Result<()> {
        let (old, representation) = (self.shape_of(object), self.heap.representation_of(value));
        let new = self.with_heap(|heap| heap.transition(old, name, attributes, representation))?;
        let data = self.heap.shape(new);
        let (slot, capacity) = (data.property_count().saturating_sub(1), data.property_capacity());
        self.grow_properties(object, capacity)?;
        self.heap.set_field(object, SHAPE, new);
        self.heap.memory.write(self.heap.slot_address(object, slot), value);
        self.note_shape_news();
        Ok(())
    }

    fn retire_entry(&mut self, object: Value, name: Value, entry: Entry, changed: &str) {
        if object == self.realm.global {
            self.retire_cell(self.heap.memory.read(self.heap.slot_address(object, entry.slot)), changed);
        } else if self.is_watched(object) {
            self.property_changes(object, name, changed);
        }
    }
}
