//! How checks run.

use leptos::prelude::*;
use ravel_report::WorkSettings;

use super::widgets::Modal;
use crate::app::App;
use crate::{js, store};

#[component]
pub fn Settings(app: App) -> impl IntoView {
    let (mut now, preferences) = (app.work.read_untracked().settings, app.preferences.get_untracked());
    let mut flag = |name, help, field: fn(&mut WorkSettings) -> &mut Option<bool>| {
        let set = move |on: bool| app.change(|work| *field(&mut work.settings) = on.then_some(true));
        switch(name, help, *field(&mut now) == Some(true), Box::new(set))
    };
    let mut flags = Vec::from([
        flag("Allow deadlock", "A state with no next step is not a violation.", |it| &mut it.no_deadlock),
        flag("Find every violated property", "Go on after the first violation.", |it| &mut it.keep_going),
        flag("Prefer the PlusCal algorithm", "Ignore a translation that is stored in the file.", |it| {
            &mut it.translate
        }),
    ]);
    let mut legend = "Checking this spec";
    if app.has_net() {
        (legend, flags) = ("Checking and examining this net", Vec::new());
    } else if app.for_agents.get_untracked() {
        flags.clear();
    } else if app.has_design() {
        legend = "Checking this design";
        let set = move |on: bool| app.change(|work| work.settings.keep_going = (!on).then_some(false));
        let on = now.keep_going != Some(false);
        flags = Vec::from([switch("Decide every property", "Go on after the first violation.", on, Box::new(set))]);
    }
    let mut count = |name, unset, least, field: fn(&mut WorkSettings) -> &mut Option<u32>| {
        let set = move |value| app.change(|work| *field(&mut work.settings) = value);
        number(name, unset, least..=u32::MAX, *field(&mut now), Box::new(set))
    };
    let timeout = count("Time limit, in seconds", "none", 1, |it| &mut it.timeout);
    let bound = count("Most steps to search", "no limit", 1, |it| &mut it.proof_depth);
    let walks = [
        count("Most states in a walk", "100", 1, |it| &mut it.depth),
        count("Number of walks", "no limit", 1, |it| &mut it.walks),
        count("Seed", "random", 0, |it| &mut it.seed),
    ];
    let typing = switch(
        "Check as I type",
        "Small models are checked again after each edit.",
        preferences.check_while_typing,
        Box::new(move |on| store::prefer(app, |it| it.check_while_typing = on)),
    );
    let set_workers = Box::new(move |workers| store::prefer(app, |it| it.workers = workers));
    let workers = number("Threads", "all", 1..=js::threads(), preferences.workers, set_workers);
    view! {
        <Modal app title="Settings" class="narrow">
            <fieldset><legend>{legend}</legend> {flags} {timeout}</fieldset>
            <fieldset hidden=!app.has_plain_spec()>
                <legend>"Proving this spec"</legend>
                {bound}
                <p class="hint">"With a limit, Prove only looks for violations, and proves nothing."</p>
            </fieldset>
            <fieldset hidden=!app.has_plain_spec()><legend>"Simulating this spec"</legend> {walks}</fieldset>
            <fieldset><legend>"In this browser"</legend> {typing} {workers}</fieldset>
        </Modal>
    }
}

fn switch(name: &'static str, help: &'static str, on: bool, set: Box<dyn Fn(bool)>) -> AnyView {
    view! {
        <label class="setting">
            <span>{name} <span class="hint">{help}</span></span>
            <input type="checkbox" checked=on on:change=move |event| set(event_target_checked(&event)) />
        </label>
    }
    .into_any()
}

/// An empty field means `unset`. A value that does not fit is pointed out, and not taken.
fn number(
    name: &'static str,
    unset: &'static str,
    range: std::ops::RangeInclusive<u32>,
    value: Option<u32>,
    set: Box<dyn Fn(Option<u32>)>,
) -> AnyView {
    let change = move |event| {
        let input = event_target::<web_sys::HtmlInputElement>(&event);
        if input.report_validity() {
            set((!input.value().is_empty()).then(|| input.value_as_number() as u32));
        }
    };
    view! {
        <label class="setting">
            <span>{name}</span>
            <input type="number" min=*range.start() max=*range.end() placeholder=unset value=value on:change=change />
        </label>
    }
    .into_any()
}
