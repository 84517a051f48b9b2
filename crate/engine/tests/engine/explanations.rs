//! Explanations name the condition that really failed. `tests/fuzz/explanations` checks the same on generated programs.

use bailout_engine::Report;
use bailout_engine::report::{Condition, Deopt, DifferenceKind, Remedy, TierStatus, ValueKind};

use crate::{assert_mentions, checked, row};

/// Trains `f` on each of the argument lists but the last, optimizes it, and calls it with that one.
#[track_caller]
fn provoked(before: &str, body: &str, calls: &[&str]) -> Report {
    let (last, training) = calls.split_last().unwrap();
    let first = training[0];
    let training: String = training.iter().map(|arguments| format!("f({arguments});")).collect();
    let source = format!(
        "{before}\nfunction f(x, y) {{ {body} }}\n{training} %OptimizeFunctionOnNextCall(f); f({first}); try {{ f({last}); }} catch {{}}"
    );
    let report = checked(&source, "{}");
    assert!(!report.deopts.is_empty(), "no deopt in {source}");
    report
}

#[track_caller]
fn deopt(body: &str, calls: &[&str]) -> Deopt {
    provoked("", body, calls).deopts.remove(0)
}

#[track_caller]
fn assert_omits(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(!text.contains(phrase), "{phrase:?} in {text:?}");
    }
}

#[test]
fn a_sum_that_outgrows_a_smi_is_told_the_limit_of_a_smi() {
    let report = checked("let sum = 0; for (let i = 0; i < 100000; i++) sum += i;", "{}");
    let deopt = &report.deopts[0];
    assert_mentions(
        &deopt.explanation,
        &["the variable `sum` had held only small integers", "1073767311", "the largest Smi is 1073741823"],
    );
    assert_omits(&deopt.explanation, &["32-bit"]);
    let condition = Condition::OneOf { kinds: vec![ValueKind::Smi], shapes: Vec::new() };
    assert_eq!(report.compilations[0].points[deopt.point as usize].condition, Some(condition));
}

#[test]
fn each_guard_gives_its_own_cause_and_values() {
    #[rustfmt::skip]
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("return x + y;", &["1, 2", "1, 1.5"], &["`y` is a small integer", "`y` was 1.5, which is not a whole number"]),
        ("return x + y;", &["1, 2", "-0, 1"], &["`x` was -0, which no integer can hold"]),
        ("return x + y;", &["'a', 'b'", "'a', {}"], &["`y` is a string", "`y` was `{}`"]),
        ("return x === y;", &["{}, null", "1, {}"], &["`x` is an object, null or undefined"]),
        ("return x === y;", &["'a', 'b'", "'a', ['a', 'b'].join('')"], &["internalized", "put together"]),
        ("return x / y;", &["4, 2", "5, 2"], &["a whole number", "`x` was 5 and `y` was 2, which gives 2.5"]),
        ("return x % y;", &["4, 3", "-4, 2"], &["never -0", "which gives -0"]),
        ("return (x >>> 0) + 1;", &["1", "-1"], &["signed 32-bit integer", "`x >>> 0` was 4294967295"]),
        ("x.a = y;", &["{ a: 1 }, 2", "{ a: 1 }, 4.5"], &["the field `a` had held only small integers", "4.5"]),
        ("x.push(y);", &["[1], 2", "[1], {}"], &["replaced the call of a built-in", "`y` is a small integer", "`y` was `{}`"]),
        ("return x[y];", &["[1, 2], 0", "[1, 2], 0.5"], &["only integer indices", "`y` was 0.5"]),
        ("return x[y];", &["[1, 2], 5", "[1, 2], -1"], &["no negative index", "the index was -1."]),
        ("return x[y];", &["[0.5, , 2], 0", "[0.5, , 2], 1"], &["`[ 0.5, <1 empty item>, 2 ]`, which has nothing at index 1"]),
        ("x[y] = 1;", &["[1], 1", "[1], 3"], &["right after its end", "the index was 3 and the length 1"]),
        ("return x[y];", &["{ ab: 1 }, 'ab'", "{ ab: 1 }, 'ba'"], &["only the key `'ab'`", "`y` was `'ba'`"]),
        ("for (const v of x) y = v;", &["[1]", "new Set()"], &["the iteration of `x`"]),
        ("for (let i = 0; i < 3; i++) x *= 2; return x;", &["1", "0.5"], &["enters the loop as", "`x` was 0.5"]),
        ("for (y in x);", &["{ a: 1 }", "[1]"], &["the object has no elements", "it was `[ 1 ]`"]),
        ("for (const k in x) y(x);", &["{ a: 1, b: 1 }, o => 0", "{ a: 1, b: 1 }, o => 1", "{ a: 1, b: 1 }, o => o.c = 1"], &["keeps its shape", "it had become `{ a: 1, b: 1, c: 1 }`"]),
        ("return y in x;", &["{ a: 1 }, 'a'", "{ b: 1 }, 'a'"], &["`x` has that shape again", "`x` was `{ b: 1 }`"]),
        ("return new Array(x);", &["1", "20000"], &["the length is from 0 to 16375", "it was 20000"]),
        ("return String.fromCodePoint(x);", &["65", "-1"], &["`x` is a code point", "it was -1"]),
        ("return x\n.a\n.b;", &["({ a: 1 }, { a: { b: 1 } })", "{ a: 1 }"], &["At `x.a.b`", "`x.a` was 1"]),
    ];
    for (body, calls, phrases) in cases {
        assert_mentions(&deopt(body, calls).explanation, phrases);
    }
}

