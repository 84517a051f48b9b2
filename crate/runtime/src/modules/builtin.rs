//! Node's own modules: those that Bailout has, and the names of the rest.

use super::link::without_file_scheme;
use super::records::Body;
use crate::builtins::node;
use crate::builtins::support::{define_named, get_named, throw_with_code};
use crate::{Attributes, Builtin, ErrorKind, Result, Value, Vm};
use bailout_bytecode::{FunctionKind, Request};

/// Makes a module's exports. It is called once, when the program first asks for the module.
type Exports = fn(&mut Vm) -> Result<Value>;

const PROVIDED: &[(&str, Exports)] = &[
    ("console", |vm| get_named(vm, vm.realm.global, "console")),
    ("module", module_exports),
    ("process", |vm| get_named(vm, vm.realm.global, "process")),
];

const LEFT_OUT: &str = "async_hooks buffer child_process cluster constants crypto dgram diagnostics_channel \
    dns dns/promises domain fs fs/promises http http2 https inspector inspector/promises net os path \
    path/posix path/win32 punycode querystring readline readline/promises repl stream stream/consumers \
    stream/promises stream/web string_decoder sys tls trace_events tty url v8 vm wasi worker_threads zlib";
/// Without `node:` these are the names of packages.
const LEFT_OUT_WITH_PREFIX: &str = "sea test test/reporters";

#[derive(Clone, Copy)]
pub(super) enum NodeModule {
    Provided(Exports),
    /// One that the library has by this name.
    InLibrary(&'static str),
    LeftOut(&'static str),
}

pub fn is_node_module(specifier: &str) -> bool {
    named(specifier).is_some()
}

pub(super) fn named(specifier: &str) -> Option<NodeModule> {
    let name = specifier.strip_prefix("node:").unwrap_or(specifier);
    if let Some(&(_, exports)) = PROVIDED.iter().find(|(provided, _)| *provided == name) {
        return Some(NodeModule::Provided(exports));
    }
    if let Some(name) = node::module_named(name) {
        return Some(NodeModule::InLibrary(name));
    }
    let with_prefix = LEFT_OUT_WITH_PREFIX.split(' ').filter(|_| name != specifier);
    LEFT_OUT.split(' ').chain(with_prefix).find(|&known| known == name).map(NodeModule::LeftOut)
}

impl Vm {
    pub(super) fn node_exports(&mut self, module: NodeModule) -> Result<Value> {
        match module {
            NodeModule::Provided(exports) => exports(self),
            NodeModule::InLibrary(name) => node::exports_of(self, name),
            NodeModule::LeftOut(name) => self.stand_in(&format!("node:{name}")),
        }
    }

    /// The main file means to use such a module, and is refused at once. Libraries load it just in case, so
    /// they get a stand-in, which ends the run when it is used. In a `try` they are asking whether it exists.
    pub(super) fn check_left_out(&mut self, specifier: &str) -> Result<()> {
        let (Some(NodeModule::LeftOut(_)), Some(site)) = (named(specifier), self.current_site()) else {
            return Ok(());
        };
        let (function, feature) = (self.ensure_bytecode(site.function)?, format!("require({specifier:?})"));
        if function.kind == FunctionKind::TopLevel && self.module_of(site.function) == self.modules.main {
            return Err(self.unsupported(&feature));
        }
        let call = function.spans[site.offset as usize];
        let is_guarded =
            |request: &Request| request.may_fail && (call.start..call.end).contains(&request.span.start);
        if self.script_of(site.function).requests.iter().any(is_guarded) {
            let message = format!("{feature} is not supported");
            return Err(throw_with_code(self, ErrorKind::Error, "MODULE_NOT_FOUND", &message));
        }
        Ok(())
    }

    pub(super) fn stand_in(&mut self, name: &str) -> Result<Value> {
        let name = self.new_string(name)?;
        self.call(self.hidden("$standIn"), Value::UNDEFINED, &[name])
    }
}

fn module_exports(vm: &mut Vm) -> Result<Value> {
    let create_require = Builtin::native("createRequire", 1, |vm, call| {
        let path = without_file_scheme(&vm.to_text(call.get(0))?);
        vm.charge_for_good(path.len())?;
        let name = path.rsplit('/').next().unwrap_or_default().to_owned();
        let module = vm.add_record(path, name, Body::Json, None);
        vm.new_require(Value::smi(module as i32))
    });
    let (exports, create_require) = (vm.new_object()?, vm.new_builtin(create_require)?);
    define_named(vm, exports, "createRequire", create_require, Attributes::ALL).map(|()| exports)
}
