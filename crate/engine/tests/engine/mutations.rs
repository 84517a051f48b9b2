//! Tests the checker by mutation: a wrong value of each kind, in each place, must be found and named.
//!
//! With `no-overflow-check`, `pick(right, wrong)` gives `wrong` in the optimized run alone. Both runs
//! make both values, take the same ticks and print nothing, so only the state can tell them apart.

use bailout_engine::Report;
use bailout_engine::report::{Status, ValueCheck, Verdict};

use crate::{assert_mentions, checked, row, run};

const BUG: &str = r#"{"bugs": ["no-overflow-check"]}"#;
const PRELUDE: &str = "function square(n) { return n * n; }
    function pick(right, wrong) { return square(100000) === 1e10 ? right : wrong; }
    %NeverOptimizeFunction(pick);
    square(2); square(3); %OptimizeFunctionOnNextCall(square);
    function fresh() { return function () {}; }
    function* twice() { yield; yield; }
    function hold(x, n) { const next = n + 1; return x === next; }
    hold(0, 1); hold({}, 2); hold('', 2); %OptimizeFunctionOnNextCall(hold);";

/// The arguments of `pick`; then what differs if the result is `x`, and what each run has there.
const KINDS: &[(&str, [&str; 3])] = &[
    ("1, 2", ["`x`", "1", "2"]),
    ("0, -0", ["`x`", "0", "-0"]),
    ("0.1 + 0.2, 0.3", ["`x`", "0.30000000000000004", "0.3"]),
    ("2 ** 32 - 1, -1", ["`x`", "4294967295", "-1"]),
    ("NaN, undefined", ["`x`", "NaN", "undefined"]),
    ("null, undefined", ["`x`", "null", "undefined"]),
    ("1n, 1", ["`x`", "1n", "1"]),
    ("2n ** 70n, 2n ** 71n", ["`x`", "a BigInt", "a BigInt"]),
    ("true, 1", ["`x`", "true", "1"]),
    ("'1', 1", ["`x`", "'1'", "1"]),
    (r"'\ud800', '\ud801'", ["`x`", r"'\ud800'", r"'\ud801'"]),
    ("'a'.repeat(9000) + 'b', 'a'.repeat(9000) + 'c'", ["`x`", "aab'", "aac'"]),
    ("Symbol('a'), Symbol('b')", ["`x`", "Symbol(a)", "Symbol(b)"]),
    ("Symbol(), Symbol('')", ["`x.[[Description]]`", "undefined", "''"]),
    ("new Proxy({}, {}), {}", ["`x`", "a proxy", "an object"]),
    ("new WeakRef([1]), new WeakRef([2])", ["`x.[[WeakRefTarget]][0]`", "1", "2"]),
    ("{}, []", ["`x`", "an object", "an array"]),
    ("{}, 1", ["`x`", "an object", "1"]),
    ("{ a: undefined }, {}", ["`x.a`", "undefined", "(missing)"]),
    ("{}, { 'a b': 1 }", ["`x[\"a b\"]`", "(missing)", "1"]),
    ("{ a: 1, b: 1 }, { b: 1, a: 1 }", ["the order of the keys of `x`", "\"a\"", "\"b\""]),
    ("{ [Symbol('a')]: 1 }, { [Symbol('b')]: 1 }", ["`x[Symbol(a)]`", "1", "(missing)"]),
    ("{ a: 1 }, { get a() { return 1; } }", ["`x.a`", "1", "a getter or setter"]),
    (
        "{ a: 1 }, Object.defineProperty({ a: 1 }, 'a', { enumerable: false })",
        ["the attributes of `x.a`", "enumerable: true", "enumerable: false"],
    ),
    (
        "[1], Object.defineProperty([1], 0, { writable: false })",
        ["the attributes of `x[0]`", "writable: true", "writable: false"],
    ),
    (
        "[], Object.defineProperty([], 'length', { writable: false })",
        ["the attributes of `x.length`", "writable: true", "writable: false"],
    ),
    ("{}, Object.preventExtensions({})", ["`Object.isExtensible(x)`", "true", "false"]),
    ("{}, Object.create(null)", ["`x.__proto__`", "object", "null"]),
    ("[undefined], [,]", ["`x[0]`", "undefined", "(missing)"]),
    ("[1.5, NaN], [1.5, ,]", ["`x[1]`", "NaN", "(missing)"]),
    ("new Array(2), new Array(3)", ["`x.length`", "2", "3"]),
    ("[{}, {}], new Array(2).fill({})", ["`x[1]`", "another one", "the same one as"]),
    (
        "...((a, b) => (a.a = a, b.a = { a: b }, [a, b]))({}, {})",
        ["`x.a`", "the same one as x", "another one"],
    ),
    ("function f() {}, function f() {}", ["`x.[[Code]]`", "f at byte", "f at byte"]),
    ("...[1, 2].map((n) => () => n)", ["`x.[[Scope]]", "1", "2"]),
    (
        "...[0, 1].map((n) => { const f = () => {}; if (n) delete f.name; return f; })",
        ["`x.name`", "'f'", "(missing)"],
    ),
    ("new Map([[1, 0]]), new Map([[2, 0]])", ["`x.get(1)`", "0", "(missing)"]),
    ("new Map([[1, 0], [2, 0]]), new Map([[2, 0], [1, 0]])", ["the order of the keys of `x`", "1", "2"]),
    ("new Set([1, 2]), new Set([2, 1])", ["`[...x][0]`", "1", "2"]),
    ("...((k) => [[k, new WeakSet([k])], [k, new WeakSet()]])({})", ["`x[1].has(x[0])`", "true", "false"]),
    ("new Date(1), new Date(2)", ["`x.[[DateValue]]`", "1", "2"]),
    ("Object(1), Object(2)", ["`x.[[PrimitiveValue]]`", "1", "2"]),
    ("...['a', 'b'].map((message) => new Error(message))", ["`x.stack`", "Error: a", "Error: b"]),
    ("Int32Array.of(0, -1), Int32Array.of(0, -2)", ["`x[1]`", "-1", "-2"]),
    ("Int32Array.of(0xffc00000), Int32Array.of(0x7fc00000)", ["`x[0]`", "-4194304", "2143289344"]),
    ("Float64Array.of(0), Float64Array.of(-0)", ["`x[0]`", "0", "-0"]),
    ("new Int8Array(1), new Uint8Array(1)", ["`x.[[ElementType]]`", "Int8", "Uint8"]),
    ("...[0, 1].map((n) => new Int8Array(4).subarray(n, n + 1))", ["`x.[[ByteOffset]]`", "0", "1"]),
    ("...[1, 2].map((n) => Int8Array.of(0, n).subarray(0, 1))", ["byte 1 of `x.[[Buffer]]`", "1", "2"]),
    ("Int8Array.of(1).buffer, Int8Array.of(2).buffer", ["byte 0 of `x`", "1", "2"]),
    ("...[0, 1].map((n) => new DataView(new ArrayBuffer(4), n))", ["`x.[[ByteOffset]]`", "0", "1"]),
    (
        "...[0, 1].map((n) => { const i = [7, 7].values(); if (n) i.next(); return i; })",
        ["`x.$index`", "0", "1"],
    ),
    (
        "...[0, 1].map((n) => { const i = 'aa'[Symbol.iterator](); if (n) i.next(); return i; })",
        ["`x.[[NextIndex]]`", "0", "1"],
    ),
    (
        "...[0, 1].map((n) => { const i = new Set([7, 8]).keys(); if (n) i.next(); return i; })",
        ["`x.[[EntriesPassed]]`", "0", "1"],
    ),
    ("/a/, /b/", ["`x.[[OriginalSource]]`", "'a'", "'b'"]),
    ("/a/g, /a/y", ["`x.[[OriginalFlags]]`", "'g'", "'y'"]),
    ("/a/g, ((r) => (r.test('a'), r))(/a/g)", ["`x.lastIndex`", "0", "1"]),
    ("'ab'.matchAll(/a/g), 'ac'.matchAll(/a/g)", ["`x.[[IteratedString]]`", "'ab'", "'ac'"]),
    ("Promise.resolve(1), new Promise(() => {})", ["`x.[[PromiseValue]]`", "1", "(missing)"]),
    (
        "...[0, 1].map((n) => { const i = twice(); i.next(); if (n) i.next(); return i; })",
        ["`x.[[GeneratorState]][0]`", "", ""],
    ),
    ("new Map().keys(), new Map().values()", ["`x.[[Yields]]`", "0", "1"]),
];

