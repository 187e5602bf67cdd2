//! The first half of `ledger refresh`: withdrawing what rests on an input that has changed.

use std::collections::{BTreeMap, BTreeSet};

use ravel_ledger::{Class, Entry, Error, Ledger, Status};
use ravel_ledger_store::stamp;
use serde::Serialize;

use crate::record::{Record, decision, readable};
use crate::standing::Standing;
use crate::{AUTHOR, Home, Job, Lister};

#[derive(Default)]
pub struct Stale {
    pub changed: Vec<Changed>,
    /// All that rested on those: verdicts, and whatever cited them.
    pub withdrawn: Vec<Withdrawn>,
    /// What has to run, be it from now or from a refresh that did not finish.
    pub pending: Vec<Pending>,
    /// How many verdicts are up to date.
    pub current: u64,
}

#[derive(Serialize)]
pub struct Changed {
    pub entry: String,
    pub change: String,
}

#[derive(Serialize)]
pub struct Withdrawn {
    pub entry: String,
    pub author: String,
    pub text: String,
}

pub struct Pending {
    /// The verdict that it stands in for.
    pub replaces: String,
    pub job: Job,
}

/// The current folder has to be the ledger's.
pub fn withdraw(ledger: &mut Ledger, home: &Home, list: Lister) -> Result<Stale, Error> {
    let (mut stale, mut changes, mut premises) = (Stale::default(), BTreeMap::new(), BTreeSet::new());
    let (mut verdicts, mut inputs) = (Vec::<(Entry, Job)>::new(), Vec::new());
    for entry in ledger.entries() {
        match (Record::of(entry), entry.is_active()) {
            (Some(Ok(Record::Input(input))), _) => inputs.push((entry, input)),
            (None, _) | (_, false) => {}
            (Some(Err(error)), _) => return Err(error),
            (Some(Ok(Record::Premise(_))), _) => _ = premises.insert(entry.id().to_owned()),
            (Some(Ok(Record::Verdict(ruling))), _) => verdicts.push((entry.clone(), ruling.job)),
            (Some(Ok(Record::Pending(job))), _) => {
                let replaces = entry.meta_str("replaces").unwrap_or_else(|| entry.id().into());
                stale.pending.push(Pending { replaces, job: *job });
            }
        }
    }
    // After an undo, an active verdict may cite an input that was withdrawn meanwhile.
    let cited: BTreeSet<&str> = verdicts.iter().flat_map(|it| it.0.citations()).map(|id| &**id).collect();
    for (entry, input) in inputs.iter().filter(|it| it.0.is_active() || cited.contains(it.0.id())) {
        if let Some(change) = input.change(home, list) {
            changes.insert(entry.id().to_owned(), change.clone());
            stale.changed.push(Changed { entry: entry.id().into(), change });
        }
    }

    let orphans = orphans(ledger);
    let cause = |verdict: &Entry| verdict.citations().iter().find_map(|id| changes.get(id));
    let (outdated, current): (Vec<_>, Vec<_>) = verdicts.iter().partition(|it| cause(&it.0).is_some());
    let inputs = stale.changed.iter().map(|it| (it.entry.as_str(), Some(&it.change)));
    for (id, reason) in inputs.chain(outdated.iter().map(|it| (it.0.id(), cause(&it.0)))) {
        if ledger.get(id).is_some_and(Entry::is_active) {
            let closure = ledger.retract(id, &stamp(AUTHOR, reason.map(|it| &**it)))?.closure;
            let gone = [id].into_iter().chain(closure.iter().map(|id| &**id)).filter(|id| !changes.contains_key(*id));
            stale.withdrawn.extend(gone.filter_map(|id| ledger.get(id)).map(|entry| Withdrawn {
                entry: entry.id().into(),
                author: entry.author(),
                text: entry.text(),
            }));
        }
    }

    let jobs = current.iter().map(|it| &it.1).chain(stale.pending.iter().map(|it| &it.job));
    let mut questions: BTreeSet<_> = jobs.map(Job::question).collect();
    for (verdict, job) in outdated.into_iter().chain(&orphans).filter(|it| questions.insert(it.1.question())) {
        // It cites the premises, so that retracting one of them also closes the question.
        let stands = |id: &&String| premises.contains(*id) && ledger.get(id).is_some_and(Entry::is_active);
        let words = format!("pending: {}", cause(verdict).map_or("an input has changed", |it| it));
        let entry = decision(job, &words, Class::Unclassified).with("replaces", verdict.id());
        let entry = entry.citing(verdict.citations().iter().filter(stands).cloned());
        ledger.add(Record::Pending(job.clone().into()).attach(entry))?;
        stale.pending.push(Pending { replaces: verdict.id().into(), job: job.clone() });
    }
    stale.current = current.len() as u64;
    Ok(stale)
}

/// The verdicts that went out of date while something else kept them withdrawn, which has since been undone. Nothing
/// has taken their place.
fn orphans(ledger: &Ledger) -> Vec<(Entry, Job)> {
    let (standing, mut latest) = (Standing::of(ledger), BTreeMap::new());
    for (entry, record) in readable(ledger) {
        latest.extend(record.job().map(Job::question).map(|question| (question, (entry, record))));
    }
    let is_orphan = |entry: &Entry| {
        let mut all = entry.citations().iter().filter_map(|id| ledger.get(id)).chain([entry]);
        !entry.is_active() && all.all(|entry| standing.veto(entry).is_none())
    };
    let orphan = |(entry, record): (&Entry, Record)| match record {
        Record::Verdict(ruling) if is_orphan(entry) => Some((entry.clone(), ruling.job)),
        Record::Pending(job) if entry.status() == Status::Retracted && is_orphan(entry) => Some((entry.clone(), *job)),
        _ => None,
    };
    latest.into_values().filter_map(orphan).collect()
}
