//! A site with several shapes: how they differ, and where they part.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use bailout_heap::Value;
use bailout_runtime::feedback::MAX_POLYMORPHISM;
use bailout_runtime::ledger::{Census, SeenShape};
use bailout_runtime::{InstanceType, ShapeReport, Site};

use super::access::FAST_ACCESS;
use super::draft::{Cause, Draft, Evidence, Words, how_often};
use crate::report::FindingKind;
use crate::wording::{code, figure, list};

const MAX_SHOWN_SHAPES: usize = 8;
const MAX_NAMED: usize = 3;

/// A shape and then its ancestors, with how often it was met.
type Lineage = (Vec<SeenShape>, u64);

pub fn megamorphic(evidence: &Evidence, site: Site, paid: u64, runs: u64) -> Draft {
    let clues = evidence.vm.clues();
    let mut seen = clues.censuses.get(&site).map(|census| census.0.clone()).unwrap_or_default();
    let number = match seen.len() {
        Census::MAX_SHAPES => format!("{}+", Census::MAX_SHAPES),
        count if count > MAX_POLYMORPHISM => count.to_string(),
        _ => format!("over {MAX_POLYMORPHISM}"),
    };
    seen.sort_by_key(|&(id, count)| (Reverse(count), id));
    let lineage = |&(id, count): &(u32, u64)| {
        let shapes =
            std::iter::successors(clues.shapes.get(&id), |shape| clues.shapes.get(&shape.report.parent?));
        Some((shapes.cloned().collect::<Vec<_>>(), count)).filter(|lineage| !lineage.0.is_empty())
    };
    let shapes: Vec<Lineage> = seen.iter().filter_map(lineage).take(MAX_SHOWN_SHAPES).collect();
    let what = format!(
        "Optimized code can test for up to {MAX_POLYMORPHISM} shapes. With more, it looks the property up in a table every time. {}",
        how_often(runs, paid, FAST_ACCESS)
    );
    let oldest = seen.iter().map(|&(id, _)| id).min();
    let cost = paid.saturating_sub(runs * FAST_ACCESS);
    describe(evidence, FindingKind::Megamorphic, (site, cost), (&number, what), shapes, oldest)
}

pub fn polymorphic(evidence: &Evidence, site: Site, seen: &[Value], cost: u64, runs: u64) -> Option<Draft> {
    let vm = evidence.vm;
    let objects = seen
        .iter()
        .filter(|&&shape| vm.heap.type_in(shape).is_receiver() && !vm.heap.shape(shape).deprecated);
    let shapes: Vec<Lineage> = objects.map(|&shape| (vm.lineage_of(shape).collect(), 0)).collect();
    let what = format!(
        "Optimized code tests for each shape in turn. It did so {} times, and those tests took about {} instructions each time.",
        figure(runs),
        cost.div_ceil(runs.max(1))
    );
    let oldest = shapes.iter().map(|lineage| lineage.0[0].report.id).min();
    let number = shapes.len();
    (number > 1).then(|| {
        describe(
            evidence,
            FindingKind::Polymorphic,
            (site, cost),
            (&number.to_string(), what),
            shapes,
            oldest,
        )
    })
}

fn describe(
    evidence: &Evidence,
    kind: FindingKind,
    (site, cost): (Site, u64),
    (number, what): (&str, String),
    shapes: Vec<Lineage>,
    oldest: Option<u32>,
) -> Draft {
    let difference = Difference::of(&shapes);
    let origin = match difference {
        Difference::Prototypes => commonest(shapes.iter().filter_map(|lineage| lineage.0[0].prototype?.1)),
        Difference::Elements | Difference::Unknown => None,
        // Each class has its own place, unless one place makes them all.
        Difference::Classes(_) => parting(&shapes).filter(|&site| {
            shapes
                .iter()
                .filter(|lineage| lineage.0.iter().any(|shape| shape.report.made_at == Some(site)))
                .count()
                > 1
        }),
        Difference::Order | Difference::Keys(_) | Difference::Making => parting(&shapes),
    };
    let (how, advice) = difference.words();
    let verb =
        if matches!(difference, Difference::Prototypes) { "Those are made" } else { "They start to differ" };
    let place =
        origin.map(|origin| format!(" {verb} on {}.", evidence.line(origin, site))).unwrap_or_default();
    let are_arrays = matches!(difference, Difference::Elements);
    let noun = if are_arrays { "kinds of array" } else { "shapes" };
    let title = format!("{} sees {number} {noun}", evidence.place(site));
    let words = Words::new(title, format!("{number} {noun}"), format!("{what}{how}{place}"), advice);
    let kind = if are_arrays && kind == FindingKind::Polymorphic { FindingKind::ElementsKind } else { kind };
    let draft = Draft {
        shapes,
        cause: oldest.map_or(Cause::At(site), Cause::Shape),
        ..Draft::new(kind, site, cost, words)
    };
    draft.caused_at(origin, "the shapes start to differ here")
}

