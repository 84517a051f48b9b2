//! Taking dead shapes and closures out of the feedback.

use super::operation::Target;
use crate::{Value, Vm};

impl Vm {
    pub(crate) fn forget_dead_feedback(&mut self, is_live: &dyn Fn(Value) -> bool) {
        self.flush_caches();
        for cache in &mut self.caches.accesses {
            cache.feedback.shapes.retain(|shape| is_live(*shape));
        }
        for operation in self.operations.iter_mut().filter(|operation| operation.has_call_feedback()) {
            if matches!(operation.seen, Target::CLOSURE | Target::APPLIED) && !is_live(operation.expected) {
                (operation.seen, operation.expected) = (Target::NONE, Value::EXCEPTION);
            }
        }
    }
}
