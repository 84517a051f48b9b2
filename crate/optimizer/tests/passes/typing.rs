//! Refinement, the typer, loop variables and folding.

use crate::{after, after_without};
use bailout_optimizer::{Optimization, Pass};
use expect_test::expect;

#[test]
fn a_type_test_renames_its_operand() {
    let source =
        "function f(v) { return typeof v === 'string' ? v : v === null ? 0 : v; } f('a'); f(null); f(1);";
    expect![[""]].assert_eq(&after(Pass::Refinement, source));
}

#[test]
fn a_guard_renames_its_operand() {
    let source = "function f(n) { return n - 1 < n; } f(1);";
    expect![[""]].assert_eq(&after(Pass::Refinement, source));
}

#[test]
fn an_induction_variable_is_bounded() {
    let source = "function f() { let last = 0; for (let i = 0; i < 100; i++) last = i; return last; } f();";
    expect![[""]].assert_eq(&after(Pass::Typer, source));
}

#[test]
fn without_ranges_it_is_not() {
    let source = "function f() { let last = 0; for (let i = 0; i < 100; i++) last = i; return last; } f();";
    expect![[""]].assert_eq(&after_without(Pass::Typer, &[Optimization::Ranges], source));
}

#[test]
fn a_parameter_is_checked_in_front_of_its_loop() {
    let source = "function f(x) { while (x > 1) x *= 0.5; return x; } f(4.5);";
    expect![[""]].assert_eq(&after(Pass::LoopVariables, source));
}

#[test]
fn constants_and_decided_branches_fold() {
    let source = "function f(n) { const low = n & 7; return low < 8 ? 6 * 7 : low; } f(1);";
    expect![[""]].assert_eq(&after(Pass::Folding, source));
}

#[test]
fn a_loop_test_makes_the_bounds_check_needless() {
    let source =
        "function f(a) { let last; for (let i = 0; i < a.length; i++) last = a[i]; return last; } f([1]);";
    expect![[""]].assert_eq(&after(Pass::Folding, source));
}
