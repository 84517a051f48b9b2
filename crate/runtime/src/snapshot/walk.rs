//! The walk's bookkeeping: numbers for objects, the budget, strings, and weak maps.
//!
//! Every choice here rests only on what a program can see, so that it falls alike in both tiers.

use super::digest::{self, Digests};
use super::format::{Item, Role, Stored, Writer};
use crate::{Attributes, FunctionId, HostData, InstanceType, Value, Vm};
use bailout_heap::Parts;
use rustc_hash::FxHashMap;

/// More values than a heap has room for, so this only ends the walk through a damaged one.
const MAX_VALUES: usize = 1 << 27;
/// Of a string or a buffer, so many bytes count as one value.
pub(super) const BYTES_IN_A_VALUE: usize = 32;
/// So many values of any list are taken, however little is left.
const LEAST_ROOM: usize = 8;
/// A weak map with more entries is asked about each object instead. The bar rises with each such map.
const SMALL_WEAK_MAP: usize = 64;
/// Past this many code units, strings are kept as digests.
const MAX_TEXT: usize = 1 << 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Object(Value),
    /// The `prototype` that this function gets when somebody first asks for it.
    FuturePrototype(Value),
}

/// A text that may come up a million times, and is stored once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Name {
    Fixed(&'static str),
    Key(Value),
    Code(FunctionId),
}

pub(super) struct Walk<'a> {
    pub vm: &'a Vm,
    pub writer: Writer,
    /// By number, less one.
    pub nodes: Vec<Node>,
    /// The number of the object whose facts are being written.
    pub current: u32,
    budget: usize,
    pub spent: usize,
    pub has_budget: bool,
    pub cuts: usize,
    numbers: FxHashMap<Node, u32>,
    names: FxHashMap<Name, Stored<'static>>,
    digests: Digests,
    /// The entries of weak maps whose keys have not come up, by key.
    waiting: FxHashMap<Value, Vec<(u32, Value)>>,
    /// Weak maps that are too large to go through, and are asked about each object instead.
    large_maps: Vec<(u32, &'a dyn HostData)>,
}

impl<'a> Walk<'a> {
    pub fn new(vm: &'a Vm, budget: Option<usize>) -> Self {
        let mut writer = Writer::default();
        writer.start_object();
        Walk {
            vm,
            writer,
            nodes: Vec::new(),
            current: 0,
            budget: budget.unwrap_or(MAX_VALUES),
            spent: 0,
            has_budget: budget.is_some(),
            cuts: 0,
            numbers: FxHashMap::default(),
            names: FxHashMap::default(),
            digests: Digests::default(),
            waiting: FxHashMap::default(),
            large_maps: Vec::new(),
        }
    }

    /// Starts on the nearest object that has no facts yet.
    pub fn open_next(&mut self) -> Option<Node> {
        let node = *self.nodes.get(self.current as usize)?;
        if self.spent >= self.budget {
            self.cuts += 1;
            return None;
        }
        self.current += 1;
        self.writer.start_object();
        Some(node)
    }

    /// How many values one list may have. A long one leaves something for the objects after it.
    pub fn room(&self) -> usize {
        let left = self.budget.saturating_sub(self.spent);
        (left - left / 8).max(LEAST_ROOM)
    }

    pub fn spend(&mut self, values: usize) {
        self.spent = self.spent.saturating_add(values);
    }

    pub fn write(&mut self, role: Role, attributes: Attributes, key: Stored, value: Stored) {
        self.spend(1);
        self.writer.fact(role, attributes, key, value);
    }

    pub fn fact(&mut self, role: Role, key: Stored, value: Value) {
        let value = self.item(value);
        self.write(role, Attributes::NONE, key, value);
    }

    pub fn part(&mut self, name: &'static str, value: Stored) {
        let key = self.fixed(name);
        self.write(Role::Part, Attributes::NONE, key, value);
    }

    pub fn cut(&mut self) {
        self.cuts += 1;
        self.fact(Role::Cut, Stored::Item(Item::NOTHING), Value::UNDEFINED);
    }

    /// Writes as many of the items as there is room for.
    pub fn list<T>(&mut self, mut items: impl Iterator<Item = T>, mut write: impl FnMut(&mut Self, u32, T)) {
        (0..self.room() as u32).zip(&mut items).for_each(|(index, item)| write(self, index, item));
        if items.next().is_some() {
            self.cut();
        }
    }

