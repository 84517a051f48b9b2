//! Walks the tree once to build the [`Scopes`], and refuses the syntax that is left out.
//!
//! A name can be used before it is declared, so uses are gathered first and resolved at the end.

use super::scopes::{ScopeId, ScopeKind, Scopes, Super, VariableKind, names};
use super::tree;
use crate::{
    GlobalDeclaration, GlobalKind, Goal, Language, Module, Options, Refusal, Request, RequestKind,
    ScriptKind, TemplateText, generator, provided,
};
use indexmap::IndexMap;
use oxc_ast::ast::*;
use oxc_ast_visit::{VisitJs, walk_js};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::borrow::Cow;

/// All that the generator and the runtime need to know about a text's names.
pub struct Resolved {
    pub scopes: Scopes,
    pub kind: ScriptKind,
    pub globals: Vec<GlobalDeclaration>,
    pub requests: Vec<Request>,
    pub computes_requests: bool,
    pub calls_eval: bool,
}

pub fn resolve<'a>(
    program: &Program<'a>,
    goal: Goal<'a>,
    language: Language,
    options: Options,
) -> Result<Resolved, Refusal> {
    let mut resolver = Resolver { options, goal, case_end: u32::MAX, ..Resolver::default() };
    resolver.open_root(program);
    resolver.visit_statements(&program.body);
    resolver.hoist_block_functions();
    resolver.prepare_for_evals();
    resolver.resolve_uses();
    let kind = match goal {
        Goal::Script => ScriptKind::Script,
        Goal::Module => ScriptKind::Module(resolver.finish_module(language)),
        Goal::CommonJs => ScriptKind::CommonJs(resolver.cells()),
        Goal::Eval(_) | Goal::Function { .. } => ScriptKind::Eval,
    };
    let Resolver { scopes, globals, requests, computes_requests, eval_sites, refusal, .. } = resolver;
    let globals = globals.into_iter().map(|(name, kind)| GlobalDeclaration { name, kind }).collect();
    let calls_eval = !eval_sites.is_empty();
    refusal.map_or(Ok(Resolved { scopes, kind, globals, requests, computes_requests, calls_eval }), Err)
}

#[derive(Default)]
pub(super) struct Resolver<'a> {
    options: Options,
    pub goal: Goal<'a>,
    pub scopes: Scopes,
    pub scope: ScopeId,
    pub globals: IndexMap<String, GlobalKind, FxBuildHasher>,
    /// The sloppy functions declared in blocks, and where each starts.
    pub block_functions: Vec<(ScopeId, &'a str, u32)>,
    /// The functions whose parameters alias `arguments`, should anything be able to tell.
    pub may_map_arguments: Vec<ScopeId>,
    /// The end of the `case` that the current scope is in, which a jump can enter past a `let`.
    pub case_end: u32,
    /// The scopes in which `eval(…)` stands.
    pub eval_sites: Vec<ScopeId>,
    pub module: Module,
    pub requests: Vec<Request>,
    pub computes_requests: bool,
    pub is_in_try: bool,
    uses: Vec<Use<'a>>,
    refusal: Option<Refusal>,
}

struct Use<'a> {
    name: Cow<'a, str>,
    scope: ScopeId,
    span: Span,
    access: Access,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Read,
    /// Reads from the object in the variable, without changing it or handing it on.
    Peek,
    Write,
}

impl<'a> Resolver<'a> {
    fn open_root(&mut self, program: &Program) {
        let scopes = &mut self.scopes;
        let (kind, caller) = match self.goal {
            Goal::Script => (ScopeKind::TopLevel, None),
            Goal::Module | Goal::CommonJs => (ScopeKind::Module, None),
            Goal::Eval(site) => (ScopeKind::Eval, site.and_then(|site| site.open())),
            Goal::Function { .. } => (ScopeKind::Eval, None),
        };
        let parent = match caller {
            Some((caller, site)) => scopes.inherit(caller, site),
            None => (kind == ScopeKind::Eval).then(|| scopes.add(ScopeKind::TopLevel, 0, None)),
        };
        let root = scopes.add(kind, 0, parent);
        (scopes.root, self.scope) = (root, root);
        scopes[root].strict |= program.has_use_strict_directive() || matches!(self.goal, Goal::Module);
        let (implicit, provided): (&[&str], &[&str]) = match self.goal {
            _ if caller.is_some() => (&[], &[]),
            Goal::Module => (&[names::THIS], &[provided::IMPORT_META]),
            Goal::CommonJs => (&[names::THIS, names::NEW_TARGET, names::ARGUMENTS], &provided::COMMON_JS),
            _ => (&[names::THIS], &[]),
        };
        implicit.iter().for_each(|name| _ = scopes.declare(root, name, VariableKind::Implicit));
        provided.iter().for_each(|name| _ = scopes.declare(root, name, VariableKind::Provided));
    }

