//! Linking: opens all that a module imports, and finds the variable behind each import.

use super::natives::RESOLVE_IMPORT;
use super::records::{Body, ModuleId};
use crate::builtins::support::define_named;
use crate::{Abrupt, Attributes, ErrorKind, FunctionId, Result, Value, Vm};
use bailout_bytecode::{Exported, Imported, Module, RequestKind, Script, ScriptKind, TemplateText, provided};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::rc::Rc;

/// What stands behind an exported name.
#[derive(Clone, PartialEq)]
pub(super) enum Resolution {
    Cell(Value),
    Namespace(ModuleId),
    /// These are no ES modules, so only running them shows which has it under the given name.
    Foreign(Vec<(ModuleId, String)>),
    Ambiguous,
    Missing,
}

impl Vm {
    /// After an error the modules stay unlinked, and another try meets the same error.
    pub(super) fn link_module(&mut self, root: ModuleId) -> Result<()> {
        let unlinked = self.open_graph(root)?;
        unlinked.iter().try_for_each(|&module| self.scope(|vm| vm.link_imports(module)))?;
        unlinked.iter().try_for_each(|&module| self.scope(|vm| vm.declare_module(module)))?;
        self.fill_namespaces()
    }

    /// The top level and the compiled text, if it is an ES module.
    pub(super) fn es_module(&self, module: ModuleId) -> Option<(FunctionId, Rc<Script>)> {
        let Body::Module(top_level) = self.modules.records[module].body else { return None };
        Some((top_level, self.script_of(top_level)))
    }

    /// In the order in which they run.
    pub(super) fn dependencies(&self, module: ModuleId) -> Vec<ModuleId> {
        let mut by_request = Vec::from_iter(&self.modules.records[module].dependencies);
        by_request.sort_unstable();
        by_request.into_iter().map(|(_, &dependency)| dependency).collect()
    }

    fn open_graph(&mut self, root: ModuleId) -> Result<IndexSet<ModuleId, FxBuildHasher>> {
        let (mut unlinked, mut waiting) = (IndexSet::default(), vec![root]);
        while let Some(module) = waiting.pop() {
            let record = &self.modules.records[module];
            if let Body::Refused(refusal) = &record.body {
                return Err(self.refuse_file(module, refusal.clone()));
            }
            let Some((_, script)) =
                self.es_module(module).filter(|_| !record.is_linked && unlinked.insert(module))
            else {
                continue;
            };
            for (index, request) in script.requests.iter().enumerate() {
                if request.kind == RequestKind::Declaration {
                    let found =
                        self.find_module(&request.specifier, Some(module), request.kind, Some(request.span))?;
                    self.modules.records[module].dependencies.insert(index, found);
                }
            }
            waiting.extend(self.dependencies(module).into_iter().rev());
        }
        Ok(unlinked)
    }

    fn link_imports(&mut self, module: ModuleId) -> Result<()> {
        let Some((_, script)) = self.es_module(module) else { return Ok(()) };
        for export in details(&script).exports.values() {
            if let Exported::From(from) = export {
                self.resolve_import(module, from)?;
            }
        }
        for (index, import) in details(&script).imports.iter().enumerate() {
            let resolution = self.resolve_import(module, &import.from)?;
            if let Resolution::Foreign(candidates) = &resolution {
                self.modules.records[module].hoped_for.push((index, candidates[0].0));
            }
            if let Some(cell) = self.cell_for(resolution)? {
                self.modules.records[module].cells.insert(import.variable.clone(), cell);
            }
        }
        Ok(())
    }

    fn resolve_import(&mut self, module: ModuleId, from: &Imported) -> Result<Resolution> {
        let exporter = self.modules.records[module].dependencies[&from.request];
        let Some(name) = &from.name else { return Ok(Resolution::Namespace(exporter)) };
        match self.resolve_export(exporter, name)? {
            Resolution::Missing => Err(self.bad_import(module, from, "does not provide an export named")),
            Resolution::Ambiguous => {
                Err(self.bad_import(module, from, "contains conflicting star exports for name"))
            }
            found => Ok(found),
        }
    }

    pub(super) fn bad_import(&mut self, module: ModuleId, from: &Imported, complaint: &str) -> Abrupt {
        let specifier =
            self.es_module(module).map(|(_, script)| script.requests[from.request].specifier.clone());
        let (specifier, name) = (specifier.unwrap_or_default(), from.name.as_deref().unwrap_or_default());
        let message = format!("The requested module '{specifier}' {complaint} '{name}'");
        self.module_error(ErrorKind::Syntax, &message, None, self.place_in(module, from.span))
    }

