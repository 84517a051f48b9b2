//! Takes the types out of TypeScript's tree. What is left keeps its positions.
//!
//! Annotations can stay, since no later pass looks at them. Only nodes that would run are removed.

use crate::{Refusal, RefusalKind};
use oxc_allocator::{Allocator, TakeIn};
use oxc_ast::ast::*;
use oxc_ast::builder::AstBuilder;
use oxc_ast_visit::{VisitJsMut, walk_js_mut};
use oxc_span::{GetSpan, Span};

/// Refuses the constructs for which TypeScript would write code of its own.
pub fn erase<'a>(allocator: &'a Allocator, program: &mut Program<'a>) -> Result<(), Refusal> {
    let mut eraser = Eraser { builder: AstBuilder::new(allocator), refusal: None };
    eraser.visit_program(program);
    eraser.refusal.map_or(Ok(()), Err)
}

struct Eraser<'a> {
    builder: AstBuilder<'a>,
    refusal: Option<Refusal>,
}

impl Eraser<'_> {
    fn refuse(&mut self, construct: &str, span: Span) {
        let message = format!("TypeScript's {construct} is not supported, since it is more than a type");
        self.refusal
            .get_or_insert(Refusal { kind: RefusalKind::Unsupported, ..Refusal::syntax(message, span) });
    }
}

impl<'a> VisitJsMut<'a> for Eraser<'a> {
    fn visit_statement(&mut self, statement: &mut Statement<'a>) {
        if is_type(statement) {
            *statement = Statement::new_empty_statement(statement.span(), &self.builder);
        }
        walk_js_mut::walk_statement(self, statement);
    }

    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        if expression.is_typescript_syntax() {
            *expression = expression.take_in(&self.builder).into_inner_expression();
        }
        walk_js_mut::walk_expression(self, expression);
    }

    /// `(x as T) = 1` and `x!++`.
    fn visit_simple_assignment_target(&mut self, target: &mut SimpleAssignmentTarget<'a>) {
        if let Some(typed) = target.get_expression_mut() {
            match typed.take_in(&self.builder).into_inner_expression() {
                Expression::Identifier(name) => {
                    *target = SimpleAssignmentTarget::AssignmentTargetIdentifier(name)
                }
                member if member.is_member_expression() => *target = member.into_member_expression().into(),
                other => self.refuse("assignment to a cast", other.span()),
            }
        }
        walk_js_mut::walk_simple_assignment_target(self, target);
    }

    /// `a?.b!`.
    fn visit_chain_element(&mut self, element: &mut ChainElement<'a>) {
        if let ChainElement::TSNonNullExpression(asserted) = element {
            match asserted.expression.take_in(&self.builder).into_inner_expression() {
                Expression::CallExpression(call) => *element = ChainElement::CallExpression(call),
                member if member.is_member_expression() => *element = member.into_member_expression().into(),
                other => self.refuse("`!` on a whole chain", other.span()),
            }
        }
        walk_js_mut::walk_chain_element(self, element);
    }

    fn visit_class_body(&mut self, class: &mut ClassBody<'a>) {
        class.body.retain(|element| match element {
            ClassElement::PropertyDefinition(field) if field.declare => false,
            element => !element.is_typescript_syntax(),
        });
        walk_js_mut::walk_class_body(self, class);
    }

    fn visit_formal_parameter(&mut self, parameter: &mut FormalParameter<'a>) {
        if parameter.has_modifier() {
            self.refuse("parameter property", parameter.span);
        } else if !parameter.decorators.is_empty() {
            self.refuse("parameter decorator", parameter.span);
        }
        walk_js_mut::walk_formal_parameter(self, parameter);
    }

    fn visit_ts_enum_declaration(&mut self, declaration: &mut TSEnumDeclaration<'a>) {
        self.refuse("`enum`", declaration.span);
    }

    fn visit_ts_namespace_declaration(&mut self, declaration: &mut TSNamespaceDeclaration<'a>) {
        self.refuse("`namespace` with values", declaration.span);
    }

    fn visit_ts_import_equals_declaration(&mut self, declaration: &mut TSImportEqualsDeclaration<'a>) {
        self.refuse("`import … =`", declaration.span);
    }

    fn visit_ts_export_assignment(&mut self, assignment: &mut TSExportAssignment<'a>) {
        self.refuse("`export =`", assignment.span);
    }
}

fn is_type(statement: &Statement) -> bool {
    match statement {
        Statement::ImportDeclaration(import) => import.import_kind.is_type(),
        Statement::ExportDeclaration(export) => declares_type(&export.declaration),
        Statement::ExportNamedDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportFromDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportAllDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::ClassDeclaration(class) => class.declare,
            declaration => declaration.is_typescript_syntax(),
        },
        Statement::TSNamespaceExportDeclaration(_) => true,
        _ => statement.as_declaration().is_some_and(declares_type),
    }
}

fn declares_type(declaration: &Declaration) -> bool {
    match declaration {
        Declaration::FunctionDeclaration(overload) => overload.body.is_none(),
        Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => true,
        Declaration::TSImportEqualsDeclaration(import) => import.import_kind.is_type(),
        Declaration::TSNamespaceDeclaration(namespace) => namespace.declare || holds_only_types(namespace),
        _ => declaration.declare(),
    }
}

fn holds_only_types(mut namespace: &TSNamespaceDeclaration) -> bool {
    loop {
        match &namespace.body {
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => namespace = inner,
            TSNamespaceDeclarationBody::TSModuleBlock(block) => return block.body.iter().all(is_type),
        }
    }
}
