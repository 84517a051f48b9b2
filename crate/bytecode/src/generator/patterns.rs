//! Giving a value to a name, a property or a destructuring pattern.

use super::Generator;
use super::functions::Name;
use super::iteration::{Iteration, Protocol};
use super::places::{Key, Place};
use crate::Instruction::*;
use crate::{Destination, Intrinsic, Register, Registers};
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    /// Gives lexical variables their first value.
    Initialize,
    Assign,
}

impl Binding {
    pub fn of(kind: VariableDeclarationKind) -> Binding {
        if kind.is_var() { Binding::Assign } else { Binding::Initialize }
    }
}

/// One view of the two kinds of tree that oxc has for the targets of declarations and of assignments.
#[derive(Clone, Copy)]
pub enum Pattern<'a> {
    Name(&'a str, Span),
    Member(&'a MemberExpression<'a>),
    DeclaredArray(&'a ArrayPattern<'a>),
    DeclaredObject(&'a ObjectPattern<'a>),
    AssignedArray(&'a ArrayAssignmentTarget<'a>),
    AssignedObject(&'a ObjectAssignmentTarget<'a>),
}

/// A target inside a pattern.
#[derive(Clone, Copy)]
struct Element<'a> {
    pattern: Pattern<'a>,
    default: Option<&'a Expression<'a>>,
    span: Span,
}

/// Where in its object a property's value comes from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Shorthand(&'a str),
    Key(&'a PropertyKey<'a>),
}

