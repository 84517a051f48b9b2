//! Finds where two snapshots part, nearest first.
//!
//! Both are walked side by side, and each object of the one is paired with an object of the other. A
//! pair remembers how it was reached, and that is the way to the difference.

use std::collections::VecDeque;

use bailout_runtime::snapshot::{Fact, Item, Role, Snapshot};
use rustc_hash::FxHashMap;

use super::places::{Key, Link, Places, Step, attributes, byte_difference, shown, shown_pair};

/// A place where the two runs differ, and what each has there.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub what: String,
    /// In the interpreter alone.
    pub expected: String,
    pub actual: String,
}

const MISSING: &str = "(missing)";

impl Difference {
    pub fn new(what: impl Into<String>, expected: impl ToString, actual: impl ToString) -> Difference {
        Difference { what: what.into(), expected: expected.to_string(), actual: actual.to_string() }
    }
}

pub struct Comparison<'a> {
    expected: &'a Snapshot,
    actual: &'a Snapshot,
    places: Places<'a>,
    /// For each object of `actual` that is paired, its partner.
    partners: FxHashMap<u32, u32>,
    /// The pairs that have yet to be compared.
    pending: VecDeque<(u32, u32)>,
}

impl<'a> Comparison<'a> {
    /// `roots` names the values that a snapshot lists by index.
    pub fn new(expected: &'a Snapshot, actual: &'a Snapshot, roots: &'a [String]) -> Self {
        let places = Places::new(expected, roots);
        Comparison { expected, actual, places, partners: FxHashMap::default(), pending: VecDeque::new() }
    }

    pub fn first_difference(mut self) -> Option<Difference> {
        self.pending.push_back((0, 0));
        self.drain().err()
    }

    /// The first difference behind each root, with the root's index.
    pub fn differences_by_root(mut self) -> Vec<(usize, Difference)> {
        let mut differences = Vec::new();
        for (position, (expected, actual)) in (0..).zip(self.expected.facts(0).zip(self.actual.facts(0))) {
            let link = Link { parent: 0, position, is_key: false };
            if let Err(difference) = self.values(link, expected, actual).and_then(|()| self.drain()) {
                differences.push((position as usize, difference));
                // Another root may lead to the same wrong object, and must find it wrong too.
                self.pending.clear();
                self.partners.clear();
                self.places.forget();
            }
        }
        differences
    }

    fn drain(&mut self) -> Result<(), Difference> {
        while let Some((expected, actual)) = self.pending.pop_front() {
            self.objects(expected, actual)?;
        }
        Ok(())
    }

    fn objects(&mut self, object: u32, partner: u32) -> Result<(), Difference> {
        let (mut expected, mut actual) = (self.expected.facts(object), self.actual.facts(partner));
        for position in 0.. {
            let link = Link { parent: object, position, is_key: false };
            match (expected.next(), actual.next()) {
                (None, None)
                | (Some(Fact { role: Role::Cut, .. }), _)
                | (_, Some(Fact { role: Role::Cut, .. })) => break,
                (Some(left @ Fact { role: Role::Heading, .. }), Some(right)) if left.key != right.key => {
                    let kind = |fact: Fact| self.places.text(fact.key);
                    return Err(Difference::new(self.places.of_object(object), kind(left), kind(right)));
                }
                (Some(left), Some(right))
                    if left.role == right.role && self.keys_agree(link, left, right) =>
                {
                    self.values(link, left, right)?;
                }
                (left, right) => return Err(self.misfit(object, partner, left, right)),
            }
        }
        Ok(())
    }

    fn keys_agree(&mut self, link: Link, expected: Fact, actual: Fact) -> bool {
        match (expected.key, actual.key) {
            // Two symbols that are both new here are still not the same key if they read differently.
            (Item::Object(left), Item::Object(right))
                if expected.role != Role::Entry && !self.look_alike(left, right) =>
            {
                false
            }
            (left, right) => {
                expected.role == Role::Bytes || self.pair(Link { is_key: true, ..link }, left, right)
            }
        }
    }

    fn look_alike(&self, expected: u32, actual: u32) -> bool {
        match (self.expected.facts(expected).next(), self.actual.facts(actual).next()) {
            (Some(left), Some(right)) if left.role == Role::Heading && right.role == Role::Heading => {
                left.key == right.key
            }
            _ => true,
        }
    }

