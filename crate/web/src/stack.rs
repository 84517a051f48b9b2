//! More stack for a deeply nested script.
//!
//! A worker in Chromium has 500 KB, half of what Node and a page's main thread have. But a function
//! that is called through `WebAssembly.promising` gets a stack of its own, of about 1 MB. As it
//! never suspends, it has finished when the call returns, and nobody needs the promise.

use std::cell::Cell;

use bailout_engine::Report;
use js_sys::{Function, Reflect, WebAssembly};
use wasm_bindgen::{JsCast, JsValue};

/// What a script may need of the caller's own stack.
pub const SMALL_STACK_BYTES: u32 = 400_000;

type Work = Box<dyn FnOnce() -> Report>;

thread_local! {
    static WORK: Cell<Option<Work>> = const { Cell::new(None) };
    static RESULT: Cell<Option<Report>> = const { Cell::new(None) };
}

/// A host without `promising` does the work on the stack that it has.
pub fn on_a_new_stack(work: Work) -> Result<Report, JsValue> {
    let namespace = Reflect::get(&js_sys::global(), &"WebAssembly".into())?;
    let Ok(promising) = Reflect::get(&namespace, &"promising".into())?.dyn_into::<Function>() else {
        return Ok(work());
    };
    let table: WebAssembly::Table = wasm_bindgen::function_table().unchecked_into();
    let entry = table.get(do_work as *const () as u32)?;
    WORK.set(Some(work));
    promising.call1(&JsValue::NULL, &entry)?.unchecked_into::<Function>().call0(&JsValue::NULL)?;
    RESULT.take().ok_or_else(|| js_sys::Error::new("the engine panicked or overflowed its stack").into())
}

extern "C" fn do_work() {
    RESULT.set(WORK.take().map(|work| work()));
}
