//! The modules in their editor, with the configuration and the problems below.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ravel_report::{Diagnostic, Severity};
use wasm_bindgen::JsValue;

use super::config::Config;
use super::widgets::{Icon, button, icon, icon_button, placeholder, prose, tab_keys};
use crate::app::{App, Dialog, Pane};
use crate::{files, js};

const MOST_LISTED: usize = 50;

#[component]
pub fn Sources(app: App) -> impl IntoView {
    let (has_spec, is_binary) = (app.has_spec(), app.work.read_untracked().binary);
    let subject = if app.has_net() {
        "Net"
    } else if has_spec {
        "Spec"
    } else {
        "Design"
    };
    let tabs = Memo::new(move |_| files::tabs(&app.work.read()));
    // The chosen file may have been renamed or removed since.
    let file = Memo::new(move |_| {
        Some(app.file.get()).filter(|it| tabs.read().contains(it)).unwrap_or_else(|| tabs.read()[0].clone())
    });
    let shown = Memo::new(move |_| app.library.read().as_ref().map_or_else(|| file.get(), |library| library.0.clone()));
    let project = move || {
        let mut project = app.project.get();
        project.files.extend(app.library.get());
        js::to_js(&project)
    };
    let tab = move |name: String| {
        let name = StoredValue::new(name);
        let selected = move || *shown.read() == *name.read_value();
        let is_faulty = move || {
            let here = |it: &Diagnostic| it.location.as_ref().is_some_and(|place| place.file == *name.read_value());
            app.analysis.read().diagnostics.iter().any(|it| it.severity == Severity::Error && here(it))
        };
        let choose = move |_| {
            if tabs.read_untracked().contains(&name.read_value()) {
                app.library.set(None);
                app.file.set(name.get_value());
            }
        };
        view! {
            <button
                role="tab"
                class:faulty=is_faulty
                aria-selected=move || selected().to_string()
                tabindex=move || if selected() { 0 } else { -1 }
                on:click=choose
            >
                {name.get_value()}
            </button>
        }
    };
    let names =
        move || tabs.get().into_iter().chain(app.library.read().as_ref().map(|it| it.0.clone())).collect::<Vec<_>>();
    let has_coverage = Memo::new(move |_| app.work.read().settings.coverage == Some(true));
    let download = move || {
        let (name, work) = (file.get_untracked(), app.work.get_untracked());
        let config = (name == work.spec).then(|| files::config_name(&work)).filter(|config| *config != name);
        let contents = js::field(&untrack(|| app.project_js()), "files");
        for name in [name].iter().chain(&config).filter(|&name| work.files.contains_key(name)) {
            js::download(name, &js::field(&contents, name), "application/octet-stream");
        }
    };
    let editor = match is_binary {
        true => view! { <ravel-aiger prop:project=untrack(|| app.project_js()) /> }.into_any(),
        false => view! {
            <ravel-editor
                id="spec-editor"
                prop:ravel=if has_spec { app.engines().editor.into() } else { JsValue::NULL }
                prop:adviser=if has_spec { js::adviser() } else { JsValue::NULL }
                prop:project=project
                prop:file=move || shown.get()
                prop:label=move || shown.get()
                prop:readOnly=move || app.library.read().is_some()
                prop:diagnostics=move || diagnostics(app)
                prop:coverage=move || of_current_report(app, "coverage")
                prop:highlight=move || app.highlight.get()
            />
        }
        .into_any(),
    };
    view! {
        <section class="sources" aria-label=subject>
            <div class="bar">
                <div class="tabs" role="tablist" aria-label="Files" on:keydown=tab_keys>
                    <For each=names key=String::clone children=tab />
                </div>
                {has_spec.then(|| icon_button(Icon::Plus, "Add a file", move || app.dialog.set(Some(Dialog::FileName(None)))))}
                <span class="spacer" />
                <button
                    class="quiet"
                    hidden=!app.has_plain_spec()
                    title="Show in the margin how often each line was evaluated"
                    aria-pressed=move || has_coverage.get().to_string()
                    on:click=move |_| app.change(|work| work.settings.coverage = (!has_coverage.get_untracked()).then_some(true))
                >
                    {icon(Icon::Coverage)}
                    <span class="label">"Coverage"</span>
                </button>
                {has_spec.then(|| icon_button(Icon::Pencil, "Rename or remove this file", move || {
                    app.dialog.set(Some(Dialog::FileName(Some(file.get_untracked()))));
                }))}
                {icon_button(Icon::Download, "Download this file", download)}
            </div>
            {editor}
            {has_spec.then(|| view! { <Config app /> })}
            <Problems app />
        </section>
    }
}

