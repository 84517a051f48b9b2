//! Calls, and inlining.
//!
//! An inlined callee is built in place, with a frame of its own. Its frame states name the
//! caller's as their parent, so one deopt rebuilds both frames.

use super::frame::{Frame, InlinedCall};
use super::{Builder, Built};
use crate::Optimization;
use crate::inlining::Objection;
use crate::ir::{CallInfo, CallOp, Class, FieldAccess, Named, NodeId, Op, Reason, ShapeSet};
use crate::types::Kinds;
use bailout_bytecode::{Instruction, Register};
use bailout_heap::Value;
use bailout_heap::layout::function;
use bailout_speculation::feedback::{CallTarget, Feedback};
use bailout_speculation::{BuiltinFacts, Callee, FunctionId, Inline, MAX_LEAF_ARGUMENTS};

/// A function of at most this many instructions is about as long as the call would be.
const TINY_FUNCTION: usize = 16;
const MAX_INLINED_FUNCTION: usize = 160;
const MAX_INLINED_IN_ALL: usize = 700;
const MAX_INLINING_DEPTH: usize = 7;
/// A site is cold if it runs in fewer than one of this many calls of its function.
const COLD_RATIO: u32 = 8;

#[derive(Clone)]
pub struct Invocation {
    pub new_target: NodeId,
    pub receiver: NodeId,
    pub arguments: Vec<NodeId>,
}

impl Builder<'_, '_> {
    pub(super) fn call(&mut self, callee: NodeId, invocation: Invocation) -> Built {
        let is_construct = matches!(self.instruction(), Instruction::Construct { .. });
        let target =
            self.call_target(if is_construct { Reason::UnreachedConstruct } else { Reason::UnreachedCall })?;
        // V8 remembers several closures of one function at a call, but not at a `new`.
        let is_vague = is_construct && matches!(target, CallTarget::Function(_));
        self.call_expecting(callee, if is_vague { CallTarget::Any } else { target }, invocation)
    }

    /// The callee to bet on.
    pub(super) fn call_target(&mut self, unreached: Reason) -> Built<CallTarget> {
        Ok(match self.feedback_or_deoptimize(unreached)? {
            // A built-in's feedback is that of all its callers, so it says nothing of this one's callback.
            Feedback::Call(_) if self.frame().is_builtin => CallTarget::Any,
            Feedback::Call(call) if self.may_speculate(1) => call.target,
            _ => CallTarget::Any,
        })
    }

    pub(super) fn call_expecting(
        &mut self,
        callee: NodeId,
        target: CallTarget,
        mut invocation: Invocation,
    ) -> Built {
        let original = self.original(callee);
        // As in V8, feedback is not asked about a callee that can only be one of a few constants.
        let target = if self.choices.contains_key(&original) { CallTarget::Any } else { target };
        if let Some(closure) = self.heap_constant(callee) {
            return self.call_constant(closure, invocation);
        }
        if let Some(&function) = self.closures.get(&original) {
            return self.call_function(callee, function, invocation);
        }
        if let Some(result) = self.forward_binding(original, &invocation) {
            return result;
        }
        match target {
            CallTarget::Closure(closure) => {
                self.check_value(callee, closure, Reason::WrongCallTarget);
                if self.original(invocation.new_target) == original {
                    invocation.new_target = self.constant(closure);
                }
                self.call_constant(closure, invocation)
            }
            CallTarget::Function(function) => {
                let callee = self.check(callee, Class::Callable);
                let shared = self.emit(Op::LoadField(FieldAccess::CLOSURE_SHARED), &[callee]);
                let expected = self.compilation.broker.function_facts(function).shared;
                self.check_value(shared, expected, Reason::WrongFeedbackCell);
                self.call_function(callee, function, invocation)
            }
            CallTarget::Applied(_) | CallTarget::Any => {
                match self.choices.get(&original).and_then(|all| ShapeSet::collect(all.iter().copied())) {
                    Some(closures) => self.call_one_of(callee, closures.as_slice(), &invocation),
                    None => self.emit_call(callee, None, &invocation),
                }
            }
        }
    }

