//! Gathers the drafts, joins those with one cause, and puts the dearest into the report.

use std::cmp::Reverse;

use bailout_bytecode::Opcode;
use bailout_runtime::Site;
use bailout_runtime::feedback::{Feedback, KeyFeedback};
use bailout_runtime::ledger::Purpose;
use bailout_runtime::speculation::Broker;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::draft::{Cause, Draft, Evidence};
use super::tiering::Losses;
use super::{accesses, calls, exceptions, memory, operators, unoptimized};
use crate::jit::Summary;
use crate::journal::shape_entry;
use crate::profile::Entry;
use crate::program::function_name;
use crate::report::{Finding, FindingKind, Report, ShapeShare, SourceRange};
use crate::wording::{capitalized, count, percent};

/// A finding is worth a reader's time from this share of the run, and from this many instructions.
const LEAST_SHARE: u64 = 100;
const LEAST_COST: u64 = 200_000;
const MAX_FINDINGS: usize = 20;
const MAX_OTHERS: usize = 20;

pub fn add_findings(report: &mut Report, evidence: &Evidence, summary: &Summary) {
    let total = evidence.accounts.total.total();
    let mut drafts = drafts_of_sites(evidence);
    let losses = Losses::new(evidence);
    losses.explain(report, &mut drafts);
    drafts.extend(unoptimized::never_optimized(evidence, report, summary));
    drafts.extend(unoptimized::generated_code(evidence));
    drafts.sort_by_key(|draft| Reverse(draft.cost));

    let mut groups: IndexMap<(FindingKind, Cause), Vec<Draft>, FxBuildHasher> = IndexMap::default();
    drafts.into_iter().for_each(|draft| groups.entry((draft.kind, draft.cause)).or_default().push(draft));
    let cost = |group: &Vec<Draft>| group.iter().map(|draft| draft.cost).sum::<u64>().min(total);
    let mut groups: Vec<Vec<Draft>> =
        groups.into_values().filter(|group| cost(group) >= LEAST_COST.max(total / LEAST_SHARE)).collect();
    groups.sort_by_key(|group| Reverse(cost(group)));
    let mut identities = FxHashMap::default();
    for group in groups.iter().take(MAX_FINDINGS) {
        let mut finding = finding(evidence, report, group, cost(group));
        let twins = identities.entry(finding.identity.clone()).or_insert(0);
        *twins += 1;
        if *twins > 1 {
            finding.identity += &format!(" {twins}");
        }
        list_shapes(evidence, report, &group[0]);
        if let Some(deopt) = finding.deopt {
            let share = percent(finding.cost, total);
            report.deopts[deopt as usize].explanation +=
                &format!(" With all that came of it, it cost an estimated {share} of the run.");
        }
        report.findings.push(finding);
    }
    if let Some(profile) = &mut report.profile {
        profile.warm_up = losses.warm_up();
    }
}

fn drafts_of_sites(evidence: &Evidence) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    for (&site, account) in &evidence.accounts.by_site {
        let access = accesses::find(evidence, site, account).filter(|draft| evidence.counts(draft.cost));
        let exception = exceptions::find(evidence, site, account);
        // These two have taken all that the instruction paid.
        let is_explained = exception.is_some()
            || access.as_ref().is_some_and(|draft| {
                !matches!(draft.kind, FindingKind::Polymorphic | FindingKind::ElementsKind)
            });
        drafts.extend(access.into_iter().chain(exception));
        if is_explained || account.times_for(Purpose::GeneratedCode) > 0 {
            continue;
        }
        drafts.extend(operators::find(evidence, site, account));
        drafts.extend(memory::boxing(evidence, site, account));
        drafts.extend(memory::allocation(evidence, account));
        drafts.extend(memory::copies(evidence, site, account));
        if let Some(call) = calls::find(evidence, site, account) {
            // A method that is looked up among many shapes is unknown for that reason.
            let is_its_load = |draft: &&mut Draft| {
                draft.kind == FindingKind::Megamorphic
                    && evidence.are_on_one_line(draft.site, site)
                    && call.origin.is_none()
            };
            match drafts
                .iter_mut()
                .rev()
                .take_while(|draft| draft.site.function == site.function)
                .find(is_its_load)
            {
                Some(load) if evidence.opcode(site) == Opcode::CallMethod => {
                    load.cost += call.cost;
                    load.words.message += " The method that it finds cannot be inlined either.";
                }
                _ => drafts.push(call),
            }
        }
    }
    drafts
}

/// The first draft is the dearest, and speaks for all.
fn finding(evidence: &Evidence, report: &Report, group: &[Draft], cost: u64) -> Finding {
    let (first, Evidence { vm, program, .. }) = (&group[0], evidence);
    let range_of = |site: Site| program.nearest_range(vm, site).unwrap_or_default();
    let range = range_of(first.site);
    let mut others: Vec<SourceRange> = Vec::new();
    for other in group.iter().map(|draft| range_of(draft.site)).filter(|&other| other != range) {
        others.extend((!others.contains(&other)).then_some(other));
    }
    let elsewhere = match others.len() as u64 {
        0 => String::new(),
        places => format!(" The cost includes {} with the same cause.", count(places, "other place")),
    };
    others.truncate(MAX_OTHERS);
    let property = match vm.feedback(first.site) {
        Feedback::Access(access) if !first.shapes.is_empty() => match access.key {
            KeyFeedback::Name(name) if vm.is_string(name) => Some(vm.text(name)),
            _ => None,
        },
        _ => None,
    };
    let account = evidence.accounts.by_site.get(&first.site);
    let deopt =
        group.iter().find_map(|draft| draft.deopt).filter(|&index| (index as usize) < report.deopts.len());
    let quoted = program.quote_site(vm, first.site).unwrap_or_default();
    Finding {
        kind: first.kind,
        range,
        cost,
        title: capitalized(&first.words.title),
        label: first.words.label.clone(),
        message: first.words.message.clone() + &elsewhere,
        advice: first.words.advice.clone(),
        origin: first.origin.as_ref().map(|origin| range_of(origin.0)),
        origin_label: first.origin.as_ref().map(|origin| origin.1.clone()),
        others,
        shapes: first
            .shapes
            .iter()
            .map(|(lineage, count)| ShapeShare { shape: lineage[0].report.id, count: *count })
            .collect(),
        property,
        function_id: program.list(first.site.function),
        compilation: (account.and_then(|account| account.dearest(Entry::is_own_work)?.compilation))
            .or(deopt.map(|index| report.deopts[index as usize].compilation)),
        deopt,
        identity: format!("{} {} {quoted}", first.kind, function_name(vm, first.site.function)),
    }
}

fn list_shapes(evidence: &Evidence, report: &mut Report, draft: &Draft) {
    for shape in draft.shapes.iter().flat_map(|(lineage, _)| lineage) {
        if let Err(index) = report.shapes.binary_search_by_key(&shape.report.id, |listed| listed.id) {
            report.shapes.insert(index, shape_entry(evidence.program, evidence.vm, shape.report.clone()));
        }
    }
}
