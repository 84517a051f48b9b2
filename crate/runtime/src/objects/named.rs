//! How an object's named properties are stored. JavaScript's rules have been checked by now.

use crate::{Attributes, InstanceType, Key, Property, Result, Slot, Value, Vm};
use bailout_heap::layout::SHAPE;
use bailout_heap::{Edge, Entry, FieldType, Mode, Root};

impl Vm {
    /// Where the object keeps a property, after its shape has been brought up to date.
    #[inline(always)]
    pub(crate) fn find_entry(&mut self, object: Value, name: Value) -> Result<Option<Entry>> {
        let shape = self.heap.properties(object);
        if shape.deprecated {
            self.migrate(object)?;
        } else if shape.root.lazy && self.is_lazy_name(name) {
            self.materialize_function(object)?;
        } else {
            return Ok(shape.find(name));
        }
        Ok(self.heap.properties(object).find(name))
    }

    #[inline]
    pub(crate) fn copy_entry(&mut self, object: Value, entry: Entry) -> Result<Property> {
        let property = self.read_entry(object, entry);
        match (property.slot, entry.owner) {
            (Slot::Data(boxed), Some(owner)) if self.heap.shape(owner).field_type.is_boxed() => {
                Ok(Property::data(self.make(|heap| heap.copy_number(boxed))?, property.attributes))
            }
            _ => Ok(property),
        }
    }

    /// The same for a look only: a number may be the field's own box, which the next store changes.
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
        match self.read_entry(object, self.heap.properties(object).find(name)?).slot {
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
            return self.write_field(object, name, owner, value);
        }
        if !entry.reassigned && self.is_watched(object) {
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
        if name == self.names.constructor.name() && self.is_array(object) {
            self.array_gets_constructor();
        }
        if self.heap.shape(self.shape_of(object)).mode == Mode::Shared {
            let edge = edge_of(name, attributes, property);
            if self.stays_fast_with(object, edge) {
                return self.follow_transition(object, edge, stored);
            }
            self.make_dictionary(object)?;
        }
        if self.is_watched(object) {
            self.property_changes(object, name, "added");
            self.inherited.add(name);
        }
        let stored = self.wrap_if_global(object, name, stored, attributes)?;
        self.with_heap(|heap| heap.add_own_entry(object, name, attributes, stored))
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
        if let Some(owner) = entry.owner {
            let edge = edge_of(name, attributes, property);
            if self.stays_fast_when_redefined(owner, edge) {
                self.write_field(object, name, owner, stored)?;
                return self
                    .replay(object, self.root_of(object), &|old| if old.key == name { edge } else { old });
            }
            self.make_dictionary(object)?;
        }
        let only_unlocks = !is_accessor && attributes == entry.attributes | Attributes::WRITABLE;
        if object == self.realm.global && only_unlocks {
            self.unlock_cell(self.heap.memory.read(self.heap.slot_address(object, entry.slot)), stored);
            self.heap.change_own_entry(object, name, |entry| entry.attributes = attributes);
            return Ok(());
        }
        self.retire_entry(object, name, entry, "redefined");
        let stored = self.wrap_if_global(object, name, stored, attributes)?;
        self.heap.change_own_entry(object, name, |entry| entry.attributes = attributes);
        self.heap.memory.write(self.heap.slot_address(object, entry.slot), stored);
        Ok(())
    }

    pub(crate) fn remove_named(&mut self, object: Value, name: Value, entry: Entry) -> Result<()> {
        match entry.owner {
            Some(owner) if owner == self.shape_of(object) => return self.undo_transition(object, entry),
            Some(_) => self.make_dictionary(object)?,
            None => {}
        }
        self.retire_entry(object, name, entry, "deleted");
        self.heap.remove_own_entry(object, name);
        Ok(())
    }

    /// Moves an object from a deprecated shape to the one that replaced it.
    fn migrate(&mut self, object: Value) -> Result<()> {
        if self.heap.shape(self.shape_of(object)).deprecated {
            self.reshape(object, self.root_of(object))
        } else {
            Ok(())
        }
    }

    /// The same for machine code, which has no way out at that point. So no assumption may end.
    pub fn try_migrate(&mut self, object: Value) -> Result<bool> {
        let shape = Some(self.shape_of(object)).filter(|&shape| self.heap.shape(shape).deprecated);
        let Some(updated) = shape.and_then(|shape| self.heap.existing_update(shape)) else {
            return Ok(false);
        };
        self.with_heap(|heap| heap.move_to_shape(object, updated)).map(|()| true)
    }

    /// Finishes an object whose words were written one by one.
    pub fn box_doubles(&mut self, object: Value) -> Result<()> {
        self.with_heap(|heap| heap.box_doubles(object))
    }