impl<'a> Generator<'a, '_> {
    /// `pattern = expression`. Gives the register that has the expression's value.
    pub(super) fn bind_expression(
        &mut self,
        pattern: Pattern<'a>,
        binding: Binding,
        value: &'a Expression<'a>,
    ) -> Register {
        let name = pattern.name(self.span);
        let register = match pattern {
            Pattern::Name(variable, _) if binding == Binding::Initialize => {
                match self.lookup(variable).and_then(|variable| self.register_of(variable)) {
                    Some(register) => {
                        self.initialize_name_with(variable, |this, result| {
                            this.put_named(result, value, name)
                        });
                        return register;
                    }
                    None => self.named(value, name),
                }
            }
            Pattern::Name(variable, span) => match self.assignable_register(variable, span.start) {
                Some(register) => {
                    self.put_named(Destination(register), value, name);
                    register
                }
                None => self.named(value, name),
            },
            Pattern::Member(member) => {
                let place = self.member_place(member, value.span());
                let register = self.named(value, name);
                self.store(place, register);
                return register;
            }
            _ => {
                let register = self.value(value);
                self.protect(register, pattern.span())
            }
        };
        self.bind(pattern, binding, register, value.span());
        register
    }

    /// Binds what `produce` computes in one instruction.
    pub(super) fn bind_with(
        &mut self,
        pattern: Pattern<'a>,
        binding: Binding,
        produce: impl FnOnce(&mut Self, Destination),
    ) {
        self.within(self.span, |this| {
            let register = match pattern {
                Pattern::Name(name, _) if binding == Binding::Initialize => {
                    this.lookup(name).and_then(|variable| this.register_of(variable))
                }
                Pattern::Name(name, span) => this.assignable_register(name, span.start),
                _ => None,
            };
            let value = register.unwrap_or_else(|| this.temporary());
            produce(this, Destination(value));
            this.bind(pattern, binding, value, pattern.span());
        });
    }

    /// Binds the value in a register, which is that of the expression at `source`.
    pub(super) fn bind(&mut self, pattern: Pattern<'a>, binding: Binding, value: Register, source: Span) {
        // A parameter has no expression, and comes with its own span. A nested pattern comes with an empty one.
        let source = if source.contains_inclusive(pattern.span()) { Span::default() } else { source };
        match pattern {
            Pattern::Name(name, _) if binding == Binding::Initialize => self.initialize_name(name, value),
            Pattern::Name(name, span) => self.store_name(name, span.start, value),
            Pattern::Member(member) => self.within(member.span(), |this| {
                let place = this.member_place(member, Span::default());
                this.store(place, value);
            }),
            Pattern::DeclaredArray(array) => {
                let elements: Vec<_> =
                    array.elements.iter().map(|item| item.as_ref().map(Element::from)).collect();
                let rest = array.rest.as_ref().map(|rest| Element::from(&rest.argument));
                self.within(array.span, |this| this.array_pattern(&elements, rest, binding, value, source));
            }
            Pattern::AssignedArray(array) => {
                let elements: Vec<_> =
                    array.elements.iter().map(|item| item.as_ref().map(Element::from)).collect();
                let rest = array.rest.as_ref().map(|rest| Element::plain((&rest.target).into()));
                self.within(array.span, |this| this.array_pattern(&elements, rest, binding, value, source));
            }
            Pattern::DeclaredObject(object) => {
                let properties =
                    object.properties.iter().map(|item| (Source::Key(&item.key), (&item.value).into()));
                let properties: Vec<_> = properties.collect();
                let rest = object.rest.as_ref().map(|rest| Element::from(&rest.argument));
                self.within(object.span, |this| {
                    this.object_pattern(&properties, rest, binding, value, source)
                });
            }
            Pattern::AssignedObject(object) => {
                let properties: Vec<_> = object.properties.iter().map(assigned_property).collect();
                let rest = object.rest.as_ref().map(|rest| Element::plain((&rest.target).into()));
                self.within(object.span, |this| {
                    this.object_pattern(&properties, rest, binding, value, source)
                });
            }
        }
    }

    pub(super) fn apply_default(
        &mut self,
        value: Register,
        default: &'a Expression<'a>,
        pattern: Pattern<'a>,
    ) {
        let present = self.code.label();
        self.jump_on(|result| TestUndefined { result, value }, false, present);
        let name = if let Pattern::Name(..) = pattern { pattern.name(self.span) } else { Name::None };
        self.put_named(Destination(value), default, name);
        self.code.bind(present);
    }

    /// A target's own object and key are evaluated before its value is fetched.
    fn element(
        &mut self,
        element: Element<'a>,
        binding: Binding,
        fetch: impl FnOnce(&mut Self, Destination),
    ) {
        self.within(element.span, |this| {
            let place: Option<Place> = match element.pattern {
                Pattern::Member(member) => Some(this.member_place(member, element.span)),
                _ => None,
            };
            let value = this.temporary();
            fetch(this, Destination(value));
            element
                .default
                .into_iter()
                .for_each(|default| this.apply_default(value, default, element.pattern));
            match place {
                Some(place) => this.store(place, value),
                None => {
                    let source = element.default.map_or(Span::empty(element.span.start), GetSpan::span);
                    this.bind(element.pattern, binding, value, source);
                }
            }
        });
    }

    /// The same for a `fetch` of one instruction, which can go straight to a variable.
    fn loaded_element(
        &mut self,
        element: Element<'a>,
        binding: Binding,
        fetch: impl FnOnce(&mut Self, Destination),
    ) {
        match element {
            Element { pattern: Pattern::Name(..), default: None, span } => {
                self.at(span, |this| this.bind_with(element.pattern, binding, fetch));
            }
            _ => self.element(element, binding, fetch),
        }
    }

    fn object_pattern(
        &mut self,
        properties: &[(Source<'a>, Element<'a>)],
        rest: Option<Element<'a>>,
        binding: Binding,
        object: Register,
        origin: Span,
    ) {
        // Reading a property of null throws by itself, if nothing else can happen before that.
        let reads_first = properties.first().is_some_and(|(source, element)| {
            !matches!(element.pattern, Pattern::Member(_))
                && matches!(source, Source::Shorthand(_) | Source::Key(PropertyKey::StaticIdentifier(_)))
        });
        if !reads_first {
            let key = match properties.first() {
                Some((Source::Key(key), _)) => key.static_name().map(|name| format!("property '{name}' of ")),
                Some(_) | None => None,
            };
            let shown = match self.quote(origin) {
                "" => "the value".to_owned(),
                text => format!("'{}'", crate::quote_expression(text)),
            };
            let message = format!("Cannot destructure {}{shown} as it is {{}}.", key.unwrap_or_default());
            self.require_of(object, |result| TestNullish { result, value: object }, false, &message);
        }
        // V8 names the value only in an outermost pattern whose first target is a plain variable.
        let is_nested = origin.is_empty() && origin != Span::default();
        let mut is_quoted = reads_first
            && !is_nested
            && properties[0].1.default.is_none()
            && matches!(properties[0].1.pattern, Pattern::Name(..));
        let mut taken = Vec::new();
        for &(source, element) in properties {
            let mark = self.next_register;
            let key = match source {
                Source::Shorthand(name) => Key::Named(self.name(name)),
                Source::Key(key) => self.property_key(key, true),
            };
            self.loaded_element(element, binding, |this, result| {
                if std::mem::take(&mut is_quoted) {
                    this.code.note_callee(origin.into());
                }
                this.get(result, object, key);
            });
            match rest {
                Some(_) => taken.push(self.key_value(key)),
                None => self.release(mark),
            }
        }
        let Some(rest) = rest else { return };
        self.element(rest, binding, |this, result| {
            this.emit(CreateObject { result, capacity: 0 });
            this.perform(Intrinsic::CopyProperties, &[&[result.0, object], &taken[..]].concat());
        });
    }

    fn array_pattern(
        &mut self,
        elements: &[Option<Element<'a>>],
        rest: Option<Element<'a>>,
        binding: Binding,
        value: Register,
        source: Span,
    ) {
        let subject = self.compute(|result| Move { result, value });
        if rest.is_none() && elements.iter().flatten().all(|element| self.binds_quietly(element, binding)) {
            return self.flat_array_pattern(elements, binding, subject, source);
        }
        self.add_local("(iterator)", subject);
        let iteration = self.start_iteration(Protocol::Sync, subject, source);
        let is_done = self.named_register("(is done)");
        self.emit(LoadBoolean { result: Destination(is_done), value: false });
        let returned = self.temporary();
        let start = self.code.offset();
        // A generator can be made to return at a `yield` in the pattern.
        let exits = self.intercept(returned, |this| {
            for element in elements {
                match element {
                    Some(element) => this.element(*element, binding, |this, result| {
                        this.take(iteration, is_done, result, true)
                    }),
                    None => this.within(this.span, |this| {
                        let ignored = this.temporary();
                        this.take(iteration, is_done, Destination(ignored), false);
                    }),
                }
            }
            if let Some(rest) = rest {
                this.element(rest, binding, |this, result| this.take_rest(iteration, is_done, result));
            }
        });
        let (covered, end) = (start..self.code.offset(), self.code.label());
        self.jump(end);
        self.close_on_exits(iteration, exits, returned, Some(is_done));
        self.close_on_throw(iteration, covered, Some(is_done));
        self.code.bind(end);
        self.close(iteration, Some(is_done));
    }

    /// Whether binding an element runs no code and cannot throw.
    fn binds_quietly(&self, element: &Element, binding: Binding) -> bool {
        let Element { pattern: Pattern::Name(name, span), default: None, .. } = *element else {
            return false;
        };
        binding == Binding::Initialize || self.assigns_quietly(name, span.start)
    }

    /// With only variables as targets, all the values can be fetched first. A plain array that is
    /// long enough has them ready, and anything else is turned into one.
    fn flat_array_pattern(
        &mut self,
        elements: &[Option<Element<'a>>],
        binding: Binding,
        array: Register,
        source: Span,
    ) {
        let (convert, ready) = (self.code.label(), self.code.label());
        let count = elements.len() as i32;
        self.within(self.span, |this| {
            let length = this.compute(|result| TestPlainArray { result, value: array });
            this.jump_if(length, false, convert);
            this.get_named(Destination(length), array, "length");
            let right = this.compute(|result| LoadSmi { result, value: count });
            this.jump_on(|result| LessThan { result, left: length, right }, false, ready);
        });
        self.code.bind(convert);
        self.within(self.span, |this| {
            let arguments =
                [array, this.quoted(source), this.compute(|result| LoadSmi { result, value: count })];
            this.intrinsic(Destination(array), Intrinsic::TakeValues, &arguments);
        });
        self.code.bind(ready);
        for (index, element) in elements.iter().enumerate() {
            let Some(element) = *element else { continue };
            self.loaded_element(element, binding, |this, result| {
                let key = this.compute(|result| LoadSmi { result, value: index as i32 });
                this.emit(GetKeyed { result, object: array, key });
            });
        }
    }

    /// Loads the next value, or undefined. An iterator that throws counts as done, and is not closed.
    fn take(&mut self, iteration: Iteration, is_done: Register, result: Destination, wants_value: bool) {
        let (done, end) = (self.code.label(), self.code.label());
        self.jump_if(is_done, true, done);
        self.emit(LoadBoolean { result: Destination(is_done), value: true });
        self.step(iteration, result, wants_value, done);
        self.emit(LoadBoolean { result: Destination(is_done), value: false });
        self.jump(end);
        self.code.bind(done);
        self.emit(LoadUndefined { result });
        self.code.bind(end);
    }

    fn take_rest(&mut self, iteration: Iteration, is_done: Register, result: Destination) {
        let end = self.code.label();
        self.emit(CreateArray { result, values: Registers { first: Register(0), count: 0 } });
        self.jump_if(is_done, true, end);
        self.emit(LoadBoolean { result: Destination(is_done), value: true });
        let (key, value) = (self.compute(|result| LoadSmi { result, value: 0 }), self.temporary());
        let targets = self.start_loop();
        self.step(iteration, Destination(value), true, end);
        self.emit(DefineKeyed { object: result.0, key, value });
        self.emit(Increment { result: Destination(key), value: key });
        self.repeat(targets);
        self.code.bind(end);
    }
}

impl<'a> Pattern<'a> {
    fn span(self) -> Span {
        match self {
            Pattern::Name(_, span) => span,
            Pattern::Member(member) => member.span(),
            Pattern::DeclaredArray(array) => array.span,
            Pattern::DeclaredObject(object) => object.span,
            Pattern::AssignedArray(array) => array.span,
            Pattern::AssignedObject(object) => object.span,
        }
    }

    /// What the assignment at `whole` calls a nameless function. `(f) = …` does not name it.
    pub fn name(self, whole: Span) -> Name<'a> {
        match self {
            Pattern::Name(name, span) if span.start == whole.start => Name::Known(name),
            Pattern::Member(member) => Name::Label(member.span()),
            _ => Name::None,
        }
    }
}

