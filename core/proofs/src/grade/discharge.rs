//! Whether the goal and every lemma of the submission are proved, with all that they cite.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use ravel_base::{Sources, Span};
use ravel_report::places::location;
use ravel_tla_proof::{Checker, Development, LeafKind, StatementKind};
use ravel_tla_resolve::proofs::Proof;

use super::document::Document;
use super::{Cause, Finding, Mode};
use crate::report::{Counts, Leaf, Report, Statement, Status};

pub struct Plan {
    /// The goal and the submission's lemmas.
    own: Vec<Statement>,
    /// The file and the line of each statement whose steps count.
    needed: BTreeSet<(String, u32)>,
    pub lines: RangeInclusive<u32>,
    /// What they cite of the lemmas that the task gives.
    pub given: Vec<Statement>,
    /// What no solver can make up for.
    pub gaps: Vec<Finding>,
}

impl Plan {
    pub fn new(development: &Development, sources: &Sources, document: &Document, mode: Mode) -> Self {
        let statements = &development.proofs.statements;
        let (lemmas, goal) = (document.lemmas(mode).unwrap_or_default(), document.goal().map(|it| it.span.start));
        let is_own = |index: usize| {
            let Span { file, start, .. } = statements[index].span;
            let is_theorem = matches!(statements[index].kind, StatementKind::Theorem(..));
            is_theorem && file == development.root.span.file && (lemmas.contains(&start) || goal == Some(start))
        };
        // In an instance, a lemma holds only if the assumptions of its module do, and OMITTED does not say which it needs.
        let is_given = |index: usize| {
            let is_admitted = matches!(statements[index].kind, StatementKind::Theorem(_, Proof::Omitted));
            mode == Mode::Completion && is_admitted && statements[index].context == 0 && !is_own(index)
        };
        let described = |index: usize| Statement {
            name: statements[index].name.clone(),
            location: location(sources, statements[index].span),
        };

        let checker = Checker::new(development, is_own);
        let cited: BTreeSet<usize> = checker.leaves().iter().map(|leaf| leaf.statement).collect();
        let mut gaps = Vec::new();
        for leaf in checker.leaves().iter().filter(|leaf| !is_given(leaf.statement)) {
            let name = statements[leaf.statement].name.as_deref().unwrap_or("the theorem");
            let what = if leaf.step.is_empty() { name.into() } else { format!("step {} of {name}", leaf.step) };
            let (cause, message) = match leaf.kind {
                LeafKind::By | LeafKind::Side => continue,
                _ if !is_own(leaf.statement) => {
                    (Cause::UnprovedCitation, format!("the submission cites {name}, which has no complete proof"))
                }
                LeafKind::Omitted => (Cause::Omitted, format!("the proof of {what} is OMITTED")),
                LeafKind::Missing => (Cause::MissingProof, format!("{what} has no proof")),
                LeafKind::Malformed(reason) => (Cause::UnprovedStep, format!("{what}: {reason}")),
            };
            gaps.push(Finding::new(cause, message, Some(location(sources, leaf.span))));
        }
        let own: Vec<_> = checker.wanted().iter().map(|&index| described(index)).collect();
        let last = document.sources[document.file].position(document.proof.end).line;
        let needed = cited.iter().filter(|&&it| !is_given(it)).map(|&it| described(it).location);
        Self {
            lines: own.first().map_or(last, |it| it.location.line)..=last,
            own,
            needed: needed.map(|it| (it.file, it.line)).collect(),
            given: cited.iter().copied().filter(|&it| is_given(it)).map(described).collect(),
            gaps,
        }
    }

    fn leaves<'r>(&self, report: &'r Report) -> impl Iterator<Item = &'r Leaf> {
        report.leaves.iter().filter(|it| self.needed.contains(&(it.location.file.clone(), it.theorem_line)))
    }

    pub fn counts(&self, report: &Report) -> Counts {
        Counts::of(self.leaves(report).map(|leaf| leaf.status))
    }

    /// No findings only if the report vouches for each theorem. An error if it neither does so nor blames a step.
    pub fn judge(&self, report: &Report) -> Result<Vec<Finding>, String> {
        let finding = |leaf: &Leaf| {
            let name = leaf.theorem.as_deref().unwrap_or("the theorem");
            let what = if leaf.step.is_empty() { name.into() } else { format!("step {} of {name}", leaf.step) };
            let is_own = self.own.iter().any(|it| it.location.line == leaf.theorem_line) && !leaf.imported;
            let cause = if is_own { Cause::UnprovedStep } else { Cause::UnprovedCitation };
            let message = format!("{what} is not proved: {}", leaf.reason.as_deref().unwrap_or("it has no proof"));
            Finding::new(cause, message, Some(leaf.location.clone()))
        };
        let findings: Vec<_> = self.leaves(report).filter(|it| it.status != Status::Proved).map(finding).collect();
        let is_proved = |own: &Statement| {
            report.theorems.iter().any(|it| {
                let is_complete = it.steps.proved > 0 && it.steps.proved == it.steps.total();
                it.statement == *own && is_complete && it.unproved.iter().all(|cited| self.given.contains(cited))
            })
        };
        if findings.is_empty() && (self.own.is_empty() || !self.own.iter().all(is_proved)) {
            return Err(report.reason.clone().unwrap_or_else(|| "the proofs could not be checked".into()));
        }
        Ok(findings)
    }
}
