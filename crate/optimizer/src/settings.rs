//! The switches that turn sound optimizations off and put bugs in.

use strum::{Display, EnumMessage, EnumString, VariantArray};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub disabled: Vec<Optimization>,
    pub bugs: Vec<Bug>,
    /// Keep a listing of the graph after each pass.
    pub listings: bool,
    /// Run the verifier after each pass, and not only after the last.
    pub verify_each_pass: bool,
}

impl Settings {
    pub fn enables(&self, optimization: Optimization) -> bool {
        !self.disabled.contains(&optimization)
    }

    pub fn has(&self, bug: Bug) -> bool {
        self.bugs.contains(&bug)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumMessage, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Optimization {
    /// Keeps the result of >>> raw and unchecked while all its uses read it as unsigned.
    Uint32,
    /// Drops a shift's mask when the count's type is inside 0 to 31.
    ShiftTypes,
    /// Narrows a value's type where a branch or a guard has tested it.
    Refinement,
    /// Tracks the range of each integer.
    Ranges,
    /// Drops overflow and -0 checks that no use can notice.
    Truncation,
    /// Computes equal values only once.
    Gvn,
    /// Moves work that does not change out of loops.
    Licm,
    /// Reuses loaded fields and checked shapes until something may have changed them.
    LoadElimination,
    /// Compiles a callee's body into its caller.
    Inlining,
    /// Removes objects that never leave the function.
    EscapeAnalysis,
    /// Enters optimized code in the middle of a running loop.
    Osr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumMessage, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Bug {
    /// Frame states forget machine types: every raw word is read as int32.
    UntypedFrames,
    /// Integer operations do not check for -0.
    NoMinusZeroCheck,
    /// Integer addition, subtraction and multiplication wrap around.
    NoOverflowCheck,
    /// Code that is running is not told when its assumptions end.
    NoLazyDeopt,
}
