//! Finds the objects of a finished run, so that the report can show one of each shape.
//!
//! The heap keeps no list of its objects, and dead ones lie between them. So only memory that is known
//! to be intact is searched: what the last collection kept, and what has been filled since.

use crate::address_space::{Address, HEAP};
use crate::layout::{ALIGNMENT, SHAPE, object};
use crate::{Heap, Mode, Value};

/// Of the new objects, and again of the old ones.
const MOST_BYTES_SEARCHED: u32 = 8 << 20;

impl Heap {
    /// Objects, arrays and functions, the newest first. A large heap is searched only in part.
    pub fn receivers(&self) -> impl Iterator<Item = Value> {
        let objects_in =
            |span: std::ops::Range<Address>| span.step_by(ALIGNMENT as usize).map(Value::object_at);
        let most = (MOST_BYTES_SEARCHED / ALIGNMENT) as usize;
        let new = self.filled_spans().rev().flat_map(move |span| objects_in(span).rev()).take(most);
        let old = objects_in(HEAP.start..self.marks.end()).take(most).filter(|&object| self.survived(object));
        new.chain(old).filter(|&object| self.starts_receiver(object))
    }

    /// Other words can hold a shape too, but they are not followed by two backing stores.
    fn starts_receiver(&self, object: Value) -> bool {
        let is_a = |value: Value, shape: Value| !value.is_smi() && self.field(value, SHAPE) == shape;
        let shape = self.field(object, SHAPE);
        let elements = self.field(object, object::ELEMENTS);
        is_a(shape, Value::SHAPE_SHAPE)
            && self.type_in(shape).is_receiver()
            && self.shape(shape).mode != Mode::Table
            && is_a(self.field(object, object::PROPERTIES), Value::FIXED_ARRAY_SHAPE)
            && [Value::FIXED_ARRAY_SHAPE, Value::DOUBLE_ARRAY_SHAPE, Value::HOST_DATA_SHAPE]
                .iter()
                .any(|&store| is_a(elements, store))
    }
}
