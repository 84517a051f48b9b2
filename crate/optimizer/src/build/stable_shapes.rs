//! What an object's shape settles with no code at all, as long as no object leaves that shape.
//!
//! ```text
//! Object.getPrototypeOf(origin)    Point.prototype
//! return origin                    in an async function: no search for `then`, so nothing is called
//! ```

use super::Builder;
use crate::ir::NodeId;
use bailout_heap::Value;
use bailout_heap::layout::{InstanceType, shape};
use bailout_speculation::{Assumption, Load, Plan};

impl Builder<'_, '_> {
    pub(super) fn known_prototype(&mut self, object: NodeId) -> Option<NodeId> {
        let shape = self.stable_shape_of_plain(object)?;
        self.compilation.assume(Assumption::StableShape { shape }, self.site());
        Some(self.constant(self.compilation.broker.read_field(shape, shape::PROTOTYPE)))
    }

    /// Gives whether a promise that is resolved with the value is sure to run no JavaScript.
    pub(super) fn rely_on_missing_then(&mut self, value: NodeId) -> bool {
        self.plan_missing_then(value).map(|plan| self.adopt(plan)).is_some()
    }

    fn plan_missing_then(&mut self, object: NodeId) -> Option<Plan<()>> {
        let shape = self.stable_shape_of_plain(object)?;
        let key = self.compilation.broker.intern("then")?;
        let Plan { action, mut assumptions } = self.compilation.broker.plan_load(shape, key)?;
        assumptions.push(Assumption::StableShape { shape });
        (action == Load::Constant(Value::UNDEFINED)).then_some(Plan { action: (), assumptions })
    }

    fn stable_shape_of_plain(&self, object: NodeId) -> Option<Value> {
        self.stable_shape(object).filter(|&shape| {
            let instance_type = self.compilation.broker.shape_facts(shape).instance_type;
            matches!(instance_type, InstanceType::Object | InstanceType::Array)
        })
    }
}
