//! What an inline cache remembers after a miss, by V8's rules.
//!
//! Most arrays widen once and stay that way. So a cache that meets a more general kind forgets the
//! narrower one, and takes it back only if it comes again:
//!
//! ```text
//! list[0] meets    [1, 2]    [1.5]       [3]
//! and remembers    Smi       double      double, Smi
//! ```

use super::caches::recorded_shape;
use super::operation::Code;
use crate::feedback::{KeyFeedback, MAX_POLYMORPHISM, widest_kind};
use crate::ledger::price;
use crate::speculation::Broker;
use crate::{ElementsKind, InstanceType, Key, Result, Site, Value, Vm};
use bailout_bytecode::Opcode;
use bailout_heap::{Root, Shape};
use smallvec::{SmallVec, smallvec};

type Shapes = SmallVec<[Value; MAX_POLYMORPHISM]>;

impl Vm {
    /// Brings the object's shape up to date and adds it and the key to the feedback. Gives the cache and the shape.
    pub(super) fn record_access(
        &mut self,
        position: usize,
        object: Value,
        key: Value,
    ) -> Result<(u32, Value)> {
        self.bound_cached_assumptions();
        let is_built = self.is_string(key) && self.shape_of(key) != Value::INTERNALIZED_STRING_SHAPE;
        let key = if self.is_string(key) { self.make(|heap| heap.internalize(key))? } else { key };
        if self.is_receiver(object) {
            self.find_entry(object, key)?;
        }
        let is_before_start =
            key.as_smi().is_some_and(|index| index < 0) && self.typed_array(object).is_some();
        let opcode = self.operations[position].opcode;
        let seen = match self.caches.access(position) {
            _ if is_before_start => KeyFeedback::Index,
            // Only a load of V8's looks such a string up before it compares it with the name that it knows.
            Some(_) if is_built && opcode == Opcode::SetKeyed => KeyFeedback::Any,
            _ => self.key_feedback(key),
        };
        let is_definition = matches!(opcode, Opcode::DefineNamed | Opcode::DefineKeyed);
        let (index, shape) = (self.caches.open_access(position, seen, is_definition), self.shape_of(object));
        self.root(shape);
        self.cache_mut(index).feedback.out_of_bounds |= is_before_start;
        let is_new_key = ![seen, KeyFeedback::Any].contains(&self.cache(index).feedback.key);
        if !is_new_key && self.cache(index).has_seen(shape) {
            return Ok((index, shape));
        }
        self.spend(price::CACHE_MISS);
        self.note_array_at(self.caches.site(position), object);
        let mut shapes = self.cache(index).feedback.shapes.clone();
        let is_element_load = seen == KeyFeedback::Index && opcode == Opcode::GetKeyed;
        let outgrown = match seen {
            KeyFeedback::Name(_) => {
                shapes.iter().position(|&known| self.widens_with_properties(known, shape))
            }
            _ if is_element_load && shapes.len() == 1 => self.is_more_general(shape, shapes[0]).then_some(0),
            KeyFeedback::Index | KeyFeedback::Any => None,
        };
        match outgrown {
            Some(place) => shapes[place] = shape,
            None => shapes.push(recorded_shape(shape)),
        }
        let feedback = &mut self.cache_mut(index).feedback;
        if is_new_key {
            feedback.key = KeyFeedback::Any;
        }
        // V8 makes all of a load's handlers anew, for the access that has just missed.
        feedback.out_of_bounds &= !is_element_load || is_before_start;
        self.remember_shapes(index, shapes);
        self.operations[position].code = Code::Slow;
        Ok((index, shape))
    }

    pub(super) fn record_element_load(&mut self, cache: u32, object: Value, index: u32) {
        let (kind, is_outside) = (self.elements_kind(object), self.is_out_of_bounds(object, index));
        let is_hole = kind.is_fast() && !is_outside && self.is_hole(self.elements(object), kind, index);
        let feedback = &mut self.cache_mut(cache).feedback;
        feedback.out_of_bounds |= is_outside;
        feedback.hole |= is_hole;
    }

    /// The spread at this site has given an item.
    pub(crate) fn record_yield(&mut self, site: Site) {
        if let Some(cache) = self.position_of(site).and_then(|position| self.caches.access_index(position)) {
            self.cache_mut(cache).feedback.has_yielded = true;
        }
    }

