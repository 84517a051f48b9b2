//! Hidden classes: which properties an object has, and where their values are.
//!
//! Objects that were built the same way share a shape, so one compare tells where a property is.

use crate::layout::{ElementsKind, InstanceType, SHAPE, WORD, fixed_array, object, shape};
use crate::slab::Slab;
use crate::{Address, Allocation, Edge, Field, FieldType, Heap, ShapeChange, Value};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

/// What the host's record of a shape, and of one property, cost. Roughly, but the same on every host.
const SHAPE_BYTES: usize = 256;
pub(crate) const ENTRY_BYTES: usize = 48;
/// Up to this many properties are searched one by one, which is quicker than hashing.
const MOST_SCANNED: u32 = 8;
/// The limit does not count a shape's own list of its properties, so only a short one is kept.
const MOST_LISTED: u32 = 64;
const RECENT_ROOTS: usize = 32;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Attributes: u8 {
        const WRITABLE = 1;
        const ENUMERABLE = 1 << 1;
        const CONFIGURABLE = 1 << 2;
        /// The stored value is a pair of getter and setter.
        const ACCESSOR = 1 << 3;
    }
}

impl Attributes {
    /// What an assignment makes.
    pub const ALL: Attributes = Self::HIDDEN.union(Self::ENUMERABLE);
    /// What methods have.
    pub const HIDDEN: Attributes = Self::WRITABLE.union(Self::CONFIGURABLE);
    pub const NONE: Attributes = Self::empty();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A node of a transition tree.
    Shared,
    /// The shape of one prototype, namespace or function, whose changes the runtime reports.
    Watched { object: Value },
    /// The shape of all objects with this root that are used as hash tables. It lists no property.
    Dictionary,
    /// No object has it as its shape. It lists the properties of one dictionary.
    Table,
}

/// All that a shape says apart from its properties. Each such combination starts one transition tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Root {
    pub prototype: Value,
    pub instance_type: InstanceType,
    pub elements_kind: ElementsKind,
    pub instance_size: u16,
    /// How many properties its objects were expected to get. As in V8, each number starts a tree of its own.
    pub room: u16,
    pub extensible: bool,
    pub length_is_writable: bool,
    /// A function whose `name`, `length` and `prototype` have not been made yet.
    pub lazy: bool,
    /// Its objects pass every operation on to a handler. Their shapes have no prototype.
    pub is_proxy: bool,
}

impl Root {
    /// With room for at least `fields` in the object.
    #[inline]
    pub fn new(instance_type: InstanceType, prototype: Value, fields: u16) -> Root {
        let size = instance_type.first_field() + u32::from(fields.min(127)) * WORD;
        Root {
            prototype,
            instance_type,
            elements_kind: ElementsKind::HoleyObject,
            instance_size: size.next_multiple_of(crate::layout::ALIGNMENT) as u16,
            room: fields,
            extensible: true,
            length_is_writable: true,
            lazy: false,
            is_proxy: false,
        }
    }

    #[inline]
    pub fn in_object_fields(&self) -> u32 {
        u32::from(self.instance_size).saturating_sub(self.instance_type.first_field()) / WORD
    }
}

/// One property of a shape.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// In-object fields come first, then the items of the property array.
    pub slot: u32,
    pub attributes: Attributes,
    /// The shared shape that added it, and that knows its type.
    pub owner: Option<Value>,
    /// For a watched object: whether it has had a second value.
    pub reassigned: bool,
    pub(crate) order: u32,
}

/// The function and the offset of the instruction that made a shape.
pub type Origin = (u32, u32);

pub(crate) type Table = IndexMap<Value, Entry, FxBuildHasher>;

