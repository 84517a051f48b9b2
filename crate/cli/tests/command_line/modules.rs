//! Programs of several files: from the disk, from a link, and from the option `files`.

use std::fs;
use std::path::Path;

use bailout_engine::{Options, Permalink};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Outcome, bailout, bailout_in};

pub fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The first file is the main one.
fn run(files: &[(&str, &str)], flags: &[&str]) -> Outcome {
    bailout_in(folder_of(files).path(), &[&["run", files[0].0], flags].concat(), "")
}

fn link(folder: &TempDir, main: &str) -> String {
    let outcome = bailout_in(folder.path(), &["link", main], "");
    outcome.says(0, &[]);
    outcome.output
}

/// A link that holds the files as they are, and no help from `bailout link`.
fn plain_link(files: &[(&str, &str)]) -> String {
    let ((main, source), others) = files.split_first().unwrap();
    let files = others.iter().map(|(name, text)| (format!("./{name}"), text.to_string())).collect();
    let options = Some(Options { main: Some(main.to_string()), ..Options::default() });
    Permalink { source: source.to_string(), files, options, ..Permalink::default() }.encode().unwrap()
}

#[test]
fn recorded_programs_print_what_node_prints_wherever_their_files_are() {
    let recorded = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/modules")).unwrap();
    let paths = recorded.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "txt");
    for path in paths {
        let text = fs::read_to_string(&path).unwrap();
        let mut files: Vec<_> =
            text.split("--- ").skip(1).map(|part| part.split_once('\n').unwrap()).collect();
        let (_, expected) = files.pop().unwrap();
        let windows: Vec<_> =
            files.iter().map(|(_, text)| format!("\u{feff}{}", text.replace('\n', "\r\n"))).collect();
        let windows: Vec<_> =
            files.iter().zip(&windows).map(|((name, _), text)| (*name, text.as_str())).collect();
        for (way, outcome) in [
            ("interpreter", run(&files, &["--tier", "interpreter"])),
            ("eager", run(&files, &["--tier", "eager"])),
            ("stress", run(&files, &["--tier", "eager", "--gc-stress", "--deopt-every", "5"])),
            ("BOM and CRLF", run(&windows, &[])),
            ("link", bailout(&["run", "-"], link(&folder_of(&files), files[0].0))),
            ("files", bailout(&["run", "-"], plain_link(&files))),
        ] {
            assert_eq!(
                (outcome.code, outcome.output.as_str()),
                (0, expected),
                "{path:?}, {way}: {}",
                outcome.errors
            );
        }
    }
}

#[test]
fn a_deopt_and_an_error_name_their_file() {
    let main = "import { square } from './lib/math.ts';\nsquare(2); %OptimizeFunctionOnNextCall(square);\nsquare(1e5);\nsquare(null);";
    let math =
        "#!/usr/bin/env node\nexport function square(n: number): number {\n  return n.valueOf() * n;\n}";
    let files = [("main.mjs", main), ("lib/math.ts", math)];
    run(&files, &[])
        .says(1, &["lib/math.ts:3:10", "at square (lib/math.ts:3:10)", "main.mjs:4:1", "check passed"]);

    let report: Value = serde_json::from_str(&run(&files, &["--report", "-"]).output).unwrap();
    assert_eq!(report["files"], json!([{ "name": "main.mjs" }, { "name": "lib/math.ts" }]));
    assert_eq!((&report["deopts"][0]["file"], &report["error"]["range"]["file"]), (&json!(1), &json!(1)));
}

#[test]
fn generated_code_is_a_source_of_its_own() {
    let main = "const f = eval('(n) => n * n'); f(2); %OptimizeFunctionOnNextCall(f); f(1e5);";
    run(&[("main.js", main)], &[]).says(0, &["<eval 1>:1:8", "check passed"]);
    let report: Value = serde_json::from_str(&run(&[("main.js", main)], &["--report", "-"]).output).unwrap();
    assert_eq!(report["files"][1], json!({ "name": "<eval 1>", "source": "(n) => n * n" }));
    let function = report["compilations"][0]["functionId"].as_u64().unwrap() as usize;
    assert_eq!(report["functions"][function]["range"]["file"], 1);
}

