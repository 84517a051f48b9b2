//! Performing any instruction on any values: the slow path of both tiers.

use super::operation::{Code, Operation};
use super::profile::operator_code;
use crate::ledger::{Payer, Purpose, price};
use crate::{Address, ElementsKind, Result, Site, Slot, Transfer, Value, Vm};
use bailout_bytecode::{ConstantIndex, Instruction, Intrinsic, Opcode};
use bailout_heap::address_space::STACK;
use bailout_heap::layout::{WORD, context, frame, function, object};
use smallvec::SmallVec;

pub(super) enum Outcome {
    Value(Value),
    /// The instruction's result is that of a call, which is better made without the host's stack.
    Call(PendingCall),
}

pub(super) struct PendingCall {
    pub callee: Value,
    pub this: Value,
    pub new_target: Value,
    pub arguments: SmallVec<[Value; 8]>,
}

impl Outcome {
    /// Undefined if a call has yet to give it.
    #[inline]
    pub(super) fn value(&self) -> Value {
        if let Outcome::Value(value) = *self { value } else { Value::UNDEFINED }
    }

    fn call(callee: Value, this: Value, new_target: Value, arguments: &[Value]) -> Outcome {
        Outcome::Call(PendingCall { callee, this, new_target, arguments: SmallVec::from_slice(arguments) })
    }

    fn of_load(slot: Slot, receiver: Value) -> Outcome {
        match slot {
            Slot::Data(value) => Outcome::Value(value),
            Slot::Accessor { getter, .. } => Outcome::call(getter, receiver, Value::UNDEFINED, &[]),
        }
    }

    fn of_store(setter: Option<Value>, receiver: Value, value: Value) -> Outcome {
        setter.map_or(Outcome::Value(Value::UNDEFINED), |setter| {
            Outcome::call(setter, receiver, Value::UNDEFINED, &[value])
        })
    }
}

impl Vm {
    /// Performs an instruction that does not jump, for the machine frame on top, and updates its feedback.
    /// The inputs are on the stack, in the order of [`Instruction::inputs`]. A getter, setter or callee
    /// is left for the caller to transfer to.
    #[inline(always)]
    pub fn transfer_generic(&mut self, site: Site, input_count: u32) -> Transfer {
        let (base, pc_slot) = (self.stack.top.base, self.stack.pointer);
        let result = self.perform_for_machine(site, input_count);
        self.transfer_after(result, base, pc_slot)
    }

    #[inline(always)]
    fn perform_for_machine(&mut self, site: Site, input_count: u32) -> Result<Value> {
        let pc_slot = self.stack.pointer;
        let Some(position) = self.position_of(site).or_else(|| self.link_late(site)) else {
            return Err(self.corrupt("machine code named an instruction that does not exist"));
        };
        let few = self.heap.memory.read_four(pc_slot.wrapping_add(WORD));
        if self.ledger.is_on {
            self.start_bill();
            self.bill_access(Payer::Machine(self.heap.memory.read_u32(pc_slot)), position, few[0], few[1]);
        }
        if self.operations[position].code.is_general_access()
            && let Some(value) = self.try_from_cache(position, few[0], few[1], few[2])
        {
            return self.collect_if_wanted(value);
        }
        let Some(inputs) = few.get(..input_count as usize) else {
            return self.perform_with_many(position, input_count);
        };
        self.scope(|vm| {
            inputs.iter().for_each(|&input| _ = vm.root(input));
            vm.perform_and_settle(position, inputs)
        })
    }

    #[inline(never)]
    fn perform_with_many(&mut self, position: usize, input_count: u32) -> Result<Value> {
        let pc_slot = self.stack.pointer;
        let count = input_count.min(STACK.end.saturating_sub(pc_slot) / WORD);
        self.scope(|vm| {
            let input = |index| vm.root(vm.heap.memory.read(pc_slot.wrapping_add(index * WORD)));
            let inputs: SmallVec<[Value; 16]> = (1..=count).map(input).collect();
            vm.perform_and_settle(position, &inputs)
        })
    }

    #[inline(always)]
    fn transfer_after(&mut self, result: Result<Value>, base: Address, pc_slot: Address) -> Transfer {
        match result {
            Ok(value) => self
                .stack
                .tail_call
                .take()
                .map_or_else(|| self.return_to(base, pc_slot, value), Transfer::Call),
            Err(abrupt) => self.abrupt_transfer(abrupt),
        }
    }

