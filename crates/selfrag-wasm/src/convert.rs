//! Values and errors, on their way to and from JavaScript.

use std::io::{self, Write};

use js_sys::Reflect;
use selfrag_core::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Serializer, ser::Formatter};
use wasm_bindgen::prelude::*;

/// An [`Error`] that is thrown as a JavaScript error with a `code`.
pub struct Thrown(Error);

pub type Outcome<T> = std::result::Result<T, Thrown>;

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(error): Thrown) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        Reflect::set(&thrown, &"code".into(), &error.code().into()).unwrap_throw();
        thrown.into()
    }
}

pub fn caught(thrown: JsValue) -> Error {
    let field = |name: &str| Reflect::get(&thrown, &name.into()).ok()?.as_string();
    let code = field("code").unwrap_or_else(|| "internal".into());
    Error::Host { code, message: field("message").unwrap_or_default() }
}

pub fn from_js<T: DeserializeOwned>(what: &str, value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|cause| {
        let cause = cause.to_string();
        Error::InvalidInput(format!(
            "{what} is not valid: {}.",
            cause.trim_start_matches("Error: ")
        ))
    })
}

/// By way of JSON, in which an `f32` of 0.2 stays 0.2.
pub fn to_js(value: &impl Serialize) -> JsValue {
    let mut json = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut json, PlainFloats)).unwrap_throw();
    js_sys::JSON::parse(str::from_utf8(&json).unwrap_throw()).unwrap_throw()
}

/// The standard library's way to print a float is linked already, and serde_json's has a large table.
struct PlainFloats;

impl Formatter for PlainFloats {
    fn write_f32<W: ?Sized + Write>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        write!(writer, "{value}")
    }

    fn write_f64<W: ?Sized + Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        write!(writer, "{value}")
    }
}
