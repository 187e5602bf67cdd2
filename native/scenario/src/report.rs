//! The Markdown reports: `report.md`, and each of the flow's artifacts. No model writes them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ravel_ledger::{Node, Status};
use ravel_report::command_line::json_line;
use ravel_report::text::escape_lines;
use serde_json::json;

use crate::failure::{self, Fallible};
use crate::folder::{self, Folder};
use crate::run::{Outcome, Record, is_marker};
use crate::scenario::{Part, Scenario, TASK, field};

const REPORT: &str = "report.md";

/// A file that does not start with this is somebody's own, and is never replaced.
const MARK: &str = "<!-- Written by `ravel ledger run`, which replaces it. -->";

const MANIFEST_VERSION: u32 = 1;

pub struct Reports<'a> {
    scenario: &'a Scenario,
    /// Each path, with the artifact's id and stage unless it is the whole report.
    files: Vec<(&'a str, Option<(&'a str, &'a str)>)>,
}

impl<'a> Reports<'a> {
    /// Refuses a path before any work is done.
    pub fn plan(scenario: &'a Scenario, store: &Path) -> Fallible<Self> {
        let (folder, mut files, mut taken) = (&scenario.folder, Vec::new(), Vec::<PathBuf>::new());
        for (id, artifact) in &scenario.flow.artifacts {
            let name = artifact.path.get_ref();
            let is_read = |path: &Path| is_read(folder, path);
            let fault = match folder.inside(name).zip(folder.inside(&manifest_of(name))) {
                None => "leads out of the scenario's folder",
                Some((path, manifest)) if is_read(&path) || is_read(&manifest) => {
                    "is in a folder that the scenario reads"
                }
                Some((path, _)) if taken.contains(&path) => "is the path of another artifact",
                Some((path, _)) => {
                    taken.push(path);
                    files.push((name.as_str(), Some((id.get_ref().as_str(), artifact.from_stage.get_ref().as_str()))));
                    continue;
                }
            };
            let hint = "give a path such as reports/summary.md";
            return Err(scenario.source.mistake(artifact.path.span(), format!("`{name}` {fault}"), hint));
        }
        if !taken.contains(&folder.path(REPORT)?) {
            files.insert(0, (REPORT, None));
        }
        for (name, artifact) in &files {
            let manifest = artifact.map(|_| (manifest_of(name), "\"source_entry_ids\""));
            for (name, mark) in [(name.to_string(), MARK)].into_iter().chain(manifest) {
                let path = folder.path(&name)?;
                if folder::is_same(&path, store) || path.exists() && !has_mark(&path, mark) {
                    let message = format!("a report would replace {}, which is not one", folder.shown(&name));
                    return Err(failure::error(
                        "file-exists",
                        message,
                        "move that file, or give the report another path",
                    ));
                }
            }
        }
        Ok(Self { scenario, files })
    }

    /// Like a report, the result of `--out` replaces only its own kind.
    pub fn vet_result(&self, out: &Path, store: &Path) -> Fallible<()> {
        let folder = &self.scenario.folder;
        let names = self.files.iter().flat_map(|it| [it.0.to_owned(), manifest_of(it.0)]);
        let mut reports = names.filter_map(|name| folder.inside(&name));
        let fault = match folder::resolved(out) {
            _ if folder::is_same(out, store) => "would overwrite the ledger",
            _ if reports.any(|report| folder::is_same(out, &report)) => "would overwrite a report",
            Some(path) if is_read(folder, &path) => "is in a folder that the scenario reads",
            Some(path) if path.exists() && !is_result(&path) => "would overwrite a file that is no earlier result",
            _ => return Ok(()),
        };
        Err(failure::error("usage", format!("--out {} {fault}", out.display()), "give --out a name of its own"))
    }

