//! Arguments objects, and lists of arguments.

use crate::{Attributes, ElementsKind, InstanceType, Key, Result, Value, Vm};
use bailout_heap::layout::{WORD, object};
use bailout_heap::{Edge, FieldType, Root};

/// More would not fit on the stack.
const MAX_ARGUMENTS: u64 = 1 << 20;

impl Vm {
    pub fn list_from_array_like(&mut self, object: Value) -> Result<Vec<Value>> {
        let length = match self.plain_arguments_length(object) {
            Some(length) => length.into(),
            None if self.is_receiver(object) => self.length_of(object)?,
            None => return Err(self.type_error("CreateListFromArrayLike called on non-object")),
        };
        if length > MAX_ARGUMENTS {
            return Err(self.stack_overflow());
        }
        let (store, kind) = (self.elements(object), self.elements_kind(object));
        let stored = if kind.is_fast() && !kind.holds_doubles() {
            self.elements_end(object).min(length as u32)
        } else {
            0
        };
        let mut list = Vec::with_capacity(length as usize);
        list.extend(
            (0..stored).map(|index| self.heap.item(store, index)).take_while(|&item| item != Value::HOLE),
        );
        self.roots.extend_from_slice(&list);
        for index in list.len() as u32..length as u32 {
            list.push(self.get(object, Key::Index(index))?);
        }
        Ok(list)
    }

    /// With no `callee`, it is the strict kind.
    #[inline]
    pub(crate) fn new_arguments(&mut self, callee: Option<Value>, values: &[Value]) -> Result<Value> {
        let store = self.new_elements(ElementsKind::HoleyObject, values.len() as u32)?;
        for (index, &value) in (0..).zip(values) {
            self.heap.set_item(store, index, value);
        }
        let arguments =
            self.new_object_of_shape(self.realm.arguments_shapes[usize::from(callee.is_none())])?;
        self.heap.set_field(arguments, object::ELEMENTS, store);
        let [iterator, forbidden] = self.realm.arguments_fields;
        for (index, field) in
            (0..).zip([Value::smi(values.len() as i32), callee.unwrap_or(forbidden), iterator])
        {
            self.heap.set_field(arguments, object::HEADER_SIZE + index * WORD, field);
        }
        Ok(arguments)
    }

    pub(crate) fn create_arguments_shapes(&mut self) -> Result<()> {
        let iterator = self.get(self.realm.array_prototype, self.names.iterator)?;
        let forbidden = [self.realm.throw_type_error; 2];
        self.realm.arguments_fields = [iterator, self.make(|heap| heap.new_fixed_array(&forbidden))?];
        for (index, callee) in [Attributes::HIDDEN, Attributes::ACCESSOR].into_iter().enumerate() {
            let mut shape =
                self.root_shape(Root::new(InstanceType::Arguments, self.realm.object_prototype, 3))?;
            let names = [self.names.length, self.names.callee, self.names.iterator];
            for (key, attributes) in names.into_iter().zip([Attributes::HIDDEN, callee, Attributes::HIDDEN]) {
                let accessors =
                    if attributes == Attributes::ACCESSOR { forbidden } else { [Value::UNDEFINED; 2] };
                let edge = Edge { key: key.name(), attributes, accessors };
                shape = self.make(|heap| heap.transition(shape, edge, FieldType::ANY))?;
            }
            self.realm.arguments_shapes[index] = shape;
        }
        Ok(())
    }

    /// Whether an arguments object can be spread without its iterator. Optimized code does so too.
    pub(crate) fn is_plain_arguments(&self, value: Value) -> bool {
        self.plain_arguments_length(value).is_some()
            && self.assumptions.array_iteration
            && self.heap.field(value, object::HEADER_SIZE + 2 * WORD) == self.realm.arguments_fields[0]
    }

    fn plain_arguments_length(&self, object: Value) -> Option<u32> {
        let is_plain = self.realm.arguments_shapes.contains(&self.shape_of(object));
        self.heap.field(object, object::HEADER_SIZE).as_smi().filter(|_| is_plain)?.try_into().ok()
    }
}
