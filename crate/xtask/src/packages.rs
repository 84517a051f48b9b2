//! Runs a short program for each of twenty npm packages, unbundled, on Node and on Bailout.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::checked_run::{self, Run};
use crate::{announce, build, tools};

#[derive(clap::Args)]
pub struct Arguments {
    /// Only the programs with these names.
    names: Vec<String>,
    #[arg(long, default_value = "auto", value_parser = ["auto", "v8", "eager"])]
    tier: String,
    /// Use this `bailout` rather than building one.
    #[arg(long)]
    cli: Option<PathBuf>,
}

pub fn run(shell: &Shell, Arguments { names, tier, cli }: &Arguments) -> Result<()> {
    let cli = cli.as_ref().map_or_else(|| build::quick_cli(shell), |cli| Ok(cli.canonicalize()?))?;
    let _folder = shell.push_dir("tests/packages");
    tools::npm_packages(shell)?;
    let name_of = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut programs = shell.read_dir("programs")?;
    programs.retain(|program| names.is_empty() || names.contains(&name_of(program)));
    ensure!(!programs.is_empty(), "tests/packages/programs has no such program");

    announce("Comparing each package's output with Node's");
    let mut failures = 0;
    for program in &programs {
        let outcome = compare(shell, &cli, tier, program);
        failures += usize::from(outcome.is_err());
        println!("{:12} {}", name_of(program), outcome.unwrap_or_else(|error| format!("FAILED: {error:#}")));
    }
    ensure!(failures == 0, "{failures} of {} packages failed", programs.len());
    Ok(())
}

/// Gives a line about the run, if it printed what Node prints and passed the check.
fn compare(shell: &Shell, cli: &Path, tier: &str, program: &Path) -> Result<String> {
    // Bailout's time zone.
    let expected = cmd!(shell, "node {program}").env("TZ", "UTC").read()?;
    let Run { output: actual, summary } = checked_run::run(shell, cli, tier, program)?;
    let difference = expected.lines().zip(actual.lines()).find(|(expected, actual)| expected != actual);
    ensure!(expected.trim_end() == actual.trim_end(), "Node and Bailout print {difference:?}");
    Ok(summary)
}