#[test]
fn an_import_is_a_constant_in_optimized_code() {
    let main = "import { SCALE, add } from './lib.mjs'; import * as lib from './lib.mjs';
        function f(x) { return add(x, SCALE) + lib.add(x, lib.SCALE); }
        f(1); f(2); %OptimizeFunctionOnNextCall(f); console.log(f(3));";
    let lib = "export const SCALE = 10; export function add(a, b) { return a + b; }";
    let outcome = run(&[("main.mjs", main), ("lib.mjs", lib)], &["--print", "lowered"]);
    assert_eq!(outcome.output, "26\n");
    assert!(!outcome.errors.contains("Load") && !outcome.errors.contains("Call"), "{}", outcome.errors);
}

#[test]
fn what_cannot_be_loaded_is_named_with_its_place() {
    let imports = ("main.mjs", "console.log('ran');\nimport { x } from './lib.js';");
    for (lib, phrases) in [
        ("\nimport 'absent';", ["Cannot find module 'absent' imported from lib.js", "lib.js:2:8"]),
        ("export const y = 1;", ["does not provide an export named 'x'", "main.mjs:2:10"]),
        ("export const x = ;", ["SyntaxError", "lib.js:1:18"]),
    ] {
        let outcome = run(&[imports, ("lib.js", lib)], &[]);
        outcome.says(2, &phrases);
        assert_eq!(outcome.output, "");
    }
    run(&[imports, ("lib.js", "exports.y = 1")], &[]).says(1, &["does not provide an export named 'x'"]);

    let requires = ("main.js", "require('./lib');");
    run(&[requires, ("lib.js", "\nrequire('./absent')")], &[])
        .says(1, &["Cannot find module './absent' required from lib.js", "lib.js:2:1"]);
    run(&[requires, ("lib.js", "let a = ;")], &[]).says(1, &["SyntaxError", "lib.js:1:9"]);
    run(&[requires, ("lib.js", "\n\nnull.x")], &[]).says(1, &["TypeError", "--> lib.js:3:1"]);
    run(&[requires, ("lib.json", "{,}")], &[]).says(1, &["SyntaxError: lib.json"]);
    run(&[("main.js", "require('p')"), ("node_modules/p/package.json", "{")], &[])
        .says(1, &["no valid JSON"]);
}

#[test]
fn a_module_that_fails_or_hangs_after_an_await_ends_the_run() {
    let main = ("main.js", "import './lib.mjs'; console.log('ran');");
    run(&[main, ("lib.mjs", "await 1;\nnull.x;")], &[]).says(1, &["TypeError", "--> lib.mjs:2:1"]);
    run(&[main, ("lib.mjs", "await new Promise(() => {});")], &[]).says(1, &["main.js did not finish"]);
    assert_eq!(bailout(&["run", "-"], "console.log(await Promise.resolve(1));").output, "1\n");
}

#[test]
fn a_module_of_node_that_is_left_out_is_refused_where_it_is_used() {
    let lib = "const { readFileSync } = require('fs'); class Pipe extends require('stream').Writable {}
        console.log({} instanceof require('net').Socket);\nexports.read = () => readFileSync('a');";
    let outcome = run(&[("main.js", "require('./lib').read()"), ("lib.js", lib)], &[]);
    assert_eq!(outcome.output, "false\n");
    outcome.says(2, &["node:fs.readFileSync is not supported", "lib.js:3:22"]);

    for (import, usage, name) in [
        ("import fs from 'node:fs'", "fs.promises.open()", "node:fs.promises.open"),
        ("import * as net from 'net'", "net.connect()", "node:net.connect"),
        ("import { EOL } from 'os'", "`${EOL}`", "node:os.EOL"),
        ("import os from 'os'", "console.log(os.EOL)", "node:os.EOL"),
        ("import { findSourceMap } from 'module'", "findSourceMap()", "node:module.findSourceMap"),
        ("const { Worker } = await import('worker_threads')", "new Worker()", "node:worker_threads.Worker"),
    ] {
        let outcome =
            run(&[("main.mjs", &format!("{import}; console.log(1);\ntry {{ {usage} }} catch {{}}"))], &[]);
        assert_eq!(outcome.output, "1\n", "{import}");
        outcome.says(2, &[&format!("{name} is not supported"), "main.mjs:2:"]);
    }
}

