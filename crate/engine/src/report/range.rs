//! A place in the program's text.

use serde::{Deserialize, Serialize};

/// Lines and columns count from 1, columns in UTF-16 units. The end is exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SourceRange {
    /// An index into the report's `files`, or 0 without those. None inside a built-in written in JavaScript.
    pub file: Option<u32>,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// A source of the run.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FileReport {
    /// Its path, or a name like `<eval 1>`.
    pub name: String,
    /// Only for code that `eval` or `Function` made, and only for the first 2,000 pieces of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}
