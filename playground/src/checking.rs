//! Analysis after each keystroke, and checks: those that the user starts, and quick ones that start by themselves.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use ravel_report::{Analysis, Progress, Severity, WorkSettings};
use wasm_bindgen::prelude::*;
use web_sys::AbortController;

use crate::app::{App, Pane, Project, keep_up};
use crate::js;

/// The spec may be a stranger's, so what starts by itself gets little.
pub const QUICK_SECONDS: u32 = 2;
const QUICK_BYTES: u32 = 128 << 20;

/// How long the typing must pause before a quick check.
const PAUSE: Duration = Duration::from_millis(300);
const MOST_SAMPLES: usize = 240;
pub const MOST_PRINTED: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Quick,
    Check,
    Simulation,
    Certification,
    Proof,
}

/// What a check has told so far.
#[derive(Clone, Default)]
pub struct Log {
    pub samples: Vec<Progress>,
    pub printed: Vec<String>,
}

#[derive(Clone)]
pub struct Run {
    pub kind: Kind,
    pub workers: u32,
    pub log: Log,
    stop: AbortController,
}

#[derive(Clone)]
pub struct Outcome {
    pub kind: Kind,
    pub report: JsValue,
    /// Its bytes, or null.
    pub certificate: JsValue,
    pub workers: u32,
    /// What was checked.
    pub project: Project,
    pub settings: WorkSettings,
    pub log: Log,
}

impl Outcome {
    pub fn is_current(&self, app: App) -> bool {
        self.project == *app.project.read() && self.settings == app.work.read().settings
    }
}

pub fn has_errors(analysis: &Analysis) -> bool {
    analysis.diagnostics.iter().any(|it| it.severity == Severity::Error)
}

