//! Digests of values that are equal in two runs exactly when the program could not tell them apart.
//!
//! Addresses, shapes, elements kinds and boxing all depend on the tier, so they are left out.
//! Identity is kept: an object that was met before counts as a reference to that meeting.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use bailout_heap::Value;
use bailout_heap::layout::object::{ELEMENTS, PROPERTIES};
use bailout_heap::layout::{InstanceType, function};
use bailout_runtime::{Peeked, View, Vm};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_PROPERTIES: usize = 32;
/// Of a longer string only the length counts, since building it up would take quadratic time.
const MAX_STRING_LENGTH: u32 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub struct Fingerprint(u64);

pub struct Fingerprinter<'a> {
    vm: &'a Vm,
    /// How many objects to look into for each value, nearest first.
    reach: usize,
    taken: u32,
    /// Where each object was first met: behind which value, and as the how-manyth. A difference in
    /// one value thus leaves the names of the others' objects alone.
    met: FxHashMap<Value, (u32, u32)>,
    met_behind_value: u32,
    covered: FxHashSet<Value>,
    unopened: VecDeque<Value>,
    digest: DefaultHasher,
}

impl<'a> Fingerprinter<'a> {
    pub fn new(vm: &'a Vm, reach: usize) -> Self {
        Fingerprinter {
            vm,
            reach,
            taken: 0,
            met: FxHashMap::default(),
            met_behind_value: 0,
            covered: FxHashSet::default(),
            unopened: VecDeque::new(),
            digest: DefaultHasher::new(),
        }
    }

    pub fn take(&mut self, value: Value) -> Fingerprint {
        (self.taken, self.met_behind_value) = (self.taken + 1, 0);
        self.unopened.clear();
        self.add_value(value);
        for _ in 0..self.reach {
            let Some(object) = self.unopened.pop_front() else { break };
            self.add_contents(object);
        }
        Fingerprint(std::mem::take(&mut self.digest).finish())
    }

    /// Whether all of the object's properties have gone into some fingerprint.
    pub fn has_covered(&self, object: Value) -> bool {
        self.covered.contains(&object)
    }

    fn add_value(&mut self, value: Value) {
        match self.vm.view(value) {
            View::Number(number) => self.add_number(number),
            View::String => {
                let length = self.vm.string_length(value);
                self.add(("string", length, (length <= MAX_STRING_LENGTH).then(|| self.vm.text(value))));
            }
            // These have the same address in every run.
            _ if self.vm.instance_type(value) == InstanceType::Oddball => self.add(("oddball", value)),
            _ => {
                let fresh = (self.taken, self.met_behind_value);
                let name = *self.met.entry(value).or_insert(fresh);
                self.add(("object", name));
                if name == fresh {
                    self.met_behind_value += 1;
                    self.unopened.push_back(value);
                }
            }
        }
    }

    fn add_contents(&mut self, object: Value) {
        let instance_type = self.vm.instance_type(object);
        self.add(instance_type);
        match instance_type {
            InstanceType::Symbol => self.add(self.vm.display(object)),
            // A function's own properties are made on demand, which the optimizer may have done.
            InstanceType::Function => {
                let code = self.vm.function_of(object);
                self.add((code, self.vm.function_name(object)));
                if code.is_some() {
                    self.add_value(self.vm.heap.memory.read(object.field(function::CONTEXT)));
                }
                self.covered.insert(object);
            }
            InstanceType::Context => self.add_properties(object),
            _ if self.vm.is_receiver(object) => {
                self.add(self.vm.constructor_name(object));
                if instance_type == InstanceType::Array {
                    self.add(self.vm.array_length(object));
                }
                self.add_properties(object);
            }
            _ => {}
        }
    }

    fn add_properties(&mut self, object: Value) {
        let properties = self.vm.peek_properties(object, MAX_PROPERTIES);
        if properties.len() < MAX_PROPERTIES {
            self.covered.insert(object);
            if self.vm.is_receiver(object) {
                self.covered.extend([ELEMENTS, PROPERTIES].map(|store| self.vm.heap.field(object, store)));
            }
        }
        for (key, property) in properties {
            self.add(key);
            match property {
                Peeked::Value(value) => self.add_value(value),
                Peeked::Number(number) => self.add_number(number),
                Peeked::Accessor => self.add("accessor"),
            }
        }
    }

    fn add_number(&mut self, number: f64) {
        self.add(("number", if number.is_nan() { f64::NAN } else { number }.to_bits()));
    }

    fn add(&mut self, part: impl Hash) {
        part.hash(&mut self.digest);
    }
}
