//! Finds the objects that can be reached.

use crate::address_space::HEAP;
use crate::host_data::{OVERHEAD, Owned};
use crate::layout::{
    ALIGNMENT, InstanceType, SHAPE, WORD, bigint, cell, fixed_array, heap_number, host_data, object, shape,
    shared_function, string, symbol, typed_array,
};
use crate::marks::Marks;
use crate::{Heap, Value};
use rustc_hash::FxHashMap;
use std::ops::Range;

const OBJECTS_AT_A_TIME: u32 = 1024;

#[derive(Default)]
pub struct Marking {
    marks: Marks,
    /// An explicit stack, since a linked list would overflow the host's.
    pending: Vec<Value>,
    /// The values in weak maps whose keys have not been reached so far, by key.
    waiting: FxHashMap<Value, Vec<Value>>,
    /// The host data that has such keys.
    weak_holders: Vec<u32>,
    live_bytes: u64,
    /// Of the weak references that have been reached.
    targets: Vec<Value>,
}

impl Heap {
    pub fn start_marking(&self) -> Marking {
        let mut marking = Marking::default();
        marking.marks.reset(self.space.frontier);
        marking
    }
}

impl Marking {
    /// Marks what `roots` reach without going through a weak reference.
    pub fn add(&mut self, heap: &Heap, roots: Vec<Value>) {
        self.pending = roots;
        while !self.pending.is_empty() {
            self.mark_some(heap);
        }
    }

    pub fn has_reached(&self, value: Value) -> bool {
        self.marks.is_live(value)
    }

    /// Follows the weak references too. Gives the marks, and how many bytes are live.
    pub(crate) fn finish(mut self, heap: &mut Heap) -> (Marks, u64) {
        while !self.targets.is_empty() {
            let targets = std::mem::take(&mut self.targets);
            self.add(heap, targets);
        }
        self.forget_dead_keys(heap);
        (self.marks, self.live_bytes)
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
                    self.release_values_of(object);
                }
            }
        }
    }

    #[cold]
    fn release_values_of(&mut self, key: Value) {
        self.pending.extend(self.waiting.remove(&key).unwrap_or_default());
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
            let Some(data) = heap.host_data.get_mut(holder).map(Owned::data_mut) else { continue };
            let size = data.size();
            data.forget_dead(&|key| self.marks.is_live(key));
            self.live_bytes -= (size - data.size()) as u64;
        }
    }

    /// Queues what the object points to, and gives its size. The usual kinds share one path.
    #[inline(always)]
    fn scan(&mut self, heap: &Heap, object: Value) -> u32 {
        let shape = heap.field(object, SHAPE);
        let words = match heap.type_in(shape) {
            InstanceType::FixedArray | InstanceType::Context => {
                fixed_array::ITEMS..with_items(heap, object, fixed_array::ITEMS, WORD)
            }
            InstanceType::HeapNumber => return heap_number::SIZE,
            InstanceType::Rope | InstanceType::SlicedString => string::LEFT..string::ROPE_SIZE,
            InstanceType::FlatString => {
                self.visit(heap.field(object, string::TWIN));
                return with_items(heap, object, string::UNITS, 2);
            }
            receiver if receiver.is_receiver() && receiver != InstanceType::TypedArray => {
                SHAPE..heap.instance_size(shape)
            }
            _ => return self.scan_unusual(heap, object, shape),
        };
        self.visit_words(heap, object, words)
    }

    #[inline(never)]
    fn scan_unusual(&mut self, heap: &Heap, object: Value, shape: Value) -> u32 {
        match heap.type_in(shape) {
            InstanceType::InternalizedString => with_items(heap, object, string::UNITS, 2),
            InstanceType::DoubleArray => with_items(heap, object, fixed_array::ITEMS, 8),
            InstanceType::Bytes => with_items(heap, object, fixed_array::ITEMS, 1),
            InstanceType::SharedFunction => shared_function::SIZE,
            InstanceType::Cell => self.visit_words(heap, object, cell::VALUE..cell::SIZE),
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
                if let Some(data) = heap.host_data.get(index).map(Owned::data) {
                    data.trace(&mut |value| self.visit(value));
                    data.trace_targets(&mut |value| self.targets.push(value));
                    data.trace_weak(&mut |key, value| self.visit_weak(index, key, value));
                    self.live_bytes += (OVERHEAD + data.size()) as u64;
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
            // An oddball.
            _ => heap_number::SIZE,
        }
    }

    /// Gives the end of the range.
    #[inline(always)]
    fn visit_words(&mut self, heap: &Heap, object: Value, words: Range<u32>) -> u32 {
        let bytes = heap.memory.bytes(object.field(words.start), words.end.saturating_sub(words.start));
        // The first is then scanned first, which follows the order in memory of most structures.
        for word in bytes.as_chunks().0.iter().rev() {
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

#[inline(always)]
fn with_items(heap: &Heap, object: Value, header: u32, item_size: u32) -> u32 {
    header + heap.capacity(object).min(HEAP.end) * item_size
}
