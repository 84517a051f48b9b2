//! Global variables. Each lives in a cell, which code reads directly once it has found it.
//!
//! The global object's data properties hold cells; `let`, `const`, the variables of modules and the
//! built-ins' hidden globals have theirs in a table.
//! A cell that is no longer the variable's home holds the hole for good.

use crate::builtins::left_out::is_left_out_global;
use crate::speculation::{Assumption, Global, GlobalState};
use crate::strings::{SymbolKind, new_symbol};
use crate::{Abrupt, Attributes, Descriptor, Key, Result, Slot, Value, Vm};
use bailout_bytecode::{CellDeclaration, FirstValue, GlobalDeclaration, GlobalKind, Writes};
use bailout_heap::layout::{SHAPE, cell};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

#[derive(Default)]
pub(crate) struct Globals {
    lexical: IndexMap<Value, Value, FxBuildHasher>,
    /// The names that scripts have declared with `var` or `function`.
    variables: FxHashSet<Value>,
    hidden_names: FxHashMap<String, Value>,
}

impl Globals {
    pub fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.lexical
            .values()
            .chain(&self.variables)
            .chain(self.hidden_names.values())
            .copied()
            .for_each(visit);
    }
}

/// The words that a cell's state can hold, besides the one shape of all its values.
pub(crate) struct CellState;

impl CellState {
    const CONSTANT: Value = Value::smi(0);
    pub const SMI: Value = Value::smi(1);
    pub const NUMBER: Value = Value::smi(2);
    pub const MUTABLE: Value = Value::smi(3);
    const READ_ONLY: Value = Value::smi(4);
}

impl Vm {
    /// Defines a global that only built-ins can name.
    pub fn define_hidden(&mut self, name: &str, value: Value) -> Result<()> {
        let name = self.private_name(name)?.name();
        let cell = self.new_cell(name, value, false)?;
        self.globals.lexical.insert(name, cell);
        Ok(())
    }

    pub fn hidden(&self, name: &str) -> Value {
        let cell = self.globals.hidden_names.get(name).and_then(|name| self.globals.lexical.get(name));
        cell.map_or(Value::UNDEFINED, |&cell| self.heap.field(cell, cell::VALUE))
    }

    /// The name and the value of each `let`, `const` and hidden global, oldest first.
    pub(crate) fn lexical_globals(&self) -> impl Iterator<Item = (Value, Value)> {
        self.globals.lexical.iter().map(|(&name, &cell)| (name, self.heap.field(cell, cell::VALUE)))
    }

    /// The key that built-ins written in JavaScript mean by `object.$name`.
    pub fn private_name(&mut self, name: &str) -> Result<Key> {
        if let Some(&symbol) = self.globals.hidden_names.get(name) {
            return Ok(Key::Name(symbol));
        }
        let description = self.intern(name)?;
        let symbol = self.make(|heap| new_symbol(heap, description, SymbolKind::Internal))?;
        self.globals.hidden_names.insert(name.to_owned(), symbol);
        Ok(Key::Name(symbol))
    }

    /// Makes the cell of a module's variable, and gives its private name. One that is assigned to
    /// often is not watched, since V8 would not deoptimize for it.
    pub(crate) fn new_variable_cell(&mut self, declaration: &CellDeclaration) -> Result<Value> {
        let description = self.intern(&declaration.name)?;
        let name = self.make(|heap| new_symbol(heap, description, SymbolKind::Internal))?;
        let value =
            if declaration.first_value == FirstValue::Undefined { Value::UNDEFINED } else { Value::HOLE };
        let cell = self.new_cell(name, value, declaration.writes != Writes::Never)?;
        if declaration.writes == Writes::Often {
            self.heap.set_field(cell, cell::STATE, CellState::MUTABLE);
        }
        self.globals.lexical.insert(name, cell);
        Ok(name)
    }

    /// What the cell with this private name holds, which may be the hole.
    pub(crate) fn cell_value(&self, name: Value) -> Value {
        self.globals.lexical.get(&name).map_or(Value::HOLE, |&cell| self.heap.field(cell, cell::VALUE))
    }

    /// Checks all of a script's declarations, then makes them. Those of `eval` code can be deleted.
    pub(crate) fn declare_globals(
        &mut self,
        declarations: &[GlobalDeclaration],
        is_eval: bool,
    ) -> Result<()> {
        let mut accepted = Vec::new();
        for declaration in declarations {
            let name = self.intern(&declaration.name)?;
            if self.check_declaration(name, declaration)? {
                accepted.push((name, declaration.kind));
            }
        }
        let global = self.realm.global;
        for (name, kind) in accepted {
            let entry = self.find_entry(global, name)?;
            if !matches!(kind, GlobalKind::Let | GlobalKind::Const) {
                self.globals.variables.insert(name);
                if entry.is_none() {
                    self.define_value(
                        global,
                        Key::Name(name),
                        Value::UNDEFINED,
                        declared_attributes(is_eval),
                    )?;
                }
                continue;
            }
            if let Some(entry) = entry {
                // The property moves to a new cell, so that nobody finds it in place of the variable.
                let address = self.heap.slot_address(global, entry.slot);
                let old = self.heap.memory.read(address);
                let moved =
                    self.wrap_if_global(global, name, self.see_through_cell(old), entry.attributes)?;
                self.retire_cell(old, "shadowed");
                self.heap.memory.write(address, moved);
            }
            let cell = self.new_cell(name, Value::HOLE, kind == GlobalKind::Let)?;
            self.globals.lexical.insert(name, cell);
        }
        Ok(())
    }

