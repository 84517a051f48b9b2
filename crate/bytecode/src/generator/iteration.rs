//! for-in, for-of and the iterator protocol.
//!
//! An array whose iterator nobody has replaced is walked with an index instead, in ordinary
//! bytecode. Optimized code that has seen only arrays then leaves the protocol's branch out, and a
//! for-of becomes a plain counted loop.

use super::Generator;
use super::code::Label;
use super::patterns::{Binding, Pattern};
use crate::Instruction::*;
use crate::syntax::ScopeKind;
use crate::{Destination, Intrinsic, Offset, Register, Registers};
use oxc_ast::ast::{Expression, ForInStatement, ForOfStatement, ForStatementLeft, Statement};
use oxc_span::{GetSpan, Span};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Iteration {
    /// The array, or else the iterator.
    subject: Register,
    is_array: Register,
    index: Register,
    next: Register,
}

impl<'a> Generator<'a, '_> {
    pub(super) fn for_in(&mut self, statement: &'a ForInStatement<'a>, labels: &[&'a str]) {
        if let ForStatementLeft::VariableDeclaration(declaration) = &statement.left
            && declaration.kind.is_var()
        {
            self.declaration(declaration);
        }
        self.span = statement.right.span();
        let object = self.loop_subject("(object)", statement.span, &statement.right);
        let (keys, index) = (self.named_register("(keys)"), self.named_register("(index)"));
        self.intrinsic(Destination(keys), Intrinsic::ForInKeys, &[object]);
        self.emit(LoadSmi { result: Destination(index), value: 0 });
        let targets = self.start_loop();
        let key = self.temporary();
        self.next_element(Destination(key), keys, index, targets.end);
        self.within(self.span, |this| {
            let present = this.temporary();
            this.intrinsic(Destination(present), Intrinsic::ForInHas, &[object, key]);
            this.jump_if(present, false, targets.next);
        });
        self.loop_body(targets, labels, |this| {
            this.iteration(statement.span, &statement.left, key, &statement.body)
        });
        self.end_loop(targets);
    }

    pub(super) fn for_of(&mut self, statement: &'a ForOfStatement<'a>, labels: &[&'a str]) {
        self.span = statement.right.span();
        let subject = self.loop_subject("(iterator)", statement.span, &statement.right);
        let iteration = self.start_iteration(subject, statement.right.span());
        let targets = self.start_loop();
        let (value, done) = (self.temporary(), self.code.label());
        self.step(iteration, Destination(value), true, done);
        let start = self.code.offset();
        // A break leaves through `targets.end`, which closes the iterator. Running out does not.
        let exits = self.intercept(value, |this| {
            this.loop_body(targets, labels, |this| {
                this.iteration(statement.span, &statement.left, value, &statement.body);
            });
        });
        let covered = start..self.code.offset();
        self.repeat(targets);
        for (exit, label) in exits {
            self.code.bind(label);
            self.close(iteration, Intrinsic::CloseIterator, None);
            self.resume(exit, value);
        }
        self.close_on_throw(iteration, covered, None);
        self.code.bind(targets.end);
        self.close(iteration, Intrinsic::CloseIterator, None);
        self.code.bind(done);
    }

    fn loop_subject(&mut self, name: &str, statement: Span, expression: &'a Expression<'a>) -> Register {
        let subject = self.temporary();
        self.in_scope(ScopeKind::LoopHead, statement.start, |this| {
            this.put(Destination(subject), expression)
        });
        self.add_local(name, subject);
        subject
    }

    fn iteration(
        &mut self,
        statement: Span,
        left: &'a ForStatementLeft<'a>,
        value: Register,
        body: &'a Statement<'a>,
    ) {
        self.in_scope(ScopeKind::Block, statement.start, |this| {
            this.within(left.span(), |this| match left {
                ForStatementLeft::VariableDeclaration(declaration) => {
                    for declarator in &declaration.declarations {
                        this.bind(
                            (&declarator.id).into(),
                            Binding::of(declaration.kind),
                            value,
                            declarator.span,
                        );
                    }
                }
                target => this.bind(
                    Pattern::from(target.to_assignment_target()),
                    Binding::Assign,
                    value,
                    left.span(),
                ),
            });
            this.statement(body);
        });
    }

    /// Takes over the register `subject`, whose value is the expression at `source`.
    pub(super) fn start_iteration(&mut self, subject: Register, source: Span) -> Iteration {
        let [is_array, index, next] =
            ["(is array)", "(index)", "(next)"].map(|name| self.named_register(name));
        let ready = self.code.label();
        self.emit(TestPlainArray { result: Destination(is_array), value: subject });
        self.emit(LoadSmi { result: Destination(index), value: 0 });
        self.emit(LoadUndefined { result: Destination(next) });
        self.jump_if(is_array, true, ready);
        self.within(self.span, |this| {
            let text = this.quoted(source);
            this.intrinsic(Destination(subject), Intrinsic::GetIterator, &[subject, text]);
        });
        self.get_named(Destination(next), subject, "next");
        self.code.bind(ready);
        Iteration { subject, is_array, index, next }
    }

    /// Loads the next value, or jumps to `done`. Either may overwrite `result`.
    pub(super) fn step(&mut self, iteration: Iteration, result: Destination, wants_value: bool, done: Label) {
        let Iteration { subject, is_array, index, next } = iteration;
        let (protocol, end) = (self.code.label(), self.code.label());
        self.jump_if(is_array, false, protocol);
        self.next_element(result, subject, index, done);
        self.jump(end);

        self.code.bind(protocol);
        let arguments = Registers { first: Register(0), count: 0 };
        self.emit(CallMethod { result, callee: next, receiver: subject, arguments });
        let value = result.0;
        self.require_of(
            value,
            |result| TestReceiver { result, value },
            true,
            "Iterator result {} is not an object",
        );
        let name = self.name("done");
        self.jump_on(|result| GetNamed { result, object: value, name }, true, done);
        if wants_value {
            self.get_named(result, value, "value");
        }
        self.code.bind(end);
    }

    fn next_element(&mut self, result: Destination, array: Register, index: Register, done: Label) {
        self.get_named(result, array, "length");
        self.emit(LessThan { result, left: index, right: result.0 });
        self.jump_if(result.0, false, done);
        self.emit(GetKeyed { result, object: array, key: index });
        self.emit(Increment { result: Destination(index), value: index });
    }

    /// Tells an iterator that no more values are wanted, unless the register `is_done` holds true.
    pub(super) fn close(&mut self, iteration: Iteration, close: Intrinsic, is_done: Option<Register>) {
        let end = self.code.label();
        let (Iteration { subject, is_array, index, .. }, ready) = (iteration, self.code.label());
        is_done.into_iter().for_each(|is_done| self.jump_if(is_done, true, end));
        self.jump_if(is_array, false, ready);
        self.intrinsic(Destination(subject), Intrinsic::ArrayIteratorToClose, &[subject, index]);
        self.jump_on(|result| TestUndefined { result, value: subject }, true, end);
        self.code.bind(ready);
        self.perform(close, &[subject]);
        self.code.bind(end);
    }

    pub(super) fn close_on_throw(
        &mut self,
        iteration: Iteration,
        covered: Range<Offset>,
        is_done: Option<Register>,
    ) {
        self.code.start_handler(covered);
        self.within(self.span, |this| {
            let value = this.compute(|result| Catch { result });
            this.close(iteration, Intrinsic::CloseIteratorQuietly, is_done);
            this.emit(Throw { value });
        });
    }

    /// Like `require`, with the value in place of the message's `{}`.
    pub(super) fn require_of(
        &mut self,
        value: Register,
        test: impl FnOnce(Destination) -> crate::Instruction,
        wanted: bool,
        message: &str,
    ) {
        let passed = self.code.label();
        self.jump_on(test, wanted, passed);
        self.within(self.span, |this| {
            let error = this.string(message);
            this.intrinsic(Destination(error), Intrinsic::CreateTypeError, &[error, value]);
            this.emit(Throw { value: error });
        });
        self.code.bind(passed);
    }

    /// Loads an expression's text, for "… is not iterable".
    pub(super) fn quoted(&mut self, span: Span) -> Register {
        self.string(self.quote(span))
    }
}
