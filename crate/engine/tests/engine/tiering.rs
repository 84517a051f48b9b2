//! When code is compiled, entered, discarded and compiled again.

use bailout_engine::Report;
use bailout_engine::report::{FunctionReport, TierEventKind, TierStatus};

use crate::{assert_mentions, checked, run};

fn function<'a>(report: &'a Report, name: &str) -> &'a FunctionReport {
    report.functions.iter().find(|function| function.name == name).unwrap()
}

#[test]
fn a_thousand_calls_make_a_function_hot_and_a_few_do_not() {
    let source = "function hot(x) { return x + 1; } function cold(x) { return x; } function unused() {}
        for (let i = 0; i < 1000; i++) hot(i);
        cold(1); cold(2);";
    let report = checked(source, "{}");
    let statuses = ["hot", "cold", "unused"].map(|name| function(&report, name).status);
    assert_eq!(statuses, [TierStatus::Optimized, TierStatus::Interpreted, TierStatus::NeverCalled]);
    assert_mentions(&function(&report, "cold").why, &["300 calls", "saw 2 calls"]);
}

#[test]
fn a_top_level_loop_is_entered_in_the_middle() {
    let report = checked("let sum = 0;\nfor (let i = 0; i < 20000; i++) sum += i;\nconsole.log(sum);", "{}");
    assert_eq!(report.output, "199990000\n");
    assert_eq!(report.compilations[0].osr_entry.unwrap().line, 2);
    assert!(report.statistics.optimized_ticks * 10 > report.statistics.ticks * 9, "{:?}", report.statistics);
}

#[test]
fn short_loops_get_their_function_compiled_rather_than_themselves() {
    let source = "function f() { let sum = 0; for (let i = 0; i < 100; i++) sum += i; return sum; }
        for (let i = 0; i < 20; i++) f();";
    let report = checked(source, "{}");
    assert_eq!(report.compilations.iter().map(|code| code.osr_entry).collect::<Vec<_>>(), [None]);
}

#[test]
fn code_for_a_loop_is_reused() {
    let source =
        "function f() { let sum = 0; for (let i = 0; i < 9; i++) { sum += i; if (i === 2) %OptimizeOsr(); } }
        f(); f(); f();";
    assert_eq!(checked(source, "{}").compilations.len(), 1);
}

#[test]
fn a_guard_that_fails_in_a_functions_code_does_not_fail_again_in_its_loops() {
    let source = "function f(list) { for (let i = 0; i < 3000; i++) list[0]; }
        f([1]); f([1]); f([0.5]);";
    let report = checked(source, "{}");
    assert!(report.compilations[0].osr_entry.is_some() && report.compilations[1].osr_entry.is_none());
    assert_eq!(crate::reasons(&report), ["wrong map"]);
}

