//! Finds out which tests the installed Node passes.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde_json::json;
use xshell::{Shell, cmd};

use super::case::{Case, Ending};
use crate::announce;

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/test262/node.mjs");
/// Node frees its contexts late, so one process must not make too many.
const CASES_PER_PROCESS: usize = 200;

pub fn keep_passing(shell: &Shell, cases: &mut Vec<Case>) -> Result<()> {
    let version = cmd!(shell, "node --version").read()?;
    let cache = format!("target/test262/node-{version}.json");
    let saved = shell.read_file(&cache).ok().and_then(|json| serde_json::from_str(&json).ok());
    let mut passed: BTreeMap<u64, bool> = saved.unwrap_or_default();
    let key = |case: &Case| FxBuildHasher.hash_one((&case.path, &case.source));

    let unknown: Vec<&Case> = cases.iter().filter(|case| !passed.contains_key(&key(case))).collect();
    if !unknown.is_empty() {
        announce(&format!("Running {} tests on Node {version}", unknown.len()));
        let results = unknown.par_chunks(CASES_PER_PROCESS).map(judge).collect::<Result<Vec<_>>>()?;
        passed.extend(unknown.into_iter().map(key).zip(results.into_iter().flatten()));
        shell.write_file(cache, serde_json::to_string(&passed)?)?;
    }
    cases.retain(|case| passed[&key(case)]);
    Ok(())
}

/// Whether each passes. One that crashes Node has failed, and a new process takes those after it.
fn judge(cases: &[&Case]) -> Result<Vec<bool>> {
    let mut passed = Vec::new();
    while passed.len() < cases.len() {
        let rest = &cases[passed.len()..];
        let endings = execute(rest)?;
        let has_crashed = endings.len() < rest.len();
        let passes =
            |(case, modes): (&&Case, Vec<Ending>)| modes.iter().all(|run| case.objection(run).is_none());
        passed.extend(rest.iter().zip(endings).map(passes).chain(has_crashed.then_some(false)));
    }
    Ok(passed)
}

/// For each case that Node got through, the ending of each mode.
fn execute(cases: &[&Case]) -> Result<Vec<Vec<Ending>>> {
    let job = |case: &&Case| {
        let sources = Vec::from_iter(case.modes().into_iter().map(|(_, source)| source));
        let path = case.checkout.join(&case.path);
        json!({ "path": path, "isModule": case.is_module(), "harness": case.harness(), "sources": sources })
    };
    let jobs = serde_json::to_string(&Vec::from_iter(cases.iter().map(job)))?;
    let shell = Shell::new()?;
    let command = cmd!(shell, "node --experimental-vm-modules --expose-gc --no-warnings {DRIVER}");
    let output = command.stdin(jobs).ignore_status().output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let mut lines = text.lines();
    ensure!(lines.next() == Some("ready"), "Node failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(lines.map_while(|line| serde_json::from_str(line).ok()).collect())
}
