//! Files from the user's disk.

use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use ravel_report::is_net;
use wasm_bindgen_futures::JsFuture;
use web_sys::FileList;

use crate::app::App;
use crate::files::{self, Files, MOST_BYTES};
use crate::js;
use crate::opening::{self, missing_modules};

/// Files that were picked or dropped. They open as new work, unless `add` is set or they belong with the present work.
/// A certificate or a ledger leaves the work as it is.
pub fn open_files(app: App, list: Option<FileList>, add: bool) {
    let Some(list) = list else { return };
    let picked: Vec<_> = (0..list.length()).filter_map(|at| list.get(at)).collect();
    spawn_local(async move {
        match js::open_apart(&picked.iter().collect(), untrack(|| app.project_js()), app.workers()).await {
            Ok(opened) if opened.is_falsy() => {}
            Ok(_) => return,
            Err(error) => return app.fail(js::reason(&error)),
        }
        let (mut new, mut design) = (Files::new(), None);
        for file in picked {
            let name = file.name();
            if file.size() > MOST_BYTES as f64 {
                return app.fail(format!("{name} is larger than the limit of {} MiB.", MOST_BYTES >> 20));
            }
            let bytes = match JsFuture::from(file.array_buffer()).await {
                Ok(bytes) => Uint8Array::new(&bytes).to_vec(),
                Err(error) => return app.fail(format!("{name} cannot be read: {}", js::reason(&error))),
            };
            design = design.or_else(|| files::design(&name, &bytes));
            new.extend([files::import(&name, &bytes)]);
        }
        let is_missed = missing_modules(&app.analysis.read_untracked()).any(|name| new.contains_key(&name));
        if !add
            && !is_missed
            && let Some(work) = files::assemble(new.clone()).or(design).or_else(|| files::net(&new))
        {
            if work.files.len() < new.len() {
                let (rule, more) = match is_net(&work.spec) {
                    true => ("A net goes with formulas alone", ", with any .xml files"),
                    false => ("A design is one file", ""),
                };
                app.fail(format!("{rule}, so only {} was opened{more}.", work.spec));
            }
            opening::open_new(app, work);
        } else if let Some(first) = new.keys().next().cloned() {
            let is_stray = |name: &&String| app.has_design() || app.has_net() && !files::is_xml(name);
            if let Some(stray) = new.keys().find(is_stray) {
                return app.fail(format!("{stray} is not a spec, a design, a net, a ledger or a certificate."));
            }
            let names = new.keys().cloned().collect::<Vec<_>>().join(", ");
            app.change_undoably(format!("Added {names}."), |work| work.files.extend(new));
            app.file.set(first);
        }
    });
}
