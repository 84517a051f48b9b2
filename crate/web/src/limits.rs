//! The engine's limits, for a page that wants to name them before the engine does.

use bailout_engine::Options;
use bailout_engine::limits::{MAX_OUTPUT_BYTES, MAX_STEP_REACH};
use bailout_engine::source::{MAX_FILES, MAX_LINK_BYTES, MAX_PROGRAM_BYTES};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::values::to_javascript;

#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct Limits {
    /// Of UTF-8, in all of a program's files.
    program_bytes: usize,
    files: usize,
    /// Of UTF-8, in all the files of a permalink.
    link_bytes: usize,
    /// Of each of the two streams.
    output_bytes: usize,
    /// The largest `stepReach`.
    step_reach: u32,
    /// In seconds, unless the option `timeout` says otherwise.
    timeout: f64,
}

/// How large a program, a permalink and a run may be.
#[wasm_bindgen(unchecked_return_type = "Limits")]
pub fn limits() -> Result<JsValue, JsError> {
    to_javascript(&Limits {
        program_bytes: MAX_PROGRAM_BYTES,
        files: MAX_FILES,
        link_bytes: MAX_LINK_BYTES,
        output_bytes: MAX_OUTPUT_BYTES,
        step_reach: MAX_STEP_REACH,
        timeout: Options::default().timeout,
    })
}
