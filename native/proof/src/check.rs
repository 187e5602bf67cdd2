//! Checks the proofs of a module, and gives the report.

use std::sync::Arc;

use ravel_base::Host;
use ravel_machine::console;
use ravel_proofs::report::{Judgement, Report, assemble, hint};
use ravel_report::Verdict;
use ravel_tla_proof::Outcome;

use crate::job::{Job, Request, with_job};
use crate::limit::Limit;
use crate::refute::refute;
use crate::solver::Program;
use crate::{Options, queries, tlapm};

/// Reads files through `host`, and ends, with its solvers, once that is cancelled.
pub fn check(host: Arc<dyn Host>, request: &Request, options: &Options) -> Report {
    let show = |line: &str| request.progress.into_iter().for_each(|colors| console::show_status(line, colors));
    check_with(&*host, request, options, &show)
}

/// As [`check`]. `progress` gets a line about ten times a second.
pub fn check_with(host: &dyn Host, request: &Request, options: &Options, progress: &(dyn Fn(&str) + Sync)) -> Report {
    let limit = Limit::new(host, options.timeout);
    let checked = with_job(host, request, |mut job| {
        let mut report = match &options.tlapm {
            Some(program) => tlapm::check(&job, program, options, limit, progress),
            None => with_solver(&mut job, request, options, limit, progress),
        };
        if let Some(span) = job.unchecked.filter(|_| report.verdict == Verdict::Holds) {
            let line = job.sources.position(span).line;
            report.verdict = Verdict::Unknown;
            report.reason =
                Some(format!("the theorem on line {line} is not checked: it is in another module, and none cites it"));
        }
        Report { diagnostics: job.warnings, ..report }
    });
    let mut report = checked.unwrap_or_else(Report::error);
    report.stats.seconds = limit.elapsed();
    report
}

fn with_solver(job: &mut Job, request: &Request, options: &Options, limit: Limit, progress: &dyn Fn(&str)) -> Report {
    let (program, wanted) = (Program::find(options.solver.as_deref()), job.obligations());
    let Job { sources, checker, selected, .. } = job;
    let untried = checker.outcomes().to_vec();
    let tally = queries::run(checker, &wanted, &program, options, limit, progress);
    let obstacle = limit.reached().or_else(|| program.as_ref().err().cloned());

    let mut judgements = Vec::new();
    for (at, &selected) in selected.iter().enumerate() {
        let leaf = &checker.leaves()[at];
        let mut judgement = Judgement::new(checker.outcome(leaf), selected);
        judgement.seconds =
            leaf.obligations.iter().filter_map(|it| tally.seconds.get(it)).fold(0.0, |sum, it| sum + it);
        let mut open = leaf.obligations.clone();
        open.retain(|&it| selected && !checker.outcomes()[it].is_proved());
        let is_cut = |it: &usize| checker.outcomes()[*it] == untried[*it] || tally.cut.contains(it);
        if let (Outcome::Undecided(reason), Some(obstacle)) = (&mut judgement.outcome, &obstacle)
            && open.iter().all(is_cut)
        {
            reason.clone_from(obstacle);
        }
        let is_tried = !matches!(&judgement.outcome, Outcome::Undecided(reason) if Some(reason) == obstacle.as_ref());
        if let Some(&first) = open.first().filter(|_| is_tried) {
            judgement.hint = Some(hint(sources, checker, first));
        }
        // Without a solver every step is open, and a search of each would take long to say little.
        if is_tried && request.counterexamples && !open.is_empty() && limit.reached().is_none() {
            progress(&format!(
                "looking for a counterexample: line {}",
                sources.position(checker.leaves()[at].span).line
            ));
            judgement.counterexample = open.iter().find_map(|&it| refute(checker, it, sources, limit));
        }
        if let Some(counterexample) = &judgement.counterexample {
            let reason = if counterexample.values.is_empty() { "it is false" } else { "it is false for these values" };
            (judgement.outcome, judgement.hint) = (Outcome::Failed(reason.into()), None);
        }
        judgements.push(judgement);
    }

    let mut report = assemble(sources, checker, judgements, &checker.standings(), obstacle);
    (report.stats.queries, report.stats.cached) = (tally.queries, tally.cached);
    if let Ok(program) = program {
        (report.engine, report.engine_version) = (program.solver.name().into(), Some(program.version));
    }
    report
}
