//! Code motion, value numbering and dead code.

use crate::after;
use bailout_optimizer::Pass;
use expect_test::expect;

#[test]
fn invariant_checks_and_loads_leave_the_loop() {
    let source = "function f(p) { let i = 0; while (i < p.end) i++; return i; } f({ end: 3 });";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v13: tagged Receiver of shape {end} = CheckMaps[shape {end}] v2  hoisted, state v36
          v23: tagged Receiver of shape {end} = Refine[Receiver] v13
          v14: smi Signed31 = LoadField["end", +12] v23
          v31: int32 Signed31 = ChangeTaggedSignedToInt32 v14
          Goto b1(0)
        b1(v9: int32 [0, 1073741823])
          v18: bit Boolean = Int32LessThan v9, v31
          Branch v18, b2, b3
        b2()
          v26: int32 [0, 1073741822] = Refine[<: [-Infinity, 1073741822]] v9
          v22: int32 [1, 1073741823] = Int32Add v26, 1
          Goto b1(v22)
        b3()
          v29: int32 [0, 1073741823] = Refine[>=: [-1073741824, Infinity]] v9
          v34: smi [0, 1073741823] = ChangeInt31ToTaggedSigned v29
          Return v34
        // check moved in front of the loop: nothing in the loop changes its answer
        // moved in front of the loop: it is the same in every iteration
        // moved in front of the loop: it is the same in every iteration
    "#]]
    .assert_eq(&after(Pass::Licm, source));
}

#[test]
fn what_the_loop_writes_stays_inside() {
    let source = "function f(p) { while (p.left > 0) p.left--; } f({ left: 3 });";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v10: tagged Receiver of shape {left} = CheckMaps[shape {left}] v2  hoisted, state v40
          v28: tagged Receiver of shape {left} = Refine[Receiver] v10
          Goto b1()
        b1()
          v11: smi Signed31 = LoadField["left", +12] v28
          v36: int32 Signed31 = ChangeTaggedSignedToInt32 v11
          v15: bit Boolean = Int32LessThan 0, v36
          Branch v15, b2, b3
        b2()
          v30: smi [1, 1073741823] = Refine[>: [1, Infinity]] v11
          v37: int32 [1, 1073741823] = ChangeTaggedSignedToInt32 v30
          v22: int32 [0, 1073741822] = Int32Sub v37, 1
          v26: smi [0, 1073741822] = ChangeInt31ToTaggedSigned v22
          v31: smi [0, 1073741822] = Refine[[0, 1073741822]] v26
          StoreField["left", +12] v28, v31
          Goto b1()
        b3()
          Return undefined
        // check moved in front of the loop: nothing in the loop changes its answer
    "#]]
    .assert_eq(&after(Pass::Licm, source));
}

#[test]
fn equal_values_are_computed_once() {
    let source = "function f(a, b) { return (a ^ b) + (a ^ b); } f(2, 3);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v8: smi Signed31 = Check[Smi] v2
          v19: smi Signed31 = Refine[Signed31] v8
          v9: smi Signed31 = Check[Smi] v3
          v20: smi Signed31 = Refine[Signed31] v9
          v21: int32 Signed31 = ChangeTaggedSignedToInt32 v19
          v22: int32 Signed31 = ChangeTaggedSignedToInt32 v20
          v10: int32 Signed31 = Word32Xor v21, v22
          v18: int32 [-2147483648, 2147483646] = Int32Add v10, v10
          v25: tagged [-2147483648, 2147483646] = ChangeInt32ToTagged v18
          Return v25
    "#]]
    .assert_eq(&after(Pass::Gvn, source));
}

#[test]
fn unused_arithmetic_goes_and_its_checks_stay() {
    let source = "function f(a, b) { a * b; } f(2, 3);";
    expect![[r#"
        b0()
          v2: tagged Any = Parameter[a0]
          v3: tagged Any = Parameter[a1]
          v8: smi Signed31 = Check[Smi] v2
          v9: smi Signed31 = Check[Smi] v3
          Return undefined
    "#]]
    .assert_eq(&after(Pass::DeadCode, source));
}

#[test]
fn the_final_graph_prints_as_continuations() {
    let record = crate::compile("function f(n) { while (n > 0) n--; return n; } f(2);", &[]);
    let (_, last) = record.listings.last().unwrap();
    let text: String = last.continuations.iter().map(|line| format!("{}\n", line.text)).collect();
    expect![[r#"
        fun f(return) =
          let prim v2: tagged Any = Parameter[a0] in
          let prim _ = Tick in
          let prim v26: smi Signed31 = Check[Smi] v2  hoisted, state v32 in
          let prim v29: int32 Signed31 = ChangeTaggedSignedToInt32 v26 in
          let cont rec b1(v8: int32 Signed31) =
            let prim _ = Tick in
            let prim v14: bit Boolean = Int32LessThan 0, v8 in
            let cont b3() =
              let prim v25: int32 [-1073741824, 0] = Refine[<=: [-Infinity, 0]] v8 in
              let prim v30: smi [-1073741824, 0] = ChangeInt31ToTaggedSigned v25 in
              return(v30)
            let cont b2() =
              let prim v22: int32 [1, 1073741823] = Refine[>: [1, Infinity]] v8 in
              let prim v19: int32 [0, 1073741822] = Int32Sub v22, 1 in
              b1(v19)
            if v14 then b2() else b3()
          b1(v29)
    "#]]
    .assert_eq(&text);
}
