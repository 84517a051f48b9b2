//! Runs ECMAScript's conformance suite, as its INTERPRETING.md prescribes. Each test gets a process
//! of the CLI, and with it a new realm.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Deserialize;
use walkdir::WalkDir;
use xshell::{Shell, cmd};
use yaml_rust2::{Yaml, YamlLoader};

use crate::{announce, build};

/// The parts of `$262` that Bailout can offer.
const HOST: &str = "Object.defineProperty(this, '$262', \
    { value: { global: this, gc }, writable: true, configurable: true });";

/// In a folder, tests are skipped that have one of these flags, harness files or features.
const OUT_OF_SCOPE: &str = include_str!("test262_out_of_scope.txt");

#[derive(clap::Args)]
pub struct Arguments {
    /// A checkout of github.com/tc39/test262.
    checkout: PathBuf,
    /// Tests, or folders of them, inside the checkout. Tests of what Bailout leaves out are skipped.
    #[arg(required_unless_present = "list", conflicts_with = "list")]
    paths: Vec<PathBuf>,
    /// A file with a test's path on each line. None of these is skipped.
    #[arg(long)]
    list: Option<PathBuf>,
    #[arg(long, default_value = "auto", value_parser = ["auto", "interpreter", "eager"])]
    tier: String,
    /// Collect garbage as often as possible.
    #[arg(long)]
    gc_stress: bool,
    /// Use this `bailout` rather than building one.
    #[arg(long)]
    cli: Option<PathBuf>,
}

enum Outcome {
    Passed,
    Skipped,
    Failed(String),
}

pub fn run(shell: &Shell, arguments: &Arguments) -> Result<()> {
    let checkout = &arguments.checkout;
    ensure!(checkout.join("harness/assert.js").exists(), "{} is no checkout of test262", checkout.display());
    let tests = find_tests(arguments)?;
    ensure!(!tests.is_empty(), "no tests were named");
    let cli = arguments.cli.clone().map_or_else(|| build::quick_cli(shell), Ok)?;
    let scratch = shell.create_temp_dir()?;
    fs::write(scratch.path().join("host.js"), HOST)?;
    let runner = Runner { arguments, cli: &cli, scratch: scratch.path() };

    announce(&format!("Running {} tests with --tier {}", tests.len(), arguments.tier));
    let outcomes = tests.par_iter().map(|test| runner.test(test).with_context(|| test.display().to_string()));
    let (mut passed, mut failed, mut skipped) = (0, 0, 0);
    for (test, outcome) in tests.iter().zip(outcomes.collect::<Result<Vec<_>>>()?) {
        match outcome {
            Outcome::Passed => passed += 1,
            Outcome::Skipped => skipped += 1,
            Outcome::Failed(why) => {
                failed += 1;
                println!("FAIL {}: {why}", test.display());
            }
        }
    }
    let total = passed + failed;
    let share = 100.0 * f64::from(passed) / f64::from(total).max(1.0);
    println!("{passed} of {total} tests passed ({share:.2}%), {failed} failed, {skipped} skipped");
    ensure!(failed == 0, "some tests failed");
    Ok(())
}

/// The paths, from the root of the checkout.
fn find_tests(Arguments { checkout, paths, list, .. }: &Arguments) -> Result<Vec<PathBuf>> {
    if let Some(list) = list {
        let text = fs::read_to_string(list).with_context(|| format!("cannot read {}", list.display()))?;
        return Ok(entries(&text).map(PathBuf::from).collect());
    }
    let mut tests = Vec::new();
    for entry in paths.iter().flat_map(|path| WalkDir::new(checkout.join(path)).sort_by_file_name()) {
        let path = entry?.into_path();
        if path.to_str().is_some_and(|path| path.ends_with(".js") && !path.contains("_FIXTURE")) {
            tests.push(path.strip_prefix(checkout).unwrap_or(&path).to_owned());
        }
    }
    Ok(tests)
}

fn entries(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

struct Runner<'a> {
    arguments: &'a Arguments,
    cli: &'a Path,
    scratch: &'a Path,
}

#[derive(Deserialize)]
struct Report {
    status: String,
    error: Option<Failure>,
}

#[derive(Deserialize)]
struct Failure {
    message: String,
}