    /// Throws just what the interpreter would, if the call at this site met this callee.
    pub fn transfer_uncallable(&mut self, site: Site, callee: Value) -> Transfer {
        let (base, pc_slot) = (self.stack.top.base, self.stack.pointer);
        let result = self.scope(|vm| {
            let position = vm.link(site.function)? + site.offset as usize;
            let inputs = vec![vm.root(callee); vm.instruction_at(position).1.inputs().len()];
            vm.perform_and_settle(position, &inputs)
        });
        self.transfer_after(result, base, pc_slot)
    }

    /// A function can be optimized on request before it has ever run.
    #[cold]
    fn link_late(&mut self, site: Site) -> Option<usize> {
        self.functions.get(site.function.0 as usize)?.bytecode.as_ref()?;
        self.link(site.function).ok()?;
        self.position_of(site)
    }

    /// A call that is to give the result becomes the stack's tail call.
    #[inline(always)]
    fn perform_and_settle(&mut self, position: usize, inputs: &[Value]) -> Result<Value> {
        let pc_slot = self.stack.pointer;
        let outcome = self.perform(position, inputs)?;
        self.settle(Purpose::Other, outcome.value());
        match outcome {
            Outcome::Value(value) => self.collect_if_wanted(value),
            Outcome::Call(call) => {
                self.stack.tail_call = Some(self.push_pending(&call, self.heap.memory.read_u32(pc_slot))?);
                Ok(Value::UNDEFINED)
            }
        }
    }

    /// The accesses that the interpreter's fast loop would do by their caches.
    #[inline(never)]
    fn try_from_cache(&mut self, position: usize, object: Value, key: Value, value: Value) -> Option<Value> {
        let Operation { code, opcode, data: cache, .. } = self.operations[position];
        let loaded = match code {
            Code::GetNamed if opcode == Opcode::GetNamed => {
                self.load_for_machine(cache, object, self.name_at(cache)?)?
            }
            Code::GetKeyed => self.load_for_machine(cache, object, key)?,
            Code::SetNamed => {
                let setter = self.try_store_named(cache, object, self.name_at(cache)?, key)?;
                return setter.is_none().then_some(Value::UNDEFINED);
            }
            Code::SetKeyed => {
                return self.try_store(cache, object, key, value)?.is_none().then_some(Value::UNDEFINED);
            }
            _ => return None,
        };
        if let Slot::Data(value) = loaded { Some(value) } else { None }
    }

    /// What optimized code asks for most is decided first, and without the large frame of the rest.
    #[inline(always)]
    pub(super) fn perform(&mut self, position: usize, inputs: &[Value]) -> Result<Outcome> {
        let operation = &mut self.operations[position];
        if operation.code == Code::Unseen {
            operation.code = Code::Slow;
        }
        match (operation.opcode, inputs) {
            (Opcode::CallIntrinsic, _) => self.perform_intrinsic(position, inputs).map(Outcome::Value),
            (opcode, &[left, .., right] | &[left @ right]) if operator_code(opcode).is_some() => {
                self.perform_operator(position, left, right).map(Outcome::Value)
            }
            _ => self.perform_other(position, inputs),
        }
    }

    #[inline]
    fn perform_intrinsic(&mut self, position: usize, inputs: &[Value]) -> Result<Value> {
        let (site, Instruction::CallIntrinsic { intrinsic, .. }) = self.instruction_at(position) else {
            return Err(self.corrupt("an operation is not its instruction"));
        };
        match (intrinsic, inputs) {
            (Intrinsic::HasProperty, &[key, object]) if self.is_receiver(object) => {
                self.record_access(position, object, key)?;
            }
            (Intrinsic::AppendEach, &[_, list, ..]) => {
                self.record_access(position, list, self.names.iterator.name())?;
            }
            _ => {}
        }
        self.spend(price::of_intrinsic(intrinsic));
        self.call_intrinsic(site, intrinsic, inputs)
    }

