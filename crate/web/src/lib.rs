//! The npm package: the engine's API, in JavaScript values.

#[cfg(target_arch = "wasm32")]
mod allocator;
#[cfg(target_arch = "wasm32")]
mod bulk_memory;
mod host;
mod limits;
#[cfg(target_arch = "wasm32")]
mod recycling;
mod stack;
mod values;

use bailout_engine::{Permalink, Report, Source};
use wasm_bindgen::prelude::*;

use crate::host::{BeforeCheck, JavaScriptHost};
use crate::values::{read_options, read_permalink, to_javascript, write_permalink};

/// Runs a script and returns its report. A bad program or a bad option is a `refused` report, not an exception.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn run(
    #[wasm_bindgen(unchecked_param_type = "string")] source: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "(event: RunEvent) => void")] listener: Option<
        js_sys::Function,
    >,
) -> Result<JsValue, JsValue> {
    Ok(to_javascript(&make_report(&source, &options, listener, BeforeCheck::Always)?)?)
}

/// The same as JSON text, which a worker passes on faster than objects. The listener hears `before-check` only when the
/// check has lasted a quarter of a second.
#[wasm_bindgen(js_name = runAsJson)]
pub fn run_as_json(
    #[wasm_bindgen(unchecked_param_type = "string")] source: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "(event: RunEvent) => void")] listener: Option<
        js_sys::Function,
    >,
) -> Result<String, JsValue> {
    let report = make_report(&source, &options, listener, BeforeCheck::IfLong)?;
    Ok(serde_json::to_string(&report).map_err(JsError::from)?)
}

fn make_report(
    source: &JsValue,
    options: &JsValue,
    listener: Option<js_sys::Function>,
    before_check: BeforeCheck,
) -> Result<Report, JsValue> {
    let (source, options) = match (source.as_string(), read_options(options)) {
        (None, _) => return Ok(Report::refused("the source must be a string".to_owned(), None)),
        (_, Err(error)) => return Ok(Report::refused(format!("bad options: {error}"), None)),
        (Some(source), Ok(options)) => (Source::new("script", &source), options.unwrap_or_default()),
    };
    let host = JavaScriptHost::new(listener, before_check)?;
    let is_deep = source.needs_more_stack_than(stack::SMALL_STACK_BYTES)
        || options.needs_more_stack_than(stack::SMALL_STACK_BYTES);
    let work = move || bailout_engine::run(&[source], &options, host);
    Ok(if is_deep { stack::on_a_new_stack(Box::new(work))? } else { work() })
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
