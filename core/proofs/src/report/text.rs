//! The report for people. The verdict comes last, where the eye is when the command ends.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};
use ravel_report::numbers::{counted, duration, grouped};
use ravel_report::text::{Terminal, detail, diagnostic, headline, value};
use ravel_report::{Diagnostic, Phase, Severity, Verdict};

use super::{Counts, Leaf, LeafKind, Report, Statement, Status, Theorem};

/// The most steps that are shown with their source. Each of the rest gets a line.
const SNIPPETS: usize = 20;

/// The most unproved lemmas that a row of the table names.
const LEMMAS: usize = 4;

impl Leaf {
    /// What is wrong with it, unless it is proved.
    pub fn diagnostic(&self) -> Option<Diagnostic> {
        let (severity, code, is) = match self.status {
            Status::Proved => return None,
            Status::Failed => (Severity::Error, "step-failed", "fails"),
            Status::Undecided => (Severity::Warning, "step-undecided", "is undecided"),
            Status::Omitted => (Severity::Warning, "step-omitted", "is not proved"),
        };
        let mut message = format!("{} {is}: {}", self.title(), self.reason.as_deref().unwrap_or_default());
        for binding in self.counterexample.iter().flat_map(|it| &it.values) {
            message += &format!("\n{} = {}", binding.name, binding.value);
        }
        if let Some(part) = self.counterexample.as_ref().and_then(|it| it.false_part.as_ref()) {
            message += &format!("\nFalse here: {part}");
        }
        let (location, hint) = (Some(self.location.clone()), self.hint.clone());
        Some(Diagnostic {
            severity,
            phase: Phase::Semantic,
            code: code.into(),
            location,
            message,
            hint,
            notes: Vec::new(),
        })
    }

    fn title(&self) -> String {
        match (&*self.step, &self.theorem) {
            ("", Some(theorem)) => theorem.clone(),
            ("", None) if self.kind == LeafKind::Side => "this".into(),
            ("", None) => "this theorem".into(),
            (step, Some(theorem)) => format!("step {step} of {theorem}"),
            (step, None) => format!("step {step}"),
        }
    }
}

impl Report {
    /// The leaves that are not proved, but for those that one obstacle accounts for.
    pub fn open_leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.leaves.iter().filter(|leaf| leaf.status != Status::Proved && leaf.reason != self.obstacle)
    }
}

pub fn text(report: &Report, terminal: Terminal) -> String {
    let mut paragraphs: Vec<_> = report.diagnostics.iter().map(|it| diagnostic(it, terminal)).collect();
    let mut open: Vec<_> = report.open_leaves().collect();
    open.sort_by_key(|leaf| (leaf.status != Status::Failed, leaf.status));
    let (shown, rest) = open.split_at(open.len().min(SNIPPETS));
    paragraphs.extend(shown.iter().filter_map(|leaf| Some(diagnostic(&leaf.diagnostic()?, terminal))));
    paragraphs.push(lines(rest.iter().copied(), terminal));
    paragraphs.push(table(&report.theorems, terminal));
    paragraphs.push(verdict(report, terminal));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n") + "\n"
}

/// Every leaf on a line, as a paragraph to go before the rest.
pub fn steps(report: &Report, terminal: Terminal) -> String {
    if report.leaves.is_empty() { String::new() } else { lines(report.leaves.iter(), terminal) + "\n\n" }
}

fn lines<'a>(leaves: impl Iterator<Item = &'a Leaf>, terminal: Terminal) -> String {
    let line = |leaf: &Leaf| {
        let place = format!("{}:{}:{}  {}", leaf.location.file, leaf.location.line, leaf.location.column, leaf.title());
        format!("{}  {}", status(leaf.status, terminal), value(&place, None))
    };
    leaves.map(line).collect::<Vec<_>>().join("\n")
}

fn status(status: Status, terminal: Terminal) -> String {
    let color = match status {
        Status::Proved => AnsiColor::BrightGreen,
        Status::Undecided | Status::Omitted => AnsiColor::Yellow,
        Status::Failed => AnsiColor::BrightRed,
    };
    paint(color.on_default(), &format!("{:9}", status.word()), terminal)
}

