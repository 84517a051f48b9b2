//! The files that a run has opened, and the errors of those that it could not.

use super::builtin::{self, NodeModule};
use super::files::{Content, File, Files, Place, Unresolved};
use crate::builtins::support::define_named;
use crate::scripts::Origin;
use crate::{Abrupt, Attributes, ErrorKind, FunctionId, Result, Stop, Value, Vm};
use bailout_bytecode::{CellDeclaration, FirstValue, Refusal, RefusalKind, RequestKind, ScriptKind, Span};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// An index into the records.
pub(super) type ModuleId = usize;

#[derive(Default)]
pub(crate) struct Modules {
    files: Option<Rc<dyn Files>>,
    pub(super) records: Vec<Record>,
    by_path: FxHashMap<String, ModuleId>,
    pub(super) main: Option<ModuleId>,
    /// The modules whose namespace objects do not show all that is known by now.
    pub(super) stale_namespaces: Vec<ModuleId>,
}

/// Each value in it is the private name of a cell, which the globals keep alive.
pub(super) struct Record {
    /// For one of Node's modules, `node:` and its name.
    pub path: String,
    /// What messages call it.
    pub name: String,
    pub body: Body,
    /// Its number among the run's sources.
    pub source: Option<u32>,
    /// By variable, imports included. For what is no ES module, its exports.
    pub cells: FxHashMap<String, Value>,
    /// The module behind each request of an `import` or `export` declaration.
    pub dependencies: FxHashMap<usize, ModuleId>,
    pub is_linked: bool,
    pub has_started: bool,
    /// What ES modules import from it, if it is none itself. Only running it shows whether it has that.
    pub wanted: Vec<(String, Value)>,
    /// The imports of this module that rest on such a hope, by index, with the module to blame.
    pub hoped_for: Vec<(usize, ModuleId)>,
    /// `module.exports`, once it has run for an ES module.
    pub exports: Option<Value>,
    /// For `import`, and for `require`.
    pub namespaces: [Option<Value>; 2],
}

#[derive(Clone)]
pub(super) enum Body {
    Script(FunctionId),
    Module(FunctionId),
    CommonJs(FunctionId),
    Json,
    Node(NodeModule),
    Refused(Refusal),
}

impl Vm {
    pub fn set_files(&mut self, files: Rc<dyn Files>) {
        self.modules.files = Some(files);
    }

    /// The place in another file that an error is about, such as a syntax error in what was required.
    pub fn error_place(&mut self, error: Value) -> Option<Place> {
        let key = self.private_name("$place").ok().filter(|_| self.is_receiver(error))?;
        let numbers = self.peek_own(error, key.name())?;
        let [source, start, end] = [0, 1, 2].map(|index| self.heap.item(numbers, index).as_smi());
        Some(Place { source: source? as u32, span: Span { start: start? as u32, end: end? as u32 } })
    }

    /// The private name of the cell of a module's variable.
    pub(crate) fn cell_name(&mut self, function: FunctionId, variable: &str) -> Result<Value> {
        let known =
            self.module_of(function).and_then(|module| self.modules.records[module].cells.get(variable));
        known.copied().ok_or_else(|| self.corrupt("a module's variable has no cell"))
    }

    /// The module that the innermost running function of the program belongs to.
    pub(crate) fn running_module(&self) -> Option<ModuleId> {
        self.current_site().and_then(|site| self.module_of(site.function)).or(self.modules.main)
    }

    /// Finds and opens what a module asks for. `span` is where it does, unless the running code says that.
    pub(super) fn find_module(
        &mut self,
        specifier: &str,
        from: Option<ModuleId>,
        kind: RequestKind,
        span: Option<Span>,
    ) -> Result<ModuleId> {
        let path = self.find_path(specifier, from, kind, span)?;
        if let Some(&known) = self.modules.by_path.get(&path) {
            return Ok(known);
        }
        if let Some(module) = builtin::named(&path) {
            return Ok(self.add_record(path.clone(), path, Body::Node(module), None));
        }
        let file =
            self.open_file(&path, from.zip(span).and_then(|(from, span)| self.place_in(from, span)))?;
        self.add_file(file)
    }

    pub(super) fn find_path(
        &mut self,
        specifier: &str,
        from: Option<ModuleId>,
        kind: RequestKind,
        span: Option<Span>,
    ) -> Result<String> {
        if builtin::named(specifier).is_some() {
            return Ok(format!("node:{}", specifier.trim_start_matches("node:")));
        }
        self.poll_now()?;
        let asker = from.map(|from| &self.modules.records[from]);
        let found = match (&self.modules.files, asker) {
            (Some(files), Some(asker)) => files.find(specifier, &asker.path, kind),
            _ => Err(Unresolved::NotFound),
        };
        let (verb, not_found) = match kind {
            RequestKind::Require => ("required", "MODULE_NOT_FOUND"),
            RequestKind::Declaration | RequestKind::ImportCall => ("imported", "ERR_MODULE_NOT_FOUND"),
        };
        let (code, why) = match found {
            Ok(path) => return Ok(path),
            Err(Unresolved::NotFound) => (not_found, String::new()),
            Err(Unresolved::NotExported) => (
                "ERR_PACKAGE_PATH_NOT_EXPORTED",
                ": its package does not list it under \"exports\"".to_owned(),
            ),
            Err(Unresolved::BadPackage(why)) => ("ERR_INVALID_PACKAGE_CONFIG", format!(": {why}")),
        };
        let asker = asker.map_or("the program", |asker| &asker.name);
        let message = format!("Cannot find module '{specifier}' {verb} from {asker}{why}");
        let place = from.zip(span).and_then(|(from, span)| self.place_in(from, span));
        Err(self.module_error(ErrorKind::Error, &message, Some(code), place))
    }

