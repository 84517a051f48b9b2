//! Runs each program of Octane until it has checked its own results.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::{announce, build, checked_run, tools};

const FOLDER: &str = "node_modules/benchmark-octane/lib/octane";

/// Each with its files.
const PROGRAMS: [(&str, &[&str]); 15] = [
    ("richards", &["richards"]),
    ("deltablue", &["deltablue"]),
    ("crypto", &["crypto"]),
    ("raytrace", &["raytrace"]),
    ("earley-boyer", &["earley-boyer"]),
    ("regexp", &["regexp"]),
    ("splay", &["splay"]),
    ("navier-stokes", &["navier-stokes"]),
    ("pdfjs", &["pdfjs"]),
    ("mandreel", &["mandreel"]),
    ("gbemu", &["gbemu-part1", "gbemu-part2"]),
    ("code-load", &["code-load"]),
    ("box2d", &["box2d"]),
    ("zlib", &["zlib", "zlib-data"]),
    ("typescript", &["typescript", "typescript-input", "typescript-compiler"]),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Only the programs with these names.
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(names()))]
    names: Vec<String>,
    #[arg(long, default_value = "auto", value_parser = ["auto", "v8", "interpreter", "eager"])]
    tier: String,
    /// Use this `bailout` rather than building one.
    #[arg(long)]
    cli: Option<PathBuf>,
}

pub fn names() -> impl Iterator<Item = &'static str> {
    PROGRAMS.iter().map(|(name, _)| *name)
}

/// One script: Octane's harness, the program, and the file that drives it.
pub fn source(shell: &Shell, name: &str, driver: &str) -> Result<String> {
    let files = PROGRAMS.iter().filter(|(known, _)| *known == name).flat_map(|(_, files)| *files);
    let paths = ["base"].iter().chain(files).map(|file| format!("{FOLDER}/{file}.js")).chain([driver.into()]);
    Ok(paths.map(|path| shell.read_file(path)).collect::<Result<Vec<_>, _>>()?.join("\n"))
}

pub fn run(shell: &Shell, Arguments { names: wanted, tier, cli }: &Arguments) -> Result<()> {
    let cli = cli.as_ref().map_or_else(|| build::quick_cli(shell), |cli| Ok(cli.canonicalize()?))?;
    tools::npm_packages(shell)?;
    announce("Running Octane");
    let mut failures = 0;
    for name in names().filter(|name| wanted.is_empty() || wanted.iter().any(|one| one == name)) {
        let path = shell.current_dir().join(format!("target/octane/{name}.js"));
        shell.write_file(&path, source(shell, name, "tests/octane.js")?)?;
        let outcome = checked_run::run(shell, &cli, tier, &path).map(|run| run.summary);
        failures += usize::from(outcome.is_err());
        println!("{name:14} {}", outcome.unwrap_or_else(|error| format!("FAILED: {error:#}")));
    }
    ensure!(failures == 0, "{failures} of Octane's programs failed");
    Ok(())
}
