//! This run's deopts beside V8's for the same program.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Comparison {
    /// V8's, if its log said so.
    pub version: Option<String>,
    /// Why V8's list cannot be about this source. Then there are no `lines`.
    pub misfit: Option<String>,
    /// In the order of the source.
    pub lines: Vec<ComparedLine>,
    /// How many of V8's deopts lie outside the program, as in Node's own code, or have no position.
    pub elsewhere: u32,
}

/// The deopts of one class on one line.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ComparedLine {
    pub file: u32,
    pub line: u32,
    pub class: DeoptClass,
    pub side: Side,
    pub v8: Vec<Sighting>,
    pub bailout: Vec<Sighting>,
    /// Indices into the report's `deopts`. An invalidation has none.
    pub deopts: Vec<u32>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Sighting {
    pub column: u32,
    pub reason: String,
    pub times: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Both,
    OnlyV8,
    OnlyBailout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum DeoptClass {
    /// A guard failed.
    Guard,
    /// The code reached a part that had never run: "Insufficient type feedback".
    WarmUp,
    /// V8 left code on purpose, to enter or leave a loop's own.
    OsrExit,
    /// Code that had been discarded left when a call returned.
    Lazy,
    /// Code was discarded because something that it relied on changed. It stands at the function's start.
    Invalidation,
}

impl DeoptClass {
    pub(crate) fn of_eager(reason: &str) -> DeoptClass {
        if reason.starts_with("Insufficient type feedback") {
            DeoptClass::WarmUp
        } else if reason.contains("OSR") {
            DeoptClass::OsrExit
        } else {
            DeoptClass::Guard
        }
    }

    pub(crate) fn is_eager(self) -> bool {
        !matches!(self, DeoptClass::Lazy | DeoptClass::Invalidation)
    }
}
