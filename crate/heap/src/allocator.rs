//! Bump allocation through the free spans that the last collection left.
//!
//! The span in use lies between the `ALLOCATION_TOP` and `ALLOCATION_LIMIT` cells, so machine code
//! allocates with an add and a compare. Allocating never collects: it asks for a collection by
//! ending the tick budget, and the next tick, which is a safepoint in both tiers, grants it.

use crate::address_space::{Address, HEAP, cell};
use crate::layout::ALIGNMENT;
use crate::{Allocation, Heap, OutOfMemory, Value};
use std::ops::Range;

/// Long spans are handed out in pieces of this size, so that allocation is noticed as it happens.
const CHUNK: u32 = 64 << 10;
/// A larger object that misses the current span is placed by itself, and the span is kept.
const SMALL_OBJECT: u32 = 256;
/// A shorter gap is not worth a trip to the runtime.
const SHORTEST_SPAN: u32 = 48;
const LONG_SPAN: u32 = 2048;
/// How much may be allocated between collections while little is live.
const SMALLEST_BUDGET: u32 = 4 << 20;
const CAPACITY: u32 = HEAP.end - HEAP.start;
/// With less than this free after a collection, a program would do little else than collect.
const RESERVE: u32 = 4 << 20;

pub(crate) struct Space {
    short_spans: Vec<Range<Address>>,
    long_spans: Vec<Range<Address>>,
    /// The spans that were bumped through since the last collection, as far as they were. The last is in use.
    filled: Vec<Range<Address>>,
    /// No long span has room for this many bytes.
    known_too_large: u32,
    /// Everything from here on is free.
    pub frontier: Address,
    /// Bytes handed out since the last collection, in the guest and on the host.
    allocated: u32,
    budget: u32,
    collection_wanted: bool,
    withheld_ticks: u64,
    /// The objects and bytes that the host has allocated since it last asked.
    by_host: (u64, u64),
    pub stress: bool,
}

impl Heap {
    /// An object with undefined contents, which must be filled in before the next collection.
    #[inline(always)]
    pub fn allocate(&mut self, size: u32) -> Allocation {
        let size = size.min(CAPACITY + 1).next_multiple_of(ALIGNMENT);
        let (objects, bytes) = self.space.by_host;
        self.space.by_host = (objects + 1, bytes + u64::from(size));
        let top = self.memory.read_u32(cell::ALLOCATION_TOP);
        let end = top.saturating_add(size);
        if end > self.memory.read_u32(cell::ALLOCATION_LIMIT) {
            return self.allocate_elsewhere(size);
        }
        self.memory.write_u32(cell::ALLOCATION_TOP, end);
        Ok(Value::object_at(top))
    }

    /// How many objects and bytes [`Self::allocate`] has given out since this was last asked.
    #[inline]
    pub fn take_allocated(&mut self) -> (u64, u64) {
        std::mem::take(&mut self.space.by_host)
    }

