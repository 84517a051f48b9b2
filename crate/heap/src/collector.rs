//! A precise mark-sweep collector that never moves an object.
//!
//! Marking sets one bit for every 8 bytes of every live object, so the runs of clear bits are the
//! free spans, and sweeping never looks at a dead object.

use crate::address_space::{Address, CHARACTER_STRINGS, HEAP};
use crate::layout::{
    ALIGNMENT, InstanceType, SHAPE, WORD, bigint, cell, fixed_array, heap_number, host_data, object, shape,
    shared_function, string, symbol, typed_array,
};
use crate::{Allocation, Heap, Value};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Odd, and far from any object, so that a use after free shows at once.
const POISON: Value = Value(0x0fdb_dbdb);
const OBJECTS_AT_A_TIME: u32 = 1024;
/// What a place in the host's table of internalized strings costs.
const INTERNALIZED_BYTES: u64 = 8;

impl Heap {
    /// Frees all that `roots` do not reach. Fails if the heap is still as good as full.
    pub fn collect(&mut self, roots: Vec<Value>) -> Allocation<()> {
        let mut marker =
            Marker { marks: std::mem::take(&mut self.marks), pending: roots, ..Marker::default() };
        marker.marks.reset(self.space.frontier);
        marker.pending.extend(CHARACTER_STRINGS.step_by(WORD as usize).map(|slot| self.memory.read(slot)));
        marker.drain(self);
        marker.forget_dead_keys(self);
        self.marks = marker.marks;
        self.statistics.collections += 1;
        let marks = &self.marks;
        self.internalized.retain(|string| marks.is_live(*string));
        let live_bytes = marker.live_bytes + self.internalized.len() as u64 * INTERNALIZED_BYTES;
        self.statistics.live_bytes = u32::try_from(live_bytes).unwrap_or(u32::MAX);
        self.host_data.sweep(|owner| marks.is_live(owner), |_, _| {});
        self.sweep_shapes();
        let (gaps, frontier) = self.marks.gaps();
        if self.space.stress {
            for gap in gaps.iter().chain([&(frontier..self.space.frontier.max(frontier))]) {
                self.memory.fill(gap.start, (gap.end - gap.start) / WORD, POISON);
            }
        }
        self.restart_allocation(gaps, frontier)
    }

    /// Tells what `roots` reach without going through a weak reference. It frees nothing.
    pub fn reached_from(&self, roots: Vec<Value>) -> impl Fn(Value) -> bool + use<> {
        let mut marker = Marker { pending: roots, skips_targets: true, ..Marker::default() };
        marker.marks.reset(self.space.frontier);
        marker.drain(self);
        let marks = marker.marks;
        move |value| marks.is_live(value)
    }

    /// Whether a value outlived the collection that has just ended.
    pub fn survived(&self, value: Value) -> bool {
        self.marks.is_live(value)
    }
}

#[derive(Default)]
struct Marker {
    marks: Marks,
    /// An explicit stack, since a linked list would overflow the host's.
    pending: Vec<Value>,
    /// The values in weak maps whose keys have not been reached so far, by key.
    waiting: FxHashMap<Value, Vec<Value>>,
    /// The host data that has such keys.
    weak_holders: Vec<u32>,
    live_bytes: u64,
    skips_targets: bool,
}

impl Marker {
    fn drain(&mut self, heap: &Heap) {
        while !self.pending.is_empty() {
            self.mark_some(heap);
        }
    }

    /// Returns now and then, since a wasm engine swaps in a function's optimized code only at a call.
    #[inline(never)]
    fn mark_some(&mut self, heap: &Heap) {
        for _ in 0..OBJECTS_AT_A_TIME {
            let Some(object) = self.pending.pop() else { return };
            if !self.marks.is_live(object) {
                // A trimmed store may start in the middle of a granule.
                let size = self.scan(heap, object).clamp(1, HEAP.end) + object.field(0) % ALIGNMENT;
                let size = size.next_multiple_of(ALIGNMENT);
                self.marks.mark(object, size);
                self.live_bytes += u64::from(size);
                if !self.waiting.is_empty() {
                    self.pending.extend(self.waiting.remove(&object).unwrap_or_default());
                }
            }
        }
    }

    fn visit_weak(&mut self, holder: u32, key: Value, value: Value) {
        if self.marks.is_live(key) {
            return self.visit(value);
        }
        if value != key && !self.marks.is_live(value) {
            self.waiting.entry(key).or_default().push(value);
        }
        if self.weak_holders.last() != Some(&holder) {
            self.weak_holders.push(holder);
        }
    }

    fn forget_dead_keys(&mut self, heap: &mut Heap) {
        for &holder in &self.weak_holders {
            let Some(data) = heap.host_data.get_mut(holder) else { continue };
            let size = data.size();
            data.forget_dead(&|key| self.marks.is_live(key));
            self.live_bytes -= (size - data.size()) as u64;
        }
    }

