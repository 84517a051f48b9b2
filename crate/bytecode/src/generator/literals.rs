//! Numbers, strings, templates, arrays and objects.

use super::Generator;
use super::functions::Name;
use super::places::Key;
use crate::Instruction::*;
use crate::syntax::{ScopeKind, names, tree};
use crate::{Destination, Intrinsic, Register};
use oxc_ast::ast::{
    Argument, ArrayExpression, ArrayExpressionElement, Expression, ObjectExpression, ObjectProperty,
    ObjectPropertyKind, PropertyKey, PropertyKind, TemplateLiteral,
};
use oxc_span::GetSpan;
use std::borrow::Cow;

pub const MAX_SMI: i32 = (1 << 30) - 1;

/// How many of an array's values are in registers at once, so that a long literal fits in a frame.
const ARRAY_CHUNK: usize = 64;

/// An element of an array that is being made.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Value(&'a Expression<'a>),
    Spread(&'a Expression<'a>),
    Elision,
    /// The text of a template, which is undefined if it has an invalid escape.
    Text(Option<&'a [u16]>),
}

impl<'a> From<&'a Argument<'a>> for Item<'a> {
    fn from(argument: &'a Argument<'a>) -> Self {
        match argument {
            Argument::SpreadElement(spread) => Item::Spread(&spread.argument),
            value => Item::Value(value.to_expression()),
        }
    }
}

