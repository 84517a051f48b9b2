//! Short cuts for ordinary objects. Each gives what the rules in `properties.rs` and `define.rs` would,
//! or declines before it has had any effect.

use crate::{Attributes, InstanceType, Key, Result, Value, Vm};
use bailout_heap::layout::{SHAPE, array, shape};
use bailout_heap::{Edge, Entry, Mode};
use std::rc::Rc;

/// A longer chain of prototypes is left to the full search, which knows how to cut it short.
const MOST_LINKS: usize = 8;

/// The properties of an object that assignments under string names could have made. Reading those runs no code.
pub(crate) struct PlainFields {
    shape: Value,
    entries: Rc<[(Value, Entry)]>,
}

impl PlainFields {
    #[inline]
    pub fn entries(&self) -> &[(Value, Entry)] {
        &self.entries
    }

    /// The value of one of them, even if the object has changed since.
    #[inline]
    pub fn get(&self, vm: &mut Vm, object: Value, (name, entry): (Value, Entry)) -> Result<Value> {
        if vm.shape_of(object) != self.shape {
            return vm.get(object, Key::Name(name));
        }
        vm.make(|heap| heap.load_field(object, heap.field_of(self.shape, entry)))
    }
}

impl Vm {
    pub(crate) fn plain_fields(&mut self, object: Value) -> Option<PlainFields> {
        let shape = self.shape_of(object);
        let data = self.heap.shape(shape);
        let is_plain = self.heap.type_in(shape) == InstanceType::Object
            && data.mode == Mode::Shared
            && !data.deprecated
            && self.elements(object) == Value::EMPTY_FIXED_ARRAY;
        let is_assigned =
            |&(name, entry): &(Value, Entry)| entry.attributes == Attributes::ALL && !self.is_symbol(name);
        let entries =
            is_plain.then(|| data.shared_entries()).filter(|entries| entries.iter().all(is_assigned))?;
        // The shape keeps the names alive.
        Some(PlainFields { shape: self.root(shape), entries })
    }

    /// The value of a data property or of an array's element, or undefined if it is sure that there is none.
    #[inline(always)]
    pub(super) fn get_plainly(&mut self, start: Value, key: Key) -> Option<Value> {
        match key {
            Key::Name(name) => self.get_plain_name(start, name),
            Key::Index(index) => self.get_plain_element(start, index),
        }
    }

    #[inline(always)]
    pub(crate) fn get_plain_element(&mut self, array: Value, index: u32) -> Option<Value> {
        let kind = self.elements_kind(array);
        let is_stored =
            self.is_array(array) && kind.is_fast() && index < self.heap.count(array, array::LENGTH);
        let item = is_stored.then(|| self.read_item(self.elements(array), kind, index).ok())??;
        (item != Value::HOLE).then_some(item)
    }

    fn get_plain_name(&mut self, start: Value, name: Value) -> Option<Value> {
        let Some((holder, entry)) = self.find_plainly(start, name)? else { return Some(Value::UNDEFINED) };
        if entry.attributes.contains(Attributes::ACCESSOR) {
            return None;
        }
        let stored = self.heap.memory.read(self.heap.slot_address(holder, entry.slot));
        let is_boxed = entry.owner.is_some_and(|owner| self.heap.shape(owner).field_type.is_boxed());
        if is_boxed { self.make(|heap| heap.copy_number(stored)).ok() } else { Some(stored) }
    }

    /// Inside, the object on the chain that has the property, if there is one.
    #[inline(always)]
    pub(super) fn find_plainly(&self, mut holder: Value, name: Value) -> Option<Option<(Value, Entry)>> {
        for _ in 0..MOST_LINKS {
            let shape = self.shape_of(holder);
            let (instance_type, data) = (self.heap.type_in(shape), self.heap.properties(holder));
            let is_ordinary = match instance_type {
                InstanceType::Object => holder != self.realm.global,
                InstanceType::Array => name != self.names.length.name(),
                InstanceType::Function => !data.root.lazy && !data.root.is_proxy,
                InstanceType::Generator | InstanceType::Promise | InstanceType::Error => true,
                other => other.has_host_data(),
            };
            if !is_ordinary || data.deprecated {
                return None;
            }
            if let Some(entry) = data.find(name) {
                return Some(Some((holder, entry)));
            }
            if self.is_private(name) {
                return None;
            }
            holder = self.heap.field(shape, shape::PROTOTYPE);
            if holder == Value::NULL {
                return Some(None);
            }
        }
        None
    }

    /// Assigns a name that neither the dictionary nor any prototype has.
    pub(crate) fn add_to_dictionary(&mut self, object: Value, name: Value, value: Value) -> Option<()> {
        let is_new = self.root_of(object).extensible && self.find_plainly(object, name)?.is_none();
        // A full heap has stopped the run, which ends at the next tick.
        is_new.then(|| _ = self.with_heap(|heap| heap.add_own_entry(object, name, Attributes::ALL, value)))
    }

    /// Defines a new data property, if other objects of this shape have got one like it. Gives whether it did.
    #[inline]
    pub(super) fn add_plainly(&mut self, object: Value, edge: Edge, value: Value) -> Result<bool> {
        let old = self.shape_of(object);
        let is_plain = self.heap.type_in(old) == InstanceType::Object && self.heap.shape(old).root.extensible;
        let Some(new) = is_plain.then(|| self.heap.find_transition(old, edge)).flatten() else {
            return Ok(false);
        };
        let field = self.heap.added_field(new);
        if !self.heap.fits(field.ty, value) {
            return Ok(false);
        }
        if !field.in_object {
            self.grow_properties(object, self.heap.shape(new).property_capacity())?;
        }
        self.with_heap(|heap| heap.initialize_field(object, field, value))?;
        self.heap.set_field(object, SHAPE, new);
        Ok(true)
    }
}
