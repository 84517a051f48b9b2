//! `...list` among a call's arguments and in an array literal.
//!
//! Both gather their items in an array. V8 treats a spread in one of two ways, and has other guards for each:
//!
//! ```text
//! f(a, ...list)  [...list, a]    one step, which takes any iterable. If `list` is known, `f` is called directly
//! f(a, ...list, b)  [a, ...list] a loop like for-of, with a bet on the shape of `list`
//! ```

use super::calls::Invocation;
use super::{Builder, Built};
use crate::ir::{Allocation, FieldAccess, NodeId, Op, Reason, Region};
use crate::types::Type;
use bailout_bytecode::{Instruction, Intrinsic};
use bailout_heap::Value;
use bailout_heap::layout::{ElementsKind, WORD, fixed_array, object};
use bailout_speculation::Assumption;
use bailout_speculation::feedback::CallTarget;

/// The items of an array that is made only to be the arguments of a call.
#[derive(Clone)]
pub struct Gathered {
    arguments: Vec<NodeId>,
    /// If this is false, the array has more.
    is_complete: NodeId,
}

impl Builder<'_, '_> {
    /// Where `array` gathers the arguments of a call, a new one with all of them takes its place.
    pub(super) fn append_spread(&mut self, array: NodeId, list: NodeId) -> Built {
        let is_forwarded = self.goes_to_call(array)
            && self.compilation.broker.holds(Assumption::ArrayIteration)
            && self.may_bet_on_builtin();
        let parts = self.first_items(array).filter(|_| is_forwarded).zip(self.known_list(list));
        let Some((mut arguments, known)) = parts else { return self.generic() };
        self.compilation.assume(Assumption::ArrayIteration, self.site());
        let undefined = self.oddball(Value::UNDEFINED);
        if known.is_meant_to_grow() {
            let is_complete = self.is_empty_array(list, &[known.shape])?;
            self.spread_arguments.insert(array, Gathered { arguments, is_complete });
            return self.choose(is_complete, |_| Ok(undefined), Self::generic);
        }
        if self.arguments_objects.contains_key(&self.original(list)) {
            self.check_own_iterator(list, known.shape);
        }
        arguments.extend(self.read_list(list, known)?);
        let complete = self.allocate_array(ElementsKind::PackedObject, &arguments);
        let is_complete = self.oddball(Value::TRUE);
        self.spread_arguments.insert(complete, Gathered { arguments, is_complete });
        self.frame_mut()
            .registers
            .iter_mut()
            .filter(|held| **held == array)
            .for_each(|held| *held = complete);
        Ok(undefined)
    }

    pub(super) fn call_spread(
        &mut self,
        callee: NodeId,
        [receiver, new_target]: [NodeId; 2],
        array: NodeId,
    ) -> Built {
        let Some(Gathered { arguments, is_complete }) = self.spread_arguments.get(&array).cloned() else {
            return self.generic();
        };
        let target = match self.instruction() {
            Instruction::CallSpread { .. } => self.call_target(Reason::UnreachedCall)?,
            _ => CallTarget::Any,
        };
        if !matches!(target, CallTarget::Closure(_)) && !self.is_function(callee) {
            return self.generic();
        }
        let call = Invocation { new_target, receiver, arguments };
        self.choose(is_complete, |builder| builder.call_expecting(callee, target, call), Self::generic)
    }

    /// The body of V8's loop is left out until the list has had an item.
    pub(super) fn append_each(&mut self, list: NodeId) -> Built {
        let feedback = self.access_feedback(Reason::UnreachedNamedAccess)?;
        let Some(feedback) = feedback.filter(|feedback| !feedback.megamorphic) else { return self.generic() };
        let expected = self.expected_shapes(list, &feedback);
        let broker = &*self.compilation.broker;
        let are_objects =
            expected.shapes.iter().all(|&shape| broker.shape_facts(shape).instance_type.is_receiver());
        if expected.shapes.is_empty() || !are_objects {
            return self.generic();
        }
        let is_left_out = !feedback.has_yielded
            && broker.holds(Assumption::ArrayIteration)
            && expected.shapes.iter().all(|&shape| self.plain_array_kind(shape).is_some())
            && self.leaves_out(Reason::UnreachedNamedAccess);
        let list = self.check_shapes(list, &expected.shapes, expected.migrate);
        if !is_left_out {
            return self.generic();
        }
        self.compilation.assume(Assumption::ArrayIteration, self.site());
        let is_empty = self.is_empty_array(list, &expected.shapes)?;
        let nothing = |builder: &mut Self| Ok(builder.oddball(Value::UNDEFINED));
        self.choose(is_empty, nothing, |builder| builder.deoptimize(Reason::UnreachedNamedAccess))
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
            matches!(next, CallIntrinsic { intrinsic: Intrinsic::AppendEach | Intrinsic::AppendValues, .. })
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
}
