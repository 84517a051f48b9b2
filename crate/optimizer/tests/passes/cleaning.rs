//! Code motion, value numbering and dead code.

use crate::after;
use bailout_optimizer::Pass;
use expect_test::expect;

#[test]
fn invariant_checks_and_loads_leave_the_loop() {
    let source = "function f(p) { let i = 0; while (i < p.end) i++; return i; } f({ end: 3 });";
    expect![[""]].assert_eq(&after(Pass::Licm, source));
}

#[test]
fn what_the_loop_writes_stays_inside() {
    let source = "function f(p) { while (p.left > 0) p.left--; } f({ left: 3 });";
    expect![[""]].assert_eq(&after(Pass::Licm, source));
}

#[test]
fn equal_values_are_computed_once() {
    let source = "function f(a, b) { return (a * b) ^ (a * b + 1); } f(2, 3);";
    expect![[""]].assert_eq(&after(Pass::Gvn, source));
}

#[test]
fn unused_arithmetic_goes_and_its_checks_stay() {
    let source = "function f(a, b) { a * b; } f(2, 3);";
    expect![[""]].assert_eq(&after(Pass::DeadCode, source));
}

#[test]
fn the_final_graph_prints_as_continuations() {
    let record = crate::compile("function f(n) { while (n > 0) n--; return n; } f(2);", &[]);
    let text: String = record.continuations.iter().map(|line| format!("{}\n", line.text)).collect();
    expect![[""]].assert_eq(&text);
}
