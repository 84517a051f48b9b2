//! Functions that would take long to compile.

use bailout_engine::report::Status;
use bailout_engine::{Host, Report, Source};

use crate::{assert_mentions, checked, options, run};

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn program(body: &str) -> String {
    format!(
        "function g(x) {{ return x; }} %NeverOptimizeFunction(g);
        function f(x) {{ {body} }}
        f(1); f(1); %OptimizeFunctionOnNextCall(f); console.log(f(1));"
    )
}

fn why(report: &Report) -> &str {
    &report.functions.iter().find(|function| function.name == "f").unwrap().why
}

fn assigned_in_try(count: usize) -> String {
    let declarations = each(count, |index| format!("let v{index} = 0;"));
    let calls = each(count, |index| format!("v{index} = g({index});"));
    let sum = each(count, |index| format!("x += v{index};"));
    program(&format!("{declarations} try {{ {calls} throw 0; }} catch {{ {sum} }} return x;"))
}

#[test]
fn a_catch_that_reads_thousands_of_assigned_variables_stays_in_the_interpreter() {
    assert_eq!(checked(&assigned_in_try(40), "{}").output, "781\n");
    let report = run(&assigned_in_try(2400), "{}");
    assert_eq!(
        (report.status, report.output.as_str(), report.compilations.len()),
        (Status::Ok, "2878801\n", 0)
    );
    assert_mentions(why(&report), &["would take too long", "many"]);
}

#[test]
fn thousands_of_values_across_thousands_of_branches_stay_in_the_interpreter() {
    let declarations = each(2500, |index| format!("const v{index} = (x | 0) ^ {index};"));
    let branches = each(2500, |index| format!("if (x) t = {index};"));
    let uses = each(2500, |index| format!("t ^= v{index};"));
    let report = run(&program(&format!("let t = 0; {declarations} {branches} {uses} return t;")), "{}");
    assert_eq!((report.status, report.compilations.len()), (Status::Ok, 0));
    assert_mentions(why(&report), &["would take too long", "many"]);
}

/// A second passes whenever anything looks.
struct Hurried(f64);

impl Host for Hurried {
    fn now(&mut self) -> f64 {
        self.0 += 1000.0;
        self.0
    }
}

#[test]
fn the_time_limit_ends_a_compilation() {
    let declarations = each(6001, |index| format!("let v{index} = 0;"));
    let shift = each(6000, |index| format!("v{index} = v{};", index + 1));
    let source =
        program(&format!("{declarations} for (let i = 0; i < x; i++) {{ {shift} v6000 = 0.5; }} return v0;"));
    let hurry = |json| bailout_engine::run(&[Source::new("test.js", &source)], &options(json), Hurried(0.0));
    assert_eq!(hurry(r#"{"timeout": 10, "tier": "interpreter"}"#).status, Status::Ok);
    let report = hurry(r#"{"timeout": 10}"#);
    assert_eq!((report.status, report.output.as_str(), report.compilations.len()), (Status::Limit, "", 0));
    assert_mentions(why(&report), &["ended while it was being optimized"]);
}
