//! The bytecode is on show, so its exact shape is tested.

use crate::compile;
use bailout_bytecode::{Constant, Opcode};
use insta::assert_snapshot;

/// The listing of a script's functions, without the top level that only declares them.
fn listing(source: &str) -> String {
    let listing = compile(source).to_string();
    let lines = listing.lines().skip(1).skip_while(|line| line.starts_with(' '));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn variables_are_operands_and_results() {
    let source = "function f(a, b) { const c = a * b + 1; a = c - b; return a; }";
    assert_snapshot!(listing(source), @r"
    f: this=this a0=a a1=b r0=c
       0  Multiply r1, a0, a1
       1  LoadSmi r2, 1
       2  Add r0, r1, r2
       3  Subtract a0, r0, a1
       4  Return a0
    ");
}

#[test]
fn an_operand_is_copied_only_if_it_is_about_to_change() {
    let source = "function f(a, b) { return a + (a = b) + b++; }";
    assert_snapshot!(listing(source), @r"
    f: this=this a0=a a1=b
       0  Move r1, a0
       1  Move a0, a1
       2  Add r0, r1, a0
       3  ToNumeric r1, a1
       4  Increment a1, r1
       5  Add r0, r0, r1
       6  Return r0
    ");
}

#[test]
fn a_counted_loop() {
    let source =
        "function f(n) { let s = 0; for (let i = 0; i < n; i++) { if (i & 1) continue; s += i; } return s; }";
    assert_snapshot!(listing(source), @r"
    f: this=this a0=n r0=s r1=i
       0  LoadSmi r0, 0
       1  LoadSmi r1, 0
       2  LoopHeader 10
       3  LessThan r2, r1, a0
       4  JumpIfFalse r2, @11
       5  LoadSmi r2, 1
       6  BitwiseAnd r2, r1, r2
       7  JumpIfTrue r2, @9
       8  Add r0, r0, r1
       9  Increment r1, r1
      10  Jump @2
      11  Return r0
    ");
}

#[test]
fn a_loop_that_never_repeats_has_no_header() {
    let source = "function f(a) { while (a) { return 1; f(); } }";
    assert_snapshot!(listing(source), @r"
    f: this=this a0=a
       0  JumpIfFalse a0, @3
       1  LoadSmi r0, 1
       2  Return r0
       3  LoadUndefined r0
       4  Return r0
    ");
}

#[test]
fn conditions_jump_directly() {
    let source = "function f(a, b) { if (!(a !== b) && (typeof a === 'number' || b == null)) return 1; }";
    assert_snapshot!(listing(source), @r"
    f: this=this a0=a a1=b
       0  StrictEqual r0, a0, a1
       1  JumpIfFalse r0, @8
       2  TestTypeOf r0, a0, number
       3  JumpIfTrue r0, @6
       4  TestNullish r0, a1
       5  JumpIfFalse r0, @8
       6  LoadSmi r0, 1
       7  Return r0
       8  LoadUndefined r0
       9  Return r0
    ");
}

#[test]
fn the_dead_zone_is_checked_only_where_it_can_fail() {
    let source = "function f() { const early = () => x; let x = 1; return () => x; }";
    assert_snapshot!(listing(source), @r#"
    f: this=this r0=early r1=(context)
       0  LoadContext r2
       1  CreateContext r1, r2, 1
       2  CreateClosure r0, r1, early
       3  LoadSmi r2, 1
       4  SetScoped r1, 0, 0, r2
       5  CreateClosure r2, r1, (anonymous)
       6  Return r2
    early: r0=(context)
       0  LoadContext r0
       1  GetScoped r1, r0, 0, 0, true
       2  ThrowIfHole r1, "x"
       3  Return r1
    (anonymous): r0=(context)
       0  LoadContext r0
       1  GetScoped r1, r0, 0, 0, true
       2  Return r1
    "#);
}

#[test]
fn each_iteration_gets_a_context() {
    let source = "function f(g) { for (let i = 0; ; i++) g(() => i); }";
    assert_snapshot!(listing(source), @r"
    f: this=this a0=g r0=(context)
       0  LoadContext r1
       1  CreateContext r0, r1, 1
       2  LoadSmi r1, 0
       3  SetScoped r0, 0, 0, r1
       4  LoopHeader 15
       5  CreateClosure r2, r0, (anonymous)
       6  Call r1, a0, (r2)
       7  LoadContext r3
       8  CreateContext r1, r3, 1
       9  GetScoped r2, r0, 0, 0, false
      10  SetScoped r1, 0, 0, r2
      11  Move r0, r1
      12  GetScoped r1, r0, 0, 0, false
      13  Increment r1, r1
      14  SetScoped r0, 0, 0, r1
      15  Jump @4
    (anonymous): r0=(context)
       0  LoadContext r0
       1  GetScoped r1, r0, 0, 0, false
       2  Return r1
    ");
}

#[test]
fn a_variable_is_not_seen_half_made() {
    let source = "function f(a) { const b = { a }; a = { a }; return new a.F(b); }";
    assert_snapshot!(listing(source), @r#"
    f: this=this a0=a r0=b
       0  CreateObject r0, 1
       1  DefineNamed r0, "a", a0
       2  CreateObject r1, 1
       3  DefineNamed r1, "a", a0
       4  Move a0, r1
       5  GetNamed r1, a0, "F"
       6  CreateThis r2, r1, r1
       7  Construct r3, r1, r2, r1, (r0)
       8  ConstructResult r1, r3, r2
       9  Return r1
    "#);
}

#[test]
fn arguments_are_mapped_only_if_that_can_show() {
    let source = "function reads(a) { return arguments[0]; } function writes(a) { arguments[0] = 1; }";
    assert_snapshot!(listing(source), @r"
    reads: this=this a0=a r0=arguments
       0  CreateArguments r0
       1  LoadSmi r2, 0
       2  GetKeyed r1, r0, r2
       3  Return r1
    writes: this=this a0=(argument 0) r0=arguments r1=(context)
       0  LoadContext r2
       1  CreateContext r1, r2, 1
       2  CreateArguments r0
       3  LoadSmi r2, 0
       4  CallIntrinsic r3, MapArguments, (r0, r1, r2)
       5  SetScoped r1, 0, 0, a0
       6  LoadSmi r2, 0
       7  LoadSmi r3, 1
       8  SetKeyed r0, r2, r3
       9  LoadUndefined r2
      10  Return r2
    ");
}

#[test]
fn for_of_indexes_a_plain_array() {
    let source = "function f(list, g) { for (const x of list) g(x); }";
    assert_snapshot!(listing(source), @r#"
    f: this=this a0=list a1=g r0=(iterator) r1=(is array) r2=(index) r3=(next) r5=x
       0  Move r0, a0
       1  TestPlainArray r1, r0
       2  LoadSmi r2, 0
       3  LoadUndefined r3
       4  JumpIfTrue r1, @10
       5  LoadConstant r4, "list"
       6  Move r5, r0
       7  Move r6, r4
       8  CallIntrinsic r0, GetIterator, (r5, r6)
       9  GetNamed r3, r0, "next"
      10  LoopHeader 31
      11  JumpIfFalse r1, @18
      12  GetNamed r4, r0, "length"
      13  LessThan r4, r2, r4
      14  JumpIfFalse r4, @41
      15  GetKeyed r4, r0, r2
      16  Increment r2, r2
      17  Jump @29
      18  CallMethod r4, r3, r0, ()
      19  TestReceiver r5, r4
      20  JumpIfTrue r5, @26
      21  LoadConstant r5, "Iterator result {} is not an object"
      22  Move r6, r5
      23  Move r7, r4
      24  CallIntrinsic r5, CreateTypeError, (r6, r7)
      25  Throw r5
      26  GetNamed r5, r4, "done"
      27  JumpIfTrue r5, @41
      28  GetNamed r4, r4, "value"
      29  Move r5, r4
      30  Call r6, a1, (r5)
      31  Jump @10
      32  Catch r5
      33  JumpIfFalse r1, @39
      34  Move r6, r0
      35  Move r7, r2
      36  CallIntrinsic r0, ArrayIteratorToClose, (r6, r7)
      37  TestUndefined r6, r0
      38  JumpIfTrue r6, @40
      39  CallIntrinsic r6, CloseIteratorQuietly, (r0)
      40  Rethrow r5
      41  LoadUndefined r0
      42  Return r0
          29..31 is handled by @32
    "#);
}

#[test]
fn flat_patterns() {
    let source = "function f(p, { x, y = 1 }) { const [a, b] = p; }";
    assert_snapshot!(listing(source), @r#"
    f: this=this a0=p a1=(argument 1) r0=x r1=y r2=a r3=b
       0  GetNamed r0, a1, "x"
       1  GetNamed r2, a1, "y"
       2  TestUndefined r3, r2
       3  JumpIfFalse r3, @5
       4  LoadSmi r2, 1
       5  Move r1, r2
       6  Move r4, a0
       7  TestPlainArray r5, r4
       8  JumpIfFalse r5, @13
       9  GetNamed r5, r4, "length"
      10  LoadSmi r6, 2
      11  LessThan r7, r5, r6
      12  JumpIfFalse r7, @16
      13  LoadConstant r5, "p"
      14  LoadSmi r6, 2
      15  CallIntrinsic r4, TakeValues, (r4, r5, r6)
      16  LoadSmi r5, 0
      17  GetKeyed r2, r4, r5
      18  LoadSmi r5, 1
      19  GetKeyed r3, r4, r5
      20  LoadUndefined r2
      21  Return r2
    "#);
}

#[test]
fn finally_is_emitted_once() {
    let source = "function f(g) { try { return g(); } finally { g(1); } }";
    assert_snapshot!(listing(source), @r"
    f: this=this a0=g r0=(finally reason) r1=(finally value)
       0  Call r2, a0, ()
       1  Move r1, r2
       2  LoadSmi r0, 0
       3  Jump @6
       4  Catch r1
       5  LoadSmi r0, 1
       6  LoadSmi r3, 1
       7  Call r2, a0, (r3)
       8  LoadSmi r2, 1
       9  StrictEqual r3, r0, r2
      10  JumpIfFalse r3, @12
      11  Throw r1
      12  Return r1
          0..2 is handled by @4
    ");
}

#[test]
fn a_derived_class() {
    let source = "class A extends B { #x = 1; constructor() { super(); this.y = this.#x; } }";
    assert_snapshot!(listing(source), @r#"
    A: this=this r0=new.target r1=(callee) r2=(context)
       0  LoadNewTarget r0
       1  TestUndefined r2, r0
       2  JumpIfFalse r2, @6
       3  LoadConstant r2, "Class constructor A cannot be invoked without 'new'"
       4  CallIntrinsic r2, CreateTypeError, (r2)
       5  Throw r2
       6  LoadContext r2
       7  LoadHole this
       8  LoadCallee r1
       9  GetPrototype r5, r1
      10  CreateThis r6, r5, r0
      11  Construct r7, r5, r6, r0, ()
      12  ConstructResult r5, r7, r6
      13  Move this, r5
      14  GetScoped r8, r2, 0, 1, true
      15  CallMethod r8, r8, r5, ()
      16  Move r4, r5
      17  GetScoped r5, r2, 0, 0, true
      18  GetKeyed r4, this, r5
      19  SetNamed this, "y", r4
      20  Return this
    (field initializer): this=this r0=(context)
       0  LoadContext r0
       1  GetScoped r1, r0, 0, 0, true
       2  LoadSmi r2, 1
       3  DefineKeyed this, r1, r2
       4  LoadUndefined r1
       5  Return r1
    "#);
}

#[test]
fn an_instruction_is_marked_at_its_own_expression() {
    let source = "function f(a, n) { a.total += 1 + n * n; return a.b.m(n); }";
    let function = &compile(source).functions[1];
    let marks = function
        .instructions
        .iter()
        .zip(&function.spans)
        .filter(|(instruction, _)| instruction.opcode() != Opcode::LoadSmi);
    let marks = marks.map(|(instruction, span)| {
        format!("{}: {}\n", instruction.opcode(), &source[span.start as usize..span.end as usize])
    });
    assert_snapshot!(marks.collect::<String>(), @r"
    GetNamed: a.total
    Multiply: n * n
    Add: 1 + n * n
    Add: a.total += 1 + n * n
    SetNamed: a.total += 1 + n * n
    GetNamed: a.b
    GetNamed: a.b.m
    CallMethod: a.b.m(n)
    Return: return a.b.m(n);
    ");
}

#[test]
fn functions_have_a_name_and_a_label() {
    let script =
        compile("const a = () => {}; P.prototype.b = function () {}; ({ get c() {} }); f(() => {});");
    let names: Vec<_> = script.functions.iter().map(|function| (&*function.name, &*function.label)).collect();
    assert_eq!(
        names,
        [("", "(top level)"), ("a", "a"), ("", "P.prototype.b"), ("get c", "get c"), ("", "(anonymous)")]
    );
}

#[test]
fn a_string_keeps_its_lone_surrogates() {
    let script = compile(r"throw '\ud83d\ufffd😀'");
    assert_eq!(script.functions[0].constants, [Constant::String(vec![0xd83d, 0xfffd, 0xd83d, 0xde00])]);
}
