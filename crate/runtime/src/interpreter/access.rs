//! Property and element accesses: trying a site's cache, and on a miss recording what was seen,
//! doing the access in full and caching how to do it next time.

use super::caches::AccessCache;
use super::operation::Code;
use crate::feedback::{KeyFeedback, MAX_POLYMORPHISM};
use crate::ledger::price;
use crate::speculation::{Assumption, Broker, Load, Plan, Store};
use crate::{Address, Attributes, ElementsKind, InstanceType, Key, Result, Slot, Value, Vm};
use bailout_bytecode::Opcode;
use bailout_heap::Mode;
use bailout_heap::layout::{SHAPE, array, string};

impl Vm {
    /// Gives the value, or the accessor whose getter must be called.
    pub(super) fn load(&mut self, position: usize, object: Value, key: Value) -> Result<Slot> {
        let cache = self.cache_to_try(position);
        if let Some(slot) = cache.and_then(|cache| self.try_load(cache, object, key)) {
            return Ok(slot);
        }
        let (cache, shape) = self.record_access(position, object, key)?;
        if object.is_nullish() {
            return Err(self.nullish_load(self.caches.site(position), object, key));
        }
        let key = self.to_key(key)?;
        if let Key::Index(index) = key {
            self.record_element_load(cache, object, index);
        }
        let slot = self.resolve_get(object, key)?;
        match key {
            Key::Index(_) => self.cache_elements(position, cache, shape, false),
            Key::Name(name) => {
                let plan = self.plan_load(shape, name);
                self.cache_load(position, cache, [shape, name], plan);
            }
        }
        Ok(slot)
    }

    /// Assigns or defines, or gives the setter that must be called.
    pub(super) fn store(
        &mut self,
        position: usize,
        object: Value,
        key: Value,
        value: Value,
    ) -> Result<Option<Value>> {
        let cache = self.cache_to_try(position);
        if let Some(setter) = cache.and_then(|cache| self.try_store(cache, object, key, value)) {
            return Ok(setter);
        }
        let earlier = self.caches.access(position).map(|cache| cache.feedback.shapes.clone());
        if key.is_smi()
            && let Some(cache) = self.caches.access_index(position)
            && let Some(kind) = self.kind_to_store_in(cache, self.shape_of(object))
        {
            self.transition_elements(object, kind)?;
        }
        let (cache, shape) = self.record_access(position, object, key)?;
        if object.is_nullish() {
            return Err(self.nullish_access(object, &self.display(key), true));
        }
        let key = self.to_key(key)?;
        if let Key::Index(index) = key {
            self.cache_mut(cache).feedback.out_of_bounds |= self.is_out_of_bounds(object, index);
        }
        if let (Key::Name(name), None) = (key, self.name_at(cache)) {
            self.expect_computed_name(object, name)?;
        }
        let is_definition = self.cache(cache).is_definition;
        let site = self.caches.site(position);
        let setter = if is_definition {
            self.prepare_definition(site, object, key)?;
            self.define_value(object, key, value, Attributes::ALL)?;
            self.note_literal(object);
            None
        } else {
            self.resolve_set(object, key, value, object, self.is_strict_at(site))?
        };
        match key {
            Key::Index(_) => {
                self.record_element_store(cache, &earlier.unwrap_or_default(), shape, self.shape_of(object));
                self.cache_elements(position, cache, shape, true);
            }
            Key::Name(name) => {
                let must_come_back = is_definition && self.class_to_forget(site, shape, name).is_some();
                let plan = self.plan_store(shape, name, is_definition).filter(|_| !must_come_back);
                self.cache_store(position, cache, [shape, name], plan);
            }
        }
        Ok(setter)
    }

