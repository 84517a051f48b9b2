//! Who relies on what, so that they can be told when it changes.

use crate::ledger::price;
use crate::speculation::Assumption;
use crate::{Key, Value, Vm};
use bailout_heap::{FieldRepresentation, FieldType, Heap, ShapeChange};
use rustc_hash::FxHashSet;

/// Computed names can add any number, so past this many the caches start over.
const MOST_FOR_CACHES: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct Assumptions {
    of_tier: FxHashSet<Assumption>,
    /// Weak, since a cache holds on to all that it depends on.
    of_caches: FxHashSet<Assumption>,
    pub no_elements_on_prototypes: bool,
    pub array_iteration: bool,
    pub array_species: bool,
    pub fixed_buffers: bool,
    pub has_proxies: bool,
    /// Whether a program has replaced anything on `RegExp.prototype`, or `RegExp[Symbol.species]`.
    pub regexp_is_patched: bool,
}

impl Assumptions {
    /// The built-ins are in place, and changes to them count from here on.
    pub fn start(&mut self) {
        (self.no_elements_on_prototypes, self.array_iteration, self.fixed_buffers) = (true, true, true);
        (self.array_species, self.regexp_is_patched) = (true, false);
    }

    pub fn watch_for_caches(&mut self, assumptions: &[Assumption]) {
        self.of_caches.extend(assumptions);
    }

    pub fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.of_tier.iter().flat_map(|&assumption| operands(assumption)).for_each(visit);
    }

    pub fn sweep(&mut self, heap: &Heap) {
        self.of_caches
            .retain(|&assumption| operands(assumption).into_iter().all(|operand| heap.survived(operand)));
    }
}

fn operands(assumption: Assumption) -> [Value; 2] {
    match assumption {
        Assumption::Property { holder, key } => [holder, key],
        Assumption::Global { cell: only }
        | Assumption::PrototypeOf { object: only }
        | Assumption::Unchanged { object: only }
        | Assumption::FieldRepresentation { owner: only }
        | Assumption::FieldClass { owner: only }
        | Assumption::ConstantField { owner: only }
        | Assumption::StableShape { shape: only }
        | Assumption::NotDeprecated { shape: only } => [only; 2],
        Assumption::NoElementsOnPrototypes
        | Assumption::ArrayIteration
        | Assumption::ArraySpecies
        | Assumption::ElementsKind { .. }
        | Assumption::FixedBuffers
        | Assumption::NoProxies => [Value::UNDEFINED; 2],
    }
}

impl Vm {
    /// Asks for [`crate::Tier::assumption_ended`] to be called when the assumption ends.
    pub fn watch(&mut self, assumption: Assumption) {
        self.assumptions.of_tier.insert(assumption);
    }

    /// Tells whoever relies on the assumption. The words are only made if the tier does.
    pub(crate) fn end_assumption(&mut self, assumption: Assumption, change: &dyn Fn(&Vm) -> String) {
        match assumption {
            Assumption::NoElementsOnPrototypes => self.assumptions.no_elements_on_prototypes = false,
            Assumption::FixedBuffers => self.assumptions.fixed_buffers = false,
            Assumption::ArrayIteration => self.assumptions.array_iteration = false,
            Assumption::ArraySpecies => self.assumptions.array_species = false,
            Assumption::NoProxies => self.assumptions.has_proxies = true,
            _ => {}
        }
        if self.assumptions.of_caches.contains(&assumption) {
            self.flush_caches();
        }
        if self.assumptions.of_tier.remove(&assumption)
            && let Some(tier) = self.tier.clone()
        {
            let change = change(self);
            tier.assumption_ended(self, assumption, &change);
        }
    }

    /// A watched object's property is about to be `changed`: added, deleted, reassigned or redefined.
    pub(crate) fn property_changes(&mut self, holder: Value, key: Value, changed: &str) {
        let words = |vm: &Vm| {
            format!("`{}` of {} was {changed}", vm.key_text(Key::Name(key)), vm.name_object(holder))
        };
        self.end_assumption(Assumption::Property { holder, key }, &words);
        let affects_species = (holder == self.realm.array_prototype
            && Key::Name(key) == self.names.constructor)
            || (holder == self.realm.array_constructor && Key::Name(key) == self.names.species);
        if affects_species {
            self.end_assumption(Assumption::ArraySpecies, &words);
        }
        self.assumptions.regexp_is_patched |= (holder == self.realm.regexp_prototype && changed != "added")
            || (holder == self.realm.regexp_constructor && Key::Name(key) == self.names.species);
        let affects_iteration = match Key::Name(key) {
            key if key == self.names.iterator => holder == self.realm.array_prototype,
            key if key == self.names.next => holder == self.realm.array_iterator_prototype,
            key => key == self.names.return_ && self.is_prototype_of_array_iterators(holder),
        };
        if affects_iteration {
            self.end_assumption(Assumption::ArrayIteration, &words);
        }
        if !(Key::Name(key) == self.names.prototype && self.is_callable(holder)) {
            self.end_assumption(Assumption::Unchanged { object: holder }, &words);
        }
    }

