//! Regular expressions under the limits, and in optimized code.

use bailout_engine::report::Status;

use crate::{assert_mentions, checked, run};

#[test]
fn backtracking_and_compiling_meet_the_time_limit() {
    for source in [
        "/^(a+)+$/.test('a'.repeat(100) + '!')",
        "('a'.repeat(100) + '!').replace(/(a|aa)+$/g, '')",
        "const text = 'a'.repeat(1e7); for (;;) /b/.test(text)",
        "for (let i = 0; ; i++) new RegExp('\\\\p{L}'.repeat(300) + i, 'iu')",
    ] {
        let report = run(source, r#"{"timeout": 0.2}"#);
        assert_eq!(report.status, Status::Limit, "{source}");
        assert_mentions(&report.error.unwrap().message, &["time limit"]);
    }
}

#[test]
fn backtracking_counts_against_the_memory_limit() {
    let source = |length| format!("print(/^(?:(a)|ab)*$/.test('a'.repeat({length})))");
    assert_eq!(run(&source(100_000), "{}").output, "true\n");
    let report = run(&source(10_000_000), "{}");
    assert_eq!(report.status, Status::Limit);
    assert_mentions(&report.error.unwrap().message, &["memory limit"]);
}

#[test]
fn patterns_that_are_no_longer_used_are_freed() {
    let source = "for (let i = 0; i < 600; i++) new RegExp('\\\\p{L}'.repeat(100) + i, 'u');";
    assert_eq!(run(source, r#"{"check": false}"#).status, Status::Ok);
}

#[test]
fn an_invalid_literal_is_found_before_the_script_starts() {
    let report = run("print(1);\nfunction never() { return /(a/g; }", "{}");
    let error = report.error.unwrap();
    assert_eq!((report.output.as_str(), error.range.unwrap().line), ("", 2));
    assert_mentions(&error.message, &["Invalid regular expression: /(a/g: Unterminated group"]);
}

#[test]
fn a_function_with_a_regular_expression_is_optimized_and_stays_so() {
    let source =
        "function width(text) { return /(\\d+)px/.exec(text)[1].length + text.replace(/\\d/g, '').length; }
        width('1px'); width('22px'); %OptimizeFunctionOnNextCall(width);
        print(width('333px'), width('is 4px'), %ActiveTierIsTurbofan(width));";
    assert_eq!(checked(source, "{}").output, "5 6 true\n");
}
