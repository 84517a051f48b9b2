//! What the optimizing tier tells whoever listens. A listener looks, and changes nothing in the run.

use bailout_bytecode::Intrinsic;
use bailout_codegen::{Point, PointKind};
use bailout_emulator::{Cpu, Emulator, Flow};
use bailout_heap::Value;
use bailout_optimizer::ir::{Graph, Reason};
use bailout_optimizer::{History, Record};
use bailout_runtime::speculation::Assumption;
use bailout_runtime::{Frame, FunctionId, Site, Vm};
use rustc_hash::FxHashMap;

use super::code_space::{CodeSpace, Installed};
use super::materializer::Rebuilt;
use super::policy::{Obstacle, Policy, Standing};

pub trait Listener {
    /// Whether it is also told about the code of built-ins.
    fn hears_of_builtins(&self) -> bool {
        false
    }

    fn compiled(
        &self,
        _vm: &Vm,
        _installed: &Installed,
        _graph: &Graph,
        _record: &Record,
        _history: &History,
    ) {
    }

    /// The function stays in the interpreter from now on.
    fn gave_up(&self, _vm: &Vm, _function: FunctionId, _obstacle: &Obstacle) {}

    /// Nothing will enter the code again.
    fn discarded(&self, _vm: &Vm, _installed: &Installed, _cause: Cause) {}

    /// The interpreter's frames are on the stack, and have not run yet. The code is not yet discarded.
    fn deoptimized(&self, _vm: &Vm, _deoptimization: &Deoptimization) {}

    /// The code's last activation has gone, and the emulator is about to forget it.
    fn released(&self, _vm: &mut Vm, _installed: &Installed, _emulator: &Emulator) {}

    /// With a profile: now and then, at a tick.
    fn sampled(&self, _vm: &Vm, _summary: &Summary) {}

    /// With a profile: the top frame is of a function's first call.
    fn first_call(&self, _vm: &Vm) {}

    /// The tick from which on it wants to hear of every x86 instruction. It is asked once.
    fn steps_from(&self) -> Option<u64> {
        None
    }

    /// An x86 instruction is about to run. Only this event may end the run.
    fn step(&self, _vm: &mut Vm, _cpu: &Cpu, _installed: &Installed) -> Flow {
        Flow::Continue
    }
}

/// Why code is discarded.
#[derive(Clone, Copy)]
pub enum Cause<'a> {
    GuardFailed {
        site: Site,
        reason: Reason,
    },
    /// A guard that it has too failed in other code for the same function.
    SameGuard {
        site: Site,
        reason: Reason,
    },
    /// With the change that ended it, in words.
    AssumptionEnded(Assumption, &'a str),
    /// The program can no longer reach a shape or an object that the code names.
    Died(Value),
    /// `f.caller` has given the program a closure that the code never made.
    CallerRevealed,
    Native(Intrinsic),
}

pub struct Deoptimization<'a> {
    pub installed: &'a Installed,
    /// The point's index in the table.
    pub index: u32,
    pub point: &'a Point,
    pub rebuilt: &'a Rebuilt,
    /// The guard was failed on purpose. Such a deopt teaches nothing, so the code stays.
    pub forced: bool,
    /// The guard really failed, but after the loop that the code was made for, so the code stays.
    pub keeps_code: bool,
    pub(super) code_space: &'a CodeSpace,
}

impl Deoptimization<'_> {
    /// The code had only come to a part that had never run.
    pub fn is_warm_up(&self) -> bool {
        !self.forced && matches!(self.point.kind, PointKind::Eager(reason) if reason.is_missing_feedback())
    }

    /// Where any frame of the stack is, in each function inlined there, innermost first.
    pub fn sites_in(&self, vm: &Vm, frame: Frame) -> Vec<Site> {
        self.code_space.sites(vm, frame)
    }

    /// The calls that led to the rebuilt frames, innermost first.
    pub fn callers(&self, vm: &Vm) -> impl Iterator<Item = Site> {
        vm.walk().skip(self.rebuilt.addresses.len()).flat_map(move |frame| self.sites_in(vm, frame))
    }
}

/// Where things stand.
pub struct Summary<'a> {
    pub policy: &'a Policy,
    pub standings: &'a FxHashMap<FunctionId, Standing>,
    pub history: &'a History,
    pub emulator: &'a Emulator,
}
