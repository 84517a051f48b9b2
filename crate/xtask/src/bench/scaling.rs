//! Whether cost grows with the job, and no faster.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::announce;

/// For ten times the size.
const GREATEST_RATIO: f64 = 15.0;

pub fn check(shell: &Shell, cli: Option<&Path>) -> Result<()> {
    let cli = match cli {
        Some(cli) => cli.canonicalize()?,
        None => {
            announce("Building the CLI");
            cmd!(shell, "cargo build --release --package bailout").run()?;
            shell.current_dir().join("target/release/bailout")
        }
    };
    announce("Timing each scaling input at one and at ten times its size, in milliseconds");
    let times: Vec<(String, [f64; 2])> =
        serde_json::from_str(&cmd!(shell, "node bench/scaling.mjs {cli}").read()?)?;
    println!("\n| Scaling            |   small | 10 times the size | ratio of times |");
    println!("| ------------------ | ------: | ----------------: | -------------: |");
    for (name, [small, large]) in &times {
        println!("| {name:18} | {small:7.0} | {large:17.0} | {:14.1} |", large / small);
    }
    let slow = times.iter().filter(|(_, [small, large])| large / small > GREATEST_RATIO);
    let slow: Vec<&str> = slow.map(|(name, _)| name.as_str()).collect();
    ensure!(slow.is_empty(), "more than {GREATEST_RATIO} times as long: {}", slow.join(", "));
    Ok(())
}
