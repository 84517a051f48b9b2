//! Scopes and variables: in a register, in a context if a closure captures them, or in a cell if they
//! are global or stand at a module's top level.

use super::Generator;
use crate::Instruction::*;
use crate::syntax::{ScopeId, ScopeKind, VariableId, VariableKind, names};
use crate::{ConstantIndex, Destination, Intrinsic, Register};
use oxc_span::Span;

const CONTEXT: &str = "(context)";

impl Generator<'_, '_> {
    /// Runs `generate` inside the scope that the resolver made for this part of the source.
    pub(super) fn in_scope(&mut self, kind: ScopeKind, start: u32, generate: impl FnOnce(&mut Self)) {
        let (outer, contexts, mark) = (self.scope, self.contexts.len(), self.next_register);
        if let Some(scope) = self.scopes.at(start, kind) {
            self.scope = scope;
            self.allocate_variables();
            self.create_context();
            self.prepare_variables();
        }
        generate(self);
        self.scope = outer;
        self.contexts.truncate(contexts);
        self.release(mark);
    }

    /// Gives a register to each variable of the scope that is not captured and has none yet.
    pub(super) fn allocate_variables(&mut self) {
        let scopes = self.scopes;
        for &variable in scopes[self.scope].variables.values() {
            let is_placed = scopes[variable].slot.is_some() || self.homes.contains_key(&variable);
            if scopes[variable].exists() && !is_placed {
                let register = self.temporary();
                self.place_variable(variable, register);
            }
        }
        if scopes[self.scope].slots > 0 {
            let context = self.temporary();
            let local = self.add_local(CONTEXT, context);
            let mut names = vec![String::new(); scopes[self.scope].slots as usize];
            for variable in scopes[self.scope].variables.values().map(|&variable| &scopes[variable]) {
                if let Some(name) = variable.slot.and_then(|slot| names.get_mut(slot as usize)) {
                    name.clone_from(&variable.name);
                }
            }
            self.locals[local].captured = names;
            self.contexts.push((self.scope, context));
        }
    }

    pub(super) fn place_variable(&mut self, variable: VariableId, register: Register) {
        let local = self.add_local(&self.scopes[variable].name, register);
        self.homes.insert(variable, local);
        self.occupants.insert(register, variable);
    }

    pub(super) fn create_context(&mut self) {
        if let Some(context) = self.own_context() {
            self.within(self.span, |this| this.new_context(Destination(context)));
        }
    }

    fn own_context(&self) -> Option<Register> {
        self.contexts.last().filter(|(scope, _)| *scope == self.scope).map(|&(_, context)| context)
    }

    fn new_context(&mut self, result: Destination) {
        let slots = u16::try_from(self.scopes[self.scope].slots).unwrap_or_else(|_| {
            self.refuse("Closures capture more than the limit of 65,535 variables of one scope");
            0
        });
        let parent = match self.contexts[..] {
            [.., (_, parent), _] => parent,
            _ => self.outer_context(),
        };
        self.emit(CreateContext { result, parent, slots });
    }

    /// Gives a loop's next iteration its own copy of the variables that closures capture.
    pub(super) fn renew_context(&mut self) {
        let Some(context) = self.own_context() else { return };
        self.within(self.span, |this| {
            let (copy, value) = (this.temporary(), this.temporary());
            this.new_context(Destination(copy));
            for slot in 0..this.scopes[this.scope].slots as u16 {
                this.emit(GetScoped {
                    result: Destination(value),
                    context,
                    depth: 0,
                    slot,
                    immutable: false,
                });
                this.emit(SetScoped { context: copy, depth: 0, slot, value });
            }
            this.copy(Destination(context), copy);
        });
    }

