//! The verdict of the last check, with its counterexample.

use leptos::prelude::*;
use ravel_report::numbers::counted;
use ravel_report::{Diagnostic, Move, Verdict};
use wasm_bindgen::JsValue;
use web_sys::CustomEvent;

use super::progress::{Plot, Running};
use super::widgets::{Icon, button, placeholder, prose};
use crate::app::{App, Pane};
use crate::checking::{self, Kind, MOST_PRINTED, Outcome, QUICK_SECONDS};
use crate::js::{self, Widget};

/// One word on the last check, wherever the user is. It is what a screen reader hears of a result.
#[component]
pub fn Status(app: App) -> impl IntoView {
    let status = Memo::new(move |_| match (&*app.run.read(), &*app.outcome.read()) {
        (Some(run), _) if run.kind == Kind::Simulation => ("busy", "Simulating"),
        (Some(run), _) if run.kind == Kind::Certification => ("busy", "Certifying"),
        (Some(run), _) if run.kind == Kind::Proof => ("busy", "Proving"),
        (Some(_), _) => ("busy", "Checking"),
        _ if checking::has_errors(&app.analysis.read()) => ("bad", "Errors"),
        (_, None) => ("", ""),
        (_, Some(outcome)) if !outcome.is_current(app) => ("old", "Edited"),
        (_, Some(outcome)) => match js::from_js(js::field(&outcome.report, "verdict")) {
            Ok(Verdict::Holds) => ("good", "Holds"),
            Ok(Verdict::Violated) => ("bad", "Violated"),
            Ok(Verdict::Error) => ("bad", "Error"),
            Ok(Verdict::Unknown) | Err(_) => ("warn", "Unknown"),
        },
    });
    view! { <span id="status" role="status" class=move || format!("status {}", status.get().0)>{move || status.get().1}</span> }
}

#[component]
pub fn Result(app: App) -> impl IntoView {
    let is_running = Memo::new(move |_| app.run.read().as_ref().is_some_and(|run| run.kind != Kind::Quick));
    // The files may have changed their roles since the last check.
    let has_outcome = Memo::new(move |_| {
        app.outcome.read().as_ref().is_some_and(|outcome| outcome.project.is_for_agents() == app.for_agents.get())
    });
    let nothing = move || match &*app.analysis.read() {
        analysis if checking::has_errors(analysis) => {
            placeholder("The spec has errors", "They are listed under the editor, each with a hint.")
        }
        analysis if analysis.proposal.is_some() => placeholder(
            "The spec needs a configuration",
            "It says how large the model is, and what to check. One is proposed under the editor.",
        ),
        analysis if app.run.read().is_none() && analysis.module.is_some() => {
            placeholder("Ready", "Press Check to explore every state.")
        }
        _ if app.has_design() => placeholder("Checking the design", ""),
        _ => ().into_any(),
    };
    move || match (is_running.get(), has_outcome.get()) {
        (true, _) => view! { <Running app /> }.into_any(),
        (false, true) if app.for_agents.get_untracked() => agents(app),
        (false, true) => view! { <Finished app /> }.into_any(),
        (false, false) => nothing.into_any(),
    }
}

/// A protocol's chart, or a policy's calls. Their check has loaded the element.
fn agents(app: App) -> AnyView {
    // The `Situation` of `js/agents/index.ts`.
    let situation = move || {
        let outcome = app.outcome.read();
        let Some(outcome) = outcome.as_ref() else { return JsValue::NULL };
        let fields = [
            ("files", js::field(&app.project_js(), "files")),
            ("current", outcome.is_current(app).into()),
            ("quick", (outcome.kind == Kind::Quick).into()),
        ];
        js::with(&for_elements(outcome), &fields)
    };
    view! { <ravel-agents prop:situation=situation /> }.into_any()
}

