//! From what is known of each leaf to the standing of each theorem, and the verdict.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use ravel_base::Sources;
use ravel_report::Verdict;
use ravel_report::numbers::{counted, grouped};
use ravel_report::places::location;
use ravel_tla_proof::{self as kernel, Checker, Outcome, Standing, StatementKind};

use super::{Counterexample, Counts, Leaf, LeafKind, Method, Report, Statement, Status, Theorem};

/// What a prover has found out about a leaf.
pub struct Judgement {
    pub outcome: Outcome,
    /// Whether it was asked for. Otherwise it counts against its theorem, but is not listed.
    pub selected: bool,
    pub hint: Option<String>,
    pub counterexample: Option<Counterexample>,
    pub seconds: f64,
}

impl Judgement {
    pub fn new(outcome: Outcome, selected: bool) -> Self {
        Self { outcome, selected, hint: None, counterexample: None, seconds: 0.0 }
    }

    fn status(&self) -> Status {
        match self.outcome {
            Outcome::Proved(_) => Status::Proved,
            Outcome::Undecided(_) => Status::Undecided,
            Outcome::Omitted => Status::Omitted,
            Outcome::Failed(_) => Status::Failed,
        }
    }
}

/// `judgements` go with the checker's leaves, and `standings` with the statements that it was asked for.
pub fn assemble(
    sources: &Sources,
    checker: &Checker,
    judgements: Vec<Judgement>,
    standings: &[Standing],
    obstacle: Option<String>,
) -> Report {
    let development = checker.logic.development;
    let statements = &development.proofs.statements;
    let mut statuses = BTreeMap::<usize, Vec<Status>>::new();
    for (leaf, judgement) in checker.leaves().iter().zip(&judgements) {
        statuses.entry(leaf.statement).or_default().push(judgement.status());
    }
    let name = |&index: &usize| Statement {
        name: statements[index].name.clone(),
        location: location(sources, statements[index].span),
    };
    let theorem = |(index, standing): (&usize, &Standing)| {
        let own = statuses.get(index).into_iter().flatten().copied();
        let best = if standing.is_proved() { Status::Proved } else { Status::Undecided };
        let is_axiom = |it: &&usize| sources.text(statements[**it].span).starts_with("AXIOM");
        Theorem {
            statement: name(index),
            status: own.clone().fold(best, Status::max),
            steps: Counts::of(own),
            unproved: standing.unproved.iter().map(name).collect(),
            assumptions: standing.assumptions.iter().filter(|it| !is_axiom(it)).map(name).collect(),
            axioms: standing.assumptions.iter().filter(is_axiom).map(name).collect(),
            library: standing.trusted.iter().map(name).collect(),
        }
    };
    let is_theorem = |(index, _): &(&usize, _)| matches!(statements[**index].kind, StatementKind::Theorem(..));
    let theorems = checker.wanted().iter().zip(standings).filter(is_theorem).map(theorem).collect();

    let is_partial = judgements.iter().any(|it| !it.selected);
    let listed = checker.leaves().iter().zip(judgements).filter(|(_, judgement)| judgement.selected);
    let mut leaves: Vec<_> = listed.map(|(it, judgement)| leaf(sources, development, it, judgement)).collect();
    let order = |it: &Leaf| (!it.imported, it.location.file.clone(), it.location.line, it.location.column);
    leaves.sort_by_cached_key(order);

    let mut report = Report { theorems, leaves, ..Report::error(Vec::new()) };
    report.stats.steps = Counts::of(report.leaves.iter().map(|leaf| leaf.status));
    report.stats.obligations = checker.outcomes().len() as u64;
    report.obstacle = obstacle.filter(|_| report.stats.steps.undecided > 0);
    (report.verdict, report.reason) = verdict(&report, is_partial);
    report
}

fn leaf(sources: &Sources, development: &kernel::Development, leaf: &kernel::Leaf, judgement: Judgement) -> Leaf {
    let statement = &development.proofs.statements[leaf.statement];
    let kind = match leaf.kind {
        kernel::LeafKind::By => LeafKind::By,
        kernel::LeafKind::Side => LeafKind::Side,
        kernel::LeafKind::Omitted => LeafKind::Omitted,
        kernel::LeafKind::Missing => LeafKind::Missing,
        kernel::LeafKind::Malformed(_) => LeafKind::Malformed,
    };
    let status = judgement.status();
    let (method, reason) = match judgement.outcome {
        Outcome::Proved(kernel::Method::Trivial) => (Some(Method::Trivial), None),
        Outcome::Proved(kernel::Method::Temporal) => (Some(Method::Temporal), None),
        Outcome::Proved(kernel::Method::Smt) => (Some(Method::Smt), None),
        Outcome::Undecided(reason) | Outcome::Failed(reason) => (None, Some(reason)),
        Outcome::Omitted if kind == LeafKind::Missing => (None, Some("it has no proof".into())),
        Outcome::Omitted => (None, Some("its proof is OMITTED".into())),
    };
    Leaf {
        theorem: statement.name.clone(),
        theorem_line: sources.position(statement.span).line,
        step: leaf.step.clone(),
        location: location(sources, leaf.span),
        imported: (statement.span.file, statement.context) != (development.root.span.file, 0),
        kind,
        status,
        method,
        reason,
        hint: judgement.hint,
        counterexample: judgement.counterexample,
        seconds: judgement.seconds,
    }
}

fn verdict(report: &Report, is_partial: bool) -> (Verdict, Option<String>) {
    let (steps, all) = (report.stats.steps, report.theorems.len() as u64);
    let proved = report.theorems.iter().filter(|it| it.status == Status::Proved).count() as u64;
    let reason = match &report.obstacle {
        _ if steps.failed > 0 => return (Verdict::Violated, None),
        _ if all == 0 => "the module has no theorem".into(),
        _ if proved == all && steps.proved == steps.total() => return (Verdict::Holds, None),
        Some(obstacle) => obstacle.clone(),
        None if is_partial && steps.proved == steps.total() => {
            "each step on those lines is proved, and the rest was not tried".into()
        }
        None if proved == all => "a fact that a USE cites is not proved".into(),
        None => format!("{} of {} not proved", grouped(all - proved), counted(all, "theorem")),
    };
    (Verdict::Unknown, Some(reason))
}
