//! Places and values of a snapshot in words, such as `cache.get("k").items[2]`.
//!
//! What a program cannot name stands in double brackets, as in a debugger: `f.[[Scope]][0]`.

use std::fmt;

use bailout_heap::Value;
use bailout_runtime::snapshot::{Fact, Item, Role, Snapshot, Window};
use bailout_runtime::{Attributes, ElementsKind};
use rustc_hash::FxHashMap;

use crate::program::shorten;
use crate::wording;

/// A longer way is shown by so many steps at each end.
const STEPS_AT_EACH_END: usize = 4;
const MAX_KEY_CHARACTERS: usize = 40;
/// Of two texts, so much is shown before and after the place where they part.
const TEXT_BEFORE: usize = 60;
const TEXT_AFTER: usize = 140;

/// The fact by which an object was first reached.
#[derive(Clone, Copy)]
pub struct Link {
    pub parent: u32,
    pub position: u32,
    pub is_key: bool,
}

pub struct Places<'a> {
    snapshot: &'a Snapshot,
    roots: &'a [String],
    links: FxHashMap<u32, Link>,
}

pub enum Key {
    Index(u32),
    Name(String),
    /// `#secret`, or a name that only built-ins can use.
    Private(String),
    /// As it would be written in a program.
    Other(String),
}

impl<'a> Places<'a> {
    pub fn new(snapshot: &'a Snapshot, roots: &'a [String]) -> Self {
        Places { snapshot, roots, links: FxHashMap::default() }
    }

    pub fn reach(&mut self, object: u32, link: Link) {
        self.links.insert(object, link);
    }

    pub fn knows(&self, object: u32) -> bool {
        self.links.contains_key(&object)
    }

    pub fn forget(&mut self) {
        self.links.clear();
    }

    pub fn of_object(&self, object: u32) -> String {
        if object == 0 { "the global variables".to_owned() } else { format!("`{}`", self.path(object)) }
    }

    pub fn of_fact(&self, object: u32, fact: Fact) -> String {
        self.at(object, fact.role, self.key(self.snapshot, fact.key, true))
    }

    pub fn at(&self, object: u32, role: Role, key: Key) -> String {
        format!("`{}`", self.step(self.path(object), role, key))
    }

    pub fn path(&self, object: u32) -> String {
        self.way(object, true)
    }

    /// An object is named by the way to it, if `by_path` and there is one.
    pub fn key(&self, snapshot: &Snapshot, key: Item, by_path: bool) -> Key {
        match key {
            Item::Index(index) => Key::Index(index),
            Item::Text(_) => Key::Name(shorten(&self.text(key), MAX_KEY_CHARACTERS)),
            Item::Object(object) => match shown(snapshot, key) {
                name if name.starts_with(['#', '$']) => Key::Private(name),
                name if name.starts_with("Symbol(") => Key::Other(name),
                _ if by_path && self.links.get(&object).is_some_and(|link| !link.is_key) => {
                    Key::Other(self.way(object, false))
                }
                _ => Key::Other("…".to_owned()),
            },
            _ => Key::Other(shown(snapshot, key)),
        }
    }

    pub fn text(&self, item: Item) -> String {
        if let Item::Text(units) = item { String::from_utf16_lossy(units) } else { String::new() }
    }

    fn way(&self, object: u32, names_keys: bool) -> String {
        let links = std::iter::successors(self.links.get(&object), |link| self.links.get(&link.parent));
        let links: Vec<&Link> = links.collect();
        let left_out = STEPS_AT_EACH_END..links.len().saturating_sub(STEPS_AT_EACH_END);
        let mut path = String::new();
        for (index, link) in links.iter().rev().enumerate() {
            if left_out.len() > STEPS_AT_EACH_END && left_out.contains(&index) {
                if index == left_out.start {
                    path += &format!(" … {} more steps … ", left_out.len());
                }
            } else if link.is_key {
                path += ".[[Key]]";
            } else if let Some(fact) = self.snapshot.facts(link.parent).nth(link.position as usize) {
                path = self.step(path, fact.role, self.key(self.snapshot, fact.key, names_keys));
            }
        }
        path
    }