#[test]
fn typescript_that_is_more_than_types_is_refused_by_name() {
    for (text, name) in [
        ("enum Colour { Red }", "`enum`"),
        ("namespace N { export const x = 1; }", "`namespace`"),
        ("class A { constructor(private x: number) {} }", "parameter property"),
        ("import fs = require('fs');", "`import … =`"),
        ("export = 1;", "`export =`"),
    ] {
        run(&[("main.ts", text)], &[]).says(2, &[name, "main.ts:1:"]);
    }
    run(&[("main.js", "let x: number = 1;")], &[]).says(2, &["ends in .ts"]);
    assert_eq!(bailout(&["run", "-"], "let x: number = 1; console.log(x);").output, "1\n");
    bailout(&["run", "-"], "{ async function f() {} function f() {} }").says(2, &["already been declared"]);
}

#[test]
fn typescript_imports_as_its_compiler_lets_it() {
    let main = "import { Shape, area } from './lib.js'; const s: Shape = 2; console.log(area(s));";
    let files = [
        ("main.ts", main),
        ("lib.ts", "type Shape = number; const area = (s: Shape) => s; export { Shape, area };"),
    ];
    assert_eq!(run(&files, &[]).output, "2\n");
    assert_eq!(bailout(&["run", "-"], plain_link(&files)).output, "2\n");
}

#[test]
fn a_script_stays_a_script_in_a_package_of_modules() {
    let files =
        [("main.js", "var x = 1; console.log(globalThis.x);"), ("package.json", r#"{"type":"module"}"#)];
    assert_eq!(run(&files, &[]).output, "1\n");
    assert_eq!(run(&files, &["--module"]).output, "undefined\n");
}

#[test]
fn a_link_reads_nothing_from_the_disk() {
    let folder = folder_of(&[("private.json", "1")]);
    let link = plain_link(&[("main.js", "require('./private.json')")]);
    bailout_in(folder.path(), &["run", "-"], link).says(1, &["Cannot find module"]);
}

#[test]
fn the_report_never_overwrites_an_import() {
    let folder = folder_of(&[("main.js", "require('./data.json')"), ("data.json", "1")]);
    bailout_in(folder.path(), &["run", "main.js", "--report", "data.json"], "").says(2, &["overwrite"]);
    assert_eq!(fs::read_to_string(folder.path().join("data.json")).unwrap(), "1");
}

#[cfg(unix)]
#[test]
fn a_link_follows_symbolic_links() {
    let folder = folder_of(&[("app/main.mjs", "import 'p';"), ("store/p/index.js", "console.log('p')")]);
    fs::create_dir(folder.path().join("app/node_modules")).unwrap();
    std::os::unix::fs::symlink("../../store/p", folder.path().join("app/node_modules/p")).unwrap();
    assert_eq!(bailout(&["run", "-"], link(&folder, "app/main.mjs")).output, "p\n");
}

#[test]
fn a_program_may_have_2000_files_in_one_chain_and_16_mb() {
    for (extension, line) in
        [("mjs", "export { x } from './NEXT';"), ("cjs", "exports.x = require('./NEXT').x;")]
    {
        let chain = |count: usize| {
            let name = |index| {
                if index == count - 1 { "end.mjs".to_owned() } else { format!("{index}.{extension}") }
            };
            let main =
                ("main.mjs".to_owned(), format!("import {{ x }} from './{}'; console.log(x);", name(1)));
            let links = (1..count - 1).map(|index| (name(index), line.replace("NEXT", &name(index + 1))));
            let end = ("end.mjs".to_owned(), "export const x = 'end';".to_owned());
            let files: Vec<_> = std::iter::once(main).chain(links).chain([end]).collect();
            run(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))), &[])
        };
        assert_eq!(chain(2000).output, "end\n");
        chain(2001).says(2, &["limit of 2,000 files"]);
    }
    let (main, half) = (("main.mjs", "import './a.js'; import './b.js';"), " ".repeat(8 << 20));
    run(&[main, ("a.js", &half), ("b.js", &half[100..])], &[]).says(0, &[]);
    run(&[main, ("a.js", &half), ("b.js", &half)], &[]).says(2, &["limit of 16 MB"]);
    let folder = folder_of(&[main, ("a.js", &half[..1 << 20]), ("b.js", "")]);
    bailout_in(folder.path(), &["link", "main.mjs"], "").says(2, &["1 MB"]);
}