    fn values(&mut self, link: Link, expected: Fact, actual: Fact) -> Result<(), Difference> {
        if let (Item::Bytes(left, window), Item::Bytes(right, _)) = (expected.value, actual.value) {
            let Some((step, left, right)) = byte_difference(left, right, window) else { return Ok(()) };
            let place = match (step, expected.key) {
                (Step::Element(index), Item::Object(view)) if self.places.knows(view) => {
                    format!("`{}[{index}]`", self.places.path(view))
                }
                (Step::Element(index), _) => {
                    format!("element {index} of {}", self.places.of_object(link.parent))
                }
                (Step::Byte(index), _) => format!("byte {index} of {}", self.places.of_object(link.parent)),
            };
            return Err(Difference::new(place, left, right));
        }
        let is_same = self.pair(link, expected.value, actual.value);
        if is_same && expected.attributes == actual.attributes {
            return Ok(());
        }
        let place = self.places.of_fact(link.parent, expected);
        Err(match (expected.value, actual.value) {
            _ if is_same => Difference::new(
                format!("the attributes of {place}"),
                attributes(expected),
                attributes(actual),
            ),
            (Item::Object(left), Item::Object(right)) => {
                let identity = |object: Option<u32>| match object.filter(|&object| self.places.knows(object))
                {
                    Some(object) => format!("the same one as {}", self.places.path(object)),
                    None => "another one".to_owned(),
                };
                Difference::new(place, identity(Some(left)), identity(self.partners.get(&right).copied()))
            }
            (left, right) => {
                let (left, right) = shown_pair((self.expected, left), (self.actual, right));
                Difference::new(place, left, right)
            }
        })
    }

    /// Whether the two are the same, as far as is known. Objects that are both new become a pair.
    fn pair(&mut self, link: Link, expected: Item, actual: Item) -> bool {
        if let (Item::Object(left), Item::Object(right)) = (expected, actual)
            && !self.places.knows(left)
            && !self.partners.contains_key(&right)
        {
            self.places.reach(left, link);
            self.partners.insert(right, left);
            self.pending.push_back((left, right));
        }
        self.is_same(expected, actual)
    }

    fn is_same(&self, expected: Item, actual: Item) -> bool {
        match (expected, actual) {
            (Item::Object(left), Item::Object(right)) => self.partners.get(&right) == Some(&left),
            // An earlier difference can leave one side with more budget than the other.
            (Item::LongText { length, .. }, Item::Text(units))
            | (Item::Text(units), Item::LongText { length, .. }) => length as usize == units.len(),
            _ => expected == actual,
        }
    }

    /// The two objects have something different next: one lacks it, has it elsewhere, or has it as an accessor.
    fn misfit(&self, object: u32, partner: u32, expected: Option<Fact>, actual: Option<Fact>) -> Difference {
        let is_property = |fact: Fact| matches!(fact.role, Role::Property | Role::Getter);
        let same_place = |left: Fact, right: Fact| {
            (left.role == right.role || (is_property(left) && is_property(right)))
                && (left.role == Role::Prototype || self.is_same(left.key, right.key))
        };
        let value = |snapshot, fact: Fact| match fact.role {
            Role::Getter => "a getter or setter".to_owned(),
            _ => shown(snapshot, fact.value),
        };
        if let Some(left) = expected {
            let place = || {
                self.places.of_fact(
                    object,
                    Fact { role: if is_property(left) { Role::Property } else { left.role }, ..left },
                )
            };
            match self.actual.facts(partner).find(|&right| same_place(left, right)) {
                None if is_membership(object, left) => return Difference::new(as_has(place()), true, false),
                None => return Difference::new(place(), value(self.expected, left), MISSING),
                Some(right) if right.role != left.role => {
                    return Difference::new(place(), value(self.expected, left), value(self.actual, right));
                }
                Some(_) => {}
            }
        }
        let key_of = |right: Fact| match right.key {
            Item::Object(key) if self.partners.contains_key(&key) => {
                self.places.key(self.expected, Item::Object(self.partners[&key]), true)
            }
            key => self.places.key(self.actual, key, false),
        };
        match actual {
            Some(right) if !self.expected.facts(object).any(|left| same_place(left, right)) => {
                let role = if is_property(right) { Role::Property } else { right.role };
                let place = self.places.at(object, role, key_of(right));
                match is_membership(partner, right) {
                    true => Difference::new(as_has(place), false, true),
                    false => Difference::new(place, MISSING, value(self.actual, right)),
                }
            }
            _ => {
                let first =
                    |key: Option<Key>| key.map_or(MISSING.to_owned(), |key| format!("{key} comes next"));
                let left = expected.map(|left| self.places.key(self.expected, left.key, true));
                Difference::new(
                    format!("the order of the keys of {}", self.places.of_object(object)),
                    first(left),
                    first(actual.map(key_of)),
                )
            }
        }
    }
}

/// Whether it is a weak set's entry, whose value is its key.
fn is_membership(object: u32, fact: Fact) -> bool {
    match (fact.role, fact.key) {
        (Role::Entry, Item::Object(_)) => fact.value == fact.key,
        (Role::EntryInMap, _) => fact.value == Item::Object(object),
        _ => false,
    }
}

fn as_has(place: String) -> String {
    place.rsplit_once(".get(").map_or(place.clone(), |(set, key)| format!("{set}.has({key}"))
}
