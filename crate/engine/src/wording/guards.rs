//! What a guard bets on, and why.

use bailout_bytecode::{Opcode, Register};
use bailout_codegen::Point;
use bailout_heap::Value;
use bailout_heap::layout::InstanceType;
use bailout_optimizer::ir::Reason;
use bailout_runtime::feedback::{AccessFeedback, CallTarget, Feedback, KeyFeedback, USUAL_LENGTH_LIMIT};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Site, Vm};
use strum::EnumMessage;

use super::names::{self, Name};
use super::prose::{code, either, list};
use super::{feedback, shapes, values};
use crate::facts::bets::{Bet, Role, Test};
use crate::program::{Program, function_name};
use crate::report::{Limit, ValueKind};

pub struct Guard<'a> {
    pub program: &'a Program,
    pub vm: &'a Vm,
    pub point: &'a Point,
    pub reason: Reason,
    pub bet: &'a Bet,
    /// Of the guard's site, when the code was compiled.
    pub feedback: Option<&'a Feedback>,
}

/// What a lazy point is there for.
pub fn way_out(program: &Program, vm: &Vm, site: Site) -> String {
    format!(
        "Nothing is tested here. The code could be thrown away during {}, and the interpreter would then take over right after it, with this table.",
        names::place(program, vm, site)
    )
}