#[test]
fn only_a_string_in_the_place_of_a_number_is_told_to_be_converted() {
    assert_mentions(&deopt("return x * 2;", &["1", "'1'"]).advice.unwrap(), &["`Number`"]);
    assert_eq!(deopt("return x.a;", &["{ a: 1 }", "'1'"]).advice, None);
}

#[test]
fn a_polymorphic_site_names_every_shape_that_it_accepts() {
    let training = ["{ a: 1 }", "{ b: 1, a: 1 }", "{ c: 1, d: 1, a: 1 }", "{ e: 1, g: 1, h: 1, a: 1 }"];
    let names = ["{a}", "{b, a}", "{c, d, a}", "{e, g, h, a}"];
    for count in 2..=4 {
        let report = provoked("", "return x.a;", &[&training[..count], &["{ z: 1, a: 1 }"]].concat());
        let deopt = &report.deopts[0];
        let properties =
            |id: &u32| report.shapes.iter().find(|shape| shape.id == *id).unwrap().properties.join(", ");
        let expected: Vec<String> =
            deopt.expected_shapes.iter().map(|id| format!("{{{}}}", properties(id))).collect();
        assert_eq!(expected, names[..count]);
        assert_mentions(&deopt.explanation, &names[..count]);
    }
}

#[test]
fn shapes_that_are_converted_or_stand_beside_strings_are_accepted_too() {
    assert_eq!(deopt("return x[0];", &["[1.5]", "[1]", "['a']"]).expected_shapes.len(), 2);
    let mixed = deopt("return x.length;", &["[1]", "'a'", "{ length: 1 }"]);
    assert_eq!((mixed.reason.as_str(), mixed.expected_shapes.len()), ("not a String", 1));
    assert_mentions(&mixed.explanation, &["or is a string"]);
}

#[test]
fn an_array_that_changes_after_it_was_to_be_converted_is_told_so() {
    let before = "function touch(a) { a[0] = 0.5; } %NeverOptimizeFunction(touch);";
    let body = "for (let i = 0; i < 2; i++) { touch(x); x[1] = y; }";
    let deopt = provoked(before, body, &["[0.5, 1], {}", "[0.5, 1], {}", "[1, 1], {}"]).deopts.remove(0);
    assert_eq!(deopt.shape_difference.unwrap().kind, DifferenceKind::ChangedInLoop);
    assert_mentions(&deopt.explanation, &["in front of the loop, but this array got it later"]);
}

