//! The guest address space, tagged values, shapes, object layouts and the collector.
//!
//! Objects live in [`Memory`], where machine code can reach them. What machine code never reads (a
//! shape's property table, a `Map`'s entries) is kept by the host, in tables that the collector
//! traces and sweeps along with the guest objects that stand for their entries.

pub mod address_space;
mod allocator;
mod census;
mod collector;
mod fields;
mod host_data;
pub mod layout;
mod loan;
mod marking;
mod marks;
mod memory;
mod objects;
mod own_shapes;
mod region;
mod shape;
mod slab;
mod strings;
mod transitions;
mod value;

pub use address_space::Address;
pub use fields::{Field, FieldRepresentation, FieldType};
pub use host_data::{HostData, Parts};
pub use loan::Loan;
pub use marking::Marking;
pub use memory::Memory;
pub use shape::{Attributes, Entry, Mode, Origin, Root, Shape};
pub use strings::are_equal;
pub use transitions::{Edge, ShapeChange};
pub use value::Value;

/// The heap is full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

pub type Allocation<T = Value> = Result<T, OutOfMemory>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeapStatistics {
    pub collections: u32,
    /// What the last collection kept, host data included.
    pub live_bytes: u32,
    /// How much of the guest heap has ever been touched.
    pub peak_bytes: u32,
}

pub struct Heap {
    pub memory: Memory,
    space: allocator::Space,
    marks: marks::Marks,
    shapes: shape::Shapes,
    internalized: hashbrown::HashTable<Value>,
    host_data: slab::Slab<host_data::Owned>,
    /// The sum of all loans.
    lent: std::rc::Rc<std::cell::Cell<u64>>,
    statistics: HeapStatistics,
}

impl Heap {
    /// Under `stress`, every allocation asks for a collection and freed memory is overwritten.
    pub fn new(stress: bool) -> Heap {
        let mut heap = Heap {
            memory: Memory::new(),
            space: allocator::Space::new(stress),
            marks: marks::Marks::default(),
            shapes: shape::Shapes::new(),
            internalized: hashbrown::HashTable::with_capacity(1024),
            host_data: slab::Slab::default(),
            lent: Default::default(),
            statistics: HeapStatistics::default(),
        };
        heap.write_fixed_objects();
        heap.create_character_strings().expect("an empty heap has room");
        heap
    }

    pub fn statistics(&self) -> HeapStatistics {
        self.statistics
    }
}