/// An expression that keeps `v`, and the way to that from its result `x`.
const PLACES: &[(&str, &str)] = &[
    ("v", "x"),
    ("{ a: { b: [0, v] } }", "x.a.b[1]"),
    ("Object.assign(new Array(500).fill(0), { 499: v })", "x[499]"),
    ("Object.assign([], { 9000: v })", "x[9000]"),
    ("Object.assign([], { name: v })", "x.name"),
    ("{ 7: v }", "x[7]"),
    ("{ ...Object.fromEntries(Array.from({ length: 200 }, (_, i) => ['k' + i, i])), last: v }", "x.last"),
    ("{ [Symbol('s')]: v }", "x[Symbol(s)]"),
    ("Object.defineProperty({}, 'hidden', { value: v })", "x.hidden"),
    ("Object.create({ inherited: v })", "x.__proto__.inherited"),
    ("{ get a() { return v; } }", "x.a.[[Get]].[[Scope]][0]"),
    ("{ set a(_) { v; } }", "x.a.[[Set]].[[Scope]][0]"),
    ("new (class { #secret; constructor(s) { this.#secret = s; } })(v)", "x.#secret"),
    ("((c) => (c.set(v), c))(class { static #s; static set(s) { this.#s = s; } })", "x.#s"),
    ("() => v", "x.[[Scope]][0]"),
    ("((inner) => () => [inner, v])(0)", "x.[[Scope]].[[Outer]][0]"),
    ("Object.assign(fresh(), { own: v })", "x.own"),
    ("Object.assign(fresh().prototype, { shared: v }).constructor", "x.prototype.shared"),
    ("Math.max.bind(null, 0, v)", "x.[[Bound]][3]"),
    ("Math.max.bind(v)", "x.[[Bound]][1]"),
    ("(function () { return arguments; })(0, v)", "x[1]"),
    ("(function (a, b) { a = b; b = 0; return arguments; })(0, v)", "x[0]"),
    ("new Map([['k', v]])", "x.get(\"k\")"),
    ("new Map([[{ a: v }, 0]])", "x.[[Key]].a"),
    ("new Set(['first', v])", "[...x][1]"),
    ("((k) => [k, new WeakMap([[k, v]])])({})", "x[1].get(x[0])"),
    ("((k) => [new WeakMap([[k, v]]), [[k]]])({})", "x[0].get(x[1][0][0])"),
    ("((k, j) => [new WeakMap([[j, v], [k, j]]), k])({}, {})", "x[0].get(x[0].get(x[1]))"),
    ("Promise.resolve(v)", "x.[[PromiseValue]]"),
    ("(function* (kept) { yield; return kept; })(v)", "x.[[GeneratorState]][4]"),
    ("(async function* (kept) { yield; return kept; })(v)", "x.[[GeneratorState]][4]"),
    ("Object.assign(/a/, { lastIndex: v })", "x.lastIndex"),
    ("[v].values()", "x.$array[0]"),
    ("new Map([[0, v]]).entries()", "x.[[Collection]].get(0)"),
    ("new Error('', { cause: v })", "x.cause"),
    ("Object.assign(new Date(0), { own: v })", "x.own"),
    ("Object.assign(Object('text'), { own: v })", "x.own"),
    ("((a) => (a.buffer.own = v, a))(new Int8Array(1))", "x.[[Buffer]].own"),
];