    /// A store has found its array with the shape `before` and left it with `after`. The cache had the `earlier` ones.
    pub(super) fn record_element_store(
        &mut self,
        cache: u32,
        earlier: &[Value],
        before: Value,
        after: Value,
    ) {
        let has_widened = self.widens_to(before, after);
        let shapes = match *earlier {
            _ if self.cache(cache).feedback.megamorphic => return,
            [] if has_widened => smallvec![after],
            [only] if self.widens_to(only, after) => smallvec![after],
            _ if has_widened => self.cache(cache).feedback.shapes.iter().copied().chain([after]).collect(),
            _ => return,
        };
        self.remember_shapes(cache, shapes);
    }

    /// A store that has seen several kinds of array converts the narrower ones before it stores.
    #[inline]
    pub(super) fn kind_to_store_in(&self, cache: u32, shape: Value) -> Option<ElementsKind> {
        let feedback = &self.cache(cache).feedback;
        if feedback.shapes.len() < 2
            || feedback.key != KeyFeedback::Index
            || !feedback.shapes.contains(&shape)
        {
            return None;
        }
        let own = self.kind_of_plain_array(shape)?;
        let widest =
            widest_kind(own, feedback.shapes.iter().filter_map(|&seen| self.kind_of_plain_array(seen)));
        (widest != own).then_some(widest)
    }

    pub(super) fn is_out_of_bounds(&self, object: Value, index: u32) -> bool {
        match self.typed_array(object) {
            Some(array) => index >= array.length,
            None if self.is_string(object) => index >= self.string_length(object),
            None => !self.elements_kind(object).is_fast() || index >= self.elements_end(object),
        }
    }

    fn key_feedback(&self, key: Value) -> KeyFeedback {
        let index = self.as_number(key).and_then(|number| Value::exact_smi(number + 0.0)?.as_smi());
        let is_name =
            self.shape_of(key) == Value::INTERNALIZED_STRING_SHAPE && self.key_of_name(key) == Key::Name(key);
        match key {
            _ if index.is_some_and(|index| index >= 0) => KeyFeedback::Index,
            _ if is_name || self.is_symbol(key) || key == Value::HOLE => KeyFeedback::Name(key),
            _ => KeyFeedback::Any,
        }
    }

    fn remember_shapes(&mut self, index: u32, seen: Shapes) {
        let mut shapes = Shapes::new();
        for known in seen {
            let updated = self.updated_shape(known);
            if !shapes.contains(&updated) {
                shapes.push(updated);
            }
        }
        let cache = self.cache_mut(index);
        // A plan for a forgotten shape would keep that shape from missing, and so from coming back.
        let has_forgotten = cache.feedback.shapes.iter().any(|known| !shapes.contains(known));
        cache.feedback.megamorphic |= shapes.len() > MAX_POLYMORPHISM;
        cache.feedback.shapes = if cache.feedback.megamorphic { Shapes::new() } else { shapes };
        if has_forgotten || !cache.keeps_plans() {
            cache.clear();
        }
    }

    fn kind_of_plain_array(&self, shape: Value) -> Option<ElementsKind> {
        Some(self.heap.kind_in(shape)).filter(|&kind| kind.is_fast() && self.array_shape(kind) == shape)
    }

    /// Whether an array can go from the one shape to the other by a change of its elements alone.
    fn widens_to(&self, from: Value, to: Value) -> bool {
        let kinds = self.kind_of_plain_array(from).zip(self.kind_of_plain_array(to));
        kinds.is_some_and(|(from, to)| from != to && from.join(to) == to)
    }

    /// The same for arrays that may have named properties too.
    fn widens_with_properties(&self, from: Value, to: Value) -> bool {
        if [from, to].iter().any(|&shape| self.heap.type_in(shape) != InstanceType::Array) {
            return false;
        }
        let (narrow, wide) = (self.heap.shape(from), self.heap.shape(to));
        let (from, to) = (narrow.root.elements_kind, wide.root.elements_kind);
        let names = |shape: &Shape| shape.entries().into_iter().map(|(name, _)| name);
        let is_wider = from != to && from.is_fast() && to.is_fast() && from.join(to) == to;
        is_wider && narrow.root == Root { elements_kind: from, ..wide.root } && names(narrow).eq(names(wide))
    }

    /// V8 asks only about the kinds here, whatever else the two objects are.
    fn is_more_general(&self, shape: Value, other: Value) -> bool {
        let are_objects = [shape, other].iter().all(|&shape| self.heap.type_in(shape).is_receiver());
        let kind = self.heap.kind_in(shape);
        are_objects && kind.is_fast() && kind > self.heap.kind_in(other)
    }
}
