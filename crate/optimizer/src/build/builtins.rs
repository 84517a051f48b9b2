//! Built-in functions that become a few operators instead of a call.

use super::calls::Invocation;
use super::properties::{Case, Expected};
use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, MathFunction, NodeId, NumberOp, Op, Reason, Region};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_heap::layout::{ElementsKind, object};
use bailout_speculation::feedback::CallTarget;
use bailout_speculation::{Assumption, BuiltinFacts, Inline};

impl Builder<'_, '_> {
    /// `None`, with nothing built, if it has to be a call after all.
    pub(super) fn inline_builtin(
        &mut self,
        builtin: BuiltinFacts,
        callee: NodeId,
        call: &Invocation,
    ) -> Option<Built> {
        let inline = builtin.inline?;
        if !self.may_inline(inline) {
            return None;
        }
        let arguments = &call.arguments[..];
        let result = match inline {
            Inline::FunctionCall => return self.forward_call(call),
            Inline::FunctionApply => self.forward_arguments(call)?,
            Inline::ArrayPush => self.push(callee, call)?,
            Inline::ArrayPop => self.pop(call)?,
            // The plan of the load has dealt with that; this is a call of the getter itself.
            Inline::TypedArrayLength => return None,
            Inline::CharCodeAt => self.character(call, false)?,
            Inline::CharAt => self.character(call, true)?,
            Inline::FromCharCode => Ok(self.string_of_code(arguments)?),
            Inline::Abs => Ok(self.math_operator(NumberOp::Abs, 1, arguments)?),
            Inline::Ceil => Ok(self.math_operator(NumberOp::Ceil, 1, arguments)?),
            Inline::Clz32 => Ok(self.math_operator(NumberOp::Clz32, 1, arguments)?),
            Inline::Floor => Ok(self.math_operator(NumberOp::Floor, 1, arguments)?),
            Inline::Fround => Ok(self.math_operator(NumberOp::Fround, 1, arguments)?),
            Inline::Imul => Ok(self.math_operator(NumberOp::Imul, 2, arguments)?),
            Inline::Round => Ok(self.math_operator(NumberOp::Round, 1, arguments)?),
            Inline::Sqrt => Ok(self.math_operator(NumberOp::Sqrt, 1, arguments)?),
            Inline::Trunc => Ok(self.math_operator(NumberOp::Trunc, 1, arguments)?),
            Inline::IsFinite => {
                self.test_number(arguments, |this, number| Ok(this.is_within(number, f64::MAX)))?
            }
            Inline::IsInteger => {
                self.test_number(arguments, |this, number| this.is_whole(number, f64::MAX))?
            }
            Inline::IsNaN => self.test_number(arguments, Self::is_nan)?,
            Inline::IsSafeInteger => {
                self.test_number(arguments, |this, number| this.is_whole(number, Type::SAFE_INTEGER.max()))?
            }
            Inline::Sign => self.sign(arguments)?,
            Inline::Max => Ok(self.extreme(NumberOp::Max, arguments)?),
            Inline::Min => Ok(self.extreme(NumberOp::Min, arguments)?),
            Inline::Random => Ok(self.emit(Op::Float64Random, &[])),
            Inline::Math(function) => Ok(self.math_function(function, arguments)?),
        };
        self.remark(format!("`{}` is built in place, with no call", builtin.path));
        Some(result)
    }

    /// A call's feedback says nothing of its arguments, so only a failed guard can warn of them.
    fn may_inline(&mut self, inline: Inline) -> bool {
        if inline == Inline::FunctionCall {
            return true;
        }
        let has_cautious_form = matches!(inline, Inline::ArrayPush | Inline::CharCodeAt | Inline::CharAt);
        self.compilation.history.speculates(self.site().function)
            && self.unexplained_failures() <= usize::from(has_cautious_form)
    }

    /// `f.call(receiver, ...)` is a call of `f`.
    fn forward_call(&mut self, call: &Invocation) -> Option<Built> {
        if !self.ty(call.receiver).only(Kinds::FUNCTION) {
            return None;
        }
        let receiver = call.arguments.first().copied().unwrap_or(call.new_target);
        let arguments = call.arguments.iter().skip(1).copied().collect();
        Some(self.call_expecting(call.receiver, CallTarget::Any, Invocation { receiver, arguments, ..*call }))
    }

