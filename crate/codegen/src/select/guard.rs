//! Guards: each is a conditional jump, forward and normally not taken, to an exit of its own.

use super::Selector;
use crate::machine::Exit;
use crate::x86::Argument::{self, Immediate, Tagged};
use crate::x86::{Condition, Label, Mnemonic::*};
use crate::{PointKind, RuntimeEntry};
use bailout_heap::Value;
use bailout_heap::address_space::cell;
use bailout_heap::layout::InstanceType;
use bailout_optimizer::ir::{Class, GuardOp, MapCheck, NodeId, Op, Reason, ShapeSet};

impl Selector<'_> {
    pub(super) fn guard(&mut self, operation: GuardOp) {
        use GuardOp::*;
        match operation {
            Check { class, value } => self.check_class(value, class),
            CheckMaps { shapes, purpose, value } => {
                self.check_shapes(value, shapes, purpose == MapCheck::Migrating)
            }
            CheckValue { accepted, reason, value } => self.check_value(value, accepted, reason),
            CheckNotHole { value } => self.check_not_hole(value),
            CheckBounds { index, length } => self.check_bounds(index, length),
            DeoptimizeIf { reason, condition } => self.deoptimize_if_true(condition, reason),
            Deoptimize { reason } => self.deoptimize(reason),
        }
    }

    /// The current operator's exit for this reason, which is one deopt point.
    pub(super) fn exit(&mut self, reason: Reason) -> Label {
        let kind = PointKind::Eager(reason);
        if let Some(exit) = self.sequence.exits.iter().find(|exit| exit.kind == kind) {
            return exit.label;
        }
        let label = self.label();
        self.sequence.exits.push(Exit { kind, label });
        label
    }

    fn deoptimize(&mut self, reason: Reason) {
        let exit = self.exit(reason);
        self.jump(exit);
    }

    pub(super) fn deoptimize_if(&mut self, condition: Condition, reason: Reason) {
        let exit = self.exit(reason);
        self.jump_if(condition, exit);
    }

    fn deoptimize_if_true(&mut self, condition: NodeId, reason: Reason) {
        let (exit, passed) = (self.exit(reason), self.label());
        self.branch(condition, exit, passed);
        self.bind(passed);
    }

    fn check_class(&mut self, value: NodeId, class: Class) {
        if class == Class::BigInt {
            return self.check_bigint(value);
        }
        let (exit, passed) = (self.exit(class.reason()), self.label());
        self.test_class(value, class, passed, exit);
        self.bind(passed);
    }

    /// V8 gives a Smi a reason of its own here.
    fn check_bigint(&mut self, value: NodeId) {
        let if_smi = self.exit(if self.may_be_smi(value) { Reason::Smi } else { Class::BigInt.reason() });
        let (object, scratch) = (self.heap_object(value, if_smi), self.temporary());
        self.compare_instance_type(object, scratch, InstanceType::BigInt);
        self.deoptimize_if(Condition::NotEqual, Class::BigInt.reason());
    }

    fn check_shapes(&mut self, value: NodeId, shapes: ShapeSet, migrate: bool) {
        let if_smi = self.exit(if self.may_be_smi(value) { Reason::Smi } else { Reason::WrongMap });
        let object = self.heap_object(value, if_smi);
        let (again, passed) = (self.here(), self.label());
        let mut failed = self.exit(Reason::WrongMap);
        if migrate {
            let changed = self.temporary();
            failed = self.out_of_line(again, |this| {
                this.call_helper(RuntimeEntry::Migrate, &[object], Some(changed));
                this.emit(Test, [changed, changed]);
                this.jump_if(Condition::ZERO, failed);
            });
        }
        self.test_shapes(object, shapes, passed, failed);
        self.bind(passed);
    }

    fn check_value(&mut self, value: NodeId, accepted: ShapeSet, reason: Reason) {
        let (value, exit, passed) = (self.register_or_memory(value), self.exit(reason), self.label());
        self.test_membership(value, accepted, passed, exit);
        self.bind(passed);
    }

    fn check_not_hole(&mut self, value: NodeId) {
        let value = self.register_or_memory(value);
        self.emit(Cmp, [value, Tagged(Value::HOLE)]);
        self.deoptimize_if(Condition::Equal, Reason::Hole);
    }

    fn check_bounds(&mut self, index: NodeId, length: NodeId) {
        let outside = self.compare_words(Condition::AboveOrEqual, index, length);
        self.note("unsigned, so a negative index is too large");
        self.deoptimize_if(outside, Reason::OutOfBounds);
    }

    /// With `deopt_every`, puts the countdown in front of the finished sequence of a guard.
    pub(super) fn count_down_guard(&mut self) {
        let op = self.sequence.node.map(|node| &self.graph[node].op);
        let can_pass = op.is_some_and(|op| !op.is_call() && !matches!(op, Op::Deoptimize(_)));
        if let Some(exit) =
            self.sequence.exits.last().copied().filter(|_| self.options.deopt_every && can_pass)
        {
            let guard = std::mem::take(&mut self.sequence.steps);
            self.emit(Sub, [Argument::absolute(cell::GUARD_COUNTDOWN), Immediate(1)]);
            self.jump_if(Condition::ZERO, exit.label);
            self.note("failed on purpose");
            self.sequence.steps.extend(guard);
        }
    }
}
