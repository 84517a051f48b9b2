//! The instructions around one deopt, with the machine's state at each.

use serde::Serialize;

use super::compilation::MachineType;
use super::range::SourceRange;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    /// An index into the report's `deopts`. That deopt happens between `before` and `after`.
    pub deopt: u32,
    /// In either tier. The last is the deopt's exit.
    pub before: Vec<Step>,
    /// From where the interpreter resumes.
    pub after: Vec<Step>,
    /// Whether the program had steps before these, and after them. A larger `stepReach` records more.
    pub cut_before: bool,
    pub cut_after: bool,
}

/// The state before one instruction runs.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub tick: u64,
    /// None in a built-in that the report does not list.
    pub function_id: Option<u32>,
    /// The name of the function that this instruction comes from, if it was inlined into that one.
    pub inlined: Option<String>,
    /// None in the interpreter.
    pub compilation: Option<u32>,
    /// The `pc` in that compilation, or else the bytecode offset.
    pub position: u32,
    /// The instruction, as its listing has it.
    pub text: String,
    pub range: Option<SourceRange>,
    /// Empty in the interpreter.
    pub registers: Vec<Cell>,
    /// Those of CF, PF, ZF, SF and OF that are set.
    pub flags: Vec<String>,
    /// The words of the machine frame from high addresses to low, or the interpreter's registers. Empty
    /// while machine code has no frame of its own.
    pub frame: Vec<Cell>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Cell {
    /// Such as "eax", "xmm0", "[ebp-12]" or "r3".
    pub place: String,
    pub bits: String,
    /// What it holds, where a deopt table or the frame's layout says so. In machine code, a variable
    /// of an inlined function is called "n in square".
    pub variable: Option<String>,
    /// The other variables that have this very value.
    pub aliases: Vec<String>,
    pub r#type: Option<MachineType>,
    pub value: Option<String>,
}