    /// It is cached like the load of a constant, with the hole for a name.
    pub(super) fn test_plain_array(&mut self, position: usize, value: Value) -> Result<Value> {
        let cache = self.cache_to_try(position);
        if let Some(Slot::Data(answer)) =
            cache.and_then(|cache| self.try_load_named(cache, value, Value::HOLE))
        {
            return Ok(answer);
        }
        let (cache, shape) = self.record_access(position, value, Value::HOLE)?;
        let answer = Value::boolean(self.is_plain_array(value));
        let is_decided = !self.is_array(value) || self.heap.shape(shape).mode == Mode::Shared;
        let assumptions = if answer == Value::TRUE { vec![Assumption::ArrayIteration] } else { Vec::new() };
        self.cache_load(
            position,
            cache,
            [shape, Value::HOLE],
            is_decided.then_some(Plan { action: Load::Constant(answer), assumptions }),
        );
        Ok(answer)
    }

    /// An operation that has been flushed must miss, to be quickened again.
    #[inline]
    fn cache_to_try(&self, position: usize) -> Option<u32> {
        self.caches.access_index(position).filter(|_| self.operations[position].code != Code::Slow)
    }

    /// A load that needs no change to the feedback, and runs no JavaScript.
    #[inline(never)]
    pub(super) fn try_load(&mut self, cache: u32, object: Value, key: Value) -> Option<Slot> {
        if let Some(index) = self.cached_index(cache, object, key) {
            let element = self.try_load_element(cache, object, index)?;
            // As in V8, a cached load of a float boxes it even if it is whole.
            return Some(Slot::Data(match element.as_smi() {
                Some(whole) if self.elements_kind(object).is_float() => {
                    self.heap.new_heap_number(whole.into()).ok()?
                }
                _ => element,
            }));
        }
        let name = self.cached_name(cache, key)?;
        if let Some(slot) = self.try_load_named(cache, object, name) {
            return Some(slot);
        }
        match self.dictionary_entry(cache, object, name)? {
            Some((address, _)) => Some(Slot::Data(self.heap.memory.read(address))),
            None => self.scope(|vm| vm.resolve_get(object, Key::Name(name))).ok(),
        }
    }

    /// The same, and machine code then finds it without a call.
    #[inline(always)]
    pub(super) fn load_for_machine(&mut self, cache: u32, object: Value, key: Value) -> Option<Slot> {
        let shape = self.shape_of(object);
        if let Some(load) = self.caches.loads.get([shape, key]) {
            self.publish_load(shape, key, load);
        }
        self.try_load(cache, object, key)
    }

    #[inline(always)]
    pub(super) fn try_load_named(&mut self, cache: u32, object: Value, name: Value) -> Option<Slot> {
        let (cache, shape) = (self.cache(cache), self.shape_of(object));
        let load = if cache.keeps_plans() {
            cache.loads.iter().find(|(known, _)| *known == shape)?.1
        } else {
            self.caches.loads.get([shape, name]).filter(|_| cache.has_seen(shape))?
        };
        Some(match load {
            Load::Field { holder, field } => {
                Slot::Data(self.heap.load_field(holder.unwrap_or(object), field).ok()?)
            }
            Load::Constant(value) => Slot::Data(value),
            Load::Getter(getter) => Slot::Accessor { getter, setter: Value::UNDEFINED },
            Load::Length => Slot::Data(self.heap.field(object, self.length_offset(shape))),
        })
    }

    /// A store that needs no change to the feedback. Inside, it gives the setter if one must be called.
    #[inline(never)]
    pub(super) fn try_store(
        &mut self,
        cache: u32,
        object: Value,
        key: Value,
        value: Value,
    ) -> Option<Option<Value>> {
        if let Some(index) = self.cached_index(cache, object, key) {
            return self.try_store_element(cache, object, index, value).map(|()| None);
        }
        if self.name_at(cache).is_some_and(|name| name != key) {
            return None;
        }
        let name = self.cached_name(cache, key)?;
        self.try_store_named(cache, object, name, value).or_else(|| {
            match self.dictionary_entry(cache, object, name)? {
                Some((address, Attributes::ALL)) => self.heap.memory.write(address, value),
                None if !self.cache(cache).is_definition => self.add_to_dictionary(object, name, value)?,
                _ => return None,
            }
            Some(None)
        })
    }

