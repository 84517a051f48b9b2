//! What a guard assumes, and what broke it.

use bailout_bytecode::{Opcode, Register};
use bailout_codegen::{Location, Point, PointKind};
use bailout_heap::Value;
use bailout_optimizer::ir::Reason;
use bailout_runtime::feedback::Feedback;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Site, Vm};

use super::prose::{code, list};
use super::values::value;
use super::{feedback, names};
use crate::jit::{Installed, Rebuilt};
use crate::program::{Program, function_name};

pub struct Guard<'a> {
    program: &'a Program,
    vm: &'a Vm,
    installed: &'a Installed,
    point: &'a Point,
    /// Where the innermost frame resumes, which is elsewhere if the guard was hoisted.
    resume: Site,
}

impl<'a> Guard<'a> {
    pub fn new(program: &'a Program, vm: &'a Vm, installed: &'a Installed, point: &'a Point) -> Self {
        let innermost = point.frames[point.frames.len() - 1].info;
        let resume = Site { function: innermost.function, offset: innermost.offset };
        Guard { program, vm, installed, point, resume }
    }

    /// What the point is there for, whether it ever fires or not.
    pub fn assumption(&self) -> String {
        self.assumption_about(self.subject(|index| self.holds_operand(index)))
    }

    /// The assumption, and the values that broke it.
    pub fn failure(&self, rebuilt: &Rebuilt) -> String {
        let PointKind::Eager(reason) = self.point.kind else { return self.assumption() };
        let offender = self.offender(rebuilt);
        let values = &rebuilt.frames[rebuilt.frames.len() - 1];
        let subject = self
            .subject(|index| self.holds_operand(index))
            .or_else(|| self.subject(|index| Some(values[index].value) == offender));
        let assumption = self.assumption_about(subject.clone());
        let subject = subject.unwrap_or_else(|| "it".to_owned());
        let shown = |shown: Value| value(self.vm, shown);
        let fact = match (reason, offender, &rebuilt.operands[..]) {
            _ if reason.is_missing_feedback() => "This time the program got there".to_owned(),
            (Reason::Overflow, ..) => format!("{}, and the result did not fit", self.inputs(rebuilt)),
            (Reason::MinusZero, ..) => format!("{}, and the result was -0", self.inputs(rebuilt)),
            (Reason::DivisionByZero | Reason::Hole, ..) => self.inputs(rebuilt),
            (Reason::LostPrecision | Reason::LostPrecisionOrNaN, Some(number), [_]) => {
                let (inputs, number) = (self.inputs(rebuilt), shown(number));
                match inputs.ends_with(&format!(" was {number}")) {
                    true => format!("{inputs}, which does not fit"),
                    false => format!("{inputs}, and {number} does not fit"),
                }
            }
            (Reason::LostPrecision | Reason::LostPrecisionOrNaN, ..) => {
                format!("{}, and the result was something else", self.inputs(rebuilt))
            }
            (Reason::OutOfBounds, _, &[index, length])
                if self.vm.is_number(index) && self.vm.is_number(length) =>
            {
                let (index, length) = (shown(index), shown(length));
                match self.opcode() {
                    Opcode::Add => format!("This time it would have had {index} characters"),
                    _ => format!("This time the index was {index} and the length {length}"),
                }
            }
            (Reason::OutOfBounds, ..) | (_, None, _) => self.inputs(rebuilt),
            (Reason::WrongMap, Some(object), _) if self.vm.is_receiver(object) => {
                let shape = self.vm.describe(self.vm.shape_of(object));
                let replaced =
                    self.point.expected.iter().all(|&expected| self.vm.heap.shape(expected).deprecated);
                let aside = match replaced && !self.point.expected.is_empty() {
                    true => {
                        ". The old shape was retired when a field of small integers got another kind of number"
                    }
                    false => "",
                };
                format!("This time {subject} was {}, which has {shape}{aside}", code(&shown(object)))
            }
            (Reason::NotASmi, Some(number), _) if self.vm.is_number(number) => {
                let why = match self.vm.as_number(number) {
                    Some(number) if number.abs() > f64::from(Value::SMI_MAX) => {
                        "is too large for a Smi's 31 bits"
                    }
                    _ => "is stored as a heap number",
                };
                format!("This time {subject} was {}, which {why}", shown(number))
            }
            (_, Some(offender), _) => format!("This time {subject} was {}", code(&shown(offender))),
        };
        format!("{assumption} {fact}.")
    }

    /// The value that the guard tested, if it survived the test.
    pub fn offender(&self, rebuilt: &Rebuilt) -> Option<Value> {
        let is_program_value = |value: &Value| {
            *value == Value::HOLE || !matches!(self.vm.view(*value), bailout_runtime::View::Internal)
        };
        rebuilt
            .operands
            .first()
            .copied()
            .filter(|&value| value != Value::OPTIMIZED_OUT)
            .filter(is_program_value)
    }

    fn assumption_about(&self, subject: Option<String>) -> String {
        let place = match self.program.quote_site(self.vm, self.point.site) {
            Some(text) => code(&text),
            None => format!("a step of the built-in `{}`", function_name(self.vm, self.point.site.function)),
        };
        let PointKind::Eager(reason) = self.point.kind else {
            return format!(
                "This is no guard, but a way out: if {place} changes something that the code relies on, the interpreter takes over right after it."
            );
        };
        let seen =
            self.installed.consulted.feedback(self.point.site).and_then(|then| feedback::seen(self.vm, then));
        let Some(claim) = self.claim(reason, subject.as_deref().unwrap_or("the value"), seen.as_deref())
        else {
            return format!(
                "The interpreter had never run {place}, so the compiler knew nothing about it and put a deopt in its place."
            );
        };
        let hoisted = if self.point.hoisted { " It checks that once, in front of the loop." } else { "" };
        match seen {
            Some(seen) => {
                format!("At {place} the interpreter had seen {seen}, so the code bets that {claim}.{hoisted}")
            }
            None => format!("At {place} the code bets that {claim}.{hoisted}"),
        }
    }

