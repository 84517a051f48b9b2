//! Whole programs, run through the engine's one entry point.

mod assumptions;
mod bigint;
mod bugs;
mod coroutines;
mod costs;
mod deopts;
mod explanations;
mod findings;
mod library;
mod limits;
mod mutations;
mod optimizer;
mod pictures;
mod positions;
mod profile;
mod programs;
mod regexp;
mod stepping;
mod tiering;

use std::time::UNIX_EPOCH;

use bailout_engine::report::{Deopt, RebuiltValue, Status, Verdict};
use bailout_engine::{Host, Options, Report, Source};

/// As much as the command line gives the engine.
const STACK_BYTES: usize = 256 << 20;

struct Clock;

impl Host for Clock {
    fn now(&mut self) -> f64 {
        UNIX_EPOCH.elapsed().unwrap().as_secs_f64() * 1000.0
    }
}

/// Options are written as the package takes them.
fn options(json: &str) -> Options {
    serde_json::from_str(json).unwrap()
}

fn run(source: &str, json: &str) -> Report {
    let (sources, options) = ([Source::new("test.js", source)], options(json));
    let engine = move || bailout_engine::run(&sources, &options, Clock);
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(engine).unwrap().join().unwrap()
}

/// Runs a program that must end well, run machine code, and pass the check.
#[track_caller]
fn checked(source: &str, json: &str) -> Report {
    let report = run(source, json);
    assert_eq!((report.status, &report.error), (Status::Ok, &None), "{:?}", report.verdict);
    assert!(matches!(report.verdict, Verdict::Passed { .. }), "{:?} {:?}", report.verdict, report.notices);
    assert_eq!(internal_error(&report), None);
    report
}

fn internal_error(report: &Report) -> Option<&String> {
    report.notices.iter().find(|notice| notice.starts_with("Internal error"))
}

fn reasons(report: &Report) -> Vec<&str> {
    report.deopts.iter().map(|deopt| deopt.reason.as_str()).collect()
}

#[track_caller]
fn row<'a>(deopt: &'a Deopt, frame: usize, name: &str) -> &'a RebuiltValue {
    let values = &deopt.frames[frame].values;
    values.iter().find(|value| value.name == name).unwrap_or_else(|| panic!("no `{name}` in {values:#?}"))
}

#[track_caller]
fn assert_mentions(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in {text:?}");
    }
}

fn case(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../tests/cases/{name}.js", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
