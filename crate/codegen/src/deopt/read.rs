//! Decodes points, field for field as they were written.

use super::{ALLOCATIONS, Frame, Point, PointKind, Role, VirtualObject, tag};
use crate::{Entry, Location};
use bailout_heap::Value;
use bailout_optimizer::ir::{FrameInfo, MachineType, Reason, Resume};
use bailout_speculation::{FunctionId, Site};
use rustc_hash::FxHashMap;
use strum::VariantArray;

pub(super) struct TableReader<'a> {
    bytes: std::slice::Iter<'a, u8>,
    previous_start: u32,
    previous: FxHashMap<Role, Vec<Entry>>,
}

impl Iterator for TableReader<'_> {
    type Item = Point;

    fn next(&mut self) -> Option<Point> {
        let head = self.word()?;
        let kind = match (head >> 1).checked_sub(1) {
            None => PointKind::Lazy,
            Some(reason) => PointKind::Eager(*Reason::VARIANTS.get(reason as usize)?),
        };
        let start = self.previous_start.wrapping_add_signed(unzigzag(self.unsigned()?));
        self.previous_start = start;
        Some(Point {
            kind,
            hoisted: head & 1 != 0,
            start,
            pc: start.wrapping_add_signed(unzigzag(self.unsigned()?)),
            site: Site { function: FunctionId(self.word()?), offset: self.word()? },
            frames: (0..self.word()?).map(|depth| self.frame(depth)).collect::<Option<_>>()?,
            objects: (0..self.word()?).map(|_| self.object()).collect::<Option<_>>()?,
            operands: self.list(Role::Operands)?.to_vec(),
            expected: (0..self.word()?).map(|_| self.word().map(Value)).collect::<Option<_>>()?,
        })
    }
}

impl<'a> TableReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        TableReader { bytes: bytes.iter(), previous_start: 0, previous: FxHashMap::default() }
    }

    fn frame(&mut self, depth: u32) -> Option<Frame> {
        let function = FunctionId(self.word()?);
        let place = self.unsigned()?;
        let resume = if place & 1 == 0 { Resume::Before } else { Resume::After };
        let argument_count = self.word()?.checked_sub(1).map(|count| count as u16);
        let info = FrameInfo { function, offset: (place >> 1) as u32, resume, argument_count };
        let (&callee, values) = self.list(Role::Frame(depth))?.split_first()?;
        Some(Frame { info, callee, values: values.to_vec() })
    }

    fn object(&mut self) -> Option<VirtualObject> {
        let id = self.word()?;
        let allocation = *ALLOCATIONS.get(self.word()? as usize)?;
        Some(VirtualObject { id, allocation, words: self.list(Role::Object(id))?.to_vec() })
    }

    /// Applies the differences to the last list in this role.
    fn list(&mut self, role: Role) -> Option<&[Entry]> {
        let mut entries = self.previous.remove(&role).unwrap_or_default();
        entries.resize(self.word()? as usize, Entry::OPTIMIZED_OUT);
        let mut index = 0;
        while index < entries.len() {
            let head = self.unsigned()?;
            let (tag, argument) = (head & ((1 << tag::BITS) - 1), (head >> tag::BITS) as usize);
            index += match tag {
                tag::SAME => argument,
                tag::OPTIMIZED_OUT => {
                    entries.get_mut(index..index + argument)?.fill(Entry::OPTIMIZED_OUT);
                    argument
                }
                _ => {
                    let machine_type = *MachineType::VARIANTS.get(argument)?;
                    entries[index] = Entry { location: self.location(tag)?, machine_type };
                    1
                }
            };
        }
        Some(self.previous.entry(role).or_insert(entries))
    }

    fn location(&mut self, tag: u64) -> Option<Location> {
        let payload = self.unsigned()?;
        Some(match tag {
            tag::REGISTER => Location::Register(payload as u8),
            tag::FLOAT_REGISTER => Location::FloatRegister(payload as u8),
            tag::STACK => Location::Stack(unzigzag(payload) * 4),
            tag::CONSTANT => Location::Constant(unzigzag(payload) as u32),
            tag::NUMBER => Location::Number(payload.swap_bytes()),
            _ => Location::Object(payload as u32),
        })
    }

    fn word(&mut self) -> Option<u32> {
        self.unsigned()?.try_into().ok()
    }

    fn unsigned(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = *self.bytes.next()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

fn unzigzag(number: u64) -> i32 {
    (number >> 1) as i32 ^ -((number & 1) as i32)
}