/// Returns what differs, and the interpreter's and the optimized run's version of it.
#[track_caller]
fn caught(source: &str) -> (Report, [String; 3]) {
    let report = run(&format!("{PRELUDE}\n{source}"), BUG);
    let Verdict::Mismatch { what, expected, actual, .. } = report.verdict.clone() else {
        panic!("{source}: {:?} {:?}", report.verdict, report.error)
    };
    assert_eq!((report.status, &report.error), (Status::Mismatch, &None), "{source}");
    (report, [what, expected, actual])
}

/// Passes though `pick` goes wrong, and returns what the check left out.
#[track_caller]
fn passed(source: &str) -> Option<String> {
    let report = checked(&format!("{PRELUDE}\n{source}"), BUG);
    let Verdict::Passed { partial, .. } = report.verdict else { unreachable!() };
    partial
}

fn value(place: &str, kind: &str) -> String {
    format!("((v) => ({place}))(pick({kind}))")
}

/// The value is left in a global, or is only ever in a rebuilt frame. With the end of `what` for each.
fn programs(value: &str) -> [(String, &'static str); 2] {
    [
        (format!("const x = {value};"), " at the end of the run"),
        (format!("hold({value}, 0.5);"), " in the frame of `hold`"),
    ]
}

#[test]
fn a_wrong_number_in_a_map_is_caught() {
    let source = r#"function sq(n) { return n * n; }
        sq(2); sq(3); %OptimizeFunctionOnNextCall(sq);
        const m = new Map(); m.set("k", sq(100000));"#;
    checked(source, "{}");
    let (what, expected, actual) =
        ("`m.get(\"k\")` at the end of the run".into(), "10000000000".into(), "1410065408".into());
    let report = run(source, BUG);
    assert_eq!(
        (report.status, report.verdict),
        (Status::Mismatch, Verdict::Mismatch { what, expected, actual, row: None })
    );
}

#[test]
fn each_kind_of_difference_is_named() {
    for (kind, [place, right, wrong]) in KINDS {
        for (source, when) in programs(&value("v", kind)) {
            let (_, [what, expected, actual]) = caught(&source);
            let is_named = what.starts_with(place)
                && what.ends_with(when)
                && expected.contains(right)
                && actual.contains(wrong);
            assert!(is_named, "{source}: {what}: {expected}, {actual}");
        }
    }
}

#[test]
fn each_place_is_named() {
    for (place, path) in PLACES {
        for (source, when) in programs(&value(place, "1, 2")) {
            assert_eq!(caught(&source).1, [format!("`{path}`{when}"), "1".into(), "2".into()], "{source}");
        }
    }
}

#[test]
fn each_kind_is_caught_in_each_place() {
    for (row, (kind, _)) in KINDS.iter().enumerate() {
        for (column, (place, _)) in PLACES.iter().enumerate() {
            if place.contains("Set") && *kind == "0, -0" {
                continue;
            }
            // The two programs take turns, so that each meets every kind and every place.
            let (source, when) = &programs(&value(place, kind))[(row + column) % 2];
            let (_, [what, ..]) = caught(source);
            assert!(what.ends_with(when), "{source}: {what}");
        }
    }
}

#[test]
fn no_kind_and_no_place_is_a_mismatch_by_itself() {
    let kinds = KINDS.iter().map(|(kind, _)| format!("[{kind}]"));
    for value in kinds.chain(PLACES.iter().map(|(place, _)| value(place, "1, 1"))) {
        passed(&format!("const x = {value}; hold(x, 0.5);"));
    }
}

#[test]
fn what_a_program_cannot_tell_apart_is_the_same() {
    for pair in [
        "1, 0.5 + 0.5",
        "0 / 0, -(0 / 0)",
        "Float64Array.of(NaN), Float64Array.of(-NaN)",
        "Float32Array.of(NaN), Float32Array.of(-NaN)",
        "'a'.repeat(40), 'a'.repeat(20) + 'a'.repeat(20)",
        "[1, 2], Object.assign([0.5, {}], [1, 2])",
        "[1, 2], ((a) => (a[1e6] = 0, a.length = 2, a))([1, 2])",
        "{ a: 1 }, ((o) => (delete o.b, o))({ b: 0, a: 1 })",
        "new WeakMap([[{}, 1]]), new WeakMap()",
    ] {
        passed(&format!("const x = pick({pair}); hold(x, 0.5);"));
    }
}

#[test]
fn a_function_is_the_same_before_and_after_it_gets_its_properties() {
    for function in [
        "function f(a, b) {}",
        "(a) => {}",
        "({ m(a = 1) {} }).m",
        "class C {}",
        "function* () {}",
        "async function () {}",
        "async function* () {}",
        "Math.max.bind()",
    ] {
        let make = format!("(used) => {{ const f = {function}; if (used) f.name; return f; }}");
        passed(&format!("const x = pick(...[false, true].map({make})); hold(x, 0.5);"));
    }
    passed("if (pick(false, true)) Math.max.name; hold(Math.max, 0.5);");
}

#[test]
fn every_way_from_the_globals_is_followed() {
    for (source, path) in [
        ("var x = pick(1, 2);", "x"),
        ("let x; x = pick(1, 2);", "x"),
        ("x = pick(1, 2);", "x"),
        ("globalThis[3] = pick(1, 2);", "globalThis[3]"),
        ("class X { static y = pick(1, 2); }", "X.y"),
        ("Array.prototype.x = pick(1, 2);", ".x"),
        ("Function('v', 'x = v')(pick(1, 2));", "x"),
        ("Math.max.x = pick(1, 2);", "Math.max.x"),
        ("Object.getPrototypeOf(new Map().keys()).x = pick(1, 2);", ".x"),
        ("Object.getPrototypeOf([].keys()).x = pick(1, 2);", ".x"),
    ] {
        let (_, [what, expected, actual]) = caught(source);
        assert_mentions(&what, &[&format!("{path}` at the end")]);
        assert_eq!([expected, actual], ["1", "2"]);
    }
    assert_mentions(&caught("pick(() => 0, () => Math.random()).call();").1[0], &["Math.random"]);
}

#[test]
fn what_only_the_runtime_still_holds_is_compared() {
    for source in [
        "setTimeout((kept) => {}, 10, pick(1, 2)).unref();",
        "{ const kept = pick(1, 2); process.on('never', () => kept); }",
        "const never = new Promise(() => {}); (async (kept) => { await never; return kept; })(pick(1, 2));",
        "const never = new Promise(() => {}); Promise.all([pick(1, 2), never]);",
        "const f = (function () { eval('var kept = pick(1, 2)'); return () => kept; })();",
        "with ({ kept: pick(1, 2) }) var f = () => kept;",
        "console.time(pick('a', 'b'));",
        "/./.test(pick('a', 'b'));",
    ] {
        assert_mentions(&caught(source).1[0], &["at the end of the run"]);
        checked(&format!("{PRELUDE} {source}"), "{}");
    }
}

#[test]
fn the_variables_and_exports_of_every_module_are_compared() {
    for (name, text) in [
        ("a.mjs", "let kept = globalThis.choose(1, 2); export const read = () => kept;"),
        ("a.cjs", "exports.kept = choose(1, 2);"),
    ] {
        let files =
            serde_json::json!({ "prelude.cjs": format!("{PRELUDE} globalThis.choose = pick;"), name: text });
        let source = format!("import './prelude.cjs'; import './{name}'; let kept = 0;");
        let options =
            serde_json::json!({ "main": "main.mjs", "files": files, "bugs": ["no-overflow-check"] });
        let report = run(&source, &options.to_string());
        let Verdict::Mismatch { what, .. } = report.verdict else {
            panic!("{:?} {:?}", report.verdict, report.error)
        };
        assert_mentions(&what, &["kept` at the end of the run"]);
    }
}

/// Each is optimized, suspends with `x` live, and deoptimizes once it has been resumed.
const RESUMED: &[&str] = &[
    "function* f(x, n) { yield; const next = n + 1; yield x === next; }
    function drive(x, n) { const i = f(x, n); i.next(); i.next(); }",
    "async function f(x, n) { await 0; const next = n + 1; return x === next; }
    const drive = f;",
    "async function* f(x, n) { yield; const next = n + 1; yield x === next; }
    async function drive(x, n) { for await (const _ of f(x, n)); }",
    "function* f(x, n) { try { yield; } catch { const next = n + 1; yield x === next; } }
    function drive(x, n) { const i = f(x, n); i.next(); i.throw(); }",
];

#[test]
fn a_wrong_value_is_caught_in_a_frame_that_was_resumed() {
    for functions in RESUMED {
        let source = |kind: &str| {
            format!(
                "{functions} (async () => {{ for (const x of [0, {{}}, '']) await drive(x, 1);
                %OptimizeFunctionOnNextCall(f); await drive([pick({kind})], 0.5); }})();"
            )
        };
        let (report, [what, expected, actual]) = caught(&source("1, 2"));
        assert_mentions(&what, &["[0]` in the frame of `f`"]);
        assert_eq!(
            (row(&report.deopts[0], 0, "x").check, &*expected, &*actual),
            (ValueCheck::Mismatch, "1", "2")
        );
        assert_eq!(passed(&source("1, 1")), None);
    }
}

