//! `with` and `eval`: names that an object may provide, and the value that `eval` code gives.

use super::Generator;
use super::calls::Arguments;
use crate::Instruction::*;
use crate::syntax::{ScopeKind, VariableId, names};
use crate::{Destination, Intrinsic, Register};
use oxc_ast::ast::{BlockStatement, Expression, IdentifierReference, Program, Statement, WithStatement};

impl<'a> Generator<'a, '_> {
    pub(super) fn with(&mut self, statement: &'a WithStatement<'a>) {
        let object = self.temporary();
        self.put(Destination(object), &statement.object);
        self.intrinsic(Destination(object), Intrinsic::ToObject, &[object]);
        self.in_scope(ScopeKind::With, statement.span.start, |this| {
            this.initialize_name(names::OBJECT, object);
            this.statement(&statement.body);
        });
    }

    /// Whether the object of a `with`, or a `var` that `eval` adds, may stand for this name.
    pub(super) fn is_dynamic(&self, name: &str) -> bool {
        !self.scopes.objects_before(self.scope, name).is_empty()
    }

    /// Asks each such object for the name. Runs `found` with the first that has it, and else `otherwise`.
    pub(super) fn search_objects(
        &mut self,
        name: &str,
        found: impl Fn(&mut Self, Register, VariableId),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let holders = self.scopes.objects_before(self.scope, name);
        if holders.is_empty() {
            return otherwise(self);
        }
        let end = self.code.label();
        for holder in holders {
            self.within(self.span, |this| {
                let (object, answer, next) =
                    (this.hidden(Some(holder)), this.string(name), this.code.label());
                this.intrinsic(Destination(answer), Intrinsic::HasBinding, &[object, answer]);
                this.jump_if(answer, false, next);
                found(this, object, holder);
                this.jump(end);
                this.code.bind(next);
            });
        }
        otherwise(self);
        self.code.bind(end);
    }

    /// A function that `with` provides is called as a method of its object.
    pub(super) fn dynamic_callee(&mut self, callee: &IdentifierReference) -> (Register, Option<Register>) {
        let (function, receiver) = (self.temporary(), self.compute(|result| LoadUndefined { result }));
        let found = |this: &mut Self, object, holder: VariableId| {
            this.get_named(Destination(function), object, &callee.name);
            if this.scopes[this.scopes[holder].scope].kind == ScopeKind::With {
                this.copy(Destination(receiver), object);
            }
        };
        self.at(callee.span, |this| {
            this.search_objects(&callee.name, found, |this| {
                this.load_declared(Destination(function), &callee.name, callee.span.start, false);
            });
        });
        (function, Some(receiver))
    }

    /// What `eval(…)` is to call: its first argument as a function, if the callee is the real `eval`.
    pub(super) fn direct_eval(&mut self, callee: Register, arguments: Arguments) -> Register {
        let source = match arguments {
            Arguments::List(list) if list.count == 0 => return callee,
            Arguments::List(list) => list.first,
            Arguments::Array(object) => {
                let key = self.compute(|result| LoadSmi { result, value: 0 });
                self.compute(|result| GetKeyed { result, object, key })
            }
        };
        let (context, value) = (self.current_context(), self.scope.number() as i32);
        let scope = self.compute(|result| LoadSmi { result, value });
        self.intrinsic(Destination(scope), Intrinsic::ResolveEval, &[callee, source, context, scope]);
        scope
    }

    /// The code returns the value of its last statement that has one.
    pub(super) fn eval_code(&mut self, program: &'a Program<'a>) {
        self.add_vars_to_caller();
        let value = self.named_register("(completion)");
        self.completion = Some(value);
        if let Some(last) = program.directives.last().filter(|directive| !directive.span.is_empty()) {
            let text = &last.expression;
            self.text(Destination(value), crate::syntax::tree::code_units(&text.value, text.lone_surrogates));
        }
        self.statements(&program.body);
        self.emit(Return { value });
    }

    fn add_vars_to_caller(&mut self) {
        let scopes = self.scopes;
        for name in &scopes.added_vars {
            self.within(self.span, |this| {
                let object = this.hidden(scopes.own(scopes.eval_var_scope(this.scope), names::OBJECT));
                let (value, exists) = (this.string(name), this.code.label());
                this.intrinsic(Destination(value), Intrinsic::HasBinding, &[object, value]);
                this.jump_if(value, true, exists);
                this.emit(LoadUndefined { result: Destination(value) });
                this.store_var(name, value);
                this.code.bind(exists);
            });
        }
    }

    /// Assigns to a `var` of the current function, past any `with` or `catch` that hides it.
    pub(super) fn store_var(&mut self, name: &str, value: Register) {
        let scope = self.scopes.eval_var_scope(self.scope);
        if let Some(variable) = self.scopes.own_var(scope, name) {
            return self.write(variable, value);
        }
        let name = self.name(name);
        self.within(self.span, |this| match this.scopes.own(scope, names::OBJECT) {
            Some(holder) => {
                let object = this.hidden(Some(holder));
                this.emit(SetNamed { object, name, value });
            }
            None => this.emit(SetGlobal { name, value }),
        });
    }

    pub(super) fn expression_statement(&mut self, expression: &'a Expression<'a>) {
        let Some(completion) = self.completion else { return self.effect(expression) };
        let value = self.value(expression);
        self.copy(Destination(completion), value);
    }

    /// A statement that branches has the value undefined, unless one inside it gives another.
    pub(super) fn start_statement(&mut self, statement: &Statement) {
        let branches = matches!(
            statement,
            Statement::IfStatement(_)
                | Statement::SwitchStatement(_)
                | Statement::TryStatement(_)
                | Statement::WithStatement(_)
        );
        if branches || statement.is_iteration_statement() {
            self.clear_completion();
        }
    }

    pub(super) fn clear_completion(&mut self) {
        if let Some(completion) = self.completion {
            self.emit(LoadUndefined { result: Destination(completion) });
        }
    }

    /// A `finally` that runs to its end leaves the value as it was.
    pub(super) fn finalizer(&mut self, block: &'a BlockStatement<'a>) {
        let Some(value) = self.completion else { return self.block(block) };
        self.within(self.span, |this| {
            let kept = this.compute(|result| Move { result, value });
            this.clear_completion();
            this.block(block);
            this.copy(Destination(value), kept);
        });
    }
}
