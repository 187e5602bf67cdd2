//! Where work comes from: the page's address, the gallery, a lesson or a host.
//!
//! The address always says what is open, so reloading and the browser's Back button need nothing more.

use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use ravel_report::{Analysis, Work, is_net};
use ravel_tutorial::LESSONS;
use serde::Deserialize;
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

use crate::app::{App, Pane};
use crate::files::{self, MOST_BYTES};
use crate::{checking, js, store};

/// What the name of a lesson's saved work begins with.
pub const LESSON: &str = "lesson-";

/// How many modules a hosted spec may bring with it.
const MOST_HOSTED: usize = 40;

const NO_FILE: &str = "there is no such file";

#[derive(Clone, PartialEq, Deserialize)]
pub struct Example {
    pub name: String,
    pub title: String,
    pub group: String,
    pub summary: String,
    files: Vec<String>,
    formula: Option<String>,
    /// The configuration, if it is not the spec's own.
    config: Option<String>,
    /// Whether it is too large for Check, so that its verdict takes Prove.
    #[serde(default)]
    pub prove: bool,
    pub verdict: String,
    pub animated: bool,
    pub pluscal: bool,
}

#[derive(Default)]
struct Found {
    work: Work,
    saved_as: Option<String>,
    lesson: Option<usize>,
}

impl From<Work> for Found {
    fn from(work: Work) -> Found {
        Found { work, ..Found::default() }
    }
}

fn address() -> String {
    window().location().href().unwrap_or_default()
}

/// The playground's own address, without query and fragment.
pub fn home() -> String {
    address().split(['?', '#']).next().unwrap_or_default().to_owned()
}

