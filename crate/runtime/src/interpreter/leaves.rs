//! Leaf calls: a built-in that will neither throw nor call JavaScript needs no frame. For most of
//! those that loops call, making the frame would be more work than their own.

use crate::natives::BuiltinCode;
use crate::{Arguments, Call, Result, Value, Vm};
use bailout_heap::layout::WORD;

/// A call with more arguments than this is an ordinary one.
pub const MAX_LEAF_ARGUMENTS: usize = 4;

impl Vm {
    /// Makes a call that has been pushed, if it is a leaf call; else nothing has happened. It never
    /// collects, and its only error is the end of the run.
    #[inline(never)]
    pub fn call_leaf(&mut self, call: &Call) -> Option<Result<Value>> {
        let builtin = self.builtin_of(call.callee).filter(|_| call.new_target.is_undefined())?;
        let (Some(condition), BuiltinCode::Rust(native)) = (builtin.leaf, builtin.code) else { return None };
        let pushed = |index: usize| self.heap.memory.read(call.stack.wrapping_add(index as u32 * WORD));
        let room: [Value; MAX_LEAF_ARGUMENTS] = std::array::from_fn(|index| pushed(2 + index));
        let values = room.get(..call.argument_count as usize)?;
        let arguments =
            Arguments { callee: call.callee, this: pushed(1), new_target: call.new_target, values };
        if !condition(self, &arguments) {
            return None;
        }
        // Should the run end here, it is at the caller's line.
        self.stack.top = self.frame_at(call.frame, call.stack);
        Some(self.scope(|vm| native(vm, &arguments)))
    }
}
