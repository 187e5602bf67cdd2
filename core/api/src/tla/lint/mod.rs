//! Warnings about a spec that has no errors. Nothing is evaluated, and where a finding is in doubt there is none.

mod allow;
mod mentions;
mod neighbours;
mod open;
mod steps;
mod surroundings;
mod unchecked;
mod unused;

use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Host, Sources};
use ravel_report::{self as report, CheckRequest, places};
use ravel_tla_resolve::{Levels, Model, load, load_queries};

pub use self::neighbours::Neighbours;
use self::surroundings::Surroundings;
use super::input;

/// The code of each kind of finding.
pub const LINTS: [&str; 5] =
    [unused::DEFINITION, unused::CONSTANT, unused::VARIABLE, open::VARIABLE, unchecked::PROPERTY];

/// The findings, or none if the spec does not load. Only the files that a check reads count as users of a name.
pub fn lint(request: &CheckRequest, host: Arc<dyn Host>) -> Vec<report::Diagnostic> {
    lint_among(request, &Neighbours::default(), host).unwrap_or_default()
}

/// The findings, or the errors that keep the spec from loading. Those of the `neighbours` that have nothing to do
/// with it are ignored.
pub fn lint_among(
    request: &CheckRequest,
    neighbours: &Neighbours,
    host: Arc<dyn Host>,
) -> Result<Vec<report::Diagnostic>, Vec<report::Diagnostic>> {
    let (mut sources, model, is_configured) = read(request, &*host)?;
    let Some(around) = Surroundings::new(&mut sources, &model, request, neighbours) else {
        return Ok(Vec::new());
    };
    let mut levels = Levels::new(&model.spec, Default::default());
    let mut found = unused::find(&around, &model.spec, &sources, &mut levels, is_configured);
    found.extend(open::find(&model, &around, &sources, &mut levels));
    if is_configured {
        found.extend(unchecked::find(&model, &around, &sources, &mut levels));
    }
    allow::remove_allowed(&mut found, &sources);
    found.sort_by_key(|it| it.span);
    // A macro or an instance repeats its text.
    found.dedup_by(|a, b| (a.span, &a.message) == (b.span, &b.message));
    Ok(found.into_iter().map(|it| places::diagnostic(&sources, it)).collect())
}

/// Also tells whether the spec has a configuration. Without one, its constants stay open.
fn read(request: &CheckRequest, host: &dyn Host) -> Result<(Sources, Model, bool), Vec<report::Diagnostic>> {
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let mut model = load(host, &mut sources, &input(request), &mut found);
    let is_configured = !found.iter().any(|it| it.code == "missing-config");
    if !is_configured && request.config.is_none() {
        (sources, found) = (Sources::default(), Vec::new());
        model = load_queries(host, &mut sources, &input(request), &[], &mut found).map(|(model, _)| model);
    }
    match model {
        Some(model) => Ok((sources, model, is_configured)),
        None => {
            Err(found.into_iter().filter(Diagnostic::is_error).map(|it| places::diagnostic(&sources, it)).collect())
        }
    }
}
