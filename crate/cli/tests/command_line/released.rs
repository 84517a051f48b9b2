//! What an earlier release wrote or answered still works.

use bailout_engine::Permalink;
use serde_json::Value;

use crate::bailout;

fn saved(part: &str) -> Vec<Value> {
    let saved: Value =
        serde_json::from_str(include_str!("../../../../tests/released/v1/saved.json")).unwrap();
    saved[part].as_array().unwrap().clone()
}

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|text| text.as_str().unwrap()).collect()
}

#[test]
fn each_call_has_the_same_exit_code_and_output() {
    for call in saved("calls") {
        let outcome = bailout(&texts(&call["arguments"]), call["input"].as_str().unwrap_or_default());
        assert_eq!(outcome.output, call["output"], "{call}");
        outcome.says(call["code"].as_i64().unwrap() as i32, &texts(&call["mentions"]));
    }
}

#[test]
fn each_permalink_opens_whole_and_gives_its_report() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for saved in saved("permalinks") {
        let link = saved["link"].as_str().unwrap();
        let permalink = serde_json::to_value(Permalink::decode(link).unwrap()).unwrap();
        assert!(has_all_of(&permalink, &saved["holds"]), "{saved:#}\nis now\n{permalink:#}");

        bailout(&["run", link, "--report", file.path().to_str().unwrap()], "");
        let report: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        assert!(has_all_of(&report, &saved["report"]), "{saved:#}\nis now\n{report:#}");
    }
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
