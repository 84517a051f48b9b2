//! Where deopts are shown. `tests/language/positions.js` compares the places of exceptions with V8's.

use bailout_engine::Source;

use crate::checked;

#[test]
fn a_deopt_in_an_expression_of_several_lines_is_at_what_failed() {
    for (body, first, second, shown) in [
        ("x\n.inner\n.value", "{ inner: { value: 1 } }", "{ inner: { other: 1, value: 1 } }", "value"),
        ("x\n.inner\n.value", "{ inner: { value: 1 } }", "{ other: 1, inner: { value: 1 } }", "inner"),
        ("x.inner\n.value", "{ inner: { value: 1 } }", "{ other: 1, inner: { value: 1 } }", "x.inner"),
        ("x[0] * 2 +\nx[1] * 2 +\nx[2]", "[1, 2, 3, {}]", "[1, 2, 0.5, {}]", "+\nx[2]"),
        ("x[0] * 2 +\nx[1] * 2 +\nx[2]", "[1, 2, 3, {}]", "[1, 0.5, 3, {}]", "x[1] * 2"),
        ("x\n.list\n[1]", "{ list: [1, 2] }", "{ list: [1] }", "[1]"),
        ("x\n.n\n+= 1", "{ n: 1 }", "{ m: 1, n: 1 }", "n"),
        ("x[0]\n*= x[1]", "[1, 2]", "[1e5, 1e5]", "*= x[1]"),
        ("x\n.n = 1", "{ n: 1 }", "{ m: 1, n: 1 }", "= 1"),
        ("x\n[0]++", "[1, {}]", "[0.5, {}]", "++"),
        ("x\n?.n", "{ n: 1 }", "{ m: 1, n: 1 }", "?.n"),
        ("x\n.run(\n1)", "{ run: () => 1 }", "{ run: () => 2 }", "run(\n1)"),
    ] {
        let text = format!(
            "function f(x) {{ return {body}; }} f({first}); %OptimizeFunctionOnNextCall(f); f({second});"
        );
        let report = checked(&text, "{}");
        let range = Source::new("test.js", &text).bytes(&report.deopts[0].range);
        assert_eq!(&text[range], shown, "in {body}");
    }
}
