//! The typed SSA form and the passes over it. This crate knows no x86.

// So that the compiler lists every place that a new operator needs.
#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod budget;
#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "it makes operators, and matches on bytecode and feedback"
)]
mod build;
mod compilation;
mod history;
mod inlining;
pub mod ir;
mod outcome;
mod passes;
mod print;
mod settings;
pub mod types;
mod verifier;

pub use budget::{Budget, Overrun, Work};
pub use history::{Consulted, History, MAX_FAILED_GUARDS, MAX_MISSING_FEEDBACK};
pub use inlining::Objection;
pub use outcome::{Failure, Line, ListedBlock, Listing, Optimized, Pass, Record, Remark, Request};
pub use print::glossary;
pub use settings::{Bug, Optimization, Settings};

use bailout_speculation::Broker;
use compilation::Compilation;

/// Compiles one function, or the rest of one from a loop on, to a graph of machine operations.
pub fn optimize(broker: &mut dyn Broker, request: Request<'_>) -> Result<Optimized, Failure> {
    let mut compilation = Compilation::new(broker, request);
    compilation.run(Pass::Build, build::run)?;
    if let Some(inlining) = std::mem::take(&mut compilation.inlining).revised() {
        compilation = Compilation::new(compilation.broker, request);
        compilation.inlining = inlining;
        compilation.run(Pass::Build, build::run)?;
    }
    compilation.run(Pass::LoadElimination, passes::load_elimination::run)?;
    compilation.run(Pass::EscapeAnalysis, passes::escape_analysis::run)?;
    compilation.run(Pass::Refinement, passes::refinement::run)?;
    compilation.run(Pass::Typer, passes::typer::run)?;
    compilation.run(Pass::LoopVariables, passes::loop_variables::run)?;
    compilation.run(Pass::Folding, passes::folding::run)?;
    compilation.run(Pass::Lowering, passes::lowering::run)?;
    compilation.run(Pass::Licm, passes::licm::run)?;
    compilation.run(Pass::Gvn, passes::gvn::run)?;
    compilation.run(Pass::StoreElimination, passes::store_elimination::run)?;
    compilation.run(Pass::DeadCode, passes::dead_code::run)?;
    if request.settings.check_types {
        compilation.run(Pass::Assertions, passes::assertions::run)?;
    }
    Ok(compilation.finish())
}
