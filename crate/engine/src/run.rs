//! One run from source to report: execute, then check.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::checker::{self, Evidence, Live};
use crate::environment::{Environment, Role, SharedHost, Tape, Transcript};
use crate::execution::{Completion, Ending, Execution, Realm};
use crate::files::{self, FileTree, Library, Packed};
use crate::host::Host;
use crate::limits::MAX_OUTPUT_BYTES;
use crate::options::Options;
use crate::program::Sources;
use crate::report::{Report, Status, Verdict};
use crate::reporter::Reporter;
use crate::source::Source;
use crate::{tracer, v8};

/// How long a program is run to see which files it asks for by computed names.
const REHEARSAL_SECONDS: f64 = 5.0;

/// Runs the scripts in order in one realm, then checks the run against the interpreter.
pub fn run(sources: &[Source], options: &Options, mut host: impl Host + 'static) -> Report {
    if options.timeout.is_nan() || options.timeout < 0.0 {
        return Report::refused("The timeout must be a number of seconds, or 0 for none".to_owned(), None);
    }
    let sources = match Library::new(sources, options, host.files()) {
        Ok(library) => Sources::new(&Rc::new(library)),
        Err(message) => return Report::refused(message, None),
    };
    let host: SharedHost = Rc::new(RefCell::new(host));
    let tape = if options.check || options.step.is_some() { Tape::recording() } else { Tape::default() };
    let environment = Environment::new(&host, Role::Live, tape, options.timeout);
    let mut realm = match Realm::new(&sources, options, environment) {
        Ok(realm) => realm,
        Err(refused) => return *refused,
    };

    let reporter = Reporter::new(options, &realm.program, &host);
    let evidence = Rc::new(RefCell::new(Evidence::default()));
    let mut listeners = reporter.listeners();
    if options.check {
        listeners.push(evidence.clone());
    }
    let jit = realm.add_jit(options, listeners);

    let execution = realm.execute();
    let mut report = jit.summarize(|summary| reporter.finish(&realm.vm, summary));
    let is_checkable = options.check && jit.has_run_machine_code();
    let final_state = if is_checkable { realm.final_state(&execution) } else { None };
    // Both realms at once would double the memory.
    drop((realm, jit, reporter));
    execution.fill_in(&mut report, options);
    if let (Some(run), Some(main)) = (&options.v8_run, sources.library.entries.last()) {
        let main = report.sources.iter().position(|source| Arc::ptr_eq(source, &main.source));
        report.comparison = main.map(|main| v8::compare(&report, run, main));
    }
    if options.step.is_some() {
        let tape = execution.transcript.tape.clone().rewound();
        report.trace = tape.and_then(|tape| tracer::trace(&report, tape, &sources, options, &host));
    }
    if options.check {
        let live = is_checkable.then(|| Live { execution, evidence: evidence.take(), final_state });
        checker::check(&mut report, live, &sources, options, &host);
    }
    if matches!(report.verdict, Verdict::Mismatch { .. }) {
        report.status = Status::Mismatch;
    }
    report
}

/// Gathers the files that a program imports from `tree`, for a permalink.
pub fn pack(
    main: &Source,
    options: &Options,
    tree: Box<dyn FileTree>,
    host: impl Host + 'static,
) -> Result<Packed, String> {
    files::gather(main, options, tree, |library| {
        let host: SharedHost = Rc::new(RefCell::new(host));
        // In this role it prints nothing.
        let environment = Environment::new(&host, Role::Trace, Tape::default(), REHEARSAL_SECONDS);
        if let Ok(mut realm) = Realm::new(&Sources::new(library), options, environment) {
            realm.execute();
        }
    })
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
