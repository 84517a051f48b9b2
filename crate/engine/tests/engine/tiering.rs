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
fn past_its_allowance_auto_waits_like_v8_but_not_for_a_function_that_is_asked_for() {
    let statements = "x = (x + 1) | 0;".repeat(600);
    let source = format!(
        "function long(x) {{ {statements} return x; }}
        function warm(x) {{ return x; }} function hot(x) {{ return x; }} function asked(x) {{ return x; }}
        long(1); %OptimizeFunctionOnNextCall(long); long(1);
        for (let i = 0; i < 5000; i++) warm(i);
        for (let i = 0; i < 30000; i++) hot(i);
        asked(1); %OptimizeFunctionOnNextCall(asked); asked(1);"
    );
    let report = checked(&source, r#"{"disable": ["osr"]}"#);
    let statuses = ["warm", "hot", "asked"].map(|name| function(&report, name).status);
    assert_eq!(statuses, [TierStatus::Interpreted, TierStatus::Optimized, TierStatus::Optimized]);
    assert_mentions(
        &function(&report, "warm").why,
        &["5000 calls", "% of the way", "once a run has compiled a lot"],
    );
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

#[test]
fn under_v8_a_function_gets_hot_within_a_sixth_of_the_calls_that_node_20_takes() {
    let recorded = [
        ("function f(x) { return x + 1; }", "i", 11275),
        (
            "function f(s) { let h = 0; for (let i = 0; i < s.length; i++) h = (h * 31 + s.charCodeAt(i)) | 0; return h; }",
            "'hello world'",
            147,
        ),
        (
            "function f(o) { let s = 0; for (let i = 0; i < 5; i++) { s += o.a * i + o.b; if (s > 1000) s -= o.c; } return s; }",
            "{ a: 1, b: 2, c: 3 }",
            260,
        ),
        (
            "function f(k) { switch (k & 3) { case 0: return 'a'; case 1: return 'b'; case 2: return `c${k}`; default: return null; } }",
            "i",
            2641,
        ),
    ];
    for (function, argument, on_node) in recorded {
        let source = format!(
            "{function} let i = 0; while (!%ActiveTierIsTurbofan(f)) {{ f({argument}); i++; }} console.log(i);"
        );
        let calls: u32 =
            checked(&source, r#"{"tier": "v8", "disable": ["osr"]}"#).output.trim().parse().unwrap();
        assert!(calls.abs_diff(on_node) * 6 < on_node, "{calls} calls for {function}");
    }
}

#[test]
fn under_v8_the_first_calls_leave_no_feedback() {
    let source = "function f(x) { return x + 1; } f('a'); for (let i = 0; i < 12000; i++) f(i); f('a');";
    let reasons = |tier| {
        crate::reasons(&checked(source, &format!(r#"{{"tier": "{tier}", "disable": ["osr"]}}"#))).join(", ")
    };
    assert_eq!([reasons("v8"), reasons("auto")], ["not a Smi", ""]);
}

#[test]
fn under_v8_a_cold_function_says_how_far_it_got() {
    let report = run(
        "function f(x) { return x + 1; } for (let i = 0; i < 5700; i++) f(i);",
        r#"{"tier": "v8", "disable": ["osr"]}"#,
    );
    assert_mentions(&function(&report, "f").why, &["after 5700 calls", "50% of the way"]);
}

#[test]
fn under_v8_the_most_frequent_calls_are_inlined_first() {
    let body = "x = (x * 3 + 1) | 0;".repeat(30);
    let source = format!(
        "function first(x) {{ {body} return x; }} function second(x) {{ {body} return x; }}
        function often(x) {{ {body} return x; }} function small(x) {{ return x; }} function rare(x) {{ return x; }}
        function f(x) {{
          x = second(first(x));
          for (let i = 0; i < 3; i++) x = often(x);
          return x === 0.5 || ++calls % 10 === 0 ? rare(x) : small(x);
        }}
        var calls = 0;
        %PrepareFunctionForOptimization(f); %PrepareFunctionForOptimization(rare);
        for (let i = 0; i < 40; i++) f(i);
        %OptimizeFunctionOnNextCall(f); f(1);"
    );
    let report = checked(&source, r#"{"tier": "v8"}"#);
    let inlined = ["first", "second", "often", "rare", "small"]
        .map(|name| !function(&report, name).inlined_into.is_empty());
    assert_eq!(inlined, [false, true, true, false, true], "as Node 20 does");
}

#[test]
fn under_v8_reads_of_one_property_of_one_variable_share_their_feedback() {
    let deopts = |second: &str| {
        let source = format!(
            "function f(p, wanted) {{ return wanted ? p.x : {second}.x; }}
            const [a, b] = [{{ x: 1 }}, {{ y: 1, x: 2 }}];
            %PrepareFunctionForOptimization(f); f.call(a, a, true); f.call(b, b, false);
            %OptimizeFunctionOnNextCall(f); f.call(b, b, true);"
        );
        checked(&source, r#"{"tier": "v8"}"#).deopts.len()
    };
    assert_eq!([deopts("p"), deopts("this")], [0, 1], "as in Node 20");
}

#[test]
fn under_v8_no_guard_fails_for_a_loop_that_does_not_run() {
    let source =
        "function f(list, n) { let sum = 0; for (let i = 0; i < n; i++) sum += list[i]; return sum; }
        %PrepareFunctionForOptimization(f); f([1, 2], 2); %OptimizeFunctionOnNextCall(f); f(null, 0);";
    assert_eq!([r#"{"tier": "v8"}"#, "{}"].map(|json| checked(source, json).deopts.len()), [0, 1]);
}

#[test]
fn under_v8s_budget_arrays_teach_their_site_only_once_there_is_feedback() {
    let source = "const make = () => [], kinds = [];
        for (let i = 0; i < 40; i++) { const list = make(); kinds.push(%HasSmiElements(list)); list.push({}); }
        print(kinds[0], kinds[5], kinds[39]);";
    assert_eq!(run(source, r#"{"tier": "v8"}"#).output, "true true false\n");
    assert_eq!(run(source, "{}").output, "true false false\n");
}

#[test]
fn under_v8s_budget_a_loops_code_outlives_a_guard_that_fails_after_the_loop() {
    let source = "function count(last, enters) {
            let i = 0;
            for (; i < 10; i++) if (i === 5 && enters) %OptimizeOsr();
            return i + last;
        }
        %PrepareFunctionForOptimization(count);
        print(count(0), count(1, true), count('a'), count('b'));";
    for (options, deopts) in [(r#"{"tier": "v8"}"#, 2), ("{}", 1)] {
        let report = checked(source, options);
        assert_eq!(report.output, "10 11 10a 10b\n");
        assert_eq!(report.deopts[0].keeps_code, deopts > 1);
        assert_eq!(report.deopts[0].explanation.contains("code is kept"), deopts > 1);
        assert_eq!(
            report.deopts.iter().filter(|deopt| deopt.reason == "not a Smi").count(),
            deopts,
            "{options}"
        );
    }
}
