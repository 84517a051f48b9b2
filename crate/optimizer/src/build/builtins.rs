//! Built-in functions that become a few operators instead of a call.

use super::calls::Invocation;
use super::properties::{Case, Expected};
use super::{Builder, Built};
use crate::ir::{Abstract, Class, FieldAccess, MathFunction, NodeId, NumberOp, Op, Reason, Region};
use crate::types::{Kinds, Type};
use bailout_heap::Value;
use bailout_heap::layout::{ElementsKind, object};
use bailout_runtime::feedback::CallTarget;
use bailout_runtime::speculation::Assumption;
use strum::VariantArray;

impl Builder<'_, '_> {
    /// `None`, with nothing built, if it has to be a call after all.
    pub(super) fn inline_builtin(&mut self, path: &str, callee: NodeId, call: &Invocation) -> Option<Built> {
        if path == "Function.prototype.call" {
            return self.forward_call(call);
        }
        // A call's feedback says nothing of its arguments, so only a failed guard can warn of them.
        let failures = self.unexplained_failures();
        if !self.compilation.history.speculates(self.site().function) || failures > 1 {
            return None;
        }
        let result = match (path, &call.arguments[..]) {
            ("Array.prototype.push", &[value]) => self.push(callee, call, value, failures > 0)?,
            ("Array.prototype.pop", []) if failures == 0 => self.pop(call.receiver)?,
            ("String.prototype.charCodeAt", [] | [_]) => self.character(call, false)?,
            ("String.prototype.charAt", [] | [_]) => self.character(call, true)?,
            _ if failures > 0 => return None,
            ("Function.prototype.apply", &[receiver, list]) => {
                self.forward_arguments(call, receiver, list)?
            }
            ("String.fromCharCode", &[code]) => {
                let code = self.number_arguments(&[code], true)?;
                let mask = self.number(u16::MAX);
                let unit = self.exact(NumberOp::BitwiseAnd, &[code[0], mask]);
                Ok(self.emit(Op::StringFromCharCode, &[unit]))
            }
            (_, arguments) => Ok(self.math(path.strip_prefix("Math.")?, arguments)?),
        };
        self.remark(format!("`{path}` is built in place, with no call"));
        Some(result)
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
    fn forward_arguments(&mut self, call: &Invocation, receiver: NodeId, list: NodeId) -> Option<Built> {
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
            Abstract::SpeculateNumber { for_bit_operation }
        } else {
            Abstract::SpeculateNumberOrOddball
        };
        Some(arguments.iter().map(|&argument| self.speculate(speculation, argument)).collect())
    }

    fn math(&mut self, name: &str, arguments: &[NodeId]) -> Option<NodeId> {
        let op = match (name, arguments.len()) {
            ("abs", 1) => NumberOp::Abs,
            ("floor", 1) => NumberOp::Floor,
            ("ceil", 1) => NumberOp::Ceil,
            ("round", 1) => NumberOp::Round,
            ("trunc", 1) => NumberOp::Trunc,
            ("sqrt", 1) => NumberOp::Sqrt,
            ("fround", 1) => NumberOp::Fround,
            ("clz32", 1) => NumberOp::Clz32,
            ("imul", 2) => NumberOp::Imul,
            ("random", _) => return Some(self.emit(Op::Float64Random, &[])),
            ("min" | "max", 1..) => {
                let op = if name == "min" { NumberOp::Min } else { NumberOp::Max };
                return self
                    .number_arguments(arguments, false)?
                    .into_iter()
                    .reduce(|a, b| self.exact(op, &[a, b]));
            }
            (_, count) => {
                let matches =
                    |function: &&MathFunction| function.arity() == count && function.to_string() == name;
                let function = *MathFunction::VARIANTS.iter().find(matches)?;
                let numbers = self.number_arguments(arguments, false)?;
                return Some(match function {
                    MathFunction::Pow => self.power(numbers[0], numbers[1]),
                    _ => self.emit(Op::Float64Call(function), &numbers),
                });
            }
        };
        let numbers = self.number_arguments(arguments, op.truncates_inputs())?;
        Some(self.exact(op, &numbers))
    }

    fn character(&mut self, call: &Invocation, as_string: bool) -> Option<Built> {
        let has_missed = self.compilation.history.has_failed(self.site(), Reason::OutOfBounds);
        if self.unexplained_failures() > usize::from(has_missed) {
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

    /// With `cautious`, a value that would change the array's kind goes to the real function.
    fn push(&mut self, callee: NodeId, call: &Invocation, value: NodeId, cautious: bool) -> Option<Built> {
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

    fn pop(&mut self, receiver: NodeId) -> Option<Built> {
        self.for_each_array_kind(
            receiver,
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
