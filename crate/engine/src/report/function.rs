//! Each function's way through the tiers.

use serde::Serialize;

use super::range::SourceRange;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FunctionReport {
    pub id: u32,
    /// Never empty: "(anonymous)" and "(top level)" stand in.
    pub name: String,
    pub range: SourceRange,
    pub top_level: bool,
    /// Where the function stood when the run ended, as far as code of its own goes.
    pub status: TierStatus,
    /// The `id`s of the compilations that hold a copy of it, and so ran it as x86 whatever its status.
    pub inlined_into: Vec<u32>,
    /// For a function that was never optimized, also how far it got.
    pub why: String,
    /// Whether it deoptimized so often that it is now compiled without guesses.
    pub stopped_speculating: bool,
    /// Empty without the `bytecode` listing.
    pub bytecode: Vec<BytecodeLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum TierStatus {
    NeverCalled,
    Interpreted,
    Optimized,
    /// It had optimized code and lost it.
    Deoptimized,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BytecodeLine {
    pub offset: u32,
    /// The opcode's name, then its operands.
    pub text: String,
    /// What the interpreter had seen here by the end of the run, with the inline cache's state.
    pub feedback: Option<String>,
    pub range: Option<SourceRange>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TierEvent {
    pub tick: u64,
    pub function_id: u32,
    pub kind: TierEventKind,
    pub compilation: u32,
    /// An index into the report's `deopts`.
    pub deopt: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum TierEventKind {
    Compiled,
    /// An assumption broke. Activations on the stack each deoptimize later.
    Invalidated,
    Deoptimized,
}
