//! What code relies on without a guard, and what is reported when that ends.

use bailout_engine::Report;

use crate::{assert_mentions, checked, reasons};

/// Optimizes `f`, which `call` calls, and then makes the change on line 3.
fn after(definitions: &str, call: &str, change: &str) -> Report {
    checked(
        &format!("{definitions}\n{call}; {call}; %OptimizeFunctionOnNextCall(f); {call};\n{change}"),
        "{}",
    )
}

#[rustfmt::skip]
const CHANGES: &[(&str, &str, &str, &str, &str)] = &[
    ("const o = { n: 1 }; function f() { return o.n; }", "f()", "o.n = 1", "constant field changed", "keeps its first value"),
    ("const o = { n: 1 }; o.n = 2; function f(p) { return p.n; }", "f(o)", "o.n = 'two'", "field representation changed", "the same kind of value"),
    ("const o = { at: { x: 1 } }; function f(p) { return p.at.x; }", "f(o)", "({ at: { y: 1 } })", "field type changed", "objects of one shape"),
    ("const o = { at: { x: 1 } }; function f(p) { return p.at.x; }", "f(o)", "o.at.y = 1", "stable map changed", "keeps that shape"),
    ("const o = { n: 1 }; function f() { return o.n; }", "f()", "Object.freeze(o)", "stable map changed", "keeps that shape"),
    ("var o = { n: 1 }; o = { n: 2 }; function f() { return o; }", "f()", "o = null", "global changed", "objects of one shape"),
    ("class A { m() {} } function f(a) { a.m(); }", "f(new A())", "A.prototype.n = 1", "property changed", "no property of `A.prototype` is added"),
    ("function f() { return [1]; } const first = f();", "f()", "first.push(0.5)", "allocation site changed", "arrays made at `[1]`"),
    ("function f() { return new Array(2); } const first = f();", "f()", "first[0] = 'a'", "allocation site changed", "`new Array(2)`"),
    ("function f(list) { return list.slice(); }", "f([1])", "[].constructor = Array", "property changed", "`constructor`"),
    ("function f(o) { return o.n; } function make() { const o = {}; o.n = 1; f(o); }", "make()", "gc(); gc(); gc()", "weak objects", "goes on using shape"),
];

#[test]
fn idle_code_is_invalidated_by_the_line_that_ends_its_assumption() {
    for &(definitions, call, change, reason, assumed) in CHANGES {
        let report = after(definitions, call, change);
        let compilation = &report.compilations[0];
        let invalidation =
            compilation.invalidation.as_ref().unwrap_or_else(|| panic!("{change} ends nothing"));
        assert_eq!((invalidation.reason.as_str(), invalidation.range.unwrap().line), (reason, 3), "{change}");
        let assumption = invalidation.assumption.as_ref().unwrap();
        assert_mentions(assumption, &[assumed]);
        assert!(reason == "weak objects" || compilation.assumptions.contains(assumption), "{change}");
        assert!(report.deopts.is_empty());
    }
}

#[test]
fn running_code_deoptimizes_lazily_and_reads_the_new_value() {
    let report = after(
        "const o = { n: 0.5 }; function set(n) { if (n) o.n = n; } %NeverOptimizeFunction(set); function f(n) { const old = o.n; set(n); return [old, o.n]; }",
        "f(0)",
        "console.log(f(1.5))",
    );
    assert_eq!(
        (report.output.as_str(), reasons(&report)),
        ("[ 0.5, 1.5 ]\n", vec!["constant field changed"])
    );
}

#[test]
fn running_code_keeps_its_shapes_alive() {
    let report = after(
        "function make() { const o = {}; o.n = 1; return o; } %NeverOptimizeFunction(make);
        function f(times) { const n = make().n; collect(times); return n; }
        function collect(times) { while (times--) gc(); } %NeverOptimizeFunction(collect);",
        "f(0)",
        "f(4); console.log(%ActiveTierIsTurbofan(f))",
    );
    assert_eq!(report.output, "true\n");
}

#[test]
fn a_stored_value_is_checked_against_what_its_field_has_held() {
    for (held, stored, reason, words) in [
        ("{ x: 1 }", "{ y: 1 }", "wrong map", "the field `n` had held only objects of one shape"),
        ("'text'", "1", "Smi", "`value` is something other than a small integer"),
        ("0.5", "null", "not a heap number", "the field `n` had held only numbers"),
    ] {
        let definitions = format!("const o = {{ n: {held} }}; function f(o, value) {{ o.n = value; }}");
        let report = after(&definitions, &format!("f(o, {held})"), &format!("f(o, {stored})"));
        assert_eq!(reasons(&report), [reason]);
        assert_mentions(&report.deopts[0].explanation, &[words]);
    }
}

#[test]
fn storing_a_double_does_not_allocate() {
    let source = "const body = { x: 0.5 };
        function f(body) { for (let i = 0; i < 600000; i++) body.x += 0.25; }
        f(body); console.log(body.x);";
    let report = checked(source, "{}");
    assert_eq!((report.output.as_str(), report.statistics.collections), ("150000.5\n", 0));
}
