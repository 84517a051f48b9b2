//! The work of a compilation, counted in the budget's steps.

use crate::compile_with;
use bailout_optimizer::{Failure, Overrun, Settings, Work};

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn compile(body: &str, should_stop: fn() -> bool) -> (Option<Failure>, u64) {
    let source = format!("function g(x) {{ return x; }} function f(x, y) {{ {body} }} f(1, 2); f(1, 2);");
    let (record, steps) = compile_with(&source, &Settings::default(), should_stop);
    (record.err(), steps)
}

/// A loop in which each variable takes the value of the next.
fn shifting(count: usize, first: &str, before_shift: &str) -> String {
    let declarations = each(count + 1, |index| format!("let v{index} = {first};"));
    let shift = each(count, |index| format!("v{index} = v{};", index + 1));
    format!(
        "{declarations} for (let i = 0; i < y; i++) {{ {before_shift} {shift} v{count} = i + 0.5; }} return v0;"
    )
}

#[test]
fn ten_times_the_function_takes_about_ten_times_the_work() {
    let shapes: [fn(usize) -> String; 4] = [
        |count| shifting(count, "0", ""),
        |count| shifting(count, "x", ""),
        |count| each(count / 4, |_| "for (let i = 0; i < y; i++) x ^= i;".to_owned()) + "return x;",
        |count| each(count, |index| format!("if (x < -{index}) return {index};")),
    ];
    for (index, shape) in shapes.iter().enumerate() {
        let [small, large] = [300, 3000].map(|count| compile(&shape(count), || false));
        assert_eq!((&small.0, &large.0), (&None, &None), "shape {index}");
        assert!(large.1 < 12 * small.1, "shape {index}: {} and {} steps", small.1, large.1);
    }
}

#[test]
fn a_sum_of_thousands_of_live_variables_spends_the_budget() {
    let sum = format!("x = 0.5; {}", each(3000, |index| format!("x += v{index};")));
    let body = shifting(3000, "0", &sum).replace("return v0", "return x");
    assert_eq!(compile(&body, || false).0, Some(Failure::Overrun(Overrun::Spent(Work::Frames))));
}

#[test]
fn the_host_interrupts_a_compilation_early() {
    let body = shifting(3000, "0", "");
    let ((_, whole), (failure, interrupted)) = (compile(&body, || false), compile(&body, || true));
    assert_eq!(failure, Some(Failure::Overrun(Overrun::Stopped)));
    assert!(interrupted < whole / 3, "{interrupted} of {whole} steps");
}
