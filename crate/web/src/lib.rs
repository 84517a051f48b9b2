//! The npm package: the engine's API, in JavaScript values.

#[cfg(target_arch = "wasm32")]
mod allocator;
mod limits;
#[cfg(target_arch = "wasm32")]
mod recycling;
mod stack;
mod values;

use bailout_engine::{Host, Permalink, Report, Source, Stream};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::values::{read_options, read_permalink, to_javascript, write_permalink};

const PULSE_MILLISECONDS: f64 = 50.0;

/// Runs a script and returns its report. A bad program or a bad option is a `refused` report, not an exception.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn run(
    #[wasm_bindgen(unchecked_param_type = "string")] source: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "(event: RunEvent) => void")] listener: Option<
        js_sys::Function,
    >,
) -> Result<JsValue, JsValue> {
    let report = match (source.as_string(), read_options(&options)) {
        (None, _) => Report::refused("the source must be a string".to_owned(), None),
        (_, Err(error)) => Report::refused(format!("bad options: {error}"), None),
        (Some(source), Ok(options)) => {
            let performance = js_sys::Reflect::get(&js_sys::global(), &"performance".into())
                .map_err(|_| JsError::new("this host has no `performance`"))?
                .unchecked_into();
            let host = JavaScriptHost { performance, listener, last_pulse: None };
            let source = Source::new("script", &source);
            let options = options.unwrap_or_default();
            let is_deep = source.needs_more_stack_than(stack::SMALL_STACK_BYTES)
                || options.needs_more_stack_than(stack::SMALL_STACK_BYTES);
            let work = move || bailout_engine::run(&[source], &options, host);
            if is_deep { stack::on_a_new_stack(Box::new(work))? } else { work() }
        }
    };
    Ok(to_javascript(&report)?)
}

/// The URL fragment for a program, with its `#`.
#[wasm_bindgen(js_name = encodePermalink)]
pub fn encode_permalink(
    #[wasm_bindgen(unchecked_param_type = "Permalink")] permalink: JsValue,
) -> Result<String, JsError> {
    Ok(read_permalink(&permalink).map_err(|error| JsError::new(&error))?.encode()?)
}

/// Reads a fragment or a whole URL. Throws an `Error` that says what is wrong with it.
#[wasm_bindgen(js_name = decodePermalink, unchecked_return_type = "Permalink")]
pub fn decode_permalink(
    #[wasm_bindgen(unchecked_param_type = "string")] link: JsValue,
) -> Result<JsValue, JsError> {
    let link = link.as_string().ok_or_else(|| JsError::new("a permalink must be a string"))?;
    write_permalink(Permalink::decode(&link)?)
}

/// Reads a `v8.log`, or what `--trace-deopt-verbose` printed, for the option `v8Run`. Throws an `Error`
/// that says what is wrong with it.
#[wasm_bindgen(js_name = readV8Log, unchecked_return_type = "V8Run")]
pub fn read_v8_log(
    #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
) -> Result<JsValue, JsError> {
    let text = text.as_string().ok_or_else(|| JsError::new("a log must be a string"))?;
    to_javascript(&bailout_engine::v8::read_log(&text).map_err(|problem| JsError::new(&problem))?)
}

/// A one-line explanation of each option, opcode, operator, pass and deopt reason.
#[wasm_bindgen(unchecked_return_type = "Term[]")]
pub fn glossary() -> Result<JsValue, JsError> {
    to_javascript(&bailout_engine::glossary::glossary())
}

#[wasm_bindgen(start, private)]
pub fn start() {
    console_error_panic_hook::set_once();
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

struct JavaScriptHost {
    performance: web_sys::Performance,
    listener: Option<js_sys::Function>,
    last_pulse: Option<f64>,
}

impl JavaScriptHost {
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

    fn before_check(&mut self, report: &Report) {
        self.tell(&RunEvent::BeforeCheck { report });
    }

    fn check_progress(&mut self, fraction: f64) {
        self.tell(&RunEvent::CheckProgress { fraction });
    }
}
