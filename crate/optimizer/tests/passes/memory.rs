//! Load elimination and escape analysis.

use crate::{after, with_states};
use bailout_optimizer::Pass;
use expect_test::expect;

#[test]
fn a_field_is_checked_and_loaded_once() {
    let source = "function f(p) { return p.x * p.x; } f({ x: 2 });";
    expect![[""]].assert_eq(&after(Pass::LoadElimination, source));
}

#[test]
fn a_store_to_another_object_may_change_it() {
    let source = "function f(p, q) { const old = p.x; q.x = 1; return old - p.x; } f({ x: 2 }, { x: 3 });";
    expect![[""]].assert_eq(&after(Pass::LoadElimination, source));
}

#[test]
fn a_call_may_change_anything() {
    let source = "function f(p, g) { p.x = 1; g(); return p.x; } f({ x: 2 }, Object); f({ x: 2 }, Array);";
    expect![[""]].assert_eq(&after(Pass::LoadElimination, source));
}

#[test]
fn a_removed_object_is_described_in_the_frame_state() {
    let source = "function f(n) { const p = { x: n }; return n * n + p.x; } f(2);";
    expect![[""]].assert_eq(&with_states(Pass::EscapeAnalysis, source));
}

#[test]
fn a_field_written_in_a_loop_becomes_a_phi() {
    let source = "function f() { const p = { x: 0 }; while (p.x < 9) p.x++; return p.x; } f();";
    expect![[""]].assert_eq(&after(Pass::EscapeAnalysis, source));
}

#[test]
fn a_returned_object_escapes() {
    let source = "function f(n) { return { inner: [n] }; } f(2);";
    expect![[""]].assert_eq(&after(Pass::EscapeAnalysis, source));
}
