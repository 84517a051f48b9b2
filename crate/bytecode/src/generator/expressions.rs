//! The four ways to compile an expression, and the expressions that choose or assign.

use super::Generator;
use super::code::Label;
use super::functions::Name;
use super::patterns::{Binding, Pattern};
use super::places::Place;
use crate::Instruction::{self, *};
use crate::syntax::{names, tree};
use crate::{Destination, Intrinsic, Register, provided};
use oxc_ast::ast::{
    AssignmentExpression, ChainElement, ChainExpression, ConditionalExpression, Expression,
    LogicalExpression, MemberExpression, UpdateExpression,
};
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::{LogicalOperator, UnaryOperator, UpdateOperator};

impl<'a> Generator<'a, '_> {
    /// Computes an expression into a register. If that is a variable's, it is written last.
    pub(super) fn put(&mut self, result: Destination, expression: &'a Expression<'a>) {
        self.put_named(result, expression, Name::None);
    }

    pub(super) fn put_named(&mut self, result: Destination, expression: &'a Expression<'a>, name: Name) {
        self.within(expression.span(), |this| match expression {
            Expression::BooleanLiteral(literal) => this.emit(LoadBoolean { result, value: literal.value }),
            Expression::NullLiteral(_) => this.emit(LoadNull { result }),
            Expression::NumericLiteral(literal) => this.number(result, literal.value),
            Expression::StringLiteral(text) => {
                this.text(result, tree::code_units(&text.value, text.lone_surrogates))
            }
            Expression::BigIntLiteral(literal) => this.bigint(result, &literal.value),
            Expression::RegExpLiteral(literal) => {
                let parts =
                    [this.string(&literal.regex.pattern.text), this.string(&literal.regex.flags.to_string())];
                this.intrinsic(result, Intrinsic::CreateRegExp, &parts);
            }
            Expression::TemplateLiteral(template) => this.template(result, template),
            Expression::ArrayExpression(array) => this.array_literal(result, array),
            Expression::ObjectExpression(object) => this.object_literal(result, object),
            Expression::FunctionExpression(function) => this.function_expression(result, function, name),
            Expression::ArrowFunctionExpression(arrow) => this.arrow(result, arrow, name),
            Expression::ClassExpression(class) => this.class(result, class, name),
            Expression::Identifier(identifier) => {
                this.load_name(result, &identifier.name, identifier.span.start)
            }
            Expression::ThisExpression(keyword) => this.load_name(result, names::THIS, keyword.span.start),
            Expression::NewTarget(keyword) => this.load_name(result, names::NEW_TARGET, keyword.span.start),
            Expression::ImportMeta(meta) => this.load_name(result, provided::IMPORT_META, meta.span.start),
            Expression::ImportExpression(call) => this.import_call(result, call),
            Expression::UnaryExpression(unary) => this.unary(result, unary),
            Expression::BinaryExpression(binary) => this.binary(result, binary),
            Expression::LogicalExpression(logical) => this.logical(result, logical),
            Expression::ConditionalExpression(conditional) => {
                this.conditional(conditional, |this, arm| this.put(result, arm));
            }
            Expression::PrivateInExpression(test) => {
                let object = this.value(&test.right);
                let symbol = this.private_symbol(&test.left.name);
                this.intrinsic(result, Intrinsic::HasPrivate, &[symbol, object]);
            }
            Expression::AssignmentExpression(_)
            | Expression::UpdateExpression(_)
            | Expression::SequenceExpression(_) => {
                let value = this.value(expression);
                this.copy(result, value);
            }
            Expression::CallExpression(call) => this.call(result, call),
            Expression::NewExpression(new) => this.new_expression(result, new),
            Expression::TaggedTemplateExpression(tagged) => this.tagged_template(result, tagged),
            Expression::V8IntrinsicExpression(call) => this.native(result, call),
            Expression::AwaitExpression(expression) => {
                let value = this.value(&expression.argument);
                this.await_value(result, value);
            }
            Expression::YieldExpression(expression) => this.yield_expression(result, expression),
            Expression::ChainExpression(chain) => this.chain(result, chain),
            // The resolver has refused whatever is not a property access either.
            _ => expression.as_member_expression().into_iter().for_each(|member| this.member(result, member)),
        });
    }

    /// Computes an expression. The register may be a variable's, so it is not for writing, and it
    /// needs [`Self::protect`] if other code runs before it is read.
    pub(super) fn value(&mut self, expression: &'a Expression<'a>) -> Register {
        self.value_in(None, expression)
    }

    /// The same, in the register of the final result if that is free to hold an operand.
    pub(super) fn value_in(
        &mut self,
        spare: Option<Destination>,
        expression: &'a Expression<'a>,
    ) -> Register {
        let own = match expression {
            Expression::Identifier(identifier) => self.named_value(&identifier.name, identifier.span),
            Expression::ThisExpression(keyword) => self.named_value(names::THIS, keyword.span),
            Expression::AssignmentExpression(assignment) => {
                Some(self.at(assignment.span, |this| this.assignment(assignment)))
            }
            Expression::UpdateExpression(update) => {
                Some(self.at(update.span, |this| this.update(update, !update.prefix)))
            }
            Expression::SequenceExpression(sequence) => {
                sequence.expressions.split_last().map(|(last, others)| {
                    others.iter().for_each(|other| self.effect(other));
                    self.value_in(spare, last)
                })
            }
            _ => None,
        };
        own.unwrap_or_else(|| {
            let result = match spare {
                Some(result) => self.spare(result),
                None => Destination(self.temporary()),
            };
            self.put(result, expression);
            result.0
        })
    }

    /// Computes an expression that may be a function in need of a name.
    pub(super) fn named(&mut self, expression: &'a Expression<'a>, name: Name) -> Register {
        if !expression.is_anonymous_function_definition() {
            return self.value(expression);
        }
        let register = self.temporary();
        self.put_named(Destination(register), expression, name);
        register
    }

    pub(super) fn receiver(&mut self, span: Span) -> Register {
        self.place_value(Place::Name(names::THIS, span), span)
    }

    pub(super) fn effect(&mut self, expression: &'a Expression<'a>) {
        self.within(expression.span(), |this| match expression {
            Expression::UpdateExpression(update) => _ = this.update(update, false),
            Expression::SequenceExpression(sequence) => {
                sequence.expressions.iter().for_each(|item| this.effect(item))
            }
            Expression::ConditionalExpression(conditional) => this.conditional(conditional, Self::effect),
            Expression::LogicalExpression(logical) if logical.operator != LogicalOperator::Coalesce => {
                let end = this.code.label();
                this.branch(&logical.left, logical.operator == LogicalOperator::Or, end);
                this.effect(&logical.right);
                this.code.bind(end);
            }
            _ if expression.is_literal() => {}
            _ => _ = this.value(expression),
        });
    }

    /// Jumps to `label` if the expression's truth is `wanted`, and otherwise falls through.
    pub(super) fn branch(&mut self, expression: &'a Expression<'a>, wanted: bool, label: Label) {
        self.within(expression.span(), |this| match expression {
            Expression::BooleanLiteral(literal) if literal.value == wanted => this.jump(label),
            Expression::NumericLiteral(literal) if (literal.value != 0.0) == wanted => this.jump(label),
            Expression::BooleanLiteral(_) | Expression::NumericLiteral(_) => {}
            Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::LogicalNot => {
                this.branch(&unary.argument, !wanted, label);
            }
            Expression::LogicalExpression(logical) if logical.operator != LogicalOperator::Coalesce => {
                let (decisive, end) = (logical.operator == LogicalOperator::Or, this.code.label());
                for operand in leading_operands(logical) {
                    this.branch(operand, decisive, if decisive == wanted { label } else { end });
                }
                this.branch(&logical.right, wanted, label);
                this.code.bind(end);
            }
            Expression::BinaryExpression(binary) => {
                let condition = this.temporary();
                let is_inverted = this.binary_or_inverse(Destination(condition), binary);
                this.jump_if(condition, wanted != is_inverted, label);
            }
            _ => {
                let condition = this.value(expression);
                this.jump_if(condition, wanted, label);
            }
        });
    }

    fn logical(&mut self, result: Destination, logical: &'a LogicalExpression<'a>) {
        self.in_steps(result, |this, result| {
            let end = this.code.label();
            for operand in leading_operands(logical) {
                this.put(result, operand);
                this.jump_if_decided(logical.operator, result.0, end);
            }
            this.put(result, &logical.right);
            this.code.bind(end);
        });
    }

    fn jump_if_decided(&mut self, operator: LogicalOperator, value: Register, end: Label) {
        match operator {
            LogicalOperator::Coalesce => self.jump_on(|result| TestNullish { result, value }, false, end),
            _ => self.jump_if(value, operator == LogicalOperator::Or, end),
        }
    }

    fn conditional(
        &mut self,
        mut conditional: &'a ConditionalExpression<'a>,
        arm: impl Fn(&mut Self, &'a Expression<'a>),
    ) {
        let end = self.code.label();
        loop {
            let otherwise = self.code.label();
            self.branch(&conditional.test, false, otherwise);
            arm(self, &conditional.consequent);
            self.jump(end);
            self.code.bind(otherwise);
            match &conditional.alternate {
                Expression::ConditionalExpression(next) => conditional = next,
                last => break arm(self, last),
            }
        }
        self.code.bind(end);
    }

    fn member(&mut self, result: Destination, member: &'a MemberExpression<'a>) {
        let place = self.member_place_in(Some(result), member, Span::default());
        self.load(result, place);
    }

    fn chain(&mut self, result: Destination, chain: &'a ChainExpression<'a>) {
        self.in_chain(LoadUndefined { result }, |this| match &chain.expression {
            ChainElement::CallExpression(call) => this.call(result, call),
            link => link.as_member_expression().into_iter().for_each(|member| this.member(result, member)),
        });
    }

    /// Runs `generate` as an optional chain, which runs `otherwise` instead if it is cut short.
    pub(super) fn in_chain(&mut self, otherwise: Instruction, generate: impl FnOnce(&mut Self)) {
        let (cut_short, end) = (self.code.label(), self.code.label());
        let outer = self.short_circuit.replace(cut_short);
        generate(self);
        self.short_circuit = outer;
        self.jump(end);
        self.code.bind(cut_short);
        self.emit(otherwise);
        self.code.bind(end);
    }

    pub(super) fn short_circuit_if_nullish(&mut self, value: Register) {
        if let Some(label) = self.short_circuit {
            self.jump_on(|result| TestNullish { result, value }, true, label);
        }
    }

    fn assignment(&mut self, assignment: &'a AssignmentExpression<'a>) -> Register {
        let (target, right) = (Pattern::from(&assignment.left), &assignment.right);
        if assignment.operator.is_assign() {
            return self.bind_expression(target, Binding::Assign, right);
        }
        let place = self.place(target, right.span());
        let old = self.place_value(place, assignment.left.span());
        let new = self.register_for_new_value(place, old);
        if let Some(operator) = assignment.operator.to_logical_operator() {
            let end = self.code.label();
            self.copy(new, old);
            self.jump_if_decided(operator, new.0, end);
            self.put_named(new, right, target.name(assignment.span));
            self.store(place, new.0);
            self.code.bind(end);
        } else if let Some(operator) = assignment.operator.to_binary_operator() {
            self.within(self.span, |this| {
                let left = this.protect(old, right.span());
                let right = this.value(right);
                this.operate(operator, new, left, right);
            });
            self.store(place, new.0);
        }
        new.0
    }

    /// Where a place's new value goes: over the old one, unless a check stands before the store.
    fn register_for_new_value(&mut self, place: Place, old: Register) -> Destination {
        match place {
            Place::Name(name, span) if self.assignable_register(name, span.start).is_none() => {
                self.spare(Destination(old))
            }
            _ => Destination(old),
        }
    }

    fn update(&mut self, update: &'a UpdateExpression<'a>, wants_old: bool) -> Register {
        let kept = wants_old.then(|| self.temporary());
        let place = self.place((&update.argument).into(), Span::default());
        let mut value = self.place_value(place, update.argument.span());
        let result = self.register_for_new_value(place, value);
        if let Some(kept) = kept {
            self.emit(ToNumeric { result: Destination(kept), value });
            value = kept;
        }
        self.emit(match update.operator {
            UpdateOperator::Increment => Increment { result, value },
            UpdateOperator::Decrement => Decrement { result, value },
        });
        self.store(place, result.0);
        kept.unwrap_or(result.0)
    }
}

/// `a`, `b` and `c` of `a && b && c && d`, found without recursion.
fn leading_operands<'a>(logical: &'a LogicalExpression<'a>) -> impl Iterator<Item = &'a Expression<'a>> {
    let mut operands = Vec::new();
    let mut left = &logical.left;
    while let Expression::LogicalExpression(inner) = left
        && inner.operator == logical.operator
    {
        operands.push(&inner.right);
        left = &inner.left;
    }
    operands.push(left);
    operands.into_iter().rev()
}