impl Runner<'_> {
    fn test(&self, path: &Path) -> Result<Outcome> {
        let source = fs::read_to_string(self.arguments.checkout.join(path))?;
        let metadata = Metadata::read(&source)?;
        let may_skip = self.arguments.list.is_none();
        if may_skip && metadata.is_out_of_scope() {
            return Ok(Outcome::Skipped);
        }
        if metadata.has_flag("module") || metadata.has_flag("async") {
            return Ok(Outcome::Failed("it needs modules or promises".to_owned()));
        }
        let harness = self.harness(&metadata);
        for (mode, prefix) in metadata.modes() {
            let (status, message) = self.execute(&harness, &format!("{prefix}{source}"))?;
            if !metadata.expects(&status, &message) {
                let is_unsupported = status == "refused" && message.contains("not supported");
                let why = format!(
                    "({mode}) {status}: {}",
                    message.lines().next().unwrap_or("an error was expected")
                );
                return Ok(if may_skip && is_unsupported { Outcome::Skipped } else { Outcome::Failed(why) });
            }
        }
        Ok(Outcome::Passed)
    }

    fn harness(&self, metadata: &Metadata) -> Vec<PathBuf> {
        if metadata.has_flag("raw") {
            return Vec::new();
        }
        let names = ["assert.js", "sta.js"].into_iter().chain(metadata.list("includes"));
        let files = names.map(|name| self.arguments.checkout.join("harness").join(name));
        [self.scratch.join("host.js")].into_iter().chain(files).collect()
    }

    /// The status of the run, and its error message.
    fn execute(&self, harness: &[PathBuf], source: &str) -> Result<(String, String)> {
        let (cli, tier) = (self.cli, &self.arguments.tier);
        let stress = self.arguments.gc_stress.then_some("--gc-stress");
        let report = self.scratch.join(format!("{}.json", rayon::current_thread_index().unwrap_or(0)));
        let shell = Shell::new()?;
        shell.remove_path(&report)?;
        let command = cmd!(shell, "{cli} run --tier {tier} {stress...} --report {report} {harness...} -");
        let output = command.stdin(source).ignore_status().output()?;
        let errors = String::from_utf8_lossy(&output.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
        let Ok(report) = fs::read_to_string(report) else { return Ok(("crashed".to_owned(), errors)) };
        let Report { status, error } = serde_json::from_str(&report)?;
        let message = match error {
            _ if status == "mismatch" => errors,
            error => error.map(|error| error.message).unwrap_or_default(),
        };
        Ok((status, message))
    }
}

/// The YAML at the top of a test.
struct Metadata(Yaml);

impl Metadata {
    fn read(source: &str) -> Result<Metadata> {
        let text = source.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/"));
        let documents = YamlLoader::load_from_str(text.context("the test has no metadata")?.0)?;
        Ok(Metadata(documents.into_iter().next().unwrap_or(Yaml::Null)))
    }

    fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0[key].as_vec().into_iter().flatten().filter_map(Yaml::as_str)
    }

    fn has_flag(&self, flag: &str) -> bool {
        self.list("flags").any(|present| present == flag)
    }

    fn is_out_of_scope(&self) -> bool {
        let mut needs = ["flags", "includes", "features"].into_iter().flat_map(|key| self.list(key));
        needs.any(|need| entries(OUT_OF_SCOPE).flat_map(str::split_whitespace).any(|name| name == need))
    }

    /// The name of each mode to run in, and what to put before the source for it.
    fn modes(&self) -> impl Iterator<Item = (&str, &str)> {
        let sloppy = (!self.has_flag("onlyStrict")).then_some(("sloppy", ""));
        let strict = !self.has_flag("noStrict") && !self.has_flag("raw");
        sloppy.into_iter().chain(strict.then_some(("strict", "\"use strict\";\n")))
    }

    fn expects(&self, status: &str, message: &str) -> bool {
        let negative = &self.0["negative"];
        match (negative["phase"].as_str(), negative["type"].as_str()) {
            (Some("parse"), Some(error)) => status == "refused" && message.starts_with(error),
            (_, Some(error)) => status == "threw" && message.starts_with(&format!("Uncaught {error}")),
            (_, None) => status == "ok",
        }
    }
}
