//! The resolver's part for `with` and `eval`, which can change what a name means while the program runs.
//!
//! Such a scope keeps an object in a hidden variable: that of the `with`, or one for the `var`s that
//! `eval` may add. A name is looked for in these objects first, on the way to its own variable.
//!
//! Code for a direct `eval` is compiled like an arrow function that stands at the call. Nobody knows
//! what it will use, so every variable that it can see is captured.

use super::resolver::Resolver;
use super::scopes::{ScopeId, ScopeKind, Scopes, Super, Variable, VariableId, VariableKind, names};
use crate::{GlobalKind, Refusal};
use oxc_ast::ast::WithStatement;
use oxc_ast_visit::VisitJs;
use oxc_span::Span;

impl Scopes {
    /// The variables whose objects may have this name, innermost first.
    pub fn objects_before(&self, scope: ScopeId, name: &str) -> Vec<VariableId> {
        let mut objects = Vec::new();
        if !self.has_objects || names::is_hidden(name) {
            return objects;
        }
        for scope in self.chain(scope) {
            let own = self.own(scope, name);
            // A function's name for itself stands outside its `var`s.
            if own.is_none_or(|own| self[own].kind == VariableKind::OwnName) {
                objects.extend(self.own(scope, names::OBJECT));
            }
            if own.is_some() {
                break;
            }
        }
        objects
    }

    /// Whether it is that of sloppy `eval` code, whose `var`s belong to the caller.
    pub fn lends_vars(&self, scope: ScopeId) -> bool {
        self[scope].kind == ScopeKind::Eval && !self[scope].strict
    }

    /// Where the `var`s of sloppy `eval` code go that is called in this scope.
    pub fn eval_var_scope(&self, scope: ScopeId) -> ScopeId {
        let is_target = |&scope: &ScopeId| self[scope].kind.holds_vars() && !self.lends_vars(scope);
        self.chain(scope).find(is_target).unwrap_or(Self::TOP_LEVEL)
    }

    /// The scope's own variable that a `var` of this name would be.
    pub fn own_var(&self, scope: ScopeId, name: &str) -> Option<VariableId> {
        self.own(scope, name).filter(|&variable| self[variable].kind != VariableKind::OwnName)
    }

    /// Copies the scopes around a call of `eval`, and gives the innermost. Positions in them mean nothing now.
    pub(super) fn inherit(&mut self, caller: &Scopes, site: ScopeId) -> Option<ScopeId> {
        let mut parent = None;
        for original in caller.chain(site).collect::<Vec<_>>().into_iter().rev().map(|scope| &caller[scope]) {
            let scope = self.add_unlisted(original.kind, 0, parent);
            let copy = &mut self[scope];
            (copy.strict, copy.slots, copy.is_static) = (original.strict, original.slots, original.is_static);
            (copy.allows, copy.has_simple_parameters) = (original.allows, original.has_simple_parameters);
            for original in original.variables.values().map(|&variable| &caller[variable]) {
                if original.slot.is_some() {
                    let variable = self.declare(scope, &original.name, original.kind);
                    let initialized = if original.initialized == (0..u32::MAX) { 0..u32::MAX } else { 0..0 };
                    self[variable] = Variable { scope, initialized, ..original.clone() };
                }
            }
            parent = Some(scope);
        }
        self.has_objects = caller.has_objects;
        parent
    }

    fn declare_object(&mut self, scope: ScopeId) -> VariableId {
        self.has_objects = true;
        self.declare(scope, names::OBJECT, VariableKind::Const)
    }
}

impl<'a> Resolver<'a> {
    pub fn with(&mut self, statement: &WithStatement<'a>) {
        self.visit_expression(&statement.object);
        self.in_scope(ScopeKind::With, statement.span.start, |this| {
            this.scopes.declare_object(this.scope);
            this.visit_statement(&statement.body);
        });
    }

