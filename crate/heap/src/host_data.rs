//! Rust values that guest objects own.

use crate::layout::{SHAPE, host_data};
use crate::{Allocation, Heap, Value};
use std::any::Any;

/// What an entry in the host's tables costs before its contents, roughly.
pub(crate) const OVERHEAD: usize = 64;

/// Hears what is inside host data. A name is written as in the standard's slots: `DateValue`.
pub trait Parts {
    fn value(&mut self, name: &'static str, value: Value);
    fn number(&mut self, name: &'static str, number: f64);
    fn text(&mut self, name: &'static str, text: &str);
    /// It may stop before the end of this list, and of the next.
    fn members(&mut self, members: &mut dyn Iterator<Item = Value>);
    fn entries(&mut self, entries: &mut dyn Iterator<Item = (Value, Value)>);
}

pub trait HostData: Any {
    /// Shows the checker all that a program could find out about it, and nothing that depends on the tier
    /// or the collector. What is held weakly, the checker learns from [`Self::trace_weak`].
    fn parts(&self, parts: &mut dyn Parts);

    /// Shows the collector every guest value held.
    fn trace(&self, _visit: &mut dyn FnMut(Value)) {}

    /// Shows the collector each key that is held weakly, with the value that lives as long as it does.
    fn trace_weak(&self, _visit: &mut dyn FnMut(Value, Value)) {}

    /// The value that [`Self::trace_weak`] shows with this key.
    fn weak_value(&self, key: Value) -> Option<Value> {
        let mut found = None;
        self.trace_weak(&mut |other, value| found = found.or((other == key).then_some(value)));
        found
    }

    /// Shows the collector the targets of weak references. It keeps them: the runtime alone decides when they go.
    fn trace_targets(&self, _visit: &mut dyn FnMut(Value)) {}

    /// Drops the weakly held keys that have died.
    fn forget_dead(&mut self, _is_live: &dyn Fn(Value) -> bool) {}

    /// Roughly how many bytes it holds. The figure must not depend on the host's word size.
    fn size(&self) -> usize {
        0
    }
}

impl Heap {
    /// A guest object that keeps `data` alive.
    pub fn new_host_data(&mut self, data: Box<dyn HostData>) -> Allocation {
        self.charge(OVERHEAD + data.size())?;
        let handle = self.allocate(host_data::SIZE)?;
        let index = self.host_data.insert(handle, data);
        self.set_field(handle, SHAPE, Value::HOST_DATA_SHAPE);
        self.memory.write_u32(handle.field(host_data::INDEX), index);
        Ok(handle)
    }

    pub fn host_data<T: HostData>(&self, handle: Value) -> Option<&T> {
        let data: &dyn Any = self.any_host_data(handle)?;
        data.downcast_ref()
    }

    pub fn any_host_data(&self, handle: Value) -> Option<&dyn HostData> {
        Some(self.host_data.get(self.host_data_index(handle)?)?.as_ref())
    }

    pub fn host_data_mut<T: HostData>(&mut self, handle: Value) -> Option<&mut T> {
        let data: &mut dyn Any = self.host_data.get_mut(self.host_data_index(handle)?)?.as_mut();
        data.downcast_mut()
    }

    fn host_data_index(&self, handle: Value) -> Option<u32> {
        (self.shape_of(handle) == Value::HOST_DATA_SHAPE)
            .then(|| self.memory.read_u32(handle.field(host_data::INDEX)))
    }
}
