//! The checker: runs the program again in the interpreter alone, and compares.
//!
//! Equal output proves little, since a wrong value may never be printed. So every frame that the
//! deoptimizer rebuilt is also compared with the frame that the interpreter has at the same moment, and
//! in the end so is everything that the program can still reach.

mod behaviour;
mod depth;
mod difference;
mod places;
mod poison;
mod reference;
mod verdict;
mod witness;

pub use verdict::{Live, check};
pub use witness::Evidence;
