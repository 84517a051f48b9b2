//! The life of optimized code: compiled, installed, discarded, released.

use std::cell::Cell;
use std::mem::take;
use std::rc::Rc;

use bailout_bytecode::{Instruction, Offset};
use bailout_codegen::{Code, Point, PointKind};
use bailout_heap::address_space::{CALL_INTERPRETER, CODE};
use bailout_heap::{Address, Value};
use bailout_optimizer::ir::{Graph, Reason};
use bailout_optimizer::{Budget, Consulted, Failure, Optimized, Overrun, Request};
use bailout_runtime::feedback::{CallFeedback, CallTarget, Feedback};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{FrameKind, FunctionId, Host, Site, Stop, Thresholds, Vm};
use rustc_hash::FxHashSet;

use super::code_space::Installed;
use super::events::Cause;
use super::policy::Obstacle;
use super::state::Jit;
use crate::options::Listing;

/// Where a compilation is entered.
#[derive(Clone, Copy)]
pub(super) enum Start {
    Call,
    /// A call of the function's only closure.
    CallOf(Value),
    Loop(Offset),
}

impl Jit {
    pub(super) fn compile(&self, vm: &mut Vm, function: FunctionId, start: Start) -> Option<Rc<Installed>> {
        let (osr, closure) = match start {
            Start::Call => (None, None),
            Start::CallOf(closure) => (None, Some(closure)),
            Start::Loop(header) => (Some(header), None),
        };
        if !self.may_optimize(vm, function) {
            return None;
        }
        self.release_dead_code(vm);
        let environment = self.environment.clone();
        let budget =
            Budget::new(vm.bytecode(function).instructions.len(), move || environment.clone().should_stop());
        let compiled = self.optimize(vm, function, osr, closure, &budget).and_then(|optimized| {
            let code = self.generate(vm, &optimized.graph, osr, &budget)?;
            Ok(self.install(vm, optimized, osr, closure, code))
        });
        compiled.map_err(|obstacle| self.give_up(vm, function, obstacle)).ok()
    }

    /// Has the function compiled at its next call.
    pub(super) fn mark(&self, vm: &mut Vm, function: FunctionId) {
        if self.may_optimize(vm, function) && self.standing(function).entry.is_none() {
            self.standing(function).marked = true;
            vm.set_call_threshold(function, 0);
        }
    }

    pub(super) fn may_optimize(&self, vm: &mut Vm, function: FunctionId) -> bool {
        self.policy.optimizes
            && self.standing(function).obstacle.is_none()
            && !vm.function_facts(function).never_optimize
    }

    fn optimize(
        &self,
        vm: &mut Vm,
        function: FunctionId,
        osr: Option<Offset>,
        closure: Option<Value>,
        budget: &Budget,
    ) -> Result<Optimized, Obstacle> {
        let request = Request {
            function,
            osr,
            closure,
            settings: &self.settings,
            history: &self.history.borrow(),
            budget,
        };
        let mut outcome = bailout_optimizer::optimize(vm, request);
        // Asking about shapes can make or widen some, and so end what the compiler had just assumed.
        while outcome.as_ref().is_ok_and(|done| !done.record.assumptions.iter().all(|made| vm.holds(made.0)))
        {
            outcome = bailout_optimizer::optimize(vm, request);
        }
        outcome.map_err(|failure| match failure {
            Failure::TooLarge => Obstacle::TooLarge,
            Failure::Overrun(overrun) => Obstacle::Overrun(overrun),
            Failure::OutOfMemory => Obstacle::NoRoom,
            Failure::Unverified { pass, problem } => {
                Obstacle::Internal(format!("after the pass {pass}, {problem}"))
            }
        })
    }

    fn generate(
        &self,
        vm: &Vm,
        graph: &Graph,
        osr: Option<Offset>,
        budget: &Budget,
    ) -> Result<Code, Obstacle> {
        let bytecode = vm.bytecode(graph.function);
        let generate_at = |address| {
            let options = bailout_codegen::Options {
                address,
                parameter_count: bytecode.parameter_count,
                osr_registers: osr.map(|_| bytecode.register_count),
                deopt_every: self.options.deopt_every != 0 && vm.is_user_function(graph.function),
                annotate: self.options.wants(Listing::Asm),
                live_ranges: self.options.wants(Listing::LiveRanges),
                check_allocation: cfg!(debug_assertions),
            };
            bailout_codegen::generate(graph, &options, budget).map_err(|error| match error {
                bailout_codegen::Error::TooLarge => Obstacle::TooLarge,
                bailout_codegen::Error::Overrun(overrun) => Obstacle::Overrun(overrun),
                bailout_codegen::Error::Internal(problem) => Obstacle::Internal(problem),
            })
        };
        // Code is made for its address, and its size is known only then.
        let code = generate_at(self.code_space.borrow().top())?;
        if code.end() <= CODE.end {
            return Ok(code);
        }
        generate_at(self.code_space.borrow().gap(code.end() - code.data_address).ok_or(Obstacle::NoRoom)?)
    }

