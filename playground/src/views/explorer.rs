//! Going through a spec by hand.

use leptos::html;
use leptos::prelude::*;
use ravel_report::{Choice, Diagnostic, Disabled, Move, Severity};
use serde::Deserialize;
use wasm_bindgen::JsValue;
use web_sys::{CustomEvent, HtmlElement};

use super::repl::Repl;
use super::widgets::{Icon, icon, prose};
use crate::app::{App, Local, Project, keep_up};
use crate::checking::quick_limits;
use crate::js;

/// The package's `Position`, without its trace.
#[derive(Clone, Default, Deserialize)]
struct Options {
    choices: Vec<Choice>,
    more: bool,
    disabled: Vec<Disabled>,
    violated: Vec<String>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Default)]
struct Position {
    options: Options,
    trace: JsValue,
    /// The start of the path that the spec allows, and how many more steps the path has.
    taken: Vec<Move>,
    refused: usize,
}

#[component]
pub fn Explorer(app: App) -> impl IntoView {
    let position: Local<Position> = RwSignal::new_local(Position::default());
    let (path, watches) =
        (Memo::new(move |_| app.work.read().path.clone()), Memo::new(move |_| app.work.read().watches.clone()));
    let (step, list, refocus) = (RwSignal::new(0usize), NodeRef::<html::Div>::new(), StoredValue::new(false));
    keep_up(
        move || Some((app.project.get(), path.get())),
        async move |(project, mut taken): (Project, Vec<Move>)| {
            let options = js::with(&js::to_js(&project), &[("path", js::to_js(&taken))]);
            let options = js::with(&options, &quick_limits());
            let Some(found) = app.expect(app.engines().inspector.position(options).await) else { return };
            let trace = js::field(&found, "trace");
            let length: usize = js::read(&js::field(&trace, "states"), "length");
            let refused = taken.split_off(length.min(taken.len())).len();
            let Some(options) = app.expect(js::from_js(found)) else { return };
            position.try_set(Position {
                options,
                trace: if length > 0 { trace } else { JsValue::NULL },
                taken,
                refused,
            });
            // The button that was pressed is gone, and the keyboard needs a place to go on from.
            if refocus.try_update_value(std::mem::take) == Some(true) {
                list.get_untracked().map(|list| HtmlElement::focus(&list));
            }
        },
    );
    let length = Memo::new(move |_| position.read().taken.len());
    let go = move |kept: usize, next: Option<Move>| {
        let path = position.read_untracked().taken.iter().take(kept).cloned().chain(next).collect();
        app.change(|work| work.path = path);
    };
    let random = move |_| {
        let choices = position.read_untracked().options.choices.clone();
        let choice = choices.get((js_sys::Math::random() * choices.len() as f64) as usize);
        go(usize::MAX, choice.map(|choice| choice.step.clone()));
    };
    let light = move |location: JsValue| move || super::light_up(app, location.clone());
    let choice = move |choice: Choice| {
        let Choice { step, location, changed, cut } = choice;
        let prime = if length.get_untracked() == 0 { "" } else { "'" };
        let effect = |name: &String| Some(format!("{name}{prime} = {}", step.state.get(name)?));
        let effects = changed.iter().filter_map(effect).collect::<Vec<_>>().join(",  ");
        let effects = if effects.is_empty() { "changes nothing".into() } else { effects };
        let (action, hover) = (step.action.clone(), light(js::to_js(&location)));
        let take = move |_| {
            refocus.set_value(true);
            go(usize::MAX, Some(step.clone()));
        };
        view! {
            <li>
                <button class="choice" title=effects.clone() on:click=take on:mousemove=move |_| hover()>
                    <code class="action">{action}</code>
                    <code class="effects">{effects.clone()}</code>
                    {cut.then(|| view! { <span class="badge">"past a constraint"</span> })}
                </button>
            </li>
        }
    };
    let disabled = move |it: Disabled| {
        let target = js::with(&JsValue::NULL, &[("location", js::to_js(&it.location))]);
        view! {
            <li>
                <button class="choice off" title="Show this guard in the spec" on:click=move |_| super::reveal(app, &target)>
                    <code class="action">{it.action}</code>
                    <span class="effects">"blocked by " <code>{it.guard}</code></span>
                </button>
            </li>
        }
    };
    let lists = move || {
        let Position { options, refused, taken, .. } = position.get();
        let errors: Vec<_> = options.diagnostics.iter().filter(|it| it.severity == Severity::Error).take(1).collect();
        let is_stuck = options.choices.is_empty() && !options.disabled.is_empty() && errors.is_empty();
        let remarks = (options.violated.iter().map(|name| ("bad", format!("{name} is violated here."))))
            .chain(errors.iter().map(|it| ("bad", format!("This cannot go on: {}.", it.message))))
            .chain(is_stuck.then(|| ("warn", "No action is enabled here.".into())))
            .chain((refused > 0 && errors.is_empty()).then(|| {
                ("warn", format!("The spec as it is now does not allow step {} of your path.", taken.len() + 1))
            }))
            .chain(
                options.more.then(|| ("warn", format!("Only the first {} choices are listed.", options.choices.len()))),
            );
        let remarks = remarks
            .map(|(class, text)| view! { <p class=format!("remark {class}")><span>{prose(&text)}</span></p> })
            .collect_view();
        view! {
            {remarks}
            <ul aria-label="Enabled">{options.choices.into_iter().map(choice).collect_view()}</ul>
            <ul aria-label="Disabled">{options.disabled.into_iter().map(disabled).collect_view()}</ul>
        }
    };
    let state = move || {
        Some(position.read_untracked().trace.clone())
            .filter(|it| !it.is_null())
            .map(|trace| js::state_at(&trace, step.get_untracked()))
    };
    view! {
        <div class="explorer">
            <div class="strip">
                <h2>{move || if length.get() == 0 { "Pick an initial state" } else { "Pick the next step" }}</h2>
                <Show when=move || step.get() + 1 < length.get()>
                    <button on:click=move |_| go(step.get_untracked() + 1, None)>{move || format!("Branch at state {}", step.get() + 1)}</button>
                </Show>
                <button class="quiet" disabled=move || length.get() == 0 on:click=move |_| go(length.get_untracked().saturating_sub(1), None)>
                    {icon(Icon::Back)} <span class="label">"Back"</span>
                </button>
                <button class="quiet" disabled=move || path.read().is_empty() on:click=move |_| go(0, None)>
                    {icon(Icon::Restart)} <span class="label">"Restart"</span>
                </button>
                <button class="quiet" disabled=move || position.read().options.choices.is_empty() on:click=random>
                    {icon(Icon::Dice)} <span class="label">"Random step"</span>
                </button>
            </div>
            <div class="choices" class:alone=move || length.get() == 0 tabindex="-1" role="group" aria-label="Actions" node_ref=list>{lists}</div>
            <Show when=move || { length.get() > 0 }>
                <ravel-trace
                    prop:ravel=JsValue::from(app.engines().inspector)
                    prop:project=move || app.project_js()
                    prop:animated=move || app.animated.get()
                    prop:follow=true
                    prop:violated=move || !position.read().options.violated.is_empty()
                    prop:watches=move || js::to_js(&*watches.read())
                    prop:trace=move || position.read().trace.clone()
                    on:ravel-step=move |event: CustomEvent| step.set(js::read(&event.detail(), "index"))
                />
            </Show>
            <Repl app state />
        </div>
    }
}
