//! Makes the report from the journal and the books: at the end of a run, and now and then during a long one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use bailout_runtime::Vm;

use crate::environment::SharedHost;
use crate::findings::{self, Evidence};
use crate::jit::{Listener, Summary};
use crate::journal::Journal;
use crate::options::{Listing, Options};
use crate::profile::{self, Accounts, Books};
use crate::program::Program;
use crate::report::{Report, Verdict};

/// The first interim report comes after this long. Each later one waits half as long as the run has lasted.
const INTERIM_MILLISECONDS: f64 = 500.0;
/// And at least this many times as long as the last one took to make.
const INTERIM_PATIENCE: f64 = 20.0;

pub struct Reporter {
    options: Options,
    program: Rc<Program>,
    host: SharedHost,
    journal: Rc<RefCell<Journal>>,
    books: Option<Rc<RefCell<Books>>>,
    start: f64,
    next_interim: Cell<f64>,
}

impl Reporter {
    pub fn new(options: &Options, program: &Rc<Program>, host: &SharedHost) -> Rc<Reporter> {
        let start = host.borrow_mut().now();
        Rc::new(Reporter {
            options: options.clone(),
            program: Rc::clone(program),
            host: Rc::clone(host),
            journal: Rc::new(RefCell::new(Journal::new(options, program))),
            books: options.profile.then(|| Rc::new(RefCell::new(Books::new(options.wants(Listing::Asm))))),
            start,
            next_interim: Cell::new(start + INTERIM_MILLISECONDS),
        })
    }

    pub fn listeners(self: &Rc<Self>) -> Vec<Rc<dyn Listener>> {
        let mut listeners: Vec<Rc<dyn Listener>> = vec![self.journal.clone()];
        listeners.extend(self.books.clone().map(|books| books as _));
        listeners.extend(self.host.borrow().wants_interim_reports().then(|| self.clone() as _));
        listeners
    }

    pub fn finish(&self, vm: &Vm, summary: &Summary) -> Report {
        self.write(&mut self.journal.borrow_mut(), vm, summary)
    }

    fn write(&self, journal: &mut Journal, vm: &Vm, summary: &Summary) -> Report {
        let (program, books) = (&*self.program, self.books.as_ref().map(|books| books.borrow()));
        let accounts = books.as_ref().map(|books| Accounts::new(books, vm, summary.emulator));
        for site in
            accounts.iter().flat_map(|accounts| accounts.by_site.keys()).filter(|site| site.offset == 0)
        {
            program.list(site.function);
        }
        let mut report = journal.finish(vm, summary);
        program.name_files(&mut report);
        if let (Some(books), Some(accounts)) = (&books, &accounts) {
            profile::summarize(
                &mut report,
                (books, accounts),
                (vm, program, summary.emulator),
                &self.options,
            );
            findings::add_findings(&mut report, &Evidence { vm, program, books, accounts }, summary);
        }
        report
    }
}

impl Listener for Reporter {
    fn sampled(&self, vm: &Vm, summary: &Summary) {
        let before = self.host.borrow_mut().now();
        if before < self.next_interim.get() {
            return;
        }
        let mut report = self.write(&mut self.journal.borrow().clone(), vm, summary);
        report.verdict = Verdict::Unchecked { why: "the run had not ended".to_owned() };
        let mut host = self.host.borrow_mut();
        host.interim(&report);
        let now = host.now();
        let wait =
            ((now - self.start) / 2.0).max(INTERIM_MILLISECONDS).max((now - before) * INTERIM_PATIENCE);
        self.next_interim.set(now + wait);
    }
}
