//! `call`, `apply` and bound functions, as ordinary calls that can be inlined.
//!
//! A list of arguments must be one whose length is known: one that this code has made itself, as `arguments`, a rest
//! parameter or a literal. The program may have changed it since, so it is checked and read. Where
//! it has not, later passes remove the checks, the reads and the list.

use super::calls::Invocation;
use super::{Builder, Built};
use crate::ir::{Allocation, FieldAccess, NodeId, NumberOp, Op, Reason, Region, ShapeSet};
use crate::types::{Kinds, Type};
use bailout_bytecode::Instruction;
use bailout_heap::Value;
use bailout_heap::layout::{WORD, array, fixed_array, function, object};
use bailout_speculation::feedback::{CallFeedback, CallTarget, Feedback};
use bailout_speculation::{Assumption, Callee};

/// A function that is bound more often, or to more arguments, is called as it is.
const MAX_BINDINGS: usize = 4;
const MAX_BOUND_ARGUMENTS: usize = 16;
/// The same as V8's.
const MAX_LISTED_ARGUMENTS: usize = 32;

/// A list as it was made.
#[derive(Clone, Copy)]
pub struct KnownList {
    pub shape: Value,
    length: usize,
    length_field: FieldAccess,
    /// V8 does not bet on the function that a literal is passed to.
    is_literal: bool,
}

impl KnownList {
    /// An empty literal is usually made to be filled, so its length gets a test and not a guard.
    pub fn is_meant_to_grow(self) -> bool {
        self.is_literal && self.length == 0
    }
}

impl Builder<'_, '_> {
    /// `f.call(receiver, ...)` is a call of `f`.
    pub(super) fn forward_call(&mut self, call: &Invocation) -> Option<Built> {
        if !self.is_function(call.receiver) {
            return None;
        }
        let receiver = call.arguments.first().copied().unwrap_or(call.new_target);
        let arguments = call.arguments.iter().skip(1).copied().collect();
        Some(self.call_expecting(call.receiver, CallTarget::Any, Invocation { receiver, arguments, ..*call }))
    }

    /// So is `f.apply(receiver, list)`.
    pub(super) fn forward_list(
        &mut self,
        call: &Invocation,
        real_call: impl FnOnce(&mut Self) -> Built,
    ) -> Option<Built> {
        let [receiver, list] = call.arguments[..] else { return None };
        let known = self.known_list(list)?;
        let target = match self.feedback() {
            Feedback::Call(CallFeedback { target: CallTarget::Applied(applied), .. })
                if !known.is_literal
                    && self.is_own_receiver(call.receiver)
                    && !self.frame().is_builtin
                    && self.may_speculate(1) =>
            {
                CallTarget::Closure(applied)
            }
            _ => CallTarget::Any,
        };
        // A constant is called as it is, whatever the feedback says.
        let is_checked = target != CallTarget::Any && self.heap_constant(call.receiver).is_none();
        if !is_checked && !self.is_function(call.receiver) {
            return None;
        }
        let forward = |builder: &mut Self, arguments| {
            builder.call_expecting(call.receiver, target, Invocation { receiver, arguments, ..*call })
        };
        if known.is_meant_to_grow() {
            let is_empty = self.is_empty_array(list, &[known.shape]);
            let with_none = |builder: &mut Self| forward(builder, Vec::new());
            return Some(is_empty.and_then(|is_empty| self.choose(is_empty, with_none, real_call)));
        }
        Some(self.read_list(list, known).and_then(|arguments| forward(self, arguments)))
    }

    pub(super) fn is_function(&self, value: NodeId) -> bool {
        self.ty(value).only(Kinds::FUNCTION) || self.bindings.contains_key(&self.original(value))
    }

    /// Whether the current instruction's receiver is this value, and not that of a call forwarded from it.
    fn is_own_receiver(&self, value: NodeId) -> bool {
        matches!(self.instruction(), Instruction::CallMethod { receiver, .. }
            if self.original(self.get(receiver)) == self.original(value))
    }

    pub(super) fn bind_function(&mut self, bind: NodeId, call: &Invocation) -> Built {
        let bound = self.call_native(bind, call)?;
        if self.is_function(call.receiver) && call.arguments.len() <= MAX_BOUND_ARGUMENTS {
            self.bindings.insert(bound, call.clone());
        }
        Ok(bound)
    }

    /// A call of `f.bind(receiver, ...first)` is `f.call(receiver, ...first, ...)`.
    pub(super) fn forward_binding(&mut self, bound: NodeId, call: &Invocation) -> Option<Built> {
        let is_plain_call = self.heap_constant(call.new_target) == Some(Value::UNDEFINED);
        let mut binding = self.bindings.get(&bound).filter(|_| is_plain_call)?.clone();
        if binding.arguments.is_empty() {
            binding.arguments.push(self.oddball(Value::UNDEFINED));
        }
        binding.arguments.extend(&call.arguments);
        self.forward_call(&binding)
    }

    /// `Reflect.apply(f, receiver, list)` is `f.apply(receiver, list)`.
    pub(super) fn forward_reflected(
        &mut self,
        call: &Invocation,
        real_call: impl FnOnce(&mut Self) -> Built,
    ) -> Option<Built> {
        let (&receiver, arguments) = call.arguments.split_first()?;
        self.forward_list(&Invocation { receiver, arguments: arguments.to_vec(), ..*call }, real_call)
    }

