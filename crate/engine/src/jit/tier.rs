//! The optimizing tier, as the runtime sees it.

use bailout_bytecode::Intrinsic;
use bailout_codegen::Location;

use bailout_heap::address_space::cell;
use bailout_heap::{Address, Value};
use bailout_runtime::speculation::Assumption;
use bailout_runtime::{CallInProgress, Frame, FunctionId, Result, Site, Thresholds, Tier, Transfer, Vm};

use super::events::Cause;
use super::machine;
use super::materializer::{make_objects, peek};
use super::policy::Standing;
use super::state::Jit;
use crate::options::Bug;

impl Tier for Jit {
    fn run(&self, vm: &mut Vm, transfer: Transfer) -> Transfer {
        self.machine_code_ran.set(true);
        machine::run(self, vm, transfer)
    }

    fn initial_thresholds(&self, _vm: &Vm, _function: FunctionId) -> Thresholds {
        self.policy.thresholds(&Standing::default())
    }

    fn function_is_hot(&self, vm: &mut Vm, function: FunctionId, closure: Value) {
        self.optimize_if_due(vm, function, closure);
    }

    fn second_closure(&self, vm: &mut Vm, function: FunctionId) {
        self.leave_code_to_its_closure(vm, function);
    }

    fn loop_is_hot(&self, vm: &mut Vm, site: Site, frame: Address) -> Option<Address> {
        let installed = self.code_for_loop(vm, site)?;
        let lowest = frame.saturating_sub(installed.code.stack_size);
        (lowest >= vm.heap.memory.read_u32(cell::STACK_LIMIT)).then_some(installed.code.address)
    }

    fn metering_starts(&self, vm: &mut Vm, function: FunctionId) {
        self.open_budget(vm, function);
    }

    fn budget_is_spent(&self, vm: &mut Vm, function: FunctionId) {
        self.renew_budget(vm, function);
    }

    fn cache_changed(&self, vm: &mut Vm, function: FunctionId) {
        self.wait_for_stable_feedback(vm, function);
    }

    fn sample(&self, vm: &Vm) {
        self.summarize(|summary| self.tell(|listener| listener.sampled(vm, summary)));
    }

    fn first_call(&self, vm: &Vm) {
        self.tell(|listener| listener.first_call(vm));
    }

    fn catches(&self, vm: &mut Vm, frame: Frame) -> bool {
        self.at_safepoint(vm, frame, |safepoint| safepoint.catches).unwrap_or(false)
    }

    fn visit_frame(&self, vm: &Vm, frame: Frame, visit: &mut dyn FnMut(Value)) {
        self.at_safepoint(vm, frame, |safepoint| {
            for location in &safepoint.tagged {
                match *location {
                    Location::Stack(offset) => {
                        visit(vm.heap.memory.read(frame.base.wrapping_add_signed(offset)))
                    }
                    Location::Register(number) => {
                        visit(Value(self.registers_at_tick.get()[usize::from(number)]))
                    }
                    _ => {}
                }
            }
        });
    }

    fn visit_roots(&self, visit: &mut dyn FnMut(Value)) {
        for installed in self.code_space.borrow().all() {
            let kept = installed.kept_objects.borrow();
            installed.roots.iter().chain(kept.values().flatten()).for_each(|&root| visit(root));
        }
    }

    fn visit_strong_roots(
        &self,
        vm: &Vm,
        may_come_back: &dyn Fn(Value) -> bool,
        visit: &mut dyn FnMut(Value),
    ) {
        self.visit_roots_in_use(vm, may_come_back, visit);
    }

    fn forget_dead(&self, vm: &mut Vm, is_live: &dyn Fn(Value) -> bool) {
        self.discard_code_of_the_dead(vm, is_live);
    }

    fn sites(&self, vm: &Vm, frame: Frame) -> Vec<Site> {
        self.code_space.borrow().sites(vm, frame)
    }

    fn innermost_site(&self, vm: &Vm, frame: Frame) -> Option<Site> {
        self.code_space.borrow().innermost_site(vm, frame)
    }

    fn calls_in(&self, vm: &mut Vm, frame: Frame) -> Result<Vec<CallInProgress>> {
        let Some((installed, point, blueprint)) = self.read_waiting_frame(vm, frame) else {
            return Ok(Vec::new());
        };
        let kept = installed.kept_objects.borrow().get(&frame.base).cloned();
        peek(vm, &point, &blueprint, kept)
    }

    fn keep_copies(&self, vm: &mut Vm, frame: Frame) -> Result<()> {
        if let Some((installed, point, blueprint)) = self.read_waiting_frame(vm, frame) {
            let objects = make_objects(vm, &point, &blueprint)?;
            installed.kept_objects.borrow_mut().insert(frame.base, objects);
            self.discard(vm, &installed, Cause::CallerRevealed);
        }
        Ok(())
    }

    fn assumption_ended(&self, vm: &mut Vm, assumption: Assumption, change: &str) {
        if self.options.has_bug(Bug::NoLazyDeopt) {
            return;
        }
        let dependents = self.code_space.borrow().relying_on(assumption);
        for installed in dependents {
            self.discard(vm, &installed, Cause::AssumptionEnded(assumption, change));
        }
    }

    fn tiering_native(
        &self,
        vm: &mut Vm,
        intrinsic: Intrinsic,
        function: Option<FunctionId>,
        argument: Value,
    ) -> Value {
        self.native(vm, intrinsic, function, argument)
    }
}
