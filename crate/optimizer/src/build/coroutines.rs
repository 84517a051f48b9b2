//! Suspending and resuming. To the optimizer a coroutine is a context like any other, and the way
//! back into a function is ordinary control flow.

use super::{Builder, Built};
use crate::ir::{FieldAccess, NodeId, NumberOp, Op};
use crate::types::Type;
use bailout_bytecode::coroutine;

impl Builder<'_, '_> {
    pub(super) fn save(&mut self, coroutine: NodeId, slot: u16, value: NodeId) -> NodeId {
        self.emit(Op::StoreField(FieldAccess::context_slot(slot)), &[coroutine, value])
    }

    pub(super) fn suspend(&mut self, coroutine: NodeId, point: i32, value: NodeId) -> Built {
        let point = self.number(point);
        self.save(coroutine, coroutine::POINT, point);
        self.return_value(value)
    }

    pub(super) fn test_at_most(&mut self, value: NodeId, limit: i32) -> NodeId {
        let (value, limit) = (self.pin(value, Type::SMI), self.number(limit));
        self.exact(NumberOp::LessThanOrEqual, &[value, limit])
    }
}
