//! `yield*`: a loop that passes each `next`, `throw` and `return` on to another iterator.

use super::Generator;
use super::coroutines::Resumed;
use super::exits::Exit;
use super::iteration::Protocol;
use crate::Instruction::*;
use crate::coroutine::Mode;
use crate::{Destination, Intrinsic, Register, Registers};
use oxc_ast::ast::Expression;
use oxc_span::GetSpan;

impl<'a> Generator<'a, '_> {
    pub(super) fn delegate(&mut self, result: Destination, iterable: &'a Expression<'a>) {
        let protocol = if self.is_async_generator() { Protocol::Async } else { Protocol::Sync };
        let iterator = self.temporary();
        self.put(Destination(iterator), iterable);
        self.add_local("(iterator)", iterator);
        let [next, mode, sent] = ["(next)", "(resume mode)", "(sent)"].map(|name| self.named_register(name));
        self.get_iterator(protocol, iterator, next, iterable.span());
        self.emit(LoadSmi { result: Destination(mode), value: Mode::Next as i32 });
        self.emit(LoadUndefined { result: Destination(sent) });

        let (targets, step) = (self.start_loop(), self.temporary());
        self.method_for_mode(Destination(step), protocol, iterator, next, Resumed { mode, sent });
        self.call_iterator(Destination(step), protocol, step, iterator, Registers { first: sent, count: 1 });
        let name = self.name("done");
        self.jump_on(|result| GetNamed { result, object: step, name }, true, targets.end);
        // An ordinary generator hands the other iterator's result on as it is.
        if protocol == Protocol::Async {
            self.get_named(Destination(step), step, "value");
        }
        let resumed = self.suspend(step);
        self.copy(Destination(mode), resumed.mode);
        self.copy(Destination(sent), resumed.sent);
        self.end_loop(targets);

        let goes_on = self.code.label();
        self.get_named(Destination(step), step, "value");
        self.jump_on_mode(mode, Mode::Throw, goes_on);
        self.exit(Exit::Return, Some(step));
        self.code.bind(goes_on);
        self.copy(result, step);
    }

    /// Loads the iterator's `next`, `throw` or `return`, and leaves the loop if it lacks that.
    fn method_for_mode(
        &mut self,
        result: Destination,
        protocol: Protocol,
        iterator: Register,
        next: Register,
        Resumed { mode, sent }: Resumed,
    ) {
        let (method, throw, found) = (result.0, self.code.label(), self.code.label());
        self.copy(result, next);
        self.jump_on_mode(mode, Mode::Next, found);
        self.jump_on_mode(mode, Mode::Throw, throw);

        self.get_named(result, iterator, "return");
        self.jump_on(|result| TestNullish { result, value: method }, false, found);
        if protocol == Protocol::Async {
            self.await_value(Destination(sent), sent);
        }
        self.exit(Exit::Return, Some(sent));

        self.code.bind(throw);
        self.get_named(result, iterator, "throw");
        self.jump_on(|result| TestNullish { result, value: method }, false, found);
        self.close_iterator(protocol, iterator);
        self.throw(Intrinsic::CreateTypeError, "The iterator does not provide a 'throw' method.");
        self.code.bind(found);
    }
}
