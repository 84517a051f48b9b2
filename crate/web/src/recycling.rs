//! Keeps small freed blocks in a list for each size, in front of another allocator.
//!
//! Nearly all of the compilers' and the built-ins' blocks are small and short-lived. Taking one from a
//! list is a few instructions, where merging and splitting free space is a hundred.

#![expect(unsafe_code, reason = "it is an allocator")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::null_mut;

const GRAIN: usize = 16;
const ALIGNMENT: usize = 8;
const CLASSES: usize = 32;
/// Listed blocks keep free space from merging, so they are given back before a request of this size.
const LARGE: usize = 1 << 20;

pub struct Recycling<A> {
    inner: A,
    /// The first word of a listed block points to the next.
    lists: [Cell<*mut u8>; CLASSES],
}

// SAFETY: this wasm has one thread.
unsafe impl<A> Sync for Recycling<A> {}

impl<A: GlobalAlloc> Recycling<A> {
    pub const fn new(inner: A) -> Self {
        Recycling { inner, lists: [const { Cell::new(null_mut()) }; CLASSES] }
    }

    #[inline(never)]
    fn allocate_unlisted(&self, layout: Layout) -> *mut u8 {
        self.make_way_for(layout.size());
        // SAFETY: neither layout is empty.
        unsafe { self.inner.alloc(class_of(layout).map_or(layout, layout_of)) }
    }

    fn make_way_for(&self, size: usize) {
        for (class, list) in self.lists.iter().enumerate().take_while(|_| size >= LARGE) {
            while !list.get().is_null() {
                // SAFETY: a listed block came from `inner` with its class's layout, and nobody uses it.
                unsafe {
                    self.inner.dealloc(list.replace(list.get().cast::<*mut u8>().read()), layout_of(class))
                }
            }
        }
    }
}

// SAFETY: a block of a class is large enough and aligned for every layout of that class, and is in a
// list only between being freed and being handed out again.
unsafe impl<A: GlobalAlloc> GlobalAlloc for Recycling<A> {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match class_of(layout).map(|class| &self.lists[class]) {
            Some(list) if !list.get().is_null() => {
                list.replace(unsafe { list.get().cast::<*mut u8>().read() })
            }
            _ => self.allocate_unlisted(layout),
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match class_of(layout) {
            Some(class) => unsafe { block.cast::<*mut u8>().write(self.lists[class].replace(block)) },
            None => unsafe { self.inner.dealloc(block, layout) },
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let new_layout = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (class_of(layout), class_of(new_layout)) {
            (None, None) => {
                self.make_way_for(size);
                unsafe { self.inner.realloc(block, layout, size) }
            }
            (old, new) if old == new => block,
            _ => unsafe {
                let moved = self.alloc(new_layout);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[inline(always)]
fn class_of(layout: Layout) -> Option<usize> {
    let class = layout.size().wrapping_sub(1) / GRAIN;
    (class < CLASSES && layout.align() <= ALIGNMENT).then_some(class)
}

#[inline(always)]
fn layout_of(class: usize) -> Layout {
    Layout::from_size_align((class + 1) * GRAIN, ALIGNMENT).expect("the alignment is a power of two")
}