    pub fn in_scope(&mut self, kind: ScopeKind, start: u32, visit: impl FnOnce(&mut Self)) {
        let outer = (self.scope, self.case_end);
        self.scope = self.scopes.add(kind, start, Some(self.scope));
        self.case_end = u32::MAX;
        visit(self);
        (self.scope, self.case_end) = outer;
    }

    pub fn note(&mut self, name: impl Into<Cow<'a, str>>, span: Span, access: Access) {
        self.uses.push(Use { name: name.into(), scope: self.scope, span, access });
    }

    pub fn refuse_feature(&mut self, feature: Option<&str>, span: Span) {
        if let Some(feature) = feature {
            self.refuse(Refusal::unsupported(feature, span));
        }
    }

    fn check_regexp(&mut self, literal: &oxc_ast::ast::RegExpLiteral) {
        let source: Vec<u16> = literal.regex.pattern.text.encode_utf16().collect();
        let flags = bailout_regexp::Flags::parse(&literal.regex.flags.to_string()).unwrap_or_default();
        if let Err(error) = bailout_regexp::check(&source, flags) {
            let message = error.message(&source, flags);
            self.refuse(Refusal::syntax(message, literal.span));
        }
    }

    pub fn refuse(&mut self, refusal: Refusal) {
        if self.refusal.as_ref().is_none_or(|first| refusal.span.start < first.span.start) {
            self.refusal = Some(refusal);
        }
    }

    fn resolve_uses(&mut self) {
        let mut uses = std::mem::take(&mut self.uses);
        uses.sort_by_key(|usage| usage.span.start);
        let mut handed_on = FxHashSet::default();
        for Use { name, scope, span, access } in uses {
            if self.scopes[self.scopes.root].kind == ScopeKind::Eval {
                self.check_eval_use(&name, scope, span);
            }
            for object in self.scopes.objects_before(scope, &name) {
                self.scopes.note_use(object, scope, span.start);
            }
            let Some(variable) = self.scopes.lookup(scope, &name) else { continue };
            self.scopes.note_use(variable, scope, span.start);
            if access == Access::Write {
                let variable = &mut self.scopes[variable];
                variable.writes.push(span.start);
                variable.is_written_from_within |= scope != variable.scope;
            }
            if access != Access::Peek && name == names::ARGUMENTS {
                handed_on.insert(variable);
            }
        }
        for function in std::mem::take(&mut self.may_map_arguments) {
            let arguments = self.scopes.own(function, names::ARGUMENTS);
            if let Some(arguments) = arguments.filter(|&arguments| self.scopes[arguments].used) {
                let may_change = handed_on.contains(&arguments) || self.scopes[function].is_seen_by_eval;
                self.map_arguments(function, may_change);
            }
        }
    }

    /// Aliasing is slow, and shows only when one side changes. Most functions change neither.
    fn map_arguments(&mut self, function: ScopeId, may_change_arguments: bool) {
        let variables = self.scopes[function].variables.values().copied();
        let parameters: Vec<_> =
            variables.filter(|&variable| self.scopes[variable].kind == VariableKind::Parameter).collect();
        if may_change_arguments || parameters.iter().any(|&variable| !self.scopes[variable].writes.is_empty())
        {
            self.scopes[function].maps_arguments = true;
            parameters.into_iter().for_each(|parameter| self.scopes.capture(parameter));
        }
    }

    fn peek(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::Identifier(identifier) => {
                self.note(identifier.name.as_str(), identifier.span, Access::Peek);
            }
            _ => self.visit_expression(expression),
        }
    }

    /// A function declaration as the branch of an `if` stands in a block of its own.
    fn branch(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::FunctionDeclaration(function) => {
                self.in_scope(ScopeKind::Block, function.span.start, |this| this.visit_statement(statement));
            }
            _ => self.visit_statement(statement),
        }
    }

    fn for_each(
        &mut self,
        span: Span,
        left: &ForStatementLeft<'a>,
        right: &Expression<'a>,
        body: &Statement<'a>,
    ) {
        let declaration = match left {
            ForStatementLeft::VariableDeclaration(declaration) => Some(declaration),
            _ => None,
        };
        let declarators = declaration.iter().flat_map(|declaration| &declaration.declarations);
        let names: Vec<_> =
            declarators.flat_map(|declarator| declarator.id.get_binding_identifiers()).collect();
        let is_lexical = declaration.is_some_and(|declaration| declaration.kind.is_lexical());
        self.in_scope(ScopeKind::LoopHead, span.start, |this| {
            for identifier in names.iter().filter(|_| is_lexical) {
                let variable = this.scopes.declare(this.scope, &identifier.name, VariableKind::Implicit);
                this.scopes[variable].initialized = 0..0;
            }
            this.visit_expression(right);
        });
        self.in_scope(ScopeKind::Block, span.start, |this| {
            for identifier in names.iter().filter(|_| !is_lexical) {
                this.note(identifier.name.as_str(), identifier.span, Access::Write);
            }
            this.visit_for_statement_left(left);
            this.visit_statement(body);
        });
    }
}

