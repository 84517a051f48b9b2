//! Snapshots: what a program could find out from some values, in a form that outlives the heap.
//!
//! Two runs give equal snapshots when their programs could not tell the values apart. So addresses,
//! shapes, elements kinds, boxes and ropes are left out, since they all depend on the tier. Objects are
//! numbered as they are met, nearest first, which keeps identity and cycles:
//!
//! ```text
//! const a = { x: 1.5, all: [] };      #0  a: #1
//! a.all.push(a);                      #1  an object   prototype: #2   x: 1.5   all: #3
//!                                     #2  an object   prototype: null   …
//!                                     #3  an array    prototype: #4   length: 1   0: #1
//! ```

mod digest;
mod format;
mod kinds;
mod walk;

pub use format::{Fact, Item, Role, Snapshot, Window};
pub use kinds::Coverage;