impl<'a> From<&'a BindingPattern<'a>> for Pattern<'a> {
    fn from(pattern: &'a BindingPattern<'a>) -> Self {
        match pattern {
            BindingPattern::BindingIdentifier(identifier) => {
                Pattern::Name(identifier.name.as_str(), identifier.span)
            }
            BindingPattern::ArrayPattern(array) => Pattern::DeclaredArray(array),
            BindingPattern::ObjectPattern(object) => Pattern::DeclaredObject(object),
            BindingPattern::AssignmentPattern(with_default) => (&with_default.left).into(),
        }
    }
}

impl<'a> From<&'a SimpleAssignmentTarget<'a>> for Pattern<'a> {
    fn from(target: &'a SimpleAssignmentTarget<'a>) -> Self {
        match target.as_member_expression() {
            Some(member) => Pattern::Member(member),
            None => Pattern::Name(target.get_identifier_name().unwrap_or_default(), target.span()),
        }
    }
}

impl<'a> From<&'a AssignmentTarget<'a>> for Pattern<'a> {
    fn from(target: &'a AssignmentTarget<'a>) -> Self {
        match target {
            AssignmentTarget::ArrayAssignmentTarget(array) => Pattern::AssignedArray(array),
            AssignmentTarget::ObjectAssignmentTarget(object) => Pattern::AssignedObject(object),
            simple => simple.to_simple_assignment_target().into(),
        }
    }
}

