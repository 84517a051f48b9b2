//! Encodes points. `docs/deopt-table.md` gives the format.

use super::{ALLOCATIONS, DeoptTable, Point, PointKind, Role, tag};
use crate::{Entry, Location};
use bailout_optimizer::ir::Resume;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct TableWriter {
    bytes: Vec<u8>,
    previous_start: u32,
    previous: FxHashMap<Role, Vec<Entry>>,
}

impl TableWriter {
    pub fn add(&mut self, point: &Point) {
        let kind = match point.kind {
            PointKind::Lazy => 0,
            PointKind::Eager(reason) => reason as u64 + 1,
        };
        self.unsigned(kind << 1 | u64::from(point.hoisted));
        self.signed(point.start.wrapping_sub(self.previous_start) as i32);
        self.previous_start = point.start;
        self.signed(point.pc.wrapping_sub(point.start) as i32);
        self.unsigned(point.site.function.0);
        self.unsigned(point.site.offset);

        self.unsigned(point.frames.len() as u64);
        for (depth, frame) in (0..).zip(&point.frames) {
            let info = frame.info;
            self.unsigned(info.function.0);
            self.unsigned(u64::from(info.offset) << 1 | u64::from(info.resume == Resume::After));
            self.unsigned(info.argument_count.map_or(0, |count| u64::from(count) + 1));
            self.list(Role::Frame(depth), [&[frame.callee], frame.values.as_slice()].concat());
        }
        self.unsigned(point.objects.len() as u64);
        for object in &point.objects {
            self.unsigned(object.id);
            self.unsigned(ALLOCATIONS.iter().take_while(|&&kind| kind != object.allocation).count() as u64);
            self.list(Role::Object(object.id), object.words.clone());
        }
        self.list(Role::Operands, point.operands.clone());
        self.unsigned(point.expected.len() as u64);
        for value in &point.expected {
            self.unsigned(value.0);
        }
    }

    pub fn finish(self) -> DeoptTable {
        DeoptTable { bytes: self.bytes }
    }

    fn list(&mut self, role: Role, entries: Vec<Entry>) {
        let previous = self.previous.remove(&role).unwrap_or_default();
        self.unsigned(entries.len() as u64);
        let mut index = 0;
        while let Some(&entry) = entries.get(index) {
            let rest = entries[index..].iter();
            let same = rest.clone().zip(previous.iter().skip(index)).take_while(|(a, b)| a == b).count();
            let absent = rest.take_while(|entry| entry.location == Location::OptimizedOut).count();
            let (tag, length) = if same >= absent { (tag::SAME, same) } else { (tag::OPTIMIZED_OUT, absent) };
            if length > 0 {
                self.unsigned((length as u64) << tag::BITS | tag);
            } else {
                self.entry(entry);
            }
            index += length.max(1);
        }
        self.previous.insert(role, entries);
    }

    fn entry(&mut self, entry: Entry) {
        let (tag, payload) = match entry.location {
            Location::Register(number) => (tag::REGISTER, number.into()),
            Location::FloatRegister(number) => (tag::FLOAT_REGISTER, number.into()),
            Location::Stack(offset) => (tag::STACK, zigzag(offset / 4)),
            Location::Constant(word) => (tag::CONSTANT, zigzag(word as i32)),
            // The low bytes of a round number are zeros, which cost nothing once they are the high ones.
            Location::Number(bits) => (tag::NUMBER, bits.swap_bytes()),
            Location::Object(id) => (tag::OBJECT, id.into()),
            Location::OptimizedOut => unreachable!("these are written as runs"),
        };
        self.unsigned((entry.machine_type as u64) << tag::BITS | tag);
        self.unsigned(payload);
    }

    fn signed(&mut self, number: i32) {
        self.unsigned(zigzag(number));
    }

    /// LEB128: seven bits a byte, lowest first, with the top bit set while more follow.
    fn unsigned(&mut self, number: impl Into<u64>) {
        let mut number = number.into();
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

/// Maps 0, -1, 1, -2 to 0, 1, 2, 3.
fn zigzag(number: i32) -> u64 {
    u64::from((number << 1 ^ number >> 31) as u32)
}
