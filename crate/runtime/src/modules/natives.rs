//! What `builtins/js/module.js` asks of the runtime. It knows a module by its number.

use super::link::{details, file_url, without_file_scheme};
use super::records::{Body, ModuleId};
use crate::builtins::script::script;
use crate::builtins::support::{invalid_argument, throw_with_code};
use crate::jobs::Schedule;
use crate::{Arguments, Attributes, Builtin, ErrorKind, Result, Site, Value, Vm};
use bailout_bytecode::RequestKind;
use rustc_hash::FxHashSet;

const SOURCE: &str = include_str!("../builtins/js/module.js");

const LOADER: &[Builtin] = &[
    script("$require", 1, SOURCE, "$require"),
    script("$runCommonJs", 2, SOURCE, "$runCommonJs"),
    script("$runMainModule", 1, SOURCE, "$runMainModule"),
    script("$importModule", 3, SOURCE, "$importModule"),
    script("$moduleState", 1, SOURCE, "$moduleState"),
    script("$evaluateModule", 1, SOURCE, "$evaluateModule"),
    script("$visitModule", 2, SOURCE, "$visitModule"),
    script("$runModule", 1, SOURCE, "$runModule"),
    script("$runAsyncModule", 1, SOURCE, "$runAsyncModule"),
    script("$resumeImporters", 1, SOURCE, "$resumeImporters"),
    script("$settleModule", 3, SOURCE, "$settleModule"),
    script("$standIn", 1, SOURCE, "$standIn"),
    script("$whenSettled", 1, SOURCE, "$whenSettled"),
];

const NATIVES: &[Builtin] = &[
    Builtin::native("$linkImport", 2, |vm, call| {
        let (from, specifier) = (numbered(vm, call.get(0)), specifier_in(vm, call.get(1))?);
        let module = vm.find_module(&specifier, from, RequestKind::ImportCall, None)?;
        vm.link_module(module).map(|()| Value::smi(module as i32))
    }),
    Builtin::native("$linkRequired", 1, link_required),
    Builtin::native("$modulePath", 1, |vm, call| {
        let module = module_in(vm, call.get(0))?;
        vm.new_string(&vm.modules.records[module].path.clone())
    }),
    Builtin::native("$isEsModule", 1, |vm, call| {
        module_in(vm, call.get(0)).map(|module| Value::boolean(vm.es_module(module).is_some()))
    }),
    Builtin::native("$moduleAwaits", 1, |vm, call| {
        module_in(vm, call.get(0)).map(|module| Value::boolean(awaits(vm, module)))
    }),
    Builtin::native("$moduleDependencies", 1, |vm, call| {
        let module = module_in(vm, call.get(0))?;
        vm.new_array(&Vec::from_iter(
            vm.dependencies(module).into_iter().map(|found| Value::smi(found as i32)),
        ))
    }),
    Builtin::native("$moduleNamespace", 2, |vm, call| {
        module_in(vm, call.get(0)).and_then(|module| vm.namespace(module, call.get(1) == Value::TRUE))
    }),
    Builtin::native("$newModuleObject", 1, |vm, call| {
        module_in(vm, call.get(0)).and_then(|module| vm.new_module_object(module))
    }),
    Builtin::native("$startCommonJs", 2, |vm, call| {
        module_in(vm, call.get(0)).and_then(|module| vm.start_common_js(module, call.get(1)))
    }),
    Builtin::native("$startModule", 1, |vm, call| {
        let module = module_in(vm, call.get(0))?;
        let Body::Module(top_level) = vm.modules.records[module].body else { return Ok(Value::UNDEFINED) };
        vm.check_hopes(module)?;
        vm.fill_namespaces()?;
        vm.new_closure(top_level, Value::UNDEFINED)
    }),
    Builtin::native("$finishModule", 2, |vm, call| {
        let module = module_in(vm, call.get(0))?;
        if vm.es_module(module).is_none() {
            vm.finish_foreign(module, call.get(1))?;
        }
        // Its constants have their values now, and need no getters.
        vm.modules.stale_namespaces.push(module);
        vm.fill_namespaces().map(|()| Value::UNDEFINED)
    }),
    Builtin::native("$throwRequireCycle", 0, |vm, _| {
        let message = "Cannot require() an ES module in a cycle";
        Err(throw_with_code(vm, ErrorKind::Error, "ERR_REQUIRE_CYCLE_MODULE", message))
    }),
    // Unlike `throw`, it leaves the place where the program threw as it is.
    Builtin::native("$rethrow", 1, |vm, call| Err(vm.rethrow(call.get(0)))),
    Builtin::native("$newProxy", 2, |vm, call| vm.new_proxy(call.get(0), call.get(1))),
    Builtin::native("$nextTurn", 1, |vm, call| {
        vm.new_timer(Value::NULL, Schedule::Immediate, call.get(0), &[]).map(|_| Value::UNDEFINED)
    }),
];

