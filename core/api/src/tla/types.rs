//! The type and the domain of each variable.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use ravel_base::{Diagnostic, Host, Phase, Sources};
use ravel_report::places::{diagnostic, location};
use ravel_report::{CheckRequest, Domain, TypeReport, VERSION, VariableType};
use ravel_tla_prove::{Domains, Subject};
use ravel_tla_resolve::{Model, VarId, load, load_queries};
use ravel_tla_types::{Halt, infer};

use super::advice::{effect, quote};
use super::input;
use super::proving::{describe, failed};
use crate::spending;

/// What a configuration may lack without being wrong. Only the domains need it.
const GAPS: [&str; 3] = ["missing-config", "constant-without-value", "incomplete-behavior"];

/// Infers the types, finds their conflicts, and then looks for domains. It runs on the calling thread.
pub fn typecheck(request: &CheckRequest, host: Arc<dyn Host>) -> TypeReport {
    let meter = spending::meter(request, host, request.timeout);
    let Loaded { sources, mut diagnostics, model, gap } = read(request, meter.host());
    let (variables, reason) = match &model {
        Some(model) => variables(Subject { model, sources: &sources, meter: &meter }, request, gap, &mut diagnostics),
        None => (Vec::new(), gap),
    };
    let diagnostics = diagnostics.into_iter().map(|it| diagnostic(&sources, it)).collect();
    TypeReport { version: VERSION, variables, reason, diagnostics }
}

/// Also gives the reason why there are no domains.
fn variables(
    subject: Subject,
    request: &CheckRequest,
    gap: Option<String>,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<VariableType>, Option<String>) {
    let Subject { model, sources, meter } = subject;
    let mut types = infer(model, sources, meter);
    diagnostics.append(&mut types.diagnostics);
    let has_conflict = diagnostics.iter().any(Diagnostic::is_error);
    if let Some(halt) = types.halt {
        let reason = match halt {
            Halt::Stopped(stop) => spending::reason(stop, request),
            Halt::TooLong => "the spec is too large for type inference".into(),
        };
        // Without an error, the report would say that there is no conflict.
        diagnostics.extend((!has_conflict).then(|| Diagnostic::error(Phase::Evaluation, "no-answer", None, &reason)));
        return (Vec::new(), Some(reason));
    }
    let (found, reason) = match gap {
        Some(gap) => (Vec::new(), Some(gap)),
        // Domains rest on a sample of the states, which an evaluation error cuts short.
        None if has_conflict => (Vec::new(), Some("the types have a conflict".into())),
        None => domains(subject, request).map_or_else(|reason| (Vec::new(), Some(reason)), |found| (found, None)),
    };
    let mut found = found.into_iter();
    let variables = (0..).map(VarId).zip(&model.spec.variables).map(|(id, variable)| VariableType {
        name: variable.name.clone(),
        location: location(sources, variable.span),
        text: types.variable(&model.spec, id).to_string(),
        domain: found.next(),
    });
    (variables.collect(), reason)
}

#[derive(Default)]
pub(super) struct Loaded {
    pub sources: Sources,
    diagnostics: Vec<Diagnostic>,
    pub model: Option<Model>,
    /// Why the model is missing, or has no formulas.
    gap: Option<String>,
}

/// If only the configuration is at fault, the spec is read again with no more of it than its constants.
pub(super) fn read(request: &CheckRequest, host: &dyn Host) -> Loaded {
    let mut whole = Loaded::default();
    whole.model = load(host, &mut whole.sources, &input(request), &mut whole.diagnostics);
    let errors = || whole.diagnostics.iter().filter(|it| it.is_error());
    let Some(first) = errors().next() else { return whole };
    whole.gap = Some(first.message.clone());
    if errors().all(|error| error.phase == Phase::Config && GAPS.contains(&error.code)) {
        let mut part = Loaded { gap: whole.gap.clone(), ..Loaded::default() };
        let found = load_queries(host, &mut part.sources, &input(request), &[], &mut part.diagnostics);
        part.model = found.map(|(model, _)| model);
        return part;
    }
    whole
}

fn domains(subject: Subject, request: &CheckRequest) -> Result<Vec<Domain>, String> {
    let Subject { model, sources, .. } = subject;
    if model.behavior.is_none() {
        return Err("the configuration names no behaviour".into());
    } else if let Some(expr) = effect(model, sources) {
        return Err(format!("{} depends on the run, or acts outside it", quote(sources, model.spec[expr].span)));
    }
    let domains =
        Domains::infer(subject).map_err(|failure| failed(subject, request, failure).reason.unwrap_or_default())?;
    describe(subject, &domains).ok_or_else(|| "the domains cannot be written down within the limits".into())
}
