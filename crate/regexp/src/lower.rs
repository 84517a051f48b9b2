//! From oxc's syntax tree to [`Node`]s. Classes, properties and case all become plain sets of characters.

use crate::node::{Assertion, Count, Kind, Node};
use crate::set::CharSet;
use crate::text::Direction;
use crate::unicode::case::Cases;
use crate::unicode::{DIGITS, LINE_ENDS, WORD, properties, white_space};
use crate::{Flags, SyntaxError};
use oxc_regular_expression::ast::{
    BoundaryAssertionKind, CharacterClass, CharacterClassContents, CharacterClassContentsKind,
    CharacterClassEscapeKind, Disjunction, LookAroundAssertionKind, Pattern, Term, UnicodePropertyEscape,
};
use std::collections::BTreeSet;

/// How many ranges of characters one pattern may take. A `\p{L}` has about 700.
const MOST_RANGES: usize = 4 << 20;
/// A character of a string in a class takes as much memory as this many ranges.
const RANGES_IN_A_NODE: usize = 8;

type Result<T> = std::result::Result<T, SyntaxError>;

pub fn lower(pattern: &Pattern, flags: Flags) -> Result<Node> {
    let cases = flags.contains(Flags::IGNORE_CASE).then(|| Cases::new(flags.is_unicode()));
    Lowering { flags, cases, next_group: 1, ranges_left: MOST_RANGES }.disjunction(&pattern.body)
}

/// What a class matches. Only under the `v` flag can it have strings.
#[derive(Default)]
struct Class {
    characters: CharSet,
    strings: BTreeSet<Vec<u32>>,
}

impl From<CharSet> for Class {
    fn from(characters: CharSet) -> Class {
        Class { characters, strings: BTreeSet::new() }
    }
}

struct Lowering {
    flags: Flags,
    cases: Option<&'static Cases>,
    next_group: u32,
    ranges_left: usize,
}

impl Lowering {
    fn disjunction(&mut self, disjunction: &Disjunction) -> Result<Node> {
        let mut options = Vec::new();
        for alternative in &disjunction.body {
            let parts = alternative.body.iter().map(|term| self.term(term)).collect::<Result<_>>()?;
            options.push(joined(parts, Kind::Sequence));
        }
        Ok(joined(options, Kind::Choice))
    }

    fn term(&mut self, term: &Term) -> Result<Node> {
        let first_group = self.next_group;
        let kind = match term {
            Term::IgnoreGroup(group) => return self.disjunction(&group.body),
            Term::CapturingGroup(group) => {
                self.next_group += 1;
                Kind::Group { number: first_group, body: self.disjunction(&group.body)?.into() }
            }
            Term::Quantifier(quantifier) => {
                let max = quantifier.max.map_or(Count::UNLIMITED, |max| max as u32);
                let count = Count { min: quantifier.min as u32, max, is_greedy: quantifier.greedy };
                let body = self.term(&quantifier.body)?.into();
                Kind::Repeat { count, groups: first_group..self.next_group, body }
            }
            Term::LookAroundAssertion(look) => {
                let (direction, is_negative) = match look.kind {
                    LookAroundAssertionKind::Lookahead => (Direction::Forward, false),
                    LookAroundAssertionKind::NegativeLookahead => (Direction::Forward, true),
                    LookAroundAssertionKind::Lookbehind => (Direction::Backward, false),
                    LookAroundAssertionKind::NegativeLookbehind => (Direction::Backward, true),
                };
                Kind::Look { direction, is_negative, body: self.disjunction(&look.body)?.into() }
            }
            Term::BoundaryAssertion(boundary) => Kind::Assertion(self.assertion(boundary.kind)),
            Term::IndexedReference(reference) => Kind::BackReference(reference.index),
            Term::NamedReference(_) => unreachable!("names have been replaced by numbers"),
            Term::Character(character) => self.character(character.value)?,
            Term::Dot(_) if self.flags.contains(Flags::DOT_ALL) => Kind::Character(CharSet::all()),
            Term::Dot(_) => Kind::Character(CharSet::of(LINE_ENDS).complement()),
            Term::CharacterClassEscape(escape) => Kind::Character(self.escape(escape.kind)?),
            Term::UnicodePropertyEscape(property) => {
                self.property(property).and_then(|class| self.options(class))?
            }
            Term::CharacterClass(class) => self.class(class).and_then(|class| self.options(class))?,
        };
        Ok(Node::new(kind))
    }

    fn assertion(&self, kind: BoundaryAssertionKind) -> Assertion {
        match (kind, self.flags.contains(Flags::MULTILINE)) {
            (BoundaryAssertionKind::Start, false) => Assertion::TextStart,
            (BoundaryAssertionKind::Start, true) => Assertion::LineStart,
            (BoundaryAssertionKind::End, false) => Assertion::TextEnd,
            (BoundaryAssertionKind::End, true) => Assertion::LineEnd,
            (BoundaryAssertionKind::Boundary, _) => Assertion::WordBoundary,
            (BoundaryAssertionKind::NegativeBoundary, _) => Assertion::NoWordBoundary,
        }
    }

    fn character(&mut self, character: u32) -> Result<Kind> {
        self.in_any_case(CharSet::range(character, character)).map(Kind::Character)
    }