/// The host's part of a hidden class.
pub struct Shape {
    /// Counts up as shapes are made.
    pub id: u32,
    pub root: Root,
    pub mode: Mode,
    pub parent: Option<Value>,
    pub origin: Option<Origin>,
    /// No new object should get it.
    pub deprecated: bool,
    /// Of the field that this shape added to its parent.
    pub field_type: FieldType,
    /// The getter and setter of that property.
    pub accessors: [Value; 2],
    /// A literal has made an object of it.
    pub is_of_literal: bool,
    pub(crate) was_left: bool,
    /// A chain of transitions shares one table, of which each shape sees the first `count` entries.
    pub(crate) table: Rc<RefCell<Table>>,
    pub(crate) count: u32,
    /// Has [`name_bit`] set for each name that it ever had, so most searches for a missing one end at once.
    pub(crate) names: u64,
    listed: OnceCell<Rc<[(Value, Entry)]>>,
    /// How many entries were copied to start that table, where this shape branches off a chain.
    pub(crate) copied: u32,
    /// Weak: a shape that no object or cache uses is collected.
    pub(crate) transitions: FxHashMap<Edge, Value>,
    /// The one of them that was looked up last.
    pub(crate) recent_transition: Cell<Option<(Edge, Value)>>,
    /// How many slots and how many properties were ever handed out, and the slots that `delete` gave back.
    pub(crate) slots: u32,
    pub(crate) additions: u32,
    pub(crate) free_slots: Vec<u32>,
}

impl Shape {
    pub(crate) fn new(root: Root, mode: Mode) -> Shape {
        Shape {
            id: 0,
            root,
            mode,
            parent: None,
            origin: None,
            deprecated: false,
            field_type: FieldType::ANY,
            accessors: [Value::UNDEFINED; 2],
            is_of_literal: false,
            was_left: false,
            table: Rc::default(),
            count: 0,
            names: 0,
            listed: OnceCell::new(),
            copied: 0,
            transitions: FxHashMap::default(),
            recent_transition: Cell::new(None),
            slots: 0,
            additions: 0,
            free_slots: Vec::new(),
        }
    }

    /// Whether every object that ever had this shape still has it.
    #[inline]
    pub fn is_stable(&self) -> bool {
        self.mode == Mode::Shared && !self.was_left && !self.deprecated
    }

    #[inline(always)]
    pub fn find(&self, key: Value) -> Option<Entry> {
        if self.names & name_bit(key) == 0 { None } else { self.search(key) }
    }

    #[inline(never)]
    fn search(&self, key: Value) -> Option<Entry> {
        let table = self.table.borrow();
        if self.count <= MOST_SCANNED {
            return table
                .iter()
                .take(self.count as usize)
                .find(|(name, _)| **name == key)
                .map(|(_, entry)| *entry);
        }
        let (index, _, entry) = table.get_full(&key)?;
        (index < self.count as usize).then_some(*entry)
    }

    /// In the order in which they were added.
    pub fn entries(&self) -> Vec<(Value, Entry)> {
        let table = self.table.borrow();
        let mut entries: Vec<_> =
            table.iter().take(self.count as usize).map(|(key, entry)| (*key, *entry)).collect();
        if self.mode != Mode::Shared {
            entries.sort_unstable_by_key(|(_, entry)| entry.order);
        }
        entries
    }

    /// The same, and for most shared shapes without a new list each time.
    #[inline]
    pub fn shared_entries(&self) -> Rc<[(Value, Entry)]> {
        let list = || self.entries().into();
        if self.mode == Mode::Shared && self.count <= MOST_LISTED {
            Rc::clone(self.listed.get_or_init(list))
        } else {
            list()
        }
    }

    pub fn has_any(&self, attributes: Attributes) -> bool {
        self.table
            .borrow()
            .values()
            .take(self.count as usize)
            .any(|entry| entry.attributes.contains(attributes))
    }

    #[inline]
    pub fn property_count(&self) -> u32 {
        self.count
    }

