//! What the browser keeps between visits. Each piece of work has its own entry, so opening one never costs another.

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
const WORK: &str = "ravel-work:";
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

fn set(key: &str, value: &str) -> bool {
    storage().is_some_and(|storage| storage.set_item(key, value).is_ok())
}

pub fn load(name: &str) -> Option<Saved> {
    js::from_json(&get(&format!("{WORK}{name}"))?)
        .ok()
        .filter(|saved: &Saved| matches!(saved.version, VERSION | BINARY_VERSION))
}

/// The user's own specs with their names, the latest first.
pub fn list() -> Vec<(String, Saved)> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok().flatten());
    let names = keys.filter_map(|key| Some(key.strip_prefix(WORK)?.to_owned()));
    let mut all: Vec<(String, Saved)> = Vec::new();
    // The library's sort would add kilobytes to the first load.
    for entry in names.filter(|name| !name.starts_with(LESSON)).filter_map(|name| Some((name.clone(), load(&name)?))) {
        all.insert(all.partition_point(|other| other.1.changed >= entry.1.changed), entry);
    }
    all
}

pub fn save(app: App) {
    let (now, known) = (js_sys::Date::now(), app.saved_as.get_untracked());
    let name = known.clone().unwrap_or_else(|| format!("{:x}", now as u64));
    let work = app.work.get_untracked();
    let saved = Saved { version: if work.binary { BINARY_VERSION } else { VERSION }, changed: now, work };
    if !set(&format!("{WORK}{name}"), &js::to_json(&saved)) {
        app.fail(
            "This browser has no room to save your changes, or does not allow it. Download them, or use Share.".into(),
        );
    } else if known.is_none() {
        // The address must no longer lead to the example or link as it was.
        app.saved_as.set(Some(name));
        opening::restore_address(app);
    }
}

pub fn forget(app: App, name: &str) {
    if app.saved_as.read_untracked().as_deref() == Some(name) {
        app.saved_as.set(None);
        opening::restore_address(app);
    }
    let _ = storage().map(|storage| storage.remove_item(&format!("{WORK}{name}")));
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
        let (key, name) = (event.key().unwrap_or_default(), app.saved_as.get_untracked());
        if key == PREFERENCES {
            app.preferences.set(preferences());
        } else if key.strip_prefix(WORK) == name.as_deref()
            && let Some(saved) = name.and_then(|name| load(&name))
        {
            app.work.set(saved.work);
        }
    });
}