    /// A bound function's context lists its target, its receiver and its first arguments. `new` is left to it.
    pub(super) fn forward_bound(&mut self, bound: Value, call: &Invocation) -> Option<Built> {
        if self.heap_constant(call.new_target) != Some(Value::UNDEFINED) {
            return None;
        }
        let broker = &mut *self.compilation.broker;
        let (mut target, mut leading) = (bound, Vec::new());
        for _ in 0..MAX_BINDINGS {
            let context = broker.read_field(target, function::CONTEXT);
            let count = broker.read_field(context, fixed_array::CAPACITY).as_smi()?.cast_unsigned();
            let part = |index: u32| broker.read_field(context, fixed_array::ITEMS + index * WORD);
            if leading.len() + count as usize > MAX_BOUND_ARGUMENTS {
                return None;
            }
            leading.splice(0..0, (2..count).map(part));
            let receiver = part(1);
            target = part(0);
            if broker.callee(target) != Some(Callee::Bound) {
                let receiver = self.constant(receiver);
                let mut arguments: Vec<NodeId> =
                    leading.into_iter().map(|value| self.constant(value)).collect();
                arguments.extend(&call.arguments);
                return Some(self.call_constant(target, Invocation { receiver, arguments, ..*call }));
            }
        }
        None
    }

    pub(super) fn known_list(&mut self, list: NodeId) -> Option<KnownList> {
        self.known_arguments(list).or_else(|| self.known_array(list))
    }

    fn known_arguments(&mut self, list: NodeId) -> Option<KnownList> {
        let &(shape, length) = self.arguments_objects.get(&self.original(list))?;
        let key = self.compilation.broker.intern("length")?;
        let length_field = FieldAccess::tagged(object::HEADER_SIZE, Region::Property(key), Type::VALUE);
        Some(KnownList { shape, length, length_field, is_literal: false })
    }

    fn known_array(&self, list: NodeId) -> Option<KnownList> {
        let (graph, broker) = (&self.compilation.graph, &*self.compilation.broker);
        let made = &graph[self.original(list)];
        let instruction = *broker.bytecode(made.site.function).instructions.get(made.site.offset as usize)?;
        let (shape, length) = match (&made.op, broker.feedback(made.site)) {
            (Op::Allocate(Allocation::Array), _) => {
                let length = self.ty(made.inputs[(array::LENGTH / WORD) as usize]).as_number()?;
                (self.heap_constant(made.inputs[0])?, length as usize)
            }
            (Op::Generic(_), Feedback::ArrayLiteral(kind)) if made.inputs.len() <= MAX_LISTED_ARGUMENTS => {
                (broker.array_shape(kind), made.inputs.len())
            }
            _ => return None,
        };
        let is_literal = !matches!(instruction, Instruction::CreateRest { .. });
        let reads_holes = broker.shape_facts(shape).elements_kind.is_holey();
        let known = KnownList { shape, length, length_field: FieldAccess::ARRAY_LENGTH, is_literal };
        (!reads_holes || broker.holds(Assumption::NoElementsOnPrototypes)).then_some(known)
    }

    /// Whether the list has one of these shapes of arrays, and no items.
    pub(super) fn is_empty_array(&mut self, list: NodeId, shapes: &[Value]) -> Built {
        let shapes = ShapeSet::collect(shapes.iter().copied()).unwrap_or(ShapeSet::EMPTY);
        let has_shape = self.emit(Op::CompareMaps(shapes), &[list]);
        let has_no_items = |builder: &mut Self| {
            let array = builder.pin(list, Type::RECEIVER.with_shapes(Some(shapes)));
            let (length, zero) =
                (builder.emit(Op::LoadField(FieldAccess::ARRAY_LENGTH), &[array]), builder.number(0));
            Ok(builder.exact(NumberOp::Equal, &[length, zero]))
        };
        self.choose(has_shape, has_no_items, |builder| Ok(builder.oddball(Value::FALSE)))
    }

    pub(super) fn read_list(&mut self, list: NodeId, known: KnownList) -> Built<Vec<NodeId>> {
        let kind = self.compilation.broker.shape_facts(known.shape).elements_kind;
        let reads_holes = kind.is_holey() && known.length_field == FieldAccess::ARRAY_LENGTH;
        if reads_holes {
            self.compilation.assume(Assumption::NoElementsOnPrototypes, self.site());
        }
        let list = self.check_shapes(list, &[known.shape], false);
        let length = self.emit(Op::LoadField(known.length_field), &[list]);
        let (length, expected) = (self.speculate_number(length), self.number(known.length as u32));
        let is_unchanged = self.exact(NumberOp::Equal, &[length, expected]);
        let has_changed = self.emit(Op::BooleanNot, &[is_unchanged]);
        self.guard(Op::DeoptimizeIf(Reason::ArrayLengthChanged), &[has_changed]);
        let elements = self.emit(Op::LoadField(FieldAccess::ELEMENTS), &[list]);
        let load = |index: usize| {
            let index = self.number(index as u32);
            self.load_item(elements, index, kind, reads_holes && !kind.holds_doubles())
        };
        (0..known.length).map(load).collect()
    }
}
