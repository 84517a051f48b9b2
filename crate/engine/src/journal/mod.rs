//! Writes the report while the program runs. Each event is put into words at once, because the heap
//! objects that it speaks of may change or die.

mod aftermath;
mod compilations;
mod deopts;
mod functions;
mod guards;
mod listener;
mod live_ranges;
mod memory;
pub mod rows;
mod shapes;
mod state;

pub use shapes::shape_entry;
pub use state::Journal;
