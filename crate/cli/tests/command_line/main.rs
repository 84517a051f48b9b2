//! Runs the built binary as a user would.

mod against;
mod costs;
mod listings;
mod modules;
mod released;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

const UINT32: &str = include_str!("../../../../tests/cases/first-uint32-in-frame.js");
const UINT32_OUTPUT: &str = include_str!("../../../../tests/cases/first-uint32-in-frame.out");

struct Outcome {
    code: i32,
    output: String,
    errors: String,
}

impl Outcome {
    #[track_caller]
    fn says(&self, code: i32, phrases: &[&str]) {
        let errors = self.errors.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(self.code, code, "{}", self.errors);
        for phrase in phrases {
            assert!(errors.contains(phrase), "no {phrase:?} in:\n{}", self.errors);
        }
    }
}

fn bailout(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    bailout_in(Path::new("."), arguments, input)
}

fn bailout_in(folder: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bailout"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.current_dir(folder).env("NO_COLOR", "1").spawn().unwrap();
    // A refused command may exit without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let result = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { code: result.status.code().unwrap(), output: text(result.stdout), errors: text(result.stderr) }
}

#[test]
fn shows_what_invalidated_code_that_was_not_running() {
    let source = include_str!("../../../../tests/cases/lazy-constant-field.js");
    let title = "invalidated: constant field changed for amplify";
    bailout(&["run", "-"], source).says(0, &[title, "<stdin>:11:1", "keeps its first value"]);
}

#[test]
fn shows_a_deopt_with_its_source_and_table() {
    let outcome = bailout(&["run", "-"], UINT32);
    assert_eq!(outcome.output, UINT32_OUTPUT);
    outcome.says(
        0,
        &["<stdin>:4:18", "n * n; | ^^^^^ overflow", "uint32 0xffffffff 4294967295 ok", "check passed"],
    );
}

#[test]
fn a_mismatch_exits_3_and_points_at_the_row() {
    let row = "int32 0xffffffff -1 MISMATCH: the interpreter has 4294967295";
    bailout(&["run", "-", "--bug", "untyped-frames"], UINT32).says(3, &[row, "check FAILED"]);
    bailout(&["run", "-", "--bug", "untyped-frames", "--no-check"], UINT32).says(0, &["the checker is off"]);
}

#[test]
fn an_uncaught_error_exits_1_with_its_stack() {
    let outcome =
        bailout(&["run", "-"], "function f() {\n  throw new Error('no');\n}\nconsole.log(1);\nf();");
    assert_eq!(outcome.output, "1\n");
    outcome.says(1, &["Error: no", "at f (<stdin>:2:", "(<stdin>:5:1)"]);
}

#[test]
fn a_refusal_exits_2_with_its_position() {
    bailout(&["run", "-"], "\u{feff}let a;\r\nlet é = ;").says(2, &["<stdin>:2:9"]);
    bailout(&["run", "-"], "\n@d class A {}").says(2, &["Decorators", "<stdin>:2:1"]);
    bailout(&["run", "-"], "f(").says(2, &["<stdin>:1:"]);
}

#[test]
fn a_position_is_the_same_above_the_source_and_in_the_stack() {
    bailout(&["run", "-"], "'😀'; null.x").says(1, &["--> <stdin>:1:7", "(<stdin>:1:7)"]);
    bailout(&["run", "-"], "1;\r2;\rnull.x").says(1, &["--> <stdin>:3:1", "3 | null.x", "(<stdin>:3:1)"]);
}

#[test]
fn a_script_runs_alike_however_it_was_saved() {
    let clean = bailout(&["run", "-"], format!("//\n{UINT32}"));
    for saved in [
        format!("\u{feff}//\n{UINT32}"),
        format!("//\n{UINT32}").replace('\n', "\r\n"),
        format!("//\n{UINT32}").replace('\n', "\r"),
        format!("#!/usr/bin/env node\n{UINT32}"),
        format!("\u{feff}#!/usr/bin/env node\r\n{}", UINT32.trim_end()),
    ] {
        let outcome = bailout(&["run", "-"], &saved);
        assert_eq!(
            (outcome.code, &outcome.output, &outcome.errors),
            (0, &clean.output, &clean.errors),
            "{saved:?}"
        );
    }
    assert_eq!(bailout(&["run", "-"], "").code, 0);
}

