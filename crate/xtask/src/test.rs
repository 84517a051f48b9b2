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

    build::site(shell)?;

    announce("Checking the TypeScript against the engine's generated types");
    cmd!(shell, "npx tsc").run()?;

    announce("Running the browser tests");
    Ok(cmd!(shell, "npx playwright test --config tests/browser").env("CHROMIUM", chromium).run()?)
}