#[test]
fn forced_deopts_at_a_loops_entry_still_make_progress() {
    let source = "function f(list) { let sum = 0; for (let i = 0; i < 300; i++) sum += list[0]; return sum; } console.log(f([2]));";
    assert_eq!(checked(source, r#"{"tier": "eager", "deoptEvery": 1}"#).output, "600\n");
}

#[test]
fn a_function_that_keeps_failing_guards_stops_speculating() {
    let sums: String = (0..24).map(|index| format!("total += list[{index}] - 1;\n")).collect();
    let source = format!(
        "function f(list) {{ let total = 0.5; {sums} return total; }}
        const list = Array.from({{ length: 25 }}, (_, index) => (index < 24 ? 1 : 'end'));
        for (let round = 0; round < 24; round++) {{
          f(list); %OptimizeFunctionOnNextCall(f); f(list);
          list[round] = '1';
        }}"
    );
    let report = checked(&source, "{}");
    assert!(function(&report, "f").stopped_speculating);
    assert_eq!((report.deopts.len(), function(&report, "f").status), (16, TierStatus::Optimized));
}

#[test]
fn repeated_invalidation_backs_off_and_frees_the_code() {
    let source =
        "function f(x) { return x + 1; } for (let i = 0; i < 5000; i++) { f(i); %DeoptimizeFunction(f); }";
    let report = checked(source, r#"{"tier": "eager", "disable": ["osr"]}"#);
    assert!((9..25).contains(&report.compilations.len()), "{}", report.compilations.len());
    assert!(report.compilations.iter().all(|code| code.address == report.compilations[0].address));
    assert_eq!(
        [report.timeline[0].kind, report.timeline[1].kind],
        [TierEventKind::Compiled, TierEventKind::Invalidated]
    );
}

#[test]
fn the_optimization_status_has_the_bits_of_node_20() {
    let source = "const show = (f) => console.log(%GetOptimizationStatus(f).toString(2));
        %NeverOptimizeFunction(show);
        function f(x) { return x + 1; }
        show(f); f(1); show(f); %OptimizeFunctionOnNextCall(f); show(f); f(1); show(f); f('a'); show(f);
        function running() { show(running); }
        running(); %OptimizeFunctionOnNextCall(running); running();
        function leaving() { %DeoptimizeNow(); show(leaving); }
        leaving(); %OptimizeFunctionOnNextCall(leaving); leaving();
        show(Math.max);";
    let recorded = "1000000000000000001 10000001 110000001 1010001 10000001 \
        10000100010000001 1100001010001 10000100010000001 10000100010000001 1";
    assert_eq!(checked(source, "{}").output.lines().collect::<Vec<_>>().join(" "), recorded);
}

#[test]
fn the_interpreter_tier_ignores_requests_to_optimize() {
    let source =
        "function f() {} f(); %OptimizeFunctionOnNextCall(f); f(); console.log(%ActiveTierIsTurbofan(f));";
    let report = run(source, r#"{"tier": "interpreter"}"#);
    assert_eq!((report.output.as_str(), report.compilations.len()), ("false\n", 0));
}

#[test]
fn much_compiled_code_lengthens_the_warm_up_but_not_for_a_function_that_is_asked_for() {
    let statements = "x = (x + 1) | 0;".repeat(600);
    let source = format!(
        "function long(x) {{ {statements} return x; }}
        function warm(x) {{ return x; }} function hot(x) {{ return x; }} function asked(x) {{ return x; }}
        long(1); %OptimizeFunctionOnNextCall(long); long(1);
        for (let i = 0; i < 9000; i++) warm(i);
        for (let i = 0; i < 10000; i++) hot(i);
        asked(1); %OptimizeFunctionOnNextCall(asked); asked(1);"
    );
    let report = checked(&source, r#"{"disable": ["osr"]}"#);
    let statuses = ["warm", "hot", "asked"].map(|name| function(&report, name).status);
    assert_eq!(statuses, [TierStatus::Interpreted, TierStatus::Optimized, TierStatus::Optimized]);
    assert_mentions(&function(&report, "warm").why, &["takes 9600 calls", "The bar rises"]);
}

#[test]
fn a_callee_with_large_code_of_its_own_is_called_rather_than_inlined() {
    let statements = "x = (x + 1) | 0;".repeat(20);
    let source = |first| {
        format!(
            "function leaf(x) {{ {statements} return x; }}
            function middle(x) {{ return leaf(leaf(leaf(x))); }}
            function outer(x) {{ return middle(x); }}
            outer(1); {first} %OptimizeFunctionOnNextCall(outer); outer(1);"
        )
    };
    let inlined = |first| checked(&source(first), "{}").compilations.pop().unwrap().inlined.len();
    assert_eq!([inlined(""), inlined("%OptimizeFunctionOnNextCall(middle); middle(1);")], [4, 0]);
}

#[test]
fn optimized_code_draws_the_same_random_numbers_as_the_interpreter() {
    let source = "let sum = 0;
        for (let i = 0; i < 3000; i++) { Math.random(); sum += Math.floor(Math.random() * 10); }
        console.log(sum, Math.random());";
    let report = checked(source, r#"{"listings": ["asm"]}"#);
    assert!(report.compilations[0].asm.iter().any(|line| line.text == "call Runtime.Random"));
    assert_eq!(report.output, run(source, r#"{"tier": "interpreter"}"#).output);
}