    /// Follows re-exports, along every `export *` at once. All ways must end at the same variable.
    pub(super) fn resolve_export(&mut self, module: ModuleId, name: &str) -> Result<Resolution> {
        let (mut found, mut foreign) = (Resolution::Missing, Vec::new());
        let (mut seen, mut waiting) = (FxHashSet::default(), vec![(module, name.to_owned())]);
        while let Some((module, name)) = waiting.pop() {
            self.poll()?;
            if !seen.insert((module, name.clone())) {
                continue;
            }
            let record = &self.modules.records[module];
            let Some((_, script)) = self.es_module(module) else {
                if name == "default" || !matches!(record.body, Body::Json) {
                    foreign.push((module, name));
                }
                continue;
            };
            let end = match details(&script).exports.get(&name) {
                Some(Exported::Variable(variable)) => Resolution::Cell(record.cells[variable]),
                Some(Exported::From(Imported { request, name: None, .. })) => {
                    Resolution::Namespace(record.dependencies[request])
                }
                Some(Exported::From(Imported { request, name: Some(name), .. })) => {
                    waiting.push((record.dependencies[request], name.clone()));
                    continue;
                }
                None => {
                    let stars = details(&script).star_exports.iter().rev().filter(|_| name != "default");
                    waiting.extend(stars.map(|request| (record.dependencies[request], name.clone())));
                    continue;
                }
            };
            if found != Resolution::Missing && found != end {
                return Ok(Resolution::Ambiguous);
            }
            found = end;
        }
        Ok(if found == Resolution::Missing && !foreign.is_empty() {
            Resolution::Foreign(foreign)
        } else {
            found
        })
    }

    pub(super) fn cell_for(&mut self, resolution: Resolution) -> Result<Option<Value>> {
        match resolution {
            Resolution::Cell(cell) => Ok(Some(cell)),
            Resolution::Namespace(module) => self.namespace_cell(module, false).map(Some),
            Resolution::Foreign(candidates) => {
                let cell = self.keep_in_cell(&candidates[0].1, Value::HOLE)?;
                for (module, name) in candidates {
                    self.modules.records[module].wanted.push((name, cell));
                }
                Ok(Some(cell))
            }
            Resolution::Ambiguous | Resolution::Missing => Ok(None),
        }
    }

    /// Makes what exists before the module runs.
    fn declare_module(&mut self, module: ModuleId) -> Result<()> {
        let Some((top_level, script)) = self.es_module(module) else { return Ok(()) };
        for (variable, function) in &details(&script).functions {
            let closure = self.new_closure(self.sibling(top_level, *function), Value::UNDEFINED)?;
            self.provide(module, variable, closure);
        }
        for (variable, texts) in &details(&script).templates {
            let template = self.template_object(texts)?;
            self.provide(module, variable, template);
        }
        if self.modules.records[module].cells.contains_key(provided::IMPORT_META) {
            let meta = self.import_meta(module)?;
            self.provide(module, provided::IMPORT_META, meta);
        }
        self.modules.records[module].is_linked = true;
        Ok(())
    }

    pub(super) fn provide(&mut self, module: ModuleId, variable: &str, value: Value) {
        if let Some(&cell) = self.modules.records[module].cells.get(variable) {
            self.initialize_global(cell, value);
        }
    }

    fn template_object(&mut self, texts: &[TemplateText]) -> Result<Value> {
        let (mut cooked, mut raw) = (Vec::new(), Vec::new());
        for text in texts {
            cooked.push(
                text.cooked
                    .as_ref()
                    .map_or(Ok(Value::UNDEFINED), |units| self.new_string_from_units(units))?,
            );
            raw.push(self.new_string_from_units(&text.raw)?);
        }
        let (cooked, raw) = (self.new_array(&cooked)?, self.new_array(&raw)?);
        self.create_template_object(cooked, raw)
    }

    fn import_meta(&mut self, module: ModuleId) -> Result<Value> {
        let (meta, path) =
            (self.new_object_with_prototype(Value::NULL)?, self.modules.records[module].path.clone());
        let properties = [
            ("dirname", self.new_string(folder_of(&path))?),
            ("filename", self.new_string(&path)?),
            ("resolve", self.new_native_closure(RESOLVE_IMPORT, &[Value::smi(module as i32)])?),
            ("url", self.new_string(&file_url(&path))?),
        ];
        properties
            .into_iter()
            .try_for_each(|(name, value)| define_named(self, meta, name, value, Attributes::ALL))?;
        Ok(meta)
    }
}

/// Of a script that [`Vm::es_module`] gave.
pub(super) fn details(script: &Script) -> &Module {
    match &script.kind {
        ScriptKind::Module(module) => module,
        _ => unreachable!("only an ES module has the body of one"),
    }
}

pub(super) fn folder_of(path: &str) -> &str {
    path.rfind(['/', '\\']).map_or(".", |end| &path[..end.max(1)])
}

/// What a path may hold that has another meaning in a URL.
const ESCAPES: [(&str, &str); 4] = [("%", "%25"), (" ", "%20"), ("#", "%23"), ("?", "%3F")];

pub(super) fn file_url(path: &str) -> String {
    ESCAPES.iter().fold(format!("file://{path}"), |url, (sign, escape)| url.replace(sign, escape))
}

pub(super) fn without_file_scheme(specifier: &str) -> String {
    let Some(path) = specifier.strip_prefix("file://") else { return specifier.to_owned() };
    ESCAPES.iter().rfold(path.to_owned(), |path, (sign, escape)| path.replace(escape, sign))
}
