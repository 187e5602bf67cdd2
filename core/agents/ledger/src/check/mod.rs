//! Checks on the structure of a ledger, reported in tracefield's schema.

mod analytics;
mod findings;

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Serialize, Serializer};

use crate::ledger::Ledger;
use crate::structure::{SPACE, Structure, VIEW_SCHEMA};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Obstructions,
    Dangling,
    Invariants,
    CompletionCandidates,
    ProjectionLoss,
    Cycles,
    Analytics,
}

impl Check {
    pub const DEFAULT: &'static [Check] =
        &[Check::Obstructions, Check::Dangling, Check::Invariants, Check::CompletionCandidates, Check::Cycles];

    /// In the order in which findings are listed.
    pub const ALL: &'static [Check] = &[
        Check::Obstructions,
        Check::Dangling,
        Check::Invariants,
        Check::CompletionCandidates,
        Check::ProjectionLoss,
        Check::Cycles,
        Check::Analytics,
    ];

    /// The name in reports, a short one, and any others that are understood.
    fn names(self) -> &'static [&'static str] {
        match self {
            Check::Obstructions => &["obstruction_presence", "obstructions", "obstruction"],
            Check::Dangling => &["dangling_incidence", "dangling", "dangling_citation"],
            Check::Invariants => &["unreviewed_invariant", "invariants", "invariant"],
            Check::CompletionCandidates => {
                &["unreviewed_completion_candidate", "completion_candidates", "completion_candidate"]
            }
            Check::ProjectionLoss => &["projection_loss", "projection"],
            Check::Cycles => {
                &["highergraphen_acyclicity", "cycles", "acyclicity", "citation_acyclicity", "hg_acyclicity"]
            }
            Check::Analytics => &[
                "highergraphen_graph_analytics",
                "analytics",
                "graph_analytics",
                "hg_graph_analytics",
                "centrality",
                "central_cells",
                "cut_points",
                "cut_sets",
                "dominators",
                "impact_cone",
            ],
        }
    }

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    pub fn short_name(self) -> &'static str {
        self.names()[1]
    }

    /// The checks that a name asks for.
    pub fn parse(name: &str) -> Option<&'static [Check]> {
        let named = Check::ALL.iter().find(|check| check.names().contains(&name)).map(core::slice::from_ref);
        named.or((name == "all").then_some(Check::ALL))
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub id: String,
    pub check: Check,
    pub severity: String,
    /// `blocked`, `needs_review`, `informational` or `declared`.
    pub status: &'static str,
    pub text: String,
    pub source_entry_ids: Vec<String>,
    pub affected_cell_ids: Vec<String>,
    pub obstruction_ids: Vec<String>,
    pub invariant_ids: Vec<String>,
    pub completion_candidate_ids: Vec<String>,
    pub projection_ids: Vec<String>,
    pub review_status: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub finding_count: usize,
    pub obstruction_count: usize,
    pub dangling_incidence_count: usize,
    pub unreviewed_invariant_count: usize,
    pub unreviewed_completion_candidate_count: usize,
    pub projection_loss_count: usize,
    pub highergraphen_acyclicity_count: usize,
    pub highergraphen_graph_analytics_count: usize,
    pub blocking_count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Findings {
    pub schema: &'static str,
    pub view_schema: &'static str,
    pub space_id: &'static str,
    pub summary: Summary,
    pub findings: Vec<Finding>,
}

impl Ledger {
    /// Looks at the active entries, or with `include_terminal` at all.
    pub fn check(&self, checks: &[Check], include_terminal: bool) -> Findings {
        let structure = Structure::new(self, !include_terminal);
        let run = |check: &Check| match check {
            Check::Obstructions => findings::obstructions(&structure),
            Check::Dangling => findings::dangling(&structure),
            Check::Invariants => findings::invariants(&structure),
            Check::CompletionCandidates => findings::candidates(&structure),
            Check::ProjectionLoss => findings::projection_loss(&structure),
            Check::Cycles => findings::cycles(&structure),
            Check::Analytics => analytics::findings(&structure),
        };
        let findings: Vec<_> = Check::ALL.iter().filter(|check| checks.contains(check)).flat_map(run).collect();
        let count = |check| findings.iter().filter(|finding| finding.check == check).count();
        let summary = Summary {
            finding_count: findings.len(),
            obstruction_count: count(Check::Obstructions),
            dangling_incidence_count: count(Check::Dangling),
            unreviewed_invariant_count: count(Check::Invariants),
            unreviewed_completion_candidate_count: count(Check::CompletionCandidates),
            projection_loss_count: count(Check::ProjectionLoss),
            highergraphen_acyclicity_count: count(Check::Cycles),
            highergraphen_graph_analytics_count: count(Check::Analytics),
            blocking_count: findings.iter().filter(|finding| finding.status == "blocked").count(),
        };
        let schema = "tracefield.structural_check_report.v1";
        Findings { schema, view_schema: VIEW_SCHEMA, space_id: SPACE, summary, findings }
    }
}
