//! Inline caches. What they hold is the [`Plan`] that an optimizer would be given, and when any
//! assumption of any plan ends they are all emptied. That is rare, and feedback outlives it.

use super::Operation;
use super::leaves::RecentLeaves;
use super::operation::Code;
use crate::feedback::{AccessFeedback, KeyFeedback, MAX_POLYMORPHISM};
use crate::speculation::{Assumption, Broker, Load, Plan, Store};
use crate::{FunctionId, Site, Value, Vm};
use bailout_heap::Memory;
use bailout_heap::address_space::stub_cache;
use smallvec::SmallVec;

#[derive(Default)]
pub(crate) struct Caches {
    pub(super) leaves: RecentLeaves,
    /// For each operation, its site and the index of its access cache.
    details: Vec<(Site, Option<u32>)>,
    pub(super) accesses: Vec<AccessCache>,
    /// The operations that were quickened on an assumption since the last flush.
    filled: Vec<u32>,
    /// For megamorphic sites, by shape and key.
    pub(super) loads: SharedCache<Load>,
    pub(super) assignments: SharedCache<Store>,
    pub(super) definitions: SharedCache<Store>,
    /// By callee and new.target: the receiver's shape, or the hole. By constructor and the hole: the
    /// prototype that `instanceof` looks for.
    pub(super) constructors: SharedCache<Value>,
}

pub(super) struct AccessCache {
    pub feedback: AccessFeedback,
    /// By shape, while the site has seen few shapes and one name.
    pub loads: SmallVec<[(Value, Load); MAX_POLYMORPHISM]>,
    pub stores: SmallVec<[(Value, Store); MAX_POLYMORPHISM]>,
    /// The shapes whose elements may be filled in and appended to without a look at the prototypes.
    pub plain_shapes: SmallVec<[Value; MAX_POLYMORPHISM]>,
    pub is_definition: bool,
    is_filled: bool,
}

impl Caches {
    /// The position comes from guest memory, so it may be wrong.
    #[inline]
    pub fn site(&self, position: usize) -> Site {
        self.details.get(position).map_or(Site { function: FunctionId(0), offset: 0 }, |(site, _)| *site)
    }

    pub fn trace(&self, visit: &mut dyn FnMut(Value)) {
        for cache in &self.accesses {
            // All else that a plan names is held by its shape's prototypes, while its assumptions hold.
            cache.feedback.shapes.iter().chain(&cache.plain_shapes).copied().for_each(&mut *visit);
            if let KeyFeedback::Name(name) = cache.feedback.key {
                visit(name);
            }
            cache.loads.iter().for_each(|(shape, _)| visit(*shape));
            for (shape, store) in &cache.stores {
                visit(*shape);
                if let Store::Transition { shape, .. } = store {
                    visit(*shape);
                }
            }
        }
    }

    /// The shared caches keep nothing alive, so a collection empties them.
    pub fn forget_shared(&mut self, memory: &mut Memory) {
        if !self.loads.entries.is_empty() {
            memory.bytes_mut(stub_cache::ENTRIES.start, stub_cache::ENTRIES.len() as u32).fill(0);
        }
        self.loads.clear();
        self.assignments.clear();
        self.definitions.clear();
        self.constructors.clear();
        self.leaves = RecentLeaves::default();
    }

    pub fn flush(&mut self, operations: &mut [Operation], memory: &mut Memory) {
        self.forget_shared(memory);
        for position in self.filled.drain(..) {
            let code = &mut operations[position as usize].code;
            if *code != Code::Unseen {
                *code = Code::Slow;
            }
            if let Some(index) = self.details[position as usize].1 {
                let cache = &mut self.accesses[index as usize];
                cache.clear();
                cache.is_filled = false;
            }
        }
    }

    pub(super) fn add_function(&mut self, function: FunctionId, operation_count: u32) {
        self.details.extend((0..operation_count).map(|offset| (Site { function, offset }, None)));
    }

    #[inline]
    pub(super) fn access_index(&self, position: usize) -> Option<u32> {
        self.details[position].1
    }

    pub(super) fn access(&self, position: usize) -> Option<&AccessCache> {
        self.access_index(position).map(|index| &self.accesses[index as usize])
    }

    pub(super) fn forget_access(&mut self, position: usize) {
        if let Some(index) = self.details[position].1.take() {
            let cache = &mut self.accesses[index as usize];
            cache.clear();
            cache.feedback.shapes.clear();
        }
    }

    /// Gives the index of the site's cache, which is made on its first access and listed for the next flush.
    pub(super) fn open_access(&mut self, position: usize, key: KeyFeedback, is_definition: bool) -> u32 {
        let index = *self.details[position].1.get_or_insert_with(|| {
            let feedback = AccessFeedback::new(key, &[]);
            let (loads, stores, plain_shapes) = Default::default();
            self.accesses.push(AccessCache {
                feedback,
                loads,
                stores,
                plain_shapes,
                is_definition,
                is_filled: false,
            });
            self.accesses.len() as u32 - 1
        });
        self.mark_filled(position, index);
        index
    }

    pub(super) fn mark_filled(&mut self, position: usize, index: u32) {
        if !std::mem::replace(&mut self.accesses[index as usize].is_filled, true) {
            self.filled.push(position as u32);
        }
    }
}

