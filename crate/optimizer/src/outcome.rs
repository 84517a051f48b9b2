//! What the optimizer is asked, and what it answers.

use crate::ir::Graph;
use crate::{Budget, Consulted, History, Objection, Overrun, Settings};
use bailout_bytecode::Offset;
use bailout_heap::Value;
use bailout_speculation::{Assumption, FunctionId, Site};
use strum::{Display, EnumMessage, VariantArray};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub function: FunctionId,
    /// The `LoopHeader` to enter at, whose tick the interpreter has counted. The code takes that
    /// tick back, so its first guards resume before the header like any other hoisted guard.
    pub osr: Option<Offset>,
    /// The only closure that the code will run for, whose captured constants it may then fold.
    pub closure: Option<Value>,
    pub settings: &'a Settings,
    pub history: &'a History,
    pub budget: &'a Budget,
}

pub struct Optimized {
    /// Lowered and verified.
    pub graph: Graph,
    pub record: Record,
}

/// Everything about a compilation but its graph.
#[derive(Default)]
pub struct Record {
    /// The code is right only while these hold. Each comes with the first site that relied on it.
    pub assumptions: Vec<(Assumption, Site)>,
    /// Heap objects that the code, its tables or its assumptions name. They must outlive it.
    pub heap_constants: Vec<Value>,
    /// Those that are still in the final graph.
    pub embedded: Vec<Value>,
    /// Each inlined function, with its call site.
    pub inlined: Vec<(FunctionId, Site)>,
    /// The same for the known functions that are called instead.
    pub not_inlined: Vec<(FunctionId, Site, Objection)>,
    /// The reads of the key that a `for…in` is at. V8 has their places ready, and looks nothing up.
    pub enumerated: Vec<Site>,
    pub consulted: Consulted,
    pub remarks: Vec<Remark>,
    /// The graph after each pass, if the settings ask for it.
    pub listings: Vec<(Pass, Listing)>,
}

/// Why a function was not compiled. It stays in the interpreter.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    TooLarge,
    OutOfMemory,
    Overrun(Overrun),
    /// A pass broke an invariant: a bug in the optimizer.
    Unverified {
        pass: Pass,
        problem: String,
    },
}

impl From<Overrun> for Failure {
    fn from(overrun: Overrun) -> Failure {
        Failure::Overrun(overrun)
    }
}

/// A decision of a pass, and its reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub pass: Pass,
    pub site: Site,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub blocks: Vec<ListedBlock>,
    /// The same in continuation-passing style, if the settings ask for it.
    pub continuations: Vec<Line>,
}

#[derive(Clone, Debug)]
pub struct ListedBlock {
    pub id: u32,
    /// Its name and parameters.
    pub heading: String,
    pub lines: Vec<Line>,
    pub successors: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub text: String,
    /// The operator's name, as in the glossary.
    pub operator: Option<String>,
    pub site: Option<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Pass {
    /// Turns bytecode into SSA, betting on the feedback with guards, and inlines calls.
    Build,
    /// Reuses loaded fields and checked shapes until something may have changed them.
    LoadElimination,
    /// Removes objects that never leave the function, and describes them in the frame states.
    EscapeAnalysis,
    /// Gives a tested value a new name, whose type says what the test proved.
    Refinement,
    /// Finds every value's type and range, going round loops until nothing changes.
    Typer,
    /// Checks a loop's numbers once, on entry, so that they stay unboxed inside it.
    LoopVariables,
    /// Folds constants, and removes the branches and checks that types have decided.
    Folding,
    /// Finds the unsigned values that can stay raw because all their uses read them as unsigned.
    Uint32,
    /// Chooses machine representations from truncations and types, and inserts conversions.
    Lowering,
    /// Moves work that does not change out of loops.
    Licm,
    /// Computes equal values only once.
    Gvn,
    /// Removes stores that are overwritten before anything can read them.
    StoreElimination,
    /// Removes whatever nothing needs.
    DeadCode,
    /// Has the code check each value against its type. It runs only when types are being checked.
    Assertions,
}
