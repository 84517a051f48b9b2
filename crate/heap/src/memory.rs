//! The bytes of the guest address space.
//!
//! Every access masks its address, so no value, however wrong, reaches outside the region. The mask
//! widens as the heap grows. It depends on the run alone, and not on how large a region the run was given.

#![expect(unsafe_code, reason = "guest memory access")]

use crate::address_space::{Address, CODE, FIRST_SIZE, HEAP, SIZES, STACK};
use crate::region::{PADDING, Region};
use crate::{Allocation, OutOfMemory, Value};

pub struct Memory {
    /// Invariant: its size is above the mask.
    region: Region,
    mask: u32,
    code_end: Address,
    heap_end: Address,
}

macro_rules! accessors {
    ($($read:ident $write:ident $type:ty;)*) => {$(
        #[inline(always)]
        pub fn $read(&self, address: Address) -> $type {
            // SAFETY: the masked address and the bytes after it are inside the padded region.
            <$type>::from_le_bytes(unsafe { *self.pointer(address).cast::<[u8; _]>() })
        }

        #[inline(always)]
        pub fn $write(&mut self, address: Address, value: $type) {
            // SAFETY: as for reading.
            unsafe { *self.pointer(address).cast::<[u8; _]>() = value.to_le_bytes() }
        }
    )*};
}

impl Memory {
    /// A zeroed region. Its pages cost nothing until they are touched.
    pub fn new() -> Memory {
        let region = Region::spare().or_else(|| Region::reserve(FIRST_SIZE));
        let region = region.expect("the host has no room for the guest's memory");
        Memory { region, mask: FIRST_SIZE - 1, code_end: CODE.start, heap_end: HEAP.start }
    }

    accessors! {
        read_u8 write_u8 u8;
        read_u16 write_u16 u16;
        read_u32 write_u32 u32;
        read_u64 write_u64 u64;
        read_f64 write_f64 f64;
    }

    #[inline(always)]
    pub fn read(&self, address: Address) -> Value {
        Value(self.read_u32(address))
    }

    #[inline(always)]
    pub fn write(&mut self, address: Address, value: Value) {
        self.write_u32(address, value.0);
    }

    /// Reading too many words is harmless, and quicker than a loop.
    #[inline(always)]
    pub fn read_four(&self, address: Address) -> [Value; 4] {
        // SAFETY: as for the other reads, since the padding has this size.
        let [a, b, c, d] = unsafe { self.pointer(address).cast::<[[u8; 4]; 4]>().read() };
        let word = |bytes| Value(u32::from_le_bytes(bytes));
        [word(a), word(b), word(c), word(d)]
    }

    /// Shorter than asked if the region ends first.
    #[inline(always)]
    pub fn bytes(&self, address: Address, length: u32) -> &[u8] {
        // SAFETY: the range is clamped to the region, and the borrow keeps writers away.
        unsafe { std::slice::from_raw_parts(self.pointer(address), self.clamp(address, length)) }
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self, address: Address, length: u32) -> &mut [u8] {
        // SAFETY: as for `bytes`.
        unsafe { std::slice::from_raw_parts_mut(self.pointer(address), self.clamp(address, length)) }
    }

    /// The UTF-16 code units at an even address.
    #[inline(always)]
    pub fn units(&self, address: Address, count: u32) -> &[u16] {
        let bytes = self.bytes(address & !1, count.saturating_mul(2));
        // SAFETY: the region and the address are aligned, and any two bytes are a code unit.
        unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len() / 2) }
    }

    #[inline(always)]
    pub fn units_mut(&mut self, address: Address, count: u32) -> &mut [u16] {
        let bytes = self.bytes_mut(address & !1, count.saturating_mul(2));
        // SAFETY: as for `units`.
        unsafe { std::slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), bytes.len() / 2) }
    }

    /// The ranges may overlap.
    #[inline(always)]
    pub fn copy(&mut self, from: Address, to: Address, length: u32) {
        let length = self.clamp(from, length).min(self.clamp(to, length));
        // SAFETY: both ranges are clamped to the region.
        unsafe { std::ptr::copy(self.pointer(from), self.pointer(to), length) }
    }

    #[inline]
    pub fn fill(&mut self, address: Address, count: u32, value: Value) {
        self.bytes_mut(address, count.saturating_mul(4)).as_chunks_mut().0.fill(value.0.to_le_bytes());
    }

    /// The whole address space as it is now, and the padding after it.
    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [u8] {
        // SAFETY: the region has at least this size.
        unsafe { std::slice::from_raw_parts_mut(self.region.base(), self.mask as usize + 1 + PADDING) }
    }

    /// The first byte and the mask. Both may change with any allocation.
    #[inline(always)]
    pub fn extent(&mut self) -> (*mut u8, u32) {
        (self.region.base(), self.mask)
    }

    /// Notes that code reaches up to `end`, so that it is cleared before the region is used again.
    pub fn mark_code_written(&mut self, end: Address) {
        self.code_end = self.code_end.max(end.min(CODE.end));
    }

    /// Makes room for a heap that reaches up to `end`.
    pub(crate) fn extend_heap(&mut self, end: Address) -> Allocation<()> {
        if end > self.mask + 1 {
            let size = SIZES.into_iter().find(|&size| size >= end).ok_or(OutOfMemory)?;
            let used = [0..self.code_end, STACK.start..self.heap_end];
            self.region.grow(size, &used).ok_or(OutOfMemory)?;
            self.mask = size - 1;
        }
        self.heap_end = self.heap_end.max(end);
        Ok(())
    }

    #[inline(always)]
    fn pointer(&self, address: Address) -> *mut u8 {
        // SAFETY: the masked offset is inside the region.
        unsafe { self.region.base().add((address & self.mask) as usize) }
    }

    #[inline(always)]
    fn clamp(&self, address: Address, length: u32) -> usize {
        length.min(self.mask - (address & self.mask) + 1) as usize
    }

    fn clear(&mut self) {
        const STACK_CHUNK: u32 = 1 << 16;
        let (code_end, heap_end) = (self.code_end, self.heap_end);
        self.bytes_mut(0, code_end).fill(0);
        self.bytes_mut(HEAP.start, heap_end - HEAP.start).fill(0);
        for start in STACK.step_by(STACK_CHUNK as usize).rev() {
            let chunk = self.bytes_mut(start, STACK_CHUNK);
            if chunk.iter().fold(0, |seen, byte| seen | byte) == 0 {
                break;
            }
            chunk.fill(0);
        }
    }
}

impl Default for Memory {
    fn default() -> Memory {
        Memory::new()
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // The system takes a large native region back faster than we can clear it.
        if cfg!(target_arch = "wasm32") || self.mask < FIRST_SIZE {
            self.clear();
            self.region.keep_as_spare();
        }
    }
}