    /// Puts the hole where a check will look for it, and the first value in each `var`.
    pub(super) fn prepare_variables(&mut self) {
        let scopes = self.scopes;
        let scope = &scopes[self.scope];
        for (name, &variable) in &scope.variables {
            let register = self.register_of(variable);
            if let Some(register) = register.filter(|_| scopes[variable].needs_hole) {
                self.emit(LoadHole { result: Destination(register) });
            }
            // A function's own registers hold undefined on entry.
            let is_undefined = register.is_some() && scope.function == self.scope;
            if name == names::OBJECT && scope.kind != ScopeKind::With {
                self.initialize_with(variable, |this, result| {
                    this.intrinsic(result, Intrinsic::CreateScopeObject, &[]);
                });
            } else if scopes[variable].kind == VariableKind::Var && !is_undefined && !scopes.is_cell(variable)
            {
                let hidden = scopes.own(scope.function, name).filter(|&hidden| {
                    hidden != variable
                        && matches!(scopes[hidden].kind, VariableKind::Parameter | VariableKind::Implicit)
                });
                self.initialize_with(variable, |this, result| match hidden {
                    Some(parameter) => this.read(result, parameter),
                    None => this.emit(LoadUndefined { result }),
                });
            }
        }
    }

    pub(super) fn load_outer_context(&mut self) {
        let context = self.named_register(CONTEXT);
        self.emit(LoadContext { result: Destination(context) });
        self.outer_context = Some(context);
    }

    /// A function that only hands its context on keeps no register for it.
    fn outer_context(&mut self) -> Register {
        self.outer_context.unwrap_or_else(|| self.compute(|result| LoadContext { result }))
    }

    /// The context for a closure made here.
    pub(super) fn current_context(&mut self) -> Register {
        match self.contexts.last() {
            Some(&(_, context)) => context,
            None => self.outer_context(),
        }
    }

    /// A context register, and how far up from it the context of a scope is.
    fn context_of(&mut self, scope: ScopeId) -> (Register, u16) {
        if let Some(&(_, context)) = self.contexts.iter().rfind(|(open, _)| *open == scope) {
            return (context, 0);
        }
        let scopes = self.scopes;
        let between = scopes.chain(scopes[self.scope].function).skip(1).take_while(|&outer| outer != scope);
        (self.outer_context(), between.filter(|&outer| scopes[outer].slots > 0).count() as u16)
    }

    pub(super) fn lookup(&self, name: &str) -> Option<VariableId> {
        self.scopes.lookup(self.scope, name)
    }

    pub(super) fn register_of(&self, variable: VariableId) -> Option<Register> {
        self.homes.get(&variable).map(|&local| self.locals[local].register)
    }

    /// The register of the variable that a name is sure to mean.
    fn register_of_name(&self, name: &str) -> Option<(VariableId, Register)> {
        let variable = self.lookup(name).filter(|_| !self.is_dynamic(name))?;
        Some((variable, self.register_of(variable)?))
    }

    fn cell_of(&mut self, variable: VariableId) -> Option<ConstantIndex> {
        self.scopes.is_cell(variable).then(|| self.code.cell(&self.scopes[variable].name))
    }

    /// The instructions for a cell look for the hole themselves.
    fn needs_check(&self, variable: VariableId, position: u32) -> bool {
        !self.scopes.is_cell(variable) && self.scopes.may_be_uninitialized(variable, self.scope, position)
    }

    /// Reads a variable without looking for the hole.
    pub(super) fn read(&mut self, result: Destination, variable: VariableId) {
        if let Some(register) = self.register_of(variable) {
            return self.copy(result, register);
        }
        if let Some(name) = self.cell_of(variable) {
            return self.emit(GetGlobal { result, name, inside_typeof: false });
        }
        let details = &self.scopes[variable];
        let is_mapped = details.kind == VariableKind::Parameter && self.scopes[details.scope].maps_arguments;
        let immutable =
            !is_mapped && (details.is_constant() || details.writes.is_empty() || details.name == names::THIS);
        let slot = details.slot.unwrap_or_default() as u16;
        self.within(self.span, |this| {
            let (context, depth) = this.context_of(details.scope);
            this.emit(GetScoped { result, context, depth, slot, immutable });
        });
    }

