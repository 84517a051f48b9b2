//! Gives a run its clock, and tells the caller's listener how the run is going.

use std::rc::{Rc, Weak};

use bailout_engine::{Host, Report, Stream};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::values::to_javascript;

const PULSE_MILLISECONDS: f64 = 50.0;
/// Most checks have ended after this many, which saves writing and drawing their report twice.
const PULSES_OF_A_LONG_CHECK: u32 = 5;

/// When the listener gets the report that is about to be checked.
pub enum BeforeCheck {
    Always,
    IfLong,
}

/// What `run` tells its listener while it works.
#[derive(Serialize, tsify::Tsify)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum RunEvent<'a> {
    Output {
        text: &'a str,
        error: bool,
    },
    /// The report so far, without the output, for a caller that may stop the run. It comes only with a profile.
    Interim {
        report: &'a Report,
    },
    BeforeCheck {
        report: &'a Report,
    },
    CheckProgress {
        fraction: f64,
    },
    /// Comes every 50 ms or so. No timer fires during a run, so this is when to pass on what has piled up.
    Pulse,
}

pub struct JavaScriptHost {
    performance: web_sys::Performance,
    listener: Option<js_sys::Function>,
    last_pulse: Option<f64>,
    before_check: BeforeCheck,
    /// The report that is being checked, until the listener has got it.
    untold: Weak<Report>,
    pulses_of_check: u32,
}

impl JavaScriptHost {
    pub fn new(listener: Option<js_sys::Function>, before_check: BeforeCheck) -> Result<Self, JsError> {
        let performance = js_sys::Reflect::get(&js_sys::global(), &"performance".into())
            .map_err(|_| JsError::new("this host has no `performance`"))?
            .unchecked_into();
        Ok(Self {
            performance,
            listener,
            last_pulse: None,
            before_check,
            untold: Weak::new(),
            pulses_of_check: 0,
        })
    }

    fn tell(&self, event: &RunEvent) {
        let Some(listener) = &self.listener else { return };
        // An exception must not unwind through the engine, which would never free the run's memory.
        let told = to_javascript(event)
            .map_err(JsValue::from)
            .and_then(|event| listener.call1(&JsValue::NULL, &event));
        if let Err(error) = told {
            web_sys::console::error_1(&error);
        }
    }
}

impl Host for JavaScriptHost {
    fn now(&mut self) -> f64 {
        let now = self.performance.time_origin() + self.performance.now();
        // The engine reads the clock all the time, for the time limit.
        if now - *self.last_pulse.get_or_insert(now) >= PULSE_MILLISECONDS {
            self.last_pulse = Some(now);
            self.pulses_of_check += 1;
            if self.pulses_of_check >= PULSES_OF_A_LONG_CHECK
                && let Some(report) = std::mem::take(&mut self.untold).upgrade()
            {
                self.tell(&RunEvent::BeforeCheck { report: &report });
            }
            self.tell(&RunEvent::Pulse);
        }
        now
    }

    fn write(&mut self, stream: Stream, text: &str) {
        self.tell(&RunEvent::Output { text, error: stream == Stream::Error });
    }

    fn wants_interim_reports(&self) -> bool {
        self.listener.is_some()
    }

    fn interim(&mut self, report: &Report) {
        self.tell(&RunEvent::Interim { report });
    }

    fn before_check(&mut self, report: &Rc<Report>) {
        match self.before_check {
            BeforeCheck::Always => self.tell(&RunEvent::BeforeCheck { report }),
            BeforeCheck::IfLong => (self.untold, self.pulses_of_check) = (Rc::downgrade(report), 0),
        }
    }

    fn check_progress(&mut self, fraction: f64) {
        if self.untold.strong_count() == 0 {
            self.tell(&RunEvent::CheckProgress { fraction });
        }
    }
}
