//! Turns the facts of a run into the words of its report.

pub mod feedback;
pub mod guards;
pub mod names;
mod prose;
mod remedy;
mod values;

pub use prose::{count, list};
pub use remedy::remedy;
pub use values::{exception, number, value};
