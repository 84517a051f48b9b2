//! How built-ins are described and installed.

use crate::speculation::{BuiltinFacts, Expect, Inline};
use crate::{Attributes, Descriptor, FunctionId, Key, Result, Value, Vm};

pub type Native = fn(&mut Vm, &Arguments) -> Result<Value>;
/// A test of a call's receiver and arguments, which has no effect.
pub type Condition = fn(&Vm, &Arguments) -> bool;

/// Takes an iterator's next value, if it has one.
pub type Step = fn(&mut Vm, Value) -> Result<Option<Value>>;

pub struct Arguments<'a> {
    pub callee: Value,
    /// The hole under `new`.
    pub this: Value,
    /// Undefined in a plain call.
    pub new_target: Value,
    pub values: &'a [Value],
}

impl Arguments<'_> {
    #[inline]
    pub fn get(&self, index: usize) -> Value {
        self.values.get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    pub fn rest(&self, from: usize) -> &[Value] {
        self.values.get(from..).unwrap_or_default()
    }
}

/// The one declaration of a built-in function, which realm set-up, the interpreter and the optimizer
/// all read. Its path is like `Array.prototype.push` or `Array.prototype.@@iterator`.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub(crate) path: &'static str,
    pub(crate) length: u16,
    pub(crate) role: Role,
    pub(crate) code: BuiltinCode,
    pub(crate) inline: Option<Inline>,
    pub(crate) expects: &'static [Expect],
    pub(crate) leaf: Option<Condition>,
    pub(crate) step: Option<Step>,
    pub(crate) never_optimize: bool,
    /// Whether optimized code may bet on that condition. It may not once a call has failed it.
    pub(crate) is_worth_a_bet: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Method,
    Constructor,
    Getter,
    /// It has no name, and its path only tells it from other such functions.
    Closure,
}

#[derive(Clone, Copy)]
pub(crate) enum BuiltinCode {
    Rust(Native),
    JavaScript(&'static str),
}

impl Builtin {
    const fn method(path: &'static str, length: u16, code: BuiltinCode) -> Builtin {
        Builtin {
            path,
            length,
            role: Role::Method,
            code,
            inline: None,
            expects: &[],
            leaf: None,
            step: None,
            never_optimize: false,
            is_worth_a_bet: false,
        }
    }

    pub const fn native(path: &'static str, length: u16, native: Native) -> Builtin {
        Builtin::method(path, length, BuiltinCode::Rust(native))
    }

    pub const fn constructor(path: &'static str, length: u16, native: Native) -> Builtin {
        Builtin { role: Role::Constructor, ..Builtin::native(path, length, native) }
    }

    pub const fn getter(path: &'static str, native: Native) -> Builtin {
        Builtin { role: Role::Getter, ..Builtin::native(path, 0, native) }
    }

    /// The getter of a constructor's `Symbol.species`.
    pub const fn species(path: &'static str) -> Builtin {
        Builtin::getter(path, |_, call| Ok(call.this)).leaf()
    }

    /// For [`Vm::new_native_closure`].
    pub const fn closure(path: &'static str, length: u16, native: Native) -> Builtin {
        Builtin { role: Role::Closure, ..Builtin::native(path, length, native) }
    }

    /// One strict function, compiled when it is first called. In it, a global or a property whose
    /// name starts with `$` and a letter is one that only built-ins can reach.
    pub const fn script(path: &'static str, length: u16, source: &'static str) -> Builtin {
        Builtin::method(path, length, BuiltinCode::JavaScript(source))
    }

    /// A script that stays in the interpreter, with all functions inside it. Its deopts would say
    /// nothing about the user's program.
    pub const fn library(path: &'static str, length: u16, source: &'static str) -> Builtin {
        Builtin { never_optimize: true, ..Builtin::script(path, length, source) }
    }

    /// Lets the optimizer build it in place.
    pub const fn inlined(self, inline: Inline) -> Builtin {
        Builtin { inline: Some(inline), ..self }
    }

    /// Has optimized code guard the receiver and the arguments before it calls, as V8 does.
    pub const fn expecting(self, expects: &'static [Expect]) -> Builtin {
        Builtin { expects, ..self }
    }

