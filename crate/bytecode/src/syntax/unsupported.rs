//! The syntax that Bailout leaves out, by the name that a refusal gives it.

use oxc_ast::ast::{Class, ClassElement};

pub fn in_class(class: &Class) -> Option<&'static str> {
    let elements = &class.body.body;
    if !class.decorators.is_empty() || elements.iter().any(ClassElement::has_decorator) {
        Some("Decorators")
    } else if elements.iter().any(|element| matches!(element, ClassElement::AccessorProperty(_))) {
        Some("`accessor` fields")
    } else {
        None
    }
}
