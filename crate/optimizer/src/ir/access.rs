//! The parameters of operators that look at the heap.

use super::{Graph, NodeId, Operation, Reason, Representation, SlotOp};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_heap::layout::{self, array, function, object, string, typed_array};
use bailout_speculation::feedback::MAX_POLYMORPHISM;

/// One word of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldAccess {
    pub offset: u32,
    pub region: Region,
    /// `Tagged`, `Smi` or `Pointer`; or `Float64` for the number in the box that the word points to.
    pub representation: Representation,
    pub ty: Type,
    /// The store gives a field of doubles its first value, and so its box.
    pub makes_box: bool,
}

/// A part of the heap. Accesses to different regions never touch the same word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    Shape,
    PropertyArray,
    ElementsPointer,
    ArrayLength,
    /// The fields that hold the property with this key.
    Property(Value),
    /// The context slots with this index.
    ContextSlot(u16),
    /// The cell of the global variable with this name.
    Global(Value),
    Elements,
    TypedElements,
    /// Words that never change once their object is made, by name.
    Immutable(&'static str),
}

impl FieldAccess {
    pub const SHAPE: Self = Self::tagged(layout::SHAPE, Region::Shape, Type::INTERNAL);
    pub const PROPERTIES: Self = Self::tagged(object::PROPERTIES, Region::PropertyArray, Type::INTERNAL);
    pub const ELEMENTS: Self = Self::tagged(object::ELEMENTS, Region::ElementsPointer, Type::INTERNAL);
    pub const ARRAY_LENGTH: Self = Self::smi(array::LENGTH, Region::ArrayLength, Type::LENGTH);
    pub const CAPACITY: Self =
        Self::smi(layout::fixed_array::CAPACITY, Region::Immutable("capacity"), Type::LENGTH);
    pub const STRING_LENGTH: Self =
        Self::smi(string::LENGTH, Region::Immutable("length"), Type::UNSIGNED_SMI);
    pub const TYPED_LENGTH: Self = Self::smi(typed_array::LENGTH, Region::Immutable("length"), Type::LENGTH);
    pub const TYPED_DATA: Self = Self {
        representation: Representation::Pointer,
        ..Self::tagged(typed_array::DATA, Region::Immutable("data"), Type::INTERNAL)
    };
    pub const CLOSURE_CONTEXT: Self =
        Self::tagged(function::CONTEXT, Region::Immutable("context"), Type::ANY);
    pub const CLOSURE_SHARED: Self =
        Self::tagged(function::SHARED, Region::Immutable("shared"), Type::INTERNAL);
    pub const COROUTINE: Self = Self::tagged(object::INTERNAL, Region::Immutable("coroutine"), Type::ANY);
    pub const CONTEXT_PARENT: Self =
        Self::tagged(layout::context::PARENT, Region::Immutable("parent"), Type::ANY);
    /// A shape's prototype is fixed: an object that gets another prototype gets another shape.
    pub const SHAPE_PROTOTYPE: Self = Self::tagged(
        layout::shape::PROTOTYPE,
        Region::Immutable("prototype"),
        Type::of(Kinds::RECEIVER.union(Kinds::NULL)),
    );

    pub const fn tagged(offset: u32, region: Region, ty: Type) -> Self {
        Self { offset, region, representation: Representation::Tagged, ty, makes_box: false }
    }

    pub const fn smi(offset: u32, region: Region, ty: Type) -> Self {
        Self { offset, region, representation: Representation::Smi, ty, makes_box: false }
    }

    pub const fn boxed(offset: u32, region: Region, makes_box: bool) -> Self {
        Self { offset, region, representation: Representation::Float64, ty: Type::NUMBER, makes_box }
    }

    pub const fn context_slot(slot: u16) -> Self {
        Self::tagged(
            layout::context::SLOTS + layout::WORD * slot as u32,
            Region::ContextSlot(slot),
            Type::ANY,
        )
    }
}

/// A load or a store, of a field or an element.
#[derive(Clone, Copy)]
pub struct SlotAccess {
    /// The original value of the object or the backing store.
    pub object: NodeId,
    pub place: Place,
    pub region: Region,
    /// What a store writes.
    pub stored: Option<NodeId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Offset(u32),
    /// An item of a backing store, at an index that is no constant.
    Index(NodeId),
}

impl Graph {
    pub fn slot_access(&self, node: NodeId) -> Option<SlotAccess> {
        let Operation::Slot(operation) = self[node].operation() else { return None };
        let field = |access: FieldAccess| (Place::Offset(access.offset), access.region);
        let item = |index| (self.place_of_item(index), Region::Elements);
        let (object, (place, region), stored) = match operation {
            SlotOp::LoadField { access, object } => (object, field(access), None),
            SlotOp::StoreField { access, object, value } => (object, field(access), Some(value)),
            SlotOp::LoadElement { elements, index, .. } => (elements, item(index), None),
            SlotOp::StoreElement { elements, index, value, .. } => (elements, item(index), Some(value)),
        };
        Some(SlotAccess { object: self.original(object), place, region, stored })
    }

