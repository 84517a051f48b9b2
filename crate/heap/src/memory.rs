//! The bytes of the guest address space.
//!
//! Every access masks its address, so no value, however wrong, reaches outside the region.
#![expect(unsafe_code, reason = "guest memory access")]

use crate::Value;
use crate::address_space::{Address, CODE, HEAP, SIZE, STACK};
use std::cell::RefCell;
use std::ptr::NonNull;

/// An access that starts at the last address ends in the padding.
const PADDED_SIZE: usize = SIZE as usize + 16;

pub struct Memory {
    base: NonNull<u8>,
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
        let region = POOL.with_borrow_mut(Vec::pop).unwrap_or_else(Region::reserve);
        let base = region.0;
        std::mem::forget(region);
        Memory { base, code_end: CODE.start, heap_end: HEAP.start }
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

    /// Shorter than asked if the region ends first.
    #[inline]
    pub fn bytes(&self, address: Address, length: u32) -> &[u8] {
        // SAFETY: the range is clamped to the region, and the borrow keeps writers away.
        unsafe { std::slice::from_raw_parts(self.pointer(address), clamp(address, length)) }
    }

    #[inline]
    pub fn bytes_mut(&mut self, address: Address, length: u32) -> &mut [u8] {
        // SAFETY: as for `bytes`.
        unsafe { std::slice::from_raw_parts_mut(self.pointer(address), clamp(address, length)) }
    }

    /// The UTF-16 code units at an even address.
    #[inline]
    pub fn units(&self, address: Address, count: u32) -> &[u16] {
        let bytes = self.bytes(address & !1, count.saturating_mul(2));
        // SAFETY: the region and the address are aligned, and any two bytes are a code unit.
        unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len() / 2) }
    }

    #[inline]
    pub fn units_mut(&mut self, address: Address, count: u32) -> &mut [u16] {
        let bytes = self.bytes_mut(address & !1, count.saturating_mul(2));
        // SAFETY: as for `units`.
        unsafe { std::slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), bytes.len() / 2) }
    }

    /// The ranges may overlap.
    #[inline]
    pub fn copy(&mut self, from: Address, to: Address, length: u32) {
        let length = clamp(from, length).min(clamp(to, length));
        // SAFETY: both ranges are clamped to the region.
        unsafe { std::ptr::copy(self.pointer(from), self.pointer(to), length) }
    }

    #[inline]
    pub fn fill(&mut self, address: Address, count: u32, value: Value) {
        self.bytes_mut(address, count.saturating_mul(4)).as_chunks_mut().0.fill(value.0.to_le_bytes());
    }

    /// The whole region, with its padding.
    pub fn as_mut_slice(&mut self) -> &mut [u8] {
        // SAFETY: this is exactly the reserved region.
        unsafe { std::slice::from_raw_parts_mut(self.base.as_ptr(), PADDED_SIZE) }
    }

    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.base.as_ptr()
    }

    /// Notes that code reaches up to `end`, so that it is cleared before the region is used again.
    pub fn mark_code_written(&mut self, end: Address) {
        self.code_end = self.code_end.max(end.min(CODE.end));
    }

    pub(crate) fn mark_heap_written(&mut self, end: Address) {
        self.heap_end = self.heap_end.max(end);
    }

    #[inline(always)]
    fn pointer(&self, address: Address) -> *mut u8 {
        // SAFETY: the masked offset is inside the region.
        unsafe { self.base.as_ptr().add((address & (SIZE - 1)) as usize) }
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
        let region = Region(self.base);
        // The system takes a large native region back faster than we can clear it.
        if cfg!(target_arch = "wasm32") || self.heap_end - HEAP.start <= 16 << 20 {
            self.clear();
            // Without a pool, at the end of the thread, the region is freed instead.
            POOL.try_with(|pool| pool.borrow_mut().push(region)).ok();
        }
    }
}

#[inline(always)]
fn clamp(address: Address, length: u32) -> usize {
    length.min(SIZE - (address & (SIZE - 1))) as usize
}

thread_local! {
    /// Cleared regions of finished runs. A wasm memory cannot shrink, so reuse is a must there.
    static POOL: RefCell<Vec<Region>> = const { RefCell::new(Vec::new()) };
}

struct Region(NonNull<u8>);

#[cfg(target_arch = "wasm32")]
impl Region {
    /// Grows the memory directly, because the allocator would write zeros to every page.
    fn reserve() -> Region {
        const PAGE: usize = 1 << 16;
        let first_page = std::arch::wasm32::memory_grow(0, PADDED_SIZE.div_ceil(PAGE));
        let base = first_page.checked_mul(PAGE).map(std::ptr::with_exposed_provenance_mut);
        Region(base.and_then(NonNull::new).expect("the host has no room for the guest's memory"))
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Region {
    const LAYOUT: std::alloc::Layout = std::alloc::Layout::new::<[u64; PADDED_SIZE / 8]>();

    fn reserve() -> Region {
        // SAFETY: the layout is not empty.
        let base = unsafe { std::alloc::alloc_zeroed(Self::LAYOUT) };
        Region(NonNull::new(base).unwrap_or_else(|| std::alloc::handle_alloc_error(Self::LAYOUT)))
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Drop for Region {
    fn drop(&mut self) {
        // SAFETY: `reserve` allocated it with this layout, and no `Memory` refers to it any more.
        unsafe { std::alloc::dealloc(self.0.as_ptr(), Self::LAYOUT) }
    }
}
