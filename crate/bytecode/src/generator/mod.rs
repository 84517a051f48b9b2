//! From the syntax tree to bytecode, one function at a time.
//!
//! Registers are handed out like a stack: variables for as long as their scope lasts, temporaries
//! for as long as their expression does. An expression is compiled in one of four ways, so that no
//! copy is needed: for its `effect`, to a `branch`, `into` a given register, or to its `value` in
//! whichever register is handiest, such as a variable's own.

mod calls;
mod classes;
mod code;
mod coroutines;
mod delegation;
mod dynamic;
mod exits;
mod expressions;
mod functions;
mod iteration;
mod literals;
mod modules;
mod natives;
mod operators;
mod patterns;
mod places;
mod resumption;
mod statements;
mod variables;

pub use natives::check_native;

use crate::Instruction::{self, *};
use crate::syntax::{Pivots, Resolved, ScopeId, Scopes, VariableId};
use crate::{
    ConstantIndex, Destination, Function, FunctionIndex, Intrinsic, KeptScopes, Local, Options, Refusal,
    Register, Registers, Script, ScriptKind,
};
use code::{Code, Label};
use coroutines::Coroutine;
use exits::Enclosing;
use functions::Pending;
use oxc_ast::ast::Program;
use oxc_span::Span;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MAX_REGISTERS: i16 = 30_000;
const MAX_ARGUMENTS: usize = 10_000;

pub fn generate<'a>(
    program: &'a Program<'a>,
    resolved: Resolved,
    pivots: &Pivots,
    options: Options,
) -> Result<Script, Refusal> {
    let Resolved { scopes, mut kind, globals, requests, computes_requests, calls_eval } = resolved;
    // Inner functions wait their turn here, so that their nesting takes none of the host's stack.
    let mut queue = vec![Pending::top_level(program, scopes.root, &kind)];
    let mut functions: Vec<Rc<Function>> = Vec::new();
    while let Some(pending) = queue.get(functions.len()).cloned() {
        let generator = Generator {
            source: program.source_text,
            scopes: &scopes,
            options,
            queue: &mut queue,
            code: Code::default(),
            span: pending.span,
            scope: pending.scope,
            next_register: 0,
            register_count: 0,
            locals: Vec::new(),
            classes: Vec::new(),
            open_locals: Vec::new(),
            homes: FxHashMap::default(),
            occupants: FxHashMap::default(),
            unobserved: None,
            contexts: Vec::new(),
            outer_context: None,
            enclosing: Vec::new(),
            short_circuit: None,
            coroutine: None,
            completion: None,
            refusal: None,
        };
        let mut function = generator.function(pending)?;
        function.pivots = pivots.of_instructions(&function.spans);
        functions.push(Rc::new(function));
    }
    if let ScriptKind::Module(module) = &mut kind {
        let declared =
            |(index, pending): (u32, &Pending)| Some((pending.variable?.to_owned(), FunctionIndex(index)));
        module.functions = (0..).zip(&queue).filter_map(declared).collect();
    }
    let scopes = calls_eval.then(|| KeptScopes(Rc::new(scopes)));
    Ok(Script { functions, globals, kind, requests, computes_requests, scopes })
}

struct Generator<'a, 'q> {
    source: &'a str,
    scopes: &'a Scopes,
    options: Options,
    queue: &'q mut Vec<Pending<'a>>,
    code: Code,
    /// What the instructions being emitted belong to.
    span: Span,
    scope: ScopeId,
    next_register: i16,
    register_count: i16,
    locals: Vec<Local>,
    classes: Vec<crate::Span>,
    /// The locals whose scope has not ended yet, innermost last.
    open_locals: Vec<usize>,
    /// The local of each variable that lives in a register.
    homes: FxHashMap<VariableId, usize>,
    /// The variable in each register that holds one.
    occupants: FxHashMap<Register, VariableId>,
    /// The register of a variable that is getting its first value, which nothing can read until then.
    unobserved: Option<Register>,
    /// The contexts that this function has made and is inside, innermost last.
    contexts: Vec<(ScopeId, Register)>,
    outer_context: Option<Register>,
    enclosing: Vec<Enclosing<'a>>,
    /// Where the optional chain being compiled goes when it meets null or undefined.
    short_circuit: Option<Label>,
    coroutine: Option<Coroutine>,
    /// In `eval` code: the value of the last statement that had one.
    completion: Option<Register>,
    /// A limit that was passed. Generation goes on, and its result is thrown away.
    refusal: Option<Refusal>,
}