    fn step(&self, base: String, role: Role, key: Key) -> String {
        let property = |base: &str| match &key {
            Key::Name(name) if is_identifier(name) && base == "globalThis" => name.clone(),
            Key::Name(name) if is_identifier(name) => format!("{base}.{name}"),
            Key::Private(name) => format!("{base}.{name}"),
            _ => format!("{base}[{key}]"),
        };
        match (role, &key) {
            (Role::Root, Key::Index(index)) => self.roots[*index as usize].clone(),
            (Role::Root, Key::Name(name)) => name.clone(),
            (Role::Heading, _) => format!("Object.isExtensible({base})"),
            (Role::Prototype, _) => format!("{base}.__proto__"),
            (Role::Getter, _) => format!("{}.[[Get]]", property(&base)),
            (Role::Setter, _) => format!("{}.[[Set]]", property(&base)),
            (Role::Part, Key::Name(name)) => format!("{base}.[[{name}]]"),
            (Role::Member, _) => format!("[...{base}][{key}]"),
            (Role::Entry, _) => format!("{base}.get({key})"),
            (Role::EntryInMap, _) => format!("{key}.get({base})"),
            (Role::Root | Role::Property | Role::Part | Role::Bytes | Role::Cut, _) => property(&base),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::Index(index) => write!(f, "{index}"),
            Key::Name(name) => write!(f, "{name:?}"),
            Key::Private(text) | Key::Other(text) => f.write_str(text),
        }
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'))
}

pub fn shown(snapshot: &Snapshot, item: Item) -> String {
    match item {
        Item::Oddball(value) => match value {
            Value::UNDEFINED => "undefined",
            Value::NULL => "null",
            Value::TRUE => "true",
            Value::FALSE => "false",
            Value::HOLE => "(uninitialized)",
            Value::OPTIMIZED_OUT => "(optimized out)",
            _ => "no JavaScript value",
        }
        .to_owned(),
        Item::Number(bits) => wording::number(f64::from_bits(bits)),
        Item::Index(index) => index.to_string(),
        Item::BigInt { is_large: false, bits } => format!("{}n", bits.cast_signed()),
        Item::BigInt { is_large: true, bits } => format!("a BigInt with the digest {bits:016x}"),
        Item::Text(units) => quoted(units, 0),
        Item::LongText { length, digest: None } => format!("a string of {length} characters"),
        Item::LongText { length, digest: Some(digest) } => {
            format!("a string of {length} characters with the digest {digest:016x}")
        }
        Item::Bytes(bytes, _) => format!("{} bytes", bytes.len()),
        Item::Object(object) => match snapshot.facts(object).next() {
            Some(Fact { role: Role::Heading, key: Item::Text(kind), .. }) => String::from_utf16_lossy(kind),
            _ => "an object".to_owned(),
        },
    }
}

/// Of two long strings, it shows where they part.
pub fn shown_pair(left: (&Snapshot, Item), right: (&Snapshot, Item)) -> (String, String) {
    let (Item::Text(first), Item::Text(second)) = (left.1, right.1) else {
        return (shown(left.0, left.1), shown(right.0, right.1));
    };
    let same = first.iter().zip(second).take_while(|(first, second)| first == second).count();
    (quoted(first, same), quoted(second, same))
}

fn quoted(units: &[u16], around: usize) -> String {
    let characters = char::decode_utf16(units.iter().copied()).map(|character| match character {
        Ok(character) => character.escape_debug().to_string(),
        Err(half) => format!("\\u{:x}", half.unpaired_surrogate()),
    });
    let around = char::decode_utf16(units[..around].iter().copied()).count();
    format!("'{}'", excerpt(characters, around))
}

/// The characters near the one at `around`, with dots for the rest.
pub fn excerpt(mut characters: impl Iterator<Item = impl ToString>, around: usize) -> String {
    let skipped = if around < TEXT_AFTER { 0 } else { around - TEXT_BEFORE };
    let mut text = if skipped > 0 { "…".to_owned() } else { String::new() };
    text.extend(
        characters.by_ref().skip(skipped).take(TEXT_BEFORE + TEXT_AFTER).map(|shown| shown.to_string()),
    );
    text + if characters.next().is_some() { "…" } else { "" }
}

pub fn attributes(fact: Fact) -> String {
    let names = [
        (Attributes::WRITABLE, "writable"),
        (Attributes::ENUMERABLE, "enumerable"),
        (Attributes::CONFIGURABLE, "configurable"),
    ];
    let words = names.map(|(flag, name)| format!("{name}: {}", fact.attributes.contains(flag)));
    words[usize::from(fact.role != Role::Property)..].join(", ")
}

/// A place in a buffer.
#[derive(Clone, Copy)]
pub enum Step {
    Element(usize),
    Byte(usize),
}

/// The first element that differs, or the first byte if the window does not show that.
pub fn byte_difference(left: &[u8], right: &[u8], window: Window) -> Option<(Step, String, String)> {
    let byte = left.iter().zip(right).position(|(left, right)| left != right)?;
    let (size, offset) = (window.kind.element_size() as usize, window.byte_offset as usize);
    let elements = byte
        .checked_sub(offset)
        .map(|inside| inside / size)
        .filter(|&index| index < window.length as usize)
        .and_then(|index| {
            let read = |bytes: &[u8]| {
                Some(wording::number(element(window.kind, bytes.get(offset + index * size..)?)?))
            };
            Some((Step::Element(index), read(left)?, read(right)?))
        });
    let bytes = (Step::Byte(byte), left[byte].to_string(), right[byte].to_string());
    Some(elements.filter(|(_, left, right)| left != right).unwrap_or(bytes))
}

fn element(kind: ElementsKind, bytes: &[u8]) -> Option<f64> {
    Some(match kind {
        ElementsKind::Int8 => bytes.first()?.cast_signed().into(),
        ElementsKind::Int16 => i16::from_le_bytes(*bytes.first_chunk()?).into(),
        ElementsKind::Uint16 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
        ElementsKind::Int32 => i32::from_le_bytes(*bytes.first_chunk()?).into(),
        ElementsKind::Uint32 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
        ElementsKind::Float32 => f32::from_le_bytes(*bytes.first_chunk()?).into(),
        ElementsKind::Float64 => f64::from_le_bytes(*bytes.first_chunk()?),
        ElementsKind::Uint8 | ElementsKind::Uint8Clamped => (*bytes.first()?).into(),
        _ => return None,
    })
}