    /// In no particular order.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = &Edge> {
        self.transitions.keys()
    }

    /// How many items the property array of an object with this shared shape has.
    #[inline]
    pub fn property_capacity(&self) -> u32 {
        self.slots.saturating_sub(self.root.in_object_fields()).next_multiple_of(4)
    }

    /// The property that this shared shape added to its parent.
    pub fn last_entry(&self) -> Option<(Value, Entry)> {
        let table = self.table.borrow();
        table.get_index((self.count as usize).checked_sub(1)?).map(|(key, entry)| (*key, *entry))
    }

    /// How this shared shape is reached from its parent.
    pub fn edge(&self) -> Option<Edge> {
        let (key, Entry { attributes, .. }) = self.last_entry()?;
        Some(Edge { key, attributes, accessors: self.accessors })
    }

    /// Where a slot is in the property array, unless it is in the object.
    #[inline]
    pub(crate) fn item_of_slot(&self, slot: u32) -> Option<u32> {
        match self.mode {
            Mode::Dictionary => Some(slot + 1),
            _ => slot.checked_sub(self.root.in_object_fields()),
        }
    }

    pub(crate) fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.accessors.into_iter().chain(self.field_type.class).for_each(&mut *visit);
        if let Mode::Watched { object } = self.mode {
            visit(object);
        }
        match self.parent {
            Some(parent) => [parent].into_iter().chain(self.last_entry().map(|(key, _)| key)).for_each(visit),
            None => self.table.borrow().keys().take(self.count as usize).copied().for_each(visit),
        }
    }

    pub(crate) fn size(&self) -> usize {
        // A table does not shrink when properties are deleted.
        let entries = if self.mode == Mode::Shared { self.copied } else { self.slots };
        SHAPE_BYTES + entries as usize * ENTRY_BYTES
    }
}

#[inline(always)]
pub(crate) fn name_bit(name: Value) -> u64 {
    1 << (name.0.wrapping_mul(0x9e37_79b9) >> 26)
}

pub(crate) struct Shapes {
    pub all: Slab<Shape>,
    pub roots: FxHashMap<Root, Value>,
    /// Some of those, since hashing a root takes longer than making an object.
    pub recent_roots: [Option<(Root, Value)>; RECENT_ROOTS],
    pub dictionaries: FxHashMap<Root, Value>,
    pub changes: Vec<ShapeChange>,
    /// Stands for the shapes of primitives, and for whatever is no shape at all.
    fallback: Shape,
    next_id: u32,
    unplaced: Vec<Value>,
}

impl Shapes {
    pub fn new() -> Shapes {
        Shapes {
            all: Slab::default(),
            roots: FxHashMap::default(),
            recent_roots: [None; RECENT_ROOTS],
            dictionaries: FxHashMap::default(),
            changes: Vec::new(),
            fallback: Shape::new(Root::new(InstanceType::Object, Value::NULL, 0), Mode::Table),
            next_id: 1,
            unplaced: Vec::new(),
        }
    }
}

impl Heap {
    #[inline(always)]
    pub fn shape(&self, shape: Value) -> &Shape {
        self.shapes.all.get(self.memory.read_u32(shape.field(shape::INDEX))).unwrap_or(&self.shapes.fallback)
    }

    pub fn shape_mut(&mut self, shape: Value) -> &mut Shape {
        let index = self.memory.read_u32(shape.field(shape::INDEX));
        self.shapes.all.get_mut(index).unwrap_or(&mut self.shapes.fallback)
    }

    /// The shapes that have not been collected.
    pub fn all_shapes(&self) -> impl Iterator<Item = Value> {
        self.shapes.all.iter().filter(|(_, data)| data.mode != Mode::Table).map(|(shape, _)| *shape)
    }

    pub fn next_shape_id(&self) -> u32 {
        self.shapes.next_id
    }