    /// Promises that a call which meets the condition neither throws nor calls JavaScript, nor ends an
    /// assumption, nor changes a property, an element or a shape. Both tiers then make it without a frame.
    pub const fn leaf_if(self, condition: Condition) -> Builtin {
        Builtin { leaf: Some(condition), is_worth_a_bet: true, ..self }
    }

    /// The same for every call.
    pub const fn leaf(self) -> Builtin {
        self.leaf_if(|_, _| true)
    }

    /// A leaf that does change an object, so optimized code must treat it as any other call.
    pub const fn storing_leaf_if(self, condition: Condition) -> Builtin {
        Builtin { leaf: Some(condition), ..self }
    }

    /// For an iterator's `next`: does the same for other built-ins, without a call or a result object.
    pub const fn stepping(self, step: Step) -> Builtin {
        Builtin { step: Some(step), ..self }
    }

    pub(crate) fn facts(&self, id: FunctionId) -> BuiltinFacts {
        let Builtin { path, inline, expects, .. } = *self;
        BuiltinFacts {
            id,
            path,
            inline,
            expects,
            is_constructor: self.role == Role::Constructor,
            is_leaf: self.is_worth_a_bet,
        }
    }

    pub(crate) fn name(&self) -> String {
        if self.role == Role::Closure {
            return String::new();
        }
        let prefix = if self.role == Role::Getter { "get " } else { "" };
        match self.property().strip_prefix("@@") {
            Some(symbol) => format!("{prefix}[Symbol.{symbol}]"),
            None => format!("{prefix}{}", self.property()),
        }
    }

    fn property(&self) -> &'static str {
        self.path.rsplit_once('.').map_or(self.path, |(_, last)| last)
    }
}

impl Vm {
    /// The declaration of the built-in that this function object is.
    #[inline]
    pub(crate) fn builtin_of(&self, value: Value) -> Option<&Builtin> {
        self.record(self.function_of(value)?).builtin.as_ref()
    }

    pub fn install(&mut self, holder: Value, table: &[Builtin]) -> Result<()> {
        for &builtin in table {
            let (key, function) = (self.key_of_builtin(&builtin)?, self.new_builtin(builtin)?);
            let descriptor = match builtin.role {
                Role::Getter => {
                    Descriptor { getter: Some(function), configurable: Some(true), ..Descriptor::default() }
                }
                Role::Method | Role::Constructor | Role::Closure => {
                    Descriptor::data(function, Attributes::HIDDEN)
                }
            };
            self.define(holder, key, descriptor)?;
        }
        Ok(())
    }

    /// Defines helpers with paths like `$name`.
    pub fn install_hidden(&mut self, table: &[Builtin]) -> Result<()> {
        for &builtin in table {
            let function = self.new_builtin(builtin)?;
            self.define_hidden(builtin.path, function)?;
        }
        Ok(())
    }

    /// Links a constructor and its prototype, and makes it a global.
    pub fn install_constructor(&mut self, builtin: Builtin, prototype: Value) -> Result<Value> {
        let (key, constructor) = (self.key_of_builtin(&builtin)?, self.new_builtin(builtin)?);
        self.link_prototype(constructor, prototype, Attributes::NONE)?;
        self.define_value(self.realm.global, key, constructor, Attributes::HIDDEN)?;
        Ok(constructor)
    }

    pub fn new_builtin(&mut self, builtin: Builtin) -> Result<Value> {
        let function = self.register_builtin(builtin)?;
        self.new_closure(function, Value::UNDEFINED)
    }

    /// An object such as `Math`, whose properties optimized code may take for constants.
    pub fn new_namespace(&mut self) -> Result<Value> {
        self.new_prototype(self.realm.object_prototype)
    }

    fn key_of_builtin(&mut self, builtin: &Builtin) -> Result<Key> {
        let Some(wanted) = builtin.property().strip_prefix("@@") else { return self.key(builtin.property()) };
        let known = self.well_known_symbols().into_iter().find(|(name, _)| *name == wanted);
        Ok(Key::Name(known.expect("a built-in's path names a well-known symbol").1))
    }
}
