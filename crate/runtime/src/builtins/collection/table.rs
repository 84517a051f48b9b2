//! A hash table that keeps its entries in order of insertion, and can change while it is iterated.

use crate::Value;

/// Ends a chain.
const NONE: u32 = u32::MAX;
const FEWEST_CHAINS: usize = 4;

/// Equal for two values exactly when a map takes them for the same key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Identity(u64);

impl Identity {
    pub fn of_number(number: f64) -> Identity {
        Identity(if number.is_nan() { f64::NAN } else { number }.to_bits())
    }

    /// Objects never move, so an address will do. As a float64 the result is a NaN, but not the one above.
    #[inline]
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
    identity: Identity,
    /// The position of the next in its chain.
    next: u32,
}

/// The entries are their own chains, so a lookup reads one word and then little more than the entry that it wants.
#[derive(Default)]
pub struct Table {
    entries: Vec<Entry>,
    /// Where each starts. There is a power of two of them, and at least one for each entry.
    chains: Vec<u32>,
    count: usize,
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

    #[inline]
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn get(&self, identity: Identity) -> Option<Value> {
        self.position(identity).map(|position| self.entries[position].value)
    }

    /// Whether the key is new.
    #[inline]
    pub fn insert(&mut self, identity: Identity, key: Value, value: Value) -> bool {
        if let Some(position) = self.position(identity) {
            self.entries[position].value = value;
            return false;
        }
        if self.entries.len() == self.chains.len() {
            self.rebuild(2 * self.count);
        }
        (self.insertions, self.count) = (self.insertions + 1, self.count + 1);
        let chain = self.chain_of(identity);
        let next = std::mem::replace(&mut self.chains[chain], self.entries.len() as u32);
        self.entries.push(Entry { key, value, serial: self.insertions, identity, next });
        true
    }

    pub fn remove(&mut self, identity: Identity) -> bool {
        let Some(position) = self.position(identity) else { return false };
        self.unchain(position);
        self.entries[position].key = Value::HOLE;
        self.count -= 1;
        self.first += self.entries[self.first..].iter().take_while(|entry| entry.is_deleted()).count();
        if self.entries.len() > 2 * self.count + 8 {
            self.rebuild(2 * self.count);
        }
        true
    }

    pub fn clear(&mut self) {
        *self = Table { insertions: self.insertions, ..Table::default() };
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_deleted())
    }

    #[inline(always)]
    pub fn next(&self, cursor: &mut Cursor) -> Option<Entry> {
        let last_seen = self.entries.get(cursor.position.wrapping_sub(1));
        let start = match last_seen {
            Some(entry) if entry.serial == cursor.serial => cursor.position,
            _ if cursor.serial == 0 => 0,
            _ => self.entries.partition_point(|entry| entry.serial <= cursor.serial),
        };
        let position =
            (start.max(self.first)..self.entries.len()).find(|&at| !self.entries[at].is_deleted())?;
        let entry = self.entries[position];
        *cursor = Cursor { serial: entry.serial, position: position + 1 };
        Some(entry)
    }

    #[inline(always)]
    fn chain_of(&self, Identity(bits): Identity) -> usize {
        let hash = (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        hash as usize & self.chains.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn position(&self, identity: Identity) -> Option<usize> {
        let mut position = *self.chains.get(self.chain_of(identity))? as usize;
        loop {
            let entry = self.entries.get(position)?;
            if entry.identity == identity {
                return Some(position);
            }
            position = entry.next as usize;
        }
    }

    fn unchain(&mut self, position: usize) {
        let Entry { identity, next, .. } = self.entries[position];
        let chain = self.chain_of(identity);
        let mut link = &mut self.chains[chain];
        while *link as usize != position {
            let before = *link as usize;
            link = &mut self.entries[before].next;
        }
        *link = next;
    }

    /// Drops the deleted entries, and makes room for this many in all.
    #[inline(never)]
    fn rebuild(&mut self, room: usize) {
        let room = room.max(FEWEST_CHAINS).next_power_of_two();
        self.entries.retain(|entry| !entry.is_deleted());
        self.entries.shrink_to(room);
        self.entries.reserve_exact(room - self.entries.len());
        (self.chains, self.first) = (vec![NONE; room], 0);
        for position in 0..self.entries.len() {
            let chain = self.chain_of(self.entries[position].identity);
            self.entries[position].next = std::mem::replace(&mut self.chains[chain], position as u32);
        }
    }
}

impl Cursor {
    /// Counts the deleted ones too.
    pub fn entries_passed(&self) -> u64 {
        self.serial
    }
}

impl Entry {
    #[inline]
    fn is_deleted(&self) -> bool {
        self.key == Value::HOLE
    }
}
