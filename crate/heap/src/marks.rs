//! The mark bits. The runs of clear ones are the free spans.

use crate::Value;
use crate::address_space::{Address, HEAP};
use crate::layout::ALIGNMENT;
use std::ops::Range;

/// One bit for each 8 bytes of the heap below the frontier.
#[derive(Default)]
pub(crate) struct Marks {
    words: Vec<u64>,
}

impl Marks {
    pub fn reset(&mut self, frontier: Address) {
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

    #[inline(always)]
    pub fn mark(&mut self, object: Value, size: u32) {
        let (first, count) = (granule(object.0), (size / ALIGNMENT) as usize);
        if first % 64 + count <= 64 {
            self.words[first / 64] |= u64::MAX >> (64 - count) << (first % 64);
        } else {
            self.mark_across_words(first, count);
        }
    }

    #[inline(never)]
    fn mark_across_words(&mut self, first: usize, mut left: usize) {
        let mut skip = first % 64;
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
    pub fn gaps(&self) -> (Vec<Range<Address>>, Address) {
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
