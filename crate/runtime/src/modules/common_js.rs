//! `require`, `module` and `exports`, and what an ES module sees of a file that is none.

use super::files::Content;
use super::link::{details, folder_of};
use super::natives::{REQUIRE, RESOLVE_REQUIRE};
use super::records::{Body, ModuleId};
use crate::builtins::json;
use crate::builtins::support::{define_named, get_named};
use crate::{Abrupt, Attributes, ErrorKind, Result, Value, Vm};
use bailout_bytecode::{FirstValue, ScriptKind, provided};

impl Vm {
    /// A pasted file often ends with `module.exports = …`, or asks whether it is the main module.
    pub(super) fn install_script_globals(&mut self) -> Result<()> {
        let (module, exports) = (self.new_object()?, self.new_object()?);
        define_named(self, module, "exports", exports, Attributes::ALL)?;
        self.define_hidden("$mainModule", module)?;
        let require = self.new_require(Value::UNDEFINED)?;
        [("exports", exports), ("module", module), ("require", require)].into_iter().try_for_each(
            |(name, value)| define_named(self, self.realm.global, name, value, Attributes::HIDDEN),
        )
    }

    pub(super) fn provide_to_script(&mut self, module: ModuleId) -> Result<()> {
        let path = self.modules.records[module].path.clone();
        for (name, text) in [("__filename", path.as_str()), ("__dirname", folder_of(&path))] {
            let (key, text) = (self.key(name)?, self.new_string(text)?);
            if self.own_property(self.realm.global, key)?.is_none()
                && self.is_extensible(self.realm.global)?
            {
                self.define_value(self.realm.global, key, text, Attributes::HIDDEN)?;
            }
        }
        Ok(())
    }

    /// A module has its own `require`, or must find that there is none.
    pub(super) fn withdraw_from_scripts(&mut self, main: Value) -> Result<()> {
        for name in provided::COMMON_JS {
            let key = self.key(name)?;
            self.delete(self.realm.global, key, false)?;
        }
        self.define_hidden("$mainModule", main)
    }

    /// `module` is the number of the file to resolve from, or undefined for that of the caller.
    pub(super) fn new_require(&mut self, module: Value) -> Result<Value> {
        let require = self.new_native_closure(REQUIRE, &[module])?;
        let properties = [
            ("resolve", self.new_native_closure(RESOLVE_REQUIRE, &[module])?),
            ("main", self.hidden("$mainModule")),
            ("cache", self.hidden("$requireCache")),
        ];
        properties
            .into_iter()
            .try_for_each(|(name, value)| define_named(self, require, name, value, Attributes::ALL))?;
        Ok(require)
    }

    pub(super) fn new_module_object(&mut self, module: ModuleId) -> Result<Value> {
        let (object, path) = (self.new_object()?, self.modules.records[module].path.clone());
        let properties = [
            ("id", self.new_string(if self.modules.main == Some(module) { "." } else { &path })?),
            ("path", self.new_string(folder_of(&path))?),
            ("exports", self.new_object()?),
            ("filename", self.new_string(&path)?),
            ("loaded", Value::FALSE),
            ("children", self.new_array(&[])?),
            ("paths", self.new_array(&[])?),
        ];
        properties
            .into_iter()
            .try_for_each(|(name, value)| define_named(self, object, name, value, Attributes::ALL))?;
        Ok(object)
    }

    /// Gives the function that runs the file, or undefined if it has filled in `object.exports` itself.
    pub(super) fn start_common_js(&mut self, mut module: ModuleId, object: Value) -> Result<Value> {
        let record = &mut self.modules.records[module];
        // Its cells are used up, so a file that left `require.cache` is loaded anew.
        if matches!(record.body, Body::CommonJs(_)) && std::mem::replace(&mut record.has_started, true) {
            let path = record.path.clone();
            let file = self.open_file(&path, None)?;
            if let Content::Code(script) = &file.content {
                self.charge_code(&file.source, script)?;
            }
            module = self.add_file(file)?;
        }
        let exports = match self.modules.records[module].body.clone() {
            Body::CommonJs(top_level) => {
                self.provide_to_common_js(module, top_level, object)?;
                return self.new_closure(top_level, Value::UNDEFINED);
            }
            Body::Json => self.parse_json_file(module)?,
            Body::Node(node) => self.node_exports(node)?,
            // What asks for the script that started the run gets what it has exported so far.
            Body::Script(_) if self.is_receiver(self.hidden("$mainModule")) => {
                get_named(self, self.hidden("$mainModule"), "exports")?
            }
            Body::Script(_) | Body::Module(_) => return Ok(Value::UNDEFINED),
            Body::Refused(refusal) => return Err(self.refuse_file(module, refusal)),
        };
        define_named(self, object, "exports", exports, Attributes::ALL).map(|()| Value::UNDEFINED)
    }