#[test]
fn the_inside_of_an_uncaught_exception_is_compared() {
    let report = run(&format!("{PRELUDE} throw new Error('same', {{ cause: pick(1, 2) }});"), BUG);
    let Verdict::Mismatch { what, .. } = report.verdict else { panic!("{:?}", report.verdict) };
    assert_eq!(what, "`(the uncaught exception).cause` at the end of the run");
}

#[test]
fn the_final_state_is_compared_at_any_depth_and_length() {
    let list = "let x = { value: pick(1, 2) }; for (let i = 0; i < 300000; i++) x = { next: x };";
    assert_eq!(
        caught(list).1[0],
        "`x.next.next.next … 299993 more steps … .next.next.next.next.value` at the end of the run"
    );
    for (source, path) in [
        ("const x = new Array(1e6).fill(0); x[999999] = pick(1, 2);", "`x[999999]`"),
        ("const x = []; x[4e9] = pick(1, 2);", "`x[4000000000]`"),
        ("const x = new Int16Array(4e6); x[3999999] = pick(1, 2);", "`x[3999999]`"),
        (
            "const x = new Map(); for (let i = 0; i < 2e5; i++) x.set(i, 0); x.set('k', pick(1, 2));",
            "`x.get(\"k\")`",
        ),
    ] {
        assert_mentions(&caught(source).1[0], &[path]);
    }
}