    #[inline(never)]
    fn perform_other(&mut self, position: usize, inputs: &[Value]) -> Result<Outcome> {
        let (site, instruction) = self.instruction_at(position);
        let input = |index: usize| inputs.get(index).copied().unwrap_or(Value::UNDEFINED);
        let rest = |from: usize| inputs.get(from..).unwrap_or_default();
        let (first, second, third) = (input(0), input(1), input(2));
        let constant = |vm: &Vm, index: ConstantIndex| vm.record(site.function).constants[index.0 as usize];
        let (undefined, global) = (Value::UNDEFINED, self.realm.global);
        Ok(match instruction {
            Instruction::GetNamed { name, .. } => {
                Outcome::of_load(self.load(position, first, constant(self, name))?, first)
            }
            Instruction::GetSuperNamed { name, .. } => {
                Outcome::of_load(self.load(position, first, constant(self, name))?, second)
            }
            Instruction::GetKeyed { .. } => Outcome::of_load(self.load(position, first, second)?, first),
            Instruction::SetNamed { name, .. } | Instruction::DefineNamed { name, .. } => {
                Outcome::of_store(self.store(position, first, constant(self, name), second)?, first, second)
            }
            Instruction::SetKeyed { .. } | Instruction::DefineKeyed { .. } => {
                Outcome::of_store(self.store(position, first, second, third)?, first, third)
            }
            Instruction::GetGlobal { name, inside_typeof, .. } => {
                self.cache_global(position, constant(self, name), Code::GetGlobal);
                Outcome::of_load(self.resolve_global(constant(self, name), inside_typeof)?, global)
            }
            Instruction::SetGlobal { name, .. } => {
                self.cache_global(position, constant(self, name), Code::SetGlobal);
                Outcome::of_store(
                    self.assign_global(constant(self, name), first, self.is_strict_at(site))?,
                    global,
                    first,
                )
            }
            Instruction::Call { .. } => {
                self.start_call(position, Code::Call, [first, undefined, undefined], rest(1))?
            }
            Instruction::CallMethod { .. } => {
                self.start_call(position, Code::CallMethod, [first, second, undefined], rest(2))?
            }
            Instruction::Construct { .. } => {
                self.start_call(position, Code::Construct, [first, second, third], rest(3))?
            }
            Instruction::CallSpread { .. } => {
                let arguments = self.list_from_array_like(third)?;
                self.start_call(position, Code::Slow, [first, second, undefined], &arguments)?
            }
            Instruction::ConstructSpread { .. } => {
                let arguments = self.list_from_array_like(input(3))?;
                self.start_call(position, Code::Slow, [first, second, third], &arguments)?
            }
            Instruction::CreateArray { .. } => Outcome::Value(self.create_array(position, inputs)?),
            _ => Outcome::Value(self.perform_simple(position, first, second)?),
        })
    }

