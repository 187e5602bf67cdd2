//! What the page shows. Text from a spec only ever becomes text nodes.

mod config;
mod explorer;
mod file_name;
mod gallery;
mod graph;
mod header;
mod net;
mod notices;
mod progress;
mod proof;
mod repl;
mod result;
mod settings;
mod share;
mod sources;
mod tutorial;
mod widgets;

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use web_sys::{CustomEvent, Element};

use self::widgets::{Divider, Icon, button, tab_keys};
use crate::app::{App, Dialog, Pane, Project};
use crate::checking::{self, Kind};
use crate::js::{self, Widget};
use crate::{files, opening, store};

#[component]
pub fn Page() -> impl IntoView {
    let app = App::new();
    js::by_id::<Element>("loading").inspect(|placeholder| placeholder.remove());
    checking::watch(app);
    store::follow_other_tabs(app);
    opening::open_address(app);
    window_event_listener(ev::popstate, move |_| opening::open_address(app));
    window_event_listener(ev::keydown, move |event| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) && !event.default_prevented() {
            event.prevent_default();
            run(app);
        }
    });
    let name = Memo::new(move |_| files::stem(&app.project.read().spec).to_owned());
    Effect::new(move || document().set_title(format!("{} · Ravel playground", name.get()).trim_start_matches(" · ")));

    // New work gets new elements, with no undo history or folds of the old.
    let panes = move || {
        app.opened.track();
        if app.for_agents.get() {
            app.pane.set(Pane::Result);
        }
        if !app.has_spec() {
            app.load_elements(false);
            // Only a spec needs the TLA+ engine, but the page has preloaded it, and browsers warn if it lies unused.
            spawn_local(async move { drop(app.engines().editor.parse(js::to_js(&Project::default())).await) });
        }
        // A lesson takes some of the width, and the spec needs its share more than the result does. A waveform
        // needs it more than the short lines of a design, and the picture of a net more than its XML.
        let share = RwSignal::new(if app.lesson.get_untracked().is_some() {
            58.0
        } else if app.has_design() {
            38.0
        } else if app.has_net() {
            30.0
        } else {
            50.0
        });
        (!app.work.read_untracked().files.is_empty()).then(|| {
            view! {
                {app.lesson.get_untracked().map(|at| view! { <tutorial::Lesson app at /> })}
                <div
                    class="panes"
                    style=("--share", move || format!("{}%", share.get() as u32))
                    on:ravel-edit=move |event: CustomEvent| edit(app, &event.detail())
                    on:ravel-open=move |event: CustomEvent| reveal(app, &event.detail())
                    on:ravel-run=move |_: CustomEvent| run(app)
                    on:ravel-step=move |event: CustomEvent| light_up(app, js::field(&event.detail(), "location"))
                    on:ravel-watches=move |event: CustomEvent| app.change(|work| work.watches = js::read(&event.detail(), "watches"))
                >
                    <sources::Sources app />
                    <Divider share />
                    <Output app />
                </div>
            }
        })
    };
    let dialog = move || {
        app.dialog.get().map(|dialog| match dialog {
            Dialog::Gallery => view! { <gallery::Gallery app /> }.into_any(),
            Dialog::Share => view! { <share::Share app /> }.into_any(),
            Dialog::Settings => view! { <settings::Settings app /> }.into_any(),
            Dialog::FileName(from) => view! { <file_name::FileName app from /> }.into_any(),
        })
    };
    view! {
        <header::Header app />
        <notices::Unsaved app />
        <main>{panes}</main>
        {dialog}
        <notices::Notices app />
        <notices::DropZone app />
    }
}

