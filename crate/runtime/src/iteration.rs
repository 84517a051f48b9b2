//! The iterator protocol, and the keys of for-in.

use crate::builtins::iterator::{Yields, resume_array};
use crate::ledger::price;
use crate::{Abrupt, Attributes, ElementsKind, InstanceType, Key, Result, Value, Vm};
use bailout_bytecode::{Instruction, Opcode};
use bailout_heap::{Entry, Mode};
use rustc_hash::FxHashSet;

impl Vm {
    /// Hands over each value in turn, and closes the iterator if `each` throws.
    pub fn iterate(
        &mut self,
        iterable: Value,
        each: &mut dyn FnMut(&mut Vm, Value) -> Result<()>,
    ) -> Result<()> {
        self.iterate_some(iterable, None, usize::MAX, each)
    }

    /// Stops, and closes the iterator, after `limit` values. `text` is the iterable as the source has it.
    pub(crate) fn iterate_some(
        &mut self,
        iterable: Value,
        text: Option<Value>,
        limit: usize,
        each: &mut dyn FnMut(&mut Vm, Value) -> Result<()>,
    ) -> Result<()> {
        if self.is_plain_array(iterable) {
            return self.iterate_by_index(iterable, limit, each);
        }
        let iterator = self.get_iterator(iterable, text)?;
        let next = self.get(iterator, self.names.next)?;
        let built_in = self.builtin_of(next).and_then(|builtin| builtin.step);
        let step = |vm: &mut Vm| match built_in {
            Some(step) => step(vm, iterator),
            None => vm.step_iterator(iterator, next),
        };
        for _ in 0..limit {
            self.poll()?;
            self.spend(if built_in.is_some() { price::LEAF_CALL } else { 0 });
            let Some(value) = self.scope(step)? else { return Ok(()) };
            self.root(value);
            if let Err(abrupt) = each(self, value) {
                return Err(self.close_after(iterator, abrupt));
            }
        }
        self.close_iterator(iterator)
    }

    /// Whether an index can stand for the value's iterator. The answer is the same in every tier.
    pub(crate) fn is_plain_array(&self, value: Value) -> bool {
        self.is_array(value)
            && self.assumptions.array_iteration
            && self.prototype_of(value) == self.realm.array_prototype
            && self.heap.properties(value).find(self.names.iterator.name()).is_none()
    }

    pub(crate) fn get_iterator(&mut self, iterable: Value, text: Option<Value>) -> Result<Value> {
        let method = if iterable.is_nullish() { iterable } else { self.get(iterable, self.names.iterator)? };
        if !self.is_callable(method) {
            return Err(self.not_iterable(iterable, text));
        }
        let iterator = self.call(method, iterable, &[])?;
        if self.is_receiver(iterator) {
            Ok(iterator)
        } else {
            Err(self.type_error("Result of the Symbol.iterator method is not an object"))
        }
    }

    pub(crate) fn close_iterator(&mut self, iterator: Value) -> Result<()> {
        let method = self.get(iterator, self.names.return_)?;
        if method.is_nullish() {
            return Ok(());
        }
        if !self.is_callable(method) {
            return Err(self.type_error(format!("{} is not a function", self.show_with_type(method))));
        }
        let result = self.call(method, iterator, &[])?;
        self.check_iterator_result(result)
    }

    pub(crate) fn close_iterator_quietly(&mut self, iterator: Value) -> Result<()> {
        let site = self.throw_site;
        match self.close_iterator(iterator) {
            Err(Abrupt::Stop) => return Err(Abrupt::Stop),
            Err(Abrupt::Throw) => self.take_exception(),
            Ok(()) => Value::UNDEFINED,
        };
        self.throw_site = site;
        Ok(())
    }

