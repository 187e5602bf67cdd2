//! The configuration: its editor, or a form for the one that is proposed.

use leptos::prelude::*;
use ravel_report::{Proposal, ProposedConstant};
use wasm_bindgen::JsValue;
use web_sys::SubmitEvent;

use super::widgets::{Icon, icon_button};
use crate::app::{App, Dialog};
use crate::{files, js};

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
    let editor = move || {
        view! {
            <ravel-editor
                id="config-editor"
                prop:ravel=JsValue::from(app.engines().editor)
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
            {move || proposal.get().map(|proposal| view! { <Form app proposal /> })}
        </section>
    }
}

#[component]
fn Form(app: App, proposal: Proposal) -> impl IntoView {
    let (constants, rest) = (proposal.constants.clone(), proposal.rest.clone());
    let proposal = StoredValue::new(proposal);
    let field = move |(at, constant): (usize, ProposedConstant)| {
        let set = move |event| proposal.write_value().constants[at].value = event_target_value(&event);
        view! {
            <label>
                <code>{constant.name}</code>
                <input type="text" class="mono" required spellcheck="false" autocapitalize="off" value=constant.value on:input=set />
                <span class="muted">{constant.comment}</span>
            </label>
        }
    };
    let accept = move |event: SubmitEvent| {
        event.prevent_default();
        let Proposal { constants, rest } = proposal.get_value();
        let lines: String = constants.iter().map(|it| format!("CONSTANT {} = {}\n", it.name, it.value)).collect();
        app.change(|work| drop(work.files.insert(files::config_name(work), lines + &rest)));
        request_animation_frame(|| drop(js::by_id::<web_sys::HtmlElement>("config-editor").map(|it| it.focus())));
    };
    view! {
        <form class="proposal" on:submit=accept>
            {constants.into_iter().enumerate().map(field).collect_view()}
            <div class="rest">
                <pre>{rest}</pre>
                <button class="primary">"Use this configuration"</button>
            </div>
        </form>
    }
}
