//! Truncations, representations, uint32 and typed frame states.

use crate::{after, after_without, with_states};
use bailout_optimizer::{Optimization, Pass};
use expect_test::expect;

#[test]
fn a_truncated_sum_has_no_overflow_check() {
    let source = "function f(a, b, c) { return (a + b + c) | 0; } f(1, 2, 3);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v4: tagged Any = Parameter[a2]
          v9: smi Signed31 = Check[Smi] v2
          v20: smi Signed31 = Refine[Signed31] v9
          v10: smi Signed31 = Check[Smi] v3
          v21: smi Signed31 = Refine[Signed31] v10
          v23: int32 Signed31 = ChangeTaggedSignedToInt32 v20
          v24: int32 Signed31 = ChangeTaggedSignedToInt32 v21
          v11: int32 [-2147483648, 2147483646] = Int32Add v23, v24
          v14: smi Signed31 = Check[Smi] v4
          v22: smi Signed31 = Refine[Signed31] v14
          v25: int32 Signed31 = ChangeTaggedSignedToInt32 v22
          v15: word32 = Int32Add v11, v25
          v19: int32 Signed32 = Word32Or v15, 0
          v27: tagged Signed32 = ChangeInt32ToTagged v19
          Return v27
        // overflow check removed: {0} is in Signed31 and {1} in Signed31
        // overflow check removed: every use takes only the low 32 bits
    "#]]
    .assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn without_truncation_it_has() {
    let source = "function f(a, b, c) { return (a + b + c) | 0; } f(1, 2, 3);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v4: tagged Any = Parameter[a2]
          v9: smi Signed31 = Check[Smi] v2
          v20: smi Signed31 = Refine[Signed31] v9
          v10: smi Signed31 = Check[Smi] v3
          v21: smi Signed31 = Refine[Signed31] v10
          v23: int32 Signed31 = ChangeTaggedSignedToInt32 v20
          v24: int32 Signed31 = ChangeTaggedSignedToInt32 v21
          v11: int32 [-2147483648, 2147483646] = Int32Add v23, v24
          v14: smi Signed31 = Check[Smi] v4
          v22: smi Signed31 = Refine[Signed31] v14
          v25: int32 Signed31 = ChangeTaggedSignedToInt32 v22
          v15: int32 Signed32 = CheckedInt32Add v11, v25
          v27: tagged Signed32 = ChangeInt32ToTagged v15
          Return v27
        // overflow check removed: {0} is in Signed31 and {1} in Signed31
        // overflow check kept: {0} is in [-2147483648, 2147483646] and {1} in Signed31
    "#]]
    .assert_eq(&after_without(Pass::Lowering, &[Optimization::Truncation], source));
}

#[test]
fn a_returned_product_is_checked_for_minus_zero() {
    let source = "function f(a, b) { return a * b; } f(2, 3);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v8: smi Signed31 = Check[Smi] v2
          v11: smi Signed31 = Refine[Signed31] v8
          v9: smi Signed31 = Check[Smi] v3
          v12: smi Signed31 = Refine[Signed31] v9
          v13: int32 Signed31 = ChangeTaggedSignedToInt32 v11
          v14: int32 Signed31 = ChangeTaggedSignedToInt32 v12
          v10: int32 Signed32 = CheckedInt32Mul[check -0] v13, v14
          v15: tagged Signed32 = ChangeInt32ToTagged v10
          Return v15
        // overflow check kept: {0} is in Signed31 and {1} in Signed31
        // -0 check kept: a use could tell -0 from 0
    "#]]
    .assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn a_compared_product_is_not() {
    let source = "function f(a, b) { return a * b === 0; } f(2, 3);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v8: smi Signed31 = Check[Smi] v2
          v15: smi Signed31 = Refine[Signed31] v8
          v9: smi Signed31 = Check[Smi] v3
          v16: smi Signed31 = Refine[Signed31] v9
          v17: int32 Signed31 = ChangeTaggedSignedToInt32 v15
          v18: int32 Signed31 = ChangeTaggedSignedToInt32 v16
          v10: int32 Signed32 = CheckedInt32Mul v17, v18
          v14: bit Boolean = Word32Equal v10, 0
          v20: tagged Boolean = ChangeBitToTagged v14
          Return v20
        // overflow check kept: {0} is in Signed31 and {1} in Signed31
        // -0 check removed: no use can tell -0 from 0
    "#]]
    .assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn truncated_division_is_integer_division() {
    let source = "function f(a, b) { return (a / b | 0) ^ (a >>> 0) % (b >>> 0); } f(-7, -2);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v8: smi Signed31 = Check[Smi] v2
          v23: smi Signed31 = Refine[Signed31] v8
          v9: smi Signed31 = Check[Smi] v3
          v24: smi Signed31 = Refine[Signed31] v9
          v25: int32 Signed31 = ChangeTaggedSignedToInt32 v23
          v26: int32 Signed31 = ChangeTaggedSignedToInt32 v24
          v10: word32 = Int32Div v25, v26
          v12: int32 Signed32 = Word32Or v10, 0
          v28: int32 Signed31 = ChangeTaggedSignedToInt32 v23
          v16: uint32 Unsigned32 = Word32Shr v28, 0
          v29: int32 Signed31 = ChangeTaggedSignedToInt32 v24
          v20: uint32 Unsigned32 = Word32Shr v29, 0
          v21: word32 = Uint32Mod v16, v20
          v22: int32 Signed32 = Word32Xor v12, v21
          v30: tagged Signed32 = ChangeInt32ToTagged v22
          Return v30
        // integer division with no checks: every use takes only the low 32 bits
        // -0 check removed: no use can tell -0 from 0
        // integer division with no checks: every use takes only the low 32 bits
        // -0 check removed: {0} is in Unsigned32 and {1} in Unsigned32
    "#]]
    .assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn a_count_in_range_needs_no_mask() {
    let source =
        "function f(x, n) { if (n >= 0 && n < 32) return x << n; return 0; } f(1, 2); f(1, -1); f(1, 40);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v9: smi Signed31 = Check[Smi] v3
          v21: smi Signed31 = Refine[Signed31] v9
          v36: int32 Signed31 = ChangeTaggedSignedToInt32 v21
          v10: bit Boolean = Int32LessThanOrEqual 0, v36
          Branch v10, b1, b2
        b1()
          v24: smi [0, 1073741823] = Refine[>=: [0, Infinity]] v21
          v37: int32 [0, 1073741823] = ChangeTaggedSignedToInt32 v24
          v15: bit Boolean = Int32LessThan v37, 32
          Branch v15, b3, b4
        b3()
          v26: smi [0, 31] = Refine[<: [-Infinity, 31]] v24
          v18: smi Signed31 = Check[Smi] v2
          v28: smi Signed31 = Refine[Signed31] v18
          v39: int32 Signed31 = ChangeTaggedSignedToInt32 v28
          v40: int32 [0, 31] = ChangeTaggedSignedToInt32 v26
          v20: int32 Signed32 = Word32Shl v39, v40
          v41: tagged Signed32 = ChangeInt32ToTagged v20
          Return v41
        b2()
          Goto b5()
        b4()
          Goto b5()
        b5()
          Return Smi(0)
        // shift mask removed: {1} is in [0, 31]
    "#]]
    .assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn without_shift_types_it_has_one() {
    let source =
        "function f(x, n) { if (n >= 0 && n < 32) return x << n; return 0; } f(1, 2); f(1, -1); f(1, 40);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v9: smi Signed31 = Check[Smi] v3
          v21: smi Signed31 = Refine[Signed31] v9
          v36: int32 Signed31 = ChangeTaggedSignedToInt32 v21
          v10: bit Boolean = Int32LessThanOrEqual 0, v36
          Branch v10, b1, b2
        b1()
          v24: smi [0, 1073741823] = Refine[>=: [0, Infinity]] v21
          v37: int32 [0, 1073741823] = ChangeTaggedSignedToInt32 v24
          v15: bit Boolean = Int32LessThan v37, 32
          Branch v15, b3, b4
        b3()
          v26: smi [0, 31] = Refine[<: [-Infinity, 31]] v24
          v18: smi Signed31 = Check[Smi] v2
          v28: smi Signed31 = Refine[Signed31] v18
          v39: int32 Signed31 = ChangeTaggedSignedToInt32 v28
          v40: int32 [0, 31] = ChangeTaggedSignedToInt32 v26
          v42: int32 [0, 31] = Word32And v40, 31
          v20: int32 Signed32 = Word32Shl v39, v42
          v43: tagged Signed32 = ChangeInt32ToTagged v20
          Return v43
        b2()
          Goto b5()
        b4()
          Goto b5()
        b5()
          Return Smi(0)
        // shift mask kept: the count's type is not consulted
    "#]]
    .assert_eq(&after_without(Pass::Lowering, &[Optimization::ShiftTypes], source));
}

#[test]
fn without_refinement_it_has_one() {
    let source =
        "function f(x, n) { if (n >= 0 && n < 32) return x << n; return 0; } f(1, 2); f(1, -1); f(1, 40);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v9: smi Signed31 = Check[Smi] v3
          v22: int32 Signed31 = ChangeTaggedSignedToInt32 v9
          v10: bit Boolean = Int32LessThanOrEqual 0, v22
          Branch v10, b1, b2
        b1()
          v14: smi Signed31 = Check[Smi] v3
          v23: int32 Signed31 = ChangeTaggedSignedToInt32 v14
          v15: bit Boolean = Int32LessThan v23, 32
          Branch v15, b3, b4
        b3()
          v18: smi Signed31 = Check[Smi] v2
          v19: smi Signed31 = Check[Smi] v3
          v25: int32 Signed31 = ChangeTaggedSignedToInt32 v18
          v26: int32 Signed31 = ChangeTaggedSignedToInt32 v19
          v28: int32 [0, 31] = Word32And v26, 31
          v20: int32 Signed32 = Word32Shl v25, v28
          v29: tagged Signed32 = ChangeInt32ToTagged v20
          Return v29
        b2()
          Goto b5()
        b4()
          Goto b5()
        b5()
          Return Smi(0)
        // shift mask kept: {1} is Signed31
    "#]]
    .assert_eq(&after_without(Pass::Lowering, &[Optimization::Refinement], source));
}

#[test]
fn an_unbounded_count_has_one() {
    let source = "function f(x, n) { return x << n; } f(1, 2);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v8: smi Signed31 = Check[Smi] v2
          v11: smi Signed31 = Refine[Signed31] v8
          v9: smi Signed31 = Check[Smi] v3
          v12: smi Signed31 = Refine[Signed31] v9
          v13: int32 Signed31 = ChangeTaggedSignedToInt32 v11
          v14: int32 Signed31 = ChangeTaggedSignedToInt32 v12
          v16: int32 [0, 31] = Word32And v14, 31
          v10: int32 Signed32 = Word32Shl v13, v16
          v17: tagged Signed32 = ChangeInt32ToTagged v10
          Return v17
        // shift mask kept: {1} is Signed31
    "#]]
    .assert_eq(&after(Pass::Lowering, source));
}

#[test]
fn frame_states_record_machine_types() {
    let source = "function f(x, n) { const u = x >>> 0, half = x * 0.5, small = x < 9; return n * n && small ? u : half; } f(1, 2);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          Tick
          v57 = TypedStateValues _, _, v2 as tagged, v3 as tagged, _, _, _, 0
          v58 = TypedStateValues _
          v59 = TypedStateValues v57, v58
          v60 = FrameState[f, before @1] v59
          v11: smi Signed31 = Check[Smi] v2  state v60
          v32: smi Signed31 = Refine[Signed31] v11
          v44: int32 Signed31 = ChangeTaggedSignedToInt32 v32
          v12: uint32 Unsigned32 = Word32Shr v44, 0
          v46: int32 Signed31 = ChangeTaggedSignedToInt32 v32
          v47: float64 Signed31 = ChangeInt32ToFloat64 v46
          v18: float64 Real[-536870912, 536870911.5] = Float64Mul v47, 0.5
          v49: int32 Signed31 = ChangeTaggedSignedToInt32 v32
          v24: bit Boolean = Int32LessThan v49, 9
          v61 = TypedStateValues _, _, _, v3 as tagged, v12 as uint32, v18 as float64, v24 as bit, _
          v62 = TypedStateValues v61, v58
          v63 = FrameState[f, before @6] v62
          v28: smi Signed31 = Check[Smi] v3  state v63
          v33: smi Signed31 = Refine[Signed31] v28
          v51: int32 Signed31 = ChangeTaggedSignedToInt32 v33
          v52: int32 Signed31 = ChangeTaggedSignedToInt32 v33
          v29: int32 Signed32 = CheckedInt32Mul v51, v52  state v63
          v53: bit Boolean = Word32Equal v29, 0
          Branch v53, b2, b1
        b1()
          Branch v24, b3, b4
        b3()
          v55: float64 Unsigned32 = ChangeUint32ToFloat64 v12
          Goto b6(v55)
        b2()
          Goto b5()
        b4()
          Goto b5()
        b5()
          Goto b6(v18)
        b6(v31: float64 Real[-536870912, 4294967295])
          v56: tagged Real[-536870912, 4294967295] = ChangeFloat64ToTagged v31
          Return v56
        // done in float64: it has met or made numbers that are no Smis
        // overflow check kept: {0} is in Signed31 and {1} in Signed31
        // -0 check removed: no use can tell -0 from 0
    "#]]
    .assert_eq(&with_states(Pass::Lowering, source));
}

#[test]
fn a_uint32_phi_with_safe_uses_stays_raw() {
    let source =
        "function f(limit) { let h = 1; while (h < limit >>> 0) h = (h * 31 + 7) >>> 0; return h; } f(-2e9);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          Goto b1(1)
        b1(v9: uint32 Unsigned32)
          v36: word32 = CheckedTruncateTaggedToWord32 v2
          v15: uint32 Unsigned32 = Word32Shr v36, 0
          v19: bit Boolean = Uint32LessThan v9, v15
          Branch v19, b2, b3
        b2()
          v31: uint32 [0, 4294967294] = Refine[<: [-Infinity, 4294967294]] v9
          v24: word32 = Int32Mul v31, 31
          v26: word32 = Int32Add v24, 7
          v27: uint32 Unsigned32 = Word32Shr v26, 0
          Goto b1(v27)
        b3()
          v34: uint32 Unsigned32 = Refine[>=: [0, Infinity]] v9
          v41: tagged Unsigned32 = ChangeUint32ToTagged v34
          Return v41
        // kept as uint32: its one use is safe
        // kept as uint32: its one use is safe
    "#]]
    .assert_eq(&after(Pass::Uint32, source));
}

#[test]
fn one_unsafe_use_checks_the_sign_bit() {
    let source = "function f(x) { return (x >>> 0) + 1; } f(1);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v8: smi Signed31 = Check[Smi] v2
          v14: smi Signed31 = Refine[Signed31] v8
          v15: int32 Signed31 = ChangeTaggedSignedToInt32 v14
          v17: uint32 Unsigned32 = Word32Shr v15, 0
          v9: int32 [0, 2147483647] = CheckedUint32ToInt32 v17
          v13: int32 [1, 2147483647] = CheckedInt32Add v9, 1
          v19: tagged [1, 2147483647] = ChangeInt32ToTagged v13
          Return v19
        // sign bit checked: a use expects an int32
    "#]]
    .assert_eq(&after(Pass::Uint32, source));
}

#[test]
fn without_the_analysis_every_use_is_unsafe() {
    let source = "function f(x) { return x >>> 0; } f(1);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v8: smi Signed31 = Check[Smi] v2
          v10: smi Signed31 = Refine[Signed31] v8
          v11: int32 Signed31 = ChangeTaggedSignedToInt32 v10
          v13: uint32 Unsigned32 = Word32Shr v11, 0
          v9: int32 [0, 2147483647] = CheckedUint32ToInt32 v13
          v14: tagged [0, 2147483647] = ChangeInt32ToTagged v9
          Return v14
        // sign bit checked: the uint32 analysis is switched off
    "#]]
    .assert_eq(&after_without(Pass::Uint32, &[Optimization::Uint32], source));
}
