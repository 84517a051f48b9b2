//! One run from source to report: execute, then check.

use std::cell::RefCell;
use std::rc::Rc;

use bailout_heap::Value;
use bailout_runtime::{Abrupt, Config, Site, Stop, Vm};

use crate::environment::{Environment, Role, SharedHost, Tape, Transcript};
use crate::jit::Jit;
use crate::limits::{MAX_MESSAGE_CHARACTERS, MAX_OUTPUT_BYTES, MAX_STACK_ENTRIES};
use crate::program::{Program, function_name, shorten};
use crate::report::{Failure, StackEntry, Status, Verdict};
use crate::{Host, Options, Report, Source, checker, tracer, wording};

/// Runs the scripts in order in one realm, then checks the run against the interpreter.
pub fn run(sources: &[Source], options: &Options, host: impl Host + 'static) -> Report {
    if options.timeout.is_nan() || options.timeout < 0.0 {
        return Report::refused("The timeout must be a number of seconds, or 0 for none".to_owned(), None);
    }
    let host: SharedHost = Rc::new(RefCell::new(host));
    let sources: Rc<[Source]> = sources.into();
    let tape = if options.check || options.step.is_some() { Tape::recording() } else { Tape::default() };
    let environment = Environment::new(&host, Role::Live, tape, options.timeout);
    let mut realm = match Realm::new(&sources, options, environment) {
        Ok(realm) => realm,
        Err(failure) => return Report::refused(failure.message, failure.range),
    };

    let execution = realm.execute();
    let (mut report, evidence) = realm.jit.finish(&mut realm.vm);
    // Both realms at once would double the memory.
    drop(realm);
    execution.fill_in(&mut report, options);
    if options.step.is_some() {
        let tape = execution.transcript.tape.clone().rewound();
        report.trace = tape.and_then(|tape| tracer::trace(&report, tape, &sources, options, &host));
    }
    if options.check {
        checker::check(&mut report, execution, evidence, &sources, options, &host);
    }
    if matches!(report.verdict, Verdict::Mismatch { .. }) {
        report.status = Status::Mismatch;
    }
    report
}

/// A program that is loaded and ready to run.
pub struct Realm {
    pub vm: Vm,
    pub jit: Rc<Jit>,
    pub program: Rc<Program>,
    environment: Environment,
}

/// What a run did, as far as the two tiers must agree.
pub struct Execution {
    pub completion: Completion,
    pub transcript: Transcript,
    pub ticks: u64,
    pub overflowed_stack: bool,
}

#[derive(Clone, PartialEq)]
pub struct Completion {
    pub ending: Ending,
    pub failure: Failure,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Finished,
    Threw,
    Unsupported,
    Stopped,
    OutOfMemory,
    /// Wrong machine code faulted, or damaged the heap.
    Crashed,
}

impl Realm {
    pub fn new(
        sources: &Rc<[Source]>,
        options: &Options,
        environment: Environment,
    ) -> Result<Realm, Failure> {
        let mut vm = Vm::new(Box::new(environment.clone()), Config { gc_stress: options.gc_stress });
        let program = Rc::new(Program::load(&mut vm, sources)?);
        let jit = Rc::new(Jit::new(&mut vm, options, &program, environment.clone()));
        vm.set_tier(jit.clone());
        Ok(Realm { vm, jit, program, environment })
    }

    pub fn execute(&mut self) -> Execution {
        let result = self.program.top_levels().try_for_each(|script| self.vm.run_script(script).map(drop));
        let completion = match result {
            Ok(()) => Completion { ending: Ending::Finished, failure: Failure::new(String::new(), None) },
            Err(Abrupt::Throw) => self.uncaught(),
            Err(Abrupt::Stop) => self.stopped(),
        };
        Execution {
            completion,
            transcript: self.environment.transcript.take(),
            ticks: self.vm.ticks(),
            overflowed_stack: self.vm.stack_overflowed(),
        }
    }

    fn uncaught(&mut self) -> Completion {
        let exception: Value = self.vm.take_exception();
        let sites = self.vm.error_stack(exception).unwrap_or_default();
        let stack = sites.iter().filter_map(|&site| self.stack_entry(site)).take(MAX_STACK_ENTRIES).collect();
        let message =
            format!("Uncaught {}", shorten(&wording::exception(&self.vm, exception), MAX_MESSAGE_CHARACTERS));
        let range = self.vm.throw_site().and_then(|site| self.program.site_range(&self.vm, site));
        Completion { ending: Ending::Threw, failure: Failure { message, range, stack } }
    }

    fn stack_entry(&self, site: Site) -> Option<StackEntry> {
        let range = self.program.site_range(&self.vm, site)?;
        Some(StackEntry { function: function_name(&self.vm, site.function), range })
    }

    fn stopped(&self) -> Completion {
        let (ending, message) = match self.vm.stop_reason() {
            Some(Stop::Host) | None => (Ending::Stopped, String::new()),
            Some(Stop::Memory) => (Ending::OutOfMemory, "Stopped at the memory limit of 256 MB".to_owned()),
            Some(Stop::Unsupported(feature)) => (Ending::Unsupported, format!("{feature} is not supported")),
            Some(Stop::Corrupt(what)) => (Ending::Crashed, format!("Optimized code went wrong: {what}")),
        };
        let range = self.vm.stop_site().and_then(|site| self.program.site_range(&self.vm, site));
        Completion { ending, failure: Failure::new(message, range) }
    }
}

impl Execution {
    fn fill_in(&self, report: &mut Report, options: &Options) {
        let Completion { ending, mut failure } = self.completion.clone();
        if ending == Ending::Stopped {
            failure.message = format!("Stopped at the time limit of {} s", options.timeout);
        }
        report.status = match ending {
            Ending::Finished => Status::Ok,
            Ending::Threw => Status::Threw,
            Ending::Unsupported => Status::Refused,
            Ending::Stopped | Ending::OutOfMemory => Status::Limit,
            Ending::Crashed => Status::Mismatch,
        };
        report.error = (ending != Ending::Finished).then_some(failure);

        let Transcript { output, error_output, .. } = &self.transcript;
        (report.output, report.error_output) = (output.text.clone(), error_output.text.clone());
        if output.is_cut() || error_output.is_cut() {
            report.notices.push(format!("The output is cut at its limit of {} MB.", MAX_OUTPUT_BYTES >> 20));
        }
    }
}