    #[inline(always)]
    pub(super) fn try_store_named(
        &mut self,
        cache: u32,
        object: Value,
        name: Value,
        value: Value,
    ) -> Option<Option<Value>> {
        let (cache, shape) = (self.cache(cache), self.shape_of(object));
        let store = if cache.keeps_plans() {
            cache.stores.iter().find(|(known, _)| *known == shape)?.1
        } else {
            let shared =
                if cache.is_definition { &self.caches.definitions } else { &self.caches.assignments };
            shared.get([shape, name]).filter(|_| cache.has_seen(shape))?
        };
        match store {
            Store::Setter(setter) => return Some(Some(setter)),
            Store::Field(field) | Store::Transition { field, .. } if !self.heap.fits(field.ty, value) => {
                return None;
            }
            Store::Field(field) => self.heap.overwrite_field(object, field, value),
            Store::Transition { field, shape, grow_to } => {
                if let Some(capacity) = grow_to {
                    self.heap.grow_properties(object, capacity).ok()?;
                }
                self.heap.initialize_field(object, field, value).ok()?;
                self.heap.set_field(object, SHAPE, shape);
            }
        }
        Some(None)
    }

    /// The one name of a named access.
    #[inline(always)]
    pub(super) fn name_at(&self, cache: u32) -> Option<Value> {
        match self.cache(cache).feedback.key {
            KeyFeedback::Name(name) => Some(name),
            KeyFeedback::Index | KeyFeedback::Any => None,
        }
    }

    #[inline(always)]
    fn cached_index(&self, cache: u32, object: Value, key: Value) -> Option<u32> {
        let (index, cache) = (u32::try_from(key.as_smi()?).ok()?, self.cache(cache));
        (!matches!(cache.feedback.key, KeyFeedback::Name(_)) && cache.has_seen(self.shape_of(object)))
            .then_some(index)
    }

    #[inline(always)]
    fn cached_name(&mut self, cache: u32, key: Value) -> Option<Value> {
        match self.cache(cache).feedback.key {
            KeyFeedback::Name(name) if name == key => Some(name),
            KeyFeedback::Name(name) if self.is_string(key) => {
                (self.heap.internalize(key).ok()? == name).then_some(name)
            }
            KeyFeedback::Any if self.is_symbol(key) => Some(key),
            KeyFeedback::Any if self.is_string(key) => {
                let name = self.heap.internalize(key).ok()?;
                (self.key_of_name(name) == Key::Name(name)).then_some(name)
            }
            KeyFeedback::Name(_) | KeyFeedback::Any | KeyFeedback::Index => None,
        }
    }

    /// For a plain object in dictionary mode that the site has seen: where its data property is, if it has one.
    #[inline(always)]
    fn dictionary_entry(
        &self,
        cache: u32,
        object: Value,
        name: Value,
    ) -> Option<Option<(Address, Attributes)>> {
        let shape = self.shape_of(object);
        let is_plain = self.heap.type_in(shape) == InstanceType::Object
            && object != self.realm.global
            && !self.is_private(name);
        if !is_plain || !self.heap.is_dictionary(object) || !self.cache(cache).has_seen(shape) {
            return None;
        }
        let found = self.heap.find_in_dictionary(object, name);
        Some(found.filter(|(_, attributes)| !attributes.contains(Attributes::ACCESSOR)))
    }

    fn try_load_element(&mut self, cache: u32, object: Value, index: u32) -> Option<Value> {
        let (shape, kind) = (self.shape_of(object), self.elements_kind(object));
        if self.is_string(object) {
            let unit = *self.units(self.heap.as_flat(object)?).get(index as usize)?;
            return self.heap.new_string(&[unit]).ok();
        }
        if let Some(array) = self.typed_array(object) {
            return (index < array.length).then(|| self.scope(|vm| vm.typed_value(array, index)).ok())?;
        }
        if kind == ElementsKind::Sparse || self.instance_type(object) == InstanceType::Wrapper {
            return None;
        }
        let (store, is_inside, cache) =
            (self.elements(object), index < self.elements_end(object), self.cache(cache));
        if is_inside && !self.is_hole(store, kind, index) {
            return self.scope(|vm| vm.read_item(store, kind, index)).ok();
        }
        let is_recorded = if is_inside { cache.feedback.hole } else { cache.feedback.out_of_bounds };
        (is_recorded && cache.plain_shapes.contains(&shape)).then_some(Value::UNDEFINED)
    }

