//! Calls, `new` and `super()`.

use super::literals::Item;
use super::{Generator, MAX_ARGUMENTS};
use crate::Instruction::{self, *};
use crate::syntax::{names, tree};
use crate::{Destination, Intrinsic, Register, Registers};
use oxc_ast::ast::{
    Argument, CallExpression, Expression, MemberExpression, NewExpression, TaggedTemplateExpression,
};
use oxc_span::{GetSpan, Span};

#[derive(Clone, Copy)]
pub enum Arguments {
    List(Registers),
    /// An array of them, because one is spread.
    Array(Register),
}

impl<'a> Generator<'a, '_> {
    pub(super) fn call(&mut self, result: Destination, call: &'a CallExpression<'a>) {
        if let Expression::Super(keyword) = &call.callee {
            return self.super_call(result, keyword.span, &call.arguments);
        }
        let later = Span::new(call.callee.span().end, call.span.end);
        let (callee, receiver) = self.callee(result, &call.callee, later);
        if call.optional {
            self.short_circuit_if_nullish(callee);
        }
        let arguments = self.arguments(&call.arguments);
        let callee = if tree::is_direct_eval(call) { self.direct_eval(callee, arguments) } else { callee };
        self.emit_call(result, callee, receiver, arguments, call.callee.span());
    }

    pub(super) fn tagged_template(&mut self, result: Destination, tagged: &'a TaggedTemplateExpression<'a>) {
        let (callee, receiver) = self.callee(result, &tagged.tag, tagged.quasi.span);
        let first = self.temporary();
        self.load_name(Destination(first), &names::saved(tagged.quasi.span.start), tagged.span.start);
        self.check_argument_count(tagged.quasi.expressions.len() + 1);
        self.in_a_row(tagged.quasi.expressions.iter());
        self.emit_call(
            result,
            callee,
            receiver,
            Arguments::List(self.registers_from(first.0)),
            tagged.tag.span(),
        );
    }

    /// Computes the function to call and its receiver, if it has one.
    fn callee(
        &mut self,
        result: Destination,
        callee: &'a Expression<'a>,
        later: Span,
    ) -> (Register, Option<Register>) {
        if let Some(member) = callee.as_member_expression() {
            return self.method_callee(result, member, later);
        }
        if let Expression::ChainExpression(chain) = callee
            && let Some(member) = chain.expression.as_member_expression()
        {
            let [function, receiver] = [(); 2].map(|()| self.compute(|result| LoadUndefined { result }));
            self.in_chain(LoadUndefined { result: Destination(function) }, |this| {
                let (method, object) = this.method_callee(result, member, later);
                this.copy(Destination(function), method);
                object.into_iter().for_each(|object| this.copy(Destination(receiver), object));
            });
            return (function, Some(receiver));
        }
        if let Expression::Identifier(name) = callee
            && self.is_dynamic(&name.name)
        {
            return self.dynamic_callee(name);
        }
        let function = self.value_in(Some(result), callee);
        (self.protect(function, later), None)
    }

    fn method_callee(
        &mut self,
        result: Destination,
        member: &'a MemberExpression<'a>,
        later: Span,
    ) -> (Register, Option<Register>) {
        let place = self.at(member.span(), |this| this.member_place_in(Some(result), member, later));
        (self.place_value(place, member.span()), place.receiver())
    }

    pub(super) fn emit_call(
        &mut self,
        result: Destination,
        callee: Register,
        receiver: Option<Register>,
        arguments: Arguments,
        text: Span,
    ) {
        let instruction = match (arguments, receiver) {
            (Arguments::List(arguments), None) => Call { result, callee, arguments },
            (Arguments::List(arguments), Some(receiver)) => {
                CallMethod { result, callee, receiver, arguments }
            }
            (Arguments::Array(array), _) => {
                let receiver = receiver.unwrap_or_else(|| self.compute(|result| LoadUndefined { result }));
                CallSpread { result, callee, receiver, array }
            }
        };
        self.emit_with_callee(instruction, text);
    }

    fn emit_with_callee(&mut self, instruction: Instruction, text: Span) {
        self.code.note_callee(text.into());
        self.emit(instruction);
    }

    pub(super) fn arguments(&mut self, arguments: &'a [Argument<'a>]) -> Arguments {
        if let Some(spread) = arguments.iter().position(Argument::is_spread) {
            let (array, items) = (self.temporary(), arguments.iter().map(Item::from).collect::<Vec<_>>());
            self.gather(Destination(array), &items, if spread + 1 == items.len() { spread } else { 0 });
            return Arguments::Array(array);
        }
        Arguments::List(self.argument_list(arguments))
    }

    pub(super) fn argument_list(&mut self, arguments: &'a [Argument<'a>]) -> Registers {
        self.check_argument_count(arguments.len());
        match arguments {
            [only] => Registers { first: self.value(only.to_expression()), count: 1 },
            _ => self.in_a_row(arguments.iter().map(Argument::to_expression)),
        }
    }

    fn check_argument_count(&mut self, count: usize) {
        if count > MAX_ARGUMENTS {
            self.refuse("A call has more than the limit of 10,000 arguments");
        }
    }

    fn in_a_row(&mut self, expressions: impl Iterator<Item = &'a Expression<'a>>) -> Registers {
        let first = self.next_register;
        for expression in expressions {
            let register = self.temporary();
            self.put(Destination(register), expression);
        }
        self.registers_from(first)
    }

    pub(super) fn new_expression(&mut self, result: Destination, new: &'a NewExpression<'a>) {
        let callee = self.value_in(Some(result), &new.callee);
        let callee = self.protect(callee, Span::new(new.callee.span().end, new.span.end));
        let arguments = self.arguments(&new.arguments);
        self.construct(result, callee, callee, arguments, new.callee.span());
    }

    fn construct(
        &mut self,
        result: Destination,
        callee: Register,
        new_target: Register,
        arguments: Arguments,
        text: Span,
    ) {
        let (receiver, returned) = (self.temporary(), self.temporary());
        self.emit_with_callee(CreateThis { result: Destination(receiver), callee, new_target }, text);
        let instruction = match arguments {
            Arguments::List(arguments) => {
                Construct { result: Destination(returned), callee, receiver, new_target, arguments }
            }
            Arguments::Array(array) => {
                ConstructSpread { result: Destination(returned), callee, receiver, new_target, array }
            }
        };
        self.emit_with_callee(instruction, text);
        self.emit(ConstructResult { result, returned, receiver });
    }

    /// Constructs with the class's parent, and makes the result `this`.
    fn super_call(&mut self, result: Destination, keyword: Span, arguments: &'a [Argument<'a>]) {
        let object = self.hidden(self.lookup(names::CALLEE));
        let parent = self.compute(|result| GetPrototype { result, object });
        let arguments = self.arguments(arguments);
        let new_target = self.hidden(self.lookup(names::NEW_TARGET));
        self.construct(Destination(parent), parent, new_target, arguments, keyword);
        if let Some(variable) = self.lookup(names::THIS) {
            let this = &self.scopes[variable];
            let is_only_call = this.writes.len() == 1 && this.initialized.start == self.span.end;
            if !is_only_call {
                let (value, first) = (self.hidden(Some(variable)), self.code.label());
                self.jump_on(|result| TestReceiver { result, value }, false, first);
                self.throw(Intrinsic::CreateReferenceError, "Super constructor may only be called once");
                self.code.bind(first);
            }
            self.write(variable, parent);
        }
        self.initialize_fields(parent);
        self.copy(result, parent);
    }

    pub(super) fn default_derived_constructor(&mut self) {
        let object = self.compute(|result| LoadCallee { result });
        self.emit(GetPrototype { result: Destination(object), object });
        let arguments = Arguments::Array(self.compute(|result| CreateRest { result, start: 0 }));
        let new_target = self.hidden(self.lookup(names::NEW_TARGET));
        self.construct(Destination(object), object, new_target, arguments, self.span);
        self.initialize_fields(object);
        self.emit(Return { value: object });
    }
}
