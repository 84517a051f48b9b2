use crate::{compile, refusal};
use bailout_bytecode::{MAX_SOURCE_BYTES, RefusalKind};

/// What comes before, at and after the innermost level, and how deep that must be able to go.
const NESTINGS: &[(&str, &str, &str, usize)] = &[
    ("(", "1", ")", 200),
    ("[", "", "]", 200),
    ("{", "", "}", 200),
    ("f(", "", ")", 200),
    ("a[", "0", "]", 200),
    ("(1 + ", "1", ")", 200),
    ("x = {a: ", "1", "}", 200),
    ("new F(", "", ")", 200),
    ("`${", "1", "}`", 200),
    ("if (a) {", "", "}", 200),
    ("if (a)\n", ";", "", 200),
    ("for (let i = 0; i < 1; i++) {", "", "}", 200),
    ("for (const x of y) {", "", "}", 200),
    ("do ", ";", " while (a);", 200),
    ("try {", "f()", "} finally {}", 200),
    ("switch (a) { case 1: ", "", "}", 200),
    ("function f() {", "", "}", 200),
    ("(function () { return ", "1", "})()", 100),
    ("f(() => {", "", "});", 100),
    ("class A { m() {", "", "} }", 200),
    ("a => ", "1", "", 200),
    ("!", "a", "", 200),
    ("a = ", "1", "", 200),
    ("a ** ", "1", "", 200),
    ("a ? 1 : ", "2", "", 800),
    ("if (a === 1) f(); else ", ";", "", 1300),
    ("if (a) {\n} else ", "{}", "", 1300),
    ("", "a", ".b", 700),
    ("", "a", "?.b", 700),
    ("", "a", ".m(1)", 300),
    ("", "a", " + 1.5", 1700),
    ("", "a", " && a", 1700),
    ("", "a", " == a", 1700),
    ("", "a", " != null", 1700),
    ("", "a", " + o.f(x).y", 1700),
    ("f = function () { return ", "1", "}", 100),
    ("function f() { return ", "1", "}", 200),
    ("() => { return ", "1", "}", 200),
    ("-(", "1", ")", 200),
    ("[...", "a", "]", 200),
    ("a && (", "1", ")", 200),
    ("a ? (", "1", ") : 0", 200),
    ("[a = ", "1", "] = b", 100),
    ("(a = ", "1", ") => 0", 100),
    ("x = { m() {", "", "} }", 100),
    ("x = class { f = ", "1", "}", 100),
];

fn nested(&(before, middle, after, _): &(&str, &str, &str, usize), depth: usize) -> String {
    [before.repeat(depth), middle.to_owned(), after.repeat(depth)].concat()
}

#[track_caller]
fn assert_past_limit(source: &str, message: &str) {
    let refusal = refusal(source);
    assert!(refusal.kind == RefusalKind::Limit && refusal.message.contains(message), "{refusal:?}");
}

#[test]
fn deep_nesting_compiles() {
    for nesting in NESTINGS {
        let result = bailout_bytecode::compile(&nested(nesting, nesting.3), Default::default());
        assert!(result.is_ok(), "{nesting:?}: {:?}", result.err());
    }
}

#[test]
fn deeper_nesting_is_refused_before_the_stack_runs_out() {
    for nesting in NESTINGS {
        for depth in (1..).map(|step| nesting.3 * (4 + step) / 4) {
            if let Err(refusal) = bailout_bytecode::compile(&nested(nesting, depth), Default::default()) {
                assert!(refusal.message.contains("nested too deeply"), "{nesting:?}: {refusal:?}");
                break;
            }
        }
        assert_past_limit(&nested(nesting, 20_000), "nested too deeply");
    }
}

#[test]
fn chains_inside_brackets_add_up() {
    let chain = " + 1".repeat(1000);
    assert_past_limit(&format!("((1{chain}){chain}){chain}"), "nested too deeply");
}

#[test]
fn brackets_in_text_do_not_count() {
    let brackets = "([{".repeat(1000);
    compile(&format!(
        "'{brackets}\\'{brackets}'; `{brackets}${{1}}{brackets}`; /*{brackets}*/ a / b //{brackets}"
    ));
}

#[test]
fn a_long_flat_script_is_not_nested() {
    for line in [
        "a = b + c;",
        "a = b + c\n",
        "a++\n",
        "++a\n",
        "if (a) b(); else c();",
        "if (a) {}",
        "if (a) { b() }\n",
        "do a(); while (b)\n",
        "function f() {}",
        "(function () {})();",
        "{ a }",
        "x: for (;;) break x;",
        "var f = function () {}\n",
        "f(`${a}`)\n",
        "'text'\n",
    ] {
        compile(&line.repeat(6000));
    }
    let cases: String = (0..6000).map(|number| format!("case {number}: ")).collect();
    compile(&format!("switch (a) {{ {cases} }}"));
    compile(&format!("class A {{ {} }}", "m() {} ['k']() {} x = 1\n".repeat(6000)));
}

#[test]
fn the_source_may_be_one_megabyte() {
    compile(&" ".repeat(MAX_SOURCE_BYTES));
    assert_past_limit(&" ".repeat(MAX_SOURCE_BYTES + 1), "1 MB");
}

#[test]
fn a_call_may_have_ten_thousand_arguments() {
    compile(&format!("f({})", "1,".repeat(10_000)));
    assert_past_limit(&format!("f({})", "1,".repeat(10_001)), "10,000 arguments");
    compile(&format!("function f({}) {{}}", "a,".repeat(10_000)));
    assert_past_limit(&format!("function f({}) {{}}", "a,".repeat(10_001)), "10,000 parameters");
}

#[test]
fn a_function_may_have_thirty_thousand_registers() {
    let variables = |count| (0..count).map(|number| format!("var v{number};")).collect::<String>();
    compile(&format!("function f() {{ {} return v0; }}", variables(30_000)));
    assert_past_limit(&format!("function f() {{ {} return v0; }}", variables(30_001)), "30,000");
}

#[test]
fn huge_literals_need_few_registers() {
    let array = format!("x = [{}]", "1.5,".repeat(200_000));
    let object = format!("x = {{{}}}", (0..50_000).map(|key| format!("k{key}: -1,")).collect::<String>());
    for source in [array, object] {
        assert!(compile(&source).functions[0].register_count < 100);
    }
}