#[test]
fn strings_longer_than_the_heap_are_compared() {
    let prefixes = |middle: &str| {
        format!("const x = ['']; for (let i = 0; i < 1e5; i++) x.push(x[i] + (i === 9e4 ? {middle} : 'ab'));")
    };
    assert_mentions(&caught(&prefixes("pick('ab', 'ba')")).1[0], &["`x[90001]`"]);
    passed(&(prefixes("'ab'") + "if (pick(false, true)) x[95000].charCodeAt(5);"));
    let slices =
        "const text = 'abc'.repeat(1e5), x = []; for (let i = 0; i < 1e5; i++) x.push(text.slice(i));";
    assert_mentions(
        &caught(&format!("{slices} x.push(text.slice(pick(1, 2), pick(9001, 9002)));")).1[0],
        &["`x[100000]`"],
    );
    passed(&format!("{slices} x.push(pick(text.slice(67, 967), 'bca'.repeat(300)));"));
    let doubled = "let x = 'a'; for (let i = 0; i < 27; i++) x += x; x = x + pick('b', 'c') + x;";
    assert_mentions(&caught(doubled).1[1], &["a string of 268435457 characters"]);
}

#[test]
fn a_different_number_of_ticks_is_caught() {
    let (_, [what, expected, actual]) = caught("for (let i = pick(0, 1); i < 3; i++);");
    assert_eq!(what, "the number of calls and loop iterations");
    assert_eq!(expected.parse::<u64>().unwrap(), actual.parse::<u64>().unwrap() + 1);
}

