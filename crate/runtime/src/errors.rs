//! Error objects and their stack traces.

use crate::{Abrupt, Attributes, FunctionId, HostData, InstanceType, Result, Site, Value, Vm};
use std::fmt::Write;

/// As many frames as V8 keeps.
const STACK_TRACE_LIMIT: usize = 10;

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
        let mut sites = self.program_sites(STACK_TRACE_LIMIT);
        // The constructors of a subclass are not where the error comes from.
        let constructors =
            sites.iter().take_while(|site| self.is_constructor_in_chain(site.function, prototype)).count();
        sites.drain(..constructors);
        let stack = self.stack_text(prototype, message, &sites)?;
        let trace = self.make(|heap| heap.new_host_data(Box::new(StackTrace(sites))))?;
        let error = self.new_instance(InstanceType::Error, prototype, trace)?;
        self.define_value(error, self.names.stack, stack, Attributes::HIDDEN)?;
        if let Some(message) = message {
            self.define_value(error, self.names.message, message, Attributes::HIDDEN)?;
        }
        Ok(error)
    }

    /// Gives any object a `stack` property for this moment.
    pub fn capture_stack(&mut self, object: Value) -> Result<()> {
        let stack = self.stack_text(object, None, &self.program_sites(STACK_TRACE_LIMIT))?;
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

    fn stack_text(&mut self, error: Value, message: Option<Value>, sites: &[Site]) -> Result<Value> {
        let mut text = self.error_headline(error, message);
        for &site in sites {
            let (position, script) = (self.position(site), self.script_name(site.function));
            let place = format_args!("{script}:{}:{}", position.line, position.column);
            match self.frame_name(site.function) {
                "" => write!(text, "\n    at {place}"),
                name => write!(text, "\n    at {name} ({place})"),
            }
            .expect("a string takes any text");
        }
        self.new_string(&text)
    }

    fn is_constructor_in_chain(&self, function: FunctionId, prototype: Value) -> bool {
        self.chain(prototype)
            .filter_map(|link| self.peek_own(link, self.names.constructor.name()))
            .any(|constructor| self.is_class(constructor) && self.function_of(constructor) == Some(function))
    }
}
