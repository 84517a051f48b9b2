//! From bytecode and feedback to a graph.

use crate::{after, with_states};
use bailout_optimizer::Pass;
use expect_test::expect;

#[test]
fn smi_feedback_becomes_guards() {
    let source = "function f(a, b) { return a + b; } f(1, 2);";
    expect![[r#"
        b0()
          v1: Function = Callee
          v2: Any = Parameter[a0]
          v3: Any = Parameter[a1]
          Tick
          v6 = StateValues _, _, v2, v3, _
          v7 = FrameState[f, before @0] v6
          v8: Number = SpeculateSmi v2  state v7
          v9: Number = SpeculateSmi v3  state v7
          v10: Number = NumberAdd[SignedSmall] v8, v9  state v7
          Return v10
    "#]]
    .assert_eq(&with_states(Pass::Build, source));
}

#[test]
fn code_that_never_ran_becomes_a_deopt() {
    let source = "function f(rare, n) { return rare ? n * 2 : 0; } f(false, 1);";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v3: Any = Parameter[a1]
          v5: Boolean = ToBoolean v2
          Branch v5, b1, b2
        b1()
          Deoptimize[Insufficient type feedback for binary operation]
          Unreachable
        b2()
          Return 0
        // not compiled: this had never run, so it deoptimizes if it ever does
    "#]]
    .assert_eq(&after(Pass::Build, source));
}

#[test]
fn mixed_feedback_calls_the_runtime() {
    let source = "function f(a, b) { return a + b; } f(1, 2); f('a', {});";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v3: Any = Parameter[a1]
          v8: Number | String | BigInt = Generic[Add] v2, v3
          Return v8
    "#]]
    .assert_eq(&after(Pass::Build, source));
}

#[test]
fn an_inlined_frame_has_its_caller_for_a_parent() {
    let source = "function g(n) { return n + 1; } function f(n) { return g(n, 7) - n; } f(1);";
    expect![[r#"
        b0()
          v1: Function = Callee
          v2: Any = Parameter[a0]
          Tick
          CountTicks[1]
          v11 = StateValues function g, _, v2, 1, 7
          v7 = StateValues _, _, v2, _, _, _
          v8 = FrameState[f, after @3] v7
          v12 = FrameState[g, before @1] v11, v8
          v13: Number = SpeculateSmi v2  state v12
          v14: Real[-Infinity, Infinity] | NaN = NumberAdd[SignedSmall] v13, 1  state v12
          v15 = StateValues _, _, v2, v14, _, _
          v16 = FrameState[f, before @4] v15
          v17: Number = SpeculateSmi v2  state v16
          v18: Real[-Infinity, Infinity] | NaN = NumberSubtract[SignedSmall] v14, v17  state v16
          Return v18
        // global `g` is a constant until something assigns it
        // `g` is inlined: it has 3 instructions
    "#]]
    .assert_eq(&with_states(Pass::Build, source));
}

#[test]
fn a_polymorphic_load_tests_each_shape() {
    let source = "function f(p) { return p.x; } f({ x: 1 }); f({ y: 2, x: 3 });";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v4: Boolean = CompareMaps[shape {x}] v2
          Branch v4, b1, b2
        b1()
          v5: Receiver of shape {x} = Refine[Receiver] v2
          v6: Signed31 = LoadField["x", +12] v5
          Goto b3(v6)
        b2()
          v10: Receiver of shape {y, x} = CheckMaps[shape {y, x}] v2
          v11: Signed31 = LoadField["x", +16] v10
          Goto b3(v11)
        b3(v12: Signed31)
          Return v12
    "#]]
    .assert_eq(&after(Pass::Build, source));
}

#[test]
fn a_call_in_a_try_has_a_path_to_the_handler() {
    let source = "function f(g) { try { g(); } catch (error) { return error; } } f(Object); f(Array);";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v7: Any = Call v2, undefined, undefined
          v9: Boolean = ReferenceEqual v7, exception
          Branch v9, b1, b2
        b2()
          v10: Any = Refine[Any] v7
          Return undefined
        b1()
          v11: Any = TakeException
          Return v11
    "#]]
    .assert_eq(&after(Pass::Build, source));
}

#[test]
fn maths_needs_no_call() {
    let source = "function f(x, s) { return Math.min(Math.floor(x), s.charCodeAt(0)); } f(1.5, 'a');";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v3: Any = Parameter[a1]
          v13: Number = SpeculateNumberOrOddball v2
          v14: [-Infinity, Infinity] | -0 | NaN = NumberFloor v13
          v18: String = Check[String] v3
          v24: String = Check[String] v3
          v25: [0, 1073741823] = LoadField[length, +4] v24
          v26: 0 = CheckBounds 0, v25
          v27: String = StringFlatten v24
          v28: [0, 65535] = StringCharCodeAt v27, v26
          v29: [-Infinity, 65535] | -0 | NaN = NumberMin v14, v28
          Return v29
        // global `Math` is a constant until something assigns it
        // global `Math` is a constant until something assigns it
        // `Math.floor` is built in place, with no call
        // `String.prototype.charCodeAt` is built in place, with no call
        // `Math.min` is built in place, with no call
    "#]]
    .assert_eq(&after(Pass::Build, source));
}
