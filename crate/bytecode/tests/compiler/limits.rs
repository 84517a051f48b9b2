use crate::{compile, refusal};
use bailout_bytecode::{MAX_PROGRAM_BYTES, RefusalKind};

/// What comes before, at and after the innermost level, and how deep that must be able to go.
type Nesting = (String, String, String, usize);

/// The package's tests try the same ones on a browser's stack.
fn nestings() -> Vec<Nesting> {
    serde_json::from_str(include_str!("../../../../tests/nestings.json")).unwrap()
}

fn nested((before, middle, after, _): &Nesting, depth: usize) -> String {
    [before.repeat(depth), middle.clone(), after.repeat(depth)].concat()
}

#[track_caller]
fn assert_past_limit(source: &str, message: &str) {
    let refusal = refusal(source);
    assert!(refusal.kind == RefusalKind::Limit && refusal.message.contains(message), "{refusal:?}");
}

#[test]
fn deep_nesting_compiles() {
    for nesting in &nestings() {
        let result = bailout_bytecode::compile(&nested(nesting, nesting.3), Default::default());
        assert!(result.is_ok(), "{nesting:?}: {:?}", result.err());
    }
}

#[test]
fn deeper_nesting_is_refused_before_the_stack_runs_out() {
    for nesting in &nestings() {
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
    let chain = " + 1".repeat(2000);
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
    compile(&" ".repeat(MAX_PROGRAM_BYTES));
    assert_past_limit(&" ".repeat(MAX_PROGRAM_BYTES + 1), "16 MB");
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

#[test]
fn closures_may_capture_65535_variables_of_one_scope() {
    let captured = |count| {
        let names: Vec<String> = (0..count).map(|number| format!("v{number:x}")).collect();
        format!("function f() {{ var {0}; return () => [{0}]; }}", names.join(","))
    };
    compile(&captured(65_535));
    assert_past_limit(&captured(65_536), "65,535");
}
