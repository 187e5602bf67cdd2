//! The obligations as SMT-LIB, for reading or for another solver.

use std::collections::BTreeMap;

use ravel_report::text::{escape_lines, value};
use ravel_tla_proof::Outcome;

use crate::job::Job;

/// The first query for each selected obligation, under a comment that says which it is. `unsat` proves it.
pub fn script(mut job: Job) -> String {
    let queries: BTreeMap<_, _> =
        std::iter::from_fn(|| job.checker.next_query()).map(|it| (it.obligation, it.text)).collect();
    let mut script = String::new();
    for (leaf, _) in job.checker.leaves().iter().zip(&job.selected).filter(|(_, selected)| **selected) {
        let (file, line) = (value(&job.sources[leaf.span.file].path, None), job.sources.position(leaf.span).line);
        for (at, obligation) in leaf.obligations.iter().enumerate() {
            script += &format!("; {file}:{line}, obligation {} of {}", at + 1, leaf.obligations.len());
            script += &match (queries.get(obligation), &job.checker.outcomes()[*obligation]) {
                (Some(query), _) => format!("\n{}\n(reset)\n", escape_lines(query.trim_end())),
                (None, Outcome::Undecided(reason) | Outcome::Failed(reason)) => format!(": {reason}\n"),
                (None, _) => ": proved without a solver\n".into(),
            };
        }
    }
    script
}
