//! V8's rules for when an object gives up its shape and keeps its properties in a hash table.

use crate::ledger::{Purpose, price};
use crate::{Attributes, Result, Value, Vm};
use bailout_heap::{Edge, Mode, Root, Shape};

const MAX_PROPERTIES: u32 = 1020;
const MAX_TRANSITIONS: usize = 1536;
/// Of the properties of a literal, and of the fields outside any object that have had a second value.
const MAX_FAST_PROPERTIES: u32 = 128;
/// Of the fields outside an object, when their names are computed.
const MAX_COMPUTED_PROPERTIES: u32 = 12;
/// V8 makes room for this many at a time, and counts only when it has run out.
const FIELDS_ADDED: u32 = 3;
const OBJECTS_WITH_SLACK: u64 = 7;
const SLACK: u32 = 8;
const FIELDS_OF_EMPTY_CONSTRUCTOR: u32 = 2;

impl Vm {
    /// It leaves a watched object as it is.
    pub(crate) fn make_dictionary(&mut self, object: Value) -> Result<()> {
        if self.is_watched(object) { Ok(()) } else { self.dictionary_with_root(object, self.root_of(object)) }
    }

    pub(super) fn dictionary_with_root(&mut self, object: Value, root: Root) -> Result<()> {
        let is_new = !self.heap.is_dictionary(object);
        self.with_heap(|heap| heap.make_dictionary(object, root))?;
        self.note_shape_news();
        if is_new && self.ledger.is_on {
            let (origin, table) = (self.current_site(), self.heap.table_of_dictionary(object));
            self.heap.shape_mut(table).origin = origin.map(|site| (site.function.0, site.offset));
            let entries = 1 + u64::from(self.heap.shape(table).property_count());
            self.bill_for(Purpose::Dictionary, entries * price::DICTIONARY_ENTRY);
        }
        Ok(())
    }

    /// Comes before a store whose names vary, and turns an object that collects many into a dictionary.
    #[inline]
    pub(crate) fn expect_computed_name(&mut self, object: Value, name: Value) -> Result<()> {
        let shape = self.shape_of(object);
        let data = self.heap.shape(shape);
        if data.mode != Mode::Shared || data.root.lazy || data.property_count() <= MAX_COMPUTED_PROPERTIES {
            return Ok(());
        }
        let room = self.room_with_slack(shape).unwrap_or(data.root.room.into());
        if outside_when_full(data, room).is_some_and(|outside| outside > MAX_COMPUTED_PROPERTIES.max(room))
            && data.find(name).is_none()
            && self.heap.find_transition(shape, Edge::data(name, Attributes::ALL)).is_none()
        {
            self.make_dictionary(object)?;
        }
        Ok(())
    }

    /// Whether an object with a shared shape can get this property and still have one.
    pub(super) fn stays_fast_with(&self, object: Value, edge: Edge) -> bool {
        let shape = self.shape_of(object);
        let data = self.heap.shape(shape);
        if self.heap.find_transition(shape, edge).is_some() {
            return true;
        }
        // A getter that is made anew for each object would give each a shape of its own.
        let is_rival = |other: &Edge| (other.key, other.attributes) == (edge.key, edge.attributes);
        let has_rival = edge.attributes.contains(Attributes::ACCESSOR) && data.edges().any(is_rival);
        let is_long_literal =
            self.is_in_tree_of_literals(shape) && u32::from(data.root.room) > MAX_FAST_PROPERTIES;
        !(has_rival || is_long_literal || data.edges().len() >= MAX_TRANSITIONS || self.is_crowded(data))
    }

    /// The same for replacing the property that `owner` added. An accessor may only get its missing half.
    pub(super) fn stays_fast_when_redefined(&self, owner: Value, new: Edge) -> bool {
        let adds_half = |old: Edge| {
            let keeps = |half: usize| [Value::UNDEFINED, new.accessors[half]].contains(&old.accessors[half]);
            old.attributes.contains(Attributes::ACCESSOR) && keeps(0) && keeps(1)
        };
        !new.attributes.contains(Attributes::ACCESSOR) || self.heap.shape(owner).edge().is_some_and(adds_half)
    }

    /// V8 gives a constructor's first few objects more room than it expects them to need.
    fn room_with_slack(&self, shape: Value) -> Option<u32> {
        let prototype = Some(self.prototype_in(shape)).filter(|&prototype| self.is_receiver(prototype))?;
        let constructor = self.peek_own(prototype, self.names.constructor.name())?;
        let function = self.function_of(constructor).filter(|&function| self.is_user_function(function))?;
        let expected = match self.expected_properties(constructor) {
            0 => FIELDS_OF_EMPTY_CONSTRUCTOR,
            expected => expected.into(),
        };
        (1..=OBJECTS_WITH_SLACK).contains(&self.counters(function).calls).then_some(expected + SLACK)
    }

    fn is_crowded(&self, shape: &Shape) -> bool {
        let limit = MAX_FAST_PROPERTIES + u32::from(shape.root.room);
        if shape.property_count() <= limit || outside_when_full(shape, shape.root.room.into()).is_none() {
            return shape.property_count() >= MAX_PROPERTIES;
        }
        let owners = std::iter::successors(Some(shape), |shape| Some(self.heap.shape(shape.parent?)));
        let reassigned =
            owners.filter(|owner| owner.parent.is_some() && !owner.field_type.is_constant).count();
        shape.property_count() >= MAX_PROPERTIES || reassigned > limit as usize
    }
}

/// How many fields lie outside the object, if V8 would have no room for another.
fn outside_when_full(shape: &Shape, room: u32) -> Option<u32> {
    shape.property_count().checked_sub(room).filter(|outside| outside % FIELDS_ADDED == 0)
}