    /// Gives their paths.
    pub fn write(&self, record: &Record, outcome: &Outcome) -> Fallible<Vec<String>> {
        let folder = &self.scenario.folder;
        for &(name, artifact) in &self.files {
            let stages = match artifact {
                Some((_, stage)) => vec![stage],
                None => self.scenario.flow.steps(1).iter().map(|step| step.id).collect(),
            };
            let is_listed = |entry: &&Node| entry.status == Status::Active && !is_marker(entry);
            let of_stage = |stage| {
                let entries = record.entries().map(|entry| &**entry).filter(is_listed);
                (stage, entries.filter(|entry| entry.stage.as_deref() == Some(stage)).collect())
            };
            let sections: Vec<(&str, Vec<&Node>)> = stages.into_iter().map(of_stage).collect();
            let entries: Vec<&Node> = sections.iter().flat_map(|it| &it.1).copied().collect();
            let sources = sources(&entries, record);
            let mut parts = vec![MARK.into(), format!("# {}", inline(artifact.map_or("Report", |it| it.0)))];
            parts.push(quoted(&self.scenario.task.text));
            parts.extend(conclusion(record, outcome));
            for (stage, entries) in &sections {
                parts.push(format!("## Stage {}", inline(stage)));
                parts.extend(
                    entries.iter().map(|it| entry(it)).chain(entries.is_empty().then(|| "Nothing stands.".into())),
                );
            }
            parts.extend(list("Withdrawn", withdrawn(record)));
            parts.extend(list("Notes", outcome.notes.iter().map(|note| inline(note)).collect()));
            parts.extend(list("Sources", sources.iter().map(|it| source(it)).collect()));
            folder.write(name, &(parts.join("\n\n") + "\n"))?;
            if let Some((id, stage)) = artifact {
                let ids = |entries: &[&Node]| entries.iter().map(|entry| entry.id.clone()).collect::<Vec<_>>();
                let manifest = json!({
                    "version": MANIFEST_VERSION, "id": id, "format": "markdown", "path": name, "from_stage": stage,
                    "source_entry_ids": ids(&entries), "rests_on": ids(&sources),
                });
                folder.write(&manifest_of(name), &json_line(&manifest))?;
            }
        }
        Ok(self.files.iter().map(|(name, _)| folder.shown(name)).collect())
    }
}

fn is_read(folder: &Folder, path: &Path) -> bool {
    ["inputs", "private", "skills"].iter().any(|it| path.starts_with(folder.root.join(it)))
}

/// An empty file, as `mktemp` makes, has nothing to lose.
fn is_result(path: &Path) -> bool {
    let has_fields = |it: serde_json::Value| ["store", "complete", "stages"].iter().all(|key| it.get(key).is_some());
    let is_result = |bytes: Vec<u8>| bytes.is_empty() || serde_json::from_slice(&bytes).is_ok_and(has_fields);
    path.is_file() && std::fs::read(path).is_ok_and(is_result)
}

fn manifest_of(name: &str) -> String {
    format!("{name}.manifest.json")
}

fn has_mark(path: &Path, mark: &str) -> bool {
    let first_line = |text: String| text.lines().next().is_some_and(|line| line.contains(mark));
    path.is_file() && std::fs::read_to_string(path).is_ok_and(first_line)
}

/// All that the entries rest on, at any remove, and that no stage wrote.
fn sources<'a>(entries: &[&'a Node], record: &'a Record) -> Vec<&'a Node> {
    let (mut pending, mut seen) = (entries.to_vec(), HashSet::new());
    while let Some(entry) = pending.pop() {
        pending.extend(
            entry.citations.iter().filter(|&id| seen.insert(id)).filter_map(|id| record.get(id)).map(|it| &**it),
        );
    }
    let is_source = |entry: &&Node| seen.contains(&entry.id) && !entry.meta.contains_key("work_item_cycle");
    record.entries().map(|entry| &**entry).filter(is_source).collect()
}

