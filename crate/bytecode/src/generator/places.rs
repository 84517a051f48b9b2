//! Places that can be read and assigned to, with their object and key evaluated only once.

use super::Generator;
use super::patterns::Pattern;
use crate::Instruction::*;
use crate::syntax::{VariableId, names, tree};
use crate::{ConstantIndex, Destination, Intrinsic, Register};
use oxc_ast::ast::{Expression, MemberExpression, PropertyKey};
use oxc_span::{GetSpan, Span};

#[derive(Clone, Copy)]
pub enum Place<'a> {
    Name(&'a str, Span),
    Property { object: Register, key: Key },
    Private { object: Register, name: &'a str },
    Super { start: Register, receiver: Register, key: Key },
}

#[derive(Clone, Copy)]
pub enum Key {
    Named(ConstantIndex),
    Computed(Register),
}

impl Place<'_> {
    /// What a call of the place's value gets as `this`.
    pub fn receiver(self) -> Option<Register> {
        match self {
            Place::Name(..) => None,
            Place::Property { object, .. } | Place::Private { object, .. } => Some(object),
            Place::Super { receiver, .. } => Some(receiver),
        }
    }
}

impl<'a> Generator<'a, '_> {
    /// The place stays the same through whatever the code in `later` assigns.
    pub(super) fn place(&mut self, target: Pattern<'a>, later: Span) -> Place<'a> {
        match target {
            Pattern::Member(member) => self.member_place(member, later),
            Pattern::Name(name, span) => Place::Name(name, span),
            // The parser allows a pattern only before a plain `=`.
            _ => Place::Name("", later),
        }
    }

    pub(super) fn member_place(&mut self, member: &'a MemberExpression<'a>, later: Span) -> Place<'a> {
        self.member_place_in(None, member, later)
    }

    /// The same, with the object in `spare` if it needs a register.
    pub(super) fn member_place_in(
        &mut self,
        spare: Option<Destination>,
        member: &'a MemberExpression<'a>,
        later: Span,
    ) -> Place<'a> {
        if let Expression::Super(keyword) = member.object() {
            return self.super_place(keyword.span, member, later);
        }
        let object = self.value_in(spare, member.object());
        if member.optional() {
            self.short_circuit_if_nullish(object);
        }
        let object = self.protect(object, later);
        match member {
            MemberExpression::PrivateFieldExpression(member) => {
                Place::Private { object, name: member.field.name.as_str() }
            }
            MemberExpression::ComputedMemberExpression(computed) => {
                let object = self.protect(object, computed.expression.span());
                Place::Property { object, key: self.member_key(member, later) }
            }
            MemberExpression::StaticMemberExpression(_) => {
                Place::Property { object, key: self.member_key(member, later) }
            }
        }
    }

    fn super_place(&mut self, keyword: Span, member: &'a MemberExpression<'a>, later: Span) -> Place<'a> {
        let receiver = self.receiver(keyword);
        let key = self.member_key(member, later);
        let object = self.hidden(self.scopes.home(self.scope));
        Place::Super { start: self.compute(|result| GetPrototype { result, object }), receiver, key }
    }

    fn member_key(&mut self, member: &'a MemberExpression<'a>, later: Span) -> Key {
        let MemberExpression::ComputedMemberExpression(computed) = member else {
            return Key::Named(self.name(member.static_property_name().unwrap_or_default()));
        };
        self.constant_key(&computed.expression).unwrap_or_else(|| {
            let key = self.value(&computed.expression);
            Key::Computed(self.protect(key, later))
        })
    }

    /// A string that starts with a digit may be an index, which is for the keyed instructions.
    fn constant_key(&mut self, key: &Expression) -> Option<Key> {
        let Expression::StringLiteral(text) = key else { return None };
        let is_name = !text.value.starts_with(|first: char| first.is_ascii_digit());
        is_name.then(|| Key::Named(self.code.string(tree::code_units(&text.value, text.lone_surrogates))))
    }

    /// The key of a literal, a class or a pattern. Converting it can call `toString`, and `convert`
    /// says that this must happen now, rather than when the key is used.
    pub(super) fn property_key(&mut self, key: &'a PropertyKey<'a>, convert: bool) -> Key {
        let expression = match key {
            PropertyKey::StaticIdentifier(identifier) => return Key::Named(self.name(&identifier.name)),
            PropertyKey::PrivateIdentifier(private) => {
                return Key::Computed(self.private_symbol(&private.name));
            }
            key => key.to_expression(),
        };
        self.constant_key(expression).unwrap_or_else(|| {
            let key = self.temporary();
            self.put(Destination(key), expression);
            if convert && !expression.is_literal() {
                self.at(expression.span(), |this| {
                    this.intrinsic(Destination(key), Intrinsic::ToPropertyKey, &[key])
                });
            }
            Key::Computed(key)
        })
    }

    pub(super) fn key_value(&mut self, key: Key) -> Register {
        match key {
            Key::Named(constant) => self.compute(|result| LoadConstant { result, constant }),
            Key::Computed(register) => register,
        }
    }

    /// The place's value, in its own register if it is a variable that has one.
    pub(super) fn place_value(&mut self, place: Place<'a>, span: Span) -> Register {
        if let Place::Name(name, span) = place
            && let Some(register) = self.named_value(name, span)
        {
            return register;
        }
        let register = self.temporary();
        self.at(span, |this| this.load(Destination(register), place));
        register
    }

    pub(super) fn load(&mut self, result: Destination, place: Place<'a>) {
        self.within(self.span, |this| match place {
            Place::Name(name, span) => this.load_name(result, name, span.start),
            Place::Property { object, key } => this.get(result, object, key),
            Place::Private { object, name } => this.load_private(result, object, name),
            Place::Super { start, receiver, key: Key::Named(name) } => {
                this.emit(GetSuperNamed { result, start, receiver, name });
            }
            Place::Super { start, receiver, key: Key::Computed(key) } => {
                this.intrinsic(result, Intrinsic::GetSuperKeyed, &[start, receiver, key]);
            }
        });
    }

    pub(super) fn store(&mut self, place: Place<'a>, value: Register) {
        self.within(self.span, |this| match place {
            Place::Name(name, span) => this.store_name(name, span.start, value),
            Place::Property { object, key: Key::Named(name) } => this.emit(SetNamed { object, name, value }),
            Place::Property { object, key: Key::Computed(key) } => this.emit(SetKeyed { object, key, value }),
            Place::Private { object, name } => this.store_private(object, name, value),
            Place::Super { start, receiver, key } => {
                let arguments = [start, receiver, this.key_value(key), value, this.boolean(this.is_strict())];
                this.perform(Intrinsic::SetSuperKeyed, &arguments);
            }
        });
    }

    pub(super) fn get(&mut self, result: Destination, object: Register, key: Key) {
        self.emit(match key {
            Key::Named(name) => GetNamed { result, object, name },
            Key::Computed(key) => GetKeyed { result, object, key },
        });
    }

    pub(super) fn get_named(&mut self, result: Destination, object: Register, name: &str) {
        let name = self.name(name);
        self.emit(GetNamed { result, object, name });
    }

    pub(super) fn define(&mut self, object: Register, key: Key, value: Register) {
        self.emit(match key {
            Key::Named(name) => DefineNamed { object, name, value },
            Key::Computed(key) => DefineKeyed { object, key, value },
        });
    }

    pub(super) fn private_symbol(&mut self, name: &str) -> Register {
        self.hidden(self.lookup(&names::private(name)))
    }

    /// The method, the getter and the setter behind a private name. A field has none of them.
    fn private_functions(&self, name: &str) -> [Option<VariableId>; 3] {
        let class = self.lookup(&names::private(name)).map(|variable| self.scopes[variable].scope);
        ["method", "get", "set"].map(|role| self.scopes.own(class?, &names::private_function(role, name)))
    }

    /// Private methods are kept with their class. An object has only a brand, which a load checks.
    fn load_private(&mut self, result: Destination, object: Register, name: &str) {
        let key = self.private_symbol(name);
        let [method, getter, setter] = self.private_functions(name);
        if method.or(getter).or(setter).is_none() {
            return self.emit(GetKeyed { result, object, key });
        }
        self.compute(|result| GetKeyed { result, object, key });
        if let Some(method) = method {
            self.read(result, method);
        } else if getter.is_some() {
            let (callee, arguments) = (self.hidden(getter), self.registers_from(self.next_register));
            self.emit(CallMethod { result, callee, receiver: object, arguments });
        } else {
            self.throw(Intrinsic::CreateTypeError, &format!("'#{name}' was defined without a getter"));
        }
    }

    fn store_private(&mut self, object: Register, name: &str, value: Register) {
        let key = self.private_symbol(name);
        let [method, getter, setter] = self.private_functions(name);
        if method.or(getter).or(setter).is_none() {
            return self.emit(SetKeyed { object, key, value });
        }
        let result = Destination(self.compute(|result| GetKeyed { result, object, key }));
        if setter.is_some() {
            let (callee, arguments) = (self.hidden(setter), crate::Registers { first: value, count: 1 });
            self.emit(CallMethod { result, callee, receiver: object, arguments });
        } else if method.is_some() {
            self.throw(Intrinsic::CreateTypeError, &format!("Private method '#{name}' is not writable"));
        } else {
            self.throw(Intrinsic::CreateTypeError, &format!("'#{name}' was defined without a setter"));
        }
    }
}
