//! Putting a finished search into a report.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_hardware::PropertyKind;
use ravel_report::numbers::{counted, grouped};
use ravel_report::{
    CheckRequest, DesignReport, Diagnostic, Export, Finding, Phase, PropertyReport, Report, Severity, Stats, Verdict,
    Violation, ViolationKind,
};

use super::search::{Counterexample, Outcome, Search};
use super::trace::itf;

/// What all the traces of a report may take together.
const TRACE_BYTES: u64 = 128 << 20;

pub fn report(search: &Search, request: &CheckRequest, stats: Stats) -> Report {
    let design = &search.loaded.design;
    let mut report = Report { verdict: Verdict::Holds, reason: None, ..Report::unknown("", stats) };
    let properties: Vec<_> =
        search.outcomes().map(|(at, outcome)| property(&design.properties()[at], outcome)).collect();
    let open = search.outcomes().find_map(|(_, outcome)| match outcome {
        Outcome::Open(reason) => Some(reason.clone().unwrap_or_else(|| "no method applies".into())),
        _ => None,
    });

    let found: Vec<_> = search.counterexamples().collect();
    let bytes = TRACE_BYTES.min(request.memory.unwrap_or(u64::MAX) / 4) / found.len().max(1) as u64;
    let mut findings = Vec::new();
    for &(at, counterexample) in &found {
        let export = request.export.filter(|_| findings.is_empty());
        findings.push(finding(search, at, counterexample, bytes, export, &mut report.diagnostics));
    }
    if !findings.is_empty() {
        let Finding { violation, trace } = findings.remove(0);
        report = Report { verdict: Verdict::Violated, violation: Some(violation), trace, further: findings, ..report };
        if let Some(reason) = open.filter(|_| request.keep_going) {
            report.diagnostics.push(warning("ended-early", format!("there may be further violations: {reason}"), None));
        }
    } else if open.is_some() {
        (report.verdict, report.reason) = (Verdict::Unknown, open);
    } else if properties.is_empty() {
        let hint = "add an assertion, or an output that is 1 when something is wrong";
        report.diagnostics.push(warning("no-property", "the design has no property to check".into(), Some(hint)));
    }

    let mut engines = properties.iter().filter(|it| it.verdict == report.verdict).filter_map(|it| it.engine.as_deref());
    report.engine = match engines.next() {
        Some(first) if report.verdict == Verdict::Violated || engines.all(|other| other == first) => first,
        None if properties.is_empty() => "none",
        _ => "portfolio",
    }
    .into();
    if request.deny_warnings && !report.diagnostics.is_empty() {
        report.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
        if report.violation.is_none() {
            (report.verdict, report.reason) = (Verdict::Error, None);
        }
    }
    report.scope.checked = properties.iter().map(|property| property.name.clone()).collect();
    let (declared, constraints) = (design.properties().len() as u32, design.constraints() as u32);
    Report { design: Some(DesignReport { properties, declared, constraints }), ..report }
}

fn property(property: &ravel_hardware::Property, outcome: &Outcome) -> PropertyReport {
    let (verdict, engine) = match outcome {
        Outcome::Open(_) => (Verdict::Unknown, None),
        Outcome::Holds { engine, .. } => (Verdict::Holds, Some(*engine)),
        Outcome::Violated { engine, .. } => (Verdict::Violated, Some(*engine)),
    };
    PropertyReport { id: property.label(), name: property.name.clone(), verdict, engine: engine.map(String::from) }
}

fn finding(
    search: &Search,
    at: usize,
    found: &Counterexample,
    bytes: u64,
    export: Option<Export>,
    warnings: &mut Vec<Diagnostic>,
) -> Finding {
    let design = &search.loaded.design;
    let (property, mut trace) = (&design.properties()[at], itf(&found.trace, bytes));
    if trace.vars.len() < found.trace.signals.len() {
        let (shown, all) = (grouped(trace.vars.len() as u64), counted(found.trace.signals.len() as u64, "signal"));
        let message = format!("the trace for {} is so large that the report has only {shown} of {all}", property.name);
        warnings.push(warning("trace-cut", message, Some("`--dump-trace FILE --trace-format vcd` writes all of it")));
    }
    trace.export = export.map(|export| match export {
        Export::Vcd => found.trace.vcd(),
        Export::Witness => design.write_witness(&found.run, at),
    });
    let violation = Violation {
        kind: if property.kind == PropertyKind::Bad { ViolationKind::Invariant } else { ViolationKind::Liveness },
        name: Some(property.name.clone()),
        message: None,
        location: None,
        hint: None,
        notes: Vec::new(),
    };
    Finding { violation, trace: Some(trace) }
}

fn warning(code: &str, message: String, hint: Option<&str>) -> Diagnostic {
    let (severity, phase, hint) = (Severity::Warning, Phase::Evaluation, hint.map(String::from));
    Diagnostic { severity, phase, code: code.into(), location: None, message, hint, notes: Vec::new() }
}
