//! Keeping the cost of holes down: an object pays for the elements that it has, not for their range.

use super::sparse::dictionary_size;
use crate::{ElementsKind, Key, Result, Value, Vm};
use std::ops::Range;

/// Scanning a smaller store costs no more than a dictionary does.
const SMALLEST_CHECKED: u32 = 64;
/// A backing store is faster, so it may be this many times as large as a dictionary would be.
const PREFERENCE_FOR_STORES: u64 = 3;

/// How many elements have been deleted, from any object, since those of one were last counted.
#[derive(Default)]
struct Deletions(u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

impl Direction {
    pub fn first<T>(self, mut items: impl DoubleEndedIterator<Item = T>) -> Option<T> {
        if self == Direction::Up { items.next() } else { items.next_back() }
    }

    /// The part of the range that comes before `index`.
    pub fn before(self, range: Range<u64>, index: u64) -> Range<u64> {
        if self == Direction::Up { range.start..index } else { index + 1..range.end }
    }

    /// The part that comes after it.
    pub fn after(self, range: Range<u64>, index: u64) -> Range<u64> {
        if self == Direction::Up { index + 1..range.end } else { range.start..index }
    }
}

impl Vm {
    /// The first index in the range at which the object or a prototype may have an element. It runs no
    /// JavaScript, and the answer does not depend on how elements are stored.
    pub fn next_index(
        &mut self,
        object: Value,
        mut range: Range<u64>,
        direction: Direction,
    ) -> Result<Option<u64>> {
        let (mut found, mut scanned) = (None, 0);
        for holder in self.chain(object) {
            if range.is_empty() {
                break;
            }
            let own = if self.is_proxy(holder) {
                direction.first(range.clone())
            } else {
                self.next_own_index(holder, range.clone(), direction)
            };
            if let Some(index) = own {
                (found, range) = (own, direction.before(range, index));
            }
            if self.elements_kind(holder).is_fast() || self.elements_kind(holder).is_locked() {
                scanned = scanned.max((range.end - range.start).min(self.elements_end(holder).into()));
            }
        }
        self.poll_for_pass(scanned as u32)?;
        Ok(found)
    }

    pub fn next_own_index(&self, object: Value, range: Range<u64>, direction: Direction) -> Option<u64> {
        let below = |end: u32| range.start.min(end.into()) as u32..range.end.min(end.into()) as u32;
        let (store, kind) = (self.elements(object), self.elements_kind(object));
        let without_holes = match self.typed_array(object) {
            Some(array) => array.length,
            None => self.string_in(object).map_or(0, |string| self.string_length(string)),
        };
        let stored = match kind {
            ElementsKind::Sparse => self.next_sparse_index(object, below(u32::MAX), direction),
            _ if kind.is_typed() => None,
            _ => direction
                .first(below(self.elements_end(object)).filter(|&index| !self.is_hole(store, kind, index))),
        };
        let elements = [direction.first(below(without_holes)), stored].into_iter().flatten().map(u64::from);
        let named = if range.end > u32::MAX.into() { self.indices_among_names(object) } else { Vec::new() };
        let candidates = elements.chain(named.into_iter().filter(|index| range.contains(index)));
        if direction == Direction::Up { candidates.min() } else { candidates.max() }
    }

    /// Follows the deletion of a fast element. Counting is paid for by the deletions since the last count.
    pub(super) fn make_sparse_if_emptied(&mut self, object: Value, index: u32) -> Result<()> {
        let (store, kind, end) =
            (self.elements(object), self.elements_kind(object), self.elements_end(object));
        let capacity = self.heap.capacity(store);
        if capacity < SMALLEST_CHECKED || kind.is_locked() {
            return Ok(());
        }
        let Deletions(deletions) = self.state();
        if *deletions < end / 16 {
            *deletions += 1;
            return Ok(());
        }
        *deletions = 0;
        let is_used = |&index: &u32| !self.is_hole(store, kind, index);
        if !self.is_array(object) && !(index..end).any(|index| is_used(&index)) {
            let used_end = (0..index).rfind(is_used).map_or(0, |last| last + 1);
            return self.resize_elements(object, used_end);
        }
        if self.is_wasteful(object, capacity) { self.make_sparse(object) } else { Ok(()) }
    }

    /// Whether a dictionary would hold the object's fast elements in much less room than a store of this capacity.
    pub(super) fn is_wasteful(&self, object: Value, capacity: u32) -> bool {
        let (store, kind) = (self.elements(object), self.elements_kind(object));
        let used = (0..self.elements_end(object)).filter(|&index| !self.is_hole(store, kind, index));
        let used = used.take(capacity as usize / 8).count();
        PREFERENCE_FOR_STORES * dictionary_size(used) <= capacity.into()
    }

    /// From 2^32 - 1 on, an index of an array-like object is a name.
    fn indices_among_names(&self, object: Value) -> Vec<u64> {
        let entries = self.heap.properties(object).entries();
        let numbers =
            entries.into_iter().map(|(name, _)| name).filter(|&name| self.spells_number(Key::Name(name)));
        numbers.filter_map(|name| self.text(name).parse().ok()).collect()
    }
}
