//! The findings after a run, `--cpuprofile` and `bailout diff`.

use std::fs;

use serde_json::Value;

use crate::{bailout, bailout_in};

const SLOW: &str = include_str!("../../../../tests/slow/deleted-key.js");

fn fixed() -> String {
    SLOW.replace("delete p.fresh;", "p.fresh = false;")
}

#[test]
fn a_run_ends_with_its_findings_as_annotated_source() {
    let phrases = [
        "finding 1: `p.",
        "(dictionary-object,",
        "<stdin>:11:",
        "becomes a dictionary here",
        "try: Set the property",
    ];
    bailout(&["run", "-"], SLOW).says(0, &phrases);
    bailout(&["run", "-"], fixed()).says(0, &["counted: x86", "nothing was found that is worth changing"]);

    let without = bailout(&["run", "-", "--no-profile", "--report", "-"], SLOW);
    assert!(!without.errors.contains("cost:"), "{}", without.errors);
    assert_eq!(serde_json::from_str::<Value>(&without.output).unwrap()["profile"], Value::Null);
}

#[test]
fn diff_shows_the_gain_and_what_went_or_came() {
    let folder = tempfile::tempdir().unwrap();
    let overflow = "\nconst square = (n) => n * n; for (let n = 0; n < 1000; n++) square(n); square(1e6);";
    for (name, source) in
        [("a.js", SLOW.to_owned()), ("b.js", fixed() + overflow), ("bad.js", "let 1".to_owned())]
    {
        fs::write(folder.path().join(name), source).unwrap();
    }
    let diff = |before, after| bailout_in(folder.path(), &["diff", before, after], "");
    let has = |output: &str, phrases: &[&str]| {
        phrases.iter().for_each(|phrase| assert!(output.contains(phrase), "{phrase}: {output}"))
    };
    has(
        &diff("a.js", "b.js").output,
        &["The first costs", "went  a.js:11:", "came  b.js:18:23  overflow in square"],
    );
    has(&diff("b.js", "a.js").output, &["The second costs", "came  a.js:11:"]);
    has(&diff("a.js", "a.js").output, &["about the same", "stays a.js:11:", "deopts: no change"]);
    diff("a.js", "bad.js").says(2, &["bad.js:1:"]);
    diff("a.js", "missing.js").says(2, &["missing.js"]);
}

#[test]
fn the_cpuprofile_is_saved_but_not_over_a_script() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.js"), SLOW).unwrap();
    bailout_in(folder.path(), &["run", "a.js", "--cpuprofile", "a.js"], "")
        .says(2, &["the profile would overwrite"]);
    bailout_in(folder.path(), &["run", "a.js", "--cpuprofile", "a.cpuprofile"], "")
        .says(0, &["check passed"]);
    let file: Value = serde_json::from_slice(&fs::read(folder.path().join("a.cpuprofile")).unwrap()).unwrap();
    let dearest =
        file["nodes"].as_array().unwrap().iter().max_by_key(|node| node["hitCount"].as_u64()).unwrap();
    assert_eq!(
        (&dearest["callFrame"]["functionName"], &dearest["callFrame"]["lineNumber"]),
        (&"energy".into(), &8.into())
    );
}
