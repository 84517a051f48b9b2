//! What the compiler emits and refuses. What the bytecode then does is tested by `tests/language`.

mod limits;
mod listings;
mod liveness;
mod refusals;
mod structure;

use bailout_bytecode::{Options, Refusal, Script};

/// Compiles a script that must be accepted, and checks the structure of its bytecode.
#[track_caller]
fn compile(source: &str) -> Script {
    let script = bailout_bytecode::compile(source, Options::default()).expect("the script compiles");
    script.functions.iter().for_each(|function| structure::check(function, source));
    script
}

#[track_caller]
fn refusal(source: &str) -> Refusal {
    bailout_bytecode::compile(source, Options::default()).map(drop).expect_err("the script is refused")
}
