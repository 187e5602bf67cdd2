//! What is wrong with a spec, for an editor that asks after each keystroke.

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, FileId, Host, Sources};
use ravel_report::{self as report, CheckRequest, places};
use ravel_tla_resolve::{Input, load};

use super::is_missing_config;
use crate::tla::{input, plan};

/// The errors and warnings of a spec and its configuration. A missing configuration is no error here.
pub fn diagnose(request: &CheckRequest, host: Arc<dyn Host>) -> Vec<report::Diagnostic> {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let model = load(&*host, &mut sources, &input(request), &mut found);
    found.extend(model.and_then(|mut model| plan::adjust(&mut model, request)));
    found.retain(|diagnostic| request.config.is_some() || !is_missing_config(diagnostic));
    let is_doubtful = found.iter().any(|it| it.is_error() || it.code == "stale-translation");
    let mut all: Vec<_> = found.into_iter().map(|it| places::diagnostic(&sources, it)).collect();

    // A check reads the stored translation, but the algorithm is what is being written.
    let root = sources.iter().next().filter(|_| is_doubtful);
    if root.is_some_and(|it| it.text.contains("TRANSLATION"))
        && ravel_tla_pluscal::outline(&sources, FileId(0)).is_some()
    {
        let (mut sources, mut found) = (Sources::default(), Vec::new());
        load(&*host, &mut sources, &Input { translate: true, ..input(request) }, &mut found);
        for error in found.into_iter().filter(|it| Diagnostic::is_error(it) && !is_missing_config(it)) {
            let error = places::diagnostic(&sources, error);
            all.retain(|it| it.code != "broken-algorithm" || it.location != error.location);
            if !all.contains(&error) {
                all.push(error);
            }
        }
    }
    all
}
