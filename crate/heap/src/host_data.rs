//! Rust values that guest objects own.

#![expect(unsafe_code, reason = "a downcast that needs no dynamic call")]

use crate::layout::{SHAPE, host_data};
use crate::{Allocation, Heap, Value};
use std::any::{Any, TypeId};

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

/// Knows its type, since asking the data would be a dynamic call at each use of a map or a promise.
pub(crate) struct Owned {
    type_id: TypeId,
    data: Box<dyn HostData>,
}

impl Owned {
    pub fn data(&self) -> &dyn HostData {
        self.data.as_ref()
    }

    pub fn data_mut(&mut self) -> &mut dyn HostData {
        self.data.as_mut()
    }
}

impl Heap {
    /// A guest object that keeps `data` alive.
    #[inline]
    pub fn new_host_data<T: HostData>(&mut self, data: Box<T>) -> Allocation {
        self.adopt(data.size(), Owned { type_id: TypeId::of::<T>(), data })
    }

    #[inline(always)]
    pub fn host_data<T: HostData>(&self, handle: Value) -> Option<&T> {
        let Owned { type_id, data } = self.host_data.get(self.host_data_index(handle)?)?;
        // SAFETY: the data has the type that is recorded with it.
        (*type_id == TypeId::of::<T>()).then(|| unsafe { &*(&raw const **data).cast::<T>() })
    }

    pub fn any_host_data(&self, handle: Value) -> Option<&dyn HostData> {
        Some(self.host_data.get(self.host_data_index(handle)?)?.data())
    }

    #[inline(always)]
    pub fn host_data_mut<T: HostData>(&mut self, handle: Value) -> Option<&mut T> {
        let Owned { type_id, data } = self.host_data.get_mut(self.host_data_index(handle)?)?;
        // SAFETY: as for reading.
        (*type_id == TypeId::of::<T>()).then(|| unsafe { &mut *(&raw mut **data).cast::<T>() })
    }

    fn adopt(&mut self, size: usize, owned: Owned) -> Allocation {
        self.charge(OVERHEAD + size)?;
        let handle = self.allocate(host_data::SIZE)?;
        let index = self.host_data.insert(handle, owned);
        self.set_field(handle, SHAPE, Value::HOST_DATA_SHAPE);
        self.memory.write_u32(handle.field(host_data::INDEX), index);
        Ok(handle)
    }

    #[inline(always)]
    fn host_data_index(&self, handle: Value) -> Option<u32> {
        (self.shape_of(handle) == Value::HOST_DATA_SHAPE)
            .then(|| self.memory.read_u32(handle.field(host_data::INDEX)))
    }
}
