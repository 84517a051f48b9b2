//! Error objects.

use crate::ledger::{Purpose, price};
use crate::stack_trace::{StackFrame, Top};
use crate::{Abrupt, Attributes, FunctionId, HostData, InstanceType, Parts, Result, Site, Value, Vm};

/// How many frames an uncaught error is reported with, whatever `Error.stackTraceLimit` says.
const REPORTED_FRAMES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Error,
    Eval,
    Range,
    Reference,
    Syntax,
    Type,
    Uri,
}

impl ErrorKind {
    pub const ALL: [ErrorKind; 7] =
        [Self::Error, Self::Eval, Self::Range, Self::Reference, Self::Syntax, Self::Type, Self::Uri];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "Error",
            Self::Eval => "EvalError",
            Self::Range => "RangeError",
            Self::Reference => "ReferenceError",
            Self::Syntax => "SyntaxError",
            Self::Type => "TypeError",
            Self::Uri => "URIError",
        }
    }
}

struct StackTrace(Vec<Site>);

impl HostData for StackTrace {
    fn parts(&self, parts: &mut dyn Parts) {
        let offsets = self.0.iter().map(|site| site.offset);
        offsets.for_each(|offset| parts.number("CallOffset", offset.into()));
    }

    fn size(&self) -> usize {
        self.0.len() * 8
    }
}

impl Vm {
    pub fn type_error(&mut self, message: impl AsRef<str>) -> Abrupt {
        self.throw_error(ErrorKind::Type, message.as_ref())
    }

    pub fn range_error(&mut self, message: impl AsRef<str>) -> Abrupt {
        self.throw_error(ErrorKind::Range, message.as_ref())
    }

    pub fn reference_error(&mut self, message: impl AsRef<str>) -> Abrupt {
        self.throw_error(ErrorKind::Reference, message.as_ref())
    }

    pub fn syntax_error(&mut self, message: impl AsRef<str>) -> Abrupt {
        self.throw_error(ErrorKind::Syntax, message.as_ref())
    }

    #[cold]
    pub fn throw_error(&mut self, kind: ErrorKind, message: &str) -> Abrupt {
        let prototype = self.realm.error_prototype(kind);
        match self.new_string(message).and_then(|message| self.new_error(prototype, Some(message))) {
            Ok(error) => self.throw(error),
            Err(abrupt) => abrupt,
        }
    }

    /// An error with its `stack` and, if one is given, the string `message`.
    pub fn new_error(&mut self, prototype: Value, message: Option<Value>) -> Result<Value> {
        self.bill_for(Purpose::Exception, price::NEW_ERROR);
        let mut sites = self.program_sites(REPORTED_FRAMES);
        // The constructors of a subclass are not where the error comes from.
        let constructors =
            sites.iter().take_while(|site| self.is_constructor_in_chain(site.function, prototype)).count();
        sites.drain(..constructors);
        let frames = self.stack_frames(Top::OutsideConstructors { prototype });
        let stack = self.stack_text(prototype, message, frames.as_deref())?;
        let trace = self.make(|heap| heap.new_host_data(Box::new(StackTrace(sites))))?;
        let error = self.new_instance(InstanceType::Error, prototype, trace)?;
        self.define_value(error, self.names.stack, stack, Attributes::HIDDEN)?;
        if let Some(message) = message {
            self.define_value(error, self.names.message, message, Attributes::HIDDEN)?;
        }
        Ok(error)
    }

    /// Gives any object a `stack` property for this moment.
    pub(crate) fn capture_stack(&mut self, object: Value, top: Top) -> Result<()> {
        let frames = self.stack_frames(top);
        let stack = self.stack_text(object, None, frames.as_deref())?;
        self.define_value(object, self.names.stack, stack, Attributes::HIDDEN)
    }

    /// The program's frames when an error was made, innermost first.
    pub fn error_stack(&self, error: Value) -> Option<&[Site]> {
        let trace = self.internal_of(error, InstanceType::Error)?;
        self.heap.host_data::<StackTrace>(trace).map(|trace| trace.0.as_slice())
    }

    /// `name: message`, read without running a getter.
    pub(crate) fn error_headline(&self, error: Value, message: Option<Value>) -> String {
        let text = |value: Option<Value>| {
            value.filter(|&value| self.is_string(value)).map(|string| self.text(string))
        };
        let name = text(self.peek(error, self.names.name)).unwrap_or_else(|| "Error".to_owned());
        match text(message.or_else(|| self.peek(error, self.names.message))) {
            Some(message) if name.is_empty() => message,
            Some(message) if !message.is_empty() => format!("{name}: {message}"),
            _ => name,
        }
    }

    /// The callee of a call, or what a pattern takes apart, as the source has it.
    pub(crate) fn quoted_operand(&self, site: Site) -> Option<String> {
        let span = self.record(site.function).bytecode.as_ref()?.callee_span(site.offset)?;
        self.source_text(site.function, span).map(bailout_bytecode::quote_expression)
    }

    /// A property of null or undefined is read, by a dot or by a pattern.
    #[cold]
    pub(crate) fn nullish_load(&mut self, site: Site, object: Value, key: Value) -> Abrupt {
        let key = self.display(key);
        let Some(quoted) = self.quoted_operand(site) else { return self.nullish_access(object, &key, false) };
        let quoted = if quoted.is_empty() { self.show_with_type(object) } else { quoted };
        self.type_error(format!(
            "Cannot destructure property '{key}' of '{quoted}' as it is {}.",
            self.display(object)
        ))
    }

    fn stack_text(
        &mut self,
        error: Value,
        message: Option<Value>,
        frames: Option<&[StackFrame]>,
    ) -> Result<Value> {
        let Some(frames) = frames else { return Ok(Value::UNDEFINED) };
        let mut text = self.error_headline(error, message);
        for &frame in frames {
            text += "\n    at ";
            text += &self.frame_text(frame);
        }
        self.new_string(&text)
    }

    pub(crate) fn is_constructor_in_chain(&self, function: FunctionId, prototype: Value) -> bool {
        self.chain(prototype)
            .filter_map(|link| self.peek_own(link, self.names.constructor.name()))
            .any(|constructor| self.is_class(constructor) && self.function_of(constructor) == Some(function))
    }
}
