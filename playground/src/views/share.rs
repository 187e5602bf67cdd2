//! A link that holds the work, and markup that embeds it.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use ravel_report::Work;
use wasm_bindgen_futures::JsFuture;

use super::widgets::{Icon, Modal, button};
use crate::app::App;
use crate::{files, js, opening};

/// Some mail and chat programs cut links that are longer.
const LONG_LINK: usize = 8000;

#[component]
pub fn Share(app: App) -> impl IntoView {
    let (work, link) = (app.work.get_untracked(), RwSignal::new(Ok(String::new())));
    let encoded = js::to_js(&work);
    spawn_local(async move {
        let fragment = js::encode_link(encoded).await.map_err(|error| js::reason(&error));
        link.try_set(
            fragment.map(|fragment| format!("{}#{}", opening::home(), fragment.as_string().unwrap_or_default())),
        );
    });
    let link_part = move || {
        match link.get() {
        Ok(link) if link.is_empty() => ().into_any(),
        Ok(link) => view! {
            {(link.len() > LONG_LINK).then(|| view! { <p class="remark warn">"This link is long. Some mail and chat programs will cut it short."</p> })}
            <Copyable name="Link" verb="Copy link" class="primary" rows=1 text=link />
        }
        .into_any(),
        Err(reason) => view! { <p class="objection">{format!("This work does not fit in a link: {reason}.")}</p> }.into_any(),
    }
    };
    let holds = match app.has_design() {
        true => "It holds the design and the settings. Nothing is uploaded.",
        false if app.has_net() => "It holds the files, the formula and the token game. Nothing is uploaded.",
        false => "It holds the files, the settings and the steps that you took by hand. Nothing is uploaded.",
    };
    view! {
        <Modal app title="Share" class="medium">
            <h3>"Link"</h3>
            <p class="muted">{holds}</p>
            {link_part}
            {app.has_plain_spec().then(|| view! {
                <h3>"Embed"</h3>
                <p class="muted">"Paste this into a page, and readers can edit and check the spec there."</p>
                <Copyable name="Embed code" verb="Copy embed code" class="" rows=5 text=embed_code(&work) />
            })}
        </Modal>
    }
}

#[component]
fn Copyable(name: &'static str, verb: &'static str, class: &'static str, rows: u32, text: String) -> impl IntoView {
    let (area, said) = (NodeRef::<html::Textarea>::new(), RwSignal::new(""));
    let copy = move || {
        let Some(area) = area.get_untracked() else { return };
        spawn_local(async move {
            // An insecure page has no clipboard.
            let copied = window().is_secure_context()
                && JsFuture::from(window().navigator().clipboard().write_text(&area.value())).await.is_ok();
            if !copied {
                area.select();
            }
            said.try_set(if copied { "Copied" } else { "It is selected: copy it with the keyboard." });
        });
    };
    view! {
        <textarea class="mono" readonly wrap="off" rows=rows aria-label=name node_ref=area prop:value=text />
        <div class="row">{button(class, Icon::Copy, verb, copy)} <span class="muted" role="status">{said}</span></div>
    }
}

fn embed_code(work: &Work) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    let quote = |text: &str| format!("\"{}\"", escape(text).replace('"', "&quot;"));
    let home = opening::home();
    let script = js::file_address("ravel/embed.js", &home).unwrap_or_default();
    let config = Some(files::config_name(work)).filter(|name| files::is_config(name));
    let names = files::tabs(work).into_iter().filter(|name| !files::is_config(name)).chain(config);
    let block =
        |name: String| Some(format!("<pre data-file={}>\n{}</pre>\n", quote(&name), escape(work.files.get(&name)?)));
    let blocks: String = names.filter_map(block).collect();
    // The embed has to give the verdict that the playground gives.
    let deadlock = if work.settings.no_deadlock == Some(true) { " allow-deadlock" } else { "" };
    let is_stored = work.files.values().any(|text| text.contains("BEGIN TRANSLATION"));
    let translation = if is_stored && work.settings.translate != Some(true) { " stored-translation" } else { "" };
    format!(
        "<script type=\"module\" src={}></script>\n<ravel-spec playground={}{deadlock}{translation}>\n{blocks}</ravel-spec>\n",
        quote(&script),
        quote(&home)
    )
}
