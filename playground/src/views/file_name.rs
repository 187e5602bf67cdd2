//! The dialog that adds a file, or says what becomes of one.

use leptos::prelude::*;
use ravel_report::Work;
use web_sys::SubmitEvent;

use super::widgets::{Icon, Modal, button, close_dialog, file_picker};
use crate::app::App;
use crate::files;

#[component]
pub fn FileName(app: App, from: Option<String>) -> impl IntoView {
    let (name, objection) = (RwSignal::new(from.clone().unwrap_or_default()), RwSignal::new(None));
    let (title, verb) = if from.is_some() { ("File", "Rename") } else { ("Add a file", "Add") };
    let others = match from.clone() {
        Some(file) => roles(app, file),
        None => file_picker(app, "", "From this device", true),
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let name = name.read_untracked().trim().to_owned();
        let name = if name.is_empty() || name.contains('.') { name } else { name + ".tla" };
        objection.set(files::objection(&app.work.read_untracked(), from.as_deref(), &name));
        if objection.get_untracked().is_none() {
            app.change(|work| match &from {
                Some(from) => files::rename(work, from, &name),
                None => drop(work.files.insert(name.clone(), files::starter(&name))),
            });
            app.library.set(None);
            app.file.set(name);
            close_dialog();
        }
    };
    view! {
        <Modal app title class="narrow">
            <form class="row" on:submit=submit>
                <input
                    type="text"
                    aria-label="File name"
                    aria-describedby="objection"
                    placeholder="Clock.tla"
                    spellcheck="false"
                    autocapitalize="off"
                    autofocus
                    bind:value=name
                />
                <button class="primary">{verb}</button>
            </form>
            <p id="objection" class="objection" role="alert">{objection}</p>
            <div class="row">{others}</div>
        </Modal>
    }
}

fn roles(app: App, file: String) -> AnyView {
    let work = app.work.get_untracked();
    if file == work.spec {
        return view! { <p class="muted">"This is the spec that is checked. Its header and configuration follow its name."</p> }.into_any();
    }
    let (is_module, is_other_config) =
        (files::is_module(&file), files::is_config(&file) && file != files::config_name(&work));
    let file = StoredValue::new(file);
    let make = move |role: fn(&mut Work, String)| {
        move || {
            app.change(|work| role(work, file.get_value()));
            close_dialog();
        }
    };
    let remove = move || {
        let file = file.get_value();
        app.change_undoably(format!("Removed {file}."), |work| files::remove(work, &file));
        close_dialog();
    };
    view! {
        {is_module.then(|| button("", Icon::Play, "Make it the spec to check", make(|work, file| (work.spec, work.config) = (file, None))))}
        {is_other_config.then(|| button("", Icon::Sliders, "Make it the configuration", make(|work, file| work.config = Some(file))))}
        {button("danger", Icon::Trash, "Remove", remove)}
    }
    .into_any()
}
