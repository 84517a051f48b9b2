//! Tiering, the deoptimizer, the checker, the report and permalinks.
//!
//! `jit` runs optimized code and emits events. The `journal`, the `profile`, the `checker` and the `tracer` listen,
//! and `run` puts them together. No file imports one that imports it, its parent module included.

mod checker;
mod environment;
mod execution;
mod facts;
pub mod files;
mod findings;
pub mod glossary;
mod host;
mod jit;
mod journal;
pub mod limits;
pub mod options;
pub mod permalink;
mod profile;
mod program;
pub mod report;
mod reporter;
mod run;
pub mod source;
mod tracer;
pub mod v8;
mod wording;

pub use host::{Host, Stream};
pub use options::Options;
pub use permalink::{Before, Permalink};
pub use report::Report;
pub use run::{pack, run};
pub use source::Source;
pub use wording::percent;
