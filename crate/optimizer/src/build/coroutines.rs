//! Suspending and resuming. To the optimizer a coroutine is a context like any other, and the way
//! back into a function is ordinary control flow.

use super::calls::Invocation;
use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, NodeId, NumberOp, Op};
use crate::types::Type;
use bailout_bytecode::coroutine::{self, Mode};
use bailout_heap::Value;

impl Builder<'_, '_> {
    pub(super) fn save(&mut self, coroutine: NodeId, slot: u16, value: NodeId) -> NodeId {
        self.emit(Op::StoreField(FieldAccess::context_slot(slot)), &[coroutine, value])
    }

    pub(super) fn suspend(&mut self, coroutine: NodeId, point: i32, value: NodeId) -> Built {
        let point = self.number(point);
        self.save(coroutine, coroutine::POINT, point);
        self.return_value(value)
    }

    /// Does what `next` does for a suspended generator, and calls it for anything else. V8 has no guard here.
    pub(super) fn resume_generator(&mut self, next: NodeId, call: &Invocation) -> Built {
        self.remark("a suspended generator is resumed directly, with no call of `next`".to_owned());
        let undefined = self.oddball(Value::UNDEFINED);
        let is_generator = self.is(call.receiver, Class::Generator);
        let if_suspended = |builder: &mut Self| {
            let generator = builder.pin(call.receiver, Class::Generator.ty());
            let coroutine = builder.emit(Op::LoadField(FieldAccess::COROUTINE), &[generator]);
            let point =
                builder.emit(Op::LoadField(FieldAccess::context_slot(coroutine::POINT)), &[coroutine]);
            let cannot_resume = builder.test_at_most(point, coroutine::RUNNING);
            builder.choose(cannot_resume, |_| Ok(undefined), |_| Ok(coroutine))
        };
        let coroutine = self.choose(is_generator, if_suspended, |_| Ok(undefined))?;
        let resume = |builder: &mut Self| {
            let (coroutine, mode) = (builder.pin(coroutine, Type::ANY), builder.number(Mode::Next as i32));
            builder.save(coroutine, coroutine::MODE, mode);
            builder.save(coroutine, coroutine::SENT, call.arguments.first().copied().unwrap_or(undefined));
            let function = builder.emit(Op::LoadField(FieldAccess::CONTEXT_PARENT), &[coroutine]);
            let call = Invocation { new_target: coroutine, receiver: undefined, arguments: Vec::new() };
            builder.emit_call(function, None, &call)
        };
        let has_none = self.is_oddball(coroutine, Value::UNDEFINED);
        self.choose(has_none, |builder| builder.call_native(next, call), resume)
    }

    pub(super) fn test_at_most(&mut self, value: NodeId, limit: i32) -> NodeId {
        let (value, limit) = (self.pin(value, Type::SMI), self.number(limit));
        self.exact(NumberOp::LessThanOrEqual, &[value, limit])
    }
}
