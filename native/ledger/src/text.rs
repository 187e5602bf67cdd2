//! The reports as text. Every line is escaped whole, as ids and authors are a stranger's text too.

use ravel_ledger::{Action, Aggregate, Conclusion, Entry, Event, Findings, Impact, Ledger, Undone, View, Withdrawal};
use ravel_report::text::escape_lines;

/// How many ids or entries a list names before it only counts the rest.
const LISTED: usize = 100;
/// How many characters of a text a list shows.
const EXCERPT: usize = 80;

fn line(text: String) -> String {
    escape_lines(&text.replace('\n', "␊")) + "\n"
}

fn excerpt(text: &str) -> String {
    let mut characters = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let mut excerpt: String = characters.by_ref().take(EXCERPT).collect();
    excerpt.extend(characters.next().map(|_| '…'));
    excerpt
}

fn list(ids: impl ExactSizeIterator<Item: AsRef<str>>) -> String {
    let rest = ids.len().saturating_sub(LISTED);
    let list = ids.take(LISTED).map(|id| id.as_ref().to_owned()).collect::<Vec<_>>().join(", ");
    match rest {
        0 if list.is_empty() => "nothing".into(),
        0 => list,
        _ => format!("{list} and {rest} more"),
    }
}

fn entry(entry: &Entry) -> String {
    let (id, status, kind) = (entry.id(), entry.status().name(), entry.kind().name());
    let mut text = format!("{id:<6} {status:<10} {kind:<12} {}: {}", entry.author(), excerpt(&entry.text()));
    if !entry.citations().is_empty() {
        text += &format!(" [cites {}]", list(entry.citations().iter()));
    }
    line(text)
}

fn event(event: &Event) -> String {
    let mut text = format!("{} {} {} {}", event.id, event.time, event.author, event.summary());
    text.extend((!event.standing && event.action != Action::Undo).then_some(" (undone)"));
    text.extend(event.reason.iter().flat_map(|reason| [": ", reason]));
    text
}

pub fn entries(ledger: &Ledger, active_only: bool) -> String {
    let lines: String = ledger.entries().filter(|entry| !active_only || entry.is_active()).map(entry).collect();
    lines + &format!("entries: {}, active: {}\n", ledger.entries().count(), ledger.active().count())
}

pub fn history(ledger: &Ledger) -> String {
    match ledger.history() {
        [] => "no retraction or replacement is recorded\n".into(),
        events => events.iter().map(event).map(line).collect(),
    }
}

pub fn impact(ledger: &Ledger, impact: &Impact) -> String {
    let node = &impact.entry;
    let mut lines = vec![format!("{}: {} by {}, {}", node.id, node.kind.name(), node.author, node.status.name())];
    lines.extend(node.text.lines().map(|text| format!("  | {text}")));
    let mut detail = |name: &str, value: String| lines.push(format!("  {name:<11} {value}"));
    if let Some(cause) = ledger.history().iter().find(|event| Some(&event.id) == node.withdrawn_in.as_ref()) {
        detail("withdrawn", event(cause));
    }
    if !node.meta.is_empty() {
        detail("meta", serde_json::Value::from(node.meta.clone()).to_string());
    }
    detail("cites", list(node.citations.iter()));
    detail("rests on", list(impact.rests_on.iter()));
    detail("supports", list(impact.closure.iter()));
    if impact.conclusion != impact.conclusion_without {
        detail("conclusion", format!("{}; without it, {}", impact.conclusion.name(), impact.conclusion_without.name()));
    }
    lines.into_iter().map(line).collect()
}

pub fn withdrawal(ledger: &Ledger, done: &Withdrawal) -> String {
    let what = match &done.with {
        Some(with) => format!("superseded {} with {with}", done.entry),
        None => format!("retracted {}", done.entry),
    };
    let mut text = line(format!("{what} -> closure {} entries", done.closure.len()));
    text.extend(done.closure.iter().take(LISTED).filter_map(|id| ledger.get(id)).map(|it| format!("  {}", entry(it))));
    if done.closure.len() > LISTED {
        text += &format!("  and {} more\n", done.closure.len() - LISTED);
    }
    text + &match &done.event {
        Some(event) => format!("recorded as {event}; `ravel ledger undo` takes it back\n"),
        None => "that had been done already\n".into(),
    }
}

pub fn undone(done: &Undone) -> String {
    let headline = format!("undid {} on {} -> restored {} entries", done.undone, done.entry, done.restored.len());
    let groups = [("restored", &done.restored), ("still withdrawn", &done.kept), ("now withdrawn", &done.withdrawn)];
    let groups = groups.into_iter().filter(|(_, ids)| !ids.is_empty());
    [headline]
        .into_iter()
        .chain(groups.map(|(name, ids)| format!("  {name}: {}", list(ids.iter()))))
        .map(line)
        .collect()
}

pub fn aggregate(it: &Aggregate) -> String {
    let why = match it.conclusion {
        Conclusion::NoEvidence => format!("the stage {} has no active decision", it.stage),
        Conclusion::Changed => format!("overturned by {}", list(it.overturn.iter())),
        Conclusion::Indeterminate if it.unclassified.is_empty() => "decisions may be missing".into(),
        Conclusion::Indeterminate => format!("no verdict can be read in {}", list(it.unclassified.iter())),
        Conclusion::Maintained if it.conditional.is_empty() => "no decision overturns it".into(),
        Conclusion::Maintained => format!("under the conditions in {}", list(it.conditional.iter())),
    };
    let rulings = it
        .records
        .iter()
        .map(|it| format!("  {:<6} {:<12} {}: {}", it.id, it.class.name(), it.author, excerpt(&it.text)));
    let open = it.open.iter().map(|why| format!("  open: {why}"));
    [format!("{}: {why}", it.conclusion.name())].into_iter().chain(open).chain(rulings).map(line).collect()
}

pub fn view(view: &View) -> String {
    let counts = view.counts().map(|(name, count)| format!("{name}: {count}")).join(", ");
    let cones = view.cones().map(|(entry, cone)| format!("  {:<6} reaches {}", entry.id(), list(cone)));
    [counts].into_iter().chain(cones).map(line).collect()
}

pub fn findings(it: &Findings) -> String {
    let findings = it.findings.iter().map(|it| format!("{:<13} {}: {}", it.status, it.check.short_name(), it.text));
    let total = format!("findings: {}, blocking: {}", it.summary.finding_count, it.summary.blocking_count);
    findings.chain([total]).map(line).collect()
}
