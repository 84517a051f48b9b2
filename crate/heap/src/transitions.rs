//! The trees of shared shapes.
//!
//! Adding a property follows an edge. Any other change (a new prototype, elements kind or attribute)
//! replays the object's properties from another root, and ends at the shape that an object built
//! that way from the start would have. Values stay where they are, since the order does.

use crate::{Allocation, Attributes, Entry, FieldRepresentation, Heap, Mode, Root, Shape, Value};
use std::cell::RefCell;
use std::rc::Rc;

/// Something that caches and optimized code may have relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeChange {
    /// The field that this shape added may now hold any value.
    Generalized { owner: Value },
    /// The field that `owner` added now holds doubles, in a new branch that replaces this shape's.
    Deprecated { shape: Value, owner: Value },
}

impl Heap {
    /// The shared shape without properties.
    pub fn root_shape(&mut self, root: Root) -> Allocation {
        if let Some(&shape) = self.shapes.roots.get(&root) {
            return Ok(shape);
        }
        let shape = self.new_shape(Shape::new(root, Mode::Shared), true)?;
        self.shapes.roots.insert(root, shape);
        Ok(shape)
    }

    pub fn find_transition(&self, shape: Value, key: Value, attributes: Attributes) -> Option<Value> {
        self.shape(shape).transitions.get(&(key, attributes)).copied()
    }

    /// The shape after adding a property whose field can hold at least `representation`.
    pub fn transition(
        &mut self,
        shape: Value,
        key: Value,
        attributes: Attributes,
        representation: FieldRepresentation,
    ) -> Allocation {
        let Some(child) = self.find_transition(shape, key, attributes) else {
            return self.new_child(shape, key, attributes, representation);
        };
        self.generalize(child, representation)
    }

    /// Lets the field that `owner` added hold `representation`. Gives the shape that now adds it.
    pub fn generalize(&mut self, owner: Value, representation: FieldRepresentation) -> Allocation {
        let data = self.shape_mut(owner);
        if representation <= data.representation {
            return Ok(owner);
        }
        if representation == FieldRepresentation::Tagged {
            data.representation = representation;
            self.shapes.changes.push(ShapeChange::Generalized { owner });
            return Ok(owner);
        }
        let (Some(parent), Some((key, entry))) = (data.parent, data.last_entry()) else { return Ok(owner) };
        self.deprecate(owner);
        self.new_child(parent, key, entry.attributes, representation)
    }

    /// The shape with the same properties under `root`, with the attributes that `change` gives them.
    pub fn replay(
        &mut self,
        shape: Value,
        root: Root,
        change: &dyn Fn(Value, Attributes) -> Attributes,
    ) -> Allocation {
        let mut replayed = self.root_shape(root)?;
        for (key, entry) in self.shape(shape).entries() {
            let representation = self.field_of(shape, entry).representation;
            replayed = self.transition(replayed, key, change(key, entry.attributes), representation)?;
        }
        Ok(replayed)
    }

    /// The shape that has replaced a deprecated one, or the shape itself.
    pub fn updated_shape(&mut self, shape: Value) -> Allocation {
        let data = self.shape(shape);
        if data.deprecated { self.replay(shape, data.root, &|_, attributes| attributes) } else { Ok(shape) }
    }

    pub fn take_shape_changes(&mut self) -> Vec<ShapeChange> {
        std::mem::take(&mut self.shapes.changes)
    }

    #[inline]
    pub fn representation_of(&self, value: Value) -> FieldRepresentation {
        match self.shape_of(value) {
            _ if value.is_smi() => FieldRepresentation::Smi,
            Value::HEAP_NUMBER_SHAPE => FieldRepresentation::Double,
            _ => FieldRepresentation::Tagged,
        }
    }

    fn deprecate(&mut self, owner: Value) {
        let mut pending = vec![owner];
        let mut deprecated = Vec::new();
        while let Some(shape) = pending.pop() {
            let data = self.shape_mut(shape);
            data.deprecated = true;
            deprecated.push((data.id, shape));
            pending.extend(std::mem::take(&mut data.transitions).into_values());
        }
        // The order of a hash map must not show.
        deprecated.sort_unstable();
        let changes = deprecated.into_iter().map(|(_, shape)| ShapeChange::Deprecated { shape, owner });
        self.shapes.changes.extend(changes);
    }

    fn new_child(
        &mut self,
        parent: Value,
        key: Value,
        attributes: Attributes,
        representation: FieldRepresentation,
    ) -> Allocation {
        let data = self.shape(parent);
        let count = data.count;
        let extends_chain = data.table.borrow().len() == count as usize;
        let table = if extends_chain {
            Rc::clone(&data.table)
        } else {
            Rc::new(RefCell::new(data.entries().into_iter().collect()))
        };
        let mut child = Shape::new(data.root, Mode::Shared);
        (child.parent, child.representation, child.table) = (Some(parent), representation, Rc::clone(&table));
        (child.count, child.slots, child.additions) = (count + 1, count + 1, count + 1);
        child.copied = if extends_chain { 0 } else { count };
        let child = self.new_shape(child, !extends_chain)?;
        let entry = Entry { slot: count, attributes, owner: Some(child), reassigned: false, order: count };
        table.borrow_mut().insert(key, entry);
        self.shape_mut(parent).transitions.insert((key, attributes), child);
        Ok(child)
    }
}
