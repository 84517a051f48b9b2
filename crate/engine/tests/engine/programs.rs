//! Every program with a recorded output, under every way of running it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use bailout_engine::Report;
use bailout_engine::options::Optimization;
use bailout_engine::report::{DeoptKind, Status, Verdict};
use strum::VariantArray;

use crate::{internal_error, run};

/// The cases whose `optimized:` lines and deopts differ from V8's. docs/bailout-and-v8.md gives each one's cause.
const OTHER_THAN_V8: &[&str] = &["shift-zero-count-live-across-effect"];

pub struct Program {
    pub name: String,
    pub source: String,
    /// Empty if none is recorded.
    output: String,
}

macro_rules! every_program {
    ($($name:ident: $options:literal,)*) => {
        $(#[test] fn $name() { all_print_their_results($options); })*
    };
}

every_program! {
    interpreter: r#"{"tier": "interpreter"}"#,
    interpreter_under_gc_stress: r#"{"tier": "interpreter", "gcStress": true}"#,
    auto: r#"{"listings": ["bytecode", "ir", "cps", "asm", "shapes"]}"#,
    auto_deopt_every_1: r#"{"deoptEvery": 1}"#,
    auto_deopt_every_2: r#"{"deoptEvery": 2}"#,
    auto_deopt_every_3: r#"{"deoptEvery": 3}"#,
    auto_deopt_every_7: r#"{"deoptEvery": 7}"#,
    auto_under_gc_stress: r#"{"gcStress": true}"#,
    v8: r#"{"tier": "v8"}"#,
    eager: r#"{"tier": "eager"}"#,
    eager_deopt_every_1: r#"{"tier": "eager", "deoptEvery": 1}"#,
    eager_deopt_every_2: r#"{"tier": "eager", "deoptEvery": 2}"#,
    eager_deopt_every_3: r#"{"tier": "eager", "deoptEvery": 3}"#,
    eager_deopt_every_7: r#"{"tier": "eager", "deoptEvery": 7}"#,
    auto_checking_types: r#"{"checkTypes": true}"#,
    eager_checking_types: r#"{"tier": "eager", "checkTypes": true}"#,
    eager_under_gc_stress: r#"{"tier": "eager", "gcStress": true}"#,
    eager_deopt_every_5_under_gc_stress: r#"{"tier": "eager", "deoptEvery": 5, "gcStress": true}"#,
}

#[test]
fn each_optimization_disabled() {
    for optimization in Optimization::VARIANTS {
        all_print_their_results(&format!(r#"{{"tier": "eager", "disable": ["{optimization}"]}}"#));
    }
}

#[test]
fn functions_keep_and_lose_their_code_as_in_v8() {
    let cases = programs("cases");
    let differing = cases.iter().filter(|case| run(&case.source, "{}").output != case.output);
    assert_eq!(differing.map(|case| case.name.as_str()).collect::<Vec<_>>(), OTHER_THAN_V8);
    assert!(OTHER_THAN_V8.len() * 100 <= cases.len() * 8, "fewer than 92% match");
}

#[test]
fn deopts_have_the_reasons_that_v8_gives() {
    let recorded: BTreeMap<String, Vec<BTreeMap<String, String>>> =
        serde_json::from_str(include_str!("../../../../tests/cases/reasons.json")).unwrap();
    let mut differing = Vec::new();
    for case in programs("cases") {
        let Some(traced) = recorded.get(&case.name) else { continue };
        let expected: Vec<&str> = traced.iter().map(|deopt| deopt["reason"].as_str()).collect();
        let report = run(&case.source, "{}");
        let actual: Vec<&str> = (report.deopts.iter())
            .map(|deopt| if deopt.kind == DeoptKind::Lazy { "(unknown)" } else { &deopt.reason })
            .collect();
        if actual != expected {
            println!("{}: {actual:?}, but V8 has {expected:?}", case.name);
            differing.push(case.name);
        }
    }
    assert_eq!(differing, OTHER_THAN_V8);
}

fn all_print_their_results(options: &str) {
    let all = ["cases", "language", "library"].into_iter().flat_map(programs);
    let faults: Vec<String> = all
        .filter_map(|program| {
            Some(format!("{}: {}", program.name, fault(&program, &run(&program.source, options))?))
        })
        .collect();
    assert!(faults.is_empty(), "with {options}:\n{}", faults.join("\n"));
}

fn fault(program: &Program, report: &Report) -> Option<String> {
    if let Some(error) = internal_error(report) {
        return Some(error.clone());
    }
    let nothing_to_check = report.compilations.is_empty();
    if report.status != Status::Ok || !(nothing_to_check || matches!(report.verdict, Verdict::Passed { .. }))
    {
        return Some(format!("{:?}, {:?}", report.error, report.verdict));
    }
    let results = |output: &str| -> Vec<String> {
        output.split('\n').filter(|line| !line.starts_with("optimized:")).map(str::to_owned).collect()
    };
    let (expected, actual) = (results(&program.output), results(&report.output));
    let line = (0..expected.len().max(actual.len())).find(|&line| expected.get(line) != actual.get(line))?;
    Some(format!("printed {:?} instead of {:?}", actual.get(line), expected.get(line)))
}

/// Sorted by name.
pub fn programs(folder: &str) -> Vec<Program> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(folder);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "js"));
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path: &Path| Program {
        name: path.file_stem().unwrap().to_string_lossy().into_owned(),
        source: fs::read_to_string(path).unwrap(),
        output: fs::read_to_string(path.with_extension("out")).unwrap_or_default(),
    };
    paths.iter().map(|path| read(path)).collect()
}
