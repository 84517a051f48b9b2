//! The operations that bytecode leaves to the runtime. [`Intrinsic`] says what each must do.

use crate::builtins::host::collect_garbage;
use crate::strings::{SymbolKind, new_symbol};
use crate::{Attributes, Descriptor, ElementsKind, ErrorKind, FunctionId, Result, Site, Stream, Value, Vm};
use bailout_bytecode::{Intrinsic, ScriptKind};

impl Vm {
    pub(crate) fn call_intrinsic(
        &mut self,
        site: Site,
        intrinsic: Intrinsic,
        arguments: &[Value],
    ) -> Result<Value> {
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(Value::UNDEFINED);
        let rest = |from: usize| arguments.get(from..).unwrap_or_default();
        let (first, second, third) = (argument(0), argument(1), argument(2));
        let done = |()| Value::UNDEFINED;
        match intrinsic {
            Intrinsic::DefineGlobalFunction => {
                let is_eval = matches!(self.script_of(site.function).kind, ScriptKind::Eval);
                self.define_global_function(first, second, is_eval).map(done)
            }
            Intrinsic::DeleteGlobal => self.delete_global(first).map(Value::boolean),
            Intrinsic::DeleteProperty => {
                let (object, key) = (self.to_object(first)?, self.to_key(second)?);
                self.delete(object, key, self.to_boolean(third)).map(Value::boolean)
            }
            Intrinsic::HasProperty => self.has_keyed(first, second).map(Value::boolean),
            Intrinsic::ToPropertyKey => self.to_key(first).and_then(|key| self.key_value(key)),
            Intrinsic::ToObject => match self.record(site.function).builtin.filter(|_| first.is_nullish()) {
                Some(builtin) => {
                    Err(self.type_error(format!("{} called on null or undefined", builtin.path)))
                }
                None => self.to_object(first),
            },
            Intrinsic::ToLength => self.to_length(first).and_then(|length| self.number(length as f64)),
            Intrinsic::ForInKeys => {
                let keys = self.for_in_keys(first)?;
                // V8 keeps such a list with the shape.
                if self.ledger.is_on && self.count_keys_in_shape(first).is_some() {
                    self.start_bill();
                }
                Ok(keys)
            }
            Intrinsic::ForInPrepare => Ok(Value::boolean(self.record_enumeration(site, first, second))),
            Intrinsic::ForInHas => {
                self.record_enumeration(site, first, third);
                self.to_key(second).and_then(|key| self.for_in_has(first, key)).map(Value::boolean)
            }

            Intrinsic::CreateClass => self.create_class(first, second),
            Intrinsic::DefineMethod => {
                self.note_class_of_method(third, first);
                let key = self.to_key(second)?;
                self.define_value(first, key, third, Attributes::HIDDEN).map(done)
            }
            Intrinsic::DefineGetter | Intrinsic::DefineSetter => {
                let key = self.to_key(second)?;
                let (getter, setter) = if intrinsic == Intrinsic::DefineGetter {
                    (Some(third), None)
                } else {
                    (None, Some(third))
                };
                let enumerable = Some(self.to_boolean(argument(3)));
                // Only a literal's are enumerable, and V8 gives a literal with accessors no fast shape.
                if enumerable == Some(true) {
                    self.make_dictionary(first)?;
                }
                self.define(
                    first,
                    key,
                    Descriptor {
                        getter,
                        setter,
                        enumerable,
                        configurable: Some(true),
                        ..Descriptor::default()
                    },
                )
                .map(done)
            }
            Intrinsic::SetFunctionName => self.set_function_name(first, second, third).map(done),
            Intrinsic::CreatePrivateName
            | Intrinsic::CreatePrivateNameSymbol
            | Intrinsic::CreatePrivateSymbol => {
                let is_name = intrinsic != Intrinsic::CreatePrivateSymbol;
                let kind = if is_name { SymbolKind::PrivateName } else { SymbolKind::Internal };
                let description = self.to_string(first)?;
                self.make(|heap| new_symbol(heap, description, kind))
            }
            Intrinsic::HasPrivate => self.has_keyed(first, second).map(Value::boolean),
            Intrinsic::GetSuperKeyed => {
                self.to_key(third).and_then(|key| self.get_with_receiver(first, key, second))
            }
            Intrinsic::SetSuperKeyed => {
                let key = self.to_key(third)?;
                match self.resolve_set(first, key, argument(3), second, self.to_boolean(argument(4)))? {
                    Some(setter) => self.call(setter, second, &[argument(3)]).map(|_| Value::UNDEFINED),
                    None => Ok(Value::UNDEFINED),
                }
            }

            Intrinsic::SetLiteralPrototype if second == Value::NULL || self.is_receiver(second) => {
                if second == Value::NULL {
                    self.make_dictionary(first)?;
                }
                self.set_prototype(first, second).map(done)
            }
            Intrinsic::SetLiteralPrototype => Ok(Value::UNDEFINED),
            Intrinsic::CopyProperties => self.copy_properties(first, second, rest(2)).map(done),
            Intrinsic::AppendValues => {
                rest(1).iter().try_for_each(|&value| self.array_push(first, value)).map(done)
            }
            Intrinsic::AppendSpread => self.append_spread(first, second, third).map(done),
            Intrinsic::AppendEach => {
                let length = self.array_length(first);
                self.append_spread(first, second, third)?;
                if self.array_length(first) > length {
                    self.record_yield(site);
                }
                Ok(Value::UNDEFINED)
            }
            Intrinsic::TakeValues => {
                let (mut values, count) = (Vec::new(), usize::from(self.to_uint32(third)? as u16));
                self.iterate_some(first, Some(second), count, &mut |_, value| {
                    values.push(value);
                    Ok(())
                })?;
                values.resize(count, Value::UNDEFINED);
                self.new_array(&values)
            }
            Intrinsic::CreateRegExp => crate::builtins::regexp::new_regexp(self, first, second),
            Intrinsic::CreateTemplateObject => self.create_template_object(first, second),
            Intrinsic::MapArguments => {
                let passed = self.elements_end(first);
                for (index, slot) in
                    (0..passed).zip(rest(2)).filter_map(|(index, slot)| Some((index, slot.as_smi()?)))
                {
                    // A context's first item is its parent.
                    self.alias_element(first, index, second, slot.cast_unsigned().wrapping_add(1))?;
                }
                Ok(Value::UNDEFINED)
            }

            Intrinsic::GetIterator => self.get_iterator(first, Some(second)),
            Intrinsic::CloseIterator => self.close_iterator(first).map(done),
            Intrinsic::CloseIteratorQuietly => self.close_iterator_quietly(first).map(done),
            Intrinsic::GetAsyncIterator => crate::builtins::get_async_iterator(self, first, second),

            Intrinsic::StartCoroutine => self.start_coroutine(first),
            Intrinsic::Await => self.await_in(first, second),
            Intrinsic::ResolvePromise => self.resolve_promise(first, second).map(|()| first),
            Intrinsic::RejectPromise => self.reject_promise(first, second).map(|()| first),

            Intrinsic::ArrayIteratorToClose => self.array_iterator_to_close(first, second),
            Intrinsic::CreateTypeError => self.create_error(ErrorKind::Type, first, rest(1)),
            Intrinsic::CreateReferenceError => self.create_error(ErrorKind::Reference, first, &[]),

            Intrinsic::HasBinding => self.has_binding(first, second).map(Value::boolean),
            Intrinsic::CreateScopeObject => self.new_object_with_prototype(Value::NULL),
            Intrinsic::ResolveEval => self.resolve_eval(site, arguments),
            Intrinsic::ImportModule => self.import_module(site, first, second),
            Intrinsic::Refuse => Err(self.unsupported(&self.display(first))),

            Intrinsic::PrepareFunctionForOptimization
            | Intrinsic::OptimizeFunctionOnNextCall
            | Intrinsic::NeverOptimizeFunction
            | Intrinsic::ActiveTierIsTurbofan
            | Intrinsic::DeoptimizeFunction
            | Intrinsic::GetOptimizationStatus => {
                let function = self.function_of(first).filter(|&function| self.is_user_function(function));
                Ok(self.ask_tier(intrinsic, function, first))
            }
            Intrinsic::DeoptimizeNow | Intrinsic::IsBeingInterpreted | Intrinsic::OptimizeOsr => {
                Ok(self.ask_tier(intrinsic, Some(site.function), first))
            }
            Intrinsic::ClearFunctionFeedback => {
                let function = self.function_of(first).filter(|&function| self.is_user_function(function));
                function.into_iter().for_each(|function| self.clear_feedback(function));
                Ok(Value::UNDEFINED)
            }
            Intrinsic::CollectGarbage => collect_garbage(self),
            Intrinsic::HeapObjectVerify | Intrinsic::Is64Bit => Ok(Value::TRUE),
            Intrinsic::IsConcurrentRecompilationSupported | Intrinsic::IsDictPropertyConstTrackingEnabled => {
                Ok(Value::FALSE)
            }
            Intrinsic::FinalizeOptimization => Ok(Value::UNDEFINED),
            Intrinsic::StringMaxLength => self.number(crate::MAX_STRING_LENGTH.into()),
            Intrinsic::ToFastProperties if self.heap.is_dictionary(first) => {
                self.start_watching(first).map(|()| first)
            }
            Intrinsic::ToFastProperties => Ok(first),
            Intrinsic::ArrayBufferDetach if self.instance_type(first) == crate::InstanceType::ArrayBuffer => {
                self.detach_buffer(first).map(done)
            }
            Intrinsic::ArrayBufferDetach => Err(self.type_error("Receiver is not an ArrayBuffer")),
            Intrinsic::DebugPrint => {
                let text = self.debug_text(first);
                let text = self.host.reveal_text(text);
                self.host.write(Stream::Output, &text);
                Ok(first)
            }
            Intrinsic::IsSmi => Ok(self.reveal(first.is_smi())),
            Intrinsic::HaveSameMap => Ok(self.reveal(self.shape_of(first) == self.shape_of(second))),
            Intrinsic::HasFastProperties => {
                Ok(self.reveal(self.is_receiver(first) && !self.heap.is_dictionary(first)))
            }
            Intrinsic::HasSmiElements => Ok(self.reveal_kind(first, ElementsKind::holds_smis)),
            Intrinsic::HasDoubleElements => Ok(self.reveal_kind(first, ElementsKind::holds_doubles)),
            Intrinsic::HasObjectElements => Ok(self.reveal_kind(first, |kind| {
                matches!(kind, ElementsKind::PackedObject | ElementsKind::HoleyObject)
            })),
            Intrinsic::HasSmiOrObjectElements => {
                Ok(self.reveal_kind(first, |kind| kind.is_fast() && !kind.holds_doubles()))
            }
            Intrinsic::HasPackedElements => {
                Ok(self.reveal_kind(first, |kind| kind == ElementsKind::PackedObject))
            }
            Intrinsic::HasHoleyElements => Ok(self.reveal_kind(first, ElementsKind::is_holey)),
            Intrinsic::HasDictionaryElements => {
                Ok(self.reveal_kind(first, |kind| kind == ElementsKind::Sparse))
            }
        }
    }