#[test]
fn a_guard_in_an_inlined_built_in_stands_at_the_call_and_ends_the_inlining_there() {
    let body = "x.forEach(() => { x.length = y; });";
    let report = provoked("", body, &["[1, 2].slice(), 2", "[1, 2].slice(), 1"]);
    let deopt = &report.deopts[0];
    assert_eq!((&*deopt.function, deopt.range.line, deopt.remedy), ("f", 2, Some(Remedy::CallBuiltin)));
    assert_mentions(&deopt.explanation, &["the built-in `Array.prototype.forEach`", "the length 1"]);
    let frames = &report.compilations[0].points[deopt.point as usize].frames;
    assert_eq!(frames.iter().map(|frame| frame.builtin).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_hot_built_in_is_not_reported_as_the_programs_code() {
    let source = "const numbers = Array.from({ length: 3000 }, (_, index) => index * 7919 % 3001);
        for (const compare of [(a, b) => a - b, (a, b) => b - a]) numbers.sort(compare).map(String).map(Number);";
    let report = checked(source, "{}");
    assert!(
        report.deopts.is_empty() && report.functions.iter().all(|function| function.range.file.is_some())
    );
    assert!(report.statistics.optimized_ticks * 10 > report.statistics.ticks * 8, "{:?}", report.statistics);
}

#[test]
fn a_primitive_has_no_actual_shape() {
    for value in ["undefined", "null", "true", "1", "1.5", "'text'", "Symbol()"] {
        let deopt = deopt("return x.a;", &["{ a: 1 }", value]);
        assert_eq!((deopt.expected_shapes.len(), deopt.actual_shape), (1, None));
        assert_eq!(deopt.offending_value.as_deref(), Some(value));
        assert_mentions(&deopt.explanation, &[value, "which is not an object"]);
    }
}

#[test]
fn a_wrong_map_says_how_the_shapes_differ() {
    use DifferenceKind::*;
    for (other, kind, phrase) in [
        ("{ a: 1, b: 1.5 }", WidenedFields, "The field `b` had held only small integers"),
        ("{ b: 1, a: 1 }", Order, "another order"),
        ("{ a: 1, b: 1, c: 1 }", ExtraProperties, "It has `c`"),
        ("{ a: 1 }", MissingProperties, "It lacks `b`"),
        ("{ a: 1, c: 1 }", OtherProperties, "`c` where the expected shape has `b`"),
        ("Object.defineProperty({ a: 1 }, 'b', { get() {} })", Attributes, "getter or setter for `b`"),
        ("{ a: 1, get b() {} }", Dictionary, "hash table"),
        ("Object.freeze({ a: 1, b: 1 })", Extensibility, "frozen"),
        ("new class { a = 1; b = 1; }", Prototype, "prototype"),
        ("(o => (delete o.z, o))({ z: 1, a: 1, b: 1 })", Dictionary, "hash table"),
        ("[]", KindOfObject, "another kind of object"),
    ] {
        let deopt = deopt("return x.a;", &["{ a: 1, b: 1 }", other]);
        assert_eq!(deopt.shape_difference.unwrap().kind, kind, "for {other}");
        assert_mentions(&deopt.explanation, &[phrase]);
    }
}

#[test]
fn an_index_out_of_bounds_is_not_blamed_on_a_callee_or_a_shape() {
    let character = deopt("return x.charCodeAt(y);", &["'ab', 0", "'ab', 2"]);
    assert_mentions(&character.explanation, &["the index is inside `x`", "the index was 2 and the length 2"]);
    assert_omits(&character.explanation, &["had seen only"]);
    assert_eq!(character.remedy, Some(Remedy::SlowPath));

    let argument = deopt("'use strict'; return arguments[1];", &["1, 2", "1"]);
    assert_mentions(&argument.explanation, &["the index was 1, and `arguments` had no such element"]);
    assert_omits(&argument.explanation, &["shape"]);
    assert_mentions(&argument.advice.unwrap(), &["Test the index first"]);

    let shrunk = deopt("return x.some(() => { x.length = 0; });", &["[1, 2]", "[1, 2]"]);
    assert_mentions(&shrunk.explanation, &["the index was 1 and the length 0"]);
}

#[test]
fn a_function_that_is_inlined_without_a_guard_is_known_as_inlined() {
    let source = "function one() { return 1; }
        function f() { return one(); }
        f(); %OptimizeFunctionOnNextCall(f); f();";
    let report = checked(source, "{}");
    let (one, compilation) = (&report.functions[1], &report.compilations[0]);
    assert!(compilation.points.is_empty());
    assert_eq!((&one.inlined_into[..], compilation.inlined[0].function_id), (&[0][..], one.id));
    assert_mentions(&one.why, &["inlined", "`f`"]);
    assert_eq!(report.functions[2].status, TierStatus::Optimized);
}

#[test]
fn lazy_deopts_in_a_recursion_are_counted() {
    let before = "var k = 1; function set(y) { if (y) k = 2; return 0; } %NeverOptimizeFunction(set);";
    let report = provoked(before, "return x ? f(x - 1, y) + k : set(y);", &["2, 0", "6, 1"]);
    assert_eq!(report.deopts.len(), 7);
    for deopt in &report.deopts {
        assert_mentions(&deopt.explanation, &["the global `k` keeps its value", "7 calls were waiting"]);
        assert_omits(&deopt.explanation, &["once"]);
    }
}

#[test]
fn a_change_in_another_module_names_its_file() {
    let source = "import { raise } from './rates.js';
        function price(really) { raise(really); return rate; }
        price(false); %OptimizeFunctionOnNextCall(price); price(false); price(true);";
    let rates = "globalThis.rate = 2; export function raise(really) { if (really) rate = 3; } %NeverOptimizeFunction(raise);";
    let report = checked(source, &format!(r#"{{"files": {{"rates.js": "{rates}"}}}}"#));
    assert_mentions(&report.deopts[0].explanation, &["the global `rate` keeps", "on line 1 of ", "rates.js"]);
    assert_mentions(&report.compilations[0].assumptions.join("; "), &["the module variable `raise` keeps"]);
}

#[test]
fn a_guard_is_counted_in_every_caller_that_inlined_it() {
    let source = "function square(n) { return n * n; }
        const [f, g] = [(n) => square(n), (n) => square(n)];
        for (const caller of [f, g]) { caller(2); %OptimizeFunctionOnNextCall(caller); caller(2); }
        f(1e5); g(1e5);";
    assert_mentions(&checked(source, "{}").deopts[0].explanation, &["This guard failed 2 times"]);
}

#[test]
fn a_saved_operand_is_not_taken_for_the_result() {
    let product = deopt("return x * (x = y);", &["2, 3", "100000, 200000"]);
    assert_eq!((&*row(&product, 0, "(old x)").value, &*row(&product, 0, "x").value), ("100000", "200000"));
    assert_mentions(
        &product.explanation,
        &["the old `x` was 100000 and `x` was 200000, which gives 20000000000"],
    );
    assert!(product.frames[0].values.iter().all(|row| row.name != "x * (x = y)"));

    let source = "function* g(n) { return n * 2 + (yield) * n; }
        for (const n of [1, 2]) { const steps = g(n); steps.next(); steps.next(n); } %OptimizeFunctionOnNextCall(g);
        const steps = g(1e5); steps.next(); steps.next(3e5);";
    let resumed = &checked(source, "{}").deopts[0];
    assert_eq!((&*row(resumed, 0, "n * 2").value, &*row(resumed, 0, "yield").value), ("200000", "300000"));

    let literal = deopt("return { p: x, q: y * y };", &["1, 2", "1, 1e5"]);
    assert_eq!(row(&literal, 0, "(new object)").value, "{ p: 1 }");
}

/// Under V8's budget the two loads share a cache, but the code that ends the allowance was made before that.
#[test]
fn a_remedy_goes_by_the_feedback_that_the_next_code_was_made_from() {
    let source = format!(
        "function f(x, y) {{ if (y) return x.a; let t = 0; {} return x.a + t; }}
        for (const x of [{{ a: 1, b: 1 }}, {{ a: 1, c: 1 }}, {{ a: 1, d: 1 }}]) f(x, true);
        f({{ a: 1 }}, false);
        for (let round = 0; round < 2; round++) {{ %OptimizeFunctionOnNextCall(f); f({{ e: 1, a: 1 }}, false); }}",
        "t ^= 1;".repeat(300)
    );
    let deopt = checked(&source, "{}").deopts.remove(0);
    assert_eq!((deopt.successor, deopt.remedy), (Some(1), Some(Remedy::MoreShapes)));
}
