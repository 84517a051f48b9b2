//! Working out, from a shape alone, how an access goes and what must stay true for that.

use crate::speculation::{Assumption, Field, FieldRepresentation, Inline, Load, Plan, Store};
use crate::{Attributes, InstanceType, Key, Property, Slot, Value, Vm};
use bailout_heap::{Entry, Mode};

/// A plan has two assumptions for each prototype that it passes.
const LONGEST_PLANNED_CHAIN: usize = 128;

/// What a search for a property came upon.
enum Found {
    /// A field of the receiver, whose shape is shared.
    InShape(Entry),
    /// A property of one known object: a prototype, or the receiver if its shape is its own.
    InObject {
        holder: Value,
        entry: Entry,
        property: Property,
        is_receiver: bool,
    },
    Nothing,
}

impl Vm {
    pub(crate) fn make_load_plan(&self, shape: Value, key: Value) -> Option<Plan<Load>> {
        let instance_type = self.heap.type_in(shape);
        let is_length = Key::Name(key) == self.names.length;
        if is_length
            && (instance_type.is_string()
                || (instance_type == InstanceType::Array && self.heap.kind_in(shape).is_fast()))
        {
            return Some(Plan { action: Load::Length, assumptions: Vec::new() });
        }
        if key == self.realm.typed_length && instance_type == InstanceType::TypedArray {
            return Some(Plan { action: Load::Length, assumptions: Vec::new() });
        }
        let mut assumptions = Vec::new();
        let action = match self.search(shape, key, false, &mut assumptions)? {
            Found::InShape(entry) if entry.attributes.contains(Attributes::ACCESSOR) => return None,
            Found::InShape(entry) => {
                Load::Field { holder: None, field: self.rely_on_field(shape, entry, &mut assumptions) }
            }
            Found::InObject { holder, entry, property, is_receiver } => match property.slot {
                Slot::Data(_) if entry.reassigned => Load::Field {
                    holder: (!is_receiver).then_some(holder),
                    field: self.heap.field_of(self.shape_of(holder), entry),
                },
                Slot::Data(value) => Load::Constant(value),
                Slot::Accessor { getter: Value::UNDEFINED, .. } => Load::Constant(Value::UNDEFINED),
                Slot::Accessor { getter, .. }
                    if instance_type == InstanceType::TypedArray
                        && self.builtin_of(getter).and_then(|getter| getter.inline)
                            == Some(Inline::TypedArrayLength) =>
                {
                    Load::Length
                }
                // Whether `caller` and `arguments` throw depends on the function, and not on its shape.
                Slot::Accessor { getter, .. } if getter == self.realm.throw_type_error => return None,
                Slot::Accessor { getter, .. } => Load::Getter(getter),
            },
            Found::Nothing if self.is_private_name(key) => return None,
            Found::Nothing => Load::Constant(Value::UNDEFINED),
        };
        Some(Plan { action, assumptions })
    }

    pub(crate) fn make_store_plan(&self, shape: Value, key: Value, define: bool) -> Option<Plan<Store>> {
        let data = self.heap.shape(shape);
        if !self.heap.type_in(shape).is_receiver() || data.root.lazy {
            return None;
        }
        let may_overwrite = |attributes: Attributes| match define {
            true => attributes == Attributes::ALL && !self.is_private_name(key),
            false => attributes.contains(Attributes::WRITABLE),
        };
        let mut assumptions = Vec::new();
        let action = match self.search(shape, key, define, &mut assumptions)? {
            Found::InShape(entry) if may_overwrite(entry.attributes) => {
                Store::Field(self.rely_on_field(shape, entry, &mut assumptions))
            }
            Found::InObject { property: Property { slot: Slot::Accessor { setter, .. }, .. }, .. }
                if !define && ![Value::UNDEFINED, self.realm.throw_type_error].contains(&setter) =>
            {
                Store::Setter(setter)
            }
            // A store to a constant must come by the runtime, which reports the change.
            Found::InObject { entry, is_receiver: true, .. }
                if entry.reassigned && may_overwrite(entry.attributes) =>
            {
                Store::Field(self.heap.field_of(shape, entry))
            }
            Found::InObject { entry, is_receiver: false, .. } if may_overwrite(entry.attributes) => {
                self.plan_transition(shape, key, &mut assumptions)?
            }
            Found::Nothing if define || !self.is_private_name(key) => {
                self.plan_transition(shape, key, &mut assumptions)?
            }
            _ => return None,
        };
        Some(Plan { action, assumptions })
    }

