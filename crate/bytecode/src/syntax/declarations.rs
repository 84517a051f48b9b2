//! The resolver's part for whatever declares variables: declarators, functions and classes.

use super::resolver::{Access, Resolver};
use super::scopes::{ScopeId, ScopeKind, Super, VariableId, VariableKind, names};
use super::{tree, unsupported};
use crate::{GlobalKind, Goal, Refusal};
use oxc_ast::ast::*;
use oxc_ast_visit::VisitJs;
use oxc_span::{GetSpan, Span};

impl<'a> Resolver<'a> {
    pub fn declarator(&mut self, kind: VariableDeclarationKind, declarator: &VariableDeclarator<'a>) {
        let kind = match kind {
            VariableDeclarationKind::Var => VariableKind::Var,
            VariableDeclarationKind::Let => VariableKind::Let,
            _ => VariableKind::Const,
        };
        let initialized_from = match &declarator.init {
            // Nothing can call `f` in `const f = () => f()` before it has its value.
            Some(value) if value.is_function() && declarator.id.is_binding_identifier() => value.span().start,
            _ => declarator.span.end,
        };
        self.declare_pattern(&declarator.id, kind, initialized_from);
        let Some(value) = &declarator.init else { return };
        if kind == VariableKind::Var {
            for identifier in declarator.id.get_binding_identifiers() {
                self.note(identifier.name.as_str(), identifier.span, Access::Write);
            }
        }
        self.visit_expression(value);
    }

    pub fn declare_pattern(
        &mut self,
        pattern: &BindingPattern<'a>,
        kind: VariableKind,
        initialized_from: u32,
    ) {
        for identifier in pattern.get_binding_identifiers() {
            if kind == VariableKind::Var {
                self.declare(self.scopes.var_scope(self.scope), identifier, kind);
            } else {
                self.declare_lexical(identifier, kind, initialized_from);
            }
        }
        self.visit_binding_pattern(pattern);
    }

    fn declare_lexical(&mut self, name: &BindingIdentifier, kind: VariableKind, initialized_from: u32) {
        if let Some(variable) = self.declare(self.scope, name, kind) {
            let variable = &mut self.scopes[variable];
            variable.initialized = initialized_from..self.case_end;
            if variable.kind == VariableKind::Provided {
                variable.kind = kind;
            }
        }
    }

    /// What a script's top level declares is a global, and has no variable. Nor has what `eval` gives its caller.
    fn declare(&mut self, scope: ScopeId, id: &BindingIdentifier, kind: VariableKind) -> Option<VariableId> {
        let (name, global_kind) = (
            id.name.as_str(),
            match kind {
                VariableKind::Var => GlobalKind::Var,
                VariableKind::Function => GlobalKind::Function,
                VariableKind::Const => GlobalKind::Const,
                _ => GlobalKind::Let,
            },
        );
        if self.scopes[scope].kind == ScopeKind::TopLevel {
            self.declare_global(name, global_kind);
        } else if !self.scopes.lends_vars(scope) || matches!(global_kind, GlobalKind::Let | GlobalKind::Const)
        {
            return Some(self.scopes.declare(scope, name, kind));
        } else if !self.declare_in_caller(name, global_kind) {
            self.refuse(Refusal::syntax(format!("Identifier '{name}' has already been declared"), id.span));
        }
        None
    }

    pub fn declare_global(&mut self, name: &str, kind: GlobalKind) {
        let known = self.globals.entry(name.to_owned()).or_insert(kind);
        if kind == GlobalKind::Function {
            *known = kind;
        }
    }

    pub fn function(&mut self, function: &Function<'a>) {
        let outer = self.scope;
        let declared = function.id.as_ref().filter(|_| function.is_declaration());
        if let Some(name) = declared {
            self.declare_function(name, function);
        }
        self.in_function(ScopeKind::Function, function.span.start, |this| {
            let scope = this.scope;
            this.scopes[scope].strict |= function.has_use_strict_directive();
            if declared.is_some() {
                this.scopes[scope].callable_from = this.scopes[outer].start;
            }
            this.parameters_and_body(&function.params, |this| {
                tree::body_of(function).iter().for_each(|statement| this.visit_statement(statement));
            });
            this.declare_arguments(&function.params);
            // What `Function` makes is called "anonymous", but cannot call itself so.
            let is_made = matches!(this.goal, Goal::Function { .. }) && outer == this.scopes.root;
            if let Some(name) = function.id.as_ref().filter(|_| declared.is_none() && !is_made) {
                this.scopes.declare(scope, &name.name, VariableKind::OwnName);
            }
        });
    }