    /// Items are numbered like words here, whatever their size, as an `Allocate`'s inputs are.
    fn place_of_item(&self, index: NodeId) -> Place {
        let index = self.original(index);
        let constant = self[index].ty.as_number().filter(|_| self[index].op.is_constant());
        match constant.filter(|number| (0.0..1e6).contains(number)) {
            Some(number) => Place::Offset(layout::fixed_array::ITEMS + layout::WORD * number as u32),
            None => Place::Index(index),
        }
    }
}

/// A kind of tagged value that machine code can test for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Class {
    Smi,
    /// Anything but a Smi.
    HeapObject,
    Number,
    String,
    InternalizedString,
    Symbol,
    BigInt,
    /// A BigInt that fits in 64 bits.
    BigInt64,
    Boolean,
    /// Null or undefined.
    Nullish,
    /// An object or a function.
    Receiver,
    Callable,
    Array,
    Generator,
    /// Null, or an object that is no function.
    TypeOfObject,
}

impl Class {
    /// The type of the values that pass the test.
    pub fn ty(self) -> Type {
        match self {
            Class::Smi => Type::SMI,
            Class::HeapObject => Type::VALUE,
            Class::Number => Type::NUMBER,
            Class::String | Class::InternalizedString => Type::STRING,
            Class::Symbol => Type::of(Kinds::SYMBOL),
            Class::BigInt => Type::of(Kinds::BIGINT),
            Class::BigInt64 => Type::of(Kinds::BIGINT64),
            Class::Boolean => Type::BOOLEAN,
            Class::Nullish => Type::of(Kinds::NULLISH),
            Class::Receiver => Type::RECEIVER,
            Class::Callable => Type::of(Kinds::FUNCTION),
            Class::Array | Class::Generator => Type::of(Kinds::OBJECT),
            Class::TypeOfObject => Type::of(Kinds::OBJECT | Kinds::NULL),
        }
    }

    /// Whether every value of [`Self::ty`] passes. Types do not say how a number or a string is stored.
    pub fn is_decided_by_type(self) -> bool {
        !matches!(self, Class::Smi | Class::HeapObject | Class::InternalizedString)
            && !self.is_kind_of_object()
    }

    /// Nor do they tell these from other objects.
    pub fn is_kind_of_object(self) -> bool {
        matches!(self, Class::Array | Class::Generator)
    }

    pub fn is_certain_for(self, ty: Type) -> bool {
        (self.is_decided_by_type() && ty.is(self.ty()))
            || (self == Class::HeapObject && !ty.overlaps(Type::SMI))
    }

    /// Why a `Check` for this class fails.
    pub fn reason(self) -> Reason {
        match self {
            Class::Smi => Reason::NotASmi,
            Class::HeapObject => Reason::Smi,
            Class::Number => Reason::NotAHeapNumber,
            Class::String => Reason::NotAString,
            Class::Symbol => Reason::NotASymbol,
            Class::Receiver => Reason::NotAJavaScriptObject,
            Class::Callable => Reason::WrongCallTarget,
            Class::BigInt64 => Reason::NotABigInt64,
            Class::InternalizedString
            | Class::BigInt
            | Class::Boolean
            | Class::Nullish
            | Class::Array
            | Class::Generator
            | Class::TypeOfObject => Reason::WrongInstanceType,
        }
    }
}

/// A few heap objects, usually shapes, in the order in which they were met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeSet {
    shapes: [Value; MAX_POLYMORPHISM],
    count: u8,
}

impl ShapeSet {
    pub const EMPTY: ShapeSet = ShapeSet { shapes: [Value(0); MAX_POLYMORPHISM], count: 0 };

    pub fn one(shape: Value) -> ShapeSet {
        let mut set = Self::EMPTY;
        (set.shapes[0], set.count) = (shape, 1);
        set
    }

    /// `None` if there are too many.
    pub fn collect(shapes: impl IntoIterator<Item = Value>) -> Option<ShapeSet> {
        let mut set = Self::EMPTY;
        for shape in shapes {
            if !set.contains(shape) {
                *set.shapes.get_mut(usize::from(set.count))? = shape;
                set.count += 1;
            }
        }
        Some(set)
    }

    pub fn as_slice(&self) -> &[Value] {
        &self.shapes[..usize::from(self.count)]
    }

    pub fn iter(self) -> impl Iterator<Item = Value> {
        self.shapes.into_iter().take(usize::from(self.count))
    }

    pub fn contains(self, shape: Value) -> bool {
        self.as_slice().contains(&shape)
    }

    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    pub fn is_subset(self, other: ShapeSet) -> bool {
        self.iter().all(|shape| other.contains(shape))
    }

    pub fn union(self, other: ShapeSet) -> Option<ShapeSet> {
        Self::collect(self.iter().chain(other.iter()))
    }

    pub fn intersect(self, other: ShapeSet) -> ShapeSet {
        Self::collect(self.iter().filter(|&shape| other.contains(shape))).unwrap_or(self)
    }
}
