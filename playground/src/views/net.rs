//! The views of a net. They are all in `js/net`, which loads on first use.

use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::CustomEvent;

use super::result::for_elements;
use crate::app::{App, Pane};
use crate::js;

/// One element serves every tab, so that the picture and a running examination outlast a change of tabs.
pub fn around(app: App, verdict: AnyView) -> AnyView {
    // The `Situation` of `js/net/index.ts`.
    let situation = move || {
        let pane = match app.pane.get() {
            Pane::Explorer => "game",
            Pane::Examinations => "examinations",
            _ => "result",
        };
        app.preferences.track();
        let fields = [
            ("ravel", app.engines().inspector.into()),
            ("pane", pane.into()),
            ("work", js::to_js(&*app.work.read())),
            ("result", app.outcome.read().as_ref().map_or(JsValue::NULL, for_elements)),
            ("workers", app.workers().into()),
        ];
        js::with(&JsValue::NULL, &fields)
    };
    view! {
        <ravel-petri
            prop:situation=situation
            on:ravel-formula=move |event: CustomEvent| app.change(|work| work.formula = event.detail().as_string())
            on:ravel-game=move |event: CustomEvent| app.change(|work| work.game = js::read(&event.detail(), "game"))
            on:ravel-continue=move |_: CustomEvent| app.pane.set(Pane::Explorer)
        >
            {verdict}
        </ravel-petri>
    }
    .into_any()
}
