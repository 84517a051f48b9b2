//! Code does not keep the shapes and objects that it was made for in use. When one dies, so does the code.

use std::rc::Rc;

use bailout_heap::Value;
use bailout_runtime::{InstanceType, Vm};

use super::code_space::Installed;
use super::events::Cause;
use super::state::Jit;

/// Objects of a shape often come back, so V8 keeps one that code names through this many full collections.
const SHAPE_RETENTION: u32 = 2;

impl Jit {
    pub(super) fn visit_roots_in_use(
        &self,
        vm: &Vm,
        may_come_back: &dyn Fn(Value) -> bool,
        visit: &mut dyn FnMut(Value),
    ) {
        let running = self.running_code(vm);
        for installed in self.code_space.borrow().all() {
            let is_running = running.contains(&installed.id);
            let is_young = !installed.discarded.get() && installed.full_collections.get() < SHAPE_RETENTION;
            let is_kept = |&&root: &&Value| match vm.instance_type(root) {
                _ if is_running => true,
                InstanceType::Shape => is_young && may_come_back(root),
                _ => !is_held_weakly(vm, root),
            };
            installed.embedded.iter().filter(is_kept).for_each(|&root| visit(root));
            installed
                .kept_objects
                .borrow()
                .values()
                .flatten()
                .filter(|_| is_running)
                .for_each(|&root| visit(root));
        }
    }

    pub(super) fn discard_code_of_the_dead(&self, vm: &mut Vm, is_live: &dyn Fn(Value) -> bool) {
        let all: Vec<Rc<Installed>> = self.code_space.borrow().all().cloned().collect();
        for installed in all.iter().filter(|installed| !installed.discarded.get()) {
            installed.full_collections.update(|count| count.saturating_add(1));
            if let Some(&dead) = installed.embedded.iter().find(|&&root| !is_live(root)) {
                self.discard(vm, installed, Cause::Died(dead));
            }
        }
        self.release_dead_code(vm);
    }
}

fn is_held_weakly(vm: &Vm, value: Value) -> bool {
    vm.is_receiver(value) || vm.instance_type(value) == InstanceType::Context
}
