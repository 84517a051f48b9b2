//! Between Rust and JavaScript values.

use bailout_engine::{Before, Options, Permalink};
use js_sys::{Array, JSON, Object, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_wasm_bindgen::{Deserializer, Error};
use wasm_bindgen::prelude::*;

type Fields = Vec<(String, JsValue)>;

pub fn to_javascript(value: &impl Serialize) -> Result<JsValue, JsError> {
    // One call of `JSON.parse` is several times as fast as a call out of wasm for each field.
    JSON::parse(&serde_json::to_string(value)?).map_err(|_| JsError::new("the result is too large"))
}

pub fn read_options(options: &JsValue) -> Result<Option<Options>, String> {
    if options.is_undefined() || options.is_null() {
        return Ok(None);
    }
    if !is_plain_object(options) {
        return Err("they must be a plain object, such as { tier: \"eager\" }".to_owned());
    }
    read_struct(fields_of(options)?).map(Some)
}

pub fn read_permalink(permalink: &JsValue) -> Result<Permalink, String> {
    let mut fields = fields_of(permalink)?;
    let options = take_options(&mut fields)?;
    let before =
        read_before(&take(&mut fields, "before")).map_err(|error| format!("in `before`: {error}"))?;
    // A view is any JSON, and so has the rules of `JSON.stringify`.
    let view =
        JSON::stringify(&take(&mut fields, "view")).map_err(|_| "the view is not plain data")?.as_string();
    let view = serde_json::from_str(view.as_deref().unwrap_or("null")).map_err(|error| error.to_string())?;
    Ok(Permalink { options, view, before, ..read_struct(fields)? })
}

fn read_before(before: &JsValue) -> Result<Option<Before>, String> {
    if before.is_null() {
        return Ok(None);
    }
    let mut fields = fields_of(before)?;
    let options = take_options(&mut fields)?;
    Ok(Some(Before { options, ..read_struct(fields)? }))
}

fn take_options(fields: &mut Fields) -> Result<Option<Options>, String> {
    read_options(&take(fields, "options")).map_err(|error| format!("bad options: {error}"))
}

fn take(fields: &mut Fields, wanted: &str) -> JsValue {
    let index = fields.iter().position(|(name, _)| name == wanted);
    index.map_or(JsValue::NULL, |index| fields.remove(index).1)
}

pub fn write_permalink(mut permalink: Permalink) -> Result<JsValue, JsError> {
    let view = permalink.view.take();
    let written = to_javascript(&permalink)?;
    if let Some(view) = view {
        let view = JSON::parse(&view.to_string()).map_err(|_| JsError::new("the view is too large"))?;
        Reflect::set(&written, &"view".into(), &view).expect("a new object takes any field");
    }
    Ok(written)
}

/// Also one from another realm, whose `Object.prototype` is another.
fn is_plain_object(value: &JsValue) -> bool {
    let is_root = |prototype: Object| prototype.is_null() || Object::get_prototype_of(&prototype).is_null();
    value.is_object() && is_root(Object::get_prototype_of(value))
}

/// Those that are not `undefined`. A permalink could not hold an infinite number, so that counts as `null`.
fn fields_of(value: &JsValue) -> Result<Fields, String> {
    if !value.is_object() {
        return Err("expected an object".to_owned());
    }
    let entries = Object::entries_typed::<JsValue>(value.unchecked_ref()).map_err(|_| "not plain data")?;
    let field = |entry: JsValue| {
        let entry: Array = entry.unchecked_into();
        let (name, value) = (entry.get(0).as_string()?, entry.get(1));
        let is_infinite = value.as_f64().is_some_and(|number| !number.is_finite());
        (!value.is_undefined()).then_some((name, if is_infinite { JsValue::NULL } else { value }))
    };
    Ok(entries.unchecked_into::<Array>().iter().filter_map(field).collect())
}

/// Given the object itself, serde-wasm-bindgen would ask only for known fields, and miss a misspelled one.
fn read_struct<T: DeserializeOwned>(fields: Fields) -> Result<T, String> {
    let fields = fields.into_iter().map(|(name, value)| (name, Deserializer::from(value)));
    T::deserialize(MapDeserializer::<_, Error>::new(fields))
        .map_err(|error| error.to_string().trim_start_matches("Error: ").to_owned())
}
