//! The fast paths of calls and returns.

use super::cursor::Cursor;
use crate::interpreter::frames::{STACK_LIMIT, frame_end};
use crate::interpreter::operation::Target;
use crate::{Address, Call, InstanceType, Transfer, Value};
use bailout_heap::address_space::{CALL_INTERPRETER, RETURN_TO_INTERPRETER};
use bailout_heap::layout::{WORD, frame, function, shape, shared_function};

/// Registers in a row, by the frame offset of the first.
#[derive(Clone, Copy)]
pub(super) struct List {
    pub start: i32,
    pub count: u32,
}

impl Cursor<'_> {
    #[inline(always)]
    pub(super) fn call(
        &mut self,
        receiver: Value,
        new_target: Value,
        exit: &mut Option<Transfer>,
    ) -> Option<()> {
        let callee = self.first();
        self.check_target(callee)?;
        self.enter(callee, receiver, new_target, self.list(), exit)
    }

    #[inline(always)]
    pub(super) fn create_this(&mut self) -> Option<()> {
        let shape = self.vm.caches.constructors.get([self.first(), self.second()])?;
        self.check_target(self.first())?;
        if shape == Value::HOLE {
            return self.finish(shape);
        }
        self.create_object(shape, self.load::<u16>(shape.field(shape::INSTANCE_SIZE)).into())
    }

    #[inline(always)]
    pub(super) fn instance_of(&mut self) -> Option<()> {
        let prototype = self.vm.caches.constructors.get([self.second(), Value::HOLE])?;
        let answer = self.vm.inherits_from(self.first(), prototype)?;
        self.check_target(self.second())?;
        self.finish(Value::boolean(answer))
    }

    #[inline(always)]
    pub(super) fn return_value(&mut self, exit: &mut Option<Transfer>) -> Option<()> {
        let (value, caller) = (self.first(), self.get(frame::CALLER_FRAME).0);
        if self.get(frame::RETURN_ADDRESS).0 != RETURN_TO_INTERPRETER {
            *exit = Some(self.vm.return_from(self.frame(), value));
            return None;
        }
        let position: u32 = self.load(caller.wrapping_add_signed(frame::POSITION));
        // A wrong position could be that of a function's last operation.
        if !self.has_operation(position.wrapping_add(1)) {
            return None;
        }
        self.move_to(caller, position)?;
        self.finish(value)
    }

    /// Pushes a call. A bytecode callee goes on in this loop, unless something has to be counted or checked first.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        callee: Value,
        receiver: Value,
        new_target: Value,
        arguments: List,
        exit: &mut Option<Transfer>,
    ) -> Option<()> {
        let shared = self.field(callee, function::SHARED);
        let parameters = u32::from(self.load::<u16>(shared.field(shared_function::PARAMETER_COUNT)));
        let registers = u32::from(self.load::<u16>(shared.field(shared_function::REGISTER_COUNT)));
        let slots = arguments.count.max(parameters);
        let (caller, base) =
            (self.frame(), self.get(frame::END).0.wrapping_sub(slots * WORD + frame::FIRST_ARGUMENT as u32));
        let end = frame_end(base, registers);
        if end < STACK_LIMIT {
            return None;
        }
        let at = |offset: i32| base.wrapping_add_signed(offset);
        self.push_arguments(at(frame::FIRST_ARGUMENT), arguments, slots);
        self.write(at(frame::RECEIVER), receiver);
        self.write(at(frame::RETURN_ADDRESS), RETURN_TO_INTERPRETER);
        self.save_position();

        let first: u32 = self.load(shared.field(shared_function::FIRST_OPERATION));
        let is_interpreted = self.load::<Address>(shared.field(shared_function::ENTRY)) == CALL_INTERPRETER;
        if !is_interpreted
            || !self.has_operation(first)
            || self.tick(shared.field(shared_function::CALLS_LEFT)).is_none()
        {
            let stack = at(frame::RETURN_ADDRESS);
            let call = Call { callee, argument_count: arguments.count, new_target, frame: caller, stack };
            *exit = Some(match self.with_vm(|vm| vm.call_leaf(&call)) {
                Some(Ok(result)) => return self.finish(result),
                Some(Err(_)) => Transfer::Stop,
                None => Transfer::Call(call),
            });
            return None;
        }
        self.move_to(base, first)?;
        self.vm.stack().new_target = new_target;
        self.set(frame::CALLER_FRAME, Value(caller));
        self.set(frame::CALLEE, callee);
        self.set(frame::ARGUMENT_COUNT, Value::smi(arguments.count as i32));
        self.set(frame::END, Value(end));
        // Four at a time, since what lies below the frame is free.
        for group in 0..registers.div_ceil(4) as i32 {
            for index in 0..4 {
                self.set(frame::FIRST_REGISTER - (group * 4 + index) * WORD as i32, Value::UNDEFINED);
            }
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn list(&self) -> List {
        List { start: i32::from(self.operation().list) * WORD as i32, count: self.operation().extra }
    }

    #[inline(always)]
    pub(super) fn list_item(&self, list: List, index: u32) -> Value {
        self.get(list.start - (index * WORD) as i32)
    }

    #[inline(always)]
    fn push_arguments(&mut self, first: Address, arguments: List, slots: u32) {
        for index in 0..slots {
            let value =
                if index < arguments.count { self.list_item(arguments, index) } else { Value::UNDEFINED };
            self.write(first.wrapping_add(index * WORD), value);
        }
    }

    /// Counts the call, if its callee is one that the feedback covers.
    #[inline(always)]
    fn check_target(&mut self, callee: Value) -> Option<()> {
        let operation = self.operation();
        let is_covered = callee == operation.expected
            || (self.type_is_at_least(callee, InstanceType::CALLABLE)
                && (operation.seen == Target::ANY
                    || self.field(callee, function::SHARED) == operation.expected));
        if !is_covered {
            return None;
        }
        self.operation_mut().data = operation.data.saturating_add(1);
        Some(())
    }
}