    /// `None` for code that was left out.
    fn claim(&self, reason: Reason, subject: &str, seen: Option<&str>) -> Option<String> {
        let expected: Vec<String> =
            self.point.expected.iter().map(|&expected| feedback::expected(self.vm, expected)).collect();
        // Where the sentence has just named it, it says "that shape" or "the same".
        let expected = Some(expected.join(" or ")).filter(|expected| {
            !expected.is_empty() && seen.and_then(|seen| seen.strip_prefix("only ")) != Some(expected)
        });
        let expected_or = |otherwise| expected.as_deref().unwrap_or(otherwise);
        let (site, opcode) = (self.point.site, self.opcode());
        let is_store =
            matches!(opcode, Opcode::SetNamed | Opcode::SetKeyed | Opcode::DefineNamed | Opcode::DefineKeyed);
        let grows = matches!(self.installed.consulted.feedback(site), Some(Feedback::Access(access)) if access.out_of_bounds);
        Some(match reason {
            Reason::NotASmi => format!("{subject} is a small integer (a Smi)"),
            Reason::Smi | Reason::NotAJavaScriptObject => format!("{subject} is an object"),
            Reason::NotAHeapNumber => format!("{subject} is a number"),
            Reason::NotANumberOrOddball => format!("{subject} is a number, a boolean, null or undefined"),
            Reason::NotAString => format!("{subject} is a string"),
            Reason::NotASymbol => format!("{subject} is a symbol"),
            Reason::WrongInstanceType => format!("{subject} is the same kind of thing again"),
            Reason::Overflow => "the result fits in a 32-bit integer".to_owned(),
            Reason::MinusZero => "the result is never -0, which no integer can hold".to_owned(),
            Reason::LostPrecision | Reason::LostPrecisionOrNaN => match opcode {
                Opcode::Divide => "the result is a whole number".to_owned(),
                Opcode::ShiftRightLogical => {
                    "the result is below 2³¹, and so fits a signed integer".to_owned()
                }
                _ if is_store => "the value is a small integer, like all that were stored there".to_owned(),
                _ => "the number is exactly a 32-bit integer".to_owned(),
            },
            Reason::DivisionByZero => "the divisor is not 0".to_owned(),
            Reason::WrongMap => format!("{subject} has {}", expected_or("that shape again")),
            Reason::WrongCallTarget => format!("it calls {}", expected_or("the same function again")),
            Reason::WrongFeedbackCell => "it calls a closure of the same function again".to_owned(),
            Reason::WrongName => format!("the key is {}", expected_or("the same again")),
            Reason::WrongValue => format!("{subject} is {}", expected_or("the same again")),
            Reason::OutOfBounds if opcode == Opcode::Add => "the joined string is not too long".to_owned(),
            Reason::OutOfBounds if is_store && grows => {
                "the store leaves no gap after the last element".to_owned()
            }
            Reason::OutOfBounds => "the index is in bounds".to_owned(),
            Reason::Hole => "it finds a value, and no hole".to_owned(),
            Reason::UnreachedBinaryOperation
            | Reason::UnreachedUnaryOperation
            | Reason::UnreachedCompareOperation
            | Reason::UnreachedNamedAccess
            | Reason::UnreachedKeyedAccess
            | Reason::UnreachedCall
            | Reason::UnreachedConstruct => return None,
        })
    }

    fn opcode(&self) -> Opcode {
        let site = self.point.site;
        self.vm.bytecode(site.function).instructions[site.offset as usize].opcode()
    }

    /// Whether the innermost frame keeps this value in the same place as the guard's operand.
    fn holds_operand(&self, index: usize) -> bool {
        let entry = self.point.frames[self.point.frames.len() - 1].values[index];
        entry.location != Location::OptimizedOut && self.point.operands.first() == Some(&entry)
    }

    /// Names a register of the innermost frame that passes the test, by preference one that the
    /// instruction reads.
    fn subject(&self, is_subject: impl Fn(usize) -> bool) -> Option<String> {
        let function = self.vm.bytecode(self.resume.function);
        let mut candidates = self.input_registers().into_iter().chain(function.frame_registers());
        let register = candidates.find(|&register| is_subject(function.frame_index(register)))?;
        Some(code(&names::register(self.program, &function, self.resume, register)))
    }

    /// "This time `a` was 1 and `b` was 2".
    fn inputs(&self, rebuilt: &Rebuilt) -> String {
        let function = self.vm.bytecode(self.resume.function);
        let values = &rebuilt.frames[rebuilt.frames.len() - 1];
        let mut facts: Vec<String> = Vec::new();
        for register in self.input_registers() {
            let input = values[function.frame_index(register)].value;
            let (name, shown) =
                (names::register(self.program, &function, self.resume, register), value(self.vm, input));
            let fact = if self.vm.is_number(input) {
                format!("{} was {shown}", code(&name))
            } else {
                format!("{} was {}", code(&name), code(&shown))
            };
            if name != shown && !self.vm.is_callable(input) && !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        if facts.is_empty() {
            "This time the check failed".to_owned()
        } else {
            format!("This time {}", list(&facts))
        }
    }

    fn input_registers(&self) -> Vec<Register> {
        let instruction = self.vm.bytecode(self.resume.function).instructions[self.resume.offset as usize];
        if self.resume == self.point.site { instruction.inputs().to_vec() } else { Vec::new() }
    }
}