#[test]
fn a_long_line_of_output_is_shown_where_it_differs() {
    let (_, [what, expected, actual]) =
        caught("print('a'); print('x'.repeat(5000) + pick(1, 2) + 'y'.repeat(5000));");
    assert_eq!(what, "line 2 of the output");
    assert_mentions(&expected, &["…x", "x1y", "y…"]);
    assert_mentions(&actual, &["x2y"]);
}

#[test]
fn output_past_its_limit_is_compared_by_the_thousand_lines() {
    let (_, [what, ..]) = caught("print('x'.repeat(5e6)); print('\\n'.repeat(2500) + pick(1, 2));");
    assert_mentions(&what, &["lines 2001 to 3000 of the output"]);
}

#[test]
fn every_row_that_leads_to_a_wrong_value_is_marked() {
    let (report, _) = caught(
        "function three(a, b, c, n) { const next = n + 1; return [a, b, c, next]; }
        three(0, 0, 0, 1); three(0, 0, 0, 2); %OptimizeFunctionOnNextCall(three);
        { const wrong = [pick(1, 2)]; three(wrong, [0], { wrong }, 0.5); }",
    );
    let checks = ["a", "b", "c", "n"].map(|name| row(&report.deopts[0], 0, name).check);
    assert_eq!(checks, [ValueCheck::Mismatch, ValueCheck::Passed, ValueCheck::Mismatch, ValueCheck::Passed]);
}