    fn install(
        &self,
        vm: &mut Vm,
        optimized: Optimized,
        osr: Option<Offset>,
        closure: Option<Value>,
        code: Code,
    ) -> Rc<Installed> {
        let Optimized { graph, mut record } = optimized;
        let memory = &mut vm.heap.memory;
        memory.bytes_mut(code.data_address, code.data.len() as u32).copy_from_slice(&code.data);
        memory.bytes_mut(code.address, code.bytes.len() as u32).copy_from_slice(&code.bytes);
        memory.mark_code_written(code.end());
        self.emulator.register(code.address, &code.bytes);

        let mut roots = take(&mut record.heap_constants);
        roots.extend(feedback_objects(&graph, &record.consulted));
        roots.extend(closure);
        roots.sort_unstable();
        roots.dedup();
        let is_builtin = !vm.is_user_function(graph.function);
        let installed = Rc::new(Installed {
            id: self.next_id(is_builtin),
            is_builtin,
            function: graph.function,
            osr,
            closure,
            code,
            consulted: take(&mut record.consulted),
            assumptions: take(&mut record.assumptions),
            inlined: take(&mut record.inlined),
            roots,
            embedded: take(&mut record.embedded),
            kept_objects: Default::default(),
            discarded: Cell::new(false),
            full_collections: Cell::new(0),
        });
        let size = installed.bytecode_size(vm);
        self.history.borrow_mut().record_size(graph.function, size);
        installed.assumptions.iter().for_each(|&(assumption, _)| vm.watch(assumption));
        self.code_space.borrow_mut().insert(&installed);
        self.arm_forced_guards(vm, &installed);
        self.tell_about(&installed, |listener| {
            listener.compiled(vm, &installed, &graph, &record, &self.history.borrow())
        });
        // Metering joins feedback, so it starts once the listeners have seen what this code was made from.
        // A built-in's own code stands for what V8 has ready-made.
        if !installed.is_builtin && self.policy.spend_allowance(size) {
            vm.start_metering();
        }
        installed
    }

    fn arm_forced_guards(&self, vm: &Vm, installed: &Installed) {
        for index in self.guard_searches.iter().filter_map(|search| search.find_in(vm, installed)) {
            let code = &installed.code;
            if let Some(point) = code.table.point(index).filter(|point| point.kind != PointKind::Lazy) {
                self.forced_guards.borrow_mut().insert(code.address + point.start, code.exit_address(index));
                self.emulator.set_breakpoint(code.address + point.start, true);
            }
        }
    }

    fn give_up(&self, vm: &mut Vm, function: FunctionId, obstacle: Obstacle) {
        if let Obstacle::Overrun(Overrun::Stopped) = obstacle {
            vm.stop(Stop::Host);
        }
        self.tell(|listener| listener.gave_up(vm, function, &obstacle));
        self.standing(function).obstacle = Some(obstacle);
    }

    /// Keeps anything from entering the code again, and deoptimizes its activations lazily: each
    /// gets the exit of its call's deopt point for a return address.
    pub(super) fn discard(&self, vm: &mut Vm, installed: &Installed, cause: Cause) {
        if !installed.discarded.replace(true) {
            self.retire(vm, installed, cause);
        }
        // Also for code that is discarded already: an activation that was in a helper then had no way out.
        let code = &installed.code;
        for frame in vm.frames() {
            if let FrameKind::Machine { pc_slot } = frame.kind
                && let Some(point) =
                    code.safepoint(vm.heap.memory.read_u32(pc_slot)).and_then(|call| call.point)
            {
                vm.heap.memory.write_u32(pc_slot, code.exit_address(point));
            }
        }
    }

    fn retire(&self, vm: &mut Vm, installed: &Installed, cause: Cause) {
        self.tell_about(installed, |listener| listener.discarded(vm, installed, cause));
        let mut standing = self.standing(installed.function);
        match installed.osr {
            Some(header) => drop(standing.loops.remove(&header)),
            None if standing.first_closure.take_if(|own| own.id == installed.id).is_some() => {
                vm.set_own_entry(installed.function, None);
            }
            None => {
                standing.entry = None;
                self.history.borrow_mut().record_inlined_size(installed.function, 0);
                vm.set_entry(installed.function, CALL_INTERPRETER);
            }
        }
        match cause {
            Cause::GuardFailed { .. } => standing.failed_guards += 1,
            Cause::SameGuard { .. } => {}
            Cause::AssumptionEnded(..) | Cause::Died(_) | Cause::CallerRevealed | Cause::Native(_) => {
                standing.invalidations += 1
            }
        }
        drop(standing);
        self.back_off(vm, installed.function);
    }

