//! Unary and binary operators.

use super::Generator;
use super::places::Place;
use crate::Instruction::{self, *};
use crate::syntax::tree;
use crate::{Destination, Intrinsic, Register, TypeName};
use oxc_ast::ast::{BinaryExpression, Expression, MemberExpression, UnaryExpression};
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::{BinaryOperator, UnaryOperator};

/// A comparison that has an instruction of its own, with one operand.
#[derive(Clone, Copy)]
enum Test {
    TypeOf(TypeName),
    Undefined,
    Null,
    Nullish,
}

impl<'a> Generator<'a, '_> {
    pub(super) fn unary(&mut self, result: Destination, unary: &'a UnaryExpression<'a>) {
        let instruction: fn(Destination, Register) -> Instruction = match (unary.operator, &unary.argument) {
            (UnaryOperator::UnaryNegation, Expression::NumericLiteral(literal)) => {
                return self.number(result, -literal.value);
            }
            (UnaryOperator::UnaryNegation, Expression::BigIntLiteral(literal)) => {
                return self.bigint(result, &format!("-{}", literal.value));
            }
            (UnaryOperator::Delete, argument) => return self.delete(result, argument),
            (UnaryOperator::Void, argument) => {
                self.effect(argument);
                return self.emit(LoadUndefined { result });
            }
            (UnaryOperator::Typeof, argument) => {
                let value = self.typeof_operand(result, argument);
                return self.emit(TypeOf { result, value });
            }
            (UnaryOperator::UnaryNegation, _) => |result, value| Negate { result, value },
            (UnaryOperator::UnaryPlus, _) => |result, value| ToNumber { result, value },
            (UnaryOperator::LogicalNot, _) => |result, value| LogicalNot { result, value },
            (UnaryOperator::BitwiseNot, _) => |result, value| BitwiseNot { result, value },
        };
        let value = self.value_in(Some(result), &unary.argument);
        self.emit(instruction(result, value));
    }

    fn typeof_operand(&mut self, result: Destination, operand: &'a Expression<'a>) -> Register {
        match operand {
            Expression::Identifier(global) if self.lookup(&global.name).is_none() => {
                let spare = self.spare(result);
                self.at(global.span, |this| this.load_name_as(spare, &global.name, global.span.start, true));
                spare.0
            }
            _ => self.value_in(Some(result), operand),
        }
    }

    fn delete(&mut self, result: Destination, operand: &'a Expression<'a>) {
        let deleted = LoadBoolean { result, value: true };
        if let Some(member) = operand.as_member_expression() {
            return self.delete_member(result, member);
        }
        match operand {
            Expression::Identifier(identifier) => self.delete_name(result, &identifier.name),
            Expression::ChainExpression(chain) if chain.expression.is_member_expression() => {
                self.in_chain(deleted, |this| {
                    this.delete_member(result, chain.expression.to_member_expression())
                });
            }
            _ => {
                self.effect(operand);
                self.emit(deleted);
            }
        }
    }

    fn delete_name(&mut self, result: Destination, name: &str) {
        let from_object = |this: &mut Self, object, _| {
            let arguments = [object, this.string(name), this.boolean(false)];
            this.intrinsic(result, Intrinsic::DeleteProperty, &arguments);
        };
        self.search_objects(name, from_object, |this| match this.lookup(name) {
            Some(_) => this.emit(LoadBoolean { result, value: false }),
            None => {
                let name = this.string(name);
                this.intrinsic(result, Intrinsic::DeleteGlobal, &[name]);
            }
        });
    }

    fn delete_member(&mut self, result: Destination, member: &'a MemberExpression<'a>) {
        match self.member_place(member, Span::default()) {
            Place::Property { object, key } => {
                let arguments = [object, self.key_value(key), self.boolean(self.is_strict())];
                self.intrinsic(result, Intrinsic::DeleteProperty, &arguments);
            }
            _ => self.throw(Intrinsic::CreateReferenceError, "Unsupported reference to 'super'"),
        }
    }

    pub(super) fn binary(&mut self, result: Destination, binary: &'a BinaryExpression<'a>) {
        if let Some(power) = power_of_literals(binary) {
            return self.number(result, power);
        }
        if self.binary_or_inverse(result, binary) {
            self.emit(LogicalNot { result, value: result.0 });
        }
    }

    /// Computes `a === b` for `a !== b`, which a branch can use as well, and returns whether it did.
    pub(super) fn binary_or_inverse(
        &mut self,
        result: Destination,
        binary: &'a BinaryExpression<'a>,
    ) -> bool {
        if let Some((test, operand)) = self.as_test(binary) {
            let value = match test {
                Test::TypeOf(_) => self.typeof_operand(result, operand),
                _ => self.value_in(Some(result), operand),
            };
            self.emit(match test {
                Test::TypeOf(name) => TestTypeOf { result, value, name },
                Test::Undefined => TestUndefined { result, value },
                Test::Null => TestNull { result, value },
                Test::Nullish => TestNullish { result, value },
            });
            return is_inequality(binary.operator);
        }
        // `a + b + c + …` leans left and can be long, so it is walked without recursion.
        let mut chain = vec![binary];
        while let Expression::BinaryExpression(left) = &chain[chain.len() - 1].left
            && self.as_test(left).is_none()
            && power_of_literals(left).is_none()
        {
            chain.push(left);
        }
        let partial = if chain.len() > 1 { self.spare(result) } else { result };
        let mut left = self.value_in(Some(partial), &chain[chain.len() - 1].left);
        for (depth, link) in chain.into_iter().enumerate().rev() {
            let result = if depth == 0 { result } else { partial };
            self.within(link.span, |this| {
                let left = this.protect(left, link.right.span());
                let right = this.value_in(Some(result).filter(|_| left != result.0), &link.right);
                this.operate(link.operator, result, left, right);
                if depth > 0 && is_inequality(link.operator) {
                    this.emit(LogicalNot { result, value: result.0 });
                }
            });
            left = partial.0;
        }
        is_inequality(binary.operator)
    }

    /// An inequality gives the equality, for the caller to invert.
    pub(super) fn operate(
        &mut self,
        operator: BinaryOperator,
        result: Destination,
        left: Register,
        right: Register,
    ) {
        let instruction = match operator {
            BinaryOperator::Addition => Add { result, left, right },
            BinaryOperator::Subtraction => Subtract { result, left, right },
            BinaryOperator::Multiplication => Multiply { result, left, right },
            BinaryOperator::Division => Divide { result, left, right },
            BinaryOperator::Remainder => Modulus { result, left, right },
            BinaryOperator::Exponential => Exponentiate { result, left, right },
            BinaryOperator::BitwiseAnd => BitwiseAnd { result, left, right },
            BinaryOperator::BitwiseOR => BitwiseOr { result, left, right },
            BinaryOperator::BitwiseXOR => BitwiseXor { result, left, right },
            BinaryOperator::ShiftLeft => ShiftLeft { result, left, right },
            BinaryOperator::ShiftRight => ShiftRight { result, left, right },
            BinaryOperator::ShiftRightZeroFill => ShiftRightLogical { result, left, right },
            BinaryOperator::Equality | BinaryOperator::Inequality => Equal { result, left, right },
            BinaryOperator::StrictEquality | BinaryOperator::StrictInequality => {
                StrictEqual { result, left, right }
            }
            BinaryOperator::LessThan => LessThan { result, left, right },
            BinaryOperator::LessEqualThan => LessThanOrEqual { result, left, right },
            BinaryOperator::GreaterThan => GreaterThan { result, left, right },
            BinaryOperator::GreaterEqualThan => GreaterThanOrEqual { result, left, right },
            BinaryOperator::Instanceof => InstanceOf { result, value: left, constructor: right },
            BinaryOperator::In => return self.intrinsic(result, Intrinsic::HasProperty, &[left, right]),
        };
        self.emit(instruction);
    }

    fn as_test(&self, binary: &'a BinaryExpression<'a>) -> Option<(Test, &'a Expression<'a>)> {
        // A chain of comparisons is left to the loop above, whatever it compares with.
        if matches!(&binary.left, Expression::BinaryExpression(left) if left.operator.is_equality()) {
            return None;
        }
        let is_strict = match binary.operator {
            BinaryOperator::StrictEquality | BinaryOperator::StrictInequality => true,
            BinaryOperator::Equality | BinaryOperator::Inequality => false,
            _ => return None,
        };
        [(&binary.left, &binary.right), (&binary.right, &binary.left)].into_iter().find_map(|sides| {
            match sides {
                (Expression::UnaryExpression(unary), Expression::StringLiteral(name))
                    if unary.operator.is_typeof() =>
                {
                    Some((Test::TypeOf(name.value.parse().ok()?), &unary.argument))
                }
                (operand, Expression::NullLiteral(_)) => {
                    Some((if is_strict { Test::Null } else { Test::Nullish }, operand))
                }
                (operand, other) => {
                    let is_undefined = other.is_void_0()
                        || tree::is_identifier(other, "undefined")
                            && self.lookup("undefined").is_none()
                            && !self.is_dynamic("undefined");
                    is_undefined.then_some((if is_strict { Test::Undefined } else { Test::Nullish }, operand))
                }
            }
        })
    }
}

fn is_inequality(operator: BinaryOperator) -> bool {
    matches!(operator, BinaryOperator::Inequality | BinaryOperator::StrictInequality)
}

/// `2 ** 32` is a way to write a number, and V8's parser takes it for one.
fn power_of_literals(binary: &BinaryExpression) -> Option<f64> {
    let whole = |operand: &Expression| match operand {
        Expression::NumericLiteral(literal) => {
            Some(literal.value as u32).filter(|&n| f64::from(n) == literal.value)
        }
        _ => None,
    };
    let base = whole(&binary.left).filter(|_| binary.operator == BinaryOperator::Exponential)?;
    let power = u64::from(base).checked_pow(whole(&binary.right)?)?;
    (power <= 1 << f64::MANTISSA_DIGITS).then_some(power as f64)
}
