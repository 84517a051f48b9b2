//! The guest address space, tagged values, shapes, object layouts and the collector.

pub mod address_space;
pub mod layout;
mod value;

pub use address_space::Address;
pub use value::Value;
