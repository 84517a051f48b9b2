//! Load elimination and escape analysis.

use crate::{after, with_states};
use bailout_optimizer::Pass;
use expect_test::expect;

#[test]
fn a_field_is_checked_and_loaded_once() {
    let source = "function f(p) { return p.x * p.x; } f({ x: 2 });";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v7: Receiver of shape {x} = CheckMaps[shape {x}] v2
          v8: Signed31 = LoadField["x", +12] v7
          v15: [-1152921503533105200, 1152921504606847000] | -0 = NumberMultiply[SignedSmall] v8, v8
          Return v15
        // shape check removed: the shape is known, and nothing can have changed it
        // load removed: the value is known from earlier, and nothing can have changed it
    "#]]
    .assert_eq(&after(Pass::LoadElimination, source));
}

#[test]
fn a_store_to_another_object_may_change_it() {
    let source = "function f(p, q) { const old = p.x; q.x = 1; return old - p.x; } f({ x: 2 }, { x: 3 });";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v3: Any = Parameter[a1]
          v8: Receiver of shape {x} = CheckMaps[shape {x}] v2
          v9: Signed31 = LoadField["x", +12] v8
          v13: Receiver of shape {x} = CheckMaps[shape {x}] v3
          StoreField["x", +12] v13, 1
          v18: Signed31 = LoadField["x", +12] v8
          v21: [-2147483647, 2147483647] = NumberSubtract[SignedSmall] v9, v18
          Return v21
        // shape check removed: the shape is known, and nothing can have changed it
    "#]]
    .assert_eq(&after(Pass::LoadElimination, source));
}

#[test]
fn a_call_may_change_anything() {
    let source = "function f(p, g) { p.x = 1; g(); return p.x; } f({ x: 2 }, Object); f({ x: 2 }, Array);";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v3: Any = Parameter[a1]
          v9: Receiver of shape {x} = CheckMaps[shape {x}] v2
          StoreField["x", +12] v9, 1
          v13: Any = Call v3, undefined, undefined
          v15: Receiver of shape {x} = CheckMaps[shape {x}] v2
          v16: Signed31 = LoadField["x", +12] v15
          Return v16
    "#]]
    .assert_eq(&after(Pass::LoadElimination, source));
}

#[test]
fn a_removed_object_is_described_in_the_frame_state() {
    let source = "function f(n) { const p = { x: n }; return n * n + p.x; } f(2);";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          Tick
          v8 = StateValues _, _, v2, object#0, _, _
          v25 = StateValues shape {}, empty store, empty store, undefined
          v26 = VirtualObject[object#0, object] v25
          v27 = StateValues v26
          v28 = FrameState[f, before @1] v8, v27
          v11: Signed31 = Check[Smi] v2  state v28
          v29 = StateValues shape {x}, empty store, empty store, v11
          v30 = VirtualObject[object#0, object] v29
          v31 = StateValues v30
          v32 = FrameState[f, before @2] v8, v31
          v16: Number = SpeculateSmi v2  state v32
          v17: Number = NumberMultiply[SignedSmall] v16, v16  state v32
          v22 = StateValues _, _, _, _, v17, v11
          v23 = FrameState[f, before @4] v22
          v24: Real[-Infinity, Infinity] | NaN = NumberAdd[SignedSmall] v17, v11  state v23
          Return v24
        // allocation removed: this object never leaves the optimized code
    "#]]
    .assert_eq(&with_states(Pass::EscapeAnalysis, source));
}

#[test]
fn a_field_written_in_a_loop_becomes_a_phi() {
    let source = "function f() { const p = { x: 0 }; while (p.x < 9) p.x++; return p.x; } f();";
    expect![[r#"
        b0()
          Goto b1(0)
        b1(v44: Any)
          v20: Signed31 = Refine[Signed31] v44
          v24: Boolean = NumberLessThan[SignedSmall] v20, 9
          Branch v24, b2, b3
        b2()
          v31: [-1073741823, 1073741824] = NumberAdd[SignedSmall] v20, 1
          v35: [-1073741823, 1073741823] = Check[Smi] v31
          Goto b1(v35)
        b3()
          Return v20
        // allocation removed: this object never leaves the optimized code
    "#]]
    .assert_eq(&after(Pass::EscapeAnalysis, source));
}

#[test]
fn any_number_of_brief_objects_is_removed() {
    let steps = "p = { x: p.y + 1, y: p.x };".repeat(600);
    let source = format!("function f(p) {{ {steps} return p.x; }} f({{ x: 1, y: 2 }});");
    let graph = after(Pass::EscapeAnalysis, &source);
    assert!(graph.contains("allocation removed"));
    assert_eq!(graph.matches("Allocate").count(), 0);
}

#[test]
fn a_returned_object_escapes() {
    let source = "function f(n) { return { inner: [n] }; } f(2);";
    expect![[r#"
        b0()
          v2: Any = Parameter[a0]
          v6: Object of shape {} = Allocate[object] shape {}, empty store, empty store, undefined
          v10: Signed31 = Check[Smi] v2
          v13: Internal = Allocate[elements] shape of FixedArray, 1, v10
          v15: Object of shape [PackedSmi] = Allocate[array] shape [PackedSmi], empty store, v13, 1
          StoreField["inner", +12] v6, v15
          StoreField[shape, +0] v6, shape {inner}
          Return v6
    "#]]
    .assert_eq(&after(Pass::EscapeAnalysis, source));
}

#[test]
fn a_constructor_writes_each_word_once() {
    let source = "class Point { constructor(x, y) { this.x = x; this.y = y; } }
        function f(x, y) { return new Point(x, y); } f('a', 'b'); f(1, 2);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v8: tagged Object of shape {} = Allocate[object] shape {}, empty store, empty store, _, _, undefined
          StoreField["x", +12] v8, v2
          StoreField["y", +16] v8, v3
          StoreField[shape, +0] v8, shape {x, y}
          CountTicks[1]
          Return v8
        // store removed: it is overwritten before anything can read it
    "#]]
    .assert_eq(&after(Pass::StoreElimination, source));
}

#[test]
fn stores_and_ticks_are_merged_only_between_guards() {
    let source = "function set(o, v) { o.x = v; }
        function f(o, n) { set(o, 'a'); set(o, 'b'); n | 0; set(o, 'c'); set(o, 'd'); } f({ x: '' }, 1);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          CountTicks[1]
          v13: tagged Receiver of shape {x} = CheckMaps[shape {x}] v2
          v43: tagged Receiver of shape {x} = Refine[Receiver] v13
          StoreField["x", +12] v43, "b"
          CountTicks[1]
          v25: smi Signed31 = Check[Smi] v3
          StoreField["x", +12] v43, "d"
          CountTicks[2]
          Return undefined
        // store removed: it is overwritten before anything can read it
    "#]]
    .assert_eq(&after(Pass::StoreElimination, source));
}

#[test]
fn a_load_through_another_name_keeps_a_store() {
    let source = "function f(o, p) { p.x; o.x = 'a'; const seen = p.x; o.x = 'b'; return seen; } f({ x: '' }, { x: '' });";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v8: tagged Receiver of shape {x} = CheckMaps[shape {x}] v3
          v23: tagged Receiver of shape {x} = Refine[Receiver] v8
          v13: tagged Receiver of shape {x} = CheckMaps[shape {x}] v2
          v24: tagged Receiver of shape {x} = Refine[Receiver] v13
          StoreField["x", +12] v24, "a"
          v17: tagged Any = LoadField["x", +12] v23
          StoreField["x", +12] v24, "b"
          Return v17
    "#]]
    .assert_eq(&after(Pass::StoreElimination, source));
}
