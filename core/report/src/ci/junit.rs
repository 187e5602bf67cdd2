//! JUnit's XML. A case passes only if its formula is known to hold.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Ci, FileFindings, kind_name, violations};
use crate::text::{self, Terminal};
use crate::{Diagnostic, Location, Report, Severity, Verdict, ViolationKind};

const PLAIN: Terminal = Terminal { color: false, columns: None };
const NO_DEADLOCK: &str = "no deadlock";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Failure,
    Error,
    Skipped,
}

#[derive(Clone)]
struct Problem {
    outcome: Outcome,
    kind: String,
    message: String,
    details: String,
}

struct Case<'a> {
    name: String,
    place: Option<&'a Location>,
    problem: Option<Problem>,
}

pub fn of_report(report: &Report, ci: &Ci, seed: Option<u64>) -> String {
    let undecided = undecided(report, ci);
    let mut cases: Vec<_> = formulas(report)
        .into_iter()
        .map(|(name, holds)| Case { name, place: None, problem: undecided.clone().filter(|_| !holds) })
        .collect();
    for (violation, trace) in violations(report) {
        let name = match (violation.kind, &violation.name) {
            _ if report.net.is_some() => cases.first().map(|case| case.name.clone()).unwrap_or_default(),
            (ViolationKind::Deadlock, _) => NO_DEADLOCK.into(),
            (ViolationKind::Assertion, _) | (_, None) => kind_name(violation.kind).into(),
            (_, Some(name)) => name.clone(),
        };
        let problem = Problem {
            outcome: Outcome::Failure,
            kind: kind_name(violation.kind).into(),
            message: text::failure(report, violation, trace),
            details: text::counterexample(report, violation, trace, PLAIN),
        };
        let case = Case { name, place: violation.location.as_ref(), problem: Some(problem) };
        let has_failed = |known: &Case| known.problem.as_ref().is_some_and(|it| it.outcome == Outcome::Failure);
        match cases.iter_mut().find(|known| known.name == case.name && !has_failed(known)) {
            Some(known) => *known = case,
            None => cases.push(case),
        }
    }
    // A run without a verdict fails, whatever is known of its formulas.
    let has_error = cases.iter().any(|case| case.problem.as_ref().is_some_and(|it| it.outcome == Outcome::Error));
    if cases.is_empty() || matches!(report.verdict, Verdict::Error | Verdict::Unknown) && !has_error {
        let place = first_error(&report.diagnostics).and_then(|error| error.location.as_ref());
        cases.push(Case { name: "check".into(), place, problem: undecided });
    }
    let mut output = ci.summary.clone().unwrap_or_else(|| text::outcome(report, PLAIN));
    output.extend(seed.map(|seed| text::detail("seed", &format!("{seed}"), PLAIN) + "\n"));
    let name = if ci.subject.is_empty() { "ravel" } else { &ci.subject };
    suite(name, &cases, report.stats.seconds, &output)
}

/// The name of each, and whether it holds whatever the verdict.
fn formulas(report: &Report) -> Vec<(String, bool)> {
    if let Some(design) = &report.design {
        return design.properties.iter().map(|it| (it.name.clone(), it.verdict == Verdict::Holds)).collect();
    } else if let Some(net) = &report.net {
        return [(net.formula.clone().unwrap_or(NO_DEADLOCK.into()), false)].into();
    }
    let names = report.scope.checked.iter().cloned().chain(report.scope.deadlock.then(|| NO_DEADLOCK.into()));
    names.map(|name| (name, false)).collect()
}

