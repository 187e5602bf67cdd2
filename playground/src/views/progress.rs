//! A check under way: its counts, and a plot of them.

use leptos::prelude::*;
use ravel_report::numbers::{bytes, counted, duration, grouped};
use ravel_report::{Progress, Stats};

use crate::app::App;
use crate::checking::Kind;

#[component]
pub fn Running(app: App) -> impl IntoView {
    let samples = Memo::new(move |_| app.run.read().as_ref().map(|run| run.log.samples.clone()).unwrap_or_default());
    let how = Memo::new(move |_| app.run.read().as_ref().map_or((Kind::Check, 0), |run| (run.kind, run.workers)));
    let figure = move |name: &'static str, value: fn(Progress) -> String| {
        view! { <div><dt>{name}</dt><dd>{move || value(samples.read().last().copied().unwrap_or_default())}</dd></div> }
    };
    move || {
        let (kind, workers) = how.get();
        let depth = || figure("Depth", |it| grouped(it.stats.depth));
        let speed =
            || figure("Steps a second", |it| grouped((it.stats.generated as f64 / it.stats.seconds.max(0.001)) as u64));
        let (title, counts) = if app.has_net() {
            ("Checking the net", Vec::new())
        } else if app.project.read_untracked().is_policy() {
            ("Judging the calls", Vec::new())
        } else if app.has_design() {
            ("Deciding the properties", Vec::from([depth()]))
        } else if kind == Kind::Proof {
            ("Looking for a proof or a violation", Vec::from([figure("Safe to depth", |it| grouped(it.stats.depth))]))
        } else if kind == Kind::Simulation {
            let walks = figure("Walks", |it| grouped(it.stats.walks));
            (
                "Taking random walks",
                Vec::from([walks, figure("States visited", |it| grouped(it.stats.generated)), speed()]),
            )
        } else {
            let distinct = figure("Distinct states", |it| grouped(it.stats.distinct));
            let queued = figure("In the queue", |it| grouped(it.stats.queued));
            ("Exploring every state", Vec::from([distinct, queued, depth(), speed()]))
        };
        view! {
            <div class="running">
                <h2>{title} <span class="muted">{format!(" on {}", counted(workers.into(), "thread"))}</span></h2>
                <dl>
                    {counts}
                    {figure("Time", |it| duration(it.stats.seconds))}
                    {figure("Memory", |it| bytes(it.memory))}
                </dl>
                <div hidden=!app.has_plain_spec() || kind == Kind::Proof><Plot samples=samples.into() /></div>
            </div>
        }
    }
}

/// A search is near its end when the queue falls.
#[component]
pub fn Plot(samples: Signal<Vec<Progress>>) -> impl IntoView {
    let last = move || samples.read().last().map(|sample| sample.stats).unwrap_or_default();
    let found = |stats: &Stats| if stats.walks > 0 { stats.generated } else { stats.distinct };
    let line = move |value: fn(&Stats) -> u64| {
        let (seconds, most) = (last().seconds.max(0.001), found(&last()).max(1) as f64);
        let point = |Progress { stats, .. }: &Progress| {
            format!(
                "L{} {}",
                (1000.0 * stats.seconds / seconds) as u32,
                1000 - (980.0 * value(stats) as f64 / most).min(980.0) as u32
            )
        };
        format!("M0 1000{}", samples.read().iter().map(point).collect::<String>())
    };
    view! {
        <figure class="plot">
            <svg viewBox="0 0 1000 1000" preserveAspectRatio="none" role="img" aria-label="States over time">
                <path class="area" d=move || line(found) + "V1000z" />
                <path class="found" d=move || line(found) />
                <path class="queued" d=move || (last().walks == 0).then(|| line(|stats| stats.queued)) />
            </svg>
            <figcaption>
                <span class="found">{move || counted(found(&last()), "state")}</span>
                <span class="queued" hidden=move || { last().walks > 0 }>"queue"</span>
                <span class="spacer" />
                {move || duration(last().seconds)}
            </figcaption>
        </figure>
    }
}
