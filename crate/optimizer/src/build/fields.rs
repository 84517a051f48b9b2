//! Reading and writing a field whose place is known, by what it has held so far.
//!
//! What the runtime watches needs no guard. With `const mixer = { gain: 3 }`:
//!
//! ```text
//! CheckMaps mixer                 (gone: no object has ever left that shape)
//! v1 = LoadField mixer.gain       (gone: no object's `gain` has had a second value)
//! NumberMultiply x, v1            NumberMultiply x, 3
//! ```

use super::Builder;
use crate::ir::{Class, FieldAccess, MapCheck, NodeId, Op, Region};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_heap::layout::{SHAPE, object};
use bailout_speculation::{Assumption, Field, FieldRepresentation};

impl Builder<'_, '_> {
    /// The shape that an object has for as long as that stays stable, if any.
    pub(super) fn stable_shape(&self, object: NodeId) -> Option<Value> {
        let shape = self.shape_of_constant(object).or(self.classes.get(&self.original(object)).copied())?;
        self.compilation.broker.holds(Assumption::StableShape { shape }).then_some(shape)
    }

    /// The value of a constant field, if the object is known and has the shape right now.
    pub(super) fn constant_field(&mut self, object: NodeId, shape: Value, field: Field) -> Option<Value> {
        let has_shape = field.ty.is_constant && self.shape_of_constant(object) == Some(shape);
        let object = self.heap_constant(object).filter(|_| has_shape)?;
        let broker = &mut *self.compilation.broker;
        let storage = if field.in_object { object } else { broker.read_field(object, object::PROPERTIES) };
        let value = broker.read_field(storage, field.offset);
        // The code must not keep the field's own box.
        if field.ty.is_boxed() { broker.tag_number(broker.number(value)?) } else { Some(value) }
    }

    pub(super) fn load_field(&mut self, object: NodeId, field: Field, key: Value) -> NodeId {
        let storage = self.storage(object, field);
        let value = self.emit(Op::LoadField(field_access(field, key, false)), &[storage]);
        if let Some(shape) = field.ty.class {
            self.note_class(value, shape);
        }
        value
    }

    /// The value had this shape when it was stored where it has just been loaded from.
    pub(super) fn note_class(&mut self, value: NodeId, shape: Value) {
        self.classes.insert(value, shape);
        if self.stable_shape(value).is_some() {
            self.compilation.assume(Assumption::StableShape { shape }, self.site());
        }
    }

    /// Makes sure that the field can take the value as it is.
    pub(super) fn check_stored(&mut self, value: NodeId, field: Field) -> NodeId {
        match (field.ty.representation, field.ty.class) {
            (FieldRepresentation::Smi, _) => self.check(value, Class::Smi),
            (FieldRepresentation::Double, _) => self.speculate_number(value),
            (FieldRepresentation::HeapObject, Some(class)) => {
                self.check_maps(value, &[class], MapCheck::Stored)
            }
            (FieldRepresentation::HeapObject, None) if !Class::HeapObject.is_certain_for(self.ty(value)) => {
                self.guard(Op::Check(Class::HeapObject), &[value])
            }
            (FieldRepresentation::HeapObject | FieldRepresentation::Tagged, _) => value,
        }
    }

    pub(super) fn store_field(
        &mut self,
        object: NodeId,
        field: Field,
        key: Value,
        value: NodeId,
        is_new: bool,
    ) {
        let storage = self.storage(object, field);
        self.emit(Op::StoreField(field_access(field, key, is_new)), &[storage, value]);
    }

    fn shape_of_constant(&self, object: NodeId) -> Option<Value> {
        let constant = self.heap_constant(object).filter(|_| self.ty(object).is(Type::RECEIVER))?;
        Some(self.compilation.broker.read_field(constant, SHAPE))
    }

    fn storage(&mut self, object: NodeId, field: Field) -> NodeId {
        if field.in_object { object } else { self.emit(Op::LoadField(FieldAccess::PROPERTIES), &[object]) }
    }
}

fn field_access(field: Field, key: Value, is_new: bool) -> FieldAccess {
    let region = Region::Property(key);
    match field.ty.representation {
        FieldRepresentation::Smi => FieldAccess::smi(field.offset, region, Type::SMI),
        FieldRepresentation::Double => FieldAccess::boxed(field.offset, region, is_new),
        _ if field.ty.class.is_some() => FieldAccess::tagged(field.offset, region, Type::of(Kinds::OBJECT)),
        FieldRepresentation::HeapObject | FieldRepresentation::Tagged => {
            FieldAccess::tagged(field.offset, region, Type::VALUE)
        }
    }
}