impl<'a> VisitJs<'a> for Resolver<'a> {
    fn visit_await_expression(&mut self, expression: &AwaitExpression<'a>) {
        self.note_await();
        self.visit_expression(&expression.argument);
    }

    fn visit_module_declaration(&mut self, declaration: &ModuleDeclaration<'a>) {
        self.module_declaration(declaration);
    }

    fn visit_import_meta(&mut self, meta: &ImportMeta) {
        self.note(provided::IMPORT_META, meta.span, Access::Read);
    }

    fn visit_import_expression(&mut self, call: &ImportExpression<'a>) {
        self.refuse_phase(call.phase, call.span);
        self.request_by_call(Some(&call.source), RequestKind::ImportCall);
        walk_js::walk_import_expression(self, call);
    }

    fn visit_with_statement(&mut self, statement: &WithStatement<'a>) {
        self.with(statement);
    }

    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        self.in_scope(ScopeKind::Block, block.span.start, |this| this.visit_statements(&block.body));
    }

    fn visit_if_statement(&mut self, mut statement: &IfStatement<'a>) {
        loop {
            self.visit_expression(&statement.test);
            self.branch(&statement.consequent);
            match &statement.alternate {
                Some(Statement::IfStatement(next)) => statement = next,
                Some(last) => return self.branch(last),
                None => return,
            }
        }
    }

    fn visit_for_statement(&mut self, statement: &ForStatement<'a>) {
        self.in_scope(ScopeKind::Block, statement.span.start, |this| {
            walk_js::walk_for_statement(this, statement)
        });
    }

    fn visit_for_in_statement(&mut self, statement: &ForInStatement<'a>) {
        self.for_each(statement.span, &statement.left, &statement.right, &statement.body);
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        if statement.r#await {
            self.note_await();
        }
        self.for_each(statement.span, &statement.left, &statement.right, &statement.body);
    }

    fn visit_switch_statement(&mut self, statement: &SwitchStatement<'a>) {
        self.visit_expression(&statement.discriminant);
        self.in_scope(ScopeKind::Block, statement.span.start, |this| {
            for case in &statement.cases {
                this.case_end = case.span.end;
                this.visit_switch_case(case);
            }
        });
    }

    fn visit_try_statement(&mut self, statement: &TryStatement<'a>) {
        let outer = self.is_in_try;
        self.is_in_try |= statement.handler.is_some();
        self.visit_block_statement(&statement.block);
        self.is_in_try = outer;
        statement.handler.iter().for_each(|clause| self.visit_catch_clause(clause));
        statement.finalizer.iter().for_each(|block| self.visit_block_statement(block));
    }

    fn visit_catch_clause(&mut self, clause: &CatchClause<'a>) {
        self.in_scope(ScopeKind::Block, clause.span.start, |this| {
            if let Some(CatchParameter { pattern, .. }) = &clause.param {
                let kind =
                    if pattern.is_binding_identifier() { VariableKind::Caught } else { VariableKind::Let };
                this.declare_pattern(pattern, kind, pattern.span().end);
            }
            this.visit_block_statement(&clause.body);
        });
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        self.refuse_feature(declaration.kind.is_using().then_some("`using` declarations"), declaration.span);
        for declarator in &declaration.declarations {
            self.declarator(declaration.kind, declarator);
        }
    }

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        self.function(function);
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.arrow(arrow);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        self.class(class);
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        match expression {
            Expression::RegExpLiteral(literal) => self.check_regexp(literal),
            Expression::StaticMemberExpression(member) if member.property.name == "length" => {
                self.peek(&member.object);
            }
            Expression::ComputedMemberExpression(member) => {
                self.peek(&member.object);
                self.visit_expression(&member.expression);
            }
            _ => walk_js::walk_expression(self, expression),
        }
    }

    fn visit_binary_expression(&mut self, mut binary: &BinaryExpression<'a>) {
        self.visit_expression(&binary.right);
        while let Expression::BinaryExpression(left) = &binary.left {
            binary = left;
            self.visit_expression(&binary.right);
        }
        self.visit_expression(&binary.left);
    }

    fn visit_logical_expression(&mut self, mut logical: &LogicalExpression<'a>) {
        self.visit_expression(&logical.right);
        while let Expression::LogicalExpression(left) = &logical.left {
            logical = left;
            self.visit_expression(&logical.right);
        }
        self.visit_expression(&logical.left);
    }

    fn visit_identifier_reference(&mut self, identifier: &IdentifierReference<'a>) {
        self.note(identifier.name.as_str(), identifier.span, Access::Read);
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(identifier) => {
                self.note(identifier.name.as_str(), identifier.span, Access::Write);
            }
            SimpleAssignmentTarget::StaticMemberExpression(member) => {
                if let Expression::ThisExpression(_) = member.object {
                    let function = self.scopes[self.scope].function;
                    self.scopes[function].properties_of_this.insert(member.property.name.to_string());
                }
                self.visit_expression(&member.object);
            }
            _ => walk_js::walk_simple_assignment_target(self, target),
        }
    }

    fn visit_assignment_target_property_identifier(
        &mut self,
        property: &AssignmentTargetPropertyIdentifier<'a>,
    ) {
        self.note(property.binding.name.as_str(), property.binding.span, Access::Write);
        property.init.iter().for_each(|default| self.visit_expression(default));
    }

    fn visit_this_expression(&mut self, this: &ThisExpression) {
        self.note(names::THIS, this.span, Access::Read);
    }

    fn visit_new_target(&mut self, new_target: &NewTarget) {
        self.note(names::NEW_TARGET, new_target.span, Access::Read);
    }

    fn visit_private_identifier(&mut self, identifier: &PrivateIdentifier<'a>) {
        self.note(names::private(&identifier.name), identifier.span, Access::Read);
    }

    /// Only `super.x` comes here, since a call deals with its own `super`.
    fn visit_super(&mut self, keyword: &oxc_ast::ast::Super) {
        self.check_super(Super::Property, keyword.span);
        self.note(names::THIS, keyword.span, Access::Read);
        if let Some(home) = self.scopes.home(self.scope) {
            self.scopes.note_use(home, self.scope, keyword.span.start);
        }
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        match (&call.callee, call.arguments.as_slice()) {
            (Expression::Super(keyword), _) => {
                self.check_super(Super::Call, keyword.span);
                self.note(names::THIS, keyword.span, Access::Write);
                self.note(names::NEW_TARGET, keyword.span, Access::Read);
                self.note(names::CALLEE, keyword.span, Access::Read);
            }
            (Expression::Identifier(callee), arguments) => {
                if tree::is_direct_eval(call) {
                    self.eval_sites.push(self.scope);
                } else if callee.name == "require" {
                    self.request_by_call(
                        arguments.first().and_then(Argument::as_expression),
                        RequestKind::Require,
                    );
                }
                self.visit_identifier_reference(callee);
            }
            (Expression::StaticMemberExpression(callee), [receiver, Argument::Identifier(list)])
                if callee.property.name == "apply" =>
            {
                self.visit_expression(&callee.object);
                self.visit_argument(receiver);
                return self.note(list.name.as_str(), list.span, Access::Peek);
            }
            (callee, _) => self.visit_expression(callee),
        }
        self.visit_arguments(&call.arguments);
    }

    fn visit_object_expression(&mut self, object: &ObjectExpression<'a>) {
        if !tree::has_methods(object) {
            return walk_js::walk_object_expression(self, object);
        }
        self.in_scope(ScopeKind::Block, object.span.start, |this| {
            this.scopes.declare(this.scope, names::home(false), VariableKind::Implicit);
            let properties = object.properties.iter().filter_map(ObjectPropertyKind::as_property);
            for method in properties.filter(|property| tree::is_method(property)) {
                this.in_function(ScopeKind::Function, method.value.span().start, |this| {
                    this.scopes[this.scope].allows = Super::Property;
                });
            }
            walk_js::walk_object_expression(this, object);
        });
    }

    /// A template gives its tag the same object every time, so the top level makes and keeps it.
    fn visit_tagged_template_expression(&mut self, tagged: &TaggedTemplateExpression<'a>) {
        let name = names::saved(tagged.quasi.span.start);
        self.scopes.declare(self.scopes.root, &name, VariableKind::Implicit);
        self.note(name, tagged.quasi.span, Access::Read);
        let texts = tagged.quasi.quasis.iter().map(|element| TemplateText {
            cooked: tree::cooked(element),
            raw: element.value.raw.encode_utf16().collect(),
        });
        self.scopes.templates.push((tagged.quasi.span.start, texts.collect()));
        walk_js::walk_tagged_template_expression(self, tagged);
    }

    fn visit_v8_intrinsic_expression(&mut self, call: &V8IntrinsicExpression<'a>) {
        if let Err(refusal) = generator::check_native(call, self.options) {
            self.refuse(refusal);
        }
        self.visit_arguments(&call.arguments);
    }
}