#[component]
fn Output(app: App) -> impl IntoView {
    let has_translation = Memo::new(move |_| app.analysis.read().translation.is_some());
    let pane = Memo::new(move |_| app.pane.get());
    Effect::watch(move || pane.track(), move |(), _, _| app.highlight.set(JsValue::NULL), false);
    let tab = move |this: Pane, title: &'static str| {
        let selected = move || pane.get() == this;
        view! {
            <button
                role="tab"
                aria-selected=move || selected().to_string()
                tabindex=move || if selected() { 0 } else { -1 }
                on:click=move |_| app.pane.set(this)
            >
                {title}
            </button>
        }
    };
    let content = move || match pane.get() {
        Pane::Result => view! { <result::Result app /> }.into_any(),
        Pane::Examinations | Pane::Induction => ().into_any(),
        _ if app.has_net() => ().into_any(),
        Pane::Explorer => view! { <explorer::Explorer app /> }.into_any(),
        Pane::Graph => view! { <graph::Graph app /> }.into_any(),
        Pane::Translation => view! { <sources::Translation app /> }.into_any(),
    };
    let (content, others): (_, &[_]) = if app.has_net() {
        (net::around(app, content.into_any()), &[(Pane::Explorer, "Token game"), (Pane::Examinations, "Examinations")])
    } else if !app.has_plain_spec() {
        (content.into_any(), &[])
    } else {
        let others = &[(Pane::Explorer, "Explore"), (Pane::Graph, "Graph"), (Pane::Induction, "Induction")];
        ((content, proof::induction(app, pane)).into_any(), others)
    };
    view! {
        <section class="output" id="output" aria-label="Output">
            <div class="bar">
                <div class="tabs" role="tablist" aria-label="Views" on:keydown=tab_keys>
                    {tab(Pane::Result, "Result")}
                    {others.iter().map(|&(pane, title)| tab(pane, title)).collect_view()}
                    <Show when=move || has_translation.get() || pane.get() == Pane::Translation>
                        {tab(Pane::Translation, "Translation")}
                    </Show>
                </div>
                <result::Status app />
                <span class="contents" hidden=app.for_agents.get_untracked()>
                    {button("quiet", Icon::Seal, "Certify", move || checking::start(app, Kind::Certification))}
                </span>
            </div>
            <div class="content" role="tabpanel">{content}</div>
        </section>
    }
}

fn edit(app: App, change: &JsValue) {
    let (file, text) = (js::read(change, "file"), js::read(change, "text"));
    app.highlight.set(JsValue::NULL);
    app.change(|work| drop(work.files.insert(file, text)));
}

/// What Ctrl+Enter does.
fn run(app: App) {
    match app.pane.get_untracked() {
        Pane::Induction => drop(js::by_id::<Widget>("induction").map(|table| table.run())),
        _ => checking::start(app, Kind::Check),
    }
}

/// Shows the place that `target` names: a `location`, with the text of its `library` module if it is in one.
fn reveal(app: App, target: &JsValue) {
    let location = js::field(target, "location");
    let (file, work) = (js::read::<String>(&location, "file"), app.work.get_untracked());
    let editor = if files::is_config(&file) && file == files::config_name(&work) {
        "config-editor"
    } else if work.files.contains_key(&file) {
        app.library.set(None);
        app.file.set(file);
        "spec-editor"
    } else if let Some(text) = js::field(target, "library").as_string() {
        app.library.set(Some((file, text)));
        "spec-editor"
    } else {
        return;
    };
    request_animation_frame(move || drop(js::by_id::<Widget>(editor).inspect(|editor| editor.reveal(&location))));
}

fn is_typing() -> bool {
    document().active_element().is_some_and(|active| active.local_name() == "ravel-editor")
}

/// A trace that arrives during the typing must not move the editor.
fn light_up(app: App, location: JsValue) {
    let location = if is_typing() { JsValue::NULL } else { location };
    let file = js::read::<String>(&location, "file");
    if file != *app.file.read_untracked() && app.work.read_untracked().files.contains_key(&file) {
        app.library.set(None);
        app.file.set(file);
    }
    app.highlight.set(location);
}
