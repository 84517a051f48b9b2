//! Everything that a run has to tell. The CLI and the page show nothing that is not in here.
//!
//! Prose fields (`summary`, `explanation`, `text`, `why`) are plain text, with `backticks` around code.

mod comparison;
mod compilation;
mod deopt;
mod finding;
mod function;
mod guard;
mod memory;
mod profile;
mod range;
mod trace;

use std::sync::Arc;

use bailout_bytecode::SourceText;
pub use comparison::*;
pub use compilation::*;
pub use deopt::*;
pub use finding::*;
pub use function::*;
pub use guard::*;
pub use memory::*;
pub use profile::*;
pub use range::*;
use serde::Serialize;
pub use trace::*;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub version: u32,
    pub status: Status,
    pub output: String,
    /// What `console.error` and its kin printed.
    pub error_output: String,
    /// Why the program was refused, what it threw, or which limit it met.
    pub error: Option<Failure>,
    pub verdict: Verdict,
    /// The user's functions, and the built-ins written in JavaScript that were optimized or inlined. Ids are indices.
    pub functions: Vec<FunctionReport>,
    pub compilations: Vec<Compilation>,
    /// The deopts that fired, in order.
    pub deopts: Vec<Deopt>,
    pub timeline: Vec<TierEvent>,
    /// The shapes that deopts name, with their ancestors; with the `shapes` listing, all that the program made.
    pub shapes: Vec<ShapeReport>,
    /// `None` if the option `profile` is off, or the program was refused.
    pub profile: Option<Profile>,
    /// Dearest first. Empty if nothing is worth changing.
    pub findings: Vec<Finding>,
    /// Only with the `step` option.
    pub trace: Option<Trace>,
    /// Only with the `v8Run` option.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    pub statistics: Statistics,
    /// Says where output or recorded events were cut.
    pub notices: Vec<String>,
    /// The run's sources in the order of loading, if there was more than one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<FileReport>>,
    /// Their text, by the same index.
    #[serde(skip)]
    pub sources: Vec<Arc<SourceText>>,
}

impl Default for Report {
    /// The report of a run in which nothing has happened yet.
    fn default() -> Self {
        Self {
            version: 1,
            status: Status::Ok,
            output: String::new(),
            error_output: String::new(),
            error: None,
            verdict: Verdict::Off,
            functions: Vec::new(),
            compilations: Vec::new(),
            deopts: Vec::new(),
            timeline: Vec::new(),
            shapes: Vec::new(),
            profile: None,
            findings: Vec::new(),
            trace: None,
            comparison: None,
            statistics: Statistics::default(),
            notices: Vec::new(),
            files: None,
            sources: Vec::new(),
        }
    }
}

impl Report {
    pub fn refused(message: String, range: Option<SourceRange>) -> Self {
        Self {
            status: Status::Refused,
            error: Some(Failure::new(message, range)),
            verdict: Verdict::Unchecked { why: "the program did not run".to_owned() },
            ..Self::default()
        }
    }
}

/// How a run ended. The values are the CLI's exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok = 0,
    Threw = 1,
    Refused = 2,
    Mismatch = 3,
    Limit = 4,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Failure {
    /// The whole headline, such as "Uncaught TypeError: f is not a function".
    pub message: String,
    pub range: Option<SourceRange>,
    /// The JavaScript stack, innermost call first.
    pub stack: Vec<StackEntry>,
}

impl Failure {
    pub(crate) fn new(message: String, range: Option<SourceRange>) -> Self {
        Self { message, range, stack: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StackEntry {
    pub function: String,
    pub range: SourceRange,
}

/// What the checker found when it ran the program again in the interpreter alone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Verdict {
    /// Output, completion, the final state and this many rebuilt frames were the same.
    Passed {
        frames: u32,
        /// What the comparison had to leave out, if anything.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(target_arch = "wasm32", tsify(optional))]
        partial: Option<String>,
    },
    /// The first difference. `what` names it: "`u` in the frame of `mix`", "line 3 of the output",
    /// "`m.get(1)` at the end of the run".
    Mismatch {
        what: String,
        expected: String,
        actual: String,
        row: Option<RowReference>,
    },
    Unchecked {
        why: String,
    },
    Off,
}

/// Points at `deopts[deopt].frames[frame].values[row]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RowReference {
    pub deopt: u32,
    pub frame: u32,
    pub row: u32,
}

/// A tick is a function entry or a turn of a loop, in either tier.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Statistics {
    pub ticks: u64,
    pub optimized_ticks: u64,
    /// Counts those too that were cut from `deopts`.
    pub deopts: u64,
    pub collections: u32,
    /// Compilations that the emulator translated to wasm, and those that it tried to and could not.
    pub translated: u32,
    pub untranslatable: u32,
}
