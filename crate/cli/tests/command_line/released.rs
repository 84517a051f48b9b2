//! What an earlier release wrote or answered still works.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use bailout_engine::Permalink;
use serde_json::Value;

use crate::{bailout, bailout_in};

const RELEASES: [&str; 2] = ["v1", "cecda2e"];
/// A release refused these for a feature that it lacked. To run one is no break.
const REFUSED_THEN: [&str; 1] = ["function* f() {}"];

fn folder_of(release: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/released").join(release)
}

/// The items of one part of every release's `saved.json`, each with its folder.
fn saved(part: &str) -> Vec<(PathBuf, Value)> {
    let mut items = Vec::new();
    for folder in RELEASES.map(folder_of) {
        let saved: Value = serde_json::from_slice(&fs::read(folder.join("saved.json")).unwrap()).unwrap();
        items.extend(saved[part].as_array().into_iter().flatten().map(|item| (folder.clone(), item.clone())));
    }
    assert!(!items.is_empty(), "no release saved {part}");
    items
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|text| text.as_str().unwrap()).collect()
}

fn contents(link: &str) -> Value {
    serde_json::to_value(Permalink::decode(link).unwrap()).unwrap()
}

fn report_of(saved: &Value, flags: &[&str]) -> Value {
    let arguments = [&["run", saved["link"].as_str().unwrap(), "--report", "-"], flags].concat();
    serde_json::from_str(&bailout(&arguments, "").output).unwrap()
}

#[test]
fn each_call_has_the_same_exit_code_and_output() {
    for (folder, call) in saved("calls") {
        let input = call["input"].as_str().unwrap_or_default();
        if !REFUSED_THEN.contains(&input) {
            let outcome = bailout_in(&folder, &texts(&call["arguments"]), input);
            assert_eq!(outcome.output, call["output"], "{call}");
            outcome.says(call["code"].as_i64().unwrap() as i32, &texts(&call["mentions"]));
        }
    }
}

#[test]
fn each_call_of_link_packs_the_same() {
    for (folder, call) in saved("linkCalls") {
        let link = bailout_in(&folder, &texts(&call["arguments"]), "").output;
        assert_has_all_of(&contents(&link), &call["holds"]);
    }
}

#[test]
fn each_permalink_opens_whole_is_written_again_whole_and_gives_its_report() {
    for (_, saved) in saved("permalinks") {
        let link = saved["link"].as_str().unwrap();
        assert_has_all_of(&contents(link), &saved["holds"]);
        assert_has_all_of(&contents(&Permalink::decode(link).unwrap().encode().unwrap()), &saved["holds"]);
        assert_has_all_of(&report_of(&saved, &[]), &saved["report"]);
    }
}

#[test]
fn reports_keep_every_field_and_its_type() {
    let mut fields = BTreeSet::new();
    for (_, saved) in saved("permalinks") {
        collect_fields(&report_of(&saved, &["--print", "bytecode,ir,cps,asm"]), "", &mut fields);
    }
    let mut lost = saved("reportFields");
    lost.retain(|(_, field)| !fields.contains(&format!(".{}", field.as_str().unwrap())));
    assert_eq!(lost, []);
}

/// Each as `.deopts[].line: number`.
fn collect_fields(value: &Value, path: &str, found: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            return items.iter().for_each(|item| collect_fields(item, &format!("{path}[]"), found));
        }
        Value::Object(fields) => {
            return fields
                .iter()
                .for_each(|(name, field)| collect_fields(field, &format!("{path}.{name}"), found));
        }
    };
    found.insert(format!("{path}: {kind}"));
}

#[track_caller]
fn assert_has_all_of(value: &Value, saved: &Value) {
    assert!(has_all_of(value, saved), "{saved:#}\nis now\n{value:#}");
}

/// There may be more fields, and more items in lists.
fn has_all_of(value: &Value, saved: &Value) -> bool {
    match (value, saved) {
        (Value::Object(fields), Value::Object(saved)) => {
            saved.iter().all(|(name, saved)| fields.get(name).is_some_and(|field| has_all_of(field, saved)))
        }
        (Value::Array(items), Value::Array(saved)) => {
            let mut items = items.iter();
            saved.iter().all(|saved| items.any(|item| has_all_of(item, saved)))
        }
        (Value::Number(number), Value::Number(saved)) => number.as_f64() == saved.as_f64(),
        _ => value == saved,
    }
}