    fn provide_to_common_js(
        &mut self,
        module: ModuleId,
        top_level: crate::FunctionId,
        object: Value,
    ) -> Result<()> {
        let require = self.new_require(Value::smi(module as i32))?;
        define_named(self, object, "require", require, Attributes::HIDDEN)?;
        let [exports, filename, dirname] =
            ["exports", "filename", "path"].map(|name| get_named(self, object, name));
        let values = [exports?, require, object, filename?, dirname?];
        let script = self.script_of(top_level);
        let ScriptKind::CommonJs(cells) = &script.kind else { return Ok(()) };
        for (name, value) in provided::COMMON_JS.into_iter().zip(values) {
            if cells.iter().any(|cell| cell.first_value == FirstValue::Provided && cell.name == name) {
                self.provide(module, name, value);
            }
        }
        Ok(())
    }

    fn parse_json_file(&mut self, module: ModuleId) -> Result<Value> {
        let Some(source) = self.modules.records[module].source.map(|number| self.source_numbered(number))
        else {
            return Ok(Value::UNDEFINED);
        };
        let text = self.new_string(&source.text)?;
        json::parse(self, text, Value::UNDEFINED).map_err(|abrupt| {
            if abrupt == Abrupt::Stop {
                return abrupt;
            }
            let error = self.take_exception();
            let why =
                self.peek(error, self.names.message).map(|message| self.display(message)).unwrap_or_default();
            self.module_error(ErrorKind::Syntax, &format!("{}: {why}", source.name), None, None)
        })
    }

    /// Keeps `module.exports` for the ES modules that import from it.
    pub(super) fn finish_foreign(&mut self, module: ModuleId, exports: Value) -> Result<()> {
        self.modules.records[module].exports = Some(self.keep_in_cell("(exports)", exports)?);
        self.grant_wanted(module)
    }

    /// As in Node, an import is a copy of the property as it is when the file has run.
    pub(super) fn grant_wanted(&mut self, module: ModuleId) -> Result<()> {
        if self.modules.records[module].exports.is_none() {
            return Ok(());
        }
        for (name, cell) in std::mem::take(&mut self.modules.records[module].wanted) {
            if self.cell_value(cell) == Value::HOLE
                && let Some(value) = self.foreign_export(module, &name)?
            {
                self.initialize_global(cell, value);
            }
        }
        Ok(())
    }

    pub(super) fn foreign_export(&mut self, module: ModuleId, name: &str) -> Result<Option<Value>> {
        let Some(exports) = self.modules.records[module].exports.map(|cell| self.cell_value(cell)) else {
            return Ok(None);
        };
        if name == "default" {
            return Ok(Some(exports));
        }
        let key = self.key(name)?;
        let has_it = self.is_receiver(exports) && self.own_property(exports, key)?.is_some();
        has_it.then(|| self.get(exports, key)).transpose()
    }

    /// Comes before an ES module runs: throws if a file that is none has not exported what it imports.
    pub(super) fn check_hopes(&mut self, module: ModuleId) -> Result<()> {
        let Some((_, script)) = self.es_module(module) else { return Ok(()) };
        for (index, exporter) in std::mem::take(&mut self.modules.records[module].hoped_for) {
            self.grant_wanted(exporter)?;
            let import = &details(&script).imports[index];
            let (cell, record) =
                (self.modules.records[module].cells[&import.variable], &self.modules.records[exporter]);
            if self.cell_value(cell) != Value::HOLE || record.exports.is_none() {
                continue;
            }
            let name = import.from.name.as_deref().unwrap_or_default();
            let value = match record.source {
                None => self.stand_in(&format!("{}.{name}", record.name))?,
                // Node goes by the text, so an export that was not assigned this time is undefined.
                Some(number) if self.source_numbered(number).text.contains(&format!("exports.{name}")) => {
                    Value::UNDEFINED
                }
                Some(_) => {
                    return Err(self.bad_import(module, &import.from, "does not provide an export named"));
                }
            };
            self.initialize_global(cell, value);
        }
        Ok(())
    }
}