    /// The enumerable string keys of the value and its prototypes, each once.
    pub(crate) fn for_in_keys(&mut self, value: Value) -> Result<Value> {
        let mut names = Vec::new();
        if let Some(fields) = self.plain_fields(value).filter(|_| !self.has_keys_outside_shape(value)) {
            for &(name, _) in fields.entries() {
                self.poll()?;
                names.push(name);
            }
            return self.new_filled_array(ElementsKind::PackedObject, &names);
        }
        let holders: Vec<Value> = if value.is_nullish() { Vec::new() } else { self.chain(value).collect() };
        if holders.last().is_some_and(|&last| self.is_proxy(last)) {
            return self.for_in_keys_by_traps(value);
        }
        // Most prototypes have nothing to list, and then nothing needs to be remembered as shadowed.
        let listed = holders
            .iter()
            .rposition(|&holder| self.may_have_enumerable_keys(holder))
            .map_or(0, |last| last + 1);
        let mut seen = FxHashSet::default();
        for &holder in &holders[..listed] {
            for key in self.own_keys(holder)? {
                self.poll()?;
                let is_string = !matches!(key, Key::Name(name) if self.is_symbol(name));
                if is_string && (listed == 1 || seen.insert(key)) && self.is_enumerable(holder, key)? {
                    names.push(self.key_value(key)?);
                }
            }
        }
        self.new_filled_array(ElementsKind::PackedObject, &names)
    }

    /// How many keys for-in finds in the shape of an object that shares it and has no elements.
    pub(crate) fn count_keys_in_shape(&self, object: Value) -> Option<u32> {
        if !self.is_receiver(object) || self.is_proxy(object) || self.has_keys_outside_shape(object) {
            return None;
        }
        let shape =
            Some(self.heap.shape(self.shape_of(object))).filter(|shape| shape.mode == Mode::Shared)?;
        let is_listed = |(key, entry): &&(Value, Entry)| {
            entry.attributes.contains(Attributes::ENUMERABLE) && !self.is_symbol(*key)
        };
        Some(shape.shared_entries().iter().filter(is_listed).count() as u32)
    }

    fn has_keys_outside_shape(&self, object: Value) -> bool {
        self.wrapped_value(object).is_some()
            || self.has_elements(object)
            || self
                .chain(object)
                .skip(1)
                .any(|link| self.is_proxy(link) || self.may_have_enumerable_keys(link))
    }

    /// Whether for-in still visits a key that it has listed.
    pub(crate) fn for_in_has(&mut self, value: Value, key: Key) -> Result<bool> {
        if !self.assumptions.has_proxies {
            return self.has(value, key);
        }
        let visited = self.search_chain(value, |vm, holder| {
            Ok(vm
                .find_own(holder, key)?
                .map(|property| !vm.is_proxy(holder) || property.attributes.contains(Attributes::ENUMERABLE)))
        })?;
        Ok(visited == Some(true))
    }

    /// As in V8, a proxy is asked whether a key is enumerable only when its turn comes.
    fn for_in_keys_by_traps(&mut self, value: Value) -> Result<Value> {
        let (names, mut seen) =
            (self.new_filled_array(ElementsKind::PackedObject, &[])?, FxHashSet::default());
        // As in V8, the list ends at a prototype that is a proxy, unless the object is one too.
        let mut is_complete = false;
        self.search_chain(value, |vm, holder| {
            if is_complete {
                return Ok(Some(()));
            }
            for key in vm.own_keys(holder)? {
                let is_string = !matches!(key, Key::Name(name) if vm.is_symbol(name));
                if is_string && seen.insert(key) && (vm.is_proxy(holder) || vm.is_enumerable(holder, key)?) {
                    vm.key_value(key).and_then(|name| vm.array_push(names, name))?;
                }
            }
            is_complete = vm.is_proxy(holder) && !vm.is_proxy(value);
            Ok(None)
        })?;
        Ok(names)
    }

    pub(crate) fn is_enumerable(&mut self, object: Value, key: Key) -> Result<bool> {
        Ok(self
            .find_own(object, key)?
            .is_some_and(|property| property.attributes.contains(Attributes::ENUMERABLE)))
    }

