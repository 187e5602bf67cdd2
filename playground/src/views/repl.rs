//! Evaluating expressions in the state that is shown.

use leptos::prelude::*;
use leptos::task::spawn_local;
use ravel_report::Diagnostic;
use wasm_bindgen::JsValue;
use web_sys::{KeyboardEvent, SubmitEvent};

use crate::app::App;
use crate::js;

const MOST_KEPT: usize = 50;

#[derive(Clone)]
struct Entry {
    expression: String,
    answer: Result<String, String>,
}

#[component]
pub fn Repl(app: App, state: impl Fn() -> Option<JsValue> + 'static) -> impl IntoView {
    // The latest comes first, as it does in the list, which is drawn from the bottom up.
    let (entries, input, recalled) =
        (RwSignal::new(Vec::<Entry>::new()), RwSignal::new(String::new()), StoredValue::new(0));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let expression = input.read_untracked().trim().to_owned();
        if expression.is_empty() {
            return;
        }
        input.set(String::new());
        recalled.set_value(0);
        let options = js::with(&untrack(|| app.project_js()), &[("state", state().unwrap_or_default())]);
        spawn_local(async move {
            let Some(done) = app.expect(app.engines().inspector.evaluate(&expression, options).await) else { return };
            let answer = match js::read::<Option<Diagnostic>>(&done, "error") {
                Some(error) => Err(error.message + &error.hint.map(|hint| format!("\n{hint}")).unwrap_or_default()),
                None => Ok(js::read(&done, "text")),
            };
            entries.try_update(|entries| {
                entries.insert(0, Entry { expression, answer });
                entries.truncate(MOST_KEPT);
            });
        });
    };
    let recall = move |event: KeyboardEvent| {
        let back: usize = match &*event.key() {
            "ArrowUp" => entries.read_untracked().len().min(recalled.get_value() + 1),
            "ArrowDown" if recalled.get_value() > 0 => recalled.get_value() - 1,
            _ => return,
        };
        event.prevent_default();
        recalled.set_value(back);
        input.set(back.checked_sub(1).map(|at| entries.read_untracked()[at].expression.clone()).unwrap_or_default());
    };
    let entry = |Entry { expression, answer }| {
        let (failed, Ok(text) | Err(text)) = (answer.is_err(), answer);
        view! { <div><code class="asked">{expression}</code> <pre class:failed=failed>{text}</pre></div> }
    };
    view! {
        <div class="repl">
            <div class="answers" role="log" aria-label="Values" tabindex="0" hidden=move || entries.read().is_empty()>
                {move || entries.get().into_iter().map(entry).collect_view()}
            </div>
            <form on:submit=submit>
                <input
                    type="text"
                    class="mono"
                    aria-label="Evaluate an expression"
                    placeholder="Evaluate an expression in this state"
                    spellcheck="false"
                    autocapitalize="off"
                    autocomplete="off"
                    bind:value=input
                    on:keydown=recall
                />
            </form>
        </div>
    }
}