    /// `f.apply(receiver, arguments)` in an inlined function is a call of `f` with known arguments.
    /// The program may have changed the object, so it is checked and read; later passes remove that.
    fn forward_arguments(&mut self, call: &Invocation) -> Option<Built> {
        let [receiver, list] = call.arguments[..] else { return None };
        let &(shape, count) = self.arguments_objects.get(&self.original(list))?;
        if !self.ty(call.receiver).only(Kinds::FUNCTION) {
            return None;
        }
        let key = self.compilation.broker.intern("length")?;
        let list = self.check_shapes(list, &[shape], false);
        let access = FieldAccess::tagged(object::HEADER_SIZE, Region::Property(key), Type::VALUE);
        let length = self.emit(Op::LoadField(access), &[list]);
        let (length, expected) = (self.speculate_number(length), self.number(count as u32));
        let is_unchanged = self.exact(NumberOp::Equal, &[length, expected]);
        let has_changed = self.emit(Op::BooleanNot, &[is_unchanged]);
        self.guard(Op::DeoptimizeIf(Reason::WrongValue), &[has_changed]);
        let elements = self.emit(Op::LoadField(FieldAccess::ELEMENTS), &[list]);
        let load = |index: usize| {
            let index = self.number(index as u32);
            self.load_item(elements, index, ElementsKind::HoleyObject, false)
        };
        let arguments: Built<Vec<NodeId>> = (0..count).map(load).collect();
        Some(arguments.and_then(|arguments| {
            self.call_expecting(call.receiver, CallTarget::Any, Invocation { receiver, arguments, ..*call })
        }))
    }

    fn number_arguments(&mut self, arguments: &[NodeId], for_bit_operation: bool) -> Option<Vec<NodeId>> {
        if !arguments.iter().all(|&argument| self.ty(argument).maybe(Kinds::NUMBER)) {
            return None;
        }
        let speculation = if for_bit_operation {
            Op::SpeculateNumber(for_bit_operation)
        } else {
            Op::SpeculateNumberOrOddball
        };
        Some(arguments.iter().map(|&argument| self.speculate(speculation.clone(), argument)).collect())
    }

    fn math_operator(&mut self, op: NumberOp, arity: usize, arguments: &[NodeId]) -> Option<NodeId> {
        if arguments.len() != arity {
            return None;
        }
        let numbers = self.number_arguments(arguments, op.truncates_inputs())?;
        Some(self.exact(op, &numbers))
    }

    fn extreme(&mut self, op: NumberOp, arguments: &[NodeId]) -> Option<NodeId> {
        self.number_arguments(arguments, false)?.into_iter().reduce(|a, b| self.exact(op, &[a, b]))
    }

    /// A zero and NaN are their own sign.
    fn sign(&mut self, arguments: &[NodeId]) -> Option<Built> {
        let [number] = self.number_arguments(arguments.get(..1)?, false)?[..] else { return None };
        let zero = self.number(0);
        let is_positive = self.exact(NumberOp::LessThan, &[zero, number]);
        let otherwise = |builder: &mut Self| {
            let is_negative = builder.exact(NumberOp::LessThan, &[number, zero]);
            builder.choose(is_negative, |builder| Ok(builder.number(-1)), |_| Ok(number))
        };
        Some(self.choose(is_positive, |builder| Ok(builder.number(1)), otherwise))
    }

    fn math_function(&mut self, function: MathFunction, arguments: &[NodeId]) -> Option<NodeId> {
        if arguments.len() != function.arity() {
            return None;
        }
        let numbers = self.number_arguments(arguments, false)?;
        Some(if function == MathFunction::Pow {
            self.power(numbers[0], numbers[1])
        } else {
            self.emit(Op::Float64Call(function), &numbers)
        })
    }

    /// The tests of `Number` convert nothing: they are false for whatever is no number.
    fn test_number(
        &mut self,
        arguments: &[NodeId],
        test: impl FnOnce(&mut Self, NodeId) -> Built,
    ) -> Option<Built> {
        let value = *arguments.first()?;
        let is_number = self.is(value, Class::Number);
        let of_number = |builder: &mut Self| {
            let number = builder.pin(value, Type::NUMBER);
            test(builder, number)
        };
        Some(self.choose(is_number, of_number, |builder| Ok(builder.oddball(Value::FALSE))))
    }

    fn is_nan(&mut self, number: NodeId) -> Built {
        let is_itself = self.exact(NumberOp::Equal, &[number, number]);
        Ok(self.emit(Op::BooleanNot, &[is_itself]))
    }

    fn is_within(&mut self, number: NodeId, limit: f64) -> NodeId {
        let (size, limit) = (self.exact(NumberOp::Abs, &[number]), self.number(limit));
        self.exact(NumberOp::LessThanOrEqual, &[size, limit])
    }

    fn is_whole(&mut self, number: NodeId, limit: f64) -> Built {
        let truncated = self.exact(NumberOp::Trunc, &[number]);
        let has_no_fraction = self.exact(NumberOp::Equal, &[truncated, number]);
        let is_within = |builder: &mut Self| Ok(builder.is_within(number, limit));
        self.choose(has_no_fraction, is_within, |builder| Ok(builder.oddball(Value::FALSE)))
    }

