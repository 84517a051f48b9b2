//! Code that a program makes while it runs: `eval` and the `Function` constructors.

use crate::ledger::{Purpose, price};
use crate::scripts::Origin;
use crate::{Arguments, Builtin, FunctionId, Result, Site, Stop, Value, Vm};
use bailout_bytecode::{EvalSite, Goal, Language, RefusalKind, SourceText};
use rustc_hash::FxHashMap;
use std::fmt::Write;
use std::rc::Rc;
use std::sync::Arc;

/// The host's stack that compiling may take while nothing else uses it. A worker in Chromium has 500 KB.
const STACK_BYTES: u32 = 400_000;

/// Direct calls of `eval` in code that such a call made.
const MAX_DEPTH: usize = 250;

const EVAL: Builtin = Builtin::native("eval", 1, |vm, call| {
    if !vm.is_string(call.get(0)) {
        return Ok(call.get(0));
    }
    let text = vm.text_to_compile(call.get(0))?;
    let code = vm.compile_generated(text, Caller::Global)?;
    let closure = vm.enter_eval(code, Value::UNDEFINED)?;
    vm.tail_call(closure, vm.realm.global, &[])
});

/// The same text in the same place is compiled once, as in V8, so it keeps its feedback and can get hot.
#[derive(Default)]
struct Compiled(FxHashMap<(String, Caller, Option<usize>), FunctionId>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Caller {
    Global,
    Direct { function: FunctionId, scope: u32 },
    Constructor { body_start: u32 },
}

pub(crate) fn install(vm: &mut Vm) -> Result<()> {
    vm.install(vm.realm.global, &[EVAL])?;
    let key = vm.key("eval")?;
    let eval = vm.get(vm.realm.global, key)?;
    vm.define_hidden("$eval", eval)
}

impl Vm {
    /// What `new Function(…)` and its kin do. `keywords` is "function", "async function*" or the like.
    pub(crate) fn construct_function(&mut self, call: &Arguments, keywords: &str) -> Result<Value> {
        let mut parts = Vec::new();
        for &argument in call.values {
            parts.push(self.text_to_compile(argument)?);
        }
        let body = parts.pop().unwrap_or_default();
        let head = format!("({keywords} anonymous({}\n) ", parts.join(","));
        let caller = Caller::Constructor { body_start: head.len() as u32 };
        let code = self.compile_generated(format!("{head}{{\n{body}\n}})"), caller)?;
        let closure = self.enter_eval(code, Value::UNDEFINED)?;
        let function = self.call(closure, self.realm.global, &[])?;
        let prototype = self.prototype_for(call.new_target, self.prototype_of(function))?;
        self.set_prototype(function, prototype).map(|()| function)
    }

    pub(crate) fn resolve_eval(&mut self, site: Site, arguments: &[Value]) -> Result<Value> {
        let &[callee, source, context, scope] = arguments else {
            return Err(self.corrupt("eval lacks its scope"));
        };
        if callee != self.hidden("$eval") || !self.is_string(source) {
            return Ok(callee);
        }
        let caller = Caller::Direct { function: site.function, scope: self.to_uint32(scope)? };
        let text = self.text_to_compile(source)?;
        let code = self.compile_generated(text, caller)?;
        self.enter_eval(code, context)
    }

    pub(crate) fn has_binding(&mut self, object: Value, name: Value) -> Result<bool> {
        let key = self.to_key(name)?;
        if !self.has(object, key)? {
            return Ok(false);
        }
        let unscopables = self.get(object, self.names.unscopables)?;
        if !self.is_receiver(unscopables) {
            return Ok(true);
        }
        self.get(unscopables, key).map(|is_hidden| !self.to_boolean(is_hidden))
    }

    fn enter_eval(&mut self, code: FunctionId, context: Value) -> Result<Value> {
        let script = self.script_of(code);
        self.declare_globals(&script.globals, true)?;
        self.new_closure(code, context)
    }

    fn compile_generated(&mut self, text: String, caller: Caller) -> Result<FunctionId> {
        self.poll_for_at_most(text.len() as u32)?;
        self.bill_for(
            Purpose::GeneratedCode,
            price::GENERATED_CODE + text.len() as u64 * price::GENERATED_CHARACTER,
        );
        let module = match caller {
            Caller::Direct { function, .. } => self.module_of(function),
            Caller::Global | Caller::Constructor { .. } => self.running_module(),
        };
        let key = (text, caller, module);
        if let Some(&known) = self.state::<Compiled>().0.get(&key) {
            return Ok(known);
        }
        let text = &key.0;
        if bailout_bytecode::first_token_deeper_than(text, self.free_share_of_stack(STACK_BYTES)).is_some() {
            return Err(self.stack_overflow());
        }
        let compile = |goal: Goal| bailout_bytecode::compile_as(text, goal, Language::JavaScript);
        let compiled = match caller {
            Caller::Global => compile(Goal::Eval(None)),
            Caller::Constructor { body_start } => compile(Goal::Function { body_start }),
            Caller::Direct { function, scope } => compile(Goal::Eval(
                self.script_of(function).scopes.as_ref().map(|scopes| EvalSite { scopes, scope }),
            )),
        };
        // Compiling is far slower than a tick.
        self.poll_now()?;
        let script = compiled.map_err(|refusal| match refusal.kind {
            RefusalKind::Syntax | RefusalKind::ModuleSyntax => self.syntax_error(refusal.message),
            RefusalKind::Unsupported | RefusalKind::Limit => self.stop(Stop::Refused(refusal.message, None)),
        })?;
        if script.scopes.as_ref().is_some_and(|scopes| scopes.depth() > MAX_DEPTH) {
            return Err(self.stack_overflow());
        }
        let name = format!("<eval {}>", self.state::<Compiled>().0.len() + 1);
        let source = Arc::new(SourceText::new(name, text.as_str()));
        self.charge_code(&source, &script)?;
        let number = self.add_source(&source, Origin::Generated);
        let code = self.add_script(number, Rc::new(script), module);
        self.state::<Compiled>().0.insert(key, code);
        Ok(code)
    }

    /// UTF-8 has no half of a surrogate pair. An escape means the same wherever one may stand.
    fn text_to_compile(&mut self, value: Value) -> Result<String> {
        let mut text = String::new();
        for character in char::decode_utf16(self.to_units(value)?) {
            match character {
                Ok(character) => text.push(character),
                Err(half) => {
                    let is_escaped = text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
                    text.push_str(if is_escaped { "u" } else { "\\u" });
                    write!(text, "{:04X}", half.unpaired_surrogate()).expect("a string takes any text");
                }
            }
        }
        Ok(text)
    }
}