    /// A polymorphic load has chosen among a few methods; each can be inlined.
    fn call_one_of(&mut self, callee: NodeId, closures: &[Value], invocation: &Invocation) -> Built {
        let call_first = |builder: &mut Self| builder.call_constant(closures[0], invocation.clone());
        if closures.len() == 1 {
            return call_first(self);
        }
        let first = self.constant(closures[0]);
        let is_first = self.emit(Op::ReferenceEqual, &[callee, first]);
        self.choose(is_first, call_first, |builder| builder.call_one_of(callee, &closures[1..], invocation))
    }

    pub(super) fn check_value(&mut self, value: NodeId, expected: Value, reason: Reason) {
        if self.heap_constant(value) != Some(expected) {
            self.guard(Op::CheckValue(ShapeSet::one(expected), reason), &[value]);
        }
    }

    pub(super) fn call_constant(&mut self, closure: Value, invocation: Invocation) -> Built {
        let callee = self.constant(closure);
        match self.compilation.broker.callee(closure) {
            None => return self.emit_call(callee, None, &invocation),
            Some(Callee::Bytecode(function)) => return self.call_function(callee, function, invocation),
            Some(Callee::Native(builtin)) if builtin.inline == Some(Inline::ArrayConstructor) => {
                self.expect_usual_length(&invocation);
                self.rely_on_site();
            }
            Some(Callee::Native(builtin))
                if self.heap_constant(invocation.new_target) == Some(Value::UNDEFINED) =>
            {
                if let Some(result) = self.inline_builtin(builtin, callee, &invocation) {
                    return result;
                }
                if self.may_bet_on_builtin() {
                    self.check_expectations(builtin, &invocation)?;
                    if builtin.is_leaf && invocation.arguments.len() <= MAX_LEAF_ARGUMENTS {
                        return Ok(self.call_leaf(builtin, callee, &invocation));
                    }
                }
            }
            Some(Callee::Bound) => {
                if let Some(result) = self.forward_bound(closure, &invocation) {
                    return result;
                }
            }
            Some(Callee::Native(_)) => {}
        }
        self.call_native(callee, &invocation)
    }

    /// Nothing can discard the code during such a call, and what is known of the heap outlives it.
    pub(super) fn call_leaf(
        &mut self,
        builtin: BuiltinFacts,
        callee: NodeId,
        invocation: &Invocation,
    ) -> NodeId {
        let Invocation { receiver, ref arguments, .. } = *invocation;
        self.remark(format!(
            "`{}` is called directly: so far it has neither thrown nor called JavaScript",
            builtin.path
        ));
        let (op, inputs) =
            CallOp::CallLeaf { callee, receiver, arguments: arguments[..].into() }.into_parts();
        self.guard(op, &inputs)
    }

    /// Calls a constant that is known to be a function.
    pub(super) fn call_native(&mut self, callee: NodeId, invocation: &Invocation) -> Built {
        let shared = self
            .heap_constant(callee)
            .map(|closure| self.compilation.broker.read_field(closure, function::SHARED));
        self.emit_call(callee, shared, invocation)
    }

    fn call_function(&mut self, callee: NodeId, function: FunctionId, mut invocation: Invocation) -> Built {
        let bytecode = self.compilation.broker.bytecode(function);
        let name = format!("`{}`", bytecode.label);
        if let Some(objection) = self.objection_to_inlining(callee, function, &invocation) {
            self.remark(format!("{name} is not inlined: {objection}"));
            let site = self.site();
            self.compilation.record.not_inlined.push((function, site, objection));
            let shared = self.compilation.broker.function_facts(function).shared;
            return self.emit_call(callee, Some(shared), &invocation);
        }
        self.remark(format!("{name} is inlined: it has {} instructions", bytecode.instructions.len()));
        self.inlined_instructions += bytecode.instructions.len();
        let mut looped_array = None;
        if self.compilation.broker.function_facts(function).inline == Some(Inline::ArrayLoop)
            && let Some(shapes) = self.shapes_to_loop_over(invocation.receiver)
        {
            invocation.receiver = self.enter_array_loop(invocation.receiver, shapes);
            looped_array = Some((self.original(invocation.receiver), shapes));
        }
        self.inline(callee, function, invocation, looped_array)
    }