    fn may_have_enumerable_keys(&self, value: Value) -> bool {
        self.is_string(value)
            || self.wrapped_value(value).is_some()
            || self.heap.properties(value).has_any(Attributes::ENUMERABLE)
            || self.has_elements(value)
    }

    #[inline]
    fn has_elements(&self, value: Value) -> bool {
        let is_bare = self.instance_type(value) == InstanceType::Object
            && self.elements(value) == Value::EMPTY_FIXED_ARRAY;
        !is_bare && !self.first_element_indices(value, 1).is_empty()
    }

    fn iterate_by_index(
        &mut self,
        array: Value,
        limit: usize,
        each: &mut dyn FnMut(&mut Vm, Value) -> Result<()>,
    ) -> Result<()> {
        for index in (0..u32::MAX).take(limit) {
            if index >= self.array_length(array) {
                return Ok(());
            }
            self.poll()?;
            let value = self.get(array, Key::Index(index))?;
            if let Err(abrupt) = each(self, value) {
                let iterator = self.array_iterator_to_close(array, Value::smi(index as i32 + 1))?;
                return Err(if iterator.is_undefined() {
                    abrupt
                } else {
                    self.close_after(iterator, abrupt)
                });
            }
        }
        match self.array_iterator_to_close(array, Value::smi(limit as i32))? {
            Value::UNDEFINED => Ok(()),
            iterator => self.close_iterator(iterator),
        }
    }

    /// An array has been walked by index. Its iterator is made after all if it may have got a `return` meanwhile.
    pub(crate) fn array_iterator_to_close(&mut self, array: Value, index: Value) -> Result<Value> {
        if self.assumptions.array_iteration {
            Ok(Value::UNDEFINED)
        } else {
            resume_array(self, array, Yields::Values, index)
        }
    }

    fn not_iterable(&mut self, value: Value, text: Option<Value>) -> Abrupt {
        let text = text.map(|text| self.display(text)).filter(|text| !text.is_empty());
        self.type_error(match text.map(|text| bailout_bytecode::quote_expression(&text)) {
            Some(_) if !value.is_nullish() && self.is_spreading_arguments() => {
                "Spread syntax requires ...iterable[Symbol.iterator] to be a function".to_owned()
            }
            None => format!(
                "{} is not iterable (cannot read property Symbol(Symbol.iterator))",
                self.show_with_type(value)
            ),
            Some(quoted) => match quoted.strip_suffix("(...)") {
                Some(callee) => format!("{callee} is not a function or its return value is not iterable"),
                None => format!("{quoted} is not iterable"),
            },
        })
    }

    /// Whether the current instruction adds the last values to the arguments of a call.
    fn is_spreading_arguments(&self) -> bool {
        let following = self.innermost_site().and_then(|site| {
            let instructions = &self.record(site.function).bytecode.as_ref()?.instructions;
            let mut opcodes = instructions.iter().skip(site.offset as usize + 1).map(Instruction::opcode);
            opcodes.find(|&opcode| opcode != Opcode::LoadUndefined)
        });
        following == Some(Opcode::CallSpread)
    }

    fn step_iterator(&mut self, iterator: Value, next: Value) -> Result<Option<Value>> {
        let result = self.call(next, iterator, &[])?;
        self.check_iterator_result(result)?;
        let done = self.get(result, self.names.done)?;
        if self.to_boolean(done) { Ok(None) } else { self.get(result, self.names.value).map(Some) }
    }

    pub(crate) fn check_iterator_result(&mut self, result: Value) -> Result<()> {
        if self.is_receiver(result) {
            return Ok(());
        }
        Err(self.type_error(format!("Iterator result {} is not an object", self.display(result))))
    }

    /// The exception on its way wins over any that closing throws.
    fn close_after(&mut self, iterator: Value, abrupt: Abrupt) -> Abrupt {
        if abrupt == Abrupt::Stop {
            return abrupt;
        }
        let exception = self.take_exception();
        self.close_iterator_quietly(iterator).map_or(Abrupt::Stop, |()| self.throw(exception))
    }
}
