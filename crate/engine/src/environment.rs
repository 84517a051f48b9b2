//! The world as a program sees it: output, the clock and the time limit.
//!
//! Whatever a program learns that differs from run to run or from tier to tier goes on a tape. The
//! checker's run is told the same, so that both runs take the same path.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hasher};
use std::rc::Rc;

use crate::host::{Host, Stream};
use crate::limits::{MAX_OUTPUT_BYTES, MAX_RECORDED_READINGS};

pub const LINES_IN_A_DIGEST: usize = 1000;

pub type SharedHost = Rc<RefCell<dyn Host>>;

/// The runtime holds one clone as its host, and the engine another.
#[derive(Clone)]
pub struct Environment {
    host: SharedHost,
    start: f64,
    deadline: f64,
    role: Role,
    pub transcript: Rc<RefCell<Transcript>>,
}

#[derive(Clone, Copy)]
pub enum Role {
    /// The run that the user sees.
    Live,
    /// The checker's run, which gives up when it has done far more work than the live one.
    Reference { live_polls: u64 },
    /// The live run played again, to record the steps around a deopt.
    Trace,
}

#[derive(Default)]
pub struct Transcript {
    pub output: Capture,
    pub error_output: Capture,
    pub tape: Tape,
    /// How often the runtime asked whether to stop: a rough measure of the work done.
    pub polls: u64,
    pub timed_out: bool,
}

impl Environment {
    /// `seconds` is the time limit, or 0 for none.
    pub fn new(host: &SharedHost, role: Role, tape: Tape, seconds: f64) -> Environment {
        let start = host.borrow_mut().now();
        let deadline = if seconds > 0.0 { start + seconds * 1000.0 } else { f64::INFINITY };
        let transcript = Rc::new(RefCell::new(Transcript { tape, ..Transcript::default() }));
        Environment { host: Rc::clone(host), start, deadline, role, transcript }
    }

    /// Gives the program a number that the other run might not compute alike.
    pub fn reading(&self, live: f64) -> f64 {
        self.transcript.borrow_mut().tape.reading(live)
    }

    fn clock(&self) -> f64 {
        self.host.borrow_mut().now()
    }
}

impl bailout_runtime::Host for Environment {
    fn write(&mut self, stream: bailout_runtime::Stream, text: &str) {
        let mut transcript = self.transcript.borrow_mut();
        let (stream, capture) = match stream {
            bailout_runtime::Stream::Output => (Stream::Output, &mut transcript.output),
            bailout_runtime::Stream::Error => (Stream::Error, &mut transcript.error_output),
        };
        let kept = capture.append(text);
        if matches!(self.role, Role::Live) && !kept.is_empty() {
            self.host.borrow_mut().write(stream, kept);
        }
    }

    fn now(&mut self) -> f64 {
        self.reading(self.clock() - self.start)
    }

    fn date_now(&mut self) -> f64 {
        self.reading(self.clock().floor())
    }

    fn reveal(&mut self, answer: bool) -> bool {
        self.reading(f64::from(answer)) != 0.0
    }

    fn reveal_number(&mut self, number: f64) -> f64 {
        self.reading(number)
    }

    fn reveal_text(&mut self, text: String) -> String {
        self.transcript.borrow_mut().tape.text(text)
    }

    fn should_stop(&mut self) -> bool {
        let mut transcript = self.transcript.borrow_mut();
        transcript.polls += 1;
        transcript.timed_out = self.clock() > self.deadline;
        let Role::Reference { live_polls } = self.role else { return transcript.timed_out };
        if transcript.polls.is_multiple_of(64) {
            self.host.borrow_mut().check_progress((transcript.polls as f64 / live_polls as f64).min(1.0));
        }
        transcript.timed_out || transcript.polls > 2 * live_polls + 1000
    }
}

/// The start of one output stream, and digests of the rest.
#[derive(Default)]
pub struct Capture {
    pub text: String,
    /// One for each [`LINES_IN_A_DIGEST`] lines.
    rest: Vec<DefaultHasher>,
    lines_in_rest: usize,
}

impl Capture {
    pub fn is_cut(&self) -> bool {
        !self.rest.is_empty()
    }

    pub fn digests_of_rest(&self) -> impl Iterator<Item = u64> {
        self.rest.iter().map(Hasher::finish)
    }

    /// Returns the part that was kept.
    fn append<'a>(&mut self, text: &'a str) -> &'a str {
        let room = if self.is_cut() { 0 } else { MAX_OUTPUT_BYTES - self.text.len() };
        let (kept, rest) = text.split_at(text.floor_char_boundary(room));
        self.text += kept;
        for line in rest.split_inclusive('\n') {
            let block = self.lines_in_rest / LINES_IN_A_DIGEST;
            self.rest.resize_with(block + 1, DefaultHasher::new);
            self.rest[block].write(line.as_bytes());
            self.lines_in_rest += usize::from(line.ends_with('\n'));
        }
        kept
    }
}

#[derive(Clone, Default)]
pub struct Tape {
    mode: Mode,
    readings: VecDeque<f64>,
    texts: VecDeque<String>,
    recorded: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Off,
    Recording,
    Full,
    Replaying,
}

impl Tape {
    pub fn recording() -> Tape {
        Tape { mode: Mode::Recording, ..Tape::default() }
    }

    /// `None` if the tape does not hold the whole run.
    pub fn rewound(self) -> Option<Tape> {
        (self.mode == Mode::Recording).then_some(Tape { mode: Mode::Replaying, ..self })
    }

    // A replay that outruns its tape has gone its own way already, which the comparison will show.
    fn reading(&mut self, live: f64) -> f64 {
        if self.mode == Mode::Replaying {
            return self.readings.pop_front().unwrap_or(live);
        }
        if self.has_room_for(1) {
            self.readings.push_back(live);
        }
        live
    }

    fn text(&mut self, live: String) -> String {
        if self.mode == Mode::Replaying {
            return self.texts.pop_front().unwrap_or(live);
        }
        if self.has_room_for(live.len().div_ceil(size_of::<f64>())) {
            self.texts.push_back(live.clone());
        }
        live
    }

    fn has_room_for(&mut self, readings: usize) -> bool {
        if self.mode == Mode::Recording {
            self.recorded += readings;
            if self.recorded > MAX_RECORDED_READINGS {
                *self = Tape { mode: Mode::Full, ..Tape::default() };
            }
        }
        self.mode == Mode::Recording
    }
}
