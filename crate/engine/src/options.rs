//! How to run a program. The doc lines of the variants are the help that the CLI and the page show.

pub use bailout_optimizer::{Bug, Optimization};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumMessage, EnumString, IntoStaticStr, VariantArray};

use crate::report::SourceRange;
use crate::v8::record::V8Run;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    pub tier: Tier,
    /// Whether to run the program again in the interpreter and compare.
    pub check: bool,
    /// Whether to work out what each line costs, and the findings.
    pub profile: bool,
    pub disable: Vec<Optimization>,
    pub bugs: Vec<Bug>,
    /// Fail every Nth guard that executes; 0 for never.
    pub deopt_every: u32,
    /// Guards to fail the first time that they execute, though their condition holds.
    pub force: Vec<ForcedGuard>,
    /// The index of a deopt: replay the run, and record each instruction around that deopt.
    pub step: Option<u32>,
    /// How far that record reaches, as a multiple of the usual: 1 to 16.
    pub step_reach: u32,
    /// Collect garbage at every safepoint that follows an allocation.
    pub gc_stress: bool,
    /// Have optimized code check each value against the type that the optimizer gave it.
    pub check_types: bool,
    /// When the emulator translates x86 to wasm. The native CLI only steps.
    pub translate: Translate,
    /// The time limit in seconds; 0 for none.
    pub timeout: f64,
    /// The parts of the report that are filled in only on request, because they are large.
    pub listings: Vec<Listing>,
    /// The files that the source may import, by path.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, string>"))]
    pub files: IndexMap<String, String>,
    /// The path of the source itself. Its extension says whether it is a module, or TypeScript.
    pub main: Option<String>,
    /// Whether the source and the files are ES modules, unless their names say otherwise.
    pub module: bool,
    /// What V8 logged for the same program, to compare the deopts with.
    pub v8_run: Option<V8Run>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tier: Tier::Auto,
            check: true,
            profile: true,
            disable: Vec::new(),
            bugs: Vec::new(),
            deopt_every: 0,
            force: Vec::new(),
            step: None,
            step_reach: 1,
            gc_stress: false,
            check_types: false,
            translate: Translate::WhenHot,
            timeout: 30.0,
            listings: Vec::new(),
            files: IndexMap::new(),
            main: None,
            module: false,
            v8_run: None,
        }
    }
}

impl Options {
    pub fn is_enabled(&self, optimization: Optimization) -> bool {
        !self.disable.contains(&optimization)
    }

    pub fn has_bug(&self, bug: Bug) -> bool {
        self.bugs.contains(&bug)
    }

    /// Whether a file is nested so deeply that compiling it, in wasm, may take more than this.
    pub fn needs_more_stack_than(&self, bytes: u32) -> bool {
        self.files.values().any(|text| bailout_bytecode::first_token_deeper_than(text, bytes).is_some())
    }

    pub fn wants(&self, listing: Listing) -> bool {
        self.listings.contains(&listing)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Tier {
    /// Optimize a function or a loop once it is hot.
    Auto,
    /// Never optimize.
    Interpreter,
    /// Optimize every function and loop after very little warm-up.
    Eager,
    /// Wait as long as V8 does, which depends on each function's size.
    V8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Translate {
    Never,
    WhenHot,
    Always,
}

impl From<Translate> for bailout_emulator::Translate {
    fn from(translate: Translate) -> Self {
        match translate {
            Translate::Never => Self::Never,
            Translate::WhenHot => Self::WhenHot,
            Translate::Always => Self::Always,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[derive(Display, EnumMessage, EnumString, IntoStaticStr, VariantArray)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Listing {
    /// Each function's bytecode, with its feedback.
    Bytecode,
    /// The IR after each pass, with the passes' remarks.
    Ir,
    /// The IR as instruction selection receives it.
    Lowered,
    /// The IR in continuation-passing style.
    Cps,
    /// The x86 instructions and their bytes.
    Asm,
    /// The tree of hidden classes.
    Shapes,
    /// The words in memory of the objects in each deopt's frames, and of one object of each shape.
    Memory,
    /// Which value each register and spill slot holds at each x86 instruction.
    LiveRanges,
    /// The profile as a file that DevTools and VS Code open.
    Cpuprofile,
}

/// Names an eager deopt point by the ids that the report gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ForcedGuard {
    pub compilation: u32,
    pub point: u32,
    /// With this, the ids are ignored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<GuardPosition>,
}

/// Names a deopt point by its place in the source, which outlasts a release. Its ids do not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct GuardPosition {
    /// The name of the function that was compiled.
    pub function: String,
    pub range: SourceRange,
    pub reason: String,
    /// How many points of the run that agree in all of the above come before it.
    pub occurrence: u32,
}
