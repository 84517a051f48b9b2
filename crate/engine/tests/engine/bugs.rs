//! The checker catches each deliberate bug, and passes nothing that it has not compared.

use bailout_engine::Report;
use bailout_engine::report::{RowReference, Status, ValueCheck, Verdict};

use crate::{assert_mentions, case, checked, row, run};

/// Returns what differs, and the interpreter's and the optimized code's version of it.
#[track_caller]
fn caught(source: &str, options: &str) -> (Report, [String; 3]) {
    let report = run(source, options);
    assert_eq!(report.status, Status::Mismatch, "{:?}", report.verdict);
    let Verdict::Mismatch { what, expected, actual, .. } = report.verdict.clone() else {
        panic!("{:?}", report.verdict)
    };
    (report, [what, expected, actual])
}

#[test]
fn untyped_frames_are_caught_at_their_row() {
    let (report, difference) = caught(&case("first-uint32-in-frame"), r#"{"bugs": ["untyped-frames"]}"#);
    assert_eq!(difference, ["`u` in the frame of `mix`", "4294967295", "-1"]);
    let Verdict::Mismatch { row: Some(RowReference { deopt, frame, row: index }), .. } = report.verdict
    else {
        panic!()
    };
    let value = &report.deopts[deopt as usize].frames[frame as usize].values[index as usize];
    assert_eq!((value.name.as_str(), value.check), ("u", ValueCheck::Mismatch));
    assert_eq!(row(&report.deopts[0], 0, "n").check, ValueCheck::Passed);
}

#[test]
fn a_wrong_value_is_caught_though_it_is_never_printed() {
    let source = "function f(x, n) { const u = x >>> 0; const square = n * n; return u + square; }
        f(-1, 2); %OptimizeFunctionOnNextCall(f); f(-1, 4); f(-1, 100000);";
    checked(source, "{}");
    assert_eq!(caught(source, r#"{"bugs": ["untyped-frames"]}"#).1[2], "-1");
}

#[test]
fn a_wrong_value_is_caught_inside_a_materialized_object() {
    let source =
        "function f(x, n) { const box = { u: x >>> 0 }; const square = n * n; return box.u + square; }
        f(-1, 2); f(-1, 2); %OptimizeFunctionOnNextCall(f); f(-1, 4); f(-1, 100000);";
    checked(source, "{}");
    let (_, difference) = caught(source, r#"{"bugs": ["untyped-frames"]}"#);
    assert_eq!(difference, ["`box.u` in the frame of `f`", "4294967295", "-1"]);
}

#[test]
fn a_missing_minus_zero_check_is_caught() {
    let (_, [what, ..]) = caught(&case("first-minus-zero"), r#"{"bugs": ["no-minus-zero-check"]}"#);
    assert_mentions(&what, &["of the output"]);
}

#[test]
fn a_missing_overflow_check_is_caught() {
    caught(&case("first-loop-overflow"), r#"{"bugs": ["no-overflow-check"]}"#);
}

#[test]
fn a_missing_lazy_deopt_is_caught() {
    caught(&case("lazy-prototype-method-replaced"), r#"{"bugs": ["no-lazy-deopt"]}"#);
    caught(&case("lazy-osr-then-global-changed"), r#"{"bugs": ["no-lazy-deopt"]}"#);
}

#[test]
fn a_bug_that_makes_a_loop_endless_is_a_mismatch() {
    let source = "var done = false;
        function step(i) { if (i === 5000) done = true; }
        %NeverOptimizeFunction(step);
        function f() { for (let i = 0; !done; i = (i + 1) & 0xffff) step(i); }
        f();";
    checked(source, "{}");
    let (_, difference) = caught(source, r#"{"bugs": ["no-lazy-deopt"], "timeout": 2}"#);
    assert_eq!(difference, ["how the program ends", "it runs to its end", "it keeps running"]);
}

#[test]
fn a_bug_that_makes_an_endless_loop_end_is_a_mismatch_even_without_a_time_limit() {
    let source = "function f() { for (let i = 1; i > 0; i += 100000) {} } f();";
    let (_, difference) = caught(source, r#"{"bugs": ["no-overflow-check"], "timeout": 0}"#);
    assert_eq!(difference, ["how the program ends", "it keeps running", "it runs to its end"]);
}

#[test]
fn clock_reads_and_answers_about_tiers_are_replayed() {
    let source = "function f(x) { return x + 1; }
        f(1); %OptimizeFunctionOnNextCall(f); f(2);
        const start = performance.now();
        let turns = 0;
        while (performance.now() - start < 5) turns++;
        console.log(turns, Date.now(), %ActiveTierIsTurbofan(f), %GetOptimizationStatus(f));";
    assert_mentions(&checked(source, "{}").output, &["true 81"]);
}

#[test]
fn a_run_without_machine_code_is_unchecked() {
    let Verdict::Unchecked { why } = run("console.log(1)", "{}").verdict else { panic!() };
    assert_mentions(&why, &["no machine code"]);
}

#[test]
fn without_the_checker_no_row_passes() {
    let report = run(&case("first-uint32-in-frame"), r#"{"check": false}"#);
    assert_eq!(report.verdict, Verdict::Off);
    assert!(report.deopts[0].frames[0].values.iter().all(|value| value.check == ValueCheck::Unchecked));
}