    /// The function's code may have been made for the closure that was its only one until now.
    pub(super) fn leave_code_to_its_closure(&self, vm: &mut Vm, function: FunctionId) {
        let own = self.standings.borrow_mut().get_mut(&function).and_then(|standing| {
            standing.first_closure = standing.entry.take_if(|entry| entry.closure.is_some());
            standing.first_closure.as_ref().and_then(|own| Some((own.closure?, own.code.address)))
        });
        if own.is_some() {
            vm.set_entry(function, CALL_INTERPRETER);
            vm.set_own_entry(function, own);
            self.back_off(vm, function);
        }
    }

    /// Gives the interpreter time to widen the feedback before the function is compiled again.
    fn back_off(&self, vm: &mut Vm, function: FunctionId) {
        if self.policy.follows_v8() {
            return;
        }
        let mut standing = self.standing(function);
        let Thresholds { calls, iterations } = self.policy.thresholds(&standing);
        standing.since = vm.counters(function);
        (standing.marked, standing.looped) = (false, false);
        vm.set_loop_threshold(function, iterations);
        if standing.entry.is_none() {
            vm.set_call_threshold(function, calls);
        }
    }

    /// A function can have code for its start and for each loop. Any that makes the same guess would
    /// only fail in its turn.
    pub(super) fn discard_same_guess(&self, vm: &mut Vm, failed: &Installed, site: Site, reason: Reason) {
        let all = self.standing(failed.function).code();
        for other in all.into_iter().filter(|other| other.id != failed.id) {
            let is_same = |point: &Point| (point.site, point.kind) == (site, PointKind::Eager(reason));
            if other
                .code
                .table
                .points()
                .filter(is_same)
                .any(|point| !self.outlives_failure(vm, &other, &point))
            {
                self.discard(vm, &other, Cause::SameGuard { site, reason });
            }
        }
    }

    /// V8 keeps the code for a loop when a guard fails after that loop, since it has done its work by then.
    pub(super) fn outlives_failure(&self, vm: &Vm, installed: &Installed, point: &Point) -> bool {
        let Some(header) = installed.osr.filter(|_| self.policy.follows_v8()) else { return false };
        let bytecode = vm.bytecode(installed.function);
        let outermost_end = bytecode.instructions.iter().find_map(|instruction| match *instruction {
            Instruction::LoopHeader { end } if end > header => Some(end),
            _ => None,
        });
        outermost_end.is_some_and(|end| point.frames[0].info.offset > end)
    }

    /// The compilations that have an activation on the stack.
    pub(super) fn running_code(&self, vm: &Vm) -> FxHashSet<u32> {
        vm.frames().into_iter().filter_map(|frame| Some(self.activation(vm, frame)?.0.id)).collect()
    }

    pub(super) fn release_dead_code(&self, vm: &mut Vm) {
        let mut dead: Vec<Rc<Installed>> =
            self.code_space.borrow().all().filter(|installed| installed.discarded.get()).cloned().collect();
        if dead.is_empty() {
            return;
        }
        let active = self.running_code(vm);
        dead.retain(|installed| !active.contains(&installed.id));
        for installed @ Installed { code, .. } in dead.iter().map(Rc::as_ref) {
            self.tell_about(installed, |listener| listener.released(vm, installed, &self.emulator));
            self.code_space.borrow_mut().remove(code);
            self.emulator.release(code.address);
            let inside = |start: &Address, _: &mut Address| (code.address..code.end()).contains(start);
            for (start, _) in self.forced_guards.borrow_mut().extract_if(inside) {
                self.emulator.set_breakpoint(start, false);
            }
        }
    }
}

/// The shapes and functions in the feedback behind each guard, which its explanation will name.
fn feedback_objects<'a>(graph: &'a Graph, consulted: &'a Consulted) -> impl Iterator<Item = &'a Value> {
    let guards = graph.scheduled().filter(|&node| graph[node].state.is_some());
    guards.flat_map(|node| match consulted.feedback(graph[node].site) {
        Some(Feedback::Access(access)) => &access.shapes[..],
        Some(Feedback::Call(CallFeedback {
            target: CallTarget::Closure(target) | CallTarget::Applied(target),
            ..
        })) => std::slice::from_ref(target),
        _ => &[],
    })
}
