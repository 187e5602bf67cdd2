//! The configuration: its editor, or a form for the one that is proposed.

use std::collections::BTreeMap;

use leptos::prelude::*;
use ravel_report::{Proposal, ProposedConstant};
use wasm_bindgen::JsValue;
use web_sys::SubmitEvent;

use super::widgets::{Icon, icon_button};
use crate::app::{App, Dialog};
use crate::{files, js};

/// Further constants keep their proposed values, until the user edits the configuration.
const MOST_FIELDS: usize = 50;

#[component]
pub fn Config(app: App) -> impl IntoView {
    let name = Memo::new(move |_| files::config_name(&app.work.read()));
    let exists =
        Memo::new(move |_| files::is_config(&name.read()) && app.project.read().files.contains_key(&*name.read()));
    // A passing error in the spec must not take the form away.
    let proposal = Memo::new(move |last: Option<&Option<Proposal>>| {
        let analysis = app.analysis.read();
        let kept = last.cloned().flatten().filter(|_| crate::checking::has_errors(&analysis));
        analysis.proposal.clone().or(kept).filter(|_| !exists.get())
    });
    // What the user has typed for each constant outlasts a new proposal.
    let typed = StoredValue::new(BTreeMap::new());
    let editor = move || {
        view! {
            <ravel-editor
                id="config-editor"
                prop:ravel=JsValue::from(app.engines().editor)
                prop:adviser=crate::js::adviser()
                prop:project=move || app.project_js()
                prop:file=move || name.get()
                prop:label=move || name.get()
                prop:diagnostics=move || super::sources::diagnostics(app)
            />
        }
    };
    let rename = move || app.dialog.set(Some(Dialog::FileName(Some(name.get_untracked()))));
    view! {
        <section class="config" aria-label="Configuration" hidden=move || !exists.get() && proposal.read().is_none()>
            <div class="bar">
                <h2>"Configuration"</h2>
                <span class="muted">{move || if exists.get() { name.get() } else { "proposed from the spec".into() }}</span>
                <span class="spacer" />
                <Show when=move || exists.get()>{icon_button(Icon::Pencil, "Rename or remove the configuration", rename)}</Show>
            </div>
            <Show when=move || exists.get()>{editor}</Show>
            {move || proposal.get().map(|proposal| view! { <Form app proposal typed /> })}
        </section>
    }
}

#[component]
fn Form(app: App, proposal: Proposal, typed: StoredValue<BTreeMap<String, String>>) -> impl IntoView {
    let (constants, rest) = (proposal.constants.clone(), proposal.rest.clone());
    let value = move |it: &ProposedConstant| typed.read_value().get(&it.name).unwrap_or(&it.value).clone();
    let field = move |constant: ProposedConstant| {
        let (name, shown) = (constant.name.clone(), value(&constant));
        let set = move |event| drop(typed.write_value().insert(name.clone(), event_target_value(&event)));
        view! {
            <label>
                <code>{constant.name}</code>
                <input type="text" class="mono" required spellcheck="false" autocapitalize="off" prop:value=shown on:input=set />
                <span class="muted">{constant.comment}</span>
            </label>
        }
    };
    let accept = move |event: SubmitEvent| {
        event.prevent_default();
        let Proposal { constants, rest } = &proposal;
        let lines: String = constants.iter().map(|it| format!("CONSTANT {} = {}\n", it.name, value(it))).collect();
        app.change(|work| drop(work.files.insert(files::config_name(work), lines + rest)));
        request_animation_frame(|| drop(js::by_id::<web_sys::HtmlElement>("config-editor").map(|it| it.focus())));
    };
    view! {
        <form class="proposal" on:submit=accept>
            {constants.into_iter().take(MOST_FIELDS).map(field).collect_view()}
            <div class="rest">
                <pre>{rest}</pre>
                <button class="primary">"Use this configuration"</button>
            </div>
        </form>
    }
}
