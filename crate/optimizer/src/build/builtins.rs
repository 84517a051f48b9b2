//! Built-in functions that become a few operators instead of a call.

use super::calls::Invocation;
use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, MathFunction, NodeId, NumberOp, Op, Terminator};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_speculation::{Assumption, BuiltinFacts, CODE_POINT_LIMIT, Expect, Inline};

impl Builder<'_, '_> {
    /// `None`, with nothing built, if it has to be a call after all.
    pub(super) fn inline_builtin(
        &mut self,
        builtin: BuiltinFacts,
        callee: NodeId,
        call: &Invocation,
    ) -> Option<Built> {
        let inline = builtin.inline?;
        // These can do without guards.
        let needs_guards = !matches!(
            inline,
            Inline::FunctionCall
                | Inline::GeneratorNext
                | Inline::ArrayPush
                | Inline::CharCodeAt
                | Inline::CharAt
        );
        if needs_guards && !self.may_bet_on_builtin() {
            return None;
        }
        let arguments = &call.arguments[..];
        let real_call = |builder: &mut Self| builder.call_native(callee, call);
        let result = match inline {
            Inline::FunctionCall => return self.forward_call(call),
            Inline::FunctionBind => return Some(self.bind_function(callee, call)),
            Inline::FunctionApply => self.forward_list(call, real_call)?,
            Inline::ReflectApply => self.forward_reflected(call, real_call)?,
            Inline::ArrayPush => self.push(callee, call)?,
            Inline::ArrayPop => self.pop(call)?,
            Inline::ArrayAt => self.item_at(call)?,
            Inline::PrototypeOfArgument => Ok(self.known_prototype(*arguments.first()?)?),
            Inline::PrototypeOfReceiver => Ok(self.known_prototype(call.receiver)?),
            Inline::PromiseResolve => {
                self.rely_on_missing_then(*arguments.first()?);
                return None;
            }
            Inline::ViewGet(kind) => self.get_from_view(callee, call, kind)?,
            Inline::ViewSet(kind) => self.set_in_view(callee, call, kind)?,
            Inline::GeneratorNext => return Some(self.resume_generator(callee, call)),
            Inline::EndOfHoles => return self.end_of_holes(builtin, callee, call),
            Inline::MapResult => return self.array_to_map_into(callee, call),
            Inline::Throws => {
                return Some(self.call_native(callee, call).and_then(|_| self.end(Terminator::Unreachable)));
            }
            // Each is dealt with where its call is built.
            Inline::ArrayLoop | Inline::IteratorNext | Inline::ArrayConstructor => return None,
            Inline::SkipsPrototypes => return self.rely_on_protectors(call.receiver, &[]),
            Inline::ArraySlice
                if arguments.len() <= 1
                    && arguments.iter().all(|&start| self.ty(start).as_number() == Some(0.0)) =>
            {
                return self.rely_on_protectors(call.receiver, &[Assumption::ArraySpecies]);
            }
            Inline::ArraySlice => return None,
            Inline::ArraySpecies => Ok(self.array_species(*arguments.first()?)?),
            // The plan of the load has dealt with that; this is a call of the getter itself.
            Inline::TypedArrayLength => return None,
            Inline::CharCodeAt => self.character(callee, call, false)?,
            Inline::CharAt => self.character(callee, call, true)?,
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

    /// A call's feedback says nothing of its arguments. So, as in V8, one failed guard in a built-in
    /// ends all bets on built-ins at that call.
    pub(super) fn may_bet_on_builtin(&mut self) -> bool {
        let (history, site) = (self.compilation.history, self.site());
        self.feedback();
        self.is_in_array_loop() || (history.speculates(site.function) && !history.has_lost_a_bet(site))
    }

    /// The guards of a built-in that V8 builds in place, and that is called here.
    pub(super) fn check_expectations(&mut self, builtin: BuiltinFacts, call: &Invocation) -> Built<()> {
        if builtin.expects.len() != 1 && !(1..builtin.expects.len()).contains(&call.arguments.len()) {
            return Ok(());
        }
        let mut receiver = call.receiver;
        let values = std::iter::once(call.receiver).chain(call.arguments.iter().copied());
        for (position, (expect, value)) in builtin.expects.iter().zip(values).enumerate() {
            let checked = match expect {
                Expect::Anything => value,
                Expect::String => self.check(value, Class::String),
                Expect::Smi => self.check(value, Class::Smi),
                Expect::BigInt => self.check(value, Class::BigInt),
                Expect::SmiOrUndefined => {
                    let is_missing = self.is_oddball(value, Value::UNDEFINED);
                    let check = |builder: &mut Self| {
                        builder.check(value, Class::Smi);
                        Ok(value)
                    };
                    self.choose(is_missing, |_| Ok(value), check)?
                }
                Expect::NumberOrOddball => self.speculate(Op::SpeculateNumberOrOddball, value),
                Expect::CodePoint => {
                    let limit = self.number(CODE_POINT_LIMIT);
                    self.check_below(value, limit)
                }
                Expect::Position => {
                    let length = self.load_immutable(receiver, FieldAccess::STRING_LENGTH);
                    self.check_below(value, length)
                }
            };
            if position == 0 {
                receiver = checked;
            }
        }
        Ok(())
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
        let code = self.number_arguments(&[code], false)?;
        let mask = self.number(u16::MAX);
        let unit = self.exact(NumberOp::BitwiseAnd, &[code[0], mask]);
        Some(self.emit(Op::StringFromCharCode, &[unit]))
    }

    fn character(&mut self, callee: NodeId, call: &Invocation, as_string: bool) -> Option<Built> {
        let index = call.arguments.first().copied().unwrap_or_else(|| self.number(0));
        let read = |builder: &mut Self, string, index| {
            let code = builder.char_code_at(string, index);
            Ok(if as_string { builder.emit(Op::StringFromCharCode, &[code]) } else { code })
        };
        if self.may_bet_on_builtin() {
            let string = self.check(call.receiver, Class::String);
            let length = self.load_immutable(string, FieldAccess::STRING_LENGTH);
            let index = self.check_below(index, length);
            return Some(read(self, string, index));
        }
        let real_call = |builder: &mut Self| builder.call_native(callee, call);
        let is_string = self.is(call.receiver, Class::String);
        let of_string = |builder: &mut Self| {
            let string = builder.pin(call.receiver, Type::STRING);
            let length = builder.load_immutable(string, FieldAccess::STRING_LENGTH);
            builder.if_below(index, length, |builder, index| read(builder, string, index), real_call)
        };
        Some(self.choose(is_string, of_string, real_call))
    }
}
