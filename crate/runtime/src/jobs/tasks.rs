//! Work that waits, in a queue or for a promise.

use crate::{Result, Value, Vm};
use bailout_bytecode::coroutine::Mode;

/// A promise's value, or its reason.
pub type Settled = std::result::Result<Value, Value>;

/// Each says what its task captures.
#[derive(Clone, Copy, strum::FromRepr)]
pub(crate) enum Action {
    /// An async function's coroutine.
    Resume,
    /// A promise, the thenable that it follows, and that one's `then`.
    Follow,
    /// The handlers for a value and for a reason, and the three parts of a capability.
    CallHandler,
    /// A callback, and a fixed array of its arguments.
    CallLater,
    /// An async generator that awaits a value.
    ResumeGenerator,
    /// An async generator that awaits the value of its `return`.
    ReturnFromGenerator,
    /// A promise for an iterator's result, and its `done`.
    GiveResult,
}

/// A closure that is plain data, so that the collector sees its captures and guest memory can hold it.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub action: Action,
    pub captured: [Value; 5],
}

impl Task {
    /// What one counts for against the memory limit, while it is in a queue.
    pub const SIZE: usize = 40;

    #[inline(always)]
    pub fn new<const N: usize>(action: Action, values: [Value; N]) -> Task {
        let mut captured = [Value::UNDEFINED; 5];
        captured[..N].copy_from_slice(&values);
        Task { action, captured }
    }

    #[inline]
    pub fn run(&self, vm: &mut Vm, input: Settled) -> Result<()> {
        let [first, second, third, ..] = self.captured;
        match self.action {
            Action::Resume => {
                let (mode, sent) = resumption(input, Mode::Next);
                vm.resume(first, mode, sent).map(drop)
            }
            Action::Follow => vm.execute(first, third, second),
            Action::CallHandler => vm.call_handler(&self.captured, input),
            Action::CallLater => vm.call_with_stored(first, Value::UNDEFINED, second),
            Action::ResumeGenerator => vm.go_on(first, input, Mode::Next),
            Action::ReturnFromGenerator => vm.go_on(first, input, Mode::Return),
            Action::GiveResult => vm.give_iterator_result(first, input, second == Value::TRUE),
        }
    }
}

/// A rejection is thrown into the coroutine.
pub(super) fn resumption(settled: Settled, if_fulfilled: Mode) -> (Mode, Value) {
    settled.map_or_else(|reason| (Mode::Throw, reason), |value| (if_fulfilled, value))
}