    /// The value of a global, or the accessor whose getter gives it.
    pub(crate) fn resolve_global(&mut self, name: Value, inside_typeof: bool) -> Result<Slot> {
        if let Some(&cell) = self.globals.lexical.get(&name) {
            return self.read_initialized(cell).map(Slot::Data);
        }
        if !inside_typeof && !self.has(self.realm.global, Key::Name(name))? {
            return Err(self.not_defined(name));
        }
        self.resolve_get(self.realm.global, Key::Name(name))
    }

    /// Assigns to a global, or gives the setter that must.
    pub(crate) fn assign_global(&mut self, name: Value, value: Value, strict: bool) -> Result<Option<Value>> {
        let global = self.realm.global;
        let Some(&cell) = self.globals.lexical.get(&name) else {
            if strict && !self.has(global, Key::Name(name))? {
                return Err(self.not_defined(name));
            }
            return self.resolve_set(global, Key::Name(name), value, global, strict);
        };
        self.read_initialized(cell)?;
        if self.heap.field(cell, cell::STATE) == CellState::READ_ONLY {
            return Err(self.type_error("Assignment to constant variable."));
        }
        self.write_cell(cell, value);
        Ok(None)
    }

    pub(crate) fn initialize_global(&mut self, name: Value, value: Value) {
        if let Some(&cell) = self.globals.lexical.get(&name) {
            self.heap.set_field(cell, cell::VALUE, value);
        }
    }

    pub(crate) fn define_global_function(
        &mut self,
        name: Value,
        function: Value,
        is_eval: bool,
    ) -> Result<()> {
        let (global, key) = (self.realm.global, self.to_key(name)?);
        let descriptor = match self.find_own(global, key)? {
            Some(old) if !old.attributes.contains(Attributes::CONFIGURABLE) => {
                Descriptor { value: Some(function), ..Descriptor::default() }
            }
            _ => Descriptor::data(function, declared_attributes(is_eval)),
        };
        self.define(global, key, descriptor)
    }

    pub(crate) fn delete_global(&mut self, name: Value) -> Result<bool> {
        let key = self.to_key(name)?;
        let is_gone =
            !self.globals.lexical.contains_key(&name) && self.delete(self.realm.global, key, false)?;
        if is_gone {
            self.globals.variables.remove(&name);
        }
        Ok(is_gone)
    }

    /// A variable that exists, is initialized and is no accessor.
    pub fn find_global(&self, name: Value) -> Option<Global> {
        let cell = self.globals.lexical.get(&name).copied().or_else(|| {
            let entry = self.heap.properties(self.realm.global).find(name)?;
            Some(self.heap.memory.read(self.heap.slot_address(self.realm.global, entry.slot)))
        })?;
        if self.shape_of(cell) != Value::CELL_SHAPE || self.heap.field(cell, cell::VALUE) == Value::HOLE {
            return None;
        }
        let word = self.heap.field(cell, cell::STATE);
        let state = match word {
            CellState::CONSTANT | CellState::READ_ONLY => GlobalState::Constant,
            CellState::SMI => GlobalState::Smi,
            CellState::NUMBER => GlobalState::Number,
            shape if !shape.is_smi() && self.heap.shape(shape).is_stable() => GlobalState::Shape(shape),
            _ => GlobalState::Mutable,
        };
        let is_property = !self.globals.lexical.contains_key(&name);
        Some(Global { cell, state, writable: word != CellState::READ_ONLY, is_property })
    }

    pub(super) fn write_cell(&mut self, cell: Value, value: Value) {
        let (old, state) = (self.heap.field(cell, cell::VALUE), self.heap.field(cell, cell::STATE));
        if old == value {
            return;
        }
        let is_property = !self.globals.lexical.contains_key(&self.heap.field(cell, cell::NAME));
        let state_for = |value: Value| match self.heap.type_of_value(value).class {
            _ if value.is_smi() => CellState::SMI,
            _ if self.is_number(value) => CellState::NUMBER,
            Some(shape) if is_property => shape,
            _ => CellState::MUTABLE,
        };
        let is_first_value = state == CellState::CONSTANT && old.is_undefined();
        let widened =
            match (if state == CellState::CONSTANT { state_for(old) } else { state }, state_for(value)) {
                _ if is_first_value => state,
                (before, new) if before.is_smi() && new.is_smi() => before.max(new),
                (before, new) if before == new => before,
                _ => CellState::MUTABLE,
            };
        if is_first_value || widened != state {
            self.heap.set_field(cell, cell::STATE, widened);
            self.cell_changes(
                cell,
                match state {
                    CellState::SMI => "assigned a value that is no Smi",
                    CellState::NUMBER => "assigned a value that is no number",
                    CellState::CONSTANT => "reassigned",
                    _ => "assigned a value of another shape",
                },
            );
        }
        self.heap.set_field(cell, cell::VALUE, value);
    }