/// Each closure of these captures the number of the module to resolve from, or undefined for that of its caller.
pub(super) const REQUIRE: Builtin = Builtin::native("require", 1, require);
pub(super) const RESOLVE_REQUIRE: Builtin =
    Builtin::native("require.resolve", 1, |vm, call| resolve(vm, call, RequestKind::Require));
pub(super) const RESOLVE_IMPORT: Builtin =
    Builtin::native("import.meta.resolve", 1, |vm, call| resolve(vm, call, RequestKind::ImportCall));

pub(crate) fn install(vm: &mut Vm) -> Result<()> {
    vm.install_hidden(NATIVES)?;
    vm.install_hidden(LOADER)?;
    // Node's loader has no place among a program's deopts.
    for function in
        LOADER.iter().filter_map(|builtin| vm.function_of(vm.hidden(builtin.path))).collect::<Vec<_>>()
    {
        vm.record_mut(function).never_optimize = true;
    }
    for name in ["$requireCache", "$nodeModules", "$moduleStates"] {
        let table = vm.new_object_with_prototype(Value::NULL)?;
        vm.define_hidden(name, table)?;
    }
    let counter = vm.new_object()?;
    vm.define_value(counter, vm.names.value, Value::smi(0), Attributes::ALL)?;
    vm.define_hidden("$moduleCounter", counter)?;
    vm.define_hidden("$hasInstanceSymbol", vm.names.has_instance.name())?;
    vm.install_script_globals()
}

impl Vm {
    pub(crate) fn import_module(&mut self, site: Site, specifier: Value, options: Value) -> Result<Value> {
        let from = self.module_of(site.function).map_or(Value::UNDEFINED, |module| Value::smi(module as i32));
        self.call(self.hidden("$importModule"), Value::UNDEFINED, &[from, specifier, options])
    }
}

fn require(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (from, specifier) = (asker(vm, call), specifier_in(vm, call.get(0))?);
    vm.check_left_out(&specifier)?;
    let module = vm.find_module(&specifier, from, RequestKind::Require, None)?;
    let parent = from.map(|from| vm.modules.records[from].path.clone()).unwrap_or_default();
    let arguments = [Value::smi(module as i32), vm.new_string(&parent)?];
    vm.tail_call(vm.hidden("$require"), Value::UNDEFINED, &arguments)
}

fn resolve(vm: &mut Vm, call: &Arguments, kind: RequestKind) -> Result<Value> {
    let (from, specifier) = (asker(vm, call), specifier_in(vm, call.get(0))?);
    let path = vm.find_path(&specifier, from, kind, None)?;
    vm.new_string(&match (kind, path.starts_with("node:")) {
        (RequestKind::Require, true) => specifier,
        (RequestKind::Require, false) | (_, true) => path,
        (_, false) => file_url(&path),
    })
}

/// `require` cannot wait, so nothing that the module imports may.
fn link_required(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let root = module_in(vm, call.get(0))?;
    vm.link_module(root)?;
    let (mut seen, mut waiting) = (FxHashSet::default(), vec![root]);
    while let Some(module) = waiting.pop() {
        if awaits(vm, module) {
            let name = &vm.modules.records[module].name;
            let message =
                format!("require() cannot wait for the top-level await in {name}. Use import() instead");
            return Err(throw_with_code(vm, ErrorKind::Error, "ERR_REQUIRE_ASYNC_MODULE", &message));
        }
        waiting.extend(vm.dependencies(module).into_iter().filter(|&dependency| seen.insert(dependency)));
    }
    Ok(Value::UNDEFINED)
}

fn awaits(vm: &Vm, module: ModuleId) -> bool {
    vm.es_module(module).is_some_and(|(_, script)| details(&script).awaits)
}

fn asker(vm: &mut Vm, call: &Arguments) -> Option<ModuleId> {
    let [module] = vm.captured(call);
    numbered(vm, module).or_else(|| vm.running_module())
}

fn specifier_in(vm: &mut Vm, value: Value) -> Result<String> {
    if !vm.is_string(value) {
        return Err(invalid_argument(vm, "id", "of type string", value));
    }
    vm.to_text(value).map(|specifier| without_file_scheme(&specifier))
}

fn module_in(vm: &mut Vm, number: Value) -> Result<ModuleId> {
    numbered(vm, number).ok_or_else(|| vm.corrupt("a module has a wrong number"))
}

fn numbered(vm: &Vm, number: Value) -> Option<ModuleId> {
    usize::try_from(number.as_smi()?).ok().filter(|&module| module < vm.modules.records.len())
}
