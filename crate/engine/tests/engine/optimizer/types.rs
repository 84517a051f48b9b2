//! With `checkTypes`, a wrong type rule fails even where it has not yet led to a wrong result.

use bailout_engine::report::Status;

use crate::{assert_mentions, checked, run};

const WRONG_RULE: &str = r#"{"bugs": ["unsigned-remainder"]}"#;
const WRONG_RULE_CHECKED: &str = r#"{"bugs": ["unsigned-remainder"], "checkTypes": true}"#;

fn program(body: &str, warm: &str, last: &str) -> String {
    format!(
        "function f(x) {{ {body} }} f({warm}); f({warm}); %OptimizeFunctionOnNextCall(f); console.log(f({last}));"
    )
}

#[track_caller]
fn assert_fails(source: &str, phrases: &[&str]) {
    checked(source, r#"{"checkTypes": true}"#);
    let report = run(source, WRONG_RULE_CHECKED);
    assert_eq!(report.status, Status::Mismatch);
    assert_mentions(&report.error.unwrap().message, phrases);
}

#[test]
fn a_wrong_range_fails_though_the_result_is_right() {
    let source = program("return x % 7.5;", "1.5", "-9");
    assert_eq!(checked(&source, WRONG_RULE).output, "-1.5\n");
    assert_fails(&source, &["Float64Call in `f`", "but its value is -1.5"]);
}

#[test]
fn a_wrong_range_of_an_integer_fails() {
    assert_fails(
        &program("return (x | 1) % 8 | 0;", "3", "-11"),
        &["has the type [0, 7], but its value is -3"],
    );
}

#[test]
fn a_test_that_a_wrong_type_has_decided_fails() {
    // The first is decided while the graph is built, and the second only once the loop has been typed.
    for body in [
        "return (x | 1) % 8 < 0;",
        "let y = x | 1; for (let i = 0; i < 1; i++) y %= 8; return y % 4 + 1 < -1;",
    ] {
        let source = program(body, "3", "-11");
        assert_eq!(run(&source, WRONG_RULE).output, "false\n");
        assert_fails(&source, &["has the type"]);
    }
}
