//! A lesson beside the editor. Its exercise is graded after each edit.

use leptos::prelude::*;
use ravel_report::Report;
use ravel_tutorial::LESSONS;
use wasm_bindgen::JsValue;

use super::widgets::{Icon, button, icon, icon_button, prose};
use crate::app::{App, Project, keep_up};
use crate::{checking, files, js, opening, store};

/// The text, the task and the hint of each lesson, as HTML. They are ours, never a user's.
static PAGES: &[[&str; 3]] = include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

#[component]
pub fn Lesson(app: App, at: usize) -> impl IntoView {
    let (lesson, [text, task, hint]) = (&LESSONS[at], PAGES[at]);
    let grade = RwSignal::new(None);
    keep_up(
        move || Some(app.project.get()),
        async move |project: Project| {
            let graded = try_out(app, at, &project).await;
            if graded.is_ok() && !app.preferences.read_untracked().solved.contains(&(at + 1)) {
                store::prefer(app, |it| it.solved.push(at + 1));
            }
            grade.try_set(Some(graded));
        },
    );
    let go = move |number: usize| opening::go(app, &format!("?lesson={number}"));
    let dot = move |number: usize| {
        let solved = move || app.preferences.read().solved.contains(&number);
        view! {
            <button
                class:solved=solved
                aria-current=(number == at + 1).then_some("step")
                aria-label=move || format!("Lesson {number}: {}{}", LESSONS[number - 1].title, if solved() { ", solved" } else { "" })
                title=LESSONS[number - 1].title
                on:click=move |_| go(number)
            >
                {number}
            </button>
        }
    };
    let replace = move |said: &'static str, given: &'static [(&str, &str)]| {
        move || {
            app.change_undoably(said.into(), |work| {
                (work.spec, work.config, work.files) = (lesson.files[0].0.into(), None, files::owned(lesson.files));
                work.files.extend(files::owned(given));
            });
        }
    };
    let verdict = move || {
        grade.get().map(|graded: Result<&'static str, String>| match graded {
            Ok(praise) => view! {
                <p class="remark good">{icon(Icon::Check)} <span><strong>"Solved. "</strong> {praise}</span></p>
                {if at + 1 < LESSONS.len() {
                    button("primary", Icon::Forward, "Next lesson", move || go(at + 2))
                } else {
                    button("primary", Icon::Grid, "On to the examples", move || app.dialog.set(Some(crate::app::Dialog::Gallery)))
                }}
            }
            .into_any(),
            Err(fault) => view! { <p class="remark"><span><strong>"Not yet. "</strong> {prose(&fault)}</span></p> }.into_any(),
        })
    };
    view! {
        <aside class="lesson" aria-label="Tutorial">
            <div class="bar">
                <nav class="dots" aria-label="Lessons">{(1..=LESSONS.len()).map(dot).collect_view()}</nav>
                <span class="spacer" />
                {icon_button(Icon::Close, "Leave the tutorial", move || opening::go(app, ""))}
            </div>
            <div class="prose" tabindex="0">
                <h2>{lesson.title}</h2>
                <div inner_html=text />
                <h3>"Your turn"</h3>
                <div inner_html=task />
                <details><summary>"Hint"</summary><div inner_html=hint /></details>
                <div class="row">
                    {button("quiet", Icon::Restart, "Start again", replace("The exercise is as it began.", lesson.files))}
                    {button("quiet", Icon::Book, "Show the solution", replace("This is the solution.", lesson.solution))}
                </div>
            </div>
            <div class="grade" role="status">{verdict}</div>
        </aside>
    }
}

async fn try_out(app: App, at: usize, project: &Project) -> Result<&'static str, String> {
    let mut reports = Vec::new();
    for trial in LESSONS[at].trials(&project.files) {
        let options = js::with(&JsValue::NULL, &[("spec", trial.spec.into()), ("files", js::to_js(&trial.files))]);
        let report = app.engines().inspector.check(js::with(&options, &checking::quick_limits())).await;
        reports.push(report.and_then(js::from_js::<Report>).map_err(|error| js::reason(&error))?);
    }
    LESSONS[at].grade(&reports)
}
