//! The examples, and the user's own saved specs.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use super::widgets::{Icon, Modal, button, close_dialog, file_picker, icon_button};
use crate::app::App;
use crate::opening::{self, Example};
use crate::store::{self, Saved};
use crate::{files, js};

#[component]
pub fn Gallery(app: App) -> impl IntoView {
    let examples = RwSignal::new(Ok(Vec::new()));
    spawn_local(async move { drop(examples.try_set(opening::gallery().await.map_err(|error| js::reason(&error)))) });
    let open = move |query: String| {
        close_dialog();
        opening::go(app, &query);
    };
    let card = move |example: &Example| {
        let (query, tone) =
            (format!("?example={}", example.name), if example.verdict == "holds" { "good" } else { "bad" });
        view! {
            <button class="card" on:click=move |_| open(query.clone())>
                <strong>{example.title.clone()}</strong>
                <span class="muted">{example.summary.clone()}</span>
                <span class="badges">
                    <span class=format!("badge {tone}")>{example.verdict.clone()}</span>
                    {example.animated.then(|| view! { <span class="badge accent">"animated"</span> })}
                    {example.prove.then(|| view! { <span class="badge accent">"for Prove"</span> })}
                    {example.pluscal.then(|| view! { <span class="badge">"PlusCal"</span> })}
                </span>
            </button>
        }
    };
    let groups = move || match examples.get() {
        Ok(examples) => {
            let examples: Vec<Example> = examples;
            let group = |(at, first): (usize, &Example)| {
                let is_alike = |other: &&Example| other.group == first.group;
                let cards = || examples.iter().filter(is_alike).map(card).collect_view();
                let is_new = !examples[..at].iter().any(|other| is_alike(&other));
                is_new.then(|| view! { <h3>{first.group.clone()}</h3> <div class="cards">{cards()}</div> })
            };
            examples.iter().enumerate().filter_map(group).collect_view().into_any()
        }
        Err(reason) => {
            view! { <p class="objection">{format!("The examples cannot be loaded: {reason}.")}</p> }.into_any()
        }
    };

    let (own, doomed) = (RwSignal::new(store::list()), RwSignal::new(None));
    let saved = move |(name, saved): (String, Saved)| {
        let title = files::stem(&saved.work.spec).to_owned();
        let style = js::with(&JsValue::NULL, &[("dateStyle", "medium".into()), ("timeStyle", "short".into())]);
        let changed = String::from(js_sys::Date::new(&saved.changed.into()).to_locale_string("default", &style));
        let changed = if js::is_unsaved(Some(&name)) { "Only in this tab".to_owned() } else { changed };
        let (label, name) = (format!("Delete {title}"), StoredValue::new(name));
        let delete = move || {
            store::forget(app, &name.read_value());
            own.set(store::list());
        };
        let ending = move || match doomed.get() == Some(name.get_value()) {
            true => button("danger", Icon::Trash, "Delete for good", delete),
            false => icon_button(Icon::Trash, label.clone(), move || doomed.set(Some(name.get_value()))),
        };
        view! {
            <li>
                <button class="choice" on:click=move |_| open(format!("?saved={}", name.get_value()))>
                    <strong>{title}</strong>
                    <span class="muted">{changed}</span>
                </button>
                {ending}
            </li>
        }
    };
    view! {
        <Modal app title="Examples" class="wide">
            <div class="row">
                {button("", Icon::Plus, "New spec", move || open("?new".into()))}
                {file_picker(app, "", "Open files", false)}
            </div>
            <Show when=move || !own.read().is_empty()>
                <h3>"Saved in this browser"</h3>
                <ul class="saved">{move || own.get().into_iter().map(saved).collect_view()}</ul>
            </Show>
            {groups}
        </Modal>
    }
}
