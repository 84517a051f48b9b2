//! Starting calls: from Rust, to natives, and to bytecode when the fast loop cannot.

use super::frames::{Activation, STACK_LIMIT, frame_end};
use super::generic::PendingCall;
use crate::ledger::{Purpose, price};
use crate::natives::BuiltinCode;
use crate::{
    Abrupt, Address, Arguments, Builtin, Call, Frame, FrameKind, FunctionId, Native, Result, Site, Transfer,
    Value, Vm,
};
use bailout_heap::address_space::{CALL_INTERPRETER, RETURN_TO_RUNTIME};
use bailout_heap::layout::{WORD, frame, function, shared_function};
use smallvec::SmallVec;

/// A worker in Chromium has 500 KB of stack. These allow 250 calls from Rust within each other, or
/// 1,000 levels of a recursion with small frames.
const MAX_HOST_DEPTH: u32 = 1000;
const DEPTH_OF_CALL: u32 = 4;

impl Vm {
    #[inline]
    pub fn call(&mut self, callee: Value, this: Value, arguments: &[Value]) -> Result<Value> {
        match self.call_leaf_from_rust(callee, this, arguments) {
            Some(result) => result,
            None => self.invoke(callee, this, Value::UNDEFINED, arguments),
        }
    }

    pub fn construct(&mut self, callee: Value, arguments: &[Value], new_target: Value) -> Result<Value> {
        if !self.is_constructor(callee) {
            return Err(self.type_error(format!("{} is not a constructor", self.display(callee))));
        }
        self.roots.extend(arguments);
        let this = self.create_this(callee, new_target)?;
        let returned = self.invoke(callee, this, new_target, arguments)?;
        Ok(if self.is_receiver(returned) { returned } else { this })
    }

    /// Has another function take the running native's place. The native must return this result at once.
    pub fn tail_call(&mut self, callee: Value, this: Value, arguments: &[Value]) -> Result<Value> {
        self.tail_invoke(callee, this, Value::UNDEFINED, arguments)
    }

    #[inline(always)]
    pub(crate) fn tail_invoke(
        &mut self,
        callee: Value,
        this: Value,
        new_target: Value,
        arguments: &[Value],
    ) -> Result<Value> {
        let native = self.stack.top.base;
        let call =
            self.push_call(callee, this, new_target, arguments, self.word(native, frame::RETURN_ADDRESS).0)?;
        self.stack.tail_call = Some(Call { frame: self.word(native, frame::CALLER_FRAME).0, ..call });
        Ok(Value::UNDEFINED)
    }

    /// Guards one level of a recursion in Rust.
    pub fn nested<T>(&mut self, body: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
        self.deeper(1, body)
    }

    /// The same where a level takes as much stack as a call does.
    pub fn nested_heavily<T>(&mut self, body: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
        self.deeper(DEPTH_OF_CALL, body)
    }

    /// The part of `bytes` that is left if they stand for all of the host's stack.
    pub(crate) fn free_share_of_stack(&self, bytes: u32) -> u32 {
        bytes / MAX_HOST_DEPTH * MAX_HOST_DEPTH.saturating_sub(self.stack.host_depth)
    }

    #[cold]
    pub fn stack_overflow(&mut self) -> Abrupt {
        self.stack.has_overflowed = true;
        self.range_error("Maximum call stack size exceeded")
    }

    /// How deep a program can recurse depends on the tier, so a checker must know.
    pub fn stack_overflowed(&self) -> bool {
        self.stack.has_overflowed
    }

    pub(crate) fn invoke(
        &mut self,
        callee: Value,
        this: Value,
        new_target: Value,
        arguments: &[Value],
    ) -> Result<Value> {
        self.deeper(DEPTH_OF_CALL, |vm| {
            vm.settle(Purpose::Other, Value::UNDEFINED);
            let call = vm.push_call(callee, this, new_target, arguments, RETURN_TO_RUNTIME)?;
            let (top, pointer) = (vm.stack.top, vm.stack.pointer);
            vm.stack.activations.push(Activation { top, pointer, root_floor: vm.roots.len() });
            let result = vm.run(call);
            vm.start_bill();
            if let Some(activation) = vm.stack.activations.pop() {
                (vm.stack.top, vm.stack.pointer) = (activation.top, activation.pointer);
                vm.roots.truncate(activation.root_floor);
            }
            result.map(|value| vm.root(value))
        })
    }

    pub(super) fn push_pending(&mut self, pending: &PendingCall, return_address: Address) -> Result<Call> {
        self.push_call(pending.callee, pending.this, pending.new_target, &pending.arguments, return_address)
    }

    /// Runs a native, or interprets until control leaves the interpreter. A callee that has become hot
    /// gets its call back.
    #[inline(always)]
    pub fn call_from_machine(&mut self, call: Call) -> Transfer {
        match self.dispatch_call(call) {
            Ok(next) => next.unwrap_or(Transfer::Call(call)),
            Err(abrupt) => self.abrupt_transfer(abrupt),
        }
    }

