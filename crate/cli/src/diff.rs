//! Before and after: how the cost of two runs differs, and which findings and deopts went or came.

use std::collections::BTreeMap;

use bailout_engine::report::{Finding, Profile};
use bailout_engine::{Report, Source};

use crate::costs::{amount, named_parts};
use crate::snippets::position;

/// The model cannot tell smaller differences apart.
const LEAST_RATIO: f64 = 1.05;

pub fn render(runs: [(&Report, &Profile); 2]) -> String {
    let [(before, old), (after, new)] = runs;
    let mut text = format!("{:<16}{:>10}{:>10}\n", "instructions", "before", "after");
    let parts = named_parts(&old.parts).into_iter().zip(named_parts(&new.parts));
    for (name, old, new) in
        parts.map(|(old, new)| (old.0, old.1, new.1)).chain([("in all", old.cost, new.cost)])
    {
        text += &format!("{name:<16}{:>10}{:>10}\n", amount(old), amount(new));
    }
    text += &format!("\n{} Only x86 is counted; the rest is an estimate.\n", verdict(old.cost, new.cost));
    if before.output != after.output {
        text += "The two print different things.\n";
    }
    let stays = |finding: &&Finding, other: &'_ Report| {
        other.findings.iter().position(|same| same.identity == finding.identity)
    };
    let mut findings = String::new();
    for finding in &before.findings {
        findings += &match stays(&finding, after).map(|index| &after.findings[index]) {
            Some(same) => {
                line("stays", after, same, &format!("{}, now {}", amount(finding.cost), amount(same.cost)))
            }
            None => line("went", before, finding, &amount(finding.cost)),
        };
    }
    for finding in after.findings.iter().filter(|finding| stays(finding, before).is_none()) {
        findings += &line("came", after, finding, &amount(finding.cost));
    }
    for (heading, lines) in [("findings", findings), ("deopts", deopts(before, after))] {
        text += &if lines.is_empty() {
            format!("\n{heading}: no change\n")
        } else {
            format!("\n{heading}:\n{lines}")
        };
    }
    text
}

fn verdict(old: u64, new: u64) -> String {
    match old.max(1) as f64 / new.max(1) as f64 {
        gain if gain >= LEAST_RATIO => format!("The first costs {gain:.2} times as much as the second."),
        gain if 1.0 / gain >= LEAST_RATIO => {
            format!("The second costs {:.2} times as much as the first.", 1.0 / gain)
        }
        _ => "They cost about the same.".to_owned(),
    }
}

fn line(change: &str, report: &Report, finding: &Finding, cost: &str) -> String {
    format!("  {change:<6}{}  {} ({cost})\n", position(finding.range, &Source::all_of(report)), finding.title)
}

/// Lines move in an edit, so a deopt is known by its reason and its expression. Those of warming up are left out.
fn deopts(before: &Report, after: &Report) -> String {
    let mut known: BTreeMap<(String, String), ([u32; 2], String)> = BTreeMap::new();
    for (side, report) in [before, after].into_iter().enumerate() {
        let sources = Source::all_of(report);
        for deopt in report.deopts.iter().filter(|deopt| !deopt.warm_up) {
            let source = deopt.range.file.map(|file| &sources[file as usize]);
            let expression = source.map_or("", |source| &source.text()[source.bytes(&deopt.range)]);
            let (counts, words) = known.entry((deopt.reason.clone(), expression.to_owned())).or_default();
            counts[side] += 1;
            *words = format!("{}  {} in {}", position(deopt.range, &sources), deopt.reason, deopt.function);
        }
    }
    let changes = known.into_values().filter_map(|(counts, words)| match counts {
        [_, 0] => Some(format!("  went  {words}\n")),
        [0, _] => Some(format!("  came  {words}\n")),
        [old, new] => (old != new).then(|| format!("  stays {words} ({old} times, now {new})\n")),
    });
    changes.collect()
}