    fn try_store_element(&mut self, cache: u32, object: Value, index: u32, value: Value) -> Option<()> {
        let (shape, kind) = (self.shape_of(object), self.elements_kind(object));
        if let Some(array) = self.typed_array(object) {
            let is_converted =
                if kind.holds_bigints() { self.is_bigint(value) } else { self.is_number(value) };
            let element =
                (is_converted && index < array.length).then(|| self.to_element(kind, value).ok())??;
            self.store_typed(array, index, element);
            return Some(());
        }
        if !kind.is_fast()
            || kind.join(self.kind_for(value)) != kind
            || self.kind_to_store_in(cache, shape).is_some()
        {
            return None;
        }
        let (end, cache) = (self.elements_end(object), self.cache(cache));
        let is_plain = cache.plain_shapes.contains(&shape);
        if index == end && is_plain && cache.feedback.out_of_bounds && self.is_array(object) {
            self.grow_elements(object, index).ok().filter(|&has_room| has_room)?;
            self.heap.set_field(object, array::LENGTH, Value::smi(index as i32 + 1));
        } else if index >= end || (!is_plain && self.is_hole(self.elements(object), kind, index)) {
            return None;
        }
        self.write_item(self.elements(object), kind, index, value);
        Some(())
    }

    fn cache_load(
        &mut self,
        position: usize,
        index: u32,
        [shape, name]: [Value; 2],
        plan: Option<Plan<Load>>,
    ) {
        let is_named = self.operations[position].opcode != Opcode::GetKeyed && self.name_at(index).is_some();
        let general = match self.operations[position].opcode {
            Opcode::GetKeyed => Code::GetKeyed,
            _ if is_named => Code::GetNamed,
            _ => Code::Slow,
        };
        let (mut code, mut data) = (general, index);
        if let Some(load) = plan.map(|plan| self.adopt(plan)) {
            let length_offset = self.length_offset(shape);
            if !self.cache(index).keeps_plans() && self.caches.loads.get([shape, name]).is_none() {
                self.spend(price::CACHE_MISS);
            }
            let cache = &mut self.caches.accesses[index as usize];
            if cache.keeps_plans() && cache.has_seen(shape) {
                cache.loads.retain(|(known, _)| *known != shape);
                cache.loads.push((shape, load));
            } else {
                self.caches.loads.insert([shape, name], load);
            }
            (code, data) = match load {
                _ if !is_named || cache.loads.len() != 1 => (code, data),
                Load::Field { field, .. } if field.ty.is_boxed() => {
                    if field.in_object {
                        (Code::GetDoubleField, field.offset)
                    } else {
                        (code, data)
                    }
                }
                Load::Field { holder: None, field } if field.in_object => (Code::GetField, field.offset),
                Load::Field { holder: None, field } => (Code::GetOutOfObjectField, field.offset),
                Load::Length => (Code::GetField, length_offset),
                Load::Constant(value) => (Code::GetConstant, value.0),
                Load::Field { .. } | Load::Getter(_) => (code, data),
            };
        }
        self.caches.mark_filled(position, index);
        self.quicken(position, code, shape, data);
    }

    fn cache_store(
        &mut self,
        position: usize,
        index: u32,
        [shape, name]: [Value; 2],
        plan: Option<Plan<Store>>,
    ) {
        let is_keyed = matches!(self.operations[position].opcode, Opcode::SetKeyed | Opcode::DefineKeyed);
        let general = if is_keyed { Code::SetKeyed } else { Code::SetNamed };
        self.caches.mark_filled(position, index);
        self.quicken(position, general, shape, index);
        let Some(store) = plan.map(|plan| self.adopt(plan)) else { return };
        let cache = &mut self.caches.accesses[index as usize];
        if !cache.keeps_plans() || !cache.has_seen(shape) {
            let shared =
                if cache.is_definition { &mut self.caches.definitions } else { &mut self.caches.assignments };
            let is_new = shared.get([shape, name]).is_none();
            shared.insert([shape, name], store);
            return self.spend(if is_new { price::CACHE_MISS } else { 0 });
        }
        cache.stores.retain(|(known, _)| *known != shape);
        cache.stores.push((shape, store));
        let (code, field, next) = match store {
            Store::Field(field) => (Code::SetField, field, shape),
            Store::Transition { field, shape, .. } => (Code::AddField, field, shape),
            Store::Setter(_) => return,
        };
        if !is_keyed && cache.stores.len() == 1 && field.in_object {
            let operation = &mut self.operations[position];
            (operation.code, operation.list, operation.extra) = (code, field.offset as i16, next.0);
            (operation.seen, operation.data) =
                (field.ty.representation as u8, field.ty.class.map_or(0, |class| class.0));
        }
    }

