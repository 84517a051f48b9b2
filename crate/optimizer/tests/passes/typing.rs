//! Refinement, the typer, loop variables and folding.

use crate::{after, after_without};
use bailout_optimizer::{Optimization, Pass};
use expect_test::expect;

#[test]
fn a_type_test_renames_its_operand() {
    let source =
        "function f(v) { return typeof v === 'string' ? v : v === null ? 0 : v; } f('a'); f(null); f(1);";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v4: Boolean = ObjectIs[String] v2
          Branch v4, b1, b2
        b1()
          v10: String = Refine[String] v2
          Goto b5(v10)
        b2()
          v12: Number | Boolean | undefined | null | Symbol | BigInt | Receiver = Refine[Number | Boolean | undefined | null | Symbol | BigInt | Receiver | hole | Internal] v2
          v6: Boolean = ReferenceEqual v12, null
          Branch v6, b3, b4
        b3()
          Goto b5(0)
        b4()
          v16: Number | Boolean | undefined | Symbol | BigInt | Receiver = Refine[Number | Boolean | undefined | String | Symbol | BigInt | Receiver | hole | Internal] v12
          Goto b5(v16)
        b5(v8: Any)
          Return v8
        // what this test proves is kept for the code behind it
        // what this test proves is kept for the code behind it
    "#]].assert_eq(&after(Pass::Refinement, source));
}

#[test]
fn a_guard_renames_its_operand() {
    let source = "function f(n) { return n - 1 < n; } f(1);";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v8: Number = SpeculateSmi v2
          v14: Number = Refine[Number] v8
          v9: Real[-Infinity, Infinity] | NaN = NumberSubtract[SignedSmall] v14, 1
          v12: Number = SpeculateSmi v14
          v13: Boolean = NumberLessThan[SignedSmall] v9, v12
          Return v13
    "#]]
    .assert_eq(&after(Pass::Refinement, source));
}

#[test]
fn an_induction_variable_is_bounded() {
    let source = "function f() { let last = 0; for (let i = 0; i < 100; i++) last = i; return last; } f();";
    expect![[r#"
        b0()
          Goto b1(0, 0)
        b1(v8: [0, 99], v9: [0, 100])
          v14: [0, 100] = SpeculateSmi v9
          v21: [0, 100] = Refine[[0, 100]] v14
          v15: Boolean = NumberLessThan[SignedSmall] v21, 100
          Branch v15, b2, b3
        b2()
          v23: [0, 99] = Refine[<: [-Infinity, 99]] v21, 100
          v18: [0, 99] = SpeculateSmi v23
          v20: [1, 100] = NumberAdd[SignedSmall] v18, 1
          Goto b1(v23, v20)
        b3()
          Return v8
        // loop variable v8 stays in [0, 99]
        // loop variable v9 stays in [0, 100]
    "#]]
    .assert_eq(&after(Pass::Typer, source));
}

#[test]
fn without_ranges_it_is_not() {
    let source = "function f() { let last = 0; for (let i = 0; i < 100; i++) last = i; return last; } f();";
    expect![[r#"
        b0()
          Goto b1(0, 0)
        b1(v8: [0, Infinity], v9: [0, Infinity])
          v14: [0, Infinity] = SpeculateSmi v9
          v21: [0, Infinity] = Refine[[0, Infinity]] v14
          v15: Boolean = NumberLessThan[SignedSmall] v21, 100
          Branch v15, b2, b3
        b2()
          v23: [0, Infinity] = Refine[<: Number] v21, 100
          v18: [0, Infinity] = SpeculateSmi v23
          v20: [0, Infinity] = NumberAdd[SignedSmall] v18, 1
          Goto b1(v23, v20)
        b3()
          Return v8
    "#]]
    .assert_eq(&after_without(Pass::Typer, &[Optimization::Ranges], source));
}

#[test]
fn a_parameter_is_checked_in_front_of_its_loop() {
    let source = "function f(x) { while (x > 1) x *= 0.5; return x; } f(4.5);";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v26: Number = SpeculateNumber v2  hoisted, state v6
          Goto b1(v26)
        b1(v8: Number)
          v13: Number = SpeculateNumber v8
          v20: Number = Refine[Number] v13
          v14: Boolean = NumberLessThan 1, v20
          Branch v14, b2, b3
        b2()
          v22: Real[1, Infinity] = Refine[>: Real[1, Infinity]] v20, 1
          v18: Real[1, Infinity] = SpeculateNumberOrOddball v22
          v19: Real[0.5, Infinity] = NumberMultiply v18, 0.5
          Goto b1(v19)
        b3()
          v25: Real[-Infinity, 1] | -0 | NaN = Refine[<=: Real[-Infinity, 1] | -0 | NaN] v20, 1
          Return v25
        // checked once in front of the loop, so the variable stays unboxed inside it
    "#]]
    .assert_eq(&after(Pass::LoopVariables, source));
}

#[test]
fn constants_and_decided_branches_fold() {
    let source = "function f(n) { const low = n & 7; return low < 8 ? 6 * 7 : low; } f(1);";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v8: Signed31 = Check[Smi] v2
          Return 42
        // folded to the constant 42
    "#]]
    .assert_eq(&after(Pass::Folding, source));
}

#[test]
fn a_loop_test_makes_the_bounds_check_needless() {
    let source =
        "function f(a) { let last; for (let i = 0; i < a.length; i++) last = a[i]; return last; } f([1]);";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          Goto b1(undefined, 0)
        b1(v9: Signed31 | undefined, v10: [0, 268435456])
          v14: Receiver of shape [PackedSmi] = CheckMaps[shape [PackedSmi]] v2
          v33: Receiver of shape [PackedSmi] = Refine[Receiver] v14
          v15: [0, 268435456] = LoadField[length, +12] v33
          v19: Boolean = NumberLessThan[SignedSmall] v10, v15
          Branch v19, b2, b3
        b2()
          v36: [0, 268435455] = Refine[<: [-Infinity, 268435455]] v10, v15
          v25: [0, 268435455] = Refine[[0, 268435455]] v36
          v26: Internal = LoadField[elements, +8] v33
          v27: Signed31 = LoadElement[PackedSmi] v26, v25
          v32: [1, 268435456] = NumberAdd[SignedSmall] v36, 1
          Goto b1(v27, v32)
        b3()
          Return v9
        // check removed: the value is already known to be [0, 268435455]
        // bounds check removed: the index is in [0, 268435455] and below the length
    "#]]
    .assert_eq(&after(Pass::Folding, source));
}
