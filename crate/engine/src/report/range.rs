//! A place in the program's text.

use serde::Serialize;

/// Lines and columns count from 1, columns in UTF-16 units. The end is exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SourceRange {
    /// Which of the run's scripts, counted from 0; none inside a built-in written in JavaScript.
    pub file: Option<u32>,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}
