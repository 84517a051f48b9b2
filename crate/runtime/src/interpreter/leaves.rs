//! Leaf calls: a built-in that will neither throw nor call JavaScript needs no frame. For most of
//! those that loops call, making the frame would be more work than their own.

use crate::ledger::{Purpose, price};
use crate::natives::{BuiltinCode, Condition, Native};
pub use crate::speculation::MAX_LEAF_ARGUMENTS;
use crate::{Arguments, Call, FunctionId, Result, Value, Vm};
use bailout_heap::Address;
use bailout_heap::layout::WORD;

const RECENT_LEAVES: usize = 32;

/// The way from a function object to its declaration is six loads long, each waiting for the last.
pub(super) type RecentLeaves = [Option<Leaf>; RECENT_LEAVES];

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    callee: Value,
    function: FunctionId,
    condition: Condition,
    native: Native,
}

#[inline(always)]
fn place_of(callee: Value) -> usize {
    (callee.0.wrapping_mul(0x9e37_79b9) >> (32 - RECENT_LEAVES.ilog2())) as usize
}

impl Vm {
    /// Makes a call that has been pushed, if it is a leaf call; else nothing has happened. It never
    /// collects, and its only error is the end of the run.
    #[inline(never)]
    pub fn call_leaf(&mut self, call: &Call) -> Option<Result<Value>> {
        self.builtin_of(call.callee).filter(|_| call.new_target.is_undefined())?.leaf?;
        // Should the run end here, it is at the caller's line.
        self.stack.top = self.frame_at(call.frame, call.stack);
        self.call_leaf_on(call.callee, call.stack.wrapping_add(WORD), call.argument_count)
    }

    /// The same for a receiver at this address, with `count` arguments after it.
    #[inline(always)]
    pub fn call_leaf_on(&mut self, callee: Value, receiver: Address, count: u32) -> Option<Result<Value>> {
        let this = self.heap.memory.read(receiver);
        let room: [Value; MAX_LEAF_ARGUMENTS] = self.heap.memory.read_four(receiver.wrapping_add(WORD));
        self.call_leaf_with(callee, this, room.get(..count as usize)?)
    }

    /// It stays out of line, since its caller's frame is part of each recursion through Rust.
    #[inline(never)]
    pub(super) fn call_leaf_from_rust(
        &mut self,
        callee: Value,
        this: Value,
        values: &[Value],
    ) -> Option<Result<Value>> {
        self.builtin_of(callee)?.leaf?;
        self.settle(Purpose::Other, Value::UNDEFINED);
        let result = self.call_leaf_with(callee, this, values)?;
        self.start_bill();
        Some(result.map(|value| self.root(value)))
    }

    #[inline(always)]
    fn call_leaf_with(&mut self, callee: Value, this: Value, values: &[Value]) -> Option<Result<Value>> {
        let Leaf { function, condition, native, .. } = match self.caches.leaves[place_of(callee)] {
            Some(leaf) if leaf.callee == callee => leaf,
            _ => self.find_leaf(callee)?,
        };
        let arguments = Arguments { callee, this, new_target: Value::UNDEFINED, values };
        if !condition(self, &arguments) {
            self.learn_whether_leaf(function, &arguments);
            return None;
        }
        self.start_bill();
        let result = self.scope(|vm| native(vm, &arguments));
        self.spend(price::LEAF_CALL);
        self.settle(Purpose::Builtin, result.unwrap_or(Value::UNDEFINED));
        Some(result)
    }

    #[inline(never)]
    fn find_leaf(&mut self, callee: Value) -> Option<Leaf> {
        let function = self.function_of(callee)?;
        let builtin = self.record(function).builtin.as_ref()?;
        let (Some(condition), BuiltinCode::Rust(native)) = (builtin.leaf, builtin.code) else { return None };
        Some(*self.caches.leaves[place_of(callee)].insert(Leaf { callee, function, condition, native }))
    }

    /// One call that could not have been a leaf call keeps optimized code from betting on later ones.
    #[inline]
    pub(super) fn learn_whether_leaf(&mut self, function: FunctionId, arguments: &Arguments) {
        let builtin = self.record(function).builtin.as_ref().filter(|builtin| builtin.is_worth_a_bet);
        if builtin.and_then(|builtin| builtin.leaf).is_some_and(|condition| !condition(self, arguments))
            && let Some(builtin) = &mut self.record_mut(function).builtin
        {
            builtin.is_worth_a_bet = false;
        }
    }
}
