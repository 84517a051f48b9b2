//! Working out, from a shape alone, how an access goes and what must stay true for that.

use crate::speculation::{Assumption, Field, FieldRepresentation, Inline, Load, Plan, Store};
use crate::{Attributes, ElementsKind, InstanceType, Key, Slot, Value, Vm};
use bailout_heap::{Edge, Entry, Mode};

/// A plan has three assumptions for each prototype that it passes.
const LONGEST_PLANNED_CHAIN: usize = 128;

/// What a search for a property came upon.
enum Found {
    /// A field of the receiver, whose shape is shared.
    InShape(Entry),
    /// A getter and a setter, wherever they are.
    Accessor {
        getter: Value,
        setter: Value,
    },
    /// A data property of one known object: a prototype, or the receiver if its shape is its own.
    InObject {
        holder: Value,
        entry: Entry,
        value: Value,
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
                || (instance_type == InstanceType::Array && self.heap.kind_in(shape) != ElementsKind::Sparse))
        {
            return Some(Plan { action: Load::Length, assumptions: Vec::new() });
        }
        if key == self.realm.typed_length && instance_type == InstanceType::TypedArray {
            return Some(Plan { action: Load::Length, assumptions: Vec::new() });
        }
        let mut assumptions = Vec::new();
        let action = match self.search(shape, key, false, &mut assumptions)? {
            Found::InShape(entry) => {
                Load::Field { holder: None, field: self.rely_on_field(shape, entry, &mut assumptions) }
            }
            Found::InObject { holder, entry, is_receiver, .. } if entry.reassigned => Load::Field {
                holder: (!is_receiver).then_some(holder),
                field: self.heap.field_of(self.shape_of(holder), entry),
            },
            Found::InObject { value, .. } => Load::Constant(value),
            Found::Accessor { getter: Value::UNDEFINED, .. } => Load::Constant(Value::UNDEFINED),
            Found::Accessor { getter, .. }
                if instance_type == InstanceType::TypedArray
                    && self.builtin_of(getter).and_then(|getter| getter.inline)
                        == Some(Inline::TypedArrayLength) =>
            {
                Load::Length
            }
            // Whether `caller` and `arguments` throw depends on the function, and not on its shape.
            Found::Accessor { getter, .. } if getter == self.realm.throw_type_error => return None,
            Found::Accessor { getter, .. } => Load::Getter(getter),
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
            // A store to a constant must come by the runtime, which reports the change.
            Found::InShape(entry)
                if may_overwrite(entry.attributes) && !self.heap.field_of(shape, entry).ty.is_constant =>
            {
                Store::Field(self.rely_on_field(shape, entry, &mut assumptions))
            }
            Found::Accessor { setter, .. }
                if !define && ![Value::UNDEFINED, self.realm.throw_type_error].contains(&setter) =>
            {
                Store::Setter(setter)
            }
            Found::InObject { entry, is_receiver: true, .. }
                if entry.reassigned && may_overwrite(entry.attributes) =>
            {
                Store::Field(self.heap.field_of(shape, entry))
            }
            Found::InObject { entry, is_receiver: false, .. } if may_overwrite(entry.attributes) => {
                self.plan_transition(shape, key, define, &mut assumptions)?
            }
            Found::Nothing if define || !self.is_private_name(key) => {
                self.plan_transition(shape, key, define, &mut assumptions)?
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
        let is_bare = data.root.instance_type == InstanceType::Object && data.root.prototype == Value::NULL;
        matches!(data.mode, Mode::Shared | Mode::Dictionary)
            && data.root.elements_kind.is_fast()
            && (data.root.prototype == usual_prototype || is_bare)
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
                Mode::Dictionary | Mode::Table => return None,
                Mode::Shared => data.find(key).map(|entry| match entry.owner {
                    Some(owner) if entry.attributes.contains(Attributes::ACCESSOR) => {
                        let [getter, setter] = self.heap.shape(owner).accessors;
                        Found::Accessor { getter, setter }
                    }
                    _ => Found::InShape(entry),
                }),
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
        // V8 keeps a function's `prototype` apart from its other properties.
        if !(is_receiver && Key::Name(key) == self.names.prototype) {
            assumptions.push(Assumption::Unchanged { object: holder });
        }
        let entry = self.heap.properties(holder).find(key)?;
        Some(match self.read_entry(holder, entry).slot {
            Slot::Data(value) => Found::InObject { holder, entry, value, is_receiver },
            Slot::Accessor { getter, setter } => Found::Accessor { getter, setter },
        })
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
    fn plan_transition(
        &self,
        shape: Value,
        key: Value,
        define: bool,
        assumptions: &mut Vec<Assumption>,
    ) -> Option<Store> {
        let next = self.heap.find_transition(shape, Edge::data(key, Attributes::ALL))?;
        let (old, new) = (self.heap.shape(shape), self.heap.shape(next));
        if !old.root.extensible && !self.is_private(key) {
            return None;
        }
        // V8 goes on copying a literal's first object, whose shape may be out of date.
        if !(define && self.is_in_tree_of_literals(shape)) {
            assumptions.push(Assumption::NotDeprecated { shape: next });
        }
        let field = self.rely_on_field(next, new.last_entry()?.1, assumptions);
        let grow_to = Some(new.property_capacity()).filter(|&capacity| capacity > old.property_capacity());
        Some(Store::Transition { field, shape: next, grow_to })
    }

    /// As in V8, any access relies on all that is known of the field, whether it needs that or not.
    fn rely_on_field(&self, shape: Value, entry: Entry, assumptions: &mut Vec<Assumption>) -> Field {
        let field = self.heap.field_of(shape, entry);
        if let Some(owner) = entry.owner {
            let is_narrow = field.ty.representation != FieldRepresentation::Tagged;
            assumptions.extend(is_narrow.then_some(Assumption::FieldRepresentation { owner }));
            assumptions.extend(field.ty.class.map(|_| Assumption::FieldClass { owner }));
            assumptions.extend(field.ty.is_constant.then_some(Assumption::ConstantField { owner }));
        }
        field
    }
}