    fn declare_function(&mut self, name: &BindingIdentifier<'a>, function: &Function) {
        if let Some(variable) = self.declare(self.scope, name, VariableKind::Function) {
            match self.scopes[variable].kind {
                VariableKind::Parameter => self.note(name.name.as_str(), name.span, Access::Write),
                _ => self.scopes[variable].kind = VariableKind::Function,
            }
        }
        let is_plain = !function.r#async && !function.generator;
        if is_plain && self.scopes.var_scope(self.scope) != self.scope && !self.scopes[self.scope].strict {
            self.block_functions.push((self.scope, name.name.as_str(), function.span.start));
        }
    }

    /// A `var arguments` does not hide the object, though any other declaration does.
    fn declare_arguments(&mut self, parameters: &FormalParameters) {
        let variable = self.scopes.declare(self.scope, names::ARGUMENTS, VariableKind::Implicit);
        if matches!(self.scopes[variable].kind, VariableKind::Var | VariableKind::Implicit) {
            self.scopes[variable].kind = VariableKind::Implicit;
            if !self.scopes[self.scope].strict && tree::are_simple(parameters) && !parameters.items.is_empty()
            {
                self.may_map_arguments.push(self.scope);
            }
        }
    }

    pub fn arrow(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.in_scope(ScopeKind::Arrow, arrow.span.start, |this| {
            this.scopes[this.scope].strict |= arrow.has_use_strict_directive();
            this.parameters_and_body(&arrow.params, |this| this.visit_arrow_function_body(&arrow.body));
        });
    }

    pub fn in_function(&mut self, kind: ScopeKind, start: u32, visit: impl FnOnce(&mut Self)) {
        self.in_scope(kind, start, |this| {
            for name in [names::THIS, names::NEW_TARGET, names::CALLEE] {
                this.scopes.declare(this.scope, name, VariableKind::Implicit);
            }
            visit(this);
        });
    }

    fn parameters_and_body(&mut self, parameters: &FormalParameters<'a>, body: impl FnOnce(&mut Self)) {
        let is_simple = tree::are_simple(parameters);
        self.scopes[self.scope].has_simple_parameters = is_simple;
        for parameter in &parameters.items {
            let initialized_from = if is_simple { 0 } else { parameter.span.end };
            self.declare_pattern(&parameter.pattern, VariableKind::Parameter, initialized_from);
            parameter.initializer.iter().for_each(|default| self.visit_expression(default));
        }
        if let Some(rest) = &parameters.rest {
            self.declare_pattern(&rest.rest.argument, VariableKind::Parameter, rest.span.end);
        }
        if is_simple {
            return body(self);
        }
        let mut hides_arguments = false;
        self.in_scope(ScopeKind::Body, parameters.span.end, |this| {
            body(this);
            hides_arguments = this.scopes.own(this.scope, names::ARGUMENTS).is_some();
        });
        // A `var` starts with the value of the parameter or the `arguments` that it hides.
        if hides_arguments && self.scopes[self.scope].kind != ScopeKind::Arrow {
            self.note(names::ARGUMENTS, Span::empty(parameters.span.end), Access::Read);
        }
    }

    /// A sloppy function in a block is also a `var`, unless that would clash with something (Annex B).
    pub fn hoist_block_functions(&mut self) {
        for (block, name, start) in std::mem::take(&mut self.block_functions) {
            let target = self.scopes.var_scope(block);
            if self.var_would_clash(block, name) {
                continue;
            }
            if self.scopes.lends_vars(target) {
                if !self.declare_in_caller(name, GlobalKind::BlockFunction) {
                    continue;
                }
            } else if self.scopes[target].kind == ScopeKind::TopLevel {
                let kind = *self.globals.entry(name.to_owned()).or_insert(GlobalKind::BlockFunction);
                if matches!(kind, GlobalKind::Let | GlobalKind::Const) {
                    continue;
                }
            } else {
                let variable = self.scopes.declare(target, name, VariableKind::Var);
                if self.scopes[variable].kind == VariableKind::OwnName {
                    self.scopes[variable].kind = VariableKind::Var;
                }
                self.scope = target;
                self.note(name, Span::empty(start), Access::Write);
            }
            self.scopes.hoisted_from_blocks.insert(start);
        }
    }

    fn var_would_clash(&self, block: ScopeId, name: &str) -> bool {
        let scopes = &self.scopes;
        let target = scopes.var_scope(block);
        let kind_in = |scope| scopes.own(scope, name).map(|variable| scopes[variable].kind);
        let mut between = scopes.chain(block).skip(1).take_while(|&scope| scope != target);
        between.any(|scope| kind_in(scope).is_some_and(|kind| kind != VariableKind::Caught))
            || matches!(kind_in(target), Some(VariableKind::Let | VariableKind::Const))
            || matches!(
                kind_in(scopes[block].function),
                Some(VariableKind::Parameter | VariableKind::Implicit | VariableKind::Provided)
            )
    }

