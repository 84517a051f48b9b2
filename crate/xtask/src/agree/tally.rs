//! Sums up the reports' comparisons.

use std::collections::BTreeMap;

use serde::Deserialize;

/// What is needed of the CLI's report.
#[derive(Deserialize)]
pub struct Report {
    #[serde(skip)]
    pub main: String,
    pub error: Option<Failure>,
    pub notices: Vec<String>,
    pub comparison: Option<Comparison>,
    #[serde(default)]
    pub files: Vec<File>,
}

#[derive(Deserialize)]
pub struct Failure {
    pub message: String,
}

#[derive(Deserialize)]
pub struct File {
    name: String,
}

#[derive(Deserialize)]
pub struct Comparison {
    pub misfit: Option<String>,
    lines: Vec<Line>,
}

#[derive(Deserialize)]
struct Line {
    file: usize,
    line: u32,
    class: String,
    v8: Vec<Sighting>,
    bailout: Vec<Sighting>,
}

#[derive(Deserialize)]
struct Sighting {
    column: u32,
    reason: String,
}

const GUARD: &str = "guard";
const OTHER_CLASSES: [(&str, &str); 4] = [
    ("warm-up", "\"Insufficient type feedback\""),
    ("osr-exit", "OSR exits"),
    ("lazy", "lazy deopts"),
    ("invalidation", "invalidated functions"),
];

/// Of lines.
#[derive(Clone, Copy, Default)]
struct Counts {
    v8: usize,
    bailout: usize,
    both: usize,
}

impl Counts {
    fn add(&mut self, line: &Line) {
        self.v8 += usize::from(!line.v8.is_empty());
        self.bailout += usize::from(!line.bailout.is_empty());
        self.both += usize::from(!line.v8.is_empty() && !line.bailout.is_empty());
    }

    fn describe(self) -> String {
        format!("V8 {:4}   Bailout {:4}   both {:4}", self.v8, self.bailout, self.both)
    }
}

#[derive(Default)]
pub struct Tally {
    by_class: BTreeMap<String, Counts>,
    /// The positions at which a guard fails in one engine alone, by that engine and the reason.
    differences: BTreeMap<(&'static str, String), Vec<String>>,
}

impl Tally {
    /// Gives a line about the program.
    pub fn add(&mut self, report: &Report) -> String {
        let mut guards = Counts::default();
        for line in report.comparison.iter().flat_map(|comparison| &comparison.lines) {
            self.by_class.entry(line.class.clone()).or_default().add(line);
            if line.class != GUARD {
                continue;
            }
            guards.add(line);
            let (side, first) = match (line.v8.first(), line.bailout.first()) {
                (Some(first), None) => ("Only V8", first),
                (None, Some(first)) => ("Only Bailout", first),
                _ => continue,
            };
            let other_file = report.files.get(line.file).filter(|_| line.file > 0);
            let file = other_file.and_then(|file| file.name.rsplit("node_modules/").next());
            let name = file.map_or(report.main.clone(), |file| format!("{} in {file}", report.main));
            let position = format!("{name}:{}:{}", line.line, first.column);
            self.differences.entry((side, first.reason.clone())).or_default().push(position);
        }
        let is_cut = report.notices.iter().any(|notice| notice.contains("list of deopts is cut"));
        guards.describe() + if is_cut { "   (Bailout's list was cut)" } else { "" }
    }

    pub fn differences(&self) -> String {
        let group = |((side, reason), positions): (&(&str, String), &Vec<String>)| {
            format!("{side}, {reason} ({}):\n    {}\n", positions.len(), positions.join("\n    "))
        };
        self.differences.iter().map(group).collect()
    }

    pub fn summary(&self) -> String {
        let of = |class: &str| self.by_class.get(class).copied().unwrap_or_default();
        let Counts { v8, bailout, both } = of(GUARD);
        let share = |whole: usize| {
            (both * 100).checked_div(whole).map_or("none".to_owned(), |share| format!("{share}%"))
        };
        let others = OTHER_CLASSES.map(|(class, name)| format!("    {name:30} {}", of(class).describe()));
        format!(
            "Of the {v8} lines on which V8 fails a guard, {both} fail here: {}\n\
             Of the {bailout} lines on which Bailout fails a guard, {both} fail on V8: {}\n\
             Lines that are left out:\n{}",
            share(v8),
            share(bailout),
            others.join("\n")
        )
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_failed_guards_count_towards_the_shares() {
        let seen = |reason: &str| {
            if reason.is_empty() { json!([]) } else { json!([{ "column": 3, "reason": reason }]) }
        };
        let line = |line: u32, class: &str, v8: &str, bailout: &str| json!({ "file": 0, "line": line, "class": class, "v8": seen(v8), "bailout": seen(bailout) });
        let lines = [
            line(1, "guard", "wrong map", "Smi"),
            line(2, "guard", "overflow", ""),
            line(3, "warm-up", "", "Insufficient type feedback for call"),
        ];
        let report =
            serde_json::from_value(json!({ "notices": [], "comparison": { "lines": lines } })).unwrap();
        let mut tally = Tally::default();
        tally.add(&Report { main: "a".to_owned(), ..report });
        assert_eq!(tally.differences(), "Only V8, overflow (1):\n    a:2:3\n");
        let summary = tally.summary();
        assert!(summary.contains("1 fail here: 50%") && summary.contains("1 fail on V8: 100%"), "{summary}");
        assert!(summary.contains("V8    0   Bailout    1   both    0"), "{summary}");
    }
}
