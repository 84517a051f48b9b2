//! The interpreter.
//!
//! It has two halves. [`generic`] can perform any instruction on any values: it gathers feedback,
//! fills the caches, and is also the slow path of optimized code. Then it *quickens* the instruction's
//! [`Operation`], so that the tight loop in [`dispatch`] handles what has been seen there, and gives
//! up only on what would change the feedback.

mod access;
mod access_feedback;
mod billing;
mod caches;
mod calls;
mod dispatch;
mod frames;
mod generic;
mod leaves;
mod meter;
mod operation;
mod profile;
mod ticks;
mod weak_feedback;

pub(crate) use caches::Caches;
pub(crate) use frames::Stack;
pub use leaves::MAX_LEAF_ARGUMENTS;
pub(crate) use meter::Meter;
pub(crate) use operation::Operation;
pub(crate) use ticks::Ticks;

use crate::ledger::Purpose;
use crate::{Abrupt, Address, Call, Frame, FrameKind, Moment, Result, Site, Transfer, Value, Vm};
use bailout_bytecode::{Instruction, Offset, Register, coroutine};
use bailout_heap::address_space::{CALL_INTERPRETER, RETURN_TO_INTERPRETER, RETURN_TO_RUNTIME, cell};
use bailout_heap::layout::context;
use dispatch::Exit;
use generic::Outcome;
use smallvec::SmallVec;

impl Vm {
    /// Passes control between the tiers until it comes back to the Rust code that made a call.
    #[inline(always)]
    fn run(&mut self, call: Call) -> Result<Value> {
        let mut transfer = Transfer::Call(call);
        if self.entry_of(call.callee) == CALL_INTERPRETER {
            transfer = self.run_outside_machine(transfer);
        }
        loop {
            transfer = match transfer {
                Transfer::Return { to: RETURN_TO_RUNTIME, value, .. } => return Ok(value),
                Transfer::Throw(_) => return Err(Abrupt::Throw),
                Transfer::Stop => return Err(Abrupt::Stop),
                into_machine => match self.tier.clone().map(|tier| tier.run(self, into_machine)) {
                    Some(Transfer::Return { to: RETURN_TO_RUNTIME, value, .. }) => return Ok(value),
                    Some(left) => self.run_outside_machine(left),
                    None => return Err(self.corrupt("control went to machine code, and there is none")),
                },
            };
        }
    }

    /// Runs the interpreter and natives until control leads into machine code, or back to the Rust
    /// code that made a call.
    #[inline(never)]
    pub fn run_outside_machine(&mut self, mut transfer: Transfer) -> Transfer {
        loop {
            let next = match transfer {
                Transfer::Call(call) => match self.dispatch_call(call) {
                    Ok(None) => return transfer,
                    Ok(Some(next)) => Ok(next),
                    Err(abrupt) => Err(abrupt),
                },
                Transfer::Return { to: RETURN_TO_INTERPRETER, value, frame, .. } => {
                    self.finish_instruction(frame, value).and_then(|()| self.interpret(frame))
                }
                Transfer::Resume { frame, offset } => {
                    self.jump(frame, offset).and_then(|()| self.interpret(frame))
                }
                Transfer::Throw(frame) if frame.kind != FrameKind::Entry => self.unwind(frame),
                Transfer::Return { .. }
                | Transfer::EnterLoop { .. }
                | Transfer::Throw(_)
                | Transfer::Stop => {
                    return transfer;
                }
            };
            transfer = next.unwrap_or_else(|abrupt| self.abrupt_transfer(abrupt));
        }
    }

    /// Where control goes when an operation of the top frame has failed.
    pub fn abrupt_transfer(&self, abrupt: Abrupt) -> Transfer {
        match abrupt {
            Abrupt::Throw => Transfer::Throw(self.stack.top),
            Abrupt::Stop => Transfer::Stop,
        }
    }

    /// Runs from the frame's current instruction until control leaves the interpreter.
    fn interpret(&mut self, mut frame: Address) -> Result<Transfer> {
        loop {
            if !self.ticks.is_observing {
                match dispatch::run(self, frame) {
                    Exit::Miss { frame: reached } => frame = reached,
                    Exit::Leave(transfer) => return Ok(transfer),
                }
            }
            if let Some(transfer) = self.scope(|vm| vm.step(frame))? {
                return Ok(transfer);
            }
        }
    }

