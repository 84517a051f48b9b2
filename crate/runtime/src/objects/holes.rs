//! Keeping the cost of holes down: an object pays for the elements that it has, not for their range.

use crate::{ElementsKind, Key, Result, Value, Vm};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Scanning a smaller store costs no more than a dictionary does.
const SMALLEST_CHECKED: u32 = 256;

/// By backing store, how many elements were deleted since it was last counted. A figure that a dead
/// store has left behind only brings a count forward.
#[derive(Default)]
struct Deletions(FxHashMap<Value, u32>);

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
            if self.elements_kind(holder).is_fast() {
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
    pub(super) fn make_sparse_if_emptied(&mut self, object: Value) -> Result<()> {
        let (store, kind, end) =
            (self.elements(object), self.elements_kind(object), self.elements_end(object));
        if end < SMALLEST_CHECKED {
            return Ok(());
        }
        let Deletions(deletions) = self.state();
        let count = deletions.remove(&store).unwrap_or(0) + 1;
        if count < end / 64 {
            deletions.insert(store, count);
            return Ok(());
        }
        let mut used = (0..end).filter(|&index| !self.is_hole(store, kind, index));
        if used.nth(end as usize / 32).is_none() { self.make_sparse(object) } else { Ok(()) }
    }

    /// From 2^32 - 1 on, an index of an array-like object is a name.
    fn indices_among_names(&self, object: Value) -> Vec<u64> {
        let entries = self.heap.shape(self.shape_of(object)).entries();
        let numbers =
            entries.into_iter().map(|(name, _)| name).filter(|&name| self.spells_number(Key::Name(name)));
        numbers.filter_map(|name| self.text(name).parse().ok()).collect()
    }
}
