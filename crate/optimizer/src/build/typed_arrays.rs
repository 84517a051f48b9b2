//! A typed array's length and the address of its elements. They never change in a program that has
//! resized or detached no buffer, so they need not be read again after a call.

use super::Builder;
use crate::ir::{FieldAccess, NodeId, Op, Region};
use bailout_speculation::Assumption;

impl Builder<'_, '_> {
    pub(super) fn typed_length(&mut self, array: NodeId) -> NodeId {
        if self.assume_fixed_buffers() {
            return self.load_immutable(array, FieldAccess::TYPED_LENGTH);
        }
        self.emit(
            Op::LoadField(FieldAccess { region: Region::ArrayLength, ..FieldAccess::TYPED_LENGTH }),
            &[array],
        )
    }

    pub(super) fn typed_data(&mut self, array: NodeId) -> NodeId {
        let mut access = FieldAccess::TYPED_DATA;
        if !self.assume_fixed_buffers() {
            access.region = Region::ElementsPointer;
        }
        self.emit(Op::LoadField(access), &[array])
    }

    fn assume_fixed_buffers(&mut self) -> bool {
        let holds = self.compilation.broker.holds(Assumption::FixedBuffers);
        if holds {
            self.compilation.assume(Assumption::FixedBuffers, self.site());
        }
        holds
    }
}
