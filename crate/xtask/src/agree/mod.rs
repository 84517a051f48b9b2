//! Measures whether Bailout deoptimizes where V8 does, on programs that were not written for it.

mod tally;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

use self::tally::{Report, Tally};
use crate::{announce, build, octane, tools};

const PACKAGES: &str = "tests/packages";

#[derive(clap::Args)]
pub struct Arguments {
    /// Names of Octane's programs or of packages, or paths. By default, all of Octane and all packages.
    programs: Vec<String>,
    /// Use this `bailout` rather than building one.
    #[arg(long)]
    cli: Option<PathBuf>,
}

pub fn run(shell: &Shell, Arguments { programs, cli }: &Arguments) -> Result<()> {
    let cli = cli.as_ref().map_or_else(|| build::quick_cli(shell), |cli| Ok(cli.canonicalize()?))?;
    let packages = shell.read_dir(format!("{PACKAGES}/programs"))?;
    let mut names = programs.clone();
    if names.is_empty() {
        names = octane::names().map(str::to_owned).chain(packages.iter().map(|path| name_of(path))).collect();
    }
    let paths = names.iter().map(|name| prepare(shell, name, &packages)).collect::<Result<Vec<_>>>()?;

    announce("Comparing the lines on which a guard fails with Node's");
    let (mut tally, mut failures) = (Tally::default(), 0);
    for path in &paths {
        let outcome = compare(shell, &cli, path).map(|report| tally.add(&report));
        failures += usize::from(outcome.is_err());
        println!("{:14} {}", name_of(path), outcome.unwrap_or_else(|error| format!("FAILED: {error:#}")));
    }
    println!("\n{}\n{}", tally.differences(), tally.summary());
    ensure!(failures == 0, "{failures} of {} programs could not be compared", paths.len());
    Ok(())
}

/// Gives the file to run.
fn prepare(shell: &Shell, name: &str, packages: &[PathBuf]) -> Result<PathBuf> {
    if octane::names().any(|known| known == name) {
        tools::npm_packages(shell)?;
        let path = shell.current_dir().join(format!("target/agree/{name}.js"));
        shell.write_file(&path, octane::source(shell, name, "tests/agree.js")?)?;
        Ok(path)
    } else if let Some(path) = packages.iter().find(|path| name_of(path) == name) {
        let _folder = shell.push_dir(PACKAGES);
        tools::npm_packages(shell)?;
        Ok(path.clone())
    } else {
        Path::new(name)
            .canonicalize()
            .with_context(|| format!("{name} is no program of Octane, package or file"))
    }
}

fn compare(shell: &Shell, cli: &Path, program: &Path) -> Result<Report> {
    let command =
        cmd!(shell, "{cli} run --tier v8 --against node --no-check --timeout 1200 --report - {program}");
    let report: Report = serde_json::from_str(&command.ignore_status().ignore_stderr().read()?)
        .context("it gave no report")?;
    let node_failure = report.notices.iter().find(|notice| notice.contains("Node"));
    let misfit = report.comparison.as_ref().and_then(|comparison| comparison.misfit.as_ref());
    if let Some(problem) = report.error.as_ref().map(|error| &error.message).or(node_failure).or(misfit) {
        bail!("{problem}");
    }
    Ok(Report { main: name_of(program), ..report })
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
