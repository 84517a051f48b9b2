//! Strings: flat ones, slices of those, ropes, and the table of internalized ones.

use crate::address_space::CHARACTER_STRINGS;
use crate::layout::{SHAPE, WORD, string};
use crate::{Address, Allocation, Heap, Memory, Value};

const FLATTENED: Value = Value::smi(0);

impl Heap {
    pub fn new_string(&mut self, units: &[u16]) -> Allocation {
        if let &[unit] = units
            && let Some(character) = self.character_string(unit)
        {
            return Ok(character);
        }
        self.copy_string(units)
    }

    #[inline(always)]
    pub fn character_string(&self, unit: u16) -> Option<Value> {
        (unit < 256).then(|| self.memory.read(CHARACTER_STRINGS.start + u32::from(unit) * WORD))
    }

    #[inline(always)]
    pub fn string_length(&self, string: Value) -> u32 {
        self.count(string, string::LENGTH)
    }

    /// The code units of a string that is no rope.
    #[inline(always)]
    pub fn units(&self, flat: Value) -> &[u16] {
        units_in(&self.memory, flat)
    }

    /// The string itself, or what a rope has been flattened to.
    #[inline(always)]
    pub fn as_flat(&self, string: Value) -> Option<Value> {
        if self.field(string, SHAPE) != Value::ROPE_SHAPE {
            return Some(string);
        }
        (self.field(string, string::RIGHT) == FLATTENED).then(|| self.field(string, string::LEFT))
    }

    /// Up to `limit` code units of any string, read without changing it.
    pub fn read_units(&self, string: Value, limit: usize) -> Vec<u16> {
        let limit = limit.min(self.string_length(string) as usize);
        let (mut units, mut pending) = (Vec::new(), vec![string]);
        // A rope has fewer inner nodes than code units, which bounds the walk of a damaged one.
        for _ in 0..self.string_length(string).saturating_mul(2) {
            let Some(piece) = pending.pop().filter(|_| units.len() < limit) else { break };
            match self.as_flat(piece) {
                Some(flat) => {
                    let all = self.units(flat);
                    units.extend_from_slice(&all[..all.len().min(limit - units.len())]);
                }
                None => pending.extend([self.field(piece, string::RIGHT), self.field(piece, string::LEFT)]),
            }
        }
        units
    }

    /// The caller has checked that the result is not too long.
    pub fn concat(&mut self, left: Value, right: Value) -> Allocation {
        let (left_length, right_length) = (self.string_length(left), self.string_length(right));
        let length = left_length.saturating_add(right_length);
        if left_length == 0 || right_length == 0 {
            return Ok(if left_length == 0 { right } else { left });
        }
        if length < string::SHORTEST_ROPE
            && let (Some(left), Some(right)) = (self.as_flat(left), self.as_flat(right))
        {
            let flat = self.allocate_string(length)?;
            self.copy_units(left, 0, flat, 0, left_length);
            self.copy_units(right, 0, flat, left_length, right_length);
            return Ok(flat);
        }
        let rope = self.allocate(string::ROPE_SIZE)?;
        self.set_field(rope, SHAPE, Value::ROPE_SHAPE);
        self.set_field(rope, string::LENGTH, Value::smi(length as i32));
        self.set_field(rope, string::LEFT, left);
        self.set_field(rope, string::RIGHT, right);
        Ok(rope)
    }

    #[inline]
    pub fn flatten(&mut self, string: Value) -> Allocation {
        match self.as_flat(string) {
            Some(flat) => Ok(flat),
            None => self.flatten_rope(string),
        }
    }

    pub fn substring(&mut self, flat: Value, start: u32, length: u32) -> Allocation {
        if length == 1
            && let Some(&unit) = self.units(flat).get(start as usize)
        {
            return self.new_string(&[unit]);
        }
        if length < string::SHORTEST_SLICE {
            return self.copy_part(flat, start, length);
        }
        let (parent, first) = home(&self.memory, flat);
        let slice = self.allocate(string::SLICE_SIZE)?;
        self.set_field(slice, SHAPE, Value::SLICED_STRING_SHAPE);
        self.set_field(slice, string::LENGTH, Value::smi(length as i32));
        self.set_field(slice, string::PARENT, parent);
        self.set_field(slice, string::START, Value::smi(first.wrapping_add(start) as i32));
        Ok(slice)
    }

    /// The one string with these contents that property keys use.
    pub fn intern(&mut self, units: &[u16]) -> Allocation {
        match self.find_internalized(units) {
            Some(known) => Ok(known),
            None => self.copy_string(units).and_then(|string| self.internalize(string)),
        }
    }

    pub fn find_internalized(&self, units: &[u16]) -> Option<Value> {
        self.find_by_hash(hash(units), units)
    }

