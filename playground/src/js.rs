//! The npm package, as `js/bridge.ts` passes it on.
//!
//! Reports and traces stay JavaScript values on their way from the engine to the elements, since they can be huge.

use js_sys::{Object, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./bridge.js")]
extern "C" {
    #[derive(Clone)]
    pub type Ravel;

    #[wasm_bindgen(constructor)]
    pub fn new() -> Ravel;

    #[wasm_bindgen(method, catch)]
    pub async fn check(this: &Ravel, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub async fn simulate(this: &Ravel, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub async fn certify(this: &Ravel, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub async fn prove(this: &Ravel, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub async fn graph(this: &Ravel, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub async fn parse(this: &Ravel, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub async fn translate(this: &Ravel, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub async fn position(this: &Ravel, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub async fn evaluate(this: &Ravel, expression: &str, options: JsValue) -> Result<JsValue, JsValue>;

    pub fn threads() -> u32;

    /// What gives an editor its lint warnings, quick fixes and types.
    pub fn adviser() -> JsValue;

    #[wasm_bindgen(js_name = pathOf)]
    pub fn path_of(trace: &JsValue) -> JsValue;

    #[wasm_bindgen(js_name = stateAt)]
    pub fn state_at(trace: &JsValue, index: usize) -> JsValue;

    #[wasm_bindgen(js_name = encodeLink, catch)]
    pub async fn encode_link(work: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = decodeLink, catch)]
    pub async fn decode_link(fragment: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = fileAddress, catch)]
    pub fn file_address(address: &str, base: &str) -> Result<String, JsValue>;

    #[wasm_bindgen(js_name = fetchBytes, catch)]
    pub async fn fetch_bytes(url: &str, most: usize) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = loadGraph, catch)]
    pub async fn load_graph() -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = loadElements, catch)]
    pub async fn load_elements(net: bool, proofs: bool) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = checkAgents, catch)]
    pub async fn check_agents(ravel: &Ravel, options: JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = openApart, catch)]
    pub async fn open_apart(files: &js_sys::Array, project: JsValue, workers: u32) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = openLedger, catch)]
    pub async fn open_ledger(name: &str, text: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = toBase64)]
    pub fn to_base64(bytes: &[u8]) -> String;

    #[wasm_bindgen(js_name = withBytes)]
    pub fn with_bytes(project: &JsValue) -> JsValue;

    #[wasm_bindgen(js_name = readWork)]
    pub fn read_work(name: &str) -> Option<String>;

    #[wasm_bindgen(js_name = writeWork)]
    pub fn write_work(name: &str, text: Option<&str>);

    #[wasm_bindgen(js_name = workNames)]
    pub fn work_names() -> Vec<String>;

    #[wasm_bindgen(js_name = isUnsaved)]
    pub fn is_unsaved(name: Option<&str>) -> bool;

    #[wasm_bindgen(js_name = historyState)]
    pub fn history_state() -> JsValue;

    pub fn download(name: &str, contents: &JsValue, media_type: &str);
}

#[wasm_bindgen]
extern "C" {
    /// Any of the package's elements.
    #[wasm_bindgen(extends = web_sys::Element)]
    pub type Widget;

    #[wasm_bindgen(method)]
    pub fn reveal(this: &Widget, location: &JsValue);

    #[wasm_bindgen(method)]
    pub fn play(this: &Widget);

    /// It fails if the element has not loaded yet.
    #[wasm_bindgen(method, catch)]
    pub fn run(this: &Widget) -> Result<(), JsValue>;
}

pub fn by_id<T: JsCast>(id: &str) -> Option<T> {
    leptos::prelude::document().get_element_by_id(id).map(JsCast::unchecked_into)
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

/// `null` if there is no such field, or no object.
pub fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).ok().filter(|value| !value.is_undefined()).unwrap_or(JsValue::NULL)
}

/// A field as a Rust value, or that type's default.
pub fn read<T: DeserializeOwned + Default>(object: &JsValue, name: &str) -> T {
    from_js(field(object, name)).unwrap_or_default()
}

/// A copy of `object` with more fields.
pub fn with(object: &JsValue, fields: &[(&str, JsValue)]) -> JsValue {
    let copy = merged(object, &JsValue::NULL);
    for (name, value) in fields {
        let _ = Reflect::set(&copy, &(*name).into(), value);
    }
    copy
}

pub fn merged(first: &JsValue, second: &JsValue) -> JsValue {
    let onto = |target: Object, source: &JsValue| Object::assign(&target, source.unchecked_ref());
    onto(onto(Object::new(), first), second).into()
}

/// The message of an error.
pub fn reason(error: &JsValue) -> String {
    field(error, "message").as_string().or_else(|| error.as_string()).unwrap_or_default()
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, JsValue> {
    from_js(js_sys::JSON::parse(text)?)
}

pub fn to_json(value: &impl Serialize) -> String {
    js_sys::JSON::stringify(&to_js(value)).map(String::from).unwrap_or_default()
}
