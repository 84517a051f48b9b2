//! The scripts and functions of a run.

use crate::closures::Closures;
use crate::natives::BuiltinCode;
use crate::objects::call_bound_function;
use crate::speculation::Inline;
use crate::{Abrupt, Builtin, Counters, FunctionId, Result, Site, Stop, Value, Vm};
use bailout_bytecode::{Constant, Function, FunctionIndex, FunctionKind, Options, Script, SourceText, Span};
use bailout_heap::address_space::CALL_INTERPRETER;
use bailout_heap::layout::{SHAPE, function, shared_function};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

/// Every bound function has this one.
pub(crate) const BOUND: FunctionId = FunctionId(0);

/// Code is never freed, so what a program makes while it runs has a memory limit of its own.
const MAX_GENERATED_BYTES: usize = 256 << 20;
/// Roughly what the host keeps for a script, for a function, and for an instruction.
const RECORD_BYTES: usize = 500;
const INSTRUCTION_BYTES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Counts the run's sources in the order of loading, or is [`Position::BUILTIN`].
    pub script: u32,
    pub span: Span,
    /// From 1.
    pub line: u32,
    /// From 1, in UTF-16 code units.
    pub column: u32,
}

impl Position {
    pub const BUILTIN: u32 = u32::MAX;
}

/// The run's sources in the order of loading. The list grows while the program runs.
pub type LoadedSources = Rc<RefCell<Vec<LoadedSource>>>;

pub struct LoadedSource {
    pub text: Arc<SourceText>,
    pub origin: Origin,
    /// JSON has none, nor has a file with a syntax error.
    pub script: Option<Rc<Script>>,
    /// Its top level. The other functions have the following numbers.
    pub first_function: FunctionId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    File,
    /// By `eval` or `Function`.
    Generated,
}

pub(crate) struct ScriptRecord {
    source: Arc<SourceText>,
    number: u32,
    compiled: Rc<Script>,
    /// By [`FunctionIndex`].
    functions: Vec<FunctionId>,
    /// The file whose cells it names, and from which it imports.
    module: Option<usize>,
}

#[derive(Default)]
struct GeneratedBytes(usize);

pub(crate) struct FunctionRecord {
    pub shared: Value,
    pub builtin: Option<Builtin>,
    /// A built-in that is written in JavaScript gets it when it is first called.
    pub bytecode: Option<Rc<Function>>,
    script: usize,
    /// Empty until it is needed.
    pub constants: Vec<Value>,
    pub first_operation: Option<u32>,
    pub never_optimize: bool,
    pub closures: Closures,
    /// What the counters will read when the countdowns in the shared function reach zero.
    pub counters_at_zero: Counters,
    /// Whether those countdowns have been started, for calls and for iterations.
    pub counting: [bool; 2],
    /// How many of its calls have left no feedback. `None` while that is all of them.
    pub calls_before_feedback: Option<u64>,
}

impl FunctionRecord {
    pub fn trace(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.shared);
        self.constants.iter().copied().for_each(visit);
    }
}

impl Vm {
    /// Gives the script's top level. Its other functions have the following numbers.
    pub fn load_script(&mut self, name: &str, source: &str, script: Script) -> FunctionId {
        let number = self.add_source(&Arc::new(SourceText::new(name, source)), Origin::File);
        self.add_script(number, Rc::new(script), None)
    }

    pub fn sources(&self) -> LoadedSources {
        Rc::clone(&self.sources)
    }

    /// Gives its number.
    pub(crate) fn add_source(&mut self, text: &Arc<SourceText>, origin: Origin) -> u32 {
        let (mut sources, first_function) =
            (self.sources.borrow_mut(), FunctionId(self.functions.len() as u32));
        sources.push(LoadedSource { text: Arc::clone(text), origin, script: None, first_function });
        sources.len() as u32 - 1
    }

    /// Adds the code of the source that was just added, and gives its top level.
    pub(crate) fn add_script(
        &mut self,
        number: u32,
        compiled: Rc<Script>,
        module: Option<usize>,
    ) -> FunctionId {
        let functions: Vec<_> = compiled
            .functions
            .iter()
            .map(|bytecode| self.add_function(None, Some(Rc::clone(bytecode))))
            .collect();
        let (top_level, source) = (functions[0], self.source_numbered(number));
        self.sources.borrow_mut()[number as usize].script = Some(Rc::clone(&compiled));
        self.scripts.push(ScriptRecord { source, number, compiled, functions, module });
        top_level
    }

    pub(crate) fn charge_code(&mut self, source: &SourceText, script: &Script) -> Result<()> {
        let cost = |function: &Rc<Function>| RECORD_BYTES + function.instructions.len() * INSTRUCTION_BYTES;
        let scopes = script.scopes.as_ref().map_or(0, |scopes| scopes.bytes());
        self.charge_for_good(
            2 * source.text.len() + scopes + script.functions.iter().map(cost).sum::<usize>(),
        )
    }

