//! What a proof has found, and the induction table. They are in `js/proof`, which loads on first use.

use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::CustomEvent;

use super::result::for_elements;
use crate::app::{App, Pane};
use crate::checking::{self, Outcome};
use crate::files::Files;
use crate::js;

pub fn findings(app: App, outcome: &Outcome) -> AnyView {
    app.load_elements(true);
    let proved = outcome.project.clone();
    let add = move |event: CustomEvent| {
        // The new texts were made from those that were proved, so they would undo any edit since.
        if proved != *app.project.read_untracked() {
            return app.fail("The spec has changed since this proof. Prove it again, or copy the invariant.".into());
        }
        let (name, files): (String, Files) = (js::read(&event.detail(), "name"), js::read(&event.detail(), "files"));
        app.change_undoably(format!("Added {name} to the spec. The Induction tab checks it."), |work| {
            work.files.extend(files);
            work.invariant = Some(name);
        });
        super::reveal(app, &event.detail());
    };
    let induct = move |event: CustomEvent| {
        app.change(|work| work.invariant = event.detail().as_string());
        app.pane.set(Pane::Induction);
        request_animation_frame(move || super::run(app));
    };
    view! {
        <ravel-proof
            prop:ravel=JsValue::from(app.engines().inspector)
            prop:result=for_elements(outcome)
            on:ravel-add=add
            on:ravel-induct=induct
        />
    }
    .into_any()
}

/// It stays on the page, so that a table outlasts a change of tabs.
pub fn induction(app: App, pane: Memo<Pane>) -> AnyView {
    let is_shown = move || pane.get() == Pane::Induction;
    Effect::new(move || {
        if is_shown() {
            app.load_elements(true);
        }
    });
    // The `Situation` of `js/proof/induction.ts`.
    let situation = move || {
        if !is_shown() {
            return JsValue::NULL;
        }
        let follows = app.preferences.read().check_while_typing && !checking::has_errors(&app.analysis.read());
        let fields = [
            ("work", js::to_js(&*app.work.read())),
            ("workers", app.workers().into()),
            ("follows", follows.into()),
            ("ravel", app.engines().inspector.into()),
        ];
        js::with(&JsValue::NULL, &fields)
    };
    view! {
        <ravel-induction
            id="induction"
            hidden=move || !is_shown()
            prop:situation=situation
            on:ravel-invariant=move |event: CustomEvent| app.change(|work| work.invariant = event.detail().as_string())
            on:ravel-marks=move |event: CustomEvent| app.marks.set(event.detail())
        />
    }
    .into_any()
}
