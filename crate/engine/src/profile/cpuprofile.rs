//! The profile in the format of V8's sampling profiler, for DevTools and VS Code.
//!
//! That format wants samples over time, so each function gets as many as its share of the cost. The books
//! know no callers: a function stands at the top, or under the one whose x86 it was inlined into.

use std::collections::BTreeMap;

use bailout_runtime::speculation::Broker;
use bailout_runtime::{FunctionId, Site, Vm};
use serde_json::{Value, json};

use super::accounts::Accounts;
use super::books::Books;
use crate::program::{Program, function_name};

const SAMPLES: u64 = 10_000;
/// About what a desktop processor runs of optimized code.
const INSTRUCTIONS_PER_MICROSECOND: u64 = 10_000;
const ROOT: usize = 1;

pub fn write(books: &Books, accounts: &Accounts, vm: &Vm, program: &Program) -> String {
    // By the compiled function and the inlined one, and then by line.
    let mut places: BTreeMap<(FunctionId, Option<FunctionId>), BTreeMap<u32, u64>> = BTreeMap::new();
    for (&site, account) in &accounts.by_site {
        let line = program.line_of(vm, site).unwrap_or_default().1;
        for entry in &account.entries {
            let outer = entry.compilation.map_or(site.function, |id| books.compilations[id as usize].0);
            places.entry((outer, None)).or_default();
            let inlined = Some(site.function).filter(|&function| function != outer);
            *places.entry((outer, inlined)).or_default().entry(line).or_default() += entry.cost();
        }
    }
    let total = accounts.total.total();
    let interval = (total / SAMPLES / INSTRUCTIONS_PER_MICROSECOND).max(1);
    let frame =
        json!({ "functionName": "(root)", "scriptId": "0", "url": "", "lineNumber": -1, "columnNumber": -1 });
    let mut nodes = vec![json!({ "id": ROOT, "callFrame": frame, "hitCount": 0, "children": [] })];
    let (mut samples, mut spent, mut outer_id) = (Vec::new(), 0, ROOT);
    for ((outer, inlined), lines) in places {
        let (id, before) = (nodes.len() + 1, samples.len());
        let mut position_ticks = Vec::new();
        for (line, cost) in lines {
            spent += cost;
            let ticks = (spent / (interval * INSTRUCTIONS_PER_MICROSECOND)) as usize - samples.len();
            samples.resize(samples.len() + ticks, id);
            position_ticks.extend((ticks > 0).then(|| json!({ "line": line, "ticks": ticks })));
        }
        let parent = if inlined.is_some() { outer_id } else { ROOT };
        outer_id = if inlined.is_some() { outer_id } else { id };
        nodes[parent - 1]["children"].as_array_mut().expect("every node has a list").push(id.into());
        nodes.push(json!({
            "id": id,
            "callFrame": call_frame(vm, program, inlined.unwrap_or(outer)),
            "hitCount": samples.len() - before,
            "children": [],
            "positionTicks": position_ticks,
        }));
    }
    // A sample lasts until the next, and the last until the end.
    let deltas: Vec<u64> = (0..samples.len()).map(|index| if index == 0 { 0 } else { interval }).collect();
    let end = samples.len() as u64 * interval;
    json!({ "nodes": nodes, "startTime": 0, "endTime": end, "samples": samples, "timeDeltas": deltas })
        .to_string()
}

fn call_frame(vm: &Vm, program: &Program, function: FunctionId) -> Value {
    let range = program.range(function, vm.bytecode(function).span).unwrap_or_default();
    let file = program.line_of(vm, Site { function, offset: 0 }).unwrap_or_default().0;
    json!({
        "functionName": function_name(vm, function),
        "scriptId": (file + 1).to_string(),
        "url": program.file_name(file),
        "lineNumber": range.line.saturating_sub(1),
        "columnNumber": range.column.saturating_sub(1),
    })
}