    /// Makes a read-only cell writable. Code that only reads it has no reason to care.
    pub(super) fn unlock_cell(&mut self, cell: Value, value: Value) {
        self.heap.set_field(cell, cell::STATE, CellState::CONSTANT);
        self.write_cell(cell, value);
    }

    /// `stored` may also be an accessor pair, which nobody has cached.
    pub(super) fn retire_cell(&mut self, stored: Value, changed: &str) {
        if self.shape_of(stored) == Value::CELL_SHAPE {
            self.cell_changes(stored, changed);
            self.heap.set_field(stored, cell::VALUE, Value::HOLE);
            self.heap.set_field(stored, cell::STATE, CellState::READ_ONLY);
        }
    }

    pub(super) fn see_through_cell(&self, stored: Value) -> Value {
        if self.shape_of(stored) == Value::CELL_SHAPE { self.heap.field(stored, cell::VALUE) } else { stored }
    }

    pub(super) fn wrap_if_global(
        &mut self,
        object: Value,
        name: Value,
        stored: Value,
        attributes: Attributes,
    ) -> Result<Value> {
        if object != self.realm.global || attributes.contains(Attributes::ACCESSOR) {
            return Ok(stored);
        }
        self.new_cell(name, stored, attributes.contains(Attributes::WRITABLE))
    }

    pub(crate) fn not_initialized(&mut self, name: Value) -> Abrupt {
        match self.key_text(Key::Name(name)).as_str() {
            "this" => self.reference_error(
                "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
            ),
            name => self.reference_error(format!("Cannot access '{name}' before initialization")),
        }
    }

    /// Gives whether the declaration is to be made.
    fn check_declaration(&mut self, name: Value, declaration: &GlobalDeclaration) -> Result<bool> {
        let existing = self.find_own(self.realm.global, Key::Name(name))?.map(|property| property.attributes);
        let permanent = existing.filter(|attributes| !attributes.contains(Attributes::CONFIGURABLE));
        let is_lexical = self.globals.lexical.contains_key(&name);
        let has_no_room = existing.is_none() && !self.root_of(self.realm.global).extensible;
        let text = &declaration.name;
        let clashes = match declaration.kind {
            GlobalKind::BlockFunction => return Ok(!is_lexical && !has_no_room),
            GlobalKind::Let | GlobalKind::Const => {
                is_lexical || permanent.is_some() || self.globals.variables.contains(&name)
            }
            _ if is_lexical => true,
            GlobalKind::Function
                if permanent
                    .is_some_and(|old| !old.contains(Attributes::WRITABLE | Attributes::ENUMERABLE)) =>
            {
                return Err(self.cannot_redefine(Key::Name(name)));
            }
            _ if has_no_room => {
                return Err(self.type_error(format!("Cannot add property {text}, object is not extensible")));
            }
            _ => false,
        };
        if clashes {
            Err(self.syntax_error(format!("Identifier '{text}' has already been declared")))
        } else {
            Ok(true)
        }
    }

    fn read_initialized(&mut self, cell: Value) -> Result<Value> {
        match self.heap.field(cell, cell::VALUE) {
            Value::HOLE => Err(self.not_initialized(self.heap.field(cell, cell::NAME))),
            value => Ok(value),
        }
    }

    fn not_defined(&mut self, name: Value) -> Abrupt {
        match self.key_text(Key::Name(name)) {
            name if is_left_out_global(&name) => self.unsupported(&name),
            name => self.reference_error(format!("{name} is not defined")),
        }
    }

    fn cell_changes(&mut self, cell: Value, changed: &str) {
        self.end_assumption(Assumption::Global { cell }, &|vm| {
            format!("{} was {changed}", vm.name_variable(vm.heap.field(cell, cell::NAME)))
        });
    }

    /// "the global `x`". The variables of modules have cells too, under private names.
    pub fn name_variable(&self, name: Value) -> String {
        let kind = if self.is_string(name) { "global" } else { "module variable" };
        format!("the {kind} `{}`", self.key_text(Key::Name(name)))
    }

    fn new_cell(&mut self, name: Value, value: Value, writable: bool) -> Result<Value> {
        let cell = self.make(|heap| heap.allocate(cell::SIZE))?;
        self.heap.set_field(cell, SHAPE, Value::CELL_SHAPE);
        self.heap.set_field(cell, cell::VALUE, value);
        self.heap.set_field(
            cell,
            cell::STATE,
            if writable { CellState::CONSTANT } else { CellState::READ_ONLY },
        );
        self.heap.set_field(cell, cell::NAME, name);
        Ok(cell)
    }
}

fn declared_attributes(is_eval: bool) -> Attributes {
    if is_eval { Attributes::ALL } else { Attributes::ALL - Attributes::CONFIGURABLE }
}
