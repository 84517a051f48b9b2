//! Every check of the project, the quickest first.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{announce, build, tools};

pub fn run(shell: &Shell) -> Result<()> {
    tools::npm_packages(shell)?;
    let chromium = tools::chromium(shell)?;

    announce("Checking formatting and lints");
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "npx biome ci --error-on-warnings").run()?;
    cmd!(shell, "cargo clippy --workspace --all-targets -- -D warnings").run()?;

    announce("Running the Rust tests");
    cmd!(shell, "cargo test --workspace").run()?;

    announce("Checking the emulator's translator, which exists only in wasm");
    let wasm_path = tools::wasm_path(shell)?;
    let emulator =
        ["--package=bailout-emulator", "--target=wasm32-unknown-unknown", "--target-dir=target/wasm-tests"];
    cmd!(shell, "cargo clippy {emulator...} --all-targets -- -D warnings").env("PATH", &wasm_path).run()?;
    cmd!(shell, "cargo test {emulator...} --test emulator").env("PATH", &wasm_path).run()?;

    build::site(shell)?;
    build::check_size(shell)?;

    announce("Checking the TypeScript against the engine's generated types");
    cmd!(shell, "npx tsc").run()?;

    announce("Comparing generated programs with V8");
    cmd!(shell, "node --test tests/fuzz/fuzzer.test.mjs tests/fuzz/explanations.test.mjs").run()?;

    announce("Running the browser tests");
    Ok(cmd!(shell, "npx playwright test --config tests/browser").env("CHROMIUM", chromium).run()?)
}
