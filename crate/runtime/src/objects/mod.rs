//! Objects: their properties, elements and prototypes.

mod allocation_sites;
mod arguments;
mod arrays;
mod buffers;
mod copy;
mod creation;
mod define;
mod denial;
mod dictionaries;
mod elements;
mod functions;
mod globals;
mod holes;
mod inherited;
mod literals;
mod locked;
mod named;
mod plain;
mod properties;
mod prototypes;
pub(crate) mod proxy;
mod sparse;
mod typed_arrays;

pub(crate) use allocation_sites::AllocationSites;
pub(crate) use buffers::{BufferState, Buffers, Window};
pub(crate) use denial::{Attempt, Denial};
pub(crate) use elements::MAX_FAST_LENGTH;
pub(crate) use functions::call_bound_function;
pub(crate) use globals::{CellState, Globals};
pub(crate) use holes::Direction;
pub(crate) use inherited::InheritedNames;
pub(crate) use locked::attributes_of_elements;
pub(crate) use plain::PlainFields;
pub use typed_arrays::{Element, TypedArray};

use crate::{Attributes, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// Below 2^32 - 1.
    Index(u32),
    /// An internalized string that is no index, or a symbol.
    Name(Value),
}

impl Key {
    /// Of a key that is known to be a name.
    #[inline]
    pub(crate) fn name(self) -> Value {
        match self {
            Key::Name(name) => name,
            Key::Index(_) => unreachable!("the key is an index"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Property {
    pub slot: Slot,
    pub attributes: Attributes,
}

impl Property {
    #[inline]
    pub(crate) fn data(value: Value, attributes: Attributes) -> Property {
        Property { slot: Slot::Data(value), attributes }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Data(Value),
    /// Either may be undefined.
    Accessor {
        getter: Value,
        setter: Value,
    },
}

/// What `Object.defineProperty` is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Descriptor {
    pub value: Option<Value>,
    pub getter: Option<Value>,
    pub setter: Option<Value>,
    pub writable: Option<bool>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl Descriptor {
    pub fn data(value: Value, attributes: Attributes) -> Descriptor {
        Descriptor {
            value: Some(value),
            getter: None,
            setter: None,
            writable: Some(attributes.contains(Attributes::WRITABLE)),
            enumerable: Some(attributes.contains(Attributes::ENUMERABLE)),
            configurable: Some(attributes.contains(Attributes::CONFIGURABLE)),
        }
    }
}

impl From<Property> for Descriptor {
    fn from(Property { slot, attributes }: Property) -> Descriptor {
        match slot {
            Slot::Data(value) => Descriptor::data(value, attributes),
            Slot::Accessor { getter, setter } => Descriptor {
                value: None,
                writable: None,
                getter: Some(getter),
                setter: Some(setter),
                ..Descriptor::data(Value::UNDEFINED, attributes)
            },
        }
    }
}
