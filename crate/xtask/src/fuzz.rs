//! Starts the fuzzer, which is in tests/fuzz: it runs V8 and the package in one Node process.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{announce, build};

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    #[arg(allow_hyphen_values = true)]
    options: Vec<String>,
}

pub fn run(shell: &Shell, Arguments { options }: &Arguments) -> Result<()> {
    let needs_no_build =
        |option: &String| ["--package", "--print", "--help"].iter().any(|name| option.starts_with(name));
    if !options.iter().any(needs_no_build) {
        build::package(shell)?;
        announce("Comparing generated programs with V8");
    }
    Ok(cmd!(shell, "node tests/fuzz/main.mjs {options...}").run()?)
}
