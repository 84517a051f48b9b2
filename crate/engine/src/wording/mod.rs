//! Turns the facts of a run into the words of its report.

pub mod advice;
pub mod aftermath;
pub mod assumptions;
pub mod failures;
pub mod feedback;
pub mod guards;
pub mod memory;
pub mod names;
mod prose;
mod shapes;
mod values;

pub use prose::{capitalized, code, count, figure, list, percent, rough};
pub use values::{context, exception, number, value};
