//! Any object with a length, handled one property at a time. Each step heeds the time limit,
//! since a length can be 2^53 - 1 without a single element.

use super::checked_length;
use crate::builtins::support::{MAX_SAFE_INTEGER, require_receiver};
use crate::{Arguments, Attributes, Result, Value, Vm};

#[derive(Clone, Copy)]
pub struct ArrayLike {
    pub object: Value,
    /// As it was when the method began.
    pub length: u64,
}

impl ArrayLike {
    pub fn of_this(vm: &mut Vm, call: &Arguments) -> Result<ArrayLike> {
        if vm.is_array(call.this) {
            let length = vm.array_length(call.this);
            vm.poll_for_pass(length)?;
            return Ok(ArrayLike { object: call.this, length: length.into() });
        }
        let receiver = require_receiver(vm, call)?;
        ArrayLike::of(vm, receiver)
    }

    pub fn of(vm: &mut Vm, value: Value) -> Result<ArrayLike> {
        let object = vm.to_object(value)?;
        Ok(ArrayLike { object, length: vm.length_of(object)? })
    }

    /// Makes the result of a method. A plain array starts empty, so that appending keeps it packed.
    pub fn construct(vm: &mut Vm, species: Option<Value>, length: u64) -> Result<ArrayLike> {
        let object = match species {
            Some(species) => {
                let length = vm.number(length as f64)?;
                vm.construct(species, &[length], species)?
            }
            None => {
                checked_length(vm, length as f64)?;
                vm.new_array(&[])?
            }
        };
        Ok(ArrayLike { object, length })
    }

    /// Whether it is a fast array, and converting the arguments has not changed its length.
    pub fn is_fast(self, vm: &Vm) -> bool {
        vm.is_fast_array(self.object) && u64::from(vm.array_length(self.object)) == self.length
    }

    pub fn get(self, vm: &mut Vm, index: u64) -> Result<Value> {
        vm.poll()?;
        let key = vm.index_key(index)?;
        vm.get(self.object, key)
    }

    /// The element, or `None` for a hole.
    pub fn find(self, vm: &mut Vm, index: u64) -> Result<Option<Value>> {
        vm.poll()?;
        let key = vm.index_key(index)?;
        if vm.has(self.object, key)? { vm.get(self.object, key).map(Some) } else { Ok(None) }
    }

    /// Assigns the element, or deletes it for `None`.
    pub fn put(self, vm: &mut Vm, index: u64, element: Option<Value>) -> Result<()> {
        vm.poll()?;
        let key = vm.index_key(index)?;
        match element {
            Some(element) => vm.set(self.object, key, element),
            None => vm.delete(self.object, key, true).map(drop),
        }
    }

    pub fn define(self, vm: &mut Vm, index: u64, element: Value) -> Result<()> {
        if vm.is_fast_array(self.object) && index == u64::from(vm.array_length(self.object)) {
            return vm.array_push(self.object, element);
        }
        let key = vm.index_key(index)?;
        vm.define_value(self.object, key, element, Attributes::ALL)
    }

    /// Copies elements and holes within the object, in the order that is safe if they overlap.
    pub fn shift_elements(self, vm: &mut Vm, from: u64, to: u64, count: u64, backward: bool) -> Result<()> {
        (0..count).try_for_each(|step| {
            let offset = if backward { count - 1 - step } else { step };
            let element = self.find(vm, from + offset)?;
            self.put(vm, to + offset, element)
        })
    }

    /// Defines the elements in `range` on `target` from `start` on, leaving out holes.
    pub fn copy_to(
        self,
        vm: &mut Vm,
        range: std::ops::Range<u64>,
        target: ArrayLike,
        start: u64,
    ) -> Result<()> {
        (start..).zip(range).try_for_each(|(to, from)| match self.find(vm, from)? {
            Some(element) => target.define(vm, to, element),
            None => Ok(()),
        })
    }

    pub fn set_length(self, vm: &mut Vm, length: u64) -> Result<Value> {
        let length = vm.number(length as f64)?;
        vm.set(self.object, vm.names.length, length)?;
        Ok(length)
    }
}

pub fn check_growth(vm: &mut Vm, length: u64) -> Result<u64> {
    if length > MAX_SAFE_INTEGER { Err(vm.type_error("Invalid array length")) } else { Ok(length) }
}
