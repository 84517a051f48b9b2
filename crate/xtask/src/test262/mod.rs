//! Runs ECMAScript's conformance suite, as its INTERPRETING.md prescribes.

mod bailout;
mod case;
mod node;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use walkdir::WalkDir;
use xshell::Shell;

use self::bailout::Bailout;
use self::case::Case;
use crate::{announce, build};

/// Failures are summed for folders of this depth, such as `test/language/statements/for`.
const FOLDER_DEPTH: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    /// A checkout of github.com/tc39/test262.
    checkout: PathBuf,
    /// Tests, or folders of them, inside the checkout.
    #[arg(required_unless_present = "list", conflicts_with = "list")]
    paths: Vec<PathBuf>,
    /// A file with a test's path on each line.
    #[arg(long)]
    list: Option<PathBuf>,
    /// Take N of the tests, the same ones each time.
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Keep to the tests that the installed Node passes. Its results are kept in target/test262.
    #[arg(long)]
    node: bool,
    #[arg(long, default_value = "auto", value_parser = ["auto", "interpreter", "eager"])]
    tier: String,
    /// Collect garbage as often as possible.
    #[arg(long)]
    gc_stress: bool,
    /// The time limit of each test.
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    timeout: u32,
    /// Use this `bailout` rather than building one.
    #[arg(long)]
    cli: Option<PathBuf>,
}

pub fn run(shell: &Shell, arguments: &Arguments) -> Result<()> {
    let checkout = &arguments.checkout;
    ensure!(checkout.join("harness/assert.js").exists(), "{} is no checkout of test262", checkout.display());
    let checkout = checkout.canonicalize()?;
    let mut paths = find_tests(arguments)?;
    ensure!(!paths.is_empty(), "no tests were named");
    if let Some(size) = arguments.sample {
        paths = sample(paths, size);
    }
    let read = |path: &PathBuf| Case::read(&checkout, path).with_context(|| path.display().to_string());
    let mut cases = paths.par_iter().map(read).collect::<Result<Vec<_>>>()?;
    cases.retain(|case| !case.needs_threads_or_realms());
    let mut left_out = format!("{} need threads or realms", paths.len() - cases.len());
    if arguments.node {
        let before = cases.len();
        node::keep_passing(shell, &mut cases)?;
        left_out += &format!(", {} fail on Node", before - cases.len());
    }

    let cli =
        arguments.cli.as_ref().map_or_else(|| build::quick_cli(shell), |cli| Ok(cli.canonicalize()?))?;
    let mut flags = vec![format!("--tier={}", arguments.tier), format!("--timeout={}", arguments.timeout)];
    flags.extend(arguments.gc_stress.then(|| "--gc-stress".to_owned()));
    let scratch = shell.create_temp_dir()?;
    let bailout = Bailout::new(cli, flags, scratch.path())?;

    announce(&format!("Running {} tests with --tier {}", cases.len(), arguments.tier));
    let failures = cases.par_iter().map(|case| bailout.failure(case)).collect::<Result<Vec<_>>>()?;
    for (case, why) in cases.iter().zip(&failures).filter_map(|(case, why)| Some((case, why.as_ref()?))) {
        println!("FAIL {}: {why}", case.path.display());
    }
    let results = cases.iter().zip(&failures).map(|(case, why)| (case.path.as_path(), why.is_some()));
    for (folder, Tally { failed, total }) in failures_by_folder(results) {
        println!("{failed:>6} of {total:>5} fail in {}", folder.display());
    }
    let (failed, total) = (failures.iter().flatten().count(), cases.len());
    let share = 100.0 * (total - failed) as f64 / total.max(1) as f64;
    println!("{} of {total} tests passed ({share:.2}%). Left out: {left_out}", total - failed);
    ensure!(failed == 0, "some tests failed");
    Ok(())
}

/// The paths, from the root of the checkout.
fn find_tests(Arguments { checkout, paths, list, .. }: &Arguments) -> Result<Vec<PathBuf>> {
    if let Some(list) = list {
        let text = fs::read_to_string(list).with_context(|| format!("cannot read {}", list.display()))?;
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        return Ok(lines
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(PathBuf::from)
            .collect());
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

/// Chooses by a hash of the path, so a larger sample holds a smaller one, and new tests change it little.
fn sample(mut paths: Vec<PathBuf>, size: usize) -> Vec<PathBuf> {
    paths.sort_by_cached_key(|path| FxBuildHasher.hash_one(path));
    paths.truncate(size);
    paths.sort();
    paths
}

#[derive(Debug, Default, PartialEq)]
struct Tally {
    failed: usize,
    total: usize,
}

/// The folders that have failures, the worst first.
fn failures_by_folder<'a>(results: impl Iterator<Item = (&'a Path, bool)>) -> Vec<(PathBuf, Tally)> {
    let mut folders = BTreeMap::<PathBuf, Tally>::new();
    for (path, failed) in results {
        let folder = path.parent().into_iter().flat_map(Path::components).take(FOLDER_DEPTH).collect();
        let tally = folders.entry(folder).or_default();
        tally.failed += usize::from(failed);
        tally.total += 1;
    }
    let mut failing: Vec<_> = folders.into_iter().filter(|(_, tally)| tally.failed > 0).collect();
    failing.sort_by_key(|(_, tally)| Reverse(tally.failed));
    failing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_spread_out_and_does_not_depend_on_the_order() {
        let paths: Vec<PathBuf> = (0..1000).map(|n| format!("test/{}/{n}.js", n / 100).into()).collect();
        let (small, large) = (sample(paths.clone(), 100), sample(paths.into_iter().rev().collect(), 200));
        assert_eq!((small.len(), large.len()), (100, 200));
        assert!(small.iter().all(|path| large.contains(path)));
        assert!((0..10).all(|folder| small.iter().any(|path| path.starts_with(format!("test/{folder}")))));
    }

    #[test]
    fn failures_are_summed_by_folder() {
        let results = [
            ("test/a/1.js", true),
            ("test/b/c/d/1.js", true),
            ("test/b/c/d/e/2.js", true),
            ("test/b/c/d/e/3.js", false),
            ("test/f/1.js", false),
        ];
        assert_eq!(
            failures_by_folder(results.into_iter().map(|(path, failed)| (Path::new(path), failed))),
            [
                ("test/b/c/d".into(), Tally { failed: 2, total: 3 }),
                ("test/a".into(), Tally { failed: 1, total: 1 })
            ]
        );
    }
}
