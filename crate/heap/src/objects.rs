//! Making and reading the simple kinds of object.

use crate::layout::{ElementsKind, InstanceType, SHAPE, WORD, fixed_array, heap_number, object, shape};
use crate::{Address, Allocation, Heap, Value};

impl Heap {
    #[inline(always)]
    pub fn field(&self, object: Value, offset: u32) -> Value {
        self.memory.read(object.field(offset))
    }

    #[inline(always)]
    pub fn set_field(&mut self, object: Value, offset: u32, value: Value) {
        self.memory.write(object.field(offset), value);
    }

    /// A field that holds a Smi that is not negative.
    #[inline(always)]
    pub fn count(&self, object: Value, offset: u32) -> u32 {
        self.field(object, offset).0 >> 1
    }

    /// A Smi counts as a heap number.
    #[inline(always)]
    pub fn shape_of(&self, value: Value) -> Value {
        if value.is_smi() { Value::HEAP_NUMBER_SHAPE } else { self.field(value, SHAPE) }
    }

    #[inline(always)]
    pub fn instance_type(&self, value: Value) -> InstanceType {
        self.type_in(self.shape_of(value))
    }

    #[inline(always)]
    pub fn type_in(&self, shape: Value) -> InstanceType {
        InstanceType::from_repr(self.memory.read_u8(shape.field(shape::INSTANCE_TYPE)))
            .unwrap_or(InstanceType::Oddball)
    }

    #[inline(always)]
    pub fn kind_in(&self, shape: Value) -> ElementsKind {
        ElementsKind::from_repr(self.memory.read_u8(shape.field(shape::ELEMENTS_KIND)))
            .unwrap_or(ElementsKind::Sparse)
    }

    #[inline(always)]
    pub fn instance_size(&self, shape: Value) -> u32 {
        self.memory.read_u16(shape.field(shape::INSTANCE_SIZE)).into()
    }

    #[inline(always)]
    pub fn as_number(&self, value: Value) -> Option<f64> {
        match value.as_smi() {
            Some(integer) => Some(integer.into()),
            None if self.field(value, SHAPE) == Value::HEAP_NUMBER_SHAPE => {
                Some(self.memory.read_f64(value.field(heap_number::VALUE)))
            }
            None => None,
        }
    }

    /// A Smi if the number fits one.
    #[inline]
    pub fn new_number(&mut self, number: f64) -> Allocation {
        if let Some(smi) = Value::exact_smi(number) {
            return Ok(smi);
        }
        self.new_heap_number(number)
    }

    #[inline]
    pub fn new_heap_number(&mut self, number: f64) -> Allocation {
        let boxed = self.allocate(heap_number::SIZE)?;
        self.set_field(boxed, SHAPE, Value::HEAP_NUMBER_SHAPE);
        self.memory.write_f64(boxed.field(heap_number::VALUE), number);
        Ok(boxed)
    }

    /// A receiver with no elements, whose other words hold undefined.
    #[inline]
    pub fn new_object(&mut self, shape: Value) -> Allocation {
        let size = self.instance_size(shape).max(object::HEADER_SIZE);
        let object = self.allocate(size)?;
        self.set_field(object, SHAPE, shape);
        self.set_field(object, object::PROPERTIES, Value::EMPTY_FIXED_ARRAY);
        self.set_field(object, object::ELEMENTS, Value::EMPTY_FIXED_ARRAY);
        self.memory.fill(
            object.field(object::HEADER_SIZE),
            (size - object::HEADER_SIZE) / WORD,
            Value::UNDEFINED,
        );
        Ok(object)
    }

    /// A fixed array, double array or context full of holes, or zeroed bytes.
    #[inline]
    pub fn new_store(&mut self, shape: Value, capacity: u32) -> Allocation {
        let item_size = match shape {
            Value::DOUBLE_ARRAY_SHAPE => 8,
            Value::BYTES_SHAPE => 1,
            _ => WORD,
        };
        let length = capacity.saturating_mul(item_size);
        let store = self.allocate(length.saturating_add(fixed_array::ITEMS))?;
        self.set_field(store, SHAPE, shape);
        self.set_field(store, fixed_array::CAPACITY, Value::smi(capacity as i32));
        let items = store.field(fixed_array::ITEMS);
        match shape {
            // Both halves of the hole's NaN are the same.
            Value::DOUBLE_ARRAY_SHAPE => {
                self.memory.fill(items, capacity * 2, Value(fixed_array::HOLE_NAN as u32))
            }
            Value::BYTES_SHAPE => self.memory.bytes_mut(items, length).fill(0),
            _ => self.memory.fill(items, capacity, Value::HOLE),
        }
        Ok(store)
    }

