//! The host's bytes behind the guest's address space.

#![expect(unsafe_code, reason = "guest memory access")]

use std::cell::Cell;
use std::ops::Range;
use std::ptr::NonNull;

/// An access that starts at the last address ends in the padding.
pub const PADDING: usize = 16;

thread_local! {
    /// The region of the last run. A wasm memory cannot shrink, so reuse is a must there.
    static SPARE: Cell<Option<Region>> = const { Cell::new(None) };
}

/// It owns `size + PADDING` bytes, which start out as zeros, unless its size is 0.
pub struct Region {
    base: NonNull<u8>,
    size: u32,
}

impl Region {
    pub fn spare() -> Option<Region> {
        SPARE.take()
    }

    /// Leaves it empty. Its bytes must be zeros again.
    pub fn keep_as_spare(&mut self) {
        let region = std::mem::replace(self, Region { base: NonNull::dangling(), size: 0 });
        // At the end of the thread there is no place for it, and it is freed instead.
        SPARE.try_with(|spare| spare.set(Some(region))).ok();
    }

    #[inline(always)]
    pub fn base(&self) -> *mut u8 {
        self.base.as_ptr()
    }

    /// Keeps the contents of the `used` parts, but may move them. `None` if the host has no room.
    pub fn grow(&mut self, size: u32, used: &[Range<u32>]) -> Option<()> {
        if size > self.size && self.grow_in_place(size).is_none() {
            let larger = Region::reserve(size)?;
            for part in used.iter().filter(|part| !part.is_empty() && part.end <= self.size) {
                let start = part.start as usize;
                // SAFETY: these are two regions, and the part lies in both.
                unsafe { larger.base.add(start).copy_from_nonoverlapping(self.base.add(start), part.len()) };
            }
            *self = larger;
        }
        Some(())
    }
}

/// These grow the memory directly, because the allocator would write zeros to every page.
#[cfg(target_arch = "wasm32")]
impl Region {
    const PAGE: usize = 1 << 16;

    pub fn reserve(size: u32) -> Option<Region> {
        let start = std::arch::wasm32::memory_grow(0, Self::pages(size)).checked_mul(Self::PAGE)?;
        Some(Region { base: NonNull::new(std::ptr::with_exposed_provenance_mut(start))?, size })
    }

    /// Only while nothing lies behind it.
    fn grow_in_place(&mut self, size: u32) -> Option<()> {
        use std::arch::wasm32::{memory_grow, memory_size};
        let pages = Self::pages(self.size);
        let is_last = self.base.addr().get() / Self::PAGE + pages == memory_size(0);
        (is_last && memory_grow(0, Self::pages(size) - pages) != usize::MAX).then(|| self.size = size)
    }

    fn pages(size: u32) -> usize {
        (size as usize + PADDING).div_ceil(Self::PAGE)
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Region {
    pub fn reserve(size: u32) -> Option<Region> {
        // SAFETY: the layout is not empty.
        NonNull::new(unsafe { std::alloc::alloc_zeroed(Self::layout(size)) })
            .map(|base| Region { base, size })
    }

    /// `realloc` would leave the new bytes undefined.
    fn grow_in_place(&mut self, _size: u32) -> Option<()> {
        None
    }

    fn layout(size: u32) -> std::alloc::Layout {
        std::alloc::Layout::array::<u64>((size as usize + PADDING) / 8).expect("a u32 is no large size")
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Drop for Region {
    fn drop(&mut self) {
        if self.size > 0 {
            // SAFETY: `reserve` allocated it with this layout.
            unsafe { std::alloc::dealloc(self.base(), Self::layout(self.size)) }
        }
    }
}
