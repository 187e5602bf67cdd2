//! The commands that work on a ledger alone. Their flags are tracefield's, and some more.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Arg, Args, Subcommand};
use ravel_ledger::{Check, DEFAULT_STAGE, Ledger, Stamp};
use ravel_report::command_line::{Colors, Exit, Form, json_line};
use ravel_report::{Report, Verdict};
use serde::Serialize;
use serde_json::json;

use crate::add::Add;
use crate::store::{Failure, Store, refused, unwritable};
use crate::text;

const AGGREGATE_EXIT_CODES: &str = "\
Exit codes:
  0  the conclusion is maintained
  1  it is changed
  2  the command line or the ledger is at fault
  3  it is indeterminate, or there is no evidence";

const CHECK_EXIT_CODES: &str = "\
Exit codes:
  0  no finding blocks
  1  one does
  2  the command line or the ledger is at fault";

#[derive(Subcommand)]
pub enum Command {
    /// Add an entry, and print its id
    Add(On<Add>),

    /// List the entries, or say what one rests on and what rests on it
    Show(On<Show>),

    /// Withdraw an entry and all that rests on it
    Retract(On<Retract>),

    /// Replace an entry with another, and withdraw all else that rests on it
    Supersede(On<Supersede>),

    /// Take back a retraction or a replacement
    Undo(On<Undo>),

    /// Fold a stage's decisions into one conclusion
    #[command(after_help = AGGREGATE_EXIT_CODES, mut_arg("json", as_tracefield))]
    Aggregate(On<Aggregate>),

    /// Show the ledger's structure, with each entry's impact cone
    #[command(visible_alias = "structural-view", mut_arg("json", as_tracefield))]
    View(On<View>),

    /// Look for refutations, dangling citations, cycles and entries on which much depends
    #[command(visible_alias = "structural-checks", after_help = CHECK_EXIT_CODES, mut_arg("json", as_tracefield))]
    Check(On<Checks>),
}

fn as_tracefield(json: Arg) -> Arg {
    json.help("Print tracefield's object, without the fields that --output json adds")
}

#[derive(Args)]
pub struct StoreFlag {
    /// The ledger, a JSONL file
    #[arg(long, visible_alias = "ledger", value_name = "FILE")]
    pub store: PathBuf,
}

// A command's own flags, with those that all have. A doc comment here would become every command's help.
#[derive(Args)]
pub struct On<T: Args> {
    #[command(flatten)]
    ledger: StoreFlag,

    #[command(flatten)]
    own: T,

    #[command(flatten)]
    form: Form,
}

#[derive(Args)]
pub struct Show {
    /// Only this entry, with what it rests on and what would fall with it
    #[arg(long, value_name = "ID", conflicts_with_all = ["active_only", "history"])]
    entry: Option<String>,

    /// The stage whose conclusion the entry may affect
    #[arg(long, value_name = "NAME", default_value = DEFAULT_STAGE)]
    stage: String,

    /// Leave out what is retracted or superseded
    #[arg(long, conflicts_with = "history")]
    active_only: bool,

    /// Only who withdrew or restored what, when and why
    #[arg(long)]
    history: bool,
}

#[derive(Args)]
pub struct Signature {
    /// Who does it
    #[arg(long, value_name = "NAME", default_value = "operator")]
    author: String,

    /// Why
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
}

#[derive(Args)]
pub struct Retract {
    /// The entry that has turned out false
    #[arg(long, value_name = "ID")]
    entry: String,

    #[command(flatten)]
    signature: Signature,
}

#[derive(Args)]
pub struct Supersede {
    /// The old entry
    #[arg(long, value_name = "ID")]
    entry: String,

    /// The entry that replaces it
    #[arg(long, value_name = "ID")]
    with: String,

    #[command(flatten)]
    signature: Signature,
}

#[derive(Args)]
pub struct Undo {
    /// The entry that was retracted or superseded, or an event such as h2 [default: the latest]
    #[arg(long, value_name = "ID")]
    entry: Option<String>,

    #[command(flatten)]
    signature: Signature,
}

#[derive(Args)]
pub struct Aggregate {
    /// The stage whose decisions count
    #[arg(long, value_name = "NAME", default_value = DEFAULT_STAGE)]
    stage: String,
}

#[derive(Args)]
pub struct View {
    /// Leave out what is retracted or superseded
    #[arg(long)]
    active_only: bool,

    /// Give only this entry's impact cone
    #[arg(long, value_name = "ID")]
    entry: Option<String>,

    /// Also write the view to this file, as JSON
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Checks {
    /// Run only this: obstructions, dangling, invariants, completion_candidates, cycles, projection, analytics or all
    /// (repeatable) [default: the first five]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = named_checks)]
    check: Vec<&'static [Check]>,

    /// Also look at what is retracted or superseded
    #[arg(long)]
    include_terminal: bool,
}

fn named_checks(name: &str) -> Result<&'static [Check], String> {
    let names: Vec<_> = Check::ALL.iter().map(|check| check.short_name()).collect();
    Check::parse(name.trim()).ok_or_else(|| format!("there is no such check; choose {} or all", names.join(", ")))
}

