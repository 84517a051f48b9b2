//! Scopes and their variables: which are captured, and where a dead-zone check can fail.
//!
//! `this`, `new.target`, private names and the like are variables too, under names that no program
//! can write, so closures capture them as they do any other.

use crate::TemplateText;
use indexmap::{IndexMap, IndexSet};
use oxc_span::Span;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::ops::{Index, IndexMut, Range};

/// The variables that the language declares by itself.
pub mod names {
    pub const THIS: &str = "this";
    pub const NEW_TARGET: &str = "new.target";
    pub const ARGUMENTS: &str = "arguments";
    /// A constructor itself, whose prototype `super()` calls.
    pub const CALLEE: &str = "(callee)";
    /// The function that gives an instance its fields.
    pub const FIELDS: &str = "(fields)";
    /// The object of a `with`, or the one for the `var`s that `eval` adds to a function.
    pub const OBJECT: &str = "(scope object)";
    pub const DEFAULT_EXPORT: &str = "(default export)";
    /// Those that every function but an arrow has.
    pub const OF_FUNCTION: [&str; 4] = [THIS, NEW_TARGET, CALLEE, ARGUMENTS];

    /// Whether no identifier is spelled like this.
    pub fn is_hidden(name: &str) -> bool {
        name == THIS || name.contains(['(', '#', '.'])
    }

