//! What the run cost, and where. The unit is one machine instruction.

use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    /// The sum of `parts`, and of the costs in `lines` or in `functions`.
    pub cost: u64,
    pub parts: CostParts,
    /// In the order of the source. Inlined code counts on its own lines, and a built-in on the line that calls it.
    pub lines: Vec<LineCost>,
    /// Dearest first. Inlined code counts for the function that it was written in.
    pub functions: Vec<FunctionCost>,
    /// By `id`, each with all that was inlined into it.
    pub compilations: Vec<CompilationCost>,
    /// The deopts whose `warmUp` is set, taken together.
    pub warm_up: WarmUp,
    /// How the cost grew: at most 500 moments, in order, of which the last is the end of the run.
    pub progress: Vec<Progress>,
    /// With the `cpuprofile` listing: the text of a `.cpuprofile` file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpuprofile: Option<String>,
}

/// `x86` is counted. The others are estimates of what V8 would pay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CostParts {
    pub x86: u64,
    pub interpreter: u64,
    /// Built-ins, and the slow paths of either tier.
    pub runtime: u64,
    /// Making objects outside of x86, and collecting all of them.
    pub allocation: u64,
    pub compiling: u64,
    pub deopts: u64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LineCost {
    pub file: u32,
    pub line: u32,
    pub cost: u64,
    pub parts: CostParts,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FunctionCost {
    pub function: String,
    pub function_id: u32,
    pub cost: u64,
    pub parts: CostParts,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CompilationCost {
    pub compilation: u32,
    pub cost: u64,
    pub parts: CostParts,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WarmUp {
    pub deopts: u32,
    /// With the compilations that followed them.
    pub cost: u64,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Progress {
    pub tick: u64,
    /// All that had been spent by then.
    pub cost: u64,
    /// How much of that went into compiling and deopts.
    pub tiering: u64,
}
