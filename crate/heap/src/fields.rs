//! What a field has held so far, and how that decides the way it is stored.
//!
//! A field of doubles points to a heap number that no one else has. A store overwrites that *box*
//! and so allocates nothing; a load must copy it.

use crate::layout::{InstanceType, heap_number, object};
use crate::{Address, Allocation, Heap, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    /// Whether it is in the object or in its property array.
    pub in_object: bool,
    /// From the start of whichever holds it.
    pub offset: u32,
    pub ty: FieldType,
}

/// Going from `Smi` to `Double` deprecates the shape; going to `Tagged` keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldRepresentation {
    Smi,
    /// Any number, in a box.
    Double,
    /// Anything but a Smi.
    HeapObject,
    Tagged,
}

/// What is true of a field in all the objects that have it. It only ever widens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldType {
    pub representation: FieldRepresentation,
    /// The shape that every value had when it was stored.
    pub class: Option<Value>,
    /// Nothing has been stored since the first value.
    pub is_constant: bool,
}

impl FieldType {
    pub const ANY: FieldType =
        FieldType { representation: FieldRepresentation::Tagged, class: None, is_constant: false };

    #[inline]
    pub fn is_boxed(self) -> bool {
        self.representation == FieldRepresentation::Double
    }

    /// The narrowest type that covers both.
    pub fn join(self, other: FieldType) -> FieldType {
        use FieldRepresentation::{Double, Smi, Tagged};
        let representation = match (self.representation, other.representation) {
            (left, right) if left == right => left,
            (Smi, Double) | (Double, Smi) => Double,
            _ => Tagged,
        };
        FieldType {
            representation,
            class: self.class.filter(|_| self.class == other.class),
            is_constant: self.is_constant && other.is_constant,
        }
    }
}

impl Heap {
    /// Whether the value can be stored without widening the type, constness apart.
    #[inline]
    pub fn fits(&self, ty: FieldType, value: Value) -> bool {
        match ty.representation {
            FieldRepresentation::Smi => value.is_smi(),
            FieldRepresentation::Double => self.shape_of(value) == Value::HEAP_NUMBER_SHAPE,
            FieldRepresentation::HeapObject => {
                !value.is_smi() && ty.class.is_none_or(|class| self.shape_of(value) == class)
            }
            FieldRepresentation::Tagged => true,
        }
    }

    /// The type of a field that has held only this value.
    pub fn type_of_value(&self, value: Value) -> FieldType {
        let shape = self.shape_of(value);
        let representation = match shape {
            _ if value.is_smi() => FieldRepresentation::Smi,
            Value::HEAP_NUMBER_SHAPE => FieldRepresentation::Double,
            _ => FieldRepresentation::HeapObject,
        };
        let is_class = self.type_in(shape) != InstanceType::Function && self.shape(shape).is_stable();
        FieldType { representation, class: is_class.then_some(shape), is_constant: true }
    }

    #[inline(always)]
    pub fn field_address(&self, object: Value, field: Field) -> Address {
        if field.in_object { object } else { self.field(object, object::PROPERTIES) }.field(field.offset)
    }

    #[inline(always)]
    pub fn load_field(&mut self, object: Value, field: Field) -> Allocation {
        let stored = self.memory.read(self.field_address(object, field));
        if field.ty.is_boxed() { self.copy_number(stored) } else { Ok(stored) }
    }

    /// Gives a field its first value, which fits it.
    #[inline(always)]
    pub fn initialize_field(&mut self, object: Value, field: Field, value: Value) -> Allocation<()> {
        let stored = if field.ty.is_boxed() { self.copy_number(value)? } else { value };
        self.memory.write(self.field_address(object, field), stored);
        Ok(())
    }

    /// Gives it a later one.
    #[inline(always)]
    pub fn overwrite_field(&mut self, object: Value, field: Field, value: Value) {
        let address = self.field_address(object, field);
        if field.ty.is_boxed() {
            let number = self.as_number(value).unwrap_or(f64::NAN);
            self.memory.write_f64(self.memory.read(address).field(heap_number::VALUE), number);
        } else {
            self.memory.write(address, value);
        }
    }

    /// Gives each field of doubles a box of its own, after plain numbers were written to an object.
    pub fn box_doubles(&mut self, object: Value) -> Allocation<()> {
        let shape = self.shape_of(object);
        for (_, entry) in self.shape(shape).entries() {
            let field = self.field_of(shape, entry);
            if field.ty.is_boxed() {
                self.initialize_field(object, field, self.memory.read(self.field_address(object, field)))?;
            }
        }
        Ok(())
    }

    /// Always a heap number, as in V8: that is how the code after a load learns that the field holds doubles.
    #[inline]
    pub fn copy_number(&mut self, number: Value) -> Allocation {
        self.new_heap_number(self.as_number(number).unwrap_or(f64::NAN))
    }
}
