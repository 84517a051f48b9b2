//! From bytecode and feedback to a graph.

use crate::{after, with_states};
use bailout_optimizer::Pass;
use expect_test::expect;

#[test]
fn smi_feedback_becomes_guards() {
    let source = "function f(a, b) { return a + b; } f(1, 2);";
    expect![[""]].assert_eq(&with_states(Pass::Build, source));
}

#[test]
fn code_that_never_ran_becomes_a_deopt() {
    let source = "function f(rare, n) { return rare ? n * 2 : 0; } f(false, 1);";
    expect![[""]].assert_eq(&after(Pass::Build, source));
}

#[test]
fn mixed_feedback_calls_the_runtime() {
    let source = "function f(a, b) { return a + b; } f(1, 2); f('a', {});";
    expect![[""]].assert_eq(&after(Pass::Build, source));
}

#[test]
fn an_inlined_frame_has_its_caller_for_a_parent() {
    let source = "function g(n) { return n + 1; } function f(n) { return g(n, 7) - n; } f(1);";
    expect![[""]].assert_eq(&with_states(Pass::Build, source));
}

#[test]
fn a_polymorphic_load_tests_each_shape() {
    let source = "function f(p) { return p.x; } f({ x: 1 }); f({ y: 2, x: 3 });";
    expect![[""]].assert_eq(&after(Pass::Build, source));
}

#[test]
fn a_call_in_a_try_has_a_path_to_the_handler() {
    let source = "function f(g) { try { g(); } catch (error) { return error; } } f(Object); f(Array);";
    expect![[""]].assert_eq(&after(Pass::Build, source));
}

#[test]
fn maths_needs_no_call() {
    let source = "function f(x, s) { return Math.min(Math.floor(x), s.charCodeAt(0)); } f(1.5, 'a');";
    expect![[""]].assert_eq(&after(Pass::Build, source));
}
