//! A deopt that fired: why, and the frames that it rebuilt.

use serde::Serialize;

use super::{DeoptKind, MachineType, SourceRange};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Deopt {
    pub compilation: u32,
    pub point: u32,
    /// The function that was compiled, which is that of the outermost frame.
    pub function: String,
    pub kind: DeoptKind,
    pub reason: String,
    #[serde(flatten)]
    pub range: SourceRange,
    pub tick: u64,
    /// Whether `deoptEvery` or `force` failed a guard whose condition held.
    pub forced: bool,
    /// What was assumed, what broke it in this run, and what the next compilation does instead.
    pub explanation: String,
    /// The value that failed the guard, as `console.log` would show it.
    pub offending_value: Option<String>,
    /// For `wrong map`: the `id`s of the shapes that the guard accepts.
    pub expected_shapes: Vec<u32>,
    pub actual_shape: Option<u32>,
    /// For a lazy deopt.
    pub invalidation: Option<Invalidation>,
    /// Row for row like the point's `frames`.
    pub frames: Vec<RebuiltFrame>,
    /// Row for row like the point's `objects`.
    pub objects: Vec<RebuiltObject>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Invalidation {
    /// Such as "the global `limit` was assigned".
    pub text: String,
    pub range: Option<SourceRange>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RebuiltFrame {
    pub function: String,
    pub values: Vec<RebuiltValue>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RebuiltObject {
    pub id: u32,
    pub fields: Vec<RebuiltValue>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RebuiltValue {
    pub name: String,
    pub r#type: MachineType,
    /// What the register or stack slot held, such as "0xffffffff"; empty for any other storage.
    pub bits: String,
    /// What the interpreter received, as `console.log` would show it inside an array.
    pub value: String,
    pub check: ValueCheck,
    /// What the interpreter alone had here, if that differs.
    pub expected: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ValueCheck {
    Passed,
    Mismatch,
    Unchecked,
}

/// A hidden class.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ShapeReport {
    pub id: u32,
    pub parent: Option<u32>,
    /// The constructor's name, such as "Object" or "Point".
    pub name: String,
    /// The step from the parent, such as "add x" or "elements become double".
    pub transition: Option<String>,
    /// In the order of their slots.
    pub properties: Vec<String>,
    /// The elements kind, for arrays.
    pub elements: Option<String>,
    pub dictionary: bool,
    /// The code that first made an object of this shape.
    pub made_at: Option<SourceRange>,
}