    pub fn class(&mut self, class: &Class<'a>) {
        self.refuse_feature(unsupported::in_class(class), class.span);
        if let Some(name) = class.id.as_ref().filter(|_| class.is_declaration()) {
            self.declare_lexical(name, VariableKind::Let, class.span.end);
        }
        self.in_scope(ScopeKind::Block, class.span.start, |this| {
            this.scopes[this.scope].strict = true;
            if let Some(name) = &class.id {
                let variable = this.scopes.declare(this.scope, &name.name, VariableKind::OwnName);
                this.scopes[variable].initialized = closing_brace(class)..u32::MAX;
            }
            for is_static in [false, true] {
                this.scopes.declare(this.scope, names::home(is_static), VariableKind::Implicit);
            }
            class.heritage_expression().iter().for_each(|parent| this.visit_expression(parent));
            class.body.body.iter().for_each(|element| this.class_element(class, element));
            this.constructor(class);
        });
    }

    fn class_element(&mut self, class: &Class<'a>, element: &ClassElement<'a>) {
        let is_static = element.r#static() || element.is_static_block();
        match element.property_key() {
            Some(PropertyKey::PrivateIdentifier(key)) => self.keep_in_class(&names::private(&key.name)),
            Some(key) => self.visit_property_key(key),
            None => {}
        }
        match element {
            ClassElement::MethodDefinition(method) => {
                self.in_function(ScopeKind::Function, method.value.span.start, |this| {
                    this.start_member(class, is_static);
                    if method.kind.is_constructor() && class.heritage.is_some() {
                        this.scopes[this.scope].allows = Super::Call;
                    }
                });
                self.function(&method.value);
                if let PropertyKey::PrivateIdentifier(key) = &method.key {
                    self.keep_in_class(&names::private_function(tree::role(method.kind), &key.name));
                    self.keep_in_class(names::brand(is_static));
                    self.in_initializer(class, is_static, |_| {});
                }
            }
            ClassElement::PropertyDefinition(field) => {
                if field.computed {
                    self.keep_in_class(&names::saved(field.span.start));
                }
                self.in_initializer(class, is_static, |this| {
                    let needs_key = field.computed || field.key.is_private_identifier();
                    this.scopes[this.scope].reaches_out |= needs_key;
                    field.value.iter().for_each(|value| this.visit_expression(value));
                });
            }
            ClassElement::StaticBlock(block) => self.in_initializer(class, true, |this| {
                this.in_scope(ScopeKind::Body, block.span.start, |this| this.visit_statements(&block.body));
            }),
            ClassElement::AccessorProperty(_) | ClassElement::TSIndexSignature(_) => {}
        }
    }

    /// Enters the function that sets up the fields, of each instance or of the class.
    fn in_initializer(&mut self, class: &Class<'a>, is_static: bool, visit: impl FnOnce(&mut Self)) {
        if !is_static {
            self.keep_in_class(names::FIELDS);
        }
        let kind = if is_static { ScopeKind::StaticFields } else { ScopeKind::InstanceFields };
        self.in_function(kind, class.span.start, |this| {
            this.start_member(class, is_static);
            visit(this);
        });
    }

    fn start_member(&mut self, class: &Class, is_static: bool) {
        self.scopes[self.scope].is_static = is_static;
        self.scopes[self.scope].allows = Super::Property;
        self.scopes[self.scope].callable_from = closing_brace(class);
    }

    fn keep_in_class(&mut self, name: &str) {
        let variable = self.scopes.declare(self.scope, name, VariableKind::Implicit);
        self.scopes.capture(variable);
    }

    fn constructor(&mut self, class: &Class<'a>) {
        let constructor = tree::constructor_of(class);
        let span = constructor.map_or(class.span, |constructor| constructor.span);
        self.in_function(ScopeKind::Function, span.start, |this| {
            let end = Span::empty(span.end);
            this.note(names::NEW_TARGET, end, Access::Read);
            if class.heritage.is_none() {
                return;
            }
            // In a derived class, `this` is in its dead zone until `super()` returns.
            let mut statements = constructor.map_or(&[][..], tree::body_of).iter();
            let call = statements.find_map(|statement| match statement {
                Statement::ExpressionStatement(statement)
                    if statement.expression.is_super_call_expression() =>
                {
                    Some(statement.expression.span().end)
                }
                _ => None,
            });
            let receiver = this.scopes.declare(this.scope, names::THIS, VariableKind::Implicit);
            this.scopes[receiver].initialized = call.unwrap_or(u32::MAX)..u32::MAX;
            // An early return checks it too, wherever that stands.
            this.note(names::THIS, Span::empty(span.start), Access::Read);
        });
    }
}

/// A class's own name has its value before any of its methods or initializers can run.
fn closing_brace(class: &Class) -> u32 {
    class.span.end - 1
}