    /// Drops a store's first items by moving its header past them. Nothing may use the old store again.
    pub fn trim_store(&mut self, store: Value, count: u32, item_size: u32) -> Value {
        let (shape, capacity) = (self.field(store, SHAPE), self.capacity(store).saturating_sub(count));
        let trimmed = Value(store.0.wrapping_add(count.wrapping_mul(item_size)));
        self.set_field(trimmed, SHAPE, shape);
        self.set_field(trimmed, fixed_array::CAPACITY, Value::smi(capacity as i32));
        trimmed
    }

    #[inline]
    pub fn new_fixed_array(&mut self, values: &[Value]) -> Allocation {
        let count = values.len() as u32;
        let array = self.allocate(count.saturating_mul(WORD).saturating_add(fixed_array::ITEMS))?;
        self.set_field(array, SHAPE, Value::FIXED_ARRAY_SHAPE);
        self.set_field(array, fixed_array::CAPACITY, Value::smi(count as i32));
        for (index, &value) in (0..).zip(values) {
            self.set_item(array, index, value);
        }
        Ok(array)
    }

    #[inline(always)]
    pub fn capacity(&self, store: Value) -> u32 {
        self.count(store, fixed_array::CAPACITY)
    }

    #[inline(always)]
    pub fn item_address(store: Value, index: u32, item_size: u32) -> Address {
        store.field(fixed_array::ITEMS.wrapping_add(index.wrapping_mul(item_size)))
    }

    #[inline(always)]
    pub fn item(&self, array: Value, index: u32) -> Value {
        self.memory.read(Self::item_address(array, index, WORD))
    }

    #[inline(always)]
    pub fn set_item(&mut self, array: Value, index: u32, value: Value) {
        self.memory.write(Self::item_address(array, index, WORD), value);
    }

    /// `None` for the hole.
    #[inline(always)]
    pub fn double_item(&self, array: Value, index: u32) -> Option<f64> {
        let bits = self.memory.read_u64(Self::item_address(array, index, 8));
        (bits >> 32 != fixed_array::HOLE_NAN >> 32).then_some(f64::from_bits(bits))
    }

    #[inline(always)]
    pub fn set_double_item(&mut self, array: Value, index: u32, number: Option<f64>) {
        let bits = match number {
            None => fixed_array::HOLE_NAN,
            // A NaN from a typed array could have the hole's bits.
            Some(number) if number.is_nan() => f64::NAN.to_bits(),
            Some(number) => number.to_bits(),
        };
        self.memory.write_u64(Self::item_address(array, index, 8), bits);
    }

    pub(crate) fn write_fixed_objects(&mut self) {
        for (oddball, number) in [
            (Value::UNDEFINED, f64::NAN),
            (Value::NULL, 0.0),
            (Value::FALSE, 0.0),
            (Value::TRUE, 1.0),
            (Value::HOLE, f64::NAN),
            (Value::EXCEPTION, f64::NAN),
            (Value::OPTIMIZED_OUT, f64::NAN),
        ] {
            self.set_field(oddball, SHAPE, Value::ODDBALL_SHAPE);
            self.memory.write_f64(oddball.field(heap_number::VALUE), number);
        }
        self.set_field(Value::EMPTY_FIXED_ARRAY, SHAPE, Value::FIXED_ARRAY_SHAPE);
        for (fixed, instance_type) in [
            (Value::HEAP_NUMBER_SHAPE, InstanceType::HeapNumber),
            (Value::FIXED_ARRAY_SHAPE, InstanceType::FixedArray),
            (Value::DOUBLE_ARRAY_SHAPE, InstanceType::DoubleArray),
            (Value::CONTEXT_SHAPE, InstanceType::Context),
            (Value::INTERNALIZED_STRING_SHAPE, InstanceType::InternalizedString),
            (Value::FLAT_STRING_SHAPE, InstanceType::FlatString),
            (Value::SLICED_STRING_SHAPE, InstanceType::SlicedString),
            (Value::ROPE_SHAPE, InstanceType::Rope),
            (Value::SYMBOL_SHAPE, InstanceType::Symbol),
            (Value::ODDBALL_SHAPE, InstanceType::Oddball),
            (Value::SHAPE_SHAPE, InstanceType::Shape),
            (Value::CELL_SHAPE, InstanceType::Cell),
            (Value::SHARED_FUNCTION_SHAPE, InstanceType::SharedFunction),
            (Value::BYTES_SHAPE, InstanceType::Bytes),
            (Value::HOST_DATA_SHAPE, InstanceType::HostData),
            (Value::BIGINT64_SHAPE, InstanceType::BigInt),
            (Value::BIGINT_SHAPE, InstanceType::BigInt),
        ] {
            self.set_field(fixed, SHAPE, Value::SHAPE_SHAPE);
            self.memory.write_u8(fixed.field(shape::INSTANCE_TYPE), instance_type as u8);
            self.memory.write_u8(fixed.field(shape::ELEMENTS_KIND), ElementsKind::Sparse as u8);
            self.set_field(fixed, shape::PROTOTYPE, Value::NULL);
            self.memory.write_u32(fixed.field(shape::INDEX), u32::MAX);
        }
    }
}
