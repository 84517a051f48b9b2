//! The trampoline into emulated x86, and the host's side of every call that the code makes out of it.

use bailout_codegen::RuntimeEntry;
use bailout_emulator::{Cpu, Flow, Gpr};
use bailout_heap::address_space::{CALL_INTERPRETER, HOST_ENTRIES, RETURN_TO_INTERPRETER, RETURN_TO_RUNTIME};
use bailout_heap::layout::{WORD, object};
use bailout_heap::{Address, Value};
use bailout_runtime::ledger::Purpose;
use bailout_runtime::{Abrupt, Call, FunctionId, Result, Site, Stop, Transfer, Vm};

use super::assertions;
use super::state::Jit;

/// Runs until control goes back to the Rust code that made a call.
pub fn run(jit: &Jit, vm: &mut Vm, transfer: Transfer) -> Transfer {
    let mut cpu = Cpu::default();
    let mut machine = Machine { jit, vm, leaving: Transfer::Stop };
    if machine.follow(&mut cpu, transfer) == Flow::Continue
        && let Err(fault) = jit.emulator.run(&mut cpu, &mut machine)
    {
        machine.vm.stop(Stop::Corrupt(fault.to_string()));
        return Transfer::Stop;
    }
    machine.leaving
}

struct Machine<'a> {
    jit: &'a Jit,
    vm: &'a mut Vm,
    /// Where control goes once the emulator has stopped.
    leaving: Transfer,
}

impl bailout_emulator::Host for Machine<'_> {
    #[inline(always)]
    fn memory(&mut self) -> &mut [u8] {
        self.vm.heap.memory.as_mut_slice()
    }

    /// Each kind of call has a function of its own, so that none pays for another's large frame.
    #[inline(always)]
    fn call(&mut self, cpu: &mut Cpu) -> Flow {
        let (frame, stack) = (cpu[Gpr::Ebp], cpu[Gpr::Esp]);
        match cpu.eip {
            RuntimeEntry::CALL_LEAF => self.call_leaf(cpu),
            CALL_INTERPRETER => self.call_interpreter(cpu),
            RETURN_TO_RUNTIME => self.leave(Transfer::Return {
                value: Value(cpu[Gpr::Eax]),
                to: RETURN_TO_RUNTIME,
                frame,
                stack,
            }),
            RETURN_TO_INTERPRETER => {
                let value = Value(cpu[Gpr::Eax]);
                self.go_outside(cpu, &Transfer::Return { value, to: RETURN_TO_INTERPRETER, frame, stack })
            }
            address if RuntimeEntry::is_generic(address) => self.call_generic(cpu),
            _ => self.call_helper(cpu),
        }
    }

    /// Fails a guard of `Options::force`, or tells of a step.
    fn breakpoint(&mut self, cpu: &mut Cpu) -> Flow {
        if let Some(exit) = self.jit.forced_guards.borrow_mut().remove(&cpu.eip) {
            self.jit.emulator.set_breakpoint(cpu.eip, false);
            self.jit.forcing.set(true);
            cpu.eip = exit;
        }
        let mut flow = Flow::Continue;
        let installed = self.jit.code_space.borrow().containing(cpu.eip + 1);
        if let Some(installed) = installed {
            self.jit.tell_about(&installed, |listener| {
                if listener.step(self.vm, cpu, &installed) == Flow::Stop {
                    flow = Flow::Stop;
                }
            });
        }
        flow
    }
}

