//! The programs of tests/slow, and what findings say about them.

use std::collections::BTreeMap;

use bailout_engine::Report;
use bailout_engine::report::{Finding, FindingKind};

use crate::programs::programs;
use crate::{assert_mentions, run};

/// docs/cost.md gives the cause of each.
const OTHER_GAINS: &[&str] = &[
    "break-by-throwing",
    "element-on-the-prototype",
    "holes-in-a-subclass",
    "spread-in-reduce",
    "spy-per-test",
    "widened-copy",
];

fn report(source: &str) -> Report {
    run(source, r#"{"check": false}"#)
}

fn slow(name: &str) -> Report {
    report(&programs("slow").into_iter().find(|program| program.name == name).unwrap().source)
}

fn place(finding: &Finding) -> (FindingKind, u32, Option<u32>) {
    (finding.kind, finding.range.line, finding.origin.map(|origin| origin.line))
}

#[test]
fn the_first_finding_names_the_cause_and_the_fix_gains_what_it_does_in_v8() {
    let gains: BTreeMap<String, f64> =
        serde_json::from_str(include_str!("../../../../tests/slow/v8.json")).unwrap();
    let (mut not_found, mut other_gains) = (Vec::new(), Vec::new());
    for program in programs("slow") {
        let fixed: Vec<&str> =
            program.source.lines().map(|line| line.rsplit("// fix: ").next().unwrap()).collect();
        let (before, after) = (report(&program.source), report(&fixed.join("\n")));
        assert_eq!((&before.error, &before.output), (&None, &after.output), "{}", program.name);
        let gain = before.profile.unwrap().cost as f64 / after.profile.unwrap().cost as f64;
        if program.name.starts_with("myth-") {
            assert!((0.8..1.2).contains(&gain) && before.findings.is_empty(), "{}: {gain}", program.name);
            continue;
        }
        let is_marked = |first: &&Finding| {
            program.source.lines().nth(first.range.line as usize - 1).unwrap().contains("// cause:")
        };
        let goes = |first: &Finding| {
            !after
                .findings
                .iter()
                .any(|other| (other.kind, other.range.line) == (first.kind, first.range.line))
        };
        if !before.findings.first().filter(is_marked).is_some_and(goes) {
            not_found.push(program.name.clone());
        }
        if !(0.5..=2.0).contains(&(gain / gains[&program.name])) {
            other_gains.push(program.name);
        }
    }
    assert_eq!(not_found, [""; 0]);
    assert_eq!(other_gains, OTHER_GAINS);
}

#[test]
fn an_origin_is_where_the_cause_was_made() {
    use FindingKind::*;
    for (name, expected) in [
        ("six-shapes", (Megamorphic, 12, Some(6))),
        ("class-per-call", (Megamorphic, 4, Some(4))),
        ("deleted-key", (DictionaryObject, 11, Some(5))),
        ("far-apart-indices", (DictionaryElements, 8, Some(5))),
        ("null-among-doubles", (BoxedNumbers, 6, Some(4))),
        ("null-until-known", (BoxedNumbers, 8, Some(5))),
        ("escaping-vector", (Allocation, 5, Some(6))),
        ("many-callbacks", (CallNotInlined, 6, None)),
        ("past-the-end", (OutOfBounds, 7, None)),
    ] {
        assert_eq!(place(&slow(name).findings[0]), expected, "{name}");
    }
}

#[test]
fn many_shapes_come_with_their_shapes_and_their_difference() {
    let report = slow("six-shapes");
    let finding = &report.findings[0];
    assert_eq!(
        (finding.title.as_str(), finding.property.as_deref()),
        ("`rows[i].a` sees 6 shapes", Some("a"))
    );
    assert_mentions(&finding.message, &["180,000 times", "different orders", "line 6"]);
    let listed = |id| report.shapes.iter().find(|shape| shape.id == id).unwrap();
    let mut orders: Vec<String> =
        finding.shapes.iter().map(|share| listed(share.shape).properties.concat()).collect();
    orders.sort();
    assert_eq!(orders, ["abc", "acb", "bac", "bca", "cab", "cba"]);

    assert_mentions(&slow("class-per-call").findings[0].message, &["different prototypes"]);
    assert_mentions(&slow("optional-fields").findings[0].message, &["Only some", "`coupon`"]);
    assert_mentions(&slow("task-queue").findings[0].message, &["different classes"]);
}

#[test]
fn a_deopt_is_priced_with_the_code_that_followed_it() {
    let report = slow("past-the-end");
    let (finding, profile) = (&report.findings[0], report.profile.as_ref().unwrap());
    let deopt = &report.deopts[finding.deopt.unwrap() as usize];
    assert_eq!((deopt.reason.as_str(), deopt.warm_up), ("out of bounds", false));
    assert!(finding.cost > 4 * (profile.parts.deopts + profile.parts.compiling));
    assert_mentions(&deopt.explanation, &["% of the run"]);
}

#[test]
fn a_deopt_in_a_line_that_had_hardly_run_is_not_blamed_for_that_line() {
    let source = include_str!("../../../../bench/programs/words.js");
    assert!(report(source).findings.iter().all(|finding| finding.kind != FindingKind::Deopt));
}

#[test]
fn warm_up_deopts_are_one_line_and_no_finding() {
    let report =
        report("let sum = 0;\nfor (let i = 0; i < 200000; i++) sum = (sum + i) & 255;\nconsole.log(sum);");
    assert_eq!(report.deopts.iter().map(|deopt| deopt.warm_up).collect::<Vec<_>>(), [true]);
    assert_eq!((report.profile.unwrap().warm_up.deopts, report.findings.len()), (1, 0));
}

#[test]
fn a_function_that_may_not_be_optimized_says_why() {
    let source = "function f() { let s = 0; for (let i = 0; i < 50000; i++) s ^= i; return s }\n%NeverOptimizeFunction(f); f();";
    let findings = report(source).findings;
    assert_eq!(place(&findings[0]), (FindingKind::NeverOptimized, 1, None));
    assert_mentions(&findings[0].message, &["%NeverOptimizeFunction"]);
}

#[test]
fn a_finding_keeps_its_identity_when_lines_move() {
    let source = &programs("slow").into_iter().find(|program| program.name == "deleted-key").unwrap().source;
    let [first, moved] =
        [report(source), report(&format!("\n\n{source}"))].map(|mut report| report.findings.remove(0));
    assert_eq!((&first.identity, first.range.line + 2), (&moved.identity, moved.range.line));
}

#[test]
fn arguments_that_alias_their_parameters_are_no_hash_table() {
    let source = "function add(a, b) { a++; return arguments[0] + arguments[1] }\nfor (let i = 0; i < 20000; i++) add(i, 1);";
    assert!(report(source).findings.iter().all(|finding| finding.kind != FindingKind::DictionaryElements));
}

#[test]
fn a_deopt_does_not_make_a_finding_of_what_costs_next_to_nothing() {
    let source = "function f(o) { return o.x }
        for (const o of [{ x: 1 }, { a: 1, x: 1 }, { b: 1, x: 1 }, { c: 1, x: 1 }, { d: 1, x: 1 }]) {
          %PrepareFunctionForOptimization(f); f(o); %OptimizeFunctionOnNextCall(f); f(o);
        }";
    let report = report(source);
    assert_eq!((report.deopts.len(), report.findings.len()), (4, 0));
}