/// A field of the report, unless the work has changed since.
pub fn of_current_report(app: App, name: &str) -> JsValue {
    let outcome = app.outcome.read();
    outcome.as_ref().filter(|outcome| outcome.is_current(app)).map_or(JsValue::NULL, |it| js::field(&it.report, name))
}

/// A report repeats what the analysis found, and adds what only a search can.
pub fn diagnostics(app: App) -> JsValue {
    let analysis = app.analysis.read();
    let marks = Some(app.marks.get()).filter(|marks| app.pane.get() == Pane::Induction && !marks.is_null());
    let reported = marks.unwrap_or_else(|| of_current_report(app, "diagnostics"));
    if reported.is_null() || analysis.proposal.is_some() { js::to_js(&analysis.diagnostics) } else { reported }
}

#[component]
fn Problems(app: App) -> impl IntoView {
    let problems = Memo::new(move |_| {
        let analysis = app.analysis.read();
        analysis
            .diagnostics
            .iter()
            .filter(|it| it.severity == Severity::Error)
            .take(MOST_LISTED)
            .cloned()
            .collect::<Vec<_>>()
    });
    let problem = move |problem: Diagnostic| {
        let place = problem.location.as_ref().map(|place| format!("{}:{}", place.file, place.line));
        let is_spec = problem.location.as_ref().is_some_and(|place| place.file == app.work.read_untracked().spec);
        let module =
            app.analysis.read_untracked().module.clone().filter(|_| is_spec && problem.code == "module-name-mismatch");
        let name =
            module.map(|module| format!("{module}.tla")).filter(|it| !app.work.read_untracked().files.contains_key(it));
        let fix = name.map(|name| {
            let text = format!("Rename the file to {name}");
            let rename = move |_| app.change(|work| files::rename(work, &work.spec.clone(), &name));
            view! { <button on:click=rename>{text}</button> }
        });
        let location = problem.location;
        let reveal = move |_| super::reveal(app, &js::with(&JsValue::NULL, &[("location", js::to_js(&location))]));
        view! {
            <li>
                <button class="problem" on:click=reveal>
                    {icon(Icon::Alert)}
                    <span>{prose(&problem.message)} <span class="hint">{problem.hint.as_deref().map(prose)}</span></span>
                    <span class="place">{place}</span>
                </button>
                {fix}
            </li>
        }
    };
    view! {
        <ul class="problems" aria-label="Errors" hidden=move || problems.read().is_empty()>
            {move || problems.get().into_iter().map(problem).collect_view()}
        </ul>
    }
}

#[component]
pub fn Translation(app: App) -> impl IntoView {
    const NAME: &str = "Translation.tla";
    // While the algorithm has an error, the last translation stays.
    let text = Memo::new(move |last: Option<&Option<String>>| {
        app.analysis.read().translation.clone().or(last.cloned().flatten())
    });
    let project = move || {
        // Outside a module, the editor would take it for prose.
        let module =
            format!("---- MODULE Translation ----\n{}\n====", text.read().as_deref().unwrap_or_default().trim_end());
        let files = js::to_js(&files::owned(&[(NAME, &module)]));
        js::with(&JsValue::NULL, &[("spec", NAME.into()), ("files", files)])
    };
    let insert = move || {
        spawn_local(async move {
            let project = app.project.get_untracked();
            let Some(done) = app.expect(app.engines().editor.translate(js::to_js(&project)).await) else { return };
            match js::field(&done, "text").as_string().filter(|_| project == *app.project.read_untracked()) {
                Some(text) => app.change_undoably(format!("{} now holds the translation.", project.spec), |work| {
                    work.files.insert(project.spec, text);
                }),
                None => app.fail("The algorithm cannot be translated as it stands.".into()),
            }
        });
    };
    view! {
        <Show when=move || text.read().is_some() fallback=|| placeholder("No algorithm", "This spec holds no PlusCal algorithm that can be translated.")>
            <div class="strip">
                <p>"The algorithm in TLA+, as you edit it."</p>
                {button("", Icon::Back, "Put it in the file", insert)}
            </div>
            <ravel-editor
                class:stale=move || app.analysis.read().translation.is_none()
                prop:project=project
                prop:file=NAME
                prop:label="The translation"
                prop:readOnly=true
            />
        </Show>
    }
}