fn paint(style: Style, text: &str, terminal: Terminal) -> String {
    if terminal.color { format!("{style}{text}{style:#}") } else { text.into() }
}

fn table(theorems: &[Theorem], terminal: Terminal) -> String {
    let name = |theorem: &Theorem| value(theorem.statement.name.as_deref().unwrap_or("(no name)"), None);
    let Some(longest) = theorems.iter().map(|it| name(it).chars().count()).max() else { return String::new() };
    let width = longest.max("theorem".len());
    let heading = format!("{:>5}  {:width$}  {:9}  steps", "line", "theorem", "status");
    let mut rows = Vec::from([paint(Style::new().bold(), &heading, terminal)]);
    for theorem in theorems {
        let mut steps = counts(theorem.steps);
        if !theorem.unproved.is_empty() {
            let named: Vec<_> = theorem.unproved.iter().take(LEMMAS).map(label).collect();
            steps += &format!("; rests on the unproved {}", value(&named.join(", "), None));
            steps.extend(
                (theorem.unproved.len() > LEMMAS).then(|| format!(" and {} more", theorem.unproved.len() - LEMMAS)),
            );
        }
        let (line, status) = (theorem.statement.location.line, status(theorem.status, terminal));
        rows.push(format!("{line:>5}  {:width$}  {status}  {steps}", name(theorem)));
    }
    rows.join("\n")
}

fn label(statement: &Statement) -> String {
    let file = statement.location.file.rsplit('/').next().unwrap_or_default();
    statement.name.clone().unwrap_or_else(|| format!("{file}:{}", statement.location.line))
}

fn counts(steps: Counts) -> String {
    let all = [
        (steps.proved, "proved"),
        (steps.failed, "failed"),
        (steps.undecided, "undecided"),
        (steps.omitted, "omitted"),
    ];
    let some = all.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{} {word}", grouped(*count)));
    some.collect::<Vec<_>>().join(", ")
}

/// The line that gives the verdict.
pub fn summary(report: &Report, terminal: Terminal) -> String {
    let (word, color, words) = match report.verdict {
        Verdict::Holds => {
            let is_stale = report.diagnostics.iter().any(|it| it.code == "stale-translation");
            let stale = if is_stale { "; about a STALE PlusCal translation, not the algorithm" } else { "" };
            (
                "holds",
                AnsiColor::BrightGreen,
                format!("{} proved{stale}", counted(report.theorems.len() as u64, "theorem")),
            )
        }
        Verdict::Violated => {
            ("violated", AnsiColor::BrightRed, format!("{} failed", counted(report.stats.steps.failed, "step")))
        }
        Verdict::Unknown => ("unknown", AnsiColor::Yellow, report.reason.clone().unwrap_or_default()),
        Verdict::Error => {
            let errors = report.diagnostics.iter().filter(|it| it.severity == Severity::Error).count();
            ("error", AnsiColor::BrightRed, format!("no verdict, because of {}", counted(errors as u64, "error")))
        }
    };
    headline(word, color, &words, terminal)
}

fn verdict(report: &Report, terminal: Terminal) -> String {
    let used = |list: fn(&Theorem) -> &Vec<Statement>| {
        let labels: BTreeSet<_> = report.theorems.iter().flat_map(list).map(label).collect();
        Vec::from_iter(labels).join(", ")
    };
    let mut prover = report.engine_version.as_ref().map(|it| format!("{} {it}", report.engine)).unwrap_or_default();
    if report.stats.queries + report.stats.cached > 0 {
        prover +=
            &format!(": {}, {} from the cache", counted(report.stats.queries, "run"), grouped(report.stats.cached));
    }
    let details = [
        ("untried", report.obstacle.clone().filter(|_| report.obstacle != report.reason).unwrap_or_default()),
        ("steps", counts(report.stats.steps)),
        ("assumes", used(|it| &it.assumptions)),
        ("axioms", used(|it| &it.axioms)),
        ("library", used(|it| &it.library)),
        ("prover", prover),
        ("time", if report.leaves.is_empty() { String::new() } else { duration(report.stats.seconds) }),
    ];
    let details = details.iter().filter(|(_, words)| !words.is_empty());
    details.fold(summary(report, terminal), |text, (label, words)| text + "\n" + &detail(label, words, terminal))
}
