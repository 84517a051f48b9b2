//! The resolver's part for modules: what a text imports, exports and requires.

use super::resolver::Resolver;
use super::scopes::{Scopes, VariableKind, names};
use crate::{
    CellDeclaration, Exported, FirstValue, Import, Imported, Language, Module, Refusal, Request, RequestKind,
    Writes,
};
use oxc_ast::ast::*;
use oxc_ast_visit::VisitJs;
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

impl<'a> Resolver<'a> {
    pub fn module_declaration(&mut self, declaration: &ModuleDeclaration<'a>) {
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) => self.import(import),
            ModuleDeclaration::ExportDeclaration(export) => self.export_declaration(&export.declaration),
            ModuleDeclaration::ExportDefaultDeclaration(export) => self.export_default(export),
            ModuleDeclaration::ExportNamedDeclaration(export) => {
                for item in export.specifiers.iter().filter(|item| item.export_kind.is_value()) {
                    self.export_variable(&item.exported.name(), &item.local.name());
                }
            }
            ModuleDeclaration::ExportFromDeclaration(export) => {
                let request =
                    self.request(&export.source.value, RequestKind::Declaration, export.source.span);
                for item in export.specifiers.iter().filter(|item| item.export_kind.is_value()) {
                    let name = Some(item.local.name().to_string());
                    self.export_from(&item.exported, Imported { request, name, span: item.span.into() });
                }
            }
            ModuleDeclaration::ExportAllDeclaration(export) => {
                let request =
                    self.request(&export.source.value, RequestKind::Declaration, export.source.span);
                match &export.exported {
                    Some(name) => {
                        self.export_from(name, Imported { request, name: None, span: export.span.into() })
                    }
                    None => self.module.star_exports.push(request),
                }
            }
            // These went with the types.
            ModuleDeclaration::TSExportAssignment(_) | ModuleDeclaration::TSNamespaceExportDeclaration(_) => {
            }
        }
    }

    fn import(&mut self, import: &ImportDeclaration<'a>) {
        self.refuse_phase(import.phase, import.span);
        let request = self.request(&import.source.value, RequestKind::Declaration, import.source.span);
        for item in import.specifiers.iter().flatten() {
            let name = match item {
                ImportDeclarationSpecifier::ImportSpecifier(item) if item.import_kind.is_type() => continue,
                ImportDeclarationSpecifier::ImportSpecifier(item) => Some(item.imported.name().to_string()),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default".to_owned()),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            let variable = item.local().name.to_string();
            self.scopes.declare(self.scope, &variable, VariableKind::Import);
            self.module
                .imports
                .push(Import { variable, from: Imported { request, name, span: item.span().into() } });
        }
    }

    pub fn refuse_phase(&mut self, phase: Option<ImportPhase>, span: Span) {
        if phase.is_some() {
            self.refuse(Refusal::syntax("Node 20 has no `import source` or `import defer`", span));
        }
    }

    fn export_declaration(&mut self, declaration: &Declaration<'a>) {
        self.visit_declaration(declaration);
        let declared = match declaration {
            Declaration::VariableDeclaration(variables) => variables
                .declarations
                .iter()
                .flat_map(|declarator| declarator.id.get_binding_identifiers())
                .collect(),
            _ => Vec::from_iter(declaration.id()),
        };
        declared.into_iter().for_each(|variable| self.export_variable(&variable.name, &variable.name));
    }

    fn export_default(&mut self, export: &ExportDefaultDeclaration<'a>) {
        let (name, kind) = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                self.function(function);
                (function.id.as_ref(), VariableKind::Function)
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) => {
                self.class(class);
                (class.id.as_ref(), VariableKind::Const)
            }
            value => {
                value.as_expression().into_iter().for_each(|value| self.visit_expression(value));
                (None, VariableKind::Const)
            }
        };
        let variable = name.map_or(names::DEFAULT_EXPORT, |name| &name.name);
        self.scopes.declare(self.scope, variable, kind);
        self.export_variable("default", variable);
    }

    fn export_variable(&mut self, name: &str, variable: &str) {
        self.module.exports.insert(name.to_owned(), Exported::Variable(variable.to_owned()));
    }

    fn export_from(&mut self, name: &ModuleExportName, from: Imported) {
        self.module.exports.insert(name.name().to_string(), Exported::From(from));
    }

    pub fn note_await(&mut self) {
        self.module.awaits |= self.scopes[self.scope].function == self.scopes.root;
    }

    /// Notes the argument of `import()` or `require()`.
    pub fn request_by_call(&mut self, argument: Option<&Expression<'a>>, kind: RequestKind) {
        let literal = argument.and_then(|argument| match argument {
            Expression::StringLiteral(text) => Some((text.value, text.span)),
            Expression::TemplateLiteral(template) => Some((template.single_quasi()?, template.span)),
            _ => None,
        });
        match literal {
            Some((specifier, span)) => _ = self.request(&specifier, kind, span),
            None => self.computes_requests = true,
        }
    }

    fn request(&mut self, specifier: &str, kind: RequestKind, span: Span) -> usize {
        self.requests.push(Request {
            specifier: specifier.to_owned(),
            kind,
            span: span.into(),
            may_fail: self.is_in_try,
        });
        self.requests.len() - 1
    }

    /// Gives a cell to all that other modules can reach, once every use is resolved.
    pub fn finish_module(&mut self, language: Language) -> Module {
        let (mut module, scopes) = (std::mem::take(&mut self.module), &mut self.scopes);
        let imported: FxHashMap<&str, &Imported> =
            module.imports.iter().map(|import| (import.variable.as_str(), &import.from)).collect();
        module.exports.retain(|_, export| {
            let Exported::Variable(name) = &*export else { return true };
            // Without a variable it is a type.
            let Some(variable) = scopes.own(Scopes::TOP_LEVEL, name) else { return false };
            scopes.capture(variable);
            if let Some(&from) = imported.get(name.as_str()) {
                *export = Exported::From(from.clone());
            }
            true
        });
        // TypeScript drops an import that only types mention.
        module.imports.retain(|import| {
            let variable = scopes.own(Scopes::TOP_LEVEL, &import.variable);
            language == Language::JavaScript || variable.is_some_and(|variable| scopes[variable].used)
        });
        for variable in Vec::from_iter(scopes[Scopes::TOP_LEVEL].variables.values().copied()) {
            if scopes[variable].kind == VariableKind::Function {
                scopes.capture(variable);
            }
        }
        for (position, texts) in std::mem::take(&mut scopes.templates) {
            let variable = scopes.declare(Scopes::TOP_LEVEL, &names::saved(position), VariableKind::Implicit);
            scopes.capture(variable);
            module.templates.push((names::saved(position), texts));
        }
        module.cells = self.cells();
        module
    }

    pub fn cells(&self) -> Vec<CellDeclaration> {
        let variables =
            self.scopes[Scopes::TOP_LEVEL].variables.values().map(|&variable| &self.scopes[variable]);
        let own =
            variables.filter(|variable| variable.slot.is_some() && variable.kind != VariableKind::Import);
        own.map(|variable| CellDeclaration {
            name: variable.name.clone(),
            first_value: match variable.kind {
                VariableKind::Var => FirstValue::Undefined,
                VariableKind::Provided => FirstValue::Provided,
                _ => FirstValue::Hole,
            },
            writes: match (variable.kind, variable.writes.len()) {
                (VariableKind::Const, _) | (_, 0) => Writes::Never,
                (VariableKind::Var, 1) if !variable.is_written_from_within => Writes::Once,
                _ => Writes::Often,
            },
        })
        .collect()
    }
}
