//! Runs a program on the CLI, and expects it to end well and pass the check.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

pub struct Run {
    pub output: String,
    /// One line.
    pub summary: String,
}

pub fn run(shell: &Shell, cli: &Path, tier: &str, program: &Path) -> Result<Run> {
    let command = cmd!(shell, "{cli} run --tier {tier} --timeout 1200 --report - {program}");
    let report: Value = serde_json::from_str(&command.ignore_status().ignore_stderr().read()?)
        .context("it gave no report")?;
    ensure!(report["status"] == "ok", "{} {}", report["error"]["message"], report["verdict"]);
    let count = |field: &str| report[field].as_array().map_or(1, Vec::len);
    let is_checked = report["verdict"]["kind"] == "passed" || count("compilations") == 0;
    ensure!(is_checked, "the check says {}", report["verdict"]);
    let summary = format!(
        "ok: {} sources, {} compilations, {} deopts",
        count("files"),
        count("compilations"),
        count("deopts")
    );
    Ok(Run { output: report["output"].as_str().unwrap_or_default().to_owned(), summary })
}
