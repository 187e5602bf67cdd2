//! Stages whose work a program does: a command, or the ledger's structural checks.

use std::collections::HashSet;
use std::process::Command;
use std::time::Duration;

use ravel_ledger::{Check, Ledger, NewEntry};
use ravel_llm::Finished;

use super::turn::{Turn, ids};
use crate::failure::{self, Fallible};
use crate::flow::{Checks, Tool};
use crate::folder::{self, Folder};

const TIMEOUT: usize = 600;

/// Any exit code is a finding. A command that does not start, or is stopped, has found nothing.
pub fn command(turn: &Turn, tool: &Tool, folder: &Folder) -> Fallible<Vec<NewEntry>> {
    let temporary = tempfile::tempdir().map_err(|error| folder::unwritable(&std::env::temp_dir(), &error))?;
    let input = temporary.path().join("input.txt");
    folder::write(&input, &turn.shown().iter().map(|entry| &*entry.text).collect::<Vec<_>>().join("\n\n"))?;
    let cwd = folder.path(tool.cwd.as_ref().map_or(".", |cwd| cwd.get_ref()))?;
    let program = match &*tool.program {
        "ravel" => std::env::current_exe().unwrap_or_else(|_| "ravel".into()),
        program if program.contains(std::path::is_separator) => cwd.join(program),
        program => program.into(),
    };
    let mut command = Command::new(program);
    command.args(tool.args.iter().map(|arg| arg.replace("{input}", &input.to_string_lossy()))).current_dir(cwd);
    let hint = "check `program`, or raise `timeout_seconds`; what was done so far is kept";
    let timeout = Duration::from_secs(tool.timeout_seconds.map_or(TIMEOUT, |seconds| seconds.0) as u64);
    let Finished { status, stdout, stderr } = ravel_llm::run_tool(command, timeout).map_err(|error| {
        failure::of_kind(error.kind, "stage-failed", format!("stage {}: {error}", turn.step.id), hint)
    })?;
    let Some(code) = status.code() else {
        let message = format!("stage {}: `{}` was stopped ({status})", turn.step.id, tool.program);
        return Err(failure::unknown("stage-failed", message, hint));
    };
    let text = match stdout.trim() {
        "" => format!("The command ended with code {code}.\n{stderr}"),
        _ => stdout,
    };
    let line: Vec<_> = [&tool.program].into_iter().chain(&tool.args).map(String::as_str).collect();
    let entry = NewEntry::new(turn.kind(None), turn.author(), text.trim_end());
    Ok(vec![entry.with("kind", "command").with("command", line).with("exit_code", code)])
}

/// One entry for each finding about the stage's inputs, or one that says there is none.
pub fn checks(turn: &Turn, checks: &Checks, ledger: &Ledger) -> Vec<NewEntry> {
    let named: Vec<Check> =
        checks.checks.iter().filter_map(|it| Check::parse(it.get_ref())).flatten().copied().collect();
    let shown: HashSet<_> = ids(turn.shown()).into_iter().collect();
    let entry = |text: &str| NewEntry::new(turn.kind(None), turn.author(), text).with("kind", "structural_check");
    let mut findings = ledger.check(if named.is_empty() { Check::DEFAULT } else { &named }, false).findings;
    findings.retain(|finding| finding.source_entry_ids.iter().any(|id| shown.contains(id.as_str())));
    if findings.is_empty() {
        return vec![entry("The structural checks found nothing.")];
    }
    let entries = findings.into_iter().map(|it| {
        entry(&it.text).with("check", it.check.name()).with("finding", it.status).with("about", it.source_entry_ids)
    });
    entries.collect()
}
