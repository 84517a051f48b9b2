//! Host memory that a built-in uses while it runs.
//!
//! The collector cannot see it, and a built-in that calls JavaScript may be entered again while it
//! holds some. So all that is on loan counts against the limit together, until it is dropped.

use crate::address_space::HEAP;
use crate::{Allocation, Heap, OutOfMemory};
use std::cell::Cell;
use std::rc::Rc;

/// Smaller buffers are not worth counting: the depth of calls bounds their sum.
const SMALLEST: usize = 16 << 10;

#[derive(Default)]
pub struct Loan {
    bytes: u64,
    total: Option<Rc<Cell<u64>>>,
}

impl Heap {
    /// Raises a loan to `bytes`.
    #[inline]
    pub fn lend(&self, loan: &mut Loan, bytes: usize) -> Allocation<()> {
        if bytes < SMALLEST || bytes as u64 <= loan.bytes {
            return Ok(());
        }
        self.lent.set(self.lent.get() + bytes as u64 - loan.bytes);
        loan.bytes = bytes as u64;
        loan.total.get_or_insert_with(|| Rc::clone(&self.lent));
        let used = self.lent.get() + u64::from(self.statistics.live_bytes);
        if used > u64::from(HEAP.end - HEAP.start) { Err(OutOfMemory) } else { Ok(()) }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(total) = &self.total {
            total.set(total.get() - self.bytes);
        }
    }
}
