//! The trees of shared shapes.
//!
//! Adding a property follows an edge. Any other change (a new prototype, elements kind or attribute)
//! replays the object's properties from another root, and ends at the shape that an object built
//! that way from the start would have. Values stay where they are, since the order does.

use crate::layout::{ALIGNMENT, SHAPE};
use crate::shape::name_bit;
use crate::{Allocation, Attributes, Entry, FieldType, Heap, Mode, Root, Shape, Value};
use std::cell::RefCell;
use std::rc::Rc;

/// The property that leads from a shape to its child.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub key: Value,
    pub attributes: Attributes,
    /// The getter and the setter are part of the shape. A data property has undefined for both.
    pub accessors: [Value; 2],
}

impl Edge {
    #[inline]
    pub fn data(key: Value, attributes: Attributes) -> Edge {
        Edge { key, attributes, accessors: [Value::UNDEFINED; 2] }
    }
}

/// Something that caches and optimized code may have relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeChange {
    /// The field that this shape added has a wider type now.
    Generalized { owner: Value, from: FieldType },
    /// The field that `owner` added now holds doubles, in a new branch that replaces this shape's.
    Deprecated { shape: Value, owner: Value },
    /// An object has left this shape, for the first time: by getting the property `added`, or some other way.
    Left { shape: Value, added: Option<Value> },
}

impl Heap {
    /// The shared shape without properties.
    #[inline]
    pub fn root_shape(&mut self, root: Root) -> Allocation {
        let place =
            (root.prototype.0 / ALIGNMENT + u32::from(root.room)) as usize % self.shapes.recent_roots.len();
        match self.shapes.recent_roots[place] {
            Some((known, shape)) if known == root => Ok(shape),
            _ => self
                .find_or_make_root(root)
                .inspect(|&shape| self.shapes.recent_roots[place] = Some((root, shape))),
        }
    }

    fn find_or_make_root(&mut self, root: Root) -> Allocation {
        if let Some(&shape) = self.shapes.roots.get(&root) {
            return Ok(shape);
        }
        // A function that gets its properties has not changed as far as the program can tell.
        let mut data = Shape::new(root, Mode::Shared);
        data.was_left = root.lazy;
        let shape = self.new_shape(data, true)?;
        self.shapes.roots.insert(root, shape);
        Ok(shape)
    }

    #[inline]
    pub fn find_transition(&self, shape: Value, edge: Edge) -> Option<Value> {
        let data = self.shape(shape);
        match data.recent_transition.get() {
            Some((known, child)) if known == edge => Some(child),
            _ => data
                .transitions
                .get(&edge)
                .copied()
                .inspect(|&child| data.recent_transition.set(Some((edge, child)))),
        }
    }

    /// The shape after adding a property whose field covers `ty`.
    pub fn transition(&mut self, shape: Value, edge: Edge, ty: FieldType) -> Allocation {
        match self.find_transition(shape, edge) {
            Some(child) => self.generalize(child, ty),
            None => self.new_child(shape, edge, ty),
        }
    }

    /// Lets the field that `owner` added cover `ty` too. Gives the shape that now adds it.
    pub fn generalize(&mut self, owner: Value, ty: FieldType) -> Allocation {
        let data = self.shape_mut(owner);
        let (from, wider) = (data.field_type, data.field_type.join(ty));
        if wider == from {
            return Ok(owner);
        }
        if from.is_boxed() || !wider.is_boxed() {
            data.field_type = wider;
            self.shapes.changes.push(ShapeChange::Generalized { owner, from });
            return Ok(owner);
        }
        // The objects that exist have no boxes, so they cannot keep their shape.
        let (Some(parent), Some(edge)) = (data.parent, data.edge()) else { return Ok(owner) };
        self.deprecate(owner);
        self.new_child(parent, edge, wider)
    }

