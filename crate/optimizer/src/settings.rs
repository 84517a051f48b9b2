//! The switches that turn sound optimizations off and put bugs in. Their names are part of the
//! CLI and of permalinks, and their doc lines are the help that the CLI and the page show.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub disabled: Vec<Optimization>,
    pub bugs: Vec<Bug>,
    /// Keep a listing of the graph after each pass.
    pub listings: bool,
    /// Add to each listing the same graph in continuation-passing style.
    pub continuations: bool,
    /// Run the verifier after each pass, and not only after the last.
    pub verify_each_pass: bool,
    /// Have the code check its values against their types as it runs.
    pub check_types: bool,
    /// Move no guard in front of a loop that might end without reaching it. V8 moves none that far.
    pub hoist_only_sure_guards: bool,
}

impl Settings {
    pub fn enables(&self, optimization: Optimization) -> bool {
        !self.disabled.contains(&optimization)
    }

    pub fn has(&self, bug: Bug) -> bool {
        self.bugs.contains(&bug)
    }
}

/// A sound optimization. Turning one off changes the code, never the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Optimization {
    /// Keep an unsigned 32-bit result raw, without a check, while all its uses are safe.
    Uint32,
    /// Drop the mask of a shift count whose type is within 0 to 31.
    ShiftTypes,
    /// Narrow a value's type after a test or guard has proved something about it.
    Refinement,
    /// Track the range of each integer, to remove overflow and bounds checks.
    Ranges,
    /// Drop checks for what no use can see, as in (a + b) | 0.
    Truncation,
    /// Global value numbering: compute equal expressions once.
    Gvn,
    /// Loop-invariant code motion: hoist out of a loop what does not change in it.
    Licm,
    /// Reuse a field's known value instead of loading it again.
    LoadElimination,
    /// Copy a callee's body into its caller.
    Inlining,
    /// Do not allocate an object that never leaves the function.
    EscapeAnalysis,
    /// On-stack replacement: enter optimized code in the middle of a hot loop.
    Osr,
    /// Do not write a field that is written again before anything can read it.
    StoreElimination,
}

/// A compiler bug, put in on purpose so that the checker has something to catch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Bug {
    /// The deopt table forgets machine types: every raw word is read as int32.
    UntypedFrames,
    /// Integer arithmetic yields 0 where JavaScript yields -0.
    NoMinusZeroCheck,
    /// Integer arithmetic wraps around instead of deoptimizing.
    NoOverflowCheck,
    /// Code keeps running after an assumption behind it has been broken.
    NoLazyDeopt,
    /// The typer believes that % never gives a negative number.
    UnsignedRemainder,
}
