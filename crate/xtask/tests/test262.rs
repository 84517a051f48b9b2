//! Runs the test262 runner on a small suite of its own.

use xshell::{Shell, cmd};

const TESTS: [(&str, &str, &str); 7] = [
    ("good/plain.js", "includes: [helper.js]", "check(twice(2) === 4);"),
    ("good/syntax.js", "negative: { phase: parse, type: SyntaxError }", "f("),
    ("good/throws.js", "negative: { phase: runtime, type: TypeError }", "null.x"),
    ("good/threads.js", "features: [Atomics]", "check(false);"),
    ("bad/in-strict-mode.js", "", "check((function () { return this; })());"),
    ("bad/never-done.js", "flags: [async]", ""),
    ("bad/on-bailout.js", "", "check(new Intl.Locale('en').language === 'en');"),
];

#[test]
fn judges_each_kind_of_test_and_can_keep_to_those_that_node_passes() {
    let shell = Shell::new().unwrap();
    let checkout = shell.create_temp_dir().unwrap();
    shell.change_dir(checkout.path());
    shell
        .write_file("harness/assert.js", "function check(is) { if (!is) throw new Error('wrong'); }")
        .unwrap();
    shell.write_file("harness/helper.js", "function twice(n) { return 2 * n; }").unwrap();
    for empty in ["sta.js", "doneprintHandle.js"] {
        shell.write_file(format!("harness/{empty}"), "").unwrap();
    }
    for (path, metadata, code) in TESTS {
        shell.write_file(format!("test/{path}"), format!("/*---\n{metadata}\n---*/\n{code}")).unwrap();
    }
    let xtask = std::path::Path::new(env!("CARGO_BIN_EXE_xtask"));
    // `cargo test --workspace` has built it.
    let cli = xtask.with_file_name(format!("bailout{}", std::env::consts::EXE_SUFFIX));
    let run =
        |flags: &[&str]| cmd!(shell, "{xtask} test262 . test --cli {cli} {flags...}").ignore_status().read();

    let all = run(&[]).unwrap();
    for line in [
        "FAIL test/bad/in-strict-mode.js: (strict) threw: Uncaught Error: wrong",
        "FAIL test/bad/never-done.js: (sloppy) $DONE was not called",
        "3 of     3 fail in test/bad",
        "3 of 6 tests passed (50.00%). Left out: 1 need threads or realms",
    ] {
        assert!(all.contains(line), "no {line:?} in:\n{all}");
    }
    let like_node = run(&["--node"]).unwrap();
    assert!(like_node.contains("3 of 4 tests passed") && like_node.contains("2 fail on Node"), "{like_node}");
}