enum Difference {
    /// One class in name, declared again and again.
    Prototypes,
    Classes(Vec<String>),
    Elements,
    Order,
    /// Those that only some have.
    Keys(Vec<String>),
    /// The same keys in the same order.
    Making,
    Unknown,
}

impl Difference {
    fn of(lineages: &[Lineage]) -> Difference {
        let shapes: Vec<&SeenShape> = lineages.iter().map(|lineage| &lineage.0[0]).collect();
        let keys = |shape: &ShapeReport| shape.fields.iter().map(|field| field.0.clone()).collect::<Vec<_>>();
        let mut classes: Vec<String> = Vec::new();
        let mut key_counts: BTreeMap<String, usize> = BTreeMap::new();
        for SeenShape { report, .. } in &shapes {
            classes.extend((!classes.contains(&report.class)).then(|| report.class.clone()));
            keys(report).into_iter().for_each(|key| *key_counts.entry(key).or_default() += 1);
        }
        let optional: Vec<String> =
            key_counts.into_iter().filter(|key| key.1 < shapes.len()).map(|key| key.0).collect();
        let prototypes: BTreeSet<_> =
            shapes.iter().map(|shape| shape.prototype.map(|prototype| prototype.0)).collect();
        let is_array = |shape: &&SeenShape| {
            matches!(shape.report.instance_type, InstanceType::Array | InstanceType::TypedArray)
                && shape.report.fields.is_empty()
        };
        match () {
            () if shapes.len() < 2 => Difference::Unknown,
            () if shapes.iter().all(is_array) => Difference::Elements,
            () if prototypes.len() >= 2 * classes.len() => Difference::Prototypes,
            () if 2 * classes.len() > shapes.len() && classes.len() > 1 => Difference::Classes(classes),
            () if !optional.is_empty() => Difference::Keys(optional),
            () if shapes.iter().any(|shape| keys(&shape.report) != keys(&shapes[0].report)) => {
                Difference::Order
            }
            () => Difference::Making,
        }
    }

    fn words(&self) -> (String, &'static str) {
        let (how, advice) = match self {
            Difference::Prototypes => (
                "The objects look alike, but have different prototypes, and the prototype is part of a shape.".to_owned(),
                "Declare the class or the prototype once, outside the function that makes it again and again.",
            ),
            Difference::Classes(classes) => (
                format!("The objects are of different classes: {}.", some_of(classes)),
                "If these stand for one kind of thing, make them with one class and tell them apart by a field. If not, give each class its own copy of this code.",
            ),
            Difference::Elements => (
                "The arrays store their elements in different ways, and that is part of a shape.".to_owned(),
                "Give this code one kind of array: the same kind of values in each, and no gaps.",
            ),
            Difference::Order => (
                "The shapes have the same keys in different orders.".to_owned(),
                "Add the keys in one order.",
            ),
            Difference::Keys(keys) => (
                format!("Only some of the objects have {}.", some_of(keys)),
                "Give all the objects the same properties, in one order, with `undefined` or `null` where there is no value.",
            ),
            Difference::Making => (
                "The objects have the same keys, but were made in different ways.".to_owned(),
                "Make all the objects in one place, with one literal or one class.",
            ),
            Difference::Unknown => {
                return (String::new(), "Make the objects that come here in one way, with the same properties in one order.");
            }
        };
        (format!(" {how}"), advice)
    }
}

/// The place that most often made a shape's first step away from what all have in common.
fn parting(lineages: &[Lineage]) -> Option<Site> {
    let is_common =
        |id: u32| lineages.iter().all(|lineage| lineage.0.iter().any(|shape| shape.report.id == id));
    commonest(lineages.iter().filter_map(|lineage| {
        lineage
            .0
            .iter()
            .rev()
            .filter(|shape| !is_common(shape.report.id))
            .find_map(|shape| shape.report.made_at)
    }))
}

fn commonest(sites: impl Iterator<Item = Site>) -> Option<Site> {
    let mut counts: BTreeMap<Site, usize> = BTreeMap::new();
    sites.for_each(|site| *counts.entry(site).or_default() += 1);
    counts.into_iter().max_by_key(|&(site, count)| (count, Reverse(site))).map(|(site, _)| site)
}

fn some_of(names: &[String]) -> String {
    let mut named: Vec<String> = names.iter().take(MAX_NAMED).map(|name| code(name)).collect();
    named.extend((names.len() > MAX_NAMED).then(|| "others".to_owned()));
    list(&named)
}