fn set_address(query: &str, new_entry: bool) {
    let (Ok(history), url) = (window().history(), home() + query) else { return };
    let set = if new_entry { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
    let _ = set(&history, &js::history_state(), "", Some(&url));
}

/// Makes the address name the work that is open, as far as that is saved.
pub fn restore_address(app: App) {
    let query = match (app.lesson.get_untracked(), app.saved_as.get_untracked()) {
        (Some(at), _) => format!("?lesson={}", at + 1),
        (None, Some(name)) => format!("?saved={name}"),
        (None, None) => String::new(),
    };
    set_address(&query, false);
}

pub fn go(app: App, query: &str) {
    set_address(query, true);
    open_address(app);
}

/// Shows work that no address leads to, and saves it.
pub fn open_new(app: App, work: Work) {
    set_address("", true);
    show(app, work.into());
    store::save(app);
}

pub fn open_address(app: App) {
    let asked = address();
    spawn_local(async move {
        let found = match find(app).await {
            Ok(found) if !files::is_ledger(&found.work.spec) => found,
            other => {
                match other {
                    Ok(found) => show_ledger(app, &found.work).await,
                    Err(text) => app.fail(text),
                }
                if !app.work.read_untracked().files.is_empty() {
                    return restore_address(app);
                }
                example(None).await.unwrap_or_else(|_| files::fresh()).into()
            }
        };
        if address() == asked {
            show(app, found);
        }
    });
}

/// A ledger opens in a dialog, over whatever work there is.
async fn show_ledger(app: App, work: &Work) {
    let text = work.files.get(&work.spec).map_or("", String::as_str);
    if let Err(error) = js::open_ledger(&work.spec, text).await {
        app.fail(js::reason(&error));
    }
}

fn show(app: App, Found { work, saved_as, lesson }: Found) {
    checking::reset(app);
    app.withdraw_undo();
    app.analysis.set(Analysis::default());
    let has_steps = if is_net(&work.spec) { !work.game.is_empty() } else { !work.path.is_empty() };
    app.pane.set(if has_steps && !files::is_design(&work.spec) { Pane::Explorer } else { Pane::Result });
    app.file.set(work.spec.clone());
    app.library.set(None);
    app.work.set(work);
    app.saved_as.set(saved_as);
    app.lesson.set(lesson);
    app.opened.notify();
}

async fn find(app: App) -> Result<Found, String> {
    let location = window().location();
    let query = UrlSearchParams::new_with_str(&location.search().unwrap_or_default()).ok();
    let parameter = |name| query.as_ref().and_then(|query| query.get(name));
    let fragment = location.hash().unwrap_or_default();
    if !fragment.is_empty() {
        let work = js::decode_link(&fragment).await.and_then(js::from_js::<Work>);
        work.map(Found::from).map_err(|error| format!("The link cannot be opened: {}.", js::reason(&error)))
    } else if let Some(url) = parameter("url") {
        let work = hosted(app, &url, parameter("config")).await;
        work.map(Found::from).map_err(|error| format!("{url} cannot be opened: {}.", js::reason(&error)))
    } else if let Some(number) = parameter("lesson") {
        lesson(&number).ok_or_else(|| format!("There is no lesson {number}."))
    } else if let Some(name) = parameter("saved") {
        let missing = "This address names work that was saved in another browser. Ask for a link made with Share.";
        Ok(Found { work: store::load(&name).ok_or(missing)?.work, saved_as: Some(name), lesson: None })
    } else if parameter("new").is_some() {
        Ok(files::fresh().into())
    } else if let (None, Some((name, saved))) = (parameter("example"), store::list().into_iter().next()) {
        Ok(Found { work: saved.work, saved_as: Some(name), lesson: None })
    } else {
        let work = example(parameter("example")).await;
        work.map(Found::from).map_err(|error| format!("The example cannot be opened: {}.", js::reason(&error)))
    }
}

fn lesson(number: &str) -> Option<Found> {
    let at = number.parse::<usize>().ok()?.checked_sub(1)?;
    let (given, name) = (LESSONS.get(at)?.files, format!("{LESSON}{}", at + 1));
    let start = || Work { files: files::owned(given), spec: given[0].0.into(), ..Work::default() };
    let work = store::load(&name).map_or_else(start, |saved| saved.work);
    Some(Found { work, saved_as: Some(name), lesson: Some(at) })
}

/// The name and the bytes of the file at an address, if there is one.
async fn fetch(url: &str) -> Result<Option<(String, Vec<u8>)>, JsValue> {
    let bytes = js::fetch_bytes(url, MOST_BYTES).await?;
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let name = String::from(js_sys::decode_uri_component(path.rsplit('/').next().unwrap_or_default())?);
    Ok((!bytes.is_undefined()).then(|| (name, Uint8Array::new(&bytes).to_vec())))
}

async fn require(url: &str) -> Result<(String, String), JsValue> {
    let (name, bytes) = fetch(url).await?.ok_or(NO_FILE)?;
    Ok(files::import(&name, &bytes))
}

pub async fn gallery() -> Result<Vec<Example>, JsValue> {
    js::from_json(&require("examples/gallery.json").await?.1)
}

/// The default is the gallery's first.
async fn example(name: Option<String>) -> Result<Work, JsValue> {
    let fits = |example: &Example| name.as_ref().is_none_or(|name| *name == example.name);
    let example = gallery().await?.into_iter().find(fits).ok_or("the gallery has none of that name")?;
    let spec = example.files.first().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    let mut work = Work { spec: spec.into(), formula: example.formula, config: example.config, ..Work::default() };
    for name in &example.files {
        work.files.extend([require(&format!("examples/{name}")).await?]);
    }
    Ok(work)
}

/// A design, a net, a ledger, or a spec with its configuration and the modules that it needs from the same folder.
async fn hosted(app: App, url: &str, config: Option<String>) -> Result<Work, JsValue> {
    let url = js::file_address(url, &address())?;
    let (name, bytes) = fetch(&url).await?.ok_or(NO_FILE)?;
    if let Some(design) = files::design(&name, &bytes) {
        return Ok(design);
    }
    let (spec, text) = files::import(&name, &bytes);
    if !files::is_module(&spec) && !is_net(&spec) && !files::is_ledger(&spec) {
        return Err("its name does not end in .tla, .aag, .aig, .btor2, .btor, .pnml or .jsonl".into());
    }
    let beside = async |name: &str| {
        let url = js::file_address(&String::from(js_sys::encode_uri_component(name)), &url).ok()?;
        // A host may refuse to say that a file is missing. The spec's errors will then say so.
        require(&url).await.ok()
    };
    let mut work = Work { files: [(spec.clone(), text)].into(), spec, ..Work::default() };
    if !files::is_module(&work.spec) {
        return Ok(work);
    }
    let config = match config {
        Some(config) => Some(require(&js::file_address(&config, &url)?).await?),
        None => beside(&files::config_name(&work)).await,
    };
    work.config = config.as_ref().map(|file| file.0.clone()).filter(|name| *name != files::config_name(&work));
    work.files.extend(config);

    let mut tried = Vec::new();
    while tried.len() < MOST_HOSTED {
        let options = [("spec", work.spec.as_str().into()), ("files", js::to_js(&work.files))];
        let analysis = js::from_js(app.engines().editor.parse(js::with(&JsValue::NULL, &options)).await?)?;
        let Some(name) = missing_modules(&analysis).find(|name| !tried.contains(name)) else { break };
        work.files.extend(beside(&name).await);
        tried.push(name);
    }
    Ok(work)
}

/// The names of their files.
pub fn missing_modules(analysis: &Analysis) -> impl Iterator<Item = String> {
    analysis.diagnostics.iter().filter(|it| it.code == "module-not-found").filter_map(|it| {
        let place = it.location.as_ref()?;
        let name = place.source.chars().take(place.end_column as usize - 1).skip(place.column as usize - 1);
        Some(name.chain(".tla".chars()).collect())
    })
}
