//! Generators and async functions: their start and end, `yield` and `await`.
//!
//! Here a `Suspend` is written as if it simply waited. [`super::resumption`] then makes it a
//! return, and adds the way back.

use super::Generator;
use super::code::Label;
use super::exits::Exit;
use super::functions::Pending;
use crate::Instruction::*;
use crate::coroutine::{self, Mode, Resumable};
use crate::{Destination, Intrinsic, Register};
use oxc_ast::ast::YieldExpression;
use oxc_span::Span;

#[derive(Clone, Copy)]
pub struct Coroutine {
    pub register: Register,
    kind: Resumable,
    suspensions: i32,
}

/// The registers that tell how a function was resumed.
#[derive(Clone, Copy)]
pub struct Resumed {
    pub mode: Register,
    pub sent: Register,
}

impl<'a> Generator<'a, '_> {
    /// A mistake in the parameters is thrown by a generator's call, but rejects an async function's promise.
    pub(super) fn resumable_body(&mut self, kind: Resumable, pending: &Pending<'a>) {
        let (register, value) = (self.named_register("(coroutine)"), self.temporary());
        if kind != Resumable::Async {
            self.bind_parameters(pending);
        }
        self.span = Span::empty(pending.span.start);
        self.coroutine = Some(Coroutine { register, kind, suspensions: 0 });
        self.emit(LoadCallee { result: Destination(value) });
        self.emit(CreateContext {
            result: Destination(register),
            parent: value,
            slots: coroutine::FIRST_SAVED,
        });
        self.intrinsic(Destination(value), Intrinsic::StartCoroutine, &[register]);

        let start = self.code.offset();
        let returns = self.intercept(value, |this| {
            match kind {
                Resumable::Async => this.bind_parameters(pending),
                Resumable::Generator | Resumable::AsyncGenerator => this.hand_over(Destination(value), value),
            }
            this.body(pending);
        });
        let covered = start..self.code.offset();
        self.span = Span::empty(pending.span.end);
        for (_, label) in returns {
            self.code.bind(label);
            self.finish(kind, value, Intrinsic::ResolvePromise);
            if kind == Resumable::Generator {
                self.emit(CreateIteratorResult { result: Destination(value), value, done: true });
            }
            self.emit(Return { value });
        }
        self.code.start_handler(covered);
        self.emit(Catch { result: Destination(value) });
        self.finish(kind, value, Intrinsic::RejectPromise);
        self.emit(if kind == Resumable::Async { Return { value } } else { Rethrow { value } });
    }

    /// In an async function, it settles the promise with `value`, and leaves the promise there.
    fn finish(&mut self, kind: Resumable, value: Register, settle: Intrinsic) {
        self.within(self.span, |this| {
            if kind == Resumable::Async {
                let promise = this.restore(coroutine::OWNER);
                this.intrinsic(Destination(value), settle, &[promise, value]);
            } else {
                let value = this.compute(|result| LoadSmi { result, value: coroutine::FINISHED });
                this.emit(SaveRegister {
                    coroutine: this.coroutine_register(),
                    slot: coroutine::POINT,
                    value,
                });
            }
        });
    }

    pub(super) fn await_value(&mut self, result: Destination, value: Register) {
        self.within(self.span, |this| {
            let (owner, fulfilled) = (this.temporary(), this.code.label());
            this.intrinsic(Destination(owner), Intrinsic::Await, &[this.coroutine_register(), value]);
            let Resumed { mode, sent } = this.suspend(owner);
            this.jump_on_mode(mode, Mode::Next, fulfilled);
            this.emit(Throw { value: sent });
            this.code.bind(fulfilled);
            this.copy(result, sent);
        });
    }

    pub(super) fn yield_expression(&mut self, result: Destination, expression: &'a YieldExpression<'a>) {
        let value = match &expression.argument {
            Some(iterable) if expression.delegate => return self.delegate(result, iterable),
            Some(argument) => self.value(argument),
            None => self.compute(|result| LoadUndefined { result }),
        };
        let yielded = Destination(self.temporary());
        if self.is_async_generator() {
            self.await_value(yielded, value);
        } else {
            self.emit(CreateIteratorResult { result: yielded, value, done: false });
        }
        self.hand_over(result, yielded.0);
    }

    /// Gives `value` to whoever drives the generator, and then does as `next`, `throw` or `return` says.
    fn hand_over(&mut self, result: Destination, value: Register) {
        self.within(self.span, |this| {
            let Resumed { mode, sent } = this.suspend(value);
            let (next, throw) = (this.code.label(), this.code.label());
            this.jump_on_mode(mode, Mode::Next, next);
            this.jump_on_mode(mode, Mode::Throw, throw);
            this.exit(Exit::Return, Some(sent));
            this.code.bind(throw);
            this.emit(Throw { value: sent });
            this.code.bind(next);
            this.copy(result, sent);
        });
    }

    pub(super) fn suspend(&mut self, value: Register) -> Resumed {
        if let Some(Coroutine { register, suspensions, .. }) = &mut self.coroutine {
            *suspensions += 1;
            let suspend = Suspend { value, coroutine: *register, point: *suspensions };
            self.emit(suspend);
        }
        Resumed { mode: self.restore(coroutine::MODE), sent: self.restore(coroutine::SENT) }
    }

    /// Also jumps for the modes before `last`.
    pub(super) fn jump_on_mode(&mut self, mode: Register, last: Mode, label: Label) {
        self.jump_on(|result| TestAtMost { result, value: mode, limit: last as i32 }, true, label);
    }

    pub(super) fn is_async_generator(&self) -> bool {
        self.coroutine.is_some_and(|coroutine| coroutine.kind == Resumable::AsyncGenerator)
    }

    fn restore(&mut self, slot: u16) -> Register {
        let coroutine = self.coroutine_register();
        self.compute(|result| RestoreRegister { result, coroutine, slot })
    }

    fn coroutine_register(&self) -> Register {
        self.coroutine.expect("the parser allows `yield` and `await` only in resumable functions").register
    }
}