    /// See [`crate::speculation::ShapeFacts::plain_elements`].
    pub(crate) fn has_plain_elements(&self, shape: Value) -> bool {
        let data = self.heap.shape(shape);
        let usual_prototype = match self.heap.type_in(shape) {
            InstanceType::TypedArray => return true,
            InstanceType::Array => self.realm.array_prototype,
            InstanceType::Object | InstanceType::Arguments => self.realm.object_prototype,
            _ => return false,
        };
        data.mode == Mode::Shared
            && data.root.elements_kind.is_fast()
            && data.root.prototype == usual_prototype
    }

    /// Gives `None` if the shape does not decide the matter.
    fn search(
        &self,
        shape: Value,
        key: Value,
        own_only: bool,
        assumptions: &mut Vec<Assumption>,
    ) -> Option<Found> {
        let (instance_type, own_only) = (self.heap.type_in(shape), own_only || self.is_private(key));
        if self.key_of_name(key) != Key::Name(key)
            || self.prototype_in(shape) == Value::NULL && !instance_type.is_receiver()
        {
            return None;
        }
        if instance_type.is_receiver() {
            let data = Some(self.heap.shape(shape)).filter(|_| !self.is_unlisted(shape, key))?;
            let found = match data.mode {
                Mode::Dictionary => return None,
                Mode::Shared => data.find(key).map(Found::InShape),
                Mode::Watched { object } => self.search_object(object, key, true, assumptions),
            };
            if found.is_some() {
                return found;
            }
        }
        for (depth, holder) in self.chain(self.prototype_in(shape)).take_while(|_| !own_only).enumerate() {
            if depth == LONGEST_PLANNED_CHAIN
                || !self.is_watched(holder)
                || self.is_unlisted(self.shape_of(holder), key)
            {
                return None;
            }
            if let Some(found) = self.search_object(holder, key, false, assumptions) {
                return Some(found);
            }
            if holder != self.realm.object_prototype {
                assumptions.push(Assumption::PrototypeOf { object: holder });
            }
        }
        Some(Found::Nothing)
    }

    fn search_object(
        &self,
        holder: Value,
        key: Value,
        is_receiver: bool,
        assumptions: &mut Vec<Assumption>,
    ) -> Option<Found> {
        assumptions.push(Assumption::Property { holder, key });
        let entry = self.heap.shape(self.shape_of(holder)).find(key)?;
        Some(Found::InObject { holder, entry, property: self.read_entry(holder, entry), is_receiver })
    }

    /// Whether objects of this shape may have the property though the shape does not list it.
    fn is_unlisted(&self, shape: Value, key: Value) -> bool {
        match self.heap.type_in(shape) {
            _ if self.heap.shape(shape).root.is_proxy => true,
            InstanceType::Array | InstanceType::Wrapper => Key::Name(key) == self.names.length,
            InstanceType::TypedArray => self.spells_number(Key::Name(key)),
            InstanceType::Function => self.heap.shape(shape).root.lazy && self.is_lazy_name(key),
            _ => false,
        }
    }

    /// Only a transition that some object has made already.
    fn plan_transition(&self, shape: Value, key: Value, assumptions: &mut Vec<Assumption>) -> Option<Store> {
        let next = self.heap.find_transition(shape, key, Attributes::ALL)?;
        let (old, new) = (self.heap.shape(shape), self.heap.shape(next));
        if !old.root.extensible && !self.is_private(key) {
            return None;
        }
        assumptions.push(Assumption::NotDeprecated { shape: next });
        let field = self.rely_on_field(next, new.last_entry()?.1, assumptions);
        let grow_to = Some(new.property_capacity()).filter(|&capacity| capacity > old.property_capacity());
        Some(Store::Transition { field, shape: next, grow_to })
    }

    fn rely_on_field(&self, shape: Value, entry: Entry, assumptions: &mut Vec<Assumption>) -> Field {
        let field = self.heap.field_of(shape, entry);
        let owner = entry.owner.filter(|_| field.representation != FieldRepresentation::Tagged);
        assumptions.extend(owner.map(|owner| Assumption::FieldRepresentation { owner }));
        field
    }
}
