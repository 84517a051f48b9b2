//! What the run cost, and its dearest findings as annotated source.

use annotate_snippets::{AnnotationKind, Group, Level};
use bailout_engine::report::{CostParts, Finding, Profile};
use bailout_engine::{Report, Source, percent};

use crate::snippets::{annotate, draw};

/// The report has the rest.
const MAX_FINDINGS: usize = 5;

pub fn render(report: &Report, sources: &[Source]) -> String {
    let Some(profile) = &report.profile else { return String::new() };
    let shares =
        named_parts(&profile.parts).into_iter().skip(1).filter(|part| 200 * part.1 >= profile.cost.max(1));
    let shares: Vec<String> =
        shares.map(|(name, cost)| format!("{name} {}", percent(cost, profile.cost))).collect();
    let mut text = format!(
        "cost: {} instructions; counted: x86 {}",
        amount(profile.cost),
        percent(profile.parts.x86, profile.cost)
    );
    text +=
        &if shares.is_empty() { "\n".to_owned() } else { format!("; estimated: {}\n", shares.join(", ")) };
    if profile.warm_up.deopts > 0 {
        let (count, share) = (profile.warm_up.deopts, percent(profile.warm_up.cost, profile.cost));
        text += &format!(
            "  warming up: {count} deopt{} in code that had never run, {share} of the cost\n",
            if count == 1 { "" } else { "s" }
        );
    }
    if report.findings.is_empty() {
        text += "  nothing was found that is worth changing\n";
    }
    for (rank, finding) in (1..=MAX_FINDINGS).zip(&report.findings) {
        text += &format!("\n{}\n", annotated(rank, finding, profile, sources));
    }
    match report.findings.len() {
        0 => text,
        1..=MAX_FINDINGS => text + "\n",
        all => text + &format!("\nnote: `--report` lists all {all} findings\n"),
    }
}

fn annotated(rank: usize, finding: &Finding, profile: &Profile, sources: &[Source]) -> String {
    let (name, share) = (format!("finding {rank}"), percent(finding.cost, profile.cost));
    let title = format!("{} ({}, {share} of the run)", finding.title, finding.kind);
    let mut group = Group::with_title(Level::WARNING.with_name(name).primary_title(title));
    group = annotate(group, sources, Some(finding.range), AnnotationKind::Primary, &finding.label);
    let origin = finding.origin.filter(|&origin| origin != finding.range);
    group = annotate(
        group,
        sources,
        origin,
        AnnotationKind::Context,
        finding.origin_label.as_deref().unwrap_or_default(),
    );
    group = group.element(Level::NOTE.with_name("why").message(&finding.message));
    draw(
        group.element(Level::HELP.with_name("try").message(&finding.advice)),
        sources,
        &[Some(finding.range), origin],
    )
}

pub fn named_parts(parts: &CostParts) -> [(&'static str, u64); 6] {
    let CostParts { x86, interpreter, runtime, allocation, compiling, deopts } = *parts;
    [
        ("x86", x86),
        ("interpreter", interpreter),
        ("runtime calls", runtime),
        ("allocation", allocation),
        ("compiling", compiling),
        ("deopts", deopts),
    ]
}

/// "9.4 M".
pub fn amount(cost: u64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "k")];
    let unit = units.into_iter().find(|unit| cost as f64 >= unit.0);
    unit.map_or_else(|| cost.to_string(), |(size, name)| format!("{:.1} {name}", cost as f64 / size))
}