fn conclusion(record: &Record, outcome: &Outcome) -> Vec<String> {
    let mut parts = Vec::new();
    if let Some((conclusion, stage)) = outcome.conclusion.zip(outcome.judging_stage.as_ref()) {
        parts.push(format!("Conclusion: **{}**.", conclusion.name()));
        let records = record.ledger.aggregate(stage).records;
        let rulings: Vec<_> = records.iter().map(|it| format!("{} {}", inline(&it.id), it.class.name())).collect();
        parts.extend((!rulings.is_empty()).then(|| format!("Verdicts: {}.", rulings.join(", "))));
    }
    parts.extend((!outcome.complete).then(|| "**The run is unfinished**: a limit left some actors out.".into()));
    let is_mock = |entry: &Node| entry.status == Status::Active && field(entry, "model") == Some(crate::organs::MOCK);
    parts.extend(
        record.entries().any(|it| is_mock(it)).then(|| "The mock wrote entries, and those mean nothing.".into()),
    );
    parts
}

fn entry(entry: &Node) -> String {
    let mut head = format!("**{}**, {} by {}", inline(&entry.id), entry.kind.name(), inline(&entry.author));
    for (label, ids) in [("refutes", &entry.refutes), ("rests on", &entry.citations)] {
        head.extend((!ids.is_empty()).then(|| format!("; {label} {}", inline(&ids.join(", ")))));
    }
    if field(entry, "evidence_strength") == Some("needs_review") {
        head += "; **needs review**, since its quote was not found";
    }
    match entry.meta.get("exit_code").and_then(|code| code.as_i64()) {
        Some(code) => {
            let lines: Vec<_> = escape_lines(&entry.text).lines().map(|line| format!("    {line}")).collect();
            format!("{head}; exit code {code}\n\n{}", lines.join("\n"))
        }
        None => format!("{head}\n\n{}", quoted(&entry.text)),
    }
}

/// What stages and people have withdrawn. What is merely out of date is left to the ledger.
fn withdrawn(record: &Record) -> Vec<String> {
    let text = |id: &str| record.get(id).map(|entry| name(entry)).unwrap_or_default();
    let by_flow = record.effects().map(|(event, cause)| {
        let how = if event.with.is_some() { "superseded" } else { "overturned" };
        format!("{}, {how} by {}", text(&event.entry), text(cause))
    });
    let struck = record.entries().filter(|entry| record.is_struck(entry));
    by_flow.chain(struck.map(|entry| format!("{}, {}", name(entry), entry.status.name()))).collect()
}

/// A file goes by its path, so that no lens is shown.
fn name(entry: &Node) -> String {
    let what = match (Part::of(entry), field(entry, "path")) {
        (Some(Part::Task), _) => TASK.into(),
        (_, Some(path)) => inline(path),
        _ => format!("\"{}\"", inline(&entry.text)),
    };
    format!("**{}** {what}", inline(&entry.id))
}

fn source(entry: &Node) -> String {
    let mut line = name(entry);
    match Part::of(entry) {
        Some(Part::Lens) => line += ", a private lens",
        None => line += &format!(", by {}", inline(&entry.author)),
        _ => {}
    }
    for (label, key) in [("titled", "title"), ("from", "source_url"), ("fetched", "fetched_at")] {
        line.extend(field(entry, key).filter(|it| !it.is_empty()).map(|it| format!(", {label} {}", inline(it))));
    }
    line
}

fn list(heading: &str, items: Vec<String>) -> Option<String> {
    (!items.is_empty()).then(|| format!("## {heading}\n\n- {}", items.join("\n- ")))
}

fn quoted(text: &str) -> String {
    text.lines().map(|line| format!("> {}", inline(line)).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

/// On one line, with nothing that Markdown would take for a link, an image, HTML or a block.
fn inline(text: &str) -> String {
    let (mut escaped, mut is_number) = (String::new(), true);
    for c in escape_lines(&text.split_whitespace().collect::<Vec<_>>().join(" ")).chars() {
        if "\\`*_[]<>&|~#$".contains(c) || escaped.is_empty() && "-+=".contains(c) || is_number && ".)".contains(c) {
            escaped.push('\\');
        }
        is_number &= c.is_ascii_digit();
        escaped.push(c);
    }
    escaped
}
