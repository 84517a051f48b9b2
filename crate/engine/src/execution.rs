//! Runs a program once, and says how that ended. The checker and the tracer each do so again.

use std::rc::Rc;

use bailout_heap::Value;
use bailout_runtime::snapshot::Snapshot;
use bailout_runtime::{Abrupt, Config, Site, Stop, Vm};

use crate::environment::{Environment, Transcript};
use crate::jit::{Jit, Listener};
use crate::limits::{MAX_MESSAGE_CHARACTERS, MAX_STACK_ENTRIES};
use crate::options::Options;
use crate::program::{Program, Sources, function_name, shorten};
use crate::report::{Failure, Report, StackEntry};
use crate::wording;

/// A program that is loaded and ready to run.
pub struct Realm {
    pub vm: Vm,
    pub program: Rc<Program>,
    entries: Vec<usize>,
    environment: Environment,
    uncaught: Option<Value>,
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
    /// Loads the scripts and all that they import before any runs, so that a refusal leaves nothing half done.
    pub fn new(sources: &Sources, options: &Options, environment: Environment) -> Result<Realm, Box<Report>> {
        let mut vm = Vm::new(Box::new(environment.clone()), Config { gc_stress: options.gc_stress });
        let program = Rc::new(Program::new(&mut vm, sources));
        let loaded: Result<Vec<_>, _> =
            sources.library.entries.iter().map(|file| vm.load_entry(file.clone())).collect();
        let mut realm =
            Realm { vm, program, entries: loaded.clone().unwrap_or_default(), environment, uncaught: None };
        let failure = match (loaded, realm.vm.stop_reason()) {
            (Err(Abrupt::Throw), _) => realm.uncaught().failure,
            (Err(Abrupt::Stop), Some(Stop::Refused(..))) => realm.stopped().failure,
            _ => return Ok(realm),
        };
        let message = failure.message.trim_start_matches("Uncaught ").trim_start_matches("Error: ");
        let mut report = Report::refused(message.to_owned(), failure.range);
        realm.program.name_files(&mut report);
        Err(Box::new(report))
    }

    /// Comes before [`Self::execute`].
    pub fn add_jit(&mut self, options: &Options, listeners: Vec<Rc<dyn Listener>>) -> Rc<Jit> {
        let jit =
            Rc::new(Jit::new(&mut self.vm, &self.program, options, self.environment.clone(), listeners));
        self.vm.set_tier(jit.clone());
        jit
    }

    pub fn execute(&mut self) -> Execution {
        let result = match self.vm.stop_reason() {
            Some(_) => Err(Abrupt::Stop),
            None => self.vm.run_program(&self.entries),
        };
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

    /// `None` after a limit, which the other run would not meet at the same place, and after a crash.
    pub fn final_state(&self, execution: &Execution) -> Option<Snapshot> {
        match execution.completion.ending {
            Ending::Finished | Ending::Threw | Ending::Unsupported => {
                Some(self.vm.snapshot_of_everything(self.uncaught))
            }
            Ending::Stopped | Ending::OutOfMemory | Ending::Crashed => None,
        }
    }

    fn uncaught(&mut self) -> Completion {
        let exception: Value = self.vm.take_exception();
        self.uncaught = Some(exception);
        let sites = self.vm.error_stack(exception).unwrap_or_default();
        let stack = sites.iter().filter_map(|&site| self.stack_entry(site)).take(MAX_STACK_ENTRIES).collect();
        let message =
            format!("Uncaught {}", shorten(&wording::exception(&self.vm, exception), MAX_MESSAGE_CHARACTERS));
        let range = match self.vm.error_place(exception) {
            Some(place) => self.program.place_range(place),
            None => self.vm.throw_site().and_then(|site| self.program.site_range(&self.vm, site)),
        };
        Completion { ending: Ending::Threw, failure: Failure { message, range, stack } }
    }

    fn stack_entry(&self, site: Site) -> Option<StackEntry> {
        let range = self.program.site_range(&self.vm, site)?;
        Some(StackEntry { function: function_name(&self.vm, site.function), range })
    }

    fn stopped(&self) -> Completion {
        let (ending, message) = match self.vm.stop_reason() {
            Some(Stop::Host) | None => (Ending::Stopped, String::new()),
            Some(Stop::Exit(0)) => (Ending::Finished, String::new()),
            Some(Stop::Exit(code)) => {
                (Ending::Threw, format!("The program ended itself with exit code {code}"))
            }
            Some(Stop::Memory) => (Ending::OutOfMemory, "Stopped at the memory limit of 256 MB".to_owned()),
            Some(Stop::Unsupported(feature)) => (Ending::Unsupported, format!("{feature} is not supported")),
            Some(Stop::Refused(message, _)) => (Ending::Unsupported, message.clone()),
            Some(Stop::Corrupt(what)) => (Ending::Crashed, format!("Optimized code went wrong: {what}")),
        };
        let range = match self.vm.stop_reason() {
            Some(&Stop::Refused(_, Some(place))) => self.program.place_range(place),
            _ => self.vm.stop_site().and_then(|site| self.program.site_range(&self.vm, site)),
        };
        Completion { ending, failure: Failure::new(message, range) }
    }
}
