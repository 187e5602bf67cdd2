//! What `typecheck` found: each variable's type and domain, and the conflicts.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use anstyle::{AnsiColor, Style};

use super::escape::escape;
use super::verdict::headline;
use super::wrap::wrap;
use super::{Terminal, detail, diagnostics};
use crate::numbers::counted;
use crate::{DomainOrigin, Severity, TypeReport, VariableType};

const HEADINGS: [&str; 4] = ["variable", "type", "domain", "origin"];

/// Each variable's type and domain, and any conflicts.
pub fn types(report: &TypeReport, terminal: Terminal) -> String {
    if report.is_unanswered() {
        return headline("unknown", AnsiColor::Yellow, report.reason.as_deref().unwrap_or_default(), terminal) + "\n";
    }
    let mut paragraphs: Vec<String> = diagnostics(&report.diagnostics, Severity::Warning, terminal).collect();
    if !report.variables.is_empty() {
        let rows: Vec<_> = report.variables.iter().map(row).collect();
        paragraphs.push(table(&rows, terminal).unwrap_or_else(|| blocks(&rows, terminal)));
    }
    paragraphs.extend(diagnostics(&report.diagnostics, Severity::Error, terminal));
    paragraphs.push(summary(report, terminal));
    paragraphs.join("\n\n") + "\n"
}

/// As `HEADINGS`. Without a domain, the last two are empty.
fn row(variable: &VariableType) -> [String; 4] {
    let one_line = |text: &str| escape(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "));
    let (set, origin) = variable.domain.as_ref().map_or_else(Default::default, |domain| {
        let origin = match (domain.origin, &domain.location) {
            (DomainOrigin::Declared, Some(at)) => {
                format!("declared at {}:{}", at.file.rsplit(['/', '\\']).next().unwrap_or_default(), at.line)
            }
            (DomainOrigin::Declared, None) => "declared".into(),
            (DomainOrigin::Closed, _) => "closed".into(),
            (DomainOrigin::Assumed, _) => "assumed".into(),
        };
        (one_line(&domain.set), escape(&origin))
    });
    [escape(&variable.name), one_line(&variable.text), set, origin]
}

/// Nothing if it would be wider than the terminal.
fn table(rows: &[[String; 4]], terminal: Terminal) -> Option<String> {
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().filter(|&width| width > 0);
    let widths: Vec<_> = (0..HEADINGS.len()).map_while(|at| Some(widest(at)?.max(HEADINGS[at].len()))).collect();
    if widths.iter().map(|width| width + 2).sum::<usize>() > terminal.width() + 2 {
        return None;
    }
    let line = |cells: [&str; 4]| {
        let line: String = cells.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        String::from(line.trim_end())
    };
    let heading = terminal.paint(Style::new().bold(), &line(HEADINGS));
    Some(rows.iter().fold(heading, |text, row| text + "\n" + &line(row.each_ref().map(String::as_str))))
}

/// Each variable with its cells below it.
fn blocks(rows: &[[String; 4]], terminal: Terminal) -> String {
    let mut lines = Vec::new();
    for row in rows {
        lines.push(terminal.paint(Style::new().bold(), &row[0]));
        for (heading, cell) in HEADINGS.iter().zip(row).skip(1).filter(|(_, cell)| !cell.is_empty()) {
            let label = format!("  {heading:7} ");
            let text = wrap(&label, cell, label.len(), terminal.width());
            lines.push(terminal.paint(Style::new().dimmed(), &label) + text.get(label.len()..).unwrap_or_default());
        }
    }
    lines.join("\n")
}

fn summary(report: &TypeReport, terminal: Terminal) -> String {
    let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    if errors > 0 {
        let outcome = if report.variables.is_empty() { "no types" } else { "not well typed" };
        let summary = format!("{outcome}, because of {}", counted(errors as u64, "error"));
        return headline("error", AnsiColor::BrightRed, &summary, terminal);
    }
    let summary = counted(report.variables.len() as u64, "variable") + ", and no conflict";
    let mut lines = Vec::from([headline("well typed", AnsiColor::BrightGreen, &summary, terminal)]);
    let occurs = |origin| report.variables.iter().flat_map(|it| &it.domain).any(|domain| domain.origin == origin);
    if occurs(DomainOrigin::Closed) {
        lines.push(detail("closed", "has all that the initial predicate and the actions can assign", terminal));
    }
    if occurs(DomainOrigin::Assumed) {
        lines.push(detail("assumed", "has the values that were seen; `ravel prove` proves or widens it", terminal));
    }
    lines.extend(report.reason.as_ref().map(|reason| detail("domains", reason, terminal)));
    lines.join("\n")
}