    /// `None` if the callee has machine code.
    #[inline(always)]
    pub(super) fn dispatch_call(&mut self, call: Call) -> Result<Option<Transfer>> {
        self.stack.top = self.frame_at(call.frame, call.stack);
        self.stack.pointer = call.stack;
        if !self.is_callable(call.callee) {
            return Err(self.not_callable(call.callee, self.innermost_site(), "function"));
        }
        let shared = self.heap.field(call.callee, function::SHARED);
        let function = self.id_in(shared);
        if let Some(Builtin { code: BuiltinCode::Rust(native), .. }) = self.record(function).builtin {
            return self.call_native(function, native, call).map(Some);
        }
        let entry = |vm: &Vm| vm.entry_of(call.callee);
        if entry(self) == CALL_INTERPRETER {
            let first = self.link(function)?;
            self.check_hotness(function, call.callee);
            if entry(self) == CALL_INTERPRETER {
                return self.enter_bytecode(function, first, call).map(Some);
            }
        }
        Ok(None)
    }

    /// `what` is "function" or "constructor".
    #[cold]
    pub(super) fn not_callable(&mut self, callee: Value, site: Option<Site>, what: &str) -> Abrupt {
        let shown =
            site.and_then(|site| self.quoted_operand(site)).unwrap_or_else(|| self.show_operand(callee));
        self.type_error(format!("{shown} is not a {what}"))
    }

    #[inline(always)]
    fn push_call(
        &mut self,
        callee: Value,
        this: Value,
        new_target: Value,
        arguments: &[Value],
        return_address: Address,
    ) -> Result<Call> {
        if !self.is_callable(callee) {
            return Err(self.not_callable(callee, None, "function"));
        }
        let argument_count = u32::try_from(arguments.len()).unwrap_or(u32::MAX);
        let stack = self.stack.pointer.saturating_sub(argument_count.saturating_add(2).saturating_mul(WORD));
        if stack < STACK_LIMIT {
            return Err(self.stack_overflow());
        }
        self.heap.memory.write_u32(stack, return_address);
        self.heap.memory.write(stack + WORD, this);
        for (index, &word) in (2..).zip(arguments) {
            self.heap.memory.write(stack + index * WORD, word);
        }
        Ok(Call { callee, argument_count, new_target, frame: self.stack.top.base, stack })
    }

    #[inline(always)]
    fn call_native(&mut self, function: FunctionId, native: Native, call: Call) -> Result<Transfer> {
        let base = call.stack.wrapping_sub(WORD);
        self.write_header(base, call.frame, call.callee, call.argument_count);
        self.stack.top = Frame { base, kind: FrameKind::Native };
        self.stack.pointer = base.wrapping_add_signed(frame::ARGUMENT_COUNT);
        let few = self.heap.memory.read_four(base.wrapping_add_signed(frame::FIRST_ARGUMENT));
        let many: SmallVec<[Value; 16]>;
        let values = if let Some(few) = few.get(..call.argument_count as usize) {
            few
        } else {
            many = self.arguments_of(base).collect();
            &many
        };
        let arguments = Arguments {
            callee: call.callee,
            this: self.word(base, frame::RECEIVER),
            new_target: call.new_target,
            values,
        };
        self.learn_whether_leaf(function, &arguments);
        self.start_bill();
        let result = self.scope(|vm| native(vm, &arguments))?;
        self.spend(price::BUILTIN_CALL);
        self.settle(Purpose::Builtin, result);
        if let Some(call) = self.stack.tail_call.take() {
            return Ok(Transfer::Call(call));
        }
        self.collect_if_wanted(result)?;
        Ok(self.return_from(base, result))
    }

    fn enter_bytecode(&mut self, function: FunctionId, first: usize, call: Call) -> Result<Transfer> {
        let shared = self.record(function).shared;
        let [parameters, registers] = [shared_function::PARAMETER_COUNT, shared_function::REGISTER_COUNT]
            .map(|offset| u32::from(self.heap.memory.read_u16(shared.field(offset))));
        let missing = parameters.saturating_sub(call.argument_count);
        let stack = call.stack.wrapping_sub(missing * WORD);
        let frame = stack.wrapping_sub(WORD);
        let end = frame_end(frame, registers);
        if end < STACK_LIMIT {
            return Err(self.stack_overflow());
        }
        if missing > 0 {
            let pushed = (call.argument_count + 2) * WORD;
            self.heap.memory.copy(call.stack, stack, pushed);
            self.heap.memory.fill(stack.wrapping_add(pushed), missing, Value::UNDEFINED);
        }
        self.write_header(frame, call.frame, call.callee, call.argument_count);
        self.set_word(frame, frame::END, Value(end));
        self.set_position(frame, first);
        self.heap.memory.fill(end, registers, Value::UNDEFINED);
        self.stack.new_target = call.new_target;
        self.enter_from_interpreter(frame)?;
        if self.ledger.is_on
            && self.counters(function).calls == 0
            && let Some(tier) = self.tier.clone()
        {
            tier.first_call(self);
        }
        self.count_call(function)?;
        self.interpret(frame)
    }

    #[inline(always)]
    fn deeper<T>(&mut self, cost: u32, body: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
        if self.stack.host_depth + cost > MAX_HOST_DEPTH {
            return Err(self.stack_overflow());
        }
        self.stack.host_depth += cost;
        let result = body(self);
        self.stack.host_depth -= cost;
        result
    }
}
