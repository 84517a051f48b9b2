//! `call`, `apply`, bound functions and `f(...list)`, as ordinary calls that can be inlined.
//!
//! A list of arguments must be one whose length is known: one that this code has made itself, as `arguments`, a rest
//! parameter or a literal. The program may have changed it since, so it is checked and read. Where
//! it has not, later passes remove the checks, the reads and the list.

use super::calls::Invocation;
use super::{Builder, Built};
use crate::ir::{Allocation, FieldAccess, NodeId, NumberOp, Op, Reason, Region};
use crate::types::{Kinds, Type};
use bailout_bytecode::{Instruction, Intrinsic};
use bailout_heap::Value;
use bailout_heap::layout::{ElementsKind, WORD, array, fixed_array, function, object};
use bailout_speculation::feedback::{CallFeedback, CallTarget, Feedback};
use bailout_speculation::{Assumption, Callee};

/// A function that is bound more often, or to more arguments, is called as it is.
const MAX_BINDINGS: usize = 4;
const MAX_BOUND_ARGUMENTS: usize = 16;

/// A list as it was made.
#[derive(Clone, Copy)]
struct KnownList {
    shape: Value,
    length: usize,
    length_field: FieldAccess,
    /// V8 does not bet on the function that a literal is passed to.
    is_literal: bool,
}

impl Builder<'_, '_> {
    /// `f.call(receiver, ...)` is a call of `f`.
    pub(super) fn forward_call(&mut self, call: &Invocation) -> Option<Built> {
        if !self.ty(call.receiver).only(Kinds::FUNCTION) {
            return None;
        }
        let receiver = call.arguments.first().copied().unwrap_or(call.new_target);
        let arguments = call.arguments.iter().skip(1).copied().collect();
        Some(self.call_expecting(call.receiver, CallTarget::Any, Invocation { receiver, arguments, ..*call }))
    }

    /// So is `f.apply(receiver, list)`.
    pub(super) fn forward_list(&mut self, call: &Invocation) -> Option<Built> {
        let [receiver, list] = call.arguments[..] else { return None };
        let known = self.known_arguments(list).or_else(|| self.known_array(list))?;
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
        if !is_checked && !self.ty(call.receiver).only(Kinds::FUNCTION) {
            return None;
        }
        Some(self.read_list(list, known).and_then(|arguments| {
            self.call_expecting(call.receiver, target, Invocation { receiver, arguments, ..*call })
        }))
    }

    /// Whether the current instruction's receiver is this value, and not that of a call forwarded from it.
    fn is_own_receiver(&self, value: NodeId) -> bool {
        matches!(self.instruction(), Instruction::CallMethod { receiver, .. }
            if self.original(self.get(receiver)) == self.original(value))
    }

