//! The typed SSA form and the passes over it.

mod history;
pub mod ir;
mod outcome;
mod settings;
pub mod types;

pub use history::{Consulted, History, MAX_FAILED_GUARDS, MAX_MISSING_FEEDBACK};
pub use outcome::{Failure, Line, ListedBlock, Listing, Optimized, Pass, Record, Remark, Request};
pub use settings::{Bug, Optimization, Settings};