    fn string_of_code(&mut self, arguments: &[NodeId]) -> Option<NodeId> {
        let [code] = *arguments else { return None };
        let code = self.number_arguments(&[code], true)?;
        let mask = self.number(u16::MAX);
        let unit = self.exact(NumberOp::BitwiseAnd, &[code[0], mask]);
        Some(self.emit(Op::StringFromCharCode, &[unit]))
    }

    fn character(&mut self, call: &Invocation, as_string: bool) -> Option<Built> {
        let has_missed = self.compilation.history.has_failed(self.site(), Reason::OutOfBounds);
        if call.arguments.len() > 1 || self.unexplained_failures() > usize::from(has_missed) {
            return None;
        }
        let missing = if as_string {
            let empty = self.compilation.broker.intern("")?;
            self.constant(empty)
        } else {
            self.number(f64::NAN)
        };
        let string = self.check(call.receiver, Class::String);
        let index = call.arguments.first().copied().unwrap_or_else(|| self.number(0));
        let index = self.check_index(index);
        let length = self.load_immutable(string, FieldAccess::STRING_LENGTH);
        let read = |builder: &mut Self, index| {
            let code = builder.char_code_at(string, index);
            Ok(if as_string { builder.emit(Op::StringFromCharCode, &[code]) } else { code })
        };
        if has_missed {
            return Some(self.if_in_bounds(index, length, read, |_| Ok(missing)));
        }
        let index = self.guard(Op::CheckBounds, &[index, length]);
        Some(read(self, index))
    }

    /// Once a guard has failed here, a value that would change the array's kind goes to the real function.
    fn push(&mut self, callee: NodeId, call: &Invocation) -> Option<Built> {
        let [value] = call.arguments[..] else { return None };
        let cautious = self.unexplained_failures() > 0;
        self.for_each_array_kind(
            call.receiver,
            |_| true,
            |builder, array, kind| {
                let append = |builder: &mut Self, value| {
                    let item = builder.check_element(value, kind);
                    let length = builder.emit(Op::LoadField(FieldAccess::ARRAY_LENGTH), &[array]);
                    Ok(builder.store_growing(array, length, length, item, kind))
                };
                let class = match kind {
                    _ if kind.holds_smis() => Class::Smi,
                    _ if kind.holds_doubles() => Class::Number,
                    _ => return append(builder, value),
                };
                if !cautious && builder.ty(value).overlaps(class.ty()) {
                    return append(builder, value);
                }
                let fits = builder.is(value, class);
                builder.choose(
                    fits,
                    |builder| append(builder, value),
                    |builder| builder.call_native(callee, call),
                )
            },
        )
    }

    fn pop(&mut self, call: &Invocation) -> Option<Built> {
        let [] = call.arguments[..] else { return None };
        self.for_each_array_kind(
            call.receiver,
            |kind| !kind.holds_doubles(),
            |builder, array, kind| {
                let length = builder.emit(Op::LoadField(FieldAccess::ARRAY_LENGTH), &[array]);
                let (zero, one) = (builder.number(0), builder.number(1));
                let has_items = builder.exact(NumberOp::LessThan, &[zero, length]);
                let take_last = |builder: &mut Self| {
                    let last = builder.exact(NumberOp::Subtract, &[length, one]);
                    let last = builder.pin(last, Type::LENGTH);
                    let elements = builder.emit(Op::LoadField(FieldAccess::ELEMENTS), &[array]);
                    let item = builder.load_item(elements, last, kind, true)?;
                    let hole = builder.oddball(Value::HOLE);
                    builder.emit(Op::StoreElement(ElementsKind::HoleyObject), &[elements, last, hole]);
                    builder.emit(Op::StoreField(FieldAccess::ARRAY_LENGTH), &[array, last]);
                    Ok(item)
                };
                builder.choose(has_items, take_last, |builder| Ok(builder.oddball(Value::UNDEFINED)))
            },
        )
    }

    /// Dispatches on the shapes that the array had when its method was loaded.
    fn for_each_array_kind(
        &mut self,
        array: NodeId,
        supports: impl Fn(ElementsKind) -> bool,
        body: impl FnMut(&mut Self, NodeId, ElementsKind) -> Built,
    ) -> Option<Built> {
        let shapes = *self.last_checked.get(&self.original(array))?;
        let case = |shape| {
            let kind = self.plain_array_kind(shape).filter(|&kind| supports(kind))?;
            Some(Case { shapes: vec![shape], action: kind })
        };
        let cases: Vec<_> = shapes.iter().map(case).collect::<Option<_>>()?;
        if !self.compilation.broker.holds(Assumption::NoElementsOnPrototypes) {
            return None;
        }
        self.compilation.assume(Assumption::NoElementsOnPrototypes, self.site());
        let expected = Expected { shapes: shapes.iter().collect(), migrate: false };
        Some(self.dispatch(array, &expected, cases, body))
    }
}
