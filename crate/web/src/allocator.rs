//! The compilers allocate a lot, and talc is quicker and smaller than the default allocator.
//!
//! By itself it would grow the memory a page at a time, and V8 answers each growth of a large memory with
//! collections of its own heap. So the steps here double.

#![expect(unsafe_code, reason = "new pages are handed to the allocator")]

use std::alloc::Layout;
use std::ptr::NonNull;

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

use crate::recycling::Recycling;

const PAGE: usize = 1 << 16;
const FIRST_STEP: usize = 8 << 20;
const LARGEST_STEP: usize = 64 << 20;

#[global_allocator]
static ALLOCATOR: Recycling<TalcSyncCell<Doubling, WasmBinning>> =
    Recycling::new(TalcSyncCell::new_wasm(Doubling { step: FIRST_STEP, end: None }));

#[derive(Debug)]
struct Doubling {
    step: usize,
    /// Of the pages that it got last.
    end: Option<NonNull<u8>>,
}

// SAFETY: it does not allocate.
unsafe impl Source for Doubling {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // One more page holds the allocator's own records.
        let pages = (layout.size() + layout.align()).max(talc.source.step).div_ceil(PAGE) + 1;
        let start = std::arch::wasm32::memory_grow(0, pages).checked_mul(PAGE).ok_or(())?;
        let start = std::ptr::with_exposed_provenance_mut::<u8>(start);
        talc.source.step = (talc.source.step * 2).min(LARGEST_STEP);
        talc.source.end = match talc.source.end {
            // SAFETY: the pages are new, and follow the allocator's last ones.
            Some(end) if end.as_ptr() == start => {
                Some(unsafe { talc.extend(end, start.wrapping_add(pages * PAGE)) })
            }
            // SAFETY: the pages are new.
            _ => unsafe { talc.claim(start, pages * PAGE) },
        };
        talc.source.end.map(drop).ok_or(())
    }
}