    /// Makes room for what each direct `eval` may declare, and captures what it may use.
    pub fn prepare_for_evals(&mut self) {
        for &site in &self.eval_sites {
            let target = self.scopes.eval_var_scope(site);
            if !self.scopes[site].strict && self.scopes[target].kind != ScopeKind::TopLevel {
                self.scopes.declare_object(target);
            }
        }
        for site in self.eval_sites.clone() {
            for scope in self.scopes.chain(site).collect::<Vec<_>>() {
                // A large function may hold many calls.
                let is_first_look = !std::mem::replace(&mut self.scopes[scope].is_seen_by_eval, true);
                let variables = match is_first_look {
                    true => Vec::from_iter(self.scopes[scope].variables.values().copied()),
                    false => {
                        names::OF_FUNCTION.iter().filter_map(|name| self.scopes.own(scope, name)).collect()
                    }
                };
                variables.into_iter().for_each(|variable| self.expose(variable, site));
            }
        }
    }

    fn expose(&mut self, variable: VariableId, site: ScopeId) {
        let Variable { name, kind, .. } = &self.scopes[variable];
        let is_implicit = *kind == VariableKind::Implicit && names::OF_FUNCTION.contains(&name.as_str());
        if is_implicit && self.scopes.lookup(site, name) != Some(variable) {
            return;
        }
        self.scopes.capture(variable);
        let variable = &mut self.scopes[variable];
        variable.is_written_from_within = true;
        if variable.name == names::THIS || !names::is_hidden(&variable.name) {
            variable.writes.push(0);
        }
    }

    /// A `var` or a function of sloppy `eval` code. Gives whether nothing on the way to its scope is in the way.
    pub fn declare_in_caller(&mut self, name: &str, kind: GlobalKind) -> bool {
        let (root, scopes) = (self.scopes.root, &self.scopes);
        let target = scopes.eval_var_scope(root);
        let kind_in = |scope| scopes.own(scope, name).map(|variable| scopes[variable].kind);
        let between = scopes.chain(root).skip(1).take_while(|&scope| scope != target);
        let clashes = between.filter_map(kind_in).any(|kind| kind != VariableKind::Caught)
            || match kind_in(target) {
                Some(VariableKind::Let | VariableKind::Const) => true,
                // The call stands among the parameters then.
                Some(VariableKind::Parameter | VariableKind::Implicit) => {
                    !scopes[target].has_simple_parameters
                }
                _ => false,
            };
        if clashes {
            return false;
        }
        if scopes[target].kind == ScopeKind::TopLevel {
            self.declare_global(name, kind);
            return true;
        }
        match scopes.own_var(target, name) {
            Some(variable) => self.scopes.note_use(variable, root, 0),
            None => _ = self.scopes.added_vars.insert(name.to_owned()),
        }
        self.scopes[root].reaches_out = true;
        true
    }

    /// The parser does not know what stands around `eval` code, so these checks are made here.
    pub fn check_super(&mut self, needed: Super, keyword: Span) {
        if self.scopes[self.scopes.receiver_scope(self.scope)].allows < needed {
            self.refuse(Refusal::syntax("'super' keyword unexpected here", keyword));
        }
    }

    pub fn check_eval_use(&mut self, name: &str, scope: ScopeId, span: Span) {
        let is_declared = self.scopes.lookup(scope, name).is_some();
        let receiver = self.scopes[self.scopes.receiver_scope(scope)].kind;
        let message = match name {
            names::NEW_TARGET if !is_declared => "new.target expression is not allowed here".to_owned(),
            names::ARGUMENTS if matches!(receiver, ScopeKind::InstanceFields | ScopeKind::StaticFields) => {
                "'arguments' is not allowed in class field initializer or static initialization block"
                    .to_owned()
            }
            _ if name.starts_with('#') && !is_declared => {
                format!("Private field '{name}' must be declared in an enclosing class")
            }
            _ => return,
        };
        self.refuse(Refusal::syntax(message, span));
    }
}

/// Whether the parser's complaint is one that [`Resolver`] makes itself in `eval` code.
pub fn depends_on_caller(message: &str) -> bool {
    ["Unexpected new.target", "'super' can only", "Super calls", "Private identifier '#", "Private field '#"]
        .iter()
        .any(|start| message.starts_with(start))
}