    pub(super) fn bind_function(&mut self, bind: NodeId, call: &Invocation) -> Built {
        let bound = self.call_native(bind, call)?;
        if self.ty(call.receiver).only(Kinds::FUNCTION) && call.arguments.len() <= MAX_BOUND_ARGUMENTS {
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
    pub(super) fn forward_reflected(&mut self, call: &Invocation) -> Option<Built> {
        let (&receiver, arguments) = call.arguments.split_first()?;
        self.forward_list(&Invocation { receiver, arguments: arguments.to_vec(), ..*call })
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

    /// Where `array` gathers the arguments of a call, a new one with all of them takes its place.
    pub(super) fn append_spread(&mut self, array: NodeId, list: NodeId) -> Built {
        let is_forwarded = self.goes_to_call(array)
            && self.compilation.broker.holds(Assumption::ArrayIteration)
            && self.may_bet_on_builtin();
        let known_arguments = self.known_arguments(list);
        let known = known_arguments.or_else(|| self.known_array(list));
        let parts = self.first_items(array).filter(|_| is_forwarded).zip(known);
        let Some((mut arguments, known)) = parts else { return self.generic() };
        self.compilation.assume(Assumption::ArrayIteration, self.site());
        if known_arguments.is_some() {
            self.check_own_iterator(list, known.shape);
        }
        arguments.extend(self.read_list(list, known)?);
        let complete = self.allocate_array(ElementsKind::PackedObject, &arguments);
        self.spread_arguments.insert(complete, arguments);
        self.frame_mut()
            .registers
            .iter_mut()
            .filter(|held| **held == array)
            .for_each(|held| *held = complete);
        Ok(self.oddball(Value::UNDEFINED))
    }

    pub(super) fn call_spread(
        &mut self,
        callee: NodeId,
        [receiver, new_target]: [NodeId; 2],
        array: NodeId,
    ) -> Built {
        match self.spread_arguments.get(&array).cloned().filter(|_| self.ty(callee).only(Kinds::FUNCTION)) {
            Some(arguments) => {
                self.call_expecting(callee, CallTarget::Any, Invocation { new_target, receiver, arguments })
            }
            None => self.generic(),
        }
    }

    fn check_own_iterator(&mut self, arguments: NodeId, shape: Value) {
        let template = self.compilation.broker.arguments_template(self.site().function);
        let arguments = self.check_shapes(arguments, &[shape], false);
        let region = Region::Property(template.iterator_key);
        let field = FieldAccess::tagged(object::HEADER_SIZE + 2 * WORD, region, Type::VALUE);
        let iterator = self.emit(Op::LoadField(field), &[arguments]);
        self.check_value(iterator, template.iterator, Reason::WrongValue);
    }

    fn goes_to_call(&self, gathered: NodeId) -> bool {
        use Instruction::{CallIntrinsic, CallSpread, ConstructSpread};
        let appends = |next: &Instruction| {
            matches!(next, CallIntrinsic { intrinsic: Intrinsic::AppendSpread | Intrinsic::AppendValues, .. })
        };
        self.next_instructions().take_while(|next| !appends(next)).any(|next| {
            matches!(next, CallSpread { array, .. } | ConstructSpread { array, .. } if self.get(array) == gathered)
        })
    }

    /// The items of an array that was just allocated, unless more have been appended to it.
    fn first_items(&self, array: NodeId) -> Option<Vec<NodeId>> {
        let graph = &self.compilation.graph;
        let is_untouched =
            graph[array].op == Op::Allocate(Allocation::Array) && !self.has_been_passed_on(array);
        let elements =
            &graph[*graph[array].inputs.get((object::ELEMENTS / WORD) as usize).filter(|_| is_untouched)?];
        Some(elements.inputs.iter().skip((fixed_array::ITEMS / WORD) as usize).copied().collect())
    }

    fn has_been_passed_on(&self, value: NodeId) -> bool {
        let graph = &self.compilation.graph;
        let mut later = graph.nodes.iter().rev().take_while(|&(node, _)| node != value);
        later.any(|(_, node)| node.op.is_call() && node.inputs.contains(&value))
    }

    fn known_arguments(&mut self, list: NodeId) -> Option<KnownList> {
        let &(shape, length) = self.arguments_objects.get(&self.original(list))?;
        let key = self.compilation.broker.intern("length")?;
        let length_field = FieldAccess::tagged(object::HEADER_SIZE, Region::Property(key), Type::VALUE);
        Some(KnownList { shape, length, length_field, is_literal: false })
    }

    /// An empty literal is usually made to be filled, so it is not worth a bet.
    fn known_array(&self, list: NodeId) -> Option<KnownList> {
        let (graph, broker) = (&self.compilation.graph, &*self.compilation.broker);
        let made =
            Some(&graph[self.original(list)]).filter(|made| made.op == Op::Allocate(Allocation::Array))?;
        let shape = self.heap_constant(made.inputs[0])?;
        let length = self.ty(made.inputs[(array::LENGTH / WORD) as usize]).as_number()? as usize;
        let is_rest = matches!(
            broker.bytecode(made.site.function).instructions[made.site.offset as usize],
            Instruction::CreateRest { .. }
        );
        let reads_holes = broker.shape_facts(shape).elements_kind.is_holey();
        ((length > 0 || is_rest) && (!reads_holes || broker.holds(Assumption::NoElementsOnPrototypes)))
            .then_some(KnownList {
                shape,
                length,
                length_field: FieldAccess::ARRAY_LENGTH,
                is_literal: !is_rest,
            })
    }

    fn read_list(&mut self, list: NodeId, known: KnownList) -> Built<Vec<NodeId>> {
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
        self.guard(Op::DeoptimizeIf(Reason::WrongValue), &[has_changed]);
        let elements = self.emit(Op::LoadField(FieldAccess::ELEMENTS), &[list]);
        let load = |index: usize| {
            let index = self.number(index as u32);
            self.load_item(elements, index, kind, reads_holes)
        };
        (0..known.length).map(load).collect()
    }
}
