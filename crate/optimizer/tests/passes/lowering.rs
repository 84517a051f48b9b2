//! Truncations, representations, uint32 and typed frame states.

use crate::{after, after_without, with_states};
use bailout_optimizer::{Optimization, Pass};
use expect_test::expect;

#[test]
fn a_truncated_sum_has_no_overflow_check() {
    let source = "function f(a, b, c) { return (a + b + c) | 0; } f(1, 2, 3);";
    expect![[""]].assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn without_truncation_it_has() {
    let source = "function f(a, b, c) { return (a + b + c) | 0; } f(1, 2, 3);";
    expect![[""]].assert_eq(&after_without(Pass::Lowering, &[Optimization::Truncation], source));
}

#[test]
fn a_returned_product_is_checked_for_minus_zero() {
    let source = "function f(a, b) { return a * b; } f(2, 3);";
    expect![[""]].assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn a_compared_product_is_not() {
    let source = "function f(a, b) { return a * b === 0; } f(2, 3);";
    expect![[""]].assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn truncated_division_is_integer_division() {
    let source = "function f(a, b) { return (a / b | 0) ^ (a >>> 0) % (b >>> 0); } f(-7, -2);";
    expect![[""]].assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn a_count_in_range_needs_no_mask() {
    let source =
        "function f(x, n) { if (n >= 0 && n < 32) return x << n; return 0; } f(1, 2); f(1, -1); f(1, 40);";
    expect![[""]].assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn without_shift_types_it_has_one() {
    let source =
        "function f(x, n) { if (n >= 0 && n < 32) return x << n; return 0; } f(1, 2); f(1, -1); f(1, 40);";
    expect![[""]].assert_eq(&after_without(Pass::Lowering, &[Optimization::ShiftTypes], source));
}

#[test]
fn without_refinement_it_has_one() {
    let source =
        "function f(x, n) { if (n >= 0 && n < 32) return x << n; return 0; } f(1, 2); f(1, -1); f(1, 40);";
    expect![[""]].assert_eq(&after_without(Pass::Lowering, &[Optimization::Refinement], source));
}

#[test]
fn an_unbounded_count_has_one() {
    let source = "function f(x, n) { return x << n; } f(1, 2);";
    expect![[""]].assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn frame_states_record_machine_types() {
    let source = "function f(x, n) { const u = x >>> 0, half = x * 0.5, small = x < 9; return n * n && small ? u : half; } f(1, 2);";
    expect![[""]].assert_eq(&with_states(Pass::Lowering, source));
}

#[test]
fn a_uint32_phi_with_safe_uses_stays_raw() {
    let source =
        "function f(limit) { let h = 1; while (h < limit >>> 0) h = (h * 31 + 7) >>> 0; return h; } f(-2e9);";
    expect![[""]].assert_eq(&after(Pass::Uint32, source));
}

#[test]
fn one_unsafe_use_checks_the_sign_bit() {
    let source = "function f(x) { return (x >>> 0) + 1; } f(1);";
    expect![[""]].assert_eq(&after(Pass::Uint32, source));
}

#[test]
fn without_the_analysis_every_use_is_unsafe() {
    let source = "function f(x) { return x >>> 0; } f(1);";
    expect![[""]].assert_eq(&after_without(Pass::Uint32, &[Optimization::Uint32], source));
}
