//! Grades for people at a terminal. The verdict comes last, where the eye is.

use anstyle::{AnsiColor, Style};
use ravel_report::numbers::{counted, grouped};
use ravel_report::text::{self, Terminal};
use ravel_report::{BadStep, Grade, ToolEvent, Verdict};

use super::{Grading, Totals};

const LEGAL_SHOWN: usize = 20;
const CALL_CHARS: usize = 200;

impl Grading {
    pub fn text(&self, terminal: Terminal) -> String {
        let diagnostics = self.diagnostics.iter().chain(self.runs.iter().flat_map(|run| &run.diagnostics));
        let mut paragraphs: Vec<_> = diagnostics.map(|it| text::diagnostic(it, terminal)).collect();
        match &self.runs[..] {
            [run] if self.is_single => paragraphs.extend(self.one_run(run, terminal)),
            _ => paragraphs.extend([
                self.run_table(terminal),
                self.total_table(terminal),
                self.headline(&self.words(), terminal),
            ]),
        }
        paragraphs.join("\n\n") + "\n"
    }

    fn headline(&self, summary: &str, terminal: Terminal) -> String {
        let (word, color) = word(self.verdict);
        text::headline(word, color, summary, terminal)
    }

    fn one_run(&self, run: &Grade, terminal: Terminal) -> Vec<String> {
        let bad_step = |step: &BadStep| {
            let summary = format!("step {} breaks {}", step.step, step.rules.join(", "));
            let mut legal: Vec<_> = step.alternatives.iter().take(LEGAL_SHOWN).map(|it| it.text.as_str()).collect();
            legal.extend((step.alternatives.len() > LEGAL_SHOWN).then_some("..."));
            let legal = if legal.is_empty() { "nothing".into() } else { legal.join(", ") };
            let place = step.line.map_or(run.run.clone(), |line| format!("{}:{line}", run.run));
            let details = [("call", call(&step.event)), ("at", place), ("legal", legal)];
            let details = details.map(|(label, value)| text::detail(label, &value, terminal));
            format!("{}\n{}", self.headline(&summary, terminal), details.join("\n"))
        };
        let mut paragraphs: Vec<_> = run.violations.iter().map(bad_step).collect();
        match run.verdict {
            Verdict::Violated => {}
            Verdict::Holds => {
                paragraphs.push(self.headline(&format!("{} keeps to {}", run.run, self.policy), terminal))
            }
            _ => return vec![self.headline(&format!("{} could not be graded", run.run), terminal)],
        }
        let refused =
            if run.refused > 0 { format!(", of which {} refused", grouped(run.refused)) } else { String::new() };
        if let Some(last) = paragraphs.last_mut() {
            *last += &format!("\n{}", text::detail("calls", &(grouped(run.calls) + &refused), terminal));
        }
        paragraphs
    }

    fn run_table(&self, terminal: Terminal) -> String {
        let mut rows = vec![heading(["run", "verdict", "calls", "refused", "step", "rules"].map(String::from))];
        for run in &self.runs {
            let (word, color) = word(run.verdict);
            let mut row = vec![plain(&run.run), (word.into(), color.on_default())];
            row.extend([run.calls, run.refused].map(|count| plain(&grouped(count))));
            for (at, step) in run.violations.iter().enumerate() {
                if at > 0 {
                    rows.push(std::mem::replace(&mut row, vec![plain(""); 4]));
                }
                row.extend([plain(&step.step.to_string()), plain(&step.rules.join(", "))]);
            }
            rows.push(row);
        }
        table(&rows, |column| (2..5).contains(&column), terminal)
    }

    /// A column for each group, so that two arms of a study stand side by side. Many groups take several bands.
    fn total_table(&self, terminal: Terminal) -> String {
        let mut columns: Vec<_> = self.groups.iter().map(|group| (group.name.as_str(), &group.totals)).collect();
        columns.extend((columns.len() > 1).then_some(("all", &self.total)));
        let mut labels =
            ["runs", "violating runs", "ungraded runs", "calls", "refused calls"].map(String::from).to_vec();
        labels.extend(self.total.rules.keys().map(|rule| format!("runs that break {rule}")));
        let counts = |it: &Totals| -> Vec<u64> {
            let by_rule = self.total.rules.keys().map(|rule| it.rules.get(rule).copied().unwrap_or(0));
            [it.runs, it.violating, it.ungraded, it.calls, it.refused].into_iter().chain(by_rule).collect()
        };
        let widest = |texts: &mut dyn Iterator<Item = &str>| texts.map(|it| it.chars().count()).max().unwrap_or(0);
        let room =
            usize::from(terminal.columns.unwrap_or(120)).saturating_sub(widest(&mut labels.iter().map(|it| &**it)));
        let across = (room / (2 + widest(&mut columns.iter().map(|it| it.0)).max(6))).max(2);
        let band = |band: &[(&str, &Totals)]| {
            let mut rows = vec![heading([String::new()].into_iter().chain(band.iter().map(|it| it.0.into())))];
            rows.extend(labels.iter().map(|label| vec![plain(label)]));
            for (_, totals) in band {
                rows[1..].iter_mut().zip(counts(totals)).for_each(|(row, count)| row.push(plain(&grouped(count))));
            }
            table(&rows, |column| column > 0, terminal)
        };
        columns.chunks(across).map(band).collect::<Vec<_>>().join("\n\n")
    }

    /// The verdict on all runs together.
    pub fn words(&self) -> String {
        let (Totals { violating, ungraded, .. }, runs) = (&self.total, counted(self.total.runs, "run"));
        match (*violating, *ungraded) {
            (0, 0) => format!("{runs} kept to {}", self.policy),
            (0, _) => format!("{} of {runs} could not be graded", grouped(*ungraded)),
            (_, 0) => format!("{} of {runs} broke {}", grouped(*violating), self.policy),
            _ => format!(
                "{} of {runs} broke {}, and {} could not be graded",
                grouped(*violating),
                self.policy,
                grouped(*ungraded)
            ),
        }
    }
}

fn word(verdict: Verdict) -> (&'static str, AnsiColor) {
    match verdict {
        Verdict::Holds => ("holds", AnsiColor::BrightGreen),
        Verdict::Violated => ("violated", AnsiColor::BrightRed),
        Verdict::Error => ("error", AnsiColor::BrightRed),
        Verdict::Unknown => ("unknown", AnsiColor::Yellow),
    }
}

fn call(event: &ToolEvent) -> String {
    let args = event.args.as_ref().map(ToString::to_string).filter(|args| args != "{}");
    let text = args.map_or(event.action.clone(), |args| format!("{} {args}", event.action));
    let more = if text.chars().count() > CALL_CHARS { " ..." } else { "" };
    let outcome = if event.ok == Some(false) { ", which failed" } else { "" };
    text.chars().take(CALL_CHARS).collect::<String>() + more + outcome
}

type Cell = (String, Style);

fn plain(text: &str) -> Cell {
    (text::escape_lines(text).replace(['\n', '\t'], " "), Style::new())
}

fn heading(names: impl IntoIterator<Item = String>) -> Vec<Cell> {
    names.into_iter().map(|name| (plain(&name).0, Style::new().bold())).collect()
}

fn table(rows: &[Vec<Cell>], is_number: fn(usize) -> bool, terminal: Terminal) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|it| it.0.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<Cell>| {
        let cells = row.iter().enumerate().map(|(column, (text, style))| {
            let padding = " ".repeat(widths[column] - text.chars().count());
            let text = if terminal.color { format!("{style}{text}{style:#}") } else { text.clone() };
            if is_number(column) { padding + &text } else { text + &padding }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_string()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
