//! The profile: its sums, its counts, and that it changes nothing.

use bailout_engine::report::{CostParts, Profile, Status};
use bailout_engine::{Host, Report, Source};
use serde_json::Value;

use crate::programs::programs;
use crate::{options, run};

const HOT: &str = "function square(n) {
  return n * n;
}
function total(list) {
  let sum = 0;
  for (let i = 0; i < list.length; i++) sum += square(list[i]);
  return sum;
}
const list = Array.from({ length: 500 }, (_, i) => i % 9);
for (let t = 0; t < 200; t++) total(list);";

fn profile(report: &Report) -> &Profile {
    report.profile.as_ref().unwrap()
}

fn line(report: &Report, number: u32) -> CostParts {
    profile(report).lines.iter().find(|line| line.line == number).unwrap().parts
}

#[test]
fn it_changes_nothing_in_a_run_and_its_parts_add_up() {
    for (tier, folder) in [("auto", "cases"), ("v8", "slow")] {
        for program in programs(folder) {
            let [with, without] = [true, false].map(|profile| {
                run(
                    &program.source,
                    &format!(r#"{{"tier": "{tier}", "check": false, "profile": {profile}}}"#),
                )
            });
            let course = |report: &Report| {
                let code: Vec<_> = report.compilations.iter().map(|compilation| &compilation.code).collect();
                serde_json::json!([report.output, report.timeline, report.statistics, code])
            };
            assert!(course(&with) == course(&without), "{} under {tier}", program.name);
            assert!(without.profile.is_none() && without.findings.is_empty());

            let profile = profile(&with);
            let sums = [
                profile.parts.total(),
                profile.lines.iter().map(|line| line.cost).sum(),
                profile.functions.iter().map(|function| function.cost).sum(),
                profile.progress.last().unwrap().cost,
            ];
            assert_eq!(sums, [profile.cost; 4], "{}", program.name);
            assert!(
                profile.progress.is_sorted_by(|a, b| a.tick < b.tick && a.cost <= b.cost),
                "{}",
                program.name
            );
        }
    }
}

#[test]
fn the_x86_of_a_compilation_is_the_sum_of_its_listed_counts() {
    // The first compilation is lost and released, and keeps its counts.
    let source = format!("{HOT} list[3] = 0.5; for (let t = 0; t < 200; t++) total(list);");
    let report = run(&source, r#"{"listings": ["asm"]}"#);
    assert!(report.deopts.iter().any(|deopt| !deopt.warm_up));
    for (compilation, cost) in report.compilations.iter().zip(&profile(&report).compilations) {
        assert_eq!(compilation.asm.iter().map(|line| line.count.unwrap()).sum::<u64>(), cost.parts.x86);
    }
    assert_eq!(
        profile(&report).compilations.iter().map(|cost| cost.parts.x86).sum::<u64>(),
        profile(&report).parts.x86
    );
}

#[test]
fn each_further_call_of_optimized_code_adds_one_count() {
    let counts = |calls: u32| {
        let source = format!(
            "function f(n) {{ return n + 1 }} %PrepareFunctionForOptimization(f); f(1); %OptimizeFunctionOnNextCall(f);
            for (let i = 0; i < {calls}; i++) f(i);"
        );
        let report = run(&source, r#"{"listings": ["asm"]}"#);
        let asm = &report.compilations[0].asm;
        ["push ebp", "ret", "Deoptimize"]
            .map(|text| asm.iter().find(|line| line.text.contains(text)).unwrap().count.unwrap())
    };
    assert_eq!([counts(7), counts(90)], [[7, 7, 0], [90, 90, 0]]);
}

#[test]
fn inlined_code_counts_on_its_own_lines() {
    let report = run(HOT, "{}");
    let square = report.functions.iter().find(|function| function.name == "square").unwrap();
    assert!(!square.inlined_into.is_empty());
    // A multiplication and its guard, for all but the first 1,000 or so of the 100,000 calls.
    assert!(line(&report, 2).x86 >= 2 * 98_000, "{:?}", line(&report, 2));
    assert_eq!(profile(&report).functions[0].function, "total");
    assert!(report.findings.is_empty());
}

#[test]
fn a_built_in_counts_on_the_lines_that_call_it() {
    let source = "const make = (length) => Array.from({ length }, (_, i) => (i * 7919) % 1009), order = (a, b) => a - b;
        const [short, long] = [make(500), make(20000)];
        short.sort(order);
        long.sort(order);";
    let report = run(source, "{}");
    let (short, long) = (line(&report, 3).runtime, line(&report, 4).runtime);
    assert!(short > 0 && long > 20 * short, "{short} and {long}");
}

#[test]
fn a_run_that_meets_a_limit_has_one() {
    let report = run("let n = 0;\nfor (;;) n = (n + 1) | 0;", r#"{"timeout": 1, "check": false}"#);
    assert_eq!(report.status, Status::Limit);
    assert!(line(&report, 2).x86 > 10_000);
}

#[test]
fn a_long_run_gives_interim_reports_that_change_nothing() {
    /// Its clock gains 100 ms at each look.
    struct Watcher(f64, std::sync::mpsc::Sender<u64>);
    impl Host for Watcher {
        fn now(&mut self) -> f64 {
            self.0 += 100.0;
            self.0
        }
        fn wants_interim_reports(&self) -> bool {
            true
        }
        fn interim(&mut self, report: &Report) {
            self.1.send(profile(report).cost).unwrap();
        }
    }
    let (sender, costs) = std::sync::mpsc::channel();
    let watched = bailout_engine::run(
        &[Source::new("test.js", HOT)],
        &options(r#"{"timeout": 0}"#),
        Watcher(0.0, sender),
    );
    let costs: Vec<u64> = costs.try_iter().chain([profile(&watched).cost]).collect();
    assert!(costs.len() > 3 && costs.is_sorted(), "{costs:?}");
    assert_eq!(serde_json::to_value(watched).unwrap(), serde_json::to_value(run(HOT, "{}")).unwrap());
}

#[test]
fn the_cpuprofile_is_a_tree_whose_samples_follow_the_cost() {
    let report = run(HOT, r#"{"listings": ["cpuprofile"]}"#);
    let file: Value = serde_json::from_str(profile(&report).cpuprofile.as_ref().unwrap()).unwrap();
    let list = |value: &Value| value.as_array().unwrap().clone();
    let (nodes, samples) = (list(&file["nodes"]), list(&file["samples"]));
    let mut children: Vec<u64> =
        nodes.iter().flat_map(|node| list(&node["children"])).map(|id| id.as_u64().unwrap()).collect();
    children.sort_unstable();
    assert_eq!(children, (2..=nodes.len() as u64).collect::<Vec<_>>());
    assert_eq!(list(&file["timeDeltas"]).len(), samples.len());
    for function in &profile(&report).functions {
        let own = nodes.iter().filter(|node| node["callFrame"]["functionName"] == function.function);
        let hits: usize = own.map(|node| samples.iter().filter(|&id| *id == node["id"]).count()).sum();
        let difference =
            hits as f64 / samples.len() as f64 - function.cost as f64 / profile(&report).cost as f64;
        assert!(difference.abs() < 0.02, "{}: {difference}", function.function);
    }
}