impl Machine<'_> {
    #[inline(always)]
    fn call_leaf(&mut self, cpu: &mut Cpu) -> Flow {
        self.vm.enter_from_machine(cpu[Gpr::Ebp], cpu[Gpr::Esp]);
        let (count, callee) = (self.argument(cpu, 0).0, self.argument(cpu, 1));
        match self.vm.call_leaf_on(callee, cpu[Gpr::Esp].wrapping_add(3 * WORD), count).transpose() {
            Ok(result) => {
                self.return_from_helper(cpu, count.wrapping_add(3), Some(result.unwrap_or(Value::HOLE).0));
                Flow::Continue
            }
            Err(abrupt) => self.fail(cpu, abrupt),
        }
    }

    #[inline(never)]
    fn call_interpreter(&mut self, cpu: &mut Cpu) -> Flow {
        let transfer = self.vm.call_from_machine(Call {
            callee: Value(cpu[Gpr::Edi]),
            argument_count: cpu[Gpr::Eax] >> 1,
            new_target: Value(cpu[Gpr::Edx]),
            frame: cpu[Gpr::Ebp],
            stack: cpu[Gpr::Esp],
        });
        self.go_on(cpu, transfer)
    }

    #[inline(never)]
    fn call_generic(&mut self, cpu: &mut Cpu) -> Flow {
        self.vm.enter_from_machine(cpu[Gpr::Ebp], cpu[Gpr::Esp]);
        let site = Site { function: FunctionId(cpu[Gpr::Ecx]), offset: cpu[Gpr::Edx] };
        let transfer = self.vm.transfer_generic(site, cpu[Gpr::Eax]);
        self.go_on(cpu, transfer)
    }

    #[inline(never)]
    fn call_helper(&mut self, cpu: &mut Cpu) -> Flow {
        self.vm.enter_from_machine(cpu[Gpr::Ebp], cpu[Gpr::Esp]);
        match self.serve(cpu, RuntimeEntry::at(cpu.eip)) {
            Ok(None) => Flow::Continue,
            Ok(Some(transfer)) => self.go_outside(cpu, &transfer),
            Err(abrupt) => self.fail(cpu, abrupt),
        }
    }

    #[cold]
    fn fail(&mut self, cpu: &mut Cpu, abrupt: Abrupt) -> Flow {
        self.go_outside(cpu, &self.vm.abrupt_transfer(abrupt))
    }

    #[inline(always)]
    fn go_on(&mut self, cpu: &mut Cpu, transfer: Transfer) -> Flow {
        match transfer {
            Transfer::Return { value, to, frame, stack } if to >= HOST_ENTRIES.end => {
                (cpu[Gpr::Eax], cpu.eip, cpu[Gpr::Ebp], cpu[Gpr::Esp]) = (value.0, to, frame, stack);
                Flow::Continue
            }
            Transfer::Call(call) if self.vm.entry_of(call.callee) != CALL_INTERPRETER => {
                self.follow(cpu, Transfer::Call(call))
            }
            other => self.go_outside(cpu, &other),
        }
    }

    /// The interpreter runs inside this call, so that the translated callers stay on the host's stack.
    #[inline(never)]
    fn go_outside(&mut self, cpu: &mut Cpu, transfer: &Transfer) -> Flow {
        let transfer = self.vm.run_outside_machine(*transfer);
        self.follow(cpu, transfer)
    }

    /// Goes on in machine code if the transfer leads there, and otherwise leaves.
    #[inline(always)]
    fn follow(&mut self, cpu: &mut Cpu, transfer: Transfer) -> Flow {
        let (target, frame, stack) = match transfer {
            Transfer::Call(call) => {
                (cpu[Gpr::Edi], cpu[Gpr::Edx]) = (call.callee.0, call.new_target.0);
                cpu[Gpr::Eax] = Value::smi(call.argument_count as i32).0;
                (self.vm.entry_of(call.callee), call.frame, call.stack)
            }
            Transfer::Return { value, to, frame, stack } => {
                cpu[Gpr::Eax] = value.0;
                (to, frame, stack)
            }
            Transfer::EnterLoop { frame, stack, entry } => (entry, frame, stack),
            Transfer::Throw(_) | Transfer::Resume { .. } | Transfer::Stop => return self.leave(transfer),
        };
        if HOST_ENTRIES.contains(&target) {
            return self.leave(transfer);
        }
        (cpu.eip, cpu[Gpr::Ebp], cpu[Gpr::Esp]) = (target, frame, stack);
        self.jit.single_step_if_wanted(self.vm);
        Flow::Continue
    }

    #[inline(always)]
    fn leave(&mut self, transfer: Transfer) -> Flow {
        self.leaving = transfer;
        Flow::Stop
    }

    /// `None` if the entry has returned to its caller.
    #[inline(always)]
    fn serve(&mut self, cpu: &mut Cpu, entry: Option<RuntimeEntry>) -> Result<Option<Transfer>> {
        let (first, second) = (self.argument(cpu, 0), self.argument(cpu, 1));
        let vm = &mut *self.vm;
        let Some(entry) = entry else { return Err(lost(vm, cpu.eip)) };
        vm.start_bill();
        let (arguments, result) = match entry {
            RuntimeEntry::Generic(_) | RuntimeEntry::CallLeaf => unreachable!("it has a function of its own"),
            RuntimeEntry::NotCallable => {
                let site = self.jit.at_safepoint(vm, vm.top_frame(), |call| call.sites[0]);
                let site = site.ok_or_else(|| lost(vm, cpu.eip))?;
                return Ok(Some(vm.transfer_uncallable(site, Value(cpu[Gpr::Edi]))));
            }
            RuntimeEntry::Deoptimize => return self.jit.deoptimize(vm, cpu).map(Some),
            RuntimeEntry::StackOverflow => {
                return Ok(Some(match vm.stack_overflow() {
                    Abrupt::Throw => Transfer::Throw(vm.caller_of(cpu[Gpr::Ebp])),
                    Abrupt::Stop => Transfer::Stop,
                }));
            }
            RuntimeEntry::Tick => {
                self.jit.registers_at_tick.set(cpu.gpr);
                vm.tick_interrupt()?;
                self.jit.single_step_if_wanted(vm);
                (0, None)
            }
            RuntimeEntry::Math(function) => {
                cpu.xmm[0] =
                    function.compute(f64::from_bits(cpu.xmm[0]), f64::from_bits(cpu.xmm[1])).to_bits();
                (0, None)
            }
            RuntimeEntry::Random => {
                cpu.xmm[0] = vm.random().to_bits();
                (0, None)
            }
            RuntimeEntry::Allocate => (1, Some(vm.allocate(first.0)?.0)),
            RuntimeEntry::GrowElements => match vm.grow_elements(first, second.0)? {
                true => (2, Some(vm.heap.field(first, object::ELEMENTS).0)),
                false => return Err(vm.stop(Stop::Memory)),
            },
            RuntimeEntry::GrowProperties => {
                vm.grow_properties(first, second.0)?;
                (2, None)
            }
            RuntimeEntry::TransitionElements => {
                vm.transition_elements(first, vm.heap.kind_in(second))?;
                (2, None)
            }
            RuntimeEntry::AssertType => {
                let caller = self.jit.code_space.borrow().containing(vm.heap.memory.read_u32(cpu[Gpr::Esp]));
                let assertion =
                    caller.as_ref().and_then(|caller| caller.code.assertions.get(first.0 as usize));
                let assertion = assertion.ok_or_else(|| lost(vm, cpu.eip))?;
                assertions::check(vm, assertion, second, f64::from_bits(cpu.xmm[0]))?;
                (2, None)
            }
            RuntimeEntry::Migrate => (1, Some(vm.try_migrate(first)?.into())),
            RuntimeEntry::StringFlatten => (1, Some(vm.flatten(first)?.0)),
            RuntimeEntry::StringEqual => (2, Some(vm.strict_equals(first, second)?.into())),
            RuntimeEntry::StringFromCharCode => {
                (1, Some(vm.scope(|vm| vm.new_string_from_units(&[first.0 as u16]))?.0))
            }
            RuntimeEntry::StringConcat => (2, Some(vm.scope(|vm| vm.concat(first, second))?.0)),
            RuntimeEntry::BigIntArithmetic => {
                let opcode = vm.heap.memory.read_u32(cpu[Gpr::Esp].wrapping_add(3 * WORD));
                (3, Some(vm.bigint_arithmetic_for_machine(opcode, first, second)?.0))
            }
            RuntimeEntry::BigIntCompare => (2, Some(vm.bigint_order(first, second)? as u32)),
            RuntimeEntry::NumberToString => (1, Some(vm.scope(|vm| vm.to_string(first))?.0)),
        };

        // An allocation is priced by the x86 that starts it, and a collection by what was allocated.
        if !matches!(entry, RuntimeEntry::Allocate | RuntimeEntry::Tick) {
            self.vm.settle(Purpose::Other, Value::UNDEFINED);
        }
        self.return_from_helper(cpu, arguments, result);
        Ok(None)
    }

    #[inline(always)]
    fn return_from_helper(&mut self, cpu: &mut Cpu, arguments: u32, result: Option<u32>) {
        cpu.eip = self.vm.heap.memory.read_u32(cpu[Gpr::Esp]);
        cpu[Gpr::Esp] = cpu[Gpr::Esp].wrapping_add((1 + arguments) * WORD);
        if let Some(word) = result {
            cpu[Gpr::Esp] = cpu[Gpr::Esp].wrapping_sub(WORD);
            self.vm.heap.memory.write_u32(cpu[Gpr::Esp], word);
        }
    }

    #[inline(always)]
    fn argument(&self, cpu: &Cpu, index: u32) -> Value {
        self.vm.heap.memory.read(cpu[Gpr::Esp].wrapping_add((1 + index) * WORD))
    }
}

fn lost(vm: &mut Vm, address: Address) -> Abrupt {
    vm.stop(Stop::Corrupt(format!("a call to the runtime that no table lists, at {address:#010x}")))
}
