//! Holds the cost model against Node. The scripts are in bench/.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{announce, build};

#[derive(clap::Args)]
pub struct Arguments {
    /// Only those whose names contain one of these.
    names: Vec<String>,
}

pub fn prices(shell: &Shell, Arguments { names }: &Arguments) -> Result<()> {
    let cli = build::quick_cli(shell)?;
    announce("Measuring the prices on Node");
    Ok(cmd!(shell, "node bench/prices.mjs {cli} {names...}").run()?)
}

pub fn gains(shell: &Shell, Arguments { names }: &Arguments, measure: bool) -> Result<()> {
    let (cli, flag) = (build::quick_cli(shell)?, measure.then_some("--measure"));
    announce("Comparing the gains of the fixes in tests/slow");
    Ok(cmd!(shell, "node bench/gains.mjs {cli} {flag...} {names...}").run()?)
}