    fn objection_to_inlining(
        &mut self,
        callee: NodeId,
        function: FunctionId,
        invocation: &Invocation,
    ) -> Option<Objection> {
        let (feedback, caller) = (self.feedback(), self.site().function);
        // Its own code may owe its size to another caller's callback.
        let has_large_code = self.compilation.history.compiled_size(function) > MAX_INLINED_FUNCTION
            && !invocation.arguments.iter().any(|&argument| self.ty(argument).only(Kinds::FUNCTION));
        let can_loop = self.shapes_to_loop_over(invocation.receiver).is_some();
        let (may_bet, is_in_builtin) = (self.may_bet_on_builtin(), self.frame().is_builtin);
        let broker = &mut *self.compilation.broker;
        let (bytecode, facts) = (broker.bytecode(function), broker.function_facts(function));
        let caller_invocations = broker.function_facts(caller).invocations;
        let size = bytecode.instructions.len();
        let is_cold = !is_in_builtin
            && matches!(feedback, Feedback::Call(call) if call.count < caller_invocations / COLD_RATIO);
        let budget = if size <= TINY_FUNCTION { 2 * MAX_INLINED_IN_ALL } else { MAX_INLINED_IN_ALL };
        Some(match () {
            () if !self.compilation.enables(Optimization::Inlining) => Objection::SwitchedOff,
            () if facts.never_optimize => Objection::NeverOptimized,
            () if facts.invocations == 0 => Objection::NeverRan,
            () if self.frames[0].is_builtin && !facts.is_builtin => Objection::InBuiltin,
            () if self.frames.len() > MAX_INLINING_DEPTH => Objection::TooDeep,
            () if facts.is_builtin => match facts.inline {
                _ if self.inlined_instructions + size > 2 * MAX_INLINED_IN_ALL => Objection::NoRoom,
                Some(Inline::IteratorNext) => return None,
                Some(Inline::ArrayLoop) if !may_bet => Objection::FailedGuard,
                Some(Inline::ArrayLoop) if !can_loop => Objection::UnlikeArrays,
                Some(Inline::ArrayLoop) => return None,
                _ => Objection::AlwaysCalled,
            },
            () if self.is_recursive(callee, function) => Objection::Recursive,
            () if facts.size_in_v8.is_some() => return self.objection_of_v8(function),
            () if size > MAX_INLINED_FUNCTION => Objection::TooLong,
            () if has_large_code => Objection::TooLongWithCallees,
            () if self.inlined_instructions + size > budget => Objection::NoRoom,
            () if is_cold && size > TINY_FUNCTION => Objection::Rare,
            () => return None,
        })
    }

    /// Two closures of one function, such as constructors from one factory, count as two functions.
    fn is_recursive(&self, callee: NodeId, function: FunctionId) -> bool {
        let is_other = |other: NodeId| {
            self.heap_constant(other).zip(self.heap_constant(callee)).is_some_and(|(a, b)| a != b)
        };
        self.frames.iter().any(|frame| frame.function == function && !is_other(frame.callee))
    }

    fn inline(
        &mut self,
        callee: NodeId,
        function: FunctionId,
        invocation: Invocation,
        looped_array: Option<(NodeId, ShapeSet)>,
    ) -> Built {
        let site = self.site();
        self.compilation.record.inlined.push((function, site));
        let caller_state = self.state_after();
        let frame = self.new_frame(function, callee, invocation.new_target);
        let parameter_count = frame.bytecode.parameter_count;
        self.frames.push(Frame { looped_array, ..frame });
        self.set(Register::RECEIVER, invocation.receiver);
        for (index, &argument) in (0..parameter_count).zip(&invocation.arguments) {
            self.set(Register::parameter(index), argument);
        }
        self.frame_mut().inlined =
            Some(InlinedCall { arguments: invocation.arguments, caller_state, returns: Vec::new() });
        self.emit(Op::CountTicks(1), &[]);
        self.walk();
        let returns = self.frames.pop().and_then(|frame| frame.inlined).map(|call| call.returns);
        self.join(returns.unwrap_or_default())
    }

    pub(super) fn emit_call(
        &mut self,
        callee: NodeId,
        shared: Option<Value>,
        invocation: &Invocation,
    ) -> Built {
        let info = CallInfo { shared, catches: self.catching_frame().is_some() };
        let Invocation { new_target, receiver, ref arguments } = *invocation;
        let call = CallOp::Call { info, callee, new_target, receiver, arguments: arguments[..].into() };
        let (op, inputs) = call.into_parts();
        self.call_out(op, &inputs)
    }
}
