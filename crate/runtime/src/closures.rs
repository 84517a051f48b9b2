//! Code that is made for the only closure of a function.
//!
//! Most functions get one closure. As in V8, their code may then take that closure's captured constants
//! for granted. So when a second is made, the code can no longer be the function's entry: it becomes
//! the first closure's own, and the others start in the interpreter.

use crate::{Address, FunctionId, Value, Vm};
use bailout_heap::address_space::CALL_INTERPRETER;
use bailout_heap::layout::{function, shared_function};

#[derive(Clone, Copy, Default)]
pub(crate) struct Closures {
    /// It stops at 2.
    count: u8,
    /// A closure with code of its own, which keeps it alive, and the address of that code.
    own_entry: Option<(Value, Address)>,
}

impl Vm {
    pub fn has_one_closure(&self, function: FunctionId) -> bool {
        self.record(function).closures.count <= 1 && self.is_user_function(function)
    }

    /// Where a call of this closure goes.
    #[inline]
    pub fn entry_of(&self, closure: Value) -> Address {
        let shared = self.heap.field(closure, function::SHARED);
        match self.heap.memory.read_u32(shared.field(shared_function::ENTRY)) {
            CALL_INTERPRETER => match self.record(self.id_in(shared)).closures.own_entry {
                Some((owner, entry)) if owner == closure => entry,
                _ => CALL_INTERPRETER,
            },
            entry => entry,
        }
    }

    /// Gives one closure an entry for whenever its function has none, or takes that away.
    pub fn set_own_entry(&mut self, function: FunctionId, own_entry: Option<(Value, Address)>) {
        let record = self.record_mut(function);
        record.closures.own_entry = own_entry;
        // The fast loop does not look at the closure, so it must not find the function's bytecode.
        let first = record.first_operation.filter(|_| own_entry.is_none()).unwrap_or(u32::MAX);
        let address = record.shared.field(shared_function::FIRST_OPERATION);
        self.heap.memory.write_u32(address, first);
    }

    /// Comes before a closure is made, until the function has two. Only then may a fast path make them.
    pub(crate) fn count_closure(&mut self, function: FunctionId) {
        let count = &mut self.record_mut(function).closures.count;
        let is_second = std::mem::replace(count, (*count + 1).min(2)) == 1;
        if is_second && let Some(tier) = self.tier.clone() {
            tier.second_closure(self, function);
        }
    }
}