pub fn quick_limits() -> [(&'static str, JsValue); 3] {
    [("workers", 1.into()), ("timeout", QUICK_SECONDS.into()), ("memory", QUICK_BYTES.into())]
}

/// Keeps the analysis, and if that is wanted the result, in step with the work.
pub fn watch(app: App) {
    let settings = Memo::new(move |_| app.work.read().settings);
    let (timer, is_first) = (StoredValue::new(None::<TimeoutHandle>), StoredValue::new(true));
    Effect::watch(move || app.opened.track(), move |(), _, _| is_first.set_value(true), false);
    let changed = move || {
        app.opened.track();
        settings.track();
        timer.get_value().inspect(|timer| timer.clear());
        if is_running(app, Kind::Quick) {
            abandon(app);
        }
        Some(app.project.get()).filter(|project| !project.files.is_empty())
    };
    keep_up(changed, async move |project: Project| {
        // The check itself finds the errors in a design or a net.
        let parsed = match project.is_spec() {
            false => Ok(Analysis::default()),
            true => app.engines().editor.parse(js::to_js(&project)).await.and_then(js::from_js),
        };
        let Some(mut analysis) = app.expect::<Analysis>(parsed) else { return };
        if project != *app.project.read_untracked() {
            return;
        }
        // A policy needs no configuration, and the check of a protocol says so if it has none.
        analysis.proposal.take_if(|_| project.is_for_agents());
        let (fit, first) = (!has_errors(&analysis) && analysis.proposal.is_none(), is_first.get_value());
        app.analysis.set(analysis);
        is_first.set_value(false);
        if !fit {
            announce_ready();
        } else if first || project.is_policy() {
            start(app, Kind::Quick);
        } else if app.preferences.read_untracked().check_while_typing {
            timer.get_value().inspect(|timer| timer.clear());
            timer.set_value(set_timeout_with_handle(move || start(app, Kind::Quick), PAUSE).ok());
        }
    });
}

/// The service worker waits for this before it fetches the rest.
fn announce_ready() {
    let _ = web_sys::Event::new("ravel-ready").map(|event| window().dispatch_event(&event));
}

fn is_running(app: App, kind: Kind) -> bool {
    app.run.read_untracked().as_ref().is_some_and(|run| run.kind == kind)
}

/// The check ends with the counts so far.
pub fn stop(app: App) {
    app.run.read_untracked().iter().for_each(|run| run.stop.abort());
}

/// The check ends without a result.
fn abandon(app: App) {
    stop(app);
    app.run.set(None);
}

pub fn reset(app: App) {
    abandon(app);
    app.outcome.set(None);
    app.highlight.set(JsValue::NULL);
    app.marks.set(JsValue::NULL);
}

pub fn start(app: App, kind: Kind) {
    if kind == Kind::Quick {
        let is_known = untrack(|| app.outcome.read().as_ref().is_some_and(|outcome| outcome.is_current(app)));
        if is_known || app.run.read_untracked().is_some() {
            return;
        }
    } else {
        abandon(app);
        app.pane.set(Pane::Result);
    }
    let Some(stop) = app.expect(AbortController::new()) else { return };
    let workers = if kind == Kind::Quick || app.for_agents.get_untracked() { 1 } else { app.workers() };
    app.run.set(Some(Run { kind, workers, log: Log::default(), stop: stop.clone() }));
    spawn_local(perform(app, kind, workers, stop));
}

async fn perform(app: App, kind: Kind, workers: u32, stop: AbortController) {
    let (project, settings) = (app.project.get_untracked(), app.work.read_untracked().settings);
    let log = |write: fn(&mut Log, JsValue)| {
        let stop = stop.clone();
        Closure::<dyn Fn(JsValue)>::new(move |told| {
            app.run.update(|run| {
                run.iter_mut().filter(|run| run.stop == stop).for_each(|run| write(&mut run.log, JsValue::clone(&told)))
            });
        })
    };
    let (on_progress, on_print) = (log(sample), log(print));
    let mut options = Vec::from([
        ("workers", workers.into()),
        ("signal", stop.signal().into()),
        ("onProgress", on_progress.as_ref().clone()),
        ("onPrint", on_print.as_ref().clone()),
    ]);
    if project.is_design() {
        options.push(("export", "vcd".into()));
    }
    let own = match kind {
        _ if project.is_net() => WorkSettings { timeout: settings.timeout, ..WorkSettings::default() },
        _ if project.is_design() => WorkSettings {
            keep_going: settings.keep_going.or(Some(true)),
            timeout: settings.timeout,
            ..WorkSettings::default()
        },
        // Each simulation takes other walks, unless the user has chosen a seed.
        Kind::Simulation => {
            let seed = settings.seed.or(Some((js_sys::Math::random() * 1e9) as u32));
            WorkSettings { seed, proof_depth: None, ..settings }
        }
        Kind::Proof => WorkSettings {
            no_deadlock: settings.no_deadlock,
            timeout: settings.timeout,
            depth: settings.proof_depth,
            ..WorkSettings::default()
        },
        _ => WorkSettings { depth: None, walks: None, proof_depth: None, ..settings },
    };
    if kind == Kind::Quick {
        options.extend(quick_limits());
    }
    let (options, engine) =
        (js::with(&js::merged(&js::to_js(&own), &project.options()), &options), app.engines().search);
    let answer = match kind {
        _ if project.is_for_agents() => js::check_agents(&engine, options).await,
        Kind::Quick | Kind::Check => engine.check(options).await,
        Kind::Simulation => engine.simulate(options).await,
        Kind::Certification => engine.certify(options).await,
        Kind::Proof => engine.prove(options).await,
    };

    let Some(run) = app.run.try_update(|run| run.take_if(|run| run.stop == stop)).flatten() else { return };
    if let (Err(error), true) = (&answer, project.is_for_agents()) {
        app.fail(js::reason(error));
    } else if let Some(answer) = app.expect(answer) {
        let certificate = js::field(&answer, "certificate");
        let report =
            if matches!(kind, Kind::Certification | Kind::Proof) { js::field(&answer, "report") } else { answer };
        app.outcome.set(Some(Outcome { kind, report, certificate, workers, project, settings, log: run.log }));
    }
    announce_ready();
}

/// The samples stay evenly spaced however long the check takes, and the last is always the latest.
fn sample(log: &mut Log, told: JsValue) {
    let Ok(progress) = js::from_js::<Progress>(told) else { return };
    if log.samples.len() == MOST_SAMPLES {
        log.samples = log.samples.iter().step_by(2).copied().collect();
    }
    if let [.., before, last] = &log.samples[..]
        && last.stats.seconds - before.stats.seconds < progress.stats.seconds / MOST_SAMPLES as f64
    {
        log.samples.pop();
    }
    log.samples.push(progress);
}

fn print(log: &mut Log, line: JsValue) {
    if log.printed.len() < MOST_PRINTED {
        log.printed.extend(line.as_string());
    }
}