impl AccessCache {
    pub fn clear(&mut self) {
        self.loads.clear();
        self.stores.clear();
        self.plain_shapes.clear();
    }

    /// Whether plans are kept here, rather than in the shared caches.
    #[inline(always)]
    pub fn keeps_plans(&self) -> bool {
        !self.feedback.megamorphic && matches!(self.feedback.key, KeyFeedback::Name(_))
    }

    /// Whether the feedback has this shape already.
    #[inline(always)]
    pub fn has_seen(&self, shape: Value) -> bool {
        self.feedback.megamorphic || self.feedback.shapes.contains(&recorded_shape(shape))
    }
}

/// Feedback takes every string for a flat one.
#[inline(always)]
pub(super) fn recorded_shape(shape: Value) -> Value {
    if matches!(shape, Value::INTERNALIZED_STRING_SHAPE | Value::SLICED_STRING_SHAPE | Value::ROPE_SHAPE) {
        Value::FLAT_STRING_SHAPE
    } else {
        shape
    }
}

/// A hash table with two places for each pair of values, where a newcomer pushes the older one out.
pub(super) struct SharedCache<T> {
    /// Empty until something is cached.
    entries: Vec<Option<([Value; 2], T)>>,
}

impl<T> Default for SharedCache<T> {
    fn default() -> Self {
        SharedCache { entries: Vec::new() }
    }
}

impl<T: Copy> SharedCache<T> {
    const BITS: u32 = 9;

    #[inline(always)]
    pub fn get(&self, key: [Value; 2]) -> Option<T> {
        let at = |place: usize| self.entries.get(place)?.as_ref().filter(|(known, _)| *known == key);
        at(Self::place(key)).or_else(|| at(Self::place(key) + 1)).map(|(_, item)| *item)
    }

    pub fn insert(&mut self, key: [Value; 2], item: T) {
        self.entries.resize(2 << Self::BITS, None);
        let place = Self::place(key);
        if let Some(older) = self.entries[place].replace((key, item)).filter(|(known, _)| *known != key) {
            self.entries[place + 1] = Some(older);
        }
    }

    fn clear(&mut self) {
        self.entries.clear();
    }

    #[inline(always)]
    fn place([first, second]: [Value; 2]) -> usize {
        let hash = first.0.wrapping_add(second.0.wrapping_mul(31)).wrapping_mul(0x9e37_79b9);
        2 * (hash >> (32 - Self::BITS)) as usize
    }
}

impl Vm {
    /// Lets machine code do a load that the shared cache holds, if it is of a kind that it can.
    #[inline]
    pub(super) fn publish_load(&mut self, shape: Value, name: Value, load: Load) {
        let handler = match load {
            Load::Field { field, .. } if field.ty.is_boxed() => return,
            Load::Field { holder: None, field } if field.in_object => Value::smi(field.offset as i32),
            Load::Field { holder: None, field } => Value::smi(-(field.offset as i32)),
            Load::Length => Value::smi(self.length_offset(shape) as i32),
            Load::Constant(value) if !value.is_smi() => value,
            Load::Field { .. } | Load::Constant(_) | Load::Getter(_) => return,
        };
        let (entry, memory) = (stub_cache::entry(shape, name), &mut self.heap.memory);
        memory.write(entry + stub_cache::SHAPE, shape);
        memory.write(entry + stub_cache::NAME, name);
        memory.write(entry + stub_cache::HANDLER, handler);
    }

    /// Takes on a plan's assumptions for the caches.
    pub(super) fn adopt<T>(&mut self, mut plan: Plan<T>) -> T {
        use Assumption::{ConstantField, FieldClass, FieldRepresentation, Unchanged};
        // A cached load does not care what a field holds, a cached store checks, and neither minds other properties.
        plan.assumptions.retain(|assumption| {
            !matches!(
                assumption,
                FieldRepresentation { .. } | FieldClass { .. } | ConstantField { .. } | Unchanged { .. }
            )
        });
        self.assumptions.watch_for_caches(&plan.assumptions);
        plan.action
    }

    /// A retired cell holds the hole, which the fast path checks for, so this needs no assumption.
    pub(super) fn cache_global(&mut self, position: usize, name: Value, code: Code) {
        match self.find_global(name) {
            Some(global) => self.quicken(position, code, global.cell, 0),
            None => self.operations[position].code = Code::Slow,
        }
    }

    /// The shape of the receiver that `new` makes, or the hole if the constructor makes its own.
    pub(super) fn cached_initial_shape(&mut self, callee: Value, new_target: Value) -> Option<Value> {
        if let Some(known) = self.caches.constructors.get([callee, new_target]) {
            return Some(known);
        }
        let shape = match self.plan_construct(callee, new_target) {
            Some(plan) => self.adopt(plan),
            None if self.is_constructor(callee) && !self.needs_receiver(callee) => Value::HOLE,
            None => return None,
        };
        self.caches.constructors.insert([callee, new_target], shape);
        Some(shape)
    }

    pub(super) fn cached_instance_prototype(&mut self, constructor: Value) -> Option<Value> {
        self.caches.constructors.get([constructor, Value::HOLE]).or_else(|| {
            let plan = self.plan_instance_prototype(constructor)?;
            let prototype = self.adopt(plan);
            self.caches.constructors.insert([constructor, Value::HOLE], prototype);
            Some(prototype)
        })
    }
}
