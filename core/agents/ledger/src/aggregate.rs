//! Folds the decisions of a stage into one conclusion, by rule.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashSet;
use serde::Serialize;

use crate::class::Class;
use crate::entry::{Entry, Kind};
use crate::history::{Action, Event};
use crate::ledger::{Ledger, TORN};

pub const DEFAULT_STAGE: &str = "adjudication";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Changed,
    Indeterminate,
    Maintained,
    NoEvidence,
}

impl Conclusion {
    fn of(classes: impl Iterator<Item = Class>) -> Self {
        classes.fold(Self::NoEvidence, |so_far, class| match (so_far, class) {
            (Self::Changed, _) | (_, Class::Overturn) => Self::Changed,
            (Self::Indeterminate, _) | (_, Class::Unclassified) => Self::Indeterminate,
            _ => Self::Maintained,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Indeterminate => "indeterminate",
            Self::Maintained => "maintained",
            Self::NoEvidence => "no evidence",
        }
    }

    /// That of the checker's verdict with the same meaning.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Maintained => 0,
            Self::Changed => 1,
            Self::Indeterminate | Self::NoEvidence => 3,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Ruling {
    pub id: String,
    pub author: String,
    pub class: Class,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Aggregate {
    pub stage: String,
    pub total: usize,
    pub conclusion: Conclusion,
    pub overturn: Vec<String>,
    pub conditional: Vec<String>,
    pub reject: Vec<String>,
    pub maintain: Vec<String>,
    pub unclassified: Vec<String>,
    pub records: Vec<Ruling>,
    /// Why decisions may be missing. The conclusion is then `changed` or `indeterminate`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open: Vec<String>,
}

impl Ledger {
    pub fn aggregate(&self, stage: &str) -> Aggregate {
        self.aggregate_without(stage, None)
    }

    /// As it would be if the row `without` were retracted.
    pub(crate) fn aggregate_without(&self, stage: &str, without: Option<usize>) -> Aggregate {
        let fallen: HashSet<_> = without.into_iter().flat_map(|row| self.closure(row, None)).chain(without).collect();
        let stays = |row: &usize| self.rows[*row].is_active() && !self.rows[*row].is_history && !fallen.contains(row);
        let (mut rows, mut open) = (Vec::new(), self.unfinished(stage, without));
        for row in (0..self.rows.len()).filter(stays) {
            let entry = &self.rows[row];
            if entry.kind() == Kind::Decision && is_of(entry, stage) {
                rows.push(row);
            } else if entry.kind() == Kind::Audit && entry.meta_str("kind").as_deref() == Some(TORN) {
                open.push(format!("{} stands for a line that was cut short, until it is retracted", entry.id()));
            }
        }
        open.extend(self.torn().map(|torn| format!("line {} is cut short", torn.line)));

        let overturning = self.overturning(stage);
        let undermined = if overturning.is_empty() { HashSet::new() } else { self.undermined(without) };
        for row in overturning {
            if undermined.contains(&row) {
                let id = self.rows[row].id();
                open.push(format!("{id} no longer stands, and what it overturned has not been judged again"));
            } else {
                rows.push(row);
            }
        }
        rows.sort_unstable();
        rows.dedup();

        let records: Vec<_> = (rows.into_iter().map(|row| &self.rows[row]))
            .map(|it| Ruling { id: it.id().into(), author: it.author(), class: it.class(), text: it.text() })
            .collect();
        let ids = |class| records.iter().filter(|it| it.class == class).map(|it| it.id.clone()).collect();
        let classes = records.iter().map(|ruling| ruling.class).chain(open.iter().map(|_| Class::Unclassified));
        Aggregate {
            stage: stage.into(),
            total: records.len(),
            conclusion: Conclusion::of(classes),
            overturn: ids(Class::Overturn),
            conditional: ids(Class::Conditional),
            reject: ids(Class::Reject),
            maintain: ids(Class::Maintain),
            unclassified: ids(Class::Unclassified),
            records,
            open,
        }
    }

    /// What the run of the stage's flow left open, and the judges' answers that have been withdrawn since.
    fn unfinished(&self, stage: &str, without: Option<usize>) -> Vec<String> {
        let mut open = Vec::new();
        for (run, events) in self.runs.iter().filter(|it| it.0.stages.iter().any(|id| id == stage)) {
            open.extend(run.open.iter().cloned());
            let since = self.history[*events..].iter().filter(|it| it.standing && it.action == Action::Retract);
            let named = since.filter(|event| event.cause().is_none()).filter_map(|event| self.get(&event.entry));
            let answers = named.chain(without.map(|row| &self.rows[row]));
            let answers = answers.filter(|entry| is_of(entry, stage) && entry.meta_str("turn").is_some());
            open.extend(answers.map(|entry| format!("{} was retracted, and the flow has not run since", entry.id())));
        }
        open
    }

    /// The verdicts of the stage's flow that had a claim retracted. They rest on it and fell with it, but still count.
    fn overturning(&self, stage: &str) -> Vec<usize> {
        let stages = self.runs.iter().map(|it| &it.0.stages).find(|stages| stages.iter().any(|id| id == stage));
        let counts = |entry: &Entry| is_of(entry, stage) || stages.into_iter().flatten().any(|id| is_of(entry, id));
        let causes = self.history.iter().filter(|event| event.action == Action::Retract).filter_map(Event::cause);
        let mut rows: Vec<_> = causes.filter_map(|id| self.position(id)).collect();
        rows.retain(|&row| counts(&self.rows[row]));
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// All that is or rests on what no flow's verdict withdrew. A retraction's own walk stops at what is withdrawn.
    fn undermined(&self, without: Option<usize>) -> HashSet<usize> {
        let by_flow = |entry: &Entry| {
            let event = entry.withdrawn_in().and_then(|id| self.event(&id));
            event.is_some_and(|event| self.history[event].cause().is_some())
        };
        let withdrawn = (0..self.rows.len()).filter(|&row| !self.rows[row].is_active() && !by_flow(&self.rows[row]));
        let mut pending: Vec<_> = withdrawn.chain(without).collect();
        let mut found: HashSet<_> = pending.iter().copied().collect();
        while let Some(row) = pending.pop() {
            pending.extend(self.citers[row].iter().filter(|&&citer| found.insert(citer)));
        }
        found
    }
}

fn is_of(entry: &Entry, stage: &str) -> bool {
    entry.meta_str("stage").as_deref() == Some(stage)
}
