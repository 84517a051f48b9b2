//! `cargo xtask`: each job sets up the tools that it needs, then does its work.

mod agree;
mod bench;
mod build;
mod bulk_memory;
mod checked_run;
mod cost;
mod firefox;
mod fuzz;
mod octane;
mod packages;
mod serve;
mod test;
mod test262;
mod tools;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use xshell::Shell;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Job {
    /// Build the playground and serve it on localhost.
    Serve {
        /// If the port is taken, the next free one is used.
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Write the site to dist/site, the npm package to dist/pkg and the CLI to target/release/bailout.
    Build,
    /// Run every check: formatting, lints, types, the Rust tests and the browser tests.
    Test,
    /// Run the page's main paths in Firefox.
    Firefox(firefox::Arguments),
    /// Time the package under Node, beside QuickJS in WebAssembly, `node --jitless` and plain Node; and the page.
    Bench(bench::Arguments),
    /// Compare Bailout with Node on generated programs.
    Fuzz(fuzz::Arguments),
    /// Measure whether guards fail on the same lines as in Node, over Octane and the npm packages.
    Agree(agree::Arguments),
    /// Measure on Node what the cost model's prices stand for.
    Prices(cost::Arguments),
    /// Compare what the fixes in tests/slow gain in cost with what they gain on Node.
    Gains {
        #[command(flatten)]
        programs: cost::Arguments,
        /// Time Node anew, and write tests/slow/v8.json.
        #[arg(long)]
        measure: bool,
    },
    /// Run all of Octane, which checks its own results.
    Octane(octane::Arguments),
    /// Compare Bailout with Node on twenty npm packages.
    Packages(packages::Arguments),
    /// Run tests of ECMAScript's conformance suite.
    Test262(test262::Arguments),
}

fn main() -> ExitCode {
    match run(Job::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(job: Job) -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?);
    match job {
        Job::Serve { port } => serve::run(&shell, port),
        Job::Build => build::run(&shell),
        Job::Test => test::run(&shell),
        Job::Firefox(arguments) => firefox::run(&shell, &arguments),
        Job::Bench(arguments) => bench::run(&shell, &arguments),
        Job::Fuzz(arguments) => fuzz::run(&shell, &arguments),
        Job::Agree(arguments) => agree::run(&shell, &arguments),
        Job::Prices(probes) => cost::prices(&shell, &probes),
        Job::Gains { programs, measure } => cost::gains(&shell, &programs, measure),
        Job::Octane(arguments) => octane::run(&shell, &arguments),
        Job::Packages(arguments) => packages::run(&shell, &arguments),
        Job::Test262(arguments) => test262::run(&shell, &arguments),
    }
}

/// Says what is about to happen, since some steps are silent for minutes.
fn announce(step: &str) {
    eprintln!("\n==> {step}");
}
