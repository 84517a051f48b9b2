//! `export` declarations and `import()`. All else about a module is for the runtime to link.

use super::Generator;
use super::functions::Name;
use crate::syntax::names;
use crate::{Destination, Intrinsic};
use oxc_ast::ast::{ExportDefaultDeclarationKind, Function, ImportExpression, Statement};

impl<'a> Generator<'a, '_> {
    /// The runtime makes the closures of a module's functions, so their code here is jumped over and dropped.
    pub(super) fn module_body(&mut self, statements: &'a [Statement<'a>]) {
        let start = self.code.label();
        self.jump(start);
        let ignored = Destination(self.temporary());
        for function in statements.iter().filter_map(declared_function) {
            self.function_expression(ignored, function, Name::Known("default"));
            let variable = function.id.as_ref().map_or(names::DEFAULT_EXPORT, |id| &id.name);
            self.queue.last_mut().into_iter().for_each(|pending| pending.variable = Some(variable));
        }
        self.release(ignored.0.0);
        self.code.bind(start);
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn export_default(&mut self, export: &'a ExportDefaultDeclarationKind<'a>) {
        let name = Name::Known("default");
        if let ExportDefaultDeclarationKind::ClassDeclaration(class) = export {
            let variable = class.id.as_ref().map_or(names::DEFAULT_EXPORT, |id| &id.name);
            self.initialize_name_with(variable, |this, result| this.class(result, class, name));
        } else if let Some(value) = export.as_expression() {
            self.initialize_name_with(names::DEFAULT_EXPORT, |this, result| {
                this.put_named(result, value, name)
            });
        }
    }

    pub(super) fn import_call(&mut self, result: Destination, call: &'a ImportExpression<'a>) {
        let mut arguments = Vec::new();
        for argument in std::iter::once(&call.source).chain(&call.options) {
            let register = self.temporary();
            self.put(Destination(register), argument);
            arguments.push(register);
        }
        self.intrinsic(result, Intrinsic::ImportModule, &arguments);
    }
}

fn declared_function<'a>(statement: &'a Statement<'a>) -> Option<&'a Function<'a>> {
    match statement {
        Statement::FunctionDeclaration(function) => Some(function),
        Statement::ExportDeclaration(export) => match &export.declaration {
            oxc_ast::ast::Declaration::FunctionDeclaration(function) => Some(function),
            _ => None,
        },
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => Some(function),
            _ => None,
        },
        _ => None,
    }
}
