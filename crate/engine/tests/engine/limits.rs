//! Each limit, from just inside and from past it.

use bailout_engine::limits::{
    MAX_LISTED_DEOPTS, MAX_MESSAGE_CHARACTERS, MAX_OUTPUT_BYTES, MAX_RECORDED_READINGS, MAX_TIMELINE_EVENTS,
};
use bailout_engine::report::{Status, Verdict};

use crate::{assert_mentions, checked, run};

const TIERS: [&str; 3] = [r#"{"tier": "interpreter"}"#, "{}", r#"{"tier": "eager"}"#];

#[test]
fn an_endless_loop_meets_the_time_limit_and_is_unchecked() {
    for tier in ["interpreter", "auto"] {
        let report = run("console.log(1);\nfor (;;) {}", &format!(r#"{{"tier": "{tier}", "timeout": 0.2}}"#));
        assert_eq!((report.status, report.output.as_str()), (Status::Limit, "1\n"));
        assert!(matches!(report.verdict, Verdict::Unchecked { .. }), "{:?}", report.verdict);
        let error = report.error.unwrap();
        assert_mentions(&error.message, &["time limit of 0.2 s"]);
        assert_eq!(error.range.unwrap().line, 2);
    }
}

#[test]
fn a_program_that_ends_in_time_is_not_stopped() {
    let source = "const start = performance.now(); while (performance.now() - start < 300);";
    let status = |timeout| run(source, &format!(r#"{{"timeout": {timeout}, "check": false}}"#)).status;
    assert_eq!([0.1, 60.0, 0.0].map(status), [Status::Limit, Status::Ok, Status::Ok]);
}

#[test]
fn a_negative_timeout_is_refused() {
    assert_eq!(run("", r#"{"timeout": -1}"#).status, Status::Refused);
}

#[test]
fn the_heap_holds_230_megabytes_and_not_256() {
    let keep = |megabytes| {
        format!("const kept = []; for (let i = 0; i < {megabytes}; i++) kept.push(new Uint8Array(1 << 20));")
    };
    assert_eq!(run(&keep(230), "{}").status, Status::Ok);
    let report = run(&keep(256), r#"{"tier": "eager"}"#);
    assert_eq!(report.status, Status::Limit);
    assert_mentions(&report.error.unwrap().message, &["memory limit"]);
}

#[test]
fn optimized_code_collects_its_garbage() {
    let source = "var last; function f() { for (let i = 0; i < 1e6; i++) last = [i, i, i, i, i, i, i, i, i, i, i, i]; } f();";
    assert!(checked(source, "{}").statistics.collections > 0);
}

#[test]
fn recursion_goes_10000_deep_and_then_throws_a_range_error() {
    let source = "function depth(n) { return n === 0 ? 0 : 1 + depth(n - 1); }
        console.log(depth(10000), depth(10000));
        try { depth(1e7); } catch (error) { console.log(error instanceof RangeError); }";
    for tier in TIERS {
        let report = run(source, tier);
        assert_eq!((report.status, report.output.as_str()), (Status::Ok, "10000 10000\ntrue\n"), "{tier}");
    }
}

#[test]
fn every_activation_of_a_deep_recursion_is_rebuilt_and_checked() {
    let report = checked("function f(n) { return n === 0 ? 0 : 1 + f(n - 1); } console.log(f(50000));", "{}");
    assert_eq!(report.output, "50000\n");
    assert!(matches!(report.verdict, Verdict::Passed { frames: 49_000.., .. }), "{:?}", report.verdict);
}

#[test]
fn a_deep_recursion_through_a_built_in_is_checked_to_its_end() {
    checked("function f(n) { return n ? [1].map(() => f(n - 1))[0] : 0; } f(10000);", "{}");
}

#[test]
fn recursion_through_the_runtime_goes_200_deep_and_then_throws_a_range_error() {
    for call in ["+{ valueOf: () => f(n - 1) }", "'a'.replace('a', () => f(n - 1))"] {
        let source = format!(
            "function f(n) {{ return n && {call}; }} f(200); print('ok'); try {{ f(1e5); }} catch (error) {{ print(error.name); }}"
        );
        for tier in TIERS {
            assert_eq!(run(&source, tier).output, "ok\nRangeError\n", "{call} {tier}");
        }
    }
}

#[test]
fn a_string_or_an_array_past_its_greatest_length_is_a_range_error() {
    let source =
        "const attempt = (make) => { try { return make().length; } catch (error) { return error.message; } };
        function rope(length) {
          let text = '';
          for (let part = 'x'; ; part += part) {
            if (length & 1) text += part;
            if (!(length >>= 1)) return text;
          }
        }
        print(attempt(() => rope(536870888)), attempt(() => rope(536870889)));
        print(attempt(() => new Array(2 ** 32 - 1)), attempt(() => new Array(2 ** 32)));";
    for tier in TIERS {
        assert_eq!(
            run(source, tier).output,
            "536870888 Invalid string length\n4294967295 Invalid array length\n"
        );
    }
}

#[test]
fn the_message_of_an_uncaught_exception_is_cut() {
    let message = |length| run(&format!("throw 'x'.repeat({length})"), "{}").error.unwrap().message;
    let whole = format!("Uncaught {}", "x".repeat(MAX_MESSAGE_CHARACTERS));
    assert_eq!(message(MAX_MESSAGE_CHARACTERS), whole);
    assert_eq!(message(MAX_MESSAGE_CHARACTERS + 1), whole + "…");
}

#[test]
fn the_timeline_is_cut_with_a_notice() {
    let events = |more: &str| {
        let source = format!(
            "function f() {{}} f();
            function compile() {{ %OptimizeFunctionOnNextCall(f); f(); }} %NeverOptimizeFunction(compile);
            for (let i = 0; i < {MAX_TIMELINE_EVENTS} / 2; i++) {{ compile(); %DeoptimizeFunction(f); }} {more}"
        );
        let report = run(&source, r#"{"disable": ["osr"], "check": false}"#);
        (report.timeline.len(), report.notices.iter().any(|notice| notice.contains("timeline is cut")))
    };
    assert_eq!(events(""), (MAX_TIMELINE_EVENTS, false));
    assert_eq!(events("compile()"), (MAX_TIMELINE_EVENTS, true));
}

#[test]
fn a_run_with_too_many_clock_reads_to_replay_is_unchecked() {
    let verdict = |reads| {
        run(&format!("for (let i = 0; i < {reads}; i++) performance.now();"), r#"{"timeout": 0}"#).verdict
    };
    assert!(matches!(verdict(MAX_RECORDED_READINGS), Verdict::Passed { .. }));
    let Verdict::Unchecked { why } = verdict(MAX_RECORDED_READINGS + 1) else { panic!() };
    assert_mentions(&why, &["read the clock too often"]);
}

#[test]
fn the_depth_of_a_stack_overflow_is_unchecked() {
    let report =
        run("let depth = 0; function f() { depth++; f(); } try { f(); } catch { console.log(depth); }", "{}");
    assert_eq!(report.status, Status::Ok);
    let Verdict::Unchecked { why } = report.verdict else { panic!("{:?}", report.verdict) };
    assert_mentions(&why, &["stack overflowed"]);
}

#[test]
fn output_is_cut_with_a_notice() {
    let print = |bytes: usize| run(&format!("console.log('x'.repeat({}))", bytes - 1), "{}");
    let (inside, past) = (print(MAX_OUTPUT_BYTES), print(MAX_OUTPUT_BYTES + 1));
    assert_eq!((inside.output.len(), inside.notices.len()), (MAX_OUTPUT_BYTES, 0));
    assert_eq!((past.output.len(), past.status), (MAX_OUTPUT_BYTES, Status::Ok));
    assert_mentions(&past.notices[0], &["output is cut"]);
}

#[test]
fn deopts_past_the_list_are_still_counted_and_checked() {
    let deopts = |count: usize| {
        let source = format!(
            "function f(x) {{ return x + 1; }} f(1); %OptimizeFunctionOnNextCall(f); for (let i = 0; i < {count}; i++) f(i);"
        );
        checked(&source, r#"{"deoptEvery": 1, "disable": ["osr"]}"#)
    };
    let (inside, past) = (deopts(MAX_LISTED_DEOPTS), deopts(MAX_LISTED_DEOPTS + 1));
    assert_eq!((inside.deopts.len(), inside.notices.len()), (MAX_LISTED_DEOPTS, 0));
    assert_eq!(
        (past.deopts.len(), past.statistics.deopts),
        (MAX_LISTED_DEOPTS, MAX_LISTED_DEOPTS as u64 + 1)
    );
    assert_eq!(past.verdict, Verdict::Passed { frames: MAX_LISTED_DEOPTS as u32 + 1, partial: None });
    assert_mentions(&past.notices[0], &["deopts is cut"]);
}