    #[inline(always)]
    pub fn internalize(&mut self, string: Value) -> Allocation {
        match self.field(string, SHAPE) {
            Value::INTERNALIZED_STRING_SHAPE => Ok(string),
            Value::FLAT_STRING_SHAPE if !self.field(string, string::TWIN).is_smi() => {
                Ok(self.field(string, string::TWIN))
            }
            _ => self.look_up(string),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, string: Value) -> Allocation {
        let flat = self.flatten(string)?;
        match self.field(flat, SHAPE) {
            Value::INTERNALIZED_STRING_SHAPE => return Ok(flat),
            Value::SLICED_STRING_SHAPE => return self.internalize_slice(flat),
            _ if !self.field(flat, string::TWIN).is_smi() => return Ok(self.field(flat, string::TWIN)),
            _ => {}
        }
        let hash = hash(self.units(flat));
        if let Some(twin) = self.find_by_hash(hash, self.units(flat)) {
            self.set_field(flat, string::TWIN, twin);
            return Ok(twin);
        }
        self.set_field(flat, SHAPE, Value::INTERNALIZED_STRING_SHAPE);
        self.memory.write_u32(flat.field(string::HASH), hash);
        let stored_hash = |string: &Value| spread(self.memory.read_u32(string.field(string::HASH)));
        self.internalized.insert_unique(spread(hash), flat, stored_hash);
        Ok(flat)
    }

    #[inline(always)]
    fn find_by_hash(&self, hash: u32, units: &[u16]) -> Option<Value> {
        let is_same = |&known: &Value| {
            self.memory.read_u32(known.field(string::HASH)) == hash && are_equal(self.units(known), units)
        };
        self.internalized.find(spread(hash), is_same).copied()
    }

    pub(crate) fn create_character_strings(&mut self) -> Allocation<()> {
        for (unit, slot) in (0..).zip(CHARACTER_STRINGS.step_by(WORD as usize)) {
            let character = self.intern(&[unit])?;
            self.memory.write(slot, character);
        }
        Ok(())
    }

    /// A key must not keep a longer string alive. So the slice is copied, and from then on is all of that copy.
    fn internalize_slice(&mut self, slice: Value) -> Allocation {
        let (length, parent) = (self.string_length(slice), self.field(slice, string::PARENT));
        let is_whole = self.string_length(parent) == length
            && self.field(parent, SHAPE) == Value::INTERNALIZED_STRING_SHAPE;
        if is_whole {
            return Ok(parent);
        }
        let copy = self.copy_part(slice, 0, length)?;
        let known = self.internalize(copy)?;
        self.set_field(slice, string::PARENT, known);
        self.set_field(slice, string::START, Value::smi(0));
        Ok(known)
    }

    fn copy_part(&mut self, flat: Value, start: u32, length: u32) -> Allocation {
        let part = self.allocate_string(length)?;
        self.copy_units(flat, start, part, 0, length);
        Ok(part)
    }

    /// Fills the result from its end, so the stack stays short for the ropes that `+=` builds.
    fn flatten_rope(&mut self, rope: Value) -> Allocation {
        let mut end = self.string_length(rope);
        let flat = self.allocate_string(end)?;
        let (mut piece, mut pending) = (rope, Vec::new());
        for _ in 0..end.saturating_mul(2) {
            if let Some(leaf) = self.as_flat(piece) {
                let length = self.string_length(leaf).min(end);
                end -= length;
                self.copy_units(leaf, 0, flat, end, length);
                let Some(next) = pending.pop() else { break };
                piece = next;
            } else {
                pending.push(self.field(piece, string::LEFT));
                piece = self.field(piece, string::RIGHT);
            }
        }
        self.set_field(rope, string::LEFT, flat);
        self.set_field(rope, string::RIGHT, FLATTENED);
        Ok(flat)
    }

    fn copy_string(&mut self, units: &[u16]) -> Allocation {
        let length = u32::try_from(units.len()).unwrap_or(u32::MAX);
        let flat = self.allocate_string(length)?;
        self.memory
            .units_mut(flat.field(string::UNITS), length)
            .iter_mut()
            .zip(units)
            .for_each(|(to, from)| *to = *from);
        Ok(flat)
    }

    #[inline(always)]
    fn allocate_string(&mut self, length: u32) -> Allocation {
        let flat = self.allocate(length.saturating_mul(2).saturating_add(string::UNITS))?;
        self.set_field(flat, SHAPE, Value::FLAT_STRING_SHAPE);
        self.set_field(flat, string::LENGTH, Value::smi(length as i32));
        self.set_field(flat, string::TWIN, Value::smi(0));
        Ok(flat)
    }

    #[inline(always)]
    fn copy_units(&mut self, from: Value, from_index: u32, to: Value, to_index: u32, count: u32) {
        let (from, to) =
            (unit_address(&self.memory, from, from_index), unit_address(&self.memory, to, to_index));
        self.memory.copy(from, to, count * 2);
    }
}

#[inline(always)]
fn units_in(memory: &Memory, flat: Value) -> &[u16] {
    memory.units(unit_address(memory, flat, 0), memory.read_u32(flat.field(string::LENGTH)) >> 1)
}

#[inline(always)]
fn unit_address(memory: &Memory, flat: Value, index: u32) -> Address {
    let (holder, first) = home(memory, flat);
    holder.field(first.wrapping_add(index).wrapping_mul(2).wrapping_add(string::UNITS))
}

/// The string that holds this one's code units, and the index there of the first.
#[inline(always)]
fn home(memory: &Memory, flat: Value) -> (Value, u32) {
    if memory.read(flat.field(SHAPE)) == Value::SLICED_STRING_SHAPE {
        (memory.read(flat.field(string::PARENT)), memory.read_u32(flat.field(string::START)) >> 1)
    } else {
        (flat, 0)
    }
}

/// Most strings are short, and for those the library's comparison costs more than it saves.
#[inline]
pub fn are_equal(left: &[u16], right: &[u16]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left == right)
}

/// FNV-1a. It is stored in guest memory, so it must be the same on every host.
#[inline(always)]
fn hash(units: &[u16]) -> u32 {
    units.iter().fold(0x811c_9dc5, |hash: u32, &unit| (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193))
}

/// The table wants good bits at both ends of a host word.
#[inline(always)]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) ^ u64::from(hash) << 32
}