#[test]
fn the_report_never_overwrites_a_script() {
    let script = tempfile::NamedTempFile::new().unwrap();
    fs::write(&script, UINT32).unwrap();
    let path = script.path().to_str().unwrap();
    bailout(&["run", path, "--report", path], "").says(2, &["would overwrite"]);
    assert_eq!(fs::read_to_string(path).unwrap(), UINT32);
}

#[test]
fn a_file_may_hold_a_permalink_that_is_longer_than_a_script() {
    // Random printable characters hardly compress.
    let mut random = SmallRng::seed_from_u64(0);
    let noise = (0..1_040_000).map(|_| random.random_range(' '..='~'));
    let link = bailout(&["link", "-"], format!("console.log(1) //{}", String::from_iter(noise))).output;
    assert!(link.len() > 1 << 20, "{}", link.len());
    assert_eq!(bailout(&["run", "-"], &link).output, "1\n");
    assert_eq!(bailout(&["run", "-"], format!("https://example.org/{link}")).output, "1\n");
    bailout(&["run", "-"], &link[..1000]).says(2, &["cut short"]);
    assert_eq!(bailout(&["run", "-"], "v1=2;console.log(v1)//#v1=").output, "2\n");
}

#[test]
fn the_time_limit_exits_4() {
    bailout(&["run", "-", "--timeout", "0.1"], "for (;;) {}").says(4, &["time limit"]);
}

#[test]
fn bad_usage_and_bad_files_exit_2_and_name_the_cause() {
    bailout(&[], "").says(2, &["Usage"]);
    bailout(&["run"], "").says(2, &["FILE"]);
    bailout(&["run", "-", "--disable", "gvn,magic"], "").says(2, &["'magic'", "escape-analysis"]);
    bailout(&["run", "-", "--timeout", "-1"], "").says(2, &["seconds"]);
    bailout(&["run", "missing.js"], "").says(2, &["cannot read missing.js"]);
    bailout(&["run", "-"], b"\xff\xfe1\0").says(2, &["not UTF-8"]);
    bailout(&["run", "."], "").says(2, &["cannot read ."]);
    bailout(&["run", "https://example.org/a.js"], "").says(2, &["no permalink"]);
    bailout(&["run", "#v1=AAAA"], "").says(2, &["damaged"]);
    bailout(&["run", "-", "--report", "missing/report.json"], "").says(2, &["cannot write the report"]);
}

#[test]
fn holds_the_source_limit() {
    bailout(&["run", "-"], " ".repeat(16 << 20)).says(0, &[]);
    bailout(&["run", "-"], " ".repeat((16 << 20) + 1)).says(2, &["16 MB"]);
    bailout(&["run", "-"], " ".repeat(32 << 20)).says(2, &["16 MB"]);
}

#[test]
fn files_share_a_realm_and_the_report_is_json() {
    let folder = tempfile::tempdir().unwrap();
    let [library, report] = ["library.js", "report.json"].map(|name| folder.path().join(name));
    fs::write(&library, "function square(n) {\n  return n * n;\n}").unwrap();
    let main =
        "square(2); %OptimizeFunctionOnNextCall(square); console.log(square(1e5)); console.error('apart')";
    let outcome =
        bailout(&["run", library.to_str().unwrap(), "-", "--report", report.to_str().unwrap()], main);
    outcome.says(0, &["library.js:2:10", "apart"]);
    assert_eq!(outcome.output, "10000000000\n");

    let report: Value = serde_json::from_slice(&fs::read(report).unwrap()).unwrap();
    let deopt = &report["deopts"][0];
    assert_eq!(
        json!([report["version"], report["status"], report["output"]]),
        json!([1, "ok", outcome.output])
    );
    assert_eq!(json!([deopt["reason"], deopt["line"], deopt["column"]]), json!(["overflow", 2, 10]));
}

#[test]
fn a_report_to_standard_output_is_all_that_is_there() {
    for (source, status, output) in [(UINT32, "ok", UINT32_OUTPUT), ("f(", "refused", "")] {
        let report: Value =
            serde_json::from_str(&bailout(&["run", "-", "--report", "-"], source).output).unwrap();
        assert_eq!(json!([report["status"], report["output"]]), json!([status, output]));
    }
}

#[test]
fn a_permalink_stands_for_a_file_and_carries_options() {
    let fragment = bailout(&["link", "-"], UINT32).output;
    let url = format!("https://example.org/{}", fragment.trim_end());
    assert_eq!(bailout(&["run", &url], "").output, UINT32_OUTPUT);
    let with_bug = bailout(&["link", &url, "--bug", "untyped-frames"], "").output;
    bailout(&["run", with_bug.trim_end()], "").says(3, &[]);
}