    /// The shape with the same properties under `root`, each as `change` makes it.
    pub fn replay(&mut self, shape: Value, root: Root, change: &dyn Fn(Edge) -> Edge) -> Allocation {
        let mut replayed = self.root_shape(root)?;
        for (edge, ty) in self.path_to(shape) {
            replayed = self.transition(replayed, change(edge), ty)?;
        }
        Ok(replayed)
    }

    /// The shape that has replaced a deprecated one, or the shape itself.
    pub fn updated_shape(&mut self, shape: Value) -> Allocation {
        let data = self.shape(shape);
        if data.deprecated { self.replay(shape, data.root, &|edge| edge) } else { Ok(shape) }
    }

    /// The same, if no shape has to be made or changed for it.
    pub fn existing_update(&self, shape: Value) -> Option<Value> {
        let root = *self.shapes.roots.get(&self.shape(shape).root)?;
        self.path_to(shape).into_iter().try_fold(root, |parent, (edge, ty)| {
            let child = self.find_transition(parent, edge)?;
            let known = self.shape(child).field_type;
            (known.join(ty) == known).then_some(child)
        })
    }

    /// Moves an object to a shape that has the same properties in the same order.
    pub fn move_to_shape(&mut self, object: Value, shape: Value) -> Allocation<()> {
        let old = self.shape_of(object);
        if old == shape {
            return Ok(());
        }
        self.leave(old, None);
        self.set_field(object, SHAPE, shape);
        self.box_doubles(object)
    }

    /// Notes that the shape's objects cannot be relied on to keep it.
    pub fn leave(&mut self, shape: Value, added: Option<Value>) {
        if self.shape(shape).is_stable() {
            self.shape_mut(shape).was_left = true;
            self.shapes.changes.push(ShapeChange::Left { shape, added });
        }
    }

    pub fn take_shape_changes(&mut self) -> Vec<ShapeChange> {
        std::mem::take(&mut self.shapes.changes)
    }

    fn path_to(&self, shape: Value) -> Vec<(Edge, FieldType)> {
        let upward = std::iter::successors(Some(self.shape(shape)), |data| Some(self.shape(data.parent?)));
        let mut path: Vec<_> = upward.filter_map(|data| Some((data.edge()?, data.field_type))).collect();
        path.reverse();
        path
    }

    fn deprecate(&mut self, owner: Value) {
        let mut pending = vec![owner];
        let mut deprecated = Vec::new();
        while let Some(shape) = pending.pop() {
            let data = self.shape_mut(shape);
            data.deprecated = true;
            deprecated.push((data.id, shape));
            data.recent_transition.set(None);
            pending.extend(std::mem::take(&mut data.transitions).into_values());
        }
        // The order of a hash map must not show.
        deprecated.sort_unstable();
        let changes = deprecated.into_iter().map(|(_, shape)| ShapeChange::Deprecated { shape, owner });
        self.shapes.changes.extend(changes);
    }

    fn new_child(&mut self, parent: Value, edge: Edge, ty: FieldType) -> Allocation {
        self.leave(parent, Some(edge.key));
        let data = self.shape(parent);
        let count = data.count;
        let extends_chain = data.table.borrow().len() == count as usize;
        let table = if extends_chain {
            Rc::clone(&data.table)
        } else {
            Rc::new(RefCell::new(data.entries().into_iter().collect()))
        };
        let mut child = Shape::new(data.root, Mode::Shared);
        (child.parent, child.field_type, child.table) = (Some(parent), ty, Rc::clone(&table));
        (child.count, child.slots, child.additions) = (count + 1, count + 1, count + 1);
        (child.accessors, child.copied) = (edge.accessors, if extends_chain { 0 } else { count });
        child.names = data.names | name_bit(edge.key);
        let child = self.new_shape(child, !extends_chain)?;
        let Edge { key, attributes, .. } = edge;
        let entry = Entry { slot: count, attributes, owner: Some(child), reassigned: false, order: count };
        table.borrow_mut().insert(key, entry);
        let parent = self.shape_mut(parent);
        parent.transitions.insert(edge, child);
        parent.recent_transition.set(None);
        Ok(child)
    }
}