    pub(crate) fn create_template_object(&mut self, cooked: Value, raw: Value) -> Result<Value> {
        self.freeze(raw)?;
        self.define_value(cooked, self.names.raw, raw, Attributes::NONE)?;
        self.freeze(cooked).map(|()| cooked)
    }

    fn append_spread(&mut self, array: Value, iterable: Value, text: Value) -> Result<()> {
        self.drop_memento_if_empty(array);
        if self.is_plain_arguments(iterable) {
            let values = self.list_from_array_like(iterable)?;
            return values.into_iter().try_for_each(|value| self.array_push(array, value));
        }
        if self.is_plain_array(iterable)
            && self.is_fast_array(iterable)
            && self.append_packed(array, iterable)?
        {
            return Ok(());
        }
        self.iterate_some(iterable, Some(text), usize::MAX, &mut |vm, value| vm.array_push(array, value))
    }

    fn ask_tier(&mut self, intrinsic: Intrinsic, function: Option<FunctionId>, argument: Value) -> Value {
        if let (Intrinsic::NeverOptimizeFunction, Some(function)) = (intrinsic, function) {
            self.record_mut(function).never_optimize = true;
        }
        match (self.tier.clone(), intrinsic) {
            (Some(tier), _) => tier.tiering_native(self, intrinsic, function, argument),
            (None, Intrinsic::ActiveTierIsTurbofan) => Value::FALSE,
            (None, Intrinsic::IsBeingInterpreted) => Value::TRUE,
            (None, Intrinsic::GetOptimizationStatus) => Value::smi(0),
            (None, _) => Value::UNDEFINED,
        }
    }