    pub(super) fn open_file(&mut self, path: &str, asked_at: Option<Place>) -> Result<File> {
        let opened = self.modules.files.as_ref().map(|files| files.open(path));
        opened
            .unwrap_or_else(|| Err(format!("Cannot read {path}")))
            .map_err(|why| self.stop(Stop::Refused(why, asked_at)))
    }

    pub(super) fn add_file(&mut self, File { path, source, content }: File) -> Result<ModuleId> {
        let (number, module) = (self.add_source(&source, Origin::File), self.modules.records.len());
        let (body, cells) = match &content {
            Content::Json => (Body::Json, &[][..]),
            Content::Refused(refusal) => (Body::Refused(refusal.clone()), &[][..]),
            Content::Code(script) => {
                let top_level = self.add_script(number, Rc::clone(script), Some(module));
                match &script.kind {
                    ScriptKind::Script | ScriptKind::Eval => (Body::Script(top_level), &[][..]),
                    ScriptKind::Module(details) => (Body::Module(top_level), &details.cells[..]),
                    ScriptKind::CommonJs(cells) => (Body::CommonJs(top_level), &cells[..]),
                }
            }
        };
        self.add_record(path, source.name.clone(), body, Some(number));
        for declaration in cells {
            let cell = self.new_variable_cell(declaration)?;
            self.modules.records[module].cells.insert(declaration.name.clone(), cell);
        }
        Ok(module)
    }

    /// A file that is loaded again, or only lends its path to `createRequire`, does not replace the first.
    pub(super) fn add_record(
        &mut self,
        path: String,
        name: String,
        body: Body,
        source: Option<u32>,
    ) -> ModuleId {
        let module = self.modules.records.len();
        if source.is_some() || matches!(body, Body::Node(_)) {
            self.modules.by_path.entry(path.clone()).or_insert(module);
        }
        self.modules.records.push(Record {
            path,
            name,
            body,
            source,
            cells: FxHashMap::default(),
            dependencies: FxHashMap::default(),
            is_linked: false,
            has_started: false,
            wanted: Vec::new(),
            hoped_for: Vec::new(),
            exports: None,
            namespaces: [None; 2],
        });
        module
    }

    pub(super) fn place_in(&self, module: ModuleId, span: Span) -> Option<Place> {
        Some(Place { source: self.modules.records[module].source?, span })
    }

    /// A syntax error can be caught, as in Node. What Bailout cannot do ends the run.
    pub(super) fn refuse_file(&mut self, module: ModuleId, refusal: Refusal) -> Abrupt {
        let place = self.place_in(module, refusal.span);
        match refusal.kind {
            RefusalKind::Syntax | RefusalKind::ModuleSyntax => {
                self.module_error(ErrorKind::Syntax, &refusal.message, None, place)
            }
            RefusalKind::Unsupported | RefusalKind::Limit => self.stop(Stop::Refused(refusal.message, place)),
        }
    }

    pub(super) fn module_error(
        &mut self,
        kind: ErrorKind,
        message: &str,
        code: Option<&str>,
        place: Option<Place>,
    ) -> Abrupt {
        let make = |vm: &mut Vm| {
            let message = vm.new_string(message)?;
            let error = vm.new_error(vm.realm.error_prototype(kind), Some(message))?;
            if let Some(code) = code {
                let code = vm.intern(code)?;
                define_named(vm, error, "code", code, Attributes::ALL)?;
            }
            if let Some(Place { source, span }) = place {
                let numbers = [source, span.start, span.end].map(|number| Value::smi(number as i32));
                let (key, numbers) =
                    (vm.private_name("$place")?, vm.make(|heap| heap.new_fixed_array(&numbers))?);
                vm.define_value(error, key, numbers, Attributes::NONE)?;
            }
            Ok(error)
        };
        make(self).map_or_else(|abrupt| abrupt, |error| self.throw(error))
    }

    /// A cell that keeps a value alive for a record.
    pub(super) fn keep_in_cell(&mut self, name: &str, value: Value) -> Result<Value> {
        let cell = self.new_variable_cell(&uninitialized(name))?;
        self.initialize_global(cell, value);
        Ok(cell)
    }
}

fn uninitialized(name: &str) -> CellDeclaration {
    let (first_value, writes) = (FirstValue::Hole, bailout_bytecode::Writes::Never);
    CellDeclaration { name: name.to_owned(), first_value, writes }
}
