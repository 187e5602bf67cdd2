//! What `prove` says about a spec: the inductive invariant, and how the verdict was reached.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::Style;

use super::Terminal;
use super::escape::escape;
use super::verdict::what_holds as what_is_covered;
use crate::numbers::{counted, duration};
use crate::{DomainOrigin, ProofReport, Report, Scope, Verdict};

const DOMAINS_SHOWN: usize = 4;

/// The most characters of a domain that a line quotes.
const QUOTED: usize = 60;

/// A definition for the spec. The columns of `/\` and `\/` carry meaning, so all lines move alike and none is wrapped.
pub(super) fn invariant(report: &Report, terminal: Terminal) -> Option<String> {
    let text = report.proof.as_ref()?.invariant.as_ref()?;
    let heading = terminal.paint(Style::new().bold(), &format!("{} ==", name(text, &report.scope)));
    Some(text.lines().fold(heading, |lines, line| format!("{lines}\n  {}", escape(line))))
}

/// `Inv`, unless the spec is seen to have that name already.
fn name(invariant: &str, scope: &Scope) -> String {
    let words = invariant.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let taken: Vec<&str> =
        words.chain(scope.checked.iter().map(String::as_str)).filter(|word| word.starts_with("In")).collect();
    let mut name = String::from("Inv");
    for attempt in 1.. {
        if !taken.contains(&name.as_str()) {
            break;
        }
        name = if attempt == 1 { "IndInv".into() } else { format!("IndInv{attempt}") };
    }
    name
}

pub(super) fn what_holds(report: &Report, proof: &ProofReport) -> String {
    // The invariant is about all states, so neither a view nor symmetry narrows the claim.
    let covered = what_is_covered(&Scope { view: None, symmetry: None, ..report.scope.clone() });
    format!("{covered}{}; proved by {}, certificate checked", within(&proof.constraints), report.engine)
}

/// For the line of a verdict. No state was counted, so the constraints are named instead.
pub(super) fn within(constraints: &[String]) -> String {
    match constraints {
        [] => String::new(),
        [only] => format!("; within constraint {only}"),
        all => format!("; within constraints {}", all.join(", ")),
    }
}

pub(super) fn details(report: &Report, proof: &ProofReport) -> Vec<(&'static str, String)> {
    let mut details = Vec::new();
    match report.verdict {
        Verdict::Error if report.trace.is_none() => return details,
        Verdict::Holds => {
            let sentence =
                |text: &String| format!("{}, above, is inductive and implies all this", name(text, &report.scope));
            details.extend(proof.invariant.as_ref().map(|text| ("invariant", sentence(text))));
            details.extend(assumed(proof));
        }
        Verdict::Unknown => details.extend(searched(report, proof)),
        _ if report.engine == "none" => {}
        _ => details.push(("engine", report.engine.clone())),
    }
    if proof.gates > 0 {
        details.push(("encoding", format!("{} a state, {}", counted(proof.bits, "bit"), counted(proof.gates, "gate"))));
    }
    details.push(("time", duration(report.stats.seconds)));
    details
}

fn searched(report: &Report, proof: &ProofReport) -> Option<(&'static str, String)> {
    // The depth counts states, so a run has one step less.
    let steps = report.stats.depth.checked_sub(1)?;
    match proof.depth {
        Some(bound) if steps >= bound => {
            Some(("depth", "nothing found, and nothing proved; leave out --depth for a proof".into()))
        }
        _ => Some(("searched", format!("all runs of up to {}", counted(steps, "step")))),
    }
}

fn assumed(proof: &ProofReport) -> Vec<(&'static str, String)> {
    let all: Vec<_> = proof.domains.iter().filter(|domain| domain.origin == DomainOrigin::Assumed).collect();
    let mut lines = Vec::new();
    for domain in all.iter().take(DOMAINS_SHOWN) {
        let set = domain.set.split_whitespace().collect::<Vec<_>>().join(" ");
        let more = if set.chars().count() > QUOTED { " ..." } else { "" };
        let set: String = set.chars().take(QUOTED).collect();
        lines.push(format!("{} \\in {set}{more}, which was proved too", domain.variable));
    }
    if let hidden @ 1.. = all.len().saturating_sub(DOMAINS_SHOWN) {
        lines.push(format!("and {hidden} more, which `--output json` lists"));
    }
    lines.into_iter().enumerate().map(|(at, line)| (if at == 0 { "assumed" } else { "" }, line)).collect()
}
