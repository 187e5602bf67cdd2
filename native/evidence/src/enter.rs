//! Entering a verdict. What is in the ledger already is cited and not added again, and what somebody has withdrawn
//! stays withdrawn.

use std::collections::{BTreeMap, BTreeSet};

use ravel_ledger::{Entry, Error, Ledger, NewEntry};
use ravel_ledger_store::{now, stamp};
use ravel_report::Verdict;

use crate::input::Input;
use crate::premise::Premise;
use crate::record::{Record, Ruling, decision, readable};
use crate::standing::Standing;
use crate::{AUTHOR, Answer, Job, digest};

pub struct Evidence<'a> {
    pub job: &'a Job,
    pub answer: &'a Answer,
    pub inputs: BTreeSet<Input>,
    pub premises: Vec<(Premise, NewEntry)>,
    pub is_repeat: bool,
}

pub enum Entered {
    /// `withdrawn` are the earlier verdicts on the same question, and all that rested on them.
    Added { id: String, withdrawn: Vec<String> },
    /// This entry says the same, of the same inputs.
    Known(String),
    /// Why the verdict is not in the ledger.
    Refused(String),
}

/// What the ledger has that bears on one verdict.
#[derive(Default)]
struct Known {
    /// The ids of those of its inputs and premises that are there, and active.
    inputs: BTreeMap<Input, String>,
    premises: BTreeMap<Premise, String>,
    /// The active entries on the same question. A pending one has no ruling.
    earlier: Vec<(Entry, Option<Ruling>)>,
    /// Who has withdrawn this very verdict, or something that it rests on.
    veto: Option<String>,
}

impl Known {
    fn of(ledger: &Ledger, evidence: &Evidence, basis: &str) -> Known {
        let (mut known, standing) = (Known::default(), Standing::of(ledger));
        let premises: BTreeSet<_> = evidence.premises.iter().map(|it| &it.0).collect();
        for (entry, record) in readable(ledger) {
            let (id, is_active) = (entry.id().to_owned(), entry.is_active());
            let rests = || standing.veto(entry).map(|veto| format!("it rests on {veto}: {}", entry.text()));
            let veto = match record {
                Record::Input(input) if evidence.inputs.contains(&input) => {
                    known.inputs.extend(is_active.then_some((input, id)));
                    rests()
                }
                Record::Premise(premise) if premises.contains(&premise) => {
                    known.premises.extend(is_active.then_some((premise, id)));
                    rests()
                }
                Record::Verdict(ruling) if ruling.job.asks_as(evidence.job) => {
                    let is_same = ruling.basis == basis && ruling.outcome == evidence.answer.verdict;
                    known.earlier.extend(is_active.then(|| (entry.clone(), Some(*ruling))));
                    standing.veto(entry).filter(|_| is_same).map(|veto| format!("it is the same as {veto}"))
                }
                Record::Pending(job) if job.asks_as(evidence.job) => {
                    known.earlier.extend(is_active.then(|| (entry.clone(), None)));
                    None
                }
                _ => None,
            };
            known.veto = known.veto.or(veto);
        }
        known
    }

    /// Why nothing has to be added, and the verdict that answers the question already.
    fn instead(&self, evidence: &Evidence, basis: &str) -> Option<(Entered, Option<&str>)> {
        let (verdict, is_final) = (evidence.answer.verdict, |it| matches!(it, Verdict::Holds | Verdict::Violated));
        for (entry, ruling) in &self.earlier {
            let Some(ruling) = ruling else { continue };
            let cited: BTreeSet<_> = entry.citations().iter().collect();
            // A run that ends early reads less, so the bases need not be equal.
            let covers = evidence.inputs.iter().all(|it| self.inputs.get(it).is_some_and(|id| cited.contains(id)));
            if covers && ruling.basis == basis && ruling.outcome == verdict {
                return Some((Entered::Known(entry.id().into()), Some(entry.id())));
            } else if covers && is_final(ruling.outcome) && !is_final(verdict) {
                let refusal = format!("{} has a verdict for the same inputs", entry.id());
                return Some((Entered::Refused(refusal), Some(entry.id())));
            }
        }
        let refusal = match verdict {
            _ if !self.earlier.is_empty() => return None,
            _ if evidence.is_repeat => "its pending entry was withdrawn while it ran",
            // A slip on the command line would keep the conclusion open for good.
            Verdict::Error => "an error is no verdict, and there is no earlier one for it to replace",
            _ => return None,
        };
        Some((Entered::Refused(refusal.into()), None))
    }
}

pub fn enter(ledger: &mut Ledger, evidence: Evidence) -> Result<Entered, Error> {
    let basis = digest(&evidence.inputs);
    let mut known = Known::of(ledger, &evidence, &basis);
    if let Some(veto) = known.veto {
        // A pending entry stays: the question has no answer, and an undo or another edit may yet give it one.
        return Ok(Entered::Refused(veto));
    }
    if let Some((entered, answer)) = known.instead(&evidence, &basis) {
        // An undo may have brought back a pending entry, or an older verdict.
        let is_settled = |it: &&(Entry, Option<Ruling>)| it.1.is_none() || matches!(entered, Entered::Known(_));
        if let Some(id) = answer {
            replace(ledger, known.earlier.iter().filter(is_settled).map(|it| &it.0), id)?;
        }
        return Ok(entered);
    }

    let Evidence { job, answer, inputs, premises, .. } = evidence;
    let mut citations = Vec::new();
    for input in inputs {
        citations.push(match known.inputs.remove(&input) {
            Some(id) => id,
            None => ledger.add(Record::Input(input.clone()).attach(input.entry()))?,
        });
    }
    let mut cited = BTreeSet::new();
    for (premise, entry) in premises.into_iter().filter(|it| cited.insert(it.0.clone())) {
        citations.push(match known.premises.remove(&premise) {
            Some(id) => id,
            None => ledger.add(Record::Premise(premise).attach(entry))?,
        });
    }
    let ruling = Ruling { job: job.clone(), outcome: answer.verdict, basis, certificate: answer.certificate.clone() };
    let entry = decision(job, &answer.summary, answer.class()).with("time", now()).citing(citations);
    let id = ledger.add(Record::Verdict(ruling.into()).attach(entry))?;
    let withdrawn = replace(ledger, known.earlier.iter().map(|it| &it.0), &id)?;
    Ok(Entered::Added { id, withdrawn })
}

/// Makes `id` the one answer to its question, and gives what that withdraws.
fn replace<'a>(ledger: &mut Ledger, earlier: impl Iterator<Item = &'a Entry>, id: &str) -> Result<Vec<String>, Error> {
    let mut withdrawn = Vec::new();
    for old in earlier.filter(|old| old.id() != id) {
        let withdrawal = ledger.supersede(old.id(), id, &stamp(AUTHOR, Some("it was run again")))?;
        withdrawn.extend([withdrawal.entry].into_iter().chain(withdrawal.closure));
    }
    Ok(withdrawn)
}
