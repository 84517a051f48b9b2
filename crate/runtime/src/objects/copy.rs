//! Copies properties for `{ ...source }` and `{ a, ...rest } = source`.

use crate::ledger::price;
use crate::{Attributes, Key, Result, Value, Vm};
use bailout_heap::layout::SHAPE;
use bailout_heap::{Entry, Mode};

impl Vm {
    pub(crate) fn copy_properties(&mut self, target: Value, source: Value, excluded: &[Value]) -> Result<()> {
        let excluded = excluded.iter().map(|&key| self.to_key(key)).collect::<Result<Vec<Key>>>()?;
        if let Some(fields) = self.plain_fields(source) {
            return self.copy_fields(target, source, fields.entries(), &excluded);
        }
        for key in self.own_keys(source)? {
            self.poll()?;
            if !excluded.contains(&key) && self.is_enumerable(source, key)? {
                let value = self.get(source, key)?;
                self.spend(price::COPIED_PROPERTY);
                self.define_value(target, key, value, Attributes::ALL)?;
            }
        }
        Ok(())
    }

    fn copy_fields(
        &mut self,
        target: Value,
        source: Value,
        fields: &[(Value, Entry)],
        excluded: &[Key],
    ) -> Result<()> {
        let shape = self.shape_of(source);
        let (from, to) = (self.heap.shape(shape), self.heap.shape(self.shape_of(target)));
        // Adding the fields one by one would lead to the source's shape.
        let is_clone = excluded.is_empty()
            && to.mode == Mode::Shared
            && to.property_count() == 0
            && to.root == from.root;
        if is_clone {
            self.grow_properties(target, from.property_capacity())?;
            self.heap.set_field(target, SHAPE, shape);
        }
        for &(name, entry) in fields {
            let field = self.heap.field_of(shape, entry);
            let value = self.make(|heap| heap.load_field(source, field))?;
            if is_clone {
                self.heap.memory.write(self.heap.field_address(target, field), value);
            } else if !excluded.contains(&Key::Name(name)) {
                self.spend(price::COPIED_PROPERTY);
                self.define_value(target, Key::Name(name), value, Attributes::ALL)?;
            }
        }
        Ok(())
    }
}
