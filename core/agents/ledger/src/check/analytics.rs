//! The entries on which most depends.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::cmp::Reverse;

use super::findings::finding;
use super::{Check, Finding};
use crate::graph;
use crate::structure::Structure;

/// The rows with the highest scores. Among equals the earlier wins.
fn top(count: usize, rows: impl Iterator<Item = usize>, score: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|&row| Reverse(score(row)));
    rows.truncate(count);
    rows
}

pub fn findings(structure: &Structure) -> Vec<Finding> {
    let (ledger, citers) = (structure.ledger, structure.citers());
    let all = || structure.rows.iter().copied();
    let report = |role: &str, severity, rows: &[usize], text: &str| {
        let id = ledger.rows[rows[0]].id();
        let subject = format!("{role}:cell:{id}");
        let finding = finding(Check::Analytics, &subject, severity, format!("{id} {text}"), ledger.ids(rows));
        Finding { review_status: "computed".into(), ..finding }
    };
    let mut findings = Vec::new();

    for row in top(3, all().filter(|&row| !citers[row].is_empty()), |row| citers[row].len()) {
        let text = format!("is among the most cited entries: by {}", citers[row].len());
        findings.push(Finding { status: "informational", ..report("centrality", "info", &[row], &text) });
    }
    for row in top(5, graph::cut_points(&citers).into_iter(), |row| citers[row].len()) {
        findings.push(report(
            "cut_cell",
            "medium",
            &[row],
            "is a cut point: without it, the citations fall into parts",
        ));
    }

    let (pairs, mut dominated) = (graph::dominators(&citers), vec![0; citers.len()]);
    pairs.iter().rev().for_each(|&(above, below)| dominated[above] += dominated[below] + 1);
    for row in top(5, all().filter(|&row| dominated[row] >= 2), |row| dominated[row]) {
        let mut is_below = vec![false; citers.len()];
        pairs.iter().for_each(|&(above, below)| is_below[below] = above == row || is_below[above]);
        let rows: Vec<_> = [row].into_iter().chain(all().filter(|&row| is_below[row])).collect();
        let text = format!("dominates {} entries: every chain of their citations runs through it", dominated[row]);
        findings.push(report("dominator", "medium", &rows, &text));
    }
    findings
}
