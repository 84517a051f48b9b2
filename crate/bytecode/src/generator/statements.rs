//! Statements, apart from those that leave early (`exits`) or iterate (`iteration`).

use super::Generator;
use super::code::Label;
use super::exits::{Enclosing, Exit};
use super::functions::Name;
use super::patterns::{Binding, Pattern};
use crate::Instruction::*;
use crate::syntax::ScopeKind;
use oxc_ast::ast::{
    BlockStatement, Class, Declaration, Expression, ForStatement, ForStatementInit, IfStatement,
    LabeledStatement, Statement, SwitchStatement, VariableDeclaration, VariableDeclarationKind,
};
use oxc_span::GetSpan;

/// Where a loop's `break` and `continue` go.
#[derive(Clone, Copy)]
pub struct Loop {
    header: Label,
    pub next: Label,
    pub end: Label,
}

impl<'a> Generator<'a, '_> {
    pub(super) fn statements(&mut self, statements: &'a [Statement<'a>]) {
        self.hoist_functions(statements);
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn statement(&mut self, statement: &'a Statement<'a>) {
        self.labeled_statement(statement, &[]);
    }

    fn labeled_statement(&mut self, statement: &'a Statement<'a>, labels: &[&'a str]) {
        self.start_statement(statement);
        self.within(statement.span(), |this| match statement {
            Statement::ExpressionStatement(statement) => this.expression_statement(&statement.expression),
            Statement::VariableDeclaration(declaration) => this.declaration(declaration),
            Statement::FunctionDeclaration(function) => this.function_declaration(function),
            Statement::ClassDeclaration(class) => this.class_declaration(class),
            Statement::ExportDeclaration(export) => match &export.declaration {
                Declaration::VariableDeclaration(declaration) => this.declaration(declaration),
                Declaration::ClassDeclaration(class) => this.class_declaration(class),
                _ => {}
            },
            Statement::ExportDefaultDeclaration(export) => this.export_default(&export.declaration),
            Statement::WithStatement(statement) => this.with(statement),
            Statement::BlockStatement(block) => this.block(block),
            Statement::IfStatement(statement) => this.if_statement(statement),
            Statement::SwitchStatement(statement) => this.switch(statement),
            Statement::LabeledStatement(statement) => this.labeled(statement),
            Statement::WhileStatement(statement) => this.while_loop(&statement.test, &statement.body, labels),
            Statement::DoWhileStatement(statement) => this.do_loop(&statement.body, &statement.test, labels),
            Statement::ForStatement(statement) => this.for_loop(statement, labels),
            Statement::ForInStatement(statement) => this.for_in(statement, labels),
            Statement::ForOfStatement(statement) => this.for_of(statement, labels),
            Statement::BreakStatement(statement) => {
                this.exit(Exit::Break(statement.label.as_ref().map(|label| label.name.as_str())), None);
            }
            Statement::ContinueStatement(statement) => {
                this.exit(Exit::Continue(statement.label.as_ref().map(|label| label.name.as_str())), None);
            }
            Statement::ReturnStatement(statement) => this.return_statement(statement.argument.as_ref()),
            Statement::ThrowStatement(statement) => {
                let value = this.value(&statement.argument);
                this.emit(Throw { value });
            }
            Statement::TryStatement(statement) => this.try_statement(statement),
            // Empty statements, `debugger`, imports and lists of exports do nothing.
            _ => {}
        });
    }

    fn class_declaration(&mut self, class: &'a Class<'a>) {
        let name = class.id.as_ref().map_or("", |id| &id.name);
        self.initialize_name_with(name, |this, result| this.class(result, class, Name::None));
    }

    pub(super) fn declaration(&mut self, declaration: &'a VariableDeclaration<'a>) {
        let binding = Binding::of(declaration.kind);
        for declarator in &declaration.declarations {
            let pattern = Pattern::from(&declarator.id);
            self.within(declarator.span, |this| match &declarator.init {
                Some(value) => _ = this.bind_expression(pattern, binding, value),
                None if binding == Binding::Assign => {}
                None => this.bind_with(pattern, binding, |this, result| this.emit(LoadUndefined { result })),
            });
        }
    }

    pub(super) fn block(&mut self, block: &'a BlockStatement<'a>) {
        self.in_scope(ScopeKind::Block, block.span.start, |this| this.statements(&block.body));
    }

    fn if_statement(&mut self, mut statement: &'a IfStatement<'a>) {
        let end = self.code.label();
        loop {
            let otherwise = self.code.label();
            self.branch(&statement.test, false, otherwise);
            self.arm(&statement.consequent);
            if statement.alternate.is_some() {
                self.jump(end);
            }
            self.code.bind(otherwise);
            match &statement.alternate {
                Some(Statement::IfStatement(next)) => statement = next,
                Some(last) => break self.arm(last),
                None => break,
            }
        }
        self.code.bind(end);
    }

    fn arm(&mut self, statement: &'a Statement<'a>) {
        match statement {
            Statement::FunctionDeclaration(function) => {
                self.in_scope(ScopeKind::Block, function.span.start, |this| {
                    this.statements(std::slice::from_ref(statement));
                })
            }
            _ => self.statement(statement),
        }
    }

    fn switch(&mut self, statement: &'a SwitchStatement<'a>) {
        let mut left = self.value(&statement.discriminant);
        for test in statement.cases.iter().filter_map(|case| case.test.as_ref()) {
            left = self.protect(left, test.span());
        }
        self.in_scope(ScopeKind::Block, statement.span.start, |this| {
            statement.cases.iter().for_each(|case| this.hoist_functions(&case.consequent));
            let end = this.code.label();
            let starts: Vec<Label> = statement.cases.iter().map(|_| this.code.label()).collect();
            let mut default = end;
            for (case, &start) in statement.cases.iter().zip(&starts) {
                match &case.test {
                    Some(test) => this.within(test.span(), |this| {
                        let right = this.value(test);
                        this.jump_on(|result| StrictEqual { result, left, right }, true, start);
                    }),
                    None => default = start,
                }
            }
            this.jump(default);
            this.enclosing.push(Enclosing::Switch { end });
            for (case, start) in statement.cases.iter().zip(starts) {
                this.code.bind(start);
                case.consequent.iter().for_each(|statement| this.statement(statement));
            }
            this.enclosing.pop();
            this.code.bind(end);
        });
    }

    fn labeled(&mut self, mut statement: &'a LabeledStatement<'a>) {
        let mut labels = vec![statement.label.name.as_str()];
        while let Statement::LabeledStatement(inner) = &statement.body {
            statement = inner;
            labels.push(statement.label.name.as_str());
        }
        let end = self.code.label();
        self.enclosing.push(Enclosing::Labeled { labels: labels.clone(), end });
        self.labeled_statement(&statement.body, &labels);
        self.enclosing.pop();
        self.code.bind(end);
    }

    fn while_loop(&mut self, test: &'a Expression<'a>, body: &'a Statement<'a>, labels: &[&'a str]) {
        let targets = self.at(test.span(), Self::start_loop);
        self.branch(test, false, targets.end);
        self.loop_body(targets, labels, |this| this.statement(body));
        self.end_loop(targets);
    }

    fn do_loop(&mut self, body: &'a Statement<'a>, test: &'a Expression<'a>, labels: &[&'a str]) {
        let targets = self.at(test.span(), Self::start_loop);
        self.loop_body(targets, labels, |this| this.statement(body));
        self.branch(test, false, targets.end);
        self.end_loop(targets);
    }

    fn for_loop(&mut self, statement: &'a ForStatement<'a>, labels: &[&'a str]) {
        self.in_scope(ScopeKind::Block, statement.span.start, |this| {
            let closures = this.queue.len();
            let mut is_renewed = false;
            match &statement.init {
                Some(ForStatementInit::VariableDeclaration(declaration)) => {
                    this.declaration(declaration);
                    is_renewed = declaration.kind == VariableDeclarationKind::Let;
                }
                Some(expression) => this.effect(expression.to_expression()),
                None => {}
            }
            // Only a closure in the initializer can tell its variables from the first iteration's.
            if is_renewed && (this.queue.len() > closures || this.scopes[this.scope].is_seen_by_eval) {
                this.renew_context();
            }
            let targets =
                this.at(statement.test.as_ref().map_or(statement.span, GetSpan::span), Self::start_loop);
            statement.test.iter().for_each(|test| this.branch(test, false, targets.end));
            this.loop_body(targets, labels, |this| this.statement(&statement.body));
            if is_renewed {
                this.renew_context();
            }
            statement.update.iter().for_each(|update| this.effect(update));
            this.end_loop(targets);
        });
    }

    pub(super) fn start_loop(&mut self) -> Loop {
        let targets = Loop { header: self.code.label(), next: self.code.label(), end: self.code.label() };
        self.code.bind(targets.header);
        self.emit(LoopHeader { end: 0 });
        targets
    }

    pub(super) fn loop_body(&mut self, targets: Loop, labels: &[&'a str], body: impl FnOnce(&mut Self)) {
        self.enclosing.push(Enclosing::Continuable { labels: labels.to_vec(), targets });
        body(self);
        self.enclosing.pop();
        self.code.bind(targets.next);
    }

    pub(super) fn repeat(&mut self, targets: Loop) {
        self.code.close_loop(targets.header, self.span.into());
    }

    pub(super) fn end_loop(&mut self, targets: Loop) {
        self.repeat(targets);
        self.code.bind(targets.end);
    }
}
