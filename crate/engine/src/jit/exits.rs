//! What happens when optimized code gives up: its frame is rebuilt, and the tier learns from it.

use std::rc::Rc;

use bailout_codegen::{Point, PointKind};
use bailout_emulator::{Cpu, Gpr};
use bailout_heap::address_space::{STACK, cell};
use bailout_optimizer::ir::Reason;
use bailout_runtime::{Frame, Result, Site, Stop, Transfer, Vm};

use super::code_space::Installed;
use super::deoptimizer::{Blueprint, Stack, rebuild};
use super::events::{Cause, Deoptimization};
use super::materializer::materialize;
use super::state::Jit;

impl Jit {
    /// A deopt exit has just called the runtime. Returns where the interpreter goes on.
    pub(super) fn deoptimize(&self, vm: &mut Vm, cpu: &Cpu) -> Result<Transfer> {
        let return_address = vm.heap.memory.read_u32(cpu[Gpr::Esp]);

        let exit = self.code_space.borrow().containing(return_address).and_then(|installed| {
            let index = installed.code.point_leaving_from(return_address)?;
            let point = installed.code.table.point(index)?;
            Some((rebuild(&point, cpu, stack_of(vm))?, point, index, installed))
        });
        let Some((blueprint, point, index, installed)) = exit else {
            return Err(vm.stop(Stop::Corrupt("a deopt from a place that no table lists".to_owned())));
        };

        let forced = self.take_forced(vm);
        let keeps_code =
            !forced && point.kind != PointKind::Lazy && self.outlives_failure(vm, &installed, &point);
        let kept = installed.kept_objects.borrow_mut().remove(&cpu[Gpr::Ebp]);
        let rebuilt = materialize(vm, cpu[Gpr::Ebp], &point, &blueprint, kept)?;
        self.tell_about(&installed, |listener| {
            let (installed, point, rebuilt, code_space) =
                (&*installed, &point, &rebuilt, &*self.code_space.borrow());
            listener.deoptimized(
                vm,
                &Deoptimization { installed, index, point, rebuilt, forced, keeps_code, code_space },
            );
        });
        match point.kind {
            PointKind::Eager(_) if forced && !installed.expects_retired_shape(vm) => {
                self.interpret_one_iteration(vm, installed.function);
            }
            PointKind::Eager(reason) => {
                if !forced {
                    self.learn(vm, &installed, &point, reason);
                }
                if !keeps_code {
                    self.discard(vm, &installed, Cause::GuardFailed { site: point.site, reason });
                }
                self.discard_same_guess(vm, &installed, point.site, reason);
            }
            PointKind::Lazy => {}
        }
        Ok(rebuilt.transfer(vm))
    }

    /// What a lazy deopt of a frame that waits for a call would find.
    pub(super) fn read_waiting_frame(
        &self,
        vm: &Vm,
        frame: Frame,
    ) -> Option<(Rc<Installed>, Point, Blueprint)> {
        // No register survives a call, so all that its point names is on the stack.
        let mut cpu = Cpu::default();
        cpu[Gpr::Ebp] = frame.base;
        let (installed, pc) = self.activation(vm, frame)?;
        let point = installed.code.table.point(installed.code.safepoint(pc)?.point?)?;
        let blueprint = rebuild(&point, &cpu, stack_of(vm))?;
        Some((installed, point, blueprint))
    }

    fn take_forced(&self, vm: &mut Vm) -> bool {
        let counted_out =
            self.options.deopt_every != 0 && vm.heap.memory.read_u32(cell::GUARD_COUNTDOWN) == 0;
        if counted_out {
            vm.heap.memory.write_u32(cell::GUARD_COUNTDOWN, self.options.deopt_every);
        }
        self.forcing.take() || counted_out
    }

    /// A guard that was inlined into many callers fails in each of them. That is one lesson, so only
    /// code that was compiled after the last failure counts against the function again.
    fn learn(&self, vm: &Vm, installed: &Installed, point: &Point, reason: Reason) {
        // A built-in's loop was built for one call, so a failure in it counts against that call.
        let site = match &point.frames[..] {
            [.., caller, _] if vm.is_array_loop(point.site.function) && !point.hoisted => {
                Site { function: caller.info.function, offset: caller.info.offset }
            }
            _ => point.site,
        };
        let mut learned = self.learned.borrow_mut();
        let known_since = learned.entry((site, reason)).or_default();
        if installed.id >= *known_since {
            *known_since = self.compilations.get();
            self.history.borrow_mut().record(&installed.consulted, site, reason, point.hoisted);
        }
    }
}

fn stack_of(vm: &Vm) -> Stack<'_> {
    Stack { start: STACK.start, bytes: vm.heap.memory.bytes(STACK.start, STACK.len() as u32) }
}
