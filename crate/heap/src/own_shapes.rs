//! Objects that have left the transition trees, and keep a table of properties to themselves.
//!
//! A watched object's table is its shape. Dictionaries share a shape that lists nothing: each has its
//! table as the first item of its property array, and its values after that.

use crate::layout::{SHAPE, WORD, object};
use crate::shape::{ENTRY_BYTES, name_bit};
use crate::{Address, Allocation, Attributes, Entry, Heap, Mode, Root, Shape, Value};
use std::cell::RefCell;
use std::rc::Rc;

impl Heap {
    /// What lists the object's named properties.
    #[inline(always)]
    pub fn properties(&self, object: Value) -> &Shape {
        match self.shape(self.shape_of(object)) {
            shape if shape.mode == Mode::Dictionary => self.shape(self.table_of_dictionary(object)),
            shape => shape,
        }
    }

    /// Gives the object a new shape of its own, with the properties that it has.
    pub fn watch(&mut self, object: Value, root: Root) -> Allocation<()> {
        let values = self.is_dictionary(object).then(|| self.slot_values(object));
        let shape = self.take_table(object, root, Mode::Watched { object })?;
        self.set_field(object, SHAPE, shape);
        values.map_or(Ok(()), |values| self.move_values(object, &values, None))
    }

    /// Makes the object a dictionary, or gives one another root.
    pub fn make_dictionary(&mut self, object: Value, root: Root) -> Allocation<()> {
        // Without fields of their own, objects of all sizes can share the shape.
        let Root { instance_size, room, .. } = Root::new(root.instance_type, root.prototype, 0);
        let root = Root { instance_size, room, ..root };
        let shape = match self.shapes.dictionaries.get(&root) {
            Some(&shape) => shape,
            None => self.new_shape(Shape::new(root, Mode::Dictionary), false)?,
        };
        self.shapes.dictionaries.insert(root, shape);
        if self.is_dictionary(object) {
            self.set_field(object, SHAPE, shape);
            return Ok(());
        }
        let values = self.slot_values(object);
        let table = self.take_table(object, Root { prototype: Value::NULL, ..root }, Mode::Table)?;
        self.set_field(object, SHAPE, shape);
        let fields = object.field(root.instance_type.first_field());
        self.memory.fill(fields, root.in_object_fields(), Value::UNDEFINED);
        self.move_values(object, &values, Some(table))
    }

    #[inline]
    pub fn is_dictionary(&self, object: Value) -> bool {
        self.shape(self.shape_of(object)).mode == Mode::Dictionary
    }

    /// Where a dictionary keeps the property, and how.
    #[inline(never)]
    pub fn find_in_dictionary(&self, object: Value, name: Value) -> Option<(Address, Attributes)> {
        let values = self.field(object, object::PROPERTIES);
        let table = self.shape(self.item(values, 0)).table.borrow();
        table.get(&name).map(|entry| (Self::item_address(values, entry.slot + 1, WORD), entry.attributes))
    }

    pub fn add_own_entry(
        &mut self,
        object: Value,
        key: Value,
        attributes: Attributes,
        value: Value,
    ) -> Allocation<()> {
        self.charge(ENTRY_BYTES)?;
        let table = self.properties_mut(object);
        let slot = table.free_slots.pop().unwrap_or_else(|| {
            table.slots += 1;
            table.slots - 1
        });
        let entry = Entry { slot, attributes, owner: None, reassigned: false, order: table.additions };
        table.table.borrow_mut().insert(key, entry);
        table.additions = table.additions.wrapping_add(1);
        table.names |= name_bit(key);
        table.count += 1;
        if let Some(index) = self.shape(self.shape_of(object)).item_of_slot(slot)
            && index >= self.capacity(self.field(object, object::PROPERTIES))
        {
            self.grow_properties(object, (index * 2).max(4))?;
        }
        self.memory.write(self.slot_address(object, slot), value);
        Ok(())
    }

    /// Keeps the next slot from being handed out.
    pub fn reserve_slot(&mut self, object: Value) {
        self.properties_mut(object).slots += 1;
    }

    /// Makes a reserved slot the home of the next property that is added.
    pub fn reuse_slot(&mut self, object: Value, slot: u32) {
        self.properties_mut(object).free_slots.push(slot);
    }

    pub fn change_own_entry(&mut self, object: Value, key: Value, change: impl FnOnce(&mut Entry)) {
        if let Some(entry) = self.properties(object).table.borrow_mut().get_mut(&key) {
            change(entry);
        }
    }

    pub fn remove_own_entry(&mut self, object: Value, key: Value) {
        let table = self.properties_mut(object);
        let Some(entry) = table.table.borrow_mut().swap_remove(&key) else { return };
        table.count -= 1;
        table.free_slots.push(entry.slot);
        self.memory.write(self.slot_address(object, entry.slot), Value::UNDEFINED);
    }

    #[inline]
    pub fn table_of_dictionary(&self, object: Value) -> Value {
        self.item(self.field(object, object::PROPERTIES), 0)
    }

    fn properties_mut(&mut self, object: Value) -> &mut Shape {
        let is_dictionary = self.is_dictionary(object);
        self.shape_mut(if is_dictionary { self.table_of_dictionary(object) } else { self.shape_of(object) })
    }

    /// A new home for the object's table. Boxes stay, as numbers that never change again.
    fn take_table(&mut self, object: Value, root: Root, mode: Mode) -> Allocation {
        self.leave(self.shape_of(object), None);
        let old = self.properties_mut(object);
        let mut new = Shape::new(root, mode);
        (new.count, new.slots, new.additions, new.names) = (old.count, old.slots, old.additions, old.names);
        let is_copy = old.mode == Mode::Shared;
        if is_copy {
            let table = old.entries().into_iter().map(|(key, entry)| (key, Entry { owner: None, ..entry }));
            new.table = Rc::new(RefCell::new(table.collect()));
        } else {
            // No object has the old shape any more, though a cache may still name it.
            new.table = std::mem::take(&mut old.table);
            new.free_slots = std::mem::take(&mut old.free_slots);
            (old.count, old.slots, old.mode) = (0, 0, Mode::Table);
        }
        // A table that has only moved is paid for.
        self.new_shape(new, is_copy)
    }

    fn slot_values(&self, object: Value) -> Vec<Value> {
        let slots = 0..self.properties(object).slots;
        slots.map(|slot| self.memory.read(self.slot_address(object, slot))).collect()
    }

    /// Puts the values where the object's new shape has their slots.
    fn move_values(&mut self, object: Value, values: &[Value], table: Option<Value>) -> Allocation<()> {
        let capacity = (values.len() as u32 + 1).next_multiple_of(4);
        let array = self.new_store(Value::FIXED_ARRAY_SHAPE, capacity)?;
        self.set_field(object, object::PROPERTIES, array);
        self.set_item(array, 0, table.unwrap_or(Value::UNDEFINED));
        for (slot, &value) in (0..).zip(values) {
            self.memory.write(self.slot_address(object, slot), value);
        }
        Ok(())
    }
}