    /// Counts a record that the host keeps until the run ends, and this many bytes in it.
    pub(crate) fn charge_for_good(&mut self, bytes: usize) -> Result<()> {
        let total = &mut self.state::<GeneratedBytes>().0;
        *total += RECORD_BYTES + bytes;
        if *total > MAX_GENERATED_BYTES { Err(self.stop(Stop::Memory)) } else { Ok(()) }
    }

    pub(crate) fn source_numbered(&self, number: u32) -> Arc<SourceText> {
        Arc::clone(&self.sources.borrow()[number as usize].text)
    }

    /// Of a function that has bytecode.
    pub(crate) fn script_of(&self, function: FunctionId) -> Rc<Script> {
        Rc::clone(&self.scripts[self.record(function).script].compiled)
    }

    pub(crate) fn module_of(&self, function: FunctionId) -> Option<usize> {
        self.scripts.get(self.record(function).script)?.module
    }

    pub fn run_script(&mut self, top_level: FunctionId) -> Result<Value> {
        if self.stop_reason().is_some() {
            return Err(Abrupt::Stop);
        }
        self.declare_globals(&self.script_of(top_level).globals, false)?;
        let closure = self.new_closure(top_level, Value::UNDEFINED)?;
        self.call(closure, self.realm.global, &[])
    }

    pub fn user_functions(&self) -> Vec<FunctionId> {
        (0..self.functions.len() as u32)
            .map(FunctionId)
            .filter(|&function| self.is_user_function(function))
            .collect()
    }

    #[inline(always)]
    pub fn function_of(&self, value: Value) -> Option<FunctionId> {
        self.is_callable(value).then(|| self.id_in(self.heap.field(value, function::SHARED)))
    }

    pub fn position(&self, site: Site) -> Position {
        let record = self.record(site.function);
        let (Some(bytecode), Some(script)) = (&record.bytecode, self.scripts.get(record.script)) else {
            return Position { script: Position::BUILTIN, span: Span::default(), line: 1, column: 1 };
        };
        let span = bytecode.shown_span(site.offset).unwrap_or(bytecode.span);
        let (line, column) = script.source.lines().position(span.start);
        Position { script: script.number, span, line, column }
    }

    /// The id comes from guest memory, so it may be wrong.
    #[inline(always)]
    pub(crate) fn id_in(&self, shared: Value) -> FunctionId {
        let id = self.heap.count(shared, shared_function::ID);
        if (id as usize) < self.functions.len() { FunctionId(id) } else { BOUND }
    }

    #[inline]
    pub(crate) fn record(&self, function: FunctionId) -> &FunctionRecord {
        &self.functions[function.0 as usize]
    }

    #[inline]
    pub(crate) fn record_mut(&mut self, function: FunctionId) -> &mut FunctionRecord {
        &mut self.functions[function.0 as usize]
    }

    /// Whether it is a built-in such as `map`, which is inlined by what its call site has seen.
    pub fn is_array_loop(&self, function: FunctionId) -> bool {
        self.record(function).builtin.is_some_and(|builtin| builtin.inline == Some(Inline::ArrayLoop))
    }

    #[inline]
    pub fn is_user_function(&self, function: FunctionId) -> bool {
        let record = self.record(function);
        record.bytecode.is_some() && self.scripts[record.script].number != Position::BUILTIN
    }

    pub fn is_never_optimized(&self, function: FunctionId) -> bool {
        self.record(function).never_optimize
    }

    pub(crate) fn is_strict(&self, function: FunctionId) -> bool {
        self.record(function).bytecode.as_ref().is_none_or(|bytecode| bytecode.strict)
    }

    pub(crate) fn is_strict_at(&self, site: Site) -> bool {
        self.record(site.function).bytecode.as_ref().is_none_or(|bytecode| bytecode.is_strict_at(site.offset))
    }

    pub(crate) fn script_name(&self, function: FunctionId) -> &str {
        self.scripts.get(self.record(function).script).map_or("", |script| &script.source.name)
    }

    /// What a stack trace calls the function.
    pub(crate) fn frame_name(&self, function: FunctionId) -> &str {
        let bytecode = self.record(function).bytecode.as_ref();
        bytecode
            .filter(|bytecode| bytecode.kind != FunctionKind::TopLevel)
            .map_or("", |bytecode| &bytecode.name)
    }

    /// A piece of the program's source.
    pub(crate) fn source_text(&self, function: FunctionId, span: Span) -> Option<&str> {
        let script =
            self.scripts.get(self.record(function).script).filter(|_| self.is_user_function(function))?;
        script.source.text.get(span.start as usize..span.end as usize)
    }

    pub(crate) fn sibling(&self, function: FunctionId, index: FunctionIndex) -> FunctionId {
        self.scripts[self.record(function).script].functions[index.0 as usize]
    }

    pub(crate) fn register_bound_functions(&mut self) -> Result<()> {
        self.register_builtin(Builtin::native("bound", 0, call_bound_function)).map(|_| ())
    }

    pub(crate) fn register_builtin(&mut self, builtin: Builtin) -> Result<FunctionId> {
        let function = self.add_function(Some(builtin), None);
        if self.stop_reason().is_some() { Err(Abrupt::Stop) } else { Ok(function) }
    }

