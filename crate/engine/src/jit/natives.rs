//! V8's `%Natives` that steer the tiers or ask about them.

use bailout_bytecode::Intrinsic;
use bailout_heap::Value;
use bailout_heap::address_space::CALL_INTERPRETER;
use bailout_runtime::{Frame, FrameKind, FunctionId, Vm};

use super::events::Cause;
use super::state::Jit;

/// The bits of `%GetOptimizationStatus` in Node 20.
mod status {
    pub const IS_FUNCTION: i32 = 1;
    /// The whole engine has no optimizer, as under `node --no-opt`.
    pub const NEVER_OPTIMIZE: i32 = 1 << 1;
    pub const OPTIMIZED: i32 = 1 << 4;
    pub const TURBOFANNED: i32 = 1 << 6;
    pub const INTERPRETED: i32 = 1 << 7;
    pub const MARKED_FOR_OPTIMIZATION: i32 = 1 << 8;
    pub const IS_EXECUTING: i32 = 1 << 11;
    pub const TOPMOST_FRAME_IS_TURBOFANNED: i32 = 1 << 12;
    pub const TOPMOST_FRAME_IS_INTERPRETED: i32 = 1 << 16;
    /// It has never been called.
    pub const IS_LAZY: i32 = 1 << 18;
}

impl Jit {
    pub(super) fn native(
        &self,
        vm: &mut Vm,
        intrinsic: Intrinsic,
        function: Option<FunctionId>,
        argument: Value,
    ) -> Value {
        let is_optimized = |vm: &Vm| function.is_some() && vm.entry_of(argument) != CALL_INTERPRETER;
        match (intrinsic, function) {
            (Intrinsic::ActiveTierIsTurbofan, _) => {
                let optimized = is_optimized(vm);
                return Value::boolean(self.environment.reading(optimized.into()) != 0.0);
            }
            (Intrinsic::IsBeingInterpreted, _) => {
                return Value::boolean(
                    self.environment.reading(self.is_called_by_interpreter(vm).into()) != 0.0,
                );
            }
            (Intrinsic::GetOptimizationStatus, _) => {
                let optimized = is_optimized(vm);
                let bits =
                    function.map_or(status::IS_FUNCTION, |function| self.status(vm, function, optimized));
                return Value::smi(self.environment.reading(bits.into()) as i32);
            }
            (Intrinsic::PrepareFunctionForOptimization, Some(function)) => self.prepare(vm, function),
            (Intrinsic::OptimizeFunctionOnNextCall, Some(function)) if !is_optimized(vm) => {
                self.prepare(vm, function);
                self.mark(vm, function);
            }
            (Intrinsic::OptimizeOsr, Some(function))
                if self.is_called_by_interpreter(vm) && self.policy.enters_loops =>
            {
                self.prepare(vm, function);
                self.standing(function).osr_requested = true;
                vm.set_loop_threshold(function, 0);
            }
            (Intrinsic::DeoptimizeFunction, Some(function)) => {
                let code = self.standing(function).code();
                code.iter().for_each(|installed| self.discard(vm, installed, Cause::Native(intrinsic)));
            }
            (Intrinsic::DeoptimizeNow, _) => {
                if let Some((installed, _)) = calling_frame(vm).and_then(|frame| self.activation(vm, frame)) {
                    self.discard(vm, &installed, Cause::Native(intrinsic));
                }
            }
            _ => {}
        }
        Value::UNDEFINED
    }

    fn is_called_by_interpreter(&self, vm: &mut Vm) -> bool {
        calling_frame(vm).is_some_and(|frame| self.activation(vm, frame).is_none())
    }

    fn status(&self, vm: &mut Vm, function: FunctionId, is_optimized: bool) -> i32 {
        let called = vm.counters(function).calls > 0;
        let topmost = vm.frames().into_iter().find_map(|frame| match frame.kind {
            FrameKind::Interpreter => (vm.frame_site(frame.base).function == function)
                .then_some(status::TOPMOST_FRAME_IS_INTERPRETED),
            _ => (self.activation(vm, frame)?.0.function == function)
                .then_some(status::TOPMOST_FRAME_IS_TURBOFANNED),
        });
        let standing = self.standing(function);
        let tier = match () {
            () if is_optimized => status::OPTIMIZED | status::TURBOFANNED,
            () if standing.marked => status::INTERPRETED | status::MARKED_FOR_OPTIMIZATION,
            () if called => status::INTERPRETED,
            () => status::IS_LAZY,
        };
        let engine = if self.policy.optimizes { 0 } else { status::NEVER_OPTIMIZE };
        status::IS_FUNCTION | engine | tier | topmost.map_or(0, |frame| frame | status::IS_EXECUTING)
    }
}

fn calling_frame(vm: &Vm) -> Option<Frame> {
    vm.frames().into_iter().find(|frame| !matches!(frame.kind, FrameKind::Native))
}
