//! Compares Bailout with V8 on generated programs, and shrinks those on which they disagree.

mod generator;
mod shrink;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::{announce, build};

/// Each program runs in the default way, and in the one of these that its seed picks.
const STRESSES: [&str; 8] = [
    "--tier eager",
    "--tier eager --gc-stress",
    "--deopt-every 7",
    "--tier eager --deopt-every 23",
    "--tier eager --disable refinement,gvn,escape-analysis",
    "--tier eager --disable uint32,ranges,load-elimination",
    "--tier eager --disable truncation,licm,shift-types",
    "--tier eager --disable inlining,osr",
];

/// How many programs one Node process judges.
const BATCH: usize = 50;

#[derive(clap::Args)]
pub struct Arguments {
    /// The first program's seed; the others follow it.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, default_value_t = 50_000)]
    count: u64,
    /// Put these bugs into the compiler, to see that they are found.
    #[arg(long)]
    bug: Option<String>,
    /// Use this `bailout` rather than building one.
    #[arg(long)]
    cli: Option<PathBuf>,
}

#[derive(Clone, PartialEq)]
enum Verdict {
    Agrees {
        deoptimized: bool,
    },
    /// The program is too slow or too large for one of the engines, or does not parse once shrunk.
    Undecided,
    Differs {
        flags: String,
        how: String,
    },
}

/// A short run with fixed seeds.
pub fn quick(shell: &Shell, cli: &Path) -> Result<()> {
    run(shell, &Arguments { seed: 0, count: 200, bug: None, cli: Some(cli.to_owned()) })
}

pub fn run(shell: &Shell, arguments: &Arguments) -> Result<()> {
    let cli = arguments.cli.clone().map_or_else(|| build::quick_cli(shell), Ok)?;
    let bug = arguments.bug.as_ref().map(|bug| format!("--bug {bug}")).unwrap_or_default();
    announce(&format!("Comparing {} generated programs with Node", arguments.count));
    let seeds: Vec<u64> = (arguments.seed..arguments.seed + arguments.count).collect();
    let judge_batch = |seeds: &[u64]| -> Result<Vec<Verdict>> {
        let programs: Vec<String> = seeds.iter().map(|&seed| generator::program(seed)).collect();
        let judge = |((&seed, program), expected): ((&u64, &String), Option<String>)| {
            let plain = compare(&cli, program, expected.as_deref(), &bug)?;
            let stress = format!("{} {bug}", STRESSES[seed as usize % STRESSES.len()]);
            let Verdict::Agrees { .. } = plain else { return Ok(plain) };
            let stressed = compare(&cli, program, expected.as_deref(), &stress)?;
            Ok(if matches!(stressed, Verdict::Differs { .. }) { stressed } else { plain })
        };
        seeds.iter().zip(&programs).zip(run_in_node(&programs)?).map(judge).collect()
    };
    let verdicts = seeds.par_chunks(BATCH).map(judge_batch).collect::<Result<Vec<_>>>()?.concat();

    let count = |wanted: Verdict| verdicts.iter().filter(|verdict| **verdict == wanted).count();
    let deoptimized = count(Verdict::Agrees { deoptimized: true });
    let (agreed, undecided) =
        (deoptimized + count(Verdict::Agrees { deoptimized: false }), count(Verdict::Undecided));
    let mut first_failure = None;
    for (&seed, verdict) in seeds.iter().zip(&verdicts) {
        if let Verdict::Differs { flags, how } = verdict {
            println!("FAIL seed {seed} {flags}: {how}");
            first_failure.get_or_insert((seed, flags));
        }
    }
    let failed = verdicts.len() - agreed - undecided;
    println!(
        "{agreed} programs agree with Node ({deoptimized} with a deopt), {failed} differ, {undecided} undecided"
    );
    if let Some((seed, flags)) = first_failure {
        save_shrunk(shell, &cli, seed, flags)?;
    }
    ensure!(failed == 0 && agreed > undecided, "Bailout and Node do not agree");
    Ok(())
}

fn save_shrunk(shell: &Shell, cli: &Path, seed: u64, flags: &str) -> Result<()> {
    let small = shrink::shrink(&generator::program(seed), |candidate| {
        // Asking Node is slow, and needless when the checker objects by itself.
        let verdict = match compare(cli, candidate, None, flags)? {
            Verdict::Agrees { .. } => {
                compare(cli, candidate, run_in_node(&[candidate.to_owned()])?[0].as_deref(), flags)?
            }
            verdict => verdict,
        };
        Ok(matches!(verdict, Verdict::Differs { .. }))
    })?;
    let path = format!("target/fuzz/{seed}.js");
    shell.write_file(&path, format!("{}{small}", generator::PRELUDE))?;
    println!("\n{small}\nWith its prelude: bailout run {flags} {path}");
    Ok(())
}

fn run_in_node(programs: &[String]) -> Result<Vec<Option<String>>> {
    let shell = Shell::new()?;
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/fuzz/judge.mjs");
    let sources: Vec<String> =
        programs.iter().map(|program| format!("{}{program}", generator::PRELUDE)).collect();
    // V8's own optimizer is not on trial.
    let node = cmd!(shell, "node --allow-natives-syntax --no-opt {script}");
    Ok(serde_json::from_str(&node.stdin(serde_json::to_string(&sources)?).read()?)?)
}

/// Without an `expected` output, only Bailout's own checker judges.
fn compare(cli: &Path, program: &str, expected: Option<&str>, flags: &str) -> Result<Verdict> {
    let shell = Shell::new()?;
    let scratch = shell.create_temp_dir()?;
    let (path, words) = (scratch.path().join("report.json"), flags.split_whitespace());
    let command = cmd!(shell, "{cli} run - --timeout 10 --report {path} {words...}");
    let finished = command.stdin(format!("{}{program}", generator::PRELUDE)).ignore_status().output()?;
    let differs = |how: &str| Ok(Verdict::Differs { flags: flags.trim().to_owned(), how: how.to_owned() });
    let errors = String::from_utf8_lossy(&finished.stderr);
    let Ok(report) = fs::read(&path) else {
        return differs(errors.lines().find(|line| !line.is_empty()).unwrap_or("crashed"));
    };
    let report: Value = serde_json::from_slice(&report)?;
    let output = report["output"].as_str().unwrap_or_default();
    match report["status"].as_str() {
        Some("mismatch") => differs(errors.lines().last().unwrap_or("mismatch")),
        Some("ok") if expected.is_some_and(|expected| expected != output) => {
            differs("the output is not Node's")
        }
        Some("ok") => Ok(Verdict::Agrees { deoptimized: report["deopts"][0].is_object() }),
        Some("threw" | "refused") if expected.is_some() => differs("it did not run to its end"),
        _ => Ok(Verdict::Undecided),
    }
}