impl<'a> Generator<'a, '_> {
    pub(super) fn number(&mut self, result: Destination, number: f64) {
        let value = number as i32;
        if f64::from(value).to_bits() == number.to_bits() && (-MAX_SMI - 1..=MAX_SMI).contains(&value) {
            self.emit(LoadSmi { result, value });
        } else {
            let constant = self.code.number(number);
            self.emit(LoadConstant { result, constant });
        }
    }

    pub(super) fn bigint(&mut self, result: Destination, digits: &str) {
        let constant = self.code.bigint(digits);
        self.emit(LoadConstant { result, constant });
    }

    pub(super) fn text(&mut self, result: Destination, units: Vec<u16>) {
        let constant = self.code.string(units);
        self.emit(LoadConstant { result, constant });
    }

    pub(super) fn template(&mut self, result: Destination, template: &'a TemplateLiteral<'a>) {
        if template.expressions.is_empty() {
            return self.text(result, template.quasis.first().and_then(tree::cooked).unwrap_or_default());
        }
        self.in_steps(result, |this, result| {
            let later = Destination(this.temporary());
            let mut part = result;
            let mut join = |this: &mut Self, produce: &dyn Fn(&mut Self, Destination)| {
                produce(this, part);
                if std::mem::replace(&mut part, later) == later {
                    this.emit(Add { result, left: result.0, right: later.0 });
                }
            };
            for (index, element) in template.quasis.iter().enumerate() {
                if let Some(text) = tree::cooked(element).filter(|text| !text.is_empty()) {
                    join(this, &|this, part| this.text(part, text.clone()));
                }
                let Some(expression) = template.expressions.get(index) else { break };
                join(this, &|this, part| {
                    this.within(expression.span(), |this| {
                        let value = this.value_in(Some(part), expression);
                        this.emit(ToString { result: part, value });
                    });
                });
            }
        });
    }

    pub(super) fn template_objects(&mut self) {
        let scopes = self.scopes;
        for (position, texts) in &scopes.templates {
            self.initialize_name_with(&names::saved(*position), |this, result| {
                let (cooked, raw) = (this.temporary(), this.temporary());
                this.array(Destination(cooked), texts.iter().map(|text| Item::Text(text.cooked.as_deref())));
                this.array(Destination(raw), texts.iter().map(|text| Item::Text(Some(&text.raw))));
                this.intrinsic(result, Intrinsic::CreateTemplateObject, &[cooked, raw]);
            });
        }
    }

    pub(super) fn array_literal(&mut self, result: Destination, array: &'a ArrayExpression<'a>) {
        let items = array.elements.iter().map(|element| match element {
            ArrayExpressionElement::SpreadElement(spread) => Item::Spread(&spread.argument),
            ArrayExpressionElement::Elision(_) => Item::Elision,
            value => Item::Value(value.to_expression()),
        });
        self.array(result, items);
    }

    pub(super) fn array(&mut self, result: Destination, items: impl Iterator<Item = Item<'a>>) {
        self.gather(result, &items.collect::<Vec<_>>(), 0);
    }

    /// A spread at the position `in_one_step` is one that V8 leaves to a built-in.
    pub(super) fn gather(&mut self, result: Destination, items: &[Item<'a>], in_one_step: usize) {
        let (first, mut rest) = split_chunk(items);
        if rest.is_empty() {
            return self.create_array(result, first);
        }
        self.in_steps(result, |this, array| {
            this.create_array(array, first);
            while let Some((next, others)) = rest.split_first() {
                this.within(this.span, |this| {
                    let copy = this.compute(|result| Move { result, value: array.0 });
                    let mut intrinsic = Intrinsic::AppendValues;
                    if let Item::Spread(iterable) = next {
                        this.load_items(&[*next]);
                        this.quoted(iterable.span());
                        let is_one_step = items.len() - rest.len() == in_one_step;
                        intrinsic = if is_one_step { Intrinsic::AppendSpread } else { Intrinsic::AppendEach };
                        rest = others;
                    } else {
                        let chunk;
                        (chunk, rest) = split_chunk(rest);
                        this.load_items(chunk);
                    }
                    this.emit(CallIntrinsic {
                        result: Destination(copy),
                        intrinsic,
                        arguments: this.registers_from(copy.0),
                    });
                });
            }
        });
    }

    fn create_array(&mut self, result: Destination, items: &[Item<'a>]) {
        let first = self.next_register;
        self.load_items(items);
        self.emit(CreateArray { result, values: self.registers_from(first) });
        self.release(first);
    }

    fn load_items(&mut self, items: &[Item<'a>]) {
        for item in items {
            let result = Destination(self.temporary());
            match *item {
                Item::Value(expression) | Item::Spread(expression) => self.put(result, expression),
                Item::Elision => self.emit(LoadHole { result }),
                Item::Text(Some(units)) => self.text(result, units.to_vec()),
                Item::Text(None) => self.emit(LoadUndefined { result }),
            }
        }
    }

    pub(super) fn object_literal(&mut self, result: Destination, literal: &'a ObjectExpression<'a>) {
        let properties = literal.properties.iter().filter_map(ObjectPropertyKind::as_property);
        let fields =
            properties.filter(|property| property.kind == PropertyKind::Init && !sets_prototype(property));
        let capacity = fields.count().try_into().unwrap_or(u16::MAX);
        self.in_steps(result, |this, result| {
            this.in_scope(ScopeKind::Block, literal.span.start, |this| {
                this.emit(CreateObject { result, capacity });
                if tree::has_methods(literal) {
                    this.initialize_name(names::home(false), result.0);
                }
                for property in &literal.properties {
                    this.within(property.span(), |this| match property {
                        ObjectPropertyKind::ObjectProperty(property) => this.property(result.0, property),
                        ObjectPropertyKind::SpreadProperty(spread) => {
                            let source = this.value(&spread.argument);
                            this.perform(Intrinsic::CopyProperties, &[result.0, source]);
                        }
                    });
                }
            });
        });
    }

    fn property(&mut self, object: Register, property: &'a ObjectProperty<'a>) {
        if sets_prototype(property) {
            let prototype = self.value(&property.value);
            return self.perform(Intrinsic::SetLiteralPrototype, &[object, prototype]);
        }
        // The key's conversion can wait for the definition if it and the value cannot affect each other.
        let is_quiet = match &property.value {
            Expression::Identifier(variable) => {
                self.lookup(&variable.name).is_some_and(|variable| self.register_of(variable).is_some())
            }
            value => value.is_literal(),
        };
        let key = self.property_key(&property.key, !is_quiet);
        let text = key_text(&property.key);
        let name = function_name(&text, key);
        match (&property.value, property.kind) {
            (Expression::FunctionExpression(function), PropertyKind::Init) if property.method => {
                let value = self.temporary();
                self.method(Destination(value), function, name, "");
                self.define(object, key, value);
            }
            (Expression::FunctionExpression(function), PropertyKind::Get | PropertyKind::Set) => {
                let is_getter = property.kind == PropertyKind::Get;
                let value = self.temporary();
                self.method(Destination(value), function, name, if is_getter { "get " } else { "set " });
                self.define_accessor(object, key, value, is_getter, true);
            }
            (value, _) => {
                let value = self.named(value, name);
                self.define(object, key, value);
            }
        }
    }

    pub(super) fn define_accessor(
        &mut self,
        object: Register,
        key: Key,
        function: Register,
        is_getter: bool,
        enumerable: bool,
    ) {
        let arguments = [object, self.key_value(key), function, self.boolean(enumerable)];
        self.perform(if is_getter { Intrinsic::DefineGetter } else { Intrinsic::DefineSetter }, &arguments);
    }
}

/// Splits off the values that come before any spread and fit in one instruction.
fn split_chunk<'i, 'a>(items: &'i [Item<'a>]) -> (&'i [Item<'a>], &'i [Item<'a>]) {
    items.split_at(items.iter().take(ARRAY_CHUNK).take_while(|item| !matches!(item, Item::Spread(_))).count())
}

fn sets_prototype(property: &ObjectProperty) -> bool {
    let is_plain = !property.computed && !property.shorthand && !tree::is_method(property);
    is_plain && property.key.is_specific_static_name("__proto__")
}

/// A key as a function's name, if it is known by now.
pub fn key_text<'a>(key: &PropertyKey<'a>) -> Option<Cow<'a, str>> {
    match key {
        PropertyKey::StaticIdentifier(identifier) => Some(identifier.name.as_str().into()),
        PropertyKey::PrivateIdentifier(identifier) => Some(names::private(&identifier.name).into()),
        PropertyKey::StringLiteral(text) => {
            Some(String::from_utf16_lossy(&tree::code_units(&text.value, text.lone_surrogates)).into())
        }
        PropertyKey::NumericLiteral(number) => {
            Some(ryu_js::Buffer::new().format(number.value).to_owned().into())
        }
        _ => None,
    }
}

pub fn function_name<'n>(text: &'n Option<Cow<str>>, key: Key) -> Name<'n> {
    match (text, key) {
        (Some(text), _) => Name::Known(text),
        (None, Key::Computed(key)) => Name::Computed(key),
        (None, Key::Named(_)) => Name::None,
    }
}
