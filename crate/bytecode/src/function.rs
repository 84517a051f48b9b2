//! What the compiler makes of a script.

use crate::coroutine::Resumable;
use crate::{Instruction, KeptScopes, Offset, Register, Request, ScriptKind};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Script {
    /// The top-level code comes first.
    pub functions: Vec<Rc<Function>>,
    /// The runtime checks all of these, then creates them, before it runs the top-level code.
    pub globals: Vec<GlobalDeclaration>,
    pub kind: ScriptKind,
    pub requests: Vec<Request>,
    /// Whether some `require()` or `import()` has an argument that is no literal.
    pub computes_requests: bool,
    /// Only if it has a direct `eval`.
    pub scopes: Option<KeptScopes>,
}

/// A name that the top-level code declares. Each appears once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GlobalDeclaration {
    pub name: String,
    pub kind: GlobalKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    /// A permanent property of the global object, undefined unless it exists already.
    Var,
    /// Like a var, until `DefineGlobalFunction` gives it its value.
    Function,
    /// A sloppy function declared in a block: a var, unless an earlier script has a let or const of that name.
    BlockFunction,
    /// A let or a class. It holds the hole until `InitializeGlobal`.
    Let,
    /// Like a let, but `SetGlobal` throws.
    Const,
}

#[derive(Debug)]
pub struct Function {
    /// The value of the function's `name` property.
    pub name: String,
    /// What to call it in a report. It is never empty: `Point.prototype.add`, `(anonymous)`, `(top level)`.
    pub label: String,
    pub kind: FunctionKind,
    pub resumable: Option<Resumable>,
    pub strict: bool,
    /// The classes in it, whose computed keys and heritage are strict code even if the rest is not.
    pub classes: Vec<Span>,
    /// The text that `toString` gives: the whole class for a constructor.
    pub span: Span,
    /// No parameter has a default, a pattern or `...`. Otherwise `arguments.callee` throws, as in strict code.
    pub simple_parameters: bool,
    /// The parameter registers. A call with fewer arguments is padded with undefined.
    pub parameter_count: u16,
    /// The value of the function's `length` property.
    pub length: u16,
    /// Locals and temporaries. All hold undefined on entry.
    pub register_count: u16,
    /// How many properties the body seems to give `this`, to size the objects that it constructs.
    pub expected_properties: u16,
    pub instructions: Vec<Instruction>,
    /// The expression that each instruction belongs to.
    pub spans: Vec<Span>,
    /// Where the property or operator stands, for each instruction whose expression has several lines.
    pub pivots: Vec<(Offset, u32)>,
    /// The callee of each call and `new`, by ascending offset.
    pub callees: Vec<(Offset, Span)>,
    pub constants: Vec<Constant>,
    /// Inner handlers come before the ones around them.
    pub handlers: Vec<Handler>,
    /// In the order of their registers in the frame, and then of their scopes.
    pub locals: Vec<Local>,
}

impl Function {
    pub fn handler_at(&self, offset: Offset) -> Option<Offset> {
        self.handlers.iter().find(|handler| handler.covers.contains(&offset)).map(|handler| handler.target)
    }

    pub fn is_strict_at(&self, offset: Offset) -> bool {
        let is_around = |class: &Span| {
            self.spans
                .get(offset as usize)
                .is_some_and(|span| class.start < span.start && span.end <= class.end)
        };
        self.strict || self.classes.iter().any(is_around)
    }

    /// The variable that lives in a register at an instruction.
    pub fn local_at(&self, register: Register, offset: Offset) -> Option<&Local> {
        let place = (self.frame_index(register), offset);
        let end = self
            .locals
            .partition_point(|local| (self.frame_index(local.register), local.scope.start) <= place);
        self.locals[..end].last().filter(|local| local.register == register && local.scope.contains(&offset))
    }

    /// Where to show a deopt or an exception: the instruction's expression, from its pivot if it has one.
    pub fn shown_span(&self, offset: Offset) -> Option<Span> {
        let span = *self.spans.get(offset as usize)?;
        let pivot = self.pivots.binary_search_by_key(&offset, |&(instruction, _)| instruction);
        Some(pivot.map_or(span, |index| Span { start: self.pivots[index].1, ..span }))
    }

    /// Whether the loop with this header has a `yield` or an `await`.
    pub fn is_resumed_in_loop(&self, header: Offset) -> bool {
        let Instruction::LoopHeader { end } = self.instructions[header as usize] else { return false };
        let body = &self.instructions[header as usize..end as usize];
        self.resumable.is_some()
            && body.iter().any(|instruction| matches!(instruction, Instruction::Suspend { .. }))
    }

    /// The text to quote in "… is not a function" or "… is not a constructor".
    pub fn callee_span(&self, offset: Offset) -> Option<Span> {
        let index = self.callees.binary_search_by_key(&offset, |&(call, _)| call).ok()?;
        Some(self.callees[index].1)
    }

    /// Follows a change in the numbering of instructions, in the tables that the generator fills.
    pub(crate) fn renumber(&mut self, moved: impl Fn(Offset) -> Offset) {
        let callees = self.callees.iter_mut().map(|(offset, _)| offset);
        let handlers = (self.handlers.iter_mut())
            .flat_map(|Handler { covers, target }| [&mut covers.start, &mut covers.end, target]);
        let locals = (self.locals.iter_mut())
            .flat_map(|Local { scope, assigned_from, .. }| [&mut scope.start, &mut scope.end, assigned_from]);
        callees.chain(handlers).chain(locals).for_each(|offset| *offset = moved(*offset));
    }

    /// The receiver, the parameters, then locals and temporaries: the order of every frame state.
    pub fn frame_registers(&self) -> impl Iterator<Item = Register> + use<> {
        let parameters = (0..self.parameter_count).map(Register::parameter);
        let others = (0..self.register_count as i16).map(Register);
        std::iter::once(Register::RECEIVER).chain(parameters).chain(others)
    }

    pub fn frame_size(&self) -> usize {
        1 + usize::from(self.parameter_count) + usize::from(self.register_count)
    }

    /// The position of a register in [`Self::frame_registers`].
    pub fn frame_index(&self, register: Register) -> usize {
        match register.0 {
            index if index < 0 => (-1 - index) as usize,
            index => 1 + usize::from(self.parameter_count) + index as usize,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    TopLevel,
    /// Written with `function`: it can be called or constructed.
    Ordinary,
    Arrow,
    /// A method, an accessor, a field initializer, a generator or an async function: no constructor.
    Method,
    BaseConstructor,
    DerivedConstructor,
}

/// Byte offsets into the script's source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl From<oxc_span::Span> for Span {
    fn from(span: oxc_span::Span) -> Span {
        Span { start: span.start, end: span.end }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Number(f64),
    /// UTF-16, since a JavaScript string may hold half a surrogate pair.
    String(Vec<u16>),
    /// In decimal.
    BigInt(String),
    /// The name under which the runtime keeps the cell of this variable of the module.
    Cell(String),
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub covers: Range<Offset>,
    /// A `Catch` instruction, which nothing jumps or falls through to.
    pub target: Offset,
}

/// A source variable or parameter that lives in a register.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub register: Register,
    pub scope: Range<Offset>,
    /// The first instruction after its declaration has given it a value.
    pub assigned_from: Offset,
    /// If it holds a context: the variables in that, by slot.
    pub captured: Vec<String>,
}
