//! Closures, and what a function does before its first statement.

use super::exits::Exit;
use super::patterns::{Binding, Pattern};
use super::{Generator, MAX_ARGUMENTS, resumption};
use crate::Instruction::*;
use crate::coroutine::Resumable;
use crate::syntax::{ScopeId, ScopeKind, VariableId, VariableKind, names, tree};
use crate::{Destination, Function, FunctionIndex, FunctionKind, Intrinsic, Refusal, Register, ScriptKind};
use oxc_ast::ast::{
    self, ArrowFunctionExpression, Class, Expression, FormalParameter, FormalParameters, Program, Statement,
};
use oxc_span::{GetSpan, Span};

/// A function that a `CreateClosure` refers to and that has no bytecode yet.
#[derive(Clone)]
pub struct Pending<'a> {
    pub name: String,
    pub label: String,
    pub kind: FunctionKind,
    pub resumable: Option<Resumable>,
    pub span: Span,
    pub scope: ScopeId,
    pub parameters: Option<&'a FormalParameters<'a>>,
    pub body: Body<'a>,
    /// The fields of its class, if it is a constructor.
    pub fields: usize,
    /// For a module's top-level function: the variable that the runtime puts its closure in.
    pub variable: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Statements(&'a [Statement<'a>]),
    Module(&'a [Statement<'a>]),
    Eval(&'a Program<'a>),
    Expression(&'a Expression<'a>),
    DefaultConstructor,
    Fields { class: &'a Class<'a>, is_static: bool },
}

/// What a function or class without a name of its own is called.
#[derive(Clone, Copy)]
pub enum Name<'n> {
    None,
    Known(&'n str),
    /// A property key that is known only when the code runs.
    Computed(Register),
    /// It stays nameless, and reports call it by the property that it is assigned to.
    Label(Span),
}

impl<'a> Pending<'a> {
    pub fn top_level(program: &'a Program<'a>, scope: ScopeId, kind: &ScriptKind) -> Pending<'a> {
        let span = Span::new(0, program.source_text.len() as u32);
        let body = match kind {
            ScriptKind::Eval => {
                return Pending::new("eval", FunctionKind::Arrow, span, scope, Body::Eval(program));
            }
            ScriptKind::Module(_) => Body::Module(&program.body),
            ScriptKind::Script | ScriptKind::CommonJs(_) => Body::Statements(&program.body),
        };
        let awaits = matches!(kind, ScriptKind::Module(module) if module.awaits);
        Pending {
            label: "(top level)".into(),
            resumable: Resumable::of(awaits, false),
            ..Pending::new("", FunctionKind::TopLevel, span, scope, body)
        }
    }

    pub fn new(name: &str, kind: FunctionKind, span: Span, scope: ScopeId, body: Body<'a>) -> Pending<'a> {
        let label = if name.is_empty() { "(anonymous)" } else { name }.to_owned();
        Pending {
            name: name.to_owned(),
            label,
            kind,
            resumable: None,
            span,
            scope,
            parameters: None,
            body,
            fields: 0,
            variable: None,
        }
    }
}

