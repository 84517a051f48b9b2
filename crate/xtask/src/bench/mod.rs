//! The benchmark. Each part prints a Markdown table, ready for the docs.

mod engines;
mod scaling;

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use xshell::{Shell, cmd};

use self::engines::Engine;
use crate::{announce, build, tools};

#[derive(clap::Args)]
pub struct Arguments {
    /// The suites or programs to time, or `compile`, `page` or `scaling`; all by default.
    #[arg(value_parser = engines::parts().chain(["compile", "page", "scaling"]).collect::<Vec<_>>())]
    parts: Vec<String>,
    /// The engines to time. Plain Node always runs, since its output is the reference.
    #[arg(long, value_delimiter = ',', default_value = "bailout,profiled,interpreter,quickjs,jitless")]
    engines: Vec<Engine>,
    /// How often to run each program in each engine. The median counts.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Use dist as it is.
    #[arg(long)]
    no_build: bool,
    /// For `scaling`: use this `bailout` rather than building one.
    #[arg(long)]
    cli: Option<PathBuf>,
}

impl Arguments {
    fn wants(&self, part: &str) -> bool {
        self.parts.is_empty() || self.parts.iter().any(|wanted| wanted == part)
    }
}

pub fn run(shell: &Shell, arguments: &Arguments) -> Result<()> {
    if arguments.wants("scaling") {
        scaling::check(shell, arguments.cli.as_deref())?;
    }
    if arguments.parts == ["scaling"] {
        return Ok(());
    }
    tools::npm_packages(shell)?;
    if !arguments.no_build {
        build::site(shell)?;
    }
    let node = cmd!(shell, "node --version").read()?;
    announce(&format!("Timing on Node {node}: milliseconds, and ratios of speed"));
    engines::compare(shell, arguments)?;
    if arguments.wants("compile") {
        time_compilation(shell)?;
    }
    if arguments.wants("page") {
        time_page(shell, arguments.runs)?;
    }
    Ok(())
}

fn time_compilation(shell: &Shell) -> Result<()> {
    let times: Vec<(String, [f64; 2])> =
        serde_json::from_str(&cmd!(shell, "node bench/compile.mjs").read()?)?;
    println!("\n| Compiling      |   short | 10 times as long | ratio of times |");
    println!("| -------------- | ------: | ---------------: | -------------: |");
    for (kind, [short, long]) in times {
        println!("| {kind:14} | {short:7.0} | {long:16.0} | {:14.1} |", long / short);
    }
    Ok(())
}

fn time_page(shell: &Shell, runs: u8) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct PageTimes {
        run_to_table: f64,
        key: f64,
        slowest_key: f64,
        hash_loop: f64,
    }
    let json = cmd!(shell, "node bench/page.mjs").env("CHROMIUM", tools::chromium(shell)?).read()?;
    let PageTimes { run_to_table, key, slowest_key, hash_loop } = serde_json::from_str(&json)?;
    let node = engines::time_in_node(shell, "hash-loop", runs)?;
    println!("\n| Chromium       |    page |    node | page vs node |");
    println!("| -------------- | ------: | ------: | -----------: |");
    for (what, time) in [("Run to table", run_to_table), ("Median key", key), ("Slowest key", slowest_key)] {
        println!("| {what:14} | {time:7.0} |         |              |");
    }
    println!("| hash-loop      | {hash_loop:7.0} | {node:7.0} | {:12.2} |", node / hash_loop);
    Ok(())
}
