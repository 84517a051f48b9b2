//! Classes: their definition, the functions that set up their fields, and derived constructors.

use super::Generator;
use super::functions::{Body, Name, Pending};
use super::literals::{function_name, key_text};
use super::places::Key;
use crate::Instruction::*;
use crate::syntax::{ScopeKind, names, tree, without_leading_trivia};
use crate::{Destination, FunctionKind, Intrinsic, Register};
use oxc_ast::ast::{
    Class, ClassElement, MethodDefinition, MethodDefinitionKind, PropertyDefinition, PropertyKey, Statement,
};
use oxc_span::{GetSpan, Span};

impl<'a> Generator<'a, '_> {
    pub(super) fn class(&mut self, result: Destination, class: &'a Class<'a>, name: Name) {
        let name = class.id.as_ref().map_or(name, |id| Name::Known(&id.name));
        self.in_steps(result, |this, result| {
            this.in_scope(ScopeKind::Block, class.span.start, |this| this.define_class(result, class, name));
        });
    }

    fn define_class(&mut self, result: Destination, class: &'a Class<'a>, name: Name) {
        self.classes.push(class.span.into());
        self.create_private_names(class, name);
        let prototype = self.temporary();
        match class.heritage_expression() {
            Some(parent) => self.put(Destination(prototype), parent),
            None => self.emit(LoadHole { result: Destination(prototype) }),
        }
        self.constructor(result, class, name);
        self.intrinsic(Destination(prototype), Intrinsic::CreateClass, &[result.0, prototype]);
        self.initialize_name(names::home(false), prototype);
        self.initialize_name(names::home(true), result.0);
        for element in &class.body.body {
            self.within(element.span(), |this| match element {
                ClassElement::MethodDefinition(method) if !method.kind.is_constructor() => {
                    this.define_method(if method.r#static { result.0 } else { prototype }, method);
                }
                ClassElement::PropertyDefinition(field) if field.computed => {
                    let key = this.property_key(&field.key, true);
                    let key = this.key_value(key);
                    this.initialize_name(&names::saved(field.span.start), key);
                }
                _ => {}
            });
        }
        if let Some(initializer) = self.initializer(class, false) {
            self.initialize_name(names::FIELDS, initializer);
        }
        if let Some(id) = &class.id {
            self.initialize_name(&id.name, result.0);
        }
        if let Some(callee) = self.initializer(class, true) {
            let arguments = self.registers_from(self.next_register);
            self.emit(CallMethod { result: Destination(callee), callee, receiver: result.0, arguments });
        }
    }

    fn create_private_names(&mut self, class: &'a Class<'a>, name: Name) {
        let class_name = if let Name::Known(name) = name { name } else { "anonymous" };
        let create = |this: &mut Self, variable: &str, description: &str| {
            this.initialize_name_with(variable, |this, result| {
                let description = this.string(description);
                this.intrinsic(result, Intrinsic::CreatePrivateName, &[description]);
            });
        };
        for brand in [false, true].map(names::brand) {
            if self.scopes.own(self.scope, brand).is_some() {
                create(self, brand, class_name);
            }
        }
        for element in &class.body.body {
            let Some(PropertyKey::PrivateIdentifier(key)) = element.property_key() else { continue };
            let variable = names::private(&key.name);
            if let ClassElement::MethodDefinition(method) = element {
                let brand = names::brand(method.r#static);
                self.initialize_name_with(&variable, |this, result| {
                    this.load_name(result, brand, key.span.start)
                });
            } else {
                create(self, &variable, &variable);
            }
        }
    }

    fn constructor(&mut self, result: Destination, class: &'a Class<'a>, name: Name) {
        let kind = if class.heritage.is_some() {
            FunctionKind::DerivedConstructor
        } else {
            FunctionKind::BaseConstructor
        };
        let mut pending = match tree::constructor_of(class) {
            Some(function) => self.pending(function, kind, class.span),
            None => {
                let scope = self.scopes.at(class.span.start, ScopeKind::Function).unwrap_or_default();
                Pending::new("", kind, class.span, scope, Body::DefaultConstructor)
            }
        };
        let assigned = &self.scopes[pending.scope].properties_of_this;
        let fields = instance_fields(class);
        let unassigned =
            fields.filter(|field| key_text(&field.key).is_none_or(|name| !assigned.contains(&*name)));
        pending.fields =
            unassigned.count() + usize::from(self.scopes.own(self.scope, names::brand(false)).is_some());
        self.named_closure(result, pending, name, "");
    }

    fn define_method(&mut self, object: Register, method: &'a MethodDefinition<'a>) {
        let prefix = match method.kind {
            MethodDefinitionKind::Get => "get ",
            MethodDefinitionKind::Set => "set ",
            MethodDefinitionKind::Method | MethodDefinitionKind::Constructor => "",
        };
        if method.r#static {
            // The keyword is no part of the method's own text.
            let after_keyword = &self.source[method.span.start as usize + "static".len()..];
            self.span.start = (self.source.len() - without_leading_trivia(after_keyword).len()) as u32;
        }
        let text = key_text(&method.key);
        if let (PropertyKey::PrivateIdentifier(key), Some(text)) = (&method.key, &text) {
            let variable = names::private_function(tree::role(method.kind), &key.name);
            return self.initialize_name_with(&variable, |this, result| {
                this.method(result, &method.value, Name::Known(text), prefix);
            });
        }
        let object = self.compute(|result| Move { result, value: object });
        let key = self.property_key(&method.key, true);
        let (key_value, function) = (self.key_value(key), self.temporary());
        self.method(Destination(function), &method.value, function_name(&text, key), prefix);
        if method.kind.is_accessor() {
            self.define_accessor(object, Key::Computed(key_value), function, method.kind.is_get(), false);
        } else {
            self.perform(Intrinsic::DefineMethod, &[object, key_value, function]);
        }
    }

    /// Makes the function that sets up the fields, if there are any.
    fn initializer(&mut self, class: &'a Class<'a>, is_static: bool) -> Option<Register> {
        let (kind, label) = match is_static {
            true => (ScopeKind::StaticFields, "(static initializer)"),
            false => (ScopeKind::InstanceFields, "(field initializer)"),
        };
        let scope = self.scopes.at(class.span.start, kind)?;
        let pending =
            Pending::new(label, FunctionKind::Method, class.span, scope, Body::Fields { class, is_static });
        let closure = self.temporary();
        self.closure(Destination(closure), pending);
        Some(closure)
    }

    /// The body of that function.
    pub(super) fn fields(&mut self, class: &'a Class<'a>, is_static: bool) {
        if let Some(brand) = self.scopes.of_owner(self.scope, names::brand(is_static)) {
            self.within(self.span, |this| {
                let (key, value) = (this.hidden(Some(brand)), this.boolean(true));
                this.emit(DefineKeyed { object: Register::RECEIVER, key, value });
            });
        }
        for element in &class.body.body {
            self.within(element.span(), |this| match element {
                ClassElement::PropertyDefinition(field) if field.r#static == is_static => this.field(field),
                ClassElement::StaticBlock(block) if is_static => {
                    this.in_scope(ScopeKind::Body, block.span.start, |this| this.statements(&block.body));
                }
                _ => {}
            });
        }
    }

    fn field(&mut self, field: &'a PropertyDefinition<'a>) {
        let key = match field.computed {
            true => Key::Computed(self.hidden(self.lookup(&names::saved(field.span.start)))),
            false => self.property_key(&field.key, false),
        };
        let value = match &field.value {
            Some(value) => self.named(value, function_name(&key_text(&field.key), key)),
            None => self.compute(|result| LoadUndefined { result }),
        };
        self.define(Register::RECEIVER, key, value);
    }

    /// In a constructor: gives the new object the fields of the constructor's own class.
    pub(super) fn initialize_fields(&mut self, receiver: Register) {
        let Some(initializer) = self.scopes.of_owner(self.scope, names::FIELDS) else { return };
        self.within(self.span, |this| {
            let callee = this.hidden(Some(initializer));
            let arguments = this.registers_from(this.next_register);
            this.emit(CallMethod { result: Destination(callee), callee, receiver, arguments });
        });
    }

    /// A derived constructor gives the object that it returns, or else its `this`. Those checks
    /// come after every `finally`, where the constructor's own handlers cannot catch their errors.
    pub(super) fn derived_constructor(&mut self, statements: &'a [Statement<'a>], end: u32) {
        let value = self.temporary();
        let exits = self.intercept(value, |this| this.statements(statements));
        self.span = Span::empty(end);
        let result = self.receiver(self.span);
        self.emit(Return { value: result });
        for (_, label) in exits {
            let primitive = self.code.label();
            self.code.bind(label);
            self.jump_on(|result| TestReceiver { result, value }, false, primitive);
            self.emit(Return { value });
            self.code.bind(primitive);
            let message = "Derived constructors may only return object or undefined";
            self.require(|result| TestUndefined { result, value }, true, message);
            let (value, name) = (self.hidden(self.lookup(names::THIS)), self.name(names::THIS));
            self.emit(ThrowIfHole { value, name });
            self.emit(Return { value });
        }
    }
}

fn instance_fields<'a>(class: &'a Class<'a>) -> impl Iterator<Item = &'a PropertyDefinition<'a>> {
    class.body.body.iter().filter_map(|element| match element {
        ClassElement::PropertyDefinition(field) if !field.r#static => Some(&**field),
        _ => None,
    })
}