#[component]
fn Finished(app: App) -> impl IntoView {
    let of = move |part: fn(&Outcome) -> JsValue| app.outcome.read().as_ref().map_or(JsValue::NULL, part);
    // Which of the violations that `keepGoing` found is shown, and which step of it.
    let (finding, step) = (RwSignal::new(0), StoredValue::new(0));
    Effect::watch(move || app.outcome.track(), move |(), _, _| finding.set(0), false);
    let findings = move || {
        let report = of(|outcome| outcome.report.clone());
        let further =
            Some(js::field(&report, "further")).filter(JsValue::is_array).map(|list| js_sys::Array::from(&list));
        [report].into_iter().chain(further.into_iter().flatten()).collect::<Vec<_>>()
    };
    let shown = move || findings().get(finding.get()).cloned().unwrap_or(JsValue::NULL);
    let trace = move || js::field(&shown(), "trace");
    let has_trace = Memo::new(move |_| !trace().is_null());
    let is_stale = Memo::new(move |_| app.outcome.read().as_ref().is_some_and(|outcome| !outcome.is_current(app)));
    let is_proof = Memo::new(move |_| app.outcome.read().as_ref().is_some_and(|outcome| outcome.kind == Kind::Proof));
    let watches = Memo::new(move |_| app.work.read().watches.clone());

    let choose = move || {
        let name = |finding: &JsValue| {
            let violation = js::field(finding, "violation");
            js::field(&violation, "name").as_string().unwrap_or_else(|| js::read(&violation, "kind"))
        };
        let one = |(at, it): (usize, &JsValue)| {
            view! { <button aria-pressed=move || (finding.get() == at).to_string() on:click=move |_| finding.set(at)>{name(it)}</button> }
        };
        let all = findings();
        (all.len() > 1).then(|| view! { <div class="strip findings" role="group" aria-label="Violations">{all.iter().enumerate().map(one).collect_view()}</div> })
    };
    let explore = move || {
        let Some(mut path) = app.expect(js::from_js::<Vec<Move>>(js::path_of(&untrack(trace)))) else { return };
        path.truncate(step.get_value() + 1);
        app.change(|work| work.path = path);
        app.pane.set(Pane::Explorer);
    };
    let stepped = move |event: CustomEvent| {
        step.set_value(js::read(&event.detail(), "index"));
        // Its lines are those of the spec as it was.
        if is_stale.get_untracked() {
            event.stop_propagation();
        }
    };
    // A result plays when it first shows, unless it is the result of typing.
    request_animation_frame(|| {
        let calm =
            window().match_media("(prefers-reduced-motion: reduce)").ok().flatten().is_some_and(|it| it.matches());
        js::by_id::<Widget>("counterexample").filter(|_| !calm && !super::is_typing()).inspect(|player| player.play());
    });
    let evidence = if app.has_net() {
        ().into_any()
    } else if app.has_design() {
        let result = move || of(for_elements);
        view! { <ravel-design prop:ravel=JsValue::from(app.engines().inspector) prop:result=result /> }.into_any()
    } else {
        view! {
            {choose}
            <Show when=move || has_trace.get()>
                <ravel-trace
                    id="counterexample"
                    prop:ravel=JsValue::from(app.engines().inspector)
                    prop:project=move || of(|outcome| js::to_js(&outcome.project))
                    prop:animated=move || app.animated.get()
                    prop:violated=true
                    prop:watches=move || js::to_js(&*watches.read())
                    prop:trace=trace
                    on:ravel-step=stepped
                />
                <div class="strip last">
                    <p>"What else could have happened at this step?"</p>
                    {button("", Icon::Forward, "Explore from here", explore)}
                </div>
            </Show>
            <ravel-explanation prop:subject=move || js::with(&of(for_elements), &[("finding", shown())]) />
            <Show when=move || !has_trace.get() && !is_proof.get()>
                <div class="onward">
                    {button("", Icon::Forward, "Step through it by hand", move || app.pane.set(Pane::Explorer))}
                    {button("", Icon::Grid, "See the state graph", move || app.pane.set(Pane::Graph))}
                </div>
            </Show>
        }
        .into_any()
    };
    view! {
        <div class="finished" class:stale=is_stale>
            <ravel-verdict prop:report=move || of(|outcome| outcome.report.clone()) />
            {move || app.outcome.read().as_ref().map(|outcome| extras(app, outcome))}
            {evidence}
        </div>
    }
}

/// The `Result` of `js/elements/result.ts`.
pub fn for_elements(outcome: &Outcome) -> JsValue {
    let fields = [
        ("report", outcome.report.clone()),
        ("certificate", outcome.certificate.clone()),
        ("project", outcome.project.options()),
        ("workers", outcome.workers.into()),
    ];
    js::with(&JsValue::NULL, &fields)
}

fn extras(app: App, outcome: &Outcome) -> AnyView {
    let warnings: Vec<Diagnostic> = js::read(&outcome.report, "diagnostics");
    // A net's run is whole, however much of its trace is cut.
    let is_partial = !app.has_net() && warnings.iter().any(|it| matches!(&*it.code, "ended-early" | "trace-cut"));
    let gave_up =
        outcome.kind == Kind::Quick && (is_partial || js::read::<String>(&outcome.report, "reason").contains("limit"));
    let (log, has_trace) = (&outcome.log, !js::field(&outcome.report, "trace").is_null());
    let more = if log.printed.len() == MOST_PRINTED { ", and perhaps more" } else { "" };
    let is_proof = outcome.kind == Kind::Proof;
    let advice = js::field(&outcome.report, "advice").as_string().map(|advice| {
        // It is worded for the command line.
        let text = advice.strip_prefix("`ravel prove`").map_or_else(|| advice.clone(), |rest| format!("Prove{rest}."));
        let prove = move || checking::start(app, Kind::Proof);
        let way = (!text.starts_with("Prove does not")).then(|| button("", Icon::Turnstile, "Try to prove it", prove));
        view! { <div class="strip advice"><p>{prose(&text)}</p> {way}</div> }
    });
    view! {
        {(outcome.kind == Kind::Certification || !outcome.certificate.is_null()).then(|| {
            app.load_elements(false);
            view! { <ravel-certified prop:result=for_elements(outcome) /> }
        })}
        {(is_proof && !has_trace).then(|| super::proof::findings(app, outcome))}
        {gave_up.then(|| view! {
            <div class="strip">
                <p>{format!("A check that starts by itself gets only {QUICK_SECONDS} seconds and one core.")}</p>
                {button("", Icon::Play, "Run it in full", move || checking::start(app, Kind::Check))}
            </div>
        })}
        {advice}
        {(log.samples.len() > 4 && !has_trace && !gave_up && !is_proof && app.has_spec()).then(|| {
            let samples = log.samples.clone();
            view! { <div class="past"><Plot samples=Signal::stored(samples) /></div> }
        })}
        {(!log.printed.is_empty()).then(|| view! {
            <details class="printed">
                <summary>{format!("The spec printed {}{more}", counted(log.printed.len() as u64, "line"))}</summary>
                <pre tabindex="0">{log.printed.join("\n")}</pre>
            </details>
        })}
    }
    .into_any()
}
