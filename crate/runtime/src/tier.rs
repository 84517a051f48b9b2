//! How the interpreter and an optimizing tier hand control to each other.
//!
//! Each runs until control leaves it and returns a [`Transfer`], which a loop passes on. So
//! JavaScript recursion uses only the guest's stack, however the tiers alternate.

use crate::speculation::Assumption;
use crate::{Address, FunctionId, Result, Site, Value, Vm};
use bailout_bytecode::{Intrinsic, Offset};
use bailout_heap::address_space::RETURN_TO_INTERPRETER;

pub trait Tier {
    /// Runs machine code, from a call, return or loop entry that leads there. When control leaves
    /// that, it may go on with [`Vm::run_outside_machine`]. It may be entered again before it returns.
    fn run(&self, vm: &mut Vm, transfer: Transfer) -> Transfer;

    /// Asked once, before a function's first call.
    fn initial_thresholds(&self, vm: &Vm, function: FunctionId) -> Thresholds;
    /// Comes before the call has a frame or a tick, so the call goes to any entry set now. The count
    /// of calls is then off until it is set again.
    fn function_is_hot(&self, vm: &mut Vm, function: FunctionId, closure: Value);
    /// The function is about to get its second closure. It may come while a caller is being compiled.
    fn second_closure(&self, _vm: &mut Vm, _function: FunctionId) {}
    /// Comes after the loop header's tick, and may give the address of code that takes over the
    /// frame. The count of iterations is then off until it is set again.
    fn loop_is_hot(&self, vm: &mut Vm, site: Site, frame: Address) -> Option<Address>;

    /// After [`Vm::start_metering`], once for each function, before it has paid for anything.
    fn metering_starts(&self, _vm: &mut Vm, _function: FunctionId) {}
    /// Comes before a return or a jump back, until [`Vm::set_budget`] gives the function more.
    fn budget_is_spent(&self, _vm: &mut Vm, _function: FunctionId) {}
    /// While metering: one of the function's inline caches has met something new.
    fn cache_changed(&self, _vm: &mut Vm, _function: FunctionId) {}

    /// After [`Vm::open_ledger`]: now and then, at a tick.
    fn sample(&self, _vm: &Vm) {}
    /// After that too: the top frame is of a function's first call.
    fn first_call(&self, _vm: &Vm) {}

    /// Asked once for each machine frame that an exception reaches. One that catches is returned to
    /// with [`Value::EXCEPTION`]; any other is gone.
    fn catches(&self, vm: &mut Vm, frame: Frame) -> bool;
    /// Shows the collector a frame's spill slots. The runtime shows callee, receiver and arguments.
    fn visit_frame(&self, vm: &Vm, frame: Frame, visit: &mut dyn FnMut(Value));
    fn visit_roots(&self, visit: &mut dyn FnMut(Value));
    /// In a full collection: those roots that count as in use. The test tells whether a shape may yet get objects.
    fn visit_strong_roots(
        &self,
        _vm: &Vm,
        _may_come_back: &dyn Fn(Value) -> bool,
        _visit: &mut dyn FnMut(Value),
    ) {
    }
    /// Follows that. All objects are still there, but the code that needs a dead one should go.
    fn forget_dead(&self, _vm: &mut Vm, _is_live: &dyn Fn(Value) -> bool) {}
    /// Where a frame is in each function inlined there, innermost first.
    fn sites(&self, vm: &Vm, frame: Frame) -> Vec<Site>;

    /// The first of those.
    fn innermost_site(&self, vm: &Vm, frame: Frame) -> Option<Site> {
        self.sites(vm, frame).first().copied()
    }

    /// The calls that a frame stands for while it waits for another, innermost first. The runtime
    /// adds what the caller of the outermost has pushed.
    fn calls_in(&self, vm: &mut Vm, frame: Frame) -> Result<Vec<CallInProgress>>;

    /// The program is about to see one of those copies, so from now on they are the frame's real objects.
    fn keep_copies(&self, vm: &mut Vm, frame: Frame) -> Result<()>;

    /// Comes once for each [`Vm::watch`]. It must not run JavaScript.
    fn assumption_ended(&self, vm: &mut Vm, assumption: Assumption, change: &str);
    /// Answers `%OptimizeFunctionOnNextCall` and its kin. The function is the argument or, for a
    /// native that takes none, the caller.
    fn tiering_native(
        &self,
        vm: &mut Vm,
        intrinsic: Intrinsic,
        function: Option<FunctionId>,
        argument: Value,
    ) -> Value;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transfer {
    /// Goes to the callee's entry, whatever that is.
    Call(Call),
    /// The state after `ret`: `eax`, `eip`, `ebp` and `esp`.
    Return { value: Value, to: Address, frame: Address, stack: Address },
    /// Looks for a handler of the pending exception, from this frame outward.
    Throw(Frame),
    /// Runs an interpreter frame from before an instruction.
    Resume { frame: Address, offset: Offset },
    /// Lets machine code take over an interpreter frame, at a loop header whose tick is counted.
    EnterLoop { frame: Address, stack: Address, entry: Address },
    /// Follows [`Vm::stop`].
    Stop,
}

impl Transfer {
    /// Ends the current instruction of an interpreter frame with this result.
    pub fn finish(frame: Address, value: Value) -> Transfer {
        Transfer::Return { value, to: RETURN_TO_INTERPRETER, frame, stack: frame }
    }
}

/// The state after `call`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub callee: Value,
    pub argument_count: u32,
    pub new_target: Value,
    /// The caller's `ebp`.
    pub frame: Address,
    /// Points at the return address. The receiver and the arguments lie above.
    pub stack: Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Its `ebp`.
    pub base: Address,
    pub kind: FrameKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameKind {
    Interpreter,
    /// A built-in written in Rust.
    Native,
    /// Writing to `pc_slot` changes where control returns to.
    Machine {
        pc_slot: Address,
    },
    /// Rust code made the call, and gets its result or exception.
    Entry,
}

/// A call as the interpreter would have it. An object that optimized code never made is a copy.
pub struct CallInProgress {
    pub site: Site,
    pub callee: Value,
    /// Whether the callee is such a copy.
    pub is_copy: bool,
    pub argument_count: u32,
    /// In the order of [`Vm::frame_values`], and then the arguments beyond the parameters.
    pub values: Vec<Value>,
}

/// How many more calls and loop iterations the interpreter runs before it tells the tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thresholds {
    pub calls: u32,
    pub iterations: u32,
}

impl Thresholds {
    pub const NEVER: Thresholds = Thresholds { calls: u32::MAX, iterations: u32::MAX };
}

/// What the interpreter has run of one function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    pub calls: u64,
    pub iterations: u64,
}

/// Looks at the interpreter's frames during one tick. See [`Vm::observe_at`].
pub trait Observer {
    fn observe(&self, vm: &mut Vm, frame: Address, site: Site, moment: Moment) -> Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Before,
    /// The instruction has this result, which is not stored yet.
    Returned(Value),
    Threw(Value),
}
