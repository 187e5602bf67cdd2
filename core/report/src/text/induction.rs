//! What `induct` found: the table, the first counterexample, and what is left to do.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::AnsiColor;

use super::table::{label, table};
use super::verdict::{caveats, constants, headline, list};
use super::{Terminal, detail, diagnostics, proof, snippet, trace};
use crate::numbers::{counted, duration, grouped};
use crate::{Cell, InductionReport, Inductive, Severity};

const CONJUNCTS_SHOWN: usize = 8;
const NAMES_SHOWN: usize = 4;
const LONGEST_LABEL: usize = 32;

/// The induction table, a counterexample and the answer.
pub fn induction(report: &InductionReport, terminal: Terminal) -> String {
    let mut paragraphs: Vec<String> = diagnostics(&report.diagnostics, Severity::Warning, terminal).collect();
    paragraphs.extend(table(report, terminal));
    paragraphs.extend(report.counterexamples.iter().take(1).flat_map(|first| trace::states(&first.trace, terminal)));
    paragraphs.extend(diagnostics(&report.diagnostics, Severity::Error, terminal));
    let mut lines = Vec::from([answer(report, terminal)]);
    if report.inductive != Inductive::Yes {
        lines.extend(list("left", left(report), terminal));
        lines.extend(list("goals", goals(report), terminal));
        if !report.scope.constants.is_empty() {
            lines.push(detail("constants", &constants(&report.scope), terminal));
        }
    }
    if report.inductive == Inductive::No {
        lines.extend(hint(report).map(|hint| detail("hint", hint, terminal)));
    }
    if report.inductive != Inductive::Error {
        lines.push(detail("time", &duration(report.seconds), terminal));
    }
    paragraphs.push(lines.join("\n"));
    paragraphs.join("\n\n") + "\n"
}

fn cells(report: &InductionReport) -> impl Iterator<Item = &Cell> {
    report.conjuncts.iter().flat_map(|conjunct| &conjunct.cells)
}

fn answer(report: &InductionReport, terminal: Terminal) -> String {
    let caveats = caveats(&report.scope);
    let line = |word, color, summary: &str| headline(word, color, &format!("{summary}{caveats}"), terminal);
    match report.inductive {
        Inductive::Yes => {
            let goals: Vec<&str> = report.goals.iter().map(|goal| goal.name.as_str()).collect();
            let mut summary =
                if goals.is_empty() { "there is no goal".into() } else { format!("it implies {}", goals.join(", ")) };
            if !report.scope.constants.is_empty() {
                summary += &format!("; for {}", constants(&report.scope));
            }
            line("inductive", AnsiColor::BrightGreen, &(summary + &proof::within(&report.constraints)))
        }
        Inductive::No => {
            let word =
                if cells(report).any(|cell| cell.counterexample.is_some()) { "not inductive" } else { "too weak" };
            let first = report.counterexamples.first();
            let summary = first.map_or("there is a counterexample".into(), |first| clause(&first.summary));
            let location = first.and_then(|first| first.location.as_ref());
            snippet::failure(word, &format!("{summary}{caveats}"), location, terminal)
        }
        Inductive::Error => {
            let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
            let summary = format!("no answer, because of {}", counted(errors.count() as u64, "error"));
            line("error", AnsiColor::BrightRed, &summary)
        }
        Inductive::Unknown => {
            line("unknown", AnsiColor::Yellow, report.reason.as_deref().unwrap_or("there is no answer"))
        }
    }
}

/// A sentence, to follow a colon. A name at its start keeps its case.
fn clause(sentence: &str) -> String {
    let mut clause = String::from(sentence.strip_suffix('.').unwrap_or(sentence));
    if ["The ", "An ", "After ", "In ", "At "].iter().any(|word| clause.starts_with(word)) {
        clause[..1].make_ascii_lowercase();
    }
    clause
}

/// How many of the table's obligations are not met, and the actions that break each conjunct.
fn left(report: &InductionReport) -> Vec<String> {
    let count = |test: fn(&&Cell) -> bool| cells(report).filter(test).count() as u64;
    let (all, unmet, broken) = (count(|_| true), count(|it| !it.met), count(|it| it.counterexample.is_some()));
    if unmet == 0 {
        return Vec::new();
    }
    let open = if unmet > broken { format!(", of which {} open", grouped(unmet - broken)) } else { String::new() };
    let mut lines = Vec::from([format!("{} of {}{open}", grouped(unmet), counted(all, "obligation"))]);
    let mut hidden = 0;
    for conjunct in &report.conjuncts {
        let breaking = report.actions.iter().zip(&conjunct.cells).filter(|(_, cell)| cell.counterexample.is_some());
        match breaking.map(|(action, _)| action.name.as_str()).collect::<Vec<_>>() {
            names if names.is_empty() => {}
            _ if lines.len() > CONJUNCTS_SHOWN => hidden += 1,
            names => lines.push(format!("{} is broken by {}", label(conjunct, LONGEST_LABEL), some(&names))),
        }
    }
    lines.extend((hidden > 0).then(|| format!("and {}, marked above", counted(hidden, "more conjunct"))));
    lines
}

fn some(names: &[&str]) -> String {
    match names.len() {
        ..=NAMES_SHOWN => names.join(", "),
        all => format!("{} and {} more", names[..NAMES_SHOWN - 1].join(", "), all - NAMES_SHOWN + 1),
    }
}

fn goals(report: &InductionReport) -> Vec<String> {
    let group = |words: &str, test: fn(Cell) -> bool| {
        let names: Vec<_> = report.goals.iter().filter(|goal| test(goal.cell)).map(|goal| &*goal.name).collect();
        (!names.is_empty()).then(|| format!("{words}: {}", names.join(", ")))
    };
    let groups = [
        group("not implied", |cell| cell.counterexample.is_some()),
        group("open", |cell| !cell.met && cell.counterexample.is_none()),
        group("implied", |cell| cell.met),
    ];
    groups.into_iter().flatten().collect()
}

/// An initial state is reachable, so only another one can be blamed on a missing conjunct.
fn hint(report: &InductionReport) -> Option<&'static str> {
    report.counterexamples.first()?;
    let mut obligations = report.conjuncts.iter().flat_map(|conjunct| report.actions.iter().zip(&conjunct.cells));
    Some(match obligations.any(|(action, cell)| action.initial && cell.counterexample == Some(0)) {
        true => "state 1 is initial, so weaken the conjunct or mend the spec",
        false => "if state 1 is not reachable, add a conjunct that rules it out",
    })
}