    /// Queues what the object points to, and gives its size.
    #[inline(always)]
    fn scan(&mut self, heap: &Heap, object: Value) -> u32 {
        let shape = heap.field(object, SHAPE);
        let instance_type = heap.type_in(shape);
        let with_items =
            |header: u32, item_size: u32| header + heap.capacity(object).min(HEAP.end) * item_size;
        match instance_type {
            InstanceType::HeapNumber | InstanceType::Oddball => heap_number::SIZE,
            InstanceType::InternalizedString | InstanceType::FlatString => with_items(string::UNITS, 2),
            InstanceType::DoubleArray => with_items(fixed_array::ITEMS, 8),
            InstanceType::Bytes => with_items(fixed_array::ITEMS, 1),
            InstanceType::SharedFunction => shared_function::SIZE,
            InstanceType::SlicedString => self.visit_words(heap, object, string::PARENT..string::SLICE_SIZE),
            InstanceType::Rope => self.visit_words(heap, object, string::LEFT..string::ROPE_SIZE),
            InstanceType::Cell => self.visit_words(heap, object, cell::VALUE..cell::SIZE),
            InstanceType::FixedArray | InstanceType::Context => {
                self.visit_words(heap, object, fixed_array::ITEMS..with_items(fixed_array::ITEMS, WORD))
            }
            InstanceType::Symbol => {
                self.visit(heap.field(object, symbol::DESCRIPTION));
                symbol::SIZE
            }
            InstanceType::BigInt => {
                self.visit(heap.field(object, bigint::KEY));
                if shape == Value::BIGINT_SHAPE {
                    self.visit(heap.field(object, bigint::DIGITS));
                }
                bigint::SIZE
            }
            InstanceType::HostData => {
                let index = heap.memory.read_u32(object.field(host_data::INDEX));
                if let Some(data) = heap.host_data.get(index) {
                    data.trace(&mut |value| self.visit(value));
                    if !self.skips_targets {
                        data.trace_targets(&mut |value| self.visit(value));
                    }
                    data.trace_weak(&mut |key, value| self.visit_weak(index, key, value));
                    self.live_bytes += (crate::host_data::OVERHEAD + data.size()) as u64;
                }
                host_data::SIZE
            }
            InstanceType::Shape => {
                self.visit(heap.field(object, shape::PROTOTYPE));
                heap.shape(object).trace(&mut |value| self.visit(value));
                self.live_bytes += heap.shape(object).size() as u64;
                shape::SIZE
            }
            InstanceType::TypedArray => {
                self.visit_words(heap, object, SHAPE..object::HEADER_SIZE);
                self.visit_words(heap, object, typed_array::BUFFER..heap.instance_size(shape))
            }
            _ => self.visit_words(heap, object, SHAPE..heap.instance_size(shape)),
        }
    }

    /// Gives the end of the range.
    #[inline(always)]
    fn visit_words(&mut self, heap: &Heap, object: Value, words: Range<u32>) -> u32 {
        let bytes = heap.memory.bytes(object.field(words.start), words.end.saturating_sub(words.start));
        for word in bytes.as_chunks().0 {
            self.visit(Value(u32::from_le_bytes(*word)));
        }
        words.end
    }

    #[inline(always)]
    fn visit(&mut self, value: Value) {
        if !self.marks.is_live(value) {
            self.pending.push(value);
        }
    }
}

/// One bit for each 8 bytes of the heap below the frontier.
#[derive(Default)]
pub(crate) struct Marks {
    words: Vec<u64>,
}

impl Marks {
    fn reset(&mut self, frontier: Address) {
        self.words.clear();
        self.words.resize(granule(frontier).div_ceil(64), 0);
    }

    /// The address past the last one that the last collection looked at.
    pub fn end(&self) -> Address {
        HEAP.start + (self.words.len() * 64) as u32 * ALIGNMENT
    }

    /// Smis and whatever lies outside the heap count as live.
    #[inline(always)]
    pub fn is_live(&self, value: Value) -> bool {
        let granule = granule(value.0);
        value.is_smi() || self.words.get(granule / 64).is_none_or(|word| word >> (granule % 64) & 1 != 0)
    }

    #[inline]
    fn mark(&mut self, object: Value, size: u32) {
        let first = granule(object.0);
        let (mut skip, mut left) = (first % 64, (size / ALIGNMENT) as usize);
        for word in &mut self.words[first / 64..] {
            let count = left.min(64 - skip);
            *word |= u64::MAX >> (64 - count) << skip;
            (skip, left) = (0, left - count);
            if left == 0 {
                break;
            }
        }
    }

    /// The gaps between live objects, and the end of the last live one.
    fn gaps(&self) -> (Vec<Range<Address>>, Address) {
        let address = |granule: usize| HEAP.start + granule as u32 * ALIGNMENT;
        let mut gaps = Vec::new();
        let mut position = 0;
        loop {
            let start = self.find(position, u64::MAX).unwrap_or(self.words.len() * 64);
            let Some(end) = self.find(start, 0) else { return (gaps, address(start)) };
            gaps.push(address(start)..address(end));
            position = end;
        }
    }

    /// The first granule from `start` on whose bit differs from those of `pattern`.
    fn find(&self, start: usize, pattern: u64) -> Option<usize> {
        let mut wanted = u64::MAX << (start % 64);
        for (index, word) in self.words.iter().enumerate().skip(start / 64) {
            let found = (word ^ pattern) & wanted;
            if found != 0 {
                return Some(index * 64 + found.trailing_zeros() as usize);
            }
            wanted = u64::MAX;
        }
        None
    }
}

#[inline(always)]
fn granule(address: Address) -> usize {
    (address.wrapping_sub(HEAP.start) / ALIGNMENT) as usize
}