    /// Counts bytes that the host holds for the guest toward the next collection and the limit.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Allocation<()> {
        self.count_allocation(u32::try_from(bytes).unwrap_or(u32::MAX));
        if self.bytes_in_use() > CAPACITY {
            return Err(OutOfMemory);
        }
        Ok(())
    }

    /// What the last collection kept, and all that has been handed out since.
    #[inline]
    pub fn bytes_in_use(&self) -> u32 {
        self.space.allocated.saturating_add(self.statistics.live_bytes)
    }

    pub fn is_under_stress(&self) -> bool {
        self.space.stress
    }

    pub fn request_collection(&mut self) {
        self.space.collection_wanted = true;
        self.end_tick_budget();
    }

    #[inline]
    pub fn wants_collection(&self) -> bool {
        self.space.collection_wanted
    }

    /// Makes the next tick call the runtime.
    pub fn end_tick_budget(&mut self) {
        let budget = self.memory.read_u32(cell::TICK_BUDGET) as i32;
        if budget > 0 {
            self.space.withheld_ticks += budget as u64;
            self.memory.write_u32(cell::TICK_BUDGET, 0);
        }
    }

    /// How many ticks were ever taken out of the budget without having happened.
    pub fn withheld_ticks(&self) -> u64 {
        self.space.withheld_ticks
    }

    #[cold]
    fn allocate_elsewhere(&mut self, size: u32) -> Allocation {
        let alone = size > SMALL_OBJECT || self.space.stress;
        let span = if alone { self.space.take(size, size) } else { self.space.take(size, CHUNK) };
        let span = span.ok_or(OutOfMemory)?;
        self.memory.extend_heap(self.space.frontier)?;
        if !alone {
            if let Some(left) = self.space.filled.last_mut() {
                left.end = self.memory.read_u32(cell::ALLOCATION_TOP);
            }
            self.space.filled.push(span.clone());
            self.memory.write_u32(cell::ALLOCATION_TOP, span.start + size);
            self.memory.write_u32(cell::ALLOCATION_LIMIT, span.end);
        }

        self.statistics.peak_bytes = self.statistics.peak_bytes.max(self.space.frontier - HEAP.start);
        self.count_allocation(span.end - span.start);
        Ok(Value::object_at(span.start))
    }

    /// Where the small objects are that were made since the last collection, the oldest first.
    pub(crate) fn filled_spans(&self) -> impl DoubleEndedIterator<Item = Range<Address>> {
        let (top, full) =
            (self.memory.read_u32(cell::ALLOCATION_TOP), self.space.filled.len().saturating_sub(1));
        let in_use = self.space.filled.last().map(|span| span.start..top);
        self.space.filled[..full].iter().cloned().chain(in_use)
    }

    #[inline]
    fn count_allocation(&mut self, bytes: u32) {
        self.space.allocated = self.space.allocated.saturating_add(bytes);
        if self.space.allocated >= self.space.budget || self.space.stress {
            self.request_collection();
        }
    }

    /// Starts over with the gaps, in rising order, that a collection found below `frontier`.
    pub(crate) fn restart_allocation(
        &mut self,
        gaps: Vec<Range<Address>>,
        frontier: Address,
    ) -> Allocation<()> {
        self.memory.write_u32(cell::ALLOCATION_TOP, 0);
        self.memory.write_u32(cell::ALLOCATION_LIMIT, 0);
        let space = &mut self.space;
        let usable = gaps.into_iter().rev().filter(|gap| gap.end - gap.start >= SHORTEST_SPAN);
        (space.long_spans, space.short_spans) = usable.partition(|gap| gap.end - gap.start >= LONG_SPAN);
        let in_spans: u32 =
            space.long_spans.iter().chain(&space.short_spans).map(|gap| gap.end - gap.start).sum();
        let live = self.statistics.live_bytes;
        let free = (in_spans + (HEAP.end - frontier)).min(CAPACITY.saturating_sub(live));
        space.frontier = frontier;
        space.filled.clear();
        space.known_too_large = u32::MAX;
        space.allocated = 0;
        space.collection_wanted = false;
        // Marking costs as much as is live, so allocating twice that in between keeps its share small.
        space.budget = live.saturating_mul(2).max(SMALLEST_BUDGET).min(free / 2);
        if free < RESERVE { Err(OutOfMemory) } else { Ok(()) }
    }
}

impl Space {
    pub fn new(stress: bool) -> Space {
        Space {
            short_spans: Vec::new(),
            long_spans: Vec::new(),
            filled: Vec::new(),
            known_too_large: u32::MAX,
            frontier: HEAP.start,
            allocated: 0,
            budget: SMALLEST_BUDGET,
            collection_wanted: false,
            withheld_ticks: 0,
            by_host: (0, 0),
            stress,
        }
    }

    /// A free span of at least `least` and at most `most` bytes.
    fn take(&mut self, least: u32, most: u32) -> Option<Range<Address>> {
        if least <= SMALL_OBJECT {
            while let Some(mut span) = self.short_spans.pop() {
                if span.end - span.start >= least {
                    return Some(split_off(&mut span, most));
                }
            }
        }
        if least < self.known_too_large {
            if let Some(index) = self.long_spans.iter().rposition(|span| span.end - span.start >= least) {
                let taken = split_off(&mut self.long_spans[index], most);
                let rest = &self.long_spans[index];
                if rest.end - rest.start < LONG_SPAN {
                    self.short_spans.push(self.long_spans.remove(index));
                }
                return Some(taken);
            }
            self.known_too_large = least;
        }
        let mut untouched = self.frontier..HEAP.end;
        (untouched.end - untouched.start >= least).then(|| {
            let taken = split_off(&mut untouched, most);
            self.frontier = taken.end;
            taken
        })
    }
}

fn split_off(span: &mut Range<Address>, most: u32) -> Range<Address> {
    let start = span.start;
    span.start += most.min(span.end - start);
    start..span.start
}
