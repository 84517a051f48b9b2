//! A hash table that keeps its entries in order of insertion, and can change while it is iterated.

use crate::Value;
use rustc_hash::FxHashMap;

/// Equal for two values exactly when a map takes them for the same key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity(u64);

impl Identity {
    pub fn of_number(number: f64) -> Identity {
        Identity(if number.is_nan() { f64::NAN } else { number }.to_bits())
    }

    /// Objects never move, so an address will do. As a float64 the result is a NaN, but not the one above.
    pub fn of_word(value: Value) -> Identity {
        Identity(u64::MAX << 32 | u64::from(value.0))
    }

    /// By the string that all equal BigInts share. That is a third kind of NaN.
    pub fn of_bigint(key: Value) -> Identity {
        Identity(u64::MAX << 33 | u64::from(key.0))
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    /// The hole once the entry is deleted.
    pub key: Value,
    pub value: Value,
    /// Rises from entry to entry, so that a cursor finds its place again after they have moved.
    serial: u64,
}

#[derive(Default)]
pub struct Table {
    entries: Vec<Entry>,
    positions: FxHashMap<Identity, u32>,
    /// All entries before this one are deleted. A queue or a cache would otherwise skip them again and again.
    first: usize,
    insertions: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// The last entry seen, and where the one after it was then.
    serial: u64,
    position: usize,
}

impl Table {
    /// Roughly what an entry costs the host.
    pub const ENTRY_SIZE: usize = 48;

    /// Roughly how many bytes it holds, with the room for the first few entries.
    pub fn size(&self) -> usize {
        (3 + self.entries.len()) * Self::ENTRY_SIZE
    }

    pub fn count(&self) -> usize {
        self.positions.len()
    }

    pub fn get(&self, identity: Identity) -> Option<Value> {
        self.positions.get(&identity).map(|&position| self.entries[position as usize].value)
    }

    /// Whether the key is new.
    pub fn insert(&mut self, identity: Identity, key: Value, value: Value) -> bool {
        let position = *self.positions.entry(identity).or_insert(self.entries.len() as u32);
        if let Some(entry) = self.entries.get_mut(position as usize) {
            entry.value = value;
            return false;
        }
        self.insertions += 1;
        self.entries.push(Entry { key, value, serial: self.insertions });
        true
    }

    pub fn remove(&mut self, identity: Identity) -> bool {
        let Some(position) = self.positions.remove(&identity) else { return false };
        self.entries[position as usize].key = Value::HOLE;
        self.first += self.entries[self.first..].iter().take_while(|entry| entry.is_deleted()).count();
        if self.entries.len() > 2 * self.count() + 8 {
            self.compact();
        }
        true
    }

    pub fn clear(&mut self) {
        *self = Table { insertions: self.insertions, ..Table::default() };
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_deleted())
    }

    pub fn next(&self, cursor: &mut Cursor) -> Option<Entry> {
        let last_seen = self.entries.get(cursor.position.wrapping_sub(1));
        let start = match last_seen {
            Some(entry) if entry.serial == cursor.serial => cursor.position,
            _ => self.entries.partition_point(|entry| entry.serial <= cursor.serial),
        };
        let position =
            (start.max(self.first)..self.entries.len()).find(|&at| !self.entries[at].is_deleted())?;
        let entry = self.entries[position];
        *cursor = Cursor { serial: entry.serial, position: position + 1 };
        Some(entry)
    }

    fn compact(&mut self) {
        let mut kept = 0;
        let mut moved_to = Vec::with_capacity(self.entries.len());
        self.entries.retain(|entry| {
            moved_to.push(kept);
            kept += u32::from(!entry.is_deleted());
            !entry.is_deleted()
        });
        self.entries.shrink_to(2 * self.entries.len());
        self.positions.shrink_to(2 * self.entries.len());
        self.positions.values_mut().for_each(|position| *position = moved_to[*position as usize]);
        self.first = 0;
    }
}

impl Cursor {
    /// Counts the deleted ones too.
    pub fn entries_passed(&self) -> u64 {
        self.serial
    }
}

impl Entry {
    fn is_deleted(&self) -> bool {
        self.key == Value::HOLE
    }
}
