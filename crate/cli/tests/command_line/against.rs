//! `--against node`, with the installed Node.

use std::process::Command;

use bailout_engine::v8::read_log;
use bailout_engine::{Options, Permalink};
use serde_json::Value;

use crate::modules::folder_of;
use crate::{bailout, bailout_in};

/// Both engines fail the guard of `get`. Node's small integers are wider, and V8 does not keep a uint32 raw.
const THREE_KINDS: &str = "function get(o) { return o.x; }
function wide(n) { return n + 1; }
function shift(n, o) { const u = n >>> 0; o.x++; return (u ^ o.x) & 1; }
function train(f, usual, surprise, o = { x: 0 }) {
  %PrepareFunctionForOptimization(f); f(usual, o); f(usual, o);
  %OptimizeFunctionOnNextCall(f); f(usual, o); f(surprise, o);
}
train(get, { x: 1 }, { y: 1, x: 2 }); train(wide, 1, 2 ** 30 + 5); train(shift, 1, -1);";

const SIDES: [&str; 4] = [
    "both 1, only V8 1, only Bailout 1",
    ":1:28 wrong map wrong map",
    ":3:36 lost precision -",
    ":2:27 - not a Smi",
];

#[test]
fn lists_each_deopt_under_both_or_one_engine() {
    let outcome = bailout(&["run", "--against", "node", "-"], format!("{THREE_KINDS} print('once');"));
    outcome.says(0, &SIDES);
    outcome.says(0, &["both <stdin>:1", "only V8 <stdin>:3", "only Bailout <stdin>:2"]);
    assert_eq!(outcome.output, "once\n");
}

#[test]
fn finds_the_file_in_a_program_of_several() {
    let body = "const square = (n) => n * n;";
    let train = "%PrepareFunctionForOptimization(square); square(2); %OptimizeFunctionOnNextCall(square); square(1e5);";
    let programs = [
        ("main.mjs", "import { square } from './é, a/lib.mjs';", "é, a/lib.mjs", format!("\nexport {body}")),
        (
            "main.js",
            "const square = require('./a/main.js');",
            "a/main.js",
            format!("\n{body} module.exports = square;"),
        ),
        ("main.js", "", "first.js", format!("\r\n{body}")),
    ];
    for (main, import, name, text) in programs {
        let folder = folder_of(&[(main, &format!("{import} {train}")), (name, &text)]);
        let files = if import.is_empty() { vec![name, main] } else { vec![main] };
        bailout_in(folder.path(), &[&["run", "--against", "node"], &files[..]].concat(), "")
            .says(0, &["both 1, only V8 0, only Bailout 0", &format!("both {name}:2:")]);
    }
}

#[test]
fn a_link_holds_v8s_list_and_none_of_the_authors_folders() {
    let folder = folder_of(&[("private/a.js", THREE_KINDS)]);
    let link = bailout_in(folder.path(), &["link", "--against", "node", "private/a.js"], "").output;
    let options = Permalink::decode(&link).unwrap().options.unwrap();
    assert!(options.v8_run.unwrap().deopts.iter().all(|deopt| deopt.places[0].script == "a.js"));
    bailout(&["run", "-"], &link).says(0, &SIDES);
    bailout(&["run", "--against", "node", "-"], &link).says(2, &["does not take a permalink"]);
}

#[test]
fn says_so_without_node_and_when_node_does_not_finish() {
    let folder = folder_of(&[("a.js", "1")]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_bailout"));
    command.args(["run", "--against", "node", "a.js"]).current_dir(&folder).env("PATH", folder.path());
    let result = command.output().unwrap();
    assert_eq!(result.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&result.stderr).contains("`node` was not found"));

    let on_node = |code| format!("if (!process.versions.bailout) {code}");
    bailout(&["run", "--against", "node", "-"], on_node("null.x;"))
        .says(0, &["On Node the program failed", "TypeError: Cannot read"]);
    bailout(&["run", "--against", "node", "--timeout", "2", "-"], on_node("for (;;);"))
        .says(0, &["Node was stopped at the time limit"]);
}

#[test]
fn a_trace_gives_the_same_list_as_a_log_and_fits_no_other_source() {
    let folder = folder_of(&[("a.cjs", THREE_KINDS)]);
    let flags =
        ["--allow-natives-syntax", "--trace-deopt-verbose", "--log-deopt", "--no-logfile-per-isolate"];
    let trace = Command::new("node").args(flags).arg("a.cjs").current_dir(&folder).output().unwrap().stdout;
    let log = std::fs::read(folder.path().join("v8.log")).unwrap();
    for text in [trace, log] {
        let options =
            Options { v8_run: read_log(&String::from_utf8(text).unwrap()).ok(), ..Options::default() };
        let link = |source: &str| {
            let (source, options) = (source.to_owned(), Some(options.clone()));
            Permalink { source, options, ..Permalink::default() }.encode().unwrap()
        };
        bailout(&["run", "-"], link(THREE_KINDS)).says(0, &SIDES);
        for other in ["1".to_owned(), format!("// A new first line.\n{THREE_KINDS}")] {
            let report = bailout(&["run", "--report", "-", "-"], link(&other)).output;
            let comparison = &serde_json::from_str::<Value>(&report).unwrap()["comparison"];
            assert!(comparison["misfit"].as_str().unwrap().contains("line 1, column 28"), "{comparison}");
        }
    }
}

#[test]
fn text_that_is_no_log_is_refused() {
    assert!(read_log("code-deopt,1\nhello").unwrap_err().contains("neither a v8.log"));
    let terse =
        "[bailout (kind: deopt-eager, reason: Smi): begin. deoptimizing 0x1 <JSFunction f (sfi = 0x2)>]";
    assert!(read_log(terse).unwrap_err().contains("has no positions"));
}
