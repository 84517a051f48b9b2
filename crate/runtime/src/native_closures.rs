//! Functions that built-ins make as they run, such as a promise's `resolve`.
//!
//! What one captures is a fixed array in the place of its context.

use crate::{Arguments, Builtin, FunctionId, Result, Value, Vm};
use bailout_heap::layout::function;
use rustc_hash::FxHashMap;

/// By path, so that all closures of one built-in share their function.
#[derive(Default)]
struct Registered(FxHashMap<&'static str, FunctionId>);

impl Vm {
    pub fn new_native_closure(&mut self, builtin: Builtin, captured: &[Value]) -> Result<Value> {
        let captured = self.make(|heap| heap.new_fixed_array(captured))?;
        self.native_closure_over(builtin, captured)
    }

    /// One that shares what `sibling` has captured.
    pub fn new_sibling_closure(&mut self, builtin: Builtin, sibling: Value) -> Result<Value> {
        self.native_closure_over(builtin, self.heap.field(sibling, function::CONTEXT))
    }

    pub fn captured<const N: usize>(&mut self, call: &Arguments) -> [Value; N] {
        self.captured_by(call.callee)
    }

    pub fn captured_by<const N: usize>(&mut self, closure: Value) -> [Value; N] {
        let captured = self.heap.field(closure, function::CONTEXT);
        std::array::from_fn(|index| self.root(self.heap.item(captured, index as u32)))
    }

    pub fn set_captured(&mut self, call: &Arguments, index: usize, value: Value) {
        self.heap.set_item(self.heap.field(call.callee, function::CONTEXT), index as u32, value);
    }

    fn native_closure_over(&mut self, builtin: Builtin, captured: Value) -> Result<Value> {
        let function = match self.state::<Registered>().0.get(builtin.path) {
            Some(&function) => function,
            None => {
                let function = self.register_builtin(builtin)?;
                *self.state::<Registered>().0.entry(builtin.path).or_insert(function)
            }
        };
        self.new_closure(function, captured)
    }
}
