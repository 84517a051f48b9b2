//! for-in.
//!
//! The loop must skip a key that was deleted on the way, which takes a lookup for each key. But while an
//! object keeps a shape that lists all its keys, none has gone. So where the interpreter has seen only
//! that, the code bets on it as V8 does: once in front of the loop, and once for each key.

use super::{Builder, Built};
use crate::ir::{FieldAccess, NodeId, Op, Reason};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_speculation::Assumption;
use bailout_speculation::feedback::Feedback;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Enumerations {
    /// By the array of a loop's keys: its object, checked, and the shape that that had at the start.
    starts: FxHashMap<NodeId, (NodeId, NodeId)>,
    /// Each object with a key that is known to be in its shape.
    own_keys: FxHashSet<(NodeId, NodeId)>,
}

impl Builder<'_, '_> {
    pub(super) fn prepare_for_in(&mut self, object: NodeId, keys: NodeId) -> Built {
        let undefined = self.oddball(Value::UNDEFINED);
        if self.feedback() != (Feedback::Enumeration { by_shape: true }) || !self.may_speculate(0) {
            return Ok(undefined);
        }
        let answer = self.harmless_generic()?;
        let has_other_keys = self.is_oddball(answer, Value::FALSE);
        self.guard(Op::DeoptimizeIf(Reason::WrongMap), &[has_other_keys]);
        let object = self.pin(object, Type::of(Kinds::RECEIVER | Kinds::NULLISH));
        let shape = self.emit(Op::LoadField(FieldAccess::SHAPE), &[object]);
        self.enumerations.starts.insert(self.original(keys), (object, shape));
        Ok(undefined)
    }

    pub(super) fn for_in_has(&mut self, object: NodeId, key: NodeId, keys: NodeId) -> Built {
        if let Some(&(checked, first_shape)) = self.enumerations.starts.get(&self.original(keys))
            && self.may_speculate(0)
        {
            let shape = self.emit(Op::LoadField(FieldAccess::SHAPE), &[checked]);
            let is_same = self.emit(Op::ReferenceEqual, &[shape, first_shape]);
            let has_changed = self.emit(Op::BooleanNot, &[is_same]);
            self.guard(Op::DeoptimizeIf(Reason::WrongMap), &[has_changed]);
            self.enumerations.own_keys.insert((self.original(object), self.original(key)));
            return Ok(self.oddball(Value::TRUE));
        }
        if !self.compilation.broker.holds(Assumption::NoProxies) {
            return self.generic();
        }
        self.compilation.assume(Assumption::NoProxies, self.site());
        self.harmless_generic()
    }

    /// V8 reads `object[key]` in such a loop by the key's position, whatever the shape is.
    pub(super) fn is_enumerated_key(&self, object: NodeId, key: NodeId) -> bool {
        self.enumerations.own_keys.contains(&(self.original(object), self.original(key)))
    }
}