    fn reveal(&mut self, answer: bool) -> Value {
        Value::boolean(self.host.reveal(answer))
    }

    fn reveal_kind(&mut self, value: Value, test: fn(ElementsKind) -> bool) -> Value {
        self.reveal(self.is_receiver(value) && test(self.elements_kind(value)))
    }

    fn create_error(&mut self, kind: ErrorKind, message: Value, shown: &[Value]) -> Result<Value> {
        let text = self.display(message);
        let message = match (shown, text.rsplit_once("{}")) {
            (&[value], Some((before, after))) => {
                self.new_string(&format!("{before}{}{after}", self.display(value)))?
            }
            _ => self.new_string(&text)?,
        };
        self.new_error(self.realm.error_prototype(kind), Some(message))
    }

    fn create_class(&mut self, constructor: Value, parent: Value) -> Result<Value> {
        let inherited = match parent {
            Value::HOLE => self.realm.object_prototype,
            Value::NULL => Value::NULL,
            _ if self.is_constructor(parent) => self.get(parent, self.names.prototype)?,
            _ => {
                return Err(self.type_error(format!(
                    "Class extends value {} is not a constructor or null",
                    self.display(parent)
                )));
            }
        };
        if inherited != Value::NULL && !self.is_receiver(inherited) {
            let shown = self.display(inherited);
            return Err(self
                .type_error(format!("Class extends value does not have valid prototype property {shown}")));
        }
        let prototype = self.new_prototype(inherited)?;
        self.link_prototype(constructor, prototype, Attributes::NONE)?;
        if self.is_receiver(parent) {
            self.set_prototype(constructor, parent)?;
        }
        Ok(prototype)
    }

    fn set_function_name(&mut self, function: Value, key: Value, prefix: Value) -> Result<()> {
        let name = match self.is_symbol(key).then(|| self.symbol_description(key)) {
            None => self.to_string(key)?,
            Some(Value::UNDEFINED) => self.intern("")?,
            Some(description) if self.is_private(key) => description,
            Some(description) => {
                let (open, close) = (self.intern("[")?, self.intern("]")?);
                self.concat(open, description).and_then(|start| self.concat(start, close))?
            }
        };
        let name = self.concat(prefix, name)?;
        self.define_value(function, self.names.name, name, Attributes::CONFIGURABLE)
    }
}
