//! Leaving early: `break`, `continue`, `return` and exceptions, through whatever must run first.
//!
//! A `finally` and the closing of an iterator are both a [`Cleanup`]. An exit that meets one jumps
//! to a label that is placed after the cleanup's protected code, outside its handler, and from
//! there it goes on outward.

use super::Generator;
use super::code::Label;
use super::patterns::{Binding, Pattern};
use super::statements::Loop;
use crate::Instruction::*;
use crate::syntax::ScopeKind;
use crate::{Destination, Register};
use oxc_ast::ast::{BlockStatement, Expression, TryStatement};
use oxc_span::GetSpan;

#[derive(Clone, Copy, PartialEq)]
pub enum Exit<'a> {
    Break(Option<&'a str>),
    Continue(Option<&'a str>),
    Return,
    Throw,
}

pub enum Enclosing<'a> {
    Labeled { labels: Vec<&'a str>, end: Label },
    Switch { end: Label },
    Continuable { labels: Vec<&'a str>, targets: Loop },
    Cleanup(Cleanup<'a>),
}

pub struct Cleanup<'a> {
    /// Holds what is being returned or thrown meanwhile.
    value: Register,
    exits: Vec<(Exit<'a>, Label)>,
}

impl<'a> Generator<'a, '_> {
    pub(super) fn return_statement(&mut self, argument: Option<&'a Expression<'a>>) {
        let value = match argument {
            Some(argument) if self.is_async_generator() => {
                let (result, value) = (self.temporary(), self.value(argument));
                self.await_value(Destination(result), value);
                result
            }
            Some(argument) => self.value(argument),
            None => self.compute(|result| LoadUndefined { result }),
        };
        self.exit(Exit::Return, Some(value));
    }

    /// `value` is what a return or a throw carries.
    pub(super) fn exit(&mut self, exit: Exit<'a>, value: Option<Register>) {
        if let (Exit::Throw, Some(value)) = (exit, value) {
            return self.emit(Throw { value });
        }
        for enclosing in self.enclosing.iter_mut().rev() {
            let label = match (enclosing, exit) {
                (Enclosing::Labeled { labels, end }, Exit::Break(Some(label))) if labels.contains(&label) => {
                    *end
                }
                (Enclosing::Switch { end }, Exit::Break(None)) => *end,
                (Enclosing::Continuable { targets, .. }, Exit::Break(None)) => targets.end,
                (Enclosing::Continuable { labels, targets }, Exit::Continue(label))
                    if label.is_none_or(|label| labels.contains(&label)) =>
                {
                    targets.next
                }
                (Enclosing::Cleanup(cleanup), _) => {
                    let known =
                        cleanup.exits.iter().find(|(known, _)| *known == exit).map(|&(_, label)| label);
                    let label = known.unwrap_or_else(|| self.code.label());
                    if known.is_none() && self.code.is_reachable() {
                        cleanup.exits.push((exit, label));
                    }
                    let result = Destination(cleanup.value);
                    value.into_iter().for_each(|value| self.copy(result, value));
                    label
                }
                _ => continue,
            };
            return self.jump(label);
        }
        value.into_iter().for_each(|value| self.emit(Return { value }));
    }

    /// Runs `generate`, and gives the exits that left it. Each has jumped to its label, with any value in `value`.
    pub(super) fn intercept(
        &mut self,
        value: Register,
        generate: impl FnOnce(&mut Self),
    ) -> Vec<(Exit<'a>, Label)> {
        self.enclosing.push(Enclosing::Cleanup(Cleanup { value, exits: Vec::new() }));
        generate(self);
        match self.enclosing.pop() {
            Some(Enclosing::Cleanup(cleanup)) => cleanup.exits,
            _ => Vec::new(),
        }
    }

    /// Lets an intercepted exit go on.
    pub(super) fn resume(&mut self, exit: Exit<'a>, value: Register) {
        self.exit(exit, matches!(exit, Exit::Return | Exit::Throw).then_some(value));
    }

    pub(super) fn try_statement(&mut self, statement: &'a TryStatement<'a>) {
        match &statement.finalizer {
            Some(finalizer) => self.try_finally(statement, finalizer),
            None => self.try_catch(statement),
        }
    }

    fn try_catch(&mut self, statement: &'a TryStatement<'a>) {
        let start = self.code.offset();
        self.block(&statement.block);
        let Some(clause) = &statement.handler else { return };
        let (covered, end) = (start..self.code.offset(), self.code.label());
        self.jump(end);
        self.code.start_handler(covered);
        self.within(clause.param.as_ref().map_or(clause.span, GetSpan::span), |this| {
            let thrown = this.compute(|result| Catch { result });
            this.clear_completion();
            this.in_scope(ScopeKind::Block, clause.span.start, |this| {
                if let Some(parameter) = &clause.param {
                    this.bind(Pattern::from(&parameter.pattern), Binding::Initialize, thrown, parameter.span);
                }
                this.block(&clause.body);
            });
        });
        self.code.bind(end);
    }

    /// The finalizer is emitted once. Each way into it leaves a number that says how to go on afterwards.
    fn try_finally(&mut self, statement: &'a TryStatement<'a>, finalizer: &'a BlockStatement<'a>) {
        let reason = self.named_register("(finally reason)");
        let value = self.named_register("(finally value)");
        let start = self.code.offset();
        let exits = self.intercept(value, |this| this.try_catch(statement));
        let (covered, entry) = (start..self.code.offset(), self.code.label());

        let mut ways: Vec<Option<Exit>> = Vec::new();
        let mut enter = |this: &mut Self, exit: Option<Exit<'a>>| {
            if this.code.is_reachable() {
                if !matches!(exit, Some(Exit::Return | Exit::Throw)) {
                    this.emit(LoadUndefined { result: Destination(value) });
                }
                this.emit(LoadSmi { result: Destination(reason), value: ways.len() as i32 });
                this.jump(entry);
                ways.push(exit);
            }
        };
        enter(self, None);
        for (exit, label) in exits {
            self.code.bind(label);
            enter(self, Some(exit));
        }
        self.code.start_handler(covered);
        self.emit(Catch { result: Destination(value) });
        enter(self, Some(Exit::Throw));

        self.code.bind(entry);
        self.finalizer(finalizer);
        for (number, exit) in ways.into_iter().enumerate().rev() {
            let Some(exit) = exit else { continue };
            let other = self.code.label();
            if number > 0 {
                self.within(self.span, |this| {
                    let right = this.compute(|result| LoadSmi { result, value: number as i32 });
                    this.jump_on(|result| StrictEqual { result, left: reason, right }, false, other);
                });
            }
            self.resume(exit, value);
            self.code.bind(other);
        }
    }
}
