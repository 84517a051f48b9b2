//! Source-level names for the registers of a frame, and for the place of an instruction.

use std::fmt;

use bailout_bytecode::coroutine::FIRST_SAVED;
use bailout_bytecode::{Constant, ConstantIndex, Function, Instruction, Intrinsic, Offset, Register, Span};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Site, Vm};

use super::prose::code;
use crate::program::{Program, function_name};

/// How far back to look for the instruction that filled a temporary.
const MAX_DISTANCE: Offset = 1000;

/// `Display` gives it as a table shows it.
#[derive(Clone, PartialEq)]
pub enum Name {
    /// A variable, or an expression that has this value.
    Code(String),
    /// What a variable held before an assignment that has run since.
    Old(String),
    /// A value that the source has no text for, such as "new object".
    Role(String),
    Unknown(Register),
}

impl Name {
    fn role(role: &str) -> Name {
        Name::Role(role.to_owned())
    }

    /// For a sentence.
    pub fn phrase(&self) -> Option<String> {
        Some(match self {
            Name::Code(text) => code(text),
            Name::Old(text) => format!("the old {}", code(text)),
            Name::Role(role) => match role.split_once(' ').unwrap_or((role, "")) {
                ("iterator", "") => "the iterable".to_owned(),
                ("keys", "") => "the list of keys".to_owned(),
                ("next", "") => "the iterator's `next`".to_owned(),
                ("finally", "reason") => "the record of how the `try` ended".to_owned(),
                ("property", name) => format!("the property {}", code(name)),
                ("argument", _) => role.clone(),
                _ => format!("the {role}"),
            },
            Name::Unknown(_) => return None,
        })
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Name::Code(text) => f.write_str(text),
            Name::Old(text) => write!(f, "(old {text})"),
            Name::Role(role) => write!(f, "({role})"),
            Name::Unknown(register) => register.fmt(f),
        }
    }
}

/// As a table shows it. There a bare `31` would look like a variable's name.
pub fn row(program: &Program, function: &Function, site: Site, register: Register) -> String {
    match of(program, function, site, register) {
        Name::Code(text) if is_literal(&text) => format!("(literal {text})"),
        Name::Unknown(register) => format!("(temporary {register})"),
        name => name.to_string(),
    }
}

/// A captured variable, by its place in a context whose `variables` may be unknown.
pub fn slot(variables: &[String], slot: u32) -> String {
    let known = variables.get(slot as usize).filter(|name| !name.is_empty());
    known.cloned().unwrap_or_else(|| format!("(slot {slot})"))
}

/// The variable's name, or else the text of the expression whose value the register holds.
pub fn of(program: &Program, function: &Function, site: Site, register: Register) -> Name {
    if let Some(local) = function.local_at(register, site.offset) {
        let role = local.name.strip_prefix('(').and_then(|name| name.strip_suffix(')'));
        return role.map_or_else(|| Name::Code(local.name.clone()), Name::role);
    }
    if register == Register::RECEIVER {
        return Name::Code("this".to_owned());
    }
    let writer = earlier(site.offset).find(|&offset| writes(function, offset, register));
    writer.and_then(|writer| result(program, function, writer, site)).unwrap_or(Name::Unknown(register))
}

/// What the instruction at `writer` has computed, as seen from a later one of the same function.
pub fn result(program: &Program, function: &Function, writer: Offset, reader: Site) -> Option<Name> {
    let instruction = function.instructions[writer as usize];
    let span = expression(function, writer, reader.offset);
    // An expression that is still being computed has no value yet. This is only a step on its way.
    let is_unfinished = contains(span, function.spans[reader.offset as usize]);
    let copied = |value: Register, is_stale: bool| match function.local_at(value, writer) {
        Some(variable) if is_stale => Name::Old(variable.name.clone()),
        _ => of(program, function, Site { offset: writer, ..reader }, value),
    };
    let changes = |value: Register| (writer..reader.offset).any(|offset| writes(function, offset, value));
    Some(match instruction {
        Instruction::LoadContext { .. } | Instruction::CreateContext { .. } => Name::role("context"),
        Instruction::ConvertReceiver { .. } => Name::Code("this".to_owned()),
        Instruction::CreateThis { .. } => Name::role("new object"),
        Instruction::LoadNewTarget { .. } => Name::Code("new.target".to_owned()),
        Instruction::Catch { .. } => Name::role("exception"),
        Instruction::GetNamed { name, .. } if is_unfinished => {
            Name::Role(format!("property {}", text(function, name)?))
        }
        _ if is_iteration(function, writer) => Name::role("next value"),
        Instruction::Move { value, .. }
            if is_unfinished || (changes(value) && span == function.spans[writer as usize]) =>
        {
            copied(value, changes(value))
        }
        _ if !is_unfinished => Name::Code(program.quote(reader.function, span)?),
        Instruction::ToNumber { value, .. } | Instruction::ToNumeric { value, .. } => copied(value, true),
        Instruction::GetGlobal { name, .. } => Name::Code(text(function, name)?),
        Instruction::LoadSmi { value, .. } => Name::Code(value.to_string()),
        Instruction::CreateObject { .. } => Name::role("new object"),
        Instruction::CreateArray { .. } => Name::role("new array"),
        Instruction::CreateClosure { .. } => Name::role("new function"),
        _ if stores(function, reader.offset, instruction.output()?) => Name::role("new value"),
        Instruction::Add { .. } => Name::role("partial result"),
        _ => return None,
    })
}

