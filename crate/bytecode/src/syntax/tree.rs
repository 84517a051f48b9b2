//! Small questions about the syntax tree, which the resolver and the generator both ask.

use oxc_ast::ast::{
    CallExpression, Class, ClassElement, Expression, FormalParameters, Function, MethodDefinitionKind,
    ObjectExpression, ObjectProperty, ObjectPropertyKind, PropertyKind, Statement, TemplateElement,
};

pub fn are_simple(parameters: &FormalParameters) -> bool {
    parameters.rest.is_none()
        && parameters
            .items
            .iter()
            .all(|item| item.initializer.is_none() && item.pattern.is_binding_identifier())
}

pub fn body_of<'t, 'a>(function: &'t Function<'a>) -> &'t [Statement<'a>] {
    function.body.as_ref().map_or(&[], |body| &body.statements)
}

pub fn constructor_of<'t, 'a>(class: &'t Class<'a>) -> Option<&'t Function<'a>> {
    class.body.body.iter().find_map(|element| match element {
        ClassElement::MethodDefinition(method) if method.kind.is_constructor() => Some(&*method.value),
        _ => None,
    })
}

pub fn is_method(property: &ObjectProperty) -> bool {
    property.method || property.kind != PropertyKind::Init
}

pub fn has_methods(object: &ObjectExpression) -> bool {
    object.properties.iter().filter_map(ObjectPropertyKind::as_property).any(is_method)
}

pub fn role(kind: MethodDefinitionKind) -> &'static str {
    match kind {
        MethodDefinitionKind::Get => "get",
        MethodDefinitionKind::Set => "set",
        MethodDefinitionKind::Constructor | MethodDefinitionKind::Method => "method",
    }
}

pub fn is_identifier(expression: &Expression, name: &str) -> bool {
    matches!(expression, Expression::Identifier(identifier) if identifier.name == name)
}

/// Whether it is written as one. The callee may yet turn out to be another function.
pub fn is_direct_eval(call: &CallExpression) -> bool {
    !call.optional && is_identifier(&call.callee, "eval")
}

/// A template's text with its escapes read, unless one of them is invalid.
pub fn cooked(element: &TemplateElement) -> Option<Vec<u16>> {
    element.value.cooked.map(|text| code_units(&text, element.lone_surrogates))
}

/// In a string that has lone surrogates, oxc writes each as U+FFFD and four hexadecimal digits.
pub fn code_units(text: &str, lone_surrogates: bool) -> Vec<u16> {
    if !lone_surrogates {
        return text.encode_utf16().collect();
    }
    let mut parts = text.split('\u{fffd}');
    let mut units: Vec<u16> = parts.next().unwrap_or_default().encode_utf16().collect();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(4)) {
        units.extend(u16::from_str_radix(digits, 16));
        units.extend(rest.encode_utf16());
    }
    units
}
