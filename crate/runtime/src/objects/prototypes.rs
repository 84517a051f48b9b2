//! Chains of prototypes. The methods that cannot fail read shapes alone, and for them a chain ends at a proxy.

use super::{Attempt, Denial};
use crate::{InstanceType, Result, Value, Vm};
use bailout_heap::Root;
use bailout_heap::layout::shape;

/// More links than the heap has room for: only a damaged chain, or one that a trap makes up, is longer.
pub(super) const MAX_CHAIN: usize = 1 << 20;

impl Vm {
    /// For a primitive, that of its wrapper. Null for null and undefined.
    #[inline]
    pub fn prototype_of(&self, value: Value) -> Value {
        match value {
            Value::TRUE | Value::FALSE => self.realm.boolean_prototype,
            _ => self.prototype_in(self.shape_of(value)),
        }
    }

    #[inline]
    pub(crate) fn prototype_in(&self, shape: Value) -> Value {
        match self.heap.type_in(shape) {
            receiver if receiver.is_receiver() => self.heap.field(shape, shape::PROTOTYPE),
            string if string.is_string() => self.realm.string_prototype,
            InstanceType::HeapNumber => self.realm.number_prototype,
            InstanceType::Symbol => self.realm.symbol_prototype,
            InstanceType::BigInt => self.realm.bigint_prototype,
            _ => Value::NULL,
        }
    }

    /// The same as the program sees it.
    pub fn get_prototype(&mut self, value: Value) -> Result<Value> {
        if self.is_proxy(value) {
            self.proxy_get_prototype(value)
        } else {
            Ok(self.root(self.prototype_of(value)))
        }
    }

    pub fn set_prototype(&mut self, object: Value, prototype: Value) -> Result<()> {
        self.try_set_prototype(object, prototype).and_then(|denial| self.enforce(denial, true))
    }

    pub(crate) fn try_set_prototype(&mut self, object: Value, prototype: Value) -> Attempt {
        if self.is_proxy(object) {
            return self.proxy_set_prototype(object, prototype);
        }
        if self.prototype_of(object) == prototype {
            return Ok(None);
        }
        if object == self.realm.object_prototype {
            return Ok(Some(Denial::Because(
                "Immutable prototype object 'Object.prototype' cannot have their prototype set",
            )));
        }
        if !self.root_of(object).extensible {
            return Ok(Some(Denial::NotExtensible(object)));
        }
        let may_be_prototype = self.is_watched(object) || object == self.realm.global;
        if prototype == object || (may_be_prototype && self.chain(prototype).any(|link| link == object)) {
            return Ok(Some(Denial::Because("Cyclic __proto__ value")));
        }
        self.start_watching(prototype)?;
        if self.is_watched(object) {
            self.prototype_changes(object);
        }
        self.reshape(object, Root { prototype, ..self.root_of(object) }).map(|()| None)
    }

    /// The value, then its prototypes.
    #[inline]
    pub(crate) fn chain(&self, start: Value) -> impl Iterator<Item = Value> {
        let links = std::iter::successors(Some(start), |&link| Some(self.prototype_of(link)));
        links.take_while(|&link| link != Value::NULL).take(MAX_CHAIN)
    }

    /// The same as the program sees it, until `visit` gives something.
    pub(crate) fn search_chain<T>(
        &mut self,
        start: Value,
        mut visit: impl FnMut(&mut Vm, Value) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut link = start;
        for _ in 0..MAX_CHAIN {
            if link == Value::NULL {
                return Ok(None);
            }
            if let Some(found) = visit(self, link)? {
                return Ok(Some(found));
            }
            self.poll()?;
            link = self.get_prototype(link)?;
        }
        Err(self.stack_overflow())
    }

    /// `None` if a proxy must be asked.
    #[inline]
    pub(crate) fn inherits_from(&self, value: Value, prototype: Value) -> Option<bool> {
        if !self.is_receiver(value) {
            return Some(false);
        }
        let mut last = value;
        let is_found = self.chain(value).skip(1).inspect(|&link| last = link).any(|link| link == prototype);
        (is_found || !self.is_proxy(last)).then_some(is_found)
    }

    pub(crate) fn is_instance(&mut self, value: Value, prototype: Value) -> Result<bool> {
        if let Some(answer) = self.inherits_from(value, prototype) {
            return Ok(answer);
        }
        let (wanted, parent) = (self.root(prototype), self.get_prototype(value)?);
        Ok(self.search_chain(parent, |_, link| Ok((link == wanted).then_some(())))?.is_some())
    }
}