    #[inline]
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
            Mode::Shared => self.replay(object, root, &|edge| edge),
            Mode::Watched { .. } => {
                self.layout_changes(object);
                self.watch_with_root(object, root)
            }
            Mode::Dictionary | Mode::Table => self.dictionary_with_root(object, root),
        }
    }

    /// Changes the root and the properties of an object whose shape is shared.
    pub(super) fn replay(&mut self, object: Value, root: Root, change: &dyn Fn(Edge) -> Edge) -> Result<()> {
        let old = self.shape_of(object);
        self.with_heap(|heap| {
            heap.replay(old, root, change).and_then(|new| heap.move_to_shape(object, new))
        })?;
        self.note_shape_news();
        Ok(())
    }

    #[inline]
    pub(crate) fn is_watched(&self, object: Value) -> bool {
        matches!(self.heap.shape(self.shape_of(object)).mode, Mode::Watched { .. })
    }

    /// Gives an object a shape of its own, so that no cached store can change it unnoticed.
    #[inline]
    pub(crate) fn start_watching(&mut self, object: Value) -> Result<()> {
        if !self.is_receiver(object) || self.is_watched(object) { Ok(()) } else { self.watch_anew(object) }
    }

    fn watch_anew(&mut self, object: Value) -> Result<()> {
        self.note_inherited_names(object);
        // The global object's cells are watched instead.
        if object == self.realm.global {
            return Ok(());
        }
        if self.root_of(object).lazy {
            self.materialize_function(object)
        } else {
            self.watch_with_root(object, self.root_of(object))
        }
    }

    pub(super) fn watch_with_root(&mut self, object: Value, root: Root) -> Result<()> {
        self.with_heap(|heap| heap.watch(object, root))?;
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

    /// Stores in a field of a shared shape, which first widens as far as it must.
    fn write_field(&mut self, object: Value, name: Value, owner: Value, value: Value) -> Result<()> {
        let known = self.heap.shape(owner).field_type;
        if known.is_constant || !self.heap.fits(known, value) {
            let keeps_class = known.class == Some(self.shape_of(value));
            let ty = FieldType {
                is_constant: false,
                ..if keeps_class { known } else { self.heap.type_of_value(value) }
            };
            self.with_heap(|heap| heap.generalize(owner, ty))?;
            self.note_shape_news();
            self.migrate(object)?;
        }
        let shape = self.shape_of(object);
        if let Some(entry) = self.heap.shape(shape).find(name) {
            self.heap.overwrite_field(object, self.heap.field_of(shape, entry), value);
        }
        Ok(())
    }

    fn follow_transition(&mut self, object: Value, edge: Edge, value: Value) -> Result<()> {
        use InstanceType::{Arguments, Array, Wrapper};
        let old = self.shape_of(object);
        // As in V8, nothing is noted about the fields of objects whose elements keep changing their shape.
        let is_tracked = !edge.attributes.contains(Attributes::ACCESSOR)
            && !matches!(self.heap.type_in(old), Array | Arguments | Wrapper);
        let known = self.heap.find_transition(old, edge).map(|next| self.heap.shape(next).field_type);
        let ty = match known {
            _ if !is_tracked => FieldType::ANY,
            Some(known) if self.heap.fits(known, value) => known,
            _ => self.heap.type_of_value(value),
        };
        let new = self.with_heap(|heap| heap.transition(old, edge, ty))?;
        self.grow_properties(object, self.heap.shape(new).property_capacity())?;
        self.with_heap(|heap| heap.initialize_field(object, heap.added_field(new), value))?;
        self.heap.set_field(object, SHAPE, new);
        self.note_shape_news();
        Ok(())
    }

    /// Deleting the newest property leads back to the shape before it.
    fn undo_transition(&mut self, object: Value, entry: Entry) -> Result<()> {
        let shape = self.shape_of(object);
        let (parent, ty) =
            (self.heap.shape(shape).parent.unwrap_or(shape), self.heap.shape(shape).field_type);
        self.heap.leave(shape, None);
        // The object may get the property again, with another value.
        self.with_heap(|heap| heap.generalize(shape, FieldType { is_constant: false, ..ty }))?;
        self.heap.memory.write(self.heap.slot_address(object, entry.slot), Value::UNDEFINED);
        self.heap.set_field(object, SHAPE, parent);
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

fn edge_of(key: Value, attributes: Attributes, property: Property) -> Edge {
    match property.slot {
        Slot::Data(_) => Edge::data(key, attributes),
        Slot::Accessor { getter, setter } => Edge { key, attributes, accessors: [getter, setter] },
    }
}