    /// The object that methods are defined on, above which `super.x` looks.
    pub fn home(is_static: bool) -> &'static str {
        if is_static { "(static home)" } else { "(home)" }
    }

    /// The private symbol that marks the objects which have a class's private methods.
    pub fn brand(is_static: bool) -> &'static str {
        if is_static { "(static brand)" } else { "(brand)" }
    }

    /// A field's symbol, or the brand of a method or an accessor.
    pub fn private(name: &str) -> String {
        format!("#{name}")
    }

    /// The function behind a private name, whose role is "method", "get" or "set".
    pub fn private_function(role: &str, name: &str) -> String {
        format!("{role} #{name}")
    }

    /// A value that is made once and used later: a field's computed key, or a template object.
    pub fn saved(position: u32) -> String {
        format!("(saved {position})")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScopeId(u32);

impl ScopeId {
    pub fn number(self) -> u32 {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(u32);

#[derive(Default)]
pub struct Scopes {
    scopes: Vec<Scope>,
    variables: Vec<Variable>,
    by_position: FxHashMap<(u32, ScopeKind), ScopeId>,
    /// Where the functions start that are declared in a block and are also a `var` (Annex B).
    pub hoisted_from_blocks: FxHashSet<u32>,
    /// The outermost scope of this text. For `eval` code, those of its caller stand around it.
    pub root: ScopeId,
    /// Whether any scope has a [`names::OBJECT`].
    pub has_objects: bool,
    /// The `var`s that this `eval` code adds to the function that called it.
    pub added_vars: IndexSet<String, FxBuildHasher>,
    /// The text of each tagged template, by where the template starts.
    pub templates: Vec<(u32, Vec<TemplateText>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    /// Of a script, whose declarations are globals.
    TopLevel,
    /// The top level of an ES or CommonJS module, whose captured variables are cells.
    Module,
    Eval,
    Function,
    Arrow,
    InstanceFields,
    StaticFields,
    /// The `var`s of a static block, or of a function whose parameters have expressions.
    Body,
    Block,
    /// What a for-in or for-of loops over, which sees the loop's variables in their dead zone.
    LoopHead,
    With,
}

impl ScopeKind {
    pub fn holds_vars(self) -> bool {
        !matches!(self, ScopeKind::Block | ScopeKind::LoopHead | ScopeKind::With)
    }
}

/// What a function may do with `super`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Super {
    Nothing,
    Property,
    Call,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The outermost scope of the same function.
    pub function: ScopeId,
    pub start: u32,
    pub strict: bool,
    pub variables: IndexMap<String, VariableId, FxBuildHasher>,
    /// The size of its context. Without captured variables it has none.
    pub slots: u32,
    /// For a function: the point in the enclosing function from which it can be called.
    pub callable_from: u32,
    /// For a function: whether it reads or writes variables of enclosing functions.
    pub reaches_out: bool,
    /// For a method: whether `super` starts from the class rather than from its prototype.
    pub is_static: bool,
    pub allows: Super,
    pub has_simple_parameters: bool,
    pub is_seen_by_eval: bool,
    /// For a function: whether its parameters and `arguments` must alias each other.
    pub maps_arguments: bool,
    /// For a function: the names in its assignments to `this.name`.
    pub properties_of_this: FxHashSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Parameter,
    Var,
    /// Declared by a function declaration, so it has its value on entry to its scope.
    Function,
    Let,
    Const,
    /// A catch clause's plain parameter, which a `var` of the same name may pass through.
    Caught,
    /// A function expression's name for itself.
    OwnName,
    /// Exists only if it is used.
    Implicit,
    /// Another module's variable.
    Import,
    /// The runtime gives it its value, as it does `require`.
    Provided,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub kind: VariableKind,
    pub scope: ScopeId,
    /// The part of the source in which it is certain to have its value.
    pub initialized: Range<u32>,
    /// Where it is assigned to, in order. The initializer of a let or a const does not count.
    pub writes: Vec<u32>,
    /// Whether one of those stands in an inner scope, where it may run often.
    pub is_written_from_within: bool,
    pub used: bool,
    /// Whether some use checks for the dead zone.
    pub needs_hole: bool,
    /// Its place in the scope's context, if it is captured. A cell has no place, and always 0.
    pub slot: Option<u32>,
}

impl Variable {
    pub fn is_written_in(&self, span: Span) -> bool {
        let first = self.writes.partition_point(|&write| write < span.start);
        self.writes.get(first).is_some_and(|&write| write < span.end)
    }

    pub fn exists(&self) -> bool {
        use VariableKind::*;
        self.used || !matches!(self.kind, Implicit | OwnName | Import | Provided)
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.kind, VariableKind::Const | VariableKind::OwnName | VariableKind::Import)
    }
}

impl Scopes {
    pub const TOP_LEVEL: ScopeId = ScopeId(0);

    pub fn at(&self, start: u32, kind: ScopeKind) -> Option<ScopeId> {
        self.by_position.get(&(start, kind)).copied()
    }

    /// Of scopes and variables together.
    pub fn count(&self) -> usize {
        self.scopes.len() + self.variables.len()
    }

    pub fn numbered(&self, number: u32) -> Option<ScopeId> {
        ((number as usize) < self.scopes.len()).then_some(ScopeId(number))
    }

    pub fn is_cell(&self, variable: VariableId) -> bool {
        self[variable].slot.is_some() && self[self[variable].scope].kind == ScopeKind::Module
    }

    /// The scope itself, then those around it.
    pub fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// What a name means in a scope. A global has no variable.
    pub fn lookup(&self, scope: ScopeId, name: &str) -> Option<VariableId> {
        self.chain(scope).find_map(|scope| self.own(scope, name))
    }

    pub fn own(&self, scope: ScopeId, name: &str) -> Option<VariableId> {
        self[scope].variables.get(name).copied()
    }

    /// The scope that a `var` written in this one belongs to.
    pub fn var_scope(&self, scope: ScopeId) -> ScopeId {
        self.chain(scope).find(|&scope| self[scope].kind.holds_vars()).unwrap_or(Self::TOP_LEVEL)
    }

    /// The nearest function that is not an arrow.
    pub fn receiver_scope(&self, scope: ScopeId) -> ScopeId {
        self.lookup(scope, names::THIS).map_or(Self::TOP_LEVEL, |this| self[this].scope)
    }

    /// A variable of the class or the object literal that the method around `scope` belongs to.
    pub fn of_owner(&self, scope: ScopeId, name: &str) -> Option<VariableId> {
        self.own(self[self.receiver_scope(scope)].parent?, name)
    }

    pub fn home(&self, scope: ScopeId) -> Option<VariableId> {
        self.of_owner(scope, names::home(self[self.receiver_scope(scope)].is_static))
    }

    /// Whether a use at this place can run before the variable has its value. Inside a closure,
    /// what counts is when the closure can first be called.
    pub fn may_be_uninitialized(&self, variable: VariableId, scope: ScopeId, position: u32) -> bool {
        let owner = self[self[variable].scope].function;
        let functions = self.chain(scope).take_while(|&scope| self[scope].function != owner);
        let position = functions.last().map_or(position, |outermost| self[outermost].callable_from);
        !self[variable].initialized.contains(&position)
    }

    /// Finds or makes the scope of this kind that starts at `start`.
    pub(super) fn add(&mut self, kind: ScopeKind, start: u32, parent: Option<ScopeId>) -> ScopeId {
        if let Some(known) = self.at(start, kind) {
            return known;
        }
        let id = self.add_unlisted(kind, start, parent);
        self.by_position.insert((start, kind), id);
        id
    }

    pub(super) fn add_unlisted(&mut self, kind: ScopeKind, start: u32, parent: Option<ScopeId>) -> ScopeId {
        let id = ScopeId(self.scopes.len() as u32);
        let is_inner = kind == ScopeKind::Body || !kind.holds_vars();
        self.scopes.push(Scope {
            kind,
            parent,
            function: parent.filter(|_| is_inner).map_or(id, |parent| self[parent].function),
            start,
            strict: parent.is_some_and(|parent| self[parent].strict),
            variables: IndexMap::default(),
            slots: 0,
            callable_from: start,
            reaches_out: false,
            is_static: false,
            allows: Super::Nothing,
            has_simple_parameters: true,
            is_seen_by_eval: false,
            maps_arguments: false,
            properties_of_this: FxHashSet::default(),
        });
        id
    }

    /// Finds or makes a variable.
    pub(super) fn declare(&mut self, scope: ScopeId, name: &str, kind: VariableKind) -> VariableId {
        if let Some(known) = self.own(scope, name) {
            return known;
        }
        let id = VariableId(self.variables.len() as u32);
        self.variables.push(Variable {
            name: name.to_owned(),
            kind,
            scope,
            initialized: 0..u32::MAX,
            writes: Vec::new(),
            is_written_from_within: false,
            used: false,
            needs_hole: false,
            slot: None,
        });
        self[scope].variables.insert(name.to_owned(), id);
        id
    }

    pub(super) fn note_use(&mut self, variable: VariableId, scope: ScopeId, position: u32) {
        self[variable].used = true;
        self[variable].needs_hole |= self.may_be_uninitialized(variable, scope, position);
        let function = self[scope].function;
        let is_outer = function != self[self[variable].scope].function;
        if is_outer || matches!(self[variable].kind, VariableKind::Import | VariableKind::Provided) {
            self.capture(variable);
            self[function].reaches_out |= !self.is_cell(variable);
        }
    }

    pub(super) fn capture(&mut self, variable: VariableId) {
        if self[variable].slot.is_none() {
            let scope = self[variable].scope;
            self[variable].used = true;
            self[variable].slot = Some(self[scope].slots);
            self[scope].slots += u32::from(self[scope].kind != ScopeKind::Module);
        }
    }
}

impl Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}

impl IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.0 as usize]
    }
}

impl Index<VariableId> for Scopes {
    type Output = Variable;

    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }
}

impl IndexMut<VariableId> for Scopes {
    fn index_mut(&mut self, id: VariableId) -> &mut Variable {
        &mut self.variables[id.0 as usize]
    }
}
