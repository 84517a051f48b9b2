//! Times the npm package under Node beside other engines, each run in a fresh process.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::Deserialize;
use xshell::{Shell, cmd};

use super::Arguments;
use crate::octane;

const OCTANE: [&str; 6] = ["richards", "deltablue", "crypto", "raytrace", "navier-stokes", "splay"];
/// For each of those, about as much work as a program that someone pastes.
const SHORT_ITERATIONS: [u32; 6] = [150, 100, 6, 15, 8, 200];
const MODERN: [&str; 10] = [
    "particles",
    "pipelines",
    "closures",
    "words",
    "generators",
    "tasks",
    "logs",
    "records",
    "routes",
    "calculator",
];

const SUITES: [(Suite, &[&str]); 4] = [
    (Suite::Short, &OCTANE),
    (Suite::Long, &OCTANE),
    (Suite::Modern, &MODERN),
    (Suite::Loop, &["hash-loop"]),
];

/// Each says how many times as fast the first engine is as the second.
const RATIOS: [(Engine, Engine); 8] = [
    (Engine::Bailout, Engine::Quickjs),
    (Engine::Bailout, Engine::Jitless),
    (Engine::Bailout, Engine::Node),
    (Engine::Bailout, Engine::Interpreter),
    (Engine::Bailout, Engine::Profiled),
    (Engine::Warm, Engine::Jitless),
    (Engine::Warm, Engine::Node),
    (Engine::Warm, Engine::WarmInterpreter),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Suite {
    Short,
    Long,
    Modern,
    Loop,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Engine {
    /// Bailout with the checker and the profile off.
    Bailout,
    /// The same with the profile on.
    Profiled,
    /// Bailout's interpreter alone.
    Interpreter,
    /// Bailout's fifth run in one process, when V8 has optimized its wasm, as on the page.
    Warm,
    /// The same for the interpreter.
    WarmInterpreter,
    /// QuickJS in WebAssembly.
    Quickjs,
    /// `node --jitless`.
    Jitless,
    Node,
}

#[derive(Deserialize)]
struct Measurement {
    milliseconds: f64,
    output: String,
}

/// Milliseconds.
type Times = BTreeMap<Engine, f64>;

/// What can be asked for: suites and programs.
pub fn parts() -> impl Iterator<Item = &'static str> {
    ["short", "long", "modern", "hash-loop"].into_iter().chain(OCTANE).chain(MODERN)
}

pub fn compare(shell: &Shell, arguments: &Arguments) -> Result<()> {
    for (suite, names) in SUITES {
        let mut engines = [arguments.engines.as_slice(), &[Engine::Node]].concat();
        engines.sort();
        engines.dedup();
        // The loop would keep the interpreters busy for minutes.
        engines.retain(|engine| {
            suite != Suite::Loop
                || matches!(engine, Engine::Bailout | Engine::Profiled | Engine::Warm | Engine::Node)
        });
        let mut rows = Vec::new();
        let wants_suite = arguments.wants(&format!("{suite:?}").to_lowercase());
        for &name in names.iter().filter(|name| wants_suite || arguments.wants(name)) {
            if rows.is_empty() {
                print_heading(suite, &engines);
            }
            let source = read_program(shell, suite, name)?;
            let times = time_program(shell, &source, &engines, arguments.runs).context(name)?;
            print_row(name, &times);
            rows.push(times);
        }
        if rows.len() > 1 {
            let mean =
                |engine| (rows.iter().map(|times| times[engine].ln()).sum::<f64>() / rows.len() as f64).exp();
            print_row("geometric mean", &engines.iter().map(|engine| (*engine, mean(engine))).collect());
        }
    }
    Ok(())
}

pub fn time_in_node(shell: &Shell, name: &str, runs: u8) -> Result<f64> {
    Ok(time_program(shell, &read_program(shell, Suite::Loop, name)?, &[Engine::Node], runs)?[&Engine::Node])
}

fn read_program(shell: &Shell, suite: Suite, name: &str) -> Result<String> {
    match suite {
        Suite::Short => {
            let index = OCTANE.iter().position(|&known| known == name).context("not one of Octane")?;
            let source = read_program(shell, Suite::Long, name)?;
            Ok(format!("globalThis.ITERATIONS = {};\n{source}", SHORT_ITERATIONS[index]))
        }
        Suite::Long => octane::source(shell, name, "bench/octane-driver.js"),
        Suite::Modern | Suite::Loop => Ok(shell.read_file(format!("bench/programs/{name}.js"))?),
    }
}

/// The engines take turns, so that a change in the machine's load falls on all alike.
fn time_program(shell: &Shell, source: &str, engines: &[Engine], runs: u8) -> Result<Times> {
    let expected = measure(shell, Engine::Node, source)?.output;
    ensure!(!expected.is_empty(), "the program prints nothing to verify");
    let mut samples: BTreeMap<Engine, Vec<f64>> = BTreeMap::new();
    for &engine in (0..runs).flat_map(|_| engines) {
        let Measurement { milliseconds, output } = measure(shell, engine, source)?;
        ensure!(output == expected, "{} printed {output:?}, but Node {expected:?}", engine.name());
        samples.entry(engine).or_default().push(milliseconds);
    }
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    Ok(samples.into_iter().map(|(engine, times)| (engine, median(times))).collect())
}

fn measure(shell: &Shell, engine: Engine, source: &str) -> Result<Measurement> {
    let (flags, loader): (&[&str], _) = match engine {
        Engine::Jitless => (&["--jitless", "--no-expose-wasm"], Engine::Node.name()),
        _ => (&[], engine.name()),
    };
    let json = cmd!(shell, "node {flags...} bench/measure.mjs {loader}").stdin(source).read()?;
    Ok(serde_json::from_str(&json)?)
}

impl Engine {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

fn print_heading(suite: Suite, engines: &[Engine]) {
    let ratios = RATIOS.iter().filter(|(first, second)| engines.contains(first) && engines.contains(second));
    let ratios = ratios.map(|(first, second)| format!("{} vs {}", first.name(), second.name()));
    let headings: Vec<String> =
        engines.iter().map(|engine| format!("{:>7}", engine.name())).chain(ratios).collect();
    println!("\n| {:14} | {} |", format!("{suite:?}"), headings.join(" | "));
    let rules: Vec<String> = headings.iter().map(|heading| "-".repeat(heading.len() - 1) + ":").collect();
    println!("| {:-<14} | {} |", "", rules.join(" | "));
}

fn print_row(name: &str, times: &Times) {
    let milliseconds = times.iter().map(|(engine, time)| format!("{time:0$.0}", engine.name().len().max(7)));
    let ratios = RATIOS.iter().filter_map(|(first, second)| {
        let width = first.name().len() + " vs ".len() + second.name().len();
        Some(format!("{:width$.2}", times.get(second)? / times.get(first)?))
    });
    println!("| {name:14} | {} |", milliseconds.chain(ratios).collect::<Vec<_>>().join(" | "));
}