    pub fn item(&mut self, value: Value) -> Stored<'static> {
        match (self.vm.as_number(value), self.vm.instance_type(value)) {
            (Some(number), _) => Stored::Item(Item::number(number)),
            (None, InstanceType::Oddball) => Stored::Item(Item::Oddball(value)),
            (None, InstanceType::BigInt) => Stored::Item(match self.vm.as_bigint64(value) {
                Some(small) => Item::BigInt { is_large: false, bits: small.cast_unsigned() },
                None => Item::BigInt { is_large: true, bits: self.vm.bigint_digest(value) },
            }),
            (None, string) if string.is_string() => self.string(value),
            (None, _) => self.node(Node::Object(value)),
        }
    }

    pub fn node(&mut self, node: Node) -> Stored<'static> {
        let number = self.numbers.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as u32
        });
        Stored::Item(Item::Object(*number))
    }

    /// The name of a property.
    pub fn key(&mut self, key: Value) -> Stored<'static> {
        if !self.vm.is_string(key) {
            return self.item(key);
        }
        self.name(Name::Key(key), |walk| walk.string(key))
    }

    pub fn fixed(&mut self, text: &'static str) -> Stored<'static> {
        self.name(Name::Fixed(text), |walk| walk.writer.text(text.encode_utf16()))
    }

    pub fn name(&mut self, name: Name, store: impl FnOnce(&mut Self) -> Stored<'static>) -> Stored<'static> {
        if let Some(&stored) = self.names.get(&name) {
            return stored;
        }
        let stored = store(self);
        self.names.insert(name, stored);
        stored
    }

    /// Whether an entry with a dead key is still there is up to the collector. So an entry counts only
    /// if the walk finds its key, and is written with the map or the key, whichever comes later.
    pub fn weak_entries(&mut self, map: &'a dyn HostData) {
        let (current, mut entries) = (self.current, Vec::new());
        // Dead entries cannot count against the budget, so they must not take much time either.
        if self.has_budget && map.size() / BYTES_IN_A_VALUE > SMALL_WEAK_MAP * (1 + self.large_maps.len()) {
            self.large_maps.push((current, map));
            for (number, &node) in (1..current).zip(&self.nodes) {
                if let Node::Object(key) = node {
                    entries.extend(map.weak_value(key).map(|value| (number, value)));
                }
            }
        } else {
            map.trace_weak(&mut |key, value| match self.numbers.get(&Node::Object(key)) {
                Some(&number) if number < current => entries.push((number, value)),
                _ => self.waiting.entry(key).or_default().push((current, value)),
            });
        }
        self.numbered_facts(Role::Entry, entries);
    }

    pub fn entries_in_weak_maps(&mut self, key: Value) {
        let mut entries = self.waiting.remove(&key).unwrap_or_default();
        entries
            .extend(self.large_maps.iter().filter_map(|&(number, map)| Some((number, map.weak_value(key)?))));
        self.numbered_facts(Role::EntryInMap, entries);
    }

    fn numbered_facts(&mut self, role: Role, mut facts: Vec<(u32, Value)>) {
        facts.sort_by_key(|&(number, _)| number);
        for (number, value) in facts {
            self.fact(role, Stored::Item(Item::Object(number)), value);
        }
    }

    /// Reads like a string of the program's that has this text.
    pub fn units(&mut self, text: &str) -> Stored<'static> {
        let units: Vec<u16> = text.encode_utf16().collect();
        let digest = |_: &mut Self| digest::of_units(&units);
        self.text_of(units.len() as u32, digest, |writer| writer.text(units.iter().copied()))
    }

    fn string(&mut self, string: Value) -> Stored<'static> {
        let heap = &self.vm.heap;
        let store = |writer: &mut Writer| match heap.as_flat(string) {
            Some(flat) => writer.text(heap.units(flat).iter().copied()),
            None => writer.text(heap.read_units(string, usize::MAX)),
        };
        self.text_of(heap.string_length(string), |walk| walk.digests.of(heap, string), store)
    }

    fn text_of(
        &mut self,
        length: u32,
        digest: impl FnOnce(&mut Self) -> u64,
        store: impl FnOnce(&mut Writer) -> Stored<'static>,
    ) -> Stored<'static> {
        // Without a budget, length costs nothing: digests take time by the heap's size.
        if self.has_budget {
            let cost = length as usize / (BYTES_IN_A_VALUE / 2);
            if cost > self.room() {
                self.cuts += 1;
                return Stored::Item(Item::LongText { length, digest: None });
            }
            self.spend(cost);
        }
        if self.writer.text_length() + length as usize > MAX_TEXT {
            return Stored::Item(Item::LongText { length, digest: Some(digest(self)) });
        }
        store(&mut self.writer)
    }
}

impl Parts for Walk<'_> {
    fn value(&mut self, name: &'static str, value: Value) {
        let value = self.item(value);
        self.part(name, value);
    }

    fn number(&mut self, name: &'static str, number: f64) {
        self.part(name, Stored::Item(Item::number(number)));
    }

    fn text(&mut self, name: &'static str, text: &str) {
        let text = self.units(text);
        self.part(name, text);
    }

    fn members(&mut self, members: &mut dyn Iterator<Item = Value>) {
        self.list(members, |walk, index, member| {
            walk.fact(Role::Member, Stored::Item(Item::Index(index)), member)
        });
    }

    fn entries(&mut self, entries: &mut dyn Iterator<Item = (Value, Value)>) {
        self.list(entries, |walk, _, (key, value)| {
            let key = walk.item(key);
            walk.fact(Role::Entry, key, value);
        });
    }
}