impl<'a> Generator<'a, '_> {
    pub(super) fn function(mut self, pending: Pending<'a>) -> Result<Function, Refusal> {
        let items = pending.parameters.map_or(&[][..], |parameters| &parameters.items);
        if items.len() > MAX_ARGUMENTS {
            return Err(Refusal::limit(
                "A function has more than the limit of 10,000 parameters",
                pending.span,
            ));
        }
        self.at(Span::empty(pending.span.start), |this| this.prologue(&pending, items));
        match pending.resumable {
            Some(resumable) => self.resumable_body(resumable, &pending),
            None => {
                self.bind_parameters(&pending);
                self.body(&pending);
            }
        }
        self.release(i16::MIN);

        let scope = &self.scopes[pending.scope];
        let expected_properties = scope.properties_of_this.len() + pending.fields;
        let mut function = Function {
            name: pending.name,
            label: pending.label,
            kind: pending.kind,
            resumable: pending.resumable,
            strict: scope.strict,
            classes: self.classes,
            span: pending.span.into(),
            simple_parameters: pending.parameters.is_none_or(tree::are_simple),
            parameter_count: items.len() as u16,
            length: items.iter().take_while(|item| item.initializer.is_none()).count() as u16,
            register_count: self.register_count as u16,
            expected_properties: expected_properties.try_into().unwrap_or(u16::MAX),
            instructions: Vec::new(),
            spans: Vec::new(),
            pivots: Vec::new(),
            callees: Vec::new(),
            constants: Vec::new(),
            handlers: Vec::new(),
            locals: self.locals,
        };
        self.code.finish(&mut function);
        if let Some(coroutine) = self.coroutine.filter(|_| self.refusal.is_none()) {
            resumption::add(&mut function, coroutine.register)?;
        }
        self.refusal.map_or(Ok(function), Err)
    }

    fn prologue(&mut self, pending: &Pending<'a>, parameters: &'a [FormalParameter<'a>]) {
        let scopes = self.scopes;
        let scope = &scopes[pending.scope];
        let used = |name| scopes.own(pending.scope, name).filter(|&variable| scopes[variable].used);
        self.place_receiver_and_parameters(pending.kind, parameters);
        self.allocate_variables();
        let is_constructor =
            matches!(pending.kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor);
        let new_target = used(names::NEW_TARGET).map(|variable| {
            let register = self.register_of(variable).unwrap_or_else(|| self.temporary());
            let result = Destination(register);
            self.emit(if pending.resumable.is_some() {
                LoadUndefined { result }
            } else {
                LoadNewTarget { result }
            });
            (variable, register)
        });
        if let Some((_, value)) = new_target.filter(|_| is_constructor) {
            let message = format!("Class constructor {} cannot be invoked without 'new'", pending.name);
            self.require(|result| TestUndefined { result, value }, false, &message);
        }
        if scope.reaches_out {
            self.load_outer_context();
        }
        self.create_context();
        self.prepare_variables();
        if let Some((variable, value)) = new_target {
            self.write(variable, value);
        }
        if let Some(this) = used(names::THIS).filter(|_| pending.kind != FunctionKind::DerivedConstructor) {
            if !scope.strict && pending.kind != FunctionKind::TopLevel {
                self.emit(ConvertReceiver {
                    result: Destination(Register::RECEIVER),
                    value: Register::RECEIVER,
                });
            }
            self.write(this, Register::RECEIVER);
        }
        for (name, &variable) in scope.variables.iter().filter(|&(_, &variable)| scopes[variable].used) {
            let kind = scopes[variable].kind;
            if kind == VariableKind::OwnName || name == names::CALLEE {
                self.initialize_with(variable, |this, result| this.emit(LoadCallee { result }));
            } else if kind == VariableKind::Implicit && name == names::ARGUMENTS {
                self.initialize_with(variable, |this, result| this.arguments_object(result, parameters));
            }
        }
        if pending.scope == scopes.root {
            self.template_objects();
        } else if pending.kind == FunctionKind::BaseConstructor {
            self.initialize_fields(Register::RECEIVER);
        }
    }

    /// A parameter stays where the caller put it, unless that place must hold the hole first.
    fn place_receiver_and_parameters(&mut self, kind: FunctionKind, parameters: &[FormalParameter]) {
        let scopes = self.scopes;
        match scopes.own(self.scope, names::THIS).filter(|&this| scopes[this].slot.is_none()) {
            Some(this) => self.place_variable(this, Register::RECEIVER),
            None if kind == FunctionKind::Arrow => {}
            None => _ = self.add_local(names::THIS, Register::RECEIVER),
        }
        for (index, parameter) in parameters.iter().enumerate() {
            let register = Register::parameter(index as u16);
            match self.parameter_variable(parameter) {
                Some(variable) if scopes[variable].slot.is_none() && !scopes[variable].needs_hole => {
                    self.place_variable(variable, register);
                }
                _ => _ = self.add_local(&format!("(argument {index})"), register),
            }
        }
    }

    fn parameter_variable(&self, parameter: &FormalParameter) -> Option<VariableId> {
        self.lookup(&parameter.pattern.get_binding_identifier()?.name)
    }

    fn arguments_object(&mut self, result: Destination, parameters: &[FormalParameter]) {
        self.emit(CreateArguments { result });
        if !self.scopes[self.scope].maps_arguments {
            return;
        }
        let slots: Vec<_> =
            parameters.iter().map(|item| self.scopes[self.parameter_variable(item)?].slot).collect();
        let mut values = vec![result.0, self.current_context()];
        for (index, &slot) in slots.iter().enumerate() {
            // Of two parameters with the same name, the last one is the variable.
            values.push(match slot.filter(|_| !slots[index + 1..].contains(&slot)) {
                Some(slot) => self.compute(|result| LoadSmi { result, value: slot as i32 }),
                None => self.compute(|result| LoadUndefined { result }),
            });
        }
        self.perform(Intrinsic::MapArguments, &values);
    }

    pub(super) fn body(&mut self, pending: &Pending<'a>) {
        let is_derived = pending.kind == FunctionKind::DerivedConstructor;
        let start = pending.parameters.map_or(u32::MAX, |parameters| parameters.span.end);
        self.in_scope(ScopeKind::Body, start, |this| match pending.body {
            Body::Statements(statements) if is_derived => {
                this.derived_constructor(statements, pending.span.end)
            }
            Body::Statements(statements) => this.statements(statements),
            Body::Module(statements) => this.module_body(statements),
            Body::Eval(program) => this.eval_code(program),
            Body::Expression(expression) => this.within(expression.span(), |this| {
                let value = this.value(expression);
                this.exit(Exit::Return, Some(value));
            }),
            Body::DefaultConstructor if is_derived => this.default_derived_constructor(),
            Body::DefaultConstructor => {}
            Body::Fields { class, is_static } => this.fields(class, is_static),
        });
        if self.code.is_reachable() {
            self.span = Span::empty(pending.span.end);
            let value = self.compute(|result| LoadUndefined { result });
            self.exit(Exit::Return, Some(value));
        }
    }

    pub(super) fn bind_parameters(&mut self, pending: &Pending<'a>) {
        let Some(parameters) = pending.parameters else { return };
        let is_simple = tree::are_simple(parameters);
        for (index, parameter) in parameters.items.iter().enumerate() {
            let variable = self.parameter_variable(parameter);
            if is_simple && variable.is_some_and(|variable| self.scopes[variable].slot.is_none()) {
                continue;
            }
            let value = Register::parameter(index as u16);
            let pattern = Pattern::from(&parameter.pattern);
            self.within(parameter.span, |this| {
                if let Some(default) = &parameter.initializer {
                    this.apply_default(value, default, pattern);
                }
                this.bind(pattern, Binding::Initialize, value, parameter.pattern.span());
            });
        }
        if let Some(rest) = &parameters.rest {
            let start = parameters.items.len() as u16;
            self.within(rest.span, |this| {
                this.bind_with((&rest.rest.argument).into(), Binding::Initialize, |this, result| {
                    this.emit(CreateRest { result, start });
                });
            });
        }
    }

    /// Makes the closures for the function declarations among these statements.
    pub(super) fn hoist_functions(&mut self, statements: &'a [Statement<'a>]) {
        for mut statement in statements {
            while let Statement::LabeledStatement(labeled) = statement {
                statement = &labeled.body;
            }
            let Statement::FunctionDeclaration(function) = statement else { continue };
            let Some(id) = &function.id else { continue };
            let create = |this: &mut Self, result| this.function_expression(result, function, Name::None);
            let is_global = self.scopes[self.scopes.eval_var_scope(self.scope)].kind == ScopeKind::TopLevel;
            self.within(id.span, |this| match this.scopes.own(this.scope, &id.name) {
                Some(variable) => this.initialize_with(variable, create),
                None if !is_global => {
                    let closure = this.temporary();
                    create(this, Destination(closure));
                    this.store_var(&id.name, closure);
                }
                None => {
                    let (name, closure) = (this.string(&id.name), this.temporary());
                    create(this, Destination(closure));
                    this.intrinsic(Destination(name), Intrinsic::DefineGlobalFunction, &[name, closure]);
                }
            });
        }
    }

    /// Where a function's declaration stands in a block, it is copied to its `var`, if it has one.
    pub(super) fn function_declaration(&mut self, function: &ast::Function) {
        let is_hoisted = self.scopes.hoisted_from_blocks.contains(&function.span.start);
        let Some(id) = function.id.as_ref().filter(|_| is_hoisted) else { return };
        let value = self.hidden(self.lookup(&id.name));
        self.store_var(&id.name, value);
    }

    pub(super) fn function_expression(
        &mut self,
        result: Destination,
        function: &'a ast::Function<'a>,
        name: Name,
    ) {
        let name = function.id.as_ref().map_or(name, |id| Name::Known(&id.name));
        let pending = self.pending(function, FunctionKind::Ordinary, function.span);
        self.named_closure(result, pending, name, "");
    }

    /// `prefix` is "get ", "set " or nothing.
    pub(super) fn method(
        &mut self,
        result: Destination,
        function: &'a ast::Function<'a>,
        name: Name,
        prefix: &str,
    ) {
        let pending = self.pending(function, FunctionKind::Method, self.span);
        self.named_closure(result, pending, name, prefix);
    }

    pub(super) fn arrow(&mut self, result: Destination, arrow: &'a ArrowFunctionExpression<'a>, name: Name) {
        let body = match arrow.body.as_expression() {
            Some(expression) => Body::Expression(expression),
            None => Body::Statements(arrow.body.as_function_body().map_or(&[], |body| &body.statements)),
        };
        let scope = self.scopes.at(arrow.span.start, ScopeKind::Arrow).unwrap_or_default();
        let resumable = Resumable::of(arrow.r#async, false);
        let pending = Pending::new("", FunctionKind::Arrow, arrow.span, scope, body);
        self.named_closure(
            result,
            Pending { parameters: Some(&arrow.params), resumable, ..pending },
            name,
            "",
        );
    }

    pub(super) fn pending(
        &self,
        function: &'a ast::Function<'a>,
        kind: FunctionKind,
        span: Span,
    ) -> Pending<'a> {
        let scope = self.scopes.at(function.span.start, ScopeKind::Function).unwrap_or_default();
        let body = Body::Statements(tree::body_of(function));
        let resumable = Resumable::of(function.r#async, function.generator);
        let kind = if resumable.is_some() { FunctionKind::Method } else { kind };
        Pending { parameters: Some(&function.params), resumable, ..Pending::new("", kind, span, scope, body) }
    }

    pub(super) fn named_closure(
        &mut self,
        result: Destination,
        mut pending: Pending<'a>,
        name: Name,
        prefix: &str,
    ) {
        match name {
            Name::Known(name) if !name.is_empty() || !prefix.is_empty() => {
                pending.name = format!("{prefix}{name}");
                pending.label = pending.name.clone();
            }
            Name::Label(span) => pending.label = self.quote(span).to_owned(),
            _ => {}
        }
        self.closure(result, pending);
        if let Name::Computed(key) = name {
            self.within(self.span, |this| {
                let prefix = this.string(prefix);
                this.perform(Intrinsic::SetFunctionName, &[result.0, key, prefix]);
            });
        }
    }

    pub(super) fn closure(&mut self, result: Destination, pending: Pending<'a>) {
        let function = FunctionIndex(self.queue.len() as u32);
        self.queue.push(pending);
        self.within(self.span, |this| {
            let context = this.current_context();
            this.emit(CreateClosure { result, context, function });
        });
    }
}