    /// Runs one instruction the slow way.
    fn step(&mut self, frame: Address) -> Result<Option<Transfer>> {
        let position = self.enter_from_interpreter(frame)?;
        let (site, instruction) = self.instruction_at(position);
        self.observe(frame, site, Moment::Before)?;
        let inputs: SmallVec<[Value; 8]> =
            instruction.inputs().into_iter().map(|input| self.register(frame, input)).collect();
        if matches!(instruction, Instruction::Return { .. } | Instruction::Suspend { .. }) {
            self.pay(position, None);
        }
        let mut next = site.offset + 1;
        match instruction {
            Instruction::Jump { target } => next = target.0,
            Instruction::JumpIfTrue { target, .. } if self.to_boolean(inputs[0]) => next = target.0,
            Instruction::JumpIfFalse { target, .. } if !self.to_boolean(inputs[0]) => next = target.0,
            Instruction::JumpIfTrue { .. } | Instruction::JumpIfFalse { .. } => {}
            Instruction::Return { .. } => return Ok(Some(self.return_from(frame, inputs[0]))),
            Instruction::Suspend { point, .. } => {
                self.heap.set_field(inputs[1], context::slot(coroutine::POINT), Value::smi(point));
                return Ok(Some(self.return_from(frame, inputs[0])));
            }
            Instruction::LoopHeader { .. } => {
                if let Some(entry) = self.start_iteration(frame, site)? {
                    return Ok(Some(Transfer::EnterLoop { frame, stack: self.end_of(frame), entry }));
                }
            }
            _ => {
                let before = self.meter.is_on.then(|| self.cache_state(position));
                self.start_bill();
                let outcome = self.perform(position, &inputs)?;
                self.settle(Purpose::Other, outcome.value());
                if before.is_some_and(|before| before != self.cache_state(position))
                    && let Some(tier) = self.tier.clone()
                {
                    tier.cache_changed(self, site.function);
                }
                return match outcome {
                    Outcome::Value(value) => {
                        self.collect_if_wanted(value)?;
                        self.finish_instruction(frame, value).map(|()| None)
                    }
                    Outcome::Call(pending) => {
                        Ok(Some(Transfer::Call(self.push_pending(&pending, RETURN_TO_INTERPRETER)?)))
                    }
                };
            }
        }
        self.pay(position, Some(position - site.offset as usize + next as usize));
        self.jump(frame, next).map(|()| None)
    }

    /// Stores the result of the frame's current instruction, if that has a destination, and moves on.
    #[inline]
    fn finish_instruction(&mut self, frame: Address, value: Value) -> Result<()> {
        let position = self.enter_from_interpreter(frame)?;
        self.observe(frame, self.caches.site(position), Moment::Returned(value))?;
        self.heap.memory.write(frame.wrapping_add_signed(self.operations[position].result), value);
        self.set_position(frame, position + 1);
        Ok(())
    }

    fn jump(&mut self, frame: Address, offset: Offset) -> Result<()> {
        let position = self.enter_from_interpreter(frame)?;
        self.set_position(frame, position - self.caches.site(position).offset as usize + offset as usize);
        Ok(())
    }

    /// Offers the pending exception to one frame.
    fn unwind(&mut self, frame: Frame) -> Result<Transfer> {
        match frame.kind {
            FrameKind::Interpreter => {
                let position = self.enter_from_interpreter(frame.base)?;
                let site = self.caches.site(position);
                self.observe(
                    frame.base,
                    site,
                    Moment::Threw(self.heap.memory.read(cell::PENDING_EXCEPTION)),
                )?;
                if let Some(offset) = self.handler_at(site) {
                    return Ok(Transfer::Resume { frame: frame.base, offset });
                }
            }
            FrameKind::Machine { pc_slot } => {
                self.enter_from_machine(frame.base, pc_slot);
                if self.tier.clone().is_some_and(|tier| tier.catches(self, frame)) {
                    return Ok(self.return_to(frame.base, pc_slot, Value::EXCEPTION));
                }
            }
            FrameKind::Native | FrameKind::Entry => {}
        }
        match self.checked_caller_of(frame.base) {
            Some(caller) => Ok(Transfer::Throw(caller)),
            None => Err(self.corrupt("the chain of frames is broken")),
        }
    }

    fn handler_at(&self, site: Site) -> Option<Offset> {
        self.record(site.function).bytecode.as_ref()?.handler_at(site.offset)
    }

    #[inline]
    fn register(&self, frame: Address, register: Register) -> Value {
        self.heap.memory.read(frame.wrapping_add_signed(operation::frame_offset(register)))
    }
}