#[test]
fn a_budget_that_cuts_a_frame_short_is_in_the_verdict() {
    let array = |length| {
        format!("{{ const x = new Array({length}).fill(0); x[{length} - 1] = pick(1, 2); hold(x, 0.5); }}")
    };
    assert_mentions(&caught(&array(100_000)).1[0], &["`x[99999]` in the frame"]);
    assert_mentions(&passed(&array(200_000)).unwrap(), &["at 1 deopt", "only the nearest"]);
    assert_eq!(passed("hold([1, 2, 3], 0.5);"), None);
    let beside = "hold({ long: new Array(1e6).fill(0), short: [pick(1, 2)] }, 0.5);";
    assert_mentions(&caught(beside).1[0], &["`x.short[0]`"]);
}

#[test]
fn a_large_weak_map_in_a_frame_is_asked_about_each_key() {
    let source = "{ const keys = Array.from({ length: 2e5 }, () => ({})), map = new WeakMap();
        for (const key of keys) map.set(key, 0);
        map.set(keys[7], pick(1, 2));
        hold(ORDER, 0.5); }";
    assert_mentions(&caught(&source.replace("ORDER", "[keys[7], map]")).1[0], &["`x[1].get(x[0])`"]);
    assert_mentions(&caught(&source.replace("ORDER", "[map, keys[7]]")).1[0], &["`x[0].get(x[1])`"]);
}

#[test]
fn many_deopts_beside_a_large_object_pass_in_part() {
    let source = "function f(a, o) { return (a + o.k1) | 0; }
        let o = {}, t = 0;
        for (let i = 0; i < 50000; i++) o['k' + i] = i;
        for (let i = 0; i < 50000; i++) t = f(t, o);
        console.log(t);";
    let report = checked(source, r#"{"deoptEvery": 2}"#);
    assert_eq!(report.output, "50000\n");
    assert!(
        matches!(report.verdict, Verdict::Passed { frames: 10_000.., partial: Some(_) }),
        "{:?}",
        report.verdict
    );
}

#[test]
fn holes_count_against_the_budget_and_dead_weak_entries_do_not() {
    assert!(passed("hold([new Array(1e5), new Array(1e5)], 0.5);").is_some());
    let filled = "const x = new WeakMap(); for (let i = 0; i < 3e4; i++) x.set({}, i); hold(x, 0.5);";
    assert_eq!(passed(filled), None);
}

#[test]
fn a_stack_overflow_hides_no_earlier_wrong_frame() {
    let source = "hold(pick(1, 2), 0.5); try { (function down() { down(); })(); } catch {}";
    assert_mentions(&caught(source).1[0], &["in the frame of `hold`"]);
}
