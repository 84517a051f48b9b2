//! Recording and reporting the feedback of operators and calls.

use super::operation::{Code, Target};
use crate::feedback::{CallFeedback, CallTarget, Feedback, Seen, USUAL_LENGTH_LIMIT};
use crate::ledger::{Payer, Purpose};
use crate::operators::boxes_result;
use crate::speculation::Inline;
use crate::{InstanceType, Result, Site, Value, Vm};
use bailout_bytecode::{Instruction, Intrinsic, Opcode};
use bailout_heap::layout::function;

impl Vm {
    pub(crate) fn feedback_at(&self, site: Site) -> Feedback {
        let Some(position) = self.position_of(site) else { return Feedback::None };
        if let Some(shared) = self.shared_feedback(position) {
            return Feedback::Access(shared);
        }
        let operation = &self.operations[position];
        if operation.code == Code::Unseen {
            return Feedback::None;
        }
        if let Some(cache) = self.caches.access(position) {
            return Feedback::Access(cache.feedback.clone());
        }
        match operation.opcode {
            Opcode::CreateArray => {
                self.allocation_sites.kind(site).map_or(Feedback::None, Feedback::ArrayLiteral)
            }
            opcode if operator_code(opcode).is_some() || opcode == Opcode::ConvertReceiver => {
                Feedback::Operands(operation.operands_seen())
            }
            _ if operation.has_call_feedback() => {
                let target = match operation.seen {
                    Target::CLOSURE => CallTarget::Closure(operation.expected),
                    Target::APPLIED => CallTarget::Applied(operation.expected),
                    Target::SHARED_FUNCTION
                        if self.record(self.id_in(operation.expected)).bytecode.is_some() =>
                    {
                        CallTarget::Function(self.id_in(operation.expected))
                    }
                    _ => CallTarget::Any,
                };
                let met_unusual_length = operation.is_unusual();
                Feedback::Call(CallFeedback { target, count: operation.data, met_unusual_length })
            }
            Opcode::CallIntrinsic if prepares_for_in(&self.instruction_at(position).1) => {
                Feedback::Enumeration { by_shape: !operation.is_unusual() }
            }
            Opcode::CreateArguments
            | Opcode::CreateRest
            | Opcode::CreateClosure
            | Opcode::CreateObject
            | Opcode::ThrowIfHole
            | Opcode::GetGlobal
            | Opcode::SetGlobal
            | Opcode::InitializeGlobal
            | Opcode::CallIntrinsic
            | Opcode::Catch
            | Opcode::Throw
            | Opcode::Rethrow => Feedback::Reached,
            _ => Feedback::None,
        }
    }

    /// Performs an operator and records its operands. One with a single operand gets it twice.
    pub(super) fn perform_operator(&mut self, position: usize, left: Value, right: Value) -> Result<Value> {
        let seen = self.classify(left) | self.classify(right);
        self.widen_operands(position, seen);
        let result = self.operate(self.operations[position].opcode, left, right);
        match result {
            Ok(result) if seen == Seen::SMI && !result.is_smi() && self.is_number(result) => {
                self.widen_operands(position, Seen::WIDE_RESULT);
            }
            Ok(result) if seen == Seen::BIGINT64 && self.shape_of(result) == Value::BIGINT_SHAPE => {
                self.widen_operands(position, Seen::LARGE_BIGINT);
            }
            Err(_) if Seen::BIGINTS.contains(seen) => self.widen_operands(position, Seen::EXCEPTION),
            _ => {}
        }
        let opcode = self.operations[position].opcode;
        match (result.ok().and_then(Value::as_smi), self.as_number(left), self.as_number(right)) {
            (Some(whole), Some(first), Some(second))
                if boxes_result(opcode, [(left, first), (right, second)]) =>
            {
                self.make(|heap| heap.new_heap_number(whole.into()))
            }
            _ => result,
        }
    }

    /// The same, if that cannot run JavaScript.
    #[inline(never)]
    pub(super) fn try_operator(&mut self, position: usize, left: Value, right: Value) -> Option<Value> {
        let may_convert =
            (self.classify(left) | self.classify(right)).intersects(Seen::RECEIVER | Seen::SYMBOL);
        if may_convert && self.operations[position].opcode != Opcode::StrictEqual {
            return None;
        }
        // It may still throw. The slow path then fails again, and knows where it is.
        self.start_bill();
        let result = self.scope(|vm| vm.perform_operator(position, left, right)).ok()?;
        if self.ledger.is_on && !self.is_number(result) {
            self.settle_for(Some(Payer::Operation(position)), Purpose::Other, result);
        }
        Some(result)
    }

    /// A heap number brings Smis with it, so that the fast loop need not record those.
    #[inline(always)]
    pub(super) fn classify(&self, value: Value) -> Seen {
        if value.is_smi() {
            return Seen::SMI;
        }
        match self.instance_type(value) {
            InstanceType::HeapNumber => Seen::HEAP_NUMBER | Seen::SMI,
            InstanceType::InternalizedString => Seen::INTERNALIZED_STRING,
            string if string.is_string() => Seen::OTHER_STRING,
            InstanceType::Symbol => Seen::SYMBOL,
            InstanceType::BigInt if self.shape_of(value) == Value::BIGINT64_SHAPE => Seen::BIGINT64,
            InstanceType::BigInt => Seen::LARGE_BIGINT,
            other if other.is_receiver() => Seen::RECEIVER,
            _ if value.is_nullish() => Seen::NULLISH,
            _ => Seen::BOOLEAN,
        }
    }

