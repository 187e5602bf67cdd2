//! What an editor asks about a spec. Nothing here evaluates anything.

mod changes;
pub(super) mod comments;
mod completions;
mod diagnose;
mod document;
mod fixes;
mod glossary;
mod meaning;
mod names;
mod outline;
mod place;
mod project;
mod rename;
mod stored;
mod text;
mod tokens;
#[cfg(feature = "certificates")]
mod type_at;

use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::path::{find, module_stem};
use ravel_base::{Diagnostic, Host, ReadError, Severity, Sources};
use ravel_report::places;
use ravel_report::{self as report, Analysis, CheckRequest, Proposal, ProposedConstant};
use ravel_tla_resolve::{Guess, Input, load_and_survey};

pub use self::completions::completions;
pub use self::diagnose::diagnose;
use self::document::Document;
pub use self::fixes::{fixes, fixes_for};
pub use self::meaning::meaning;
pub use self::outline::outline;
pub use self::project::{Project, built_in_module};
#[cfg(feature = "agents")]
pub use self::text::bracket;
#[cfg(feature = "certificates")]
pub use self::type_at::type_at;
use super::{input, plan};

const ANIMATION: &str = "AnimView";

/// Loads a spec without checking it, and tells its errors and its symbols.
pub fn analyse(request: &CheckRequest, host: Arc<dyn Host>) -> Analysis {
    let (host, input) = (&*host, input(request));
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let (model, survey) = load_and_survey(host, &mut sources, &input, &mut found);
    found.extend(model.and_then(|mut model| plan::adjust(&mut model, request)));
    found.retain(|diagnostic| request.config.is_some() || !is_missing_config(diagnostic));
    let is_sound = !found.iter().any(Diagnostic::is_error);
    let diagnostics = found.into_iter().map(|diagnostic| places::diagnostic(&sources, diagnostic)).collect();

    let Some(document) = survey.map(|survey| Document::new(sources, survey)) else {
        return Analysis { diagnostics, ..Analysis::default() };
    };
    let Document { sources, survey, .. } = &document;
    let constant = |Guess { name, span, value }: &Guess| ProposedConstant {
        name: name.clone(),
        value: value.clone(),
        comment: comments::of(sources, *span),
    };
    let mut analysis = Analysis {
        module: Some(survey.name.text.clone()).filter(|name| !name.is_empty()),
        diagnostics,
        symbols: document.own_symbols(),
        translation: ravel_tla_pluscal::translation(sources, survey.span.file),
        proposal: survey.proposal.as_ref().map(|proposal| Proposal {
            constants: proposal.constants.iter().map(constant).collect(),
            rest: proposal.lines.iter().flat_map(|line| [line, "\n"]).collect(),
        }),
    };
    add_animation(host, &input, is_sound, &mut analysis);
    analysis
}

fn is_missing_config(diagnostic: &Diagnostic) -> bool {
    diagnostic.code == "missing-config"
}

/// No check reads `<Spec>_anim.tla`, so its errors are only warnings. Those of the spec would show in it again.
fn add_animation(host: &dyn Host, input: &Input, is_sound: bool, analysis: &mut Analysis) {
    let (path, outcome) = find(host, &format!("{}_anim", module_stem(input.spec)), "tla");
    if analysis.symbols.iter().any(|symbol| symbol.name == ANIMATION) || outcome == Err(ReadError::NotFound) {
        return;
    }
    let input = Input { spec: &path, config: None, constants: &[], ..*input };
    let (mut sources, mut found) = (Sources::default(), Vec::new());
    let (_, survey) = load_and_survey(host, &mut sources, &input, &mut found);
    if is_sound {
        let own = found.into_iter().filter(|it| !is_missing_config(it));
        let own = own.map(|it| places::diagnostic(&sources, Diagnostic { severity: Severity::Warning, ..it }));
        let is_here = |it: &report::Diagnostic| it.location.as_ref().is_some_and(|location| location.file == path);
        analysis.diagnostics.extend(own.filter(is_here));
    }
    if let Some(document) = survey.map(|survey| Document::new(sources, survey)) {
        let view = document.top_level().into_iter().find(|binding| binding.name == ANIMATION);
        analysis.symbols.extend(view.map(|binding| document.symbol(binding)));
    }
}