    /// The function's bytecode, which for a built-in is compiled now if it has not been.
    pub(crate) fn ensure_bytecode(&mut self, function: FunctionId) -> Result<Rc<Function>> {
        if let Some(bytecode) = &self.record(function).bytecode {
            return Ok(Rc::clone(bytecode));
        }
        let Some(Builtin { path, code: BuiltinCode::JavaScript(text), .. }) = self.record(function).builtin
        else {
            return Err(self.corrupt("a native function was taken for bytecode"));
        };
        let (source, compiled) = compile_builtin(path, text);
        let bytecode = Rc::clone(&compiled.functions[1]);
        let mut functions = vec![function; 2];
        functions.extend(
            compiled.functions[2..].iter().map(|inner| self.add_function(None, Some(Rc::clone(inner)))),
        );
        let never_optimize = self.record(function).never_optimize;
        functions.iter().for_each(|&inner| self.record_mut(inner).never_optimize = never_optimize);
        let script = self.scripts.len();
        let record = self.record_mut(function);
        (record.bytecode, record.script) = (Some(Rc::clone(&bytecode)), script);
        self.scripts.push(ScriptRecord {
            source,
            number: Position::BUILTIN,
            compiled,
            functions,
            module: None,
        });
        Ok(bytecode)
    }

    /// Makes the function's constants into values, once.
    pub(crate) fn ensure_constants(&mut self, function: FunctionId) -> Result<()> {
        let bytecode = self.ensure_bytecode(function)?;
        let is_builtin = !self.is_user_function(function);
        for constant in &bytecode.constants[self.record(function).constants.len()..] {
            let value = match constant {
                Constant::Number(number) => self.number(*number)?,
                Constant::BigInt(digits) => {
                    self.new_string(digits).and_then(|digits| self.to_bigint(digits))?
                }
                Constant::String(units) if is_builtin && is_hidden_name(units) => {
                    self.private_name(&String::from_utf16_lossy(units))?.name()
                }
                Constant::String(units) => self.make(|heap| heap.intern(units))?,
                Constant::Cell(variable) => self.cell_name(function, variable)?,
            };
            self.record_mut(function).constants.push(value);
        }
        Ok(())
    }

    /// A function with bytecode belongs to the script that is added next.
    fn add_function(&mut self, builtin: Option<Builtin>, bytecode: Option<Rc<Function>>) -> FunctionId {
        let id = FunctionId(self.functions.len() as u32);
        let script = if bytecode.is_some() { self.scripts.len() } else { usize::MAX };
        // If the heap is full, the run has been stopped and nothing calls the function.
        let shared = self.new_shared_function(id).unwrap_or(Value::UNDEFINED);
        self.functions.push(FunctionRecord {
            shared,
            builtin,
            bytecode,
            script,
            constants: Vec::new(),
            first_operation: None,
            closures: Closures::default(),
            never_optimize: builtin.is_some_and(|builtin| builtin.never_optimize),
            counters_at_zero: Counters::default(),
            counting: [false; 2],
            calls_before_feedback: Some(0),
        });
        id
    }

    fn new_shared_function(&mut self, id: FunctionId) -> Result<Value> {
        let shared = self.allocate(shared_function::SIZE)?;
        self.heap.memory.bytes_mut(shared.field(0), shared_function::SIZE).fill(0);
        self.heap.set_field(shared, SHAPE, Value::SHARED_FUNCTION_SHAPE);
        self.heap.set_field(shared, shared_function::ID, Value::smi(id.0 as i32));
        self.heap.memory.write_u32(shared.field(shared_function::ENTRY), CALL_INTERPRETER);
        // No function starts there, so the first call takes the slow path.
        self.heap.memory.write_u32(shared.field(shared_function::FIRST_OPERATION), u32::MAX);
        Ok(shared)
    }
}

/// Once for all runs.
fn compile_builtin(path: &'static str, text: &'static str) -> (Arc<SourceText>, Rc<Script>) {
    type Compiled = FxHashMap<&'static str, (Arc<SourceText>, Rc<Script>)>;
    thread_local!(static COMPILED: RefCell<Compiled> = RefCell::default());
    let compile = || {
        let source = format!("'use strict';({text})");
        let mut compiled = bailout_bytecode::compile(&source, Options { builtin: true })
            .unwrap_or_else(|refusal| panic!("the built-in {path} does not compile: {refusal:?}"));
        // The first function only evaluates the second, which is the built-in.
        if let Some(bytecode) = Rc::get_mut(&mut compiled.functions[1]) {
            path.clone_into(&mut bytecode.label);
        }
        (Arc::new(SourceText::new(path, source)), Rc::new(compiled))
    };
    COMPILED.with_borrow_mut(|all| all.entry(path).or_insert_with(compile).clone())
}

fn is_hidden_name(units: &[u16]) -> bool {
    matches!(units, &[0x24, letter, ..] if u8::try_from(letter).is_ok_and(|letter| letter.is_ascii_alphabetic()))
}