    /// Reads a variable that the compiler declared, into a new temporary unless it has a register.
    pub(super) fn hidden(&mut self, variable: Option<VariableId>) -> Register {
        let Some(variable) = variable else { return self.compute(|result| LoadUndefined { result }) };
        self.register_of(variable).unwrap_or_else(|| {
            let register = self.temporary();
            self.read(Destination(register), variable);
            register
        })
    }

    /// The register that a name stands for, if it has one, after any check of its dead zone.
    pub(super) fn named_value(&mut self, name: &str, span: Span) -> Option<Register> {
        let (variable, register) = self.register_of_name(name)?;
        self.at(span, |this| this.check_initialized(variable, register, span.start));
        Some(register)
    }

    fn check_initialized(&mut self, variable: VariableId, value: Register, position: u32) {
        if self.needs_check(variable, position) {
            let name = self.name(&self.scopes[variable].name);
            self.emit(ThrowIfHole { value, name });
        }
    }

    pub(super) fn load_name(&mut self, result: Destination, name: &str, position: u32) {
        self.load_name_as(result, name, position, false);
    }

    pub(super) fn load_name_as(
        &mut self,
        result: Destination,
        name: &str,
        position: u32,
        inside_typeof: bool,
    ) {
        self.search_objects(
            name,
            |this, object, _| this.get_named(result, object, name),
            |this| this.load_declared(result, name, position, inside_typeof),
        );
    }

    pub(super) fn load_declared(
        &mut self,
        result: Destination,
        name: &str,
        position: u32,
        inside_typeof: bool,
    ) {
        let Some(variable) = self.lookup(name) else { return self.load_global(result, name, inside_typeof) };
        if let Some(register) = self.register_of(variable) {
            self.check_initialized(variable, register, position);
            self.copy(result, register);
        } else if self.needs_check(variable, position) {
            self.in_steps(result, |this, result| {
                this.read(result, variable);
                this.check_initialized(variable, result.0, position);
            });
        } else {
            self.read(result, variable);
        }
    }

    fn load_global(&mut self, result: Destination, name: &str, inside_typeof: bool) {
        match name {
            "undefined" => self.emit(LoadUndefined { result }),
            "NaN" => self.number(result, f64::NAN),
            "Infinity" => self.number(result, f64::INFINITY),
            _ => {
                let name = self.name(name);
                self.emit(GetGlobal { result, name, inside_typeof });
            }
        }
    }

    /// The register that an assignment to this name can write directly, with nothing to check.
    pub(super) fn assignable_register(&self, name: &str, position: u32) -> Option<Register> {
        self.register_of_name(name)
            .filter(|_| self.assigns_quietly(name, position))
            .map(|(_, register)| register)
    }

    /// Whether an assignment to this name runs no code and cannot throw.
    pub(super) fn assigns_quietly(&self, name: &str, position: u32) -> bool {
        self.lookup(name).is_some_and(|variable| {
            !self.scopes[variable].is_constant()
                && !self.scopes.may_be_uninitialized(variable, self.scope, position)
                && !self.is_dynamic(name)
        })
    }

    pub(super) fn store_name(&mut self, name: &str, position: u32, value: Register) {
        let on_object = |this: &mut Self, object, _| {
            let name = this.name(name);
            this.emit(SetNamed { object, name, value });
        };
        self.search_objects(name, on_object, |this| this.store_declared(name, position, value));
    }

    fn store_declared(&mut self, name: &str, position: u32, value: Register) {
        let Some(variable) = self.lookup(name) else {
            let name = self.name(name);
            return self.emit(SetGlobal { name, value });
        };
        if self.needs_check(variable, position) {
            self.within(self.span, |this| {
                let old = this.hidden(Some(variable));
                this.check_initialized(variable, old, position);
            });
        }
        match (self.scopes[variable].kind, self.cell_of(variable)) {
            (VariableKind::OwnName, _) if !self.is_strict() => {}
            (VariableKind::OwnName | VariableKind::Import, _) | (VariableKind::Const, None) => {
                self.throw(Intrinsic::CreateTypeError, "Assignment to constant variable.");
            }
            (_, Some(name)) => self.emit(SetGlobal { name, value }),
            _ => self.write(variable, value),
        }
    }

