//! The bar along the top.

use leptos::prelude::*;
use ravel_tutorial::LESSONS;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::widgets::{Icon, button, file_picker, icon, icon_button};
use crate::app::{App, Dialog};
use crate::checking::{self, Kind};
use crate::{js, opening, store};

#[component]
pub fn Header(app: App) -> impl IntoView {
    let show = move |dialog: Dialog| move || app.dialog.set(Some(dialog.clone()));
    let tutorial = move || {
        let next = (1..=LESSONS.len()).find(|number| !app.preferences.read_untracked().solved.contains(number));
        opening::go(app, &format!("?lesson={}", next.unwrap_or(1)));
    };
    let start = move |kind| {
        checking::start(app, kind);
        // On a phone the result may be off the screen.
        js::by_id::<Element>("output").inspect(|output| output.scroll_into_view());
    };
    let is_running = Memo::new(move |_| app.run.read().as_ref().is_some_and(|run| run.kind != Kind::Quick));
    let is_other = move || !app.project.read().is_spec() || app.for_agents.get();
    let title = move || match &*app.project.read() {
        _ if is_running.get() => "Stop, and keep what is known so far",
        project if project.is_policy() => "Judge the calls again (Ctrl+Enter)",
        project if project.is_design() => "Decide the design's properties (Ctrl+Enter)",
        project if project.is_net() => "Check the formula, or else look for a deadlock (Ctrl+Enter)",
        _ => "Explore every state (Ctrl+Enter)",
    };
    view! {
        <header>
            <h1><img src="icon.svg" alt="" width="22" height="22" /> "Ravel"</h1>
            <nav aria-label="Specs">
                {button("quiet", Icon::Grid, "Examples", show(Dialog::Gallery))}
                {button("quiet", Icon::Book, "Tutorial", tutorial)}
                {file_picker(app, "quiet", "Open", false)}
            </nav>
            <div class="run">
                // It stays one button, so that it keeps the focus.
                <button
                    class="primary"
                    class:stop=is_running
                    aria-keyshortcuts="Control+Enter Meta+Enter"
                    title=title
                    on:click=move |_| if is_running.get_untracked() { checking::stop(app) } else { start(Kind::Check) }
                >
                    {move || icon(if is_running.get() { Icon::Stop } else { Icon::Play })}
                    {move || if is_running.get() { "Stop" } else { "Check" }}
                </button>
                <span class="contents" hidden=is_other>
                    {button("", Icon::Turnstile, "Prove", move || start(Kind::Proof))}
                    {button("", Icon::Dice, "Simulate", move || start(Kind::Simulation))}
                </span>
                {icon_button(Icon::Sliders, "Settings", show(Dialog::Settings))}
            </div>
            <div class="end">
                {button("", Icon::Link, "Share", show(Dialog::Share))}
                {icon_button(Icon::Theme, "Switch between light and dark", switch_theme)}
            </div>
        </header>
    }
}

fn switch_theme() {
    let Some(style) = document().document_element().map(|root| root.unchecked_into::<HtmlElement>().style()) else {
        return;
    };
    let is_dark = match style.get_property_value("color-scheme").as_deref() {
        Ok(chosen @ ("dark" | "light")) => chosen == "dark",
        _ => window().match_media("(prefers-color-scheme: dark)").ok().flatten().is_some_and(|query| query.matches()),
    };
    let theme = if is_dark { "light" } else { "dark" };
    let _ = style.set_property("color-scheme", theme);
    store::set_theme(theme);
}