    pub(super) fn record_call(&mut self, position: usize, [callee, this]: [Value; 2], quickened: Code) {
        let shared_of = |closure: Value| self.heap.field(closure, function::SHARED);
        let operation = &self.operations[position];
        let (seen, expected) = match operation.seen {
            _ if !self.is_callable(callee) => (Target::ANY, Value::EXCEPTION),
            Target::NONE if self.is_apply(callee) && self.is_callable(this) => (Target::APPLIED, this),
            Target::NONE => (Target::CLOSURE, callee),
            Target::APPLIED if self.is_apply(callee) && this == operation.expected => (Target::APPLIED, this),
            Target::APPLIED => (Target::CLOSURE, callee),
            Target::CLOSURE if callee == operation.expected => (Target::CLOSURE, callee),
            Target::CLOSURE if shared_of(callee) == shared_of(operation.expected) => {
                (Target::SHARED_FUNCTION, shared_of(callee))
            }
            Target::SHARED_FUNCTION if shared_of(callee) == operation.expected => {
                (Target::SHARED_FUNCTION, operation.expected)
            }
            _ => (Target::ANY, Value::EXCEPTION),
        };
        if seen == Target::ANY && self.is_callable(callee) {
            let site = self.caches.site(position);
            match operation.seen {
                Target::CLOSURE => self.note_second_target(site, shared_of(operation.expected), callee),
                Target::SHARED_FUNCTION => self.note_second_target(site, operation.expected, callee),
                _ => {}
            }
        }
        let operation = &mut self.operations[position];
        (operation.seen, operation.expected, operation.code) = (seen, expected, quickened);
        operation.data = operation.data.saturating_add(1);
    }

    fn is_apply(&self, callee: Value) -> bool {
        let builtin = self.function_of(callee).and_then(|function| self.record(function).builtin);
        builtin.is_some_and(|builtin| builtin.inline == Some(Inline::FunctionApply))
    }

    /// Tells the site that is calling `Array` about a length that optimized code must not bet on.
    pub(crate) fn record_array_length(&mut self, length: Value) {
        let is_usual = length.as_smi().is_some_and(|length| length.cast_unsigned() < USUAL_LENGTH_LIMIT);
        if !is_usual
            && let Some(position) = self.innermost_site().and_then(|site| self.position_of(site))
            && self.operations[position].has_call_feedback()
        {
            self.operations[position].mark_unusual();
        }
    }

    /// `site` is the `ForInPrepare` of a loop, or the `ForInHas` that follows it. Gives whether the
    /// object's shape lists exactly the loop's keys.
    pub(crate) fn record_enumeration(&mut self, site: Site, object: Value, keys: Value) -> bool {
        let Some(position) = self.position_of(site).filter(|_| !object.is_nullish()) else { return true };
        let shape = self.shape_of(object);
        // Counting takes a pass over the shape, so the operation remembers the last count.
        let operation = self.operations[position];
        let count = if operation.expected == shape && !prepares_for_in(&self.instruction_at(position).1) {
            operation.data
        } else {
            self.count_keys_in_shape(object).unwrap_or(u32::MAX)
        };
        (self.operations[position].expected, self.operations[position].data) = (shape, count);
        let by_shape = count == self.array_length(keys);
        if !by_shape {
            // It also remembers where the loop starts.
            let known = Some(operation.extra as usize).filter(|&start| start != 0);
            let search = || (0..=position).rfind(|&at| prepares_for_in(&self.instruction_at(at).1));
            if let Some(start) = known.or_else(search) {
                self.operations[position].extra = start as u32;
                self.operations[start].mark_unusual();
            }
        }
        by_shape
    }

    #[inline]
    fn widen_operands(&mut self, position: usize, seen: Seen) {
        let operation = &mut self.operations[position];
        operation.see_operands(seen);
        // The paths for Smis record nothing, so they are for sites that have seen one.
        let is_recorded = operation.operands_seen().contains(Seen::SMI)
            || matches!(operation.opcode, Opcode::Equal | Opcode::StrictEqual);
        operation.code = operator_code(operation.opcode).filter(|_| is_recorded).unwrap_or(Code::Operator);
    }
}

fn prepares_for_in(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::CallIntrinsic { intrinsic: Intrinsic::ForInPrepare, .. })
}

/// The fast path of an instruction that gathers [`Seen`].
#[inline]
pub(super) fn operator_code(opcode: Opcode) -> Option<Code> {
    Some(match opcode {
        Opcode::Add => Code::Add,
        Opcode::Subtract => Code::Subtract,
        Opcode::Multiply => Code::Multiply,
        Opcode::Divide => Code::Divide,
        Opcode::Modulus => Code::Modulus,
        Opcode::BitwiseAnd => Code::BitwiseAnd,
        Opcode::BitwiseOr => Code::BitwiseOr,
        Opcode::BitwiseXor => Code::BitwiseXor,
        Opcode::ShiftLeft => Code::ShiftLeft,
        Opcode::ShiftRight => Code::ShiftRight,
        Opcode::ShiftRightLogical => Code::ShiftRightLogical,
        Opcode::Negate => Code::Negate,
        Opcode::BitwiseNot => Code::BitwiseNot,
        Opcode::Increment => Code::Increment,
        Opcode::Decrement => Code::Decrement,
        Opcode::ToNumber | Opcode::ToNumeric => Code::ToNumber,
        Opcode::Equal => Code::Equal,
        Opcode::StrictEqual => Code::StrictEqual,
        Opcode::LessThan => Code::LessThan,
        Opcode::LessThanOrEqual => Code::LessThanOrEqual,
        Opcode::GreaterThan => Code::GreaterThan,
        Opcode::GreaterThanOrEqual => Code::GreaterThanOrEqual,
        Opcode::Exponentiate | Opcode::ToString => Code::Operator,
        _ => return None,
    })
}