impl<'a> Generator<'a, '_> {
    /// Runs `generate` with its instructions marked as belonging to `span`, and frees its registers.
    fn within<T>(&mut self, span: Span, generate: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.next_register;
        let result = self.at(span, generate);
        self.release(mark);
        result
    }

    fn at<T>(&mut self, span: Span, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let result = generate(self);
        self.span = outer;
        result
    }

    fn temporary(&mut self) -> Register {
        if self.next_register == MAX_REGISTERS {
            self.refuse("A function needs more than the limit of 30,000 variables and temporaries");
            return Register(0);
        }
        self.next_register += 1;
        self.register_count = self.register_count.max(self.next_register);
        Register(self.next_register - 1)
    }

    /// A register that a deopt table shows by name.
    fn named_register(&mut self, name: &str) -> Register {
        let register = self.temporary();
        self.add_local(name, register);
        register
    }

    fn add_local(&mut self, name: &str, register: Register) -> usize {
        let start = self.code.offset();
        self.locals.push(Local {
            name: name.to_owned(),
            register,
            scope: start..start,
            assigned_from: start,
            captured: Vec::new(),
        });
        self.open_locals.push(self.locals.len() - 1);
        self.locals.len() - 1
    }

    fn release(&mut self, mark: i16) {
        self.next_register = mark;
        while let Some(index) = self.open_locals.pop_if(|&mut index| self.locals[index].register.0 >= mark) {
            self.locals[index].scope.end = self.code.offset();
            self.occupants.remove(&self.locals[index].register);
        }
    }

    /// The registers from `first` up to the last one handed out.
    fn registers_from(&self, first: i16) -> Registers {
        Registers { first: Register(first), count: (self.next_register - first) as u16 }
    }

    fn refuse(&mut self, message: &str) {
        self.refusal.get_or_insert_with(|| Refusal::limit(message, self.span));
    }

    fn is_strict(&self) -> bool {
        self.scopes[self.scope].strict
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.emit(instruction, self.span.into());
    }

    /// Emits an instruction whose result goes to a new temporary.
    fn compute(&mut self, instruction: impl FnOnce(Destination) -> Instruction) -> Register {
        let register = self.temporary();
        self.emit(instruction(Destination(register)));
        register
    }

    fn copy(&mut self, result: Destination, value: Register) {
        if result.0 != value {
            self.emit(Move { result, value });
        }
    }

    fn name(&mut self, text: &str) -> ConstantIndex {
        self.code.string(text.encode_utf16().collect())
    }

    fn string(&mut self, text: &str) -> Register {
        let constant = self.name(text);
        self.compute(|result| LoadConstant { result, constant })
    }

    fn boolean(&mut self, value: bool) -> Register {
        self.compute(|result| LoadBoolean { result, value })
    }

    fn jump(&mut self, label: Label) {
        self.emit(Jump { target: label.into() });
    }

    fn jump_if(&mut self, condition: Register, wanted: bool, label: Label) {
        let target = label.into();
        self.emit(if wanted { JumpIfTrue { condition, target } } else { JumpIfFalse { condition, target } });
    }

    /// Emits a test, and jumps if it gives `wanted`.
    fn jump_on(&mut self, test: impl FnOnce(Destination) -> Instruction, wanted: bool, label: Label) {
        let mark = self.next_register;
        let condition = self.compute(test);
        self.jump_if(condition, wanted, label);
        self.release(mark);
    }

    /// Emits a test, and throws a TypeError unless it gives `wanted`.
    fn require(&mut self, test: impl FnOnce(Destination) -> Instruction, wanted: bool, message: &str) {
        let passed = self.code.label();
        self.jump_on(test, wanted, passed);
        self.throw(Intrinsic::CreateTypeError, message);
        self.code.bind(passed);
    }

    fn throw(&mut self, create: Intrinsic, message: &str) {
        self.within(self.span, |this| {
            let value = this.string(message);
            this.intrinsic(Destination(value), create, &[value]);
            this.emit(Throw { value });
        });
    }

    fn intrinsic(&mut self, result: Destination, intrinsic: Intrinsic, values: &[Register]) {
        let mark = self.next_register;
        let in_a_row = values.windows(2).all(|pair| pair[0].0 >= 0 && pair[1].0 == pair[0].0 + 1);
        let arguments = match values.first() {
            Some(&first) if in_a_row => Registers { first, count: values.len() as u16 },
            _ => {
                values.iter().for_each(|&value| _ = self.compute(|result| Move { result, value }));
                self.registers_from(mark)
            }
        };
        self.emit(CallIntrinsic { result, intrinsic, arguments });
        self.release(mark);
    }

    /// Calls an intrinsic for its effect.
    fn perform(&mut self, intrinsic: Intrinsic, values: &[Register]) {
        self.within(self.span, |this| {
            let ignored = this.temporary();
            this.intrinsic(Destination(ignored), intrinsic, values);
        });
    }

    /// An expression's text, for an error message.
    fn quote(&self, span: Span) -> &'a str {
        let text = span.source_text(self.source);
        if text.len() > 60 || text.contains('\n') { "(intermediate value)" } else { text }
    }
}