impl<'a> Element<'a> {
    fn plain(pattern: Pattern<'a>) -> Self {
        Element { pattern, default: None, span: pattern.span() }
    }
}

impl<'a> From<&'a BindingPattern<'a>> for Element<'a> {
    fn from(pattern: &'a BindingPattern<'a>) -> Self {
        let default = match pattern {
            BindingPattern::AssignmentPattern(with_default) => Some(&with_default.right),
            _ => None,
        };
        Element { pattern: pattern.into(), default, span: pattern.span() }
    }
}

impl<'a> From<&'a AssignmentTargetMaybeDefault<'a>> for Element<'a> {
    fn from(target: &'a AssignmentTargetMaybeDefault<'a>) -> Self {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(target) => {
                Element { pattern: (&target.binding).into(), default: Some(&target.init), span: target.span }
            }
            plain => Element::plain(plain.to_assignment_target().into()),
        }
    }
}

fn assigned_property<'a>(property: &'a AssignmentTargetProperty<'a>) -> (Source<'a>, Element<'a>) {
    match property {
        AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(shorthand) => {
            let name = shorthand.binding.name.as_str();
            let pattern = Pattern::Name(name, shorthand.binding.span);
            (
                Source::Shorthand(name),
                Element { pattern, default: shorthand.init.as_ref(), span: shorthand.span },
            )
        }
        AssignmentTargetProperty::AssignmentTargetPropertyProperty(property) => {
            (Source::Key(&property.name), (&property.binding).into())
        }
    }
}
