//! The way from a run to the program that embeds the engine.

use std::rc::Rc;

use crate::files::FileTree;
use crate::report::Report;

/// What a run needs from the program that embeds it.
pub trait Host {
    /// Milliseconds since 1970, with a fraction, never decreasing during a run.
    fn now(&mut self) -> f64;

    /// Receives the program's output while it runs, once: the checker's second run prints nothing.
    fn write(&mut self, _stream: Stream, _text: &str) {}

    /// Where imports are found, if not in the option `files`. It is asked once.
    fn files(&mut self) -> Option<Box<dyn FileTree>> {
        None
    }

    fn wants_interim_reports(&self) -> bool {
        false
    }

    /// Receives the report so far, without the output, ever more rarely during a long run that has a profile.
    fn interim(&mut self, _report: &Report) {}

    /// Receives the report when the program has ended and the check is about to start. A weak reference to it
    /// holds until the check's own run has ended.
    fn before_check(&mut self, _report: &Rc<Report>) {}

    /// Hears now and then how far the check has come, from 0 to 1.
    fn check_progress(&mut self, _fraction: f64) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// `console.log` and `print`.
    Output,
    /// `console.error`, `console.warn` and a failed `console.assert`.
    Error,
}
