//! for-in, for-of and the iterator protocol.
//!
//! An array whose iterator nobody has replaced is walked with an index instead, in ordinary
//! bytecode. Optimized code that has seen only arrays then leaves the protocol's branch out, and a
//! for-of becomes a plain counted loop.

use super::Generator;
use super::code::Label;
use super::exits::Exit;
use super::patterns::{Binding, Pattern};
use crate::Instruction::*;
use crate::syntax::ScopeKind;
use crate::{Destination, Intrinsic, Offset, Register, Registers};
use oxc_ast::ast::{Expression, ForInStatement, ForOfStatement, ForStatementLeft, Statement};
use oxc_span::{GetSpan, Span};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Sync,
    /// Each result is awaited, and arrays get no short cut.
    Async,
}

const NO_ARGUMENTS: Registers = Registers { first: Register(0), count: 0 };

#[derive(Clone, Copy)]
pub struct Iteration {
    protocol: Protocol,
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
        self.perform(Intrinsic::ForInPrepare, &[object, keys]);
        self.emit(LoadSmi { result: Destination(index), value: 0 });
        let targets = self.start_loop();
        let key = self.temporary();
        self.next_element(Destination(key), keys, index, targets.end);
        self.within(self.span, |this| {
            let present = this.temporary();
            this.intrinsic(Destination(present), Intrinsic::ForInHas, &[object, key, keys]);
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
        let protocol = if statement.r#await { Protocol::Async } else { Protocol::Sync };
        let iteration = self.start_iteration(protocol, subject, statement.right.span());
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
        self.close_on_exits(iteration, exits, value, None);
        self.close_on_throw(iteration, covered, None);
        self.code.bind(targets.end);
        self.close(iteration, None);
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
    pub(super) fn start_iteration(
        &mut self,
        protocol: Protocol,
        subject: Register,
        source: Span,
    ) -> Iteration {
        let [is_array, index, next] =
            ["(is array)", "(index)", "(next)"].map(|name| self.named_register(name));
        let ready = self.code.label();
        self.emit(match protocol {
            Protocol::Sync => TestPlainArray { result: Destination(is_array), value: subject },
            Protocol::Async => LoadBoolean { result: Destination(is_array), value: false },
        });
        self.emit(LoadSmi { result: Destination(index), value: 0 });
        self.emit(LoadUndefined { result: Destination(next) });
        self.jump_if(is_array, true, ready);
        self.get_iterator(protocol, subject, next, source);
        self.code.bind(ready);
        Iteration { protocol, subject, is_array, index, next }
    }

    /// Replaces the iterable in `subject` by its iterator, and loads that one's `next`.
    pub(super) fn get_iterator(
        &mut self,
        protocol: Protocol,
        subject: Register,
        next: Register,
        source: Span,
    ) {
        self.within(self.span, |this| {
            let text = this.quoted(source);
            let get = if protocol == Protocol::Async {
                Intrinsic::GetAsyncIterator
            } else {
                Intrinsic::GetIterator
            };
            this.intrinsic(Destination(subject), get, &[subject, text]);
        });
        self.get_named(Destination(next), subject, "next");
    }

    /// Calls a method of an iterator, which must give an object.
    pub(super) fn call_iterator(
        &mut self,
        result: Destination,
        protocol: Protocol,
        callee: Register,
        receiver: Register,
        arguments: Registers,
    ) {
        let value = result.0;
        self.emit(CallMethod { result, callee, receiver, arguments });
        if protocol == Protocol::Async {
            self.await_value(result, value);
        }
        self.require_of(
            value,
            |result| TestReceiver { result, value },
            true,
            "Iterator result {} is not an object",
        );
    }

    /// Loads the next value, or jumps to `done`. Either may overwrite `result`.
    pub(super) fn step(&mut self, iteration: Iteration, result: Destination, wants_value: bool, done: Label) {
        let Iteration { subject, is_array, index, next, .. } = iteration;
        let (protocol, end) = (self.code.label(), self.code.label());
        self.jump_if(is_array, false, protocol);
        self.next_element(result, subject, index, done);
        self.jump(end);

        self.code.bind(protocol);
        self.call_iterator(result, iteration.protocol, next, subject, NO_ARGUMENTS);
        let value = result.0;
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
    pub(super) fn close(&mut self, iteration: Iteration, is_done: Option<Register>) {
        let end = self.skip_unless_open(iteration, is_done);
        self.close_iterator(iteration.protocol, iteration.subject);
        self.code.bind(end);
    }

    fn skip_unless_open(&mut self, iteration: Iteration, is_done: Option<Register>) -> Label {
        let (Iteration { subject, is_array, index, .. }, ready, end) =
            (iteration, self.code.label(), self.code.label());
        is_done.into_iter().for_each(|is_done| self.jump_if(is_done, true, end));
        self.jump_if(is_array, false, ready);
        self.intrinsic(Destination(subject), Intrinsic::ArrayIteratorToClose, &[subject, index]);
        self.jump_on(|result| TestUndefined { result, value: subject }, true, end);
        self.code.bind(ready);
        end
    }

    pub(super) fn close_iterator(&mut self, protocol: Protocol, iterator: Register) {
        if protocol == Protocol::Sync {
            return self.perform(Intrinsic::CloseIterator, &[iterator]);
        }
        self.within(self.span, |this| {
            let (method, end) = (this.temporary(), this.code.label());
            this.get_named(Destination(method), iterator, "return");
            this.jump_on(|result| TestNullish { result, value: method }, true, end);
            this.call_iterator(Destination(method), protocol, method, iterator, NO_ARGUMENTS);
            this.code.bind(end);
        });
    }

    /// Lets each intercepted exit go on, once the iterator is closed.
    pub(super) fn close_on_exits(
        &mut self,
        iteration: Iteration,
        exits: Vec<(Exit<'a>, Label)>,
        value: Register,
        is_done: Option<Register>,
    ) {
        for (exit, label) in exits {
            self.code.bind(label);
            self.close(iteration, is_done);
            self.resume(exit, value);
        }
    }

    /// The exception wins over any that closing throws.
    pub(super) fn close_on_throw(
        &mut self,
        iteration: Iteration,
        covered: Range<Offset>,
        is_done: Option<Register>,
    ) {
        self.code.start_handler(covered);
        self.within(self.span, |this| {
            let value = this.compute(|result| Catch { result });
            let closed = this.skip_unless_open(iteration, is_done);
            if iteration.protocol == Protocol::Sync {
                this.perform(Intrinsic::CloseIteratorQuietly, &[iteration.subject]);
            } else {
                let start = this.code.offset();
                this.close_iterator(Protocol::Async, iteration.subject);
                let covered = start..this.code.offset();
                this.jump(closed);
                this.code.start_handler(covered);
                this.compute(|result| Catch { result });
            }
            this.code.bind(closed);
            this.emit(Rethrow { value });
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