    /// Writes a variable without any check.
    pub(super) fn write(&mut self, variable: VariableId, value: Register) {
        if let Some(register) = self.register_of(variable) {
            self.copy(Destination(register), value);
            return self.note_assigned(variable);
        }
        let details = &self.scopes[variable];
        let Some(slot) = details.slot else { return };
        if let Some(name) = self.cell_of(variable) {
            let has_value = details.kind == VariableKind::Var;
            return self.emit(if has_value {
                SetGlobal { name, value }
            } else {
                InitializeGlobal { name, value }
            });
        }
        self.within(self.span, |this| {
            let (context, depth) = this.context_of(details.scope);
            this.emit(SetScoped { context, depth, slot: slot as u16, value });
        });
    }

    fn note_assigned(&mut self, variable: VariableId) {
        let local = &mut self.locals[self.homes[&variable]];
        if local.assigned_from == local.scope.start && local.register.0 >= 0 {
            local.assigned_from = self.code.offset();
        }
    }

    /// Gives a variable its first value, which `produce` computes straight into its register if it has one.
    pub(super) fn initialize_with(
        &mut self,
        variable: VariableId,
        produce: impl FnOnce(&mut Self, Destination),
    ) {
        self.within(self.span, |this| {
            let register = this.register_of(variable).unwrap_or_else(|| this.temporary());
            let unobserved = Some(register).filter(|_| !this.scopes[variable].needs_hole);
            let outer = std::mem::replace(&mut this.unobserved, unobserved);
            produce(this, Destination(register));
            this.unobserved = outer;
            this.write(variable, register);
        });
    }

    /// Gives a let, a const, a class or a parameter of the current scope its first value.
    pub(super) fn initialize_name_with(&mut self, name: &str, produce: impl FnOnce(&mut Self, Destination)) {
        match self.lookup(name) {
            Some(variable) => self.initialize_with(variable, produce),
            None => self.within(self.span, |this| {
                let value = this.temporary();
                produce(this, Destination(value));
                this.initialize_name(name, value);
            }),
        }
    }

    pub(super) fn initialize_name(&mut self, name: &str, value: Register) {
        match self.lookup(name) {
            Some(variable) => self.write(variable, value),
            None => {
                let name = self.name(name);
                self.emit(InitializeGlobal { name, value });
            }
        }
    }

    /// The value in `register` as it is now: a copy, if it is a variable that code in `later` assigns to.
    pub(super) fn protect(&mut self, register: Register, later: Span) -> Register {
        if self.is_written_in(register, later) {
            self.compute(|result| Move { result, value: register })
        } else {
            register
        }
    }

    pub(super) fn is_written_in(&self, register: Register, span: Span) -> bool {
        self.occupants.get(&register).is_some_and(|&variable| self.scopes[variable].is_written_in(span))
    }

    /// `result` if no variable lives there, so that it can hold an operand first, or else a new temporary.
    pub(super) fn spare(&mut self, result: Destination) -> Destination {
        if self.occupants.contains_key(&result.0) { Destination(self.temporary()) } else { result }
    }

    /// Runs `generate`, which may write its destination before it is done. A variable must not be
    /// seen half made, by the rest of the expression or by a catch, so it is written at the end.
    pub(super) fn in_steps(&mut self, result: Destination, generate: impl FnOnce(&mut Self, Destination)) {
        let mark = self.next_register;
        let partial = if self.unobserved == Some(result.0) { result } else { self.spare(result) };
        generate(self, partial);
        self.copy(result, partial.0);
        self.release(mark);
    }
}