    /// Quickens an element access for the arrays of one way of storing that the site has seen last.
    fn cache_elements(&mut self, position: usize, index: u32, shape: Value, is_store: bool) {
        if !matches!(
            self.operations[position].opcode,
            Opcode::GetKeyed | Opcode::SetKeyed | Opcode::DefineKeyed
        ) {
            return;
        }
        let is_plain =
            |vm: &Vm, shape: Value| vm.has_plain_elements(shape) && vm.assumptions.no_elements_on_prototypes;
        let plain_shapes = &self.cache(index).plain_shapes;
        if is_plain(self, shape)
            && !plain_shapes.contains(&shape)
            && plain_shapes.len() < MAX_POLYMORPHISM * 2
        {
            self.assumptions.watch_for_caches(&[Assumption::NoElementsOnPrototypes]);
            self.cache_mut(index).plain_shapes.push(shape);
        }
        let code_for = |shape: Value| match (self.heap.type_in(shape), self.heap.kind_in(shape), is_store) {
            (InstanceType::TypedArray, kind, false) if !kind.holds_bigints() => Code::GetTypedElement,
            (InstanceType::TypedArray, kind, true) if !kind.holds_bigints() => Code::SetTypedElement,
            (InstanceType::Array, kind, false) if kind.holds_doubles() => Code::GetDoubleElement,
            (InstanceType::Array, kind, false) if kind.is_fast() => Code::GetTaggedElement,
            (InstanceType::Array, kind, true) if self.cache(index).plain_shapes.contains(&shape) => {
                match kind {
                    _ if kind.holds_smis() => Code::SetSmiElement,
                    _ if kind.holds_doubles() => Code::SetDoubleElement,
                    _ => Code::SetTaggedElement,
                }
            }
            (_, _, false) => Code::GetKeyed,
            (_, _, true) => Code::SetKeyed,
        };
        let (code, kind) = (code_for(shape), self.heap.kind_in(shape));
        let seen = &self.cache(index).feedback.shapes;
        let is_converted = |shape: Value| is_store && self.kind_to_store_in(index, shape).is_some();
        if !seen.contains(&shape) || is_converted(shape) {
            // Only the feedback would keep the shape alive, and only the slow path converts an array.
            let general = if is_store { Code::SetKeyed } else { Code::GetKeyed };
            self.caches.mark_filled(position, index);
            return self.quicken(position, general, Value::EXCEPTION, index);
        }
        let is_alike = |&&other: &&Value| {
            other != shape && code_for(other) == code && !kind.is_typed() && !is_converted(other)
        };
        let other = seen.iter().rfind(is_alike).copied().unwrap_or(shape);
        self.caches.mark_filled(position, index);
        self.quicken(position, code, shape, index);
        (self.operations[position].extra, self.operations[position].kind) = (other.0, kind);
    }

    /// Arrays and typed arrays have theirs in the same place.
    #[inline(always)]
    pub(super) fn length_offset(&self, shape: Value) -> u32 {
        if self.heap.type_in(shape).is_string() { string::LENGTH } else { array::LENGTH }
    }

    #[inline(always)]
    pub(super) fn cache(&self, index: u32) -> &AccessCache {
        &self.caches.accesses[index as usize]
    }

    pub(super) fn cache_mut(&mut self, index: u32) -> &mut AccessCache {
        &mut self.caches.accesses[index as usize]
    }
}