/// The names of what an instruction reads, in the order of its operands.
pub fn inputs(program: &Program, vm: &Vm, site: Site) -> Vec<String> {
    let function = vm.bytecode(site.function);
    let inputs = function.instructions[site.offset as usize].inputs();
    inputs.into_iter().map(|input| of(program, &function, site, input).to_string()).collect()
}

/// The variable or property that an instruction names.
pub fn named_by(vm: &Vm, site: Site) -> Option<String> {
    use Instruction::*;
    let function = vm.bytecode(site.function);
    match function.instructions[site.offset as usize] {
        SetGlobal { name, .. }
        | SetNamed { name, .. }
        | DefineNamed { name, .. }
        | ThrowIfHole { name, .. } => text(&function, name),
        _ => None,
    }
}

/// "`a + b`", "the iteration of `list`" or "a step of the built-in `map`".
pub fn place(program: &Program, vm: &Vm, site: Site) -> String {
    let function = vm.bytecode(site.function);
    let Some(whole) = program.quote_site(vm, site) else {
        // What a function does before its first statement has no text.
        let is_builtin = program.range(site.function, function.span).is_none();
        let part = if is_builtin { "a step of the built-in" } else { "the start of" };
        return format!("{part} `{}`", function_name(vm, site.function));
    };
    // Cutting the end off a long chain would leave only the steps that did not fail.
    let ending = function
        .shown_span(site.offset)
        .filter(|&span| whole.ends_with('…') && span != function.spans[site.offset as usize]);
    let text =
        ending.and_then(|span| program.quote(site.function, span)).map_or(whole, |text| format!("…{text}"));
    if is_iteration(&function, site.offset) {
        format!("the iteration of {}", code(&text))
    } else {
        code(&text)
    }
}

fn is_literal(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_part = |(at, digit): (usize, char)| {
        digit.is_ascii_alphanumeric()
            || matches!(digit, '.' | '_')
            || (matches!(digit, '-' | '+') && digits[..at].ends_with('e'))
    };
    let is_number = digits.trim_start_matches('.').starts_with(|first: char| first.is_ascii_digit())
        && digits.char_indices().all(is_part);
    let is_quoted = |quote: char| {
        let inside = text.strip_prefix(quote).and_then(|rest| rest.strip_suffix([quote, '…']));
        inside.is_some_and(|inside| !inside.contains(quote))
    };
    is_number || is_quoted('"') || is_quoted('\'') || matches!(text, "true" | "false" | "null" | "undefined")
}

fn text(function: &Function, index: ConstantIndex) -> Option<String> {
    match &function.constants[index.0 as usize] {
        Constant::String(units) => Some(String::from_utf16_lossy(units)),
        Constant::Cell(variable) => Some(variable.clone()),
        _ => None,
    }
}

/// Nearest first.
fn earlier(offset: Offset) -> impl DoubleEndedIterator<Item = Offset> {
    (offset.saturating_sub(MAX_DISTANCE)..offset).rev()
}

/// A register that is restored after a `yield` or an `await` has the value that it had before.
fn writes(function: &Function, offset: Offset, register: Register) -> bool {
    let instruction = function.instructions[offset as usize];
    let restores = matches!(instruction, Instruction::RestoreRegister { slot: FIRST_SAVED.., .. });
    instruction.output() == Some(register) && !restores
}

fn stores(function: &Function, offset: Offset, register: Register) -> bool {
    use Instruction::*;
    matches!(
        function.instructions[offset as usize],
        SetGlobal { value, .. } | SetNamed { value, .. } | SetKeyed { value, .. } if value == register
    )
}

fn contains(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// The steps of a for-of, a for-in or an array pattern have no text, and share the span of the one that starts them.
fn is_iteration(function: &Function, offset: Offset) -> bool {
    let span = function.spans[offset as usize];
    let mut steps = earlier(offset + 1).take_while(|&step| contains(span, function.spans[step as usize]));
    steps.any(|step| {
        let starts = matches!(
            function.instructions[step as usize],
            Instruction::TestPlainArray { .. }
                | Instruction::CallIntrinsic { intrinsic: Intrinsic::ForInKeys, .. }
        );
        starts && function.spans[step as usize] == span
    })
}

/// After `a ? b : c` the last writer is `c`, but the register may hold `b`. A jump past the writer
/// gives that away, and belongs to the whole expression.
fn expression(function: &Function, writer: Offset, reader: Offset) -> Span {
    let span = function.spans[writer as usize];
    let bypass = earlier(writer).rev().find(|&offset| {
        contains(function.spans[offset as usize], span)
            && function.instructions[offset as usize]
                .jump_target()
                .is_some_and(|target| target == writer + 1 && target <= reader)
    });
    bypass.map_or(span, |offset| function.spans[offset as usize])
}