    /// The shapes made since the last call, for the runtime to give them their origin.
    pub fn take_new_shapes(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.shapes.unplaced)
    }

    #[inline]
    pub fn has_shape_news(&self) -> bool {
        !self.shapes.unplaced.is_empty() || !self.shapes.changes.is_empty()
    }

    #[inline]
    pub fn field_of(&self, shape: Value, entry: Entry) -> Field {
        let root = &self.shape(shape).root;
        let ty = entry.owner.map_or(FieldType::ANY, |owner| self.shape(owner).field_type);
        match entry.slot.checked_sub(root.in_object_fields()) {
            None => {
                Field { in_object: true, offset: root.instance_type.first_field() + entry.slot * WORD, ty }
            }
            Some(index) => Field { in_object: false, offset: fixed_array::ITEMS + index * WORD, ty },
        }
    }

    /// The field that a shared shape added to its parent.
    #[inline]
    pub fn added_field(&self, shape: Value) -> Field {
        let slot = self.shape(shape).count.saturating_sub(1);
        let entry =
            Entry { slot, attributes: Attributes::ALL, owner: Some(shape), reassigned: false, order: slot };
        self.field_of(shape, entry)
    }

    #[inline(always)]
    pub fn slot_address(&self, object: Value, slot: u32) -> Address {
        let shape = self.shape(self.shape_of(object));
        match shape.item_of_slot(slot) {
            None => object.field(shape.root.instance_type.first_field() + slot * WORD),
            Some(index) => Self::item_address(self.field(object, object::PROPERTIES), index, WORD),
        }
    }

    /// Makes the property array at least this large.
    #[inline]
    pub fn grow_properties(&mut self, object: Value, capacity: u32) -> Allocation<()> {
        let old = self.field(object, object::PROPERTIES);
        if self.capacity(old) < capacity { self.enlarge_properties(object, old, capacity) } else { Ok(()) }
    }

    fn enlarge_properties(&mut self, object: Value, old: Value, capacity: u32) -> Allocation<()> {
        let new = self.new_store(Value::FIXED_ARRAY_SHAPE, capacity)?;
        self.memory.copy(
            old.field(fixed_array::ITEMS),
            new.field(fixed_array::ITEMS),
            self.capacity(old) * WORD,
        );
        self.set_field(object, object::PROPERTIES, new);
        Ok(())
    }

    pub(crate) fn new_shape(&mut self, mut data: Shape, has_new_table: bool) -> Allocation {
        self.charge(if has_new_table { data.size() } else { SHAPE_BYTES })?;
        let shape = self.allocate(shape::SIZE)?;
        self.set_field(shape, SHAPE, Value::SHAPE_SHAPE);
        self.memory.write_u8(shape.field(shape::INSTANCE_TYPE), data.root.instance_type as u8);
        self.memory.write_u8(shape.field(shape::ELEMENTS_KIND), data.root.elements_kind as u8);
        self.memory.write_u16(shape.field(shape::INSTANCE_SIZE), data.root.instance_size);
        self.set_field(shape, shape::PROTOTYPE, data.root.prototype);
        if data.mode != Mode::Table {
            data.id = self.shapes.next_id;
            self.shapes.next_id = self.shapes.next_id.wrapping_add(1);
            self.shapes.unplaced.push(shape);
        }
        let index = self.shapes.all.insert(shape, data);
        self.memory.write_u32(shape.field(shape::INDEX), index);
        Ok(shape)
    }

    pub(crate) fn sweep_shapes(&mut self) {
        let (marks, shapes) = (&self.marks, &mut self.shapes);
        let mut bereaved = Vec::new();
        shapes.all.sweep(|shape| marks.is_live(shape), |_, dead| bereaved.extend(dead.parent));
        shapes.roots.retain(|_, shape| marks.is_live(*shape));
        shapes.dictionaries.retain(|_, shape| marks.is_live(*shape));
        shapes.recent_roots.fill(None);
        shapes.unplaced.clear();
        bereaved.sort_unstable();
        bereaved.dedup();
        for parent in bereaved.into_iter().filter(|parent| marks.is_live(*parent)) {
            if let Some(parent) = shapes.all.get_mut(self.memory.read_u32(parent.field(shape::INDEX))) {
                parent.transitions.retain(|_, child| marks.is_live(*child));
                parent.recent_transition.set(None);
            }
        }
    }
}
