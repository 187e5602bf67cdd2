//! The state graph of a small model. Its element and layout library load on first use.

use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::CustomEvent;

use super::widgets::placeholder;
use crate::app::{App, Local, Pane, Project, keep_up};
use crate::checking::quick_limits;
use crate::js;

const MOST_STATES: u32 = 500;

#[component]
pub fn Graph(app: App) -> impl IntoView {
    let graph: Local<Option<Result<JsValue, String>>> = RwSignal::new_local(None);
    keep_up(
        move || Some(app.project.get()),
        async move |project: Project| drop(graph.try_set(Some(draw(app, project).await))),
    );
    let shown = Memo::new(move |_| graph.read().as_ref().map(|graph| graph.as_ref().err().cloned()));
    let explore = move |event: CustomEvent| {
        app.change(|work| work.path = js::read(&event.detail(), "path"));
        app.pane.set(Pane::Explorer);
    };
    move || match shown.get() {
        None => placeholder("Finding the states", ""),
        Some(Some(reason)) => placeholder("There is no graph", reason),
        Some(None) => view! {
            <ravel-graph
                prop:graph=move || graph.get().and_then(Result::ok).unwrap_or(JsValue::NULL)
                prop:trace=move || super::sources::of_current_report(app, "trace")
                on:ravel-explore=explore
            />
        }
        .into_any(),
    }
}

async fn draw(app: App, project: Project) -> Result<JsValue, String> {
    let failed = |error| js::reason(&error);
    js::load_graph().await.map_err(failed)?;
    let options = js::with(&js::with(&js::to_js(&project), &quick_limits()), &[("maxStates", MOST_STATES.into())]);
    let found = app.engines().inspector.graph(options).await.map_err(failed)?;
    match js::field(&found, "verdict").as_string().as_deref() {
        None => Ok(found),
        Some("unknown") if js::read::<u32>(&js::field(&found, "stats"), "distinct") >= MOST_STATES => {
            Err(format!("This model has over {MOST_STATES} states. Try smaller constants in the configuration."))
        }
        Some("unknown") => Err(format!("The search gave up: {}.", js::read::<String>(&found, "reason"))),
        Some(_) => {
            let errors: Vec<ravel_report::Diagnostic> = js::read(&found, "diagnostics");
            let first = errors.into_iter().find(|it| it.severity == ravel_report::Severity::Error);
            Err(first.map_or("An assumption or an assertion is false.".into(), |it| {
                format!("The spec has an error: {}.", it.message)
            }))
        }
    }
}