    /// A class tries its longest strings first.
    #[inline(never)]
    fn options(&mut self, Class { characters, strings }: Class) -> Result<Kind> {
        if strings.is_empty() {
            return Ok(Kind::Character(characters));
        }
        let mut options = vec![(1, Kind::Character(characters))];
        for string in strings {
            let parts = string.iter().map(|&character| self.character(character).map(Node::new));
            options.push((string.len(), Kind::Sequence(parts.collect::<Result<_>>()?)));
        }
        options.sort_by_key(|&(length, _)| std::cmp::Reverse(length));
        Ok(Kind::Choice(options.into_iter().map(|(_, option)| Node::new(option)).collect()))
    }

    #[inline(never)]
    fn class(&mut self, class: &CharacterClass) -> Result<Class> {
        let mut members = class.body.iter().map(|member| self.member(member)).collect::<Result<Vec<_>>>()?;
        let whole = match class.kind {
            CharacterClassContentsKind::Union => union(members),
            CharacterClassContentsKind::Subtraction => difference(members.remove(0), &union(members)),
            CharacterClassContentsKind::Intersection => intersection(members),
        };
        self.spend(whole.characters.ranges().len())?;
        Ok(if class.negative { whole.characters.complement().into() } else { whole })
    }

    fn member(&mut self, member: &CharacterClassContents) -> Result<Class> {
        let characters = match member {
            CharacterClassContents::Character(only) => {
                self.in_any_case(CharSet::range(only.value, only.value))
            }
            CharacterClassContents::CharacterClassRange(range) => {
                self.in_any_case(CharSet::range(range.min.value, range.max.value))
            }
            CharacterClassContents::CharacterClassEscape(escape) => self.escape(escape.kind),
            CharacterClassContents::UnicodePropertyEscape(property) => return self.property(property),
            CharacterClassContents::NestedCharacterClass(class) => return self.class(class),
            CharacterClassContents::ClassStringDisjunction(strings) => {
                let strings =
                    strings.body.iter().map(|string| string.body.iter().map(|part| part.value).collect());
                return self.strings(strings.collect());
            }
        };
        characters.map(Class::from)
    }

    fn strings(&mut self, strings: Vec<Vec<u32>>) -> Result<Class> {
        self.spend(strings.iter().map(|string| (string.len() + 1) * RANGES_IN_A_NODE).sum())?;
        let (single, others): (Vec<_>, Vec<_>) = strings.into_iter().partition(|string| string.len() == 1);
        let characters = self.in_any_case(single.iter().map(|string| (string[0], string[0])).collect())?;
        let canonical = |character| self.cases.map_or(character, |cases| cases.canonical(character));
        let strings = others.into_iter().map(|string| string.into_iter().map(canonical).collect()).collect();
        Ok(Class { characters, strings })
    }

    fn escape(&mut self, kind: CharacterClassEscapeKind) -> Result<CharSet> {
        use CharacterClassEscapeKind::{D, NegativeD, NegativeS, NegativeW, S, W};
        let set = self.in_any_case(match kind {
            D | NegativeD => CharSet::of(DIGITS),
            S | NegativeS => white_space(),
            W | NegativeW => CharSet::of(WORD),
        })?;
        Ok(if matches!(kind, D | S | W) { set } else { set.complement() })
    }

    #[inline(never)]
    fn property(&mut self, property: &UnicodePropertyEscape) -> Result<Class> {
        if property.strings {
            let strings =
                properties::strings(&property.name).map(|string| string.chars().map(u32::from).collect());
            return self.strings(strings.collect());
        }
        let set = properties::characters(&property.name, property.value.as_deref());
        let set = set.ok_or(SyntaxError("Invalid property name"))?;
        // `u` ignores case after it has taken the complement, and `v` before.
        let characters = match (property.negative, self.flags.contains(Flags::UNICODE_SETS)) {
            (false, _) => self.in_any_case(set)?,
            (true, false) => self.in_any_case(set.complement())?,
            (true, true) => self.in_any_case(set)?.complement(),
        };
        Ok(characters.into())
    }

    /// Under the `i` flag, adds the other cases of the set's characters.
    fn in_any_case(&mut self, set: CharSet) -> Result<CharSet> {
        self.spend(set.ranges().len())?;
        let Some(cases) = self.cases else { return Ok(set) };
        let variants: Vec<u32> = cases.variants(&set).collect();
        self.spend(variants.len())?;
        Ok(variants
            .into_iter()
            .map(|variant| (variant, variant))
            .chain(set.ranges().iter().copied())
            .collect())
    }

    fn spend(&mut self, ranges: usize) -> Result<()> {
        self.ranges_left = self.ranges_left.checked_sub(ranges).ok_or(SyntaxError::TOO_LARGE)?;
        Ok(())
    }
}

fn joined(nodes: Vec<Node>, kind: fn(Vec<Node>) -> Kind) -> Node {
    <[Node; 1]>::try_from(nodes).map_or_else(|nodes| Node::new(kind(nodes)), |[only]| only)
}

fn union(members: Vec<Class>) -> Class {
    let characters = members.iter().flat_map(|member| member.characters.ranges()).copied().collect();
    Class { characters, strings: members.into_iter().flat_map(|member| member.strings).collect() }
}

fn difference(mut class: Class, removed: &Class) -> Class {
    class.strings.retain(|string| !removed.strings.contains(string));
    Class { characters: class.characters.without(&removed.characters), strings: class.strings }
}

fn intersection(members: Vec<Class>) -> Class {
    let outside: CharSet =
        members.iter().flat_map(|member| member.characters.complement().ranges().to_vec()).collect();
    let strings = members.into_iter().map(|member| member.strings).reduce(|common, other| &common & &other);
    Class { characters: outside.complement(), strings: strings.unwrap_or_default() }
}