    /// An instruction of at most two inputs that is neither an access, a call nor an operator.
    fn perform_simple(&mut self, position: usize, first: Value, second: Value) -> Result<Value> {
        let (site, instruction) = self.instruction_at(position);
        let frame = self.stack.top.base;
        let constant = |vm: &Vm, index: ConstantIndex| vm.record(site.function).constants[index.0 as usize];
        let slot_address = |vm: &Vm, depth: u16, slot: u16| {
            let holder = (0..depth).fold(first, |inner, _| vm.heap.field(inner, context::PARENT));
            holder.field(context::slot(slot))
        };
        Ok(match instruction {
            Instruction::Move { .. } => first,
            _ if self.operations[position].code == Code::Load => Value(self.operations[position].data),
            Instruction::LoadCallee { .. } => self.word(frame, frame::CALLEE),
            Instruction::LoadNewTarget { .. } => self.stack.new_target,
            Instruction::LoadContext { .. } => {
                self.heap.field(self.word(frame, frame::CALLEE), function::CONTEXT)
            }
            Instruction::ConvertReceiver { .. } => {
                self.operations[position].code = Code::ConvertReceiver;
                let seen = self.classify(first);
                self.operations[position].see_operands(seen);
                if first.is_nullish() { self.realm.global } else { self.to_object(first)? }
            }
            Instruction::CreateArguments { .. } => {
                let bytecode = self.ensure_bytecode(site.function)?;
                let callee =
                    (!bytecode.strict && bytecode.simple_parameters).then(|| self.word(frame, frame::CALLEE));
                self.new_arguments(callee, &self.arguments_of(frame).collect::<SmallVec<[_; 8]>>())?
            }
            Instruction::CreateRest { start, .. } => {
                // Always of one kind, so that its shape is the same where the call is inlined.
                let rest: SmallVec<[_; 8]> = self.arguments_of(frame).skip(start.into()).collect();
                self.new_filled_array(ElementsKind::PackedObject, &rest)?
            }
            Instruction::CreateContext { slots, .. } => {
                let context = self.make(|heap| heap.new_store(Value::CONTEXT_SHAPE, u32::from(slots) + 1))?;
                self.heap.set_field(context, context::PARENT, first);
                context
            }
            Instruction::GetScoped { depth, slot, .. } => {
                self.heap.memory.read(slot_address(self, depth, slot))
            }
            Instruction::SetScoped { depth, slot, .. } => {
                self.heap.memory.write(slot_address(self, depth, slot), second);
                Value::UNDEFINED
            }
            Instruction::RestoreRegister { slot, .. } => self.heap.memory.read(slot_address(self, 0, slot)),
            Instruction::SaveRegister { slot, .. } => {
                self.heap.memory.write(slot_address(self, 0, slot), second);
                Value::UNDEFINED
            }
            Instruction::TestAtMost { limit, .. } => Value::boolean(first.as_smi() <= Some(limit)),
            Instruction::CreateIteratorResult { done, .. } => self.new_iterator_result(first, done)?,
            Instruction::CreateClosure { function, .. } => {
                let function = self.sibling(site.function, function);
                let shared = self.record(function).shared;
                let closure = self.new_closure(function, first)?;
                if !self.has_one_closure(function) {
                    self.quicken(position, Code::CreateClosure, self.closure_shape(function), shared.0);
                }
                closure
            }
            Instruction::ThrowIfHole { name, .. } => {
                self.operations[position].code = Code::ThrowIfHole;
                if first == Value::HOLE {
                    return Err(self.not_initialized(constant(self, name)));
                }
                Value::UNDEFINED
            }
            Instruction::InitializeGlobal { name, .. } => {
                self.initialize_global(constant(self, name), first);
                Value::UNDEFINED
            }
            Instruction::TypeOf { .. } => self.realm.type_names[self.type_of(first) as usize],
            Instruction::LogicalNot { .. } => Value::boolean(!self.to_boolean(first)),
            Instruction::TestTypeOf { name, .. } => Value::boolean(self.type_of(first) == name),
            Instruction::TestUndefined { .. } => Value::boolean(first == Value::UNDEFINED),
            Instruction::TestNull { .. } => Value::boolean(first == Value::NULL),
            Instruction::TestNullish { .. } => Value::boolean(first.is_nullish()),
            Instruction::TestReceiver { .. } => Value::boolean(self.is_receiver(first)),
            Instruction::TestPlainArray { .. } => self.test_plain_array(position, first)?,
            Instruction::InstanceOf { .. } => {
                self.record_call(position, [second, Value::UNDEFINED], Code::InstanceOf);
                match self.cached_instance_prototype(second) {
                    Some(prototype) => Value::boolean(self.is_instance(first, prototype)?),
                    None => Value::boolean(self.instance_of(first, second)?),
                }
            }
            Instruction::CreateObject { capacity, .. } => {
                let shape = self.literal_shape(capacity)?;
                self.quicken(position, Code::CreateObject, shape, self.heap.instance_size(shape));
                self.new_object_of_shape(shape)?
            }
            Instruction::GetPrototype { .. } => self.prototype_of(first),
            Instruction::CreateThis { .. } => {
                self.record_call(position, [first, Value::UNDEFINED], Code::CreateThis);
                match self.cached_initial_shape(first, second) {
                    Some(Value::HOLE) => Value::HOLE,
                    Some(shape) => self.new_object_of_shape(shape)?,
                    None if self.is_constructor(first) => self.create_this(first, second)?,
                    None => return Err(self.not_callable(first, Some(site), "constructor")),
                }
            }
            Instruction::ConstructResult { .. } => {
                if self.is_receiver(first) {
                    first
                } else {
                    second
                }
            }
            Instruction::Catch { .. } => self.take_exception(),
            Instruction::Throw { .. } => return Err(self.throw(first)),
            Instruction::Rethrow { .. } => return Err(self.rethrow(first)),
            _ => return Err(self.corrupt("machine code asked the runtime to jump")),
        })
    }

    fn start_call(
        &mut self,
        position: usize,
        quickened: Code,
        [callee, this, new_target]: [Value; 3],
        arguments: &[Value],
    ) -> Result<Outcome> {
        self.record_call(position, [callee, this], quickened);
        if !self.is_callable(callee) {
            return Err(self.not_callable(callee, Some(self.caches.site(position)), "function"));
        }
        Ok(Outcome::call(callee, this, new_target, arguments))
    }

    fn create_array(&mut self, position: usize, values: &[Value]) -> Result<Value> {
        let site = self.caches.site(position);
        let array = self.new_array_literal(site, values)?;
        let memento = self.heap.field(array, object::PROPERTIES);
        let code = if memento == Value::EMPTY_FIXED_ARRAY { Code::Slow } else { Code::CreateArray };
        self.quicken(position, code, self.shape_of(array), memento.0);
        self.operations[position].kind = self.elements_kind(array);
        Ok(array)
    }

    pub(super) fn quicken(&mut self, position: usize, code: Code, expected: Value, data: u32) {
        let operation = &mut self.operations[position];
        (operation.code, operation.expected, operation.data) = (code, expected, data);
    }
}