    /// A watched object is about to get another shape, with the same properties.
    pub(crate) fn layout_changes(&mut self, object: Value) {
        let words = |vm: &Vm| format!("{} was given another shape", vm.name_object(object));
        self.end_assumption(Assumption::Unchanged { object }, &words);
    }

    pub(crate) fn array_gets_constructor(&mut self) {
        self.end_assumption(Assumption::ArraySpecies, &|_| {
            "an array was given a `constructor` of its own".to_owned()
        });
    }

    pub(crate) fn prototype_changes(&mut self, object: Value) {
        let words = |vm: &Vm| format!("the prototype of {} was replaced", vm.name_object(object));
        self.end_assumption(Assumption::PrototypeOf { object }, &words);
        self.end_assumption(Assumption::Unchanged { object }, &words);
        if [self.realm.array_prototype, self.realm.string_prototype].contains(&object) {
            self.end_assumption(Assumption::NoElementsOnPrototypes, &words);
        }
        if self.is_prototype_of_array_iterators(object) {
            self.end_assumption(Assumption::ArrayIteration, &words);
        }
    }

    pub(crate) fn element_is_added(&mut self, object: Value) {
        if [self.realm.array_prototype, self.realm.object_prototype, self.realm.string_prototype]
            .contains(&object)
        {
            let words = |vm: &Vm| format!("{} was given an element", vm.name_object(object));
            self.end_assumption(Assumption::NoElementsOnPrototypes, &words);
        }
    }

    /// Follows every heap operation that may have made or changed shapes.
    #[inline]
    pub(crate) fn note_shape_news(&mut self) {
        if self.heap.has_shape_news() {
            self.spread_shape_news();
        }
    }

    /// Comes before a cache is filled.
    pub(crate) fn bound_cached_assumptions(&mut self) {
        if self.assumptions.of_caches.len() > MOST_FOR_CACHES {
            self.flush_caches();
        }
    }

    fn spread_shape_news(&mut self) {
        let origin = self.current_site().map(|site| (site.function.0, site.offset));
        for shape in self.heap.take_new_shapes() {
            self.heap.shape_mut(shape).origin = origin;
            self.spend(price::NEW_SHAPE);
        }
        for change in self.heap.take_shape_changes() {
            match change {
                ShapeChange::Generalized { owner, from } => self.field_widens(owner, from),
                ShapeChange::Deprecated { shape, owner } => {
                    // Objects migrate when a cache misses.
                    self.flush_caches();
                    let words = |vm: &Vm| vm.field_change(owner, "a number that is no small integer");
                    self.end_assumption(Assumption::NotDeprecated { shape }, &words);
                    self.end_assumption(Assumption::StableShape { shape }, &words);
                }
                ShapeChange::Left { shape, added } => {
                    self.end_assumption(Assumption::StableShape { shape }, &|vm| {
                        let change = match added {
                            Some(key) => format!("the property `{}`", vm.key_text(Key::Name(key))),
                            None => "another shape".to_owned(),
                        };
                        format!("an object of {} was given {change}", vm.describe(shape))
                    })
                }
            }
        }
    }

    fn field_widens(&mut self, owner: Value, from: FieldType) {
        let to = self.heap.shape(owner).field_type;
        if from.representation != to.representation {
            self.note_widened_field(owner);
            // A cached store checks its value, but a cached load would take any for a box.
            if from.is_boxed() {
                self.flush_caches();
            }
            let value = match from.representation {
                FieldRepresentation::Smi => "a value that is no small integer",
                FieldRepresentation::Double => "a value that is no number",
                FieldRepresentation::HeapObject | FieldRepresentation::Tagged => "a number",
            };
            self.end_assumption(Assumption::FieldRepresentation { owner }, &|vm| {
                vm.field_change(owner, value)
            });
        }
        if from.class != to.class {
            self.end_assumption(Assumption::FieldClass { owner }, &|vm| {
                format!("{} stopped being only for objects of one shape", vm.name_field(owner))
            });
        }
        if from.is_constant != to.is_constant {
            self.end_assumption(Assumption::ConstantField { owner }, &|vm| {
                format!("{} was changed in an object that had it already", vm.name_field(owner))
            });
        }
    }

    fn field_change(&self, owner: Value, value: &str) -> String {
        format!("{} was given {value}", self.name_field(owner))
    }

    fn name_field(&self, owner: Value) -> String {
        let name = self.heap.shape(owner).last_entry().map(|(key, _)| self.key_text(Key::Name(key)));
        format!("the field `{}` of shape #{}", name.unwrap_or_default(), self.heap.shape(owner).id)
    }

    pub(crate) fn flush_caches(&mut self) {
        self.assumptions.of_caches.clear();
        self.caches.flush(&mut self.operations, &mut self.heap.memory);
    }

    fn is_prototype_of_array_iterators(&self, object: Value) -> bool {
        let realm = &self.realm;
        [realm.array_iterator_prototype, realm.iterator_prototype, realm.object_prototype].contains(&object)
    }
}