impl Guard<'_> {
    /// What the guard is there for, whether it ever fails or not.
    pub fn assumption(&self) -> String {
        let (place, subject) = (names::place(self.program, self.vm, self.point.site), self.subject());
        let hoisted = if self.point.hoisted { " It checks that once, in front of the loop." } else { "" };
        match (&self.bet.test, self.evidence()) {
            (Test::Unreached, _) if matches!(self.feedback, Some(Feedback::Access(_))) => format!(
                "At {place} the list had always been empty, so the compiler put a deopt in the place of the code that copies its items."
            ),
            (Test::Unreached, _) => format!(
                "The interpreter had never run {place}, so the compiler had no feedback for it and put a deopt in its place."
            ),
            (Test::Other, _) => {
                format!(
                    "At {place} a guard covers this case: {}",
                    self.reason.get_documentation().unwrap_or_default()
                )
            }
            (Test::OneOf { kinds, .. }, _) if self.bet.role == Role::LoopVariable => format!(
                "At {place} the loop uses {subject} as a number. To keep it in a machine register throughout, the code bets that it enters the loop as {}.",
                kinds_phrase(kinds)
            ),
            (_, Some(evidence)) => {
                format!("At {place} {evidence}, so the code bets that {}.{hoisted}", self.claim())
            }
            (_, None) => format!("At {place} the code bets that {}.{hoisted}", self.claim()),
        }
    }

    /// The name of one of the bet's subjects.
    pub fn name(&self, index: usize) -> Option<Name> {
        let (subject, site) = (self.bet.subjects.get(index)?, self.point.site);
        let info = self.point.frames[self.point.frames.len() - 1].info;
        let named = |site: Site, register: Option<Register>| {
            let name = names::of(self.program, &self.vm.bytecode(site.function), site, register?);
            (!matches!(name, Name::Unknown(_))).then_some(name)
        };
        let computed = |made: Site| {
            let text = self.program.quote_site(self.vm, made).map(Name::Code);
            match made == site {
                true => text.filter(|_| self.bet.role == Role::Result),
                false if made.function != site.function || made.offset > site.offset => None,
                false => names::result(self.program, &self.vm.bytecode(site.function), made.offset, site),
            }
        };
        named(Site { function: info.function, offset: info.offset }, subject.register)
            .or_else(|| named(site, subject.input))
            .or_else(|| computed(subject.made_at?))
    }

    /// The first subject, for a sentence.
    pub(super) fn subject(&self) -> String {
        let unnamed = match self.bet.role {
            Role::Object => "the object",
            Role::Key => "the key",
            Role::Callee => "what is called",
            Role::Result => "the result",
            Role::Stored => "the new value",
            Role::LoopVariable => "a variable",
            Role::Operand => "an operand",
            Role::Argument => "an argument",
        };
        self.name(0).and_then(|name| name.phrase()).unwrap_or_else(|| unnamed.to_owned())
    }

    /// The array or string of a bounds check.
    pub(super) fn container(&self) -> String {
        let (site, function) = (self.point.site, self.vm.bytecode(self.point.site.function));
        let position = usize::from(self.bet.role == Role::Argument);
        let register = function.instructions[site.offset as usize].inputs().get(position).copied();
        let name = register.and_then(|register| names::of(self.program, &function, site, register).phrase());
        name.unwrap_or_else(|| "the object".to_owned())
    }

    pub(super) fn is_store(&self) -> bool {
        matches!(self.opcode(), Opcode::SetKeyed | Opcode::DefineKeyed)
    }

    fn opcode(&self) -> Opcode {
        let site = self.point.site;
        self.vm.bytecode(site.function).instructions[site.offset as usize].opcode()
    }

    /// To follow "bets that".
    fn claim(&self) -> String {
        let subject = self.subject();
        match &self.bet.test {
            Test::OneOf { kinds, shapes } if shapes.is_empty() => {
                format!("{subject} is {}", kinds_phrase(kinds))
            }
            Test::OneOf { kinds, shapes } => {
                let accepted = match shapes.len() {
                    _ if !self.accepts_what_was_seen() => either(&self.shape_names(shapes)),
                    1 => "that shape again".to_owned(),
                    _ => "one of these shapes again".to_owned(),
                };
                let or_kinds =
                    if kinds.is_empty() { String::new() } else { format!(", or is {}", kinds_phrase(kinds)) };
                format!("{subject} has {accepted}{or_kinds}")
            }
            &Test::Same(value) if self.evidence().is_none() => {
                format!("{subject} is {}", feedback::expected(self.vm, value))
            }
            Test::Same(_) => format!("{subject} is the same again"),
            Test::ClosureOf(_) => format!("{subject} is a closure of that function again"),
            Test::IntegerResult(_) => match self.reason {
                Reason::MinusZero => "the result is never -0, which no integer can hold",
                Reason::DivisionByZero => "the divisor is not 0",
                Reason::LostPrecision => "the result is a whole number",
                _ => "the result fits in a 32-bit integer",
            }
            .to_owned(),
            Test::BigIntResult => match self.reason {
                Reason::DivisionByZero => "the divisor is not 0n",
                Reason::BigIntTooBig => "the result is not larger than a BigInt may be",
                _ => "the result fits in 64 bits too",
            }
            .to_owned(),
            Test::Below(Limit::Length | Limit::Capacity) => {
                format!("the index is inside {}", self.container())
            }
            Test::Below(Limit::PastTheEnd) => {
                "the index is inside the array or right after its end".to_owned()
            }
            Test::Below(Limit::LargestSmi) => format!("the index is from 0 to {}", Value::SMI_MAX - 1),
            Test::Below(Limit::LongestString) => "the joined string is not too long".to_owned(),
            Test::HasElement => "the element is there".to_owned(),
            Test::Below(Limit::CodePoint) => format!("{subject} is a code point"),
            Test::Below(Limit::UsualLength) => format!("the length is from 0 to {}", USUAL_LENGTH_LIMIT - 1),
            Test::KeysInShape => {
                "the object has no elements, no inherited keys and a shape that lists its properties"
                    .to_owned()
            }
            Test::UnchangedValue => format!("{subject} is that value again"),
            Test::UnchangedShape => "the object keeps its shape throughout the loop".to_owned(),
            Test::ArgumentCount => "the list of arguments has the length that it was made with".to_owned(),
            Test::Unreached | Test::Other => String::new(),
        }
    }

    /// What led to the bet. A site's feedback says nothing about most of its guards: an array's shape
    /// is no reason to expect an index inside it.
    fn evidence(&self) -> Option<String> {
        let seen = |what: &str| Some(format!("the interpreter had seen {what}"));
        match (&self.bet.test, self.bet.role, self.feedback) {
            _ if self.vm.is_array_loop(self.point.site.function) => Some(
                "the compiler copied the built-in's loop for the arrays that this call had met".to_owned(),
            ),
            (Test::UnchangedValue, ..) => Some("the variable had only ever had one value".to_owned()),
            (Test::KeysInShape | Test::UnchangedShape, ..) => seen("`for…in` go over plain objects only"),
            (Test::OneOf { kinds, .. }, Role::Stored, _) => self.contents(kinds),
            (_, Role::Argument, _) => Some(
                "the compiler replaced the call of a built-in with machine code for its usual arguments"
                    .to_owned(),
            ),
            (Test::Below(Limit::LongestString), ..) => None,
            (Test::OneOf { kinds, .. }, ..) if kinds[..] == [ValueKind::InternalizedString] => seen(
                "only internalized strings, of which the engine keeps just one copy each, as it does of literals",
            ),
            (_, _, Some(&Feedback::Operands(operands))) => seen(&feedback::operands_in_short(operands)),
            (test, Role::Callee, Some(Feedback::Call(call))) => match call.target {
                CallTarget::Closure(target) | CallTarget::Applied(target) if *test == Test::Same(target) => {
                    seen(&format!("only {}", feedback::expected(self.vm, target)))
                }
                CallTarget::Function(function) => {
                    seen(&format!("only closures of `{}`", function_name(self.vm, function)))
                }
                CallTarget::Closure(_) | CallTarget::Applied(_) | CallTarget::Any => None,
            },
            (_, _, Some(Feedback::Access(access))) => seen(&self.accesses(access)?),
            _ => None,
        }
    }

    /// To follow "had seen".
    fn accesses(&self, access: &AccessFeedback) -> Option<String> {
        Some(match (&self.bet.test, self.bet.role) {
            (Test::OneOf { .. }, Role::Object) if self.accepts_what_was_seen() => {
                format!("only {}", list(&self.shape_names(&access.shapes)))
            }
            (&Test::Same(key), _) => format!("only the key {}", code(&values::value(self.vm, key))),
            (Test::OneOf { .. }, Role::Key) => "only integer indices".to_owned(),
            (Test::Below(Limit::Length | Limit::Capacity), _) => "only indices within bounds".to_owned(),
            (Test::Below(Limit::PastTheEnd), _) => "arrays grow, but never with a gap".to_owned(),
            (Test::Below(Limit::LargestSmi), _) => "no negative index".to_owned(),
            (Test::HasElement, _) => "no element missing".to_owned(),
            _ => return None,
        })
    }

    /// The compiler may know better than the feedback, as for an object that the code has just made.
    fn accepts_what_was_seen(&self) -> bool {
        let (Test::OneOf { kinds, shapes }, Some(Feedback::Access(access))) = (&self.bet.test, self.feedback)
        else {
            return false;
        };
        self.bet.role != Role::Stored
            && access.shapes.len() == kinds.len() + shapes.len()
            && shapes.iter().all(|shape| access.shapes.contains(shape))
    }

    /// What the variable, field or array of a store holds.
    fn contents(&self, kinds: &[ValueKind]) -> Option<String> {
        let held = match kinds {
            [] => "objects of one shape",
            [ValueKind::Smi] => "small integers",
            [ValueKind::HeapObject] => "values other than small integers",
            _ => "numbers",
        };
        let access = if let Some(Feedback::Access(access)) = self.feedback { Some(access) } else { None };
        let key = access.and_then(|access| match access.key {
            KeyFeedback::Name(key) => Some(self.vm.display(key)),
            KeyFeedback::Index | KeyFeedback::Any => None,
        });
        let is_typed = |&shape: &Value| self.vm.heap.type_in(shape) == InstanceType::TypedArray;
        Some(match (self.opcode(), names::named_by(self.vm, self.point.site).or(key)) {
            (Opcode::SetGlobal, name) => format!("the variable {} had held only {held}", code(&name?)),
            (Opcode::CreateArray, _) => format!("the arrays made so far had held only {held}"),
            (_, Some(name)) => format!("the field {} had held only {held}", code(&name)),
            _ if access.is_some_and(|access| access.shapes.iter().all(is_typed)) => {
                "the array is a typed one".to_owned()
            }
            _ => format!("the array's elements are stored as {held}"),
        })
    }

    fn shape_names(&self, accepted: &[Value]) -> Vec<String> {
        accepted.iter().map(|&shape| shapes::name(self.vm, shape)).collect()
    }
}

/// "a string or a number".
pub(super) fn kinds_phrase(kinds: &[ValueKind]) -> String {
    let phrases = kinds.iter().map(|kind| match kind {
        ValueKind::Smi => "a small integer (a Smi)",
        ValueKind::HeapObject => "something other than a small integer",
        ValueKind::Int32 => "a signed 32-bit integer",
        ValueKind::Uint32 => "an unsigned 32-bit integer",
        ValueKind::Number => "a number",
        ValueKind::Boolean => "a boolean",
        ValueKind::Null => "null",
        ValueKind::Undefined => "undefined",
        ValueKind::String => "a string",
        ValueKind::InternalizedString => "an internalized string",
        ValueKind::Symbol => "a symbol",
        ValueKind::BigInt => "a BigInt",
        ValueKind::BigInt64 => "a BigInt that fits in 64 bits",
        ValueKind::Object => "an object",
        ValueKind::Function => "a function",
    });
    either(&phrases.collect::<Vec<_>>())
}
