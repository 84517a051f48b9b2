//! The syntax that Bailout leaves out, by the name that a refusal gives it.

use oxc_ast::ast::{Class, ClassElement, Declaration, Expression, Statement};

pub const ASYNC: &str = "Top-level `await` expressions";
pub const MODULES: &str = "Modules (import and export)";
const TYPES: &str = "TypeScript and JSX constructs";

pub fn in_expression(expression: &Expression) -> Option<&'static str> {
    match expression {
        Expression::BigIntLiteral(_) => Some("BigInt literals"),
        Expression::ImportExpression(_) | Expression::ImportMeta(_) => Some(MODULES),
        _ if expression.is_typescript_syntax() || expression.is_jsx() => Some(TYPES),
        _ => None,
    }
}

pub fn in_statement(statement: &Statement) -> Option<&'static str> {
    match statement {
        Statement::WithStatement(_) => Some("`with` statements"),
        _ if statement.is_module_declaration() => Some(MODULES),
        _ if statement.as_declaration().is_some_and(Declaration::is_typescript_syntax) => Some(TYPES),
        _ => None,
    }
}

pub fn in_class(class: &Class) -> Option<&'static str> {
    let elements = &class.body.body;
    if !class.decorators.is_empty() || elements.iter().any(ClassElement::has_decorator) {
        Some("Decorators")
    } else if elements.iter().any(|element| matches!(element, ClassElement::AccessorProperty(_))) {
        Some("`accessor` fields")
    } else {
        elements.iter().any(ClassElement::is_typescript_syntax).then_some(TYPES)
    }
}
