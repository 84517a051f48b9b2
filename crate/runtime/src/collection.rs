//! What the collector starts from, and when it runs.
//!
//! It runs only at ticks and after natives and slow paths. Whatever the runtime hands to Rust code is
//! pushed on a stack of roots, which is cut back when that code returns, so Rust code that calls
//! JavaScript needs no handles.

use crate::{Result, Value, Vm};
use bailout_heap::Loan;
use bailout_heap::address_space::cell;

impl Vm {
    /// Keeps a value alive until the running native returns.
    #[inline(always)]
    pub fn root(&mut self, value: Value) -> Value {
        if !value.is_smi() {
            self.roots.push(value);
        }
        value
    }

    /// Drops the roots that `body` makes.
    #[inline(always)]
    pub fn scope<T>(&mut self, body: impl FnOnce(&mut Vm) -> T) -> T {
        let length = self.roots.len();
        let result = body(self);
        self.roots.truncate(length);
        result
    }

    /// Counts a buffer of the running built-in against the memory limit, until the loan is dropped.
    #[inline]
    pub fn lend(&mut self, loan: &mut Loan, bytes: usize) -> Result<()> {
        self.with_heap(|heap| heap.lend(loan, bytes))
    }

    /// A long loop in a built-in can pile up roots without allocating anything.
    pub(crate) fn check_room_for_roots(&mut self) -> Result<()> {
        self.lend(&mut Loan::default(), self.roots.len().saturating_mul(2 * size_of::<Value>()))
    }

    pub fn request_collection(&mut self) {
        self.heap.request_collection();
    }

    /// A safepoint, at which `in_flight` is in no frame yet.
    #[inline(always)]
    pub(crate) fn collect_if_wanted(&mut self, in_flight: Value) -> Result<Value> {
        if self.heap.wants_collection() {
            self.collect(in_flight)?;
        }
        Ok(in_flight)
    }

    /// The roots, apart from the stack, that do not depend on the tier.
    pub(crate) fn trace_program(&self, visit: &mut dyn FnMut(Value)) {
        self.roots.iter().copied().for_each(&mut *visit);
        self.realm.trace(visit);
        self.names.trace(visit);
        self.globals.trace(visit);
    }

    #[cold]
    fn collect(&mut self, in_flight: Value) -> Result<()> {
        // Below the floor are the roots of natives that are waiting for a call to return.
        self.roots.truncate(self.stack.root_floor());
        // Under stress no memento would last long enough to be found.
        if !self.heap.is_under_stress() {
            self.forget_mementos();
        }
        let mut roots = vec![in_flight, self.heap.memory.read(cell::PENDING_EXCEPTION)];
        let visit = &mut |value: Value| roots.push(value);
        self.trace_program(visit);
        self.functions.iter().for_each(|function| function.trace(visit));
        self.trace_stack(visit);
        let mut marking = self.heap.start_marking();
        marking.add(&self.heap, std::mem::take(&mut roots));
        if self.start_full_collection_if_due() {
            self.drop_weak_holds(&mut marking);
        }
        let visit = &mut |value: Value| roots.push(value);
        self.assumptions.trace(visit);
        self.operations.iter().filter_map(|operation| operation.traced_value()).for_each(&mut *visit);
        self.caches.trace(visit);
        self.allocation_sites.trace(visit);
        if let Some(tier) = &self.tier {
            tier.visit_roots(visit);
        }
        let outcome = self.with_heap(|heap| heap.finish_collection(marking, roots));
        self.caches.forget_shared(&mut self.heap.memory);
        self.assumptions.sweep(&self.heap);
        self.buffers.sweep(&self.heap);
        self.inherited.sweep(&self.heap);
        self.ledger.clues.sweep(&self.heap);
        // A few ticks can allocate enough to keep the collector busy for a long time.
        outcome.and_then(|()| self.poll_now())
    }
}
