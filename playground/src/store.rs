//! What the browser keeps between visits. Each piece of work has its own entry, so opening one never costs another.
//!
//! Work goes through `js/bridge/saving.ts`, which holds on to what the browser refuses.

use leptos::prelude::*;
use ravel_report::Work;
use serde::{Deserialize, Serialize};
use web_sys::Storage;

use crate::app::App;
use crate::js;
use crate::opening::{self, LESSON};

const VERSION: u32 = 1;
/// That of work with a binary design, whose base64 an earlier release would take for text.
const BINARY_VERSION: u32 = 2;
const PREFERENCES: &str = "ravel-preferences";
/// `js/boot.ts` reads it before the first paint.
const THEME: &str = "ravel-theme";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    /// In milliseconds since 1970.
    pub changed: f64,
    pub work: Work,
}

/// What belongs to the person, and so is in no link.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    version: u32,
    pub check_while_typing: bool,
    pub workers: Option<u32>,
    /// The lessons that have been solved, counted from 1.
    pub solved: Vec<usize>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { version: VERSION, check_while_typing: true, workers: None, solved: Vec::new() }
    }
}

fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

fn get(key: &str) -> Option<String> {
    storage()?.get_item(key).ok().flatten()
}

/// A preference that cannot be kept still lasts for this visit.
fn set(key: &str, value: &str) {
    let _ = storage().map(|storage| storage.set_item(key, value));
}

pub fn load(name: &str) -> Option<Saved> {
    js::from_json(&js::read_work(name)?).ok().filter(|saved: &Saved| matches!(saved.version, VERSION | BINARY_VERSION))
}

/// The user's own specs with their names, the latest first.
pub fn list() -> Vec<(String, Saved)> {
    let names = js::work_names().into_iter().filter(|name| !name.starts_with(LESSON));
    let mut all: Vec<(String, Saved)> = Vec::new();
    // The library's sort would add kilobytes to the first load.
    for entry in names.filter_map(|name| Some((name.clone(), load(&name)?))) {
        all.insert(all.partition_point(|other| other.1.changed >= entry.1.changed), entry);
    }
    all
}

pub fn save(app: App) {
    let (now, known) = (js_sys::Date::now(), app.saved_as.get_untracked());
    // What a later release has saved, in another tab or before a step back, is not ours to write over.
    let known = known.filter(|name| js::read_work(name).is_none() || load(name).is_some());
    let name = known.clone().unwrap_or_else(|| format!("{:x}", now as u64));
    let work = app.work.get_untracked();
    let saved = Saved { version: if work.binary { BINARY_VERSION } else { VERSION }, changed: now, work };
    write(app, &name, Some(&js::to_json(&saved)));
    if known.is_none() {
        // The address must no longer lead to the example or link as it was.
        app.saved_as.set(Some(name));
        opening::restore_address(app);
    }
}

pub fn forget(app: App, name: &str) {
    write(app, name, None);
    if app.saved_as.read_untracked().as_deref() == Some(name) {
        app.saved_as.set(None);
        opening::restore_address(app);
    }
}

fn write(app: App, name: &str, text: Option<&str>) {
    js::write_work(name, text);
    app.unsaved.set(js::is_unsaved(None));
}

pub fn preferences() -> Preferences {
    get(PREFERENCES).and_then(|text| js::from_json(&text).ok()).unwrap_or_default()
}

pub fn prefer(app: App, change: impl FnOnce(&mut Preferences)) {
    app.preferences.update(change);
    set(PREFERENCES, &js::to_json(&*app.preferences.read_untracked()));
}

pub fn set_theme(theme: &str) {
    set(THEME, theme);
}

/// Takes over what another tab saves, so that neither writes over the other's changes.
pub fn follow_other_tabs(app: App) {
    window_event_listener(leptos::ev::storage, move |event| {
        if event.key().as_deref() == Some(PREFERENCES) {
            app.preferences.set(preferences());
        }
        app.unsaved.set(js::is_unsaved(None));
        let saved = app.saved_as.get_untracked().and_then(|name| load(&name));
        if let Some(saved) = saved.filter(|saved| saved.work != *app.work.read_untracked()) {
            app.withdraw_undo();
            app.work.set(saved.work);
        }
    });
}
