//! The checks that find faults, and things that wait for review.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::{Check, Finding};
use crate::graph;
use crate::structure::{Incidence, LOSSES, Obstruction, PROJECTION, Statement, Structure, UNREVIEWED, cell, cells};

/// A finding about some entries. Its severity decides whether it blocks.
pub fn finding(check: Check, subject: &str, severity: &str, text: String, entries: Vec<String>) -> Finding {
    let is_grave = ["high", "critical"].iter().any(|grave| severity.trim().eq_ignore_ascii_case(grave));
    Finding {
        id: format!("structural_check:{}:{subject}", check.name()),
        check,
        severity: severity.into(),
        status: if is_grave { "blocked" } else { "needs_review" },
        text,
        affected_cell_ids: cells(&entries),
        source_entry_ids: entries,
        obstruction_ids: Vec::new(),
        invariant_ids: Vec::new(),
        completion_candidate_ids: Vec::new(),
        projection_ids: Vec::new(),
        review_status: UNREVIEWED.into(),
    }
}

pub fn obstructions(structure: &Structure) -> Vec<Finding> {
    let report = |it: &Obstruction| {
        let entries = it.provenance.source_entry_ids.clone();
        let mut text = match &entries[..] {
            [witness, target] => format!("{witness} refutes {target}"),
            _ => format!("{} is an obstacle ({})", entries.concat(), it.obstruction_type),
        };
        text.extend(it.required_resolution.iter().flat_map(|resolution| ["; to resolve it: ", resolution]));
        Finding {
            id: format!("structural_check:obstruction:{}", it.id),
            affected_cell_ids: it.location_cell_ids.clone(),
            obstruction_ids: vec![it.id.clone()],
            review_status: it.provenance.review_status.clone(),
            ..finding(Check::Obstructions, "", it.severity.as_deref().unwrap_or("medium"), text, entries)
        }
    };
    structure.obstructions.iter().map(report).collect()
}

pub fn dangling(structure: &Structure) -> Vec<Finding> {
    let report = |it: Incidence| {
        let target = structure.ledger.get(it.target);
        // An entry that has replaced what it refutes lacks nothing.
        if it.refutes && target.and_then(|target| target.meta_str("superseded_by")).as_deref() == Some(it.source) {
            return None;
        }
        let state = target.map_or("missing", |target| target.status().name());
        let text = format!("{} {} {}, which is {state}", it.source, it.verb(), it.target);
        let finding = finding(Check::Dangling, &it.id(), "high", text, vec![it.source.into()]);
        Some(Finding { affected_cell_ids: vec![cell(it.source), cell(it.target)], ..finding })
    };
    structure.incidences().filter(|it| !structure.is_present(it.target)).filter_map(report).collect()
}

fn unreviewed(it: &Statement, check: Check, severity: &str, what: &str) -> Option<Finding> {
    let entries = it.provenance.source_entry_ids.clone();
    let text = format!("{} is {what} that nobody has reviewed", entries.concat());
    (it.provenance.review_status == UNREVIEWED).then(|| Finding {
        affected_cell_ids: it.location_cell_ids.clone(),
        ..finding(check, &it.id, severity, text, entries)
    })
}

pub fn invariants(structure: &Structure) -> Vec<Finding> {
    let report = |it: &Statement| {
        let finding = unreviewed(it, Check::Invariants, "medium", "an invariant")?;
        Some(Finding { invariant_ids: vec![it.id.clone()], ..finding })
    };
    structure.invariants.iter().filter_map(report).collect()
}

pub fn candidates(structure: &Structure) -> Vec<Finding> {
    let report = |it: &Statement| {
        let finding = unreviewed(it, Check::CompletionCandidates, "low", "a completion candidate")?;
        Some(Finding { completion_candidate_ids: vec![it.id.clone()], ..finding })
    };
    structure.candidates.iter().filter_map(report).collect()
}

pub fn projection_loss(structure: &Structure) -> Vec<Finding> {
    vec![Finding {
        status: "declared",
        source_entry_ids: structure.ledger.ids(&structure.rows),
        projection_ids: vec![PROJECTION.into()],
        review_status: "declared".into(),
        ..finding(Check::ProjectionLoss, PROJECTION, "info", LOSSES.join(" "), Vec::new())
    }]
}

/// One finding for each group of entries that rest on one another.
pub fn cycles(structure: &Structure) -> Vec<Finding> {
    const RULE: &str = "invariant:tracefield:citation_acyclicity";
    let report = |(at, rows): (usize, &Vec<usize>)| {
        let entries = structure.ledger.ids(rows);
        let text = match &entries[..] {
            [only] => format!("{only} cites itself"),
            [first, second] => format!("{first} and {second} cite each other"),
            _ => format!("{} and {} others cite one another in a cycle", entries[0], entries.len() - 1),
        };
        let subject = if at == 0 { RULE.into() } else { format!("{RULE}:{}", at + 1) };
        Finding { invariant_ids: vec![RULE.into()], ..finding(Check::Cycles, &subject, "high", text, entries) }
    };
    graph::cycles(&structure.citers()).iter().enumerate().map(report).collect()
}
