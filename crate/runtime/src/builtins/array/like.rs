//! Any object with a length, handled one property at a time. A length can be 2^53 - 1
//! without a single element, so runs of holes are skipped, and each step heeds the time limit.

use super::checked_length;
use crate::builtins::support::{MAX_SAFE_INTEGER, require_receiver};
use crate::objects::Direction;
use crate::{Arguments, Attributes, Result, Value, Vm};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct ArrayLike {
    pub object: Value,
    /// As it was when the method began.
    pub length: u64,
}

impl ArrayLike {
    #[inline]
    pub fn of_this(vm: &mut Vm, call: &Arguments) -> Result<ArrayLike> {
        if vm.is_array(call.this) {
            let length = vm.array_length(call.this);
            vm.poll_for_at_most(length)?;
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
    #[inline]
    pub fn is_fast(self, vm: &Vm) -> bool {
        vm.is_fast_array(self.object) && u64::from(vm.array_length(self.object)) == self.length
    }

    #[inline]
    pub fn get(self, vm: &mut Vm, index: u64) -> Result<Value> {
        vm.poll()?;
        if let Some(item) =
            u32::try_from(index).ok().and_then(|index| vm.get_plain_element(self.object, index))
        {
            return Ok(vm.root(item));
        }
        let key = vm.index_key(index)?;
        vm.get(self.object, key)
    }

    /// The element, or `None` for a hole.
    pub fn find(self, vm: &mut Vm, index: u64) -> Result<Option<Value>> {
        vm.poll()?;
        let key = vm.index_key(index)?;
        if vm.has(self.object, key)? { vm.get(self.object, key).map(Some) } else { Ok(None) }
    }

    /// Takes the next element, with its index, off one end of the range.
    pub fn next(
        self,
        vm: &mut Vm,
        range: &mut Range<u64>,
        direction: Direction,
    ) -> Result<Option<(u64, Value)>> {
        if direction == Direction::Up
            && !range.is_empty()
            && let (true, Ok(index)) = (vm.is_fast_array(self.object), u32::try_from(range.start))
            && let element = vm.array_element(self.object, index)?
            && element != Value::HOLE
        {
            vm.poll()?;
            range.start += 1;
            return Ok(Some((index.into(), vm.root(element))));
        }
        while let Some(index) = self.next_index(vm, range, direction)? {
            if let Some(element) = self.find(vm, index)? {
                return Ok(Some((index, element)));
            }
        }
        Ok(None)
    }

    /// The same for an index that is not known to be a hole.
    pub fn next_index(
        self,
        vm: &mut Vm,
        range: &mut Range<u64>,
        direction: Direction,
    ) -> Result<Option<u64>> {
        let index = vm.next_index(self.object, range.clone(), direction)?;
        *range = index.map_or(0..0, |index| direction.after(range.clone(), index));
        Ok(index)
    }

    pub fn delete_range(self, vm: &mut Vm, mut range: Range<u64>, direction: Direction) -> Result<()> {
        while let Some(index) = self.next_index(vm, &mut range, direction)? {
            self.put(vm, index, None)?;
        }
        Ok(())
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
        let (mut offsets, direction) = (0..count, if backward { Direction::Down } else { Direction::Up });
        loop {
            let source = |vm: &mut Vm, part: Range<u64>| self.next_offset(vm, from, part, direction);
            let target = |vm: &mut Vm, part: Range<u64>| self.next_offset(vm, to, part, direction);
            let Some(offset) = first_of_either(vm, offsets.clone(), direction, [&source, &target])? else {
                return Ok(());
            };
            offsets = direction.after(offsets, offset);
            let element = self.find(vm, from + offset)?;
            self.put(vm, to + offset, element)?;
        }
    }

    fn next_offset(
        self,
        vm: &mut Vm,
        base: u64,
        offsets: Range<u64>,
        direction: Direction,
    ) -> Result<Option<u64>> {
        Ok(vm
            .next_index(self.object, base + offsets.start..base + offsets.end, direction)?
            .map(|index| index - base))
    }

    /// Defines the elements in `range` on `target` from `start` on, leaving out holes.
    pub fn copy_to(self, vm: &mut Vm, mut range: Range<u64>, target: ArrayLike, start: u64) -> Result<()> {
        let first = range.start;
        while let Some((index, element)) = self.next(vm, &mut range, Direction::Up)? {
            target.define(vm, start + index - first, element)?;
        }
        Ok(())
    }

    pub fn set_length(self, vm: &mut Vm, length: u64) -> Result<Value> {
        let length = vm.number(length as f64)?;
        vm.set(self.object, vm.names.length, length)?;
        Ok(length)
    }
}

type Search<'a> = &'a dyn Fn(&mut Vm, Range<u64>) -> Result<Option<u64>>;

/// The earliest that either search finds. They look through ever larger parts of the range, so that
/// one of them does not cross a long run of holes again for each element that the other finds.
pub fn first_of_either(
    vm: &mut Vm,
    range: Range<u64>,
    direction: Direction,
    [first, second]: [Search; 2],
) -> Result<Option<u64>> {
    let mut reach = 1;
    loop {
        let part = match direction {
            Direction::Up => range.start..range.end.min(range.start + reach),
            Direction::Down => range.end.saturating_sub(reach).max(range.start)..range.end,
        };
        let found = first(vm, part.clone())?;
        let earlier = second(vm, found.map_or(part.clone(), |index| direction.before(part.clone(), index)))?;
        if found.is_some() || earlier.is_some() || part == range {
            return Ok(earlier.or(found));
        }
        reach *= 4;
    }
}

#[inline]
pub fn check_growth(vm: &mut Vm, length: u64) -> Result<u64> {
    if length > MAX_SAFE_INTEGER { Err(vm.type_error("Invalid array length")) } else { Ok(length) }
}