/// What is wrong with each formula that has not been found violated.
fn undecided(report: &Report, ci: &Ci) -> Option<Problem> {
    let problem = |outcome, kind: &str, message: &str| {
        let whole = || ci.summary.clone().unwrap_or_else(|| text::report(report, PLAIN));
        let details = if outcome == Outcome::Error { whole() } else { String::new() };
        Some(Problem { outcome, kind: kind.into(), message: message.into(), details })
    };
    match (report.verdict, first_error(&report.diagnostics)) {
        (Verdict::Holds, _) => None,
        (Verdict::Violated, None) if ci.keep_going && went_on_to_the_end(report) => None,
        (Verdict::Violated, _) => problem(Outcome::Skipped, "", "not decided, since the check ended at a violation"),
        (Verdict::Error, Some(error)) => problem(Outcome::Error, &error.code, &error.message),
        (Verdict::Error | Verdict::Unknown, _) => {
            problem(Outcome::Error, "unknown", report.reason.as_deref().unwrap_or("there is no answer"))
        }
    }
}

/// After any other kind of violation, even `--continue` leaves formulas undecided.
fn went_on_to_the_end(report: &Report) -> bool {
    use ViolationKind::*;
    report.engine == "explicit"
        && (report.design.is_none() && report.net.is_none())
        && report.diagnostics.iter().all(|diagnostic| diagnostic.code != "ended-early")
        && violations(report).all(|(it, _)| matches!(it.kind, Invariant | ActionProperty | Liveness | Deadlock))
}

fn first_error(diagnostics: &[Diagnostic]) -> Option<&Diagnostic> {
    diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error)
}

pub fn of_findings(command: &str, files: &[FileFindings], warnings_fail: bool) -> String {
    let (mut cases, mut output) = (Vec::new(), String::new());
    for FileFindings { file, diagnostics } in files {
        let details: String = diagnostics.iter().map(|it| text::diagnostic(it, PLAIN) + "\n\n").collect();
        let error = first_error(diagnostics).map(|it| (Outcome::Error, it));
        let worst = error.or(diagnostics.first().filter(|_| warnings_fail).map(|it| (Outcome::Failure, it)));
        if worst.is_none() {
            output += &details;
        }
        cases.push(Case {
            name: file.clone(),
            place: worst.and_then(|(_, it)| it.location.as_ref()),
            problem: worst.map(|(outcome, it)| Problem {
                outcome,
                kind: it.code.clone(),
                message: it.message.clone(),
                details,
            }),
        });
    }
    suite(&format!("ravel {command}"), &cases, 0.0, &output)
}

fn suite(name: &str, cases: &[Case], seconds: f64, output: &str) -> String {
    let count = |outcome| cases.iter().flat_map(|case| &case.problem).filter(|it| it.outcome == outcome).count();
    let (failures, errors, skipped) = (count(Outcome::Failure), count(Outcome::Error), count(Outcome::Skipped));
    let (name, tests) = (attribute(name), cases.len());
    let counts = format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#);
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ravel\" {counts}>\n  \
         <testsuite name=\"{name}\" {counts} skipped=\"{skipped}\">\n"
    );
    for case in cases {
        xml += &format!(r#"    <testcase classname="{name}" name="{}""#, attribute(&case.name));
        xml.extend(case.place.map(|place| format!(r#" file="{}" line="{}""#, attribute(&place.file), place.line)));
        let Some(Problem { outcome, kind, message, details }) = &case.problem else {
            xml += "/>\n";
            continue;
        };
        let (kind, message, details) = (attribute(kind), attribute(message), content(details));
        let element = match outcome {
            Outcome::Failure => format!(r#"<failure type="{kind}" message="{message}">{details}</failure>"#),
            Outcome::Error => format!(r#"<error type="{kind}" message="{message}">{details}</error>"#),
            Outcome::Skipped => format!(r#"<skipped message="{message}"/>"#),
        };
        xml += &format!(">\n      {element}\n    </testcase>\n");
    }
    xml + &format!("    <system-out>{}</system-out>\n  </testsuite>\n</testsuites>\n", content(output))
}

/// XML has no way at all to write most control characters, U+FFFE or U+FFFF.
fn content(text: &str) -> String {
    let text = text::escape_lines(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn attribute(text: &str) -> String {
    content(text).replace('"', "&quot;").replace('\n', "&#10;").replace('\t', "&#9;")
}