impl<T: Args> On<T> {
    fn run(self, colors: Colors, run: impl FnOnce(T, &Store, Form) -> Result<Exit, Failure>) -> Exit {
        self.form.finish(colors, run(self.own, &Store::new(self.ledger.store), self.form))
    }
}

impl Signature {
    fn stamp(&self) -> Stamp {
        crate::stamp(&self.author, self.reason.as_deref())
    }
}

impl Command {
    pub fn run(self, colors: Colors) -> Exit {
        match self {
            Command::Add(on) => on.run(colors, |add, store, form| {
                let ids = add.run(store)?;
                Ok(form.answer(&json!({ "ids": ids }), 0, || ids.iter().flat_map(|id| [id, "\n"]).collect()))
            }),
            Command::Show(on) => on.run(colors, |show, store, form| show.run(&store.read()?, form)),
            Command::Retract(on) => on.run(colors, |it, store, form| {
                store.amend(|ledger| {
                    let done = ledger.retract(&it.entry, &it.signature.stamp())?;
                    Ok(form.answer(&done, 0, || text::withdrawal(ledger, &done)))
                })
            }),
            Command::Supersede(on) => on.run(colors, |it, store, form| {
                store.amend(|ledger| {
                    let done = ledger.supersede(&it.entry, &it.with, &it.signature.stamp())?;
                    Ok(form.answer(&done, 0, || text::withdrawal(ledger, &done)))
                })
            }),
            Command::Undo(on) => on.run(colors, |it, store, form| {
                let done = store.amend(|ledger| ledger.undo(it.entry.as_deref(), &it.signature.stamp()))?;
                Ok(form.answer(&done, 0, || text::undone(&done)))
            }),
            Command::Aggregate(on) => on.run(colors, |it, store, form| {
                let aggregate = store.read()?.aggregate(&it.stage);
                let (code, reason) = (aggregate.conclusion.exit_code(), aggregate.conclusion.name());
                Ok(like_tracefield(form, &aggregate, code, Some(reason), text::aggregate))
            }),
            Command::View(on) => on.run(colors, View::run),
            Command::Check(on) => on.run(colors, |it, store, form| {
                let checks = if it.check.is_empty() { Check::DEFAULT.into() } else { it.check.concat() };
                let findings = store.read()?.check(&checks, it.include_terminal);
                let verdict = if findings.summary.blocking_count > 0 { Verdict::Violated } else { Verdict::Holds };
                Ok(like_tracefield(form, &findings, verdict.exit_code(), None, text::findings))
            }),
        }
    }
}

/// With `--json`, the object has exactly tracefield's fields.
fn like_tracefield<T: Serialize>(form: Form, answer: &T, code: u8, why: Option<&str>, text: fn(&T) -> String) -> Exit {
    match (form.is_foreign(), form.is_json()) {
        (true, _) => Exit::text(json_line(answer), code),
        (_, true) => Exit::json_because(answer, code, why),
        _ => Exit::text(text(answer), code),
    }
}

impl Show {
    fn run(self, ledger: &Ledger, form: Form) -> Result<Exit, Failure> {
        if let Some(id) = &self.entry {
            let impact = ledger.impact(id, &self.stage).map_err(refused)?;
            return Ok(form.answer(&impact, 0, || text::impact(ledger, &impact)));
        } else if self.history {
            return Ok(form.answer(&json!({ "history": ledger.history() }), 0, || text::history(ledger)));
        } else if !form.is_json() {
            return Ok(Exit { stdout: text::entries(ledger, self.active_only), ..Exit::default() });
        }
        let mut graph = ledger.graph();
        graph.entries.retain(|node| !self.active_only || node.status == ravel_ledger::Status::Active);
        Ok(Exit::json(&graph, 0))
    }
}

impl View {
    fn run(self, store: &Store, form: Form) -> Result<Exit, Failure> {
        let ledger = store.read()?;
        let view = ledger.view(self.active_only, self.entry.as_deref()).map_err(refused)?;
        if let Some(out) = &self.out {
            if fs::canonicalize(out).is_ok_and(|out| fs::canonicalize(store.path()).is_ok_and(|store| store == out)) {
                return Err(Report::error("usage", "`--out` would overwrite the ledger", None).into());
            }
            let written = out.parent().filter(|&it| it != Path::new("")).map_or(Ok(()), fs::create_dir_all);
            written.and_then(|()| fs::write(out, json_line(&view))).map_err(|error| unwritable(out, &error))?;
        }
        Ok(like_tracefield(form, &view, 0, None, text::view))
    }
}
